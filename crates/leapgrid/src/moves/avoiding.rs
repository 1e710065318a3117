//! Fewest-move routes around dynamic obstacles, such as other units, without building a new
//! terrain.
//!
//! The obstacles are marked as visited before each breadth-first search starts, in time linear in
//! their number.

use super::route::Route;
use super::search::Search;
use crate::grid::{Avoided, Cell, Place};
use crate::terrain::Terrain;
use crate::{Result, parallel};

/// On a map of up to this many cells, waking a thread takes longer than a typical batch of routes.
const MOST_CELLS_ON_ONE_THREAD: u64 = 1 << 16;

/// A search whose routes keep off some cells, such as those that other movers stand on. Made by
/// [`Search::avoiding`] and [`CostSearch::avoiding`](crate::CostSearch::avoiding).
///
/// The cells count as gap: a move may pass between them or jump over them. A route's own start and
/// goal are exempt, so one list of all the movers serves every one of them.
///
/// ```
/// use leapgrid::{Cell, Kind, Reach, Terrain};
///
/// let hall = Terrain::from_fn(2, 6, |_| Kind::Ground)?;
/// let (monsters, player) = ([Cell::new(0, 0), Cell::new(0, 2)], Cell::new(0, 5));
/// let search = hall.search(Reach::default()).avoiding(monsters)?;
/// let routes = search.batch_routes(&monsters.map(|monster| (monster, player)))?;
/// assert!(routes.iter().flatten().map(|route| route.moves()).eq([7, 3]));
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Debug)]
pub struct Avoiding<S>(pub(crate) S);

impl Search {
    /// Prepares routes that keep off `cells`. Each route then takes extra time in proportion to
    /// their number.
    pub fn avoiding(self, cells: impl Into<Place>) -> Result<Avoiding<Self>> {
        let avoided = Some(Avoided::new(&cells.into(), self.terrain.ground())?);
        Ok(Avoiding(Self { avoided, ..self }))
    }
}

impl Avoiding<Search> {
    /// The [`Search::route`] on the terrain with gap for the avoided cells, apart from those of
    /// `from` and `to`.
    pub fn route(&self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<Route>> {
        self.0.route(from, to)
    }

    /// A route for each pair of start and goal, in order.
    ///
    /// Pairs with a common end share one search. Each route has as few moves as
    /// [`route`](Self::route) gives, but it may be another, of another length. On a map of more than
    /// 65,536 cells, the searches are spread over the threads of rayon's current pool.
    pub fn batch_routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<Route>>> {
        self.0.batch_routes(pairs)
    }
}

/// Does `work` on each item: on this thread if the map is small, and otherwise on rayon's.
pub(crate) fn for_each<T: Send>(
    terrain: &Terrain,
    items: &mut [T],
    work: impl Fn(&mut T) -> Result<()> + Send + Sync,
) -> Result<()> {
    if terrain.rows() as u64 * terrain.cols() as u64 <= MOST_CELLS_ON_ONE_THREAD {
        items.iter_mut().try_for_each(work)
    } else {
        parallel::for_each(items, |_, item| work(item))
    }
}
