//! Soft locks: the places where a player can come to rest, and can then no longer reach the goal.
//!
//! They are what a forward search from the start reaches, less what a backward search from the goal
//! does. That is done first on the graph of states, and then cell by cell within each leg, once
//! for each set of its exits that lead on to the goal.

use rustc_hash::FxHashMap;

use super::board::Board;
use super::plays::{LastHope, Stuck};
use super::pose::{Heading, Pose};
use super::reachable;
use super::solver::{Aim, START, Solver, State};
use crate::geometry::Reach;
use crate::grid::{Cell, Mask, Place};
use crate::moves::Regions;
use crate::terrain::Terrain;
use crate::{Result, memory};

/// The end of a play that is stuck: a state, and perhaps a pose on its leg.
#[derive(Clone, Copy)]
struct Ending {
    distance: f64,
    state: u32,
    pose: Option<Pose>,
}

/// Whether some play leads from a state of a search to the goal.
type CanWin<'a> = &'a dyn Fn(&Solver<'_>, u32) -> bool;

/// The groups of stuck cells, each with the nearest ending in it so far.
struct Endings {
    groups: Regions,
    nearest: Vec<Option<Ending>>,
}

impl Endings {
    fn new(stuck: &Mask, board: &Board) -> Result<Self> {
        let islands = Terrain::new(stuck.try_clone()?, None)?.watched(board.terrain().watch());
        let groups = islands.search(Reach::default()).regions()?;
        Ok(Self { nearest: memory::collect(groups.iter().map(|_| None))?, groups })
    }

    fn offer(&mut self, cell: Cell, ending: Ending) {
        let Some(label) = self.groups.label(cell) else { return };
        let best = &mut self.nearest[label - 1];
        if best.is_none_or(|best| ending.distance < best.distance) {
            *best = Some(ending);
        }
    }

    /// Offers a lost state's own cell.
    fn offer_state(&mut self, solver: &Solver<'_>, state: u32) {
        let distance = solver.states[state as usize].distance;
        self.offer(solver.position(state).0, Ending { distance, state, pose: None });
    }

    /// Offers these lost cells of a state's leg.
    fn offer_leg(&mut self, solver: &mut Solver<'_>, state: u32, cells: &[Cell]) -> Result<()> {
        let State { distance, leg, .. } = solver.states[state as usize];
        solver.reflood(leg.expect("only an expanded state has cells on its leg"))?;
        for (pose, further) in cells.iter().filter_map(|&cell| solver.flood.nearest_at(cell)) {
            self.offer(pose.cell, Ending { distance: distance + further, state, pose: Some(pose) });
        }
        Ok(())
    }

    /// The play to each group's ending, with its cause.
    fn plays(&self, mut solver: Solver<'_>, can_win: CanWin<'_>) -> Result<Vec<Stuck>> {
        let board = solver.board;
        let mut lost_by_state = FxHashMap::default();
        let mut plays = Vec::new();
        for (group, ending) in self.groups.iter().zip(&self.nearest) {
            let ending = ending.expect("some play ends in each group");
            let chain = solver.chain(ending.state)?;
            let part = chain.iter().rposition(|&state| can_win(&solver, state)).unwrap_or(0);
            let hopeful = chain[part];
            if !lost_by_state.contains_key(&hopeful) {
                let edges = solver.edges.iter().filter(|edge| edge[0] == hopeful);
                let winning = edges.filter(|edge| can_win(&solver, edge[1]));
                let exits = memory::collect(winning.map(|edge| edge[2]))?;
                let leg = solver.states[hopeful as usize].leg.expect("a play leaves this state");
                memory::reserve_entry(&mut lost_by_state)?;
                lost_by_state.insert(hopeful, lost_cells(&mut solver, leg, &exits)?);
            }
            let hope = LastHope { part, is_lost: &|cell| lost_by_state[&hopeful].contains(cell) };
            let parts = solver.play_to(ending.state, ending.pose)?;
            memory::push(&mut plays, Stuck::new(group.cells(), &parts, &hope, board)?)?;
        }
        Ok(plays)
    }

    fn are_all_within(&self, distance: f64) -> bool {
        self.nearest.iter().all(|ending| ending.is_some_and(|ending| ending.distance <= distance))
    }
}

/// The stuck cells, and their groups in reading order. If no play reaches `goal`, there are none.
/// `reached` has all that some play reaches, even past the goal.
pub(super) fn find(
    board: &Board,
    from: &Place,
    goal: Mask,
    reached: &Mask,
) -> Result<(Mask, Vec<Stuck>)> {
    let ends = memory::collect(goal.iter().filter(|&cell| reached.contains(cell)).map(Pose::at))?;
    // With one start, no keys and no move that cannot be undone, every play leads back to the start.
    let is_all_connected =
        from.iter().nth(1).is_none() && board.gates.is_empty() && board.is_reversible();
    // In a side view without keys, one search backwards clears most levels.
    let is_clear = ends.is_empty()
        || is_all_connected
        || reachable::cells(board, &ends, Heading::Backward)?.is_some_and(|mut cells| {
            cells.combine(reached, |leads_on, reached| reached & !leads_on);
            cells.combine(board.rests(), |lost, rest| lost & rest);
            cells.is_empty()
        });
    if is_clear {
        return Ok((Mask::new(reached.rows(), reached.cols())?, Vec::new()));
    }
    find_by(Solver::new(board, Some(goal), Aim::Stuck)?.taking_keys_first(), from)
}

fn find_by(mut solver: Solver<'_>, from: &Place) -> Result<(Mask, Vec<Stuck>)> {
    let board = solver.board;
    let mut stuck = Mask::new(board.ground().rows(), board.ground().cols())?;
    solver.solve(from, &mut |_, _| Ok(()))?;
    let can_win = states_that_can_win(&solver)?;
    let lost = (1..solver.states.len() as u32).filter(|&state| !can_win[state as usize]);
    let lost_at_gates = memory::collect(lost.filter(|&state| solver.position(state).1))?;
    lost_at_gates.iter().try_for_each(|&state| stuck.insert(solver.position(state).0))?;
    let mut lost_on_legs = Vec::new();
    for (state, leg, exits) in distinct_legs(&solver, &can_win)? {
        // Where every move can be undone, each cell of a leg leads back to the leg's state.
        if solver.takes_keys_first && state != START && can_win[state as usize] {
            continue;
        }
        let cells = lost_cells(&mut solver, leg, &exits)?;
        if !cells.is_empty() {
            stuck.combine(&cells, |a, b| a | b);
            memory::push(&mut lost_on_legs, (state, memory::collect(cells.iter())?))?;
        }
    }
    if stuck.is_empty() {
        return Ok((stuck, Vec::new()));
    }

    let mut endings = Endings::new(&stuck, board)?;
    if !solver.takes_keys_first {
        lost_at_gates.into_iter().for_each(|state| endings.offer_state(&solver, state));
        for (state, cells) in lost_on_legs {
            endings.offer_leg(&mut solver, state, &cells)?;
        }
        return Ok((stuck, endings.plays(solver, &|_, state| can_win[state as usize])?));
    }

    // This search's plays are not the shortest, so another must find those.
    let mut in_any_order = Solver::new(board, Some(solver.goal.try_clone()?), Aim::Stuck)?;
    let Some(outcomes) = outcomes_by_spending(&solver, &can_win)? else {
        return find_by(in_any_order, from);
    };
    drop(solver);
    let can_win = |solver: &Solver<'_>, state| {
        state == START || outcomes.get(&solver.spending(state)) != Some(&false)
    };
    in_any_order.start(from, &mut |_, _| Ok(()))?;
    for (_, cells) in lost_on_legs.iter().filter(|(state, _)| *state == START) {
        endings.offer_leg(&mut in_any_order, START, cells)?;
    }
    search_until_stuck(&mut in_any_order, &can_win, &mut endings)?;
    Ok((stuck, endings.plays(in_any_order, &can_win)?))
}

/// Whether the goal can be reached, by a state's [`spending`](Solver::spending).
type Outcomes = FxHashMap<(Cell, Vec<u64>), bool>;

/// Where every move can be undone, a key that was passed by can still be fetched, so a state's
/// outcome follows from what it has spent. It is `None` if that is not so, as it may not be with
/// starts that are not connected.
fn outcomes_by_spending(solver: &Solver<'_>, can_win: &[bool]) -> Result<Option<Outcomes>> {
    let mut outcomes = Outcomes::default();
    for (state, &wins) in (0..).zip(can_win).skip(1) {
        memory::reserve_entry(&mut outcomes)?;
        if *outcomes.entry(solver.spending(state)).or_insert(wins) != wins {
            return Ok(None);
        }
    }
    Ok(Some(outcomes))
}

/// Goes on with a search until no play could be nearer than the ending that each group has.
fn search_until_stuck(
    solver: &mut Solver<'_>,
    can_win: CanWin<'_>,
    endings: &mut Endings,
) -> Result<()> {
    let mut offered_legs = FxHashMap::default();
    while let Some(state) = solver.expand_next(&mut |_, _| Ok(()))? {
        let State { distance, leg, .. } = solver.states[state as usize];
        if endings.are_all_within(distance) {
            break;
        }
        if !can_win(solver, state) {
            endings.offer_state(solver, state);
            memory::reserve_entry(&mut offered_legs)?;
            if let Some(leg) = leg.filter(|&leg| offered_legs.insert(leg, ()).is_none()) {
                let cells = memory::collect(lost_cells(solver, leg, &[])?.iter())?;
                endings.offer_leg(solver, state, &cells)?;
            }
        }
    }
    Ok(())
}

/// The cells of a leg at which the mover can rest, and from which it comes neither to the goal nor
/// to any of these `exits`.
fn lost_cells(solver: &mut Solver<'_>, leg: u32, exits: &[u32]) -> Result<Mask> {
    let board = solver.board;
    solver.reflood(leg)?;
    let mut cells = solver.flood.reached()?;
    let is_open_goal = |&cell: &Cell| cells.contains(cell) && !board.gate_cells.contains(cell);
    let goal = solver.goal.iter().filter(is_open_goal).map(Pose::at);
    let targets = memory::collect(exits.iter().map(|&exit| solver.pose_of(exit)).chain(goal))?;
    cells.combine(board.rests(), |reached, rest| reached & rest);
    for safe in [&solver.leading_to(&targets)?, &board.gate_cells, &solver.goal] {
        cells.combine(safe, |reached, safe| reached & !safe);
    }
    Ok(cells)
}

/// For each state, whether some play leads from it to the goal. It is a search over the reversed
/// edges.
fn states_that_can_win(solver: &Solver<'_>) -> Result<Vec<bool>> {
    let count = solver.states.len();
    // Each state's incoming edges, as a linked list through the edges' numbers, counted from 1.
    let mut first = memory::zeroed::<u32>(count)?;
    let mut next = memory::zeroed::<u32>(solver.edges.len() + 1)?;
    for (&[_, to, _], edge) in solver.edges.iter().zip(1..) {
        next[edge as usize] = std::mem::replace(&mut first[to as usize], edge);
    }
    let wins = |state: u32| match solver.states[state as usize].leg {
        Some(leg) => solver.legs[leg as usize].goal.is_some(),
        None => state != START,
    };
    let mut can_win = memory::collect((0..count as u32).map(wins))?;
    let mut stack = memory::collect((0..count).filter(|&state| can_win[state]))?;
    while let Some(state) = stack.pop() {
        let mut edge = first[state] as usize;
        while edge != 0 {
            let from = solver.edges[edge - 1][0] as usize;
            if !std::mem::replace(&mut can_win[from], true) {
                memory::push(&mut stack, from)?;
            }
            edge = next[edge] as usize;
        }
    }
    Ok(can_win)
}

/// Each leg with each set of its exits that can win, once, after the nearest state that has both.
fn distinct_legs(solver: &Solver<'_>, can_win: &[bool]) -> Result<Vec<(u32, u32, Vec<u32>)>> {
    // A state's edges are listed together.
    let mut edges = &solver.edges[..];
    let mut edges_of = memory::collect(solver.states.iter().map(|_| 0..0))?;
    while let [[from, ..], ..] = *edges {
        let start = solver.edges.len() - edges.len();
        let count = edges.iter().take_while(|edge| edge[0] == from).count();
        edges_of[from as usize] = start..start + count;
        edges = &edges[count..];
    }
    let mut nearest = FxHashMap::<Box<[u32]>, u32>::default();
    let mut key = Vec::new();
    for (state, number) in solver.states.iter().zip(0..) {
        let Some(leg) = state.leg else { continue };
        let own = solver.edges[edges_of[number as usize].clone()].iter();
        key.clear();
        key.push(leg);
        key.extend(own.filter(|edge| can_win[edge[1] as usize]).map(|edge| edge[2]));
        match nearest.get_mut(&key[..]) {
            Some(known) if solver.states[*known as usize].distance <= state.distance => {}
            Some(known) => *known = number,
            None => {
                memory::reserve_entry(&mut nearest)?;
                nearest.insert(key[..].into(), number);
            }
        }
    }
    let mut distinct = memory::collect(
        nearest.into_iter().map(|(key, state)| (state, key[0], key[1..].to_vec())),
    )?;
    distinct.sort_unstable();
    Ok(distinct)
}
