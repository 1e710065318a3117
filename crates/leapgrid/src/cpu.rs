//! Chooses vector instructions at run time. Every kernel is one generic body, compiled per CPU.

use fearless_simd::Level;

#[cfg(test)]
thread_local! {
    /// Makes the kernels built on this thread use only what every CPU has.
    pub(crate) static PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// The instructions that kernels may use.
pub(crate) fn detect() -> Level {
    #[cfg(test)]
    if PORTABLE.get() {
        return Level::baseline();
    }
    Level::new()
}

/// Evaluates `$work` with `$simd` as the token of a [`Level`]. Only what is inlined into it
/// gains, so mark its callees `#[inline(always)]`.
///
/// On x86-64 it is built for AVX2 and SSE2 alone, as those are the two paths the tests can run.
#[cfg(target_arch = "x86_64")]
macro_rules! on_cpu {
    ($level:expr, $simd:pat => $work:expr) => {
        match ($level.as_avx2(), $level.as_sse2()) {
            (Some(avx2), _) => fearless_simd::Simd::vectorize(
                avx2,
                #[inline(always)]
                || {
                    let $simd = avx2;
                    $work
                },
            ),
            (None, Some($simd)) => $work,
            (None, None) => unreachable!("every x86-64 CPU has SSE2"),
        }
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! on_cpu {
    ($level:expr, $simd:pat => $work:expr) => {
        fearless_simd::dispatch!($level, $simd => $work)
    };
}

pub(crate) use on_cpu;
