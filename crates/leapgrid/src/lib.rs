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
//! | How do I get many routes on a map that stays the same? | [`Search::prepare`] |
//! | If not, why not? | [`Scene::no_route`] |
//! | How do I get past other movers? | [`Search::avoiding`] |
//! | What can be seen from here? | [`Terrain::visible`] |
//! | Can I get everywhere, past doors and keys? | [`Scene::explore`] |
//! | Can it be played, with gravity, portals and locks? Can I get stuck? | [`Scene::play`] |
//! | How far is everywhere? | [`Search::field`] |
//! | What does it cost? | [`CostSearch::route`], [`CostSearch::field`] |
//! | What is connected to what? | [`Search::regions`], [`Patches::gaps`], [`Patches::sweep`] |
//! | Which habitat matters most? | [`Terrain::cores`], [`Cores::rank`] |
//! | What would it take? | [`Terrain::min_range`], [`Scene::min_guard`] |
//!
//! Fewest-move questions use bit-parallel breadth-first search, which is bidirectional for routes.
//! Least-cost questions use A* or Dijkstra's order over tiles of 8×8 cells, with ALT landmarks for
//! large batches. Lines of sight are supercover lines, and fields of view are found by
//! shadowcasting.
//!
//! This crate reads no files and prints nothing; `leapgrid-io` has the formats.

// Every layer may use these five modules. The layers follow, and each uses only earlier ones.
mod cpu;
mod error;
#[doc(hidden)]
pub mod memory;
mod parallel;
mod watch;

mod graph;

mod grid;

mod geometry;

mod terrain;

mod kernel;

mod subgoals;

mod moves;

mod costs;

mod patches;

mod scene;

mod restoration;

mod play;

#[cfg(test)]
mod tests;

pub use costs::{CostField, CostRoute, CostSearch, Costs, Distances};
pub use error::{Error, Result};
pub use geometry::{Cone, Metric, Reach};
pub use grid::{Cell, Mask, Place};
pub use moves::{Allocation, Avoiding, Corridor, Field, Region, Regions, Route, Search};
pub use patches::{
    CoreGraph, Cores, Detail, Dispersal, Importance, Link, Patches, Ranks, SweepStep,
};
pub use play::{Cause, Direction, Mechanics, Play, Stuck, Verdict};
pub use restoration::{Land, Restoration};
pub use scene::{
    Doors, Explainer, Exploration, Guards, Habitat, MinGuard, MinRange, NoRoute, Reason, Rules,
    Scene,
};
pub use terrain::{Kind, Terrain};
pub use watch::Watch;
