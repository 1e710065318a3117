//! The route index for steps to 4 or 8 neighbours: a subgoal graph under a contraction hierarchy.
//!
//! A shortest walk bends only at the corners of obstacles, so those few cells, the subgoals, stand
//! for the whole map. `corners` finds them, and the straight lines between them. `index` contracts
//! that graph, within an `allowance`, and answers queries from it. `objective` says what "shortest"
//! means, and `drawing` turns a path of corners back into cells.

mod allowance;
mod corners;
mod drawing;
mod index;
mod objective;
mod prepared;
mod rays;
#[cfg(test)]
mod tests;

pub(crate) use allowance::Allowance;
pub(crate) use index::RouteIndex;
pub(crate) use objective::Objective;
pub(crate) use prepared::Prepared;
