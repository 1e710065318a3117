//! Straight routes, and path smoothing by string pulling.
//!
//! A straight line of evenly spaced moves is tried before any search, and is accepted if it meets a
//! lower bound on the number of moves. After a search, stretches of the route are replaced by such
//! lines, each found by doubling its length and then bisecting. Unlike ordinary string pulling,
//! this keeps the number of moves, because every move must stay within range.

use crate::geometry::{Metric, Neighbourhood, line, supercover};
use crate::grid::Cell;
use crate::moves::search::Search;
use crate::{Result, memory};

/// Moves straightened between two cancellation checks. A check may read the clock, which takes as
/// long as straightening a few moves.
const MOVES_A_CHECK: usize = 64;

fn offset(from: Cell, to: Cell) -> (isize, isize) {
    (to.row as isize - from.row as isize, to.col as isize - from.col as isize)
}

/// Reorders the moves of `path` to stay near the line between its ends, by alternating those that
/// veer left of it with those that veer right. Yields the cells at which they land, which may be
/// off the map.
fn interleaved(path: &[Cell]) -> impl Iterator<Item = Cell> {
    let (rows, cols) = offset(path[0], path[path.len() - 1]);
    let veer = move |(dy, dx): (isize, isize)| dy as i64 * cols as i64 - dx as i64 * rows as i64;
    let moves = path.windows(2).map(|pair| offset(pair[0], pair[1]));
    let mut left = moves.clone().filter(move |&step| veer(step) < 0).peekable();
    let mut right = moves.filter(move |&step| veer(step) >= 0).peekable();
    let mut at = path[0];
    let mut astray = 0;
    std::iter::from_fn(move || {
        let after = |step: Option<&_>| step.map_or(i64::MAX, |&step| i64::abs(astray + veer(step)));
        let step =
            if after(left.peek()) < after(right.peek()) { left.next() } else { right.next() }?;
        astray += veer(step);
        at = Cell::new(at.row.wrapping_add_signed(step.0), at.col.wrapping_add_signed(step.1));
        Some(at)
    })
}

/// The ways to straighten part of a route without changing its number of moves.
#[derive(Clone, Copy)]
enum Redraw {
    /// Evenly spaced moves.
    Line,
    /// The same moves in another order. This serves jumps so near the full range that evenly spaced
    /// ones would exceed it after rounding.
    Interleaved,
}

impl Search {
    /// The straight line as a route, if all its moves are legal and their number equals the lower
    /// bound.
    pub(super) fn straight_route(
        &self,
        from: Cell,
        to: Cell,
        max_moves: usize,
    ) -> Result<Option<Vec<Cell>>> {
        self.terrain.watch().check()?;
        let moves = self.moves_lower_bound(from, to);
        if moves > max_moves
            || !self.terrain.ground().contains(from)
            || !self.is_line_legal(from, to, moves)
        {
            return Ok(None);
        }
        memory::collect(std::iter::once(from).chain(line(from, to, moves))).map(Some)
    }

    /// A lower bound on the moves between two cells. It is exact for 4- and 8-connected moves
    /// without obstacles.
    #[inline(always)]
    pub(super) fn moves_lower_bound(&self, from: Cell, to: Cell) -> usize {
        let (dy, dx) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        match self.neighbourhood {
            Neighbourhood::Four => dy + dx,
            Neighbourhood::Eight => dy.max(dx),
            Neighbourhood::Jumps if self.stencil.metric == Metric::Edge => {
                // By the edge metric, each move covers one row and one column in addition to its
                // range. Bisect for the fewest moves that suffice.
                let is_enough = |moves: usize| {
                    let left =
                        Metric::Euclidean.key(dy.saturating_sub(moves), dx.saturating_sub(moves));
                    left <= (moves as u64).pow(2).saturating_mul(self.stencil.limit)
                };
                let (mut low, mut high) =
                    (dy.max(dx).div_ceil(self.stencil.radius().max(1)), dy.max(dx));
                while low < high {
                    let middle = low.midpoint(high);
                    (low, high) =
                        if is_enough(middle) { (low, middle) } else { (middle + 1, high) };
                }
                low
            }
            Neighbourhood::Jumps => {
                let metric = self.stencil.metric;
                let limit = self.stencil.limit;
                let ratio = metric.key(dy, dx).div_ceil(limit.max(1));
                let root = || ratio.isqrt() + u64::from(ratio.isqrt().pow(2) < ratio);
                let moves = if metric == Metric::Euclidean { root() } else { ratio };
                (moves as usize).max(dy.max(dx).div_ceil(self.stencil.radius().max(1)))
            }
        }
    }

    /// Whether no wall blocks a move. Both ends must be ground, and within range of each other.
    #[inline(always)]
    pub(super) fn is_clear(&self, from: Cell, to: Cell) -> bool {
        match (&self.neighbourhood, self.terrain.walls()) {
            (Neighbourhood::Four, _) | (_, None) => true,
            (Neighbourhood::Eight, Some(walls)) => {
                !walls.contains(Cell::new(from.row, to.col))
                    && !walls.contains(Cell::new(to.row, from.col))
            }
            (Neighbourhood::Jumps, Some(walls)) => supercover::is_clear(walls, from, to),
        }
    }

    /// Whether `cell` is ground and is not avoided. The route's `end` is never avoided.
    #[inline(always)]
    pub(super) fn can_stand_on(&self, cell: Cell, end: Cell) -> bool {
        self.terrain.ground().contains(cell)
            && self.avoided.as_ref().is_none_or(|avoided| !avoided.contains(cell) || cell == end)
    }

    /// Whether each move is legal, from `from` through `cells` in turn to `end`. `from` must be
    /// ground.
    #[inline(always)]
    fn can_take(&self, mut from: Cell, end: Cell, mut cells: impl Iterator<Item = Cell>) -> bool {
        cells.all(|to| {
            let from = std::mem::replace(&mut from, to);
            self.can_stand_on(to, end)
                && self.stencil.metric.key_between(from, to) <= self.stencil.limit
                && self.is_clear(from, to)
        })
    }

    /// Whether every move of the straight line of `moves` moves is legal. `from` must be ground,
    /// and `moves` must be at least the lower bound.
    pub(super) fn is_line_legal(&self, from: Cell, to: Cell, moves: usize) -> bool {
        let mut cells = line(from, to, moves);
        match (&self.neighbourhood, self.terrain.walls()) {
            (Neighbourhood::Four, _) | (Neighbourhood::Eight, None) => {
                cells.all(|cell| self.can_stand_on(cell, to))
            }
            _ => self.can_take(from, to, cells),
        }
    }

    #[inline(always)]
    fn way_to_redraw(&self, part: &[Cell]) -> Option<Redraw> {
        let from = part[0];
        let to = part[part.len() - 1];
        let moves = part.len() - 1;
        let jumping = self.neighbourhood == Neighbourhood::Jumps;
        // A shortest walk that takes more moves than the lower bound goes round an obstacle, so it
        // cannot be straightened.
        if !jumping && self.moves_lower_bound(from, to) < moves {
            None
        } else if self.is_line_legal(from, to, moves) {
            Some(Redraw::Line)
        } else {
            (jumping && self.can_take(from, to, interleaved(part))).then_some(Redraw::Interleaved)
        }
    }

    /// Straightens a route that has the fewest moves, and reverses it. A 4- or 8-connected route
    /// keeps its length.
    ///
    /// The first pass extends each line as far as it can, which is past the corner that the line
    /// grazes. A second pass, from the other end, then puts the bend at that corner.
    pub(super) fn string_pull(&self, path: &mut [Cell]) -> Result<()> {
        if let Some(Redraw::Line) = self.way_to_redraw(path) {
            redraw(path, Redraw::Line)?;
            path.reverse();
            return Ok(());
        }
        let changed = self.string_pull_pass(path)?;
        path.reverse();
        if changed {
            self.string_pull_pass(path)?;
        }
        Ok(())
    }

    /// One pass from the first cell to the last. Returns whether it straightened anything.
    fn string_pull_pass(&self, mut path: &mut [Cell]) -> Result<bool> {
        let mut changed = false;
        let mut checked_at = path.len();
        while path.len() > 2 {
            if checked_at - path.len() >= MOVES_A_CHECK {
                self.terrain.watch().check()?;
                checked_at = path.len();
            }
            let first = offset(path[0], path[1]);
            let alike =
                path.windows(2).take_while(|pair| offset(pair[0], pair[1]) == first).count();
            // Find the longest prefix that can be straightened: double its excess over the part
            // that is straight already, and bisect after the first failure.
            let mut reached = alike;
            let mut failed = None;
            let mut way = None;
            while reached + 1 < failed.unwrap_or(path.len()) {
                let moves = match failed {
                    None => (2 * reached + 1 - alike).min(path.len() - 1),
                    Some(failed) => reached.midpoint(failed),
                };
                match self.way_to_redraw(&path[..=moves]) {
                    Some(found) => (reached, way) = (moves, Some(found)),
                    None => failed = Some(moves),
                }
            }
            if let Some(way) = way {
                redraw(&mut path[..=reached], way)?;
                changed = true;
            }
            path = &mut path[reached..];
        }
        Ok(changed)
    }
}

fn redraw(part: &mut [Cell], way: Redraw) -> Result<()> {
    match way {
        Redraw::Line => {
            let cells = line(part[0], part[part.len() - 1], part.len() - 1);
            part[1..].iter_mut().zip(cells).for_each(|(old, new)| *old = new);
        }
        Redraw::Interleaved => {
            let cells = memory::collect(interleaved(part))?;
            part[1..].copy_from_slice(&cells);
        }
    }
    Ok(())
}
