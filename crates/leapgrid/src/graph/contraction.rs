//! Builds a contraction hierarchy, by removing the nodes of a graph one at a time.
//!
//! Removing a node must leave all other distances as they were. So each two of its neighbours get a
//! shortcut, unless a witness search finds another path between them that is no longer. A search
//! that gives up costs a needless shortcut, and never a wrong distance.
//!
//! The next node is the one of least priority, which grows with its degree, its level in the
//! hierarchy, and the shortcuts that it needs for each edge that it removes. Priorities are updated
//! lazily: a node's is computed again when it comes first, and it waits if it is then not the least.

use super::hierarchy::{Halves, Hierarchy, Leg};
use super::min_heap::MinHeap;
use super::weight::Weight;
use super::witness::{Link, WitnessSearch};
use crate::{Result, Watch, memory};

/// What one edge, one level, and one shortcut for each edge add to a node's priority.
const PER_EDGE: u32 = 32;
const PER_LEVEL: u32 = 64;
const PER_SHORTCUT_RATIO: u32 = 128;

/// Limits on the effort of building a hierarchy.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The nodes that a search for one witness may expand.
    pub witness_expansions: usize,
    /// A node with over this many times the edges of the one in hand is a hub, whose edges witness
    /// searches do not scan.
    pub hub_ratio: usize,
    /// The work of all witness searches together, in edges looked at.
    pub work: u64,
}

/// The parts of a node's priority, other than its degree.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Standing {
    /// One more than the highest level among its contracted neighbours.
    level: u32,
    /// The term for its shortcuts, when those were last counted.
    shortcut_term: u32,
}

struct Contraction<W> {
    /// The edges among the nodes that remain.
    graph: Vec<Vec<Link<W>>>,
    standings: Vec<Standing>,
    witnesses: WitnessSearch<W>,
    /// The shortcuts that the node in hand needs, as pairs of indices into its links.
    needed: Vec<(usize, usize)>,
    /// Until the end, its edges lead to nodes and not to ranks.
    hierarchy: Hierarchy<W>,
}

impl<W: Weight> Hierarchy<W> {
    /// Contracts an undirected graph, or returns `None` if that is more work than `budget` allows.
    ///
    /// The graph may have loops, parallel edges and weights of 0, and need not be connected.
    /// `estimate` is a consistent lower bound on the distance between two nodes, and may be 0.
    pub fn build(
        nodes: usize,
        edges: impl IntoIterator<Item = (u32, u32, W)>,
        estimate: impl Fn(u32, u32) -> W,
        budget: Budget,
        watch: &Watch,
    ) -> Result<Option<Self>> {
        let mut contraction = Contraction::new(nodes, budget)?;
        for (from, to, weight) in edges.into_iter().filter(|(from, to, _)| from != to) {
            contraction.join(from, Link { to, halves: Halves::NONE, weight })?;
        }
        let mut queue = MinHeap::<u64>::default();
        for node in 0..nodes as u32 {
            queue.push(contraction.priority(node), node.into())?;
        }
        while let Some((_, node)) = queue.pop(u64::MAX) {
            let node = node as u32;
            // The degree and the level are known without a search, and often settle the matter.
            if contraction.priority(node) <= queue.least_key() {
                watch.check()?;
                if !contraction.find_shortcuts(node, &estimate, budget)? {
                    return Ok(None);
                }
                if contraction.priority(node) <= queue.least_key() {
                    contraction.contract(node)?;
                    continue;
                }
            }
            queue.push(contraction.priority(node), node.into())?;
        }
        contraction.finish().map(Some)
    }
}

impl<W: Weight> Contraction<W> {
    fn new(nodes: usize, budget: Budget) -> Result<Self> {
        Ok(Self {
            graph: memory::collect(std::iter::repeat_n(Vec::new(), nodes))?,
            standings: memory::zeroed(nodes)?,
            witnesses: WitnessSearch::new(nodes, budget.witness_expansions)?,
            needed: Vec::new(),
            hierarchy: Hierarchy {
                order: Vec::new(),
                first_edges: vec![0],
                heads: Vec::new(),
                weights: Vec::new(),
                halves: Vec::new(),
                tails: Vec::new(),
            },
        })
    }

    /// Adds an edge at both its ends. Of two parallel edges, the shorter is kept.
    fn join(&mut self, from: u32, link: Link<W>) -> Result<()> {
        let back = Link { to: from, halves: link.halves.reversed(), ..link };
        let mut ends = [(from as usize, link), (link.to as usize, back)];
        // The shorter list mostly settles the matter, so that a hub's is seldom searched.
        ends.sort_by_key(|&(node, _)| self.graph[node].len());
        let mut is_new = false;
        for (node, link) in ends {
            let links = &mut self.graph[node];
            let old = if is_new { None } else { links.iter_mut().find(|old| old.to == link.to) };
            is_new = old.is_none();
            match old {
                Some(old) if link.weight < old.weight => *old = link,
                Some(_) => break,
                None => memory::push(links, link)?,
            }
        }
        Ok(())
    }

    /// Removes the edge to `to` from the links of `from` alone.
    fn unlink(&mut self, from: u32, to: u32) {
        let links = &mut self.graph[from as usize];
        if let Some(at) = links.iter().position(|link| link.to == to) {
            links.swap_remove(at);
        }
    }

    fn priority(&self, node: u32) -> u64 {
        let Standing { level, shortcut_term } = self.standings[node as usize];
        self.graph[node as usize].len() as u64 * u64::from(PER_EDGE)
            + u64::from(level) * u64::from(PER_LEVEL)
            + u64::from(shortcut_term)
    }

    /// Lists the shortcuts that contracting `node` needs. On the way, it removes those of the
    /// node's edges that turn out to have a detour which is no longer.
    ///
    /// Returns false if the work done passes the budget, or the hierarchy grows too large to number.
    fn find_shortcuts(
        &mut self,
        node: u32,
        estimate: impl Fn(u32, u32) -> W,
        budget: Budget,
    ) -> Result<bool> {
        // Searches avoid the node, so they do not miss its links.
        let mut links = std::mem::take(&mut self.graph[node as usize]);
        let hub_degree = links.len().saturating_mul(budget.hub_ratio);
        // A search scans the edges of its source. The last link is never one, so a hub goes there.
        let is_hub = |link: &Link<W>| self.graph[link.to as usize].len() > hub_degree;
        links.sort_unstable_by_key(|link| (is_hub(link), link.weight.to_key(), link.to));
        self.needed.clear();
        let mut first = 0;
        while first + 1 < links.len() {
            let source = links[first];
            self.witnesses.start(&self.graph, source.to, node, hub_degree)?;
            for second in (first + 1..links.len()).rev() {
                let target = links[second];
                let through = source.weight + target.weight;
                let to_target = |from| estimate(from, target.to);
                let witness = self.witnesses.find(&self.graph, target.to, through, to_target)?;
                let Some(detour) = witness else {
                    memory::push(&mut self.needed, (first, second))?;
                    continue;
                };
                if source.weight + detour <= target.weight {
                    self.unlink(target.to, node);
                    links.remove(second);
                    self.needed.retain_mut(|(_, other)| {
                        let is_kept = *other != second;
                        *other -= usize::from(*other > second);
                        is_kept
                    });
                }
            }
            if self.witnesses.work > budget.work {
                return Ok(false);
            }
            first += 1;
        }
        let term = self.needed.len() as u64 * u64::from(PER_SHORTCUT_RATIO);
        self.standings[node as usize].shortcut_term = (term / links.len().max(1) as u64) as u32;
        let edges = self.hierarchy.heads.len() + links.len();
        self.graph[node as usize] = links;
        Ok(edges < Leg::MOST_EDGES)
    }

    /// Moves `node` from the graph to the hierarchy, and adds the shortcuts just found for it.
    fn contract(&mut self, node: u32) -> Result<()> {
        let links = std::mem::take(&mut self.graph[node as usize]);
        let level_above = self.standings[node as usize].level + 1;
        let rank = self.hierarchy.order.len() as u32;
        let first_edge = self.hierarchy.heads.len();
        for link in &links {
            self.unlink(link.to, node);
            let level = &mut self.standings[link.to as usize].level;
            *level = level_above.max(*level);
            memory::push(&mut self.hierarchy.heads, link.to)?;
            memory::push(&mut self.hierarchy.weights, link.weight)?;
            memory::push(&mut self.hierarchy.halves, link.halves)?;
            memory::push(&mut self.hierarchy.tails, rank)?;
        }
        memory::push(&mut self.hierarchy.order, node)?;
        memory::push(&mut self.hierarchy.first_edges, self.hierarchy.heads.len() as u32)?;

        for at in 0..self.needed.len() {
            let (first, second) = self.needed[at];
            let (from, to) = (links[first], links[second]);
            let halves = Halves([first, second].map(|nth| (first_edge + nth) as u32));
            self.join(from.to, Link { to: to.to, halves, weight: from.weight + to.weight })?;
        }
        Ok(())
    }

    fn finish(self) -> Result<Hierarchy<W>> {
        let mut hierarchy = self.hierarchy;
        let ranks = hierarchy.ranks()?;
        hierarchy.heads.iter_mut().for_each(|head| *head = ranks[*head as usize]);
        hierarchy.order.shrink_to_fit();
        hierarchy.first_edges.shrink_to_fit();
        hierarchy.heads.shrink_to_fit();
        hierarchy.weights.shrink_to_fit();
        hierarchy.halves.shrink_to_fit();
        hierarchy.tails.shrink_to_fit();
        Ok(hierarchy)
    }
}
