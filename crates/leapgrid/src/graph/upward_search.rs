//! A shortest path in a contraction hierarchy, by two A* searches that only climb.
//!
//! One starts from each end, and they meet at the path's highest rank. Each goes on until its lower
//! bound reaches the best meeting so far. A rank is not expanded if a higher one offers a shorter
//! way down to it, since no shortest path then climbs through it (stall-on-demand).

use super::hierarchy::{Hierarchy, Leg};
use super::min_heap::MinHeap;
use super::weight::Weight;
use crate::{Result, memory};

/// What the two searches know of a rank. The search from the start is side 0.
#[derive(Clone, Copy)]
struct Label<W> {
    distances: [W; 2],
    rank: u32,
    /// The label that each side came from, or 0 at a source, and the edge that it came by.
    parents: [(u32, u32); 2],
    is_settled: [bool; 2],
}

impl<W: Weight> Label<W> {
    fn unreached(rank: u32) -> Self {
        Self { distances: [W::INFINITE; 2], rank, parents: [(0, 0); 2], is_settled: [false; 2] }
    }
}

/// The state of a search, which can be used again with any hierarchy.
#[derive(Default)]
pub(crate) struct UpwardSearch<W> {
    /// For each rank, the index of its label. All unreached ranks share label 0.
    slots: Vec<u32>,
    labels: Vec<Label<W>>,
    open_lists: [MinHeap<W>; 2],
    /// The label at which the best path so far turns from climbing to descending.
    summit: usize,
    /// The edges of the rank in hand that shorten the way to their heads.
    improving: Vec<u32>,
}

impl<W: Weight> UpwardSearch<W> {
    /// The least distance from a source of side 0 to one of side 1, if there is a path.
    ///
    /// A source is a rank and its distance from that side's end. `estimate(side, rank)` is a
    /// consistent lower bound on the distance from a rank to the other side's end.
    pub fn distance(
        &mut self,
        hierarchy: &Hierarchy<W>,
        sources: [&[(u32, W)]; 2],
        estimate: impl Fn(usize, u32) -> W,
    ) -> Result<Option<W>> {
        self.reset(hierarchy.order.len())?;
        let mut best = W::INFINITE;
        for (side, sources) in sources.into_iter().enumerate() {
            for &(rank, distance) in sources {
                self.relax(side, rank, distance, (0, 0), &mut best, &estimate)?;
            }
        }
        loop {
            let bounds = [0, 1].map(|side| self.open_lists[side].least_key());
            let side = usize::from(bounds[1] < bounds[0]);
            let next = self.open_lists[side].pop(best).filter(|&(bound, _)| bound < best);
            let Some((_, entry)) = next else { break };
            let slot = entry as u32;
            let label = &mut self.labels[slot as usize];
            if std::mem::replace(&mut label.is_settled[side], true) {
                continue;
            }
            let Label { rank, distances, .. } = *label;
            let so_far = distances[side];
            let improving = self.find_improving(hierarchy, side, rank, so_far)?;
            for nth in 0..improving {
                let edge = self.improving[nth];
                let distance = so_far + hierarchy.weights[edge as usize];
                let head = hierarchy.heads[edge as usize];
                self.relax(side, head, distance, (slot, edge), &mut best, &estimate)?;
            }
        }
        Ok((best < W::INFINITE).then_some(best))
    }

    /// Replaces `legs` by those of the path whose [`distance`](Self::distance) was just found, with
    /// the last leg first. Returns the rank at which the path begins.
    pub fn legs(&self, legs: &mut Vec<Leg>) -> Result<u32> {
        legs.clear();
        let mut label = &self.labels[self.summit];
        while let (parent @ 1.., edge) = label.parents[1] {
            label = &self.labels[parent as usize];
            memory::push(legs, Leg::new(edge, true, label.rank))?;
        }
        legs.reverse();
        label = &self.labels[self.summit];
        while let (parent @ 1.., edge) = label.parents[0] {
            memory::push(legs, Leg::new(edge, false, label.rank))?;
            label = &self.labels[parent as usize];
        }
        Ok(label.rank)
    }

    /// Puts the edges of `rank` that shorten the way to their heads first in `improving`, and
    /// returns their number, or 0 if the rank is stalled. A branch on each would be unpredictable.
    #[inline(always)]
    fn find_improving(
        &mut self,
        hierarchy: &Hierarchy<W>,
        side: usize,
        rank: u32,
        so_far: W,
    ) -> Result<usize> {
        let edges = hierarchy.edges(rank);
        if self.improving.len() < edges.len() {
            memory::resize(&mut self.improving, edges.len())?;
        }
        let (labels, slots) = (&self.labels[..], &self.slots[..]);
        let improving = &mut self.improving[..];
        let mut count = 0;
        let mut is_stalled = false;
        for ((head, weight), edge) in hierarchy.upward(rank).zip(edges) {
            let known = labels[slots[head as usize] as usize].distances[side];
            is_stalled |= known + weight < so_far;
            improving[count] = edge as u32;
            count += usize::from(so_far + weight < known);
        }
        Ok(if is_stalled { 0 } else { count })
    }

    fn reset(&mut self, ranks: usize) -> Result<()> {
        for label in self.labels.drain(..).skip(1) {
            self.slots[label.rank as usize] = 0;
        }
        if self.slots.len() < ranks {
            self.slots = memory::zeroed(ranks)?;
        }
        self.open_lists.iter_mut().for_each(MinHeap::clear);
        memory::push(&mut self.labels, Label::unreached(0))
    }

    /// Records a way to `rank`, if it is the shortest so far and may lead to a better path.
    #[inline(always)]
    fn relax(
        &mut self,
        side: usize,
        rank: u32,
        distance: W,
        parent: (u32, u32),
        best: &mut W,
        estimate: impl Fn(usize, u32) -> W,
    ) -> Result<()> {
        let mut slot = self.slots[rank as usize] as usize;
        if distance >= self.labels[slot].distances[side] {
            return Ok(());
        }
        let bound = distance + estimate(side, rank);
        if bound >= *best {
            return Ok(());
        }
        if slot == 0 {
            slot = self.labels.len();
            memory::push(&mut self.labels, Label::unreached(rank))?;
            self.slots[rank as usize] = slot as u32;
        }
        let label = &mut self.labels[slot];
        label.distances[side] = distance;
        label.parents[side] = parent;
        let both_ways = distance + label.distances[1 - side];
        if both_ways < *best {
            *best = both_ways;
            self.summit = slot;
        }
        // Among equal bounds the highest rank comes first, as the searches meet near the top.
        self.open_lists[side].push(bound, u64::from(!rank) << 32 | slot as u64)
    }
}
