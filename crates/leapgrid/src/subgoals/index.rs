//! The route index: a contraction hierarchy of the subgoal graph (Uras and Koenig, "Understanding
//! Subgoal Graphs by Augmenting Contraction Hierarchies", 2018).
//!
//! A query first tries the straight line. Otherwise it links both ends to the corners around them,
//! searches the hierarchy, and draws straight lines between the corners of the path.
//!
//! Building has a budget of work, and not of time, so a map is indexed on every machine or on none.

use super::corners::Corners;
use super::drawing::{Chains, Drawing};
use super::objective::{Objective, Point};
use crate::geometry::line;
use crate::graph::{Budget, Hierarchy, Leg, UpwardSearch};
use crate::grid::Cell;
use crate::terrain::{Buffer, Terrain};
use crate::{Result, memory};

/// The largest map that is indexed. A [`Point`] and an [`Objective`]'s weights rely on these.
const MOST_SIDE: usize = 1 << 16;
const MOST_CELLS: u64 = 1 << 28;

/// Work is counted in edges that a witness search looks at, which take 2 to 4 ns each. These are the
/// shares of the steps before the contraction.
const WORK_PER_WORD: u64 = 20;
const WORK_PER_CORNER: u64 = 60;
const WORK_PER_EDGE: u64 = 10;
const WORK_PER_SCAN_STEP: u64 = 2;

/// A low estimate of the contraction's work, for each corner and for each edge beyond those of a
/// tree. A build that could not afford even this is given up before it begins to contract.
const LEAST_WORK_PER_CORNER: u64 = 50;
const LEAST_WORK_PER_CYCLE: u64 = 400;

/// The most work that is spent on a map: so much for each cell of ground, and so much more.
const WORK_PER_CELL: u64 = 150;
const WORK_ON_ANY_MAP: u64 = 16_000_000;

const WITNESS_EXPANSIONS: usize = 200;

pub(crate) struct RouteIndex {
    objective: Objective,
    corners: Corners,
    hierarchy: Hierarchy<u64>,
    /// Each corner's rank in the hierarchy.
    ranks: Vec<u32>,
    /// Where each rank's corner is.
    points: Vec<Point>,
    chains: Chains,
}

/// The buffers of a query.
#[derive(Default)]
struct Query {
    search: UpwardSearch<u64>,
    /// For each end, the ranks of the corners around it, and their distances.
    sources: [Vec<(u32, u64)>; 2],
    /// The legs of the path that are still to be drawn, the last one first.
    legs: Vec<Leg>,
}

impl Buffer for Query {}

impl RouteIndex {
    /// Indexes a terrain, unless that takes more than `most_work`, or more than its size warrants.
    pub fn build(terrain: &Terrain, objective: Objective, most_work: u64) -> Result<Option<Self>> {
        let (rows, cols) = (terrain.rows(), terrain.cols());
        if rows.max(cols) > MOST_SIDE || rows as u64 * cols as u64 > MOST_CELLS {
            return Ok(None);
        }
        let mut work = WORK_PER_WORD * terrain.ground().words().len() as u64;
        let warranted = work + WORK_PER_CELL * terrain.ground_cells() + WORK_ON_ANY_MAP;
        let most_work = most_work.min(warranted);
        if work > most_work {
            return Ok(None);
        }
        let corners = Corners::find(terrain, objective != Objective::Steps)?;
        let count = corners.cells().count();
        let is_affordable = |work: u64, edges: usize| {
            let cycles = (edges as u64).saturating_sub(count);
            work + LEAST_WORK_PER_CORNER * count + LEAST_WORK_PER_CYCLE * cycles <= most_work
        };
        work += WORK_PER_CORNER * count;
        if !is_affordable(work, 0) {
            return Ok(None);
        }

        let points = memory::collect(corners.cells().iter().map(Point::of))?;
        let mut edges = Vec::new();
        for (point, number) in points.iter().zip(0..) {
            terrain.watch().check()?;
            let steps = corners.later_neighbours(point.cell(), terrain.walls(), |other| {
                work += WORK_PER_EDGE;
                memory::push(&mut edges, (number, corners.number(other)))
            })?;
            work += WORK_PER_SCAN_STEP * steps as u64;
            if !is_affordable(work, edges.len()) {
                return Ok(None);
            }
        }

        let octile = objective.octile();
        let apart = |from: u32, to: u32| octile(points[from as usize], points[to as usize]);
        let edges = edges.into_iter().map(|(from, to)| (from, to, apart(from, to)));
        let budget = Budget { witness_expansions: WITNESS_EXPANSIONS, work: most_work - work };
        let hierarchy = Hierarchy::build(points.len(), edges, apart, budget, terrain.watch())?;
        let Some(hierarchy) = hierarchy else { return Ok(None) };
        let ranks = hierarchy.ranks()?;
        let in_order = hierarchy.order().iter().map(|&corner| points[corner as usize]);
        let points = memory::collect(in_order)?;
        let chains = Chains::new(&hierarchy, &points, objective)?;
        Ok(Some(Self { objective, corners, hierarchy, ranks, points, chains }))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.corners.bytes()
            + self.hierarchy.bytes()
            + self.chains.bytes()
            + size_of_val(&self.ranks[..])
            + size_of_val(&self.points[..])
    }

    /// The fewest moves between two cells of the map. The objective must not be length.
    pub fn moves(&self, terrain: &Terrain, from: Cell, to: Cell) -> Result<Option<usize>> {
        self.find(terrain, from, to, |weight, _| Ok(self.objective.whole_steps(weight)))
    }

    /// The least length between two cells of the map. The objective must not be moves.
    pub fn length(&self, terrain: &Terrain, from: Cell, to: Cell) -> Result<Option<f64>> {
        self.find(terrain, from, to, |weight, _| Ok(self.objective.length(weight)))
    }

    /// The cells of a best route between two cells of the map, and its [`length`](Self::length).
    pub fn path(
        &self,
        terrain: &Terrain,
        from: Cell,
        to: Cell,
    ) -> Result<Option<(Vec<Cell>, f64)>> {
        self.find(terrain, from, to, |weight, query| {
            let moves = self.objective.whole_steps(weight);
            let mut drawing = Drawing::new(from, moves, self.objective)?;
            if let Some(query) = query {
                self.draw_corners(query, &mut drawing)?;
            }
            drawing.line_to(to);
            Ok((drawing.cells, self.objective.length(weight)))
        })
    }

    /// Draws the route that a search has just found, as far as its last corner.
    fn draw_corners(&self, query: &mut Query, drawing: &mut Drawing) -> Result<()> {
        let Query { search, legs, .. } = query;
        drawing.line_to(self.points[search.legs(legs)? as usize].cell());
        while let Some(mut leg) = legs.pop() {
            while !drawing.follow(&self.chains, leg) {
                let Some([first, second]) = self.hierarchy.split(leg) else {
                    drawing.line_to(self.points[leg.end as usize].cell());
                    break;
                };
                memory::push(legs, second)?;
                leg = first;
            }
        }
        Ok(())
    }

    /// If there is a route, calls `read` with its weight, and with the search that found it unless
    /// it is the straight line. `terrain` only lends its buffers and its watch.
    fn find<T>(
        &self,
        terrain: &Terrain,
        from: Cell,
        to: Cell,
        read: impl FnOnce(u64, Option<&mut Query>) -> Result<T>,
    ) -> Result<Option<T>> {
        terrain.ground().check_cell(from)?;
        terrain.ground().check_cell(to)?;
        terrain.watch().check()?;
        if !self.corners.is_ground(from) || !self.corners.is_ground(to) {
            return Ok(None);
        }
        if self.is_line_open(from, to) {
            return read(self.objective.octile()(Point::of(from), Point::of(to)), None).map(Some);
        }
        let mut query = terrain.pool().take::<Query>().unwrap_or_default();
        let weight = self.search(&mut query, [from, to].map(Point::of))?;
        let answer = weight.map(|weight| read(weight, Some(&mut query))).transpose()?;
        terrain.pool().put(query);
        Ok(answer)
    }

    fn is_line_open(&self, from: Cell, to: Cell) -> bool {
        let mut at = from;
        line(from, to, self.objective.moves_between(from, to))
            .all(|next| self.corners.is_open(std::mem::replace(&mut at, next), next))
    }

    /// The weight of the best route that passes a corner.
    fn search(&self, query: &mut Query, ends: [Point; 2]) -> Result<Option<u64>> {
        let octile = self.objective.octile();
        for (sources, end) in query.sources.iter_mut().zip(ends) {
            sources.clear();
            self.corners.first_corners(end.cell(), |corner| {
                let rank = self.ranks[self.corners.number(corner) as usize];
                memory::push(sources, (rank, octile(end, Point::of(corner))))
            })?;
        }
        let estimate = |side: usize, rank: u32| octile(self.points[rank as usize], ends[1 - side]);
        query.search.distance(&self.hierarchy, [&query.sources[0], &query.sources[1]], estimate)
    }
}
