//! File formats for leapgrid.

mod encoding;
mod error;

pub use error::{Error, ErrorKind, Result};
