//! Jumps of more than 24 cells near walls, by filtering and then refining.
//!
//! A dilation that ignores walls proposes cells. A proposal is accepted at once if the box around
//! it and its sources holds no wall. The others are visibility candidates, which [`SectorResolver`]
//! decides exactly. In small enclosed spaces it is cheaper to shadowcast from every source, so that
//! is tried first, within a budget. At worst a level costs O(r²) for each source, for a range r.
//!
//! Merging regions makes thousands of jumps, each from a few cells, and needs only one cell from
//! each. There the candidates are what monotone paths reach, if walls hem those in. That takes time
//! for the cells near to being in sight, where a dilation takes it for all that are in range.

use std::ops::ControlFlow;

use super::candidates::Candidates;
use super::monotone_paths::{PathInputs, PathScratch, reached_by_paths};
use super::sectors::SectorResolver;
use super::shadowcasts::{RowsAndTiles, Shadowcasts};
use super::{Dilator, Sink};
use crate::geometry::{Shadowcaster, Stencil};
use crate::grid::{FIRST_COL, Layout, Mask, Rect, Tile, count_cells, sort_by_index};
use crate::terrain::{WallIndex, Walls};
use crate::{Result, Watch, memory};

/// The filtered dilation costs about as much as this many offers to a sink, for each tile in range.
const OFFERS_A_TILE: u64 = 4;
/// A sink that needs only one cell mostly gets it from the first few shadowcasts. This is their
/// budget of offers.
const OFFERS_BEFORE_PATHS: u64 = 2048;
/// Monotone paths may pass through one tile for each this many in range.
const WINDOW_PER_PATH_TILE: usize = 2;

/// Buffers that [`LongJumps`] reuses. All are empty between calls.
#[derive(Debug)]
pub(crate) struct LongJumpScratch {
    sources: Mask,
    source_tiles: Vec<u64>,
    candidates: Candidates,
    path_scratch: PathScratch,
    /// One bit for each tile of the map.
    marks: Mask,
    caster: Shadowcaster,
}

impl LongJumpScratch {
    pub fn new(map: &Mask) -> Result<Self> {
        let layout = Layout::of(map);
        Ok(Self {
            sources: Mask::new(map.rows(), map.cols())?,
            source_tiles: memory::zeroed(layout.len())?,
            candidates: Candidates::new(map)?,
            path_scratch: PathScratch::new(&layout)?,
            marks: Mask::new(layout.rows, layout.cols)?,
            caster: Shadowcaster::default(),
        })
    }
}

/// A set of cells as a plane of tiles, and a list of those that are not empty.
struct SparsePlane<'a> {
    plane: &'a mut [u64],
    tiles: Vec<Tile>,
    /// The allocation error, if `tiles` could not grow.
    outcome: Result<()>,
}

impl<'a> SparsePlane<'a> {
    fn new(plane: &'a mut [u64]) -> Self {
        Self { plane, tiles: Vec::new(), outcome: Ok(()) }
    }

    #[inline(always)]
    fn add(&mut self, tile: Tile) {
        if self.plane[tile.index] == 0 && self.outcome.is_ok() {
            self.outcome = memory::push(&mut self.tiles, tile);
        }
        self.plane[tile.index] |= tile.bits;
    }

    /// Returns the non-empty tiles, without repeats, and leaves the plane empty.
    fn into_tiles(mut self) -> Result<Vec<Tile>> {
        for tile in &mut self.tiles {
            tile.bits = std::mem::take(&mut self.plane[tile.index]);
        }
        self.outcome.map(|()| self.tiles)
    }
}

/// A sink that forwards the offers that no wall can block, and keeps the others as candidates.
struct WallFilter<'a, S> {
    layout: &'a Layout,
    walls: &'a WallIndex,
    source: Rect,
    candidates: SparsePlane<'a>,
    sink: &'a mut S,
}

impl<S: Sink> Sink for WallFilter<'_, S> {
    #[inline(always)]
    fn wanted_row<const N: usize>(&self, index: usize) -> [u64; N] {
        self.sink.wanted_row(index)
    }

    #[inline(always)]
    fn offer(&mut self, index: usize, bits: u64) {
        let bits = bits & self.sink.wanted(index);
        if bits == 0 {
            return;
        }
        if self.walls.any_in(self.source.union(self.layout.rect(index))) {
            self.candidates.add(Tile { index, bits });
        } else {
            self.sink.offer(index, bits);
        }
    }

    #[inline(always)]
    fn source(&mut self, tiles: impl FnOnce() -> Rect) {
        self.source = tiles();
    }
}

/// Dilates sets of cells by a stencil with a radius over 24, keeping only the cells in line of
/// sight.
pub(crate) struct LongJumps<'a> {
    pub dilator: &'a Dilator,
    pub stencil: &'a Stencil,
    pub walls: &'a Walls,
    pub watch: &'a Watch,
}

impl LongJumps<'_> {
    /// Offers `sink` exactly the cells that are in range and in sight of one of `tiles`, which
    /// hold no wall.
    pub fn dilate<S: Sink>(
        &self,
        tiles: &[Tile],
        scratch: &mut LongJumpScratch,
        outline_scratch: &mut super::OutlineScratch,
        sink: &mut S,
    ) -> Result<()> {
        let layout = &self.dilator.layout;
        let window = (2 * self.stencil.radius().div_ceil(8)).pow(2).min(layout.len());
        let offers = OFFERS_A_TILE * window as u64;
        let budget = if S::ONE_IS_ENOUGH { offers.min(OFFERS_BEFORE_PATHS) } else { offers };
        if self.dilate_enclosed(tiles, budget, &mut scratch.caster, sink) {
            return Ok(());
        }
        let mut sources = SparsePlane::new(&mut scratch.path_scratch.planes[0]);
        for &tile in tiles {
            sources.add(tile);
            sink.offer(tile.index, tile.bits);
        }
        let mut sources = sources.into_tiles()?;

        let mut reached = None;
        if S::ONE_IS_ENOUGH {
            sort_by_index(&mut sources);
            let Self { stencil, watch, .. } = *self;
            let walls = self.walls.tiles()?;
            let inputs = PathInputs { layout, walls, sources: &sources, stencil, watch };
            let most = window / WINDOW_PER_PATH_TILE;
            reached = reached_by_paths(&inputs, most, &mut scratch.path_scratch)?;
            let is_hemmed_in = reached.is_some();
            if !is_hemmed_in && self.dilate_enclosed(tiles, offers, &mut scratch.caster, sink) {
                return Ok(());
            }
        }
        let mut candidates = SparsePlane::new(&mut scratch.path_scratch.planes[0]);
        if let Some(reached) = reached {
            let wanted =
                reached.into_iter().filter(|tile| tile.bits & sink.wanted(tile.index) != 0);
            wanted.for_each(|tile| candidates.add(tile));
        } else {
            let walls = self.walls.index()?;
            let mut filter = WallFilter { layout, walls, source: Rect::EMPTY, candidates, sink };
            self.dilator.dilate_long_range(&sources, outline_scratch, &mut filter)?;
            candidates = filter.candidates;
        }
        let mut candidates = candidates.into_tiles()?;
        let walls = self.walls.tiles()?;
        candidates.retain_mut(|tile| {
            let on_map = cells_on(self.walls.mask(), layout.position(tile.index));
            tile.bits &= sink.wanted(tile.index) & on_map & !walls[tile.index];
            tile.bits != 0
        });
        if !candidates.is_empty() {
            self.resolve(&mut sources, &mut candidates, S::ONE_IS_ENOUGH, scratch)?;
            candidates.iter().for_each(|tile| sink.offer(tile.index, tile.bits));
        }
        Ok(())
    }

    /// Shadowcasts from each source in turn. In a small room that costs less than a dilation, which
    /// would also cover everything behind the walls. Returns true if it finished, and false if it
    /// gave up because it was exceeding its `budget` of offers.
    fn dilate_enclosed(
        &self,
        tiles: &[Tile],
        budget: u64,
        caster: &mut Shadowcaster,
        sink: &mut impl Sink,
    ) -> bool {
        let layout = &self.dilator.layout;
        let walls = self.walls.mask();
        let share = budget / count_cells(tiles).max(1);
        let start = caster.work;
        let mut offers = 0;
        let mut allowed = budget / 16;
        for cell in tiles.iter().flat_map(|&tile| layout.cells(tile)) {
            allowed += share;
            let left = allowed.saturating_sub(caster.work - start);
            let cast = caster.cast(walls, cell, &self.stencil.half_widths, |span| {
                let row_start = layout.index(span.row / 8, 0);
                for (col, bits) in span.pieces::<8>() {
                    sink.offer(row_start + col, bits << (span.row % 8 * 8));
                }
                offers += (span.last / 8 - span.first / 8 + 1) as u64;
                let is_over = offers > left || sink.is_satisfied();
                if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if cast.is_break() {
                return sink.is_satisfied();
            }
        }
        true
    }

    /// Reduces `candidates` to the cells that are in range and in sight of one of `sources`.
    fn resolve(
        &self,
        sources: &mut [Tile],
        candidates: &mut [Tile],
        one_is_enough: bool,
        scratch: &mut LongJumpScratch,
    ) -> Result<()> {
        let &Self { dilator: Dilator { layout, cpu, .. }, stencil, walls, watch } = self;
        watch.check()?;
        sort_by_index(sources);
        for &tile in sources.iter() {
            scratch.sources.insert_tile(layout, tile);
            scratch.source_tiles[tile.index] = tile.bits;
        }
        scratch.candidates.begin(candidates, layout, one_is_enough);
        let casts = Shadowcasts {
            layout,
            cpu: *cpu,
            stencil,
            walls: RowsAndTiles { rows: walls.mask(), tiles: walls.tiles()? },
            watch,
            sources: RowsAndTiles { rows: &scratch.sources, tiles: &scratch.source_tiles },
            candidates: &mut scratch.candidates,
            caster: &mut scratch.caster,
            profit: 0,
        };
        let sectors = SectorResolver::new(casts, &mut scratch.path_scratch, &mut scratch.marks);
        sectors.resolve(sources, candidates)?;
        scratch.candidates.end(candidates, layout);
        for &tile in sources.iter() {
            scratch.sources.remove_tile(layout, tile);
            scratch.source_tiles[tile.index] = 0;
        }
        Ok(())
    }
}

/// The cells of the tile at a position that lie on `map`.
fn cells_on(map: &Mask, (row, col): (usize, usize)) -> u64 {
    let (rows, cols) = (map.rows().saturating_sub(8 * row), map.cols().saturating_sub(8 * col));
    (FIRST_COL * (0xff >> (8 - cols.min(8)))).unbounded_shr(64 - 8 * rows.min(8) as u32)
}
