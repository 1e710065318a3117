//! The implicit weighted graph of a least-cost search. Its nodes are the ground cells, and its
//! edges are the legal moves.
//!
//! A move costs its Euclidean length times the mean of its two end cells' costs, so the graph is
//! undirected.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use fearless_simd::Level;

use super::jump_table::{self, JumpTable};
use super::surface::Costs;
use super::values::{INF, move_cost};
use crate::geometry::{Metric, Neighbourhood, Reach, Shadowcaster, Stencil};
use crate::grid::{Cell, Layout, Span};
use crate::terrain::Terrain;
use crate::{Result, cpu};

pub(super) struct Graph {
    pub terrain: Terrain,
    pub costs: Costs,
    pub layout: Layout,
    pub neighbourhood: Neighbourhood,
    pub cpu: Level,
    pub stencil: Stencil,
    jump_table: OnceLock<Box<JumpTable>>,
}

/// The Euclidean length of a move.
#[inline(always)]
pub(super) fn length(from: Cell, to: Cell) -> f64 {
    // Go through `i64`, which converts to a float in one instruction where `u64` does not.
    (Metric::Euclidean.key_between(from, to) as i64 as f64).sqrt()
}

impl Graph {
    pub fn new(terrain: &Terrain, costs: &Costs, reach: Reach) -> Result<Self> {
        Self::with_stencil(terrain, costs, Stencil::of(reach, terrain.ground()))
    }

    pub fn with_stencil(terrain: &Terrain, costs: &Costs, stencil: Stencil) -> Result<Self> {
        let map = terrain.ground();
        costs.check_fits(map)?;
        let layout = Layout::of(map);
        let neighbourhood = stencil.neighbourhood();
        let terrain = terrain.clone();
        let costs = costs.clone();
        let jump_table = OnceLock::new();
        Ok(Self { terrain, costs, layout, neighbourhood, cpu: cpu::detect(), stencil, jump_table })
    }

    /// Whether a search expands a tile of 8×8 cells at a time, and not a single cell.
    #[inline(always)]
    pub fn is_swept(&self) -> bool {
        (1..=jump_table::MAX_RADIUS).contains(&self.stencil.radius())
    }

    /// The moves by lines of a tile. The graph must be [swept](Self::is_swept).
    pub fn jump_table(&self) -> &JumpTable {
        self.jump_table.get_or_init(|| Box::new(JumpTable::new(&self.stencil)))
    }

    /// The same moves, each costing its length.
    pub fn by_length(&self) -> Result<Self> {
        let graph = Self::with_stencil(&self.terrain, &Costs::uniform(1.0)?, self.stencil.clone())?;
        Ok(Self { cpu: self.cpu, ..graph })
    }

    pub fn cells(&self) -> u64 {
        self.terrain.rows() as u64 * self.terrain.cols() as u64
    }

    /// The cost of a cell that is ground.
    #[inline(always)]
    pub fn cost(&self, cell: Cell) -> f64 {
        self.costs.values().at(cell)
    }

    pub fn can_stand(&self, cell: Cell) -> bool {
        self.terrain.ground().contains(cell) && self.cost(cell) < INF
    }

    /// The cost of a move, which is infinite if either end has none.
    #[inline(always)]
    pub fn move_cost(&self, from: Cell, to: Cell) -> f64 {
        move_cost(length(from, to), self.cost(from), self.cost(to))
    }

    /// Calls `land` with each ground cell that is one move from `from`. Moves are symmetric, so
    /// these are also its predecessors.
    #[inline(always)]
    pub fn moves(
        &self,
        from: Cell,
        caster: &mut Shadowcaster,
        mut land: impl FnMut(Cell) -> Result<()>,
    ) -> Result<()> {
        if self.neighbourhood != Neighbourhood::Jumps {
            return self.steps(from, land);
        }
        self.terrain.watch().check()?;
        self.spans_in_reach(from, caster, |span| {
            for run in self.terrain.ground().runs_in(span) {
                for to in (run.first..run.last + 1).map(|col| Cell::new(run.row, col)) {
                    if to != from {
                        land(to)?;
                    }
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn steps(&self, from: Cell, mut land: impl FnMut(Cell) -> Result<()>) -> Result<()> {
        const STEPS: [(isize, isize); 8] =
            [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        let ground = self.terrain.ground();
        let walls = self.terrain.walls();
        let is_wall = |row, col| walls.is_some_and(|walls| walls.contains(Cell::new(row, col)));
        for &(dy, dx) in &STEPS[..if self.neighbourhood == Neighbourhood::Four { 4 } else { 8 }] {
            let to = Cell::new(from.row.wrapping_add_signed(dy), from.col.wrapping_add_signed(dx));
            if ground.contains(to) && !is_wall(from.row, to.col) && !is_wall(to.row, from.col) {
                land(to)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn spans_in_reach(
        &self,
        from: Cell,
        caster: &mut Shadowcaster,
        mut see: impl FnMut(Span) -> Result<()>,
    ) -> Result<()> {
        let half_widths = &self.stencil.half_widths;
        if let Some(walls) = self.terrain.walls() {
            let see = |span| see(span).map_or_else(ControlFlow::Break, ControlFlow::Continue);
            return caster.cast(walls, from, half_widths, see).break_value().map_or(Ok(()), Err);
        }
        let radius = self.stencil.radius();
        for row in from.row.saturating_sub(radius)..self.terrain.rows().min(from.row + radius + 1) {
            let width = half_widths[row.abs_diff(from.row)] as usize;
            let last = (from.col + width).min(self.terrain.cols() - 1);
            see(Span { row, first: from.col.saturating_sub(width), last })?;
        }
        Ok(())
    }
}
