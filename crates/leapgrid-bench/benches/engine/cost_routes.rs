//! Many least-cost queries, and short ones.

use std::f64::consts::SQRT_2;

use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};
use leapgrid::{Cell, Costs, Kind, Reach, Terrain};

use crate::dijkstra::Padded;
use crate::grid::{Grid, Pair, moving_ai};
use crate::measure::{Table, figure, geometric_mean, pool, race, times};
use crate::ranges::copies;

/// A straight step for A*, whose whole numbers make tied routes tie exactly.
const UNIT: f64 = (1u64 << 40) as f64;

fn a_star(map: &Padded, (from, to): Pair) -> f64 {
    let [start, goal] = [from, to].map(|cell| map.position(cell) as u32);
    let [straight, diagonal] = [UNIT, SQRT_2 * UNIT].map(|length| length as u64);
    let neighbours = |&at: &u32| {
        let steps = map.steps(at as usize);
        steps.map(move |(to, length)| (to as u32, if length == 1.0 { straight } else { diagonal }))
    };
    let estimate = |&at: &u32| {
        let (dy, dx) = map.offset(at, goal);
        u64::from(dy.abs_diff(dx)) * straight + u64::from(dy.min(dx)) * diagonal
    };
    let found = pathfinding::prelude::astar(&start, neighbours, estimate, |&at| at == goal);
    found.unwrap().1 as f64 / UNIT
}

/// The tables of the jump point search, which are made before it is timed.
fn jump_points(grid: &Grid) -> PathingGrid {
    let mut jumps = PathingGrid::new(grid.cols, grid.rows, false);
    for (at, &kind) in grid.kinds.iter().enumerate() {
        jumps.grid.set((at % grid.cols) as i32, (at / grid.cols) as i32, kind != Kind::Ground);
    }
    // Its improved pruning misses some shortest routes.
    jumps.improved_pruning = false;
    jumps.initialize();
    jumps.generate_components();
    jumps
}

fn jump_length(jumps: &PathingGrid, (from, to): Pair) -> f64 {
    let [start, goal] = [from, to].map(|cell| Point::new(cell.col as i32, cell.row as i32));
    let turns = jumps.get_waypoints_single_goal(start, goal, false).unwrap();
    let length = |ends: &[Point]| {
        let (dy, dx) = (ends[0].y.abs_diff(ends[1].y), ends[0].x.abs_diff(ends[1].x));
        f64::from(dy.abs_diff(dx)) + f64::from(dy.min(dx)) * SQRT_2
    };
    turns.windows(2).map(length).sum()
}

pub fn batches() -> String {
    let mut table = Table::new(&[
        "map",
        "queries",
        "A* ms",
        "JPS ms",
        "leapgrid ms",
        "vs A*",
        "vs JPS",
        "prepared ms",
        "vs JPS",
    ]);
    let pool = pool(1);
    let costs = Costs::uniform(1.0).unwrap();
    let reach = Reach::euclidean(1.5).unwrap();
    let mut ratios = Vec::new();
    for (name, grid, pairs) in moving_ai() {
        let terrain = grid.terrain();
        let batch = |terrain: Terrain| {
            let search = terrain.cost_search(&costs, reach).unwrap();
            pool.install(|| search.batch_costs(&pairs).unwrap())
        };
        let padded = Padded::new(&terrain, &costs);
        let jumps = jump_points(&grid);
        let prepared = grid.terrain().cost_search(&costs, reach).unwrap();
        prepared.prepare().unwrap();
        let mut copy = copies(&terrain);
        let lengths = batch(terrain);
        let answers = || pairs.iter().copied().zip(lengths.iter().map(|length| length.unwrap()));
        let [star, jps, ours, indexed] = race([
            &mut || {
                answers()
                    .for_each(|(pair, ours)| assert!((a_star(&padded, pair) - ours).abs() < 1e-6))
            },
            // This search cuts corners, so its routes may be shorter.
            &mut || {
                answers().for_each(|(pair, ours)| assert!(jump_length(&jumps, pair) < ours + 0.1))
            },
            &mut || assert_eq!(batch(copy()), lengths),
            &mut || {
                for ((from, to), ours) in answers() {
                    assert!(
                        (prepared.route(from, to).unwrap().unwrap().cost() - ours).abs() < 1e-6
                    );
                }
            },
        ]);
        ratios.push([star / ours, jps / ours, jps / indexed]);
        table.row(&[
            name,
            pairs.len().to_string(),
            figure(star),
            figure(jps),
            figure(ours),
            times(star / ours),
            times(jps / ours),
            figure(indexed),
            times(jps / indexed),
        ]);
    }
    let [star, jps, indexed] =
        [0, 1, 2].map(|nth| times(geometric_mean(ratios.iter().map(|ratio| ratio[nth]))));
    table.row(&["geometric mean", "", "", "", "", &star, &jps, "", &indexed].map(String::from));
    table.0
}

pub fn short_query() -> String {
    const REPEATS: usize = 200;
    // Both maps have the same costs around their centres.
    let maps = [400, 4000].map(|side| {
        let class = |at: usize| ((at / side % 200 * 7 + at % side % 200 * 3) % 5) as u8;
        let classes = (0..side * side).map(class).collect();
        let costs = Costs::from_classes(side, side, classes, &[1.0, 1.5, 2.0, 2.5, 3.0]).unwrap();
        (Grid::random(side, side, 1.0).terrain(), costs, Cell::new(side / 2, side / 2))
    });
    let mut table = Table::new(&["range", "400×400 µs", "4000×4000 µs", "ratio"]);
    for range in [1.0, 1.5, 3.0] {
        let query = |(terrain, costs, from): &(Terrain, Costs, Cell)| {
            let to = Cell::new(from.row + 4, from.col + 10);
            let route = || {
                let search = terrain.cost_search(costs, Reach::euclidean(range).unwrap()).unwrap();
                search.route(*from, to).unwrap().unwrap().cost()
            };
            (0..REPEATS).map(|_| route()).sum::<f64>()
        };
        let [small, large] = race([&mut || query(&maps[0]), &mut || query(&maps[1])])
            .map(|ms| ms * 1e3 / REPEATS as f64);
        table.row(&[range.to_string(), figure(small), figure(large), figure(large / small)]);
    }
    table.0
}
