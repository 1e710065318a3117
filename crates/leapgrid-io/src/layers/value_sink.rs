//! The sink that picks out the value of one cell, and then stops the decoder.

use std::cell::OnceCell;

use fearless_simd::Level;
use leapgrid::Cell;

use super::legend::Legend;
use crate::Result;
use crate::formats::{DecodeSymbols, Line, Piece, Raster, Rows, Sample, Sink};
use crate::formats::{SymbolRows, Symbols, bits, find_nodata};
use crate::settings::ReadOptions;

/// It fails with [`Cancelled`](leapgrid::Error::Cancelled) as soon as it has the value.
pub(crate) struct ValueSink<'a> {
    pub cell: Cell,
    pub options: &'a ReadOptions,
    /// In a legend's notation.
    pub value: OnceCell<String>,
}

impl ValueSink<'_> {
    fn found(&self, value: String) -> Result<()> {
        self.value.get_or_init(|| value);
        Err(leapgrid::Error::Cancelled.into())
    }
}

impl Sink for ValueSink<'_> {
    type Output = ();

    fn take_numbers<T: Sample>(&self, raster: Raster<'_, T>) -> Result<()> {
        let Cell { row, col } = self.cell;
        let legend = Legend::<T>::new(self.options, raster.meaning, raster.nodata)?;
        let mut look = |piece: Piece<'_, T>| {
            let offset = col.checked_sub(piece.first_col).filter(|_| piece.rows.contains(&row));
            let index = offset.filter(|offset| offset % piece.step == 0).map(|n| n / piece.step);
            let Some(index) = index.filter(|&index| index < piece.values.len()) else {
                return Ok(());
            };
            let mut nodata = Vec::new();
            find_nodata(Level::new(), &piece, legend.nodata, &mut nodata, &mut Vec::new());
            self.found(legend.label((!bits::get(&nodata, index)).then(|| piece.values[index])))
        };
        match raster.rows {
            Rows::Streamed(decode) => decode(&mut look),
            Rows::Strips { rows, strip_rows, decode } => {
                let first = row / strip_rows * strip_rows;
                decode(first.min(rows)..rows.min(first + strip_rows), &mut look)
            }
        }
    }

    fn take_symbols(&self, _: Symbols, decode: DecodeSymbols<'_>) -> Result<()> {
        decode(&mut TextRows { sink: self, rows: 0 })
    }
}

struct TextRows<'a> {
    sink: &'a ValueSink<'a>,
    rows: usize,
}

impl TextRows<'_> {
    /// A line without the white space around it, unless the legend makes cells of that.
    fn cells(&self, line: Line<'_>) -> String {
        let legend = &self.sink.options.legend;
        let is_named = |symbol| legend.iter().any(|(_, symbols)| symbols.contains(symbol));
        let is_margin = |symbol: char| symbol.is_ascii_whitespace() && !is_named(symbol);
        String::from_utf8_lossy(line.bytes).trim_matches(is_margin).to_owned()
    }
}

impl SymbolRows for TextRows<'_> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn is_blank(&self, line: Line<'_>) -> bool {
        self.cells(line).is_empty()
    }

    fn push(&mut self, line: Line<'_>) -> Result<()> {
        self.rows += 1;
        if self.rows <= self.sink.cell.row {
            return Ok(());
        }
        self.sink.found(self.cells(line).chars().nth(self.sink.cell.col).into_iter().collect())
    }
}
