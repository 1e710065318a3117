//! Path reconstruction from the levels of a breadth-first search, without parent pointers.
//!
//! Each step goes to the cell of the previous level that is one legal move away and nearest to the
//! straight line, and costs one scan of that level's tiles. Remaining ties go by reading order, so
//! the route does not depend on the order in which tiles were found.

use crate::geometry::{Metric, line};
use crate::grid::{Cell, Rect, Tile};
use crate::moves::bfs::Bfs;
use crate::moves::search::Search;
use crate::{Result, memory};

impl Search {
    /// A route between two searches that have met, from the start of `backwards` to the start of
    /// `forwards`.
    pub(super) fn trace_between(&self, forwards: &Bfs, backwards: &Bfs) -> Result<Vec<Cell>> {
        let shared = || forwards.frontier().iter().map(|&tile| backwards.reached(tile));
        let shared = || shared().filter(|tile| tile.bits != 0);
        let first = self.nearest_of(shared(), Cell::default());
        let [start, goal] =
            [forwards, backwards].map(|bfs| self.nearest_of(bfs.level(0).iter().copied(), first));
        let moves = forwards.depth + backwards.depth;
        let on_line = line(start, goal, moves).take(forwards.depth).last().unwrap_or(start);
        let middle = self.nearest_of(shared(), on_line);

        let mut path = Vec::new();
        memory::reserve(&mut path, moves + 1)?;
        path.push(middle);
        let is_clear = |before, cell| self.is_clear(before, cell);
        self.trace(|depth| backwards.level(depth), backwards.depth, goal, is_clear, &mut path)?;
        path.reverse();
        self.trace(|depth| forwards.level(depth), forwards.depth, start, is_clear, &mut path)?;
        Ok(path)
    }

    /// Extends `path` from its last cell, which is at `depth`, down to level 0, keeping near the
    /// straight line to `towards`. It takes only moves that are in range and that `allows` accepts.
    /// Every level must offer one.
    #[inline(always)]
    pub(super) fn trace<'a>(
        &self,
        level: impl Fn(usize) -> &'a [Tile],
        depth: usize,
        towards: Cell,
        allows: impl Fn(Cell, Cell) -> bool,
        path: &mut Vec<Cell>,
    ) -> Result<()> {
        let layout = &self.layout;
        let metric = self.stencil.metric;
        let limit = self.stencil.limit;
        let radius = self.stencil.radius();
        let band = radius.div_ceil(8).saturating_mul(layout.stride + 1);
        let mut cell = path[path.len() - 1];
        memory::reserve(path, depth)?;
        for (target, depth) in line(cell, towards, depth).zip((0..depth).rev()) {
            self.terrain.watch().check()?;
            let centre = layout.tile(cell).index;
            let square = Rect::at(cell.row, cell.col).grown(radius);
            let around = level(depth)
                .iter()
                .filter(|tile| tile.index.abs_diff(centre) <= band)
                .map(|&tile| Tile { bits: tile.bits & layout.within(tile.index, square), ..tile })
                .filter(|tile| tile.bits != 0);
            let leads_here =
                |before| metric.key_between(before, cell) <= limit && allows(before, cell);
            let mut best = NONE;
            // At long range many tiles qualify. Trying the nearest first gives a bound that prunes
            // most of the others.
            if radius > 8
                && let Some(guess) = around.clone().min_by_key(|&tile| self.least_key(tile, target))
            {
                best = self.improve(best, guess, target, &leads_here);
            }
            for tile in around {
                best = self.improve(best, tile, target, &leads_here);
            }
            cell = best.1;
            path.push(cell);
        }
        Ok(())
    }

    /// The cell of `tiles` nearest to `target`, and of several the first in reading order.
    pub(super) fn nearest_of(&self, tiles: impl Iterator<Item = Tile>, target: Cell) -> Cell {
        tiles.fold(NONE, |best, tile| self.improve(best, tile, target, &|_| true)).1
    }

    /// A lower bound on the squared distance from `target` to a cell of `tile`.
    #[inline(always)]
    fn least_key(&self, tile: Tile, target: Cell) -> u64 {
        let (dy, dx) = self.layout.bounds(tile).offset_to(Rect::at(target.row, target.col));
        Metric::Euclidean.key(dy, dx)
    }

    /// The nearer to `target` of `best` and the cells of `tile` that `fits` accepts.
    #[inline(always)]
    fn improve(
        &self,
        mut best: (u64, Cell),
        tile: Tile,
        target: Cell,
        fits: &impl Fn(Cell) -> bool,
    ) -> (u64, Cell) {
        if best == NONE || self.least_key(tile, target) <= best.0 {
            for cell in self.layout.cells(tile) {
                let rated = (Metric::Euclidean.key_between(cell, target), cell);
                if rated < best && fits(cell) {
                    best = rated;
                }
            }
        }
        best
    }
}

/// The initial best (squared distance, cell), on which any real cell improves.
const NONE: (u64, Cell) = (u64::MAX, Cell::new(0, 0));
