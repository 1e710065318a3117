//! Straight lines of evenly spaced moves, by Bresenham's algorithm.

use crate::grid::Cell;

/// One coordinate of evenly spaced points. It carries the rounding error as in Bresenham's
/// algorithm, so that no point needs a division.
struct Axis {
    at: usize,
    sign: isize,
    whole: usize,
    part: usize,
    error: usize,
    moves: usize,
}

impl Axis {
    #[inline(always)]
    fn new(from: usize, to: usize, moves: usize, error: usize) -> Self {
        let span = from.abs_diff(to);
        let (whole, part) = if span <= moves { (0, span) } else { (span / moves, span % moves) };
        Self { at: from, sign: if to < from { -1 } else { 1 }, whole, part, error, moves }
    }

    #[inline(always)]
    fn next(&mut self) -> usize {
        self.error += self.part;
        let carry = self.error >= self.moves;
        self.error -= if carry { self.moves } else { 0 };
        let step = (self.whole + usize::from(carry)) as isize;
        self.at = self.at.wrapping_add_signed(self.sign * step);
        self.at
    }
}

/// The cells at which `moves` evenly spaced moves from `from` to `to` land. Rows round a half up
/// and columns round it down, so that a line of `|dy| + |dx|` moves never has a diagonal step.
#[inline(always)]
pub(crate) fn line(from: Cell, to: Cell, moves: usize) -> impl Iterator<Item = Cell> {
    let mut rows = Axis::new(from.row, to.row, moves.max(1), moves / 2);
    let mut cols = Axis::new(from.col, to.col, moves.max(1), moves.saturating_sub(1) / 2);
    (0..moves).map(move |_| Cell::new(rows.next(), cols.next()))
}
