//! The terrain: a grid of ground, gaps and walls, with the caches that its searches
//! share.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::indices::Indices;
use super::pool::BufferPool;
use super::walls::{Walls, tiled};
use crate::grid::{Cell, Layout, Mask};
use crate::{Result, Watch, memory};

/// What a cell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Can be stood on.
    Ground,
    /// Cannot be stood on, but can be jumped over.
    Gap,
    /// Can be neither stood on nor jumped over.
    Wall,
}

/// A map of ground, gaps and walls. Clones share their cells until one is [`set`](Self::set).
///
/// It takes one bit a cell, or two with walls. It also keeps the buffers of its searches for the
/// next ones: two bits a cell for each end of each search that has run at the same time.
///
/// ```
/// use leapgrid::{Cell, Kind, Terrain};
///
/// let rows = [b"..~.", b".#~."];
/// let terrain = Terrain::from_fn(2, 4, |cell| match rows[cell.row][cell.col] {
///     b'.' => Kind::Ground,
///     b'#' => Kind::Wall,
///     _ => Kind::Gap,
/// })?;
/// assert_eq!(terrain.kind(Cell::new(1, 1)), Some(Kind::Wall));
/// assert_eq!(terrain.ground().count(), 5);
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("grid", "map"))]
pub struct Terrain {
    planes: Arc<Planes>,
    watch: Watch,
}

struct Planes {
    ground: Mask,
    walls: Option<Walls>,
    ground_cells: OnceLock<u64>,
    ground_tiles: OnceLock<Vec<u64>>,
    pool: BufferPool,
    indices: Indices,
}

impl Planes {
    fn set_ground(&mut self, cell: Cell, is_ground: bool) -> Result<()> {
        if self.ground.contains(cell) == is_ground {
            return Ok(());
        }
        self.ground.set(cell, is_ground)?;
        let tile = Layout::of(&self.ground).tile(cell);
        if let Some(count) = self.ground_cells.get_mut() {
            *count = if is_ground { *count + 1 } else { *count - 1 };
        }
        if let Some(plane) = self.ground_tiles.get_mut() {
            tile.set_in(plane, is_ground);
        }
        self.pool.set_ground(tile, is_ground);
        Ok(())
    }
}

impl Terrain {
    /// A terrain from its ground and its walls. A cell in both is wall; one in neither is gap.
    pub fn new(mut ground: Mask, walls: Option<Mask>) -> Result<Self> {
        if let Some(walls) = &walls {
            ground.check_same_size(walls)?;
        }
        let walls = walls.and_then(Walls::new);
        if let Some(walls) = &walls {
            ground.combine(walls.mask(), |ground, wall| ground & !wall);
        }
        let (ground_cells, ground_tiles, pool, indices) = Default::default();
        let planes = Planes { ground, walls, ground_cells, ground_tiles, pool, indices };
        Ok(Self { planes: Arc::new(planes), watch: Watch::new() })
    }

    /// A terrain whose cells are what `kind` says, asked once each in reading order.
    pub fn from_fn(rows: usize, cols: usize, mut kind: impl FnMut(Cell) -> Kind) -> Result<Self> {
        let mut ground = Mask::new(rows, cols)?;
        let mut walls = Mask::new(rows, cols)?;
        for cell in (0..rows).flat_map(|row| (0..cols).map(move |col| Cell::new(row, col))) {
            match kind(cell) {
                Kind::Ground => ground.insert(cell)?,
                Kind::Wall => walls.insert(cell)?,
                Kind::Gap => {}
            }
        }
        Self::new(ground, Some(walls))
    }

    /// The map's height.
    pub fn rows(&self) -> usize {
        self.ground().rows()
    }

    /// The map's width.
    pub fn cols(&self) -> usize {
        self.ground().cols()
    }

    /// The cells that can be stood on.
    pub fn ground(&self) -> &Mask {
        &self.planes.ground
    }

    /// The walls, or `None` if the map has none.
    pub fn walls(&self) -> Option<&Mask> {
        self.indexed_walls().map(Walls::mask)
    }

    /// What `cell` is, or `None` if it is off the map.
    pub fn kind(&self, cell: Cell) -> Option<Kind> {
        self.ground().check_cell(cell).ok()?;
        Some(if self.ground().contains(cell) {
            Kind::Ground
        } else if self.walls().is_some_and(|walls| walls.contains(cell)) {
            Kind::Wall
        } else {
            Kind::Gap
        })
    }

    /// The same map, with all work on it and on terrains made from it reporting to `watch`.
    #[must_use]
    pub fn watched(&self, watch: &Watch) -> Self {
        Self { planes: Arc::clone(&self.planes), watch: watch.clone() }
    }

    /// Changes one cell, as when a wall is dug out or a bridge falls. Clones and searches that were
    /// made before keep the old cells. The terrain loses any route index that was
    /// [prepared](crate::Search::prepare).
    ///
    /// ```
    /// use leapgrid::{Cell, Kind, Reach, Terrain};
    ///
    /// let mut hall = Terrain::from_fn(1, 3, |_| Kind::Ground)?;
    /// hall.set(Cell::new(0, 1), Kind::Wall)?;
    /// assert_eq!(hall.search(Reach::default()).moves(Cell::new(0, 0), Cell::new(0, 2))?, None);
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    ///
    /// # Complexity
    ///
    /// It takes constant time, and the buffers of earlier searches stay in use. But if a clone or a
    /// search still shares the cells, they are first copied. A wall that is the first in its block
    /// of 8×8 cells makes the next search with jumps index the walls again.
    #[doc(alias("update", "dig"))]
    pub fn set(&mut self, cell: Cell, kind: Kind) -> Result<()> {
        self.ground().check_cell(cell)?;
        if self.kind(cell) == Some(kind) {
            return Ok(());
        }
        if Arc::get_mut(&mut self.planes).is_none() {
            let walls = self.walls().map(Mask::try_clone).transpose()?;
            self.planes = Self::new(self.ground().try_clone()?, walls)?.planes;
        }
        let planes = Arc::get_mut(&mut self.planes).expect("the cells have just been unshared");
        planes.indices.clear();
        match &mut planes.walls {
            Some(walls) => walls.set(cell, kind == Kind::Wall)?,
            None if kind == Kind::Wall => {
                let mut mask = Mask::new(planes.ground.rows(), planes.ground.cols())?;
                mask.insert(cell)?;
                planes.walls = Walls::new(mask);
            }
            None => {}
        }
        planes.walls.take_if(|walls| walls.are_gone());
        planes.set_ground(cell, kind == Kind::Ground)
    }

    pub(crate) fn watch(&self) -> &Watch {
        &self.watch
    }

    pub(crate) fn ground_cells(&self) -> u64 {
        *self.planes.ground_cells.get_or_init(|| self.ground().count())
    }

    /// The ground as a plane of tiles.
    pub(crate) fn ground_tiles(&self) -> Result<&Vec<u64>> {
        memory::cached(&self.planes.ground_tiles, || tiled(self.ground()))
    }

    pub(crate) fn indexed_walls(&self) -> Option<&Walls> {
        self.planes.walls.as_ref()
    }

    pub(crate) fn pool(&self) -> &BufferPool {
        &self.planes.pool
    }

    pub(crate) fn indices(&self) -> &Indices {
        &self.planes.indices
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain")
            .field("ground", self.ground())
            .field("walls", &self.walls())
            .finish()
    }
}
