//! Dijkstra's algorithm, or A* if there is a goal, for stencils that are not swept (Dijkstra, "A
//! Note on Two Problems in Connexion with Graphs", 1959).
//!
//! It expands one cell at a time from a binary heap, and skips stale entries instead of decreasing
//! keys. A cell has O(r²) moves at range r. Among walls they are found by shadowcasting.

use super::graph::Graph;
use super::heuristic::Heuristic;
use super::search_state::SearchState;
use crate::Result;
use crate::geometry::Shadowcaster;

/// Takes up to `budget` cells from the heap, and returns whether work may be left.
pub(super) fn advance(
    graph: &Graph,
    state: &mut SearchState,
    heuristic: &mut Heuristic,
    budget: usize,
) -> Result<bool> {
    let mut caster = Shadowcaster::default();
    for _ in 0..budget {
        let Some((key, item)) = state.queue.pop(heuristic.limit) else { return Ok(false) };
        let slot = (item / 64) as usize;
        let lane_index = (item % 64) as usize;
        let cell = state.table.cell(slot, lane_index);
        let total = state.table.blocks[slot][lane_index];
        if heuristic.key(cell, total) < key {
            continue;
        }
        heuristic.record_goals(state.table.tiles[slot] as usize, &state.table.blocks[slot]);
        graph.moves(
            cell,
            &mut caster,
            #[inline(always)]
            |to| {
                let tile = graph.layout.tile(to);
                if state.table.get(to) <= total
                    || heuristic
                        .passable
                        .is_some_and(|passable| passable[tile.index] & tile.bits == 0)
                {
                    return Ok(());
                }
                state.relax(false, heuristic, to, total + graph.move_cost(cell, to))
            },
        )?;
    }
    Ok(true)
}
