//! Finds the next cell of a set along a row or a column, 64 cells at a time.

use crate::grid::{Cell, Layout, Mask};
use crate::{Result, memory};

/// A step, in rows down and columns right.
pub(super) type Direction = (isize, isize);

/// A set of cells by rows, inside a border of cells that are all in the set. A ray therefore needs
/// no test for the map's edge.
pub(super) struct Bordered {
    /// A word and a row of ones, then each row padded with ones, and another row of ones. One row's
    /// padding is also the next one's left border.
    words: Vec<u64>,
    bits_per_row: usize,
}

impl Bordered {
    pub fn new(mask: &Mask) -> Result<Self> {
        let per_row = mask.cols() / 64 + 1;
        let len = 1 + (mask.rows() + 2) * per_row;
        let mut words = memory::collect(std::iter::repeat_n(u64::MAX, len))?;
        for (row, padded) in (0..mask.rows()).zip(words[1 + per_row..].chunks_mut(per_row)) {
            padded[..mask.row(row).len()].copy_from_slice(mask.row(row));
            padded[per_row - 1] |= u64::MAX << (mask.cols() % 64);
        }
        Ok(Self { words, bits_per_row: 64 * per_row })
    }

    /// The bit of a cell of the map or its border, where a row or column of -1 has wrapped round.
    #[inline(always)]
    fn bit(&self, cell: Cell) -> usize {
        (64 + cell.row.wrapping_add(1) * self.bits_per_row).wrapping_add(cell.col)
    }

    /// Whether a cell of the map or its border is in the set.
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        let bit = self.bit(cell);
        self.words[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// How many steps of `dx`, which is 1 or -1, lead from a cell of the map to the next in the set,
    /// if there is one within `most`.
    #[inline(always)]
    fn ray(&self, from: Cell, dx: isize, most: usize) -> Option<usize> {
        let from = self.bit(from);
        let mut steps = 1;
        loop {
            let bit = from.wrapping_add_signed(dx * steps as isize);
            let word = self.words[bit / 64];
            let (ahead, rest_of_word) = match dx {
                1 => (word >> (bit % 64), 64 - bit % 64),
                _ => (word << (63 - bit % 64), bit % 64 + 1),
            };
            if ahead != 0 {
                let clear = if dx == 1 { ahead.trailing_zeros() } else { ahead.leading_zeros() };
                return Some(steps + clear as usize).filter(|&steps| steps <= most);
            }
            steps += rest_of_word;
            if steps > most {
                return None;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

/// The cells at which rays stop, stored both by rows and by columns. The border is among them.
pub(super) struct Stops {
    by_rows: Bordered,
    /// The transpose of `by_rows`.
    by_cols: Bordered,
}

impl Stops {
    pub fn new(by_rows: &Mask) -> Result<Self> {
        let mut by_cols = Mask::new(by_rows.cols(), by_rows.rows())?;
        let layout = Layout::of(by_rows);
        layout.split(by_rows, |tile| {
            let (row, col) = layout.position(tile.index);
            let columns = (8 * col..by_rows.cols()).zip(transpose(tile.bits).to_le_bytes());
            for (col, cells) in columns {
                by_cols.row_mut(col)[row / 8] |= u64::from(cells) << (row % 8 * 8);
            }
        });
        Ok(Self { by_rows: Bordered::new(by_rows)?, by_cols: Bordered::new(&by_cols)? })
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.by_rows.contains(cell)
    }

    /// How many steps along a row or a column lead from `from` to the first stop, if there is one
    /// within `most`.
    #[inline(always)]
    pub fn ray(&self, from: Cell, direction: Direction, most: usize) -> Option<usize> {
        match direction {
            (0, dx) => self.by_rows.ray(from, dx, most),
            (dy, _) => self.by_cols.ray(Cell::new(from.col, from.row), dy, most),
        }
    }

    pub fn bytes(&self) -> usize {
        self.by_rows.bytes() + self.by_cols.bytes()
    }
}

/// Transposes a tile of 8×8 bits, by swapping ever larger blocks across its diagonal.
fn transpose(mut bits: u64) -> u64 {
    for (shift, blocks) in [(7, 0x00aa_00aa_00aa_00aa), (14, 0xcccc_0000_cccc), (28, 0xf0f0_f0f0)] {
        let swap = (bits ^ bits >> shift) & blocks;
        bits ^= swap | swap << shift;
    }
    bits
}
