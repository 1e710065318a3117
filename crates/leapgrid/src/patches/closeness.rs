//! How close a node is to a source, in a form that vector instructions can carry along a path for
//! many sources at once.
//!
//! *Closeness* falls strictly with every link, so the best path is the one with the most. For the
//! probability of connectivity it is the path's probability, and no search calls `exp`. Each source
//! has a *lane* of a [`Row`]. Lanes never mix, and no multiply is fused with an add, so each
//! instruction set gives the same bits.

use bytemuck::Zeroable;
use fearless_simd::{f64x4, mask64x4, prelude::*};

/// How much of a node's weight counts at some distance from a source.
pub(super) trait Decay: Copy + Send + Sync {
    /// The closeness of a source to itself, and of a node with no path from it.
    const AT_SOURCE: f64;
    const UNREACHED: f64;
    /// A step so short that it only covers the rounding errors of a path.
    const ROUNDING: f64;

    /// What a link of this length does to closeness, as an operand of [`extend`](Self::extend).
    fn step(self, length: f64) -> f64;

    /// The closeness one step further on.
    fn extend<S: Simd>(closeness: f64x4<S>, step: f64) -> f64x4<S>;

    /// The fraction of a node's weight that counts.
    fn fraction<S: Simd>(closeness: f64x4<S>) -> f64x4<S>;
}

/// `exp(-rate * distance)` counts, and that is the closeness too.
#[derive(Clone, Copy)]
pub(super) struct Exponential {
    pub rate: f64,
}

impl Decay for Exponential {
    const AT_SOURCE: f64 = 1.0;
    /// Lesser probabilities count as 0. The product of two is then never subnormal, which would be
    /// many times slower on some CPUs.
    const UNREACHED: f64 = 1e-150;
    const ROUNDING: f64 = 1.0 - 64.0 * f64::EPSILON;

    fn step(self, length: f64) -> f64 {
        // The system's `exp` may round differently on another CPU. The upper limit makes closeness
        // fall along a link of length 0 too, by no more than any product is rounded.
        libm::exp(-self.rate * length).clamp(Self::UNREACHED, 1.0_f64.next_down())
    }

    #[inline(always)]
    fn extend<S: Simd>(closeness: f64x4<S>, step: f64) -> f64x4<S> {
        closeness * step
    }

    #[inline(always)]
    fn fraction<S: Simd>(closeness: f64x4<S>) -> f64x4<S> {
        closeness - Self::UNREACHED
    }
}

/// `1 / (1 + distance)` counts, for distances that are whole numbers. The closeness is
/// `-(1 + distance)`.
#[derive(Clone, Copy)]
pub(super) struct Harmonic;

impl Decay for Harmonic {
    const AT_SOURCE: f64 = -1.0;
    const UNREACHED: f64 = f64::NEG_INFINITY;
    const ROUNDING: f64 = 0.0;

    fn step(self, length: f64) -> f64 {
        length
    }

    #[inline(always)]
    fn extend<S: Simd>(closeness: f64x4<S>, step: f64) -> f64x4<S> {
        closeness - step
    }

    #[inline(always)]
    fn fraction<S: Simd>(closeness: f64x4<S>) -> f64x4<S> {
        f64x4::splat(closeness.simd, -1.0) / closeness
    }
}

/// A fraction that changes by a smaller share than this has only been rounded another way.
const LEAST_CHANGE: f64 = 1024.0 * f64::EPSILON;

/// How many sources are solved at once. A row then fills half of AVX2's registers.
pub(super) const LANES: usize = 32;
const VECTORS: usize = LANES / 4;

/// One bit for each lane.
pub(super) type LaneSet = u32;

/// One value for each lane, in memory.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct Row(pub [f64; LANES]);

impl Row {
    pub const fn splat(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        let mut lanes = Lanes::splat(simd, 0.0);
        for (vector, four) in lanes.0.iter_mut().zip(self.0.as_chunks().0) {
            *vector = f64x4::load_array_ref(simd, four);
        }
        lanes
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, lanes: Lanes<S>) {
        for (four, vector) in self.0.as_chunks_mut().0.iter_mut().zip(lanes.0) {
            *four = vector.to_array();
        }
    }
}

/// A [`Row`] in vector registers.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd>([f64x4<S>; VECTORS]);

/// Sets each vector of `$lanes` to `$value`, which may use its index `$at`. A closure in its place
/// might not be inlined, and would then lose the instruction set.
macro_rules! each_vector {
    ($lanes:ident, $at:ident => $value:expr) => {{
        for $at in 0..VECTORS {
            $lanes.0[$at] = $value;
        }
        $lanes
    }};
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self([f64x4::splat(simd, value); VECTORS])
    }

    #[inline(always)]
    pub fn extended<D: Decay>(mut self, step: f64) -> Self {
        each_vector!(self, at => D::extend(self.0[at], step))
    }

    #[inline(always)]
    pub fn fractions<D: Decay>(mut self) -> Self {
        each_vector!(self, at => D::fraction(self.0[at]))
    }

    #[inline(always)]
    pub fn max(mut self, other: Self) -> Self {
        each_vector!(self, at => self.0[at].max(other.0[at]))
    }

    /// The difference from fractions that held `before`. It is 0 where the two differ only by
    /// rounding, so that a way round of equal length loses nothing at all.
    #[inline(always)]
    pub fn change_from(mut self, before: Self) -> Self {
        let none = f64x4::splat(self.0[0].simd, 0.0);
        each_vector!(self, at => {
            let change = self.0[at] - before.0[at];
            change.abs().simd_gt(before.0[at] * LEAST_CHANGE).select(change, none)
        })
    }

    /// Adds `weight` times `other`.
    #[inline(always)]
    pub fn plus_weighted(mut self, weight: f64, other: Self) -> Self {
        each_vector!(self, at => self.0[at] + other.0[at] * weight)
    }

    /// The sum of the products of the lanes with those of `other`.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        let mut sum = self.0[0] * other.0[0];
        for at in 1..VECTORS {
            sum += self.0[at] * other.0[at];
        }
        sum.reduce_sum()
    }

    /// Puts `value` in the lanes of `set`.
    #[inline(always)]
    pub fn with(mut self, set: LaneSet, value: f64) -> Self {
        let simd = self.0[0].simd;
        let value = f64x4::splat(simd, value);
        each_vector!(self, at => {
            mask64x4::from_bitmask(simd, u64::from(set >> (4 * at))).select(value, self.0[at])
        })
    }

    /// The lanes that are greater than those of `other`.
    #[inline(always)]
    pub fn above(self, other: Self) -> LaneSet {
        let mut set = 0;
        for at in 0..VECTORS {
            set |= (self.0[at].simd_gt(other.0[at]).to_bitmask() as LaneSet) << (4 * at);
        }
        set
    }

    /// Whether [`above`](Self::above) has any lane.
    #[inline(always)]
    pub fn is_any_above(self, other: Self) -> bool {
        let mut any = self.0[0].simd_gt(other.0[0]);
        for at in 1..VECTORS {
            any |= self.0[at].simd_gt(other.0[at]);
        }
        any.any_true()
    }
}
