//! Splits cores into their connected parts, by labelling each core alone within its bounding box.

use super::cores::{Cores, NumberedSets};
use super::index::PATCH_RANGE;
use crate::geometry::Reach;
use crate::grid::{Layout, Mask, Rect, Tile, count_cells};
use crate::terrain::Terrain;
use crate::{Result, memory};

impl Cores {
    /// A core for each part of these that walking joins and that has at least `min_core` cells, and
    /// for each the number of the core that it was part of.
    ///
    /// They are numbered from 1, in the order of these cores and then in reading order.
    ///
    /// ```
    /// use leapgrid::{Cell, Habitat, Kind, Place, Terrain};
    ///
    /// let reserve = Place::from([0, 1, 4].map(|col| Cell::new(0, col)));
    /// let land = Terrain::from_fn(1, 5, |_| Kind::Ground)?;
    /// let (parts, wholes) = land.cores(&Habitat::numbered(vec![(7, reserve)]))?.parts(0)?;
    /// assert_eq!((parts.numbers(), &wholes[..]), (&[1, 2][..], &[7, 7][..]));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn parts(&self, min_core: u64) -> Result<(Self, Vec<u32>)> {
        let layout = self.layout();
        let mut parts = NumberedSets::default();
        let mut wholes = Vec::new();
        for ((number, tiles), core) in self.sets.iter().zip(self.regions().iter()) {
            self.terrain.watch().check()?;
            // The box starts at a tile's corner, so that its tiles are those of the map.
            let bounds = Rect::around([core.top_left(), core.bottom_right()].into_iter());
            let bounds = Rect { top: bounds.top / 8 * 8, left: bounds.left / 8 * 8, ..bounds };
            let mut alone = Mask::new(bounds.rows(), bounds.cols())?;
            for cell in tiles.iter().flat_map(|&tile| layout.cells(tile)) {
                alone.insert(bounds.inside(cell))?;
            }
            let inner = Layout::of(&alone);
            let walls = self.terrain.walls().map(|walls| bounds.crop(walls)).transpose()?;
            let alone = Terrain::new(alone, walls)?;
            let regions = alone.search(Reach::euclidean(PATCH_RANGE)?).regions()?;
            let on_map = |tile: &Tile| {
                let (row, col) = inner.position(tile.index);
                let index =
                    layout.index(bounds.top as usize / 8 + row, bounds.left as usize / 8 + col);
                Tile { index, ..*tile }
            };
            let is_large = |_, tiles: &[Tile]| (count_cells(tiles) >= min_core).then_some(0);
            for (_, tiles) in
                NumberedSets::of_labels(regions.tiles(alone.watch())?, is_large)?.iter()
            {
                parts.push(parts.len() as u32 + 1, &memory::collect(tiles.iter().map(on_map))?)?;
                memory::push(&mut wholes, number)?;
            }
        }
        let mut parts = Self::new(&self.terrain, parts, false)?;
        parts.contested = self.contested;
        Ok((parts, wholes))
    }
}
