//! Dilation kernels: given a set of cells, they find every cell that is one move away.
//!
//! This one operation advances a breadth-first frontier, draws guards' zones and inflates walls.
//! Input and output are tiles of 8×8 cells, each a `u64`, and the output goes to a [`Sink`].
//!
//! | Radius | Ignoring walls | With line of sight |
//! |---|---|---|
//! | 1 | `steps` | `steps` |
//! | 2 to 24 | `lookup_tables` | `short_jumps`, or `steps` at range 2 |
//! | over 24 | `outlines` | `long_jumps` |

mod blocks;
mod candidates;
mod dilation;
pub(crate) mod jumps;
pub(crate) mod long_jumps;
mod lookup_tables;
mod monotone_paths;
mod outlines;
mod range_cull;
mod sectors;
mod shadowcasts;
mod shift;
mod short_jumps;
mod sink;
pub(crate) mod steps;
#[cfg(test)]
mod tests;

pub(crate) use dilation::Dilator;
pub(crate) use outlines::OutlineScratch;
pub(crate) use shift::Shift;
pub(crate) use sink::Sink;
