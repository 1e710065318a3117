//! What a map's file holds at one cell. A map keeps no values, so that part of it is decoded again.

use std::cell::OnceCell;

use leapgrid::Cell;

use super::loaded::Map;
use crate::Result;
use crate::formats::Source;
use crate::layers::ValueSink;
use crate::settings::ReadOptions;

impl Map {
    /// Pairs of a name and a value: one for a raster, and for a level one for each layer that has
    /// something there. `options` are those that the map was read with.
    pub(crate) fn values_at(&self, cell: Cell, options: &ReadOptions) -> Vec<(String, String)> {
        match &self.level {
            Some(level) => self.level_values_at(level, cell),
            None => {
                let value = self.raster_value_at(cell, options).ok().flatten();
                Vec::from_iter(value.map(|value| ("value".to_owned(), value)))
            }
        }
    }

    fn raster_value_at(&self, cell: Cell, options: &ReadOptions) -> Result<Option<String>> {
        let mut paints = options.paints.iter().zip(&self.painted);
        if let Some((paint, _)) = paints.rfind(|(_, cells)| cells.iter().any(|own| own == cell)) {
            return Ok(Some(paint.value.clone()));
        }
        let Some((path, cell)) = self.files.first().zip(self.cell_in_file(cell)?) else {
            return Ok(None);
        };
        let sink = ValueSink { cell, options, value: OnceCell::new() };
        let file = Source::open_map(&*self.storage, path)?;
        // Success is an error too, by which the sink stops the decoder.
        drop(self.cells_in(&file).decode(&self.watch, &sink));
        Ok(sink.value.into_inner())
    }

    /// The cell itself, unless the map was reprojected.
    fn cell_in_file(&self, cell: Cell) -> Result<Option<Cell>> {
        let Some((stored, frame)) = self.stored.as_ref().zip(self.frame()?) else {
            return Ok(Some(cell));
        };
        let at = stored.frame.locator_for(&frame)?.locate(self.centre(cell).into());
        let within = |at: f64, side: usize| (0.0..side as f64).contains(&at).then_some(at as usize);
        Ok(at.and_then(|[col, row]| {
            Some(Cell::new(within(row, stored.frame.rows)?, within(col, stored.frame.cols)?))
        }))
    }
}
