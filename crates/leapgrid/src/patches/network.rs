//! The habitat graph: cores and links as an undirected weighted graph in compressed sparse rows,
//! with Dijkstra's algorithm and parallel sums over all sources.
//!
//! Links that no single removal can put on a shortest path are dropped first. Sums are kept in
//! fixed point, so that they do not depend on the number of threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::graph::MinHeap;
use crate::{Error, Result, Watch, memory, parallel};

pub(super) const INF: f64 = f64::INFINITY;

/// A link, as seen from one of its ends.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct HalfEdge {
    pub length: f64,
    pub to: u32,
    pub link: u32,
}

/// The fraction of a core's area that counts at some distance from the source.
#[derive(Clone, Copy)]
pub(super) enum Decay {
    /// `exp(-rate * distance)`
    Exponential { rate: f64 },
    /// `1 / (1 + distance)`
    Harmonic,
}

impl Decay {
    #[inline(always)]
    pub fn at(self, distance: f64) -> f64 {
        match self {
            Self::Exponential { rate } => (-rate * distance).exp(),
            Self::Harmonic => 1.0 / (1.0 + distance),
        }
    }
}

/// The edges of each node, sorted by length, in compressed sparse rows.
pub(super) struct Adjacency {
    edges: Vec<HalfEdge>,
    starts: Vec<usize>,
}

impl Adjacency {
    pub fn new(nodes: usize, all: impl Iterator<Item = (usize, HalfEdge)> + Clone) -> Result<Self> {
        let mut starts = memory::zeroed::<usize>(nodes + 1)?;
        all.clone().for_each(|(from, _)| starts[from] += 1);
        // Counting sort. The prefix sums are the ends of the ranges, and placing the edges moves
        // each back to its start.
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut edges = memory::zeroed::<HalfEdge>(starts[nodes])?;
        for (from, edge) in all {
            starts[from] -= 1;
            edges[starts[from]] = edge;
        }
        for ends in starts.windows(2) {
            edges[ends[0]..ends[1]].sort_unstable_by_key(|edge| (edge.length.to_bits(), edge.to));
        }
        Ok(Self { edges, starts })
    }

    #[inline(always)]
    pub fn of(&self, node: usize) -> &[HalfEdge] {
        &self.edges[self.starts[node]..self.starts[node + 1]]
    }
}

pub(super) struct Network {
    pub areas: Vec<f64>,
    pub edges: Adjacency,
    pub decay: Decay,
    pub watch: Watch,
}

impl Network {
    /// `links` holds each link's two nodes and its length, or `None` if it does not count.
    pub fn new(
        areas: Vec<f64>,
        links: &[Option<([usize; 2], f64)>],
        decay: Decay,
        watch: &Watch,
    ) -> Result<Self> {
        i32::try_from(links.len()).map_err(|_| Error::TooMany { what: "links" })?;
        let edges_of = |is_redundant: &[bool]| {
            let all = links.iter().zip(is_redundant).zip(0..).filter_map(
                |((ends, &is_redundant), link)| {
                    let ([a, b], length) = ends.filter(|_| !is_redundant)?;
                    Some(
                        [(a, b), (b, a)]
                            .map(|(from, to)| (from, HalfEdge { length, to: to as u32, link })),
                    )
                },
            );
            Adjacency::new(areas.len(), all.flatten())
        };
        let mut is_redundant = memory::zeroed(links.len())?;
        mark_redundant(&edges_of(&is_redundant)?, &mut is_redundant, watch)?;
        Ok(Self { edges: edges_of(&is_redundant)?, areas, decay, watch: watch.clone() })
    }

    /// Computes `len` sums, none of which may exceed `most`. `add` is called once for each source
    /// node, in parallel, to add that source's terms. Each thread makes its own buffers with
    /// `scratch`.
    pub fn sum_over_sources<S>(
        &self,
        (len, most): (usize, f64),
        scratch: impl Fn() -> Result<S> + Sync,
        add: impl Fn(usize, &mut S, &mut Sums) -> Result<()> + Sync,
    ) -> Result<Vec<f64>> {
        let next = AtomicUsize::new(0);
        let sources = self.areas.len();
        let per_unit = f64::from(Sums::BITS - most.max(1.0).log2().ceil() as i32).exp2();
        self.watch.stage(sources as u64);
        let mut per_thread = vec![Vec::new(); rayon::current_num_threads().min(sources)];
        parallel::for_each(&mut per_thread, |_, units| {
            let mut scratch = scratch()?;
            let mut sums = Sums { units: memory::zeroed(len)?, per_unit };
            while let source = next.fetch_add(1, Relaxed)
                && source < sources
            {
                add(source, &mut scratch, &mut sums)?;
                self.watch.count(1)?;
            }
            *units = sums.units;
            Ok(())
        })?;
        let total =
            |at: usize| per_thread.iter().map(|units| units[at]).sum::<u128>() as f64 / per_unit;
        memory::collect((0..len).map(total))
    }
}

/// Marks each link that has two bypasses through different nodes, where a bypass is two shorter
/// links that together are no longer. Whichever single node or link is removed, one bypass remains,
/// so no shortest path needs the link.
fn mark_redundant(edges: &Adjacency, is_redundant: &mut [bool], watch: &Watch) -> Result<()> {
    let nodes = edges.starts.len() - 1;
    let mut lengths = memory::collect((0..nodes).map(|_| INF))?;
    for node in 0..nodes {
        watch.check()?;
        let own = edges.of(node);
        own.iter().for_each(|edge| lengths[edge.to as usize] = edge.length);
        for direct in own {
            let theirs = edges.of(direct.to as usize);
            if (theirs.len(), direct.to as usize) < (own.len(), node) {
                let shorter = theirs.iter().take_while(|edge| edge.length < direct.length);
                let mut bypasses = shorter.filter(|edge| {
                    let rest = lengths[edge.to as usize];
                    rest < direct.length && edge.length + rest <= direct.length
                });
                is_redundant[direct.link as usize] = bypasses.nth(1).is_some();
            }
        }
        own.iter().for_each(|edge| lengths[edge.to as usize] = INF);
    }
    Ok(())
}

/// Sums in 128-bit fixed point, so that the order of the terms cannot change the result.
pub(super) struct Sums {
    units: Vec<u128>,
    per_unit: f64,
}

impl Sums {
    const BITS: i32 = 124;

    #[inline(always)]
    pub fn add(&mut self, at: usize, term: f64) {
        if term > 0.0 {
            self.units[at] += (term * self.per_unit) as u128;
        }
    }
}

/// Dijkstra's algorithm, in buffers that are reused.
pub(super) struct Dijkstra {
    pub distances: Vec<f64>,
    /// For each reached node, its parent in the shortest-path tree and the link to it.
    pub parents: Vec<[u32; 2]>,
    /// The reached nodes in the order in which they were settled, so that parents come first.
    pub reached: Vec<u32>,
    queue: MinHeap,
}

impl Dijkstra {
    pub fn new(nodes: usize) -> Result<Self> {
        let mut reached = Vec::new();
        memory::reserve(&mut reached, nodes)?;
        let distances = memory::collect((0..nodes).map(|_| INF))?;
        Ok(Self { distances, parents: memory::zeroed(nodes)?, reached, queue: MinHeap::default() })
    }

    /// Finds the shortest paths from `source`.
    pub fn solve(&mut self, edges: &Adjacency, source: usize) -> Result<()> {
        self.reached.iter().for_each(|&node| self.distances[node as usize] = INF);
        self.relax(source, 0.0)?;
        self.run(edges)
    }

    /// Lowers a node's distance and queues it, if `distance` is less. Returns whether it was.
    #[inline(always)]
    pub fn relax(&mut self, node: usize, distance: f64) -> Result<bool> {
        if distance >= self.distances[node] {
            return Ok(false);
        }
        self.distances[node] = distance;
        self.queue.push(distance, node as u64).map(|()| true)
    }

    /// Runs Dijkstra's algorithm from the queued nodes. `reached` then lists the nodes whose
    /// distances fell.
    pub fn run(&mut self, edges: &Adjacency) -> Result<()> {
        self.reached.clear();
        while let Some((distance, node)) = self.queue.pop(INF) {
            if distance > self.distances[node as usize] {
                continue;
            }
            self.reached.push(node as u32);
            for edge in edges.of(node as usize) {
                if self.relax(edge.to as usize, distance + edge.length)? {
                    self.parents[edge.to as usize] = [node as u32, edge.link];
                }
            }
        }
        Ok(())
    }
}
