//! Routes from many starts to one goal, by a single breadth-first search from the goal.
//!
//! Each start then descends the search's levels, as in a flow field. Starts with an open straight
//! line need no search, and starts that the shared search does not reach within its budget are
//! searched separately. Moves must be symmetric.

use super::Route;
use super::fewest_diagonals::ShortestPathDag;
use crate::geometry::{Metric, Neighbourhood, line};
use crate::grid::{Cell, Tile};
use crate::moves::bfs::{Bfs, History};
use crate::moves::search::{SHARED_SEARCH, Search};
use crate::{Result, memory};

const STEPS: [(isize, isize); 8] =
    [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// The starts and the search depths within one tile.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct TileMarks {
    starts: u64,
    /// The cells at each depth modulo 3. Neighbouring cells differ in depth by at most 1, so this
    /// is enough to tell which neighbours are nearer to the goal.
    depth_mod_3: [u64; 3],
}

impl Search {
    /// A route to `goal` from each of `starts`, which must be sorted. All cells must be on the map.
    pub(in crate::moves) fn routes_to(
        &self,
        goal: Cell,
        starts: &[Cell],
    ) -> Result<Vec<Option<Route>>> {
        if let [start] = *starts {
            return Ok(vec![self.route(start, goal)?]);
        }
        let ground = self.terrain.ground();
        let mut waiting = Vec::new();
        let mut routes = memory::collect(starts.iter().map(|_| None))?;
        for (route, &start) in routes.iter_mut().zip(starts) {
            *route = self.straight_route(start, goal, usize::MAX)?.map(Route::new);
            if route.is_none() && ground.contains(start) && ground.contains(goal) {
                memory::push(&mut waiting, start)?;
            }
        }
        waiting.dedup();
        let mut keep = |route: Route| {
            let first = starts.partition_point(|&start| start < route.path[0]);
            for at in (first + 1..starts.len()).take_while(|&at| starts[at] == starts[first]) {
                routes[at] = Some(Route::new(memory::copy(&route.path)?));
            }
            routes[first] = Some(route);
            Ok(())
        };
        if waiting.len() >= SHARED_SEARCH {
            self.search_from_goal(goal, &mut waiting, &mut keep)?;
        }
        for start in waiting {
            self.route(start, goal)?.map_or(Ok(()), &mut keep)?;
        }
        Ok(routes)
    }

    /// Searches once from `goal`, and calls `keep` with each route found. Afterwards `starts` holds
    /// the starts that were not reached but may still have a route.
    fn search_from_goal(
        &self,
        goal: Cell,
        starts: &mut Vec<Cell>,
        mut keep: impl FnMut(Route) -> Result<()>,
    ) -> Result<()> {
        let mut marks = memory::zeroed::<TileMarks>(self.layout.len())?;
        for tile in starts.iter().map(|&start| self.layout.tile(start)) {
            marks[tile.index].starts |= tile.bits;
        }
        self.with_bfs(&[self.layout.tile(goal)], History::Keep, |bfs| {
            let found = self.reach_starts(bfs, goal, starts, &marks)?;
            let is_spent = bfs.frontier().is_empty();
            starts.retain(|&start| !is_spent && bfs.reached(self.layout.tile(start)).bits == 0);

            let mut trace_all = |dag: Option<&ShortestPathDag>| {
                let mut marked = 0;
                for &(start, depth) in &found {
                    // The search does not expand a start that is avoided, so the neighbours of that
                    // start may be at any greater depth, and modulo 3 could pass for nearer cells.
                    // So mark only the levels before this start's.
                    for depth in std::mem::replace(&mut marked, depth)..depth {
                        for tile in dag.map_or(bfs.level(depth), |dag| dag.level(depth)) {
                            marks[tile.index].depth_mod_3[depth % 3] |= tile.bits;
                        }
                    }
                    let mut path = vec![start];
                    if self.neighbourhood == Neighbourhood::Jumps {
                        let is_clear = |before, cell| self.is_clear(before, cell);
                        self.trace(|depth| bfs.level(depth), depth, goal, is_clear, &mut path)?;
                        path.reverse();
                        self.string_pull(&mut path)?;
                    } else {
                        // String pulling cannot shorten this walk, and would double the time.
                        self.walk_down(&marks, dag, depth, goal, &mut path)?;
                    }
                    keep(Route::new(path))?;
                }
                Ok(())
            };
            match self.neighbourhood {
                Neighbourhood::Eight => self.with_dag_to(bfs, &found, |dag| trace_all(Some(dag))),
                _ => trace_all(None),
            }
        })
    }

    /// Advances the search until it has reached all `starts`, and returns each with its depth, in
    /// order of depth. An unreachable start would make it flood the whole map, so it gives up after
    /// a budget that grows with the distance to the furthest start.
    fn reach_starts(
        &self,
        bfs: &mut Bfs,
        goal: Cell,
        starts: &[Cell],
        marks: &[TileMarks],
    ) -> Result<Vec<(Cell, usize)>> {
        for &Tile { index, bits } in self.avoided.iter().flat_map(|cells| &cells.tiles) {
            bfs.exclude(Tile { index, bits: bits & !marks[index].starts })?;
        }
        let furthest = starts.iter().map(|&start| Metric::Chebyshev.key_between(start, goal)).max();
        let mut budget = (2 * furthest.unwrap_or(0) + 16).pow(2);
        let mut found = Vec::new();
        while found.len() < starts.len() && budget > 0 && !bfs.frontier().is_empty() {
            self.advance(bfs)?;
            budget = budget.saturating_sub(bfs.frontier().len() as u64);
            let before = found.len();
            for &Tile { index, bits } in bfs.frontier() {
                if let bits @ 1.. = bits & marks[index].starts {
                    let mut reached = self.layout.cells(Tile { index, bits });
                    reached.try_for_each(|start| memory::push(&mut found, (start, bfs.depth)))?;
                }
            }
            if let Some(avoided) = self.avoided.as_ref().filter(|_| found.len() > before) {
                bfs.stop_at(|index| avoided.in_tile(index))?;
            }
        }
        Ok(found)
    }

    /// Extends `path`, whose only cell is at `depth`, by single steps down to `goal`. With a `dag`
    /// the steps are 8-connected and take the fewest diagonals, and without one they are
    /// 4-connected. Ties go to the cell nearest the straight line.
    fn walk_down(
        &self,
        marks: &[TileMarks],
        dag: Option<&ShortestPathDag>,
        depth: usize,
        goal: Cell,
        path: &mut Vec<Cell>,
    ) -> Result<()> {
        let mut cell = path[0];
        let rows = self.terrain.rows();
        let cols = self.terrain.cols();
        memory::reserve(path, depth)?;
        for (target, depth) in line(cell, goal, depth).zip((0..depth).rev()) {
            let after = |(dy, dx): (isize, isize)| {
                let row = cell.row.saturating_add_signed(dy).min(rows - 1);
                Cell::new(row, cell.col.saturating_add_signed(dx).min(cols - 1))
            };
            // Collect the steps that lead one level down as bits, since a branch on each would be
            // unpredictable.
            let mut down = 0_u32;
            for (nth, &step) in STEPS[..if dag.is_some() { 8 } else { 4 }].iter().enumerate() {
                let tile = self.layout.tile(after(step));
                down |= u32::from(marks[tile.index].depth_mod_3[depth % 3] & tile.bits != 0) << nth;
            }
            let mut best = (u32::MAX, u64::MAX, cell);
            let is_only = down.is_power_of_two();
            while down != 0 {
                let next = after(STEPS[down.trailing_zeros() as usize]);
                let is_diagonal = next.row != cell.row && next.col != cell.col;
                down &= down - 1;
                if is_only {
                    best.2 = next;
                } else if !is_diagonal || self.is_clear(cell, next) {
                    let diagonals = dag.map_or(0, |dag| !dag.score(next)) + u32::from(is_diagonal);
                    best = best.min((diagonals, Metric::Euclidean.key_between(next, target), next));
                }
            }
            cell = best.2;
            path.push(cell);
        }
        Ok(())
    }
}
