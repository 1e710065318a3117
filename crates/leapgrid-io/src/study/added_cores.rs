//! The gains of candidates that each become a core whole, with no edge trimmed and whatever its size.

use leapgrid::{
    CoreGraph, Cores, CostSearch, Habitat, Kind, Metric, Reach, Terrain, Watch, memory,
};

use super::naming::Naming;
use super::picks::Planner;
use super::weights::Weighting;
use crate::Result;

/// What is known of candidates from one pick to the next.
pub(super) struct AddedCores<'a> {
    pub habitat: &'a Habitat,
    pub naming: &'a Naming,
    /// Those of the candidates, in increasing order.
    pub numbers: &'a [u32],
    pub weighting: &'a Weighting,
    pub search: Option<&'a CostSearch>,
    pub metric: Metric,
    pub watch: &'a Watch,
    pub terrain: Terrain,
    /// With those that were taken.
    pub cores: Cores,
    pub graph: CoreGraph,
    /// The probability of connectivity as a multiple of the first.
    pub growth: f64,
    /// The candidates that the latest gains were found for.
    pub groups: Vec<Group>,
}

/// Candidates that do not overlap, with their weights, links and gains.
pub(super) struct Group {
    candidates: Cores,
    weights: Vec<f64>,
    links: Vec<(usize, usize, f64)>,
    gains: Vec<f64>,
}

impl AddedCores<'_> {
    fn group(&self, candidates: Cores) -> Result<Group> {
        let longest = self.graph.dispersal().range();
        let links = match self.search {
            Some(search) => self.cores.cost_links_from(&candidates, search, Some(longest))?,
            None => self.cores.gaps_from(&candidates, Reach::new(longest, self.metric)?)?,
        };
        let position =
            |all: &Cores, number| all.numbers().partition_point(|&own| (own as usize) < number);
        let links = memory::collect(links.iter().map(|link| {
            (
                position(&candidates, link.patch_a()),
                position(&self.cores, link.patch_b()),
                link.distance(),
            )
        }))?;
        let weights = self.weighting.of_cores(&candidates, self.naming)?.weights;
        let gains = self.graph.gains(&weights, links.iter().copied())?;
        Ok(Group { candidates, weights, links, gains })
    }
}

impl Planner for AddedCores<'_> {
    fn gains(&mut self, _: &[bool]) -> Result<Vec<f64>> {
        let groups = self.cores.candidates(self.habitat, self.search.is_some())?;
        self.groups = groups.into_iter().map(|group| self.group(group)).collect::<Result<_>>()?;
        let mut gains = memory::zeroed(self.numbers.len())?;
        for group in &self.groups {
            for (number, gain) in group.candidates.numbers().iter().zip(&group.gains) {
                gains[self.numbers.partition_point(|own| own < number)] = gain * self.growth;
            }
        }
        Ok(gains)
    }

    fn take(&mut self, candidate: usize) -> Result<()> {
        let found = self.groups.iter().find_map(|group| {
            Some((group, group.candidates.numbers().binary_search(&self.numbers[candidate]).ok()?))
        });
        let Some((group, nth)) = found else { return Ok(()) };
        let cells = group.candidates.places()?.swap_remove(nth);
        cells.iter().try_for_each(|cell| self.terrain.set(cell, Kind::Ground))?;

        let added = self.cores.count();
        let weights = self.graph.weights().iter().copied().chain([group.weights[nth]]);
        let own =
            group.links.iter().filter(|link| link.0 == nth).map(|link| (added, link.1, link.2));
        let graph = CoreGraph::new(
            memory::collect(weights)?,
            self.graph.links().chain(own),
            self.graph.dispersal(),
        )?;
        self.graph = graph.watched(self.watch);
        let places = (0..).zip(self.cores.places()?.into_iter().chain([cells]));
        self.cores = self.terrain.cores(&Habitat::numbered(memory::collect(places)?))?;
        self.growth *= 1.0 + group.gains[nth] / 100.0;
        Ok(())
    }
}
