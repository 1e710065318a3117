//! Runs work without the GIL, while the calling thread listens for Ctrl-C.

use std::cell::{Cell, RefCell};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use leapgrid::Watch;
use leapgrid_cli::threads;
use leapgrid_io::Result;
use leapgrid_io::study::Study;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use rayon::ThreadPool;

use crate::results::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const MOST_IDLE_POOLS: usize = 4;

/// Where work runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    /// On the calling thread, which costs nothing to start. The work must not use rayon.
    Caller,
    /// On a pool that no other call is using, so that none waits for another.
    Pool,
    /// On a new pool of so many threads.
    Exactly(NonZeroUsize),
}

impl Threads {
    /// For work on the whole of a map, which the engine spreads only if the map is large.
    pub fn for_map(study: &Study) -> Self {
        const MOST_CELLS_ON_ONE_THREAD: u64 = 1 << 16;
        let terrain = study.map().terrain();
        let cells = terrain.rows() as u64 * terrain.cols() as u64;
        if cells <= MOST_CELLS_ON_ONE_THREAD { Self::Caller } else { Self::Pool }
    }
}

/// The outcome of `work`, or the exception that a signal handler raised meanwhile.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&Watch) -> Result<T> + Send,
) -> PyResult<T> {
    run_warning(py, threads, |watch, _| work(watch))
}

/// Issues a Python warning at once, on the calling thread.
pub type Warn<'a> = &'a dyn Fn(&str);

/// As [`run`], for work that may warn while it goes on. A warning that is set to raise ends it.
pub fn run_warning<T: Send>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce(&Watch, Warn) -> Result<T> + Send,
) -> PyResult<T> {
    match threads {
        Threads::Caller => run_here(py, work),
        Threads::Exactly(count) => run_on(py, &new_pool(Some(count))?, work),
        Threads::Pool => {
            let spare = idle_pools(py).1.pop();
            let wanted =
                || std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
            let pool = spare.map_or_else(|| new_pool(wanted()), Ok)?;
            let outcome = run_on(py, &pool, work);
            let (_, idle) = &mut *idle_pools(py);
            if idle.len() < MOST_IDLE_POOLS {
                idle.push(pool);
            }
            outcome
        }
    }
}

thread_local! {
    static LAST_SIGNAL_CHECK: Cell<Instant> = Cell::new(Instant::now());
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

fn run_here<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Watch, Warn) -> Result<T> + Send,
) -> PyResult<T> {
    let warn = |message: &str| issue(message).unwrap_or_else(|raised| RAISED.set(Some(raised)));
    let outcome = py.detach(|| work(&Watch::polling(is_interrupted), &warn));
    RAISED.take().map_or_else(|| outcome.map_err(exception), Err)
}

fn issue(warning: &str) -> PyResult<()> {
    Python::attach(|py| {
        py.import("leapgrid._options")?.call_method1("warn", ([warning],)).map(drop)
    })
}

fn is_interrupted() -> bool {
    let now = Instant::now();
    if now - LAST_SIGNAL_CHECK.get() < SIGNAL_INTERVAL {
        return false;
    }
    LAST_SIGNAL_CHECK.set(now);
    Python::attach(|py| py.check_signals()).map_err(|raised| RAISED.set(Some(raised))).is_err()
}

fn run_on<T: Send>(
    py: Python<'_>,
    pool: &ThreadPool,
    work: impl FnOnce(&Watch, Warn) -> Result<T> + Send,
) -> PyResult<T> {
    let watch = Watch::new();
    let mut outcome = None;
    let waited = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, warnings) = mpsc::channel::<String>();
            scope.spawn(|_| {
                outcome = Some(work(&watch, &|warning| drop(sender.send(warning.to_owned()))));
                drop(sender);
            });
            loop {
                let heard = match warnings.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(warning) => issue(&warning),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()),
                    Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
                };
                heard.inspect_err(|_| watch.cancel())?;
            }
        })
    });
    waited.and_then(|()| outcome.expect("the scope waits for its work").map_err(exception))
}

fn new_pool(wanted: Option<NonZeroUsize>) -> PyResult<ThreadPool> {
    threads::pool(wanted)
        .map_err(|why| PyMemoryError::new_err(format!("cannot start threads: {why}")))
}

/// This process and its pools. Holding the GIL means that no fork finds the lock taken.
fn idle_pools(_: Python<'_>) -> MutexGuard<'static, (u32, Vec<ThreadPool>)> {
    static IDLE: Mutex<(u32, Vec<ThreadPool>)> = Mutex::new((0, Vec::new()));
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    if idle.0 != std::process::id() {
        // Threads do not survive a fork, so a child can neither use nor end its parent's.
        std::mem::forget(std::mem::replace(&mut *idle, (std::process::id(), Vec::new())));
    }
    idle
}
