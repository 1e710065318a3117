//! The threads that a command works on.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};

/// More threads than this are never of use, and take long to start.
const MOST: usize = 1024;

/// Runs `work` on a pool of `wanted` threads, or else one a core.
pub fn run<T: Send>(
    wanted: Option<NonZeroUsize>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(affordable());
    let count = wanted.map_or_else(cores, usize::from).min(MOST);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
    pool.with_context(|| format!("cannot start {count} threads; ask for fewer with --threads"))?
        .install(work)
}

/// How many threads fit under `ulimit -v`. The allocator sets address space aside for each, and
/// the map needs most of it.
#[cfg(unix)]
fn affordable() -> usize {
    use rustix::process::{Resource, getrlimit};
    const LIMIT_PER_THREAD: u64 = 256 << 20;
    let limit = getrlimit(Resource::As).current.unwrap_or(u64::MAX);
    (limit / LIMIT_PER_THREAD).clamp(1, MOST as u64) as usize
}

#[cfg(not(unix))]
fn affordable() -> usize {
    MOST
}
