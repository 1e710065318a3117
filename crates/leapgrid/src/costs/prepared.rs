//! Least-cost routes from the route index. Where all costs are equal, the cheapest route is the
//! shortest.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::route::CostRoute;
use super::search::CostSearch;
use super::surface::Costs;
use super::values::Values;
use crate::Result;
use crate::geometry::Neighbourhood;
use crate::grid::Cell;
use crate::moves::{Route, each_pair};
use crate::subgoals::{Allowance, Objective, Prepared, RouteIndex};
use crate::terrain::Terrain;

/// Between these costs, no total overflows or loses digits by underflow.
const ORDINARY_COSTS: RangeInclusive<f64> = 1e-280..=1e280;

/// The index for costs that some cells lack, and that so have a ground of their own. A terrain
/// keeps only the latest for each objective.
#[derive(Clone)]
struct OwnGround {
    costs: Costs,
    prepared: Prepared,
}

/// A route index, and the cost of every cell.
pub(super) struct CostIndex<'a> {
    index: Arc<RouteIndex>,
    cell_cost: f64,
    terrain: &'a Terrain,
}

impl CostSearch {
    /// As [`Search::prepare`](crate::Search::prepare), where all costs are equal and above 0.
    ///
    /// The index serves [`route`](Self::route), [`batch_routes`](Self::batch_routes) and
    /// [`batch_costs`](Self::batch_costs), with these costs or a clone of them. A cost is then the
    /// route's length times that of a cell, which may differ in its last digits from the sum of its
    /// moves.
    pub fn prepare(&self) -> Result<bool> {
        let Some((objective, _)) = self.objective_and_cost() else { return Ok(false) };
        let terrain = self.terrain();
        let costs = &self.graph.costs;
        if matches!(costs.values(), Values::Uniform(_)) {
            return terrain.prepare(objective);
        }
        if self.prepared(objective).is_none() {
            let own_ground = terrain.without_costless(costs)?;
            let built = RouteIndex::build(&own_ground, objective, Allowance::for_map(&own_ground))?;
            let entry = OwnGround { costs: costs.clone(), prepared: built.map(Arc::new) };
            terrain.indices().insert(objective, entry);
        }
        Ok(self.route_index().is_some())
    }

    /// The bytes of the index that this search uses, or 0 if none has been
    /// [prepared](Self::prepare).
    pub fn index_bytes(&self) -> usize {
        self.route_index().map_or(0, |found| found.index.bytes())
    }

    /// The index, if one has been prepared and no cell is avoided.
    pub(super) fn route_index(&self) -> Option<CostIndex<'_>> {
        let (objective, cell_cost) =
            self.objective_and_cost().filter(|_| self.avoided.is_none())?;
        Some(CostIndex { index: self.prepared(objective)??, cell_cost, terrain: self.terrain() })
    }

    fn prepared(&self, objective: Objective) -> Option<Prepared> {
        let values = self.graph.costs.values();
        if matches!(values, Values::Uniform(_)) {
            return self.terrain().prepared(objective);
        }
        let entry: OwnGround = self.terrain().indices().get(&objective)?;
        std::ptr::eq(entry.costs.values(), values).then_some(entry.prepared)
    }

    fn objective_and_cost(&self) -> Option<(Objective, f64)> {
        let objective = match self.graph.neighbourhood {
            Neighbourhood::Four => Objective::Steps,
            Neighbourhood::Eight => Objective::Length,
            Neighbourhood::Jumps => return None,
        };
        let (least, greatest) = self.graph.costs.span()?;
        (least == greatest && ORDINARY_COSTS.contains(&least)).then_some((objective, least))
    }
}

impl CostIndex<'_> {
    pub fn route(&self, from: Cell, to: Cell) -> Result<Option<CostRoute>> {
        let found = self.index.path(self.terrain, from, to)?;
        Ok(found.map(|(path, length)| CostRoute::new(Route::new(path), length * self.cell_cost)))
    }

    pub fn batch_routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<CostRoute>>> {
        each_pair(self.terrain, pairs, |from, to| self.route(from, to))
    }

    pub fn batch_costs(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<f64>>> {
        each_pair(self.terrain, pairs, |from, to| {
            Ok(self.index.length(self.terrain, from, to)?.map(|length| length * self.cell_cost))
        })
    }
}
