//! Runs work without the GIL, while the calling thread listens for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use leapgrid::Watch;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// This process's pool. Threads do not survive a fork, so a child of `multiprocessing` would wait
/// for ever on its parent's, or on rayon's global one.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut current = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    match *current {
        Some((process, pool)) if process == std::process::id() => Ok(pool),
        _ => {
            let pool = ThreadPoolBuilder::new().build();
            let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
            Ok(current.insert((std::process::id(), Box::leak(Box::new(pool)))).1)
        }
    }
}

/// The outcome of `work`, or the exception that a signal handler raised meanwhile.
pub fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Watch) -> leapgrid_io::Result<T> + Send,
) -> PyResult<T> {
    let (pool, watch, mut outcome) = (pool()?, Watch::new(), None);
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            scope.spawn(|_| {
                outcome = Some(work(&watch));
                drop(running);
            });
            while finished.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| watch.cancel())?;
            }
            PyResult::Ok(())
        })
    })?;
    outcome.expect("the scope waits for its work").map_err(exception)
}
