//! Routes that keep off some cells.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cases::{Case, check};
use super::costs::assert_route;
use super::naive::Model;
use super::naive_costs::Priced;
use super::routes::least_length;
use crate::{Cell, Error, Kind, Metric, Place, Reach, Route, Terrain, Watch};

impl Case {
    fn walks_or_leaps(&mut self) -> (Model, Reach) {
        let walk = Reach::euclidean(self.pick(&[1.0, 1.5])).unwrap();
        match self.0.u8(..5) {
            0 => (self.model(9000, 200), self.reach()),
            1 => (self.open_model(500), Reach::new(self.0.f64() * 4.0, self.metric()).unwrap()),
            2 => (self.maze(1100), walk),
            _ => (self.open_model(700), walk),
        }
    }

    /// Some of `ends` and of the ground, and the place that holds them as a list or a mask.
    fn crowd(&mut self, model: &Model, ends: &[Cell]) -> (Vec<Cell>, Place) {
        let share = self.pick(&[0.0, 0.03, 0.1, 0.3]);
        let of_ends = self.pick(&[0.5, 1.0]);
        let mut cells = vec![self.cell(model)];
        cells.extend(model.all(Kind::Ground).into_iter().filter(|_| self.0.f64() < share));
        cells.extend(ends.iter().filter(|_| self.0.f64() < of_ends));
        let mask = model.mask(|cell| cells.contains(&cell));
        (cells.clone(), if self.0.bool() { cells.into() } else { mask.into() })
    }
}

#[track_caller]
fn assert_best(model: &Model, route: Option<&Route>, from: &[Cell], to: &[Cell], reach: Reach) {
    let moves = model.moves(from, to, reach.range(), reach.metric());
    assert_eq!(route.map(Route::moves), moves, "{from:?} to {to:?} at {reach:?}");
    let Some(route) = route else { return };
    model.assert_legal(route, from, to, reach);
    if (reach.range(), reach.metric()) == (1.5, Metric::Euclidean) {
        assert!((route.length() - least_length(model, from, to).unwrap()).abs() < 1e-9);
    }
}

#[test]
fn a_route_is_the_one_with_gap_for_what_it_avoids() {
    check(300, |case| {
        let (model, reach) = case.walks_or_leaps();
        let terrain = model.terrain();
        // Each round finds the buffers as the last one left them.
        for _ in 0..2 {
            let (starts, from) = case.place(&model);
            let (goals, to) = case.place(&model);
            let ends = [&starts[..], &goals].concat();
            let (avoided, place) = case.crowd(&model, &ends);
            let route = terrain.search(reach).avoiding(place).unwrap().route(&from, &to).unwrap();
            let left = model.avoiding(&avoided, &ends);
            assert_best(&left, route.as_ref(), &starts, &goals, reach);
            assert_eq!(route, left.terrain().search(reach).route(from, to).unwrap());
        }
    });
}

#[test]
fn movers_with_a_common_goal_block_one_another() {
    check(150, |case| {
        let (model, reach) = case.walks_or_leaps();
        let terrain = model.terrain();
        let goals = [case.end(&model), case.end(&model)];
        let mut pairs: Vec<_> =
            (0..12).map(|_| (case.end(&model), goals[usize::from(case.0.u8(..6) == 0)])).collect();
        pairs.extend([pairs[0], (goals[0], goals[0])]);
        // The common end may as well be the start.
        pairs.iter_mut().filter(|_| case.0.u8(..4) == 0).for_each(|pair| *pair = (pair.1, pair.0));
        let ends: Vec<_> = pairs.iter().flat_map(|&(from, to)| [from, to]).collect();
        let (avoided, place) = case.crowd(&model, &ends);
        let routes = terrain.search(reach).avoiding(place).unwrap().batch_routes(&pairs).unwrap();
        assert_eq!(routes.len(), pairs.len());
        for (&(from, to), route) in pairs.iter().zip(&routes) {
            let left = model.avoiding(&avoided, &[from, to]);
            assert_best(&left, route.as_ref(), &[from], &[to], reach);
        }
        let unhindered = terrain.search(reach).batch_routes(&pairs).unwrap();
        for (&(from, to), route) in pairs.iter().zip(&unhindered) {
            assert_best(&model, route.as_ref(), &[from], &[to], reach);
        }
        routes
    });
}

#[test]
fn a_crowd_among_rubble_finds_its_goal() {
    check(150, |case| {
        let (rows, cols) = (case.0.usize(3..20), case.0.usize(6..20));
        let mut kind = || if case.0.u8(..5) == 0 { Kind::Wall } else { Kind::Ground };
        let kinds = (0..rows).map(|_| (0..cols).map(|_| kind()).collect()).collect();
        let model = Model { kinds };
        let reach = case.pick(&[1.0, 1.5, 2.0, 3.0]);
        let goal = case.end(&model);
        let reach = Reach::euclidean(reach).unwrap();
        let starts = case.0.choose_multiple(model.all(Kind::Ground), 4 + rows * cols / 12);
        let pairs: Vec<_> = starts.iter().map(|&start| (start, goal)).collect();
        let search = model.terrain().search(reach).avoiding(starts.clone()).unwrap();
        for (&start, route) in starts.iter().zip(search.batch_routes(&pairs).unwrap()) {
            let left = model.avoiding(&starts, &[start, goal]);
            assert_best(&left, route.as_ref(), &[start], &[goal], reach);
        }
    });
}

#[test]
fn a_shared_search_agrees_with_single_ones_on_large_maps() {
    check(30, |case| {
        let model = if case.0.bool() { case.open_model(110_000) } else { case.maze(110_000) };
        let terrain = model.terrain();
        let reach = Reach::euclidean(case.pick(&[1.0, 1.5])).unwrap();
        let goal = case.end(&model);
        let near = case.pick(&[6.0, 1e9]);
        let mut ground = model.all(Kind::Ground);
        ground.retain(|&cell| Metric::Euclidean.distance(cell, goal) < near);
        let starts = case.0.choose_multiple(ground, 20);
        let search = terrain.search(reach).avoiding(starts.clone()).unwrap();
        let pairs: Vec<_> = starts.iter().map(|&start| (start, goal)).collect();
        let size = |route: &Option<Route>| route.as_ref().map(|r| (r.moves(), r.length() as f32));
        for (start, route) in starts.iter().zip(search.batch_routes(&pairs).unwrap()) {
            assert_eq!(size(&route), size(&search.route(*start, goal).unwrap()));
            let left = model.avoiding(&starts, &[*start, goal]);
            route.iter().for_each(|route| left.assert_legal(route, &[*start], &[goal], reach));
        }
    });
}

#[test]
fn movers_that_are_shut_in_do_not_flood_the_map() {
    let looks = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&looks);
    let watch = Watch::polling(move || counter.fetch_add(1, Relaxed) == usize::MAX);
    let yard = Terrain::from_fn(2000, 2000, |_| Kind::Ground).unwrap().watched(&watch);
    let pack: Vec<_> = (0..25).map(|nth| Cell::new(nth / 5, nth % 5)).collect();
    let pairs: Vec<_> = pack.iter().map(|&start| (start, Cell::new(9, 9))).collect();
    let search = yard.search(Reach::default()).avoiding(pack).unwrap();
    assert_eq!(search.batch_routes(&pairs).unwrap().iter().flatten().count(), 9);
    assert!(looks.load(Relaxed) < 1000, "a flood takes nearly 4,000 levels");
    let outside = yard.search(Reach::default()).avoiding(Cell::new(2000, 0));
    assert!(matches!(outside, Err(Error::OffMap { .. })));
}

#[test]
fn routes_with_a_common_end_share_one_search() {
    let looks = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&looks);
    let watch = Watch::polling(move || counter.fetch_add(1, Relaxed) == usize::MAX);
    let kind = |cell: Cell| if cell.col == 100 && cell.row > 0 { Kind::Wall } else { Kind::Ground };
    let search = Terrain::from_fn(200, 200, kind).unwrap().watched(&watch).search(Reach::default());
    let end = Cell::new(199, 199);
    let others = (100..200).map(|row| Cell::new(row, 0));
    let to_one: Vec<_> = others.clone().map(|start| (start, end)).collect();
    let from_one: Vec<_> = others.map(|goal| (end, goal)).collect();
    for pairs in [to_one, from_one] {
        assert_eq!(search.batch_routes(&pairs).unwrap().iter().flatten().count(), 100);
        assert!(looks.swap(0, Relaxed) < 2000, "each search takes about 550 levels");
    }
}

#[test]
fn least_cost_routes_avoid_cells_too() {
    check(200, |case| {
        let (priced, search) = case.walks_or_jumps();
        let model = &priced.model;
        let (starts, from) = case.place(model);
        let (goals, to) = case.place(model);
        let pairs = [(case.end(model), goals[0]), (starts[0], case.end(model))];
        let (avoided, place) = case.crowd(model, &[&starts[..], &goals, &[pairs[0].0]].concat());
        let search = search.avoiding(place).unwrap();
        let mut found = vec![(starts, goals, search.route(from, to).unwrap())];
        for ((from, to), route) in pairs.into_iter().zip(search.batch_routes(&pairs).unwrap()) {
            found.push((vec![from], vec![to], route));
        }
        for (from, to, route) in found {
            let left = model.avoiding(&avoided, &[&from[..], &to].concat());
            let left = Priced::new(left, priced.costs.clone(), priced.reach);
            assert_eq!(route.as_ref().map(|route| route.cost()), left.cost(&from, &to));
            route.iter().for_each(|route| assert_route(&left, route, &from, &to));
        }
    });
}
