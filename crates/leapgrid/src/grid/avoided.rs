//! Dynamic obstacles: a set of cells that routes must not stand on, kept apart from the terrain.

use super::cell::Cell;
use super::mask::Mask;
use super::place::Place;
use super::tiles::{Layout, Tile};
use crate::{Result, memory};

/// The cells to avoid, both as a list to iterate over and as a plane of tiles to look up in.
#[derive(Debug)]
pub(crate) struct Avoided {
    /// The same tile may be listed more than once.
    pub tiles: Vec<Tile>,
    layout: Layout,
    plane: Vec<u64>,
}

impl Avoided {
    pub fn new(place: &Place, map: &Mask) -> Result<Self> {
        place.check(map)?;
        let layout = Layout::of(map);
        Self::of_tiles(layout.tiles(place)?, layout)
    }

    pub fn of_tiles(tiles: Vec<Tile>, layout: Layout) -> Result<Self> {
        let mut plane = memory::zeroed::<u64>(layout.len())?;
        tiles.iter().for_each(|tile| plane[tile.index] |= tile.bits);
        Ok(Self { tiles, layout, plane })
    }

    #[inline(always)]
    pub fn in_tile(&self, index: usize) -> u64 {
        self.plane[index]
    }

    /// Whether `cell`, which must be on the map, is avoided.
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        let tile = self.layout.tile(cell);
        self.plane[tile.index] & tile.bits != 0
    }
}
