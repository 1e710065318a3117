//! The kinds of number that an edge's weight, or a key in a priority queue, can be.

use std::ops::Add;

/// A length of 0 or more. The sum of three paths' lengths must not overflow.
pub(crate) trait Weight: Copy + PartialOrd + Add<Output = Self> {
    const ZERO: Self;
    /// More than the length of any path. Adding one such length to it does not overflow.
    const INFINITE: Self;

    /// An integer that sorts as the weight does.
    fn to_key(self) -> u64;

    fn from_key(key: u64) -> Self;
}

impl Weight for u32 {
    const ZERO: Self = 0;
    const INFINITE: Self = Self::MAX / 2;

    #[inline(always)]
    fn to_key(self) -> u64 {
        self.into()
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        key as Self
    }
}

impl Weight for u64 {
    const ZERO: Self = 0;
    const INFINITE: Self = Self::MAX / 2;

    #[inline(always)]
    fn to_key(self) -> u64 {
        self
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        key
    }
}

/// As a key, a float may also be negative.
impl Weight for f64 {
    const ZERO: Self = 0.0;
    const INFINITE: Self = Self::INFINITY;

    #[inline(always)]
    fn to_key(self) -> u64 {
        flip_if_negative(self.to_bits()) ^ SIGN
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        Self::from_bits(flip_if_negative(key ^ SIGN))
    }
}

const SIGN: u64 = 1 << 63;

/// Makes a float's bits sort as a signed integer's, and is its own inverse.
#[inline(always)]
fn flip_if_negative(bits: u64) -> u64 {
    bits ^ ((bits as i64 >> 63) as u64 >> 1)
}
