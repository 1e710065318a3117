//! The open list of the least-cost search: a two-level priority queue of tiles (8×8 cells).
//!
//! Strict priority order would jump all over the frontier, and miss the cache at every tile. So a
//! binary heap orders *chunks* of 8×8 tiles by their best key, and the search takes several tiles
//! from one chunk before it moves on. The order is therefore approximate. That is safe because the
//! search is label-correcting: a tile is queued again whenever one of its costs falls.

use super::values::INF;
use crate::graph::MinHeap;
use crate::grid::{Cell, Layout, set_bits};
use crate::{Result, memory};

/// The side of a chunk, in cells.
const SIDE: usize = 64;

#[derive(Clone, Copy)]
struct Chunk {
    /// Its top left cell.
    corner: Cell,
    /// Its key in the heap, or infinity if it is not there. Heap entries with another key are
    /// stale.
    key: f64,
    /// Its queued tiles, one bit each.
    waiting: u64,
    /// For each queued tile, its least key, and the cells whose totals fell.
    keys: [f64; 64],
    lowered: [u64; 64],
}

impl Chunk {
    /// The least key of a queued tile, and that tile.
    #[inline(always)]
    fn first(&self) -> (f64, usize) {
        let mut first = (INF, 0);
        for tile in set_bits(self.waiting) {
            first = std::hint::select_unpredictable(
                self.keys[tile] < first.0,
                (self.keys[tile], tile),
                first,
            );
        }
        first
    }

    #[inline(always)]
    fn take(&mut self, tile: usize) -> (Cell, u64) {
        self.waiting ^= 1 << tile;
        self.keys[tile] = INF;
        let corner = Cell::new(self.corner.row + tile / 8 * 8, self.corner.col + tile % 8 * 8);
        (corner, std::mem::take(&mut self.lowered[tile]))
    }
}

pub(super) struct OpenList {
    across: usize,
    /// For each chunk of the map, 1 + its index in `chunks`, or 0 if it was never used.
    slots: Vec<u32>,
    chunks: Vec<Chunk>,
    queue: MinHeap,
    /// The chunk being worked on, and a countdown of the tiles that may still be taken from it.
    current: usize,
    stay: usize,
    waiting: usize,
}

impl OpenList {
    pub fn new(layout: &Layout) -> Result<Self> {
        let across = layout.cols.div_ceil(8);
        let slots = memory::zeroed(layout.rows.div_ceil(8) * across)?;
        Ok(Self {
            across,
            slots,
            chunks: Vec::new(),
            queue: MinHeap::default(),
            current: 0,
            stay: 0,
            waiting: 0,
        })
    }

    pub fn clear(&mut self) {
        for Chunk { corner, .. } in self.chunks.drain(..) {
            self.slots[corner.row / SIDE * self.across + corner.col / SIDE] = 0;
        }
        self.queue.clear();
        (self.stay, self.waiting) = (0, 0);
    }

    /// How many tiles are queued.
    pub fn len(&self) -> usize {
        self.waiting
    }

    /// Queues the tile that holds `cell`, or lowers its key. `lowered` has the tile's cells whose
    /// totals fell.
    #[inline(always)]
    pub fn push(&mut self, cell: Cell, lowered: u64, key: f64) -> Result<()> {
        let index = cell.row / SIDE * self.across + cell.col / SIDE;
        if self.slots[index] == 0 {
            self.add_chunk(index, cell)?;
        }
        let slot = self.slots[index] as usize - 1;
        let tile = cell.row / 8 % 8 * 8 + cell.col / 8 % 8;
        let chunk = &mut self.chunks[slot];
        self.waiting += (!chunk.waiting >> tile & 1) as usize;
        chunk.waiting |= 1 << tile;
        chunk.lowered[tile] |= lowered;
        chunk.keys[tile] = if key < chunk.keys[tile] { key } else { chunk.keys[tile] };
        if key < chunk.key {
            chunk.key = key;
            self.queue.push(key, slot as u64)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn add_chunk(&mut self, index: usize, cell: Cell) -> Result<()> {
        let corner = Cell::new(cell.row / SIDE * SIDE, cell.col / SIDE * SIDE);
        let chunk = Chunk { corner, key: INF, waiting: 0, keys: [INF; 64], lowered: [0; 64] };
        memory::push(&mut self.chunks, chunk)?;
        self.slots[index] = self.chunks.len() as u32;
        Ok(())
    }

    /// Removes the next tile whose key is at most `limit`, and returns its top left cell and the
    /// cells whose totals fell. Up to `stay` tiles in a row come from one chunk.
    #[inline(always)]
    pub fn pop(&mut self, limit: f64, stay: usize) -> Result<Option<(Cell, u64)>> {
        loop {
            if self.stay > 0 {
                self.stay -= 1;
                let chunk = &mut self.chunks[self.current];
                let (key, tile) = chunk.first();
                if self.stay > 0 && key < INF && key <= limit {
                    self.waiting -= 1;
                    return Ok(Some(chunk.take(tile)));
                }
                (chunk.key, self.stay) = (key, 0);
                if key < INF {
                    self.queue.push(key, self.current as u64)?;
                }
            }
            let Some((key, slot)) = self.queue.pop(limit) else { return Ok(None) };
            let chunk = &mut self.chunks[slot as usize];
            if chunk.key == key {
                // No key is less than minus infinity, so `push` does not put the chunk back in the
                // heap while it is being worked on.
                chunk.key = -INF;
                (self.current, self.stay) = (slot as usize, stay + 1);
            }
        }
    }
}
