//! Least-cost fields, routes, allocations and corridors.

use std::collections::BTreeMap;

use super::cases::{Case, check};
use super::naive::Model;
use super::naive_costs::Priced;
use crate::{Cell, CostField, CostRoute, CostSearch, Costs, Kind, Metric, Reach, Terrain};

const PALETTES: [&[f64]; 9] = [
    &[1.0],
    &[0.1],
    &[0.0],
    &[0.0, 0.0, 1.0],
    &[1.0, 2.0, 3.0],
    &[1.0, 1.0, 1.0, 1000.0, f64::NAN],
    &[0.3, 0.3, f64::INFINITY],
    &[1e-6, 1e-6, 1.0, 1e9],
    &[0.0, 1e-6, 0.7, 20.0, 1e9],
];

impl Case {
    /// Mostly ground, among scattered walls and gaps and a few long ones.
    pub fn open_model(&mut self, most_cells: usize) -> Model {
        let (rows, cols) = self.size(most_cells);
        let [walls, gaps] = [(); 2].map(|()| self.pick(&[0.0, 0.0, 0.02, 0.1, 0.25]));
        let mut kind = || match self.0.f64() {
            chance if chance < walls => Kind::Wall,
            chance if chance < walls + gaps => Kind::Gap,
            _ => Kind::Ground,
        };
        let mut model =
            Model { kinds: (0..rows).map(|_| (0..cols).map(|_| kind()).collect()).collect() };
        if self.0.u8(..4) == 0 {
            // Pillars leave only passages one cell wide.
            let pillars =
                model.kinds.iter_mut().step_by(2).flat_map(|line| line.iter_mut().step_by(2));
            pillars.for_each(|kind| *kind = Kind::Wall);
        }
        for _ in 0..self.0.usize(..4) {
            let Cell { row, col } = self.cell(&model);
            let kind = self.pick(&[Kind::Wall, Kind::Gap]);
            match self.0.bool() {
                true => model.kinds[row][col..].fill(kind),
                false => model.kinds[row..].iter_mut().for_each(|line| line[col] = kind),
            }
        }
        model
    }

    /// Costs in squares of some size, from a palette or all different, in any of their forms.
    fn costs(&mut self, rows: usize, cols: usize) -> (Vec<Vec<f64>>, Costs) {
        let palette = self.pick(&PALETTES);
        let side = self.pick(&[1, 1, 3, 10]);
        let squares: Vec<u8> = (0..rows * cols).map(|_| self.0.u8(..palette.len() as u8)).collect();
        let square = |at: usize| squares[at / cols / side * cols + at % cols / side];
        let classes: Vec<u8> = (0..rows * cols).map(square).collect();
        let mut values: Vec<f64> =
            classes.iter().map(|&class| palette[usize::from(class)]).collect();
        if self.0.u8(..3) == 0 {
            values.iter_mut().for_each(|value| *value *= 1.0 + self.0.f64());
        } else if let [cost] = palette {
            return (vec![vec![*cost; cols]; rows], Costs::uniform(*cost).unwrap());
        } else if self.0.bool() {
            let costs = Costs::from_classes(rows, cols, classes, palette).unwrap();
            return (values.chunks(cols).map(<[f64]>::to_vec).collect(), costs);
        }
        let costs = if self.0.bool() {
            values.iter_mut().for_each(|value| *value = f64::from(*value as f32));
            Costs::from_f32(
                rows,
                cols,
                values.iter().map(|&value| value as f32).collect::<Vec<_>>(),
            )
        } else {
            Costs::from_f64(rows, cols, &values)
        };
        (values.chunks(cols).map(<[f64]>::to_vec).collect(), costs.unwrap())
    }

    fn priced(&mut self, model: Model, reach: Reach) -> (Priced, CostSearch) {
        let (values, costs) = self.costs(model.kinds.len(), model.kinds[0].len());
        let terrain = model.terrain();
        let priced = Priced::new(model, values, reach);
        priced.model.assert_is(&terrain.without_costless(&costs).unwrap());
        (priced, terrain.cost_search(&costs, reach).unwrap())
    }

    pub fn four_connected(&mut self, most_cells: usize) -> (Priced, CostSearch) {
        let model = self.open_model(most_cells);
        let range = self.pick(&[1.0, 1.5, 1.5]);
        self.priced(model, Reach::euclidean(range).unwrap())
    }

    pub fn walks_or_jumps(&mut self) -> (Priced, CostSearch) {
        let (model, reach) = match self.0.u8(..5) {
            0 => (self.model(2000, 60), self.reach()),
            1 => (self.open_model(600), Reach::new(self.0.f64() * 4.0, self.metric()).unwrap()),
            _ => return self.four_connected(2500),
        };
        self.priced(model, reach)
    }
}

#[track_caller]
fn assert_field(field: &CostField, expected: &BTreeMap<Cell, f64>, model: &Model) {
    let mut rows = vec![0.0; field.rows() * field.cols()];
    let (top, rest) = rows.split_at_mut(field.rows() / 2 * field.cols());
    field.fill_rows(0, top).and(field.fill_rows(field.rows() / 2, rest)).unwrap();
    for (cell, filled) in model.cells().zip(rows) {
        let total = expected.get(&cell).copied();
        assert_eq!(field.cost(cell).map(f64::to_bits), total.map(f64::to_bits), "at {cell}");
        assert_eq!(filled, total.unwrap_or(f64::INFINITY));
    }
    assert_eq!(field.reached(), expected.len() as u64);
    assert_eq!(field.min_cost(), expected.values().copied().reduce(f64::min));
    assert_eq!(field.max_cost(), expected.values().copied().reduce(f64::max));
}

#[track_caller]
pub fn assert_route(priced: &Priced, found: &CostRoute, from: &[Cell], to: &[Cell]) {
    priced.model.assert_legal(found.route(), from, to, priced.reach);
    let path = found.route().path();
    let sum: f64 = path.windows(2).map(|pair| priced.move_cost(pair[0], pair[1])).sum();
    assert!(sum >= found.cost() && sum <= found.cost() * (1.0 + 1e-12), "{sum} for {found:?}");
    let mut cells = path.to_vec();
    cells.sort();
    assert!(cells.windows(2).all(|pair| pair[0] != pair[1]), "{path:?} loops");
}

#[test]
fn fields_are_dijkstras() {
    check(300, |case| {
        let (priced, search) = case.walks_or_jumps();
        let (cells, place) = case.place(&priced.model);
        let mut expected = priced.field_from(&cells);
        assert_field(&search.field(&place, None).unwrap(), &expected, &priced.model);

        let limit = case.0.choice(expected.values()).copied().unwrap_or(1.0);
        expected.retain(|_, total| *total <= limit);
        assert_field(&search.field(&place, Some(limit)).unwrap(), &expected, &priced.model);
    });
}

#[test]
fn starts_may_have_any_value() {
    check(150, |case| {
        let (priced, search) = case.walks_or_jumps();
        let scale = case.pick(&[1.0, 30.0, 1e10]);
        let starts: Vec<_> = (0..case.0.usize(..12))
            .map(|_| (case.end(&priced.model), (case.0.f64() - 0.7) * scale))
            .collect();
        let mut expected = priced.field(&starts);
        let limit = case.0.choice(expected.values()).copied().filter(|_| case.0.bool());
        expected.retain(|_, total| limit.is_none_or(|limit| *total <= limit));
        assert_field(&search.field_from_values(&starts, limit).unwrap(), &expected, &priced.model);
    });
}

#[test]
fn fields_are_the_same_in_any_number_of_shares() {
    check(8, |case| {
        let (priced, search) = case.four_connected(70_000);
        let starts: Vec<_> =
            (0..case.pick(&[1, 40])).map(|_| (case.end(&priced.model), 0.0)).collect();
        let expected = priced.field(&starts);
        let limit = case.0.choice(expected.values()).copied().unwrap_or(1.0);
        for (partitions, limit) in [(2, f64::INFINITY), (3, limit), (5, f64::INFINITY)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(partitions).build().unwrap();
            let starts = starts.iter().copied();
            let field =
                pool.install(|| search.field_in_partitions(starts, limit, Some(partitions)));
            let mut expected = expected.clone();
            expected.retain(|_, total| *total <= limit);
            assert_field(&field.unwrap(), &expected, &priced.model);
        }
    });
}

#[test]
fn jumps_cross_the_borders_between_threads() {
    // The maps are too large for the naive model, which other tests hold one thread to.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    check(8, |case| {
        let walls = case.pick(&[0.0, 0.05]);
        let mut kind = || if case.0.f64() < walls { Kind::Wall } else { Kind::Ground };
        let model = Model { kinds: (0..150).map(|_| (0..270).map(|_| kind()).collect()).collect() };
        let reach = Reach::euclidean(case.pick(&[2.0, 2.3, 5.0, 10.0])).unwrap();
        let (priced, search) = case.priced(model, reach);
        let starts = [(); 3].map(|()| (case.end(&priced.model), 0.0));
        let [one, several] = [1, 3].map(|partitions| {
            let field = || search.field_in_partitions(starts.into_iter(), 1e12, Some(partitions));
            let mut totals = vec![0.0; 150 * 270];
            pool.install(field).unwrap().fill_rows(0, &mut totals).unwrap();
            totals
        });
        assert!(one == several);
    });
}

#[test]
fn routes_are_legal_and_least() {
    check(400, |case| {
        let (priced, search) = case.walks_or_jumps();
        [(); 2].map(|()| {
            let [(from, start), (to, goal)] = [(); 2].map(|()| case.place(&priced.model));
            let found = search.route(start, goal).unwrap();
            assert_eq!(found.as_ref().map(CostRoute::cost), priced.cost(&from, &to));
            found.inspect(|found| assert_route(&priced, found, &from, &to))
        })
    });
}

#[test]
fn batches_answer_as_single_routes_do() {
    check(60, |case| {
        let (priced, search) = case.walks_or_jumps();
        let ends: Vec<_> = (0..case.pick(&[3, 50])).map(|_| case.end(&priced.model)).collect();
        let pairs: Vec<_> =
            (0..case.pick(&[0, 5, 120])).map(|_| (case.pick(&ends), case.pick(&ends))).collect();
        let routes: Vec<_> = pairs.iter().map(|&(a, b)| search.route(a, b).unwrap()).collect();
        let costs: Vec<_> =
            routes.iter().map(|route| route.as_ref().map(CostRoute::cost)).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(case.pick(&[1, 3])).build().unwrap();
        assert_eq!(pool.install(|| search.batch_costs(&pairs)).unwrap(), costs);
        let batch = pool.install(|| search.batch_routes(&pairs)).unwrap();
        assert_eq!(search.routes_with_landmarks(&pairs, Some(case.0.usize(..=8))).unwrap(), batch);
        for ((found, single), &(from, to)) in batch.iter().zip(&routes).zip(&pairs) {
            // Pairs that share their goal may get another route of the same cost.
            if pairs.iter().filter(|pair| pair.1 == to).count() < 8 {
                assert_eq!(found, single);
            }
            assert_eq!(found.as_ref().map(CostRoute::cost), single.as_ref().map(CostRoute::cost));
            found.iter().for_each(|found| assert_route(&priced, found, &[from], &[to]));
        }
    });
}

#[test]
fn routes_to_one_goal_cost_what_they_do_from_their_starts() {
    check(150, |case| {
        let model = case.open_model(500);
        let reach = Reach::euclidean(case.pick(&[1.0, 1.5, 1.5, 2.3])).unwrap();
        let (priced, search) = case.priced(model, reach);
        let model = &priced.model;
        let goal = case.end(model);
        let starts = Vec::from_iter((0..case.pick(&[12, 80])).map(|_| case.end(model)));
        let pairs = Vec::from_iter(starts.iter().map(|&start| (start, goal)));
        let avoided = case.0.bool().then(|| [&starts[4..], &[goal, case.end(model)]].concat());
        let routes = match &avoided {
            Some(cells) => search.avoiding(&cells[..]).unwrap().batch_routes(&pairs).unwrap(),
            None => search.batch_routes(&pairs).unwrap(),
        };
        for (&start, route) in starts.iter().zip(&routes).rev().step_by(starts.len() / 12) {
            let left = model.avoiding(avoided.as_deref().unwrap_or(&[]), &[start, goal]);
            let left = Priced::new(left, priced.costs.clone(), reach);
            assert_eq!(route.as_ref().map(CostRoute::cost), left.cost(&[start], &[goal]));
            route.iter().for_each(|route| assert_route(&left, route, &[start], &[goal]));
        }
        routes
    });
}

#[test]
fn long_routes_to_one_goal_keep_every_digit() {
    // The maps are too large for the naive model, which other tests hold single routes to.
    check(12, |case| {
        let (_, search) = case.four_connected(40_000);
        let (rows, cols) = (search.terrain().rows(), search.terrain().cols());
        let mut cell = || Cell::new(case.0.usize(..rows), case.0.usize(..cols));
        let goal = cell();
        let pairs = Vec::from_iter((0..600).map(|_| (cell(), goal)));
        for (&(from, _), cost) in pairs.iter().zip(search.batch_costs(&pairs).unwrap()).step_by(7) {
            assert_eq!(cost, search.route(from, goal).unwrap().map(|route| route.cost()));
        }
    });
}

#[test]
fn jumps_are_dijkstras_at_every_radius() {
    for radius in 2..=17 {
        check(4, |case| {
            let model = case.open_model(1200);
            let metric = case.metric();
            let range = (radius - metric.allowance()) as f64 + case.pick(&[0.0, 0.3, 0.9]);
            let (priced, search) = case.priced(model, Reach::new(range, metric).unwrap());
            let [from, to] = [(); 2].map(|()| case.end(&priced.model));
            let expected = priced.field_from(&[from]);
            assert_field(&search.field(from, None).unwrap(), &expected, &priced.model);
            let route = search.route(from, to).unwrap();
            assert_eq!(route.as_ref().map(CostRoute::cost), expected.get(&to).copied());
        });
    }
}

#[test]
fn routes_over_equal_costs_keep_to_the_straight_line() {
    check(150, |case| {
        let (rows, cols) = case.size(70_000);
        let model = Model { kinds: vec![vec![Kind::Ground; cols]; rows] };
        let costs = Costs::uniform(case.pick(&[1.0, 0.1, 0.0, 1e-6, 7.3, 1e9])).unwrap();
        let reach = Reach::euclidean(case.pick(&[1.0, 1.5])).unwrap();
        let search = model.terrain().cost_search(&costs, reach).unwrap();
        let [from, to] =
            [(); 2].map(|()| Vec::from_iter((0..case.pick(&[1, 3])).map(|_| case.cell(&model))));
        let found = search.route(from.clone(), to.clone()).unwrap().unwrap();
        model.assert_legal(found.route(), &from, &to, reach);

        let path = found.route().path();
        let offset =
            |to: &Cell| (to.row as f64 - path[0].row as f64, to.col as f64 - path[0].col as f64);
        let (dy, dx) = offset(&path[path.len() - 1]);
        let fewest =
            if reach.range() == 1.0 { dy.abs() + dx.abs() } else { dy.abs().max(dx.abs()) };
        assert_eq!(found.route().moves() as f64, fewest);
        assert!(path.iter().map(offset).all(|(y, x)| (y * dx - x * dy).abs() <= dy.hypot(dx)));
        found
    });
}

#[test]
fn a_plateau_is_crossed_by_its_shortest_way() {
    check(60, |case| {
        let model = case.open_model(2500);
        let terrain = model.terrain();
        let reach = Reach::euclidean(case.pick(&[1.5, 2.3])).unwrap();
        let [from, to] = [(); 2].map(|()| case.end(&model));
        let [free, paid] = [0.0, 1.0].map(|cost| {
            let search = terrain.cost_search(&Costs::uniform(cost).unwrap(), reach).unwrap();
            search.route(from, to).unwrap().map_or(-1.0, |found| found.route().length())
        });
        assert!((free - paid).abs() < 1e-9, "{free} is not {paid}");
        let search = terrain.cost_search(&Costs::uniform(0.0).unwrap(), reach).unwrap();
        let crowd = (0..30).map(|_| (case.end(&model), to));
        let routes = search.batch_routes(&Vec::from_iter(crowd.chain([(from, to)]))).unwrap();
        let shared = routes[30].as_ref().map_or(-1.0, |found| found.route().length());
        assert!((shared - paid).abs() < 1e-9, "{shared} is not {paid}");
    });
}

#[test]
fn allocations_go_to_the_first_of_the_cheapest_starts() {
    check(150, |case| {
        let (priced, search) = case.walks_or_jumps();
        let (cells, places): (Vec<_>, Vec<_>) =
            (0..case.0.usize(..5)).map(|_| case.place(&priced.model)).unzip();
        let fields: Vec<_> = cells.iter().map(|cells| priced.field_from(cells)).collect();
        let mut least = priced.field_from(&cells.concat());
        let limit = case.0.choice(least.values()).copied().filter(|_| case.0.bool());
        least.retain(|_, total| limit.is_none_or(|limit| *total <= limit));
        let allocation = search.allocation(&places, limit).unwrap();
        let check_cell = |cell: Cell| {
            let start = allocation.start(cell);
            assert_eq!(start.is_some(), least.contains_key(&cell));
            let start = start?;
            let least = least[&cell];
            assert!(fields[start - 1][&cell] <= least * (1.0 + 1e-9));
            // Past a cost of 1e9, the smallest costs are themselves rounding.
            let is_tied = |field: &BTreeMap<_, f64>| {
                least < 1e8 && field.get(&cell).is_some_and(|&total| total <= least * (1.0 + 1e-14))
            };
            assert!(!fields[..start - 1].iter().any(is_tied), "at {cell}");
            Some(start)
        };
        priced.model.cells().map(check_cell).collect::<Vec<_>>()
    });
}

#[test]
fn corridors_hold_the_detours_within_the_slack() {
    check(200, |case| {
        let (priced, search) = case.walks_or_jumps();
        let [(from, start), (to, goal)] = [(); 2].map(|()| case.place(&priced.model));
        let slack = case.pick(&[0.0, 0.0, 1.0, 20.0, 1e9, f64::INFINITY]);
        let corridor = search.corridor(start, goal, slack).unwrap();
        assert_eq!(corridor.as_ref().map(|corridor| corridor.best()), priced.cost(&from, &to));
        let corridor = corridor?;
        let out = priced.field_from(&from);
        let back = priced.field_from(&to);
        let best = corridor.best();
        for cell in priced.model.cells() {
            let detour = out.get(&cell).zip(back.get(&cell)).map(|(out, back)| out + back - best);
            match (corridor.detour(cell), detour) {
                (Some(0.0), Some(detour)) => assert!(detour <= best * 1e-11),
                (Some(kept), Some(detour)) => {
                    assert!(kept == detour && kept <= slack + (best + slack) * 1e-11);
                    assert!(kept > best * 1e-13);
                }
                (None, Some(detour)) => assert!(detour > slack + (best + slack) * 1e-13),
                (kept, None) => assert_eq!(kept, None),
            }
        }
        Some(corridor.cells())
    });
}

#[test]
fn a_move_is_as_long_as_its_straight_line_in_any_metric() {
    let stones = Terrain::from_fn(4, 5, |_| Kind::Ground).unwrap();
    let reach = Reach::new(4.0, Metric::Chebyshev).unwrap();
    let search = stones.cost_search(&Costs::uniform(2.0).unwrap(), reach).unwrap();
    assert_eq!(search.batch_costs(&[(Cell::new(0, 0), Cell::new(3, 4))]), Ok(vec![Some(10.0)]));
}
