//! A conservative visibility test for many sources at once, by monotone lattice paths.
//!
//! A sector of directions is bounded by two integer steps, and every clear line in the sector
//! follows a chain of those steps. So a target that no wall-free chain reaches from any source is
//! hidden in that sector. The converse does not hold, since a chain can bend round a wall, but a
//! narrower sector has longer steps and so bends less.
//!
//! Chains are followed by bit-parallel dynamic programming over tiles of 8×8 cells, in time linear
//! in the tiles reached: forwards from the sources, and then backwards to drop what leads to no
//! target. The test ignores range.

use super::candidates::keep_within;
use super::shift::Shift;
use crate::geometry::{Sector, Stencil};
use crate::grid::{Layout, Tile};
use crate::{Result, Watch, memory};

/// Buffers in which paths are computed.
#[derive(Debug)]
pub(super) struct PathScratch {
    /// Planes of tiles, which are empty between calls.
    pub planes: [Vec<u64>; 2],
    /// The tiles that the latest forward pass reached, in the order in which it did.
    reached: Vec<PathTile>,
}

impl PathScratch {
    pub fn new(layout: &Layout) -> Result<Self> {
        let planes = [memory::zeroed(layout.len())?, memory::zeroed(layout.len())?];
        Ok(Self { planes, reached: Vec::new() })
    }
}

/// A tile that some path passes through.
#[derive(Clone, Copy, Debug)]
struct PathTile {
    index: usize,
    /// The cells from which a path can take the steep step, and those for the shallow step. A step
    /// through a corner needs only one side of the corner to be free.
    steps: [u64; 2],
    /// The same for the sector's middle step, once `take_middle_step` has computed it.
    middle: u64,
    sources: u64,
}

/// All wall-free chains of one sector's steps that lead from a source to a target.
#[derive(Debug)]
pub(super) struct MonotonePaths {
    pub sector: Sector,
    /// The sources from which a path leads to a target, sorted by tile index.
    pub sources: Vec<Tile>,
    /// The targets that a path reaches.
    pub targets: Vec<Tile>,
    /// In reverse topological order: a step leads only to the same tile or to one listed earlier.
    path_tiles: Vec<PathTile>,
}

/// Adds `grow(bits)` to `bits` until that reaches a fixed point.
#[inline(always)]
fn saturate(mut bits: u64, grow: impl Fn(u64) -> u64) -> u64 {
    loop {
        let more = bits | grow(bits);
        if more == bits {
            return bits;
        }
        bits = more;
    }
}

/// The map, and the sources from which paths are sought.
pub(super) struct PathInputs<'a> {
    pub layout: &'a Layout,
    /// The walls, as a plane of tiles.
    pub walls: &'a [u64],
    /// Sorted by tile index, without repeats.
    pub sources: &'a [Tile],
    pub stencil: &'a Stencil,
    pub watch: &'a Watch,
}

/// The forward pass in a whole quadrant, as far as the last of `targets` if they are given. It
/// leaves the cells that paths reach in the first scratch plane, and stops early once more than
/// `budget` tiles have any.
fn follow_quadrant(
    sector: Sector,
    inputs: &PathInputs,
    targets: Option<&[Tile]>,
    budget: usize,
    path_scratch: &mut PathScratch,
) -> Result<()> {
    let PathInputs { layout, walls, sources, stencil, watch } = *inputs;
    // The most tile borders that one move can cross. Paths are cut off after that many.
    let crossings =
        stencil.half_widths.iter().zip(0..).fold(0, |most, (dx, dy)| most.max(dx + dy)) / 8 + 2;
    // Mirror the tile coordinates, so that paths run towards greater rows and columns.
    let turned = |(row, col): (usize, usize)| {
        (
            if sector.is_southward() { row } else { layout.rows - 1 - row },
            if sector.is_eastward() { col } else { layout.cols - 1 - col },
        )
    };
    let place = |tile: &Tile| turned(layout.position(tile.index));
    let (last_y, last_x) = targets.map_or((layout.rows - 1, layout.cols - 1), |targets| {
        targets.iter().map(place).fold((0, 0), |last, (y, x)| (last.0.max(y), last.1.max(x)))
    });
    let starts = sources.iter().map(|tile| (place(tile), tile.bits));
    let mut starts = memory::collect(starts.filter(|&((y, x), _)| y <= last_y && x <= last_x))?;
    starts.sort_unstable_by_key(|start| start.0);

    let [down, along] = [sector.steep, sector.shallow].map(|step| Shift::new(step, layout));
    let [up, back] = [sector.steep, sector.shallow].map(|step| Shift::new(step.reversed(), layout));
    let reachable = &mut path_scratch.planes[0];
    let path_tiles = &mut path_scratch.reached;
    let mut starts = &starts[..];
    path_tiles.clear();
    // The tiles reached in the previous row and in this one, each as its column and the number
    // of tile borders crossed since the last source.
    let mut above = Vec::<(usize, u32)>::new();
    let mut here = Vec::<(usize, u32)>::new();
    let mut y = 0;
    while y <= last_y && path_tiles.len() <= budget && !(above.is_empty() && starts.is_empty()) {
        watch.check()?;
        if above.is_empty() {
            y = starts[0].0.0;
        }
        let mut from_above = &above[..];
        let mut beside = None;
        loop {
            let start = starts.first().filter(|start| start.0.0 == y);
            let offers = [start.map(|start| (start.0.1, 0)), from_above.first().copied(), beside];
            let Some((x, age)) = offers.into_iter().flatten().min() else { break };
            let own = start.filter(|start| start.0.1 == x).map(|start| start.1);
            starts = &starts[usize::from(own.is_some())..];
            from_above = &from_above[usize::from(offers[1].is_some_and(|at| at.0 == x))..];
            beside = None;

            let (row, col) = turned((y, x));
            let index = layout.index(row, col);
            let free = !walls[index];
            let entering =
                own.unwrap_or(0) | up.pull(reachable, index) | back.pull(reachable, index);
            if entering & free == 0 {
                continue;
            }
            let grown = |reached: u64| {
                (down.forwards(reached & down.staying) | along.forwards(reached & along.staying))
                    & free
            };
            let is_full = entering & free | grown(free) == free;
            let reached = if is_full { free } else { saturate(entering & free, grown) };
            reachable[index] = reached;
            memory::push(
                path_tiles,
                PathTile { index, steps: [reached; 2], middle: 0, sources: own.unwrap_or(0) },
            )?;
            if age < crossings {
                memory::push(&mut here, (x, age + 1))?;
                beside = (x < last_x).then_some((x + 1, age + 1));
            }
        }
        std::mem::swap(&mut above, &mut here);
        here.clear();
        y += 1;
    }
    Ok(())
}

/// The cells that a path in any quadrant reaches, which include all that a source sees within its
/// range. A tile may be listed more than once. `None` if there would be more than `budget` tiles.
pub(super) fn reached_by_paths(
    inputs: &PathInputs,
    budget: usize,
    path_scratch: &mut PathScratch,
) -> Result<Option<Vec<Tile>>> {
    let mut tiles = Vec::new();
    for quadrant in Sector::QUADRANTS {
        follow_quadrant(quadrant, inputs, None, budget - tiles.len(), path_scratch)?;
        let PathScratch { planes: [reachable, _], reached } = path_scratch;
        memory::reserve(&mut tiles, reached.len())?;
        for &PathTile { index, .. } in reached.iter() {
            tiles.push(Tile { index, bits: std::mem::take(&mut reachable[index]) });
        }
        if tiles.len() > budget {
            return Ok(None);
        }
    }
    Ok(Some(tiles))
}

impl MonotonePaths {
    /// The paths in a whole quadrant, whose steps are one cell along each axis. It visits only the
    /// tiles that are reached, and their neighbours.
    pub fn of_quadrant(
        sector: Sector,
        inputs: &PathInputs,
        targets: &[Tile],
        path_scratch: &mut PathScratch,
    ) -> Result<Self> {
        let PathInputs { layout, sources, .. } = *inputs;
        follow_quadrant(sector, inputs, Some(targets), usize::MAX, path_scratch)?;
        // A step into a wall lands on no reached cell, so trimming drops it.
        Self::trimmed(sector, sources, targets, layout, path_scratch)
    }

    /// How many tiles the paths pass through.
    pub fn len(&self) -> usize {
        self.path_tiles.len()
    }

    /// Computes from which cells the sector's middle step, the sum of the other two, can be taken.
    /// Calls `confirm` with the cells that this one step reaches from a source, which are certainly
    /// visible.
    #[inline(always)]
    pub fn take_middle_step(
        &mut self,
        layout: &Layout,
        path_scratch: &mut PathScratch,
        mut confirm: impl FnMut(Tile),
    ) {
        let Sector { steep, shallow } = self.sector;
        let [steep, shallow, middle] =
            [steep, shallow, self.sector.middle()].map(|step| Shift::new(step, layout));
        let [steeps, shallows] = path_scratch.planes.each_mut().map(|plane| &mut plane[..]);
        for path_tile in &self.path_tiles {
            [steeps[path_tile.index], shallows[path_tile.index]] = path_tile.steps;
        }
        // The steps can be taken in two orders, which pass on either side of the middle step's
        // midpoint. If that point is a corner, a path needs only one order to be free. Otherwise
        // the orders differ only at the corner that one of the steps crosses, where each checks one
        // side, so both must be free.
        let either = if self.sector.middle().crosses_a_corner() { u64::MAX } else { 0 };
        for path_tile in &mut self.path_tiles {
            let one = path_tile.steps[0] & steep.pull(shallows, path_tile.index);
            let other = path_tile.steps[1] & shallow.pull(steeps, path_tile.index);
            path_tile.middle = one & other | (one | other) & either;
            if path_tile.sources & one & other != 0 {
                for (index, bits) in middle.parts(path_tile.index, path_tile.sources & one & other)
                {
                    confirm(Tile { index, bits });
                }
            }
        }
        for path_tile in &self.path_tiles {
            [steeps[path_tile.index], shallows[path_tile.index]] = [0, 0];
        }
    }

    /// The paths in one half of the sector: 0 is the steeper. Call
    /// [`take_middle_step`](Self::take_middle_step) first.
    pub fn of_half(
        &self,
        half: usize,
        layout: &Layout,
        path_scratch: &mut PathScratch,
    ) -> Result<Self> {
        let sector = self.sector.halves()[half];
        let [steep, shallow] = [sector.steep, sector.shallow].map(|step| Shift::new(step, layout));
        let reachable = &mut path_scratch.planes[0][..];
        let path_tiles = &mut path_scratch.reached;
        path_tiles.clear();
        memory::reserve(path_tiles, self.path_tiles.len())?;
        self.sources.iter().for_each(|tile| reachable[tile.index] = tile.bits);
        for &PathTile { index, steps, middle, sources } in self.path_tiles.iter().rev() {
            let mut reached = reachable[index];
            if reached == 0 {
                continue;
            }
            let steps = if half == 0 { [steps[0], middle] } else { [middle, steps[1]] };
            let inner = [steps[0] & steep.staying, steps[1] & shallow.staying];
            if reached | steep.forwards(inner[0]) | shallow.forwards(inner[1]) == u64::MAX {
                // Every cell is reached or has a step into it from an earlier cell, so by induction
                // all are reached.
                reached = u64::MAX;
            } else if steep.staying | shallow.staying != 0 {
                reached = saturate(reached, |reached| {
                    steep.forwards(reached & inner[0]) | shallow.forwards(reached & inner[1])
                });
            }
            let steps = [steps[0] & reached, steps[1] & reached];
            reachable[index] = reached;
            steep.push(reachable, index, steps[0]);
            shallow.push(reachable, index, steps[1]);
            path_tiles.push(PathTile { index, steps, middle: 0, sources });
        }
        Self::trimmed(sector, &self.sources, &self.targets, layout, path_scratch)
    }

    /// The backward pass, which keeps only the paths that lead on to a target. The first scratch
    /// plane must hold the cells that the forward pass reached.
    fn trimmed(
        sector: Sector,
        sources: &[Tile],
        targets: &[Tile],
        layout: &Layout,
        PathScratch { planes: [reachable, useful], reached: path_tiles }: &mut PathScratch,
    ) -> Result<Self> {
        let reachable = &mut reachable[..];
        let useful = &mut useful[..];
        let path_tiles = &mut path_tiles[..];
        let mut targets = memory::copy(targets)?;
        keep_within(&mut targets, reachable);
        path_tiles.iter().for_each(|path_tile| reachable[path_tile.index] = 0);
        if targets.is_empty() {
            return Ok(Self { sector, sources: Vec::new(), targets, path_tiles: Vec::new() });
        }
        targets.iter().for_each(|tile| useful[tile.index] = tile.bits);
        let [steep, shallow] = [sector.steep, sector.shallow].map(|step| Shift::new(step, layout));
        path_tiles.reverse();
        let mut count = 0;
        for at in 0..path_tiles.len() {
            let PathTile { index, steps, sources, .. } = path_tiles[at];
            let mut onward = [steep.pull(useful, index), shallow.pull(useful, index)];
            let mut cells = useful[index] | steps[0] & onward[0] | steps[1] & onward[1];
            if steep.staying | shallow.staying != 0 {
                let inner = [steps[0] & steep.staying, steps[1] & shallow.staying];
                let grown = |cells: u64| {
                    steep.backwards(cells) & inner[0] | shallow.backwards(cells) & inner[1]
                };
                let all = cells | inner[0] | inner[1];
                cells = if cells | grown(all) == all { all } else { saturate(cells, grown) };
                onward[0] |= steep.backwards(cells) & steep.staying;
                onward[1] |= shallow.backwards(cells) & shallow.staying;
            }
            useful[index] = cells;
            let steps = [steps[0] & onward[0], steps[1] & onward[1]];
            path_tiles[count] = PathTile { index, steps, middle: 0, sources };
            count += usize::from(cells != 0);
        }
        let path_tiles = memory::copy(&path_tiles[..count])?;
        let mut sources = memory::copy(sources)?;
        keep_within(&mut sources, useful);
        path_tiles.iter().for_each(|path_tile| useful[path_tile.index] = 0);
        Ok(Self { sector, sources, targets, path_tiles })
    }
}
