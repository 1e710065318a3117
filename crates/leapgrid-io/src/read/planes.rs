use leapgrid::Mask;

use super::bits;
use crate::{Result, memory};

pub(super) const GROUND: usize = 0;
pub(super) const WALLS: usize = 1;
pub(super) const NODATA: usize = 2;
/// The `value:` places follow, in the order of the options.
pub(super) const FIRST_PLACE: usize = 3;

/// The bit planes of a map being read. Each grows as bits are put in it, so a plane that stays
/// empty costs nothing, and nor do rows that a header promises but the file lacks.
#[derive(Default)]
pub(super) struct Planes {
    pub rows: usize,
    pub cols: usize,
    pub words: Vec<Vec<u64>>,
}

impl Planes {
    pub fn new(cols: usize, places: usize) -> Self {
        Self { rows: 0, cols, words: vec![Vec::new(); FIRST_PLACE + places] }
    }

    /// Starts a row, and gives its index.
    pub fn add_row(&mut self) -> Result<usize> {
        self.rows += 1;
        Mask::check_size(self.rows, self.cols)?;
        Ok(self.rows - 1)
    }

    pub fn row_mut(&mut self, plane: usize, row: usize) -> Result<&mut [u64]> {
        let (words, per_row) = (&mut self.words[plane], self.cols.div_ceil(64));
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
