//! End-to-end tests of the `leapgrid` binary.

mod connectivity;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod faults;
mod judge;
mod pictures;
mod public_maps;
mod route;
mod support;
mod thresholds;
mod usage;
