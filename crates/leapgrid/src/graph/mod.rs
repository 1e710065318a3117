//! Shortest paths in explicit graphs, which know nothing of grids: a priority queue, and a
//! contraction hierarchy.
//!
//! `contraction` builds a `hierarchy`, with the help of `witness` searches. `upward_search` finds
//! one path in it.

mod contraction;
mod hierarchy;
mod min_heap;
#[cfg(test)]
mod tests;
mod upward_search;
mod weight;
mod witness;

pub(crate) use {
    contraction::Budget,
    hierarchy::{Hierarchy, Leg},
    min_heap::MinHeap,
    upward_search::UpwardSearch,
};
