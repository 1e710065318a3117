//! Path reconstruction from a least-cost search's totals (costs from the start), without parent
//! pointers.
//!
//! From the goal, each step takes a *tight* move: one whose cost equals the difference between its
//! ends' totals, to within rounding. Ties go to the cell nearest the straight line. Each step looks
//! at all the moves of one cell. On zero-cost plateaus the totals give no direction, so those are
//! crossed by a separate Dijkstra search on length.

use std::collections::HashMap;

use super::distance_table::DistanceTable;
use super::graph::{Graph, length};
use super::heuristic::{Endpoints, TIE};
use super::values::INF;
use crate::geometry::{Metric, Shadowcaster};
use crate::graph::MinHeap;
use crate::grid::Cell;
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
/// Among ties it keeps near the line to `search`.
pub(super) fn path_back(
    graph: &Graph,
    table: &DistanceTable,
    from: &Endpoints,
    [goal, towards]: [Cell; 2],
    is_known: &dyn Fn(Cell) -> bool,
) -> Result<Vec<Cell>> {
    let mut tracer = Tracer { graph, table, from, caster: Shadowcaster::default() };
    tracer.back_along(GuideLine { from: goal, to: towards }, is_known)
}

/// The straight line that a traced path keeps near.
#[derive(Clone, Copy)]
struct GuideLine {
    from: Cell,
    to: Cell,
}

impl GuideLine {
    /// The sort key of a move from `cell` to `next`. Moves that get closer to the line's end come
    /// first, and then those that stray least from the line.
    fn rank(self, cell: Cell, next: Cell) -> (bool, u64, u64, Cell) {
        let offset =
            |a: Cell| (a.row as i64 - self.to.row as i64, a.col as i64 - self.to.col as i64);
        let (dy, dx) = offset(self.from);
        let (y, x) = offset(next);
        let left = |cell| Metric::Euclidean.key_between(cell, self.to);
        (left(next) >= left(cell), (y * dx - x * dy).unsigned_abs(), left(next), next)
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
        self.straightest(cell, guide, |next| {
            let before = table.get(next);
            before < total && is_tight(before, graph.move_cost(cell, next), total, TIE)
        })
    }

    fn straightest(
        &mut self,
        cell: Cell,
        guide: GuideLine,
        is_allowed: impl Fn(Cell) -> bool,
    ) -> Result<Option<Cell>> {
        let mut best = None;
        self.graph.moves(cell, &mut self.caster, |next| {
            if is_allowed(next) {
                let rank = guide.rank(cell, next);
                best = Some(best.map_or(rank, |best| rank.min(best)));
            }
            Ok(())
        })?;
        Ok(best.map(|(.., next)| next))
    }

    /// Extends `path` across a plateau, where moves add nothing to the total. It takes the shortest
    /// way, by length, to a start or to a cell with a tight move to a lower total.
    fn cross_plateau(&mut self, entry: Cell, path: &mut Vec<Cell>) -> Result<()> {
        let graph = self.graph;
        let table = self.table;
        let level = self.table.get(entry);
        let is_level =
            |from, to| table.get(to) == level && level + graph.move_cost(from, to) == level;
        let number = |cell: Cell| (cell.row as u64) << 32 | cell.col as u64;
        let mut lengths = HashMap::from([(entry, 0.0)]);
        let mut queue = MinHeap::default();
        queue.push(0.0, number(entry))?;
        let exit = loop {
            self.graph.terrain.watch().check()?;
            let (walked, item) = queue.pop(INF).expect("every total came from a start");
            let cell = Cell::new((item >> 32) as usize, item as u32 as usize);
            if lengths[&cell] < walked {
                continue;
            }
            let anywhere = GuideLine { from: cell, to: cell };
            if self.is_start(cell) || self.downhill(cell, anywhere)?.is_some() {
                break cell;
            }
            graph.moves(cell, &mut self.caster, |next| {
                let further = walked + length(cell, next);
                if is_level(cell, next) && lengths.get(&next).is_none_or(|&known| further < known) {
                    memory::reserve_entry(&mut lengths)?;
                    lengths.insert(next, further);
                    queue.push(further, number(next))?;
                }
                Ok(())
            })?;
        };

        let first = path.len();
        let mut cell = exit;
        while cell != entry {
            memory::push(path, cell)?;
            let walked = lengths[&cell];
            let guide = GuideLine { from: exit, to: entry };
            let next = self.straightest(cell, guide, |next| {
                let is_shortest = |&before: &f64| is_tight(before, length(cell, next), walked, TIE);
                is_level(cell, next) && lengths.get(&next).is_some_and(is_shortest)
            })?;
            cell = next.expect("every length came from the entry");
        }
        path[first..].reverse();
        Ok(())
    }
}
