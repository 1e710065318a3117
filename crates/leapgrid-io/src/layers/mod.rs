//! Builds a map's layers: the sinks that classify decoded rows into bit planes and costs, and the
//! rasterising and resampling of other data onto a grid.

mod bit_sink;
mod classify;
mod cost_grid;
mod cost_sink;
mod histogram;
mod legend;
mod planes;
mod rasteriser;
mod size_sink;
mod symbols;
#[cfg(feature = "pictures")]
mod value_sink;
mod warp;

pub(crate) use bit_sink::BitSink;
pub(crate) use cost_grid::{CostGrid, GAP};
pub(crate) use cost_sink::{CostNotes, CostSink, Rule};
pub use planes::ValueCount;
pub(crate) use planes::{Brush, Classified, FIRST_PLACE, GROUND, NODATA, WALLS};
pub(crate) use rasteriser::Rasteriser;
pub(crate) use size_sink::SizeSink;
pub(crate) use symbols::listed;
#[cfg(feature = "pictures")]
pub(crate) use value_sink::ValueSink;
pub(crate) use warp::Warp;
