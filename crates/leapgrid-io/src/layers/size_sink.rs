//! The sink that only measures a raster.

use crate::formats::{DecodeSymbols, Raster, Sample, Sink, Symbols};
use crate::{Error, Result};

/// Finds the rows and columns of a raster of numbers, without decoding it if it can.
pub(crate) struct SizeSink;

impl Sink for SizeSink {
    type Output = (usize, usize);

    fn take_numbers<T: Sample>(&self, raster: Raster<'_, T>) -> Result<(usize, usize)> {
        let (count, _) = raster.rows.count()?;
        leapgrid::Mask::check_size(count, raster.cols)?;
        Ok((count, raster.cols))
    }

    fn take_symbols(&self, _: Symbols, _: DecodeSymbols<'_>) -> Result<(usize, usize)> {
        Err(symbols_are_no_costs())
    }
}

pub(super) fn symbols_are_no_costs() -> Error {
    Error::invalid(
        "this holds symbols, whose costs must be named, as in M=3; for numbers, use a CSV grid",
    )
}
