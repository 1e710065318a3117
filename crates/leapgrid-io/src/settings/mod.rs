//! A user's settings for reading a map, parsed but not yet applied to one.

mod cost;
mod options;
mod paint;
mod place;
mod scenario;
mod values;
mod weight;

pub use cost::CostSpec;
pub(crate) use cost::{CostSource, NamedCost};
pub use options::ReadOptions;
pub use paint::PaintSpec;
pub(crate) use paint::PaintTarget;
pub use place::{GuardSpec, PlaceSpec};
pub use scenario::Scenario;
pub(crate) use values::{NODATA, Values};
pub use weight::Weight;
