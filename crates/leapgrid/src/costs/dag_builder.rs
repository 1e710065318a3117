//! Builds a `route_dag` by depth-first search on the totals of a search from the goal. Nodes are
//! numbered in post-order, which is topological, in time linear in the moves of their cells.
//!
//! The free moves across a *plateau* of cost 0 would form cycles. So each of its cells keeps only
//! the first move of the shortest way to an exit, by Dijkstra's algorithm on length. Every exit has
//! a free edge to one *hub* with all the moves off the plateau, so that the sums miss no route.

use super::backtrace::is_tight;
use super::descent::moves_within;
use super::distance_table::DistanceTable;
use super::graph::{Graph, length};
use super::heuristic::TIE;
use super::route_dag::{Edge, GOAL, RouteDag};
use super::values::INF;
use crate::geometry::Shadowcaster;
use crate::graph::MinHeap;
use crate::grid::Cell;
use crate::{Result, memory};

/// The number of a cell that has no node yet.
const UNSEEN: u32 = 0;
/// The number of a cell from which a best route may take a move that is not free, and yet is lost
/// in rounding. The totals put such moves in no order.
const UNORDERED: u32 = u32::MAX;

/// A cell, or the plateau around it, on the stack of the depth-first search.
struct Frame {
    cell: Cell,
    /// The index among the pending edges of its first, and of the next to be followed.
    first: usize,
    next: usize,
    /// Whether all those edges lead to lower totals.
    descends: bool,
    /// For a plateau: each cell that has a tight edge, with that edge's index.
    exits: Option<Vec<(Cell, usize)>>,
}

pub(super) struct DagBuilder<'a> {
    graph: &'a Graph,
    table: &'a DistanceTable,
    /// How much a move may add to a route and still be kept.
    tolerance: f64,
    /// Each cell's number, at the same index as its total in the table.
    numbers: Vec<u32>,
    /// Likewise, 1 plus the length of its way off a plateau. It is 0 until the cell is found to lie
    /// on one.
    lengths: Vec<f64>,
    frames: Vec<Frame>,
    /// The edges of all the frames.
    pending: Vec<Edge<Cell>>,
    caster: Shadowcaster,
    pub dag: RouteDag,
}

impl<'a> DagBuilder<'a> {
    /// `table` has the totals from `goal`, and no start that is to be added has more than `most`.
    /// `None` if the table has too many cells to be numbered.
    pub fn new(
        graph: &'a Graph,
        table: &'a DistanceTable,
        goal: Cell,
        most: f64,
    ) -> Result<Option<Self>> {
        let cells = 64 * table.blocks.len();
        if cells > UNORDERED as usize / 4 {
            return Ok(None);
        }
        // Each move of a route may round its sum by half a unit in the last place. That counts
        // twice for this route, and twice for the one that it is compared with.
        let least_cost = graph.costs.span().map_or(0.0, |span| span.0);
        let moves = (cells as f64).min(most / least_cost + 2.0);
        let mut numbers = memory::zeroed(cells)?;
        numbers[table.index_of(goal)] = GOAL;
        Ok(Some(Self {
            graph,
            table,
            tolerance: 4.0 * f64::EPSILON * moves * most,
            numbers,
            lengths: Vec::new(),
            frames: Vec::new(),
            pending: Vec::new(),
            caster: Shadowcaster::default(),
            dag: RouteDag::new(goal),
        }))
    }

    /// Adds the routes from `start`, which has this `total`, and returns its number unless they are
    /// in no order. The search need not have entered the start itself.
    pub fn add(&mut self, start: Cell, total: f64) -> Result<Option<u32>> {
        let mut number = self.number(start);
        if number == UNSEEN {
            self.open(start, total)?;
        }
        while let Some(frame) = self.frames.last_mut() {
            match self.pending.get(frame.next) {
                Some(&Edge { to, .. }) if frame.descends => {
                    frame.next += 1;
                    if self.number(to) == UNSEEN {
                        self.open(to, self.table.get(to))?;
                    }
                }
                _ => number = self.close()?,
            }
        }
        Ok((number != UNORDERED).then_some(number))
    }

    #[inline(always)]
    fn number(&self, cell: Cell) -> u32 {
        self.numbers[self.table.index_of(cell)]
    }

    /// Pushes `cell` on the stack with its edges, or its whole plateau if it has a free move.
    fn open(&mut self, cell: Cell, total: f64) -> Result<()> {
        let first = self.pending.len();
        let mut level = Vec::new();
        let descends = self.push_edges(cell, total, &mut level)?;
        let mut frame = Frame { cell, first, next: first, descends, exits: None };
        if !level.is_empty() {
            self.pending.truncate(first);
            self.flood(&mut frame, total)?;
        }
        memory::push(&mut self.frames, frame)
    }

    /// Adds the edges of `cell` to the pending ones, and returns whether all lead to lower totals.
    /// The cells that its free moves lead to go to `level` instead.
    fn push_edges(&mut self, cell: Cell, total: f64, level: &mut Vec<Cell>) -> Result<bool> {
        let Self { graph, table, pending, caster, .. } = self;
        // No move leads to a start that the search has not entered, so it lies on no cycle.
        let is_entered = table.get(cell) < INF;
        let mut descends = true;
        moves_within(
            graph,
            table,
            cell,
            total + self.tolerance,
            caster,
            #[inline(always)]
            |to, rest, cost| {
                if cost == 0.0 && is_entered {
                    return memory::push(level, to);
                }
                descends &= rest < total || !is_entered;
                let is_tight = is_tight(rest, cost, total, TIE);
                memory::push(pending, Edge { to, cost, is_tight })
            },
        )?;
        Ok(descends)
    }

    /// Finds the plateau of a frame's cell, with its edges and its exits.
    fn flood(&mut self, frame: &mut Frame, total: f64) -> Result<()> {
        if self.lengths.is_empty() {
            self.lengths = memory::zeroed(self.numbers.len())?;
        }
        // A plateau that was flooded before and has no numbers is in no order.
        frame.descends = self.lengths[self.table.index_of(frame.cell)] == 0.0;
        let mut exits = Vec::new();
        let mut level = vec![frame.cell];
        let mut open = Vec::new();
        loop {
            for cell in level.drain(..) {
                let length = &mut self.lengths[self.table.index_of(cell)];
                if *length == 0.0 {
                    *length = INF;
                    memory::push(&mut open, cell)?;
                }
            }
            let Some(cell) = open.pop() else { break };
            self.graph.terrain.watch().check()?;
            let first = self.pending.len();
            frame.descends &= self.push_edges(cell, total, &mut level)?;
            if let Some(edge) = (first..self.pending.len()).find(|&at| self.pending[at].is_tight) {
                memory::push(&mut exits, (cell, edge))?;
            }
        }
        frame.exits = Some(exits);
        Ok(())
    }

    /// Pops a frame whose edges have been followed, numbers its cells, and returns its own cell's.
    fn close(&mut self) -> Result<u32> {
        let Frame { cell, first, descends, exits, .. } =
            self.frames.pop().expect("a frame is open");
        let Self { table, numbers, pending, .. } = self;
        let edges =
            pending[first..].iter().map(|edge| edge.to_node(numbers[table.index_of(edge.to)]));
        let mut number = UNORDERED;
        if descends && edges.clone().all(|edge| edge.to != UNORDERED) {
            number = self.dag.push(cell, edges)?;
            if let Some(exits) = exits {
                self.number_plateau(self.table.get(cell), number, &exits)?;
                number = self.number(cell);
            }
        }
        self.pending.truncate(first);
        if self.table.get(cell) < INF {
            self.numbers[self.table.index_of(cell)] = number;
        }
        if number.is_multiple_of(1024) {
            self.graph.terrain.watch().check()?;
        }
        Ok(number)
    }

    /// Numbers the cells of a plateau with this `total`, from its `exits` inwards.
    fn number_plateau(&mut self, total: f64, hub: u32, exits: &[(Cell, usize)]) -> Result<()> {
        let mut queue = MinHeap::default();
        // Only the goal's plateau has the total 0, and the goal is then its one exit.
        if total == 0.0 {
            self.settle(self.dag.cell(GOAL), GOAL, 1.0, &mut queue)?;
        }
        for &(cell, edge) in exits {
            let edge = self.pending[edge].to_node(self.number(self.pending[edge].to));
            let to_hub = Edge { to: hub, cost: 0.0, is_tight: false };
            let number = self.dag.push(cell, [edge, to_hub].into_iter())?;
            self.settle(cell, number, 1.0, &mut queue)?;
        }
        while let Some((walked, item)) = queue.pop(INF) {
            let index = (item >> 32) as usize;
            if self.numbers[index] == UNSEEN {
                self.graph.terrain.watch().check()?;
                let cell = self.table.cell(index / 64, index % 64);
                let edge = Edge { to: item as u32, cost: 0.0, is_tight: true };
                let number = self.dag.push(cell, [edge].into_iter())?;
                self.settle(cell, number, walked, &mut queue)?;
            }
        }
        Ok(())
    }

    /// Gives a cell of a plateau its number, and queues those that its free moves lead to. An item
    /// of `queue` is a cell's index, followed by the number of the next cell on its way.
    fn settle(&mut self, cell: Cell, number: u32, walked: f64, queue: &mut MinHeap) -> Result<()> {
        let Self { graph, table, numbers, lengths, caster, .. } = self;
        numbers[table.index_of(cell)] = number;
        moves_within(graph, table, cell, table.get(cell), caster, |to, _, cost| {
            let index = table.index_of(to);
            let further = walked + length(cell, to);
            if cost > 0.0 || further >= lengths[index] {
                return Ok(());
            }
            lengths[index] = further;
            queue.push(further, (index as u64) << 32 | u64::from(number))
        })
    }
}
