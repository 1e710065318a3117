//! Builds habitat cores from the cells that the caller gives: erosion by the edge depth,
//! connected-component labelling, and a minimum area. It also builds candidates for new cores.

use std::sync::Arc;

use super::guards::Guards;
use crate::geometry::{Reach, check_length};
use crate::grid::{Layout, Mask, Place, Tile, count_cells};
use crate::patches::{Cores, NumberedSets, PATCH_RANGE};
use crate::terrain::Terrain;
use crate::{Result, memory};

/// The cells to make [`Cores`] of, and how to trim them. Clones share their cells.
///
/// ```
/// use leapgrid::{Habitat, Kind, Mask, Terrain};
///
/// let land = Terrain::from_fn(1, 12, |_| Kind::Ground)?;
/// let woods = Mask::from_fn(1, 12, |cell| ![4, 8].contains(&cell.col))?;
/// let cores = land.cores(&Habitat::parts_of(woods).edge(1.0).min_core(2))?;
/// let sizes: Vec<_> = cores.regions().iter().map(|core| core.cells()).collect();
/// assert_eq!(sizes, [3, 2]);
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Habitat {
    cells: HabitatCells,
    edge: f64,
    min_core: u64,
    unknown: Option<Arc<Mask>>,
}

#[derive(Clone, Debug, Default)]
enum HabitatCells {
    #[default]
    Ground,
    Parts(Place),
    /// In order of their numbers.
    Numbered(Arc<Vec<(u32, Place)>>),
}

impl Habitat {
    /// A core for each patch of the ground.
    pub fn all_ground() -> Self {
        Self::default()
    }

    /// A core for each part of `place` that 8-neighbour walking joins, numbered from 1 in reading
    /// order.
    pub fn parts_of(place: impl Into<Place>) -> Self {
        Self { cells: HabitatCells::Parts(place.into()), ..Self::default() }
    }

    /// A core for each number, of all the places that have it. Cores may touch, and may lie in
    /// pieces. A cell that two would hold goes to the lower number.
    pub fn numbered(mut places: Vec<(u32, Place)>) -> Self {
        places.sort_unstable_by_key(|place| place.0);
        Self { cells: HabitatCells::Numbered(Arc::new(places)), ..Self::default() }
    }

    /// Removes the cells this close, centre to centre, to one outside the habitat. The map's border
    /// is no edge.
    pub fn edge(self, edge: f64) -> Self {
        Self { edge, ..self }
    }

    /// Then drops the cores of fewer cells than this.
    pub fn min_core(self, cells: u64) -> Self {
        Self { min_core: cells, ..self }
    }

    /// Names the cells of which nothing is known. They make no [`edge`](Self::edge), and cannot be
    /// restored.
    pub fn unknown(self, cells: Option<Arc<Mask>>) -> Self {
        Self { unknown: cells, ..self }
    }

    /// How many numbers were given, if the habitat is [`numbered`](Self::numbered).
    pub fn numbers_given(&self) -> Option<usize> {
        let HabitatCells::Numbered(places) = &self.cells else { return None };
        Some(places.chunk_by(|a, b| a.0 == b.0).count())
    }

    /// All cells of the habitat.
    pub(crate) fn mask(&self, terrain: &Terrain) -> Result<Mask> {
        let map = terrain.ground();
        let layout = Layout::of(terrain.ground());
        self.unknown.iter().try_for_each(|unknown| map.check_same_size(unknown))?;
        let mut plane = memory::zeroed::<u64>(layout.len())?;
        let mut paint = |place: &Place| {
            place.check(map).and(terrain.watch().check())?;
            layout
                .tiles(place)
                .map(|all| all.iter().for_each(|tile| plane[tile.index] |= tile.bits))
        };
        match &self.cells {
            HabitatCells::Ground => return map.try_clone(),
            HabitatCells::Parts(place) => paint(place)?,
            HabitatCells::Numbered(places) => {
                places.iter().try_for_each(|(_, place)| paint(place))?
            }
        }
        layout.join(map, |index| plane[index])
    }

    pub(crate) fn edge_depth(&self) -> f64 {
        self.edge
    }

    pub(crate) fn least_cells(&self) -> u64 {
        self.min_core
    }

    /// The cells that are known to be outside the habitat's `cells`.
    pub(crate) fn outside(&self, cells: &Mask) -> Result<Mask> {
        let mut outside = cells.map(|word| !word)?;
        if let Some(unknown) = &self.unknown {
            outside.combine(unknown, |outside, unknown| outside & !unknown);
        }
        Ok(outside)
    }

    /// The habitat's ground that is further than the edge depth from any cell outside it.
    pub(crate) fn interior(&self, terrain: &Terrain) -> Result<Mask> {
        self.eroded(self.mask(terrain)?, &|cells| self.outside(cells), terrain)
    }

    /// The [`interior`](Self::interior) of a habitat with these `cells`, and those `outside` them.
    pub(crate) fn eroded(
        &self,
        mut cells: Mask,
        outside: &dyn Fn(&Mask) -> Result<Mask>,
        terrain: &Terrain,
    ) -> Result<Mask> {
        if check_length("the core edge", self.edge)? >= 1.0 {
            let edge = terrain.zones(&Guards::new().with(outside(&cells)?, self.edge))?;
            cells.combine(&edge, |cell, edge| cell & !edge);
        }
        cells.combine(terrain.ground(), |cell, ground| cell & ground);
        Ok(cells)
    }

    /// Splits `cells` into numbered sets: by the given numbers, or else into 8-connected
    /// components. The sets may overlap, and small ones are not yet dropped.
    fn sets(&self, cells: Mask, terrain: &Terrain) -> Result<NumberedSets> {
        let HabitatCells::Numbered(places) = &self.cells else {
            let walls = terrain.walls().map(Mask::try_clone).transpose()?;
            let alone = Terrain::new(cells, walls)?.watched(terrain.watch());
            let parts = alone.search(Reach::euclidean(PATCH_RANGE)?).regions()?;
            return NumberedSets::of_labels(parts.tiles(terrain.watch())?, |label, _| {
                Some(label as u32)
            });
        };
        let layout = Layout::of(&cells);
        let within = plane_of(&cells)?;
        let mut sets = NumberedSets::default();
        for group in places.chunk_by(|a, b| a.0 == b.0) {
            terrain.watch().check()?;
            memory::room_for(group.len() * size_of::<[Place; 4]>())?;
            let place = group.iter().fold(Place::default(), |all, (_, place)| all.union(place));
            sets.push(group[0].0, &clipped(&layout.distinct_tiles(&place)?, &within)?)?;
        }
        Ok(sets)
    }
}

fn plane_of(mask: &Mask) -> Result<Vec<u64>> {
    let layout = Layout::of(mask);
    let mut plane = memory::zeroed(layout.len())?;
    layout.split(mask, |tile| plane[tile.index] = tile.bits);
    Ok(plane)
}

fn clipped(tiles: &[Tile], plane: &[u64]) -> Result<Vec<Tile>> {
    let tiles = tiles.iter().map(|&tile| Tile { bits: tile.bits & plane[tile.index], ..tile });
    memory::collect(tiles.filter(|tile| tile.bits != 0))
}

fn take_from(plane: &mut [u64], tiles: &[Tile]) {
    tiles.iter().for_each(|tile| plane[tile.index] &= !tile.bits);
}

impl Terrain {
    /// The cores of `habitat`. Its cells that are not ground are left out.
    pub fn cores(&self, habitat: &Habitat) -> Result<Cores> {
        let cells = habitat.interior(self)?;
        let mut free = plane_of(&cells)?;
        let are_parts = habitat.numbers_given().is_none();
        let mut sets = NumberedSets::default();
        let mut contested = 0;
        for (number, tiles) in habitat.sets(cells, self)?.iter() {
            let own = clipped(tiles, &free)?;
            contested += count_cells(tiles) - count_cells(&own);
            if count_cells(&own) >= habitat.min_core {
                take_from(&mut free, &own);
                sets.push(if are_parts { sets.len() as u32 + 1 } else { number }, &own)?;
            }
        }
        let mut cores = Cores::new(self, sets, are_parts)?;
        cores.contested = contested;
        Ok(cores)
    }
}

impl Cores {
    /// The parts or numbered places of `habitat` as candidates to join these cores, in groups
    /// within which none overlap. They are not trimmed, but their cells that are wall, unknown or
    /// in a core are left out, and with `on_ground` so are the gaps.
    pub fn candidates(&self, habitat: &Habitat, on_ground: bool) -> Result<Vec<Cores>> {
        let terrain = &self.terrain;
        let mut cells = habitat.mask(terrain)?;
        for barred in terrain.walls().into_iter().chain(habitat.unknown.as_deref()) {
            cells.combine(barred, |cell, barred| cell & !barred);
        }
        if on_ground {
            cells.combine(terrain.ground(), |cell, ground| cell & ground);
        }
        let mut open = plane_of(&cells)?;
        self.sets.iter().for_each(|(_, tiles)| take_from(&mut open, tiles));

        let mut left = habitat.sets(cells, terrain)?;
        let mut groups = Vec::new();
        while left.len() > 0 {
            terrain.watch().check()?;
            let mut free = memory::copy(&open)?;
            let mut group = NumberedSets::default();
            let mut later = NumberedSets::default();
            for (number, tiles) in left.iter() {
                let own = clipped(tiles, &open)?;
                if own.iter().all(|tile| tile.bits & !free[tile.index] == 0) {
                    take_from(&mut free, &own);
                    group.push(number, &own)?;
                } else {
                    later.push(number, &own)?;
                }
            }
            memory::push(&mut groups, Cores::new(terrain, group, false)?)?;
            left = later;
        }
        Ok(groups)
    }
}
