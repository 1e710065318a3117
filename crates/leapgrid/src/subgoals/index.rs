//! The route index: a contraction hierarchy of the subgoal graph (Uras and Koenig, "Understanding
//! Subgoal Graphs by Augmenting Contraction Hierarchies", 2018).
//!
//! A query first tries the straight line. Otherwise it links both ends to the corners around them,
//! searches the hierarchy, and draws straight lines between the corners of the path.

use super::allowance::{Allowance, GraphSize};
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

/// A witness search gives up after this many nodes. Few need more than 40.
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
    /// Indexes a terrain, unless it is too large or that takes more than `allowance`.
    pub fn build(
        terrain: &Terrain,
        objective: Objective,
        allowance: Allowance,
    ) -> Result<Option<Self>> {
        let mut size =
            GraphSize { words: terrain.ground().words().len() as u64, ..GraphSize::default() };
        let (rows, cols) = (terrain.rows(), terrain.cols());
        let is_too_large = rows.max(cols) > MOST_SIDE || rows as u64 * cols as u64 > MOST_CELLS;
        if is_too_large || allowance.left_after(size).is_none() {
            return Ok(None);
        }
        let corners = Corners::find(terrain, objective != Objective::Steps)?;
        size.corners = corners.cells().count();
        let Some(mut work) = allowance.left_after(size) else { return Ok(None) };

        let points = memory::collect(corners.cells().iter().map(Point::of))?;
        let mut edges = Vec::new();
        for (point, number) in points.iter().zip(0..) {
            terrain.watch().check()?;
            let link = |other| memory::push(&mut edges, (number, corners.number(other)));
            size.scan_steps +=
                corners.later_neighbours(point.cell(), terrain.walls(), link)? as u64;
            size.edges = edges.len() as u64;
            let Some(left) = allowance.left_after(size) else { return Ok(None) };
            work = left;
        }

        let octile = objective.octile();
        let apart = |from: u32, to: u32| octile(points[from as usize], points[to as usize]);
        let edges = edges.into_iter().map(|(from, to)| (from, to, apart(from, to)));
        let budget = Budget { witness_expansions: WITNESS_EXPANSIONS, hub_ratio: usize::MAX, work };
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
