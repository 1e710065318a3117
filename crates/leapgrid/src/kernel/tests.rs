//! The parts of the kernel for long jumps, each held to the naive model by itself.

use std::ops::ControlFlow;

use super::monotone_paths::{MonotonePaths, PathInputs, PathScratch};
use super::range_cull::RangeCull;
use super::shift::LONGEST_STEP;
use crate::geometry::{Sector, Shadowcaster, Stencil, Step};
use crate::grid::{Layout, Tile};
use crate::tests::cases::{Case, check};
use crate::tests::naive::{Model, distance};
use crate::{Cell, Kind, Mask};

fn holds(sector: Sector, from: Cell, to: Cell) -> bool {
    let (dy, dx) = (to.row as i32 - from.row as i32, to.col as i32 - from.col as i32);
    let cross = |a: Step, b: Step| a.dy * b.dx - a.dx * b.dy;
    let step = Step { dy, dx };
    let turn = cross(sector.steep, sector.shallow);
    cross(sector.steep, step) * turn >= 0 && cross(step, sector.shallow) * turn >= 0
}

fn has(tiles: &[Tile], layout: &Layout, cell: Cell) -> bool {
    let Tile { index, bits } = layout.tile(cell);
    tiles.iter().any(|tile| tile.index == index && tile.bits & bits != 0)
}

/// Some hundred cells that are not wall.
fn scatter(case: &mut Case, model: &Model) -> Mask {
    let share = 250.0 / model.cells().count() as f64;
    model.mask(|cell| !model.is(cell, Kind::Wall) && case.0.f64() < share)
}

#[test]
fn light_keeps_every_sighting_and_its_middle_steps_are_exact() {
    let dropped = std::cell::Cell::new(0);
    check(150, |case| {
        let side = case.pick(&[24, 60, 90]);
        let model = case.landscape(side, 0.0);
        let reach = case.long_reach();
        let from = scatter(case, &model);
        let to = scatter(case, &model);
        let terrain = model.terrain();
        let layout = &Layout::of(&from);
        let stencil = &Stencil::of(reach, &from);
        let [sources, targets] = [&from, &to].map(|set| layout.tiles(&set.clone().into()).unwrap());
        let walls = terrain.indexed_walls().unwrap().tiles().unwrap();
        let inputs =
            PathInputs { layout, walls, sources: &sources, stencil, watch: terrain.watch() };
        let mut path_scratch = PathScratch::new(layout).unwrap();
        let mut marks = Mask::new(layout.rows, layout.cols).unwrap();

        let mut paths = MonotonePaths::of_quadrant(
            case.pick(&Sector::QUADRANTS),
            &inputs,
            &targets,
            &mut path_scratch,
        )
        .unwrap();
        let mut sightings: Vec<_> =
            from.iter().flat_map(|a| to.iter().map(move |b| (a, b))).collect();
        sightings.retain(|&(a, b)| {
            holds(paths.sector, a, b)
                && distance(a, b, reach.metric()) <= reach.range()
                && model.sees(a, b)
        });
        loop {
            let wedge = RangeCull::new(paths.sector, stencil, layout).unwrap();
            wedge.keep_in_range(
                &paths.sources,
                &mut paths.targets,
                &mut path_scratch.planes[0],
                &mut marks,
            );
            sightings.retain(|&(a, b)| holds(paths.sector, a, b));
            for &(a, b) in &sightings {
                assert!(
                    has(&paths.sources, layout, a) && has(&paths.targets, layout, b),
                    "{a} {b}"
                );
            }
            assert!(
                path_scratch.planes.iter().flatten().all(|&bits| bits == 0) && marks.is_empty()
            );
            dropped.set(dropped.get() + targets.len() - paths.targets.len());

            let middle = paths.sector.middle();
            if middle.size().0.max(middle.size().1) > LONGEST_STEP {
                break;
            }
            let mut offers = vec![0; layout.len()];
            paths.take_middle_step(layout, &mut path_scratch, |tile| {
                offers[tile.index] |= tile.bits
            });
            let offered = layout.join(&from, |index| offers[index]).unwrap();
            let before = |cell: Cell| {
                let back = |at: usize, by: i32| at.wrapping_add_signed(-by as isize);
                Cell::new(back(cell.row, middle.dy), back(cell.col, middle.dx))
            };
            assert!(offered.iter().all(|b| from.contains(before(b)) && model.sees(before(b), b)));
            assert!(sightings.iter().all(|&(a, b)| a != before(b) || offered.contains(b)));
            paths = paths.of_half(case.0.usize(..2), layout, &mut path_scratch).unwrap();
        }
    });
    assert!(dropped.get() > 0);
}

#[test]
fn a_cast_within_a_sector_sees_all_of_it_and_nothing_hidden() {
    check(300, |case| {
        let model = case.landscape(70, 0.0);
        let reach = case.reach();
        let eye = case.cell(&model);
        let walls = model.mask(|cell| model.is(cell, Kind::Wall));
        let mut sector = case.pick(&Sector::QUADRANTS);
        for _ in 0..case.0.usize(..7) {
            sector = case.pick(&sector.halves());
        }
        let mut seen = model.mask(|_| false);
        let half_widths = Stencil::of(reach, &walls).half_widths;
        let _: ControlFlow<()> = Shadowcaster::default().cast_within(
            &walls,
            eye,
            &half_widths,
            Some(sector),
            &mut |span| {
                seen.insert_span(span);
                ControlFlow::Continue(())
            },
        );
        for cell in model.cells().filter(|&cell| seen.contains(cell) || holds(sector, eye, cell)) {
            let in_range = distance(eye, cell, reach.metric()) <= reach.range();
            assert_eq!(seen.contains(cell), in_range && model.sees(eye, cell), "{eye} to {cell}");
        }
    });
}
