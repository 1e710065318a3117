//! The one operation behind every answer: growing a set of cells by a reach.

mod blocks;
pub(crate) mod jumps;
mod lines;
mod outlines;
mod shadows;
mod stamps;
pub(crate) mod steps;

use fearless_simd::Level;
use outlines::Outlines;
pub(crate) use outlines::Scratch;
use stamps::Stamps;

use crate::Result;
use crate::cpu::{self, on_cpu};
use crate::reach::Shape;
use crate::tiles::{Layout, Rect, Tile};

/// Takes the cells that a kernel reaches.
pub(crate) trait Sink {
    /// The cells that are still of interest in `N` tiles side by side. A kernel may leave out
    /// all others.
    fn wanted_row<const N: usize>(&self, index: usize) -> [u64; N];

    #[inline(always)]
    fn wanted(&self, index: usize) -> u64 {
        self.wanted_row::<1>(index)[0]
    }

    /// Takes cells that are in range. Margin tiles, repeats and empty offers all occur.
    fn offer(&mut self, index: usize, bits: u64);

    /// Offers the 3×3 tiles that `around` gives for each of `tiles`. Without `CORNERS`, those
    /// four are empty.
    #[inline(always)]
    fn offer_around<const CORNERS: bool>(
        &mut self,
        layout: &Layout,
        tiles: &[Tile],
        around: impl Fn(Tile) -> [[u64; 3]; 3],
    ) {
        for &tile in tiles {
            for (y, row) in around(tile).into_iter().enumerate() {
                for (x, bits) in row.into_iter().enumerate() {
                    self.offer(tile.index + y * layout.stride + x - layout.stride - 1, bits);
                }
            }
        }
    }

    /// Announces that the next offers are in range of cells within these tiles. Only long
    /// jumps are announced.
    #[inline(always)]
    fn source(&mut self, _tiles: impl FnOnce() -> Rect) {}
}

/// Grows cells by one shape, through walls as through anything else.
#[derive(Debug)]
pub(crate) struct Grower {
    pub layout: Layout,
    pub cpu: Level,
    kernel: Kernel,
}

#[derive(Debug)]
enum Kernel {
    Within4(Stamps<3, 1>),
    Within8(Stamps<3, 3>),
    Within16(Stamps<5, 7>),
    Within24(Stamps<7, 13>),
    Outlines(Outlines),
}

impl Grower {
    pub fn new(shape: &Shape, layout: Layout) -> Self {
        let kernel = match shape.radius() {
            0..=4 => Kernel::Within4(Stamps::new(shape)),
            5..=8 => Kernel::Within8(Stamps::new(shape)),
            9..=16 => Kernel::Within16(Stamps::new(shape)),
            17..=24 => Kernel::Within24(Stamps::new(shape)),
            _ => Kernel::Outlines(Outlines::new(shape)),
        };
        Self { layout, cpu: cpu::detect(), kernel }
    }

    /// Offers `sink` every cell in range of `tiles`, none of which may be empty.
    pub fn grow(&self, tiles: &[Tile], scratch: &mut Scratch, sink: &mut impl Sink) -> Result<()> {
        let (layout, cpu) = (&self.layout, self.cpu);
        match &self.kernel {
            Kernel::Within4(stamps) => on_cpu!(cpu, simd => stamps.grow(simd, layout, tiles, sink)),
            Kernel::Within8(stamps) => on_cpu!(cpu, simd => stamps.grow(simd, layout, tiles, sink)),
            Kernel::Within16(stamps) => {
                on_cpu!(cpu, simd => stamps.grow(simd, layout, tiles, sink))
            }
            Kernel::Within24(stamps) => {
                on_cpu!(cpu, simd => stamps.grow(simd, layout, tiles, sink))
            }
            Kernel::Outlines(outlines) => {
                on_cpu!(cpu, simd => outlines.grow(simd, layout, tiles, scratch, sink))?
            }
        }
        Ok(())
    }
}
