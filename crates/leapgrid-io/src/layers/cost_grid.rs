//! A grid of costs under construction, in the narrowest form that holds them all exactly.
//!
//! It starts as one byte a cell with a palette of costs, and widens to `f32` or `f64` when that
//! overflows.

use std::ops::Range;

use leapgrid::{Cell, Costs, Mask, Place, memory};
use rustc_hash::FxHashMap;

use super::warp::Warp;
use crate::Result;

/// The cost of a cell that cannot be stood on.
pub(crate) const GAP: f64 = f64::INFINITY;
/// The cost of a cell that has not been given one yet.
const UNASSIGNED: f64 = f64::NAN;

pub(crate) struct CostGrid {
    pub rows: usize,
    pub cols: usize,
    cells: Cells,
}

enum Cells {
    /// A palette: each cell's index, each index's cost, and the index of each cost by its bits.
    Palette(Vec<u8>, Vec<f64>, FxHashMap<u64, u8>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

impl CostGrid {
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        let classes = FxHashMap::from_iter([(UNASSIGNED.to_bits(), 0)]);
        let cells = Cells::Palette(memory::zeroed(rows * cols)?, vec![UNASSIGNED], classes);
        Ok(Self { rows, cols, cells })
    }

    /// Sets the cost of the cells at these positions in reading order.
    #[inline]
    pub fn set(&mut self, positions: Range<usize>, cost: f64) -> Result<()> {
        match &mut self.cells {
            Cells::Palette(cells, table, classes) => {
                let class = match (classes.get(&cost.to_bits()), u8::try_from(table.len())) {
                    (Some(&known), _) => known,
                    (None, Ok(new)) => {
                        table.push(cost);
                        classes.insert(cost.to_bits(), new);
                        new
                    }
                    (None, Err(_)) => return self.widen_and_set(positions, cost),
                };
                cells[positions].fill(class);
            }
            Cells::F32(cells) if fits_f32(cost) => cells[positions].fill(cost as f32),
            Cells::F32(_) => return self.widen_and_set(positions, cost),
            Cells::F64(cells) => cells[positions].fill(cost),
        }
        Ok(())
    }

    #[cold]
    fn widen_and_set(&mut self, positions: Range<usize>, cost: f64) -> Result<()> {
        let costs = (0..self.rows * self.cols).map(|position| self.get(position));
        self.cells = match &self.cells {
            Cells::Palette(_, table, _) if table.iter().chain([&cost]).all(|&c| fits_f32(c)) => {
                Cells::F32(memory::collect(costs.map(|cost| cost as f32))?)
            }
            _ => Cells::F64(memory::collect(costs)?),
        };
        self.set(positions, cost)
    }

    fn get(&self, position: usize) -> f64 {
        match &self.cells {
            Cells::Palette(cells, table, _) => table[usize::from(cells[position])],
            Cells::F32(cells) => cells[position].into(),
            Cells::F64(cells) => cells[position],
        }
    }

    /// A cell's number, if it has been given one.
    pub fn at(&self, cell: Cell) -> Option<f64> {
        Some(self.get(cell.row * self.cols + cell.col)).filter(|cost| !cost.is_nan())
    }

    /// Gives a cell a cost, or takes it away.
    pub fn set_at(&mut self, cell: Cell, cost: Option<f64>) -> Result<()> {
        let position = cell.row * self.cols + cell.col;
        self.set(position..position + 1, cost.unwrap_or(UNASSIGNED))
    }

    /// Gives `cost` to a place's cells, or with `keeps_assigned` only to those that have no cost
    /// yet.
    pub fn assign(&mut self, place: &Place, cost: f64, keeps_assigned: bool) -> Result<()> {
        for cell in place.iter() {
            if !keeps_assigned || self.at(cell).is_none() {
                self.set_at(cell, Some(cost))?;
            }
        }
        Ok(())
    }

    /// Copies the assigned costs of a grid in another frame, and returns whether any fell on this
    /// one.
    pub fn assign_resampled(&mut self, other: &Self, warp: &Warp<'_>) -> Result<bool> {
        let mut run = 0..0;
        let mut run_cost = GAP;
        warp.cells(|position, from| {
            let cost = other.get(from);
            if position == run.end && cost == run_cost {
                run.end += 1;
            } else if !cost.is_nan() {
                let done = std::mem::replace(&mut run, position..position + 1);
                self.set(done, std::mem::replace(&mut run_cost, cost))?;
            }
            Ok(())
        })?;
        self.set(run.clone(), run_cost).map(|()| !run.is_empty())
    }

    /// How many cells of `ground` have no cost yet.
    pub fn count_unassigned(&self, ground: &Mask) -> usize {
        ground.iter().filter(|&cell| self.at(cell).is_none()).count()
    }

    /// Gives `cost` to the cells that have none yet.
    pub fn set_unassigned(&mut self, cost: f64) -> Result<()> {
        if let Cells::Palette(_, table, _) = &mut self.cells {
            table[0] = if table[0].is_nan() { cost } else { table[0] };
            return Ok(());
        }
        for position in 0..self.rows * self.cols {
            if self.get(position).is_nan() {
                self.set(position..position + 1, cost)?;
            }
        }
        Ok(())
    }

    /// The final costs. Cells outside `ground` become gap, so that a negative value there is no
    /// error.
    pub fn finish(mut self, ground: &Mask) -> Result<Costs> {
        let Self { rows, cols, .. } = self;
        for (row, words) in ground.words().chunks(cols.div_ceil(64)).enumerate() {
            for (&word, first) in words.iter().zip((0..cols).step_by(64)) {
                let mut others = !word;
                while others != 0 {
                    let skipped = others.trailing_zeros();
                    let start = first + skipped as usize;
                    let len = (others >> skipped).trailing_ones();
                    let run = start.min(cols)..cols.min(start + len as usize);
                    self.set(row * cols + run.start..row * cols + run.end, GAP)?;
                    others &= u64::MAX.unbounded_shl(skipped + len);
                }
            }
        }
        Ok(match self.cells {
            Cells::Palette(cells, table, _) => Costs::from_classes(rows, cols, cells, &table),
            Cells::F32(cells) => Costs::from_f32(rows, cols, cells),
            Cells::F64(cells) => Costs::from_f64(rows, cols, cells),
        }?)
    }
}

fn fits_f32(cost: f64) -> bool {
    cost.is_nan() || f64::from(cost as f32) == cost
}
