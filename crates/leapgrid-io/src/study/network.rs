//! The habitat network of one landscape: its cores, their weights and their links.

use leapgrid::{CoreGraph, Cores, CostSearch, Dispersal};

use super::answer::CheckedQuery;
use super::links::Links;
use super::weights::{CoreWeights, Weighting};
use crate::Result;

pub(super) struct Network {
    pub cores: Cores,
    pub core_weights: CoreWeights,
    pub links: Links,
    /// What the links were found by, if they go by cost.
    pub search: Option<CostSearch>,
}

impl CheckedQuery {
    /// The network of the query's `cores`, with the links up to `longest`.
    pub fn network(
        &mut self,
        cores: Cores,
        weighting: &Weighting,
        longest: f64,
    ) -> Result<Network> {
        let core_weights = weighting.of_cores(&cores, &self.naming)?;
        self.warnings.extend(weighting.warning(&core_weights));
        let search = self.by_cost()?.map(|(search, _)| search);
        let links = match &search {
            Some(search) => self.cost_links(&cores, (search, Some(longest)), !self.query.brief)?,
            None => Links::straight(self.measured("rank", || cores.patches())?.gaps(longest)?),
        };
        Ok(Network { cores, core_weights, links, search })
    }
}

impl Network {
    pub fn graph(&self, dispersal: Dispersal) -> Result<CoreGraph> {
        let weights = leapgrid::memory::copy(&self.core_weights.weights)?;
        Ok(self.cores.graph(&self.links.all, dispersal)?.weighted(weights)?)
    }
}
