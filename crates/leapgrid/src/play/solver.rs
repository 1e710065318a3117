//! Dijkstra's algorithm over the states of a lock-and-key puzzle.
//!
//! A state is a pose at a gate together with an inventory. Its edges are a *leg*: the moves from
//! that pose, and then a flood to the next gates. A leg depends only on the doors within one move,
//! so it is flooded once and serves many inventories.
//!
//! The states can grow exponentially with the keys, so there is a limit on them.

use rustc_hash::FxHashMap;

use super::board::Board;
use super::flood::{Extent, Flood};
use super::gates::Inventory;
use super::plain_flood::PlainFlood;
use super::pose::{Heading, Pose, Step};
use super::tile_flood::TileFlood;
use crate::graph::MinHeap;
use crate::grid::{Cell, Mask, Place};
use crate::{Error, Result, memory};

/// The most states that a search may have.
pub(super) const MOST_STATES: usize = 2_000_000;
/// So many edges, or words of inventories, take as much time or memory as one state does, and
/// count as one.
const PARTS_OF_A_STATE: usize = 16;

/// The first state, which has no pose. Its leg floods from the start.
pub(super) const START: u32 = 0;

/// What a search is for, which decides how far it goes and what it keeps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// The shortest play to the goal.
    Route,
    /// All that lies within a distance.
    Cover(f64),
    /// Every state short of the goal, and every edge.
    Stuck,
}

/// A pose at a gate, with what entering and leaving its cell depends on.
struct Node<'a> {
    pose: Pose,
    pickups: &'a [usize],
    blockers: &'a [usize],
    pieces_under: &'a [usize],
    pieces_near: Vec<usize>,
}

pub(super) struct Leg {
    pub seeds: Vec<Step>,
    /// The gates that it comes to, as nodes with their distances.
    exits: Vec<(u32, f64)>,
    /// The nearest pose that it comes to in the goal, outside the gates.
    pub goal: Option<(Pose, f64)>,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    node: u32,
    inventory: u32,
    pub distance: f64,
    /// The state before it on a shortest play, and the exit of that state's leg that leads here.
    parent: u32,
    exit: u32,
    /// `None` until it is expanded. A state in the goal never is.
    pub leg: Option<u32>,
}

/// What a search is told of each leg as it is flooded, with the distance to the leg's start.
pub(super) type LegVisitor<'v> = &'v mut dyn FnMut(&mut dyn Flood, f64) -> Result<()>;

pub(super) struct Solver<'a> {
    pub board: &'a Board,
    pub flood: Box<dyn Flood + 'a>,
    /// The leg that the flood holds the result of.
    flooded: Option<u32>,
    pub goal: Mask,
    aim: Aim,
    pub takes_keys_first: bool,
    nodes: Vec<Node<'a>>,
    node_numbers: FxHashMap<Pose, u32>,
    inventories: Vec<Box<Inventory>>,
    inventory_numbers: FxHashMap<Box<Inventory>, u32>,
    pub legs: Vec<Leg>,
    /// By a node, and then the shut pieces near it.
    leg_numbers: FxHashMap<Box<[usize]>, u32>,
    /// A buffer in which to build a key of that table.
    leg_key: Vec<usize>,
    pub states: Vec<State>,
    /// For each inventory, by node. Most edges keep their inventory, and so stay in one small table.
    state_numbers: Vec<FxHashMap<u32, u32>>,
    open_list: MinHeap,
    /// For [`Aim::Stuck`], each edge as its two states and the exit between them.
    pub edges: Vec<[u32; 3]>,
    /// The states so far, in parts.
    work: usize,
    /// The last state of the shortest play to the goal, and that play's distance.
    pub best: Option<(u32, f64)>,
}

impl<'a> Solver<'a> {
    pub fn new(board: &'a Board, goal: Option<Mask>, aim: Aim) -> Result<Self> {
        let map = board.ground();
        let goal = goal.map_or_else(|| Mask::new(map.rows(), map.cols()), Ok)?;
        let mut stops = board.gate_cells.try_clone()?;
        stops.combine(&goal, |a, b| a | b);
        let flood: Box<dyn Flood> = if board.gravity.is_some() || board.costs.is_some() {
            // Whether a pose can reach the goal is known only for those that become states.
            let is_exhaustive = aim == Aim::Stuck && !board.gates.is_empty();
            Box::new(PlainFlood::new(board, stops, is_exhaustive)?)
        } else {
            Box::new(TileFlood::new(board, stops)?)
        };
        Ok(Self {
            board,
            flood,
            flooded: None,
            goal,
            aim,
            takes_keys_first: false,
            nodes: Vec::new(),
            node_numbers: FxHashMap::default(),
            inventories: Vec::new(),
            inventory_numbers: FxHashMap::default(),
            legs: Vec::new(),
            leg_numbers: FxHashMap::default(),
            leg_key: Vec::new(),
            states: Vec::new(),
            state_numbers: Vec::new(),
            open_list: MinHeap::default(),
            edges: Vec::new(),
            work: 0,
            best: None,
        })
    }

    /// A partial-order reduction, for questions that need no distances. Where every move can be
    /// undone, a key that lies in the open may as well be fetched at once, so no other order is
    /// tried. The same cells are reached, and a state is lost if and only if one was before.
    pub fn taking_keys_first(self) -> Self {
        Self {
            takes_keys_first: self.board.is_reversible() && !self.board.gates.is_empty(),
            ..self
        }
    }

    fn extent(&self) -> Extent {
        let limit = if let Aim::Cover(limit) = self.aim { limit } else { f64::INFINITY };
        Extent { heading: Heading::Forward, limit, ends_at_goal: self.aim == Aim::Route }
    }

    pub fn solve(&mut self, from: &Place, visit: LegVisitor<'_>) -> Result<()> {
        self.start(from, visit)?;
        while self.expand_next(visit)?.is_some() {}
        Ok(())
    }

    /// Expands the first state.
    pub fn start(&mut self, from: &Place, visit: LegVisitor<'_>) -> Result<()> {
        let board = self.board;
        from.check(board.ground())?;
        let starts = from.iter().filter(|&cell| board.ground().contains(cell));
        let inventory = self.inventory_number(board.gates.empty_inventory())?;
        let leg = self.add_leg(memory::collect(starts.map(Step::start))?, 0.0, visit)?;
        self.states.push(State {
            node: 0,
            inventory,
            distance: 0.0,
            parent: START,
            exit: 0,
            leg: Some(leg),
        });
        self.follow_leg(START, leg)
    }

    /// Expands the nearest state that is not yet expanded and not in the goal, and returns it.
    pub fn expand_next(&mut self, visit: LegVisitor<'_>) -> Result<Option<u32>> {
        let board = self.board;
        while let Some((distance, number)) = self.open_list.pop(self.extent().limit) {
            let number = number as u32;
            let state = self.states[number as usize];
            if self.aim == Aim::Route && self.best.is_some_and(|(_, best)| best <= distance) {
                break;
            }
            if state.distance < distance {
                continue;
            }
            board.terrain().watch().check()?;
            let node = &self.nodes[state.node as usize];
            if self.goal.contains(node.pose.cell) {
                self.note_goal(number, distance);
                continue;
            }
            let inventory = &self.inventories[state.inventory as usize];
            let key = &mut self.leg_key;
            key.clear();
            key.push(state.node as usize);
            key.extend(
                node.pieces_near.iter().filter(|&&piece| board.gates.is_shut(piece, inventory)),
            );
            let leg = match self.leg_numbers.get(&key[..]) {
                Some(&leg) => leg,
                None => {
                    let key = Box::<[usize]>::from(&key[..]);
                    let leg = self.add_leg(
                        board.steps_past_doors(node.pose, &key[1..])?,
                        distance,
                        visit,
                    )?;
                    memory::reserve_entry(&mut self.leg_numbers)?;
                    self.leg_numbers.insert(key, leg);
                    leg
                }
            };
            self.states[number as usize].leg = Some(leg);
            return self.follow_leg(number, leg).map(|()| Some(number));
        }
        Ok(None)
    }

    fn note_goal(&mut self, state: u32, distance: f64) {
        if self.best.is_none_or(|(_, best)| distance < best) {
            self.best = Some((state, distance));
        }
    }

    fn add_leg(&mut self, seeds: Vec<Step>, distance: f64, visit: LegVisitor<'_>) -> Result<u32> {
        let stopped = self.flood.run(&seeds, self.extent())?;
        visit(&mut *self.flood, distance)?;
        self.charge(PARTS_OF_A_STATE + 4 * seeds.len() + stopped.len())?;
        let mut leg = Leg { seeds, exits: Vec::new(), goal: None };
        for (pose, distance) in stopped {
            if self.board.gate_cells.contains(pose.cell) {
                memory::push(&mut leg.exits, (self.node_number(pose)?, distance))?;
            } else {
                leg.goal.get_or_insert((pose, distance));
            }
        }
        memory::push(&mut self.legs, leg)?;
        self.flooded = Some(self.legs.len() as u32 - 1);
        Ok(self.legs.len() as u32 - 1)
    }

    /// Relaxes the edges of a state.
    fn follow_leg(&mut self, from: u32, leg: u32) -> Result<()> {
        let State { distance, inventory, .. } = self.states[from as usize];
        if let Some((_, further)) = self.legs[leg as usize].goal {
            self.note_goal(from, distance + further);
        }
        let gates = &self.board.gates;
        let all = &self.legs[leg as usize].exits;
        let is_free_key = |&(exit, _): &(u32, f64)| {
            let Node { pose, blockers, pickups, .. } = self.nodes[exit as usize];
            blockers.is_empty()
                && !gates.changes_nothing(blockers, pickups, &self.inventories[inventory as usize])
                && !self.goal.contains(pose.cell)
        };
        // The cells of the start need not be connected, so there no key stands for the others.
        let may_skip = self.takes_keys_first && from != START;
        let free_key = may_skip.then(|| all.iter().position(is_free_key)).flatten();
        let exits = free_key.map_or(0..all.len(), |nth| nth..nth + 1);
        self.charge(exits.len())?;
        let mut outcomes = Vec::new();
        for nth in exits {
            let (exit, further) = self.legs[leg as usize].exits[nth];
            let Node { blockers, pickups, .. } = self.nodes[exit as usize];
            let before = &self.inventories[inventory as usize];
            if gates.changes_nothing(blockers, pickups, before) {
                self.relax(from, exit, inventory, distance + further)?;
                continue;
            }
            gates.enter(blockers, pickups, before, &mut outcomes);
            for after in outcomes.drain(..) {
                let after = self.inventory_number(after)?;
                self.relax(from, exit, after, distance + further)?;
            }
        }
        Ok(())
    }

    fn relax(&mut self, parent: u32, exit: u32, inventory: u32, distance: f64) -> Result<()> {
        // Landing on a shut door ends a jump, as any support does.
        let pose = self.nodes[exit as usize].pose;
        let node = if self.stands_on_a_door(exit, inventory) {
            self.node_number(Pose::at(pose.cell))?
        } else {
            exit
        };
        let numbers = &mut self.state_numbers[inventory as usize];
        let number = match numbers.get(&node) {
            Some(&known) => known,
            None => {
                memory::reserve_entry(numbers)?;
                *numbers.entry(node).or_insert(self.states.len() as u32)
            }
        };
        if self.aim == Aim::Stuck {
            memory::push(&mut self.edges, [parent, number, exit])?;
        }
        let state = State { node, inventory, distance, parent, exit, leg: None };
        match self.states.get_mut(number as usize) {
            Some(known) if known.distance <= distance => return Ok(()),
            Some(known) => *known = state,
            None => {
                self.charge(PARTS_OF_A_STATE)?;
                memory::push(&mut self.states, state)?;
            }
        }
        self.open_list.push(distance, number.into())
    }

    fn stands_on_a_door(&self, node: u32, inventory: u32) -> bool {
        let is_shut =
            |&piece: &usize| self.board.gates.is_shut(piece, &self.inventories[inventory as usize]);
        self.nodes[node as usize].pieces_under.iter().any(is_shut)
    }

    fn charge(&mut self, parts: usize) -> Result<()> {
        self.work += parts;
        if self.work > MOST_STATES * PARTS_OF_A_STATE && !self.board.gates.is_empty() {
            return Err(Error::TooManyCombinations { limit: MOST_STATES });
        }
        Ok(())
    }

    fn node_number(&mut self, pose: Pose) -> Result<u32> {
        memory::reserve_entry(&mut self.node_numbers)?;
        let number = *self.node_numbers.entry(pose).or_insert(self.nodes.len() as u32);
        if number as usize == self.nodes.len() {
            let board = self.board;
            let node = Node {
                pose,
                pickups: board.gates.pickups_at(pose.cell),
                blockers: board.gates.blockers_at(pose.cell),
                pieces_under: board.pieces_under(pose.cell),
                pieces_near: board.pieces_near(pose.cell)?,
            };
            memory::push(&mut self.nodes, node)?;
        }
        Ok(number)
    }

    fn inventory_number(&mut self, inventory: Vec<u64>) -> Result<u32> {
        if let Some(&number) = self.inventory_numbers.get(&inventory[..]) {
            return Ok(number);
        }
        self.charge(inventory.len())?;
        memory::room_for(2 * size_of_val(&inventory[..]))?;
        memory::reserve_entry(&mut self.inventory_numbers)?;
        memory::push(&mut self.state_numbers, FxHashMap::default())?;
        let number = self.inventories.len() as u32;
        self.inventory_numbers.insert(inventory[..].into(), number);
        memory::push(&mut self.inventories, inventory.into()).map(|()| number)
    }

    /// The cell of each state but the first, with its distance.
    pub fn gate_distances(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.states[1..]
            .iter()
            .map(|state| (self.nodes[state.node as usize].pose.cell, state.distance))
    }

    /// The cell of a state but the first, and whether the mover can stay there.
    pub fn position(&self, number: u32) -> (Cell, bool) {
        let State { node, inventory, .. } = self.states[number as usize];
        let cell = self.nodes[node as usize].pose.cell;
        (cell, self.board.rests().contains(cell) || self.stands_on_a_door(node, inventory))
    }

    /// The cell of a state but the first, and what has been spent on the way there.
    pub fn spending(&self, number: u32) -> (Cell, Vec<u64>) {
        let State { node, inventory, .. } = self.states[number as usize];
        (self.pose_of(node).cell, self.board.gates.spending(&self.inventories[inventory as usize]))
    }

    /// The states of the shortest play to a state, from the first on.
    pub fn chain(&self, last: u32) -> Result<Vec<u32>> {
        let parent = |&state: &u32| (state != START).then(|| self.states[state as usize].parent);
        let mut chain = memory::collect(std::iter::successors(Some(last), parent))?;
        chain.reverse();
        Ok(chain)
    }

    pub fn pose_of(&self, node: u32) -> Pose {
        self.nodes[node as usize].pose
    }

    /// An inventory with each key that any play takes, and each door that any opens.
    pub fn union_of_inventories(&self) -> Vec<u64> {
        let mut union = self.board.gates.empty_inventory();
        for inventory in &self.inventories {
            union.iter_mut().zip(inventory).for_each(|(all, one)| *all |= one);
        }
        union
    }

    /// Makes the flood hold the result of a leg.
    pub fn reflood(&mut self, leg: u32) -> Result<()> {
        if self.flooded.replace(leg) != Some(leg) {
            self.flood.run(&self.legs[leg as usize].seeds, self.extent())?;
        }
        Ok(())
    }

    /// The cells outside the gates and the goal from which a flood leads to one of `targets`.
    pub fn leading_to(&mut self, targets: &[Pose]) -> Result<Mask> {
        let mut seeds = Vec::new();
        for &target in targets {
            self.board.terrain().watch().check()?;
            let steps = self.board.steps(target, Heading::Backward)?;
            memory::reserve(&mut seeds, steps.len())?;
            seeds.extend(steps);
        }
        self.flooded = None;
        self.flood.run(&seeds, Extent::whole(Heading::Backward))?;
        self.flood.reached()
    }

    /// The shortest play to a state, and then on along its leg to `end` if that is given. It comes
    /// in parts, each with the inventory that the player has at its last step.
    pub fn play_to(
        &mut self,
        last: u32,
        end: Option<Pose>,
    ) -> Result<Vec<(Vec<Step>, &Inventory)>> {
        let mut parts = Vec::new();
        let mut target = end.map(|pose| (last, pose, last));
        let mut number = last;
        loop {
            if let Some((from, pose, arrived)) = target {
                self.reflood(
                    self.states[from as usize].leg.expect("a play leaves only expanded states"),
                )?;
                memory::push(
                    &mut parts,
                    (self.flood.trace(pose)?, self.states[arrived as usize].inventory),
                )?;
            }
            if number == START {
                break;
            }
            let State { parent, exit, .. } = self.states[number as usize];
            target = Some((parent, self.pose_of(exit), number));
            number = parent;
        }
        memory::collect(
            parts
                .into_iter()
                .rev()
                .map(|(steps, inventory)| (steps, &*self.inventories[inventory as usize])),
        )
    }
}
