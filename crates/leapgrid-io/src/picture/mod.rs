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

mod axes;
mod cells;
mod display_list;
mod drawing;
mod file;
mod fixtures;
mod font;
mod highlights;
mod landscape;
mod legend;
mod map;
mod marks;
mod palette;
mod play_marks;
mod plot;
mod png;
mod ranks;
mod shading;
mod svg;
mod tag;
mod tag_layout;
mod terminal;
pub(crate) mod units;
mod view;
mod viewport;
mod window;

pub use file::{Picture, PictureFormat};
pub(crate) use fixtures::Fixtures;
pub(crate) use highlights::Highlight;
pub use plot::SweepPlot;
pub(crate) use tag::{Role, Tag};
pub use view::MapView;
#[doc(hidden)]
pub use window::{Cells, Layers, Window};
