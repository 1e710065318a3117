//! Bitboard tiles: the form in which searches see a map.
//!
//! A *tile* is a square of 8×8 cells in one `u64`, where bit `8 * y + x` is the cell in row `y` and
//! column `x`. A *plane* is a flat array with one entry for each tile of the map, and [`Layout`]
//! does its index arithmetic. A sparse set of cells, such as a frontier, is a list of [`Tile`]s.

use super::cell::Cell;
use super::mask::{Mask, set_bits};
use super::place::Place;
use crate::{Result, memory};

pub(crate) const FIRST_COL: u64 = 0x0101_0101_0101_0101;
pub(crate) const LAST_COL: u64 = FIRST_COL << 7;

/// How many rings of empty tiles surround the map in a plane, so that kernels can read and write
/// past the map's edge without a special case.
pub(crate) const MARGIN: usize = 3;

/// Some cells of one tile: the tile's index in a plane, and the cells as bits.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
pub(crate) struct Tile {
    pub index: usize,
    pub bits: u64,
}

impl Tile {
    /// Adds these cells to a plane, or takes them out of it.
    pub fn set_in(self, plane: &mut [u64], is_member: bool) {
        plane[self.index] = plane[self.index] & !self.bits | if is_member { self.bits } else { 0 };
    }
}

#[inline(always)]
pub(crate) fn count_cells(tiles: &[Tile]) -> u64 {
    let mut cells = 0;
    for tile in tiles {
        cells += u64::from(tile.bits.count_ones());
    }
    cells
}

pub(crate) fn sort_by_index(tiles: &mut [Tile]) {
    tiles.sort_unstable_by_key(|tile| tile.index);
}

/// A rectangle of cells or of tiles, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub(crate) struct Rect {
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

impl Rect {
    /// The identity of [`union`](Self::union).
    pub const EMPTY: Self = Self { top: u32::MAX, left: u32::MAX, bottom: 0, right: 0 };

    #[inline(always)]
    pub fn at(row: usize, col: usize) -> Self {
        Self { top: row as u32, left: col as u32, bottom: row as u32, right: col as u32 }
    }

    /// The bounding box of some cells.
    pub fn around(cells: impl Iterator<Item = Cell>) -> Self {
        cells.map(|cell| Self::at(cell.row, cell.col)).fold(Self::EMPTY, Self::union)
    }

    pub fn rows(self) -> usize {
        (self.bottom - self.top) as usize + 1
    }

    pub fn cols(self) -> usize {
        (self.right - self.left) as usize + 1
    }

    /// Its cells in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.top..=self.bottom).flat_map(move |row| {
            (self.left..=self.right).map(move |col| Cell::new(row as usize, col as usize))
        })
    }

    pub fn holds(self, cell: Cell) -> bool {
        self.offset_to(Self::at(cell.row, cell.col)) == (0, 0)
    }

    /// A cell that it holds, counted from its own top left corner.
    pub fn inside(self, cell: Cell) -> Cell {
        Cell::new(cell.row - self.top as usize, cell.col - self.left as usize)
    }

    /// The part of `mask` that it covers, as a mask of its own.
    pub fn crop(self, mask: &Mask) -> Result<Mask> {
        mask.crop(Cell::new(self.top as usize, self.left as usize), self.rows(), self.cols())
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            top: self.top.min(other.top),
            left: self.left.min(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.max(other.right),
        }
    }

    #[inline(always)]
    pub fn grown(self, by: usize) -> Self {
        let by = by as u32;
        Self {
            top: self.top.saturating_sub(by),
            left: self.left.saturating_sub(by),
            bottom: self.bottom + by,
            right: self.right + by,
        }
    }

    /// The row and column offsets between the closest members of two rectangles. Each is 0 where
    /// they overlap on that axis.
    #[inline(always)]
    pub fn offset_to(self, other: Self) -> (usize, usize) {
        let dy = self.top.saturating_sub(other.bottom) | other.top.saturating_sub(self.bottom);
        let dx = self.left.saturating_sub(other.right) | other.left.saturating_sub(self.right);
        (dy as usize, dx as usize)
    }
}

/// Maps a tile's row and column to its index in a plane. The margin between two rows of tiles
/// serves as the right margin of one and the left margin of the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// Rows of tiles, without the margin.
    pub rows: usize,
    /// Columns of tiles, without the margin.
    pub cols: usize,
    /// The difference in index between a tile and the one below it.
    pub stride: usize,
    /// `2^64 / stride`, rounded up. Multiplying by it divides any 32-bit index by `stride` exactly.
    inverse_stride: u64,
}

impl Layout {
    pub fn of(map: &Mask) -> Self {
        let (rows, cols) = (map.rows().div_ceil(8), map.cols().div_ceil(8));
        let stride = cols + MARGIN;
        Self { rows, cols, stride, inverse_stride: u64::MAX / stride as u64 + 1 }
    }

    pub fn len(&self) -> usize {
        (self.rows + 2 * MARGIN) * self.stride + MARGIN
    }

    #[inline(always)]
    pub fn index(&self, row: usize, col: usize) -> usize {
        (row + MARGIN) * self.stride + col + MARGIN
    }

    /// The inverse of [`index`](Self::index).
    #[inline(always)]
    pub fn position(&self, index: usize) -> (usize, usize) {
        let offset = index - self.index(0, 0);
        let row = ((offset as u128 * u128::from(self.inverse_stride)) >> 64) as usize;
        (row, offset - row * self.stride)
    }

    /// The rectangle, in tile coordinates, that holds only this tile.
    #[inline(always)]
    pub fn rect(&self, index: usize) -> Rect {
        let (row, col) = self.position(index);
        Rect::at(row, col)
    }

    #[inline(always)]
    pub fn tile(&self, cell: Cell) -> Tile {
        let index = self.index(cell.row / 8, cell.col / 8);
        Tile { index, bits: 1 << (cell.row % 8 * 8 + cell.col % 8) }
    }

    /// A tile's cells in reading order.
    #[inline(always)]
    pub fn cells(&self, tile: Tile) -> impl Iterator<Item = Cell> + use<> {
        let (row, col) = self.position(tile.index);
        set_bits(tile.bits).map(move |bit| Cell::new(row * 8 + bit / 8, col * 8 + bit % 8))
    }

    /// The bounding box of a tile's cells, in cell coordinates. The tile must not be empty.
    #[inline(always)]
    pub fn bounds(&self, tile: Tile) -> Rect {
        let (row, col) = self.position(tile.index);
        let (top, left) = (row as u32 * 8, col as u32 * 8);
        let cols = [32, 16, 8].iter().fold(tile.bits, |bits, half| bits | bits >> half) as u8;
        Rect {
            top: top + tile.bits.trailing_zeros() / 8,
            left: left + cols.trailing_zeros(),
            bottom: top + 7 - tile.bits.leading_zeros() / 8,
            right: left + 7 - cols.leading_zeros(),
        }
    }

    /// The cells of a tile that lie in a rectangle of cells.
    #[inline(always)]
    pub fn within(&self, index: usize, cells: Rect) -> u64 {
        let (row, col) = self.position(index);
        // How many of the tile's rows or columns come before `edge`.
        let before = |edge: u32, tile: usize| edge.saturating_sub(8 * tile as u32).min(8);
        let cols = (1 << before(cells.right + 1, col)) - (1 << before(cells.left, col));
        let rows_before = |edge: u32| !u64::MAX.unbounded_shl(8 * before(edge, row));
        (FIRST_COL * cols) & rows_before(cells.bottom + 1) & !rows_before(cells.top)
    }

    /// Calls `take` with each non-empty tile of `mask`, in index order. Empty tiles are skipped so
    /// that the pages of a zeroed plane stay uncommitted where the map has nothing.
    #[inline(always)]
    pub fn split(&self, mask: &Mask, mut take: impl FnMut(Tile)) {
        let per_row = mask.cols().div_ceil(64);
        for (row, band) in mask.words().chunks(8 * per_row).enumerate() {
            for word in 0..per_row {
                let rows = std::array::from_fn(|y| *band.get(y * per_row + word).unwrap_or(&0));
                let indices = self.index(row, word * 8)..self.index(row, self.cols);
                if rows.iter().fold(0, |any, row| any | row) == 0 {
                    continue;
                }
                for (bits, index) in transpose_bytes(rows).into_iter().zip(indices) {
                    if bits != 0 {
                        take(Tile { index, bits });
                    }
                }
            }
        }
    }

    /// The inverse of [`split`](Self::split): a mask of the same size as `like`, in which the tile
    /// at each index is `bits(index)`.
    pub fn join(&self, like: &Mask, bits: impl Fn(usize) -> u64) -> Result<Mask> {
        let per_row = like.cols().div_ceil(64);
        let mut words = memory::zeroed(like.words().len())?;
        for (row, band) in words.chunks_mut(8 * per_row).enumerate() {
            for word in 0..per_row {
                let tiles = std::array::from_fn(|x| word * 8 + x)
                    .map(|col| if col < self.cols { bits(self.index(row, col)) } else { 0 });
                for (cells, line) in
                    transpose_bytes(tiles).into_iter().zip(band.chunks_mut(per_row))
                {
                    line[word] = cells;
                }
            }
        }
        Mask::from_words(like.rows(), like.cols(), words)
    }

    /// The tiles of `place`, which must lie on this map. A tile may be listed more than once.
    pub fn tiles(&self, place: &Place) -> Result<Vec<Tile>> {
        let blocks = place.blocks().map(|(corner, bits)| Tile { bits, ..self.tile(corner) });
        let mut tiles = memory::collect(place.listed().map(|cell| self.tile(cell)).chain(blocks))?;
        let mut outcome = Ok(());
        for mask in place.masks() {
            self.split(mask, |tile| {
                if outcome.is_ok() {
                    outcome = memory::push(&mut tiles, tile);
                }
            });
        }
        outcome.map(|()| tiles)
    }

    /// As [`tiles`](Self::tiles), but sorted by index and without repeats.
    pub fn distinct_tiles(&self, place: &Place) -> Result<Vec<Tile>> {
        let mut tiles = self.tiles(place)?;
        sort_by_index(&mut tiles);
        tiles.dedup_by(|later, kept| {
            let is_same = later.index == kept.index;
            kept.bits |= if is_same { later.bits } else { 0 };
            is_same
        });
        Ok(tiles)
    }

    /// The inverse of [`tiles`](Self::tiles). No tile may be empty.
    pub fn place(&self, tiles: &[Tile]) -> Result<Place> {
        let block = |tile: &Tile| {
            let (row, col) = self.position(tile.index);
            (Cell::new(8 * row, 8 * col), tile.bits)
        };
        memory::collect(tiles.iter().map(block)).map(Place::of_blocks)
    }
}

/// Transposes an 8×8 matrix of bytes, which turns eight rows of 64 cells into eight tiles, and
/// back.
#[inline(always)]
fn transpose_bytes(mut words: [u64; 8]) -> [u64; 8] {
    for (step, keep) in [(4, 0xffff_ffff), (2, 0xffff_0000_ffff), (1, 0xff_00ff_00ff_00ff)] {
        for low in 0..8 {
            if low & step == 0 {
                let swap = (words[low] >> (8 * step) ^ words[low + step]) & keep;
                words[low] ^= swap << (8 * step);
                words[low + step] ^= swap;
            }
        }
    }
    words
}
