//! Merges the cells that several tiles cover. A value fills another tile's nodata, and two values
//! must be equal.

use leapgrid::memory;

use super::blocks::Window;
use crate::Result;
use crate::formats::bits;
use crate::formats::sample::Sample;
use crate::formats::sink::{Emit, Piece};

/// The cells of one block so far.
pub(super) struct Overlap<T> {
    window: Window,
    values: Vec<T>,
    /// A plane of the cells that have no value yet, in rows of whole words.
    empty: Vec<u64>,
    /// Each tile so far, with a plane of the cells that it was the first to give a value.
    suppliers: Vec<(usize, Vec<u64>)>,
}

/// A cell to which an earlier tile gave another value.
pub(super) struct Conflict<T> {
    pub row: usize,
    pub col: usize,
    pub earlier_tile: usize,
    /// The earlier value and the later one.
    pub values: [T; 2],
}

impl<T: Sample> Overlap<T> {
    pub fn new(window: &Window) -> Result<Self> {
        let Window { rows, cols } = window;
        let per_row = cols.len().div_ceil(64);
        let mut empty = memory::zeroed(rows.len() * per_row)?;
        empty.chunks_mut(per_row).for_each(|row| bits::invert(row, cols.len()));
        let values = memory::zeroed(rows.len() * cols.len())?;
        Ok(Self { window: window.clone(), values, empty, suppliers: Vec::new() })
    }

    /// Adds a piece that lies within the block, but for its cells that have a bit in `nodata`.
    pub fn add(
        &mut self,
        tile: usize,
        piece: &Piece<'_, T>,
        nodata: &[u64],
    ) -> Result<Option<Conflict<T>>> {
        if self.suppliers.last().is_none_or(|(last, _)| *last != tile) {
            memory::push(&mut self.suppliers, (tile, memory::zeroed(self.empty.len())?))?;
        }
        let Window { rows, cols } = &self.window;
        let ((_, supplied), earlier) = self.suppliers.split_last_mut().expect("one was just added");
        let left = piece.first_col - cols.start;
        for row in piece.rows.clone() {
            let known = &mut self.values[(row - rows.start) * cols.len() + left..];
            let first_bit = (row - rows.start) * cols.len().next_multiple_of(64) + left;
            for (index, (&value, known)) in piece.values.iter().zip(known).enumerate() {
                let bit = first_bit + index;
                if bits::get(nodata, index) {
                    continue;
                } else if bits::get(&self.empty, bit) {
                    *known = value;
                    self.empty[bit / 64] &= !(1 << (bit % 64));
                    supplied[bit / 64] |= 1 << (bit % 64);
                } else if *known != value {
                    let supplier = earlier.iter().find(|(_, cells)| bits::get(cells, bit));
                    let (earlier_tile, _) = *supplier.expect("a tile gives each cell once");
                    let col = piece.first_col + index;
                    return Ok(Some(Conflict { row, col, earlier_tile, values: [*known, value] }));
                }
            }
        }
        Ok(None)
    }

    pub fn emit(&self, emit: &mut Emit<'_, T>) -> Result<()> {
        let Window { rows, cols } = &self.window;
        let cells = self.values.chunks(cols.len()).zip(self.empty.chunks(cols.len().div_ceil(64)));
        rows.clone().zip(cells).try_for_each(|(row, (values, masked))| {
            emit(Piece { rows: row..row + 1, first_col: cols.start, step: 1, values, masked })
        })
    }
}
