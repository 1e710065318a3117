//! A parallel least-cost search of the whole map, by domain decomposition.
//!
//! The map is cut into squares of 128×128 cells, and each thread owns a *partition*: some of the
//! squares, with their totals and an open list. In each round, every thread expands its best tiles,
//! and then the totals offered across the squares' borders are exchanged. The search is
//! label-correcting, so the result does not depend on the number of threads. A thin frontier leaves
//! little to do in parallel.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::astar::{BETWEEN_CHECKS, advance, seed};
use super::graph::Graph;
use super::heuristic::Heuristic;
use super::search_state::{SQUARE_SIDE, SearchState};
use super::totals::{Summary, Totals, owner};
use crate::grid::Cell;
use crate::{Result, memory, parallel};

/// The tiles that a thread expands between two checks of whether the round is over.
const SLICE: usize = 32;

/// With fewer queued tiles than this in all, a round would end before another thread woke, so it
/// runs on one.
const WORTH_THREADS: usize = 16;

/// How many threads a search of the whole map can keep busy.
pub(super) fn useful_threads(graph: &Graph) -> usize {
    match graph.cells().isqrt() as usize / (2 * SQUARE_SIDE) {
        most if most < 2 || !graph.is_swept() => 1,
        most => most.min(rayon::current_num_threads()),
    }
}

/// One thread's part of a search. The alignment prevents false sharing.
#[repr(align(128))]
struct Partition {
    state: SearchState,
    inbox: Vec<(Cell, f64)>,
    is_busy: bool,
    /// How many of the table's tiles have been reported as progress.
    counted: usize,
    /// The summary of its totals, which is filled in once the search is over.
    summary: Summary,
}

impl Partition {
    /// Relaxes the inbox, and then expands tiles until the `budget` is spent, the open list is
    /// empty, or another thread ends the round.
    fn work(
        &mut self,
        graph: &Graph,
        mut heuristic: Heuristic,
        budget: usize,
        is_over: &AtomicBool,
    ) -> Result<()> {
        for (cell, total) in self.inbox.drain(..) {
            self.state.relax(graph.is_swept(), &heuristic, cell, total)?;
        }
        for _ in 0..budget.div_ceil(SLICE) {
            self.is_busy = advance(graph, &mut self.state, &mut heuristic, SLICE)?;
            if !self.is_busy || is_over.load(Relaxed) {
                break;
            }
        }
        is_over.store(true, Relaxed);

        let ground = graph.terrain.ground_tiles()?;
        let tiles = &self.state.table.tiles;
        let opened = &tiles[std::mem::replace(&mut self.counted, tiles.len())..];
        let cells = opened.iter().map(|&tile| u64::from(ground[tile as usize].count_ones()));
        graph.terrain.watch().count(cells.sum())
    }
}

/// Computes all totals up to `limit` from `starts`, in `count` partitions.
pub(super) fn everywhere(
    graph: &Graph,
    starts: &mut dyn Iterator<Item = (Cell, f64)>,
    limit: f64,
    count: usize,
) -> Result<Totals> {
    let heuristic = Heuristic::everywhere(limit);
    let partition = |_| {
        let state = SearchState { outbox: (count > 1).then(Vec::new), ..SearchState::new(graph)? };
        Ok(Partition {
            state,
            inbox: Vec::new(),
            is_busy: true,
            counted: 1,
            summary: Summary::EMPTY,
        })
    };
    let mut partitions = (0..count).map(partition).collect::<Result<Vec<_>>>()?;
    seed(graph, starts, |cell, total| {
        partitions[owner(cell, count)].state.relax(graph.is_swept(), &heuristic, cell, total)
    })?;
    let trim = |partition: &mut Partition| {
        partition.summary = Summary::trim(graph, &mut partition.state.table, limit)?;
        Ok(())
    };
    if let [partition] = &mut partitions[..] {
        while partition.is_busy {
            partition.work(graph, heuristic, BETWEEN_CHECKS, &AtomicBool::new(false))?;
        }
        trim(partition)?;
    } else {
        // Enter the thread pool once, so that each round need not wake it.
        rayon::scope(|_| {
            work_in_rounds(graph, heuristic, &mut partitions)?;
            parallel::for_each(&mut partitions, |_, partition| trim(partition))
        })?;
    }
    let summary =
        partitions.iter().fold(Summary::EMPTY, |all, partition| all.merge(partition.summary));
    Ok(Totals {
        tables: partitions.into_iter().map(|partition| partition.state.table).collect(),
        summary,
    })
}

fn work_in_rounds(graph: &Graph, heuristic: Heuristic, partitions: &mut [Partition]) -> Result<()> {
    while partitions.iter().any(|partition| partition.is_busy) {
        let waiting: usize =
            partitions.iter().map(|partition| partition.state.open_list.len()).sum();
        if waiting < WORTH_THREADS {
            let is_over = AtomicBool::new(true);
            partitions
                .iter_mut()
                .try_for_each(|partition| partition.work(graph, heuristic, SLICE, &is_over))?;
        } else {
            // A longer round would run ahead of the offers still to be delivered, and its work
            // would be redone. The first thread to finish ends the round for all, so that none
            // stands idle.
            let budget = waiting.min(BETWEEN_CHECKS);
            let is_over = AtomicBool::new(false);
            parallel::for_each(partitions, |_, partition| {
                partition.work(graph, heuristic, budget, &is_over)
            })?;
        }
        deliver(partitions)?;
    }
    Ok(())
}

/// Moves the offers in every outbox to the inbox of the partition that owns their cell.
fn deliver(partitions: &mut [Partition]) -> Result<()> {
    let count = partitions.len();
    for sender in 0..count {
        let mut outbox = partitions[sender].state.outbox.take().unwrap_or_default();
        for (cell, total) in outbox.drain(..) {
            let receiver = &mut partitions[owner(cell, count)];
            memory::push(&mut receiver.inbox, (cell, total))?;
            receiver.is_busy = true;
        }
        partitions[sender].state.outbox = Some(outbox);
    }
    Ok(())
}
