//! The A* heuristic and stopping rule of a least-cost search (Hart, Nilsson and Raphael, "A Formal
//! Basis for the Heuristic Determination of Minimum Cost Paths", 1968).
//!
//! The estimate is the Manhattan, octile or Euclidean distance to the goals' bounding box, times
//! the map's least cost. A bound from ALT landmarks or from an earlier search takes its place where
//! that is greater. It is admissible, and takes constant time. Without a goal it is 0, which gives
//! Dijkstra's order.
//!
//! Unlike textbook A*, a search does not stop at the first goal. It lowers a limit on the keys, and
//! goes on until no queued key is within it. That settles all tied routes, so that the straightest
//! can be chosen, and it allows tiles to be expanded out of order.

use std::f64::consts::SQRT_2;

use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::landmarks::{LandmarkDistances, Landmarks};
use super::lane_order::{TileValues, lane_index};
use super::values::INF;
use crate::geometry::Neighbourhood;
use crate::grid::{Cell, Layout, Place, Rect, Tile};
use crate::{Result, memory};

/// The relative error up to which a move still counts as lying on a best route.
pub(super) const TIE: f64 = 64.0 * f64::EPSILON;

/// The cells of a start or a goal, as tiles.
pub(super) struct Endpoints {
    layout: Layout,
    /// Sorted by index, without repeats.
    tiles: Vec<Tile>,
}

impl Endpoints {
    pub fn new(graph: &Graph, place: &Place) -> Result<Self> {
        place.check(graph.terrain.ground())?;
        Ok(Self { layout: graph.layout, tiles: graph.layout.distinct_tiles(place)? })
    }

    /// The cells of `tiles`, which may be in any order and repeat.
    pub fn of_tiles(layout: Layout, tiles: &[Tile]) -> Result<Self> {
        Ok(Self { layout, tiles: layout.distinct_tiles(&layout.place(tiles)?)? })
    }

    /// Only the tiles that a search has reached.
    pub fn reached_in(&self, table: &DistanceTable) -> Result<Self> {
        let tiles = self.tiles.iter().copied().filter(|tile| table.holds(tile.index));
        Ok(Self { layout: self.layout, tiles: memory::collect(tiles)? })
    }

    pub fn bounds(&self) -> Rect {
        self.tiles.iter().map(|&tile| self.layout.bounds(tile)).fold(Rect::EMPTY, Rect::union)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.tiles.iter().flat_map(|&tile| self.layout.cells(tile))
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let tile = self.layout.tile(cell);
        self.within(tile.index).bits & tile.bits != 0
    }

    #[inline(always)]
    pub fn within(&self, index: usize) -> Tile {
        let found = self.tiles.binary_search_by_key(&index, |tile| tile.index);
        found.map_or(Tile { index, bits: 0 }, |at| self.tiles[at])
    }
}

/// What a search is looking for. It orders cells by a key, A*'s `f = g + h`: the cell's total cost
/// from the start, plus a lower bound on the cost that remains.
#[derive(Clone, Copy)]
pub(super) struct Heuristic<'a> {
    /// Cells with a greater key cannot affect the answer.
    pub limit: f64,
    /// The least total of any goal so far, and the first goal in reading order that has it.
    pub best: Option<(f64, Cell)>,
    /// The ground that the search may use, as a plane of tiles, if it is not all of the terrain's.
    pub passable: Option<&'a [u64]>,
    goal: Option<Goal<'a>>,
    /// For [`as_far_as`](Self::as_far_as): the cells not yet reached, and the greatest total among
    /// those that were.
    awaited: Option<(&'a [Cell], f64)>,
}

#[derive(Clone, Copy)]
struct Goal<'a> {
    cells: &'a Endpoints,
    /// Those of `cells` that do not count.
    except: Option<&'a Endpoints>,
    bounds: Rect,
    neighbourhood: Neighbourhood,
    /// The map's least cost per unit of length.
    least_cost: f64,
    bound: Option<Bound<'a>>,
    /// How much more than the best goal's total to search, or `None` to reach every goal.
    slack: Option<f64>,
    margin: f64,
}

/// A lower bound on the cost from a cell to the goals that knows more than the straight line.
#[derive(Clone, Copy)]
enum Bound<'a> {
    Landmarks(&'a Landmarks, LandmarkDistances),
    Totals(&'a (dyn Fn(Cell) -> f64 + Sync)),
}

/// A factor just over 1 that widens a limit, enough to cover rounding and ties along the longest
/// possible route.
pub(super) fn margin(graph: &Graph) -> f64 {
    1.0 + 2.0 * TIE * (graph.cells() + 256) as f64
}

impl<'a> Heuristic<'a> {
    /// Finds every cell whose total is at most `limit`, in Dijkstra's order.
    pub fn everywhere(limit: f64) -> Self {
        Self { limit, best: None, passable: None, goal: None, awaited: None }
    }

    /// As [`everywhere`](Self::everywhere), but stops once all of `cells` are settled.
    pub fn as_far_as(cells: &'a [Cell], limit: f64) -> Self {
        Self { awaited: Some((cells, 0.0)), ..Self::everywhere(limit) }
    }

    /// Finds every cell on a route to `cells` that costs at most `slack` more than the best.
    pub fn at(graph: &Graph, cells: &'a Endpoints, slack: f64) -> Self {
        Self::new(graph, cells, Some(slack))
    }

    /// Finds every cell on a best route to each of `cells`.
    pub fn at_every(graph: &Graph, cells: &'a Endpoints) -> Self {
        Self::new(graph, cells, None)
    }

    fn new(graph: &Graph, cells: &'a Endpoints, slack: Option<f64>) -> Self {
        let bounds = cells.bounds();
        // Products of subnormal numbers are too inexact to be lower bounds, so a tiny cost counts
        // as 0.
        let least = graph.costs.span().map(|span| span.0).filter(|&least| least > 1e-290);
        let least_cost = least.unwrap_or(0.0);
        let goal = Goal {
            cells,
            except: None,
            bounds,
            neighbourhood: graph.neighbourhood,
            least_cost,
            bound: None,
            slack,
            margin: margin(graph),
        };
        let is_possible = cells.cells().any(|cell| graph.can_stand(cell));
        Self { goal: Some(goal), ..Self::everywhere(if is_possible { INF } else { -INF }) }
    }

    /// Adds the ALT bound. `cell` must be the only goal.
    pub fn with_landmarks(self, landmarks: Option<&'a Landmarks>, cell: Cell) -> Self {
        let bound = landmarks.map(|landmarks| Bound::Landmarks(landmarks, *landmarks.of(cell)));
        Self { goal: self.goal.map(|goal| Goal { bound, ..goal }), ..self }
    }

    /// Adds the `totals` of an earlier search from the goals as a bound, and seeks no route dearer
    /// than `limit`. The totals may be too high on cells that lie on no route that is sought.
    pub fn guided_by(self, totals: &'a (dyn Fn(Cell) -> f64 + Sync), limit: f64) -> Self {
        let goal = self.goal.map(|goal| Goal { bound: Some(Bound::Totals(totals)), ..goal });
        Self { goal, limit: self.limit.min(limit), ..self }
    }

    /// Leaves `cells` out of the goals.
    pub fn except(self, cells: &'a Endpoints) -> Self {
        Self { goal: self.goal.map(|goal| Goal { except: Some(cells), ..goal }), ..self }
    }

    /// Whether any cell's key may be more than its total.
    #[inline(always)]
    pub fn has_estimate(&self) -> bool {
        self.goal.as_ref().is_some_and(|goal| goal.least_cost > 0.0 || goal.bound.is_some())
    }

    /// How many tiles to take in a row from one chunk of the open list. Staying long is good for
    /// the cache, but with an estimate it expands tiles that A* would not.
    pub fn tiles_at_a_time(&self) -> usize {
        if self.has_estimate() { 3 } else { 32 }
    }

    /// The key of a cell with this total: `g + h`.
    #[inline(always)]
    pub fn key(&self, cell: Cell, total: f64) -> f64 {
        let Some(goal) = &self.goal else { return total };
        let (dy, dx) = goal.bounds.offset_to(Rect::at(cell.row, cell.col));
        let (long, short) = (f64::from(dy.max(dx) as u32), f64::from(dy.min(dx) as u32));
        let length = match goal.neighbourhood {
            Neighbourhood::Four => long + short,
            Neighbourhood::Eight => long + short * (SQRT_2 - 1.0),
            Neighbourhood::Jumps => (long * long + short * short).sqrt(),
        };
        let mut rest = goal.least_cost * length;
        if let Some(bound) = &goal.bound {
            let bound = match bound {
                Bound::Landmarks(landmarks, distances) => landmarks.bound(cell, distances),
                Bound::Totals(totals) => totals(cell),
            };
            rest = if bound > rest { bound } else { rest };
        }
        // Scaling the estimate down slightly breaks ties in favour of cells nearer the start, so
        // that they are expanded first.
        total + rest * 0.999
    }

    /// Updates the best goal and the limit from the goals in a tile, whose totals are given.
    #[inline(always)]
    pub fn record_goals(&mut self, tile: usize, totals: &TileValues) {
        let Some(goal @ Goal { slack: Some(slack), .. }) = &self.goal else { return };
        let mut goals = goal.cells.within(tile);
        if goals.bits == 0 {
            return;
        }
        goals.bits &= !goal.except.map_or(0, |cells| cells.within(tile).bits);
        for cell in goal.cells.layout.cells(goals) {
            let found = (totals[lane_index(cell)], cell);
            if found.0 < INF && self.best.is_none_or(|best| found < best) {
                self.best = Some(found);
                self.limit = self.limit.min((found.0 + slack) * goal.margin);
            }
        }
    }

    /// For a search that must reach several cells: once all are reached, lowers the limit to the
    /// greatest of their totals.
    pub fn tighten_limit(&mut self, table: &DistanceTable) {
        if let Some((cells, greatest)) = &mut self.awaited {
            while let Some((&cell, rest)) = cells.split_first()
                && table.get(cell) < INF
            {
                (*cells, *greatest) = (rest, greatest.max(table.get(cell)));
            }
            if cells.is_empty() {
                self.limit = self.limit.min(*greatest);
            }
        }
        if let Some(goal @ Goal { slack: None, .. }) = &self.goal {
            let mut totals = goal.cells.cells().map(|cell| table.get(cell));
            let greatest =
                totals.try_fold(0.0, |most, total| (total < INF).then(|| total.max(most)));
            self.limit = greatest.unwrap_or(INF) * goal.margin;
        }
    }
}
