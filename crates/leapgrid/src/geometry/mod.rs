//! Geometry on the grid: distance metrics and move stencils, supercover lines of sight,
//! shadowcasting, view cones, and a bounding volume hierarchy for nearest-neighbour queries.

mod beam;
mod bvh;
mod cone;
mod line;
mod reach;
mod sector;
mod shadowcast;
pub(crate) mod supercover;

pub(crate) use bvh::{Bounded, Bvh, BvhVisitor, Run, split_in_half};
pub use cone::Cone;
pub(crate) use line::line;
pub use reach::{Metric, Reach};
pub(crate) use reach::{Neighbourhood, Stencil, check_length};
pub(crate) use sector::{Sector, Step};
pub(crate) use shadowcast::{Shadowcaster, SpanVisitor};
