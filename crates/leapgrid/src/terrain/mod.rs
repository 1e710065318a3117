//! The map that searches run on: its cells, indices of its walls, and a pool of search buffers.
//! Nothing here depends on a search algorithm.

mod cells;
mod indices;
mod pool;
mod walls;

pub use cells::{Kind, Terrain};
pub(crate) use pool::Buffer;
pub(crate) use walls::{WallIndex, Walls};
