//! A number for each cell of a map, from another raster or from its own file.

use std::path::Path;

use super::cell_source::CellSource;
use super::costs::{MUCH_FINER, assign_by_value, assign_raster};
use super::loaded::Map;
use crate::formats::{self, Source};
use crate::layers::{BitSink, CostGrid};
use crate::settings::{CostSource, NODATA, ReadOptions};
use crate::wording::rounded;
use crate::{Error, Result, Warning, WarningKind};

impl Map {
    /// The values of the raster at `path` on the map's grid, and the warnings of reading it as
    /// an amount for each cell.
    pub(crate) fn numbers_in(&self, path: &Path) -> Result<(CostGrid, Vec<Warning>)> {
        let mut numbers = CostGrid::new(self.terrain.rows(), self.terrain.cols())?;
        let mut notes = assign_raster(&mut numbers, path, self)?;
        if notes.cells_per_cell.max(notes.cells_per_cell.recip()) >= MUCH_FINER {
            let message = format!(
                "a cell of the map is {} of its cells, and takes the value at its centre. That suits a \
                 quality, but a count must be scaled by that factor",
                rounded(notes.cells_per_cell)
            );
            notes
                .warnings
                .push(Warning::new(WarningKind::Resampled, message).in_file(path.display()));
        }
        Ok((numbers, notes.warnings))
    }

    /// The map's own values, with its paint. Its file is decoded again.
    pub(crate) fn own_numbers(&self) -> Result<CostGrid> {
        let Some(origin) = &self.origin else {
            return Err(Error::invalid("only a map that comes straight from a file has values"));
        };
        let file = Source::open_map(&*self.storage, &origin.path)?;
        let mut numbers = CostGrid::new(self.terrain.rows(), self.terrain.cols())?;
        let steps = [CostSource::OwnValues];
        assign_by_value(&mut numbers, &steps, self, &self.cells_in(&file), &origin.options)?;
        Ok(numbers)
    }

    /// A few of the commonest values of the raster at `path`, other than 0 and nodata. A text grid
    /// has none.
    pub(crate) fn some_values_in(&self, path: &Path) -> Result<Vec<String>> {
        let counting = ReadOptions::new().count_values(4);
        let grid =
            formats::decode_file(&*self.storage, path, &self.watch, &BitSink(&counting))?.cells;
        let values = grid.values.into_iter().map(|entry| entry.value);
        Ok(values.filter(|value| !grid.has_symbols && value != "0" && value != NODATA).collect())
    }

    /// Its values, given the `file` that it was read from.
    pub(super) fn cells_in<'a>(&self, file: &'a Source<'a>) -> CellSource<'a> {
        CellSource {
            file,
            format: self.format,
            band: Some(self.band),
            drawing: self.drawing.clone(),
        }
    }
}
