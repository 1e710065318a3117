//! Prepares the route index for a search by moves, finds it again, and puts many pairs to it.

use std::sync::Arc;

use super::search::Search;
use crate::geometry::Neighbourhood;
use crate::grid::Cell;
use crate::subgoals::{Objective, RouteIndex};
use crate::terrain::Terrain;
use crate::{Result, memory, parallel};

impl Search {
    /// Builds an index that makes later routes much faster, and returns whether there is one.
    ///
    /// It is for steps to 4 or 8 neighbours, as at range 1 or 1.5. It is given up on a map that is
    /// mostly noise, and on one of more than 2²⁸ cells or with a side of more than 65,536. Answers
    /// then come as before.
    ///
    /// The terrain keeps the index, and shares it with its clones, until a cell is
    /// [`set`](crate::Terrain::set). Any search of it with the same steps uses the index between
    /// two single cells. One that is [`avoiding`](Self::avoiding) cells searches only if the index's
    /// route stands on one. Moves and lengths stay the same, but a route may be another equally
    /// short one. Calling this again costs nothing.
    ///
    /// ```
    /// use leapgrid::{Cell, Kind, Reach, Terrain};
    ///
    /// let is_wall = |cell: Cell| cell.col == 50 && cell.row < 99;
    /// let yard = Terrain::from_fn(100, 100, |c| if is_wall(c) { Kind::Wall } else { Kind::Ground })?;
    /// let search = yard.search(Reach::default());
    /// assert!(search.prepare()?);
    /// assert_eq!(search.route(Cell::new(0, 0), Cell::new(0, 99))?.unwrap().moves(), 297);
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    ///
    /// # Complexity
    ///
    /// It runs on the calling thread, for at most a time in proportion to the map's size. The index
    /// takes a byte a cell, and 70 to 250 bytes for each corner of an obstacle.
    #[doc(alias("preprocess", "contraction_hierarchy", "subgoal_graph"))]
    pub fn prepare(&self) -> Result<bool> {
        self.objective().map_or(Ok(false), |objective| self.terrain.prepare(objective))
    }

    /// The bytes of the index that this search uses, or 0 if none has been
    /// [prepared](Self::prepare).
    pub fn index_bytes(&self) -> usize {
        self.route_index().map_or(0, |index| index.bytes())
    }

    /// What a route index would minimise, if one can serve this search.
    pub(super) fn objective(&self) -> Option<Objective> {
        match self.neighbourhood {
            Neighbourhood::Four => Some(Objective::Steps),
            Neighbourhood::Eight => Some(Objective::Moves),
            Neighbourhood::Jumps => None,
        }
    }

    /// The index, if one has been prepared. It knows nothing of avoided cells.
    pub(super) fn route_index(&self) -> Option<Arc<RouteIndex>> {
        self.terrain.prepared(self.objective()?)?
    }
}

/// What `answer` gives for each pair, in order, found on the threads of rayon's current pool.
pub(crate) fn each_pair<T: Send>(
    terrain: &Terrain,
    pairs: &[(Cell, Cell)],
    answer: impl Fn(Cell, Cell) -> Result<Option<T>> + Sync,
) -> Result<Vec<Option<T>>> {
    let mut ends = pairs.iter().flat_map(|&(from, to)| [from, to]);
    ends.try_for_each(|cell| terrain.ground().check_cell(cell))?;
    terrain.watch().stage(pairs.len() as u64);
    let mut answers = memory::collect(pairs.iter().map(|_| None))?;
    parallel::for_each(&mut answers, |at, slot| {
        let (from, to) = pairs[at];
        *slot = answer(from, to)?;
        terrain.watch().count(1)
    })?;
    Ok(answers)
}
