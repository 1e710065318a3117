//! What one site changes on the map, and what that adds to the habitat graph.

use super::closure::{Insertion, Node};
use super::growth::Growth;
use crate::grid::Cell;
use crate::{Result, memory};

/// The weight of some cells of core.
pub(super) type Weigh<'a> = dyn Fn(&[Cell]) -> f64 + Sync + 'a;

pub(super) struct Effect {
    pub growth: Growth,
    pub insertion: Insertion,
    /// Whether the insertion has all its links.
    pub is_linked: bool,
}

impl Effect {
    /// The effect with no links yet, or `None` if a piece has no proper weight.
    pub fn of(growth: Growth, weigh: &Weigh<'_>) -> Result<Option<Self>> {
        let weights = memory::collect(growth.pieces.iter().map(|piece| weigh(&piece.cells)))?;
        let are_proper = weights.iter().all(|weight| (0.0..f64::INFINITY).contains(weight));
        let insertion = Insertion { weights, links: Vec::new() };
        Ok(are_proper.then_some(Self { growth, insertion, is_linked: false }))
    }

    /// Leaves the insertion with only its links of length 0, between what merges into one core.
    pub fn keep_only_merges(&mut self) -> Result<()> {
        let pieces = self.growth.pieces.iter().enumerate();
        let touching = pieces.flat_map(|(nth, piece)| {
            piece.touches.iter().map(move |&core| (Node::Old(core), Node::New(nth), 0.0))
        });
        let joined = self.growth.joined.iter().map(|&(a, b)| (Node::Old(a), Node::Old(b), 0.0));
        self.insertion.links = memory::collect(touching.chain(joined))?;
        Ok(())
    }
}
