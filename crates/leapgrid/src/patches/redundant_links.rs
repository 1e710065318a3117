//! Drops links that no shortest path needs, even after one node or link is removed.
//!
//! A *bypass* of a link is two links between its ends that together are no longer. If a link has
//! two bypasses through different nodes, any single removal leaves one. Links are ordered by length
//! and then by position, and a bypass may use only earlier ones. Two links therefore never excuse
//! each other, even at length 0, and all the redundant links can go at once.

use super::adjacency::{Adjacency, Edge, INF};
use crate::{Result, Watch, memory};

/// Those of `edges` that are not loops, and that lack two bypasses.
pub(super) fn needed(
    nodes: usize,
    edges: impl Iterator<Item = Edge> + Clone,
    watch: &Watch,
) -> Result<Vec<Edge>> {
    let mut all = Adjacency::undirected(nodes, edges.filter(|edge| edge.ends[0] != edge.ends[1]))?;
    for node in 0..nodes {
        watch.check()?;
        all.of_mut(node).sort_unstable_by_key(|edge| (edge.length.to_bits(), edge.link));
    }
    // The length from the node in hand to each other, by the links that come before the one in hand.
    let mut earlier = memory::collect((0..nodes).map(|_| INF))?;
    let mut kept = Vec::new();
    for node in 0..nodes {
        watch.check()?;
        let own = all.of(node);
        for direct in own {
            let other = direct.to as usize;
            let theirs = all.of(other);
            // Each link is judged once, by reading the shorter of its two ends' lists.
            if (theirs.len(), other) < (own.len(), node) {
                let mut middles = theirs
                    .iter()
                    .take_while(|edge| edge.link != direct.link)
                    .filter(|edge| edge.length + earlier[edge.to as usize] <= direct.length)
                    .map(|edge| edge.to);
                if !middles.next().is_some_and(|first| middles.any(|second| second != first)) {
                    let ends = [node as u32, direct.to];
                    memory::push(
                        &mut kept,
                        Edge { ends, length: direct.length, link: direct.link },
                    )?;
                }
            }
            earlier[other] = earlier[other].min(direct.length);
        }
        own.iter().for_each(|edge| earlier[edge.to as usize] = INF);
    }
    Ok(kept)
}
