//! SIMD arithmetic on one row or column of an 8×8 tile of costs, and the transposition of a tile.

use fearless_simd::{f64x4, mask64x4, prelude::*};

use super::lane_order::TileValues;
use super::values::{INF, Values};
use crate::grid::Cell;

/// Eight values, as one vector of the even cells and one of the odd. Half of all adjacent pairs
/// then line up without a shuffle.
#[derive(Clone, Copy)]
pub(super) struct CostLine<S: Simd>(f64x4<S>, f64x4<S>);

/// A tile's rows, or its columns.
pub(super) type TileLines<S> = [CostLine<S>; 8];

/// For each 4-bit mask, infinity in the lanes whose bits are set, and zero in the others.
static INFINITIES: [[f64; 4]; 16] = {
    let mut table = [[0.0; 4]; 16];
    let mut at = 0;
    while at < 64 {
        if (at / 4) >> (at % 4) & 1 == 1 {
            table[at / 4][at % 4] = INF;
        }
        at += 1;
    }
    table
};

impl<S: Simd> CostLine<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(f64x4::splat(simd, value), f64x4::splat(simd, value))
    }

    /// The line whose lanes hold what `value` says.
    #[inline(always)]
    pub fn from_lanes(simd: S, value: impl Fn(usize) -> f64) -> Self {
        let even = [value(0), value(1), value(2), value(3)];
        let odd = [value(4), value(5), value(6), value(7)];
        Self(f64x4::load_array(simd, even), f64x4::load_array(simd, odd))
    }

    #[inline(always)]
    pub fn load(simd: S, block: &TileValues, row: usize) -> Self {
        Self::from_lanes(simd, |lane| block[row * 8 + lane])
    }

    #[inline(always)]
    pub fn store(self, block: &mut TileValues, row: usize) {
        block[row * 8..][..8].copy_from_slice(&self.lanes());
    }

    /// Loads the even cells from the first of `positions` on, and the odd from the second.
    #[inline(always)]
    pub fn load_apart(simd: S, values: &[f64], [even, odd]: [usize; 2]) -> Self {
        Self(
            f64x4::from_slice(simd, &values[even..even + 4]),
            f64x4::from_slice(simd, &values[odd..odd + 4]),
        )
    }

    /// The inverse of [`load_apart`](Self::load_apart).
    #[inline(always)]
    pub fn store_apart(self, values: &mut [f64], [even, odd]: [usize; 2]) {
        values[even..even + 4].copy_from_slice(&self.0.to_array());
        values[odd..odd + 4].copy_from_slice(&self.1.to_array());
    }

    /// Loads `N` lines of costs from the tile that holds `cell`. `lane_index(line, lane)` gives
    /// each value's index in the tile.
    #[inline(always)]
    pub fn read_costs<const N: usize>(
        lines: &mut [Self; N],
        values: &Values,
        cell: Cell,
        lane_index: impl Fn(usize, usize) -> usize,
    ) {
        match values {
            Values::Uniform(cost) => *lines = [Self::splat(lines[0].0.simd, *cost); N],
            Values::Classes(classes, table) => {
                Self::gather(lines, classes.tile(cell), lane_index, |class| {
                    table[usize::from(class)]
                });
            }
            Values::Singles(costs) => Self::gather(lines, costs.tile(cell), lane_index, f64::from),
            Values::Doubles(costs) => Self::gather(lines, costs.tile(cell), lane_index, f64::from),
        }
    }

    #[inline(always)]
    fn gather<T: Copy>(
        lines: &mut [Self],
        items: &[T; 64],
        lane_index: impl Fn(usize, usize) -> usize,
        cost: impl Fn(T) -> f64,
    ) {
        for (at, line) in lines.iter_mut().enumerate() {
            *line = Self::from_lanes(line.0.simd, |lane| cost(items[lane_index(at, lane)]));
        }
    }

    #[inline(always)]
    pub fn lanes(self) -> [f64; 8] {
        let [a, b, c, d] = self.0.to_array();
        let [e, f, g, h] = self.1.to_array();
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    #[inline(always)]
    pub fn times(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.min(other.1))
    }

    #[inline(always)]
    pub fn least(self) -> f64 {
        self.0.min(self.1).reduce_min()
    }

    /// Sets to infinity the lanes whose bits are set in `lanes`.
    #[inline(always)]
    pub fn with_infinity(self, lanes: u8) -> Self {
        let bar = |four: u8| f64x4::load_array_ref(self.0.simd, &INFINITIES[usize::from(four)]);
        Self(self.0 + bar(lanes & 15), self.1 + bar(lanes >> 4))
    }

    /// The lanes that are less than `other`'s, as bits.
    #[inline(always)]
    pub fn below(self, other: Self) -> u8 {
        (self.0.simd_lt(other.0).to_bitmask() | self.1.simd_lt(other.1).to_bitmask() << 4) as u8
    }

    /// A mask that is not empty exactly if some lane is less than the same lane of `other`.
    #[inline(always)]
    pub fn any_below(self, other: Self) -> mask64x4<S> {
        self.0.simd_lt(other.0) | self.1.simd_lt(other.1)
    }

    /// Each cell takes the value of the next. The last takes the first's.
    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.1, self.0.slide::<1>(self.0))
    }

    /// Each cell takes the value of the one before. The first takes the last's.
    #[inline(always)]
    pub fn previous(self) -> Self {
        Self(self.1.slide::<3>(self.1), self.0)
    }
}

/// Turns rows into columns, and back.
#[inline(always)]
pub(super) fn transpose<S: Simd>(from: &TileLines<S>, to: &mut TileLines<S>) {
    [to[0].0, to[2].0, to[4].0, to[6].0] =
        transpose_4([from[0].0, from[2].0, from[4].0, from[6].0]);
    [to[0].1, to[2].1, to[4].1, to[6].1] =
        transpose_4([from[1].0, from[3].0, from[5].0, from[7].0]);
    [to[1].0, to[3].0, to[5].0, to[7].0] =
        transpose_4([from[0].1, from[2].1, from[4].1, from[6].1]);
    [to[1].1, to[3].1, to[5].1, to[7].1] =
        transpose_4([from[1].1, from[3].1, from[5].1, from[7].1]);
}

#[inline(always)]
fn transpose_4<S: Simd>([a, b, c, d]: [f64x4<S>; 4]) -> [f64x4<S>; 4] {
    // Move only whole 128-bit halves across the middle of a vector, since moving single lanes
    // across it is slow.
    let (a, b) = (a.split(), b.split());
    let (c, d) = (c.split(), d.split());
    let [first, second] = transpose_pairs(a.0.combine(c.0), b.0.combine(d.0));
    let [third, fourth] = transpose_pairs(a.1.combine(c.1), b.1.combine(d.1));
    [first, second, third, fourth]
}

/// Transposes the 2×2 square in each half.
#[inline(always)]
fn transpose_pairs<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> [f64x4<S>; 2] {
    let crossed = a.slide_within_blocks::<1>(b);
    let is_even = mask64x4::from_bitmask(a.simd, 0b0101);
    [is_even.select(a, crossed), is_even.select(crossed, b)]
}
