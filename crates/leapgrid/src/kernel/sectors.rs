//! Line of sight from many cells at once, by recursive subdivision of the directions into sectors.
//!
//! A long jump asks which of some cells, the *targets*, are in range and in sight of any of the
//! cells being jumped from, the *sources*. In each sector, starting from the four quadrants, the
//! cheap [`MonotonePaths`] test rules most targets out. [`Shadowcasts`] decides the rest exactly,
//! unless a sample shows that splitting the sector and testing again costs less. At worst that is
//! one shadowcast, O(r²) for a range r, for each source or each target, whichever are fewer.

use std::collections::VecDeque;

use super::monotone_paths::{MonotonePaths, PathInputs, PathScratch};
use super::range_cull::RangeCull;
use super::shadowcasts::{RowsAndTiles, Shadowcasts};
use super::shift::LONGEST_STEP;
use crate::cpu::on_cpu;
use crate::geometry::Sector;
use crate::grid::{Mask, Tile};
use crate::{Result, memory};

/// Sectors are split breadth first, since what a wide one confirms saves work in the narrow ones.
/// Once the queued sectors hold this many tiles, they are split depth first, which bounds the
/// memory.
const WAITING_TILES: usize = 1 << 17;
/// About how many tiles the quadrants' paths pass through, for each tile of sources or candidates.
const QUADRANT_TILES: usize = 6;
/// Culling one tile by range saves as much as testing this many tiles costs.
const WORTH_OF_A_DROP: i64 = 128;

pub(super) struct SectorResolver<'a> {
    casts: Shadowcasts<'a>,
    path_scratch: &'a mut PathScratch,
    /// One bit for each tile of the map. It is empty between calls.
    marks: &'a mut Mask,
    /// The sectors that are yet to be split, and the total number of tiles in their paths.
    waiting: VecDeque<MonotonePaths>,
    waiting_tiles: usize,
    /// What recent range culling has saved, less what it has cost. Culling is skipped while this is
    /// negative.
    cull_profit: i64,
}

impl<'a> SectorResolver<'a> {
    pub fn new(
        casts: Shadowcasts<'a>,
        path_scratch: &'a mut PathScratch,
        marks: &'a mut Mask,
    ) -> Self {
        Self {
            casts,
            path_scratch,
            marks,
            waiting: VecDeque::new(),
            waiting_tiles: 0,
            cull_profit: 0,
        }
    }

    /// Confirms the candidates that are in range and in sight of one of `sources`.
    pub fn resolve(mut self, sources: &[Tile], candidates: &[Tile]) -> Result<()> {
        let mut sources = memory::copy(sources)?;
        let mut targets = memory::copy(candidates)?;
        let tiles = QUADRANT_TILES * (sources.len() + targets.len());
        if self.casts.resolve(&mut sources, &mut targets, None, Some(tiles))? {
            return Ok(());
        }
        let Shadowcasts {
            layout, stencil, watch, walls: RowsAndTiles { tiles: walls, .. }, ..
        } = self.casts;
        for quadrant in Sector::QUADRANTS {
            self.casts.candidates.keep_pending(&mut targets);
            if targets.is_empty() || self.casts.candidates.is_enough() {
                return Ok(());
            }
            let inputs = PathInputs { layout, walls, sources: &sources, stencil, watch };
            let paths = MonotonePaths::of_quadrant(quadrant, &inputs, &targets, self.path_scratch)?;
            self.visit(paths)?;
        }
        while let Some(mut paths) = self.next_waiting() {
            self.casts.candidates.keep_pending(&mut paths.targets);
            for half in 0..2 {
                if !paths.targets.is_empty() && !self.casts.candidates.is_enough() {
                    let half = paths.of_half(half, layout, self.path_scratch)?;
                    self.visit(half)?;
                }
            }
        }
        Ok(())
    }

    /// Decides a sector's targets by shadowcasting, or queues the sector to be split.
    fn visit(&mut self, mut paths: MonotonePaths) -> Result<()> {
        let Shadowcasts { layout, stencil, watch, .. } = self.casts;
        watch.check()?;
        self.casts.candidates.keep_pending(&mut paths.targets);
        if paths.targets.is_empty() {
            return Ok(());
        }
        self.drop_out_of_range(&mut paths)?;
        let (dy, dx) = paths.sector.middle().size();
        let can_halve = dy.max(dx) <= LONGEST_STEP && stencil.metric.key(dy, dx) <= stencil.limit;
        let tiles = can_halve.then_some(paths.len());
        let MonotonePaths { sources, targets, sector, .. } = &mut paths;
        if !self.casts.resolve(sources, targets, Some(*sector), tiles)? {
            let candidates = &mut *self.casts.candidates;
            on_cpu!(self.casts.cpu, _ => paths.take_middle_step(
                layout,
                self.path_scratch,
                #[inline(always)]
                |tile| candidates.confirm(tile),
            ));
            self.waiting_tiles += paths.len();
            self.waiting.push_back(paths);
        }
        Ok(())
    }

    /// Drops the targets that have no source in range. Among many walls, paths are blocked before
    /// they leave the range and this finds little, so it is done only while it pays.
    fn drop_out_of_range(&mut self, paths: &mut MonotonePaths) -> Result<()> {
        let Shadowcasts { layout, stencil, .. } = &self.casts;
        let before = paths.targets.len() as i64;
        if self.cull_profit < 0 {
            self.cull_profit += before / 8 + 1;
            return Ok(());
        }
        let MonotonePaths { sources, targets, sector, .. } = paths;
        let plane = &mut self.path_scratch.planes[0];
        let cells = self.casts.count(targets) as i64;
        RangeCull::new(*sector, stencil, layout)?
            .keep_in_range(sources, targets, plane, self.marks);
        let dropped = (cells - self.casts.count(targets) as i64) * before / cells;
        self.cull_profit += WORTH_OF_A_DROP * dropped - before;
        Ok(())
    }

    fn next_waiting(&mut self) -> Option<MonotonePaths> {
        let crowded = self.waiting_tiles > WAITING_TILES;
        let paths = if crowded { self.waiting.pop_back() } else { self.waiting.pop_front() }?;
        self.waiting_tiles -= paths.len();
        Some(paths)
    }
}
