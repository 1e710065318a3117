//! Best paths from a batch of neighbouring sources at once, by a label-correcting search.
//!
//! Each source has a lane of every node's row. The nodes are numbered in the order in which
//! Dijkstra's algorithm reaches them from the whole batch. That is nearly the right order for each
//! lane, so few are visited twice. Once solved, the rows can be changed in one place, settled again,
//! and restored, at a cost that follows the rows which change.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::adjacency::{Adjacency, Dijkstra, Edge, HalfEdge, INF};
use super::closeness::{Decay, LANES, LaneSet, Lanes, Row};
use super::tasks::{Sums, share_out};
use super::worklist::Worklist;
use crate::cpu::{self, on_cpu};
use crate::{Result, Watch, memory};

/// An edge, as seen from one of its ends.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Step {
    /// From [`Decay::step`].
    pub step: f64,
    pub to: u32,
    pub link: u32,
}

/// Which nodes a search numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// Those that are connected to one of its sources.
    Connected,
    All,
}

/// A weighted graph, and its sources in batches.
pub(super) struct Batches<'a, D> {
    pub weights: &'a [f64],
    edges: Adjacency,
    steps: Adjacency<Step>,
    /// The nodes that have weight. Each [`LANES`] in a row are a batch.
    sources: Vec<u32>,
    pub decay: D,
    pub watch: &'a Watch,
}

impl<'a, D: Decay> Batches<'a, D> {
    pub fn new(weights: &'a [f64], edges: &[Edge], decay: D, watch: &'a Watch) -> Result<Self> {
        let edges = Adjacency::undirected(weights.len(), edges.iter().copied())?;
        let step = |&HalfEdge { length, to, link }: &_| Step { step: decay.step(length), to, link };
        let steps =
            Adjacency::of_lists((0..weights.len()).map(|node| edges.of(node).iter().map(step)))?;
        let mut sources = neighbourly_order(&edges)?;
        sources.retain(|&node| weights[node as usize] > 0.0);
        Ok(Self { weights, edges, steps, sources, decay, watch })
    }

    /// Computes `len` sums, each over some of the pairs of nodes. `add` is given each batch's search,
    /// once that is solved, and adds the terms of its sources.
    pub fn sum(
        &self,
        len: usize,
        extent: Extent,
        add: impl Fn(&mut LaneSearch, &mut Sums) -> Result<()> + Sync,
    ) -> Result<Vec<f64>> {
        let nodes = self.weights.len();
        let most = self.weights.iter().sum::<f64>().powi(2);
        let batches = memory::collect(self.sources.chunks(LANES))?;
        let level = cpu::detect();
        let start = || Ok((LaneSearch::new(&self.steps)?, Sums::new(len, most)?));
        let states =
            share_out(nodes, batches.len(), self.watch, start, |batch, (search, sums)| {
                search.number(self, batches[batch], extent)?;
                on_cpu!(level, simd => search.solve::<_, D>(simd));
                add(search, sums)
            })?;
        memory::collect((0..len).map(|at| Sums::total(states.iter().map(|(_, sums)| sums), at)))
    }

    /// For each node, the sum over the pairs from it to every other node.
    pub fn outward(&self) -> Result<Vec<f64>> {
        let level = cpu::detect();
        self.sum(self.weights.len(), Extent::Connected, |search, sums| {
            let reached = on_cpu!(level, simd => search.reached::<_, D>(simd));
            for (&source, reached) in search.sources.iter().zip(reached.0) {
                sums.add(search.node(source), search.weights[source] * reached);
            }
            Ok(())
        })
    }
}

/// The nodes in an order in which each run is close together: the preorder of a forest of
/// shortest-path trees.
fn neighbourly_order(edges: &Adjacency) -> Result<Vec<u32>> {
    let mut paths = Dijkstra::new(edges.nodes())?;
    paths.cover(edges)?;
    let mut is_listed = memory::zeroed::<bool>(edges.nodes())?;
    let mut order = Vec::new();
    let mut stack = Vec::new();
    for &root in &paths.reached {
        memory::push(&mut stack, root)?;
        while let Some(node) = stack.pop() {
            if std::mem::replace(&mut is_listed[node as usize], true) {
                continue;
            }
            memory::push(&mut order, node)?;
            for edge in edges.of(node as usize) {
                if paths.distances[node as usize] + edge.length <= paths.distances[edge.to as usize]
                {
                    memory::push(&mut stack, edge.to)?;
                }
            }
        }
    }
    Ok(order)
}

/// The search of one batch. A *position* is a place in its order of the nodes.
pub(super) struct LaneSearch {
    nearest: Dijkstra,
    /// By node. Those of the nodes outside the extent are stale.
    positions: Vec<u32>,
    /// The position of each lane's source.
    sources: Vec<usize>,
    /// The weight of each lane's source, or 0 if it has none.
    source_weights: Row,

    // These are by position.
    weights: Vec<f64>,
    pub steps: Adjacency<Step>,
    pub rows: Vec<Row>,
    /// Whether a node's row has been worked on since it was last solved or restored.
    is_open: Vec<bool>,
    pub work: Worklist,

    /// The positions whose rows are to be restored, and what those were.
    changed: Vec<u32>,
    saved: Vec<Row>,
    /// Room for the steps of any one node.
    open_steps: Vec<Step>,
}

impl LaneSearch {
    fn new(steps: &Adjacency<Step>) -> Result<Self> {
        let nodes = steps.nodes();
        let most_steps = (0..nodes).map(|node| steps.of(node).len()).max().unwrap_or(0);
        let mut changed = Vec::new();
        memory::reserve(&mut changed, nodes)?;
        Ok(Self {
            nearest: Dijkstra::new(nodes)?,
            positions: memory::zeroed(nodes)?,
            sources: Vec::new(),
            source_weights: Row::splat(0.0),
            weights: Vec::new(),
            steps: Adjacency::new(0, std::iter::empty())?,
            rows: memory::zeroed(nodes)?,
            is_open: memory::zeroed(nodes)?,
            work: Worklist::new(nodes)?,
            changed,
            saved: memory::zeroed(nodes)?,
            open_steps: memory::zeroed(most_steps)?,
        })
    }

    /// Numbers the nodes outwards from `sources`, and copies the graph in that order.
    fn number<D>(&mut self, graph: &Batches<D>, sources: &[u32], extent: Extent) -> Result<()> {
        self.nearest.solve(&graph.edges, sources)?;
        if extent == Extent::All {
            self.nearest.cover(&graph.edges)?;
        }
        let order = self.nearest.reached.iter().map(|&node| node as usize);
        order.clone().zip(0..).for_each(|(node, position)| self.positions[node] = position);
        let renumbered = |step: &Step| Step { to: self.positions[step.to as usize], ..*step };
        let lists = order.clone().map(|node| graph.steps.of(node).iter().map(renumbered));
        self.steps = Adjacency::of_lists(lists)?;
        self.weights = memory::collect(order.map(|node| graph.weights[node]))?;
        self.sources = sources.iter().map(|&node| self.position(node)).collect();
        self.source_weights = Row(std::array::from_fn(|lane| {
            self.sources.get(lane).map_or(0.0, |&source| self.weights[source])
        }));
        Ok(())
    }

    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn node(&self, position: usize) -> usize {
        self.nearest.reached[position] as usize
    }

    #[inline(always)]
    pub fn position(&self, node: u32) -> usize {
        debug_assert!(self.nearest.distances[node as usize] < INF);
        self.positions[node as usize] as usize
    }

    /// The sum over the lanes of `values`, each times its source's weight.
    #[inline(always)]
    pub fn over_sources<S: Simd>(&self, simd: S, values: Lanes<S>) -> f64 {
        values.dot(self.source_weights.load(simd))
    }

    /// Finds every node's closeness to each source.
    #[inline(always)]
    fn solve<S: Simd, D: Decay>(&mut self, simd: S) {
        let len = self.len();
        self.rows[..len].fill(Row::splat(D::UNREACHED));
        for (lane, &source) in self.sources.iter().enumerate() {
            self.rows[source].0[lane] = D::AT_SOURCE;
        }
        (0..len).for_each(|position| self.work.insert(position));
        self.settle::<S, D>(simd);
        self.is_open[..len].fill(false);
    }

    /// The decayed weight of the other nodes, as seen from each source.
    #[inline(always)]
    fn reached<S: Simd, D: Decay>(&self, simd: S) -> Row {
        let mut sums = Row::splat(0.0);
        for (position, &weight) in self.weights.iter().enumerate() {
            let mut row = self.rows[position];
            // Only a source is as close as that, and only to itself.
            row.0
                .iter_mut()
                .filter(|lane| **lane == D::AT_SOURCE)
                .for_each(|lane| *lane = D::UNREACHED);
            sums.store(sums.load(simd).plus_weighted(weight, row.load(simd).fractions::<D>()));
        }
        sums
    }

    #[inline(always)]
    fn save(&mut self, position: usize) {
        self.saved[self.changed.len()] = self.rows[position];
        self.changed.push(position as u32);
    }

    /// Forgets a node's closeness in some lanes, for [`settle`](Self::settle) to find again. A node
    /// may be reset once between two calls of [`restore`](Self::restore).
    #[inline(always)]
    pub fn reset<S: Simd, D: Decay>(&mut self, simd: S, position: usize, lanes: LaneSet) {
        self.save(position);
        let row = &mut self.rows[position];
        row.store(row.load(simd).with(lanes, D::UNREACHED));
        self.work.insert(position);
    }

    /// Solves the queued nodes from those around them, and changes no other row.
    ///
    /// At its first visit a node takes the best offer of all its neighbours. At every visit it then
    /// makes offers, but only to the neighbours that have had their own first visit.
    #[inline(always)]
    pub fn settle<S: Simd, D: Decay>(&mut self, simd: S) {
        let rows = &mut self.rows[..];
        let is_open = &mut self.is_open[..];
        let open_steps = &mut self.open_steps[..];
        while let Some(position) = self.work.pop() {
            let mut best = rows[position].load(simd);
            let steps = self.steps.of(position);
            // Listing the open neighbours without a branch is quicker than guessing at each.
            let mut open = 0;
            let is_first = !std::mem::replace(&mut is_open[position], true);
            let mut list = |step: &Step| {
                open_steps[open] = *step;
                open += usize::from(is_open[step.to as usize]);
            };
            if is_first {
                for step in steps {
                    best = best.max(rows[step.to as usize].load(simd).extended::<D>(step.step));
                    list(step);
                }
                rows[position].store(best);
            } else {
                steps.iter().for_each(list);
            }
            for step in &open_steps[..open] {
                let row = &mut rows[step.to as usize];
                let offer = best.extended::<D>(step.step);
                if offer.is_any_above(row.load(simd)) {
                    row.store(offer.max(row.load(simd)));
                    self.work.insert(step.to as usize);
                }
            }
        }
    }

    /// Raises a node's closeness wherever `offer` is more, for [`pass_on`](Self::pass_on) to spread.
    #[inline(always)]
    pub fn offer<S: Simd>(&mut self, simd: S, position: usize, offer: Lanes<S>) {
        if offer.is_any_above(self.rows[position].load(simd)) {
            if !std::mem::replace(&mut self.is_open[position], true) {
                self.save(position);
            }
            let row = &mut self.rows[position];
            row.store(offer.max(row.load(simd)));
            self.work.insert(position);
        }
    }

    /// Spreads the offers that were taken, as far as they improve any lane.
    #[inline(always)]
    pub fn pass_on<S: Simd, D: Decay>(&mut self, simd: S) {
        while let Some(position) = self.work.pop() {
            let own = self.rows[position].load(simd);
            for nth in 0..self.steps.of(position).len() {
                let step = self.steps.of(position)[nth];
                self.offer(simd, step.to as usize, own.extended::<D>(step.step));
            }
        }
    }

    /// Undoes all resets and offers, and returns what they had added to the pairs from the sources.
    #[inline(always)]
    pub fn restore<S: Simd, D: Decay>(&mut self, simd: S) -> f64 {
        let mut added = Lanes::splat(simd, 0.0);
        for (&position, saved) in self.changed.iter().zip(&self.saved) {
            let position = position as usize;
            let row = &mut self.rows[position];
            let before = saved.load(simd).fractions::<D>();
            let change = row.load(simd).fractions::<D>().change_from(before);
            added = added.plus_weighted(self.weights[position], change);
            *row = *saved;
            self.is_open[position] = false;
        }
        self.changed.clear();
        self.over_sources(simd, added)
    }
}
