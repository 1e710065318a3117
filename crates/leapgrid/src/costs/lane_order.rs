//! The memory order of the 64 values in a tile of 8×8 cells: row by row, with each row's even
//! columns before its odd ones.
//!
//! A position within a row is a *lane*. With even and odd columns in separate SIMD vectors, half of
//! all adjacent pairs line up without a shuffle.

use crate::grid::Cell;

/// A number for each cell of a tile.
pub(super) type TileValues = [f64; 64];

/// The lane that holds column `x`.
#[inline(always)]
pub(super) const fn lane(x: usize) -> usize {
    x % 2 * 4 + x % 8 / 2
}

/// The inverse of [`lane`].
#[inline(always)]
pub(super) const fn column(lane: usize) -> usize {
    lane % 4 * 2 + lane % 8 / 4
}

/// The index of a cell among its tile's values.
#[inline(always)]
pub(super) const fn lane_index(cell: Cell) -> usize {
    cell.row % 8 * 8 + lane(cell.col)
}

/// The [`lane_index`] of the cell that is this bit of its tile.
#[inline(always)]
pub(super) const fn lane_index_of_bit(bit: usize) -> usize {
    bit % 64 / 8 * 8 + lane(bit)
}

#[inline(always)]
fn swap_bits(bits: u64, mask: u64, distance: u32) -> u64 {
    let differ = (bits ^ bits >> distance) & mask;
    bits ^ differ ^ differ << distance
}

/// A tile's cells as a byte for each row, with a bit for each lane.
#[inline(always)]
pub(super) fn row_lanes(cells: u64) -> [u8; 8] {
    let pairs = swap_bits(cells, 0x2222_2222_2222_2222, 1);
    swap_bits(pairs, 0x0c0c_0c0c_0c0c_0c0c, 2).to_le_bytes()
}

/// The inverse of [`row_lanes`].
#[inline(always)]
pub(super) fn cells_of_lanes(lanes: u64) -> u64 {
    swap_bits(swap_bits(lanes, 0x0c0c_0c0c_0c0c_0c0c, 2), 0x2222_2222_2222_2222, 1)
}

/// The cells of a tile whose values pass `test`.
#[inline(always)]
pub(super) fn cells_where<T: Copy>(values: &[T; 64], test: impl Fn(T) -> bool) -> u64 {
    // The tests vectorise as bytes, and a multiplication then packs each eight into bits.
    let passed: [u8; 64] = std::array::from_fn(|at| u8::from(test(values[at])));
    let rows = passed.as_chunks().0;
    let pack =
        |row| (u64::from_le_bytes(rows[row]).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    cells_of_lanes(u64::from_le_bytes(std::array::from_fn(pack)))
}

/// A tile's cells as a byte for each column, with a bit for each lane.
#[inline(always)]
pub(super) fn column_lanes(cells: u64) -> [u8; 8] {
    let cells = swap_bits(cells, 0x00aa_00aa_00aa_00aa, 7);
    let cells = swap_bits(cells, 0x0000_cccc_0000_cccc, 14);
    row_lanes(swap_bits(cells, 0x0000_0000_f0f0_f0f0, 28))
}
