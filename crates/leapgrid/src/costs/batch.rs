//! Batches of least-cost queries, answered by A* in parallel.
//!
//! Queries with a common start or goal share one search. A sample of the other searches runs first,
//! and its cost decides how many ALT landmarks are worth computing for the rest. Landmarks do not
//! change any cost.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::astar;
use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::{Endpoints, Heuristic};
use super::landmarks::Landmarks;
use super::many_to_one::{CostQuery, Reader, answers};
use super::route::CostRoute;
use super::search::CostSearch;
use super::values::INF;
use crate::grid::{Cell, Place};
use crate::{Error, Result, memory, parallel};

/// From this many queries with a common start, one search from it beats a search for each.
const FEWEST_TO_SHARE_A_START: usize = 8;

/// One search in this many is in the sample that estimates the cost of the rest.
const SAMPLE: usize = 24;

/// A landmark costs one search of the whole map. One is computed for each this many such searches
/// that the batch is expected to cost.
const FIELDS_FOR_A_LANDMARK: usize = 6;

impl CostSearch {
    /// The cost of the [`route`](Self::route) for each pair of start and goal, in order.
    ///
    /// # Complexity
    ///
    /// At most a route's search for each pair, spread over the threads of rayon's current pool.
    /// Many pairs with a common start or goal share a search. On a map of up to four million cells,
    /// a long batch first makes a few fields to guide its searches, which take 32 bytes a cell.
    ///
    /// ```
    /// use leapgrid::{Cell, Costs, Mask, Reach, Terrain};
    ///
    /// let road = Terrain::new(Mask::from_fn(1, 8, |cell| cell.col != 5)?, None)?;
    /// let search = road.cost_search(&Costs::uniform(0.5)?, Reach::default())?;
    /// let pairs = [(Cell::new(0, 0), Cell::new(0, 4)), (Cell::new(0, 0), Cell::new(0, 7))];
    /// assert_eq!(search.batch_costs(&pairs)?, [Some(2.0), None]);
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn batch_costs(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<f64>>> {
        if let Some(index) = self.route_index() {
            return index.batch_costs(pairs);
        }
        self.batch(pairs, None, |cost, _| Ok(cost), |table, _, to| Ok(table.get(to)))
    }

    /// The [`route`](Self::route) for each pair of start and goal, in order, found in the same way
    /// as [`batch_costs`](Self::batch_costs). Pairs with a common goal may get another route of the
    /// same cost.
    pub fn batch_routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<CostRoute>>> {
        if let Some(index) = self.route_index() {
            return index.batch_routes(pairs);
        }
        self.routes_with_landmarks(pairs, None)
    }

    /// As [`batch_routes`](Self::batch_routes), with the given number of landmarks. `None` uses as
    /// many as pay for themselves.
    pub(crate) fn routes_with_landmarks(
        &self,
        pairs: &[(Cell, Cell)],
        landmarks: Option<usize>,
    ) -> Result<Vec<Option<CostRoute>>> {
        self.batch(pairs, landmarks, CostRoute::read, |table, from, to| {
            CostRoute::trace(&self.graph, table, from, to, |cell| cell == to)
        })
    }

    fn batch<T: Send>(
        &self,
        pairs: &[(Cell, Cell)],
        landmarks: Option<usize>,
        read_shared: Reader<T>,
        read: impl Fn(&DistanceTable, &Endpoints, Cell) -> Result<T> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let graph = &self.graph;
        let mut all = self.begin_batch(pairs, read_shared)?;
        all.sort_unstable_by_key(|query| (query.answer.is_some(), query.from, query.position));
        let unanswered = all.partition_point(|query| query.answer.is_none());
        let queries = &mut all[..unanswered];
        let ends = memory::collect(queries.iter().flat_map(|query| [query.to, query.from]))?;

        let mut sample = Vec::new();
        let mut rest = Vec::new();
        for (nth, group) in groups(queries).enumerate() {
            memory::push(if nth % SAMPLE == 0 { &mut sample } else { &mut rest }, group)?;
        }
        let effort = AtomicUsize::new(0);
        parallel::for_each(&mut sample, |_, group| {
            effort.fetch_add(answer(graph, None, group, &read)?, Relaxed);
            Ok(())
        })?;
        let effort = effort.into_inner();
        let count = match landmarks {
            Some(count) => count,
            None => landmarks_worth(graph, effort / sample.len().max(1) * rest.len())?,
        };
        let landmarks = match select_landmarks(graph, &ends, count) {
            // A batch can do without landmarks that there was no memory for.
            Err(Error::OutOfMemory { .. }) => None,
            selected => selected?,
        };
        parallel::for_each(&mut rest, |_, group| {
            answer(graph, landmarks.as_ref(), group, &read).map(drop)
        })?;

        answers(all)
    }
}

/// Splits queries, which must be sorted by start, into the groups that each share one search.
fn groups<T>(queries: &mut [CostQuery<T>]) -> impl Iterator<Item = &mut [CostQuery<T>]> {
    queries.chunk_by_mut(|a, b| a.from == b.from).flat_map(|same| {
        let size = if same.len() < FEWEST_TO_SHARE_A_START { 1 } else { same.len() };
        same.chunks_mut(size)
    })
}

/// Answers queries that have the same start, and returns how many tiles the search reached.
fn answer<T>(
    graph: &Graph,
    landmarks: Option<&Landmarks>,
    group: &mut [CostQuery<T>],
    read: impl Fn(&DistanceTable, &Endpoints, Cell) -> Result<T>,
) -> Result<usize> {
    let start = group[0].from;
    let goals = group.iter().map(|query| query.to);
    let goals = goals.filter(|&to| landmarks.is_none_or(|known| !known.are_apart(start, to)));
    let to = Endpoints::new(graph, &Place::from(memory::collect(goals)?))?;
    let from = Endpoints::new(graph, &start.into())?;
    let heuristic = match group {
        [only] => Heuristic::at(graph, &to, 0.0).with_landmarks(landmarks, only.to),
        _ => Heuristic::at_every(graph, &to),
    };
    astar::search(graph, &from, heuristic, |table, _| {
        for query in group.iter_mut().filter(|query| table.get(query.to) < INF) {
            query.answer = Some(Some(read(table, &from, query.to)?));
        }
        graph.terrain.watch().count(group.len() as u64)?;
        Ok(table.blocks.len())
    })
}

/// How many landmarks to make for searches that would otherwise reach `effort` tiles.
fn landmarks_worth(graph: &Graph, effort: usize) -> Result<usize> {
    // Rule out small batches first, since counting the ground's tiles scans the whole map.
    if !Landmarks::suit(graph) || effort < graph.layout.len() {
        return Ok(0);
    }
    let field = graph.terrain.ground_tiles()?.iter().filter(|&&ground| ground != 0).count();
    Ok((effort / (FIELDS_FOR_A_LANDMARK * field)).min(Landmarks::MOST))
}

/// Chooses `count` landmarks among `ends` by farthest-point selection, and computes their
/// distances.
fn select_landmarks(graph: &Graph, ends: &[Cell], count: usize) -> Result<Option<Landmarks>> {
    let Some(&(mut next)) = ends.first().filter(|_| count > 0) else { return Ok(None) };
    let mut landmarks = Landmarks::new(graph.layout)?;
    for number in 0..count {
        let from = Endpoints::new(graph, &next.into())?;
        let heuristic = Heuristic::everywhere(INF);
        astar::search(graph, &from, heuristic, |table, _| {
            landmarks.record(number, table);
            Ok(())
        })?;
        let nearest =
            |cell| landmarks.of(cell)[..=number].iter().map(|total| total.to_bits()).min();
        next = ends.iter().copied().max_by_key(|&cell| nearest(cell)).unwrap_or(next);
    }
    Ok(Some(landmarks))
}
