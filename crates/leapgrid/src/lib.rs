//! Exact, fast reachability on grids with jumps, walls and guards.

mod cell;
mod error;
mod mask;
mod memory;
mod place;
mod terrain;
mod watch;

pub use cell::Cell;
pub use error::{Error, Result};
pub use mask::Mask;
pub use place::Place;
pub use terrain::{Kind, Terrain};
pub use watch::Watch;
