//! Exact, fast reachability on grids with jumps, walls and guards.
//!
//! A [`Terrain`] is a grid of ground, gaps and walls. A move goes from ground to ground within a
//! [`Reach`], along a straight line that touches no wall, and every move counts 1.
//!
//! ```
//! use leapgrid::{Cell, Guards, Kind, Reach, Terrain};
//!
//! let rows = [b"...~~...", b"...~~...", b"...~~...", b"...~~..."];
//! let moat = Terrain::from_fn(4, 8, |cell| match rows[cell.row][cell.col] {
//!     b'.' => Kind::Ground,
//!     _ => Kind::Gap,
//! })?;
//! let guarded = moat.guarded(&Guards::new().with(Cell::new(0, 4), 1.5))?;
//!
//! let search = guarded.search(Reach::euclidean(3.0)?);
//! let route = search.route(Cell::new(0, 0), Cell::new(0, 7))?.expect("a way round the guard");
//! assert_eq!(route.moves(), 4);
//! # Ok::<(), leapgrid::Error>(())
//! ```
//!
//! | Question | Call |
//! |---|---|
//! | Can I get there, and how? | [`Search::route`], [`Search::batch_moves`] |
//! | If not, why not? | [`Scene::no_route`] |
//! | How far is everywhere? | [`Search::field`] |
//! | What is connected to what? | [`Search::regions`], [`Patches::gaps`], [`Patches::sweep`] |
//! | What would it take? | [`Terrain::min_range`], [`Scene::min_guard`] |
//!
//! This crate reads no files and prints nothing; `leapgrid-io` has the formats.

mod cell;
mod cpu;
mod error;
mod guards;
mod kernel;
mod mask;
mod memory;
mod no_route;
mod patches;
mod place;
mod reach;
mod scene;
mod search;
mod sight;
mod span;
mod terrain;
#[cfg(test)]
mod tests;
mod thresholds;
mod tiles;
mod tree;
mod walls;
mod watch;

pub use cell::Cell;
pub use error::{Error, Result};
pub use guards::Guards;
pub use mask::Mask;
pub use no_route::{NoRoute, Reason};
pub use patches::{Link, Patches, sweep::SweepStep};
pub use place::Place;
pub use reach::{Metric, Reach};
pub use scene::{Rules, Scene};
pub use search::Search;
pub use search::field::Field;
pub use search::regions::{Region, Regions};
pub use search::route::Route;
pub use terrain::{Kind, Terrain};
pub use thresholds::{MinGuard, MinRange};
pub use watch::Watch;
