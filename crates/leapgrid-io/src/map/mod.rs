//! [`Map`]: reading one, resolving places and lengths on it, and the tables that refer to it.

mod cell_source;
#[cfg(feature = "pictures")]
mod cell_value;
mod columns;
mod cost_table;
mod costs;
mod distortion;
mod features;
mod fences;
mod file_warnings;
mod filter;
mod lengths;
mod level;
mod loaded;
mod numbers;
mod other_raster;
mod overlays;
mod paint;
mod places;
mod read;
mod reproject;
mod scenario;
mod tables;
mod vector_map;

pub use features::Feature;
pub(crate) use level::middle;
#[cfg(feature = "pictures")]
pub(crate) use level::title;
pub use level::{LayerContents, LevelContents, ObjectContents};
pub(crate) use loaded::Barrier;
pub use loaded::Map;
pub use tables::{GuardRecord, TableFile};
