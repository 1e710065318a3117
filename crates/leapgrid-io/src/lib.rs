//! File formats for leapgrid: maps in, and rasters, tables and pictures out.
//!
//! [`Map`] reads a file of any [`Format`] into a [`leapgrid::Terrain`], and makes sense of the
//! places and lengths that a user gives. [`RasterOutput`] writes an answer with the map's
//! georeferencing, through [`Outputs`], which makes files appear whole or not at all.
//!
//! ```
//! use leapgrid::{Cell, Kind};
//! use leapgrid_io::{Map, ReadOptions};
//!
//! let file = "ncols 3\nnrows 1\nxllcorner 500\nyllcorner 0\ncellsize 30\n41 11 42\n";
//! let map = Map::from_bytes(file.as_bytes(), &ReadOptions::new().ground("41-43"))?;
//! assert_eq!(map.cell_at(545.0, 10.0)?, Cell::new(0, 1));
//! assert_eq!(map.terrain().kind(Cell::new(0, 1)), Some(Kind::Gap));
//! # Ok::<(), leapgrid_io::Error>(())
//! ```

pub mod contest;
mod encoding;
mod error;
mod format;
mod georef;
mod length;
mod map;
mod memory;
mod options;
pub mod picture;
mod place;
mod read;
pub mod report;
mod table;
mod tags;
mod warning;
mod write;

pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use georef::Transform;
pub use length::Length;
pub use map::{Map, ValueCount};
pub use options::ReadOptions;
pub use place::{GuardSpec, PlaceSpec};
pub use table::{GuardRecord, TableFile};
pub use warning::{Warning, WarningKind};
pub use write::{Outputs, RasterOutput, remove_pending_files};
