//! The habitat graph as one index sees it: the links that it needs, and how weight counts less with
//! distance. It holds no weights, so graphs that differ only in those share it.
//!
//! An index's numerator is the sum, over all ordered pairs of nodes, of their two weights times the
//! decay at their distance. Each node also makes a pair with itself.

use std::sync::OnceLock;

use super::adjacency::{Adjacency, Dijkstra, Edge};
use super::closeness::{Decay, LANES};
use super::lane_search::Batches;
use super::phast::Sweep;
use super::redundant_links;
use crate::{Result, Watch, memory};

/// What a plain search from one batch of sources costs for each node and for each edge, in the
/// units of a hierarchy's budget.
const WORK_PER_NODE: u64 = 30;
const WORK_PER_EDGE: u64 = 10;

/// The sources from which the time of all removals is estimated.
const SAMPLES: usize = 8;
/// What removals take for each pair of connected nodes, and for each node that the pair depends on.
const SECONDS_PER_PAIR: f64 = 20e-9;
const SECONDS_PER_DEPENDENCE: f64 = 5e-9;

pub(super) struct Network<D> {
    nodes: usize,
    edges: Vec<Edge>,
    decay: D,
    /// `None` if contracting the graph would take longer than searching it.
    sweep: OnceLock<Option<Sweep>>,
}

/// An index's numerator, and each node's part in it.
pub(super) struct Totals {
    pub whole: f64,
    /// For each node, the sum over the pairs from it to every other node. It may be empty if it was
    /// not asked for.
    pub outward: Vec<f64>,
}

impl<D: Decay> Network<D> {
    pub fn new(
        nodes: usize,
        edges: impl Iterator<Item = Edge> + Clone,
        decay: D,
        watch: &Watch,
    ) -> Result<Self> {
        let edges = redundant_links::needed(nodes, edges, watch)?;
        Ok(Self { nodes, edges, decay, sweep: OnceLock::new() })
    }

    pub fn batches<'a>(&self, weights: &'a [f64], watch: &'a Watch) -> Result<Batches<'a, D>> {
        Batches::new(weights, &self.edges, self.decay, watch)
    }

    /// Contracts the graph on first use, which takes one thread.
    pub fn sweep(&self, watch: &Watch) -> Result<Option<&Sweep>> {
        let sweep = memory::cached(&self.sweep, || {
            Sweep::new(self.nodes, &self.edges, self.decay, self.contraction_budget(), watch)
        });
        sweep.map(Option::as_ref)
    }

    pub fn totals(&self, weights: &[f64], wants_outward: bool, watch: &Watch) -> Result<Totals> {
        let Some(sweep) = self.sweep(watch)? else {
            let outward = self.batches(weights, watch)?.outward()?;
            let own = weights.iter().zip(&outward).map(|(weight, out)| weight * weight + out);
            return Ok(Totals { whole: own.fold(0.0, |sum, own| sum + own), outward });
        };
        let reached = sweep.reached::<D>(weights, wants_outward, watch)?;
        let nodes = weights.iter().zip(&reached);
        let own = nodes.clone().map(|(weight, reached)| weight * (weight + reached.one_sided));
        let outward = nodes.filter_map(|(weight, reached)| Some(weight * reached.all?));
        Ok(Totals {
            whole: own.fold(0.0, |sum, own| sum + own),
            outward: memory::collect(outward)?,
        })
    }

    /// The work of searching from every node without a hierarchy.
    fn contraction_budget(&self) -> u64 {
        #[cfg(test)]
        if let Some(work) = CONTRACTION_BUDGET.get() {
            return work;
        }
        let search = WORK_PER_NODE * self.nodes as u64 + WORK_PER_EDGE * self.edges.len() as u64;
        search.saturating_mul(self.nodes.div_ceil(LANES) as u64)
    }

    /// Roughly how long removing each node takes on one thread. The work follows how many nodes
    /// each pair depends on, which is counted along the shortest paths from a few sources.
    pub fn removal_seconds(&self, weights: &[f64], watch: &Watch) -> Result<f64> {
        let edges = Adjacency::undirected(self.nodes, self.edges.iter().copied())?;
        let sources = memory::collect((0..self.nodes).filter(|&node| weights[node] > 0.0))?;
        let samples = SAMPLES.min(sources.len());
        let mut paths = Dijkstra::new(self.nodes)?;
        let mut seconds = 0.0;
        for sample in 0..samples {
            watch.check()?;
            let source = sources[(2 * sample + 1) * sources.len() / (2 * samples)];
            paths.solve(&edges, &[source as u32])?;
            let mut depths = memory::collect((0..self.nodes).map(|_| None))?;
            for node in paths.reached.iter().map(|&node| node as usize) {
                let mut parents = edges.of(node).iter().filter_map(|edge| {
                    let through = paths.distances[edge.to as usize] + edge.length;
                    depths[edge.to as usize].filter(|_| through <= paths.distances[node])
                });
                // A node with two parents depends on neither of them.
                let first = parents.next().unwrap_or(0_u32);
                let depth = parents.min().map_or(first + 1, |second| first.min(second));
                depths[node] = Some(depth);
                seconds += SECONDS_PER_PAIR + SECONDS_PER_DEPENDENCE * f64::from(depth);
            }
        }
        Ok(seconds * sources.len() as f64 / samples.max(1) as f64)
    }
}

#[cfg(test)]
thread_local! {
    /// Sets the budget of the hierarchies built on this thread, so that any graph can take either way.
    pub(crate) static CONTRACTION_BUDGET: std::cell::Cell<Option<u64>> =
        const { std::cell::Cell::new(None) };
}
