//! The directed acyclic graph of the moves that may lie on a best route to one goal. The
//! `dag_builder` makes it from the totals of a search *from* that goal.
//!
//! Those totals are added up from the goal, but a route's cost is defined from its start, and the
//! last digits differ. So the graph keeps every move that is within rounding of a best route, and
//! the costs are added up again along it, in topological order, for many starts at once as the
//! lanes of a vector. The least of those sums is what Dijkstra's algorithm gives, bit for bit.

use super::backtrace::GuideLine;
use super::graph::Graph;
use super::values::INF;
use crate::cpu::on_cpu;
use crate::geometry::Metric;
use crate::grid::Cell;
use crate::{Result, memory};

/// How many starts are added up at once. Starts that lie close together share most of their moves.
const LANES: usize = 64;

/// The number of the goal's node. Every edge leads to a lower number, and no node has 0.
pub(super) const GOAL: u32 = 1;

#[derive(Clone, Copy)]
pub(super) struct Edge<To = u32> {
    pub to: To,
    pub cost: f64,
    /// Whether a traced route may take it. That allows less rounding than being in the graph.
    pub is_tight: bool,
}

impl Edge<Cell> {
    #[inline(always)]
    pub fn to_node(self, number: u32) -> Edge {
        Edge { to: number, cost: self.cost, is_tight: self.is_tight }
    }
}

#[derive(Clone, Copy)]
struct Node {
    cell: [u32; 2],
    /// Its edges end here, and begin where those of the node before it end.
    end: usize,
}

pub(super) struct RouteDag {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl RouteDag {
    pub fn new(goal: Cell) -> Self {
        let goal = Node { cell: [goal.row as u32, goal.col as u32], end: 0 };
        Self { nodes: vec![goal; 2], edges: Vec::new() }
    }

    /// Adds a node, and returns its number.
    #[inline(always)]
    pub fn push(&mut self, cell: Cell, mut edges: impl Iterator<Item = Edge>) -> Result<u32> {
        edges.try_for_each(|edge| memory::push(&mut self.edges, edge))?;
        let cell = [cell.row as u32, cell.col as u32];
        memory::push(&mut self.nodes, Node { cell, end: self.edges.len() })?;
        Ok(self.nodes.len() as u32 - 1)
    }

    #[inline(always)]
    fn edges(&self, number: usize) -> &[Edge] {
        &self.edges[self.nodes[number - 1].end..self.nodes[number].end]
    }

    #[inline(always)]
    pub fn cell(&self, number: u32) -> Cell {
        let [row, col] = self.nodes[number as usize].cell;
        Cell::new(row as usize, col as usize)
    }

    /// A best route from the node `start`. Among ties it keeps near the straight line.
    pub fn path(&self, start: u32) -> Result<Vec<Cell>> {
        let guide = GuideLine { from: self.cell(start), to: self.cell(GOAL) };
        let mut path = Vec::new();
        let moves = Metric::Chebyshev.key_between(guide.from, guide.to) as usize;
        memory::reserve(&mut path, moves + 1)?;
        let mut number = start;
        loop {
            memory::push(&mut path, self.cell(number))?;
            if number == GOAL {
                return Ok(path);
            }
            // Every total came from a move, so some edge is tight.
            let mut best = (u64::MAX, GOAL);
            for edge in self.edges(number as usize) {
                let stray = if edge.is_tight { guide.stray(self.cell(edge.to)) } else { u64::MAX };
                best = std::hint::select_unpredictable(stray < best.0, (stray, edge.to), best);
            }
            number = best.1;
        }
    }

    /// The least cost from each of the nodes `starts`, added up from there.
    pub fn costs(&self, graph: &Graph, starts: &[u32]) -> Result<Vec<f64>> {
        let len = starts.iter().max().map_or(0, |&last| last as usize + 1);
        let mut front = Front {
            is_live: memory::zeroed(len.div_ceil(64))?,
            slots: memory::zeroed(len)?,
            sums: Vec::new(),
            free: Vec::new(),
        };
        let mut costs = Vec::new();
        memory::reserve(&mut costs, starts.len())?;
        for starts in starts.chunks(LANES) {
            graph.terrain.watch().check()?;
            let sums = on_cpu!(graph.cpu, _ => self.add_up(starts, &mut front))?;
            costs.extend_from_slice(&sums[..starts.len()]);
        }
        Ok(costs)
    }

    #[inline(always)]
    fn add_up(&self, starts: &[u32], front: &mut Front) -> Result<[f64; LANES]> {
        for (lane, &start) in starts.iter().enumerate() {
            let mut sums = [INF; LANES];
            sums[lane] = 0.0;
            front.relax(start, &sums, 0.0)?;
        }
        let mut word = front.is_live.len() - 1;
        loop {
            while front.is_live[word] == 0 {
                word -= 1;
            }
            let number = 64 * word + front.is_live[word].ilog2() as usize;
            let sums = front.take(number)?;
            if number == GOAL as usize {
                return Ok(sums);
            }
            for edge in self.edges(number) {
                front.relax(edge.to, &sums, edge.cost)?;
            }
        }
    }
}

/// The nodes that the sums have reached and not yet left. Only they take a slot for their sums.
struct Front {
    /// A bit for each node.
    is_live: Vec<u64>,
    slots: Vec<u32>,
    sums: Vec<[f64; LANES]>,
    free: Vec<u32>,
}

impl Front {
    #[inline(always)]
    fn relax(&mut self, number: u32, before: &[f64; LANES], cost: f64) -> Result<()> {
        let number = number as usize;
        let bit = 1 << (number % 64);
        if self.is_live[number / 64] & bit != 0 {
            for (sum, before) in self.sums[self.slots[number] as usize].iter_mut().zip(before) {
                *sum = if before + cost < *sum { before + cost } else { *sum };
            }
            return Ok(());
        }
        self.is_live[number / 64] |= bit;
        let slot = self.free.pop().unwrap_or(self.sums.len() as u32);
        if slot as usize == self.sums.len() {
            memory::push(&mut self.sums, [INF; LANES])?;
        }
        self.slots[number] = slot;
        for (sum, before) in self.sums[slot as usize].iter_mut().zip(before) {
            *sum = before + cost;
        }
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, number: usize) -> Result<[f64; LANES]> {
        self.is_live[number / 64] ^= 1 << (number % 64);
        memory::push(&mut self.free, self.slots[number])?;
        Ok(self.sums[self.slots[number] as usize])
    }
}
