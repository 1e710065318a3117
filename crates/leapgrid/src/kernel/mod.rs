//! The one operation behind every answer: growing a set of cells by a reach.

pub(crate) mod jumps;
mod outlines;
mod stamps;
pub(crate) mod steps;

use outlines::Outlines;
pub(crate) use outlines::Scratch;
use stamps::Stamps;

use crate::Result;
use crate::cpu::Cpu;
use crate::reach::Shape;
use crate::tiles::{Layout, Rect, Tile};

/// Takes the cells that a kernel reaches.
pub(crate) trait Sink {
    /// The cells of a tile that are still of interest. A kernel may leave out all others.
    fn wanted(&self, index: usize) -> u64;

    /// Takes cells that are in range. Margin tiles, repeats and empty offers all occur.
    fn offer(&mut self, index: usize, bits: u64);

    /// Announces that the next offers are in range of cells within these tiles.
    #[inline(always)]
    fn source(&mut self, _tiles: impl FnOnce() -> Rect) {}
}

/// Grows cells by one shape, through walls as through anything else.
#[derive(Debug)]
pub(crate) struct Grower {
    pub layout: Layout,
    pub cpu: Cpu,
    kernel: Kernel,
}

#[derive(Debug)]
enum Kernel {
    Stamps3(Stamps<3, 12>),
    Stamps5(Stamps<5, 28>),
    Stamps7(Stamps<7, 52>),
    Outlines(Outlines),
}

impl Grower {
    pub fn new(shape: &Shape, layout: Layout) -> Self {
        let kernel = match shape.radius() {
            0..=8 => Kernel::Stamps3(Stamps::new(shape)),
            9..=16 => Kernel::Stamps5(Stamps::new(shape)),
            17..=24 => Kernel::Stamps7(Stamps::new(shape)),
            _ => Kernel::Outlines(Outlines::new(shape)),
        };
        Self { layout, cpu: Cpu::get(), kernel }
    }

    /// Offers `sink` every cell in range of `tiles`, none of which may be empty.
    pub fn grow(&self, tiles: &[Tile], scratch: &mut Scratch, sink: &mut impl Sink) -> Result<()> {
        let (layout, cpu) = (&self.layout, self.cpu);
        match &self.kernel {
            Kernel::Stamps3(stamps) => stamps.grow(cpu, layout, tiles, sink),
            Kernel::Stamps5(stamps) => stamps.grow(cpu, layout, tiles, sink),
            Kernel::Stamps7(stamps) => stamps.grow(cpu, layout, tiles, sink),
            Kernel::Outlines(outlines) => outlines.grow(cpu, layout, tiles, scratch, sink)?,
        }
        Ok(())
    }
}
