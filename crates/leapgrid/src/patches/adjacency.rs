//! A graph's edges in compressed sparse rows, and Dijkstra's algorithm over them.

use bytemuck::Zeroable;

use crate::graph::MinHeap;
use crate::{Result, memory};

pub(super) const INF: f64 = f64::INFINITY;

/// A link between two nodes. It can be crossed both ways.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [u32; 2],
    pub length: f64,
    /// Its position among the links that the caller gave.
    pub link: u32,
}

/// An [`Edge`], as seen from one of its ends.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct HalfEdge {
    pub length: f64,
    pub to: u32,
    pub link: u32,
}

/// A list of items for each node.
pub(super) struct Adjacency<T = HalfEdge> {
    items: Vec<T>,
    starts: Vec<usize>,
}

impl<T: Copy + Zeroable> Adjacency<T> {
    /// Groups `all` by node. Each node's items stay in their order.
    pub fn new(nodes: usize, all: impl Iterator<Item = (usize, T)> + Clone) -> Result<Self> {
        // Counting sort. Each node's start is first stored one place late, and placing the node's
        // items advances it to the start of the next.
        let mut starts = memory::zeroed::<usize>(nodes + 2)?;
        all.clone().for_each(|(node, _)| starts[node + 2] += 1);
        (2..nodes + 2).for_each(|node| starts[node] += starts[node - 1]);
        let mut items = memory::zeroed(starts[nodes + 1])?;
        all.for_each(|(node, item)| {
            items[starts[node + 1]] = item;
            starts[node + 1] += 1;
        });
        starts.pop();
        Ok(Self { items, starts })
    }

    /// Takes each node's list in turn.
    pub fn of_lists(lists: impl Iterator<Item = impl Iterator<Item = T>>) -> Result<Self> {
        let mut items = Vec::new();
        let mut starts = vec![0];
        for mut list in lists {
            list.try_for_each(|item| memory::push(&mut items, item))?;
            memory::push(&mut starts, items.len())?;
        }
        Ok(Self { items, starts })
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn of(&self, node: usize) -> &[T] {
        &self.items[self.starts[node]..self.starts[node + 1]]
    }

    pub fn of_mut(&mut self, node: usize) -> &mut [T] {
        &mut self.items[self.starts[node]..self.starts[node + 1]]
    }
}

impl Adjacency {
    /// Lists each of `edges` at both its ends.
    pub fn undirected(nodes: usize, edges: impl Iterator<Item = Edge> + Clone) -> Result<Self> {
        let halves = |Edge { ends: [a, b], length, link }| {
            [(a, b), (b, a)].map(|(from, to)| (from as usize, HalfEdge { length, to, link }))
        };
        Self::new(nodes, edges.flat_map(halves))
    }
}

/// Dijkstra's algorithm, in buffers that are reused.
pub(super) struct Dijkstra {
    pub distances: Vec<f64>,
    /// The reached nodes, in the order in which they were settled.
    pub reached: Vec<u32>,
    queue: MinHeap,
}

impl Dijkstra {
    pub fn new(nodes: usize) -> Result<Self> {
        let mut reached = Vec::new();
        memory::reserve(&mut reached, nodes)?;
        let distances = memory::collect((0..nodes).map(|_| INF))?;
        Ok(Self { distances, reached, queue: MinHeap::default() })
    }

    /// Finds each node's distance from the nearest of `sources`.
    pub fn solve(&mut self, edges: &Adjacency, sources: &[u32]) -> Result<()> {
        self.reached.drain(..).for_each(|node| self.distances[node as usize] = INF);
        sources.iter().try_for_each(|&source| self.relax(source as usize, 0.0))?;
        self.run(edges)
    }

    /// Goes on through every connected component that is not yet reached, each from its first node.
    pub fn cover(&mut self, edges: &Adjacency) -> Result<()> {
        for node in 0..edges.nodes() {
            if self.distances[node] == INF {
                self.relax(node, 0.0)?;
                self.run(edges)?;
            }
        }
        Ok(())
    }

    /// Lowers a node's distance and queues it, if `distance` is less.
    #[inline(always)]
    fn relax(&mut self, node: usize, distance: f64) -> Result<()> {
        if distance >= self.distances[node] {
            return Ok(());
        }
        self.distances[node] = distance;
        self.queue.push(distance, node as u64)
    }

    fn run(&mut self, edges: &Adjacency) -> Result<()> {
        while let Some((distance, node)) = self.queue.pop(INF) {
            if distance > self.distances[node as usize] {
                continue;
            }
            self.reached.push(node as u32);
            for edge in edges.of(node as usize) {
                self.relax(edge.to as usize, distance + edge.length)?;
            }
        }
        Ok(())
    }
}
