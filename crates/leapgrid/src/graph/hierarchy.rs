//! A contraction hierarchy (Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies",
//! 2008) of an undirected graph.
//!
//! The nodes are ranked, and shortcuts are added, so that any two connected nodes have a shortest
//! path that first only climbs in rank and then only descends. Each edge is therefore kept at its
//! lower end alone, in compressed sparse rows. A shortcut remembers the two edges that it joins.

use std::ops::Range;

use super::weight::Weight;
use crate::{Result, memory};

/// What an edge stands for, when it is followed in one direction: an edge of the original graph, or
/// a shortcut. The lowest bit is the direction, and the others number the shortcuts from 1.
#[derive(Clone, Copy)]
pub(super) struct Via(u32);

impl Via {
    pub const ORIGINAL: Self = Self(0);
    /// The number of shortcuts that can be told apart.
    pub const MOST_SHORTCUTS: usize = (u32::MAX / 2) as usize;

    /// The shortcut at this index of [`Hierarchy::shortcuts`].
    pub fn shortcut(index: usize) -> Self {
        Self(2 * (index as u32 + 1))
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Two edges in a row, which meet at a node of lower rank than both ends.
#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    pub middle: u32,
    pub halves: [Via; 2],
}

/// A graph's nodes in the order of their contraction, each with its edges to later ones.
///
/// A *node* is a number in the original graph, and a *rank* is a position in that order.
pub(crate) struct Hierarchy<W> {
    pub(super) order: Vec<u32>,
    /// Where each rank's edges begin, and then where the last one's end.
    pub(super) first_edges: Vec<u32>,
    pub(super) heads: Vec<u32>,
    pub(super) weights: Vec<W>,
    pub(super) vias: Vec<Via>,
    pub(super) shortcuts: Vec<Shortcut>,
}

impl<W: Weight> Hierarchy<W> {
    /// The node of each rank.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The rank of each node.
    pub fn ranks(&self) -> Result<Vec<u32>> {
        let mut ranks = memory::zeroed(self.order.len())?;
        for (&node, rank) in self.order.iter().zip(0..) {
            ranks[node as usize] = rank;
        }
        Ok(ranks)
    }

    /// The upward edges of a rank, as indices into [`heads`](Self::heads) and
    /// [`weights`](Self::weights).
    #[inline(always)]
    pub fn edges(&self, rank: u32) -> Range<usize> {
        self.first_edges[rank as usize] as usize..self.first_edges[rank as usize + 1] as usize
    }

    /// The rank at the upper end of each edge.
    pub fn heads(&self) -> &[u32] {
        &self.heads
    }

    pub fn weights(&self) -> &[W] {
        &self.weights
    }

    /// The higher ranks that `rank` has an edge to, each with the edge's weight.
    #[inline(always)]
    pub fn upward(&self, rank: u32) -> impl Iterator<Item = (u32, W)> {
        let edges = self.edges(rank);
        self.heads[edges.clone()].iter().copied().zip(self.weights[edges].iter().copied())
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.order[..])
            + size_of_val(&self.first_edges[..])
            + self.heads.len() * (size_of::<u32>() + size_of::<W>() + size_of::<Via>())
            + size_of_val(&self.shortcuts[..])
    }

    /// Unpacks edges into those of the original graph, and adds the node at which each of those
    /// ends to `path`. `pending` is a stack of edges, each with its last node, and is left empty.
    pub(super) fn unpack(&self, pending: &mut Vec<(Via, u32)>, path: &mut Vec<u32>) -> Result<()> {
        while let Some((mut via, mut end)) = pending.pop() {
            while let Some(index) = (via.0 as usize / 2).checked_sub(1) {
                let Shortcut { middle, halves } = &self.shortcuts[index];
                let direction = via.0 & 1;
                let half = |nth: u32| Via(halves[(nth ^ direction) as usize].0 ^ direction);
                memory::push(pending, (half(1), end))?;
                (via, end) = (half(0), *middle);
            }
            memory::push(path, end)?;
        }
        Ok(())
    }
}
