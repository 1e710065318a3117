//! Part of a picture, for a screen that pans and zooms: which cells, and the layers that they make.

use std::ops::Range;

use super::drawing::{Bitmap, Drawing};

/// The cells that a screen shows. Whatever lies off the map is left out.
#[derive(Clone, Debug)]
pub struct Window {
    /// Its rows.
    pub rows: Range<usize>,
    /// Its columns.
    pub cols: Range<usize>,
    /// The pixels to a cell, which may be any fraction.
    pub zoom: f64,
}

/// What a picture of a window keeps apart from its marks.
#[derive(Clone, Debug)]
pub(super) struct Parts {
    pub cells: Cells,
    /// Each entry's sample and name.
    pub legend: Vec<(Drawing, String)>,
}

/// The colours of a window's cells.
#[derive(Clone, Debug)]
pub struct Cells {
    /// The rows and columns of the map that they stand for.
    pub window: Window,
    /// How many cells along each side make one dot.
    pub block: usize,
    /// How many dots make a row.
    pub width: usize,
    /// The red, green and blue of each dot.
    pub colours: Vec<[u8; 3]>,
}

impl Cells {
    pub(super) fn new(window: Window, block: usize, bitmap: Bitmap) -> Self {
        Self { window, block, width: bitmap.width, colours: bitmap.pixels }
    }
}

/// A picture in the parts that a screen lays out for itself.
#[derive(Debug)]
pub struct Layers {
    /// The answer in a few words.
    pub title: String,
    /// The map's size, and the moves.
    pub caption: String,
    /// `None` for a plot, which shows no map.
    pub cells: Option<Cells>,
    /// SVG with no background, to go over the cells. For a plot it is the whole picture.
    pub marks: String,
    /// Each entry of the legend: its sample as SVG, and its name.
    pub legend: Vec<(String, String)>,
}
