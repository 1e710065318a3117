//! Habitat cores: numbered sets of cells that are the nodes of a connectivity graph. They are laid
//! over a terrain without changing it.

use std::fmt;
use std::sync::Arc;

use super::index::Patches;
use crate::grid::{Layout, Mask, Place, Tile};
use crate::moves::Regions;
use crate::terrain::Terrain;
use crate::{Error, Result, Watch, memory};

/// Numbered, non-empty sets of cells, stored as tiles.
#[derive(Default)]
pub(crate) struct NumberedSets {
    tiles: Vec<Tile>,
    ends: Vec<usize>,
    numbers: Vec<u32>,
}

impl NumberedSets {
    /// Takes the output of `Regions::tiles`, and keeps each label for which `chosen` returns a
    /// number.
    pub fn of_labels(
        (tiles, starts): (Vec<Tile>, Vec<usize>),
        mut chosen: impl FnMut(usize, &[Tile]) -> Option<u32>,
    ) -> Result<Self> {
        let mut sets = Self::default();
        for (label, ends) in starts.windows(2).enumerate().skip(1) {
            let tiles = &tiles[ends[0]..ends[1]];
            chosen(label, tiles).map_or(Ok(()), |number| sets.push(number, tiles))?;
        }
        Ok(sets)
    }

    /// Adds a set, unless it is empty.
    pub fn push(&mut self, number: u32, tiles: &[Tile]) -> Result<()> {
        if tiles.is_empty() {
            return Ok(());
        }
        memory::reserve(&mut self.tiles, tiles.len())?;
        self.tiles.extend_from_slice(tiles);
        memory::push(&mut self.ends, self.tiles.len())?;
        memory::push(&mut self.numbers, number)
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    pub fn tiles(&self, index: usize) -> &[Tile] {
        &self.tiles[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &[Tile])> {
        self.numbers.iter().enumerate().map(|(index, &number)| (number, self.tiles(index)))
    }

    /// These sets followed by `others`.
    pub fn then(&self, others: &Self) -> Result<Self> {
        let mut both = Self::default();
        self.iter()
            .chain(others.iter())
            .try_for_each(|(number, tiles)| both.push(number, tiles))?;
        Ok(both)
    }

    /// Labels each cell with the position of its set, counted from 1. The sets must not overlap.
    pub fn labels(&self, map: &Mask) -> Result<Regions> {
        Regions::of_tiles(map, self.iter().map(|(_, tiles)| tiles))
    }

    /// The sets as the patches of a new terrain, which has the walls of `terrain` and no other
    /// ground.
    pub(super) fn patches(&self, terrain: &Terrain, are_whole: bool) -> Result<Patches> {
        let map = terrain.ground();
        let labels = self.labels(terrain.ground())?;
        let walls = terrain.walls().map(Mask::try_clone).transpose()?;
        let alone = Terrain::new(labels.at_least(0, map)?, walls)?.watched(terrain.watch());
        let numbers = Some(memory::copy(&self.numbers)?);
        Ok(Patches { numbers, ..alone.patches_of(labels, are_whole)? })
    }
}

/// The habitat to be connected, as the nodes of a graph. Made by [`Terrain::cores`]. Clones share
/// their cells.
///
/// Cores do not change the terrain: a route may cross ground that is no core. They are in order of
/// their numbers, which links name them by.
///
/// ```
/// use leapgrid::{Dispersal, Habitat, Mask, Terrain};
///
/// // Two woods, and a stepping stone between them.
/// let woods = Mask::from_fn(1, 11, |cell| ![3, 4, 6, 7].contains(&cell.col))?;
/// let cores = Terrain::new(woods, None)?.cores(&Habitat::all_ground())?;
/// let links = cores.patches()?.edge_to_edge().gaps(2.0)?;
/// let ranks = cores.rank(&links, Dispersal::new(2.0, 0.5)?)?;
/// assert_eq!((cores.count(), links.len()), (3, 2));
/// assert!((ranks.equivalent_area().powi(2) - 29.5).abs() < 1e-9);
/// assert!(ranks.cores()[1].dpc_connector() > 15.0);
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Clone)]
pub struct Cores {
    pub(crate) terrain: Terrain,
    pub(crate) sets: Arc<NumberedSets>,
    regions: Arc<Regions>,
    /// Whether each core is one whole 8-connected component of all the cores' cells.
    are_whole: bool,
    pub(crate) contested: u64,
}

impl Cores {
    /// The sets must not overlap, and must be in increasing order of their numbers.
    pub(crate) fn new(terrain: &Terrain, sets: NumberedSets, are_whole: bool) -> Result<Self> {
        let regions = Arc::new(sets.labels(terrain.ground())?);
        let terrain = terrain.clone();
        let sets = Arc::new(sets);
        Ok(Self { terrain, sets, regions, are_whole, contested: 0 })
    }

    /// How many cores there are.
    pub fn count(&self) -> usize {
        self.sets.len()
    }

    /// Each core's number.
    pub fn numbers(&self) -> &[u32] {
        self.sets.numbers()
    }

    /// The cores' cells, sizes and extents. A label is a core's place in the order, from 1.
    pub fn regions(&self) -> &Regions {
        &self.regions
    }

    /// How many cells were left out of a core because one with a lower number holds them.
    pub fn contested_cells(&self) -> u64 {
        self.contested
    }

    /// The same cores, with all work on them reporting to `watch`.
    #[must_use]
    pub fn watched(&self, watch: &Watch) -> Self {
        Self { terrain: self.terrain.watched(watch), ..self.clone() }
    }

    /// The cores in place of patches, for the gaps between them.
    pub fn patches(&self) -> Result<Patches> {
        self.sets.patches(&self.terrain, self.are_whole)
    }

    /// For each of `regions` in order, how many cores have a cell in it.
    pub fn per_region(&self, regions: &Regions) -> Result<Vec<usize>> {
        let expected = (self.terrain.rows(), self.terrain.cols());
        if (regions.rows(), regions.cols()) != expected {
            return Err(Error::SizeMismatch { expected, found: (regions.rows(), regions.cols()) });
        }
        let mut counts = memory::zeroed::<usize>(regions.count())?;
        let mut latest = memory::zeroed::<usize>(regions.count())?;
        for ((_, tiles), core) in self.sets.iter().zip(1..) {
            self.terrain.watch().check()?;
            for tile in tiles {
                for (_, label) in regions.within(tile.index).filter(|part| part.0 & tile.bits != 0)
                {
                    counts[label - 1] +=
                        usize::from(std::mem::replace(&mut latest[label - 1], core) != core);
                }
            }
        }
        Ok(counts)
    }

    pub(super) fn layout(&self) -> Layout {
        Layout::of(self.terrain.ground())
    }

    /// Each core's cells, in their order.
    pub fn places(&self) -> Result<Vec<Place>> {
        let layout = self.layout();
        let mut places = Vec::new();
        for (_, tiles) in self.sets.iter() {
            memory::room_for(size_of::<[Place; 8]>())?;
            memory::push(&mut places, layout.place(tiles)?)?;
        }
        Ok(places)
    }

    /// The position, counted from 0, of the core with this number.
    pub(super) fn index(&self, number: usize) -> Result<usize> {
        // Unless they were given, the numbers are simply 1, 2, 3 and so on.
        if self.numbers().get(number.wrapping_sub(1)).is_some_and(|&own| own as usize == number) {
            return Ok(number - 1);
        }
        let found = self.numbers().binary_search_by_key(&number, |&own| own as usize);
        found.map_err(|_| Error::UnknownCore { number })
    }
}

impl fmt::Debug for Cores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cores").field("count", &self.count()).finish_non_exhaustive()
    }
}
