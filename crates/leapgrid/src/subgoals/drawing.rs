//! Turns a path in the hierarchy back into cells.
//!
//! Unpacking every shortcut down to its straight lines would cost two mispredicted branches for
//! each corner, and a route through a maze has thousands. So an edge of a few steps keeps them all
//! in one word, as a chain code (Freeman, 1961), which is drawn without a branch.

use super::objective::{Objective, Point};
use crate::geometry::line;
use crate::graph::{Hierarchy, Leg};
use crate::grid::Cell;
use crate::{Result, memory};

/// The steps that fit in a [`Chain`].
const CHAIN_STEPS: usize = 16;

/// A step is four bits. Reversing their order gives the opposite step.
const DOWN: u64 = 1;
const RIGHT: u64 = 2;
const LEFT: u64 = 4;
const UP: u64 = 8;

/// The rows and columns that each step adds, with wrapping.
const OFFSETS: [Cell; 16] = {
    let mut offsets = [Cell::new(0, 0); 16];
    let mut step = 0;
    while step < 16 {
        let rows = (step & DOWN != 0) as isize - (step & UP != 0) as isize;
        let cols = (step & RIGHT != 0) as isize - (step & LEFT != 0) as isize;
        offsets[step as usize] = Cell::new(rows as usize, cols as usize);
        step += 1;
    }
    offsets
};

/// Up to [`CHAIN_STEPS`] steps, the first in the lowest bits. An edge with more has the empty chain.
#[derive(Clone, Copy, PartialEq)]
struct Chain(u64);

impl Chain {
    const EMPTY: Self = Self(0);

    fn step(from: Cell, to: Cell) -> Self {
        let ways = [
            (to.row > from.row, DOWN),
            (to.col > from.col, RIGHT),
            (to.col < from.col, LEFT),
            (to.row < from.row, UP),
        ];
        Self(ways.into_iter().map(|(is_taken, bit)| u64::from(is_taken) * bit).sum())
    }

    fn straight(from: Cell, to: Cell, moves: usize) -> Self {
        if moves > CHAIN_STEPS {
            return Self::EMPTY;
        }
        let mut at = from;
        let steps = line(from, to, moves).map(|to| Self::step(std::mem::replace(&mut at, to), to));
        Self(steps.zip(0..).map(|(step, nth)| step.0 << (4 * nth)).sum())
    }

    #[inline(always)]
    fn len(self) -> usize {
        CHAIN_STEPS - self.0.leading_zeros() as usize / 4
    }

    /// The way back. It must not be empty.
    #[inline(always)]
    fn reversed(self) -> Self {
        Self(self.0.reverse_bits() >> (4 * (CHAIN_STEPS - self.len())))
    }

    /// The chain of a shortcut, from those of the two edges that lead up from its middle.
    fn of_shortcut(to_tail: Self, to_head: Self) -> Self {
        if [to_tail, to_head].contains(&Self::EMPTY) || to_tail.len() + to_head.len() > CHAIN_STEPS
        {
            return Self::EMPTY;
        }
        Self(to_tail.reversed().0 | to_head.0 << (4 * to_tail.len()))
    }
}

/// The chain of each edge of a hierarchy, from its lower end to its upper end.
pub(super) struct Chains(Vec<Chain>);

impl Chains {
    /// `points` says where each rank is.
    pub fn new(hierarchy: &Hierarchy<u64>, points: &[Point], objective: Objective) -> Result<Self> {
        let mut chains = Vec::<Chain>::new();
        memory::reserve(&mut chains, hierarchy.heads().len())?;
        for (tail, rank) in points.iter().zip(0..) {
            for edge in hierarchy.edges(rank) {
                chains.push(match hierarchy.halves(edge) {
                    Some([to_tail, to_head]) => {
                        Chain::of_shortcut(chains[to_tail], chains[to_head])
                    }
                    None => {
                        let head = points[hierarchy.heads()[edge] as usize].cell();
                        Chain::straight(
                            tail.cell(),
                            head,
                            objective.moves_between(tail.cell(), head),
                        )
                    }
                });
            }
        }
        Ok(Self(chains))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// The cells of a route so far.
pub(super) struct Drawing {
    pub cells: Vec<Cell>,
    last: Cell,
    objective: Objective,
}

impl Drawing {
    /// Begins a route of at most `moves` moves.
    pub fn new(start: Cell, moves: usize, objective: Objective) -> Result<Self> {
        let mut cells = Vec::new();
        memory::reserve(&mut cells, 1 + moves + CHAIN_STEPS)?;
        cells.push(start);
        Ok(Self { cells, last: start, objective })
    }

    pub fn line_to(&mut self, end: Cell) {
        self.cells.extend(line(self.last, end, self.objective.moves_between(self.last, end)));
        self.last = end;
    }

    /// Draws a leg that begins at the last cell, if its edge has a chain. Returns whether it has.
    #[inline(always)]
    pub fn follow(&mut self, chains: &Chains, leg: Leg) -> bool {
        let chain = chains.0[leg.edge()];
        if chain == Chain::EMPTY {
            return false;
        }
        let steps = std::hint::select_unpredictable(leg.descends(), chain.reversed(), chain);
        let len = self.cells.len() + chain.len();
        // Drawing the unused steps too, which go nowhere, gives the loop a fixed length.
        let mut at = self.last;
        self.cells.extend((0..CHAIN_STEPS).map(|nth| {
            let offset = OFFSETS[(steps.0 >> (4 * nth)) as usize % 16];
            at = Cell::new(at.row.wrapping_add(offset.row), at.col.wrapping_add(offset.col));
            at
        }));
        self.cells.truncate(len);
        self.last = at;
        true
    }
}
