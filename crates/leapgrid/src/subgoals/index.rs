//! The route index: a contraction hierarchy of the subgoal graph (Uras and Koenig, "Understanding
//! Subgoal Graphs by Augmenting Contraction Hierarchies", 2018).
//!
//! A query first tries the straight line. Otherwise it links both ends to the corners around them,
//! searches the hierarchy, and draws straight lines between the corners of the path.
//!
//! Building has a budget of work, and not of time, so a map is indexed on every machine or on none.

use super::corners::Corners;
use super::objective::{Objective, Point};
use crate::geometry::line;
use crate::graph::{Budget, Hierarchy, UpwardSearch};
use crate::grid::Cell;
use crate::terrain::{Buffer, Terrain};
use crate::{Result, memory};

/// The largest map that is indexed. A [`Point`] and an [`Objective`]'s weights rely on these.
const MOST_SIDE: usize = 1 << 16;
const MOST_CELLS: u64 = 1 << 28;

/// Work is counted in edges that a witness search looks at. These are the other steps' shares.
const WORK_PER_WORD: u64 = 10;
const WORK_PER_CORNER: u64 = 40;
const WORK_PER_EDGE: u64 = 10;
const WORK_PER_SCAN_STEP: u64 = 1;

/// The most work that is spent on a map: so much for each cell of ground, and so much more.
const WORK_PER_CELL: u64 = 100;
const WORK_ON_ANY_MAP: u64 = 4_000_000;

const WITNESS_EXPANSIONS: usize = 200;

pub(crate) struct RouteIndex {
    objective: Objective,
    corners: Corners,
    hierarchy: Hierarchy<u64>,
    /// Each corner's rank in the hierarchy.
    ranks: Vec<u32>,
    /// Where each corner is, by its number and by its rank.
    points: Vec<Point>,
    ranked_points: Vec<Point>,
}

/// The buffers of a query.
#[derive(Default)]
struct Query {
    search: UpwardSearch<u64>,
    /// For each end, the ranks of the corners around it, and their distances.
    sources: [Vec<(u32, u64)>; 2],
    /// The numbers of the path's corners.
    bends: Vec<u32>,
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
        work += WORK_PER_CORNER * corners.cells().count();
        if work > most_work {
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
            if work > most_work {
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
        let ranked_points = memory::collect(in_order)?;
        Ok(Some(Self { objective, corners, hierarchy, ranks, points, ranked_points }))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.corners.bytes()
            + self.hierarchy.bytes()
            + self.ranks.len() * (size_of::<u32>() + 2 * size_of::<Point>())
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
            let mut path = Vec::new();
            memory::reserve(&mut path, self.objective.whole_steps(weight) + 1)?;
            path.push(from);
            let mut at = from;
            let mut draw_to = |bend: Cell| {
                path.extend(line(at, bend, self.objective.moves_between(at, bend)));
                at = bend;
            };
            if let Some(Query { search, bends, .. }) = query {
                search.path(&self.hierarchy, bends)?;
                bends.iter().for_each(|&corner| draw_to(self.points[corner as usize].cell()));
            }
            draw_to(to);
            Ok((path, self.objective.length(weight)))
        })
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
        if !self.corners.ground().contains(from) || !self.corners.ground().contains(to) {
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
        let estimate =
            |side: usize, rank: u32| octile(self.ranked_points[rank as usize], ends[1 - side]);
        query.search.distance(&self.hierarchy, [&query.sources[0], &query.sources[1]], estimate)
    }
}
