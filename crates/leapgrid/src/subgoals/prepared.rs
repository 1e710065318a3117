//! Keeps a route index with its terrain, and finds it again.

use std::sync::Arc;

use super::allowance::Allowance;
use super::index::RouteIndex;
use super::objective::Objective;
use crate::Result;
use crate::terrain::Terrain;

/// The outcome of a build. `None` records that it was given up, so that it is not tried again.
pub(crate) type Prepared = Option<Arc<RouteIndex>>;

impl Terrain {
    /// Builds the index for `objective`, unless that was tried before. Returns whether there is
    /// one. Other threads go on without it meanwhile.
    pub(crate) fn prepare(&self, objective: Objective) -> Result<bool> {
        if self.prepared(objective).is_none() {
            let built: Prepared =
                RouteIndex::build(self, objective, Allowance::for_map(self))?.map(Arc::new);
            self.indices().insert(objective, built);
        }
        Ok(self.prepared(objective).flatten().is_some())
    }

    /// The outcome of [`prepare`](Self::prepare), if it was called.
    pub(crate) fn prepared(&self, objective: Objective) -> Option<Prepared> {
        self.indices().get(&objective)
    }
}
