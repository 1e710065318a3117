//! The viewport: which cells a picture shows, and the mapping from cells to pixels.

use std::ops::Range;

use leapgrid::Cell;

use super::drawing::{Point, round_step};
use super::window::Window;

/// A small map is enlarged until its longer side is about this many pixels.
const COMFORTABLE_SIDE: usize = 960;
const LONGEST_SIDE: usize = 1400;
/// A long thin map is stretched until its shorter side is about this many pixels.
const SHORTEST_SIDE: usize = 32;
const LARGEST_CELL: usize = 72;
/// In pixels: with smaller cells, one jump is hard to tell from the next.
const SMALLEST_CLEAR_CELL: usize = 12;
/// A close-up shows at least this many cells each way.
const LEAST_CLOSE_UP: usize = 240;

#[derive(Clone, Debug)]
pub(super) struct Viewport {
    pub rows: Axis,
    pub cols: Axis,
    /// The top left pixel.
    pub at: (usize, usize),
    /// Whether it is a [`Window`], past whose edges marks go on.
    pub is_window: bool,
}

/// Along one axis, `block` cells make one dot of the bitmap, which is `scale` pixels long.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub cells: Range<usize>,
    pub block: usize,
    pub scale: usize,
    /// What a screen enlarges that by. It is 1 in a file.
    stretch: f64,
    /// Whether the last cell comes first, to put north at the top.
    pub is_reversed: bool,
}

impl Viewport {
    /// Shows a whole map, or a close-up around `subject` if that spans only a small part of it.
    /// A side view is mostly long and low, so a long one takes all the width that there is.
    pub fn new((rows, cols): (usize, usize), subject: &[Cell], is_side_view: bool) -> Self {
        let (rows, cols) = close_up(rows, cols, subject).unwrap_or((0..rows, 0..cols));
        Self::of_cells(rows, cols, is_side_view)
    }

    /// Shows the box with these top left and bottom right corners, and a margin round it.
    pub fn around((rows, cols): (usize, usize), [first, last]: [Cell; 2]) -> Self {
        let margin = (last.row - first.row).max(last.col - first.col) / 16 + 1;
        let widened = |first: usize, last: usize, all: usize| {
            first.saturating_sub(margin)..all.min(last + margin + 1)
        };
        Self::of_cells(
            widened(first.row, last.row, rows),
            widened(first.col, last.col, cols),
            false,
        )
    }

    fn of_cells(rows: Range<usize>, cols: Range<usize>, is_side_view: bool) -> Self {
        let longest = rows.len().max(cols.len());
        let block = longest.div_ceil(LONGEST_SIDE);
        let scale = match COMFORTABLE_SIDE / longest {
            0 | 1 => (LONGEST_SIDE / longest).max(1),
            ..SMALLEST_CLEAR_CELL if is_side_view => LONGEST_SIDE / longest,
            scale => scale.min(LARGEST_CELL),
        };
        Self {
            rows: Axis::new(rows, block, scale),
            cols: Axis::new(cols, block, scale),
            at: (0, 0),
            is_window: false,
        }
    }

    /// Shows the part of `window` that is on the map, or else the nearest cell.
    pub fn of_window((rows, cols): (usize, usize), window: &Window) -> Self {
        let block = (1.0 / window.zoom).round().max(1.0) as usize;
        let axis = |wanted: &Range<usize>, all: usize| {
            let block = block.min(rows.max(cols));
            // Blocks keep their places as the window moves, so that the map does not shimmer.
            let start = wanted.start.min(all - 1) / block * block;
            let cells = start..wanted.end.clamp(start + 1, all);
            Axis { cells, block, scale: 1, stretch: window.zoom * block as f64, is_reversed: false }
        };
        let (rows, cols) = (axis(&window.rows, rows), axis(&window.cols, cols));
        Self { rows, cols, at: (0, 0), is_window: true }
    }

    /// Whether a line between two cells is drawn. A file has only those that it holds whole.
    pub fn shows_line(&self, a: Cell, b: Cell) -> bool {
        let meets = |axis: &Axis, a: usize, b: usize| {
            a.min(b) < axis.cells.end && a.max(b) >= axis.cells.start
        };
        match self.is_window {
            true => meets(&self.rows, a.row, b.row) && meets(&self.cols, a.col, b.col),
            false => self.shows(a) && self.shows(b),
        }
    }

    pub fn shows(&self, cell: Cell) -> bool {
        self.rows.cells.contains(&cell.row) && self.cols.cells.contains(&cell.col)
    }

    pub fn centre(&self, cell: Cell) -> Point {
        (
            self.at.0 as f32 + self.cols.centre(cell.col),
            self.at.1 as f32 + self.rows.centre(cell.row),
        )
    }

    /// The pixel of a column and a row with their fractions, or in a file the nearest that is
    /// shown.
    pub fn point(&self, [col, row]: [f64; 2]) -> Point {
        let along = |axis: &Axis, at: f64| match self.is_window {
            true => axis.pixel(at),
            false => axis.pixel(at.clamp(axis.cells.start as f64, axis.cells.end as f64)),
        };
        (self.at.0 as f32 + along(&self.cols, col), self.at.1 as f32 + along(&self.rows, row))
    }

    /// The cell that is sampled for a dot. Its offset in the block follows a low-discrepancy
    /// sequence (an additive recurrence with irrational steps), so that a periodic pattern does not
    /// alias and each class keeps its share of the dots.
    pub fn sample(&self, y: usize, x: usize) -> Cell {
        let share = |down: u32, across: u32| {
            down.wrapping_mul(y as u32).wrapping_add(across.wrapping_mul(x as u32))
        };
        Cell::new(
            self.rows.cell_in(y, share(0xc13f_a9a9, 0x91e1_0da5)),
            self.cols.cell_in(x, share(0x9e37_79b9, 0x6a09_e667)),
        )
    }

    /// The pixel that holds a cell's centre.
    pub fn pixel(&self, cell: Cell) -> [i16; 2] {
        <[f32; 2]>::from(self.centre(cell)).map(|along| along as i16)
    }

    /// The shorter side of a cell, in pixels.
    pub fn cell_size(&self) -> f32 {
        self.rows.cell_size().min(self.cols.cell_size()) as f32
    }
}

impl Axis {
    fn new(cells: Range<usize>, block: usize, scale: usize) -> Self {
        if cells.len().div_ceil(block) * scale >= SHORTEST_SIDE / 2 {
            return Self { cells, block, scale, stretch: 1.0, is_reversed: false };
        }
        let block = cells.len().div_ceil(SHORTEST_SIDE);
        let scale = SHORTEST_SIDE / cells.len().div_ceil(block);
        Self { cells, block, scale, stretch: 1.0, is_reversed: false }
    }

    pub fn dots(&self) -> usize {
        self.cells.len().div_ceil(self.block)
    }

    pub fn pixels(&self) -> usize {
        ((self.dots() * self.scale) as f64 * self.stretch).ceil() as usize
    }

    /// The dot that holds a cell which the axis shows.
    pub fn dot(&self, cell: usize) -> usize {
        (cell - self.cells.start) / self.block
    }

    /// In pixels.
    pub fn cell_size(&self) -> f64 {
        self.scale as f64 * self.stretch / self.block as f64
    }

    /// Pixels from the start of the axis to the middle of a cell.
    pub fn centre(&self, cell: usize) -> f32 {
        self.pixel(cell as f64 + 0.5)
    }

    /// Pixels from the start of the axis to a position that is `cells` from the map's edge.
    pub fn pixel(&self, cells: f64) -> f32 {
        let along = ((cells - self.cells.start as f64) * self.cell_size()) as f32;
        if self.is_reversed { self.pixels() as f32 - along } else { along }
    }

    /// The cell at the fraction `share` / 2³² of a dot's block.
    fn cell_in(&self, dot: usize, share: u32) -> usize {
        let first = self.cells.start + dot * self.block;
        first + ((self.block.min(self.cells.end - first) as u64 * u64::from(share)) >> 32) as usize
    }

    /// Round cell numbers, at least `spacing` pixels apart.
    pub fn ticks(&self, spacing: f32) -> impl Iterator<Item = usize> + use<> {
        let step = round_step((f64::from(spacing) / self.cell_size()).max(1.0)) as usize;
        (self.cells.start.next_multiple_of(step)..self.cells.end).step_by(step)
    }
}

fn close_up(rows: usize, cols: usize, subject: &[Cell]) -> Option<(Range<usize>, Range<usize>)> {
    let extent = |along: fn(&Cell) -> usize| {
        Some(subject.iter().map(along).min()?..subject.iter().map(along).max()? + 1)
    };
    let (down, across) = (extent(|cell| cell.row)?, extent(|cell| cell.col)?);
    let side = (down.len().max(across.len()) * 3 / 2).max(LEAST_CLOSE_UP);
    let around = |extent: Range<usize>, all: usize| {
        let side = side.min(all);
        let start = (extent.start + extent.len() / 2).saturating_sub(side / 2).min(all - side);
        start..start + side
    };
    (side * 4 <= rows.max(cols)).then(|| (around(down, rows), around(across, cols)))
}
