//! Finds the next cell of a set along a row or a column, 64 cells at a time.

use crate::Result;
use crate::grid::{Cell, Layout, Mask};

/// A set of cells, stored both by rows and by columns.
pub(super) struct Stops {
    by_rows: Mask,
    /// The transpose of `by_rows`.
    by_cols: Mask,
}

impl Stops {
    pub fn new(by_rows: Mask) -> Result<Self> {
        let mut by_cols = Mask::new(by_rows.cols(), by_rows.rows())?;
        let layout = Layout::of(&by_rows);
        layout.split(&by_rows, |tile| {
            let (row, col) = layout.position(tile.index);
            let columns = (8 * col..by_rows.cols()).zip(transpose(tile.bits).to_le_bytes());
            for (col, cells) in columns {
                by_cols.row_mut(col)[row / 8] |= u64::from(cells) << (row % 8 * 8);
            }
        });
        Ok(Self { by_rows, by_cols })
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.by_rows.contains(cell)
    }

    /// How many steps of `dx`, which is 1 or -1, lead from `from` to the first stop, if there is
    /// one within `most`. That many steps must stay on the map.
    #[inline(always)]
    pub fn along_row(&self, from: Cell, dx: isize, most: usize) -> Option<usize> {
        first_set(self.by_rows.row(from.row), from.col, dx, most)
    }

    /// As [`along_row`](Self::along_row), by steps of `dy`.
    #[inline(always)]
    pub fn along_col(&self, from: Cell, dy: isize, most: usize) -> Option<usize> {
        first_set(self.by_cols.row(from.col), from.row, dy, most)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.by_rows.words()) + size_of_val(self.by_cols.words())
    }
}

/// The distance from bit `from` to the next set bit in `direction`, if it is at most `most`.
#[inline(always)]
fn first_set(words: &[u64], from: usize, direction: isize, most: usize) -> Option<usize> {
    let mut steps = 1;
    while steps <= most {
        let at = from.wrapping_add_signed(direction * steps as isize);
        let word = words[at / 64];
        let (clear, rest_of_word) = match direction {
            1 => ((word >> (at % 64)).trailing_zeros(), 64 - at % 64),
            _ => ((word << (63 - at % 64)).leading_zeros(), at % 64 + 1),
        };
        if clear < 64 {
            return Some(steps + clear as usize).filter(|&steps| steps <= most);
        }
        steps += rest_of_word;
    }
    None
}

/// Transposes a tile of 8×8 bits, by swapping ever larger blocks across its diagonal.
fn transpose(mut bits: u64) -> u64 {
    for (shift, blocks) in [(7, 0x00aa_00aa_00aa_00aa), (14, 0xcccc_0000_cccc), (28, 0xf0f0_f0f0)] {
        let swap = (bits ^ bits >> shift) & blocks;
        bits ^= swap | swap << shift;
    }
    bits
}
