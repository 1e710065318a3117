//! Level-synchronous, bit-parallel breadth-first search.
//!
//! The frontier is a list of tiles, each 8×8 cells in a `u64`. The next level is the frontier
//! dilated by the move stencil, less the cells already visited. This file picks the dilation kernel
//! and runs the loop. Without walls, the time is linear in the area reached, at any range.

use std::fmt;

use fearless_simd::Level;

use super::bfs::{Bfs, History};
use crate::Result;
use crate::cpu::{self, on_cpu};
use crate::geometry::{Metric, Neighbourhood, Reach, Stencil};
use crate::grid::{Avoided, Layout, Place, Tile, count_cells};
use crate::kernel::jumps::JumpDilator;
use crate::kernel::{Dilator, steps};
use crate::terrain::Terrain;

/// Progress is reported in batches of at least this many cells, since a report costs more than
/// visiting a few cells.
const COUNTED_AT_ONCE: u64 = 1024;

/// From this many queries with a common end, one search from it beats a search for each.
pub(super) const SHARED_SEARCH: usize = 4;

/// Receives a level's tiles, depth and cell count, and returns whether the search should go on.
type LevelVisitor<'a> = dyn FnMut(&[Tile], usize, u64) -> Result<bool> + 'a;

/// A terrain and a reach, ready for questions. Made by [`Terrain::search`].
///
/// Every answer is exact, and the same on any CPU and any number of threads. Without walls, a
/// search costs about the same per cell at every range. Jumps near walls cost more, and the
/// more so the longer the range.
///
/// Cells of a start or goal that are not ground are left out. Cells off the map are an error.
///
/// ```
/// use leapgrid::{Cell, Kind, Reach, Terrain};
///
/// // Stepping stones in every third column.
/// let river = Terrain::from_fn(1, 10, |cell| match cell.col % 3 {
///     0 => Kind::Ground,
///     _ => Kind::Gap,
/// })?;
/// let (bank, far_bank) = (Cell::new(0, 0), Cell::new(0, 9));
/// assert_eq!(river.search(Reach::euclidean(2.0)?).moves(bank, far_bank)?, None);
/// assert_eq!(river.search(Reach::euclidean(3.0)?).moves(bank, far_bank)?, Some(3));
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[doc(alias("bfs", "breadth-first search"))]
pub struct Search {
    pub(super) terrain: Terrain,
    pub(super) stencil: Stencil,
    pub(super) layout: Layout,
    pub(super) cpu: Level,
    pub(super) neighbourhood: Neighbourhood,
    /// The kernel for [`Neighbourhood::Jumps`], and otherwise `None`.
    pub(super) jumps: Option<JumpDilator>,
    /// Only routes respect these cells, so only an [`Avoiding`](super::Avoiding) sets them.
    pub(super) avoided: Option<Avoided>,
}

impl Terrain {
    /// Prepares searches with moves of this reach. It takes microseconds on a map of any size.
    pub fn search(&self, reach: Reach) -> Search {
        Search::new(self, Stencil::of(reach, self.ground()))
    }
}

impl Search {
    pub(crate) fn new(terrain: &Terrain, stencil: Stencil) -> Self {
        let layout = Layout::of(terrain.ground());
        let neighbourhood = stencil.neighbourhood();
        let jumps = (neighbourhood == Neighbourhood::Jumps).then(|| {
            JumpDilator::new(Dilator::new(&stencil, layout), &stencil, terrain.walls().is_some())
        });
        Self {
            terrain: terrain.clone(),
            stencil,
            layout,
            cpu: cpu::detect(),
            neighbourhood,
            jumps,
            avoided: None,
        }
    }

    pub(crate) fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    pub(crate) fn metric(&self) -> Metric {
        self.stencil.metric
    }

    pub(super) fn tiles(&self, place: &Place) -> Result<Vec<Tile>> {
        place.check(self.terrain.ground())?;
        self.layout.tiles(place)
    }

    /// Calls `work` with a pooled search state whose frontier is `start`.
    pub(super) fn with_bfs<T>(
        &self,
        start: &[Tile],
        history: History,
        work: impl FnOnce(&mut Bfs) -> Result<T>,
    ) -> Result<T> {
        let mut bfs = self.pooled_bfs(start, history)?;
        // An error may leave the state half way through a level, so it is then dropped and not
        // pooled.
        let answer = work(&mut bfs)?;
        bfs.shrink();
        self.terrain.pool().put(bfs);
        Ok(answer)
    }

    fn pooled_bfs(&self, start: &[Tile], history: History) -> Result<Box<Bfs>> {
        let mut bfs = match self.terrain.pool().take() {
            Some(bfs) => bfs,
            None => Box::new(Bfs::new(self.terrain.ground())?),
        };
        bfs.reset(self.terrain.ground(), history);
        bfs.seed(start)?;
        Ok(bfs)
    }

    pub(crate) fn parts(&self) -> (&Terrain, &Stencil) {
        (&self.terrain, &self.stencil)
    }

    /// Advances the search by one level.
    pub(super) fn advance(&self, bfs: &mut Bfs) -> Result<()> {
        let watch = self.terrain.watch();
        watch.check()?;
        let layout = &self.layout;
        let walls = self.terrain.indexed_walls();
        match (&self.neighbourhood, walls) {
            (Neighbourhood::Four, _) => on_cpu!(self.cpu, _ => bfs.advance(
                #[inline(always)]
                |tiles, _, next| {
                    steps::straight(layout, tiles, next);
                    Ok(())
                }
            )),
            (Neighbourhood::Eight, None) => bfs.advance(|tiles, _, next| {
                steps::diagonal(layout, tiles, |_| 0, next);
                Ok(())
            }),
            (Neighbourhood::Eight, Some(walls)) => bfs.advance(|tiles, _, next| {
                let blocked = walls.blocked_corners()?;
                steps::diagonal(layout, tiles, |index| blocked[index], next);
                Ok(())
            }),
            (Neighbourhood::Jumps, Some(walls)) if self.stencil.half_widths == steps::HOPS => {
                let corners = walls.blocked_corners()?;
                let walls = walls.tiles()?;
                on_cpu!(self.cpu, _ => bfs.advance(
                    #[inline(always)]
                    |tiles, _, next| {
                        steps::hops(layout, tiles, walls, corners, next);
                        Ok(())
                    }
                ))
            }
            (Neighbourhood::Jumps, _) => bfs.advance(|tiles, scratch, next| {
                let jumps = self.jumps.as_ref().expect("`new` makes the kernel for jumps");
                jumps.dilate(tiles, &self.stencil, walls, watch, scratch, next)
            }),
        }
    }

    /// Calls `visit` with the frontier's tiles, depth and cell count, and then with those of each
    /// later level, until the frontier is empty or `visit` returns false. A tile may occur more
    /// than once in a level.
    #[inline(always)]
    pub(super) fn flood(
        &self,
        bfs: &mut Bfs,
        mut visit: impl FnMut(&[Tile], usize, u64) -> Result<bool>,
    ) -> Result<()> {
        while !bfs.frontier().is_empty() {
            let tiles = bfs.frontier();
            let cells = on_cpu!(self.cpu, _ => count_cells(tiles));
            if !visit(tiles, bfs.depth, cells)? {
                break;
            }
            if self.neighbourhood == Neighbourhood::Four
                && bfs.is_thin(cells)
                && !on_cpu!(self.cpu, _ => bfs.flood_narrow(&mut visit))?
            {
                break;
            }
            self.advance(bfs)?;
        }
        Ok(())
    }

    /// Runs [`flood`](Self::flood) from a place, and reports its progress.
    pub(crate) fn flood_from(&self, from: &Place, visit: &mut LevelVisitor) -> Result<()> {
        self.flood_from_inlined(from, visit)
    }

    /// As [`flood_from`](Self::flood_from), but compiled for this `visit`. That takes much code, and
    /// pays only if `visit` is cheap, in mazes, whose levels have a cell or two each.
    pub(super) fn flood_from_inlined(
        &self,
        from: &Place,
        mut visit: impl FnMut(&[Tile], usize, u64) -> Result<bool>,
    ) -> Result<()> {
        let watch = self.terrain.watch();
        watch.stage(self.terrain.ground_cells());
        let mut uncounted = 0;
        self.with_bfs(&self.tiles(from)?, History::Forget, |bfs| {
            self.flood(
                bfs,
                #[inline(always)]
                |tiles, depth, cells| {
                    uncounted += cells;
                    if uncounted >= COUNTED_AT_ONCE {
                        watch.count(std::mem::take(&mut uncounted))?;
                    }
                    visit(tiles, depth, cells)
                },
            )
        })?;
        watch.count(uncounted)
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("terrain", &self.terrain).finish_non_exhaustive()
    }
}
