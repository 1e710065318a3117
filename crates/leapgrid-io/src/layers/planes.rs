//! The bit planes that reading a map fills, and the counts that come with them.

use std::collections::BTreeMap;

use leapgrid::{Cell, Kind, Mask, memory};

use crate::formats::{Piece, bits};
use crate::{Result, Warning};

pub(crate) const GROUND: usize = 0;
pub(crate) const WALLS: usize = 1;
pub(crate) const NODATA: usize = 2;
/// The `value:` places follow, in the order of the options.
pub(crate) const FIRST_PLACE: usize = 3;

/// The result of classifying a file by a legend.
#[derive(Default)]
pub(crate) struct Classified {
    pub planes: Planes,
    /// Whether it is a text grid, and not a raster of numbers.
    pub has_symbols: bool,
    pub nodata_cells: u64,
    /// Pixels that were read by their brightness, but are neither light nor dark.
    pub mid_greys: u64,
    pub markers: BTreeMap<char, Vec<Cell>>,
    pub values: Vec<ValueCount>,
    pub warnings: Vec<Warning>,
    /// For each of the options' paints.
    pub brushes: Vec<Brush>,
}

/// How a painted value is read.
pub(crate) struct Brush {
    /// The value as a legend would name it.
    pub label: String,
    pub kind: Kind,
    /// The planes that hold the cells of this value.
    pub planes: Vec<usize>,
    pub marker: Option<char>,
}

/// The plane that holds the cells of a kind. Gap has none.
pub(super) fn plane_of(kind: Kind) -> Option<usize> {
    match kind {
        Kind::Ground => Some(GROUND),
        Kind::Wall => Some(WALLS),
        Kind::Gap => None,
    }
}

/// One value of a map, how often it stands there, and how it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueCount {
    /// The symbol, number or colour as a legend would name it, or `nodata`.
    pub value: String,
    /// How many cells hold it.
    pub count: u64,
    /// What those cells are.
    pub kind: Kind,
    /// Whether it is a marker letter.
    pub is_marker: bool,
}

/// The bit planes of a map being read. Each grows only as bits are set in it, so an empty plane
/// takes no memory, and nor do rows that a header promises but the file lacks.
#[derive(Default)]
pub(crate) struct Planes {
    pub rows: usize,
    pub cols: usize,
    pub words: Vec<Vec<u64>>,
}

impl Planes {
    pub fn new(cols: usize, places: usize) -> Self {
        Self { rows: 0, cols, words: vec![Vec::new(); FIRST_PLACE + places] }
    }

    pub fn grow_to(&mut self, rows: usize) -> Result<()> {
        self.rows = self.rows.max(rows);
        Ok(Mask::check_size(self.rows, self.cols)?)
    }

    fn row_mut(&mut self, plane: usize, row: usize) -> Result<&mut [u64]> {
        let words = &mut self.words[plane];
        let per_row = self.cols.div_ceil(64);
        if words.len() < (row + 1) * per_row {
            memory::resize(words, (row + 1) * per_row)?;
        }
        Ok(&mut words[row * per_row..][..per_row])
    }

    pub fn add(&mut self, plane: usize, row: usize, cells: &[u64]) -> Result<()> {
        if !bits::is_empty(cells) {
            bits::add(self.row_mut(plane, row)?, cells);
        }
        Ok(())
    }

    /// Adds the `cells` that have a bit for each value of a streamed piece.
    pub fn add_piece<T>(
        &mut self,
        plane: usize,
        piece: &Piece<'_, T>,
        cells: &[u64],
    ) -> Result<()> {
        if bits::is_empty(cells) {
            return Ok(());
        }
        for row in piece.rows.clone() {
            let words = self.row_mut(plane, row)?;
            if piece.step == 1 {
                bits::add_at(words, piece.first_col, cells);
            } else {
                let cols = bits::positions(cells).map(|index| piece.first_col + index * piece.step);
                cols.for_each(|col| words[col / 64] |= 1 << (col % 64));
            }
        }
        Ok(())
    }

    /// Takes a plane out, or gives `None` if nothing was put in it.
    pub fn take(&mut self, plane: usize) -> Result<Option<Mask>> {
        if self.words[plane].is_empty() {
            return Ok(None);
        }
        self.row_mut(plane, self.rows - 1)?;
        let mut words = std::mem::take(&mut self.words[plane]);
        words.shrink_to_fit();
        Ok(Some(Mask::from_words(self.rows, self.cols, words)?).filter(|mask| !mask.is_empty()))
    }
}
