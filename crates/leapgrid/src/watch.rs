use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// Lets another thread follow long work, or stop it. Clones share their state.
///
/// Attach one with [`Terrain::watched`](crate::Terrain::watched).
///
/// ```
/// use leapgrid::{Error, Watch};
///
/// let watch = Watch::new();
/// watch.begin(10);
/// watch.advance(4)?;
/// assert_eq!(watch.progress(), (4, 10));
/// watch.clone().cancel();
/// assert_eq!(watch.advance(1), Err(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Watch(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

impl Watch {
    /// A watch on which nothing has begun.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes all watched work, now and later, end soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// The units done and the units in all, for the current stage of the work. A total of 0
    /// means that it is not known, and a stage may end short of its total.
    pub fn progress(&self) -> (u64, u64) {
        (self.0.done.load(Relaxed), self.0.total.load(Relaxed))
    }

    /// For the working side: starts a stage of `total` units.
    pub fn begin(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// For the working side: counts `units` as done, and fails if the work is cancelled.
    pub fn advance(&self, units: u64) -> Result<()> {
        self.0.done.fetch_add(units, Relaxed);
        self.check()
    }

    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
