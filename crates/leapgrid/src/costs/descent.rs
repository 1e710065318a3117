//! The moves that lead down the totals of a least-cost search, which is the inner loop of tracing
//! routes.
//!
//! Few of a cell's moves do. So single steps are first tested all at once, against a lower bound on
//! their cost that needs no other cell's.

use std::f64::consts::SQRT_2;

use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::values::move_cost;
use crate::Result;
use crate::geometry::{Neighbourhood, Shadowcaster};
use crate::grid::{Cell, set_bits};

/// Among the 3×3 cells around one, in reading order: those at its sides, and those at its corners.
const SIDES: u64 = 0b010_101_010;
const CORNERS: u64 = 0b101_000_101;

/// Calls `take` with each move from `cell` whose cost, plus the total where it lands, is at most
/// `most`. It receives the landing cell, that total and the cost.
#[inline(always)]
pub(super) fn moves_within(
    graph: &Graph,
    table: &DistanceTable,
    cell: Cell,
    most: f64,
    caster: &mut Shadowcaster,
    mut take: impl FnMut(Cell, f64, f64) -> Result<()>,
) -> Result<()> {
    let most = most.min(f64::MAX);
    let mut offer = |to, total: f64, cost: f64| {
        if total + cost <= most { take(to, total, cost) } else { Ok(()) }
    };
    let steps = match graph.neighbourhood {
        Neighbourhood::Four => SIDES,
        Neighbourhood::Eight => SIDES | CORNERS,
        Neighbourhood::Jumps => {
            return graph.moves(cell, caster, |to| match table.get(to) {
                total if total > most => Ok(()),
                total => offer(to, total, graph.move_cost(cell, to)),
            });
        }
    };
    let length = |at: usize| if at.is_multiple_of(2) { SQRT_2 } else { 1.0 };
    let own_cost = graph.cost(cell);
    let least_cost = graph.costs.span().map_or(0.0, |span| span.0);
    let totals = table.around(cell);
    let mut possible = 0;
    for (at, total) in totals.iter().enumerate() {
        possible |= u64::from(total + move_cost(length(at), own_cost, least_cost) <= most) << at;
    }
    // Only ground has a total, so it remains to test that a diagonal cuts no wall's corner.
    let walls = graph.terrain.walls();
    let is_wall = |row, col| walls.is_some_and(|walls| walls.contains(Cell::new(row, col)));
    for at in set_bits(possible & steps) {
        let to = Cell::new(cell.row + at / 3 - 1, cell.col + at % 3 - 1);
        if !is_wall(cell.row, to.col) && !is_wall(to.row, cell.col) {
            offer(to, totals[at], move_cost(length(at), own_cost, graph.cost(to)))?;
        }
    }
    Ok(())
}
