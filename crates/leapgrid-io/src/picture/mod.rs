//! Pictures of maps and answers, as PNG, SVG or terminal text.
//!
//! A [`MapView`] says what to show. Drawing it gives a [`Picture`], which is at most about
//! 1,500 pixels a side whatever the size of the map.
//!
//! ```
//! use leapgrid::{Cell, Kind, Terrain};
//! use leapgrid_io::picture::{MapView, PictureFormat};
//!
//! let terrain = Terrain::from_fn(1, 3, |c| if c.col == 1 { Kind::Gap } else { Kind::Ground })?;
//! let path = [Cell::new(0, 0), Cell::new(0, 2)];
//! let view = MapView::new(&terrain).title("One jump").start(path[0]).goal(path[1]).route(&path);
//!
//! let mut svg = Vec::new();
//! view.draw()?.write(PictureFormat::Svg, &mut svg)?;
//! assert!(String::from_utf8(svg)?.contains("One jump"));
//! assert!(view.to_text(false).starts_with("S ~ G\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod drawing;
mod font;
mod frame;
mod legend;
mod map;
mod marks;
mod palette;
mod plot;
mod png;
mod svg;
mod terminal;
mod view;

use std::io::{self, Write};
use std::path::Path;

pub use plot::SweepPlot;
pub use view::MapView;

/// A file format for pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Pixels.
    Png,
    /// Shapes and text. The cells of a large map are an embedded image.
    Svg,
}

impl PictureFormat {
    /// The format that `path`'s extension names, in either letter case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }
}

/// A finished picture, from [`MapView::draw`] or [`SweepPlot::draw`].
#[derive(Clone, Debug)]
pub struct Picture(drawing::Drawing);

impl Picture {
    /// Writes the picture. The same picture always gives the same bytes.
    pub fn write(&self, format: PictureFormat, mut out: impl Write) -> io::Result<()> {
        match format {
            PictureFormat::Png => png::encode(&png::render(&self.0), &mut out),
            PictureFormat::Svg => out.write_all(svg::document(&self.0)?.as_bytes()),
        }
    }
}
