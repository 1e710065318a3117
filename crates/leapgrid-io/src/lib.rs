//! leapgrid on users' own files: maps in, and answers, rasters, tables and pictures out.
//!
//! A [`Job`](job::Job) asks questions as data, as the command and the Python module do. It is run
//! on a [`Study`](study::Study), which has a typed method for each question and answers with
//! reasons, units and warnings. The crate's Cargo features are all on by default.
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

// Each layer uses only those above it, and all use these three.
mod error;
mod warning;
mod wording;

pub mod files;

mod text;

mod geo;

mod formats;

mod settings;

mod layers;

mod map;

pub mod report;

#[cfg(feature = "pictures")]
pub mod picture;

mod output;

pub mod study;

mod options;

mod questions;

pub mod job;

pub mod contest;

pub use error::{Error, ErrorKind, Result};
pub use formats::Format;
pub use geo::{Area, AreaSpec, Distance, Length, Reprojection, Transform};
pub use layers::ValueCount;
pub use map::{Feature, GuardRecord, Map, TableFile};
pub use map::{LayerContents, LevelContents, ObjectContents};
pub use output::{Outputs, RasterOutput};
pub use settings::{CostSpec, GuardSpec, PaintSpec, PlaceSpec, ReadOptions, Scenario, Weight};
pub use warning::{Warning, WarningKind};
pub use wording::Dialect;

/// What leapgrid's own front ends share with this crate. It is no part of the public API.
#[doc(hidden)]
pub mod internal {
    pub use crate::job::ask::{Ask, Reply};
    #[cfg(feature = "pictures")]
    pub use crate::job::session::Session;
    pub use crate::options::{Audience, METRIC_NAMES, OptionSpec, Repeats, Value, ValueKind};
    pub use crate::output::remove_pending_files;
    pub use crate::questions::{Purpose, QUESTIONS, Question, Routes, headline};
    pub use crate::warning::WarningLimit;

    /// What a question assumes where nothing is given.
    pub mod defaults {
        pub use crate::study::defaults::*;
    }

    pub use crate::wording::{count, excerpt, printable, rounded};
}

#[doc(hidden)]
#[deprecated = "this serves the leapgrid command's handling of Ctrl-C"]
pub fn remove_pending_files() {
    output::remove_pending_files();
}
