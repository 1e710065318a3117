//! Fast sweeping within one tile of 8×8 cells (Zhao, "A Fast Sweeping Method for Eikonal
//! Equations", 2005).
//!
//! Where the original updates single cells in four diagonal orders, this relaxes the grid's edges a
//! whole row at a time with SIMD, down the tile and back up. It then transposes the tile and does
//! the same for the columns, until no total (cost from the start) falls. The number of sweeps grows
//! with the number of turns that the best routes make in the tile.

use std::f64::consts::SQRT_2;

use fearless_simd::{mask64x4, prelude::*};

use super::lanes::{CostLine, TileLines, transpose};

/// The costs of the steps between two adjacent rows, or two adjacent columns.
#[derive(Clone, Copy)]
pub(super) struct StepCosts<S: Simd> {
    straight: CostLine<S>,
    /// Between each cell of the first line and the next cell of the second.
    falling: CostLine<S>,
    /// Between each cell of the second line and the next cell of the first.
    rising: CostLine<S>,
}

impl<S: Simd> StepCosts<S> {
    /// Computes the step costs from two lines' cell costs. `blocked` has the lanes whose diagonals
    /// to the next cell would cut a wall's corner.
    #[inline(always)]
    pub fn between(first: CostLine<S>, second: CostLine<S>, blocked: u8) -> Self {
        // The last cell has no next cell, so it has no such diagonals.
        let blocked = blocked | 0x80;
        Self {
            straight: first.plus(second).times(0.5),
            falling: first.plus(second.next()).times(0.5).times(SQRT_2).with_infinity(blocked),
            rising: first.next().plus(second).times(0.5).times(SQRT_2).with_infinity(blocked),
        }
    }

    /// Given the first line's totals, the least total with which one step reaches each cell of the
    /// second.
    #[inline(always)]
    pub fn forwards(&self, totals: CostLine<S>) -> CostLine<S> {
        let diagonal = totals.plus(self.falling).previous().min(totals.next().plus(self.rising));
        totals.plus(self.straight).min(diagonal)
    }

    #[inline(always)]
    pub fn backwards(&self, totals: CostLine<S>) -> CostLine<S> {
        Self { falling: self.rising, rising: self.falling, ..*self }.forwards(totals)
    }
}

/// A tile as its rows, or as its columns.
pub(super) struct TileView<S: Simd> {
    pub totals: TileLines<S>,
    pub costs: TileLines<S>,
    pub steps: [StepCosts<S>; 7],
}

impl<S: Simd> TileView<S> {
    pub fn new(simd: S) -> Self {
        let zero = CostLine::splat(simd, 0.0);
        let steps = StepCosts { straight: zero, falling: zero, rising: zero };
        Self { totals: [zero; 8], costs: [zero; 8], steps: [steps; 7] }
    }

    /// Computes the step costs from the cell costs.
    #[inline(always)]
    pub fn prepare(&mut self, blocked: [u8; 8]) {
        for (at, steps) in self.steps.iter_mut().enumerate() {
            *steps = StepCosts::between(self.costs[at], self.costs[at + 1], blocked[at]);
        }
    }

    /// Sweeps from the first line to the last and back, and returns whether any total fell.
    /// Afterwards, no straight step between two lines can lower a total.
    #[inline(always)]
    fn sweep(&mut self, simd: S) -> bool {
        let mut fell = mask64x4::splat(simd, false);
        let mut line = self.totals[0];
        for at in 1..8 {
            line = self.steps[at - 1].forwards(line).min(self.totals[at]);
            fell |= line.any_below(self.totals[at]);
            self.totals[at] = line;
        }
        for at in (0..7).rev() {
            line = self.steps[at].backwards(line).min(self.totals[at]);
            fell |= line.any_below(self.totals[at]);
            self.totals[at] = line;
        }
        for at in 1..8 {
            line = line.plus(self.steps[at - 1].straight).min(self.totals[at]);
            self.totals[at] = line;
        }
        fell.any_true()
    }
}

/// Sweeps rows and columns in turn, starting with `first`, until no step within the tile lowers a
/// total. Both views then hold the result.
#[inline(always)]
pub(super) fn settle<'a, S: Simd>(
    simd: S,
    mut first: &'a mut TileView<S>,
    mut second: &'a mut TileView<S>,
) {
    let mut is_first_sweep = true;
    while first.sweep(simd) || is_first_sweep {
        transpose(&first.totals, &mut second.totals);
        std::mem::swap(&mut first, &mut second);
        is_first_sweep = false;
    }
}
