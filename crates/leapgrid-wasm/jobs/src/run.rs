//! The native half of `run`.

use std::sync::Arc;

use js_sys::{Array, Function, Uint8Array};
use leapgrid_io::files::Memory;
use leapgrid_io::job::Job;
use leapgrid_io::{Dialect, Result};
use wasm_bindgen::prelude::*;

use crate::convert::{content, named_files, thrown};
use crate::front::Front;

/// Runs a job, given as TOML or else as JSON. It gives the lines of JSON, the warnings and the files
/// that were written.
#[wasm_bindgen]
pub fn run(
    job: &str,
    is_toml: bool,
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    listener: Option<Function>,
) -> Result<Array, JsValue> {
    let dialect = if is_toml { Dialect::Job } else { Dialect::JavaScript };
    let work = || -> Result<Array> {
        let job = if is_toml { Job::from_toml(job) } else { Job::from_json(job) }?;
        let files = Arc::new(Memory::new());
        for (name, bytes) in names.iter().zip(&contents) {
            files.insert(name, content(name, bytes)?);
        }
        let mut front = Front::new(listener);
        job.run_as_json(files.clone(), &mut front)?;
        let warnings = front.warnings(dialect).into();
        Ok(Array::of3(&front.output().into(), &warnings, &named_files(files.written())))
    };
    work().map_err(|error| thrown(error, dialect))
}
