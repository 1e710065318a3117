//! How much weight each node reaches, by sweeps over a contraction hierarchy: Delling, Goldberg,
//! Nowatzyk and Werneck, "PHAST: Hardware-Accelerated Shortest Path Trees", 2011.
//!
//! Every best path first climbs the hierarchy and then descends. So a batch of sources climbs,
//! which visits few nodes, and one sweep from the top down then gives each node the best offer of
//! its higher neighbours. The sweep needs no queue, and serves all the batch's lanes at once.
//!
//! Nodes are swept depth first, and a node's row is reused once its last lower neighbour has read
//! it, so the rows stay in the cache. Closeness is symmetric, so for an index alone a batch sweeps
//! only as far as its own sources.

use std::ops::Range;

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::adjacency::{Adjacency, Edge};
use super::closeness::{Decay, LANES, Lanes, Row};
use super::tasks::share_out;
use crate::cpu::{self, on_cpu};
use crate::graph::{Budget, Hierarchy, MinHeap};
use crate::{Result, Watch, memory};

/// The nodes that a search for one witness may expand.
const WITNESS_EXPANSIONS: usize = 20;
/// A mainland forest can have a link to most other cores, and witness searches must not scan those.
const HUB_RATIO: usize = 16;

/// An edge of the hierarchy, as its lower end lists it.
#[derive(Clone, Copy, Zeroable)]
struct Upward {
    /// From [`Decay::step`].
    step: f64,
    /// The position of the higher end, and its slot.
    to: u32,
    slot: u32,
}

/// A hierarchy in the order of its sweep. A *position* is a place in that order, and a node comes
/// after all its higher neighbours.
pub(super) struct Sweep {
    /// The node at each position.
    order: Vec<u32>,
    upward: Adjacency<Upward>,
    /// For each position, which of the sweep's rows holds its closeness.
    slots: Vec<u32>,
    slot_count: usize,
    /// The position at which each connected component begins, and then the number of nodes.
    components: Vec<usize>,
}

/// The decayed weight of the other nodes, as seen from one.
#[derive(Clone, Copy, Default)]
pub(super) struct Reached {
    /// That of all of them, if it was asked for.
    pub all: Option<f64>,
    /// Twice that of the nodes before its batch, and that of the others in its batch. A pair looks
    /// the same from both ends, so the weighted sum of this over all nodes equals that of `all`,
    /// for half the work.
    pub one_sided: f64,
}

impl Sweep {
    /// Contracts a graph, or returns `None` if that takes more than `work`.
    pub fn new(
        nodes: usize,
        edges: &[Edge],
        decay: impl Decay,
        work: u64,
        watch: &Watch,
    ) -> Result<Option<Self>> {
        let edges = edges.iter().map(|edge| (edge.ends[0], edge.ends[1], edge.length));
        let budget = Budget { witness_expansions: WITNESS_EXPANSIONS, hub_ratio: HUB_RATIO, work };
        let hierarchy = Hierarchy::build(nodes, edges, |_, _| 0.0, budget, watch)?;
        hierarchy.map(|hierarchy| Self::of(&hierarchy, decay)).transpose()
    }

    fn of(hierarchy: &Hierarchy<f64>, decay: impl Decay) -> Result<Self> {
        let nodes = hierarchy.order().len();
        let ranks = 0..nodes as u32;
        let higher = |rank| hierarchy.heads()[hierarchy.edges(rank)].iter().map(|&to| to as usize);
        let lower = ranks.clone().flat_map(|rank| higher(rank).map(move |to| (to, rank)));
        let lower = Adjacency::new(nodes, lower)?;

        // Kahn's topological sort, with a stack. Each component has one rank with none above it.
        let mut unswept_higher = memory::collect(ranks.clone().map(|rank| higher(rank).len()))?;
        let mut unswept_lower = memory::collect((0..nodes).map(|rank| lower.of(rank).len()))?;
        let mut ready = memory::collect(ranks.filter(|&rank| higher(rank).len() == 0))?;
        let mut swept = Vec::new();
        let mut positions = memory::zeroed::<u32>(nodes)?;
        let mut slots = memory::zeroed::<u32>(nodes)?;
        let mut free_slots = Vec::new();
        let mut slot_count = 0;
        let mut components = Vec::new();
        while let Some(rank) = ready.pop() {
            let position = swept.len();
            memory::push(&mut swept, rank)?;
            positions[rank as usize] = position as u32;
            if higher(rank).len() == 0 {
                memory::push(&mut components, position)?;
            }
            slots[position] = free_slots.pop().unwrap_or(slot_count);
            slot_count = slot_count.max(slots[position] + 1);
            higher(rank).for_each(|to| unswept_lower[to] -= 1);
            for done in higher(rank).chain([rank as usize]).filter(|&to| unswept_lower[to] == 0) {
                memory::push(&mut free_slots, slots[positions[done] as usize])?;
            }
            for &below in lower.of(rank as usize).iter().rev() {
                unswept_higher[below as usize] -= 1;
                if unswept_higher[below as usize] == 0 {
                    memory::push(&mut ready, below)?;
                }
            }
        }
        memory::push(&mut components, nodes)?;

        let upward = Adjacency::of_lists(swept.iter().map(|&rank| {
            hierarchy.upward(rank).map(|(head, length)| {
                let to = positions[head as usize];
                Upward { step: decay.step(length), to, slot: slots[to as usize] }
            })
        }))?;
        let order = memory::collect(swept.iter().map(|&rank| hierarchy.order()[rank as usize]))?;
        Ok(Self { order, upward, slots, slot_count: slot_count as usize, components })
    }

    /// What each node reaches. [`Reached::all`] is found only if `wants_all`.
    pub fn reached<D: Decay>(
        &self,
        weights: &[f64],
        wants_all: bool,
        watch: &Watch,
    ) -> Result<Vec<Reached>> {
        let nodes = self.order.len();
        let weights = memory::collect(self.order.iter().map(|&node| weights[node as usize]))?;
        let batches = nodes.div_ceil(LANES);
        let level = cpu::detect();
        let start = || Ok((Sweeper::new(self, &weights)?, Vec::new()));
        let states = share_out(nodes, batches, watch, start, |batch, (sweeper, found)| {
            let sources = batch * LANES..nodes.min((batch + 1) * LANES);
            let reached =
                on_cpu!(level, simd => sweeper.solve::<_, D>(simd, sources.clone(), wants_all))?;
            memory::push(found, (sources, reached))
        })?;
        let mut by_node = memory::collect((0..nodes).map(|_| Reached::default()))?;
        for (sources, reached) in states.into_iter().flat_map(|(_, found)| found) {
            for (&node, reached) in self.order[sources].iter().zip(reached) {
                by_node[node as usize] = reached;
            }
        }
        Ok(by_node)
    }

    /// The positions of the component that holds `position`.
    fn component(&self, position: usize) -> Range<usize> {
        let next = self.components.partition_point(|&start| start <= position);
        self.components[next - 1]..self.components[next]
    }
}

/// One thread's buffers.
struct Sweeper<'a> {
    sweep: &'a Sweep,
    /// By position.
    weights: &'a [f64],
    /// By slot.
    rows: Vec<Row>,
    /// The closeness that the climb gave the nodes which it reached.
    climbed: Vec<Row>,
    /// For each position, one more than its index in `climbed`, or 0.
    climbed_at: Vec<u32>,
    queue: MinHeap<u32>,
}

impl<'a> Sweeper<'a> {
    fn new(sweep: &'a Sweep, weights: &'a [f64]) -> Result<Self> {
        Ok(Self {
            sweep,
            weights,
            rows: memory::zeroed(sweep.slot_count)?,
            climbed: Vec::new(),
            climbed_at: memory::zeroed(weights.len())?,
            queue: MinHeap::default(),
        })
    }

    /// Solves the batch whose lanes are the positions `sources`.
    #[inline(always)]
    fn solve<S: Simd, D: Decay>(
        &mut self,
        simd: S,
        sources: Range<usize>,
        wants_all: bool,
    ) -> Result<[Reached; LANES]> {
        self.climb::<S, D>(simd, sources.clone())?;
        let first = self.sweep.component(sources.start).start;
        let end = if wants_all { self.sweep.component(sources.end - 1).end } else { sources.end };
        let before = self.descend::<S, D>(simd, first..sources.start);
        let mut among = Row::splat(0.0);
        for (own_lane, position) in sources.clone().enumerate() {
            let mut counted = self.descend::<S, D>(simd, position..position + 1);
            counted.0[own_lane] = 0.0;
            among.0.iter_mut().zip(counted.0).for_each(|(sum, term)| *sum += term);
        }
        let after = self.descend::<S, D>(simd, sources.end..end);
        Ok(std::array::from_fn(|lane| Reached {
            all: wants_all.then_some(before.0[lane] + among.0[lane] + after.0[lane]),
            one_sided: 2.0 * before.0[lane] + among.0[lane],
        }))
    }

    /// Follows all upward edges from `sources`, the last position first.
    #[inline(always)]
    fn climb<S: Simd, D: Decay>(&mut self, simd: S, sources: Range<usize>) -> Result<()> {
        self.climbed.clear();
        for (lane, position) in sources.enumerate() {
            self.climbed_row::<D>(position as u32)?.0[lane] = D::AT_SOURCE;
        }
        while let Some((_, position)) = self.queue.pop(u32::MAX) {
            let own = self.climbed_row::<D>(position as u32)?.load(simd);
            for edge in self.sweep.upward.of(position as usize) {
                let row = self.climbed_row::<D>(edge.to)?;
                row.store(row.load(simd).max(own.extended::<D>(edge.step)));
            }
        }
        Ok(())
    }

    /// A position's row in the climb. If it is new, the position is queued.
    #[inline(always)]
    fn climbed_row<D: Decay>(&mut self, position: u32) -> Result<&mut Row> {
        let at = &mut self.climbed_at[position as usize];
        if *at == 0 {
            memory::push(&mut self.climbed, Row::splat(D::UNREACHED))?;
            *at = self.climbed.len() as u32;
            self.queue.push(!position, position.into())?;
        }
        Ok(&mut self.climbed[*at as usize - 1])
    }

    /// Sweeps over `positions`, and returns the weight among them that each lane reaches. This also
    /// clears the climb's marks.
    #[inline(always)]
    fn descend<S: Simd, D: Decay>(&mut self, simd: S, positions: Range<usize>) -> Row {
        let rows = &mut self.rows[..];
        let mut sums = Row::splat(0.0);
        for position in positions {
            let mut best = match std::mem::take(&mut self.climbed_at[position]) {
                0 => Lanes::splat(simd, D::UNREACHED),
                at => self.climbed[at as usize - 1].load(simd),
            };
            for edge in self.sweep.upward.of(position) {
                best = best.max(rows[edge.slot as usize].load(simd).extended::<D>(edge.step));
            }
            rows[self.sweep.slots[position] as usize].store(best);
            sums.store(
                sums.load(simd).plus_weighted(self.weights[position], best.fractions::<D>()),
            );
        }
        sums
    }
}
