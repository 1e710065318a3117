//! Replacement paths: what the pairs of other nodes lose when each node, or each link, is removed
//! in turn.
//!
//! A removal affects a node only if all its best paths from the source use what was removed. Those
//! nodes are found first, then reset and solved again from the nodes around them, as in Ramalingam
//! and Reps, "An Incremental Algorithm for a Generalization of the Shortest-Path Problem", 1996.
//! Neighbouring sources have much the same best paths, so a batch of them shares this work: each is
//! a bit while the affected nodes are found, and a lane while they are solved.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::adjacency::{Adjacency, INF};
use super::closeness::{Decay, LaneSet, Row};
use super::lane_search::{Batches, Extent, LaneSearch};
use super::tasks::Sums;
use super::worklist::Worklist;
use crate::cpu::{self, on_cpu};
use crate::{Result, memory};

impl<D: Decay> Batches<'_, D> {
    /// For each node, what the pairs of other nodes lose without it.
    pub fn node_losses(&self) -> Result<Vec<f64>> {
        let level = cpu::detect();
        self.sum(
            self.weights.len(),
            Extent::Connected,
            |search, sums| on_cpu!(level, simd => self.remove_nodes(simd, search, sums)),
        )
    }

    /// For each of the `links`, what all pairs lose without it.
    pub fn link_losses(&self, links: usize) -> Result<Vec<f64>> {
        let level = cpu::detect();
        self.sum(
            links,
            Extent::Connected,
            |search, sums| on_cpu!(level, simd => self.remove_links(simd, search, sums)),
        )
    }

    #[inline(always)]
    fn remove_nodes<S: Simd>(
        &self,
        simd: S,
        search: &mut LaneSearch,
        sums: &mut Sums,
    ) -> Result<()> {
        let mut paths = BestPaths::new::<S, D>(simd, search)?;
        for top in 0..search.len() {
            // A source has no parent in its own lane, so that lane is left as it is.
            let lanes = paths.parents.of(top).iter().fold(0, |all, parent| all | parent.lanes);
            paths.cut_below(top, lanes, &mut search.work);
            paths.cut[top] = 0;
            if !paths.affected.is_empty() {
                self.watch.check()?;
                let own = std::mem::replace(&mut search.rows[top], Row::splat(D::UNREACHED));
                let lost = paths.loss::<S, D>(simd, search);
                search.rows[top] = own;
                sums.add(search.node(top), lost);
            }
        }
        Ok(())
    }

    /// In one lane, best paths cross a link in one direction at most. So each direction is removed
    /// by itself, as an edge from a parent to `top`.
    #[inline(always)]
    fn remove_links<S: Simd>(
        &self,
        simd: S,
        search: &mut LaneSearch,
        sums: &mut Sums,
    ) -> Result<()> {
        let mut paths = BestPaths::new::<S, D>(simd, search)?;
        let closed = self.decay.step(INF);
        for top in 0..search.len() {
            self.watch.check()?;
            let mut seen = 0;
            let mut with_a_choice = 0;
            for parent in paths.parents.of(top) {
                with_a_choice |= seen & parent.lanes;
                seen |= parent.lanes;
            }
            for nth in 0..paths.parents.of(top).len() {
                let Tight { lanes, step, .. } = paths.parents.of(top)[nth];
                if lanes & !with_a_choice == 0 {
                    continue;
                }
                paths.cut_below(top, lanes & !with_a_choice, &mut search.work);
                paths.affected.push(top as u32);
                let step = step as usize;
                let open = search.steps.of(top)[step];
                search.steps.of_mut(top)[step].step = closed;
                let lost = paths.loss::<S, D>(simd, search);
                search.steps.of_mut(top)[step] = open;
                sums.add(open.link as usize, lost);
            }
        }
        Ok(())
    }
}

/// An edge that is on a best path in some lanes, as seen from one of its ends.
#[derive(Clone, Copy, Zeroable)]
struct Tight {
    /// The position of the other end.
    to: u32,
    lanes: LaneSet,
    /// Its index among the child's steps.
    step: u32,
}

/// All the best paths of a batch, by position. A node's *parents* come just before it on those. They
/// are strictly closer to the source, so no lane has a cycle.
struct BestPaths {
    parents: Adjacency<Tight>,
    children: Adjacency<Tight>,
    /// The lanes in which the removal in hand cuts all of a node's best paths.
    cut: Vec<LaneSet>,
    /// The nodes that are cut in any lane.
    affected: Vec<u32>,
}

impl BestPaths {
    #[inline(always)]
    fn new<S: Simd, D: Decay>(simd: S, search: &LaneSearch) -> Result<Self> {
        let nodes = search.len();
        let mut upward = Vec::new();
        for child in 0..nodes {
            let own = search.rows[child].load(simd);
            // Paths of equal length may differ in their last digits, and all of them count.
            let least = own.extended::<D>(D::ROUNDING);
            for (edge, step) in search.steps.of(child).iter().zip(0..) {
                let theirs = search.rows[edge.to as usize].load(simd);
                let lanes = theirs.above(own) & !least.above(theirs.extended::<D>(edge.step));
                if lanes != 0 {
                    memory::push(&mut upward, (child, Tight { to: edge.to, lanes, step }))?;
                }
            }
        }
        let downward =
            upward.iter().map(|&(child, up)| (up.to as usize, Tight { to: child as u32, ..up }));
        let mut affected = Vec::new();
        memory::reserve(&mut affected, nodes)?;
        Ok(Self {
            parents: Adjacency::new(nodes, upward.iter().copied())?,
            children: Adjacency::new(nodes, downward)?,
            cut: memory::zeroed(nodes)?,
            affected,
        })
    }

    /// Cuts `top` in some lanes, and then each node in the lanes in which all its parents are cut.
    /// Those others are listed as affected.
    fn cut_below(&mut self, top: usize, lanes: LaneSet, work: &mut Worklist) {
        self.cut[top] = lanes;
        self.queue_children(top, lanes, work);
        while let Some(node) = work.pop() {
            let mut lost = 0;
            let mut kept = 0;
            for parent in self.parents.of(node) {
                let cut = self.cut[parent.to as usize];
                lost |= parent.lanes & cut;
                kept |= parent.lanes & !cut;
            }
            let cut = lost & !kept;
            let before = std::mem::replace(&mut self.cut[node], cut);
            if cut != before {
                if before == 0 {
                    self.affected.push(node as u32);
                }
                self.queue_children(node, cut & !before, work);
            }
        }
    }

    #[inline(always)]
    fn queue_children(&self, node: usize, lanes: LaneSet, work: &mut Worklist) {
        for child in self.children.of(node) {
            work.insert_if(child.lanes & lanes != 0, child.to as usize);
        }
    }

    /// Solves the affected nodes again, and returns what the sources lose. This clears their cuts,
    /// and leaves `search` as it was.
    #[inline(always)]
    fn loss<S: Simd, D: Decay>(&mut self, simd: S, search: &mut LaneSearch) -> f64 {
        for node in self.affected.drain(..) {
            search.reset::<S, D>(simd, node as usize, std::mem::take(&mut self.cut[node as usize]));
        }
        search.settle::<S, D>(simd);
        -search.restore::<S, D>(simd)
    }
}
