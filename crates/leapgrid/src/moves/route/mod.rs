//! Routes with the fewest moves, by bidirectional breadth-first search (Pohl, "Bi-directional
//! Search", 1971).
//!
//! The straight line is tried first. Otherwise the search with the smaller frontier advances, one
//! whole level at a time, until the two meet. Moves must be symmetric, and the cost is linear in
//! the area visited. The files in this folder then trace the route back through the levels, and
//! choose a straight one among the ties.

mod backtrace;
pub(super) mod bounded;
mod fewest_diagonals;
mod many_to_one;
mod straight_lines;

use super::bfs::{Bfs, History};
use super::search::Search;
use crate::Result;
use crate::geometry::{Metric, Neighbourhood};
use crate::grid::{Cell, Place, Tile};

/// A way from a start to a goal, as the cells stood on.
///
/// Which of several equally short routes is chosen may change between releases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "path")]
pub struct Route {
    path: Vec<Cell>,
    portals: Vec<usize>,
}

impl Route {
    /// The route through `path`, which holds at least one cell.
    pub(crate) fn new(path: Vec<Cell>) -> Self {
        Self::through_portals(path, Vec::new())
    }

    /// As [`new`](Self::new), where the moves numbered in `portals`, in order, go through a portal.
    pub(crate) fn through_portals(path: Vec<Cell>, portals: Vec<usize>) -> Self {
        Self { path, portals }
    }

    /// The same way from the other end. It must not go through a portal.
    pub(crate) fn reversed(mut self) -> Self {
        self.path.reverse();
        self
    }

    /// The moves that go through a portal, in order. Move 0 leads from the first cell to the second.
    pub fn portals(&self) -> &[usize] {
        &self.portals
    }

    /// How many moves it takes: 0 if the start is the goal.
    pub fn moves(&self) -> usize {
        self.path.len() - 1
    }

    /// Its length in cells along the straight line of each move, whatever the reach's metric. A
    /// portal has no length.
    ///
    /// ```
    /// use leapgrid::{Cell, Kind, Reach, Terrain};
    ///
    /// let search = Terrain::from_fn(4, 5, |_| Kind::Ground)?.search(Reach::euclidean(5.0)?);
    /// assert_eq!(search.route(Cell::new(0, 0), Cell::new(3, 4))?.unwrap().length(), 5.0);
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn length(&self) -> f64 {
        self.steps().fold(0.0, |length, (a, b)| length + Metric::Euclidean.distance(a, b))
    }

    /// The cells in order, both ends included.
    pub fn path(&self) -> &[Cell] {
        &self.path
    }

    /// The two ends of each move that is not through a portal.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let moves = self.path.windows(2).enumerate();
        moves
            .filter(|(nth, _)| self.portals.binary_search(nth).is_err())
            .map(|(_, pair)| (pair[0], pair[1]))
    }
}

impl Search {
    /// A route with the fewest moves from any cell of `from` to any cell of `to`, if there is one.
    ///
    /// Among such routes it is straight. Walking to eight neighbours, it is a shortest in length.
    /// Where nothing is in the way, a walk keeps within one cell of the straight line, and jumps
    /// keep as near as their range allows. Round obstacles it is pulled taut.
    ///
    /// ```
    /// use leapgrid::{Cell, Kind, Reach, Terrain};
    ///
    /// let pillar = Cell::new(0, 1);
    /// let room = Terrain::from_fn(2, 3, |c| if c == pillar { Kind::Wall } else { Kind::Ground })?;
    /// let route = room.search(Reach::default()).route(Cell::new(0, 0), Cell::new(0, 2))?.unwrap();
    /// assert_eq!(route.moves(), 4);
    /// assert_eq!(route.path()[2], Cell::new(1, 1));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    ///
    /// # Complexity
    ///
    /// A straight line that is open costs only its moves. Otherwise, after a terrain's first
    /// search, the cost follows the area visited and not the map's size. Walking to eight
    /// neighbours adds time and four bytes for each cell that is on any route of the fewest moves.
    #[doc(alias("shortest_path", "bidirectional_bfs"))]
    pub fn route(&self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<Route>> {
        self.route_within(&from.into(), &to.into(), usize::MAX)
    }

    /// The moves of the [`route`](Self::route), without the time and memory to trace it.
    pub fn moves(&self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<usize>> {
        let (from, to) = (self.tiles(&from.into())?, self.tiles(&to.into())?);
        match (self.only_cell(&from), self.only_cell(&to), self.route_index()) {
            (Some(from), Some(to), Some(index)) => index.moves(&self.terrain, from, to),
            _ => Ok(self.moves_and_effort(&from, &to)?.0),
        }
    }

    pub(crate) fn route_within(
        &self,
        from: &Place,
        to: &Place,
        max_moves: usize,
    ) -> Result<Option<Route>> {
        let (from, to) = (self.tiles(from)?, self.tiles(to)?);
        if let Some((from, to)) = self.only_cell(&from).zip(self.only_cell(&to)) {
            if let Some(index) = self.route_index() {
                let found = index.path(&self.terrain, from, to)?;
                let Some((path, _)) = found.filter(|(path, _)| path.len() - 1 <= max_moves) else {
                    return Ok(None);
                };
                // Avoiding cells makes no route shorter, so one that misses them is still the best.
                if self.avoided.is_none() || path[1..].iter().all(|&at| self.can_stand_on(at, to)) {
                    return Ok(Some(Route::new(path)));
                }
            }
            if let Some(path) = self.straight_route(from, to, max_moves)? {
                return Ok(Some(Route::new(path)));
            }
        }
        let path = self.with_both_ends(&from, &to, |forwards, backwards| {
            let (met, _) = self.search_both_ways(forwards, backwards, max_moves)?;
            let trace = || match self.neighbourhood {
                Neighbourhood::Eight => self.fewest_diagonals(forwards, backwards),
                _ => self.trace_between(forwards, backwards),
            };
            met.then(trace).transpose()
        })?;
        let Some(mut path) = path else { return Ok(None) };
        self.string_pull(&mut path)?;
        Ok(Some(Route::new(path)))
    }

    /// Calls `work` with a search from each end. Both keep their levels, and avoid what this does.
    fn with_both_ends<T>(
        &self,
        from: &[Tile],
        to: &[Tile],
        work: impl FnOnce(&mut Bfs, &mut Bfs) -> Result<T>,
    ) -> Result<T> {
        self.with_bfs(from, History::Keep, |forwards| {
            self.with_bfs(to, History::Keep, |backwards| {
                for &Tile { index, bits } in self.avoided.iter().flat_map(|cells| &cells.tiles) {
                    // Each search has visited its own start. Those cells are exempt, so that the
                    // other search can enter them.
                    let bits = bits & forwards.unvisited(index) & backwards.unvisited(index);
                    forwards.exclude(Tile { index, bits })?;
                    backwards.exclude(Tile { index, bits })?;
                }
                work(forwards, backwards)
            })
        })
    }

    fn only_cell(&self, tiles: &[Tile]) -> Option<Cell> {
        match *tiles {
            [tile] if tile.bits.is_power_of_two() => self.layout.cells(tile).next(),
            _ => None,
        }
    }

    /// The fewest moves, and how many tiles were expanded to find them.
    pub(super) fn moves_and_effort(
        &self,
        from: &[Tile],
        to: &[Tile],
    ) -> Result<(Option<usize>, usize)> {
        self.with_bfs(from, History::Forget, |forwards| {
            self.with_bfs(to, History::Forget, |backwards| {
                let (met, effort) = self.search_both_ways(forwards, backwards, usize::MAX)?;
                Ok((met.then_some(forwards.depth + backwards.depth), effort))
            })
        })
    }

    /// Advances whichever search has the smaller frontier until the two share a cell. Returns
    /// whether they met within `max_moves`, and how many tiles were expanded.
    pub(super) fn search_both_ways<'a>(
        &self,
        mut mover: &'a mut Bfs,
        mut other: &'a mut Bfs,
        max_moves: usize,
    ) -> Result<(bool, usize)> {
        let mut effort = 0;
        loop {
            if mover.frontier().iter().any(|&tile| other.reached(tile).bits != 0) {
                return Ok((true, effort));
            }
            if other.frontier().len() < mover.frontier().len() {
                std::mem::swap(&mut mover, &mut other);
            }
            if mover.frontier().is_empty() || mover.depth + other.depth >= max_moves {
                return Ok((false, effort));
            }
            effort += mover.frontier().len();
            self.advance(mover)?;
        }
    }
}
