//! Least-cost search with 4- or 8-connected moves, by fast sweeping within tiles of 8×8 cells.
//!
//! A tile is taken from the open list, swept with SIMD until none of its totals (costs from the
//! start) falls, and then its border is relaxed into the neighbouring tiles, which are queued if
//! they improve. The scheme resembles the heap-cell method (Chacon and Vladimirsky, "Fast Two-scale
//! Methods for Eikonal Equations", 2012), but relaxes graph edges instead of solving an eikonal
//! equation.
//!
//! It is label-correcting, so a tile may be swept again, usually a few times. Costs are not
//! negative and floating-point addition is monotone, so any order of work ends with the totals of
//! Dijkstra's algorithm, bit for bit.

use std::f64::consts::SQRT_2;

use fearless_simd::Simd;

use super::graph::Graph;
use super::heuristic::Heuristic;
use super::lane_order::{cells_of_lanes, column_lanes, lane, lane_index, row_lanes};
use super::lanes::{CostLine, transpose};
use super::passages;
use super::search_state::SearchState;
use super::target_line::TargetLine;
use super::tile_sweep::{StepCosts, TileView, settle};
use super::values::move_cost;
use crate::Result;
use crate::cpu::on_cpu;
use crate::geometry::Neighbourhood;
use crate::grid::{Cell, FIRST_COL, LAST_COL};

const SIDES: u64 = FIRST_COL | LAST_COL;
const ENDS: u64 = 0xff << 56 | 0xff;

/// Takes up to `budget` tiles from the open list, and returns whether work may be left.
pub(super) fn advance(
    graph: &Graph,
    state: &mut SearchState,
    heuristic: &mut Heuristic,
    budget: usize,
) -> Result<bool> {
    let ground = heuristic.passable.unwrap_or(graph.terrain.ground_tiles()?);
    let corners = match graph.terrain.indexed_walls() {
        _ if graph.neighbourhood == Neighbourhood::Four => Corners::All(u64::MAX),
        Some(walls) => Corners::Each(walls.blocked_corners()?),
        None => Corners::All(0),
    };
    on_cpu!(graph.cpu, simd => Sweeper { simd, graph, ground, corners, state, heuristic }.run(budget))
}

/// For each tile, the cells whose bottom right corner no diagonal step may cross.
#[derive(Clone, Copy)]
enum Corners<'a> {
    All(u64),
    Each(&'a [u64]),
}

impl Corners<'_> {
    #[inline(always)]
    fn of(self, tile: usize) -> u64 {
        match self {
            Self::All(cells) => cells,
            Self::Each(plane) => plane[tile],
        }
    }
}

struct Sweeper<'a, 'goal, S: Simd> {
    simd: S,
    graph: &'a Graph,
    ground: &'a [u64],
    corners: Corners<'a>,
    state: &'a mut SearchState,
    heuristic: &'a mut Heuristic<'goal>,
}

impl<S: Simd> Sweeper<'_, '_, S> {
    #[inline(always)]
    fn run(&mut self, budget: usize) -> Result<bool> {
        let (mut rows, mut cols) = (TileView::new(self.simd), TileView::new(self.simd));
        let stay = self.heuristic.tiles_at_a_time();
        let mut plain = None;
        for _ in 0..budget {
            let Some((corner, lowered)) = self.state.open_list.pop(self.heuristic.limit, stay)?
            else {
                return Ok(false);
            };
            let tile = self.graph.layout.tile(corner).index;
            let slot = self.state.table.slot_of(tile)?;
            if passages::is_narrow(self.ground[tile]) && self.has_no_diagonal(tile) {
                passages::walk(self.graph, self.ground, self.state, self.heuristic, slot, lowered)?;
                continue;
            }
            // Consecutive tiles of open ground at the same uniform cost have the same step costs,
            // so those need not be computed again.
            let before = std::mem::replace(&mut plain, self.plain_cost(tile, corner));
            if plain.is_none() || plain != before {
                self.prepare(tile, corner, &mut rows, &mut cols);
            }
            for (y, totals) in rows.totals.iter_mut().enumerate() {
                *totals = CostLine::load(self.simd, &self.state.table.blocks[slot], y);
            }
            // Sweep first in the direction in which the new totals came in.
            let is_sideways = (lowered & SIDES).count_ones() > (lowered & ENDS).count_ones();
            let (first, second) = if is_sideways {
                transpose(&rows.totals, &mut cols.totals);
                (&mut cols, &mut rows)
            } else {
                (&mut rows, &mut cols)
            };
            settle(self.simd, first, second);
            let lowered = lowered | self.store(slot, tile, &rows);

            self.cross_side::<false, false>(tile, corner, lowered, &rows)?;
            self.cross_side::<false, true>(tile, corner, lowered, &rows)?;
            self.cross_side::<true, false>(tile, corner, lowered, &cols)?;
            self.cross_side::<true, true>(tile, corner, lowered, &cols)?;
            self.cross_corners(tile, corner, lowered, &rows)?;
        }
        Ok(true)
    }

    /// Whether every corner of a tile's cells is closed to diagonal steps.
    #[inline(always)]
    fn has_no_diagonal(&self, tile: usize) -> bool {
        let above = tile - self.graph.layout.stride;
        let open = |tile| !self.corners.of(tile);
        open(tile) | open(above) >> 56 | open(tile - 1) & LAST_COL | open(above - 1) >> 63 == 0
    }

    /// The tile's cost, if it is all ground of one cost and no wall blocks a step in it.
    #[inline(always)]
    fn plain_cost(&self, tile: usize, corner: Cell) -> Option<f64> {
        let is_open = self.ground[tile] == u64::MAX
            && (self.corners.of(tile) == 0 || self.graph.neighbourhood == Neighbourhood::Four);
        if is_open { self.graph.costs.values().only_cost(corner) } else { None }
    }

    /// Computes the costs of all steps within a tile.
    #[inline(always)]
    fn prepare(&self, tile: usize, corner: Cell, rows: &mut TileView<S>, cols: &mut TileView<S>) {
        CostLine::read_costs(&mut rows.costs, self.graph.costs.values(), corner, |y, at| {
            y * 8 + at
        });
        for (costs, off_ground) in rows.costs.iter_mut().zip(row_lanes(!self.ground[tile])) {
            *costs = costs.with_infinity(off_ground);
        }
        transpose(&rows.costs, &mut cols.costs);
        rows.prepare(row_lanes(self.corners.of(tile)));
        cols.prepare(column_lanes(self.corners.of(tile)));
    }

    /// Writes a tile's totals back to the table, and returns the cells whose totals fell.
    #[inline(always)]
    fn store(&mut self, slot: usize, tile: usize, rows: &TileView<S>) -> u64 {
        let block = &mut self.state.table.blocks[slot];
        let mut fell = 0;
        for (y, totals) in rows.totals.iter().enumerate() {
            fell |= u64::from(totals.below(CostLine::load(self.simd, block, y))) << (8 * y);
            totals.store(block, y);
        }
        self.heuristic.record_goals(tile, block);
        cells_of_lanes(fell)
    }

    /// Relaxes the steps across one side of the tile. `SIDEWAYS` selects the left or right side,
    /// and `AFTER` the right or bottom.
    #[inline(always)]
    fn cross_side<const SIDEWAYS: bool, const AFTER: bool>(
        &mut self,
        tile: usize,
        corner: Cell,
        lowered: u64,
        view: &TileView<S>,
    ) -> Result<()> {
        let simd = self.simd;
        let lanes_of = if SIDEWAYS { column_lanes } else { row_lanes };
        let apart = if SIDEWAYS { 1 } else { self.graph.layout.stride };
        let (other, near, far) = if AFTER { (tile + apart, 7, 0) } else { (tile - apart, 0, 7) };
        let line = |at: usize| if SIDEWAYS { FIRST_COL << at } else { 0xff << (8 * at) };
        if lowered & line(near) == 0 {
            return Ok(());
        }
        let ground = lanes_of(self.ground[other])[far];
        let step = |first: usize| if AFTER { first + 8 } else { first.wrapping_sub(8) };
        let beyond = match SIDEWAYS {
            true => Cell::new(corner.row, step(corner.col)),
            false => Cell::new(step(corner.row), corner.col),
        };
        let target = TargetLine::<SIDEWAYS> { tile: other, corner: beyond, line: far };
        let own = view.totals[near];
        let theirs = target.totals(simd, self.state);
        if own.min(own.next()).min(own.previous()).below(theirs) & ground == 0 {
            return Ok(());
        }
        let costs = target.costs(simd, self.graph.costs.values(), ground);
        let blocked = lanes_of(self.corners.of(tile.min(other)))[7];
        let offers = StepCosts::between(view.costs[near], costs, blocked).forwards(own);
        target.relax(self.state, self.heuristic, corner, theirs, offers)
    }

    /// Relaxes the steps to the four cells that touch the tile only at a corner.
    #[inline(always)]
    fn cross_corners(
        &mut self,
        tile: usize,
        corner: Cell,
        lowered: u64,
        rows: &TileView<S>,
    ) -> Result<()> {
        let stride = self.graph.layout.stride;
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (y, x) = (7 * down, 7 * right);
            let top_left = tile + down * stride + right - stride - 1;
            let other = top_left + down * stride + right;
            let is_open = self.ground[other] >> (63 - 8 * y - x) & !self.corners.of(top_left) >> 63;
            if is_open & lowered >> (8 * y + x) == 0 {
                continue;
            }
            let cell = Cell::new(corner.row + 9 * down - 1, corner.col + 9 * right - 1);
            let cost = move_cost(SQRT_2, rows.costs[y].lanes()[lane(x)], self.graph.cost(cell));
            let total = rows.totals[y].lanes()[lane(x)] + cost;
            if total < self.state.table.block(other)[lane_index(cell)] {
                self.state.relax_across(self.heuristic, corner, cell, total)?;
            }
        }
        Ok(())
    }
}
