//! A *plateau* of a least-cost search: cells that have one total, and that cost nothing or so little
//! that adding it to the total is lost in rounding.
//!
//! It is found by a flood fill over whole tiles of 8×8 cells, in time linear in their number. So it
//! may include cells that no move joins to the rest, which a search across it never reaches.

use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::Endpoints;
use super::lane_order::cells_where;
use crate::grid::{Cell, Rect, Tile};
use crate::terrain::Buffer;
use crate::{Result, memory};

/// Its buffers are pooled, and are empty between uses.
pub(super) struct Plateau {
    /// The cells, as a plane of tiles.
    plane: Vec<u64>,
    /// The tiles that have any.
    tiles: Vec<usize>,
    /// The tiles that the flood has looked at, as a list and as a flag for each.
    seen: Vec<usize>,
    is_seen: Vec<bool>,
    /// Those of them that have a cell with a lower total.
    lower: Vec<usize>,
}

impl Buffer for Plateau {}

impl Plateau {
    pub fn around(graph: &Graph, table: &DistanceTable, entry: Cell) -> Result<Box<Self>> {
        let mut plateau = match graph.terrain.pool().take() {
            Some(plateau) => plateau,
            None => Box::new(Self {
                plane: memory::zeroed(graph.layout.len())?,
                tiles: Vec::new(),
                seen: Vec::new(),
                is_seen: memory::zeroed(graph.layout.len())?,
                lower: Vec::new(),
            }),
        };
        let level = table.get(entry);
        plateau.look_at(graph, table, level, graph.layout.tile(entry).index)?;
        let mut done = 0;
        while let Some(&tile) = plateau.tiles.get(done) {
            graph.terrain.watch().check()?;
            for other in tiles_in_range(graph, tile) {
                if !plateau.is_seen[other] {
                    plateau.look_at(graph, table, level, other)?;
                }
            }
            done += 1;
        }
        Ok(plateau)
    }

    fn look_at(
        &mut self,
        graph: &Graph,
        table: &DistanceTable,
        level: f64,
        tile: usize,
    ) -> Result<()> {
        memory::push(&mut self.seen, tile)?;
        self.is_seen[tile] = true;
        let totals = table.block(tile);
        let mut cells = cells_where(totals, |total| total == level);
        if cells != u64::MAX && cells_where(totals, |total| total < level) != 0 {
            memory::push(&mut self.lower, tile)?;
        }
        if cells != 0 {
            // Any greater cost changes the total, even when a move averages it with 0.
            let negligible = level.next_up() - level;
            let (row, col) = graph.layout.position(tile);
            cells &= graph.costs.values().at_most(Cell::new(8 * row, 8 * col), negligible);
        }
        self.plane[tile] = cells;
        if cells == 0 { Ok(()) } else { memory::push(&mut self.tiles, tile) }
    }

    pub fn plane(&self) -> &[u64] {
        &self.plane
    }

    /// The cells that are in `starts`, or whose tile is in range of one with a lower total.
    pub fn possible_exits(&self, graph: &Graph, starts: &Endpoints) -> Result<Vec<Cell>> {
        let near = self.lower.iter().flat_map(|&tile| tiles_in_range(graph, tile));
        let mut near = memory::collect(near.filter(|&tile| self.plane[tile] != 0))?;
        near.sort_unstable();
        near.dedup();
        let near = near.into_iter().map(|index| Tile { index, bits: self.plane[index] });
        let starts = self
            .tiles
            .iter()
            .map(|&index| Tile { index, bits: starts.within(index).bits & self.plane[index] });
        memory::collect(near.chain(starts).flat_map(|tile| graph.layout.cells(tile)))
    }

    /// Empties it, and returns its buffers to the pool.
    pub fn release(mut self: Box<Self>, graph: &Graph) {
        for tile in self.seen.drain(..) {
            self.plane[tile] = 0;
            self.is_seen[tile] = false;
        }
        self.tiles.clear();
        self.lower.clear();
        graph.terrain.pool().put(self);
    }
}

/// The tiles of the map that a move from `tile` might land in.
fn tiles_in_range(graph: &Graph, tile: usize) -> impl Iterator<Item = usize> {
    let layout = graph.layout;
    let Rect { top, left, bottom, right } =
        layout.rect(tile).grown(graph.stencil.radius().div_ceil(8));
    let end = layout.cols.min(right as usize + 1);
    (top as usize..layout.rows.min(bottom as usize + 1))
        .flat_map(move |row| layout.index(row, left as usize)..layout.index(row, end))
}
