//! Full least-cost fields, to eight neighbours.

use std::f64::consts::TAU;

use leapgrid::{Cell, CostField, Costs, Reach, Terrain};

use crate::dijkstra::Padded;
use crate::grid::moving_ai;
use crate::land_cover::{frederick, new_guinea, terrain_of};
use crate::measure::{Table, figure, pool, race, times};
use crate::ranges::copies;

const SIDE: usize = 2048;

struct Surface {
    name: &'static str,
    terrain: Terrain,
    costs: Costs,
    start: Cell,
}

impl Surface {
    /// All that has a cost is ground, and the start is in the middle.
    fn new(name: &'static str, costs: Costs) -> Self {
        let (rows, cols) = costs.size().unwrap();
        let terrain = terrain_of(&costs);
        let start = Cell::new(rows / 2, cols / 2);
        assert!(terrain.ground().contains(start));
        Self { name, terrain, costs, start }
    }

    /// A contender that searches all of a fresh copy.
    fn cold_field(&self, threads: usize) -> impl FnMut() -> CostField {
        let (mut copy, pool) = (copies(&self.terrain), pool(threads));
        move || {
            let search = copy().cost_search(&self.costs, Reach::euclidean(1.5).unwrap()).unwrap();
            pool.install(|| search.field(self.start, None).unwrap())
        }
    }
}

fn made_up(mut cost: impl FnMut(f64, f64) -> f64) -> Costs {
    let costs = (0..SIDE * SIDE).map(|at| cost((at / SIDE) as f64, (at % SIDE) as f64) as f32);
    Costs::from_f32(SIDE, SIDE, costs.collect::<Vec<_>>()).unwrap()
}

/// The exponential of a sum of random waves, each 40 to 400 cells long.
fn smooth() -> Costs {
    let mut rng = fastrand::Rng::with_seed(3);
    let waves = [(); 8].map(|()| {
        let (pace, (sin, cos)) = (TAU / (40.0 + 360.0 * rng.f64()), (TAU * rng.f64()).sin_cos());
        (pace * sin, pace * cos, TAU * rng.f64())
    });
    made_up(|y, x| {
        waves.iter().map(|(dy, dx, phase)| 0.5 * (y * dy + x * dx + phase).sin()).sum::<f64>().exp()
    })
}

fn land_covers() -> [Surface; 2] {
    [
        Surface::new("Frederick, 2048×2048", frederick(SIDE)),
        Surface::new("New Guinea", new_guinea()),
    ]
}

fn surfaces() -> impl Iterator<Item = Surface> {
    let mut rng = fastrand::Rng::with_seed(4);
    let (_, maze, pairs) = moving_ai().into_iter().find(|map| map.0 == "maze512-1-0").unwrap();
    let (terrain, costs) = (maze.terrain(), Costs::uniform(1.0).unwrap());
    land_covers().into_iter().chain([
        Surface::new("smooth, 2048×2048", smooth()),
        Surface::new("white noise, 2048×2048", made_up(|_, _| 1.0 + 99.0 * rng.f64())),
        Surface { name: "one-cell maze, 512×512", terrain, costs, start: pairs[0].0 },
    ])
}

pub fn fields() -> String {
    let mut table = Table::new(&[
        "surface",
        "binary heap ms",
        "bucket queue ms",
        "leapgrid ms",
        "vs heap",
        "vs buckets",
    ]);
    for surface in surfaces() {
        let (padded, start) = (Padded::new(&surface.terrain, &surface.costs), surface.start);
        let (field, totals) = (surface.cold_field(1)(), padded.by_buckets(start));
        let total =
            |totals: &[f64], cell| Some(totals[padded.position(cell)]).filter(|t| t.is_finite());
        let mut ground = surface.terrain.ground().iter();
        assert!(ground.all(|cell| field.cost(cell) == total(&totals, cell)));

        // Every cell agrees, so each timed run need only show that it got to the furthest.
        let mut ground = surface.terrain.ground().iter();
        let far = ground.find(|&cell| field.cost(cell) == field.max_cost()).unwrap();
        drop((field, totals));
        let mut ours = surface.cold_field(1);
        let [heap, buckets, ours] = race([
            &mut || total(&padded.by_heap(start), far),
            &mut || total(&padded.by_buckets(start), far),
            &mut || ours().cost(far),
        ]);
        let [heap_ms, buckets_ms, ours_ms] = [heap, buckets, ours].map(figure);
        let name = surface.name.into();
        table.row(&[name, heap_ms, buckets_ms, ours_ms, times(heap / ours), times(buckets / ours)]);
    }
    table.0
}

pub fn threads() -> String {
    let mut table = Table::new(&["surface", "one thread ms", "two threads ms", "faster by"]);
    for surface in land_covers() {
        let [a, b] = [1, 2].map(|threads| surface.cold_field(threads)());
        assert!(surface.terrain.ground().iter().all(|cell| a.cost(cell) == b.cost(cell)));
        drop((a, b));
        let [mut one, mut two] = [1, 2].map(|threads| surface.cold_field(threads));
        let [one, two] = race([&mut || one().max_cost(), &mut || two().max_cost()]);
        table.row(&[surface.name.into(), figure(one), figure(two), times(one / two)]);
    }
    table.0
}
