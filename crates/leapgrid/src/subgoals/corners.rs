//! The tangent subgoal graph: convex corners, and the straight lines between them.
//!
//! The method is the simple subgoal graph of Uras, Koenig and Hernández ("Subgoal Graphs for Optimal
//! Pathfinding in Eight-Neighbor Grids", 2013), with fewer edges. A shortest walk bends round a
//! corner, and never heads into it. So a corner has a *slope*, that of the diagonal which grazes its
//! obstacle, and it is linked only within the two quadrants along that diagonal. A scan of such a
//! quadrant passes over corners of the other slope.
//!
//! ```text
//! . . ↗     c is a rising corner. Walks round it come from the
//! . c .     north-east and leave to the south-west, or the reverse.
//! ↙ . #
//! ```
//!
//! Scans treat gaps as walls. A diagonal step may pass a gap, though, so each such step is an edge
//! of its own, and its two ends count as corners of its slope.

use super::rays::{Bordered, Direction, Stops};
use crate::grid::{Cell, Mask};
use crate::terrain::Terrain;
use crate::{Result, memory};

const DIAGONALS: [Direction; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// 0 for a diagonal that falls to the right, and 1 for one that rises.
#[inline(always)]
fn slope((dy, dx): Direction) -> usize {
    usize::from(dy != dx)
}

#[inline(always)]
fn moved(cell: Cell, (dy, dx): Direction, steps: usize) -> Cell {
    let steps = steps as isize;
    Cell::new(cell.row.wrapping_add_signed(dy * steps), cell.col.wrapping_add_signed(dx * steps))
}

/// For each cell in one word of a mask's row, the bit of its neighbour in `direction`.
#[inline(always)]
fn neighbours(mask: &Mask, row: usize, word: usize, (dy, dx): Direction) -> u64 {
    let row = row.wrapping_add_signed(dy);
    let words = if row < mask.rows() { mask.row(row) } else { &[] };
    let at = |word: usize| words.get(word).copied().unwrap_or(0);
    match dx {
        1 => at(word) >> 1 | at(word + 1) << 63,
        -1 => at(word) << 1 | at(word.wrapping_sub(1)) >> 63,
        _ => at(word),
    }
}

/// A map's corners, numbered in reading order.
pub(super) struct Corners {
    /// The cells that are not ground.
    obstacles: Bordered,
    corners: Mask,
    /// How many corners come before each word of `corners`.
    counts: Vec<u32>,
    /// For each slope, its corners and all cells that are not ground.
    stops: [Stops; 2],
    passes_gaps: bool,
}

impl Corners {
    /// `passes_gaps` says whether a diagonal step may pass a gap.
    pub fn find(terrain: &Terrain, passes_gaps: bool) -> Result<Self> {
        let ground = terrain.ground();
        let mut by_slope = [ground.map(|_| 0)?, ground.map(|_| 0)?];
        for row in 0..ground.rows() {
            terrain.watch().check()?;
            for (word, &own) in ground.row(row).iter().enumerate().filter(|(_, own)| **own != 0) {
                let ground_at = |direction| neighbours(ground, row, word, direction);
                let wall_at = |direction| {
                    terrain.walls().map_or(0, |walls| neighbours(walls, row, word, direction))
                };
                for (dy, dx) in DIAGONALS {
                    let sides = ground_at((dy, 0)) & ground_at((0, dx));
                    let across = ground_at((dy, dx));
                    by_slope[slope((dy, -dx))].row_mut(row)[word] |= own & sides & !across;
                    if passes_gaps {
                        let walled = wall_at((dy, 0)) | wall_at((0, dx));
                        by_slope[slope((dy, dx))].row_mut(row)[word] |=
                            own & across & !sides & !walled;
                    }
                }
            }
        }
        let mut corners = by_slope[0].try_clone()?;
        corners.combine(&by_slope[1], |falling, rising| falling | rising);
        let mut count = 0;
        let counts = memory::collect(corners.words().iter().map(|word| {
            count += word.count_ones();
            count - word.count_ones()
        }))?;
        let [falling, rising] = by_slope.map(|mut stops| {
            stops.combine(ground, |corners, ground| corners | !ground);
            Stops::new(&stops)
        });
        let obstacles = Bordered::new(&ground.map(|ground| !ground)?)?;
        Ok(Self { obstacles, corners, counts, stops: [falling?, rising?], passes_gaps })
    }

    pub fn cells(&self) -> &Mask {
        &self.corners
    }

    /// Whether a cell of the map, or one next to it, is ground.
    #[inline(always)]
    pub fn is_ground(&self, cell: Cell) -> bool {
        !self.obstacles.contains(cell)
    }

    /// The number of a corner.
    #[inline(always)]
    pub fn number(&self, corner: Cell) -> u32 {
        let word = corner.row * self.corners.cols().div_ceil(64) + corner.col / 64;
        let before = self.corners.words()[word] & ((1 << (corner.col % 64)) - 1);
        self.counts[word] + before.count_ones()
    }

    /// Calls `link` with the far end of each of a corner's edges that leads to a later corner.
    /// Returns how many diagonal steps its scans took.
    pub fn later_neighbours(
        &self,
        corner: Cell,
        walls: Option<&Mask>,
        mut link: impl FnMut(Cell) -> Result<()>,
    ) -> Result<usize> {
        let mut steps = 0;
        for direction in [(0, 1), (1, 0)] {
            self.scan_straight(corner, direction, &mut link)?;
        }
        for diagonal in [(1, 1), (1, -1)] {
            if !self.stops[slope(diagonal)].contains(corner) {
                continue;
            }
            steps += self.scan_quadrant(corner, diagonal, &mut link)?;
            let across = moved(corner, diagonal, 1);
            let sides = [Cell::new(corner.row, across.col), Cell::new(across.row, corner.col)];
            if self.passes_gaps
                && self.is_ground(across)
                && !self.is_open(corner, across)
                && !walls.is_some_and(|walls| sides.iter().any(|&side| walls.contains(side)))
            {
                link(across)?;
            }
        }
        Ok(steps)
    }

    /// Calls `link` with each corner that can be the first on a shortest walk from a ground cell.
    pub fn first_corners(
        &self,
        from: Cell,
        mut link: impl FnMut(Cell) -> Result<()>,
    ) -> Result<()> {
        if self.corners.contains(from) {
            link(from)?;
        }
        for direction in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            self.scan_straight(from, direction, &mut link)?;
        }
        // Each quadrant gets code of its own, in which the directions are constants.
        self.scan_quadrant(from, DIAGONALS[0], &mut link)?;
        self.scan_quadrant(from, DIAGONALS[1], &mut link)?;
        self.scan_quadrant(from, DIAGONALS[2], &mut link)?;
        self.scan_quadrant(from, DIAGONALS[3], &mut link).map(drop)
    }

    /// Whether a step from a ground cell lands on ground, and passes nothing else.
    #[inline(always)]
    pub fn is_open(&self, from: Cell, to: Cell) -> bool {
        self.is_ground(to)
            && self.is_ground(Cell::new(from.row, to.col))
            && self.is_ground(Cell::new(to.row, from.col))
    }

    /// Links the first corner of either slope along a row or a column.
    #[inline(always)]
    fn scan_straight(
        &self,
        from: Cell,
        direction: Direction,
        link: &mut impl FnMut(Cell) -> Result<()>,
    ) -> Result<()> {
        let falling = self.stops[0].ray(from, direction, usize::MAX);
        let first = self.stops[1].ray(from, direction, falling.unwrap_or(usize::MAX)).or(falling);
        let stop = first.map(|steps| moved(from, direction, steps));
        stop.filter(|&stop| self.is_ground(stop)).map_or(Ok(()), link)
    }

    /// Links the corners in a quadrant that have its slope, and that no shortest walk from `from`
    /// reaches by way of another such corner. Every shortest walk to them is then open.
    ///
    /// It steps along the diagonal, and casts a ray along the row and one along the column from each
    /// cell. No ray goes as far as the last one's stop. Returns how many steps it took.
    #[inline(always)]
    fn scan_quadrant(
        &self,
        from: Cell,
        diagonal: Direction,
        link: &mut impl FnMut(Cell) -> Result<()>,
    ) -> Result<usize> {
        if !self.is_open(from, moved(from, diagonal, 1)) {
            return Ok(0);
        }
        let stops = &self.stops[slope(diagonal)];
        let directions = [(0, diagonal.1), (diagonal.0, 0)];
        // The straight scans have linked the stops that are level with `from`.
        let mut lengths = directions.map(
            #[inline(always)]
            |direction| stops.ray(from, direction, usize::MAX).map_or(0, |steps| steps - 1),
        );
        let mut at = from;
        let mut steps = 0;
        loop {
            steps += 1;
            at = moved(at, diagonal, 1);
            if stops.contains(at) {
                return link(at).map(|()| steps);
            }
            for (length, direction) in lengths.iter_mut().zip(directions) {
                if let Some(distance) = stops.ray(at, direction, *length) {
                    *length = distance - 1;
                    let stop = moved(at, direction, distance);
                    if self.is_ground(stop) {
                        link(stop)?;
                    }
                }
            }
            if !self.is_open(at, moved(at, diagonal, 1)) {
                return Ok(steps);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.obstacles.bytes()
            + size_of_val(self.corners.words())
            + size_of_val(&self.counts[..])
            + self.stops.iter().map(Stops::bytes).sum::<usize>()
    }
}
