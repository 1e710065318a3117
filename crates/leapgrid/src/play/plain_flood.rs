//! A search over poses, one at a time: breadth-first in a side view, and Dijkstra's algorithm where
//! there are costs.
//!
//! In a side view it uses dominance pruning. A pose is dropped if its cell was reached no later
//! with as much of a jump left, which leaves a few poses for each cell. Backwards, a pose stands for
//! the least jump that is enough, so the lesser pose dominates.

use super::board::Board;
use super::flood::{Extent, Flood};
use super::pose::{Heading, Pose, Step};
use crate::graph::MinHeap;
use crate::grid::{Cell, Mask};
use crate::{Error, Result, memory};

/// Stands for no visit, so that a table of zeros is empty.
const NONE: u32 = 0;

#[derive(Clone, Copy)]
struct Visit {
    pose: Pose,
    distance: f64,
    parent: u32,
    /// The visit before it to the same cell.
    earlier: u32,
    is_portal: bool,
}

pub(super) struct PlainFlood<'a> {
    board: &'a Board,
    /// The gates and the goal.
    stops: Mask,
    /// Whether a forward run must come to every pose, and not only to the dominant ones.
    is_exhaustive: bool,
    /// For each cell in reading order, its latest visit.
    latest: Vec<u32>,
    /// In the order made, after a placeholder for [`NONE`]. Without costs this is the queue.
    visits: Vec<Visit>,
    heap: MinHeap,
}

impl<'a> PlainFlood<'a> {
    pub fn new(board: &'a Board, stops: Mask, is_exhaustive: bool) -> Result<Self> {
        let latest = memory::zeroed(stops.rows() * stops.cols())?;
        Ok(Self {
            board,
            stops,
            is_exhaustive,
            latest,
            visits: Vec::new(),
            heap: MinHeap::default(),
        })
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> usize {
        cell.row * self.stops.cols() + cell.col
    }

    /// The visits to `cell`, latest first.
    #[inline(always)]
    fn visits_at(&self, cell: Cell) -> impl Iterator<Item = &Visit> {
        let visit = |number: u32| (number != NONE).then(|| &self.visits[number as usize]);
        std::iter::successors(visit(self.latest[self.index(cell)]), move |last| visit(last.earlier))
    }

    /// Records a step from the visit `parent`, unless an earlier visit is as good.
    #[inline(always)]
    fn offer(&mut self, step: Step, distance: f64, parent: u32, extent: Extent) -> Result<()> {
        let is_as_good = |known: &Visit| {
            known.distance <= distance
                && match extent.heading {
                    Heading::Forward if self.is_exhaustive => known.pose == step.to,
                    Heading::Forward => known.pose.dominates(step.to),
                    Heading::Backward => step.to.dominates(known.pose),
                }
        };
        if distance > extent.limit || self.visits_at(step.to.cell).any(is_as_good) {
            return Ok(());
        }
        let number =
            i32::try_from(self.visits.len()).map_err(|_| Error::TooMany { what: "states" })? as u32;
        let index = self.index(step.to.cell);
        let earlier = std::mem::replace(&mut self.latest[index], number);
        memory::push(
            &mut self.visits,
            Visit { pose: step.to, distance, parent, earlier, is_portal: step.is_portal },
        )?;
        if self.board.costs.is_some() { self.heap.push(distance, number.into()) } else { Ok(()) }
    }

    /// The visit to expand after the one numbered `last`.
    #[inline(always)]
    fn next_after(&mut self, last: u32) -> Option<u32> {
        if self.board.costs.is_none() {
            return Some(last + 1).filter(|&next| (next as usize) < self.visits.len());
        }
        // With costs a cell has one pose, so a visit is outdated once there is a later one.
        loop {
            let number = self.heap.pop(f64::INFINITY)?.1 as u32;
            if self.latest[self.index(self.visits[number as usize].pose.cell)] == number {
                return Some(number);
            }
        }
    }

    fn clear(&mut self) {
        for visit in self.visits.iter().skip(1) {
            let index = self.index(visit.pose.cell);
            self.latest[index] = NONE;
        }
        self.heap.clear();
        self.visits.clear();
        let pose = Pose::at(Cell::default());
        self.visits.push(Visit {
            pose,
            distance: 0.0,
            parent: NONE,
            earlier: NONE,
            is_portal: false,
        });
    }
}

impl Flood for PlainFlood<'_> {
    fn run(&mut self, seeds: &[Step], extent: Extent) -> Result<Vec<(Pose, f64)>> {
        self.clear();
        let board = self.board;
        seeds.iter().try_for_each(|&seed| self.offer(seed, seed.cost, NONE, extent))?;
        let mut is_used =
            memory::zeroed::<bool>(board.portals.as_ref().map_or(0, |all| all.count()))?;
        let mut stopped = Vec::new();
        let mut number = NONE;
        while let Some(next) = self.next_after(number) {
            number = next;
            if number % 256 == 1 {
                board.terrain().watch().check()?;
            }
            let Visit { pose, distance, .. } = self.visits[number as usize];
            if self.stops.contains(pose.cell) {
                memory::push(&mut stopped, (pose, distance))?;
                if extent.ends_at_goal && !board.gate_cells.contains(pose.cell) {
                    break;
                }
                continue;
            }
            let mut outcome = Ok(());
            board.walks(
                pose,
                extent.heading,
                &|_| true,
                #[inline(always)]
                |step| {
                    if let Err(error) = self.offer(step, distance + step.cost, number, extent) {
                        outcome = Err(error);
                    }
                },
            );
            let is_first_use = |portal: usize| !std::mem::replace(&mut is_used[portal], true);
            board.portal_steps(pose, extent.heading, is_first_use, |step| {
                if let Err(error) = self.offer(step, distance + step.cost, number, extent) {
                    outcome = Err(error);
                }
            });
            outcome?;
        }
        Ok(stopped)
    }

    fn nearest_at(&self, cell: Cell) -> Option<(Pose, f64)> {
        let nearest =
            self.visits_at(cell).reduce(|a, b| if b.distance <= a.distance { b } else { a })?;
        Some((nearest.pose, nearest.distance))
    }

    fn reached(&self) -> Result<Mask> {
        let mut reached = Mask::new(self.stops.rows(), self.stops.cols())?;
        let mut first_visits = self.visits.iter().skip(1).filter(|visit| visit.earlier == NONE);
        first_visits.try_for_each(|visit| reached.insert(visit.pose.cell))?;
        Ok(reached)
    }

    fn trace(&self, to: Pose) -> Result<Vec<Step>> {
        let last = self.visits_at(to.cell).find(|visit| visit.pose == to);
        let before =
            |visit: &&Visit| (visit.parent != NONE).then(|| &self.visits[visit.parent as usize]);
        let step = |visit: &Visit| Step { to: visit.pose, cost: 0.0, is_portal: visit.is_portal };
        let mut steps = memory::collect(std::iter::successors(last, before).map(step))?;
        steps.reverse();
        Ok(steps)
    }
}
