//! [`Land`]: all that cores and their links are made from.

use crate::costs::Costs;
use crate::grid::{Cell, Mask, Rect};
use crate::scene::Habitat;
use crate::terrain::{Kind, Terrain};
use crate::{Result, memory};

/// A terrain with its habitat and any costs, as one side of a [`Restoration`](crate::Restoration).
#[derive(Clone, Debug)]
pub struct Land {
    pub(super) terrain: Terrain,
    pub(super) costs: Option<Costs>,
    /// The cells of the habitat, with their edges.
    pub(super) habitat: Mask,
    /// The cells that make an edge: those that are known not to be habitat.
    pub(super) outside: Mask,
    pub(super) rules: Habitat,
}

impl Land {
    /// Ground that has no cost must already be gap in `terrain`.
    pub fn new(terrain: &Terrain, costs: Option<&Costs>, habitat: &Habitat) -> Result<Self> {
        let cells = habitat.mask(terrain)?;
        Ok(Self {
            terrain: terrain.clone(),
            costs: costs.cloned(),
            outside: habitat.outside(&cells)?,
            habitat: cells,
            rules: habitat.clone(),
        })
    }

    /// The cost of a cell, which is infinite unless it is ground.
    fn cost(&self, cell: Cell) -> f64 {
        let cost = self.costs.as_ref().map_or(Some(1.0), |costs| costs.get(cell));
        cost.filter(|_| self.terrain.ground().contains(cell)).unwrap_or(f64::INFINITY)
    }

    pub(super) fn is_wall(&self, cell: Cell) -> bool {
        self.terrain.walls().is_some_and(|walls| walls.contains(cell))
    }

    /// Whether a move from, to or over `cell` is the same on both.
    pub(super) fn moves_as(&self, other: &Self, cell: Cell) -> bool {
        self.cost(cell) == other.cost(cell) && self.is_wall(cell) == other.is_wall(cell)
    }

    pub(super) fn is_same(&self, other: &Self, cell: Cell) -> bool {
        self.moves_as(other, cell)
            && self.habitat.contains(cell) == other.habitat.contains(cell)
            && self.outside.contains(cell) == other.outside.contains(cell)
    }

    /// Whether `cell` is in no way worse on `other`, so that no core shrinks and no link grows.
    pub(super) fn is_no_worse(&self, other: &Self, cell: Cell) -> bool {
        other.cost(cell) <= self.cost(cell)
            && other.is_wall(cell) <= self.is_wall(cell)
            && other.habitat.contains(cell) >= self.habitat.contains(cell)
            && other.outside.contains(cell) <= self.outside.contains(cell)
    }

    /// The terrain and the costs, with those of `restored` in `cells`.
    pub(super) fn surface_with(
        &self,
        restored: &Self,
        cells: &[Cell],
    ) -> Result<(Terrain, Option<Costs>)> {
        let mut terrain = self.terrain.clone();
        for &cell in cells {
            terrain.set(cell, restored.terrain.kind(cell).unwrap_or(Kind::Gap))?;
        }
        let changed = memory::collect(cells.iter().map(|&cell| (cell, restored.cost(cell))))?;
        let costs = self.costs.as_ref().map(|costs| costs.with_cells(terrain.ground(), &changed));
        let costs = costs.transpose()?;
        Ok((terrain, costs))
    }

    /// Makes `cells` what they are on `restored`.
    pub(super) fn restore(&mut self, restored: &Self, cells: &[Cell]) -> Result<()> {
        (self.terrain, self.costs) = self.surface_with(restored, cells)?;
        cells.iter().try_for_each(|&cell| {
            self.habitat.set(cell, restored.habitat.contains(cell))?;
            self.outside.set(cell, restored.outside.contains(cell))
        })
    }

    /// `bounds` with a margin, as far as that is on the map.
    pub(super) fn around(&self, bounds: Rect, margin: usize) -> Rect {
        let grown = bounds.grown(margin.min(Mask::MAX_SIDE));
        Rect {
            bottom: grown.bottom.min(self.terrain.rows() as u32 - 1),
            right: grown.right.min(self.terrain.cols() as u32 - 1),
            ..grown
        }
    }
}
