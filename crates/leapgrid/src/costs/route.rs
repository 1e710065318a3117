//! Least-cost routes between two places, by A*.
//!
//! The search runs until every route tied with the best is settled, and the straightest is then
//! traced back from the goal. Costs must not be negative. The time follows the area whose lower
//! bound is within the best cost, and not the size of the map.

use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::{Endpoints, Heuristic};
use super::search::CostSearch;
use super::{astar, backtrace};
use crate::Result;
use crate::grid::{Cell, Place};
use crate::moves::Route;

/// A route of least cost. Made by [`CostSearch::route`].
#[derive(Clone, Debug, PartialEq)]
pub struct CostRoute {
    route: Route,
    cost: f64,
}

impl CostRoute {
    pub(crate) fn new(route: Route, cost: f64) -> Self {
        Self { route, cost }
    }

    /// The cells stood on.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// The least cost, as a [`field`](CostSearch::field) from the start has it. Routes that differ
    /// only by rounding count as tied, so this one's moves may add up to other last digits.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The route of this `cost` whose path `trace` gives.
    pub(super) fn read(cost: f64, trace: &dyn Fn() -> Result<Vec<Cell>>) -> Result<Self> {
        Ok(Self::new(Route::new(trace()?), cost))
    }

    /// Traces the route to `goal` from the totals of a search. It ends early at the first cell that
    /// `is_goal`.
    pub(super) fn trace(
        graph: &Graph,
        table: &DistanceTable,
        from: &Endpoints,
        goal: Cell,
        is_goal: impl Fn(Cell) -> bool,
    ) -> Result<Self> {
        let mut path = backtrace::path(graph, table, from, goal)?;
        // Over ground that costs nothing, the way to one goal may pass another.
        let arrival = path.iter().position(|&cell| is_goal(cell));
        path.truncate(arrival.map_or(path.len(), |at| at + 1));
        Ok(Self { route: Route::new(path), cost: table.get(goal) })
    }
}

impl CostSearch {
    /// A route of least cost from any cell of `from` to any cell of `to`, if there is one. Among
    /// ties it keeps near the straight line between its ends.
    ///
    /// # Complexity
    ///
    /// That of a [`field`](Self::field) over the cells that might lie on a best route if the rest
    /// of the way had the map's least cost. After a terrain's first search, the map's size does
    /// not matter. It runs on the calling thread.
    ///
    /// ```
    /// use leapgrid::{Cell, Costs, Kind, Reach, Terrain};
    ///
    /// let floor = Terrain::from_fn(3, 5, |_| Kind::Ground)?;
    /// let search = floor.cost_search(&Costs::uniform(2.0)?, Reach::euclidean(1.5)?)?;
    /// let best = search.route(Cell::new(1, 0), Cell::new(1, 4))?.unwrap();
    /// assert_eq!(best.cost(), 8.0);
    /// assert!(best.route().path().iter().all(|cell| cell.row == 1));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    #[doc(alias("astar", "a_star", "least_cost_path"))]
    pub fn route(&self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<CostRoute>> {
        let (from, to) = (from.into(), to.into());
        if let Some(index) = self.route_index()
            && let (Some(from), Some(to)) = (from.only_cell(), to.only_cell())
        {
            return index.route(from, to);
        }
        let graph = &self.graph;
        let (from, to) = (Endpoints::new(graph, &from)?, Endpoints::new(graph, &to)?);
        self.search_between(&from, &to, |table, goal| {
            let is_goal = |cell| to.contains(cell);
            goal.map(|goal| CostRoute::trace(graph, table, &from, goal, is_goal)).transpose()
        })
    }

    /// Runs a route's search, and calls `read` with the totals and the best goal.
    pub(super) fn search_between<T>(
        &self,
        from: &Endpoints,
        to: &Endpoints,
        read: impl FnOnce(&DistanceTable, Option<Cell>) -> Result<T>,
    ) -> Result<T> {
        self.with_passable(&[from, to], |passable| {
            let mut heuristic = Heuristic::at(&self.graph, to, 0.0);
            heuristic.passable = passable;
            astar::search(&self.graph, from, heuristic, read)
        })
    }
}
