//! The sink that classifies rows into bit planes: ground, walls, nodata and the `value:` places.
//!
//! Strips are decoded in parallel where the format allows, each into its own rows of the planes.

use std::ops::Range;

use leapgrid::memory;
use rayon::prelude::*;

use super::classify::{Classifier, Counts};
use super::histogram::Histogram;
use super::legend::Legend;
use super::planes::{Classified, Planes};
use super::symbols::SymbolGrid;
use crate::Result;
use crate::formats::{DecodeSymbols, Raster, Rows, Sample, Sink, Symbols, bits};
use crate::settings::ReadOptions;

pub(crate) struct BitSink<'a>(pub &'a ReadOptions);

/// Some rows of the map, and their words in each plane. An unused plane has none.
type Strip<'a> = (Range<usize>, Vec<&'a mut [u64]>);

impl Sink for BitSink<'_> {
    type Output = Classified;

    fn take_numbers<T: Sample>(&self, raster: Raster<'_, T>) -> Result<Classified> {
        let legend = Legend::new(self.0, raster.meaning, raster.nodata)?;
        let mut planes = Planes::new(raster.cols, legend.places.len());
        let mut classifier = Classifier::new(&legend, raster.cols)?;
        let (rows, strip_rows, decode) = match raster.rows {
            Rows::Strips { rows, strip_rows, decode } => (rows, strip_rows, decode),
            Rows::Streamed(decode) => {
                decode(&mut |piece| {
                    classifier.classify(&piece)?;
                    planes.grow_to(piece.rows.end)?;
                    classifier
                        .bits()
                        .try_for_each(|(plane, cells)| planes.add_piece(plane, &piece, cells))
                })?;
                return classifier.counts.into_grid(&legend, planes);
            }
        };

        let per_row = raster.cols.div_ceil(64);
        planes.grow_to(rows)?;
        for (plane, _) in classifier.bits() {
            planes.words[plane] = memory::zeroed(rows * per_row)?;
        }
        let fill = |classifier: &mut Classifier<'_, T>, (rows, mut words): Strip<'_>| {
            decode(rows.clone(), &mut |piece| {
                classifier.classify(&piece)?;
                for (plane, cells) in classifier.bits().filter(|(_, cells)| !bits::is_empty(cells))
                {
                    for row in piece.rows.clone() {
                        let start = (row - rows.start) * per_row;
                        bits::add_at(&mut words[plane][start..], piece.first_col, cells);
                    }
                }
                Ok(())
            })
        };
        let strips = split(&mut planes, strip_rows)?;
        let must_count_in_order = legend.listed_values.is_some() && !Histogram::can_merge::<T>();
        let counts = if strips.len() == 1 || must_count_in_order {
            strips.into_iter().try_for_each(|strip| fill(&mut classifier, strip))?;
            classifier.counts
        } else {
            count_in_parallel(strips, &|strip| {
                let mut classifier = Classifier::new(&legend, raster.cols)?;
                fill(&mut classifier, strip).map(|()| classifier.counts)
            })?
        };
        counts.into_grid(&legend, planes)
    }

    fn take_symbols(&self, symbols: Symbols, decode: DecodeSymbols<'_>) -> Result<Classified> {
        let mut grid = SymbolGrid::new(symbols, self.0)?;
        let brushes = self.0.paints.iter().map(|paint| grid.brush(paint)).collect::<Result<_>>()?;
        decode(&mut grid)?;
        Ok(Classified { has_symbols: true, brushes, ..grid.finish() })
    }
}

/// It is not generic, so that rayon's code is compiled once and not for each sample type.
fn count_in_parallel(
    strips: Vec<Strip<'_>>,
    count: &(dyn Fn(Strip<'_>) -> Result<Counts> + Sync),
) -> Result<Counts> {
    strips.into_par_iter().map(count).try_reduce(Counts::default, |a, b| Ok(a.merged(b)))
}

fn split(planes: &mut Planes, strip_rows: usize) -> Result<Vec<Strip<'_>>> {
    let rows = planes.rows;
    let len = strip_rows * planes.cols.div_ceil(64);
    let mut pieces: Vec<_> = planes.words.iter_mut().map(|words| words.chunks_mut(len)).collect();
    let mut strips = Vec::new();
    for first in (0..rows).step_by(strip_rows) {
        let words = pieces.iter_mut().map(|piece| piece.next().unwrap_or_default());
        memory::push(&mut strips, (first..rows.min(first + strip_rows), memory::collect(words)?))?;
    }
    Ok(strips)
}
