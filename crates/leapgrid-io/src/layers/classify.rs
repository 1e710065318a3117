//! Classifies rows of numbers by a legend into rows of bits, for every raster and image format.

use fearless_simd::Level;
use leapgrid::memory;

use super::histogram::Histogram;
use super::legend::{HALF_BRIGHT, Legend, Selection, brightness};
use super::planes::{Classified, FIRST_PLACE, GROUND, NODATA, Planes, ValueCount, WALLS};
use crate::formats::bits::{self, Span};
use crate::formats::{Meaning, Piece, Sample, find_nodata};
use crate::{Result, Warning, WarningKind};

/// Brightness that is plainly neither black nor white. Robot maps mark unknown space with 205.
const MID_GREY: Span<u8> = (32, 223);

/// What has been counted in the rows so far.
#[derive(Default)]
pub(super) struct Counts {
    nodata: u64,
    mid_greys: u64,
    histogram: Histogram,
}

impl Counts {
    pub fn merged(mut self, other: Self) -> Self {
        self.nodata += other.nodata;
        self.mid_greys += other.mid_greys;
        self.histogram.merge(other.histogram);
        self
    }

    pub fn into_grid<T: Sample>(
        self,
        legend: &Legend<'_, T>,
        planes: Planes,
    ) -> Result<Classified> {
        let nodata_cells = self.nodata;
        let mid_greys = self.mid_greys;
        let brushes = legend.brushes();
        let mut grid =
            Classified { planes, nodata_cells, mid_greys, brushes, ..Classified::default() };
        let Some(limit) = legend.listed_values else { return Ok(grid) };
        if self.histogram.is_inexact {
            let message = "the raster has millions of different values, so a count may be too low";
            grid.warnings.push(Warning::new(WarningKind::InexactCounts, message));
        }
        let values = self.histogram.commonest(limit, T::compare_raw)?.into_iter();
        let values = values.map(|(raw, count)| (Some(T::from_raw(raw)), count));
        grid.values = values
            .chain((nodata_cells > 0).then_some((None, nodata_cells)))
            .map(|(value, count)| ValueCount {
                value: legend.label(value),
                count,
                kind: legend.kind(value),
                is_marker: false,
            })
            .collect();
        Ok(grid)
    }
}

/// One thread's buffers and counts for classifying rows.
pub(super) struct Classifier<'a, T> {
    legend: &'a Legend<'a, T>,
    level: Level,
    /// The last row's bits, by plane.
    planes: Vec<Vec<u64>>,
    named: Vec<u64>,
    scratch: Vec<u64>,
    brightness: Vec<u8>,
    pub counts: Counts,
}

impl<'a, T: Sample> Classifier<'a, T> {
    pub fn new(legend: &'a Legend<'a, T>, cols: usize) -> Result<Self> {
        memory::room_for((FIRST_PLACE + legend.places.len() + 3) * cols / 4)?;
        Ok(Self {
            legend,
            level: Level::new(),
            planes: vec![Vec::new(); FIRST_PLACE + legend.places.len()],
            named: Vec::new(),
            scratch: Vec::new(),
            brightness: Vec::new(),
            counts: Counts::default(),
        })
    }

    /// Whether a plane is wanted, and the legend can put anything in it.
    pub fn fills(&self, plane: usize) -> bool {
        match plane {
            WALLS => self.legend.by_brightness || !self.legend.wall.is_empty(),
            NODATA => self.legend.keep_nodata,
            _ => true,
        }
    }

    /// The last row's bits, for each plane that is filled.
    pub fn bits(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.planes.iter().map(Vec::as_slice).enumerate().filter(|&(plane, _)| self.fills(plane))
    }

    pub fn classify(&mut self, row: &Piece<'_, T>) -> Result<()> {
        let times = row.rows.len() as u64;
        let legend = self.legend;
        let level = self.level;
        let [ground, walls, nodata, places @ ..] = &mut self.planes[..] else { return Ok(()) };

        find_nodata(level, row, legend.nodata, nodata, &mut self.scratch);
        self.counts.nodata += bits::count(level, nodata) * times;
        if legend.listed_values.is_some() {
            self.counts.histogram.add_row(row.values, nodata, times)?;
        }

        let select = |selection: &Selection<T>, cells: &mut Vec<u64>| {
            bits::select(level, row.values, &selection.spans, cells);
            if selection.nodata { bits::add(cells, nodata) } else { bits::remove(cells, nodata) }
        };
        select(&legend.ground, ground);
        select(&legend.wall, walls);
        legend.places.iter().zip(places).for_each(|(selection, cells)| select(selection, cells));
        if legend.by_cost {
            select(&legend.gap, ground);
            bits::add(ground, nodata);
            bits::invert(ground, row.values.len());
        }
        if legend.by_brightness {
            select(&legend.gap, &mut self.named);
            bits::add(&mut self.named, walls);
            bits::add(&mut self.named, nodata);
            self.measure_brightness(row.values)?;
            self.classify_the_rest_by_brightness(times);
        }
        Ok(())
    }

    fn measure_brightness(&mut self, pixels: &[T]) -> Result<()> {
        memory::resize(&mut self.brightness, pixels.len())?;
        let pairs = self.brightness.iter_mut().zip(pixels.iter().map(|pixel| pixel.to_raw()));
        match self.legend.meaning {
            Meaning::Indexed(colours) => {
                pairs.for_each(|(shade, index)| *shade = brightness(colours[index as usize]));
            }
            _ => pairs.for_each(|(shade, colour)| *shade = brightness(colour as u32)),
        }
        Ok(())
    }

    fn classify_the_rest_by_brightness(&mut self, times: u64) {
        let brightness = &self.brightness;
        for (plane, span) in [(GROUND, (HALF_BRIGHT, u8::MAX)), (WALLS, (0, HALF_BRIGHT - 1))] {
            bits::select(self.level, brightness, &[span], &mut self.scratch);
            bits::remove(&mut self.scratch, &self.named);
            bits::add(&mut self.planes[plane], &self.scratch);
        }
        bits::select(self.level, brightness, &[MID_GREY], &mut self.scratch);
        bits::remove(&mut self.scratch, &self.named);
        self.counts.mid_greys += bits::count(self.level, &self.scratch) * times;
    }
}
