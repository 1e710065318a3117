//! `leapgrid._native`. The Python half checks arguments and holds the documentation; this half
//! only converts and calls.

#![cfg(feature = "python")]

mod convert;
mod terrain;
mod worker;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::terrain::{Guards, Place, Terrain};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| leapgrid_cli::run(args))
    }
}
