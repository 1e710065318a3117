//! What building the route index may cost, and estimates of what it will.
//!
//! The limit is on work and not on time, so a map is indexed on every machine or on none. A unit of
//! work is one edge that a witness search looks at, which takes 2 to 5 ns.

use crate::terrain::Terrain;

/// The most work that is spent on a map: so much for each cell of ground, and so much more.
const WORK_PER_CELL: u64 = 150;
const WORK_ON_ANY_MAP: u64 = 16_000_000;

/// The work of making the subgoal graph.
const WORK_PER_WORD: u64 = 20;
const WORK_PER_CORNER: u64 = 60;
const WORK_PER_EDGE: u64 = 10;
const WORK_PER_SCAN_STEP: u64 = 2;

/// A low estimate of the work of contracting it, for each corner and for each edge beyond those of
/// a tree.
const LEAST_WORK_PER_CORNER: u64 = 50;
const LEAST_WORK_PER_CYCLE: u64 = 400;

/// An estimate of a build's memory at its peak.
const BYTES_PER_WORD: u64 = 80;
const BYTES_PER_CORNER: u64 = 150;
const BYTES_PER_EDGE: u64 = 80;

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub work: u64,
    pub bytes: u64,
}

/// The size of a subgoal graph, as far as it has been made.
#[derive(Clone, Copy, Default)]
pub(super) struct GraphSize {
    /// The words of a mask of the map.
    pub words: u64,
    pub corners: u64,
    pub edges: u64,
    pub scan_steps: u64,
}

impl Allowance {
    /// The most that a map of this size warrants.
    pub fn for_map(terrain: &Terrain) -> Self {
        let scanning = WORK_PER_WORD * terrain.ground().words().len() as u64;
        let work = scanning + WORK_PER_CELL * terrain.ground_cells() + WORK_ON_ANY_MAP;
        Self { work, bytes: u64::MAX }
    }

    /// The work that is left for contracting a graph, or `None` if the estimates already rule that
    /// out. Most builds that would fail are so given up at a small part of their cost.
    pub(super) fn left_after(self, size: GraphSize) -> Option<u64> {
        let GraphSize { words, corners, edges, scan_steps } = size;
        let spent = WORK_PER_WORD * words
            + WORK_PER_CORNER * corners
            + WORK_PER_EDGE * edges
            + WORK_PER_SCAN_STEP * scan_steps;
        let cycles = edges.saturating_sub(corners);
        let least = LEAST_WORK_PER_CORNER * corners + LEAST_WORK_PER_CYCLE * cycles;
        let bytes = BYTES_PER_WORD * words + BYTES_PER_CORNER * corners + BYTES_PER_EDGE * edges;
        self.work.checked_sub(spent).filter(|&left| left >= least && bytes <= self.bytes)
    }
}
