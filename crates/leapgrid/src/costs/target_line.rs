//! Relaxation of moves into one row or column of a tile other than the one being swept. Both
//! sweeping kernels cross the borders of tiles through this.

use fearless_simd::Simd;

use super::heuristic::Heuristic;
use super::lane_order::{cells_of_lanes, column, lane};
use super::lanes::CostLine;
use super::search_state::SearchState;
use super::values::{INF, Values};
use crate::grid::{Cell, FIRST_COL, set_bits};
use crate::{Result, memory};

/// A row of a tile of 8×8 cells, or a column if `SIDEWAYS`.
#[derive(Clone, Copy)]
pub(super) struct TargetLine<const SIDEWAYS: bool> {
    pub tile: usize,
    /// The tile's top left cell.
    pub corner: Cell,
    /// Which of the tile's eight lines it is.
    pub line: usize,
}

impl<const SIDEWAYS: bool> TargetLine<SIDEWAYS> {
    /// The index among the tile's values of the cell in lane `at`.
    #[inline(always)]
    fn index_of(self, at: usize) -> usize {
        if SIDEWAYS { column(at) * 8 + lane(self.line) } else { self.line % 8 * 8 + at }
    }

    #[inline(always)]
    fn cell_of(self, at: usize) -> Cell {
        let (down, right) =
            if SIDEWAYS { (column(at), self.line) } else { (self.line, column(at)) };
        Cell::new(self.corner.row + down, self.corner.col + right)
    }

    #[inline(always)]
    pub fn totals<S: Simd>(self, simd: S, state: &SearchState) -> CostLine<S> {
        let block = state.table.block(self.tile);
        CostLine::from_lanes(simd, |at| block[self.index_of(at)])
    }

    /// The cells' costs, with infinity in the lanes that are not among `ground`.
    #[inline(always)]
    pub fn costs<S: Simd>(self, simd: S, values: &Values, ground: u8) -> CostLine<S> {
        let mut costs = [CostLine::splat(simd, 0.0)];
        CostLine::read_costs(&mut costs, values, self.corner, |_, at| self.index_of(at));
        costs[0].with_infinity(!ground)
    }

    /// Lowers its `totals` to the `offers` that are less, and queues its tile. If another thread
    /// may own it, they go to the outbox. `from` is a cell of the tile that makes the offers.
    #[inline(always)]
    pub fn relax<S: Simd>(
        self,
        state: &mut SearchState,
        heuristic: &Heuristic,
        from: Cell,
        totals: CostLine<S>,
        offers: CostLine<S>,
    ) -> Result<()> {
        let gains = offers.below(totals);
        if gains == 0 {
            return Ok(());
        }
        let totals = offers.min(totals).lanes();
        let gained = set_bits(gains.into()).map(|at| (self.cell_of(at), totals[at]));
        if let Some(outbox) = state.outbox_between(from, self.corner) {
            return gained.into_iter().try_for_each(|offer| memory::push(outbox, offer));
        }
        let mut key = offers.with_infinity(!gains).least();
        if heuristic.has_estimate() {
            key = INF;
            for (cell, total) in gained {
                let own = heuristic.key(cell, total);
                key = if own < key { own } else { key };
            }
        }
        if key > heuristic.limit {
            return Ok(());
        }
        let slot = state.table.slot_of(self.tile)?;
        let block = &mut state.table.blocks[slot];
        for (at, total) in totals.into_iter().enumerate() {
            block[self.index_of(at)] = total;
        }
        let cells = cells_of_lanes(gains.into());
        let lowered = if SIDEWAYS { upright(cells) << self.line } else { cells << (8 * self.line) };
        state.open_list.push(self.corner, lowered, key)
    }
}

/// Turns cells of a tile's first row into those of its first column.
#[inline(always)]
fn upright(row: u64) -> u64 {
    let spread = row.wrapping_mul(FIRST_COL) & 0x8040_2010_0804_0201;
    (spread + 0x7f * FIRST_COL) >> 7 & FIRST_COL
}
