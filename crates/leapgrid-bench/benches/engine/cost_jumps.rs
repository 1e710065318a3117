//! Full least-cost fields with jumps, against Dijkstra's algorithm and against walking.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use leapgrid::{Cell, Costs, Mask, Reach, Terrain};

use crate::land_cover::{frederick, terrain_of};
use crate::measure::{Table, figure, pool, race, times};

const SIDE: usize = 2048;

/// The border around the peer's grid, which is as wide as the longest jump.
const BORDER: usize = 5;
const WIDTH: usize = SIDE + 2 * BORDER;

/// Frederick's water and dense towns cost at least this.
const WALL_COST: f64 = 200.0;

fn position(cell: Cell) -> usize {
    (cell.row + BORDER) * WIDTH + cell.col + BORDER
}

struct Jump {
    offset: isize,
    length: f64,
    /// The offsets of the cells that its line touches.
    touched: Vec<isize>,
}

fn jumps(range: f64) -> Vec<Jump> {
    let side = || -(BORDER as isize)..=BORDER as isize;
    let square = || side().flat_map(|y| side().map(move |x| (y, x)));
    let offset = |(y, x): (isize, isize)| y * WIDTH as isize + x;
    let jump = |(dy, dx): (isize, isize)| {
        let is_between = |at: isize, end: isize| (end.min(0)..=end.max(0)).contains(&at);
        let is_touched = |&(y, x): &(isize, isize)| {
            is_between(y, dy)
                && is_between(x, dx)
                && 2 * (y * dx - x * dy).abs() <= dy.abs() + dx.abs()
        };
        let length = ((dy * dy + dx * dx) as f64).sqrt();
        Jump {
            offset: offset((dy, dx)),
            length,
            touched: square().filter(is_touched).map(offset).collect(),
        }
    };
    square().map(jump).filter(|jump| jump.length > 0.0 && jump.length <= range).collect()
}

/// A map with a border, so that no jump needs a test of its position.
struct Padded {
    /// Infinity off the ground.
    costs: Vec<f32>,
    walls: Option<Vec<bool>>,
}

impl Padded {
    fn new(terrain: &Terrain, costs: &Costs) -> Self {
        let mut padded = vec![f32::INFINITY; WIDTH * WIDTH];
        for cell in terrain.ground().iter() {
            padded[position(cell)] = costs.get(cell).unwrap() as f32;
        }
        let walls = terrain.walls().map(|walls| {
            let mut padded = vec![false; WIDTH * WIDTH];
            walls.iter().for_each(|cell| padded[position(cell)] = true);
            padded
        });
        Self { costs: padded, walls }
    }

    /// Dijkstra's algorithm with a binary heap. It tests a line only for a jump that would gain.
    fn field(&self, from: Cell, jumps: &[Jump]) -> Vec<f64> {
        let mut totals = vec![f64::INFINITY; self.costs.len()];
        totals[position(from)] = 0.0;
        let mut heap = BinaryHeap::from([Reverse(position(from) as u128)]);
        while let Some(Reverse(entry)) = heap.pop() {
            let at = entry as u32 as usize;
            let total = totals[at];
            if total.to_bits() != (entry >> 64) as u64 {
                continue;
            }
            let own = f64::from(self.costs[at]);
            for jump in jumps {
                let to = at.wrapping_add_signed(jump.offset);
                let offer = total + jump.length * ((own + f64::from(self.costs[to])) * 0.5);
                let is_clear = |walls: &Vec<bool>| {
                    jump.touched.iter().all(|&offset| !walls[at.wrapping_add_signed(offset)])
                };
                if offer < totals[to] && self.walls.as_ref().is_none_or(is_clear) {
                    totals[to] = offer;
                    heap.push(Reverse(u128::from(offer.to_bits()) << 64 | to as u128));
                }
            }
        }
        totals
    }
}

pub fn fields() -> String {
    let mut table = Table::new(&[
        "walls",
        "range",
        "binary heap ms",
        "leapgrid ms",
        "faster by",
        "in fields at 1.5",
        "two threads ms",
    ]);
    let costs = frederick(SIDE);
    let open = terrain_of(&costs);
    let walls = Mask::from_fn(SIDE, SIDE, |cell| costs.get(cell).unwrap() >= WALL_COST).unwrap();
    let walled = Terrain::new(open.ground().clone(), Some(walls)).unwrap();
    let start = Cell::new(SIDE / 4, SIDE / 4);
    let pools = [1, 2].map(pool);
    for (name, terrain) in [("none", open), ("water, towns", walled)] {
        let padded = Padded::new(&terrain, &costs);
        let field = |range, threads: usize| {
            let search = terrain.cost_search(&costs, Reach::euclidean(range).unwrap()).unwrap();
            pools[threads - 1].install(|| search.field(start, None).unwrap())
        };
        assert!(field(1.5, 1).reached() > (SIDE * SIDE / 2) as u64, "the start is walled in");
        for range in [2.0, 2.3, 5.0] {
            let jumps = jumps(range);
            let mut totals = Vec::new();
            let [heap] = race([&mut || totals = padded.field(start, &jumps)]);
            for found in [field(range, 1), field(range, 2)] {
                let agrees =
                    |cell| found.cost(cell).unwrap_or(f64::INFINITY) == totals[position(cell)];
                assert!(terrain.ground().iter().all(agrees));
            }
            // The map has no gaps, so jumps reach the same cells as walking.
            let [walking, one, two] = race([
                &mut || field(1.5, 1).reached(),
                &mut || field(range, 1).reached(),
                &mut || field(range, 2).reached(),
            ]);
            table.row(&[
                name.into(),
                range.to_string(),
                figure(heap),
                figure(one),
                times(heap / one),
                figure(one / walking),
                figure(two),
            ]);
        }
    }
    table.0
}
