//! Replacement paths: how the distances from one source grow when each node, or each link, is
//! removed in turn.
//!
//! A removal affects only the subtree below it in the source's shortest-path tree. That subtree is
//! solved again by Dijkstra's algorithm from its boundary, as in Ramalingam and Reps, "An
//! Incremental Algorithm for a Generalization of the Shortest-Path Problem", 1996. Here the heap is
//! keyed by the *detour*, the increase in distance, so that settling a node settles all its
//! remaining descendants at once.
//!
//! The work for one source is about the sum of the degrees over all subtrees. The graph must be
//! undirected, with no negative length.

use std::ops::Range;

use super::network::{Decay, Dijkstra, INF, Network};
use crate::graph::MinHeap;
use crate::{Result, memory};

/// The tentative distance of a node that is settled or unaffected. It is negative, so no relaxation
/// improves on it.
const SETTLED: f64 = -1.0;

/// A node of the shortest-path tree, stored in preorder. Its subtree is the range of positions from
/// its own up to `end`.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct PreorderNode {
    node: u32,
    /// The position of its parent, and the first position past its subtree.
    parent: u32,
    end: u32,
    /// The position of the outside node through which `entry` is achieved.
    entry_from: u32,
    /// The least detour by a direct link from outside the subtree that was last detached.
    entry: f64,
    /// The least `entry` of this node and of its ancestors within that subtree.
    bound: f64,
    distance: f64,
    /// Its area times the decay at its distance from the source.
    weight: f64,
}

/// What is removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Removal {
    Node,
    Link,
}

pub(super) struct ReplacementPaths<'a> {
    network: &'a Network,
    paths: Dijkstra,
    preorder: Vec<PreorderNode>,
    /// Indexed by node: its preorder position, its subtree's size, and its tentative new distance.
    positions: Vec<u32>,
    sizes: Vec<u32>,
    tentative: Vec<f64>,
    queue: MinHeap,
    /// The positions that the latest `settle_subtree` settled.
    fresh: Vec<u32>,
}

impl<'a> ReplacementPaths<'a> {
    pub fn new(network: &'a Network) -> Result<Self> {
        let nodes = network.areas.len();
        Ok(Self {
            network,
            paths: Dijkstra::new(nodes)?,
            preorder: memory::zeroed(nodes)?,
            positions: memory::zeroed(nodes)?,
            sizes: memory::zeroed(nodes)?,
            tentative: memory::collect((0..nodes).map(|_| SETTLED))?,
            queue: MinHeap::default(),
            fresh: memory::zeroed(nodes)?,
        })
    }

    /// Calls `take` with each other node, or each link, whose removal can matter, and the decayed
    /// area that `source` loses by it. A removed node's own area is not counted. Returns the
    /// decayed area of all other nodes with nothing removed.
    pub fn losses(
        &mut self,
        source: usize,
        removal: Option<Removal>,
        mut take: impl FnMut(usize, f64),
    ) -> Result<f64> {
        self.paths.solve(&self.network.edges, source)?;
        let count = self.store_in_preorder();
        // Work from the leaves up. The detached subtree around a node then only grows, so its
        // cached entry stays the best until the link's other end is detached too.
        for top in (1..count).rev() {
            let PreorderNode { node, end, .. } = self.preorder[top];
            let (what, first) = match removal {
                None => break,
                Some(Removal::Node) => (node, top + 1),
                Some(Removal::Link) => (self.paths.parents[node as usize][1], top),
            };
            if first < end as usize {
                self.detach(top, first..end as usize)?;
                take(what as usize, self.settle(first..end as usize)?);
            }
        }
        Ok(self.preorder[1..count].iter().fold(0.0, |sum, vertex| sum + vertex.weight))
    }

    /// Stores the shortest-path tree in preorder, and returns its size.
    fn store_in_preorder(&mut self) -> usize {
        let Dijkstra { distances, parents, reached, .. } = &self.paths;
        let sizes = &mut self.sizes;
        let Network { areas, decay, .. } = self.network;
        reached.iter().for_each(|&node| sizes[node as usize] = 1);
        for &node in reached[1..].iter().rev() {
            sizes[parents[node as usize][0] as usize] += sizes[node as usize];
        }
        // Once a node is placed, its entry in `sizes` is reused for the next free position in its
        // subtree.
        for (nth, node) in reached.iter().map(|&node| node as usize).enumerate() {
            let mut at = 0;
            let mut parent = 0;
            let size = sizes[node];
            if nth > 0 {
                let parent_node = parents[node][0] as usize;
                (at, parent) = (sizes[parent_node], self.positions[parent_node]);
                sizes[parent_node] += size;
            }
            (self.positions[node], sizes[node]) = (at, at + 1);
            let distance = distances[node];
            let end = at + size;
            let weight = areas[node] * decay.at(distance);
            self.preorder[at as usize] = PreorderNode {
                node: node as u32,
                parent,
                end,
                entry_from: at,
                entry: INF,
                bound: INF,
                distance,
                weight,
            };
        }
        reached.len()
    }

    /// Unsettles the positions `cut`, which are the subtree of `top` with or without `top` itself,
    /// and queues their best entries from outside.
    fn detach(&mut self, top: usize, cut: Range<usize>) -> Result<()> {
        let subtree = top as u32..cut.end as u32;
        for at in cut.clone() {
            let mut vertex = self.preorder[at];
            if subtree.contains(&vertex.entry_from) {
                (vertex.entry, vertex.entry_from) = (INF, 0);
                for edge in self.network.edges.of(vertex.node as usize) {
                    let entry_from = self.positions[edge.to as usize];
                    let entry =
                        self.paths.distances[edge.to as usize] + edge.length - vertex.distance;
                    if entry < vertex.entry
                        && !subtree.contains(&entry_from)
                        && entry_from != vertex.parent
                    {
                        (vertex.entry, vertex.entry_from) = (entry, entry_from);
                    }
                }
            }
            let parent = vertex.parent as usize;
            let inherited = if parent >= cut.start { self.preorder[parent].bound } else { INF };
            vertex.bound = inherited;
            if vertex.entry < inherited {
                vertex.bound = vertex.entry;
                self.queue.push(vertex.entry, at as u64)?;
            }
            self.tentative[vertex.node as usize] = vertex.distance + vertex.bound;
            self.preorder[at] = vertex;
        }
        Ok(())
    }

    /// Finds the detours of the positions `cut`, and returns the weight that they lose. A node that
    /// is no longer reachable loses all of its weight.
    fn settle(&mut self, cut: Range<usize>) -> Result<f64> {
        let mut lost = 0.0;
        let mut waiting = cut.len();
        while waiting > 0
            && let Some((detour, top)) = self.queue.pop(INF)
        {
            let count = self.settle_subtree(top as usize);
            let fresh = self.fresh[..count].iter().map(|&at| &self.preorder[at as usize]);
            waiting -= count;
            if count > 0 && detour > 0.0 {
                lost += lost_to(detour, self.network.decay, fresh.clone());
            }
            for vertex in fresh.take_while(|_| waiting > 0) {
                let distance = vertex.distance + detour;
                for edge in self.network.edges.of(vertex.node as usize) {
                    let to = edge.to as usize;
                    let offer = distance + edge.length;
                    if offer < self.tentative[to] {
                        self.tentative[to] = offer;
                        self.queue
                            .push(offer - self.paths.distances[to], self.positions[to].into())?;
                    }
                }
            }
        }
        self.queue.clear();
        for vertex in self.preorder[cut].iter().take_while(|_| waiting > 0) {
            if std::mem::replace(&mut self.tentative[vertex.node as usize], SETTLED) != SETTLED {
                lost += vertex.weight;
            }
        }
        Ok(lost)
    }

    /// Settles the unsettled nodes in the subtree of `top`, lists them in `fresh`, and returns how
    /// many they are.
    #[inline(always)]
    fn settle_subtree(&mut self, top: usize) -> usize {
        let mut at = top;
        let end = self.preorder[top].end as usize;
        let mut count = 0;
        while at < end {
            let vertex = &self.preorder[at];
            if std::mem::replace(&mut self.tentative[vertex.node as usize], SETTLED) == SETTLED {
                at = vertex.end as usize;
            } else {
                self.fresh[count] = at as u32;
                (at, count) = (at + 1, count + 1);
            }
        }
        count
    }
}

/// The weight that some nodes lose when their distances all grow by `detour`.
#[inline(always)]
fn lost_to<'a>(detour: f64, decay: Decay, preorder: impl Iterator<Item = &'a PreorderNode>) -> f64 {
    match decay {
        Decay::Exponential { rate } => {
            -(-rate * detour).exp_m1() * preorder.map(|vertex| vertex.weight).sum::<f64>()
        }
        Decay::Harmonic => {
            preorder.map(|vertex| vertex.weight * detour / (1.0 + vertex.distance + detour)).sum()
        }
    }
}
