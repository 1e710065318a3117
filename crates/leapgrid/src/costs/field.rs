//! Accumulated cost fields: the least cost from a set of starts to every cell, exactly as
//! Dijkstra's algorithm gives it.

use std::fmt;

use super::distance_table::DistanceTable;
use super::lane_order::{lane, lane_index};
use super::partitions;
use super::search::CostSearch;
use super::surface::check_rows;
use super::totals::{Summary, Totals};
use super::values::INF;
use crate::geometry::check_length;
use crate::grid::{Cell, Layout, Mask, Place};
use crate::{Error, Result};

/// The least cost from any start to every cell. Made by [`CostSearch::field`].
///
/// It takes eight bytes a cell, for the 8×8 tiles that were reached.
#[derive(Clone)]
#[doc(alias("accumulated cost", "cost distance", "Dijkstra map"))]
pub struct CostField {
    rows: usize,
    cols: usize,
    pub(super) totals: Totals,
}

impl CostField {
    /// The field of these cells, each given once with its cost, on a map of this size.
    pub(crate) fn of_cells(map: &Mask, cells: &[(Cell, f64)]) -> Result<Self> {
        let mut table = DistanceTable::new(Layout::of(map))?;
        let mut summary = Summary::EMPTY;
        for &(cell, cost) in cells {
            let slot = table.slot_of(table.layout.tile(cell).index)?;
            table.blocks[slot][lane_index(cell)] = cost;
            summary = summary.merge(Summary { reached: 1, least: cost, greatest: cost });
        }
        Ok(Self {
            rows: map.rows(),
            cols: map.cols(),
            totals: Totals { tables: vec![table], summary },
        })
    }

    /// The map's height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The map's width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The least cost to `cell`, or `None` if it was not reached.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        let is_on_map = cell.row < self.rows && cell.col < self.cols;
        is_on_map.then(|| self.totals.get(cell)).filter(|&total| total < INF)
    }

    /// How many cells were reached, the starts included.
    pub fn reached(&self) -> u64 {
        self.totals.summary.reached
    }

    /// The least cost of any cell that was reached, or `None` if none was.
    pub fn min_cost(&self) -> Option<f64> {
        (self.reached() > 0).then_some(self.totals.summary.least)
    }

    /// The greatest cost of any cell that was reached, or `None` if none was.
    pub fn max_cost(&self) -> Option<f64> {
        (self.reached() > 0).then_some(self.totals.summary.greatest)
    }

    /// Fills `out` with whole rows of costs from `first_row` on. Unreached cells get infinity.
    pub fn fill_rows(&self, first_row: usize, out: &mut [f64]) -> Result<()> {
        check_rows(self.rows, self.cols, first_row, out.len())?;
        for (line, row) in out.chunks_mut(self.cols).zip(first_row..) {
            for (piece, col) in line.chunks_mut(8).zip((0..).step_by(8)) {
                let totals = &self.totals.block(Cell::new(row, col))[row % 8 * 8..][..8];
                piece.iter_mut().enumerate().for_each(|(x, total)| *total = totals[lane(x)]);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for CostField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CostField({}×{}, {} reached)", self.rows, self.cols, self.reached())
    }
}

impl CostSearch {
    /// The least cost from `from` to every cell, as far as `max_cost` if that is given.
    ///
    /// On a large map, moves of up to 16 cells are spread over the threads of rayon's current pool.
    ///
    /// # Complexity
    ///
    /// It sweeps each 8×8 tile that is reached a few times, and more often the more the best routes
    /// wind within it. The time of a sweep grows with the square of the range. Moves of more than
    /// 16 cells each take a step of Dijkstra's algorithm, which is slower.
    ///
    /// ```
    /// use leapgrid::{Cell, Costs, Kind, Reach, Terrain};
    ///
    /// let path = Terrain::from_fn(1, 4, |_| Kind::Ground)?;
    /// let costs = Costs::from_f64(1, 4, vec![1.0, 1.0, 5.0, 5.0])?;
    /// let field = path.cost_search(&costs, Reach::default())?.field(Cell::new(0, 0), Some(4.0))?;
    /// let mut row = [0.0; 4];
    /// field.fill_rows(0, &mut row)?;
    /// assert_eq!(row, [0.0, 1.0, 4.0, f64::INFINITY]);
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    #[doc(alias = "dijkstra")]
    pub fn field(&self, from: impl Into<Place>, max_cost: Option<f64>) -> Result<CostField> {
        self.field_inner(from.into(), max_cost)
    }

    fn field_inner(&self, from: Place, max_cost: Option<f64>) -> Result<CostField> {
        from.check(self.graph.terrain.ground())?;
        let limit = check_length("the greatest cost", max_cost.unwrap_or(INF))?;
        self.field_in_partitions(from.iter().map(|cell| (cell, 0.0)), limit, None)
    }

    /// A [`field`](Self::field) whose starts each have a cost already. That may be negative, and
    /// so may `max_cost`. A start at infinity is left out.
    ///
    /// ```
    /// use leapgrid::{Cell, Costs, Kind, Reach, Terrain};
    ///
    /// let path = Terrain::from_fn(1, 5, |_| Kind::Ground)?;
    /// let search = path.cost_search(&Costs::uniform(1.0)?, Reach::default())?;
    /// let exits = [(Cell::new(0, 0), 0.0), (Cell::new(0, 4), -10.0)];
    /// assert_eq!(search.field_from_values(&exits, None)?.cost(Cell::new(0, 0)), Some(-6.0));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn field_from_values(
        &self,
        starts: &[(Cell, f64)],
        max_cost: Option<f64>,
    ) -> Result<CostField> {
        for &(cell, value) in starts {
            self.graph.terrain.ground().check_cell(cell)?;
            if value.is_nan() || value == -INF {
                return Err(Error::BadStartValue { cell, value });
            }
        }
        let limit = max_cost.unwrap_or(INF);
        if limit.is_nan() {
            check_length("the greatest cost", limit)?;
        }
        // Adding zero turns -0 into 0, between which a minimum could go either way.
        self.field_in_partitions(
            starts.iter().map(|&(cell, value)| (cell, value + 0.0)),
            limit,
            None,
        )
    }

    /// Computes a field in the given number of partitions, one for each thread. `None` uses as many
    /// as are useful.
    pub(crate) fn field_in_partitions(
        &self,
        mut starts: impl Iterator<Item = (Cell, f64)>,
        limit: f64,
        partitions: Option<usize>,
    ) -> Result<CostField> {
        let graph = &self.graph;
        let terrain = &self.graph.terrain;
        terrain.watch().stage(terrain.ground_cells());
        let count = partitions.unwrap_or_else(|| partitions::useful_threads(graph));
        let totals = partitions::everywhere(graph, &mut starts, limit, count)?;
        Ok(CostField { rows: terrain.rows(), cols: terrain.cols(), totals })
    }
}
