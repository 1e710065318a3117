//! One module for each command: its own flags, its call to the engine, and its output.

pub mod completions;
pub mod field;
pub mod gaps;
pub mod info;
pub mod judge;
pub mod man;
pub mod min_guard;
pub mod min_range;
pub mod regions;
pub mod route;
pub mod sweep;
