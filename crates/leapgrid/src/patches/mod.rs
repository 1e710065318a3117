//! Landscape connectivity: patches (connected pieces of ground) and habitat cores as the nodes of a
//! graph.
//!
//! This folder finds the links between them, by closest pairs or by least cost, and their minimum
//! spanning forest. It ranks cores and links by the probability of connectivity (PC) and the
//! integral index of connectivity (IIC).

mod adjacency;
mod box_shadowcasts;
mod closeness;
mod closest_pair;
mod core_graph;
mod core_links;
mod cores;
mod corridors;
mod dispersal;
mod gap_query;
mod gaps;
mod index;
mod lane_search;
mod nearest;
mod network;
mod node_insertion;
mod parts;
mod patch_trees;
mod phast;
mod ranks;
mod redundant_links;
mod replacement_paths;
mod shaft_culling;
mod spanning_forest;
mod tasks;
mod worklist;

pub use core_graph::CoreGraph;
pub use cores::Cores;
pub(crate) use cores::NumberedSets;
pub use dispersal::Dispersal;
pub use gaps::Link;
pub(crate) use index::PATCH_RANGE;
#[cfg(test)]
pub(crate) use index::PATCHES_AT_A_TIME;
pub use index::Patches;
#[cfg(test)]
pub(crate) use network::CONTRACTION_BUDGET;
pub use ranks::{Detail, Importance, Ranks};
pub use spanning_forest::SweepStep;
