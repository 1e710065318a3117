//! Colours a map's cells and downsamples them to a bitmap, with one dot for each block of cells.
//!
//! A dot is the weighted mean colour of its block, or on a landscape one sampled cell of it. Rows
//! of dots are painted in parallel. The time is linear in the cells, and each thread holds only a
//! few rows.

use std::ops::Range;

use leapgrid::{Cell, Kind, Mask, Regions, Result, memory};
use rayon::prelude::*;

use super::drawing::Bitmap;
use super::landscape;
use super::palette::{self, Rgb};
use super::ranks::Classes;
use super::shading::{Ramp, STEPS};
use super::view::{MapView, Overlay, Surface};
use super::viewport::Viewport;

/// About how many cells of a field or of regions a thread holds at once.
const CELLS_PER_BAND: usize = 1 << 18;
/// Each cell has an `i32` code: its moves, label or ramp step, or -1 for none. This code and those
/// below it are shades of the ground's cost.
const FIRST_SHADE: i32 = -2;
/// The code of a cell in a core.
const CORE: i32 = i32::MAX;
/// In a blend, an answer counts this many times as much as the ground around it, so that small
/// parts of it still show.
const ANSWER_WEIGHT: u64 = 4;

/// Every surface, in the order of the legend.
const SURFACES: [Surface; 8] = [
    Surface::Ground,
    Surface::Gap,
    Surface::NoData,
    Surface::Wall,
    Surface::Zone,
    Surface::ZoneOverGap,
    Surface::TooNarrow,
    Surface::TooSmall,
];

/// The map's bitmap, and the surfaces that can be seen on it.
pub(super) fn paint(view: &MapView, viewport: &Viewport) -> Result<(Bitmap, Vec<Surface>)> {
    let (width, height) = (viewport.cols.dots(), viewport.rows.dots());
    let mut pixels = vec![palette::PAGE; width * height];
    let painter = Painter::new(view, viewport);
    let seen = pixels
        .par_chunks_mut(width)
        .enumerate()
        .map(|(y, dots)| painter.paint_dots(y, dots))
        .try_reduce(|| 0, |a, b| Ok(a | b))?;
    let surfaces = SURFACES.into_iter().filter(|&surface| seen >> surface as u8 & 1 == 1);
    Ok((Bitmap { width, height, pixels }, surfaces.collect()))
}

pub(super) fn surface_colour(view: &MapView, surface: Surface) -> Rgb {
    let muted = !matches!(view.overlay, None | Some(Overlay::Reached(_)))
        && Ramp::of_ground(view).is_none();
    // Ground is not drawn green under a colour ramp, since the ramp includes green.
    let is_green = matches!(
        view.overlay,
        None | Some(
            Overlay::Reached(_) | Overlay::Regions(_) | Overlay::Patches(_) | Overlay::Ranks(_)
        )
    );
    match surface {
        Surface::Ground if view.cores.is_some() && view.overlay.is_none() => {
            landscape::PALE_HABITAT
        }
        Surface::Ground if view.is_landscape && !muted => landscape::HABITAT,
        // With costs, ground also includes land that is not habitat, so it is not green.
        Surface::Ground if view.is_landscape && is_green && view.costs.is_none() => {
            landscape::PALE_HABITAT
        }
        Surface::Ground if view.is_landscape => landscape::MUTED_GROUND,
        Surface::TooSmall if view.is_landscape => landscape::PALE_HABITAT,
        // The cheapest ground has almost this colour, so it is not used with costs.
        Surface::Gap if view.is_landscape && Ramp::of_ground(view).is_none() => landscape::GAP,
        Surface::Zone if view.is_landscape => landscape::ZONE,
        Surface::ZoneOverGap if view.is_landscape => landscape::ZONE_OVER_GAP,
        Surface::Ground if muted => palette::MUTED_GROUND,
        Surface::Gap if muted => palette::MUTED_GAP,
        Surface::ZoneOverGap if muted => palette::blend(palette::MUTED_GAP, palette::ZONE, 0.6),
        Surface::Ground => palette::GROUND,
        Surface::Gap => palette::GAP,
        Surface::NoData => palette::PAGE,
        Surface::Wall => palette::WALL,
        Surface::Zone => palette::ZONE,
        Surface::ZoneOverGap => palette::ZONE_OVER_GAP,
        Surface::TooNarrow => palette::TOO_NARROW,
        Surface::TooSmall => palette::TOO_SMALL,
    }
}

pub(super) fn ramp_colours(view: &MapView) -> fn(f64) -> Rgb {
    if view.cores.is_some() { palette::warm_ramp } else { palette::ramp }
}

/// Under ranked cores or highlights, whose colours are warm, costs are grey.
pub(super) fn cost_colours(view: &MapView) -> fn(f64) -> Rgb {
    let has_warm_colours =
        matches!(view.overlay, Some(Overlay::Ranks(_))) || !view.highlights.is_empty();
    if has_warm_colours { palette::grey_cost } else { palette::cost }
}

pub(super) fn reached_colour(view: &MapView) -> Rgb {
    if view.is_landscape && Ramp::of_ground(view).is_none() {
        landscape::REACHED
    } else {
        palette::REACHED
    }
}

/// The first is for the largest region, and the others repeat.
pub(super) fn region_colours(view: &MapView) -> &'static [Rgb] {
    if view.is_landscape { &landscape::REGIONS } else { &palette::REGIONS }
}

/// Whether a dot shows one sampled cell of its block, and not a blend. A corridor is always
/// blended, since sampling could miss a thin one.
fn is_sampled(view: &MapView, viewport: &Viewport) -> bool {
    let is_reduced = viewport.rows.block * viewport.cols.block > 1;
    view.is_landscape && is_reduced && !matches!(view.overlay, Some(Overlay::Corridor(_)))
}

/// The most moves that a field holds.
pub(super) fn farthest(field: &leapgrid::Field) -> usize {
    field.cells_per_move().len().saturating_sub(1)
}

struct Painter<'a> {
    view: &'a MapView<'a>,
    viewport: &'a Viewport,
    /// The surface and colour for each combination of a cell's bits in all `planes` but the last.
    styles: [(Surface, Rgb); 64],
    /// Ground and walls as read, ground and walls after the rules, zones, nodata, and
    /// the reached cells.
    planes: [Option<&'a Mask>; 7],
    ramp: Vec<Rgb>,
    shades: Vec<Rgb>,
    reached: Rgb,
    largest_region: i32,
    classes: Classes,
}

impl<'a> Painter<'a> {
    fn new(view: &'a MapView<'a>, viewport: &'a Viewport) -> Self {
        let read = view.terrain;
        let ruled = view.after_rules();
        let planes = [
            Some(read.ground()),
            read.walls(),
            Some(ruled.ground()),
            ruled.walls(),
            view.zones(),
            view.nodata,
            if let Some(Overlay::Reached(cells)) = view.overlay { Some(cells) } else { None },
        ];
        let styles = std::array::from_fn(|bits| {
            let kind = |pair| [Kind::Gap, Kind::Ground, Kind::Wall, Kind::Wall][pair & 3];
            let of = if view.is_landscape { Surface::on_land } else { Surface::of };
            let surface = of(kind(bits), kind(bits >> 2), bits & 16 != 0, bits & 32 != 0);
            (surface, surface_colour(view, surface))
        });
        let [ramp, shades] = [ramp_colours(view), cost_colours(view)].map(|colour| {
            (0..STEPS).map(|step| colour(step as f64 / (STEPS - 1) as f64)).collect()
        });
        let largest_region = match view.overlay {
            Some(Overlay::Regions(regions) | Overlay::Patches(regions)) => largest_label(regions),
            _ => 0,
        };
        let classes = Classes::new(match view.overlay {
            Some(Overlay::Ranks(ranking)) => ranking.percents,
            _ => &[],
        });
        let reached = reached_colour(view);
        Self { view, viewport, styles, planes, ramp, shades, reached, largest_region, classes }
    }

    /// Fills one row of the bitmap, and gives a bit for each surface that shows in it.
    fn paint_dots(&self, y: usize, dots: &mut [Rgb]) -> Result<u8> {
        let rows = &self.viewport.rows;
        let map_cols = self.view.terrain.cols();
        let top = rows.cells.start + y * rows.block;
        let bottom = (top + rows.block).min(rows.cells.end);
        if rows.block * self.viewport.cols.block == 1 {
            return self.paint_cells(top, dots);
        }
        let band = (CELLS_PER_BAND / map_cols).max(1);
        let mut sums = vec![[0; 4]; dots.len()];
        let mut codes = Vec::new();
        let mut reals = Vec::new();
        let mut seen = 0;
        let is_sampled = is_sampled(self.view, self.viewport);
        for first in (top..bottom).step_by(band) {
            let count = band.min(bottom - first);
            memory::resize(&mut codes, count * map_cols)?;
            self.encode_rows(first, &mut codes, &mut reals)?;
            for (row, codes) in (first..).zip(codes.chunks(map_cols)) {
                seen |= match is_sampled {
                    true => self.sample_row(y, row, codes, &mut sums),
                    false => self.add_row(row, codes, &mut sums),
                };
            }
        }
        for (dot, sum) in dots.iter_mut().zip(sums) {
            *dot = std::array::from_fn(|channel| (sum[channel] / sum[3]) as u8);
        }
        Ok(seen)
    }

    /// As [`paint_dots`](Self::paint_dots), where each dot is one cell and nothing is blended.
    fn paint_cells(&self, row: usize, dots: &mut [Rgb]) -> Result<u8> {
        let mut codes = memory::zeroed(self.view.terrain.cols())?;
        self.encode_rows(row, &mut codes, &mut Vec::new())?;
        let first = self.viewport.cols.cells.start;
        let mut seen = 0;
        self.for_each_run(row, &codes, |cols, bits, code| {
            let (colour, _) = self.colour_and_weight(bits, code, &mut seen);
            dots[cols.start - first..cols.end - first].fill(colour);
        });
        Ok(seen)
    }

    /// Sets the code of each cell in some rows: its moves, label or ramp step, or else the shade of
    /// its cost.
    fn encode_rows(&self, first: usize, codes: &mut [i32], reals: &mut Vec<f64>) -> Result<()> {
        let answer = Ramp::of_overlay(self.view);
        let ground = Ramp::of_ground(self.view);
        memory::resize(reals, if answer.is_some() || ground.is_some() { codes.len() } else { 0 })?;
        match self.view.overlay {
            Some(Overlay::Field(field)) => field.fill_rows(first, codes)?,
            Some(Overlay::Allocation(zones)) => zones.fill_rows(first, codes)?,
            Some(Overlay::Regions(all) | Overlay::Patches(all)) => all.fill_rows(first, codes)?,
            Some(Overlay::Ranks(ranking)) => ranking.cores.fill_rows(first, codes)?,
            Some(Overlay::Costs(field)) if answer.is_some() => field.fill_rows(first, reals)?,
            Some(Overlay::Corridor(corridor)) => corridor.fill_rows(first, reals)?,
            _ => codes.fill(-1),
        }
        if let Some(ramp) = answer {
            for (code, &real) in codes.iter_mut().zip(&*reals) {
                *code = ramp.step(real).map_or(-1, |step| step as i32);
            }
        }
        if let Some(cores) = self.view.cores {
            let mut labels = memory::zeroed(codes.len())?;
            cores.fill_rows(first, &mut labels)?;
            codes.iter_mut().zip(labels).filter(|pair| pair.1 > 0).for_each(|pair| *pair.0 = CORE);
        }
        if let Some((costs, ramp)) = ground {
            costs.fill_rows(first, reals)?;
            // Among labels 0 is none, and among a ramp's steps it is the first.
            let first_answer = i32::from(answer.is_none());
            let mut codes = codes.iter_mut();
            for run in reals.chunk_by(PartialEq::eq) {
                let shade = ramp.step(run[0]).map_or(-1, |step| FIRST_SHADE - step as i32);
                codes
                    .by_ref()
                    .take(run.len())
                    .filter(|n| **n < first_answer)
                    .for_each(|n| *n = shade);
            }
        }
        Ok(())
    }

    /// Visits each run of a row's cells that look alike, with its columns, its bits and its code.
    #[inline(always)]
    fn for_each_run(
        &self,
        row: usize,
        codes: &[i32],
        mut visit: impl FnMut(Range<usize>, usize, i32),
    ) {
        let Range { start: mut col, end } = self.viewport.cols.cells;
        while col < end {
            let (bits, alike) = self.bits_from(Cell::new(row, col));
            for run in codes[col..(col + alike).min(end)].chunk_by(PartialEq::eq) {
                visit(col..col + run.len(), bits, run[0]);
                col += run.len();
            }
        }
    }

    /// Adds each cell's weighted colour, and then its weight, to the sum for its dot.
    fn add_row(&self, row: usize, codes: &[i32], sums: &mut [[u64; 4]]) -> u8 {
        let cols = &self.viewport.cols;
        let mut seen = 0;
        self.for_each_run(row, codes, |Range { start: mut col, end }, bits, code| {
            let addend = self.weighted_colour(bits, code, &mut seen);
            let mut dot = cols.dot(col);
            while col < end {
                let next = end.min(cols.cells.start + (dot + 1) * cols.block);
                for (sum, addend) in sums[dot].iter_mut().zip(addend) {
                    *sum += addend * (next - col) as u64;
                }
                col = next;
                dot += 1;
            }
        });
        seen
    }

    /// Sets the sum of each dot in row `y` whose cell lies in this row of the map.
    fn sample_row(&self, y: usize, row: usize, codes: &[i32], sums: &mut [[u64; 4]]) -> u8 {
        let mut seen = 0;
        for (x, sum) in sums.iter_mut().enumerate() {
            let cell = self.viewport.sample(y, x);
            if cell.row == row {
                *sum = self.weighted_colour(self.bits_from(cell).0, codes[cell.col], &mut seen);
            }
        }
        seen
    }

    /// A cell's colour times its weight, and then its weight.
    #[inline]
    fn weighted_colour(&self, bits: usize, code: i32, seen: &mut u8) -> [u64; 4] {
        let (colour, weight) = self.colour_and_weight(bits, code, seen);
        [colour[0], colour[1], colour[2], 1].map(|n| u64::from(n) * weight)
    }

    /// A cell's colour, and how much it counts in a blend. A surface that shows is `seen`.
    #[inline]
    fn colour_and_weight(&self, bits: usize, code: i32, seen: &mut u8) -> (Rgb, u64) {
        let (surface, own_colour) = self.styles[bits % self.styles.len()];
        match self.answer(bits >= self.styles.len(), code) {
            Some(colour) if self.view.cores.is_none() => (colour, ANSWER_WEIGHT),
            // Corridors between cores are thin, so they get more weight than the cores.
            Some(colour) => (colour, if code == CORE { 2 } else { ANSWER_WEIGHT.pow(2) }),
            None if surface == Surface::Ground && code <= FIRST_SHADE => {
                (self.shades[(FIRST_SHADE - code) as usize], 2)
            }
            None => {
                *seen |= 1 << surface as u8;
                let is_empty = matches!(surface, Surface::Gap | Surface::NoData);
                (own_colour, if is_empty { 1 } else { 2 })
            }
        }
    }

    /// A cell's bit in each plane, and how many cells from it on, within its word, have the same.
    fn bits_from(&self, Cell { row, col }: Cell) -> (usize, usize) {
        let mut bits = 0;
        let mut alike = 64 - col % 64;
        for (index, plane) in self.planes.iter().enumerate() {
            let word = plane.map_or(0, |mask| word(mask, row, col)) >> (col % 64);
            let same = if word & 1 == 1 { word.trailing_ones() } else { word.trailing_zeros() };
            bits |= (word as usize & 1) << index;
            alike = alike.min(same as usize);
        }
        (bits, alike)
    }

    /// The layer's colour for a cell whose moves or label are `code`, if it has one.
    #[inline]
    fn answer(&self, is_reached: bool, code: i32) -> Option<Rgb> {
        if code == CORE && self.view.cores.is_some() {
            return Some(palette::CORE);
        }
        match self.view.overlay? {
            Overlay::Reached(_) if is_reached && code <= FIRST_SHADE => {
                let shade = self.shades[(FIRST_SHADE - code) as usize];
                Some(palette::blend(shade, palette::REACHED, 0.55))
            }
            Overlay::Reached(_) => is_reached.then_some(self.reached),
            Overlay::Field(field) => {
                let moves = usize::try_from(code).ok()?;
                Some(self.ramp[moves * (STEPS - 1) / farthest(field).max(1)])
            }
            Overlay::Costs(_) | Overlay::Corridor(_) => {
                Some(self.ramp[usize::try_from(code).ok()?])
            }
            Overlay::Allocation(_) => {
                let start = usize::try_from(code - 1).ok()?;
                Some(palette::ZONES[start % palette::ZONES.len()])
            }
            Overlay::Ranks(ranking) => {
                Some(self.classes.colour(*ranking.percents.get(usize::try_from(code - 1).ok()?)?))
            }
            Overlay::Patches(_) if self.view.is_landscape => (code > 0).then_some(landscape::PATCH),
            Overlay::Regions(_) | Overlay::Patches(_) => {
                let (largest, others) = region_colours(self.view).split_first()?;
                match code {
                    ..=0 => None,
                    _ if code == self.largest_region => Some(*largest),
                    _ => Some(others[(code as usize - 1) % others.len()]),
                }
            }
        }
    }
}

/// The word of `mask` that holds a cell, or 0 if the cell is off it.
fn word(mask: &Mask, row: usize, col: usize) -> u64 {
    let on_mask = row < mask.rows() && col < mask.cols();
    if on_mask { mask.words()[row * mask.cols().div_ceil(64) + col / 64] } else { 0 }
}

fn largest_label(regions: &Regions) -> i32 {
    let largest = regions.largest();
    regions
        .iter()
        .find(|region| region.cells() == largest)
        .map_or(0, |region| region.label() as i32)
}
