//! Hands a mosaic to a sink in strips of rows, each of which is read tile by tile.
//!
//! Every cell is emitted once. One that a single tile covers goes straight to the sink, and one
//! that none covers is nodata. Only the cells of an overlap are held, until its last tile is read.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::path::Path;

use fearless_simd::Level;
use leapgrid::Watch;

use super::blocks::Window;
use super::common_type::common_type;
use super::listing;
use super::overlap::{Conflict, Overlap};
use super::strips::{Strip, plan};
use super::survey::{Survey, survey};
use super::tile::{DecodeFile, Tile};
use crate::files::Files;
use crate::formats::bits;
use crate::formats::format::Format;
use crate::formats::sample::{Number, Sample};
use crate::formats::sample_type::{NumberKind, with_sample_type};
use crate::formats::sink::{AnyRaster, Decoded, DynSink, Emit, Piece, Raster, Rows, find_nodata};
use crate::formats::source::Source;
use crate::{Error, Result};

/// The widest piece of a hole.
const HOLE_COLS: usize = 1 << 14;

/// Runs the decoder of an open file.
type DecodeSource<'a> = dyn Fn(&Source<'_>, &Watch, &dyn DynSink) -> Result<Decoded> + Sync + 'a;

/// Gives `sink` the mosaic of the rasters of this `format` in `folder`.
pub(crate) fn read(
    (files, folder): (&dyn Files, &Path),
    format: Format,
    watch: &Watch,
    decode: &DecodeSource<'_>,
    sink: &dyn DynSink,
) -> Result<Decoded> {
    // A tile's decoder would restart the progress, so it hears only of a cancellation.
    let outer = watch.clone();
    let quiet = Watch::polling(move || outer.count(0).is_err());
    let decode = &|path: &Path, sink: &dyn DynSink| {
        let decoded = Source::open(files, path).and_then(|source| match source.len() {
            0 => Err(Error::malformed("the file is empty")),
            _ => decode(&source, &quiet, sink),
        });
        decoded.map_err(|error| error.in_file(path.display()))
    };
    let (paths, left_out) = listing::tiles(files, folder, format)?;
    let survey = survey(&paths, decode)?;
    let (sample_type, widened) = common_type(&survey.tiles, decode)?;
    let first = &survey.tiles[0];
    let are_alike = survey
        .tiles
        .iter()
        .all(|tile| (tile.sample_type, tile.nodata) == (first.sample_type, first.nodata));
    let (strip_rows, coverage) = plan(&survey)?;
    let mosaic = Mosaic {
        folder,
        survey: &survey,
        nodata: first.nodata.filter(|_| are_alike),
        masks_nodata: !are_alike,
        strip_rows,
        decode,
        watch,
    };
    watch.stage(survey.rows as u64 * survey.cols as u64);
    with_sample_type!(sample_type, T => mosaic.hand_over::<T>(sink)?);
    let mut metadata = Decoded { mosaic: Some(coverage), ..survey.metadata };
    metadata.warnings.extend(left_out.into_iter().chain(widened));
    Ok(metadata)
}

struct Mosaic<'a> {
    folder: &'a Path,
    survey: &'a Survey,
    /// The nodata value, if the tiles share it.
    nodata: Option<Number>,
    /// Whether they do not, so that each tile's has to become a mask.
    masks_nodata: bool,
    strip_rows: usize,
    decode: &'a DecodeFile<'a>,
    watch: &'a Watch,
}

impl Mosaic<'_> {
    fn hand_over<T: Sample>(&self, sink: &dyn DynSink) -> Result<()>
    where
        for<'a> Raster<'a, T>: Into<AnyRaster<'a>>,
    {
        let Survey { rows, cols, ref colours, .. } = *self.survey;
        let decode = &|rows: Range<usize>, emit: &mut Emit<'_, T>| {
            rows.clone().step_by(self.strip_rows).try_for_each(|top| {
                let strip = Strip::new(self.survey, top..rows.end.min(top + self.strip_rows))?;
                self.decode_strip(&strip, &mut |piece: Piece<'_, T>| {
                    self.watch.count(piece.rows.len() as u64 * piece.values.len() as u64)?;
                    // A fault of the sink's is not one of the tile that is being read.
                    emit(piece).map_err(|error| error.in_file(self.folder.display()))
                })
            })
        };
        let rows = Rows::Strips { rows, strip_rows: self.strip_rows, decode };
        let raster = Raster { cols, meaning: colours.meaning(), nodata: self.nodata, rows };
        sink.take_numbers(raster.into())
    }

    fn decode_strip<T: Sample>(&self, strip: &Strip<'_>, emit: &mut Emit<'_, T>) -> Result<()> {
        for hole in strip.blocks.iter().filter(|block| block.tiles.is_empty()) {
            emit_hole(&hole.window, emit)?;
        }
        let level = Level::new();
        let shared_nodata = self.nodata.and_then(T::nodata);
        let mut overlaps = HashMap::new();
        let [mut mask, mut nodata, mut scratch] = [const { Vec::new() }; 3];
        for (number, tile) in strip.tiles.iter().enumerate() {
            tile.read(&strip.rows, self.masks_nodata, self.decode, &mut |piece: Piece<'_, T>| {
                let cols = piece.first_col..piece.first_col + piece.values.len();
                for (index, window) in
                    strip.parts(number, Window { rows: piece.rows.clone(), cols })
                {
                    let part = cropped(&piece, window, &mut mask);
                    let block = &strip.blocks[index];
                    if block.tiles.len() == 1 {
                        emit(part)?;
                        continue;
                    }
                    let overlap = match overlaps.entry(index) {
                        Entry::Occupied(entry) => entry.into_mut(),
                        Entry::Vacant(entry) => entry.insert(Overlap::new(&block.window)?),
                    };
                    find_nodata(level, &part, shared_nodata, &mut nodata, &mut scratch);
                    if let Some(conflict) = overlap.add(number, &part, &nodata)? {
                        return Err(self.refusal(&conflict, strip, tile));
                    }
                }
                Ok(())
            })?;
            for index in &strip.blocks_of[number] {
                if strip.blocks[*index].tiles.last() == Some(&number)
                    && let Some(overlap) = overlaps.remove(index)
                {
                    overlap.emit(emit)?;
                }
            }
        }
        Ok(())
    }

    fn refusal<T: Sample>(&self, conflict: &Conflict<T>, strip: &Strip<'_>, later: &Tile) -> Error {
        let Conflict { row, col, earlier_tile, values } = *conflict;
        let [first, second] =
            [(strip.tiles[earlier_tile], values[0]), (later, values[1])].map(|(tile, value)| {
                let Window { rows, cols } = &tile.window;
                let cell = format!("{},{}", row - rows.start, col - cols.start);
                format!("{} holds {} at its cell {cell}", tile.name(), value.label())
            });
        let message = format!("two tiles overlap with different values: {first}, and {second}");
        Error::invalid(message)
            .noted("if one is an output, move it out of the folder")
            .in_file(self.folder.display())
    }
}

/// The part of `piece` in `window`, which lies within it. `mask` is a buffer.
fn cropped<'a, T>(piece: &Piece<'a, T>, window: Window, mask: &'a mut Vec<u64>) -> Piece<'a, T> {
    let Window { rows, cols } = window;
    let start = cols.start - piece.first_col;
    let mut masked = piece.masked;
    if !masked.is_empty() && cols.len() < piece.values.len() {
        bits::extract(masked, start, cols.len(), mask);
        masked = mask;
    }
    let values = &piece.values[start..start + cols.len()];
    Piece { rows, first_col: cols.start, step: 1, values, masked }
}

fn emit_hole<T: Sample>(hole: &Window, emit: &mut Emit<'_, T>) -> Result<()> {
    for first_col in hole.cols.clone().step_by(HOLE_COLS) {
        let width = HOLE_COLS.min(hole.cols.end - first_col);
        let values = &vec![T::zeroed(); width];
        let mut masked = vec![0; width.div_ceil(64)];
        bits::invert(&mut masked, width);
        emit(Piece { rows: hole.rows.clone(), first_col, step: 1, values, masked: &masked })?;
    }
    Ok(())
}
