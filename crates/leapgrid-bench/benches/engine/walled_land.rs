//! Long jumps among the walls of real land cover.

use leapgrid::{Cell, Mask, Metric, Reach, Terrain};

use crate::grid::Pair;
use crate::land_cover::{FREDERICK_FILE, ZION_FILE, cells_of, mirrored};
use crate::measure::{Table, figure, pool, race};
use crate::ranges::copies;

fn land(file: &str, ground: &str, walls: &str) -> Terrain {
    Terrain::new(cells_of(file, ground), Some(cells_of(file, walls))).unwrap()
}

/// Regions at range 1000, where roads enclose few of them and where they enclose many.
pub fn regions() -> String {
    const RANGE: f64 = 1000.0;

    let mut table = Table::new(&["ground", "walls", "regions", "ms", "times the first"]);
    let mut first = None;
    for (ground, walls) in [("41-43", "11,22-24"), ("41,43", "22-24"), ("41,43", "21-24")] {
        let terrain = land(FREDERICK_FILE, ground, walls);
        // The spanning forest of the patches finds the same by another algorithm.
        let steps = terrain.patches().unwrap().sweep(RANGE).unwrap();
        let last = steps.last().unwrap();
        let mut copy = copies(&terrain);
        let [ms] = race([&mut || {
            let regions = copy().search(Reach::euclidean(RANGE).unwrap()).regions().unwrap();
            assert_eq!((regions.count(), regions.largest()), (last.regions(), last.largest()));
        }]);
        let ratio = ms / *first.get_or_insert(ms);
        table.row(&[
            ground.into(),
            walls.into(),
            last.regions().to_string(),
            figure(ms),
            figure(ratio),
        ]);
    }
    table.0
}

/// `terrain`, mirrored again and again to `scale` times its height and width.
fn enlarged(terrain: &Terrain, scale: f64) -> Terrain {
    let size = (terrain.rows(), terrain.cols());
    let [rows, cols] = [size.0, size.1].map(|side| (side as f64 * scale) as usize);
    let tiled = |mask: &Mask| Mask::from_fn(rows, cols, |cell| mask.contains(mirrored(cell, size)));
    Terrain::new(tiled(terrain.ground()).unwrap(), Some(tiled(terrain.walls().unwrap()).unwrap()))
        .unwrap()
}

/// The cells furthest to the top left and the bottom right in the largest region at any range.
fn far_ends(terrain: &Terrain) -> Pair {
    let regions = terrain.search(Reach::euclidean(f64::INFINITY).unwrap()).regions().unwrap();
    let largest = regions.iter().max_by_key(|region| region.cells()).unwrap().label();
    let cells = || terrain.ground().iter().filter(|&cell| regions.label(cell) == Some(largest));
    let diagonal = |cell: &Cell| cell.row + cell.col;
    (cells().min_by_key(diagonal).unwrap(), cells().max_by_key(diagonal).unwrap())
}

/// The least range for a route between the far ends, and the milliseconds that it takes to find.
fn time_min_range(terrain: &Terrain, max_moves: usize) -> (f64, f64) {
    let (from, to) = far_ends(terrain);
    let mut copy = copies(terrain);
    let mut range = 0.0;
    let [ms] = race([&mut || {
        range = copy()
            .min_range(from, to, Metric::Euclidean, Some(max_moves))
            .unwrap()
            .unwrap()
            .range();
        range
    }]);
    let is_enough = |range| {
        let moves = terrain.search(Reach::euclidean(range).unwrap()).moves(from, to).unwrap();
        moves.is_some_and(|moves| moves <= max_moves)
    };
    assert!(is_enough(range) && !is_enough(range.next_down()));
    (range, ms)
}

/// `min-range` with a bound on the moves, on a map and on one with ten times its cells.
pub fn min_range() -> String {
    let mut table =
        Table::new(&["map", "moves", "range", "ms", "10× the cells: range", "ms", "slower by"]);
    let maps = [
        ("Frederick", land(FREDERICK_FILE, "41-43", "11,22-24")),
        ("Zion", land(ZION_FILE, "41-43", "11,22-24")),
    ];
    let one = pool(1);
    for (name, small) in maps {
        let large = enlarged(&small, 10f64.sqrt());
        for max_moves in [10, 30, 100] {
            let [(range, ms), (large_range, large_ms)] =
                [&small, &large].map(|terrain| one.install(|| time_min_range(terrain, max_moves)));
            let figures = [range, ms, large_range, large_ms, large_ms / ms].map(figure);
            table.row(&[&[name.into(), max_moves.to_string()], &figures[..]].concat());
        }
    }
    table.0
}
