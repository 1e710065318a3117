//! The moves of a stencil, arranged to be relaxed a whole line of a tile at a time.
//!
//! A *line* is a row or a column of a tile of 8×8 cells. A stencil is symmetric about its diagonal,
//! so one table serves both: a move goes so many lines *across*, and so many cells *along* them.

use std::ops::Range;

use super::lane_order::{column_lanes, row_lanes};
use crate::geometry::{Stencil, Step, supercover};
use crate::grid::{Cell, Layout};
use crate::kernel::Shift;

/// The longest stencil that is swept by tiles. Every move then ends in the next tile or the one
/// after it.
pub(super) const MAX_RADIUS: usize = 16;

/// The values of a line, with a vector of padding before, between and after its even and odd cells.
/// Loading from another position moves the values along the line.
pub(super) type PaddedLine = [f64; 20];

/// Where the even cells and the odd cells begin in a [`PaddedLine`].
pub(super) const HALVES: [usize; 2] = [4, 12];

/// One move from the cells of a line to those of another.
#[derive(Clone, Copy)]
pub(super) struct LineMove {
    pub length: f64,
    /// The positions in a [`PaddedLine`] of the cells that it takes to the even and the odd cells.
    pub sources: [u8; 2],
    /// The cells that it goes along, plus the radius.
    pub along: u8,
}

pub(super) struct JumpTable {
    pub radius: usize,
    moves: Vec<LineMove>,
    /// For each number of lines across from 2, the moves that go no further along, within one tile.
    steep: [Range<usize>; 8],
    /// For each number of tiles along from -2, and of lines across, all the moves.
    crossing: [[Range<u16>; MAX_RADIUS + 1]; 5],
}

impl JumpTable {
    pub fn new(stencil: &Stencil) -> Self {
        let radius = stencil.radius();
        let mut moves = Vec::new();
        let mut add = |across: usize, widest: u32, tiles: i32| {
            let first = moves.len();
            let widest = widest as i32;
            for along in (-widest).max(8 * tiles - 7)..=widest.min(8 * tiles + 7) {
                let length = f64::from((across * across) as i32 + along * along).sqrt();
                let shift = along - 8 * tiles;
                let sources = [shift, shift - 1].map(source_position);
                moves.push(LineMove { length, sources, along: (along + radius as i32) as u8 });
            }
            first..moves.len()
        };
        let mut steep: [Range<usize>; 8] = Default::default();
        let mut crossing: [[Range<u16>; MAX_RADIUS + 1]; 5] = Default::default();
        for (across, &widest) in stencil.half_widths.iter().enumerate().skip(1) {
            if let Some(steep) = steep.get_mut(across).filter(|_| across > 1) {
                *steep = add(across, widest.min(across as u32), 0);
            }
            for (ranges, tiles) in crossing.iter_mut().zip(-2..) {
                let range = add(across, widest, tiles);
                ranges[across] = range.start as u16..range.end as u16;
            }
        }
        Self { radius, moves, steep, crossing }
    }

    /// The moves within a tile that go `across` so many lines, and no further along them.
    #[inline(always)]
    pub fn steep(&self, across: usize) -> &[LineMove] {
        &self.moves[self.steep[across % 8].clone()]
    }

    /// The moves that go `across` so many lines, and can end so many `tiles` along them.
    #[inline(always)]
    pub fn crossing(&self, across: usize, tiles: isize) -> &[LineMove] {
        let range = &self.crossing[(tiles + 2) as usize][across];
        &self.moves[range.start.into()..range.end.into()]
    }
}

/// The position in a [`PaddedLine`] of the cells that lie `shift` before the even cells.
fn source_position(shift: i32) -> u8 {
    (HALVES[shift as usize % 2] as i32 - (shift + 1).div_euclid(2)) as u8
}

/// Bit-parallel line of sight: for each move, the cells of a tile from which it touches a wall.
pub(super) struct BlockedMoves {
    half_widths: Vec<u32>,
    offsets: Vec<Offset>,
    /// For each offset's slot, the cells that have a wall at that offset.
    walls_at: Vec<u64>,
    /// By rows and by columns, for each slot and each line: the blocked cells, as lanes.
    lanes: [Vec<[u8; 8]>; 2],
}

struct Offset {
    shift: Shift,
    /// Its index in a square table of offsets, and that of its mirror image in the diagonal.
    slots: [usize; 2],
    /// The slots of the cells that its line touches between its ends.
    touched: Vec<u16>,
}

impl BlockedMoves {
    pub fn new(stencil: &Stencil, layout: &Layout) -> Self {
        let radius = stencil.radius();
        let side = 2 * radius + 1;
        let centre = Cell::new(radius, radius);
        let slot = |cell: Cell| cell.row * side + cell.col;
        let square = (0..side * side).map(|at| Cell::new(at / side, at % side));
        let in_range = square.filter(|&to| stencil.metric.key_between(centre, to) <= stencil.limit);
        let offset = |to: Cell| {
            let cells = supercover::line(centre, to)
                .flat_map(|span| (span.first..=span.last).map(move |col| Cell::new(span.row, col)));
            let between = cells.filter(|&cell| cell != centre && cell != to);
            let [dy, dx] = [to.row, to.col].map(|at| at as i32 - radius as i32);
            Offset {
                shift: Shift::new(Step { dy, dx }, layout),
                slots: [slot(to), slot(Cell::new(to.col, to.row))],
                touched: between.map(|cell| slot(cell) as u16).collect(),
            }
        };
        Self {
            half_widths: stencil.half_widths.clone(),
            offsets: in_range.map(offset).collect(),
            walls_at: vec![0; side * side],
            lanes: [(); 2].map(|()| vec![[0; 8]; side * side]),
        }
    }

    pub fn are_for(&self, stencil: &Stencil) -> bool {
        self.half_widths == stencil.half_widths
    }

    /// Tests every move from `tile`. `walls` is a plane of tiles.
    #[inline(always)]
    pub fn test(&mut self, walls: &[u64], tile: usize) {
        for offset in &self.offsets {
            self.walls_at[offset.slots[0]] = offset.shift.pull(walls, tile);
        }
        for offset in &self.offsets {
            let touched = offset.touched.iter().map(|&slot| self.walls_at[usize::from(slot)]);
            let blocked = touched.fold(0, |all, cells| all | cells);
            self.lanes[0][offset.slots[0]] = row_lanes(blocked);
            self.lanes[1][offset.slots[1]] = column_lanes(blocked);
        }
    }

    /// For the moves that go `across` so many rows, or columns if `is_sideways`: the blocked lanes,
    /// by [`LineMove::along`] and then by line.
    #[inline(always)]
    pub fn across(&self, is_sideways: bool, across: isize) -> &[[u8; 8]] {
        let radius = self.half_widths.len() - 1;
        let first = radius.wrapping_add_signed(across) * (2 * radius + 1);
        &self.lanes[usize::from(is_sideways)][first..]
    }
}
