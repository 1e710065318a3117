//! `leapgrid._native`. The Python half checks types and holds the documentation; this half only
//! converts values, and calls the library.

#![cfg(feature = "python")]

mod arguments;
mod ask;
mod frontend;
mod game_loop;
mod job;
mod parts;
mod picture;
mod ranking;
mod reply;
mod results;
mod terrain;
mod worker;

#[pyo3::pymodule]
mod _native {
    use leapgrid::{Guards, Metric};
    use leapgrid_io::internal::defaults;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::ask::options_of;
    #[pymodule_export]
    use crate::job::run_job;
    #[pymodule_export]
    use crate::parts::{Parts, fill_runs};
    #[pymodule_export]
    use crate::picture::Picture;
    #[pymodule_export]
    use crate::ranking::Ranking;
    #[pymodule_export]
    use crate::reply::Reply;
    #[pymodule_export]
    use crate::terrain::Terrain;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The library's defaults, for the methods' signatures to show.
    #[pymodule_init]
    fn add_defaults(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("RANGE", defaults::range())?;
        module.add("RANGE_WITH_COSTS", defaults::RANGE_WITH_COSTS)?;
        module.add("METRIC", Metric::default().to_string())?;
        module.add("GUARD_RADIUS", Guards::DEFAULT_RADIUS)?;
        module.add("PROBABILITY", defaults::PROBABILITY)?;
        module.add("SLACK", defaults::SLACK)?;
        module.add("TOUCH", defaults::TOUCH)
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| leapgrid_cli::run(args))
    }
}
