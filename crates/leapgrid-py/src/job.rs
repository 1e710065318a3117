//! The native half of `leapgrid.run`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use leapgrid_io::files::{Disk, Files, Memory};
use leapgrid_io::job::Job;
use leapgrid_io::{Dialect, Error};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::frontend::Listener;
use crate::results::exception_spelled;
use crate::worker::{self, Threads};

type Bytes<'py> = Bound<'py, PyBytes>;

/// The lines of JSON, the warnings, and the files that were written in memory.
type Outcome<'py> = (Bytes<'py>, Vec<String>, Vec<(PathBuf, Bytes<'py>)>);

/// Runs the job file at `path`, or else the job in `json`. Its files are on disk, unless
/// `contents` holds them.
#[pyfunction]
pub fn run_job<'py>(
    py: Python<'py>,
    path: Option<PathBuf>,
    json: &str,
    contents: Option<HashMap<PathBuf, Bytes<'py>>>,
) -> PyResult<Outcome<'py>> {
    let fault = |error| exception_spelled(&error, Dialect::Job);
    let memory = contents.map(|contents| {
        let memory = Memory::new();
        contents
            .into_iter()
            .for_each(|(name, bytes)| memory.insert(name, bytes.as_bytes().to_vec()));
        Arc::new(memory)
    });
    let job = match &path {
        Some(path) => memory
            .as_ref()
            .filter(|memory| memory.is_file(path))
            .map_or_else(|| std::fs::read(path), |memory| memory.read(path))
            .map_err(|error| Error::from(error).in_file(path.display()))
            .and_then(|bytes| Job::from_bytes(&bytes, path)),
        None => Job::from_json(json),
    };
    let job = job.map_err(fault)?;
    let files: Arc<dyn Files> = match &memory {
        Some(memory) => memory.clone(),
        None => Arc::new(Disk::in_folder(
            path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")),
        )),
    };
    let threads = job.threads().map_or(Threads::Pool, Threads::Exactly);
    let transcript = worker::run_warning(py, threads, |watch, warn| {
        let mut listener = Listener::new(watch, Dialect::Job, warn);
        Ok(job.run_as_json(files, &mut listener).map(|_| listener.transcript))
    })?;
    let transcript = transcript.map_err(fault)?;
    let warnings =
        transcript.warnings().into_iter().map(|warning| warning.spelled(Dialect::Job).to_owned());
    let written = memory.into_iter().flat_map(|memory| memory.written());
    Ok((
        PyBytes::new(py, transcript.output()),
        warnings.collect(),
        written.map(|(name, bytes)| (name, PyBytes::new(py, &bytes))).collect(),
    ))
}
