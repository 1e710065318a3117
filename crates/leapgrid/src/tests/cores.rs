//! Cores, the links between them by distance and by cost, and their corridors.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cases::{Case, check};
use super::naive::{Model, distance};
use super::naive_costs::Priced;
use super::patches::{links_between, measured, row};
use crate::Metric::Euclidean;
use crate::{Cell, Cores, Corridor, CostSearch, Costs, Error, Habitat, Kind, Link, Place, Reach};

/// Each core's number and its cells in reading order.
pub type Sets = Vec<(usize, Vec<Cell>)>;

pub fn sets_of(cores: &Cores, model: &Model) -> Sets {
    let mut sets: Sets =
        cores.numbers().iter().map(|&number| (number as usize, Vec::new())).collect();
    for cell in model.cells() {
        cores.regions().label(cell).into_iter().for_each(|label| sets[label - 1].1.push(cell));
    }
    assert!(
        sets.iter().zip(cores.regions().iter()).all(|(set, r)| set.1.len() as u64 == r.cells())
    );
    sets
}

/// The parts of `cells` that walking joins, between the model's walls.
pub fn parts(model: &Model, cells: &BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut alone = model.clone();
    for cell in model.cells().filter(|&cell| !model.is(cell, Kind::Wall)) {
        alone.kinds[cell.row][cell.col] =
            if cells.contains(&cell) { Kind::Ground } else { Kind::Gap };
    }
    alone.regions(1.5, Euclidean)
}

fn numbered(boxes: &Sets) -> Habitat {
    let place = |(number, cells): &(usize, Vec<Cell>)| (*number as u32, Place::from(cells.clone()));
    Habitat::numbered(boxes.iter().map(place).collect())
}

fn by_number(boxes: &Sets) -> BTreeMap<usize, BTreeSet<Cell>> {
    let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
    boxes.iter().for_each(|(number, cells)| groups.entry(*number).or_default().extend(cells));
    groups
}

impl Case {
    /// Rectangles that may touch or overlap, under numbers that may repeat.
    fn boxes(&mut self, model: &Model, most: usize, side: usize) -> Sets {
        let one = |_| {
            let at = self.end(model);
            let height = self.0.usize(1..=side);
            let width = self.0.usize(1..=side);
            let is_inside = |cell: &Cell| {
                (at.row..at.row + height).contains(&cell.row)
                    && (at.col..at.col + width).contains(&cell.col)
            };
            (self.0.usize(..3 * most), model.cells().filter(is_inside).collect())
        };
        (0..most).map(one).collect()
    }

    /// A few boxes, as they are numbered or as their parts.
    pub fn habitat(&mut self, model: &Model, most: usize, side: usize) -> Habitat {
        let boxes = self.boxes(model, most, side);
        match self.0.bool() {
            true => numbered(&boxes),
            false => Habitat::parts_of(Place::from_iter(boxes.into_iter().flat_map(|one| one.1))),
        }
    }
}

#[test]
fn cores_match() {
    check(300, |case| {
        let model = case.model(2100, 600);
        let boxes = case.boxes(&model, 8, 12);
        let way = case.0.u8(..3);
        let edge = case.pick(&[0.0, 0.9, 1.0, 1.5, 2.0, 3.2]);
        let least = case.pick(&[0, 1, 2, 9]);
        let odds = case.pick(&[0.0, 0.3, 0.95]);
        let unknown = model.mask(|cell| model.is(cell, Kind::Gap) && case.0.f64() < odds);
        let mut all: BTreeSet<_> = boxes.iter().flat_map(|one| one.1.clone()).collect();
        let habitat = match way {
            0 => numbered(&boxes),
            1 => Habitat::parts_of(model.mask(|cell| all.contains(&cell))),
            _ => {
                all = model.all(Kind::Ground).into_iter().collect();
                Habitat::all_ground()
            }
        };
        let outside: Vec<_> =
            model.cells().filter(|c| !all.contains(c) && !unknown.contains(*c)).collect();
        all.retain(|&cell| {
            model.is(cell, Kind::Ground)
                && outside.iter().all(|&out| distance(cell, out, Euclidean) > edge)
        });
        let is_large = |cells: &Vec<Cell>| cells.len() >= least.max(1);
        let mut expected: Sets =
            (1..).zip(parts(&model, &all).into_iter().filter(is_large)).collect();
        if way == 0 {
            expected.clear();
            for (number, cells) in by_number(&boxes) {
                let own: Vec<_> = cells.intersection(&all).copied().collect();
                if is_large(&own) {
                    all.retain(|cell| !own.contains(cell));
                    expected.push((number, own));
                }
            }
        }
        let habitat = habitat.edge(edge).min_core(least as u64).unknown(Some(Arc::new(unknown)));
        let cores = model.terrain().cores(&habitat).unwrap();
        assert_eq!(sets_of(&cores, &model), expected);

        let range = case.pick(&[1.0, 1.5, 4.0]);
        let holds = |region: &Vec<Cell>| {
            expected.iter().filter(|core| core.1.iter().any(|cell| region.contains(cell))).count()
        };
        let regions = model.terrain().search(Reach::euclidean(range).unwrap()).regions().unwrap();
        let counts: Vec<_> = model.regions(range, Euclidean).iter().map(holds).collect();
        assert_eq!(cores.per_region(&regions).unwrap(), counts);
    });
}

#[test]
fn gaps_between_cores_match() {
    check(300, |case| {
        let model = if case.0.bool() { case.landscape(60, 0.9) } else { case.model(4000, 4000) };
        let habitat = case.habitat(&model, 10, 7);
        let range = case.range();
        let cores = model.terrain().cores(&habitat).unwrap();
        let reach = case.gap_reach(range);
        let sets = sets_of(&cores, &model);
        let patches = measured(cores.patches().unwrap(), reach);
        let links = links_between(&model, &sets, reach);
        let table: Vec<_> = links.iter().copied().filter(|link| link.0 < link.1).collect();
        assert_eq!(Vec::from_iter(patches.gaps(range).unwrap().iter().map(row)), table);
        for (set, found) in sets.iter().zip(patches.nearest(Some(range)).unwrap()) {
            let own = links.iter().copied().filter(|link| link.0 == set.0);
            assert_eq!(found.as_ref().map(row), own.min_by(|a, b| a.2.total_cmp(&b.2)));
        }
    });
}

#[test]
fn candidates_and_their_gaps_match() {
    check(200, |case| {
        let model = case.model(2100, 2100);
        let cores = model.terrain().cores(&case.habitat(&model, 6, 6)).unwrap();
        let boxes = case.boxes(&model, 8, 6);
        let on_ground = case.0.bool();
        let range = case.range();
        let sets = sets_of(&cores, &model);
        let reach = case.gap_reach(range);
        let is_open = |cell: &Cell| {
            (model.is(*cell, Kind::Ground) || model.is(*cell, Kind::Gap) && !on_ground)
                && cores.regions().label(*cell).is_none()
        };
        let open = |(number, cells): (usize, BTreeSet<Cell>)| {
            (number, cells.into_iter().filter(is_open).collect())
        };
        let mut expected: Sets = by_number(&boxes).into_iter().map(open).collect();
        expected.retain(|set| !set.1.is_empty());

        let mut found = Sets::new();
        for group in cores.candidates(&numbered(&boxes), on_ground).unwrap() {
            let links = cores.gaps_from(&group, reach).unwrap();
            for (number, cells) in sets_of(&group, &model) {
                let both = [&sets[..], &[(usize::MAX, cells.clone())]].concat();
                let own = links_between(&model, &both, reach)
                    .into_iter()
                    .filter(|link| link.0 == usize::MAX);
                let own: Vec<_> =
                    own.map(|link| (number, link.1, link.2, link.3, link.4)).collect();
                assert_eq!(
                    Vec::from_iter(links.iter().map(row).filter(|link| link.0 == number)),
                    own
                );
                found.push((number, cells));
            }
        }
        found.sort();
        assert_eq!(found, expected);
        let overlapping = cores.gaps_from(&cores, reach);
        assert_eq!(matches!(overlapping, Err(Error::BadCandidate { .. })), cores.count() > 0);
    });
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-11 * a.max(b)
}

/// The least cost from each of `from` to each of `to` that `is_wanted`, by their numbers.
fn least_costs(
    priced: &Priced,
    from: &Sets,
    to: &Sets,
    is_wanted: fn(usize, usize) -> bool,
) -> Vec<(usize, usize, f64)> {
    let mut all = Vec::new();
    for (a, starts) in from {
        let field = priced.field_from(starts);
        for (b, goals) in to.iter().filter(|set| is_wanted(*a, set.0)) {
            let least = goals.iter().filter_map(|cell| field.get(cell)).copied().reduce(f64::min);
            all.extend(least.map(|cost| (*a, *b, cost)));
        }
    }
    all
}

#[track_caller]
fn assert_costs(links: &[Link], expected: &[(usize, usize, f64)]) {
    assert_eq!(links.len(), expected.len());
    for (link, &(a, b, cost)) in links.iter().zip(expected) {
        assert!(
            (link.patch_a(), link.patch_b()) == (a, b) && is_close(link.distance(), cost),
            "{link:?}, {cost}"
        );
    }
}

/// The cost of a line, whose every stretch is one move over and over.
fn cost_along(priced: &Priced, line: &[Cell]) -> f64 {
    let mut total = 0.0;
    for ends in line.windows(2) {
        let (dy, dx) = (
            ends[1].row as isize - ends[0].row as isize,
            ends[1].col as isize - ends[0].col as isize,
        );
        let in_moves = |moves: isize| {
            let at = |nth: isize| {
                Cell::new(
                    ends[0].row.wrapping_add_signed(dy / moves * nth),
                    ends[0].col.wrapping_add_signed(dx / moves * nth),
                )
            };
            let cost = |nth: isize| {
                let is_legal = priced.model.can_move(
                    at(nth),
                    at(nth + 1),
                    priced.reach.range(),
                    priced.reach.metric(),
                );
                if is_legal { priced.move_cost(at(nth), at(nth + 1)) } else { f64::INFINITY }
            };
            (0..moves).map(cost).sum::<f64>()
        };
        let counts =
            (1..=dy.abs().max(dx.abs())).filter(|moves| dy % moves == 0 && dx % moves == 0);
        total += counts.map(in_moves).fold(f64::INFINITY, f64::min);
    }
    total
}

/// Holds each core's nearest link, to the bit, to the first of the cheapest among all `links`.
#[track_caller]
fn assert_nearest(
    priced: &Priced,
    cores: &Cores,
    search: &CostSearch,
    max_cost: Option<f64>,
    links: &[Link],
) {
    let nearest = cores.cost_nearest(search, max_cost).unwrap();
    assert_eq!(nearest.len(), cores.count());
    let summary = |link: &Link| (link.distance().to_bits(), link.patch_b(), link.patch_a());
    for (found, &number) in nearest.iter().zip(cores.numbers()) {
        let both_ways = links.iter().flat_map(|link| [*link, link.reversed()]);
        let own = both_ways.filter(|link| link.patch_a() == number as usize);
        let expected = own.map(|link| summary(&link)).min();
        assert_eq!(found.as_ref().map(|(link, _)| summary(link)), expected);
        let Some((link, path)) = found else { continue };
        let number = |cell| cores.numbers()[cores.regions().label(cell).unwrap() - 1] as usize;
        assert_eq!([link.cell_a(), link.cell_b()], [path[0], path[path.len() - 1]]);
        assert_eq!([link.cell_a(), link.cell_b()].map(number), [link.patch_a(), link.patch_b()]);
        assert!(is_close(cost_along(priced, path), link.distance()), "{link:?} by {path:?}");
    }
}

/// Cores on a lattice have several nearest that are tied, or that differ only by rounding.
#[test]
fn the_nearest_of_tied_cores_is_that_of_the_full_table() {
    check(60, |case| {
        let (priced, search) = case.walks_or_jumps();
        let model = &priced.model;
        let steps = [(); 2].map(|()| case.0.usize(4..14));
        let is_core = |cell: &Cell| {
            cell.row.is_multiple_of(steps[0])
                && (cell.col + cell.row / steps[0] * 3).is_multiple_of(steps[1])
        };
        let sites = model.cells().filter(is_core).take(40);
        let cores = model.terrain().cores(&Habitat::parts_of(Place::from_iter(sites))).unwrap();
        let links = cores.cost_links(&search, None).unwrap();
        assert_nearest(&priced, &cores, &search, None, &links);
    });
}

#[test]
fn cost_links_match_on_any_number_of_threads() {
    let pools =
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    check(120, |case| {
        let (priced, search) = case.walks_or_jumps();
        let model = &priced.model;
        let cores = model.terrain().cores(&case.habitat(model, 6, 5)).unwrap();
        let sets = sets_of(&cores, model);
        let lines = cores.cost_lines(&search, None).unwrap();
        let links: Vec<_> = lines.iter().map(|(link, _)| *link).collect();
        assert_costs(&links, &least_costs(&priced, &sets, &sets, |a, b| a < b));
        for (link, line) in &lines {
            let number = |cell| cores.numbers()[cores.regions().label(cell).unwrap() - 1] as usize;
            assert_eq!([link.cell_a(), link.cell_b()], [line[0], line[line.len() - 1]]);
            assert_eq!(
                [link.cell_a(), link.cell_b()].map(number),
                [link.patch_a(), link.patch_b()]
            );
            assert!(is_close(cost_along(&priced, line), link.distance()), "{link:?} by {line:?}");
        }
        let limit = case.0.choice(&links).map_or(1.0, Link::distance);
        let within: Vec<_> =
            links.iter().copied().filter(|link| link.distance() <= limit).collect();
        for pool in &pools {
            assert_eq!(pool.install(|| cores.cost_links(&search, Some(limit))).unwrap(), within);
        }
        assert_nearest(&priced, &cores, &search, None, &links);
        pools[1].install(|| assert_nearest(&priced, &cores, &search, Some(limit), &within));
        for group in cores.candidates(&case.habitat(model, 2, 4), true).unwrap() {
            let expected = least_costs(&priced, &sets_of(&group, model), &sets, |_, _| true);
            assert_costs(&cores.cost_links_from(&group, &search, None).unwrap(), &expected);
        }
        links
    });
}

#[test]
fn a_search_that_stops_early_has_every_cost_right() {
    // The map is too large for the naive model, which `costs` holds routes to.
    check(3, |case| {
        let model = Model { kinds: vec![vec![Kind::Ground; 400]; 300] };
        let classes = (0..300 * 400).map(|_| case.0.u8(..3)).collect();
        let costs = Costs::from_classes(300, 400, classes, &[1.0, 4.0, 90.0]).unwrap();
        let search = model.terrain().cost_search(&costs, Reach::euclidean(1.5).unwrap()).unwrap();
        let cores = model.terrain().cores(&case.habitat(&model, 7, 40)).unwrap();
        let sets = sets_of(&cores, &model);
        let mut expected = Vec::new();
        for (a, from) in &sets {
            let field = search.field(&from[..], None).unwrap();
            let least = |to: &[Cell]| {
                to.iter().filter_map(|&cell| field.cost(cell)).fold(f64::MAX, f64::min)
            };
            expected
                .extend(sets.iter().filter(|set| set.0 > *a).map(|(b, to)| (*a, *b, least(to))));
        }
        assert_costs(&cores.cost_links(&search, None).unwrap(), &expected);
    });
}

/// Zones and single corridors are taken as found: other tests hold them to the model.
#[test]
fn corridors_between_adjacent_cores_match() {
    check(100, |case| {
        let (priced, _) = case.walks_or_jumps();
        let model = &priced.model;
        let reach = priced.reach;
        let slack = case.pick(&[0.0, 1.0, 6.0]);
        let terrain = model.terrain();
        let rows = model.kinds.len();
        let classes = model.cells().map(|_| case.0.u8(..2)).collect();
        let costs = Costs::from_classes(rows, model.kinds[0].len(), classes, &[1.0, 3.0]).unwrap();
        let by_moves = terrain.search(reach);
        let by_cost = terrain.cost_search(&costs, reach).unwrap();
        let cores = terrain.cores(&case.habitat(model, 5, 5)).unwrap();
        let costs = case.0.bool().then_some(&costs);
        let places: Vec<_> =
            sets_of(&cores, model).into_iter().map(|set| Place::from(set.1)).collect();
        let zones = match costs {
            Some(_) => by_cost.allocation(&places, None).unwrap(),
            None => by_moves.allocation(&places, None).unwrap(),
        };
        let zone = |start| {
            (start, model.cells().filter(|&cell| zones.start(cell) == Some(start)).collect())
        };
        let adjacent = links_between(model, &Vec::from_iter((1..=places.len()).map(zone)), reach);
        let corridor = |link: &(usize, usize, f64, Cell, Cell)| {
            let (from, to) = (&places[link.0 - 1], &places[link.1 - 1]);
            if costs.is_some() {
                by_cost.corridor(from, to, slack)
            } else {
                by_moves.corridor(from, to, slack)
            }
        };
        let each: Vec<Corridor> = adjacent
            .iter()
            .filter(|link| link.0 < link.1)
            .map(|link| corridor(link).unwrap().unwrap())
            .collect();

        let Some((all, pairs)) = cores.corridor(reach, costs, slack).unwrap() else {
            return assert!(each.is_empty());
        };
        assert_eq!(pairs, each.len());
        assert!(is_close(all.best(), each.iter().map(Corridor::best).fold(f64::MAX, f64::min)));
        for cell in model.cells() {
            let least = each.iter().filter_map(|corridor| corridor.detour(cell)).reduce(f64::min);
            assert_eq!(all.detour(cell).is_some(), least.is_some(), "at {cell}");
            assert!(all.detour(cell).zip(least).is_none_or(|(a, b)| (a - b).abs() < 1e-9));
        }
    });
}
