//! What a route minimises. The three objectives differ only in the weight of a diagonal step.
//!
//! Weights are integers, so that routes of equal length tie exactly.

use crate::grid::Cell;

/// The weight of a straight step where moves count first. No route has this many diagonals.
const MOVE: u64 = 1 << 30;

/// `DIAGONAL / SIDE` is a convergent of √2. It orders any two routes of fewer than `SIDE` steps as
/// √2 itself does.
const SIDE: u64 = 1_311_738_121;
const DIAGONAL: u64 = 1_855_077_841;

/// A cell of an indexed map, in four bytes.
#[derive(Clone, Copy)]
pub(super) struct Point {
    row: u16,
    col: u16,
}

impl Point {
    #[inline(always)]
    pub fn of(cell: Cell) -> Self {
        Self { row: cell.row as u16, col: cell.col as u16 }
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell::new(self.row.into(), self.col.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Objective {
    /// The fewest steps to 4 neighbours. A diagonal stands for two of them.
    Steps,
    /// The fewest moves to 8 neighbours, and among those the fewest diagonals.
    Moves,
    /// The least length, to 8 neighbours.
    Length,
}

impl Objective {
    /// The weights of a straight step and of a diagonal one.
    #[inline(always)]
    fn step_weights(self) -> (u64, u64) {
        match self {
            Self::Steps => (1, 2),
            Self::Moves => (MOVE, MOVE + 1),
            Self::Length => (SIDE, DIAGONAL),
        }
    }

    /// A function that gives the weight of the straight line between two cells: the octile distance.
    #[inline(always)]
    pub(super) fn octile(self) -> impl Fn(Point, Point) -> u64 + Copy {
        let (straight, diagonal) = self.step_weights();
        move |from, to| {
            let dy = (i64::from(from.row) - i64::from(to.row)).unsigned_abs();
            let dx = (i64::from(from.col) - i64::from(to.col)).unsigned_abs();
            dy.max(dx) * straight + dy.min(dx) * (diagonal - straight)
        }
    }

    /// The moves of the straight line between two cells.
    #[inline(always)]
    pub(super) fn moves_between(self, from: Cell, to: Cell) -> usize {
        let dy = from.row.abs_diff(to.row);
        let dx = from.col.abs_diff(to.col);
        if self == Self::Steps { dy + dx } else { dy.max(dx) }
    }

    /// How many whole straight steps weigh this much. Unless the objective is length, those are the
    /// moves of a route of this weight, and otherwise no fewer.
    pub(super) fn whole_steps(self, weight: u64) -> usize {
        (weight / self.step_weights().0) as usize
    }

    /// The length of a route of this weight. The objective must not be moves.
    pub(super) fn length(self, weight: u64) -> f64 {
        weight as f64 / self.step_weights().0 as f64
    }
}
