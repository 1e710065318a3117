//! Least-cost routes from many starts to one goal, by a single search from the goal.
//!
//! The routes and their costs are then read from a `route_dag`. A start is left to a search of its
//! own if a sample shows that to be quicker, if the shared search does not reach it within its
//! budget, or if its best route has a cost so small that it is lost in rounding. Moves must be
//! symmetric.

use rustc_hash::FxHashMap;

use super::dag_builder::DagBuilder;
use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::{Endpoints, Heuristic, margin};
use super::route_dag::RouteDag;
use super::search::CostSearch;
use super::values::INF;
use super::{astar, backtrace};
use crate::geometry::{Metric, Shadowcaster};
use crate::grid::{Cell, Place};
use crate::moves::for_each;
use crate::{Result, memory};

/// Fewer starts than this never share a search.
const FEWEST_TO_SHARE_A_GOAL: usize = 8;

/// At most this many starts are searched from first, to estimate what a search for each would cost.
const SAMPLE: usize = 3;

/// A shared search and its graph of routes cost about this many fields over the same area.
const FIELDS_TO_SHARE: u64 = 5;

/// How many starts one thread reads routes for at a time.
const STARTS_AT_A_TIME: usize = 512;

/// The tiles that a shared search may reach, however near its starts are.
const LEAST_BUDGET: u64 = 256;

/// One pair of a batch.
pub(super) struct CostQuery<T> {
    pub from: Cell,
    pub to: Cell,
    pub position: usize,
    /// `None` until it is answered, and then `Some(None)` if it has no route.
    pub answer: Option<Option<T>>,
}

/// Makes an answer from a route's cost, and a function that traces its path.
pub(super) type Reader<T> = fn(f64, &dyn Fn() -> Result<Vec<Cell>>) -> Result<T>;

/// The answers to `queries`, in their positions.
pub(super) fn answers<T>(mut queries: Vec<CostQuery<T>>) -> Result<Vec<Option<T>>> {
    queries.sort_unstable_by_key(|query| query.position);
    memory::collect(queries.into_iter().map(|query| query.answer.flatten()))
}

impl CostSearch {
    /// Starts a batch: makes a query of each pair, and answers those that share a search from their
    /// goal, or that have an end that cannot be stood on. The queries may be in any order.
    pub(super) fn begin_batch<T: Send>(
        &self,
        pairs: &[(Cell, Cell)],
        read: Reader<T>,
    ) -> Result<Vec<CostQuery<T>>> {
        let graph = &self.graph;
        let terrain = &graph.terrain;
        let mut ends = pairs.iter().flat_map(|&(from, to)| [from, to]);
        ends.try_for_each(|cell| terrain.ground().check_cell(cell))?;
        let query = |(position, &(from, to))| {
            let answer = (!graph.can_stand(from) || !graph.can_stand(to)).then_some(None);
            CostQuery { from, to, position, answer }
        };
        let mut queries = memory::collect(pairs.iter().enumerate().map(query))?;
        terrain.watch().stage(queries.iter().filter(|query| query.answer.is_none()).count() as u64);
        if queries.len() < FEWEST_TO_SHARE_A_GOAL {
            return Ok(queries);
        }

        // How often each cell is a start, and how often a goal.
        let mut uses = FxHashMap::<Cell, [usize; 2]>::default();
        for (end, cell) in pairs.iter().flat_map(|&(from, to)| [(0, from), (1, to)]) {
            memory::reserve_entry(&mut uses)?;
            uses.entry(cell).or_default()[end] += 1;
        }
        // Sharing a start is cheaper than sharing a goal, but avoided cells rule it out.
        let shares_goal = |query: &&mut CostQuery<T>| {
            let with_start = if self.avoided.is_some() { 0 } else { uses[&query.from][0] };
            query.answer.is_none()
                && uses[&query.to][1] >= FEWEST_TO_SHARE_A_GOAL.max(2 * with_start)
        };
        let mut sharing = memory::collect(queries.iter_mut().filter(shares_goal))?;
        sharing.sort_unstable_by_key(|query| (query.to, z_order(query.from)));
        let groups = sharing.chunk_by_mut(|a, b| a.to == b.to);
        let mut groups =
            memory::collect(groups.filter(|group| group.len() >= FEWEST_TO_SHARE_A_GOAL))?;
        for_each(terrain, &mut groups, |group| {
            let goal = Endpoints::new(graph, &group[0].to.into())?;
            if self.sample(&goal, group, read)? {
                self.with_passable(&[&goal], |passable| {
                    SharedGoal { graph, passable }.answer(&goal, group, read)
                })?;
            }
            let answered = group.iter().filter(|query| query.answer.is_some());
            terrain.watch().count(answered.count() as u64)
        })?;
        Ok(queries)
    }

    /// Answers a few of a group by searches of their own, and returns whether the rest would cost
    /// more that way than by a shared search.
    fn sample<T>(
        &self,
        goal: &Endpoints,
        group: &mut [&mut CostQuery<T>],
        read: Reader<T>,
    ) -> Result<bool> {
        let graph = &self.graph;
        let distances =
            group.iter().map(|query| Metric::Chebyshev.key_between(query.from, query.to));
        let side = distances.max().unwrap_or(0) / 4 + 1;
        let shared = FIELDS_TO_SHARE * side.pow(2).min(graph.layout.len() as u64);
        let count = group.len();
        let mut tiles = 0;
        for nth in 0..SAMPLE {
            let query = &mut group[(2 * nth + 1) * count / (2 * SAMPLE)];
            let from = Endpoints::new(graph, &query.from.into())?;
            query.answer = Some(self.search_between(&from, goal, |table, found| {
                tiles += table.tiles.len() as u64;
                let answer = |to| read(table.get(to), &|| backtrace::path(graph, table, &from, to));
                found.map(answer).transpose()
            })?);
            if tiles * count as u64 >= shared * SAMPLE as u64 {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A cell's position along the Z-order curve, on which most neighbours are close together.
fn z_order(cell: Cell) -> u64 {
    let spread = |at: usize| {
        let masks =
            [0xffff_0000_ffff, 0xff_00ff_00ff_00ff, u64::MAX / 17, u64::MAX / 5, u64::MAX / 3];
        masks
            .iter()
            .zip([16, 8, 4, 2, 1])
            .fold(at as u64, |bits, (mask, by)| (bits | bits << by) & mask)
    };
    spread(cell.row) << 1 | spread(cell.col)
}

struct SharedGoal<'a> {
    graph: &'a Graph,
    /// The ground that is not avoided, as a plane of tiles, if any is.
    passable: Option<&'a [u64]>,
}

impl SharedGoal<'_> {
    fn answer<T: Send>(
        &self,
        goal: &Endpoints,
        group: &mut [&mut CostQuery<T>],
        read: Reader<T>,
    ) -> Result<()> {
        let graph = self.graph;
        let mut waiting = Vec::new();
        for query in group.iter_mut().filter(|query| query.answer.is_none()) {
            if self.is_shut_in(query.from)? {
                query.answer = Some(None);
            } else {
                memory::push(&mut waiting, &mut **query)?;
            }
        }
        let Some(goal_cell) = waiting.first().map(|query| query.to) else { return Ok(()) };
        let starts = memory::collect(waiting.iter().map(|query| query.from))?;
        let (dag, outcomes) = self.search(goal, goal_cell, &starts)?;

        let mut found = Vec::new();
        for (query, outcome) in waiting.into_iter().zip(outcomes) {
            match outcome {
                Outcome::Node(number) => memory::push(&mut found, (number, query))?,
                Outcome::NoRoute => query.answer = Some(None),
                Outcome::Unknown => {}
            }
        }
        let mut parts = memory::collect(found.chunks_mut(STARTS_AT_A_TIME))?;
        for_each(&graph.terrain, &mut parts, |part| {
            let costs = dag.costs(graph, &memory::collect(part.iter().map(|start| start.0))?)?;
            for ((number, query), cost) in part.iter_mut().zip(costs) {
                let answer = (cost < INF).then(|| read(cost, &|| dag.path(*number)));
                query.answer = Some(answer.transpose()?);
            }
            Ok(())
        })
    }

    /// Searches from the goal until all `starts` are settled. One that cannot be reached would make
    /// it flood the map, so it has a budget: about what a search for each start would cost.
    fn search(
        &self,
        goal: &Endpoints,
        goal_cell: Cell,
        starts: &[Cell],
    ) -> Result<(RouteDag, Vec<Outcome>)> {
        let graph = self.graph;
        let margin = margin(graph);
        let tiles_to =
            |&start: &Cell| (Metric::Chebyshev.key_between(start, goal_cell) / 8 + 2).pow(2);
        let budget = starts.iter().map(tiles_to).fold(LEAST_BUDGET, u64::saturating_add);
        let all = Endpoints::new(graph, &Place::from(memory::copy(starts)?))?;
        let mut heuristic = Heuristic::at_every(graph, &all);
        heuristic.passable = self.passable;

        let mut reached = 0;
        let limit = std::cell::Cell::new(INF);
        let mut tighten = |heuristic: &mut Heuristic, table: &DistanceTable| {
            while reached < starts.len() && self.total(table, starts[reached])? < INF {
                reached += 1;
            }
            if reached == starts.len() || table.tiles.len() as u64 > budget {
                limit.set(limit.get().min(greatest(&self.totals(table, starts)?) * margin));
                heuristic.limit = limit.get();
            }
            Ok(())
        };
        astar::search_until(graph, goal, heuristic, &mut tighten, |table, _| {
            let totals = self.totals(table, starts)?;
            let most = greatest(&totals).min(limit.get());
            let mut outcomes = Vec::new();
            let Some(mut builder) = DagBuilder::new(graph, table, goal_cell, most)? else {
                return Ok((RouteDag::new(goal_cell), outcomes));
            };
            for (&start, &total) in starts.iter().zip(&totals) {
                let outcome = match total {
                    _ if total * margin > limit.get() => Outcome::Unknown,
                    INF => Outcome::NoRoute,
                    _ => builder.add(start, total)?.map_or(Outcome::Unknown, Outcome::Node),
                };
                memory::push(&mut outcomes, outcome)?;
            }
            Ok((builder.dag, outcomes))
        })
    }

    fn is_avoided(&self, cell: Cell) -> bool {
        let tile = self.graph.layout.tile(cell);
        self.passable.is_some_and(|passable| passable[tile.index] & tile.bits == 0)
    }

    /// Whether `start` is avoided, and so is every cell that it could move to.
    fn is_shut_in(&self, start: Cell) -> Result<bool> {
        let mut is_shut_in = self.is_avoided(start);
        if is_shut_in {
            self.graph.moves(start, &mut Shadowcaster::default(), |to| {
                is_shut_in &= self.is_avoided(to);
                Ok(())
            })?;
        }
        Ok(is_shut_in)
    }

    /// The total of `start`. The search does not enter one that is avoided, so that takes the best
    /// of its moves.
    fn total(&self, table: &DistanceTable, start: Cell) -> Result<f64> {
        let mut total = table.get(start);
        if self.is_avoided(start) {
            self.graph.moves(start, &mut Shadowcaster::default(), |to| {
                total = total.min(table.get(to) + self.graph.move_cost(start, to));
                Ok(())
            })?;
        }
        Ok(total)
    }

    fn totals(&self, table: &DistanceTable, starts: &[Cell]) -> Result<Vec<f64>> {
        let mut totals = Vec::new();
        for &start in starts {
            memory::push(&mut totals, self.total(table, start)?)?;
        }
        Ok(totals)
    }
}

/// The greatest of `totals` that is finite, or 0.
fn greatest(totals: &[f64]) -> f64 {
    totals.iter().copied().filter(|&total| total < INF).fold(0.0, f64::max)
}

/// What a shared search found out about a start.
enum Outcome {
    /// Its number in the graph of best routes.
    Node(u32),
    NoRoute,
    Unknown,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Costs, Kind, Reach, Terrain};

    /// Other tests hold the answers to the naive model, but would pass if nothing were shared.
    #[test]
    fn many_starts_share_a_search_with_or_without_free_ground_and_avoided_cells() {
        let land = Terrain::from_fn(60, 60, |_| Kind::Ground).unwrap();
        let starts = Vec::from_iter((0..100).map(|nth| Cell::new(nth / 10 * 6, nth % 10 * 6)));
        let pairs = Vec::from_iter(starts.iter().map(|&start| (start, Cell::new(31, 31))));
        let classes = Vec::from_iter((0..3600).map(|at| ((at / 300 + at % 60 / 7) % 3) as u8));
        for least in [0.0, 1.0] {
            let costs = Costs::from_classes(60, 60, classes.clone(), &[least, 2.0, 9.0]).unwrap();
            let search = || land.cost_search(&costs, Reach::euclidean(1.5).unwrap()).unwrap();
            for search in [search(), search().avoiding(starts.clone()).unwrap().0] {
                let queries = search.begin_batch(&pairs, |cost, _| Ok(cost)).unwrap();
                assert!(queries.iter().all(|query| matches!(query.answer, Some(Some(_)))));
            }
        }
    }
}
