//! Translation of a bitboard by a fixed offset, across the borders of its 8×8 tiles.

use crate::geometry::Step;
use crate::grid::{FIRST_COL, Layout, MARGIN};

/// The greatest row or column offset that stays within the margin of empty tiles around the map.
pub(super) const LONGEST_STEP: usize = 8 * MARGIN - 1;

/// The masks and rotations for one offset. It moves a tile's cells into a square of 2×2 tiles, and
/// their positions within those tiles are a cyclic shift of the tile along both axes.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    /// The difference in index from a tile to the north-west tile of that square.
    offset: isize,
    stride: usize,
    /// For each of the four tiles, the positions at which cells can land.
    landings: [u64; 4],
    /// The cells that land in the two western tiles.
    western: u64,
    /// The bit rotation that shifts those cells cyclically. The other cells rotate by 8 bits fewer.
    roll: u32,
    /// The cells that land in their own tile, and the rotation that takes them there.
    pub staying: u64,
    rotation: u32,
}

impl Shift {
    pub fn new(Step { dy, dx }: Step, layout: &Layout) -> Self {
        let (down, right) = (dy & 7, dx & 7);
        let (north, west) = (u64::MAX << (8 * down), FIRST_COL * (0xff << right & 0xff));
        let landings = [north & west, north & !west, !north & west, !north & !west];
        let rotation = (8 * dy + dx) as u32 % 64;
        let own = match (dy >> 3, dx >> 3) {
            (y @ -1..=0, x @ -1..=0) => landings[(-2 * y - x) as usize],
            _ => 0,
        };
        Self {
            offset: (dy >> 3) as isize * layout.stride as isize + (dx >> 3) as isize,
            stride: layout.stride,
            landings,
            western: west >> right,
            roll: (8 * down + right) as u32,
            staying: own.rotate_right(rotation),
            rotation,
        }
    }

    /// The cells of tile `index` from which the step lands on a cell of `plane`.
    #[inline(always)]
    pub fn pull(&self, plane: &[u64], index: usize) -> u64 {
        let first = index.wrapping_add_signed(self.offset) as u32 as usize;
        let square = &plane[first..][..self.below() + 2];
        let [a, b, c, d] = self.landings;
        let west = square[0] & a | square[self.below()] & c;
        let east = square[1] & b | square[self.below() + 1] & d;
        (west | east.rotate_left(8)).rotate_right(self.roll)
    }

    /// Adds to `plane` where the step takes some cells of tile `index`.
    #[inline(always)]
    pub fn push(&self, plane: &mut [u64], index: usize, bits: u64) {
        let first = index.wrapping_add_signed(self.offset) as u32 as usize;
        let square = &mut plane[first..][..self.below() + 2];
        let [a, b, c, d] = self.parts(index, bits).map(|part| part.1);
        square[0] |= a;
        square[1] |= b;
        square[self.below()] |= c;
        square[self.below() + 1] |= d;
    }

    /// Where the step takes some cells of tile `index`: four tiles, and the cells in each.
    #[inline(always)]
    pub fn parts(&self, index: usize, bits: u64) -> [(usize, u64); 4] {
        let first = index.wrapping_add_signed(self.offset);
        let [a, b, c, d] = self.landings;
        let rolled =
            (bits & self.western | (bits & !self.western).rotate_right(8)).rotate_left(self.roll);
        let second = first + self.stride;
        [
            (first, rolled & a),
            (first + 1, rolled & b),
            (second, rolled & c),
            (second + 1, rolled & d),
        ]
    }

    /// The stride, narrowed to 32 bits so that the compiler can rule out overflow, and use one
    /// bounds check for all four tiles.
    #[inline(always)]
    fn below(&self) -> usize {
        self.stride as u32 as usize
    }

    /// Where the step takes cells that are [`staying`](Self::staying).
    #[inline(always)]
    pub fn forwards(&self, bits: u64) -> u64 {
        bits.rotate_left(self.rotation)
    }

    /// The inverse of [`forwards`](Self::forwards).
    #[inline(always)]
    pub fn backwards(&self, bits: u64) -> u64 {
        bits.rotate_right(self.rotation)
    }
}
