//! The state of one thread's least-cost search, which is its distance table and open list, and edge
//! relaxation on that state.

use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::Heuristic;
use super::jump_table::BlockedMoves;
use super::lane_order::lane_index;
use super::open_list::OpenList;
use crate::graph::MinHeap;
use crate::grid::Cell;
use crate::terrain::Buffer;
use crate::{Result, memory};

/// A parallel search divides the map among threads in squares of this many cells a side.
pub(super) const SQUARE_SIDE: usize = 128;

pub(super) struct SearchState {
    pub table: DistanceTable,
    /// The queued tiles, if the graph is swept.
    pub open_list: OpenList,
    /// The queued cells, if it is not. An item is 64 times the tile's slot in `table`, plus the
    /// cell's lane index.
    pub queue: MinHeap,
    /// The tests of sight for the latest stencil whose jumps were swept near a wall.
    pub blocked: Option<Box<BlockedMoves>>,
    /// In a parallel search, the totals offered to cells in other squares, which are yet to be
    /// delivered.
    pub outbox: Option<Vec<(Cell, f64)>>,
}

impl Buffer for SearchState {}

impl SearchState {
    pub fn new(graph: &Graph) -> Result<Self> {
        let table = DistanceTable::new(graph.layout)?;
        Ok(Self {
            table,
            queue: MinHeap::default(),
            open_list: OpenList::new(&graph.layout)?,
            blocked: None,
            outbox: None,
        })
    }

    pub fn clear(&mut self) {
        self.table.clear();
        self.queue.clear();
        self.open_list.clear();
    }

    /// Lowers the total of `cell` to `total` and queues it, if that is an improvement and its key
    /// is within the limit. The cell must be ground. `is_swept` comes from the graph.
    #[inline(always)]
    pub fn relax(
        &mut self,
        is_swept: bool,
        heuristic: &Heuristic,
        cell: Cell,
        total: f64,
    ) -> Result<()> {
        if total >= self.table.get(cell) {
            return Ok(());
        }
        let key = heuristic.key(cell, total);
        if key > heuristic.limit {
            return Ok(());
        }
        let tile = self.table.layout.tile(cell);
        let slot = self.table.slot_of(tile.index)?;
        self.table.blocks[slot][lane_index(cell)] = total;
        if is_swept {
            self.open_list.push(cell, tile.bits, key)
        } else {
            self.queue.push(key, slot as u64 * 64 + lane_index(cell) as u64)
        }
    }

    /// Relaxes a single step into another tile, or puts it in the outbox if another thread may own
    /// that tile.
    pub fn relax_across(
        &mut self,
        heuristic: &Heuristic,
        from: Cell,
        to: Cell,
        total: f64,
    ) -> Result<()> {
        match self.outbox_between(from, to) {
            Some(outbox) => memory::push(outbox, (to, total)),
            None => self.relax(true, heuristic, to, total),
        }
    }

    /// The outbox, if this is a parallel search and the two cells lie in different squares.
    #[inline(always)]
    pub fn outbox_between(&mut self, a: Cell, b: Cell) -> Option<&mut Vec<(Cell, f64)>> {
        self.outbox.as_mut().filter(|_| (a.row ^ b.row) | (a.col ^ b.col) >= SQUARE_SIDE)
    }
}
