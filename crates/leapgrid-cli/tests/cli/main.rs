//! End-to-end tests of the `leapgrid` binary.

mod judge;
mod support;
