//! Sets of cells that are painted over the map and named in its legend, and the study area.

use leapgrid::{Cell, Mask, Place};

use super::drawing::Bitmap;
use super::palette::{self, Rgb, hex};
use super::viewport::Viewport;

/// How much of a cell's colour is left outside the study area.
const OUTSIDE_OPACITY: f32 = 0.35;

/// What highlighted cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Highlight {
    Painted,
    Split,
    Merged,
    Lost,
    Gained,
    Candidate,
    Picked,
}

impl Highlight {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Painted => "painted",
            Self::Split => "core that is split",
            Self::Merged => "core that is merged",
            Self::Lost => "lost",
            Self::Gained => "gained",
            Self::Candidate => "candidate",
            Self::Picked => "picked",
        }
    }

    pub(super) fn colour(self) -> Rgb {
        hex(match self {
            Self::Painted => 0x4a3b2a,
            Self::Split => 0xe69f00,
            Self::Merged => 0xa98bd8,
            Self::Lost => 0xb3131b,
            Self::Gained => 0x1f4fd8,
            Self::Candidate => 0x7cc4ee,
            Self::Picked => 0x007a8c,
        })
    }

    /// Whether its cells may be so few that a reduced picture would miss them.
    fn is_small(self) -> bool {
        !matches!(self, Self::Split | Self::Merged | Self::Candidate)
    }

    /// Paints `cells`: small things on every dot that they touch, and others where they are sampled.
    pub(super) fn paint(self, cells: &Place, viewport: &Viewport, bitmap: &mut Bitmap) {
        for cell in cells.iter().filter(|&cell| viewport.shows(cell)) {
            let (y, x) = (viewport.rows.dot(cell.row), viewport.cols.dot(cell.col));
            if self.is_small() || viewport.sample(y, x) == cell {
                bitmap.pixels[y * bitmap.width + x] = self.colour();
            }
        }
    }
}

/// The colour of what lies outside the study area.
pub(super) fn faded(colour: Rgb) -> Rgb {
    palette::blend(palette::PAGE, colour, OUTSIDE_OPACITY)
}

/// Fades all that lies outside the study area, and draws a line round it.
pub(super) fn show_study_area(area: &Mask, viewport: &Viewport, bitmap: &mut Bitmap) {
    let is_inside = |y: usize, x: usize| {
        (y < bitmap.height && x < bitmap.width).then(|| area.contains(viewport.sample(y, x)))
    };
    // A line of dots would hide whole cells of an enlarged map.
    let has_line = viewport.cell_size() <= 4.0;
    let mut pixels = std::mem::take(&mut bitmap.pixels);
    for (at, pixel) in pixels.iter_mut().enumerate() {
        let (y, x) = (at / bitmap.width, at % bitmap.width);
        if is_inside(y, x) == Some(false) {
            let around = [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
            let is_border = has_line && around.iter().any(|&(y, x)| is_inside(y, x) == Some(true));
            *pixel = if is_border { palette::INK } else { faded(*pixel) };
        }
    }
    bitmap.pixels = pixels;
}

/// The top left and bottom right corners of the box around some cells.
pub(super) fn corners(cells: &Mask) -> Option<[Cell; 2]> {
    cells.iter().map(|cell| [cell; 2]).reduce(|[first, last], [cell, _]| {
        [Cell::new(first.row, first.col.min(cell.col)), Cell::new(cell.row, last.col.max(cell.col))]
    })
}
