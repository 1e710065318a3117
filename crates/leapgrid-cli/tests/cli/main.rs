//! End-to-end tests of the `leapgrid` binary.

#[cfg(feature = "levels")]
mod check;
mod connectivity;
mod costs;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod faults;
mod jobs;
mod judge;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(unix)]
mod outputs;
mod pictures;
mod places;
#[cfg(feature = "levels")]
mod play;
mod public_maps;
mod rank;
mod route;
mod rules;
mod snap;
#[cfg(unix)]
mod solutions;
mod support;
mod thresholds;
#[cfg(feature = "levels")]
mod tiled;
mod usage;
mod vectors;
mod warnings;
mod what_if;
