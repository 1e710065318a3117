//! Least-cost routes around dynamic obstacles, such as other units, without building a new terrain.

use super::many_to_one::answers;
use super::route::CostRoute;
use super::search::CostSearch;
use crate::Result;
use crate::grid::{Avoided, Cell, Place};
use crate::moves::{Avoiding, for_each};

impl CostSearch {
    /// Prepares routes that keep off `cells`. Each route then takes extra time in proportion to
    /// their number.
    pub fn avoiding(self, cells: impl Into<Place>) -> Result<Avoiding<Self>> {
        let avoided = Some(Avoided::new(&cells.into(), self.graph.terrain.ground())?);
        Ok(Avoiding(Self { avoided, ..self }))
    }
}

impl Avoiding<CostSearch> {
    /// The [`CostSearch::route`] on the terrain with gap for the avoided cells, apart from those
    /// of `from` and `to`.
    pub fn route(&self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<CostRoute>> {
        self.0.route(from, to)
    }

    /// A route for each pair of start and goal, in order.
    ///
    /// Many pairs with a common goal share one search. Each route costs what [`route`](Self::route)
    /// gives, but of several such it may be another. On a map of more than 65,536 cells, they are
    /// found on the threads of rayon's current pool.
    pub fn batch_routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<CostRoute>>> {
        let terrain = &self.0.graph.terrain;
        let mut queries = self.0.begin_batch(pairs, CostRoute::read)?;
        for_each(terrain, &mut queries, |query| {
            if query.answer.is_some() {
                return Ok(());
            }
            query.answer = Some(self.route(query.from, query.to)?);
            terrain.watch().count(1)
        })?;
        answers(queries)
    }
}
