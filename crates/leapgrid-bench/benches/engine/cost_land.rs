//! Least-cost questions on land cover that should each take about as long as one field.

use leapgrid::{Cell, CostRoute, CostSearch, Costs, Habitat, Link, Metric, Reach};

use crate::grid::Grid;
use crate::land_cover::{
    FREDERICK_FILE, cells_of, frederick_with_forest, new_guinea_with_forest, terrain_of,
};
use crate::measure::{Table, figure, pool, race, times};

fn walking(costs: &Costs) -> CostSearch {
    terrain_of(costs).cost_search(costs, Reach::euclidean(1.5).unwrap()).unwrap()
}

/// The cost of a route, once its steps have been checked to join its ends and add up to that.
fn checked_cost(costs: &Costs, found: &CostRoute, from: Cell, to: Cell) -> f64 {
    let path = found.route().path();
    assert_eq!([path[0], path[path.len() - 1]], [from, to]);
    let step = |ends: &[Cell]| {
        let length = Metric::Euclidean.distance(ends[0], ends[1]);
        assert!(length < 1.5);
        length * (costs.get(ends[0]).unwrap() + costs.get(ends[1]).unwrap()) * 0.5
    };
    let sum: f64 = path.windows(2).map(step).sum();
    assert!((sum - found.cost()).abs() <= 1e-12 * sum);
    found.cost()
}

/// Routes across forest that costs nothing.
pub fn free_ground() -> String {
    let mut table = Table::new(&["map", "field ms", "route ms", "in fields"]);
    let cases = [
        ("New Guinea", new_guinea_with_forest(0.0), Cell::new(1800, 2600), Cell::new(1950, 4800)),
        ("Frederick", frederick_with_forest(0.0), Cell::new(5, 5), Cell::new(690, 720)),
    ];
    for (name, costs, from, to) in cases {
        let search = walking(&costs);
        let [field, route] = pool(1).install(|| {
            race([&mut || search.field(from, None).unwrap().cost(to).unwrap(), &mut || {
                checked_cost(&costs, &search.route(from, to).unwrap().unwrap(), from, to)
            }])
        });
        table.row(&[name.into(), figure(field), figure(route), figure(route / field)]);
    }
    table.0
}

/// Routes from many starts to the middle of the map.
pub fn one_goal() -> String {
    const STARTS: usize = 5000;
    /// Routes are slow one by one, so this many stand for all.
    const SAMPLED: usize = 100;

    let mut table = Table::new(&[
        "costs",
        "one by one ms",
        "costs together ms",
        "routes together ms",
        "avoiding each other ms",
        "the field ms",
    ]);
    let land = frederick_with_forest(1.0);
    let (rows, cols) = land.size().unwrap();
    let equal = Costs::from_f64(rows, cols, vec![1.0; rows * cols]).unwrap();
    let goal = Cell::new(rows / 2, cols / 2);
    let starts =
        Vec::from_iter(Grid::random(rows, cols, 1.0).pairs(STARTS).iter().map(|pair| pair.0));
    let pairs = Vec::from_iter(starts.iter().map(|&start| (start, goal)));
    let cases = [("by class", land), ("forest 0", frederick_with_forest(0.0)), ("all 1", equal)];
    for (name, costs) in cases {
        let search = walking(&costs);
        let avoiding = walking(&costs).avoiding(&starts[..]).unwrap();
        let sampled = |routes: Vec<Option<CostRoute>>| {
            let cost = |(route, &from): (&Option<_>, _)| {
                Some(checked_cost(&costs, route.as_ref()?, from, goal))
            };
            Vec::from_iter(routes.iter().zip(&starts[..SAMPLED]).map(cost))
        };
        let each = |route: &dyn Fn(Cell) -> Option<CostRoute>| {
            sampled(starts[..SAMPLED].iter().map(|&from| route(from)).collect())
        };
        let figures = pool(1).install(|| {
            let [sample, only_costs, routes] = race([
                &mut || each(&|from| search.route(from, goal).unwrap()),
                &mut || search.batch_costs(&pairs).unwrap()[..SAMPLED].to_vec(),
                &mut || sampled(search.batch_routes(&pairs).unwrap()),
            ]);
            let [_, avoided] =
                race([&mut || each(&|from| avoiding.route(from, goal).unwrap()), &mut || {
                    sampled(avoiding.batch_routes(&pairs).unwrap())
                }]);
            let [field] = race([&mut || search.field(goal, None).unwrap().max_cost()]);
            [sample * (STARTS / SAMPLED) as f64, only_costs, routes, avoided, field].map(figure)
        });
        table.row(&[&[name.to_string()], &figures[..]].concat());
    }
    table.0
}

/// Each core's nearest, against the cheapest of its links in the table of all pairs.
pub fn nearest() -> String {
    let costs = frederick_with_forest(1.0);
    let search = walking(&costs);
    let forest = cells_of(FREDERICK_FILE, "41-43");
    let cores = terrain_of(&costs).cores(&Habitat::parts_of(forest)).unwrap();
    let rank = |link: Link| (link.distance().to_bits(), link.patch_b());
    let mut from_all_pairs = || {
        let mut best = vec![(u64::MAX, 0); cores.count()];
        for link in cores.cost_links(&search, None).unwrap() {
            for link in [link, link.reversed()] {
                best[link.patch_a() - 1] = best[link.patch_a() - 1].min(rank(link));
            }
        }
        best
    };
    let mut directly = || {
        let nearest = cores.cost_nearest(&search, None).unwrap();
        Vec::from_iter(nearest.into_iter().map(|found| rank(found.unwrap().0)))
    };
    let one = pool(1);
    let [all_pairs, ours] = one.install(|| race([&mut from_all_pairs, &mut directly]));
    let [field] =
        one.install(|| race([&mut || search.field(Cell::new(0, 0), None).unwrap().max_cost()]));
    let mut table = Table::new(&["cores", "all pairs ms", "nearest ms", "faster by", "in fields"]);
    table.row(&[
        cores.count().to_string(),
        figure(all_pairs),
        figure(ours),
        times(all_pairs / ours),
        figure(ours / field),
    ]);
    table.0
}
