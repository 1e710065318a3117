//! Shares a graph's batches of sources among threads, and adds up what they find so that no digit
//! depends on which thread did what.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Result, Watch, memory, parallel};

/// A graph of up to this many nodes is solved on the calling thread, and rayon is never called.
const SMALL_GRAPH: usize = 128;

/// Calls `work` with each index below `tasks`, for a graph of so many `nodes`, as one stage of
/// `watch`. Each thread makes its own state with `start`, and all the states are returned.
pub(super) fn share_out<T: Send>(
    nodes: usize,
    tasks: usize,
    watch: &Watch,
    start: impl Fn() -> Result<T> + Sync,
    work: impl Fn(usize, &mut T) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    watch.stage(tasks as u64);
    let next = AtomicUsize::new(0);
    let run = || {
        let mut state = start()?;
        while let task = next.fetch_add(1, Relaxed)
            && task < tasks
        {
            work(task, &mut state)?;
            watch.count(1)?;
        }
        Ok(state)
    };
    if nodes <= SMALL_GRAPH {
        return Ok(vec![run()?]);
    }
    let threads = rayon::current_num_threads().min(tasks);
    let mut states = memory::collect((0..threads).map(|_| None))?;
    parallel::for_each(&mut states, |_, state| run().map(|done| *state = Some(done)))?;
    memory::collect(states.into_iter().flatten())
}

/// Sums in 128-bit fixed point, so that the order of the terms cannot change the result.
pub(super) struct Sums {
    units: Vec<u128>,
    /// How many units make 1. It is a power of two.
    scale: f64,
}

impl Sums {
    /// `len` sums, none of which will exceed `most`, which is under 2^126.
    pub fn new(len: usize, most: f64) -> Result<Self> {
        let scale = ((1 << 126) / (most as u128 + 1).next_power_of_two()) as f64;
        Ok(Self { units: memory::zeroed(len)?, scale })
    }

    /// A negative term counts as 0.
    #[inline(always)]
    pub fn add(&mut self, at: usize, term: f64) {
        self.units[at] += (term * self.scale) as u128;
    }

    /// One sum over all of `parts`, which were made alike.
    pub fn total<'a>(parts: impl Iterator<Item = &'a Self> + Clone, at: usize) -> f64 {
        let units = parts.clone().map(|part| part.units[at]).sum::<u128>();
        parts.map(|part| units as f64 / part.scale).next().unwrap_or(0.0)
    }
}
