//! A contraction hierarchy (Geisberger, Sanders, Schultes and Delling, "Contraction Hierarchies",
//! 2008) of an undirected graph.
//!
//! The nodes are ranked, and shortcuts are added, so that any two connected nodes have a shortest
//! path that first only climbs in rank and then only descends. Each edge is therefore kept at its
//! lower end alone, in compressed sparse rows. A shortcut remembers the two edges that it joins.

use std::ops::Range;

use super::weight::Weight;
use crate::{Result, memory};

/// What an edge stands for. A shortcut joins two edges that lead up from one node of lower rank,
/// and these are their indices: that of the edge to its own tail, and then that of the one to its
/// head.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Halves(pub [u32; 2]);

impl Halves {
    /// An edge of the original graph.
    pub const NONE: Self = Self([0, 0]);

    /// Those of the same edge, seen from its other end.
    pub fn reversed(self) -> Self {
        Self([self.0[1], self.0[0]])
    }
}

/// An edge as a part of a path, and the rank at which the path leaves it.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    /// Twice the edge's index, and 1 more if it is followed downwards.
    directed_edge: u32,
    pub end: u32,
}

impl Leg {
    /// The number of edges that can be told apart.
    pub(super) const MOST_EDGES: usize = (u32::MAX / 2) as usize;

    #[inline(always)]
    pub(super) fn new(edge: u32, descends: bool, end: u32) -> Self {
        Self { directed_edge: 2 * edge + u32::from(descends), end }
    }

    #[inline(always)]
    pub fn edge(self) -> usize {
        self.directed_edge as usize / 2
    }

    #[inline(always)]
    pub fn descends(self) -> bool {
        self.directed_edge % 2 == 1
    }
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
    pub(super) halves: Vec<Halves>,
    /// The rank at the lower end of each edge.
    pub(super) tails: Vec<u32>,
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

    /// The upward edges of a rank, as indices into [`heads`](Self::heads).
    #[inline(always)]
    pub fn edges(&self, rank: u32) -> Range<usize> {
        self.first_edges[rank as usize] as usize..self.first_edges[rank as usize + 1] as usize
    }

    /// The rank at the upper end of each edge.
    pub fn heads(&self) -> &[u32] {
        &self.heads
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
            + self.heads.len() * (2 * size_of::<u32>() + size_of::<W>() + size_of::<Halves>())
    }

    /// If an edge is a shortcut, the two earlier edges that it joins. Both lead up from its middle:
    /// the first to its lower end, and the second to its upper end.
    #[inline(always)]
    pub fn halves(&self, edge: usize) -> Option<[usize; 2]> {
        let halves = self.halves[edge];
        (halves != Halves::NONE).then(|| halves.0.map(|half| half as usize))
    }

    /// If a leg follows a shortcut, the two legs that it stands for, in order.
    #[inline(always)]
    pub fn split(&self, leg: Leg) -> Option<[Leg; 2]> {
        let halves = self.halves(leg.edge())?;
        let down = halves[usize::from(leg.descends())];
        let up = halves[usize::from(!leg.descends())];
        Some([Leg::new(down as u32, true, self.tails[down]), Leg::new(up as u32, false, leg.end)])
    }
}
