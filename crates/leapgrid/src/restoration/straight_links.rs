//! The straight links of the pieces that sites add: to the cores, and to one another.

use super::closure::Node;
use super::effect::Effect;
use super::growth::Piece;

use crate::geometry::{Metric, Reach};
use crate::grid::{Mask, Place, Rect};
use crate::patches::Cores;
use crate::scene::Habitat;
use crate::terrain::Terrain;
use crate::{Result, memory};

/// Adds the links within `reach` from the pieces of each effect to `cores`, whose numbers are their
/// positions in the graph. All the pieces are measured in one pass.
pub(super) fn add_to_cores(effects: &mut [&mut Effect], cores: &Cores, reach: Reach) -> Result<()> {
    let mut owners = Vec::new();
    let mut places = Vec::new();
    for (site, effect) in effects.iter().enumerate() {
        for (nth, piece) in effect.growth.pieces.iter().enumerate() {
            memory::room_for(size_of::<[Place; 4]>())?;
            memory::push(&mut places, (owners.len() as u32, memory::copy(&piece.cells)?.into()))?;
            memory::push(&mut owners, (site, nth))?;
        }
    }
    for group in cores.candidates(&Habitat::numbered(places), false)? {
        for link in cores.gaps_from(&group, reach)? {
            let (site, piece) = owners[link.patch_a()];
            let link = (Node::Old(link.patch_b()), Node::New(piece), link.distance());
            memory::push(&mut effects[site].insertion.links, link)?;
        }
    }
    Ok(())
}

/// The links within `reach` among the pieces of one site. A line stays inside the box of its ends,
/// so only that part of the map is looked at.
pub(super) fn among(
    pieces: &[Piece],
    terrain: &Terrain,
    reach: Reach,
) -> Result<Vec<(Node, Node, f64)>> {
    if pieces.len() < 2 {
        return Ok(Vec::new());
    }
    let bounds = Rect::around(pieces.iter().flat_map(|piece| piece.cells.iter().copied()));
    let everywhere = Mask::new(bounds.rows(), bounds.cols())?.map(|_| u64::MAX)?;
    let walls = terrain.walls().map(|walls| bounds.crop(walls)).transpose()?;
    let mut places = Vec::new();
    for (piece, number) in pieces.iter().zip(0..) {
        let cells = memory::collect(piece.cells.iter().map(|&cell| bounds.inside(cell)))?;
        memory::push(&mut places, (number, cells.into()))?;
    }
    let patches = Terrain::new(everywhere, walls)?.cores(&Habitat::numbered(places))?.patches()?;
    let patches = if reach.metric() == Metric::Edge { patches.edge_to_edge() } else { patches };
    let links = patches.gaps(reach.range())?.into_iter();
    memory::collect(
        links.map(|link| (Node::New(link.patch_a()), Node::New(link.patch_b()), link.distance())),
    )
}
