use std::sync::Arc;

use crate::{Cell, Mask, Result};

/// A set of cells: a start, a goal, or where guards stand. Clones share their masks.
///
/// Calls take `impl Into<Place>`, so a [`Cell`], a list of cells or a [`Mask`] will do.
///
/// ```
/// use leapgrid::{Cell, Place};
///
/// let exits = Place::from([Cell::new(0, 4), Cell::new(9, 4)]).union(Cell::new(5, 0));
/// assert_eq!(exits.iter().count(), 3);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub(crate) cells: Vec<Cell>,
    pub(crate) masks: Vec<Arc<Mask>>,
}

impl Place {
    /// The cells of both places.
    #[must_use]
    pub fn union(mut self, other: impl Into<Place>) -> Self {
        let other = other.into();
        self.cells.extend(other.cells);
        self.masks.extend(other.masks);
        self
    }

    /// The cells, in no set order. One that was given twice comes twice.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells.iter().copied().chain(self.masks.iter().flat_map(|mask| mask.iter()))
    }

    /// Checks that the place lies on a map of `map`'s size.
    pub(crate) fn check(&self, map: &Mask) -> Result<()> {
        self.cells.iter().try_for_each(|&cell| map.check_cell(cell))?;
        self.masks.iter().try_for_each(|mask| map.check_same_size(mask))
    }
}

impl From<Vec<Cell>> for Place {
    fn from(cells: Vec<Cell>) -> Self {
        Self { cells, masks: Vec::new() }
    }
}

impl From<Cell> for Place {
    fn from(cell: Cell) -> Self {
        vec![cell].into()
    }
}

impl From<&[Cell]> for Place {
    fn from(cells: &[Cell]) -> Self {
        cells.to_vec().into()
    }
}

impl<const N: usize> From<[Cell; N]> for Place {
    fn from(cells: [Cell; N]) -> Self {
        cells.to_vec().into()
    }
}

impl From<Mask> for Place {
    fn from(mask: Mask) -> Self {
        Self { cells: Vec::new(), masks: vec![Arc::new(mask)] }
    }
}

impl From<&Place> for Place {
    fn from(place: &Place) -> Self {
        place.clone()
    }
}

impl FromIterator<Cell> for Place {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Vec::from_iter(cells).into()
    }
}
