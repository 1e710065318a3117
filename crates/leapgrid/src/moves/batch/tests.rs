//! Each index by itself, whether or not a batch would have built it.

use super::dead_ends::DeadEnds;
use super::*;
use crate::tests::cases::{Case, check};
use crate::tests::naive::Model;
use crate::{Kind, Metric, Reach};

/// Pairs from a few starts, and their moves.
fn pairs(case: &mut Case, model: &Model, reach: Reach) -> Vec<((Cell, Cell), Option<usize>)> {
    let mut pairs = Vec::new();
    for _ in 0..3 {
        let from = case.end(model);
        let field = model.field(&[from], reach.range(), reach.metric());
        let goals = (0..20).map(|_| case.end(model)).chain([from]);
        pairs.extend(goals.map(|to| ((from, to), field.get(&to).copied())));
    }
    pairs
}

fn on_ground(model: &Model, (from, to): (Cell, Cell)) -> bool {
    model.is(from, Kind::Ground) && model.is(to, Kind::Ground)
}

/// A batch that has its regions or not, and will never build another index.
fn batch(search: &Search, with_regions: bool) -> Batch<'_> {
    let regions = LazyIndex::new(if with_regions { 0 } else { usize::MAX });
    regions.spend(1, || search.regions());
    Batch { search, regions, four_connected: LazyIndex::new(usize::MAX), route_index: None }
}

#[test]
fn an_index_is_built_once_and_only_when_earned() {
    let index = LazyIndex::new(10);
    index.spend(10, || Ok("too soon"));
    assert_eq!(index.get(), None);
    index.spend(1, || Ok("earned"));
    index.spend(100, || Ok("again"));
    assert_eq!(index.get(), Some(&"earned"));
}

#[test]
fn regions_rule_out_exactly_the_pairs_without_a_route() {
    check(60, |case| {
        let model = case.model(4300, 500);
        let reach = case.reach();
        let search = model.terrain().search(reach);
        let batch = batch(&search, true);
        for ((hub, other), moves) in pairs(case, &model, reach) {
            let query = MoveQuery { hub, other, position: 0, moves: None };
            assert_eq!(batch.may_connect(&query), moves.is_some(), "{hub} to {other}");
        }
    });
}

#[test]
fn shared_searches_match() {
    check(60, |case| {
        let model = case.model(4300, 500);
        let reach = case.reach();
        let search = model.terrain().search(reach);
        let batch = batch(&search, case.0.bool());
        for group in pairs(case, &model, reach).chunk_by_mut(|a, b| a.0.0 == b.0.0) {
            group.sort();
            let query =
                |&((hub, other), _): &(_, _)| MoveQuery { hub, other, position: 0, moves: None };
            let mut queries: Vec<_> = group.iter().map(query).collect();
            batch.answer_together(&mut queries).unwrap();
            for (query, (pair, moves)) in queries.iter().zip(group) {
                assert_eq!(query.moves, *moves, "{pair:?} with {reach:?}");
            }
        }
    });
}

#[test]
fn only_a_long_batch_builds_the_route_index() {
    // Rooms of 31×31 cells, with a door in each side.
    let is_wall = |along: usize, across: usize| across % 32 == 31 && along % 32 != across % 29;
    let kind = |Cell { row, col }| match is_wall(row, col) || is_wall(col, row) {
        true => Kind::Wall,
        false => Kind::Ground,
    };
    let terrain = crate::Terrain::from_fn(320, 320, kind).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for (range, count, is_built) in [(1.0, 50, false), (1.0, 1500, true), (1.5, 1500, true)] {
        let search = terrain.search(Reach::euclidean(range).unwrap());
        let mut cell = || Cell::new(rng.usize(..320), rng.usize(..320));
        let pairs: Vec<_> = (0..count).map(|_| (cell(), cell())).collect();
        let mut queries = by_common_end(&pairs).unwrap();
        let index = pool.install(|| batch(&search, false).index_if_it_pays(&mut queries)).unwrap();
        assert_eq!(index.is_some(), is_built, "{count} pairs at range {range}");
        let moves = pool.install(|| search.batch_moves(&pairs)).unwrap();
        assert_eq!(search.index_bytes(), 0);
        for ((from, to), moves) in pairs.into_iter().zip(moves) {
            assert_eq!(moves, search.moves(from, to).unwrap());
        }
    }
}

#[test]
fn dead_ends_keep_every_distance() {
    check(30, |case| {
        let model = case.maze(1100);
        let terrain = model.terrain();
        // With no ground to compare it with, any number of dead ends is enough.
        let dead_ends = DeadEnds::find(terrain.ground(), 0).unwrap().unwrap();
        let mut two_core = model.clone();
        for cell in model.all(Kind::Ground) {
            let beside = |&other: &Cell| Metric::Manhattan.distance(cell, other) == 1.0;
            if dead_ends.two_core.contains(cell) {
                assert_ne!(
                    dead_ends.two_core.iter().filter(beside).count(),
                    1,
                    "{cell} is a dead end"
                );
            } else {
                two_core.kinds[cell.row][cell.col] = Kind::Gap;
            }
        }
        for ((from, to), moves) in pairs(case, &model, Reach::default()) {
            if on_ground(&model, (from, to)) {
                let (known, a, b) = dead_ends.shorten(from, to);
                let rest = two_core.moves(&[a], &[b], 1.0, Metric::Euclidean);
                assert_eq!(rest.map(|rest| known + rest), moves, "{from} to {to}");
            }
        }
    });
}

#[test]
fn walks_match() {
    check(60, |case| {
        let model = if case.0.bool() { case.maze(2200) } else { case.model(2200, 2200) };
        let four_connected = FourConnected::new(&model.terrain(), crate::cpu::detect()).unwrap();
        for ((from, to), moves) in pairs(case, &model, Reach::default()) {
            if on_ground(&model, (from, to)) {
                assert_eq!(
                    four_connected.moves_and_effort(from, to).unwrap().0,
                    moves,
                    "{from} to {to}"
                );
            }
        }
    });
}

#[test]
fn bottlenecks_answer_the_pairs_that_cross_them() {
    check(30, |case| {
        let width = case.0.usize(1..=3);
        let length = case.0.usize(60..130);
        // The first row is whole, so that all the ground is one region.
        let mut kind = |row: usize| match (row, case.0.u8(..6)) {
            (1, 0) if width == 2 => Kind::Wall,
            (2, 0) => Kind::Gap,
            _ => Kind::Ground,
        };
        let kinds = (0..width).map(|row| (0..length).map(|_| kind(row)).collect()).collect();
        let model = Model { kinds };
        let reach = Reach::new(case.pick(&[1.0, 1.5, 2.0, 3.0]), case.metric()).unwrap();
        let (pairs, expected): (Vec<_>, Vec<_>) =
            (0..30).flat_map(|_| pairs(case, &model, reach)).unzip();
        let mut moves = vec![None; pairs.len()];
        model.terrain().search(reach).answer_by_separators(&pairs, &mut moves).unwrap();
        assert!(moves.iter().flatten().count() > pairs.len() / 4, "few pairs were answered");
        for ((pair, moves), expected) in pairs.iter().zip(moves).zip(expected) {
            assert!(moves.is_none() || moves == expected, "{pair:?} with {reach:?}");
        }
    });
}
