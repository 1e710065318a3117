//! The route index.

use super::cases::{Case, check};
use super::naive::Model;
use super::naive_costs::Priced;
use super::routes::least_length;
use crate::{Cell, Costs, Error, Kind, Reach, Route, Terrain, Watch};

impl Case {
    /// A map of more than one cell, so that it has steps to index.
    fn obstacles(&mut self, most_cells: usize) -> Model {
        let mut models = std::iter::repeat_with(|| self.any_obstacles(most_cells));
        models.find(|model| model.cells().count() > 1).unwrap()
    }

    /// A map whose obstacles are walls, gaps or both: noise, blocks, slanting lines or a maze.
    fn any_obstacles(&mut self, most_cells: usize) -> Model {
        let kinds =
            self.pick(&[[Kind::Wall, Kind::Wall], [Kind::Gap, Kind::Gap], [Kind::Wall, Kind::Gap]]);
        if self.0.u8(..8) == 0 {
            return self.maze(most_cells);
        }
        let (rows, cols) = self.size(most_cells);
        let mut model = Model { kinds: vec![vec![Kind::Ground; cols]; rows] };
        let noise = self.pick(&[0.0, 0.0, 0.005, 0.03, 0.1, 0.25, 0.45]);
        for cell in model.cells() {
            if self.0.f64() < noise {
                model.kinds[cell.row][cell.col] = self.pick(&kinds);
            }
        }
        for _ in 0..self.0.usize(..10) {
            let Cell { row, col } = self.cell(&model);
            let kind = self.pick(&kinds);
            let slant = self.pick(&[0, 0, 1, -1, 2]);
            let width = self.pick(&[1, 1, 2, 5, 20]);
            for (line, nth) in model.kinds[row..].iter_mut().zip(0..self.0.isize(1..16)) {
                let first = col.saturating_add_signed(slant * nth).min(cols);
                line[first..cols.min(first + width)].fill(kind);
            }
        }
        model
    }
}

fn walk(range: f64) -> Reach {
    Reach::euclidean(range).unwrap()
}

/// The naive model where every cell costs 1.
fn by_length(model: &Model, reach: Reach) -> Priced {
    Priced::new(model.clone(), vec![vec![1.0; model.kinds[0].len()]; model.kinds.len()], reach)
}

#[test]
fn prepared_steps_to_four_neighbours_are_the_fewest() {
    check(150, |case| {
        let model = case.obstacles(2200);
        let search = model.terrain().search(walk(1.0));
        assert!(search.prepare().unwrap());
        let from = case.end(&model);
        let field = by_length(&model, walk(1.0)).field_from(&[from]);
        let pairs: Vec<_> = model.cells().map(|to| (from, to)).collect();
        let few = &pairs[..pairs.len().min(3)];
        let expected = |&(_, to): &(Cell, Cell)| field.get(&to).map(|&length| length as usize);
        for pairs in [few, &pairs] {
            assert!(search.batch_moves(pairs).unwrap().into_iter().eq(pairs.iter().map(expected)));
        }
        for to in model.cells() {
            let moves = expected(&(from, to));
            let route = search.route(from, to).unwrap();
            assert_eq!(route.as_ref().map(Route::moves), moves, "{from} to {to}");
            assert_eq!(search.moves(to, from).unwrap(), moves, "{to} to {from}");
            route.inspect(|route| model.assert_legal(route, &[from], &[to], walk(1.0)));
        }
    });
}

#[test]
fn prepared_moves_to_eight_neighbours_are_the_fewest_and_then_the_shortest() {
    check(150, |case| {
        let model = case.obstacles(1100);
        let reach = walk(1.5);
        let search = model.terrain().search(reach);
        let unprepared = model.terrain().search(reach);
        assert!(search.prepare().unwrap());
        let from = case.end(&model);
        let field = model.field(&[from], reach.range(), reach.metric());
        for to in model.cells() {
            let moves = field.get(&to).copied();
            let route = search.route(from, to).unwrap();
            assert_eq!(route.as_ref().map(Route::moves), moves, "{from} to {to}");
            assert_eq!(search.moves(to, from).unwrap(), moves, "{to} to {from}");
            let Some(route) = route else { continue };
            model.assert_legal(&route, &[from], &[to], reach);
            // The naive length takes a search of its own, so it checks a sample.
            let least = match case.0.u8(..50) {
                0 => least_length(&model, &[from], &[to]).unwrap(),
                _ => unprepared.route(from, to).unwrap().unwrap().length(),
            };
            assert!((route.length() - least).abs() < 1e-9, "{route:?}, not {least}");
        }
    });
}

#[test]
fn prepared_routes_over_equal_costs_are_the_cheapest() {
    check(150, |case| {
        let model = case.obstacles(2200);
        let reach = walk(case.pick(&[1.0, 1.5, 1.5, 1.5]));
        let (rows, cols) = (model.kinds.len(), model.kinds[0].len());
        let table = [case.pick(&[1.0, 0.3, 1e9]), f64::INFINITY];
        let costless = case.pick(&[0.0, 0.0, 0.05]);
        let mut classes: Vec<_> =
            model.cells().map(|_| u8::from(case.0.f64() < costless)).collect();
        classes[0] = 0;
        let lines = classes.chunks(cols);
        let each = lines.map(|line| line.iter().map(|&class| table[usize::from(class)]).collect());
        let priced = Priced::new(model.clone(), each.collect(), reach);
        let costs = Costs::from_classes(rows, cols, classes, &table).unwrap();
        let search = model.terrain().cost_search(&costs, reach).unwrap();
        assert!(search.prepare().unwrap());

        let from = case.end(&model);
        let field = priced.field_from(&[from]);
        let pairs: Vec<_> = model.cells().map(|to| (from, to)).collect();
        let routes = search.batch_routes(&pairs).unwrap();
        let totals = search.batch_costs(&pairs).unwrap();
        for ((to, route), total) in model.cells().zip(routes).zip(totals) {
            assert_eq!(route, search.route(from, to).unwrap());
            assert_eq!(route.as_ref().map(|route| route.cost()), total);
            assert_eq!(route.is_some(), field.contains_key(&to), "{from} to {to}");
            let Some(route) = route else { continue };
            priced.model.assert_legal(route.route(), &[from], &[to], reach);
            for cost in [route.cost(), route.route().length() * table[0]] {
                assert!((cost - field[&to]).abs() <= 1e-12 * cost, "{route:?}, not {}", field[&to]);
            }
        }
    });
}

#[test]
fn prepared_routes_on_large_maps_are_as_short_as_searched_ones() {
    let indexed = std::cell::Cell::new(0);
    let given_up = std::cell::Cell::new(0);
    check(12, |case| {
        let model = case.obstacles(42_000);
        let reach = walk(case.pick(&[1.0, 1.5]));
        let [search, unprepared] = [(); 2].map(|()| model.terrain().search(reach));
        let tally = if search.prepare().unwrap() { &indexed } else { &given_up };
        tally.set(tally.get() + 1);
        let size = |route: &Route| (route.moves(), route.length() as f32);
        for _ in 0..100 {
            let (from, to) = (case.cell(&model), case.cell(&model));
            let route = search.route(from, to).unwrap();
            let expected = unprepared.route(from, to).unwrap();
            assert_eq!(route.as_ref().map(size), expected.as_ref().map(size), "{from} to {to}");
            route.inspect(|route| model.assert_legal(route, &[from], &[to], reach));
        }
    });
    assert!(indexed.get() > given_up.get(), "too few cases have an index");
}

#[test]
fn an_index_leaves_sets_of_ends_and_avoided_cells_right() {
    check(100, |case| {
        let model = case.obstacles(500);
        let reach = walk(case.pick(&[1.0, 1.5]));
        let terrain = model.terrain();
        assert!(terrain.search(reach).prepare().unwrap());
        let (starts, from) = case.place(&model);
        let (goals, to) = case.place(&model);
        let fewest = |model: &Model| model.moves(&starts, &goals, reach.range(), reach.metric());
        assert_eq!(terrain.search(reach).moves(&from, &to).unwrap(), fewest(&model));

        let avoided: Vec<_> = (0..case.pick(&[0, 3, 40])).map(|_| case.end(&model)).collect();
        let left = model.avoiding(&avoided, &[&starts[..], &goals].concat());
        let route = terrain.search(reach).avoiding(avoided).unwrap().route(from, to).unwrap();
        assert_eq!(route.as_ref().map(Route::moves), fewest(&left));
        route.inspect(|route| left.assert_legal(route, &starts, &goals, reach));
    });
}

/// A room with a wall down its middle, which is open at the bottom.
fn divided_room() -> Terrain {
    let is_wall = |cell: Cell| cell.col == 5 && cell.row < 9;
    Terrain::from_fn(10, 10, |cell| if is_wall(cell) { Kind::Wall } else { Kind::Ground }).unwrap()
}

#[test]
fn an_index_lasts_until_a_cell_changes() {
    let mut room = divided_room();
    let (from, to) = (Cell::new(0, 0), Cell::new(0, 9));
    assert_eq!(room.search(walk(1.0)).index_bytes(), 0);
    assert!(room.search(walk(1.0)).prepare().unwrap());
    assert_eq!(room.search(walk(1.5)).index_bytes(), 0);
    // The first change copies the cells, since a clone shares them. The second is in place.
    let clone = room.clone();
    for (kind, moves) in [(Kind::Ground, 9), (Kind::Wall, 27)] {
        room.set(Cell::new(0, 5), kind).unwrap();
        let search = room.search(walk(1.0));
        assert_eq!((search.index_bytes(), search.moves(from, to)), (0, Ok(Some(moves))));
        assert!(search.prepare().unwrap());
    }
    assert!(clone.search(walk(1.0)).index_bytes() > 0);
}

#[test]
fn costs_that_some_cells_lack_have_an_index_of_their_own() {
    let room = divided_room();
    let search = |costless: usize| {
        let classes = (0..100).map(|at| u8::from(at == costless)).collect();
        room.cost_search(&Costs::from_classes(10, 10, classes, &[1.0]).unwrap(), walk(1.0)).unwrap()
    };
    let (shut, open) = (search(95), search(55));
    assert!(shut.prepare().unwrap());
    assert_eq!(open.index_bytes() + room.search(walk(1.0)).index_bytes(), 0);
    assert!(open.prepare().unwrap());
    let pairs = [(Cell::new(0, 0), Cell::new(0, 9))];
    assert_eq!(shut.batch_costs(&pairs).unwrap(), [None]);
    assert_eq!(open.batch_costs(&pairs).unwrap(), [Some(27.0)]);
}

#[test]
fn no_index_is_built_where_none_applies_or_pays() {
    let room = divided_room();
    assert_eq!(room.search(walk(2.0)).prepare(), Ok(false));
    let varied = Costs::from_classes(10, 10, [0, 1].repeat(50), &[1.0, 2.0]).unwrap();
    for costs in [varied, Costs::uniform(0.0).unwrap()] {
        assert_eq!(room.cost_search(&costs, walk(1.5)).unwrap().prepare(), Ok(false));
    }
    let road = Terrain::from_fn(1, 70_000, |_| Kind::Ground).unwrap();
    assert_eq!(road.search(walk(1.0)).prepare(), Ok(false));

    let mut rng = fastrand::Rng::with_seed(1);
    let kind = |_| if rng.u8(..10) == 0 { Kind::Wall } else { Kind::Ground };
    let noise = Terrain::from_fn(400, 400, kind).unwrap();
    assert_eq!(noise.search(walk(1.5)).prepare(), Ok(false));
}

#[test]
fn a_prepared_search_checks_its_cells_and_can_be_cancelled() {
    let room = divided_room();
    let cancelled = room.watched(&Watch::polling(|| true)).search(walk(1.0));
    assert_eq!(cancelled.prepare(), Err(Error::Cancelled));
    let search = room.search(walk(1.0));
    assert_eq!(search.prepare(), Ok(true));
    let (inside, outside) = (Cell::new(0, 0), Cell::new(10, 0));
    assert_eq!(cancelled.route(inside, inside), Err(Error::Cancelled));

    let error = Some(Error::OffMap { cell: outside, rows: 10, cols: 10 });
    let priced = room.cost_search(&Costs::uniform(1.0).unwrap(), walk(1.0)).unwrap();
    assert_eq!(search.route(inside, outside).err(), error);
    assert_eq!(search.batch_moves(&[(outside, inside)]).err(), error);
    assert_eq!(priced.route(outside, inside).err(), error);
    assert_eq!(priced.batch_costs(&[(inside, outside)]).err(), error);
}
