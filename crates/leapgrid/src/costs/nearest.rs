//! The cheapest route from each labelled region to any other, by one A* search from each.
//!
//! All share one heuristic: the field from all the regions at once. Up to half way to its nearest
//! neighbour, a search covers only ground that is nearest to its own region. Past that the
//! heuristic is exact, so it follows only the best routes. Together they cover the map about once.
//!
//! A sum of floats depends on the end that it starts from. So that a route costs the same from both
//! of its regions, it is added up from the one whose *turn* comes first. If that is the far one, a
//! second search runs back from it, with the first search's totals as its heuristic.

use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::{Endpoints, Heuristic, margin};
use super::one_to_many::arrivals;
use super::search::CostSearch;
use super::values::INF;
use super::{astar, backtrace};
use crate::grid::{Cell, Tile};
use crate::moves::Regions;
use crate::{Result, memory, parallel};

/// The label of a region's nearest, the cost to it, and the path there.
type Nearest = (usize, f64, Vec<Cell>);

impl CostSearch {
    /// For each region of `labels` in order, its nearest within the cost `limit`. A tie goes to the
    /// lower label. `turns` has each region's turn.
    pub(crate) fn nearest_regions(
        &self,
        labels: &Regions,
        turns: &[usize],
        limit: f64,
    ) -> Result<Vec<Option<Nearest>>> {
        let graph = &self.graph;
        let watch = graph.terrain.watch();
        let (tiles, starts) = labels.tiles(watch)?;
        let all = Endpoints::of_tiles(graph.layout, &tiles)?;
        let widest = limit * margin(graph);
        let field = self.field_in_partitions(all.cells().map(|cell| (cell, 0.0)), widest, None)?;
        let to_any = |cell| field.totals.get(cell);
        let heuristic = Heuristic::at(graph, &all, 0.0).guided_by(&to_any, widest);

        watch.stage(labels.count() as u64);
        let mut found = memory::collect((0..labels.count()).map(|_| None))?;
        parallel::for_each(&mut found, |index, nearest| {
            let label = index + 1;
            let own = &Endpoints::of_tiles(graph.layout, &tiles[starts[label]..starts[label + 1]])?;
            *nearest = astar::search(graph, own, heuristic.except(own), |table, goal| {
                let Some(least) = goal.map(|goal| table.get(goal)) else { return Ok(None) };
                Outward { graph, labels, label, own, table, least }.nearest(turns)
            })?
            .filter(|&(_, cost, _)| cost <= limit);
            watch.count(1)
        })?;
        Ok(found)
    }
}

/// A finished search from one region, which has reached another.
struct Outward<'a> {
    graph: &'a Graph,
    labels: &'a Regions,
    label: usize,
    own: &'a Endpoints,
    table: &'a DistanceTable,
    /// The least total in any other region.
    least: f64,
}

impl Outward<'_> {
    fn nearest(&self, turns: &[usize]) -> Result<Option<Nearest>> {
        // Added up from the other end, any region within rounding of the least may be the nearest.
        let rounding = 4.0 * f64::EPSILON * self.graph.cells() as f64;
        let mut tied = arrivals(self.table, self.labels, |label| label != self.label)?;
        tied.retain(|arrival| arrival.cost <= self.least * (1.0 + rounding));
        let is_earlier = |label: usize| turns[label - 1] < turns[self.label - 1];
        let earlier = tied.iter().map(|arrival| arrival.label).filter(|&label| is_earlier(label));
        let inward = self.cheapest_inward(&memory::collect(earlier)?)?;

        let later = tied.iter().filter(|arrival| !is_earlier(arrival.label));
        let outward = later.min_by_key(|arrival| arrival.cost.to_bits()).filter(|arrival| {
            let rank = (arrival.cost, arrival.label);
            inward.as_ref().is_none_or(|&(label, cost, _)| rank < (cost, label))
        });
        let Some(arrival) = outward else { return Ok(inward) };
        let Self { graph, table, own, .. } = *self;
        let mut path =
            backtrace::path_back(graph, table, own, own.bounds(), arrival.cell, &|_| false)?;
        path.reverse();
        Ok(Some((arrival.label, arrival.cost, path)))
    }

    /// The first of the sorted labels `others` that has the least cost to this region.
    fn cheapest_inward(&self, mut others: &[usize]) -> Result<Option<Nearest>> {
        let cost_from = |others| {
            self.search_back(others, |table, _, goal| Ok(goal.map_or(INF, |goal| table.get(goal))))
        };
        if others.len() > 1 {
            // Thousands may be tied, as along a road of cost 0, so they are bisected.
            let least = cost_from(others)?;
            while others.len() > 1 {
                let (low, high) = others.split_at(others.len() / 2);
                others = if cost_from(low)? == least { low } else { high };
            }
        }
        let &[label] = others else { return Ok(None) };
        self.search_back(others, |table, from, goal| {
            let Some(goal) = goal else { return Ok(None) };
            let bounds = self.labels.bounds(label);
            let path = backtrace::path_back(self.graph, table, from, bounds, goal, &|_| false)?;
            Ok(Some((label, table.get(goal), path)))
        })
    }

    /// Searches from the regions with the sorted labels `others` to this one, and calls `read` with
    /// the totals, the starts and the best goal.
    fn search_back<T>(
        &self,
        others: &[usize],
        read: impl FnOnce(&DistanceTable, &Endpoints, Option<Cell>) -> Result<T>,
    ) -> Result<T> {
        let graph = self.graph;
        let reached = self.table.tiles[1..].iter().flat_map(|&index| {
            let parts = self.labels.within(index as usize);
            let parts = parts.filter(|(_, label)| others.binary_search(label).is_ok());
            parts.map(move |(bits, _)| Tile { index: index as usize, bits })
        });
        let from = Endpoints::of_tiles(graph.layout, &memory::collect(reached)?)?;
        let to_own = |cell| self.table.get(cell);
        let limit = self.least * margin(graph);
        let heuristic = Heuristic::at(graph, self.own, 0.0).guided_by(&to_own, limit);
        astar::search(graph, &from, heuristic, |table, goal| read(table, &from, goal))
    }
}
