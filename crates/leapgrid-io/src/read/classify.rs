//! Rows of numbers into rows of bits, for every raster and image format.

use fearless_simd::Level;

use super::Grid;
use super::bits::{self, Span};
use super::legend::{HALF_BRIGHT, Legend, Selection};
use super::planes::{FIRST_PLACE, GROUND, NODATA, Planes, WALLS};
use super::sample::Sample;
use super::tally::Tally;
use crate::{Result, ValueCount, Warning, WarningKind};

/// Brightness that is plainly neither black nor white. Robot maps mark unknown space with 205.
const MID_GREY: Span<u8> = (32, 223);

/// A row, or a piece of one.
#[derive(Clone, Copy)]
pub(super) struct Row<'a, T> {
    pub values: &'a [T],
    /// Cells that are nodata whatever they hold. May be empty.
    pub hidden: &'a [u64],
    /// Each cell's brightness, if the legend goes by it.
    pub brightness: &'a [u8],
}

impl<'a, T> Row<'a, T> {
    pub fn plain(values: &'a [T]) -> Self {
        Self { values, hidden: &[], brightness: &[] }
    }
}

/// What has been counted in the rows so far.
#[derive(Default)]
pub(super) struct Counts {
    nodata: u64,
    mid_greys: u64,
    tally: Tally,
}

impl Counts {
    pub fn merged(mut self, other: Self) -> Self {
        self.nodata += other.nodata;
        self.mid_greys += other.mid_greys;
        self.tally.merge(other.tally);
        self
    }

    pub fn into_grid<T: Sample>(self, legend: &Legend<'_, T>, planes: Planes) -> Grid {
        let (nodata_cells, mid_greys) = (self.nodata, self.mid_greys);
        let mut grid = Grid { planes, nodata_cells, mid_greys, ..Grid::default() };
        let Some(limit) = legend.listed_values else { return grid };
        if self.tally.is_inexact {
            let message = "the raster has millions of different values, so a count may be too low";
            grid.warnings.push(Warning::new(WarningKind::InexactCounts, message));
        }
        let values = self.tally.commonest(limit).into_iter().map(|(v, count)| (Some(v), count));
        grid.values = values
            .chain((nodata_cells > 0).then_some((None, nodata_cells)))
            .map(|(value, count)| ValueCount {
                value: legend.label(value),
                count,
                kind: legend.kind(value),
                is_marker: false,
            })
            .collect();
        grid
    }
}

/// One thread's means of classifying rows.
pub(super) struct Classifier<'a, T> {
    legend: &'a Legend<'a, T>,
    level: Level,
    /// The last row's bits, by plane.
    planes: Vec<Vec<u64>>,
    named: Vec<u64>,
    scratch: Vec<u64>,
    pub counts: Counts,
}

impl<'a, T: Sample> Classifier<'a, T> {
    pub fn new(legend: &'a Legend<'a, T>) -> Self {
        Self {
            legend,
            level: Level::new(),
            planes: vec![Vec::new(); FIRST_PLACE + legend.places.len()],
            named: Vec::new(),
            scratch: Vec::new(),
            counts: Counts::default(),
        }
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

    /// Classifies a whole row, and adds it below the others.
    pub fn push(&mut self, row: Row<'_, T>, planes: &mut Planes) -> Result<()> {
        let index = planes.add_row()?;
        self.classify(row, 1);
        self.bits().try_for_each(|(plane, cells)| planes.add(plane, index, cells))
    }

    /// Classifies a row that stands `times` times in the raster.
    pub fn classify(&mut self, row: Row<'_, T>, times: u64) {
        let (legend, level) = (self.legend, self.level);
        let [ground, walls, nodata, places @ ..] = &mut self.planes[..] else { return };

        bits::select(level, row.values, legend.nodata.as_slice(), nodata);
        if let Some(numbers) = T::NUMBERS {
            bits::select(level, row.values, &[numbers], &mut self.scratch);
            bits::invert(&mut self.scratch, row.values.len());
            bits::add(nodata, &self.scratch);
        }
        bits::add(nodata, row.hidden);
        self.counts.nodata += bits::count(level, nodata) * times;
        if legend.listed_values.is_some() {
            self.counts.tally.add_row(row.values, nodata, times);
        }

        let select = |selection: &Selection<T>, cells: &mut Vec<u64>| {
            bits::select(level, row.values, &selection.spans, cells);
            if selection.nodata { bits::add(cells, nodata) } else { bits::remove(cells, nodata) }
        };
        select(&legend.ground, ground);
        select(&legend.wall, walls);
        legend.places.iter().zip(places).for_each(|(selection, cells)| select(selection, cells));
        if legend.by_brightness {
            select(&legend.gap, &mut self.named);
            bits::add(&mut self.named, walls);
            bits::add(&mut self.named, nodata);
            self.classify_the_rest_by(row.brightness, times);
        }
    }

    fn classify_the_rest_by(&mut self, brightness: &[u8], times: u64) {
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
