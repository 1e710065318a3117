//! Short jumps. Growing distributes over union, so a tile grows by 16 look-ups: one for each
//! four cells, in a table of what they reach in the tiles around.

use super::Sink;
use crate::cpu::Cpu;
use crate::mask::set_bits;
use crate::reach::Shape;
use crate::span::Span;
use crate::tiles::{Layout, Tile};

/// Up to this many cells are stamped one by one.
const FEW_CELLS: u32 = 3;

/// A square of `SIDE` tiles a side, padded to whole vectors.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Stamp<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Stamp<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for word in 0..WORDS {
            self.0[word] |= other.0[word];
        }
    }
}

#[derive(Debug)]
pub(super) struct Stamps<const SIDE: usize, const WORDS: usize> {
    /// By a nibble's place in the tile, then by its value.
    table: Box<[[Stamp<WORDS>; 16]; 16]>,
}

impl<const SIDE: usize, const WORDS: usize> Stamps<SIDE, WORDS> {
    pub fn new(shape: &Shape) -> Self {
        let mut table = Box::new([[Stamp::EMPTY; 16]; 16]);
        for (nibble, stamps) in table.iter_mut().enumerate() {
            for bit in 0..4 {
                let (y, x) = (SIDE / 2 * 8 + nibble / 2, SIDE / 2 * 8 + nibble % 2 * 4 + bit);
                let mut stamp = Stamp::EMPTY;
                for row in y - shape.radius()..=y + shape.radius() {
                    let width = shape.half_widths[row.abs_diff(y)] as usize;
                    for (col, bits) in
                        (Span { row, first: x - width, last: x + width }).pieces::<8>()
                    {
                        stamp.0[row / 8 * SIDE + col] |= bits << (row % 8 * 8);
                    }
                }
                for lower in 0..1 << bit {
                    stamps[1 << bit | lower] = stamps[lower];
                    stamps[1 << bit | lower].add(&stamp);
                }
            }
        }
        Self { table }
    }

    pub fn grow(&self, cpu: Cpu, layout: &Layout, tiles: &[Tile], sink: &mut impl Sink) {
        cpu.run(
            #[inline(always)]
            || {
                for &Tile { index, bits } in tiles {
                    let stamp = self.stamp(bits);
                    sink.source(|| layout.rect(index));
                    let corner = index - SIDE / 2 * (layout.stride + 1);
                    for y in 0..SIDE {
                        for x in 0..SIDE {
                            sink.offer(corner + y * layout.stride + x, stamp.0[y * SIDE + x]);
                        }
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn stamp(&self, bits: u64) -> Stamp<WORDS> {
        let mut stamp = Stamp::EMPTY;
        if bits.count_ones() <= FEW_CELLS {
            for bit in set_bits(bits) {
                stamp.add(&self.table[bit / 4 % 16][1 << (bit % 4)]);
            }
        } else {
            for nibble in 0..16 {
                stamp.add(&self.table[nibble][(bits >> (4 * nibble)) as usize % 16]);
            }
        }
        stamp
    }
}
