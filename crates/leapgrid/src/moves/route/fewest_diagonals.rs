//! Among the 8-connected routes with the fewest moves, finds one with the fewest diagonals, which
//! is the shortest in length.
//!
//! This is dynamic programming over the shortest-path DAG: the cells that lie on any route with the
//! fewest moves, taken level by level from a breadth-first search. Levels with a single cell split
//! the route into stages, and only a stage whose straight line is blocked is scored. Time and
//! memory are linear in the 8×8 tiles of the DAG.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};

use crate::cpu::on_cpu;
use crate::geometry::line;
use crate::grid::{Cell, FIRST_COL, Layout, Tile};
use crate::kernel::{Sink, steps};
use crate::moves::bfs::Bfs;
use crate::moves::search::Search;
use crate::terrain::Buffer;
use crate::{Error, Result, memory};

/// After use, the buffers are shrunk to about this many tiles.
const KEPT_TILES: usize = 1 << 14;

/// For each cell of a tile, `u32::MAX` minus the fewest diagonals from a start, or 0 if that is not
/// known. Higher is better, so zeroed memory means "not scored".
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(32))]
struct Scores([[u32; 8]; 8]);

/// A sink that adds every offer to a plane of tiles.
struct StepPlane(Vec<u64>);

impl Sink for StepPlane {
    fn wanted_row<const N: usize>(&self, _index: usize) -> [u64; N] {
        [u64::MAX; N]
    }

    #[inline(always)]
    fn offer(&mut self, index: usize, bits: u64) {
        self.0[index] |= bits;
    }
}

/// The cells that lie on routes with the fewest moves, by level. Its planes are all zero between
/// uses.
pub(super) struct ShortestPathDag {
    layout: Layout,
    stepped: StepPlane,
    tiles: Vec<Tile>,
    /// For each number of moves from the start, that level's range in `tiles`.
    levels: Vec<Range<usize>>,
    /// Each tile's index in `scores`. Tiles without scores share entry 0, which is all zero.
    slots: Vec<u32>,
    scores: Vec<Scores>,
    /// The scores of the level being computed. They are stored only once all are known, so that no
    /// cell is scored from its own level.
    pending: Vec<Scores>,
}

impl Search {
    /// The route with the fewest diagonals between two searches that have met. It runs from the
    /// start of `backwards` to the start of `forwards`.
    pub(super) fn fewest_diagonals(&self, forwards: &Bfs, backwards: &Bfs) -> Result<Vec<Cell>> {
        let moves = forwards.depth + backwards.depth;
        i32::try_from(moves).map_err(|_| Error::TooMany { what: "moves" })?;
        let mut dag = self.pooled_dag()?;
        let blocked = self.blocked_corners()?;

        dag.add_level(forwards.frontier(), |_, tile| backwards.reached(tile).bits)?;
        for bfs in [backwards, forwards] {
            // Each pass extends the DAG from the meeting level, so that level must be last in the
            // list. After the second pass the levels are in route order.
            dag.levels.reverse();
            for depth in (0..bfs.depth).rev() {
                self.terrain.watch().check()?;
                dag.descend(bfs.level(depth), blocked)?;
            }
        }

        let mut path = Vec::new();
        let mut first = 0;
        memory::reserve(&mut path, moves + 1)?;
        path.extend(self.only_cell(dag.level(0)));
        for last in 1..=moves {
            let end = self.only_cell(dag.level(last));
            let steps = last - first;
            match (path.last(), end) {
                (_, None) if last < moves => continue,
                (Some(_), Some(end)) if steps == 1 => path.push(end),
                (Some(&from), Some(end)) if self.is_line_legal(from, end, steps) => {
                    path.extend(line(from, end, steps));
                }
                _ => self.add_stage(&mut dag, first, last, blocked, &mut path)?,
            }
            first = last;
        }
        if path.is_empty() {
            path.push(self.nearest_of(dag.level(0).iter().copied(), Cell::default()));
        }
        dag.clear();
        self.terrain.pool().put(dag);
        Ok(path)
    }

    /// Calls `read` with the scored DAG of all routes with the fewest moves from the start of `bfs`
    /// to `ends`. Each end comes with its depth, and they must be sorted by depth.
    pub(super) fn with_dag_to(
        &self,
        bfs: &Bfs,
        mut ends: &[(Cell, usize)],
        read: impl FnOnce(&ShortestPathDag) -> Result<()>,
    ) -> Result<()> {
        let deepest = ends.last().map_or(0, |end| end.1);
        i32::try_from(deepest).map_err(|_| Error::TooMany { what: "moves" })?;
        let mut dag = self.pooled_dag()?;
        let blocked = self.blocked_corners()?;
        dag.add_level(&[], |_, _| 0)?;
        for depth in (0..deepest).rev() {
            self.terrain.watch().check()?;
            while let [nearer @ .., (end, moves)] = ends
                && *moves > depth
            {
                // The end itself joins no level, since routes to other ends may not be allowed
                // through it.
                let tile = self.layout.tile(*end);
                memory::push(&mut dag.tiles, tile)?;
                steps::diagonal(&self.layout, &[tile], blocked, &mut dag.stepped);
                ends = nearer;
            }
            dag.descend(bfs.level(depth), blocked)?;
        }
        dag.levels.reverse();
        self.score(&mut dag, 0, deepest, blocked)?;
        read(&dag)?;
        dag.clear();
        self.terrain.pool().put(dag);
        Ok(())
    }

    fn pooled_dag(&self) -> Result<Box<ShortestPathDag>> {
        self.terrain
            .pool()
            .take()
            .map_or_else(|| ShortestPathDag::new(self.layout).map(Box::new), Ok)
    }

    /// A function from a tile's index to its entry in `Walls::blocked_corners`, or to 0 if there
    /// are no walls.
    fn blocked_corners(&self) -> Result<impl Fn(usize) -> u64 + Copy> {
        let corners = self.terrain.indexed_walls().map(|walls| walls.blocked_corners());
        let corners = corners.transpose()?.map_or(&[][..], |plane| plane);
        Ok(move |index: usize| corners.get(index).copied().unwrap_or(0))
    }

    /// Scores the levels from `first` to `last`, counting diagonals from level `first`.
    fn score(
        &self,
        dag: &mut ShortestPathDag,
        first: usize,
        last: usize,
        blocked: impl Fn(usize) -> u64,
    ) -> Result<()> {
        for depth in first..=last {
            self.terrain.watch().check()?;
            let floor = if depth == first { u32::MAX } else { 0 };
            on_cpu!(self.cpu, simd => dag.score_level(simd, depth, floor, &blocked))?;
        }
        Ok(())
    }

    /// Extends `path`, which is empty or ends in level `first`, to level `last` with the fewest
    /// diagonals.
    fn add_stage(
        &self,
        dag: &mut ShortestPathDag,
        first: usize,
        last: usize,
        blocked: impl Fn(usize) -> u64,
        path: &mut Vec<Cell>,
    ) -> Result<()> {
        self.score(dag, first, last, blocked)?;
        path.pop();
        let ends = dag.level(last).iter().flat_map(|&tile| self.layout.cells(tile));
        let before = path.len();
        path.extend(ends.min_by_key(|&cell| (!dag.score(cell), cell)));
        let towards = self.nearest_of(dag.level(first).iter().copied(), path[before]);
        let is_best = |from: Cell, to: Cell| {
            let diagonal = from.row != to.row && from.col != to.col;
            dag.score(from) - u32::from(diagonal) == dag.score(to)
                && (!diagonal || self.is_clear(from, to))
        };
        self.trace(|depth| dag.level(first + depth), last - first, towards, is_best, path)?;
        path[before..].reverse();
        Ok(())
    }
}

impl Buffer for ShortestPathDag {}

impl ShortestPathDag {
    fn new(layout: Layout) -> Result<Self> {
        Ok(Self {
            layout,
            stepped: StepPlane(memory::zeroed(layout.len())?),
            tiles: Vec::new(),
            levels: Vec::new(),
            slots: memory::zeroed(layout.len())?,
            scores: memory::zeroed(1)?,
            pending: Vec::new(),
        })
    }

    #[inline(always)]
    pub fn level(&self, depth: usize) -> &[Tile] {
        &self.tiles[self.levels[depth].clone()]
    }

    #[inline(always)]
    pub fn score(&self, cell: Cell) -> u32 {
        let slot = self.slots[self.layout.tile(cell).index];
        self.scores[slot as usize].0[cell.row % 8][cell.col % 8]
    }

    /// Appends a level that holds, for each of `tiles`, the cells that `chosen` returns.
    #[inline(always)]
    fn add_level(
        &mut self,
        tiles: &[Tile],
        chosen: impl Fn(&StepPlane, Tile) -> u64,
    ) -> Result<()> {
        let first = self.tiles.len();
        memory::reserve(&mut self.tiles, tiles.len())?;
        for &tile in tiles {
            let bits = chosen(&self.stepped, tile);
            if bits != 0 {
                self.tiles.push(Tile { bits, ..tile });
            }
        }
        memory::push(&mut self.levels, first..self.tiles.len())
    }

    /// Appends a level with the cells of `below` that are one step from the last level appended.
    /// `stepped` need not be cleared first: a step from any earlier level cannot reach `below`.
    #[inline(always)]
    fn descend(&mut self, below: &[Tile], blocked: impl Fn(usize) -> u64) -> Result<()> {
        let last = self.levels[self.levels.len() - 1].clone();
        steps::diagonal(&self.layout, &self.tiles[last], blocked, &mut self.stepped);
        self.add_level(below, |stepped, tile| tile.bits & stepped.0[tile.index])
    }

    /// Scores each cell of a level from its neighbours. Of those, only the ones in the previous
    /// level have a score yet. No score is less than `floor`.
    #[inline(always)]
    fn score_level<S: Simd>(
        &mut self,
        simd: S,
        depth: usize,
        floor: u32,
        blocked: impl Fn(usize) -> u64,
    ) -> Result<()> {
        let tiles = &self.tiles[self.levels[depth].clone()];
        let stride = self.layout.stride;
        memory::reserve(&mut self.scores, tiles.len())?;
        if self.pending.len() < tiles.len() {
            memory::resize(&mut self.pending, tiles.len())?;
        }
        let none = u32x8::splat(simd, 0);
        for (&Tile { index, bits }, pending) in tiles.iter().zip(&mut self.pending) {
            if self.slots[index] == 0 {
                self.slots[index] = self.scores.len() as u32;
                self.scores.push(bytemuck::Zeroable::zeroed());
            }
            let band = |centre: usize| {
                let slots = &self.slots[centre - 1..][..3];
                let at = |x: usize| &self.scores[slots[x] as usize];
                [at(0), at(1), at(2)]
            };
            let own = band(index);
            let rows = rows_of(bits);
            let walled = walled_diagonals(index, stride, &blocked);
            let among_walls = (walled[0] | walled[1] | walled[2] | walled[3]) & bits != 0;
            let mut above = match rows.start {
                0 => beside(simd, band(index - stride), 7),
                y => beside(simd, own, y - 1),
            };
            let mut here = beside(simd, own, rows.start);
            for y in rows {
                let below = match y {
                    7 => beside(simd, band(index + stride), 0),
                    _ => beside(simd, own, y + 1),
                };
                let mut corners = [above[0], above[2], below[0], below[2]];
                if among_walls {
                    for (corner, cells) in corners.iter_mut().zip(walled) {
                        *corner = lanes(simd, cells, y).select(none, *corner);
                    }
                }
                let diagonal = corners[0].max(corners[1]).max(corners[2].max(corners[3]));
                let straight = above[1].max(below[1]).max(here[0].max(here[2]));
                let best = straight.max(diagonal.max(1) - 1).max(floor);
                pending.0[y % 8] = lanes(simd, bits, y).select(best, here[1]).to_array();
                (above, here) = (here, below);
            }
        }
        for (tile, pending) in tiles.iter().zip(&self.pending) {
            let known = &mut self.scores[self.slots[tile.index] as usize];
            let rows = rows_of(tile.bits);
            rows.for_each(|y| known.0[y % 8] = pending.0[y % 8]);
        }
        Ok(())
    }

    fn clear(&mut self) {
        let stride = self.layout.stride;
        for Tile { index, .. } in self.tiles.drain(..) {
            self.slots[index] = 0;
            for first in [index - stride - 1, index - 1, index + stride - 1] {
                self.stepped.0[first..first + 3].fill(0);
            }
        }
        self.levels.clear();
        self.scores.truncate(1);
        self.tiles.shrink_to(8 * KEPT_TILES);
        self.levels.shrink_to(KEPT_TILES);
        self.scores.shrink_to(KEPT_TILES);
    }
}

/// The rows of a tile from its first cell to its last.
#[inline(always)]
fn rows_of(cells: u64) -> Range<usize> {
    cells.trailing_zeros() as usize / 8..8 - cells.leading_zeros() as usize / 8
}

/// The scores west of, at and east of each cell in row `y` of the middle one of three tiles.
#[inline(always)]
fn beside<S: Simd>(simd: S, tiles: [&Scores; 3], y: usize) -> [u32x8<S>; 3] {
    let own = u32x8::simd_from(simd, tiles[1].0[y % 8]);
    let (west, east) = (tiles[0].0[y % 8][7], tiles[2].0[y % 8][0]);
    [own.shift_elements_right::<1>(west), own, own.shift_elements_left::<1>(east)]
}

/// Row `y` of a tile's cells, as a SIMD mask.
#[inline(always)]
fn lanes<S: Simd>(simd: S, cells: u64, y: usize) -> mask32x8<S> {
    mask32x8::from_bitmask(simd, cells >> (8 * y) & 0xff)
}

/// A tile's cells whose step to the north-west, north-east, south-west and south-east is blocked.
#[inline(always)]
fn walled_diagonals(index: usize, stride: usize, blocked: impl Fn(usize) -> u64) -> [u64; 4] {
    let southwards = |index: usize| {
        let east = blocked(index);
        [east << 1 & !FIRST_COL | blocked(index - 1) >> 7 & FIRST_COL, east]
    };
    let [west, east] = southwards(index);
    let above = southwards(index - stride);
    [west << 8 | above[0] >> 56, east << 8 | above[1] >> 56, west, east]
}
