//! A two-dimensional bit set of cells, packed by rows into 64-bit words.

use std::fmt;

use super::cell::Cell;
use crate::cpu::{self, on_cpu};
use crate::{Error, Result, memory};

/// A set of cells on a map, at one bit a cell.
///
/// ```
/// use leapgrid::{Cell, Mask};
///
/// let mut mask = Mask::from_fn(2, 3, |cell| cell.col == 0)?;
/// mask.insert(Cell::new(1, 2))?;
/// assert_eq!(mask.count(), 3);
/// assert!(mask.contains(Cell::new(1, 0)));
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[doc(alias("bitmap", "bitset"))]
pub struct Mask {
    rows: usize,
    cols: usize,
    /// Bits past the last column are always clear.
    words: Vec<u64>,
}

impl Mask {
    /// The most rows or columns a map may have.
    pub const MAX_SIDE: usize = 1 << 24;
    /// The most cells a map may have: 2³⁵, or 2³⁰ where a `usize` has 32 bits.
    pub const MAX_CELLS: u64 = if usize::BITS < 64 { 1 << 30 } else { 1 << 35 };

    /// Checks a size against the limits without allocating.
    pub fn check_size(rows: usize, cols: usize) -> Result<()> {
        let sides = 1..=Self::MAX_SIDE;
        let fits = sides.contains(&rows)
            && sides.contains(&cols)
            && rows as u64 * cols as u64 <= Self::MAX_CELLS;
        if fits { Ok(()) } else { Err(Error::BadSize { rows, cols }) }
    }

    /// The empty set on a map of this size.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        Self::check_size(rows, cols)?;
        let words = memory::zeroed(rows.saturating_mul(cols.div_ceil(64)))?;
        Ok(Self { rows, cols, words })
    }

    /// The cells for which `holds` is true.
    pub fn from_fn(rows: usize, cols: usize, mut holds: impl FnMut(Cell) -> bool) -> Result<Self> {
        let mut mask = Self::new(rows, cols)?;
        for row in 0..rows {
            let words = mask.row_mut(row);
            for col in 0..cols {
                words[col / 64] |= u64::from(holds(Cell::new(row, col))) << (col % 64);
            }
        }
        Ok(mask)
    }

    /// Takes over packed rows, laid out as [`words`](Self::words) gives them. Bits past the last
    /// column are ignored.
    pub fn from_words(rows: usize, cols: usize, words: Vec<u64>) -> Result<Self> {
        Self::check_size(rows, cols)?;
        let per_row = cols.div_ceil(64);
        if words.len() != rows.saturating_mul(per_row) {
            return Err(Error::BadBuffer { len: words.len(), per_row });
        }
        let mut mask = Self { rows, cols, words };
        mask.clear_padding();
        Ok(mask)
    }

    /// The map's height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The map's width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The packed rows, top first, each `cols.div_ceil(64)` words long. Column `c` is bit
    /// `c % 64` of its row's word `c / 64`.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Whether `cell` is in the set. A cell off the map is not.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows
            && cell.col < self.cols
            && self.row(cell.row)[cell.col / 64] >> (cell.col % 64) & 1 == 1
    }

    /// Adds `cell` to the set.
    pub fn insert(&mut self, cell: Cell) -> Result<()> {
        self.check_cell(cell)?;
        self.row_mut(cell.row)[cell.col / 64] |= 1 << (cell.col % 64);
        Ok(())
    }

    /// Adds `cell` to the set, or takes it out.
    pub fn set(&mut self, cell: Cell, is_member: bool) -> Result<()> {
        self.check_cell(cell)?;
        self.remove(cell);
        if is_member { self.insert(cell) } else { Ok(()) }
    }

    pub(crate) fn remove(&mut self, cell: Cell) {
        self.row_mut(cell.row)[cell.col / 64] &= !(1 << (cell.col % 64));
    }

    /// How many cells the set holds.
    pub fn count(&self) -> u64 {
        let mut cells = 0;
        on_cpu!(cpu::detect(), _ => for word in &self.words {
            cells += u64::from(word.count_ones());
        });
        cells
    }

    /// Whether the set holds no cell.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The cells in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.rows).flat_map(move |row| {
            self.row(row).iter().enumerate().flat_map(move |(index, &word)| {
                set_bits(word).map(move |bit| Cell::new(row, index * 64 + bit))
            })
        })
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        let per_row = self.cols.div_ceil(64);
        &self.words[row * per_row..][..per_row]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let per_row = self.cols.div_ceil(64);
        &mut self.words[row * per_row..][..per_row]
    }

    pub(crate) fn check_cell(&self, cell: Cell) -> Result<()> {
        let (rows, cols) = (self.rows, self.cols);
        if cell.row < rows && cell.col < cols {
            Ok(())
        } else {
            Err(Error::OffMap { cell, rows, cols })
        }
    }

    pub(crate) fn check_same_size(&self, other: &Mask) -> Result<()> {
        let (expected, found) = ((self.rows, self.cols), (other.rows, other.cols));
        if expected == found { Ok(()) } else { Err(Error::SizeMismatch { expected, found }) }
    }

    /// Replaces each word by `combine` of it and its counterpart in a mask of the same size.
    pub(crate) fn combine(&mut self, other: &Mask, combine: impl Fn(u64, u64) -> u64) {
        for (word, &theirs) in self.words.iter_mut().zip(&other.words) {
            *word = combine(*word, theirs);
        }
        self.clear_padding();
    }

    /// A copy with `change` applied to each word.
    pub(crate) fn map(&self, change: impl Fn(u64) -> u64) -> Result<Mask> {
        let words = memory::collect(self.words.iter().map(|&word| change(word)))?;
        Self::from_words(self.rows, self.cols, words)
    }

    /// A rectangle of the mask, which must lie on it, as a mask of its own.
    pub(crate) fn crop(&self, top_left: Cell, rows: usize, cols: usize) -> Result<Mask> {
        let mut part = Self::new(rows, cols)?;
        let shift = top_left.col as u32 % 64;
        for row in 0..rows {
            let words = &self.row(top_left.row + row)[top_left.col / 64..];
            for (nth, word) in part.row_mut(row).iter_mut().enumerate() {
                let next = words.get(nth + 1).map_or(0, |next| next.unbounded_shl(64 - shift));
                *word = words[nth] >> shift | next;
            }
        }
        part.clear_padding();
        Ok(part)
    }

    pub(crate) fn try_clone(&self) -> Result<Mask> {
        self.map(|word| word)
    }

    /// A new mask in which each word is `change(word, [north, west, east, south])`. The four extra
    /// words hold, for each cell of `word`, the bit of its neighbour on that side.
    pub(crate) fn map_with_neighbours(
        &self,
        change: impl Fn(u64, [u64; 4]) -> u64,
    ) -> Result<Mask> {
        let per_row = self.cols.div_ceil(64);
        let at = |words: &[u64], index: usize| words.get(index).copied().unwrap_or(0);
        let mut changed = Self::new(self.rows, self.cols)?;
        for row in 0..self.rows {
            let words = self.row(row);
            for (x, (out, &own)) in changed.row_mut(row).iter_mut().zip(words).enumerate() {
                let north = at(&self.words, (row * per_row + x).wrapping_sub(per_row));
                let south = at(&self.words, (row + 1) * per_row + x);
                let west = own << 1 | at(words, x.wrapping_sub(1)) >> 63;
                let east = own >> 1 | at(words, x + 1) << 63;
                *out = change(own, [north, west, east, south]);
            }
        }
        changed.clear_padding();
        Ok(changed)
    }

    fn clear_padding(&mut self) {
        let padding = !(u64::MAX >> (self.cols.wrapping_neg() % 64));
        let per_row = self.cols.div_ceil(64);
        for last in self.words.iter_mut().skip(per_row - 1).step_by(per_row) {
            // Writing only when needed keeps the system from committing pages that are still all
            // zero.
            if *last & padding != 0 {
                *last &= !padding;
            }
        }
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mask({}×{}, {} set)", self.rows, self.cols, self.count())
    }
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
