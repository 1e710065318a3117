//! Walking: a few shifts move all of a tile's cells one step.

use super::Sink;
use crate::tiles::{FIRST_COL, LAST_COL, Tile};

#[inline(always)]
fn east(bits: u64) -> u64 {
    bits << 1 & !FIRST_COL
}

#[inline(always)]
fn west(bits: u64) -> u64 {
    bits >> 1 & !LAST_COL
}

/// The cells that step into the tile to the east.
#[inline(always)]
fn off_east(bits: u64) -> u64 {
    bits >> 7 & FIRST_COL
}

#[inline(always)]
fn off_west(bits: u64) -> u64 {
    bits << 7 & LAST_COL
}

/// Steps to the four neighbours, which no wall can block.
#[inline(always)]
pub(crate) fn straight(stride: usize, tiles: &[Tile], sink: &mut impl Sink) {
    for &Tile { index, bits } in tiles {
        sink.offer(index - stride, bits << 56);
        sink.offer(index - 1, off_west(bits));
        sink.offer(index, east(bits) | west(bits) | bits << 8 | bits >> 8);
        sink.offer(index + 1, off_east(bits));
        sink.offer(index + stride, bits >> 56);
    }
}

/// Steps to the eight neighbours. `blocked` gives a tile of [`crate::walls::blocked_corners`].
#[inline(always)]
pub(crate) fn diagonal(
    stride: usize,
    tiles: &[Tile],
    blocked: impl Fn(usize) -> u64,
    sink: &mut impl Sink,
) {
    for &Tile { index, bits } in tiles {
        // Find the wall-free 2×2 blocks that hold a cell, then take all four cells of each.
        let free_blocks = |index: usize, cols: u64| {
            let above = cols << 56 & !blocked(index - stride);
            let here = (cols | cols >> 8) & !blocked(index);
            [above, here | here << 8 | above >> 56, here >> 56]
        };
        let western = free_blocks(index - 1, off_west(bits));
        let own = free_blocks(index, bits | west(bits));
        let straight = [
            [0, bits << 56, 0],
            [off_west(bits), east(bits) | west(bits) | bits << 8 | bits >> 8, off_east(bits)],
            [0, bits >> 56, 0],
        ];
        for y in 0..3 {
            let middle = index + y * stride - stride;
            sink.offer(middle - 1, straight[y][0] | western[y]);
            sink.offer(middle, straight[y][1] | own[y] | east(own[y]) | off_east(western[y]));
            sink.offer(middle + 1, straight[y][2] | off_east(own[y]));
        }
    }
}
