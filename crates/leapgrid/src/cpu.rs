//! Chooses vector instructions at run time. Every kernel is one generic body, compiled per CPU.

/// The instructions that a kernel may use: the best there are, except in tests.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu {
    #[cfg(test)]
    portable: bool,
}

#[cfg(test)]
thread_local! {
    /// Makes kernels built on this thread use the baseline instructions.
    pub(crate) static PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

impl Cpu {
    pub fn get() -> Self {
        Self {
            #[cfg(test)]
            portable: PORTABLE.get(),
        }
    }

    /// Runs `work`. Only what is inlined into it gains, so mark it and its callees
    /// `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(test)]
        if self.portable {
            return work();
        }
        with_best(work)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn with_best<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}
