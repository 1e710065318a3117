//! Witness searches: whether two neighbours of a node have a path round it that is no longer than
//! the path through it.
//!
//! The search is A*, resumed for each further target of one source. The estimate is consistent, so
//! the nodes that were expanded for one target stay settled for the next, and only the open list is
//! sorted again. With an estimate of 0 this is Dijkstra's algorithm.
//!
//! A hub, which has far more edges than the node in hand, is not expanded. A path that ends with an
//! edge from a hub is still found, among the target's own edges.

use super::hierarchy::Halves;
use super::min_heap::MinHeap;
use super::weight::Weight;
use crate::{Result, memory};

/// The work of turning to a node, beside that of looking at its edges.
const WORK_PER_EXPANSION: u64 = 16;

/// An edge of the graph that is still to be contracted, as one of its two ends lists it.
#[derive(Clone, Copy)]
pub(super) struct Link<W> {
    pub to: u32,
    pub halves: Halves,
    pub weight: W,
}

pub(super) struct WitnessSearch<W> {
    distances: Vec<W>,
    is_settled: Vec<bool>,
    reached: Vec<u32>,
    open_list: MinHeap<W>,
    avoided: u32,
    /// A node with more edges than this is a hub.
    hub_degree: usize,
    most_expansions: usize,
    /// The work of all searches so far, in edges looked at.
    pub work: u64,
}

impl<W: Weight> WitnessSearch<W> {
    pub fn new(nodes: usize, most_expansions: usize) -> Result<Self> {
        Ok(Self {
            distances: memory::collect(std::iter::repeat_n(W::INFINITE, nodes))?,
            is_settled: memory::zeroed(nodes)?,
            reached: Vec::new(),
            open_list: MinHeap::default(),
            avoided: 0,
            hub_degree: usize::MAX,
            most_expansions,
            work: 0,
        })
    }

    /// Begins a search from `source` that never passes through `avoided`.
    pub fn start(
        &mut self,
        graph: &[Vec<Link<W>>],
        source: u32,
        avoided: u32,
        hub_degree: usize,
    ) -> Result<()> {
        for node in self.reached.drain(..) {
            self.distances[node as usize] = W::INFINITE;
            self.is_settled[node as usize] = false;
        }
        self.avoided = avoided;
        self.hub_degree = hub_degree;
        let links = &graph[source as usize];
        self.work += links.len() as u64;
        memory::reserve(&mut self.reached, links.len() + 2)?;
        for link in links {
            self.distances[link.to as usize] = link.weight;
            self.reached.push(link.to);
        }
        // No path improves on a distance of 0, so the avoided node is never opened.
        for node in [source, avoided] {
            self.distances[node as usize] = W::ZERO;
            self.is_settled[node as usize] = true;
            self.reached.push(node);
        }
        Ok(())
    }

    /// The length of some path to `target` of at most `limit`, if one is found. `estimate` gives a
    /// node's lower bound on the rest of the way.
    pub fn find(
        &mut self,
        graph: &[Vec<Link<W>>],
        target: u32,
        limit: W,
        estimate: impl Fn(u32) -> W,
    ) -> Result<Option<W>> {
        let known = self.distances[target as usize];
        if known <= limit || self.is_settled[target as usize] {
            return Ok((known <= limit).then_some(known));
        }
        // Most witnesses end with one edge from a node that has been reached, which needs no queue.
        let last_edges = self.edges_to_scan(&graph[target as usize]);
        self.work += WORK_PER_EXPANSION + last_edges.len() as u64;
        let by_last_edge = |link: &Link<W>| self.distances[link.to as usize] + link.weight;
        let usable = last_edges.iter().filter(|link| link.to != self.avoided);
        let shortest = usable.map(by_last_edge).fold(W::INFINITE, |a, b| if b < a { b } else { a });
        if shortest <= limit {
            return Ok(Some(shortest));
        }
        // Among equal bounds the newest entry comes first, so the search follows one of many tied
        // paths to its end.
        let mut age = u32::MAX;
        let mut open = |open_list: &mut MinHeap<W>, node: u32, distance: W| {
            let bound = distance + estimate(node);
            if bound > limit {
                return Ok(());
            }
            age = age.wrapping_sub(1);
            open_list.push(bound, u64::from(age) << 32 | u64::from(node))
        };
        self.open_list.clear();
        self.work += self.reached.len() as u64;
        for &node in self.reached.iter().filter(|&&node| !self.is_settled[node as usize]) {
            open(&mut self.open_list, node, self.distances[node as usize])?;
        }

        let mut expansions = 0;
        while expansions < self.most_expansions
            && let Some((_, entry)) = self.open_list.pop(limit)
        {
            let node = entry as u32 as usize;
            if std::mem::replace(&mut self.is_settled[node], true) {
                continue;
            }
            expansions += 1;
            let links = self.edges_to_scan(&graph[node]);
            self.work += WORK_PER_EXPANSION + links.len() as u64;
            let so_far = self.distances[node];
            for link in links {
                let distance = so_far + link.weight;
                let known = &mut self.distances[link.to as usize];
                if distance < *known {
                    if *known == W::INFINITE {
                        memory::push(&mut self.reached, link.to)?;
                    }
                    *known = distance;
                    open(&mut self.open_list, link.to, distance)?;
                }
            }
            if self.distances[target as usize] <= limit {
                return Ok(Some(self.distances[target as usize]));
            }
        }
        Ok(None)
    }

    /// All of a node's `links`, or none if it is a hub.
    fn edges_to_scan<'a>(&self, links: &'a [Link<W>]) -> &'a [Link<W>] {
        if links.len() > self.hub_degree { &[] } else { links }
    }
}
