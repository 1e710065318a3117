//! Where a map's values come from: its file's decoder, or the features that were drawn for it.

use std::sync::Arc;

use leapgrid::{Cell, Mask, Watch, memory};

use crate::formats::{self, Decoded, Format, Meaning, Piece, Raster, Rows, Sink, Source};
use crate::geo::Georef;
use crate::{Result, Warning};

/// The features of a vector file, drawn on a grid.
#[derive(Debug)]
pub(crate) struct Drawing {
    pub inside: Mask,
    pub georef: Georef,
    pub warnings: Vec<Warning>,
}

/// A map's values, which can be decoded any number of times.
pub(super) struct CellSource<'a> {
    pub file: &'a Source<'a>,
    pub format: Format,
    pub band: Option<usize>,
    pub drawing: Option<Arc<Drawing>>,
}

impl CellSource<'_> {
    pub fn decode<S: Sink>(&self, watch: &Watch, sink: &S) -> Result<Decoded<S::Output>> {
        let Some(Drawing { inside, georef, warnings }) = self.drawing.as_deref() else {
            return formats::decode(self.file, self.format, self.band, watch, sink);
        };
        let mut values = memory::zeroed::<u8>(inside.cols())?;
        let rows = Rows::Streamed(&mut |emit| {
            (0..inside.rows()).try_for_each(|row| {
                for (col, value) in values.iter_mut().enumerate() {
                    *value = inside.contains(Cell::new(row, col)).into();
                }
                watch.count(0)?;
                emit(Piece::whole_row(row, &values))
            })
        });
        let raster = Raster { cols: inside.cols(), meaning: Meaning::Numbers, nodata: None, rows };
        let decoded =
            Decoded { georef: georef.clone(), warnings: warnings.clone(), ..Decoded::default() };
        Ok(decoded.with_cells(sink.take_numbers(raster)?))
    }
}
