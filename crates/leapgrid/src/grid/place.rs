//! A set of cells as the caller gave it (single cells, lists or masks), for use as a start, a goal
//! or the positions of guards.

use std::sync::Arc;

use super::cell::Cell;
use super::mask::{Mask, set_bits};
use crate::Result;

/// A set of cells: a start, a goal, or where guards stand. Clones share their cells.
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
    parts: Vec<PlacePart>,
}

#[derive(Clone, Debug)]
enum PlacePart {
    Cell(Cell),
    Cells(Arc<Vec<Cell>>),
    Mask(Arc<Mask>),
    /// Tiles of 8×8 cells, each as its top left cell and its bits.
    Blocks(Arc<Vec<(Cell, u64)>>),
}

impl PlacePart {
    /// The cells that are listed one by one.
    fn listed(&self) -> &[Cell] {
        match self {
            Self::Cell(cell) => std::slice::from_ref(cell),
            Self::Cells(cells) => cells,
            Self::Mask(_) | Self::Blocks(_) => &[],
        }
    }

    fn mask(&self) -> Option<&Mask> {
        if let Self::Mask(mask) = self { Some(mask) } else { None }
    }
}

impl Place {
    /// The cells of both places.
    #[must_use]
    pub fn union(mut self, other: impl Into<Place>) -> Self {
        self.parts.extend(other.into().parts);
        self
    }

    /// The cells, in no set order. One that was given twice comes twice.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        let masked = self.masks().flat_map(Mask::iter);
        let mut cells = self.listed().chain(masked).chain(self.blocks().flat_map(cells_of));
        // Exposing only `next` keeps each caller from compiling its own fold of these nested
        // iterators.
        std::iter::from_fn(move || cells.next())
    }

    pub(super) fn of_blocks(blocks: Vec<(Cell, u64)>) -> Self {
        Self { parts: vec![PlacePart::Blocks(Arc::new(blocks))] }
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = (Cell, u64)> {
        let blocks = self.parts.iter().filter_map(|part| match part {
            PlacePart::Blocks(blocks) => Some(blocks.iter().copied()),
            _ => None,
        });
        blocks.flatten()
    }

    /// Its cell, if just one was given, and not as a mask.
    pub(crate) fn only_cell(&self) -> Option<Cell> {
        let [part] = &self.parts[..] else { return None };
        if let [cell] = *part.listed() { Some(cell) } else { None }
    }

    /// The cells that were given one by one.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Cell> {
        self.parts.iter().flat_map(PlacePart::listed).copied()
    }

    pub(crate) fn masks(&self) -> impl Iterator<Item = &Mask> {
        self.parts.iter().filter_map(PlacePart::mask)
    }

    /// Checks that the place lies on a map of `map`'s size.
    pub(crate) fn check(&self, map: &Mask) -> Result<()> {
        self.listed().try_for_each(|cell| map.check_cell(cell))?;
        let overhangs = |(at, _): &(Cell, u64)| at.row + 8 > map.rows() || at.col + 8 > map.cols();
        self.blocks()
            .filter(overhangs)
            .flat_map(cells_of)
            .try_for_each(|cell| map.check_cell(cell))?;
        self.masks().try_for_each(|mask| map.check_same_size(mask))
    }
}

fn cells_of((corner, bits): (Cell, u64)) -> impl Iterator<Item = Cell> {
    set_bits(bits).map(move |bit| Cell::new(corner.row + bit / 8, corner.col + bit % 8))
}

impl From<Vec<Cell>> for Place {
    fn from(cells: Vec<Cell>) -> Self {
        Self { parts: vec![PlacePart::Cells(Arc::new(cells))] }
    }
}

impl From<Cell> for Place {
    fn from(cell: Cell) -> Self {
        Self { parts: vec![PlacePart::Cell(cell)] }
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
        Self { parts: vec![PlacePart::Mask(Arc::new(mask))] }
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
