//! The `leapgrid` command.

fn main() {}
