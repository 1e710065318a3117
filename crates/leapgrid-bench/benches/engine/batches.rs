//! Many queries, and short ones.

use leapgrid::{Cell, Kind, Reach, Search, Terrain};

use crate::baseline::{Stencil, Style};
use crate::grid::{Grid, Pair, moving_ai};
use crate::measure::{Table, figure, geometric_mean, pool, race, times};
use crate::ranges::copies;

/// A contender that answers a batch on a fresh copy.
pub fn cold_batch<'a>(
    terrain: &Terrain,
    range: usize,
    pairs: &'a [Pair],
) -> impl FnMut() -> Vec<Option<usize>> + use<'a> {
    let (mut copy, reach) = (copies(terrain), Reach::euclidean(range as f64).unwrap());
    move || copy().search(reach).batch_moves(pairs).unwrap()
}

pub fn stencil_batch(stencil: &mut Stencil, pairs: &[Pair]) -> Vec<Option<usize>> {
    pairs.iter().map(|&(from, to)| stencil.moves(from, to)).collect()
}

fn a_star(grid: &Grid, (from, to): Pair) -> Option<usize> {
    let [start, goal] = [from, to].map(|cell| (cell.row as u16, cell.col as u16));
    let neighbours = |&(row, col): &(u16, u16)| {
        let around = [
            (row.wrapping_sub(1), col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
            (row + 1, col),
        ];
        let open = |&(row, col): &(u16, u16)| {
            let cell = Cell::new(row.into(), col.into());
            cell.row < grid.rows && cell.col < grid.cols && grid.kind(cell) == Kind::Ground
        };
        around.into_iter().filter(open).map(|cell| (cell, 1))
    };
    let estimate =
        |&(row, col): &(u16, u16)| u32::from(row.abs_diff(goal.0) + col.abs_diff(goal.1));
    pathfinding::prelude::astar(&start, neighbours, estimate, |&cell| cell == goal)
        .map(|found| found.1 as usize)
}

pub fn scenarios() -> String {
    let mut table = Table::new(&[
        "map",
        "queries",
        "stencil ms",
        "A* ms",
        "leapgrid ms",
        "vs stencil",
        "vs A*",
    ]);
    let (pool, mut ratios) = (pool(1), Vec::new());
    for (name, grid, pairs) in moving_ai() {
        let terrain = grid.terrain();
        let [mut a, mut b] =
            [Style::Branching, Style::Branchless].map(|style| Stencil::new(&grid, 1, style));
        let [ours, a, b, star] = pool.install(|| {
            race([
                &mut cold_batch(&terrain, 1, &pairs),
                &mut || stencil_batch(&mut a, &pairs),
                &mut || stencil_batch(&mut b, &pairs),
                &mut || pairs.iter().map(|&pair| a_star(&grid, pair)).collect(),
            ])
        });
        let stencil = a.min(b);
        ratios.push([stencil / ours, star / ours]);
        let [stencil_ms, star_ms, ours_ms] = [stencil, star, ours].map(figure);
        let count = pairs.len().to_string();
        table.row(&[
            name,
            count,
            stencil_ms,
            star_ms,
            ours_ms,
            times(stencil / ours),
            times(star / ours),
        ]);
    }
    let mean = |peer: usize| geometric_mean(ratios.iter().map(|ratio| ratio[peer]));
    table.row(
        &["geometric mean", "", "", "", "", &times(mean(0)), &times(mean(1))].map(String::from),
    );
    table.0
}

/// A case for each way in which a batch saves time, beside the two things that a caller could do.
pub fn indices() -> String {
    /// Pairs are slow one by one, so this many stand for all.
    const SAMPLED: usize = 250;

    let mut table = Table::new(&[
        "gains by",
        "map",
        "range",
        "queries",
        "one by one ms",
        "`prepare` first ms",
        "the batch ms",
        "faster by",
    ]);
    let mut maps: Vec<_> = moving_ai().into_iter().map(|map| (map.0, map.1)).collect();
    let is_sea = |cell: Cell| cell.row % 256 < 4 || cell.col % 256 < 4;
    let islands =
        Grid::from_fn(512, 512, |cell| if is_sea(cell) { Kind::Gap } else { Kind::Ground });
    maps.push(("four islands, 512×512".into(), islands));
    maps.push(("1×32,000".into(), Grid::random(1, 32_000, 1.0)));
    let pool = pool(1);
    for (index, name, range, count) in [
        ("the route index", "8room_000", 1.0, 5000),
        ("the route index", "Berlin_0_1024", 1.5, 5000),
        ("wide tiles", "random512-10-0", 1.0, 1000),
        ("dead ends", "maze512-1-0", 1.0, 250),
        ("regions", "four islands, 512×512", 3.0, 1000),
        ("separators", "1×32,000", 2.0, 10_000),
    ] {
        let grid = &maps.iter().find(|map| map.0 == name).unwrap().1;
        let terrain = grid.terrain();
        let pairs = grid.pairs(count);
        let reach = Reach::euclidean(range).unwrap();
        let one_by_one = |search: &Search| {
            let sample = pairs[..SAMPLED].iter();
            sample.map(|&(from, to)| search.moves(from, to).unwrap()).collect::<Vec<_>>()
        };
        let mut copy = copies(&terrain);
        let [build] = race([&mut || copy().search(reach).prepare().unwrap()]);
        let mut copy = copies(&terrain);
        let prepared = grid.terrain().search(reach);
        prepared.prepare().unwrap();
        let [searched, indexed, batch] = pool.install(|| {
            race([
                &mut || one_by_one(&terrain.search(reach)),
                &mut || one_by_one(&prepared),
                &mut || copy().search(reach).batch_moves(&pairs).unwrap()[..SAMPLED].to_vec(),
            ])
        });
        let scale = count as f64 / SAMPLED as f64;
        let alone = searched * scale;
        let case = [index.into(), name.into(), range.to_string(), count.to_string()];
        let figures = [alone, build + indexed * scale, batch].map(figure);
        table.row(&[&case[..], &figures, &[times(alone / batch)]].concat());
    }
    table.0
}

pub fn threads() -> String {
    let grid = Grid::random(512, 512, 0.8);
    let (terrain, pairs) = (grid.terrain(), grid.pairs(3000));
    let on = |threads: usize, pairs| {
        let (pool, mut batch) = (pool(threads), cold_batch(&terrain, 1, pairs));
        move || pool.install(&mut batch)
    };
    // Two halves that share nothing show what the machine's second core is worth.
    let (front, back) = pairs.split_at(pairs.len() / 2);
    let (mut front, mut back) = (on(1, front), on(1, back));
    let mut apart = || {
        std::thread::scope(|scope| {
            let back = scope.spawn(&mut back);
            [front(), back.join().unwrap()].concat()
        })
    };
    let [one, two, apart] = race([&mut on(1, &pairs), &mut on(2, &pairs), &mut apart]);
    let mut table = Table::new(&[
        "queries",
        "one thread ms",
        "two threads ms",
        "faster by",
        "two separate halves",
    ]);
    table.row(&[
        pairs.len().to_string(),
        figure(one),
        figure(two),
        times(one / two),
        times(one / apart),
    ]);
    table.0
}

pub fn short_query() -> String {
    const REPEATS: usize = 1000;
    let maps = [400, 4000]
        .map(|side| Grid::random(side, side, 1.0))
        .map(|grid| (grid.terrain(), grid.centre()));
    let mut table = Table::new(&["range", "400×400 µs", "4000×4000 µs", "ratio"]);
    for range in [1, 3, 16] {
        let query = |(terrain, from): &(Terrain, Cell)| {
            let to = Cell::new(from.row, from.col + 10 * range);
            let route = || {
                terrain.search(Reach::euclidean(range as f64).unwrap()).route(*from, to).unwrap()
            };
            assert!((0..REPEATS).all(|_| route().unwrap().moves() == 10));
        };
        let [small, large] = race([&mut || query(&maps[0]), &mut || query(&maps[1])])
            .map(|ms| ms * 1e3 / REPEATS as f64);
        table.row(&[range.to_string(), figure(small), figure(large), figure(large / small)]);
    }
    table.0
}
