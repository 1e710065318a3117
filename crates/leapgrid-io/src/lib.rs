//! File formats for leapgrid.

pub mod contest;
mod encoding;
mod error;
pub mod picture;
pub mod report;

pub use error::{Error, ErrorKind, Result};
