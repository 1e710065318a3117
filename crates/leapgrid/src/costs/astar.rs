//! The main loop of a single-threaded A* search, which is Dijkstra's algorithm if there is no goal.
//!
//! It seeds the starts, and then expands the open list until no key is within the heuristic's
//! limit. Steps and short jumps are expanded a tile of 8×8 cells at a time, by `fast_sweeping` and
//! `jump_sweeping`, and longer jumps a cell at a time, by `dijkstra`. Costs must not be negative.

use super::distance_table::DistanceTable;
use super::graph::Graph;
use super::heuristic::{Endpoints, Heuristic};
use super::search_state::SearchState;
use super::{dijkstra, fast_sweeping, jump_sweeping};
use crate::Result;
use crate::geometry::Neighbourhood;
use crate::grid::Cell;

/// The most tiles or cells that are expanded between two cancellation checks.
pub(super) const BETWEEN_CHECKS: usize = 1024;

/// Expands up to `budget` tiles or cells, and returns whether work may be left.
pub(super) fn advance(
    graph: &Graph,
    state: &mut SearchState,
    heuristic: &mut Heuristic,
    budget: usize,
) -> Result<bool> {
    match graph.neighbourhood {
        Neighbourhood::Jumps if graph.is_swept() => {
            jump_sweeping::advance(graph, state, heuristic, budget)
        }
        Neighbourhood::Jumps => dijkstra::advance(graph, state, heuristic, budget),
        _ => fast_sweeping::advance(graph, state, heuristic, budget),
    }
}

/// Calls `take` with each start that is ground and has a cost.
pub(super) fn seed(
    graph: &Graph,
    starts: impl Iterator<Item = (Cell, f64)>,
    mut take: impl FnMut(Cell, f64) -> Result<()>,
) -> Result<()> {
    for (count, (cell, total)) in starts.enumerate() {
        if count % BETWEEN_CHECKS == 0 {
            graph.terrain.watch().check()?;
        }
        if graph.can_stand(cell) {
            take(cell, total)?;
        }
    }
    Ok(())
}

/// Runs a search on this thread, in pooled buffers, and calls `read` with the totals and the best
/// goal. Totals are exact for the cells that `heuristic` asks for, and may be too high elsewhere.
pub(super) fn search<T>(
    graph: &Graph,
    from: &Endpoints,
    heuristic: Heuristic,
    read: impl FnOnce(&DistanceTable, Option<Cell>) -> Result<T>,
) -> Result<T> {
    let tighten: &mut Tighten = &mut |heuristic, table| {
        heuristic.tighten_limit(table);
        Ok(())
    };
    search_until(graph, from, heuristic, tighten, read)
}

/// Is called now and then with the totals so far, and may lower the search's limit.
type Tighten<'a> = dyn FnMut(&mut Heuristic, &DistanceTable) -> Result<()> + 'a;

/// As [`search`], with the caller's own stopping rule.
pub(super) fn search_until<T>(
    graph: &Graph,
    from: &Endpoints,
    heuristic: Heuristic,
    tighten: &mut Tighten,
    read: impl FnOnce(&DistanceTable, Option<Cell>) -> Result<T>,
) -> Result<T> {
    let (mut state, goal) = run(graph, from, heuristic, tighten)?;
    let answer = read(&state.table, goal)?;
    state.clear();
    graph.terrain.pool().put(state);
    Ok(answer)
}

/// The part of [`search`] that is not generic. Returns the final state and the best goal.
fn run(
    graph: &Graph,
    from: &Endpoints,
    mut heuristic: Heuristic,
    tighten: &mut Tighten,
) -> Result<(Box<SearchState>, Option<Cell>)> {
    let mut state: Box<SearchState> = match graph.terrain.pool().take() {
        Some(state) => state,
        None => Box::new(SearchState::new(graph)?),
    };
    let starts = from.cells().map(|cell| (cell, 0.0));
    seed(graph, starts, |cell, total| state.relax(graph.is_swept(), &heuristic, cell, total))?;
    let mut budget = 32;
    while advance(graph, &mut state, &mut heuristic, budget)? {
        graph.terrain.watch().check()?;
        tighten(&mut heuristic, &state.table)?;
        budget = BETWEEN_CHECKS.min(2 * budget);
    }
    Ok((state, heuristic.best.map(|(_, goal)| goal)))
}
