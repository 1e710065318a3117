//! Routes from the route index, and routes that share a search.

use leapgrid::{Costs, Reach, Route, Terrain};

use crate::grid::{Pair, moving_ai};
use crate::measure::{Table, figure, geometric_mean, pool, race, times};
use crate::ranges::copies;

/// What a route minimises: its name, the range, and whether every cell costs 1.
type Objective = (&'static str, f64, bool);

const OBJECTIVES: [Objective; 3] =
    [("range 1", 1.0, false), ("range 1.5", 1.5, false), ("`--cost 1`", 1.5, true)];

/// Its routes take a few microseconds without an index, so it is left out of the mean.
const TINY_MAP: &str = "arena";

/// A route's moves and its diagonal ones, which are the same for all the best routes.
fn steps(route: &Route) -> (usize, usize) {
    let path = route.path();
    let diagonal =
        |nth: &usize| path[nth - 1].row != path[*nth].row && path[nth - 1].col != path[*nth].col;
    (route.moves(), (1..path.len()).filter(diagonal).count())
}

/// Prepares a terrain, and returns the bytes of its index.
fn prepare(terrain: &Terrain, (_, range, has_costs): Objective) -> usize {
    let reach = Reach::euclidean(range).unwrap();
    if has_costs {
        let search = terrain.cost_search(&Costs::uniform(1.0).unwrap(), reach).unwrap();
        search.prepare().map(|_| search.index_bytes()).unwrap()
    } else {
        let search = terrain.search(reach);
        search.prepare().map(|_| search.index_bytes()).unwrap()
    }
}

/// What `read` makes of each pair's route, found one call at a time.
fn one_by_one<T>(
    terrain: &Terrain,
    (_, range, has_costs): Objective,
    pairs: &[Pair],
    read: fn(&Route) -> T,
) -> Vec<T> {
    let reach = Reach::euclidean(range).unwrap();
    let by_moves = terrain.search(reach);
    let by_cost = terrain.cost_search(&Costs::uniform(1.0).unwrap(), reach).unwrap();
    let route = |&(from, to): &Pair| match has_costs {
        true => read(by_cost.route(from, to).unwrap().unwrap().route()),
        false => read(&by_moves.route(from, to).unwrap().unwrap()),
    };
    pairs.iter().map(route).collect()
}

pub fn routes() -> String {
    let mut table = Table::new(&[
        "map",
        "by",
        "prepare ms",
        "index MB",
        "searched µs",
        "prepared µs",
        "faster by",
    ]);
    let mut ratios = Vec::new();
    for (name, grid, pairs) in moving_ai() {
        for objective in OBJECTIVES {
            let searched = grid.terrain();
            let prepared = grid.terrain();
            let mut copy = copies(&searched);
            let [build] = race([&mut || prepare(&copy(), objective)]);
            let bytes = prepare(&prepared, objective);
            assert_eq!(
                one_by_one(&prepared, objective, &pairs, steps),
                one_by_one(&searched, objective, &pairs, steps)
            );
            let [before, after] =
                race([&mut || one_by_one(&searched, objective, &pairs, Route::moves), &mut || {
                    one_by_one(&prepared, objective, &pairs, Route::moves)
                }])
                .map(|ms| ms * 1e3 / pairs.len() as f64);
            if bytes > 0 && name != TINY_MAP {
                ratios.push(before / after);
            }
            table.row(&[
                name.clone(),
                objective.0.into(),
                figure(build),
                if bytes > 0 { figure(bytes as f64 / 1e6) } else { "given up".into() },
                figure(before),
                figure(after),
                times(before / after),
            ]);
        }
    }
    let mean = times(geometric_mean(ratios.into_iter()));
    table.row(&["geometric mean", "", "", "", "", "", &mean].map(String::from));
    table.0
}

pub fn one_goal() -> String {
    const MAP: &str = "8room_000";
    /// Routes are slow one by one, so this many stand for all.
    const SAMPLED: usize = 50;

    let mut table = Table::new(&[
        "starts",
        "range",
        "one by one ms",
        "together ms",
        "avoiding nothing ms",
        "prepared ms",
        "the field ms",
    ]);
    let (_, grid, _) = moving_ai().into_iter().find(|map| map.0 == MAP).unwrap();
    let pool = pool(1);
    for starts in [SAMPLED, 5000] {
        let mut pairs = grid.pairs(starts);
        let goal = pairs[0].1;
        pairs.iter_mut().for_each(|pair| pair.1 = goal);
        for range in [1.0, 1.5] {
            let reach = Reach::euclidean(range).unwrap();
            let [plain, prepared, avoiding] = [(); 3].map(|()| grid.terrain().search(reach));
            let avoiding = avoiding.avoiding(Vec::new()).unwrap();
            assert!(prepared.prepare().unwrap());
            let moves = |routes: leapgrid::Result<Vec<Option<Route>>>| {
                let routes = routes.unwrap().into_iter();
                routes.map(|route| Some(route?.moves())).collect::<Vec<_>>()
            };
            let [together, avoided, indexed, field] = pool.install(|| {
                race([
                    &mut || moves(plain.batch_routes(&pairs)),
                    &mut || moves(avoiding.batch_routes(&pairs)),
                    &mut || moves(prepared.batch_routes(&pairs)),
                    &mut || {
                        let field = plain.field(goal, None).unwrap();
                        pairs.iter().map(|pair| field.moves(pair.0)).collect()
                    },
                ])
            });
            let [sample] = race([&mut || {
                moves(pairs[..SAMPLED].iter().map(|&(from, to)| plain.route(from, to)).collect())
            }]);
            let alone = sample * starts as f64 / SAMPLED as f64;
            let figures = [alone, together, avoided, indexed, field].map(figure);
            table.row(&[&[starts.to_string(), range.to_string()], &figures[..]].concat());
        }
    }
    table.0
}
