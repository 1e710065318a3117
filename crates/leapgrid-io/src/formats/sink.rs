//! The interface between decoders, which produce rows, and sinks, which make layers of them.
//!
//! A [`Sink`] is generic over the ten sample types. Decoders see it only as a [`DynSink`], so that
//! each decoder is compiled once and not once for each sink.

use std::cell::Cell;
use std::ops::Range;
use std::path::PathBuf;

use fearless_simd::Level;

use super::bits::{self, Span};
use super::flipped_tiles::FlippedTiles;
use super::lines::Line;
use super::sample::{Number, Sample};
use crate::geo::Georef;
use crate::{Result, Warning};

/// Consumes a file's cells as they are decoded, so that the samples are never all in memory.
pub(crate) trait Sink {
    type Output;

    fn take_numbers<T: Sample>(&self, raster: Raster<'_, T>) -> Result<Self::Output>;

    fn take_symbols(&self, symbols: Symbols, decode: DecodeSymbols<'_>) -> Result<Self::Output>;
}

/// Runs the decoding of a text format.
pub(crate) type DecodeSymbols<'a> = &'a mut dyn FnMut(&mut dyn SymbolRows) -> Result<()>;

/// The object-safe form of a [`Sink`]. A decoder that succeeds has called it exactly once.
pub(crate) trait DynSink {
    fn take_numbers(&self, raster: AnyRaster<'_>) -> Result<()>;

    fn take_symbols(&self, symbols: Symbols, decode: DecodeSymbols<'_>) -> Result<()>;
}

/// A [`Sink`] as a [`DynSink`], with a slot for its output.
pub(super) struct Erased<'a, S: Sink> {
    pub sink: &'a S,
    pub output: Cell<Option<S::Output>>,
}

impl<S: Sink> Erased<'_, S> {
    /// The output, once a decoder has succeeded.
    pub fn into_output(self) -> S::Output {
        self.output.into_inner().expect("a decoder that succeeds calls its sink")
    }
}

macro_rules! any_raster {
    ($($variant:ident($sample:ty)),*) => {
        /// A [`Raster`] of any sample type.
        pub(crate) enum AnyRaster<'a> {
            $($variant(Raster<'a, $sample>)),*
        }

        $(impl<'a> From<Raster<'a, $sample>> for AnyRaster<'a> {
            fn from(raster: Raster<'a, $sample>) -> Self {
                Self::$variant(raster)
            }
        })*
    };
}

any_raster! {
    U8(u8), U16(u16), U32(u32), U64(u64), I8(i8), I16(i16), I32(i32), I64(i64), F32(f32), F64(f64)
}

/// Evaluates `$work` with `$raster` as the typed [`Raster`] inside an [`AnyRaster`].
macro_rules! with_raster {
    ($any:expr, $raster:ident => $work:expr) => {
        with_raster!($any, $raster => $work, U8, U16, U32, U64, I8, I16, I32, I64, F32, F64)
    };
    ($any:expr, $raster:ident => $work:expr, $($variant:ident),*) => {
        match $any {
            $(AnyRaster::$variant($raster) => $work),*
        }
    };
}

pub(super) use with_raster;

impl<S: Sink> DynSink for Erased<'_, S> {
    fn take_numbers(&self, raster: AnyRaster<'_>) -> Result<()> {
        self.output.set(Some(with_raster!(raster, raster => self.sink.take_numbers(raster))?));
        Ok(())
    }

    fn take_symbols(&self, symbols: Symbols, decode: DecodeSymbols<'_>) -> Result<()> {
        self.output.set(Some(self.sink.take_symbols(symbols, decode)?));
        Ok(())
    }
}

/// A sink's output, and the file's metadata.
pub(crate) struct Decoded<T = ()> {
    pub cells: T,
    pub georef: Georef,
    pub bands: usize,
    pub scaling: Option<Scaling>,
    /// Whether a mask or an alpha band was decoded ahead of the cells.
    pub has_mask: bool,
    /// The other files that were read.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Warning>,
    pub flipped: FlippedTiles,
    pub mosaic: Option<Coverage>,
}

impl Default for Decoded {
    fn default() -> Self {
        Self {
            cells: (),
            georef: Georef::default(),
            bands: 1,
            scaling: None,
            has_mask: false,
            files: Vec::new(),
            warnings: Vec::new(),
            flipped: FlippedTiles::default(),
            mosaic: None,
        }
    }
}

impl Decoded {
    pub(crate) fn with_cells<T>(self, cells: T) -> Decoded<T> {
        let Self { georef, bands, scaling, has_mask, files, warnings, flipped, mosaic, .. } = self;
        Decoded { cells, georef, bands, scaling, has_mask, files, warnings, flipped, mosaic }
    }
}

/// How a mosaic is made of tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coverage {
    pub tiles: usize,
    /// The share of the rectangle's cells that lie in a tile.
    pub share: f64,
}

/// The linear map that a file declares from stored numbers to measurements.
#[derive(Clone, Copy)]
pub(crate) struct Scaling {
    pub scale: f64,
    pub offset: f64,
}

impl Scaling {
    /// `None` if neither is a number.
    pub fn parse(scale: Option<&str>, offset: Option<&str>) -> Option<Self> {
        let [scale, offset] = [scale, offset].map(|text| text?.trim().parse().ok());
        scale
            .or(offset)
            .map(|_| Self { scale: scale.unwrap_or(1.0), offset: offset.unwrap_or(0.0) })
    }
}

/// A grid of numbers that is yet to be decoded.
pub(crate) struct Raster<'a, T> {
    pub cols: usize,
    pub meaning: Meaning<'a>,
    pub nodata: Option<Number>,
    pub rows: Rows<'a, T>,
}

/// What a raster's stored values stand for.
#[derive(Clone, Copy)]
pub(crate) enum Meaning<'a> {
    Numbers,
    /// Grey levels or palette indices, with the `0xrrggbb` colour of each.
    Indexed(&'a [u32]),
    /// `0xrrggbb` colours.
    Colours,
    /// The percentages of a robot's occupancy grid, from [`FREE`] to [`OCCUPIED`].
    Occupancy,
}

pub(crate) const FREE: u8 = 0;
pub(crate) const OCCUPIED: u8 = 100;

/// The callback to which a decoder gives each piece of a row.
pub(crate) type Emit<'a, T> = dyn FnMut(Piece<'_, T>) -> Result<()> + 'a;
type DecodeStrip<'a, T> = dyn Fn(Range<usize>, &mut Emit<'_, T>) -> Result<()> + Sync + 'a;

/// The decoder, as a callback that the sink runs.
pub(crate) enum Rows<'a, T> {
    /// One sequential pass. A header's row count is not trusted, so the sink allocates as rows
    /// arrive.
    Streamed(&'a mut dyn FnMut(&mut Emit<'_, T>) -> Result<()>),
    /// Strips of `strip_rows` rows, which can be decoded in any order and on any thread.
    Strips { rows: usize, strip_rows: usize, decode: &'a DecodeStrip<'a, T> },
}

impl<T> Rows<'_, T> {
    /// How many rows there are, and how many are decoded at a time. Streamed rows are decoded to
    /// count them.
    pub fn count(self) -> Result<(usize, usize)> {
        match self {
            Self::Strips { rows, strip_rows, .. } => Ok((rows, strip_rows)),
            Self::Streamed(decode) => {
                let mut rows = 0;
                decode(&mut |piece| {
                    rows = piece.rows.end.max(rows);
                    Ok(())
                })?;
                Ok((rows, rows))
            }
        }
    }
}

/// A piece of a row: the cells in every `step`th column from `first_col`. It is repeated in each of
/// `rows`.
#[derive(Clone)]
pub(crate) struct Piece<'a, T> {
    pub rows: Range<usize>,
    pub first_col: usize,
    /// More than 1 only in streamed rows.
    pub step: usize,
    pub values: &'a [T],
    /// A bit for each value that a mask or transparency makes nodata. It may be empty.
    pub masked: &'a [u64],
}

impl<'a, T> Piece<'a, T> {
    pub fn whole_row(row: usize, values: &'a [T]) -> Self {
        Self { rows: row..row + 1, first_col: 0, step: 1, values, masked: &[] }
    }

    /// The same cells with other values.
    pub fn holding<U>(self, values: &'a [U]) -> Piece<'a, U> {
        let Self { rows, first_col, step, masked, .. } = self;
        Piece { rows, first_col, step, values, masked }
    }
}

/// Sets `cells` to a bit for each value that is masked, NaN or the file's `nodata`.
pub(crate) fn find_nodata<T: Sample>(
    level: Level,
    piece: &Piece<'_, T>,
    nodata: Option<Span<T>>,
    cells: &mut Vec<u64>,
    scratch: &mut Vec<u64>,
) {
    bits::select(level, piece.values, nodata.as_slice(), cells);
    if let Some(numbers) = T::NUMBERS {
        bits::select(level, piece.values, &[numbers], scratch);
        bits::invert(scratch, piece.values.len());
        bits::add(cells, scratch);
    }
    bits::add(cells, piece.masked);
}

/// What a text format's symbols mean unless a legend says otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Symbols {
    pub ground: &'static str,
    pub gap: &'static str,
    pub wall: &'static str,
    /// Whether any other letter that occurs exactly once is a marker.
    pub lone_markers: bool,
    /// The width that a header gives. Without one, the first row sets it.
    pub cols: Option<usize>,
}

/// Takes a text format's rows.
pub(crate) trait SymbolRows {
    fn rows(&self) -> usize;

    /// Whether a line holds no cell. A legend may make cells of spaces.
    fn is_blank(&self, line: Line<'_>) -> bool;

    fn push(&mut self, line: Line<'_>) -> Result<()>;
}
