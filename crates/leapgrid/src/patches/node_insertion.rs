//! The gain in a connectivity index from adding each candidate node to the habitat graph, by
//! incremental shortest paths.
//!
//! Each batch of sources is solved once on the existing graph. For each candidate the search then
//! continues from that candidate's links, and visits only the nodes that come closer to a source.

use fearless_simd::Simd;

use super::adjacency::Adjacency;
use super::closeness::{Decay, Lanes};
use super::lane_search::{Batches, Extent, LaneSearch, Step};
use super::tasks::Sums;
use crate::cpu::{self, on_cpu};
use crate::{Result, memory};

impl<D: Decay> Batches<'_, D> {
    /// For each candidate alone, the increase in the index's numerator. `weights` has the
    /// candidates' weights, and `links` their steps to the graph's nodes.
    pub fn gains(&self, weights: &[f64], links: &Adjacency<Step>) -> Result<Vec<f64>> {
        let level = cpu::detect();
        // A candidate's own weight stays out of the sums, whose scale is that of the graph.
        let sums = self.sum(
            2 * weights.len(),
            Extent::All,
            |search, sums| on_cpu!(level, simd => self.insert_each(simd, links, search, sums)),
        )?;
        let gains = weights.iter().zip(sums.as_chunks().0);
        memory::collect(
            gains.map(|(weight, [reached, between])| weight * (weight + 2.0 * reached) + between),
        )
    }

    /// Adds two terms for each candidate: the weight of the sources that reaches it, and what the
    /// pairs from the sources gain by way of it.
    #[inline(always)]
    fn insert_each<S: Simd>(
        &self,
        simd: S,
        links: &Adjacency<Step>,
        search: &mut LaneSearch,
        sums: &mut Sums,
    ) -> Result<()> {
        for candidate in 0..links.nodes() {
            self.watch.check()?;
            let mut arrival = Lanes::splat(simd, D::UNREACHED);
            for link in links.of(candidate) {
                let row = search.rows[search.position(link.to)].load(simd);
                arrival = arrival.max(row.extended::<D>(link.step));
            }
            for link in links.of(candidate) {
                search.offer(simd, search.position(link.to), arrival.extended::<D>(link.step));
            }
            search.pass_on::<S, D>(simd);
            sums.add(2 * candidate, search.over_sources(simd, arrival.fractions::<D>()));
            sums.add(2 * candidate + 1, search.restore::<S, D>(simd));
        }
        Ok(())
    }
}
