//! Batches of fewest-move queries, answered in parallel.
//!
//! Queries with a common end share one breadth-first search, and long, thin maps are cut at
//! separators. A batch also builds indices once they would have paid for themselves: connected
//! components, which answer "no route" at once, and for 4-connected moves wide tiles without the
//! map's dead ends. Those take about as long as one search. The route index takes hundreds, so a
//! sample of the queries decides what may be spent on it. No index changes an answer.

mod dead_ends;
mod four_connected;
mod routes;
mod separators;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use self::four_connected::FourConnected;
use super::bfs::History;
use super::lazy_index::LazyIndex;
use super::search::{SHARED_SEARCH, Search};
use crate::geometry::Neighbourhood;
use crate::grid::Cell;
use crate::moves::regions::Regions;
use crate::subgoals::{Allowance, RouteIndex};
use crate::{Error, Result, memory, parallel};

/// A query of the route index takes about as long as expanding this many tiles.
const INDEXED_EFFORT: usize = 500;

/// Expanding a tile takes about as long as this much of the work of building the route index.
const WORK_PER_TILE: u64 = 3;

/// The most memory that a route index may take while it is built, if nobody asked for it.
const BYTES_PER_CELL: u64 = 40;

/// A search of the whole map expands each tile about this many times.
const EXPANSIONS_PER_TILE: usize = 12;

/// On a map that is this many times as long as it is wide, separators beat the route index.
const THIN: usize = 64;

/// So many groups of queries are the sample. The first few of them only earn the cheap indices, so
/// that the others show what is left to gain.
const SAMPLE: usize = 24;
const WARM_UP: usize = 4;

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
    route_index: Option<Arc<RouteIndex>>,
}

impl Search {
    /// The fewest [`moves`](Self::moves) for each pair of start and goal, in order.
    ///
    /// The pairs are spread over the threads of rayon's current pool. Pairs with a common end
    /// share a search, and a large batch indexes the map if that saves time. It uses an index that
    /// was [prepared](Self::prepare), but does not leave one of its own behind.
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
        let mut queries = by_common_end(pairs)?;
        let price = 4 * self.layout.len();
        let mut batch = Batch {
            search: self,
            regions: LazyIndex::new(price),
            four_connected: LazyIndex::new(price / 4),
            route_index: self.route_index(),
        };
        let (rows, cols) = (self.terrain.rows(), self.terrain.cols());
        let is_thin = rows.max(cols) >= THIN * rows.min(cols);
        self.terrain.watch().stage(queries.len() as u64);
        if !is_thin && batch.route_index.is_none() {
            batch.route_index = batch.index_if_it_pays(&mut queries)?;
            queries.iter().for_each(|query| moves[query.position] = query.moves);
        }
        if is_thin || batch.route_index.is_none() {
            self.answer_by_separators(pairs, &mut moves)?;
        }
        queries.retain(|query| moves[query.position].is_none());
        self.terrain.watch().stage(queries.len() as u64);
        batch.answer_groups(&mut groups(&mut queries)?)?;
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

/// Splits queries that are sorted by hub into those of each hub.
fn groups(queries: &mut [MoveQuery]) -> Result<Vec<&mut [MoveQuery]>> {
    memory::collect(queries.chunk_by_mut(|a, b| a.hub == b.hub))
}

impl Batch<'_> {
    /// Answers a sample of the queries, and builds the route index if the rest would pay for it.
    fn index_if_it_pays(&self, queries: &mut [MoveQuery]) -> Result<Option<Arc<RouteIndex>>> {
        let Some(objective) = self.search.objective() else { return Ok(None) };
        let mut groups = groups(queries)?;
        if groups.len() < 2 * SAMPLE {
            return Ok(None);
        }
        let stride = groups.len() / SAMPLE;
        for nth in 0..SAMPLE {
            groups.swap(nth, nth * stride);
        }
        let (sample, rest) = groups.split_at_mut(SAMPLE);
        self.answer_groups(&mut sample[..WARM_UP])?;
        let saving_each = self.answer_groups(&mut sample[WARM_UP..])? / (SAMPLE - WARM_UP) as u64;
        // The other threads wait for the build. One that is given up loses half the saving at most.
        let saving = saving_each * rest.len() as u64 / rayon::current_num_threads() as u64;
        let terrain = &self.search.terrain;
        let allowance = Allowance {
            work: Allowance::for_map(terrain).work.min(WORK_PER_TILE * saving / 2),
            bytes: BYTES_PER_CELL * terrain.rows() as u64 * terrain.cols() as u64,
        };
        match RouteIndex::build(terrain, objective, allowance) {
            // Searching gives the same answers.
            Err(Error::OutOfMemory { .. }) => Ok(None),
            built => Ok(built?.map(Arc::new)),
        }
    }

    /// Answers groups in parallel, and returns the effort that a route index would have saved.
    fn answer_groups(&self, groups: &mut [&mut [MoveQuery]]) -> Result<u64> {
        let least_to_share = match self.route_index {
            Some(_) => EXPANSIONS_PER_TILE * self.search.layout.len() / INDEXED_EFFORT,
            None => 0,
        };
        let saving = AtomicU64::new(0);
        parallel::for_each(groups, |_, group| {
            let effort = if group.len() >= least_to_share.max(SHARED_SEARCH) {
                self.answer_together(group)?
            } else {
                group.iter_mut().map(|query| self.answer(query)).sum::<Result<_>>()?
            };
            let indexed_effort = INDEXED_EFFORT.saturating_mul(group.len());
            saving.fetch_add(effort.saturating_sub(indexed_effort) as u64, Relaxed);
            self.search.terrain.watch().count(group.len() as u64)
        })?;
        Ok(saving.into_inner())
    }

    /// False if it is known without a search that there is no route.
    fn may_connect(&self, &MoveQuery { hub, other, .. }: &MoveQuery) -> bool {
        let ground = self.search.terrain.ground();
        ground.contains(hub)
            && ground.contains(other)
            && self.regions.get().is_none_or(|regions| regions.label(hub) == regions.label(other))
    }

    /// Answers one query, and returns how many tiles were expanded.
    fn answer(&self, query: &mut MoveQuery) -> Result<usize> {
        if !self.may_connect(query) {
            return Ok(0);
        }
        let search = self.search;
        let MoveQuery { hub, other, .. } = *query;
        if let Some(index) = &self.route_index {
            query.moves = index.moves(&search.terrain, hub, other)?;
            return Ok(0);
        }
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
        Ok(effort)
    }

    /// Searches from the common hub until every other end is found. Returns how many tiles were
    /// expanded.
    fn answer_together(&self, group: &mut [MoveQuery]) -> Result<usize> {
        let Search { layout, .. } = self.search;
        let goals = group.iter().filter(|query| self.may_connect(query));
        let goals = memory::collect(goals.map(|query| layout.tile(query.other)))?;
        let mut left = goals.len();
        if left == 0 {
            return Ok(0);
        }
        let mut effort = 0;
        // The second search never advances. It serves as a set of the goals.
        self.search.with_bfs(&goals, History::Forget, |marks| {
            self.search.with_bfs(&[layout.tile(group[0].hub)], History::Forget, |bfs| {
                self.search.flood(bfs, |tiles, depth, _| {
                    effort += tiles.len();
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
        })?;
        Ok(effort)
    }
}
