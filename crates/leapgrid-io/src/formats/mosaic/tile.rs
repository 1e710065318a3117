//! One file of a mosaic, and the reading of some of its rows at their place in the mosaic.

use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::cast_slice;
use fearless_simd::Level;
use leapgrid::memory;

use super::blocks::{Window, intersection};
use crate::formats::bits;
use crate::formats::sample::{Number, Sample};
use crate::formats::sample_type::SampleType;
use crate::formats::sink::{
    AnyRaster, DecodeSymbols, Decoded, DynSink, Emit, Piece, Raster, Rows, Symbols, find_nodata,
    with_raster,
};
use crate::{Error, Result};

/// Runs the decoder of the file at a path, with its sidecars.
pub(super) type DecodeFile<'a> = dyn Fn(&Path, &dyn DynSink) -> Result<Decoded> + Sync + 'a;

pub(super) struct Tile {
    pub path: PathBuf,
    /// Its place in the mosaic.
    pub window: Window,
    pub sample_type: SampleType,
    pub nodata: Option<Number>,
    /// The fewest rows that are worth decoding at a time.
    pub strip_rows: usize,
}

impl Tile {
    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    /// Emits the tile's cells in these `rows` of the mosaic as `T`, which must hold them. With
    /// `masks_nodata`, the cells that hold the tile's nodata value are masked.
    pub fn read<T: Sample>(
        &self,
        rows: &Range<usize>,
        masks_nodata: bool,
        decode: &DecodeFile<'_>,
        emit: &mut Emit<'_, T>,
    ) -> Result<()> {
        let widens = self.sample_type != SampleType::of::<T>();
        let mut converted = Vec::new();
        let mut emit_bytes = |piece: Piece<'_, u8>| {
            if !widens {
                let values = cast_slice(piece.values);
                return emit(piece.holding(values));
            }
            let doubles: &[f64] = cast_slice(piece.values);
            memory::resize(&mut converted, doubles.len())?;
            converted.iter_mut().zip(doubles).for_each(|(new, &old)| *new = T::from_f64(old));
            emit(piece.holding(&converted))
        };
        let rows = intersection(rows, &self.window.rows);
        let top = self.window.rows.start;
        let sink = RowSink {
            tile: self,
            rows: rows.start - top..rows.end - top,
            masks_nodata,
            widens,
            emit: RefCell::new(&mut emit_bytes),
        };
        decode(&self.path, &sink).map(drop)
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

pub(super) fn not_numbers() -> Error {
    Error::malformed("this is named as a raster, but holds text")
}

/// Passes on some rows of a tile. The values go as bytes, so that no code is compiled for each pair
/// of sample types.
struct RowSink<'a, 'e> {
    tile: &'a Tile,
    /// Counted from the tile's top.
    rows: Range<usize>,
    masks_nodata: bool,
    /// Whether the bytes are those of `f64`s, and not of the tile's own type.
    widens: bool,
    emit: RefCell<&'a mut Emit<'e, u8>>,
}

impl DynSink for RowSink<'_, '_> {
    fn take_numbers(&self, raster: AnyRaster<'_>) -> Result<()> {
        with_raster!(raster, raster => self.pass_on(raster))
    }

    fn take_symbols(&self, _: Symbols, _: DecodeSymbols<'_>) -> Result<()> {
        Err(not_numbers())
    }
}

impl RowSink<'_, '_> {
    fn pass_on<T: Sample>(&self, raster: Raster<'_, T>) -> Result<()> {
        let Tile { window, sample_type, .. } = self.tile;
        let is_as_surveyed = raster.cols == window.cols.len()
            && SampleType::of::<T>() == *sample_type
            && !matches!(raster.rows, Rows::Strips { rows, .. } if rows != window.rows.len());
        if !is_as_surveyed {
            return Err(Error::malformed("the file changed while it was read"));
        }
        let nodata = raster.nodata.and_then(T::nodata);
        let level = Level::new();
        let mut mask = Vec::new();
        let mut scratch = Vec::new();
        let mut doubles = Vec::new();
        let mut take = |piece: Piece<'_, T>| {
            let rows = intersection(&piece.rows, &self.rows);
            if rows.is_empty() {
                return Ok(());
            }
            let mut masked = piece.masked;
            if self.masks_nodata {
                find_nodata(level, &piece, nodata, &mut mask, &mut scratch);
                masked = &mask;
            }
            let mut bytes = cast_slice(piece.values);
            if self.widens {
                memory::resize(&mut doubles, piece.values.len())?;
                doubles.iter_mut().zip(piece.values).for_each(|(new, old)| *new = old.to_f64());
                bytes = cast_slice(&doubles);
            }
            let count = piece.values.len();
            self.emit_in_place(Piece { rows, masked, ..piece.holding(bytes) }, count)
        };
        match raster.rows {
            Rows::Streamed(decode) => decode(&mut take),
            Rows::Strips { strip_rows, decode, .. } => {
                decode(self.rows.start / strip_rows * strip_rows..self.rows.end, &mut take)
            }
        }
    }

    /// Moves a piece of `count` cells to its place in the mosaic. One of an interlaced image goes a
    /// cell at a time, since a mosaic's pieces have a step of 1.
    fn emit_in_place(&self, piece: Piece<'_, u8>, count: usize) -> Result<()> {
        let mut emit = self.emit.borrow_mut();
        let Window { rows, cols } = &self.tile.window;
        let rows = rows.start + piece.rows.start..rows.start + piece.rows.end;
        let first_col = cols.start + piece.first_col;
        if piece.step == 1 {
            return emit(Piece { rows, first_col, ..piece });
        }
        for (index, values) in piece.values.chunks(piece.values.len() / count).enumerate() {
            let is_masked = !piece.masked.is_empty() && bits::get(piece.masked, index);
            let first_col = first_col + index * piece.step;
            let masked = &[u64::from(is_masked)];
            emit(Piece { rows: rows.clone(), first_col, step: 1, values, masked })?;
        }
        Ok(())
    }
}
