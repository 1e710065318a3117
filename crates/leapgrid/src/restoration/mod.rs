//! What restoring a site would add to connectivity, worked out from the cells near it and not by
//! running the whole study again.
//!
//! A change that takes no habitat away and makes no move dearer can only add to the habitat graph.
//! `growth` finds the pieces of core that it adds, `straight_links` and `cost_links` find the links,
//! and `closure` finds what those are worth. Cores that merge stay separate nodes with a link of
//! length 0 between them, which leaves the probability of connectivity as it would be for one node.

mod closure;
mod cost_links;
mod effect;
mod growth;
mod land;
mod planner;
mod straight_links;

#[cfg(test)]
pub(crate) use closure::{Closure, Insertion, Node};
pub use land::Land;
pub use planner::Restoration;
