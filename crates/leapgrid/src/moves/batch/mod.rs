//! Batches of fewest-move queries, answered in parallel.
//!
//! Queries with a common end share one breadth-first search. A batch also builds indices once they
//! would have paid for themselves: connected components, which answer "no route" at once, and for
//! 4-connected moves a map without its dead ends. Long, thin maps are cut at separators. No index
//! changes an answer.

mod dead_ends;
mod four_connected;
mod routes;
mod separators;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::four_connected::FourConnected;
pub(crate) use self::routes::each_pair;
use super::bfs::History;
use super::lazy_index::LazyIndex;
use super::search::{SHARED_SEARCH, Search};
use crate::geometry::Neighbourhood;
use crate::grid::Cell;
use crate::moves::regions::Regions;
use crate::{Result, memory, parallel};

/// A query whose `hub` is whichever of its ends occurs in more queries.
#[derive(Clone, Copy)]
struct MoveQuery {
    hub: Cell,
    other: Cell,
    position: usize,
    moves: Option<usize>,
}

struct Batch<'a> {
    search: &'a Search,
    regions: LazyIndex<Regions>,
    four_connected: LazyIndex<FourConnected>,
}

impl Search {
    /// The fewest [`moves`](Self::moves) for each pair of start and goal, in order.
    ///
    /// The pairs are spread over the threads of rayon's current pool. Pairs with a common end
    /// share a search, and a large batch learns the map's regions, dead ends and bottlenecks.
    ///
    /// ```
    /// use leapgrid::{Cell, Mask, Reach, Terrain};
    ///
    /// let road = Terrain::new(Mask::from_fn(1, 8, |cell| cell.col != 5)?, None)?;
    /// let pairs = [(Cell::new(0, 0), Cell::new(0, 4)), (Cell::new(0, 0), Cell::new(0, 7))];
    /// assert_eq!(road.search(Reach::default()).batch_moves(&pairs)?, [Some(4), None]);
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn batch_moves(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<usize>>> {
        self.check_pairs(pairs)?;
        let mut moves = memory::collect(pairs.iter().map(|_| None))?;
        self.answer_by_separators(pairs, &mut moves)?;
        let mut queries = by_common_end(pairs)?;
        queries.retain(|query| moves[query.position].is_none());
        self.terrain.watch().stage(queries.len() as u64);
        let price = 4 * self.layout.len();
        let batch = Batch {
            search: self,
            regions: LazyIndex::new(price),
            four_connected: LazyIndex::new(price / 4),
        };
        let mut groups = memory::collect(queries.chunk_by_mut(|a, b| a.hub == b.hub))?;
        parallel::for_each(&mut groups, |_, group| {
            if group.len() >= SHARED_SEARCH {
                batch.answer_together(group)?;
            } else {
                group.iter_mut().try_for_each(|query| batch.answer(query))?;
            }
            self.terrain.watch().count(group.len() as u64)
        })?;
        queries.iter().for_each(|query| moves[query.position] = query.moves);
        Ok(moves)
    }

    pub(crate) fn check_pairs(&self, pairs: &[(Cell, Cell)]) -> Result<()> {
        let mut ends = pairs.iter().flat_map(|&(from, to)| [from, to]);
        ends.try_for_each(|cell| self.terrain.ground().check_cell(cell))
    }
}

/// How many times each cell is an end of a pair.
fn count_ends(pairs: &[(Cell, Cell)]) -> Result<FxHashMap<Cell, usize>> {
    let mut uses = FxHashMap::default();
    for end in pairs.iter().flat_map(|&(from, to)| [from, to]) {
        memory::reserve_entry(&mut uses)?;
        *uses.entry(end).or_default() += 1;
    }
    Ok(uses)
}

/// The queries sorted by hub. Moves are symmetric, so either end may be the start.
fn by_common_end(pairs: &[(Cell, Cell)]) -> Result<Vec<MoveQuery>> {
    let uses = count_ends(pairs)?;
    let mut queries = memory::collect(pairs.iter().enumerate().map(|(position, &(from, to))| {
        let (hub, other) = if uses[&to] > uses[&from] { (to, from) } else { (from, to) };
        MoveQuery { hub, other, position, moves: None }
    }))?;
    queries.sort_unstable_by_key(|query| (query.hub, query.other));
    Ok(queries)
}

impl Batch<'_> {
    /// False if it is known without a search that there is no route.
    fn may_connect(&self, &MoveQuery { hub, other, .. }: &MoveQuery) -> bool {
        let ground = self.search.terrain.ground();
        ground.contains(hub)
            && ground.contains(other)
            && self.regions.get().is_none_or(|regions| regions.label(hub) == regions.label(other))
    }

    fn answer(&self, query: &mut MoveQuery) -> Result<()> {
        if !self.may_connect(query) {
            return Ok(());
        }
        let search = self.search;
        let MoveQuery { hub, other, .. } = *query;
        let (moves, effort) = match self.four_connected.get() {
            Some(four_connected) => four_connected.moves_and_effort(hub, other)?,
            None => {
                search.moves_and_effort(&[search.layout.tile(hub)], &[search.layout.tile(other)])?
            }
        };
        query.moves = moves;

        if moves.is_none() {
            self.regions.spend(effort, || search.label_regions(&|_| Ok(())));
        }
        if search.neighbourhood == Neighbourhood::Four {
            self.four_connected.spend(effort, || FourConnected::new(&search.terrain, search.cpu));
        }
        Ok(())
    }

    /// Searches from the common hub until every other end is found.
    fn answer_together(&self, group: &mut [MoveQuery]) -> Result<()> {
        let Search { layout, .. } = self.search;
        let goals = group.iter().filter(|query| self.may_connect(query));
        let goals = memory::collect(goals.map(|query| layout.tile(query.other)))?;
        let mut left = goals.len();
        if left == 0 {
            return Ok(());
        }
        // The second search never advances. It serves as a set of the goals.
        self.search.with_bfs(&goals, History::Forget, |marks| {
            self.search.with_bfs(&[layout.tile(group[0].hub)], History::Forget, |bfs| {
                self.search.flood(bfs, |tiles, depth, _| {
                    let found =
                        tiles.iter().map(|&tile| marks.reached(tile)).filter(|tile| tile.bits != 0);
                    for goal in found.flat_map(|tile| layout.cells(tile)) {
                        let first = group.partition_point(|query| query.other < goal);
                        for query in
                            group[first..].iter_mut().take_while(|query| query.other == goal)
                        {
                            query.moves = Some(depth);
                            left -= 1;
                        }
                    }
                    Ok(left > 0)
                })
            })
        })
    }
}
