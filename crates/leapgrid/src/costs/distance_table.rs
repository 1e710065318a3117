//! The distance table of a least-cost search: each cell's *total*, the least cost from a start
//! found so far (A*'s `g`).
//!
//! Storage is allocated only for the 8×8 tiles that are reached, so clearing the table costs as
//! little as the search did.

use super::lane_order::{TileValues, column, lane_index};
use super::values::INF;
use crate::grid::{Cell, Layout};
use crate::{Result, memory};

/// Allocators grow a buffer of up to this many tiles by copying it. A larger buffer is not kept for
/// the next search.
const LARGE: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct DistanceTable {
    pub layout: Layout,
    /// Each tile's index, or slot, in `blocks`. All unreached tiles share slot 0, which is all
    /// infinity.
    slots: Vec<u32>,
    pub blocks: Vec<TileValues>,
    /// The tile index for each slot.
    pub tiles: Vec<u32>,
}

impl DistanceTable {
    pub fn new(layout: Layout) -> Result<Self> {
        let slots = memory::zeroed(layout.len())?;
        Ok(Self { layout, slots, blocks: vec![[INF; 64]], tiles: vec![0] })
    }

    /// Resets all totals to infinity, in time proportional to the tiles reached.
    pub fn clear(&mut self) {
        self.tiles.drain(1..).for_each(|tile| self.slots[tile as usize] = 0);
        if self.blocks.len() > LARGE {
            self.blocks = Vec::new();
        }
        self.blocks.resize(1, [INF; 64]);
    }

    pub fn holds(&self, tile: usize) -> bool {
        self.slots[tile] != 0
    }

    #[inline(always)]
    pub fn block(&self, tile: usize) -> &TileValues {
        &self.blocks[self.slots[tile] as usize]
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> f64 {
        self.block(self.layout.tile(cell).index)[lane_index(cell)]
    }

    /// The totals of the 3×3 cells centred on `cell`, in reading order.
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> [f64; 9] {
        // Count from one tile above and left of the map, so that no coordinate is negative.
        let origin = self.layout.index(0, 0) - self.layout.stride - 1;
        let mut totals = [INF; 9];
        for (at, total) in totals.iter_mut().enumerate() {
            let other = Cell::new(cell.row + 7 + at / 3, cell.col + 7 + at % 3);
            let tile = origin + other.row / 8 * self.layout.stride + other.col / 8;
            *total = self.block(tile)[lane_index(other)];
        }
        totals
    }

    /// The index of a cell's total among those of all the blocks.
    #[inline(always)]
    pub fn index_of(&self, cell: Cell) -> usize {
        64 * self.slots[self.layout.tile(cell).index] as usize + lane_index(cell)
    }

    /// The slot of `tile`, which is allocated if the tile had none.
    #[inline(always)]
    pub fn slot_of(&mut self, tile: usize) -> Result<usize> {
        if self.slots[tile] == 0 {
            self.add(tile)?;
        }
        Ok(self.slots[tile] as usize)
    }

    fn add(&mut self, tile: usize) -> Result<()> {
        if self.blocks.len() == LARGE / 32 {
            // Reserve a large buffer at once, to avoid repeated copying. Pages that are never
            // written take no memory.
            memory::reserve(&mut self.blocks, LARGE.min(self.slots.len()))?;
        }
        memory::push(&mut self.blocks, [INF; 64])?;
        memory::push(&mut self.tiles, tile as u32)?;
        self.slots[tile] = self.tiles.len() as u32 - 1;
        Ok(())
    }

    /// The top left cell of the tile in `slot`.
    #[inline(always)]
    pub fn corner(&self, slot: usize) -> Cell {
        let (row, col) = self.layout.position(self.tiles[slot] as usize);
        Cell::new(row * 8, col * 8)
    }

    /// The cell at a [`lane_index`] of the tile in `slot`.
    #[inline(always)]
    pub fn cell(&self, slot: usize, lane_index: usize) -> Cell {
        let corner = self.corner(slot);
        Cell::new(corner.row + lane_index / 8, corner.col + column(lane_index))
    }
}
