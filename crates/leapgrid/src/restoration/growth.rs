//! The cells that become core when one site is restored.
//!
//! The habitat is eroded again in a window around the site. Flood fills then gather the interior
//! cells that are in no core into pieces, and take in the old fragments that were too small to be
//! cores. A piece counts if it touches a core or is large enough by itself.

use std::collections::HashMap;

use super::land::Land;
use crate::grid::{Cell, Mask, Rect};
use crate::moves::Regions;
use crate::terrain::Terrain;
use crate::{Result, memory};

/// The cells that a flood fill has taken. It is a map since `memory` reserves only for those.
type Seen = HashMap<Cell, ()>;

/// What restoring one site changes.
#[derive(Clone, Debug)]
pub(super) struct Growth {
    /// The cells of the site that differ once it is restored.
    pub changed: Vec<Cell>,
    /// The cells that become interior: ground that is habitat, and not edge.
    pub interior: Vec<Cell>,
    pub pieces: Vec<Piece>,
    /// Pairs of cores that come to touch at a corner, since a wall there has gone.
    pub joined: Vec<(usize, usize)>,
    /// Holds every cell that was looked at, so that a change elsewhere leaves all this true.
    pub footprint: Rect,
}

/// Cells that become core and are joined by walking.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub cells: Vec<Cell>,
    /// The positions of the cores that it touches.
    pub touches: Vec<usize>,
}

/// The land now and with every site restored, and what the cores now are.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub now: &'a Land,
    pub restored: &'a Land,
    pub interior: &'a Mask,
    pub cores: &'a Regions,
}

/// The land around one site, once that alone is restored.
struct Window {
    bounds: Rect,
    walls: Mask,
    /// True only within the edge depth of the site, since the window's own border is no edge.
    interior: Mask,
    trusted: Rect,
}

impl Surroundings<'_> {
    /// What restoring `site` adds, or `None` if it may also take something away, or has effects that
    /// cannot be found from near it.
    pub fn growth(self, site: &[Cell]) -> Result<Option<Growth>> {
        let Self { now, restored, .. } = self;
        let changed =
            memory::collect(site.iter().copied().filter(|&cell| !now.is_same(restored, cell)))?;
        if !changed.iter().all(|&cell| self.only_adds(cell)) {
            return Ok(None);
        }
        let footprint = Rect::around(site.iter().copied());
        let mut growth = Growth {
            changed,
            interior: Vec::new(),
            pieces: Vec::new(),
            joined: Vec::new(),
            footprint,
        };
        if !growth.changed.is_empty() && now.rules.numbers_given().is_none() {
            self.grow(&self.window(&growth.changed)?, &mut growth)?;
        }
        Ok(Some(growth))
    }

    fn only_adds(self, cell: Cell) -> bool {
        let Self { now, restored, .. } = self;
        let is_opened = now.is_wall(cell) && !restored.is_wall(cell);
        let becomes_ground = now.terrain.kind(cell) != restored.terrain.kind(cell);
        // Numbered cores go by their features, and not by what touches what.
        let changes_feature = now.rules.numbers_given().is_some()
            && (is_opened
                || becomes_ground && restored.habitat.contains(cell)
                || now.outside.contains(cell) != restored.outside.contains(cell));
        // Straight links between far cores may pass through the opening in a wall.
        let opens_view = is_opened && now.costs.is_none();
        now.is_no_worse(restored, cell) && !changes_feature && !opens_view
    }

    fn window(self, changed: &[Cell]) -> Result<Window> {
        let Self { now, restored, .. } = self;
        let depth = (now.rules.edge_depth() as usize).min(Mask::MAX_SIDE);
        let site = Rect::around(changed.iter().copied());
        let bounds = now.around(site, 2 * depth + 1);
        let mixed = |plane: fn(&Land) -> Option<&Mask>| {
            let mut cells = match plane(now) {
                Some(all) => bounds.crop(all)?,
                None => Mask::new(bounds.rows(), bounds.cols())?,
            };
            for &cell in changed {
                cells.set(
                    bounds.inside(cell),
                    plane(restored).is_some_and(|all| all.contains(cell)),
                )?;
            }
            Ok(cells)
        };
        let ground = Terrain::new(mixed(|land| Some(land.terrain.ground()))?, None)?;
        let habitat = mixed(|land| Some(&land.habitat))?;
        let interior =
            now.rules.eroded(habitat, &|_| mixed(|land| Some(&land.outside)), &ground)?;
        let walls = mixed(|land| land.terrain.walls())?;
        Ok(Window { bounds, walls, interior, trusted: now.around(site, depth) })
    }

    fn grow(self, window: &Window, growth: &mut Growth) -> Result<()> {
        let mut seen = Seen::new();
        growth.footprint = growth.footprint.union(window.bounds);
        // One more ring holds the cells that touch at the corner of a wall that has gone.
        let seeds = self.now.around(window.trusted, 1).cells();
        let has_opening = growth.changed.iter().any(|&cell| self.now.is_wall(cell));
        for seed in seeds.filter(|&cell| self.is_interior(window, cell)) {
            let is_new = !self.interior.contains(seed);
            if is_new {
                memory::push(&mut growth.interior, seed)?;
            }
            match self.core_at(seed) {
                Some(core) if has_opening => {
                    let others = self.steps(window, seed).filter_map(|cell| self.core_at(cell));
                    for other in others.filter(|&other| other > core) {
                        memory::push(&mut growth.joined, (core, other))?;
                    }
                }
                None if (is_new || has_opening) && !seen.contains_key(&seed) => {
                    let piece = self.flood(window, seed, &mut seen)?;
                    let extent = Rect::around(piece.cells.iter().copied());
                    growth.footprint = growth.footprint.union(extent.grown(1));
                    let is_large = piece.cells.len() as u64 >= self.now.rules.least_cells();
                    if is_large || !piece.touches.is_empty() {
                        memory::push(&mut growth.pieces, piece)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn flood(self, window: &Window, seed: Cell, seen: &mut Seen) -> Result<Piece> {
        let mut piece = Piece { cells: vec![seed], touches: Vec::new() };
        memory::reserve_entry(seen)?;
        seen.insert(seed, ());
        let mut done = 0;
        while let Some(&from) = piece.cells.get(done) {
            done += 1;
            for cell in self.steps(window, from) {
                memory::reserve_entry(seen)?;
                match self.core_at(cell) {
                    Some(core) if !piece.touches.contains(&core) => {
                        memory::push(&mut piece.touches, core)?
                    }
                    None if seen.insert(cell, ()).is_none() => {
                        memory::push(&mut piece.cells, cell)?
                    }
                    _ => {}
                }
            }
        }
        Ok(piece)
    }

    fn core_at(self, cell: Cell) -> Option<usize> {
        self.cores.label(cell).map(|label| label - 1)
    }

    fn is_interior(self, window: &Window, cell: Cell) -> bool {
        match window.trusted.holds(cell) {
            true => window.interior.contains(window.bounds.inside(cell)),
            false => self.interior.contains(cell),
        }
    }

    /// The interior cells that one step joins to `from`. No step passes a wall's corner.
    fn steps(self, window: &Window, from: Cell) -> impl Iterator<Item = Cell> {
        let is_wall = move |cell| match window.bounds.holds(cell) {
            true => window.walls.contains(window.bounds.inside(cell)),
            false => self.now.is_wall(cell),
        };
        self.now.around(Rect::at(from.row, from.col), 1).cells().filter(move |&to| {
            to != from
                && self.is_interior(window, to)
                && !is_wall(Cell::new(from.row, to.col))
                && !is_wall(Cell::new(to.row, from.col))
        })
    }
}
