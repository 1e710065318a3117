//! One-to-many search: the least-cost routes from one place to each of many labelled regions, by a
//! single search in Dijkstra's order.
//!
//! It stops at a cost limit, or once a sample cell of every region is settled. The routes are
//! traced into a shared tree, so that a stretch common to several is traced only once.

use std::collections::HashMap;
use std::iter::successors;

use super::distance_table::DistanceTable;
use super::heuristic::{Endpoints, Heuristic};
use super::lane_order::lane_index_of_bit;
use super::search::CostSearch;
use super::values::INF;
use super::{astar, backtrace};
use crate::grid::{Cell, Place, Tile, set_bits};
use crate::moves::Regions;
use crate::{Result, memory};

impl CostSearch {
    /// Finds the cheapest route from `from` to each region of `labels` that `is_sought`, up to the
    /// cost `limit`. Calls `take` with its label, its cost, and its path from the region back to
    /// `from`. `samples` must hold one cell of each sought region.
    pub(crate) fn one_to_many(
        &self,
        from: &Place,
        labels: &Regions,
        is_sought: &dyn Fn(usize) -> bool,
        samples: &[Cell],
        limit: f64,
        take: &mut dyn FnMut(usize, f64, Vec<Cell>) -> Result<()>,
    ) -> Result<()> {
        let graph = &self.graph;
        let from = Endpoints::new(graph, from)?;
        let bounds = from.bounds();
        astar::search(graph, &from, Heuristic::as_far_as(samples, limit), |table, _| {
            let mut arrivals = arrivals(table, labels, is_sought)?;
            arrivals.retain(|arrival| arrival.cost <= limit);
            // Trace the cheapest first. A path then joins only cheaper ones, and so does not depend
            // on the limit.
            arrivals.sort_unstable_by_key(|arrival| (arrival.cost.to_bits(), arrival.label));
            let mut tree = PathTree::default();
            for Arrival { label, cost, cell } in arrivals {
                let is_known = |cell| tree.places.contains_key(&number(cell));
                let path = backtrace::path_back(graph, table, &from, bounds, cell, &is_known)?;
                take(label, cost, tree.completed(path)?)?;
            }
            Ok(())
        })
    }
}

/// The union of the paths traced so far, as a tree rooted at the start. A new path is traced only
/// until it meets the tree.
#[derive(Default)]
struct PathTree {
    /// Each cell's index in `steps`.
    places: HashMap<u64, usize>,
    /// A cell, and the index of the next cell towards the start.
    steps: Vec<(Cell, Option<usize>)>,
}

fn number(cell: Cell) -> u64 {
    (cell.row as u64) << 32 | cell.col as u64
}

impl PathTree {
    /// Adds `path`, which ends at a start or on the tree, and returns it extended all the way to a
    /// start.
    fn completed(&mut self, mut path: Vec<Cell>) -> Result<Vec<Cell>> {
        // Across zero-cost ground, the path may have met the tree before its last cell.
        let is_known = |&cell: &Cell| self.places.contains_key(&number(cell));
        let fresh = path.iter().position(is_known).unwrap_or(path.len());
        let joint = path.get(fresh).map(|&cell| self.places[&number(cell)]);
        path.truncate(fresh);
        let mut next = joint;
        for &cell in path.iter().rev() {
            memory::reserve_entry(&mut self.places)?;
            self.places.insert(number(cell), self.steps.len());
            memory::push(&mut self.steps, (cell, next))?;
            next = Some(self.steps.len() - 1);
        }
        for place in successors(joint, |&place| self.steps[place].1) {
            memory::push(&mut path, self.steps[place].0)?;
        }
        Ok(path)
    }
}

/// Where a search reached a region: its least total, and its first cell with that total.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub label: usize,
    pub cost: f64,
    pub cell: Cell,
}

/// The arrival at each sought region that was reached, in order of their labels.
pub(super) fn arrivals(
    table: &DistanceTable,
    labels: &Regions,
    is_sought: impl Fn(usize) -> bool,
) -> Result<Vec<Arrival>> {
    let mut arrivals = Vec::new();
    for (block, index) in table.blocks.iter().zip(table.tiles.iter().map(|&t| t as usize)).skip(1) {
        for (bits, label) in labels.within(index).filter(|&(_, label)| is_sought(label)) {
            let mut least = (INF, 0);
            for bit in set_bits(bits) {
                if block[lane_index_of_bit(bit)] < least.0 {
                    least = (block[lane_index_of_bit(bit)], 1 << bit);
                }
            }
            for cell in table.layout.cells(Tile { index, bits: least.1 }) {
                memory::push(&mut arrivals, Arrival { label, cost: least.0, cell })?;
            }
        }
    }
    arrivals.sort_unstable_by_key(|arrival| (arrival.label, arrival.cost.to_bits(), arrival.cell));
    arrivals.dedup_by_key(|arrival| arrival.label);
    Ok(arrivals)
}
