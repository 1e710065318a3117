//! Path reconstruction from a least-cost search's totals (costs from the start), without parent
//! pointers.
//!
//! From the goal, each step takes a *tight* move: one whose cost equals the difference between its
//! ends' totals, to within rounding. Ties go to the cell nearest the straight line. Each step looks
//! at all the moves of one cell. On a `plateau` the totals give no direction, so it is crossed by
//! a separate search on length.

use super::astar;
use super::descent::moves_within;
use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::{Endpoints, Heuristic, TIE};
use super::plateau::Plateau;
use crate::geometry::{Metric, Shadowcaster};
use crate::grid::{Cell, Rect};
use crate::{Result, memory};

/// Whether a move of this `cost` leads from the total `before` to the total `after`, within the
/// relative error `tie`. An error that is large compared with the move's own cost is never
/// accepted.
#[inline(always)]
pub(super) fn is_tight(before: f64, cost: f64, after: f64, tie: f64) -> bool {
    before + cost <= after + (after * tie).min(cost / 1024.0)
}

/// A least-cost path from a cell of `from` to `goal`.
pub(super) fn path(
    graph: &Graph,
    table: &DistanceTable,
    from: &Endpoints,
    goal: Cell,
) -> Result<Vec<Cell>> {
    let mut tracer = Tracer { graph, table, from, caster: Shadowcaster::default() };
    // The guide line must end at the path's start, which is not known yet. So trace once towards
    // any start, and again if the path ends at another.
    let guess = from.cells().next().unwrap_or(goal);
    let mut path = tracer.back_along(GuideLine { from: goal, to: guess }, &|_| false)?;
    if let Some(&start) = path.last().filter(|&&start| start != guess) {
        path = tracer.back_along(GuideLine { from: goal, to: start }, &|_| false)?;
    }
    path.reverse();
    Ok(path)
}

/// A least-cost path from `goal` back to a cell of `from`, or to the first cell that `is_known`.
/// Among ties it keeps near the line to the nearest cell of `towards`.
pub(super) fn path_back(
    graph: &Graph,
    table: &DistanceTable,
    from: &Endpoints,
    towards: Rect,
    goal: Cell,
    is_known: &dyn Fn(Cell) -> bool,
) -> Result<Vec<Cell>> {
    let mut tracer = Tracer { graph, table, from, caster: Shadowcaster::default() };
    let row = goal.row.clamp(towards.top as usize, towards.bottom as usize);
    let col = goal.col.clamp(towards.left as usize, towards.right as usize);
    tracer.back_along(GuideLine { from: goal, to: Cell::new(row, col) }, is_known)
}

/// The straight line that a traced path keeps near.
#[derive(Clone, Copy)]
pub(super) struct GuideLine {
    pub from: Cell,
    pub to: Cell,
}

impl GuideLine {
    /// The sort key of a move from `cell` to `next`. Moves that get closer to the line's end come
    /// first, and then those that stray least from the line.
    fn rank(self, cell: Cell, next: Cell) -> (bool, u64, u64, Cell) {
        let left = |cell| Metric::Euclidean.key_between(cell, self.to);
        (left(next) >= left(cell), self.stray(next), left(next), next)
    }

    /// The distance of `cell` from the line, times the line's length.
    #[inline(always)]
    pub fn stray(self, cell: Cell) -> u64 {
        let offset =
            |a: Cell| (a.row as i64 - self.to.row as i64, a.col as i64 - self.to.col as i64);
        let (dy, dx) = offset(self.from);
        let (y, x) = offset(cell);
        (y * dx - x * dy).unsigned_abs()
    }
}

struct Tracer<'a> {
    graph: &'a Graph,
    table: &'a DistanceTable,
    from: &'a Endpoints,
    caster: Shadowcaster,
}

impl Tracer<'_> {
    fn back_along(
        &mut self,
        guide: GuideLine,
        is_known: &dyn Fn(Cell) -> bool,
    ) -> Result<Vec<Cell>> {
        let mut path = vec![guide.from];
        let mut cell = guide.from;
        while !self.is_start(cell) && !is_known(cell) {
            if path.len() % 1024 == 0 {
                self.graph.terrain.watch().check()?;
            }
            match self.downhill(cell, guide)? {
                Some(next) => memory::push(&mut path, next)?,
                None => self.cross_plateau(cell, &mut path)?,
            }
            cell = path[path.len() - 1];
        }
        Ok(path)
    }

    fn is_start(&self, cell: Cell) -> bool {
        self.table.get(cell) == 0.0 && self.from.contains(cell)
    }

    /// The best-ranked tight move from `cell` to a cell with a lower total, if there is one.
    fn downhill(&mut self, cell: Cell, guide: GuideLine) -> Result<Option<Cell>> {
        let graph = self.graph;
        let table = self.table;
        let total = self.table.get(cell);
        let mut best = None;
        moves_within(
            graph,
            table,
            cell,
            total + total * TIE,
            &mut self.caster,
            |next, before, cost| {
                if before < total && is_tight(before, cost, total, TIE) {
                    let rank = guide.rank(cell, next);
                    best = Some(best.map_or(rank, |best| rank.min(best)));
                }
                Ok(())
            },
        )?;
        Ok(best.map(|(.., next)| next))
    }

    /// Extends `path` across the plateau around `entry`. It takes the shortest way, by length, to a
    /// start or to a cell with a tight move to a lower total.
    fn cross_plateau(&mut self, entry: Cell, path: &mut Vec<Cell>) -> Result<()> {
        let graph = self.graph;
        let plateau = Plateau::around(graph, self.table, entry)?;
        let mut exits = Vec::new();
        for cell in plateau.possible_exits(graph, self.from)? {
            let anywhere = GuideLine { from: cell, to: cell };
            if self.is_start(cell) || self.downhill(cell, anywhere)?.is_some() {
                memory::push(&mut exits, cell)?;
            }
        }

        let by_length = &graph.by_length()?;
        let entry = Endpoints::new(graph, &entry.into())?;
        let exits = Endpoints::new(graph, &exits.into())?;
        let mut heuristic = Heuristic::at(by_length, &exits, 0.0);
        heuristic.passable = Some(plateau.plane());
        let crossing = astar::search(by_length, &entry, heuristic, |lengths, exit| {
            self::path(by_length, lengths, &entry, exit.expect("every total came from a start"))
        })?;
        plateau.release(graph);
        memory::reserve(path, crossing.len())?;
        path.extend_from_slice(&crossing[1..]);
        Ok(())
    }
}
