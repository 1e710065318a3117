//! Unweighted search, in which every move counts 1: bit-parallel breadth-first search (`bfs`,
//! `search`) and the answers built on it.
//!
//! Those are routes, distance fields, connected components (regions), nearest starts, corridors and
//! batches of queries. All rely on moves being symmetric.

mod allocation;
mod avoiding;
mod batch;
mod bfs;
mod cell_values;
mod connectivity;
mod corridor;
mod exceptions;
mod field;
mod labelling;
mod lazy_index;
mod prepared;
mod region_merging;
mod regions;
mod resumable_flood;
mod route;
mod search;

pub use allocation::Allocation;
pub use avoiding::Avoiding;
pub(crate) use avoiding::for_each;
pub(crate) use connectivity::Connectivity;
pub use corridor::Corridor;
pub(crate) use exceptions::Exceptions;
pub use field::Field;
pub(crate) use prepared::each_pair;
pub use regions::{Region, Regions};
pub(crate) use resumable_flood::ResumableFlood;
pub use route::Route;
pub(crate) use route::bounded::BoundedRoutes;
pub use search::Search;
