//! Storage of cell costs: uniform, as a palette of up to 256 classes, or as floats.
//!
//! Costs are stored by tiles of 8×8 cells, so that a tile of classes fills one cache line.

use bytemuck::Zeroable;

use super::lane_order::{cells_where, lane, lane_index};
use crate::grid::Cell;
use crate::{Result, memory};

/// The cost of an impassable cell, or of a move that cannot be made.
pub(super) const INF: f64 = f64::INFINITY;

/// The cost of a move of `length` cells between cells that cost `a` and `b`.
#[inline(always)]
pub(super) fn move_cost(length: f64, a: f64, b: f64) -> f64 {
    length * ((a + b) * 0.5)
}

/// The costs of all cells. None is NaN, and those past the map's edge are arbitrary.
pub(super) enum Values {
    Uniform(f64),
    Classes(Tiled<u8>, Box<[f64; 256]>),
    Singles(Tiled<f32>),
    Doubles(Tiled<f64>),
}

impl Values {
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        match self {
            Self::Uniform(cost) => *cost,
            Self::Classes(classes, table) => {
                table[usize::from(classes.tile(cell)[lane_index(cell)])]
            }
            Self::Singles(costs) => costs.tile(cell)[lane_index(cell)].into(),
            Self::Doubles(costs) => costs.tile(cell)[lane_index(cell)],
        }
    }

    /// The cells that cost at most `limit` in the tile that holds `cell`.
    pub fn at_most(&self, cell: Cell, limit: f64) -> u64 {
        match self {
            Self::Classes(classes, table) if self.only_cost(cell).is_none() => {
                cells_where(classes.tile(cell), |class| table[usize::from(class)] <= limit)
            }
            Self::Singles(costs) => cells_where(costs.tile(cell), |cost| f64::from(cost) <= limit),
            Self::Doubles(costs) => cells_where(costs.tile(cell), |cost| cost <= limit),
            _ if self.at(cell) <= limit => u64::MAX,
            _ => 0,
        }
    }

    /// The one cost of every cell in the tile that holds `cell`. It is `None` if they differ, and
    /// always for floats, which are not compared.
    #[inline(always)]
    pub fn only_cost(&self, cell: Cell) -> Option<f64> {
        match self {
            Self::Uniform(cost) => Some(*cost),
            Self::Classes(classes, table) => {
                let classes = classes.tile(cell);
                (*classes == [classes[0]; 64]).then(|| table[usize::from(classes[0])])
            }
            Self::Singles(_) | Self::Doubles(_) => None,
        }
    }
}

pub(super) struct Tiled<T> {
    across: usize,
    tiles: Vec<[T; 64]>,
}

impl<T: Copy + Zeroable> Tiled<T> {
    /// Rearranges whole rows of `items`, in reading order, into tiles, passing each item through
    /// `kept`.
    pub fn new(items: &[T], cols: usize, kept: impl Fn(T) -> T) -> Result<Self> {
        let across = cols.div_ceil(8);
        let mut tiles = memory::zeroed::<[T; 64]>((items.len() / cols).div_ceil(8) * across)?;
        for (row, line) in items.chunks(cols).enumerate() {
            let band = &mut tiles[row / 8 * across..];
            let first = row % 8 * 8;
            let (whole, rest) = line.as_chunks::<8>();
            let put = |tile: &mut [T; 64], items: &[T]| {
                items.iter().enumerate().for_each(|(x, &item)| tile[first + lane(x)] = kept(item));
            };
            band.iter_mut().zip(whole).for_each(|(tile, items)| put(tile, items));
            put(&mut band[across - 1], rest);
        }
        Ok(Self { across, tiles })
    }

    /// A copy with some cells changed, or `None` if one of the new items is.
    pub fn with(&self, changes: impl Iterator<Item = (Cell, Option<T>)>) -> Result<Option<Self>> {
        let mut tiles = memory::copy(&self.tiles)?;
        for (cell, item) in changes {
            let Some(item) = item else { return Ok(None) };
            tiles[cell.row / 8 * self.across + cell.col / 8][lane_index(cell)] = item;
        }
        Ok(Some(Self { across: self.across, tiles }))
    }

    /// The tile that holds `cell`.
    #[inline(always)]
    pub fn tile(&self, cell: Cell) -> &[T; 64] {
        &self.tiles[cell.row / 8 * self.across + cell.col / 8]
    }
}
