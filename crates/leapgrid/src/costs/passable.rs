//! The ground that a least-cost search may use when some cells are avoided.
//!
//! The avoided cells are removed from a pooled copy of the ground before each search, and restored
//! afterwards, in time linear in their number.

use super::heuristic::Endpoints;
use super::search::CostSearch;
use crate::grid::Tile;
use crate::terrain::Buffer;
use crate::{Result, memory};

/// A pooled copy of the ground as a plane of tiles. It equals the ground between searches.
struct Passable(Vec<u64>);

impl Buffer for Passable {
    fn set_ground(&mut self, cells: Tile, is_ground: bool) {
        cells.set_in(&mut self.0, is_ground);
    }
}

impl CostSearch {
    /// Calls `work` with a plane of the ground that is not avoided or is `exempt`, or with `None`
    /// if this search avoids nothing.
    pub(super) fn with_passable<T>(
        &self,
        exempt: &[&Endpoints],
        work: impl FnOnce(Option<&[u64]>) -> Result<T>,
    ) -> Result<T> {
        let Some(avoided) = &self.avoided else { return work(None) };
        let terrain = &self.graph.terrain;
        let ground = terrain.ground_tiles()?;
        let mut passable = match terrain.pool().take() {
            Some(passable) => passable,
            None => Box::new(Passable(memory::copy(ground)?)),
        };
        for &Tile { index, bits } in &avoided.tiles {
            let kept = exempt.iter().fold(!bits, |kept, cells| kept | cells.within(index).bits);
            passable.0[index] &= kept;
        }
        let answer = work(Some(&passable.0))?;
        avoided.tiles.iter().for_each(|tile| passable.0[tile.index] = ground[tile.index]);
        terrain.pool().put(passable);
        Ok(answer)
    }
}
