//! The validated layout of one band of a TIFF image: its strips or tiles, sample type, compression
//! and predictor.

use leapgrid::{Mask, memory};

use super::compression::{Compression, unsupported};
use super::directory::Directory;
use super::tags;
use crate::formats::sample_type::NumberKind;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predictor {
    None,
    /// Horizontal differencing (predictor 2): each sample is stored as its difference from the one
    /// to its left.
    Samples,
    /// The floating-point predictor (3): a row's bytes are grouped by significance, then stored as
    /// differences.
    FloatBytes,
}

/// A strip or a tile. One of no bytes is sparse: it was never written, and holds nodata or 0.
#[derive(Clone, Copy)]
pub(super) struct Chunk {
    pub offset: u64,
    pub len: u64,
}

pub(super) struct Layout {
    pub rows: usize,
    pub cols: usize,
    pub bands: usize,
    pub chunk_rows: usize,
    pub chunk_cols: usize,
    /// The band's chunks, in reading order.
    pub chunks: Vec<Chunk>,
    /// How many bands a chunk interleaves. `lane` is the index of this band among them.
    pub stride: usize,
    pub lane: usize,
    pub bits: usize,
    pub kind: NumberKind,
    pub compression: Compression,
    pub predictor: Predictor,
    pub is_big_endian: bool,
    pub has_reversed_bits: bool,
    /// The rows that a full chunk is declared to hold, which may pass the image's.
    declared_rows: usize,
}

/// The limit on one row of a chunk, which bounds the buffer that a header can demand.
const MOST_ROW_BYTES: u64 = 1 << 28;

impl Layout {
    /// `band` counts from 1. Every chunk is checked against the file's length before anything
    /// of the image's size is allocated.
    pub fn new(tiff: &Directory<'_>, band: usize, file_len: u64) -> Result<Self> {
        let required = |tag, name| {
            tiff.number(tag)?.ok_or_else(|| Error::malformed(format!("the image has no {name}")))
        };
        let (rows, cols) = (required(tags::HEIGHT, "height")?, required(tags::WIDTH, "width")?);
        Mask::check_size(rows, cols)?;
        let bands = tiff.number(tags::SAMPLES_PER_PIXEL)?.unwrap_or(1).min(u16::MAX.into());
        if !(1..=bands).contains(&band) {
            return Err(Error::invalid(format!(
                "there is no band {band}: the file has 1 to {bands}"
            )));
        }
        let compression = Compression::from_code(tiff.number(tags::COMPRESSION)?.unwrap_or(1))?;
        if tiff.number(tags::PHOTOMETRIC)? == Some(6) {
            return Err(unsupported("YCbCr colour"));
        }
        let (bits, kind) = sample_type(tiff)?;
        let is_tiled = tiff.number(tags::TILE_WIDTH)?.is_some();
        let (declared_rows, chunk_cols) = if is_tiled {
            (required(tags::TILE_HEIGHT, "tile height")?, required(tags::TILE_WIDTH, "tile width")?)
        } else {
            (tiff.number(tags::ROWS_PER_STRIP)?.unwrap_or(rows), cols)
        };
        let is_planar = tiff.number(tags::PLANAR_CONFIGURATION)? == Some(2);
        let (stride, lane) = if is_planar { (1, 0) } else { (bands, band - 1) };
        let row_bits = (chunk_cols as u64).saturating_mul((stride * bits) as u64);
        if declared_rows == 0 || chunk_cols == 0 || row_bits / 8 > MOST_ROW_BYTES {
            let message =
                format!("strips or tiles of {declared_rows} by {chunk_cols} are not possible");
            return Err(Error::malformed(message));
        }
        let mut layout = Self {
            rows,
            cols,
            bands,
            chunk_rows: declared_rows.min(rows),
            chunk_cols,
            chunks: Vec::new(),
            stride,
            lane,
            bits,
            kind,
            compression,
            predictor: predictor(tiff, compression, bits)?,
            is_big_endian: tiff.is_big_endian,
            has_reversed_bits: tiff.number(tags::FILL_ORDER)? == Some(2),
            declared_rows,
        };
        layout.read_chunks(tiff, if is_planar { band - 1 } else { 0 })?;
        layout.check_chunks(file_len)?;
        Ok(layout)
    }

    pub fn chunks_across(&self) -> usize {
        self.cols.div_ceil(self.chunk_cols)
    }

    pub fn row_bytes(&self) -> usize {
        (self.chunk_cols * self.stride * self.bits).div_ceil(8)
    }

    /// How many bytes a chunk may decode to after its first `rows` rows.
    pub fn bytes_after(&self, rows: usize) -> u64 {
        ((self.declared_rows - rows) as u64).saturating_mul(self.row_bytes() as u64)
    }

    fn read_chunks(&mut self, tiff: &Directory<'_>, plane: usize) -> Result<()> {
        let either = |tiles, strips| match tiff.integers(tiles)? {
            values if values.is_empty() => tiff.integers(strips),
            values => Ok(values),
        };
        let offsets = either(tags::TILE_OFFSETS, tags::STRIP_OFFSETS)?;
        let lens = either(tags::TILE_BYTE_COUNTS, tags::STRIP_BYTE_COUNTS)?;
        let per_plane = self.rows.div_ceil(self.chunk_rows) * self.chunks_across();
        let needed = per_plane * (self.bands / self.stride);
        if let Some(found) = [offsets.len(), lens.len()].into_iter().find(|&found| found != needed)
        {
            let Self { rows, cols, .. } = self;
            return Err(Error::malformed(format!(
                "the header is wrong: {rows} rows of {cols} need {needed} strips or tiles, \
                 but it lists {found}"
            )));
        }
        memory::reserve(&mut self.chunks, per_plane)?;
        let chunks = offsets.into_iter().zip(lens).map(|(offset, len)| Chunk { offset, len });
        self.chunks.extend(chunks.skip(plane * per_plane).take(per_plane));
        Ok(())
    }

    fn check_chunks(&self, file_len: u64) -> Result<()> {
        for (index, chunk) in self.chunks.iter().enumerate() {
            let first_row = index / self.chunks_across() * self.chunk_rows;
            let needed =
                self.chunk_rows.min(self.rows - first_row) as u64 * self.row_bytes() as u64;
            let fault = if chunk.len == 0 {
                continue;
            } else if chunk.offset.saturating_add(chunk.len) > file_len {
                "the file is cut short: it ends before the data"
            } else if chunk.offset == 0 {
                "the header is wrong: it gives no place for the data"
            } else if chunk.len.saturating_mul(self.compression.greatest_ratio()) < needed {
                "the header is wrong: its size needs more bytes than there are in the data"
            } else {
                continue;
            };
            return Err(Error::malformed(format!("{fault} for row {first_row}")));
        }
        Ok(())
    }
}

fn sample_type(tiff: &Directory<'_>) -> Result<(usize, NumberKind)> {
    let common = |tag| match tiff.integers(tag)?[..] {
        [] => Ok(1),
        [first, ref rest @ ..] if rest.iter().all(|&other| other == first) => Ok(first),
        _ => Err(unsupported("bands of differing types")),
    };
    let bits = common(tags::BITS_PER_SAMPLE)?;
    let kind = match (common(tags::SAMPLE_FORMAT)?, bits) {
        (1 | 4, 1..=23 | 25..=32 | 64) => NumberKind::Unsigned,
        (2, 8 | 16 | 32 | 64) => NumberKind::Signed,
        (3, 16 | 32 | 64) => NumberKind::Float,
        (5 | 6, _) => return Err(unsupported("complex numbers")),
        (format, _) => return Err(unsupported(&format!("{bits}-bit samples of format {format}"))),
    };
    Ok((bits as usize, kind))
}

fn predictor(tiff: &Directory<'_>, compression: Compression, bits: usize) -> Result<Predictor> {
    match (tiff.number(tags::PREDICTOR)?, bits) {
        // libtiff ignores the tag for these.
        _ if matches!(compression, Compression::None | Compression::PackBits) => {
            Ok(Predictor::None)
        }
        (None | Some(1), _) => Ok(Predictor::None),
        (Some(2), 8 | 16 | 32 | 64) => Ok(Predictor::Samples),
        (Some(3), 16 | 32 | 64) => Ok(Predictor::FloatBytes),
        (Some(other), _) => Err(unsupported(&format!("predictor {other} on {bits}-bit samples"))),
    }
}
