//! One module for each command: its own flags, its call to the engine, and its output.

pub mod completions;
pub mod judge;
pub mod man;
