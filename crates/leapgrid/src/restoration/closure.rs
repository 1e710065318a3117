//! The transitive closure of the habitat graph, which is the probability of the likeliest path
//! between every two cores, kept up to date as nodes and links are inserted.
//!
//! A path that an insertion improves runs from one of its *terminals*, the ends of the new links,
//! to another. So the Floyd-Warshall algorithm among the few terminals, and one pass over the rows
//! that they improve, give every new probability. The method is that of Ausiello, Italiano,
//! Marchetti-Spaccamela and Nanni, "Incremental algorithms for minimal length paths", 1991.

use crate::graph::MinHeap;
use crate::patches::{CoreGraph, Dispersal};
use crate::{Result, Watch, memory, parallel};

/// The table takes 8 bytes for each pair of cores, so this many take half a gigabyte.
const MOST_TABULATED: usize = 1 << 13;

/// An end of a new link: a position in the graph, or one among the new nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Node {
    Old(usize),
    New(usize),
}

/// Nodes and links to be added to a graph. Every link is within the dispersal's range.
#[derive(Clone, Debug, Default)]
pub(crate) struct Insertion {
    pub weights: Vec<f64>,
    /// Each link's two ends and its distance.
    pub links: Vec<(Node, Node, f64)>,
}

pub(crate) struct Closure {
    graph: CoreGraph,
    /// The probability between each two nodes. A graph with too many has no table, and its total is
    /// computed again for each insertion.
    table: Option<Vec<Vec<f64>>>,
    /// The sum over all pairs of nodes of their weights' product and their probability.
    total: f64,
    watch: Watch,
}

/// The probabilities from an insertion's terminals, once it is made.
struct Terminals {
    /// The old nodes that have a new link. The new nodes follow them in the lists below.
    old: Vec<usize>,
    /// From each terminal to each other.
    among: Vec<Vec<f64>>,
    /// From each terminal to each old node.
    to_old: Vec<Vec<f64>>,
}

impl Closure {
    pub fn new(graph: &CoreGraph, watch: &Watch) -> Result<Self> {
        Self::tabulating(graph, graph.weights().len() <= MOST_TABULATED, watch)
    }

    pub fn tabulating(graph: &CoreGraph, has_table: bool, watch: &Watch) -> Result<Self> {
        let graph = graph.watched(watch);
        let table = has_table.then(|| all_pairs(&graph, watch)).transpose()?;
        Ok(Self { total: graph.equivalent_area()?.powi(2), graph, table, watch: watch.clone() })
    }

    pub fn nodes(&self) -> usize {
        self.graph.weights().len()
    }

    pub fn total(&self) -> f64 {
        self.total
    }

    pub fn dispersal(&self) -> Dispersal {
        self.graph.dispersal()
    }

    /// The probability between two nodes, or 0 if there is no table.
    pub fn at_least(&self, a: usize, b: usize) -> f64 {
        self.table.as_ref().map_or(0.0, |table| table[a][b])
    }

    /// Drops the links of `insertion` that are no likelier than a way round. Later insertions only
    /// make such ways likelier, so the links are never missed.
    pub fn prune(&self, insertion: &mut Insertion) {
        let dispersal = self.dispersal();
        let links = &mut insertion.links;
        links.iter_mut().for_each(|link| *link = (link.0.min(link.1), link.0.max(link.1), link.2));
        links.sort_unstable_by(|a, b| a.2.total_cmp(&b.2).then((a.0, a.1).cmp(&(b.0, b.1))));
        let mut kept = Vec::<(Node, Node, f64)>::new();
        links.retain(|&(from, to, distance)| {
            let Node::Old(old) = from else { return true };
            let probability = dispersal.probability_at(distance);
            let is_needed = match to {
                Node::Old(other) => self.at_least(old, other) < probability,
                Node::New(_) => !kept.iter().any(|&(via, end, first)| {
                    matches!(via, Node::Old(via) if end == to && first * self.at_least(via, old) >= probability)
                }),
            };
            if is_needed {
                kept.push((from, to, probability));
            }
            is_needed
        });
    }

    /// How much `insertion` would add to the total.
    pub fn gain(&self, insertion: &Insertion) -> Result<f64> {
        if insertion.weights.is_empty() && insertion.links.is_empty() {
            return Ok(0.0);
        }
        let Some(table) = &self.table else {
            return Ok(self.graph_with(insertion)?.equivalent_area()?.powi(2) - self.total);
        };
        let weights = self.graph.weights();
        let terminals = Terminals::of(insertion, table, self.dispersal())?;
        let first_new = terminals.old.len();
        let mut gain = 0.0;
        for (new, weight) in (first_new..).zip(&insertion.weights) {
            gain += weight * dot(&terminals.among[new][first_new..], &insertion.weights);
            gain += 2.0 * weight * dot(&terminals.to_old[new], weights);
        }
        let mut improved = memory::zeroed(weights.len())?;
        for (node, row) in table.iter().enumerate() {
            if terminals.improve(node, table, &mut improved) {
                improved.iter_mut().zip(row).for_each(|(after, before)| *after -= before);
                gain += weights[node] * dot(&improved, weights);
            }
        }
        Ok(gain)
    }

    /// Makes the insertion. Its new nodes take the next positions.
    pub fn insert(&mut self, insertion: &Insertion) -> Result<()> {
        self.total += self.gain(insertion)?;
        let dispersal = self.dispersal();
        self.graph = self.graph_with(insertion)?;
        let Some(table) = &mut self.table else { return Ok(()) };
        let terminals = Terminals::of(insertion, table, dispersal)?;
        let first_new = terminals.old.len();
        let mut improved = memory::zeroed(table.len())?;
        // Rows are replaced as they go. A terminal's new row only holds paths that now exist.
        for node in 0..table.len() {
            if terminals.improve(node, table, &mut improved) {
                std::mem::swap(&mut table[node], &mut improved);
            }
        }
        for (node, row) in table.iter_mut().enumerate() {
            terminals.to_old[first_new..]
                .iter()
                .try_for_each(|new| memory::push(row, new[node]))?;
        }
        for (to_old, among) in terminals.to_old.iter().zip(&terminals.among).skip(first_new) {
            memory::push(
                table,
                memory::collect(to_old.iter().chain(&among[first_new..]).copied())?,
            )?;
        }
        make_symmetric(table);
        Ok(())
    }

    fn graph_with(&self, insertion: &Insertion) -> Result<CoreGraph> {
        let position = |node| match node {
            Node::Old(old) => old,
            Node::New(new) => self.nodes() + new,
        };
        let weights = self.graph.weights().iter().chain(&insertion.weights).copied();
        let added = insertion.links.iter().map(|link| (position(link.0), position(link.1), link.2));
        let links = self.graph.links().chain(added);
        Ok(CoreGraph::new(memory::collect(weights)?, links, self.dispersal())?.watched(&self.watch))
    }
}

impl Terminals {
    fn of(insertion: &Insertion, table: &[Vec<f64>], dispersal: Dispersal) -> Result<Self> {
        let ends = insertion.links.iter().flat_map(|link| [link.0, link.1]);
        let old = ends.filter_map(|end| if let Node::Old(old) = end { Some(old) } else { None });
        let mut old = memory::collect(old)?;
        old.sort_unstable();
        old.dedup();
        let count = old.len() + insertion.weights.len();
        let position = |node| match node {
            Node::Old(node) => old.partition_point(|&other| other < node),
            Node::New(new) => old.len() + new,
        };

        let before = |from: usize, to: usize| match (old.get(from), old.get(to)) {
            (Some(&from), Some(&to)) => table[from][to],
            _ => f64::from(from == to),
        };
        let mut among = Vec::new();
        for from in 0..count {
            memory::push(&mut among, memory::collect((0..count).map(|to| before(from, to)))?)?;
        }
        for &(a, b, distance) in &insertion.links {
            for (from, to) in [(position(a), position(b)), (position(b), position(a))] {
                among[from][to] = dispersal.probability_at(distance).max(among[from][to]);
            }
        }
        for via in 0..count {
            let onward = memory::copy(&among[via])?;
            for row in &mut among {
                let to_via = row[via];
                relax(row, to_via, &onward);
            }
        }

        let mut to_old = Vec::new();
        for (from, among) in among.iter().enumerate() {
            let mut row = match old.get(from) {
                Some(&node) => memory::copy(&table[node])?,
                None => memory::zeroed(table.len())?,
            };
            for (to, &node) in
                old.iter().enumerate().filter(|&(to, _)| among[to] > before(from, to))
            {
                relax(&mut row, among[to], &table[node]);
            }
            memory::push(&mut to_old, row)?;
        }
        Ok(Self { old, among, to_old })
    }

    /// Whether the insertion improves any path from the old `node` to another. If so, `row` gets
    /// its new probabilities. Such a path leaves the new links last at some old terminal.
    fn improve(&self, node: usize, table: &[Vec<f64>], row: &mut [f64]) -> bool {
        let mut is_improved = false;
        for (&terminal, after) in self.old.iter().zip(&self.to_old) {
            if after[node] > table[node][terminal] {
                if !std::mem::replace(&mut is_improved, true) {
                    row.copy_from_slice(&table[node]);
                }
                relax(row, after[node], &table[terminal]);
            }
        }
        is_improved
    }
}

/// Raises each probability in `row` to that of going by way of one node.
fn relax(row: &mut [f64], to_node: f64, onward: &[f64]) {
    for (best, &onward) in row.iter_mut().zip(onward) {
        let by_node = to_node * onward;
        *best = if by_node > *best { by_node } else { *best };
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// Each node's links, as the other end and the distance.
type Neighbours = Vec<Vec<(usize, f64)>>;

/// The table of probabilities, by Dijkstra's algorithm from every node. Short searches first drop
/// the links that have a shorter way round, which are most of them.
fn all_pairs(graph: &CoreGraph, watch: &Watch) -> Result<Vec<Vec<f64>>> {
    let nodes = graph.weights().len();
    let dispersal = graph.dispersal();
    let mut all: Neighbours = memory::collect((0..nodes).map(|_| Vec::new()))?;
    for (a, b, distance) in graph.links().filter(|link| link.2 <= dispersal.range()) {
        memory::push(&mut all[a], (b, distance))?;
        memory::push(&mut all[b], (a, distance))?;
    }
    watch.stage(2 * nodes as u64);
    let mut needed: Neighbours = memory::collect((0..nodes).map(|_| Vec::new()))?;
    parallel::for_each(&mut needed, |node, links| {
        let distances = dijkstra(&all, node, dispersal.range())?;
        *links =
            memory::collect(all[node].iter().copied().filter(|&(to, own)| own <= distances[to]))?;
        watch.count(1)
    })?;
    let mut table = memory::collect((0..nodes).map(|_| Vec::new()))?;
    parallel::for_each(&mut table, |node, row| {
        *row = dijkstra(&needed, node, f64::INFINITY)?;
        row.iter_mut().for_each(|entry| *entry = dispersal.probability_at(*entry));
        watch.count(1)
    })?;
    make_symmetric(&mut table);
    Ok(table)
}

/// A path may round differently from its two ends, which would look like an improvement.
fn make_symmetric(table: &mut [Vec<f64>]) {
    for a in 0..table.len() {
        let (earlier, rest) = table.split_at_mut(a);
        rest[0].iter_mut().zip(earlier).for_each(|(entry, row)| *entry = row[a]);
    }
}

/// The distance from `source` to each node. Those beyond `limit` may be too great.
fn dijkstra(neighbours: &Neighbours, source: usize, limit: f64) -> Result<Vec<f64>> {
    let mut distances = memory::collect(neighbours.iter().map(|_| f64::INFINITY))?;
    let mut queue = MinHeap::default();
    distances[source] = 0.0;
    queue.push(0.0, source as u64)?;
    while let Some((distance, node)) = queue.pop(limit) {
        if distance > distances[node as usize] {
            continue;
        }
        for &(to, length) in &neighbours[node as usize] {
            if distance + length < distances[to] {
                distances[to] = distance + length;
                queue.push(distances[to], to as u64)?;
            }
        }
    }
    Ok(distances)
}
