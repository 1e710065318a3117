use std::sync::Arc;

use crate::{Cell, Mask, Result, Watch};

/// What a cell is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Can be stood on.
    Ground,
    /// Cannot be stood on, but can be jumped over.
    Gap,
    /// Can be neither stood on nor jumped over.
    Wall,
}

/// A map of ground, gaps and walls. It never changes, and clones share their cells.
#[derive(Clone, Debug)]
pub struct Terrain {
    planes: Arc<Planes>,
    watch: Watch,
}

#[derive(Debug)]
struct Planes {
    ground: Mask,
    walls: Option<Mask>,
}

impl Terrain {
    /// A terrain from its ground and its walls. A cell in both is wall; one in neither is gap.
    pub fn new(mut ground: Mask, walls: Option<Mask>) -> Result<Self> {
        if let Some(walls) = &walls {
            ground.check_same_size(walls)?;
        }
        let walls = walls.filter(|walls| !walls.is_empty());
        if let Some(walls) = &walls {
            ground.combine(walls, |ground, wall| ground & !wall);
        }
        Ok(Self { planes: Arc::new(Planes { ground, walls }), watch: Watch::new() })
    }

    /// A terrain whose cells are what `kind` says, asked once each in reading order.
    pub fn from_fn(rows: usize, cols: usize, mut kind: impl FnMut(Cell) -> Kind) -> Result<Self> {
        let (mut ground, mut walls) = (Mask::new(rows, cols)?, Mask::new(rows, cols)?);
        for cell in (0..rows).flat_map(|row| (0..cols).map(move |col| Cell::new(row, col))) {
            match kind(cell) {
                Kind::Ground => ground.insert(cell)?,
                Kind::Wall => walls.insert(cell)?,
                Kind::Gap => {}
            }
        }
        Self::new(ground, Some(walls))
    }

    /// The map's height.
    pub fn rows(&self) -> usize {
        self.ground().rows()
    }

    /// The map's width.
    pub fn cols(&self) -> usize {
        self.ground().cols()
    }

    /// The cells that can be stood on.
    pub fn ground(&self) -> &Mask {
        &self.planes.ground
    }

    /// The walls, or `None` if there is not one.
    pub fn walls(&self) -> Option<&Mask> {
        self.planes.walls.as_ref()
    }

    /// What `cell` is, or `None` if it is off the map.
    pub fn kind(&self, cell: Cell) -> Option<Kind> {
        self.ground().check_cell(cell).ok()?;
        Some(if self.ground().contains(cell) {
            Kind::Ground
        } else if self.walls().is_some_and(|walls| walls.contains(cell)) {
            Kind::Wall
        } else {
            Kind::Gap
        })
    }

    /// The same map, with all work on it and on terrains made from it reporting to `watch`.
    #[must_use]
    pub fn watched(&self, watch: &Watch) -> Self {
        Self { planes: Arc::clone(&self.planes), watch: watch.clone() }
    }
}
