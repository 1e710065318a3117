//! Long jumps. Cells are grouped in blocks so small that all of a block is in range of each of
//! its cells. Outside the block only its outline matters: east of it, each row's eastmost cell,
//! and so on. Blocks grow with the range, which keeps the cost per cell flat.

use super::Sink;
use crate::cpu::Cpu;
use crate::reach::Shape;
use crate::tiles::{Layout, Rect, Tile, transpose};
use crate::{Result, memory};

/// Stands for no cell, and for no reach. The sum of two does not overflow.
const NONE: i32 = -(1 << 29);

/// One value for each row, or each column, of a tile.
type Lanes = [i32; 8];

#[derive(Debug)]
pub(super) struct Outlines {
    /// Tiles along the side of a block.
    block: usize,
    /// The radius in tiles, rounded up.
    radius: usize,
    /// The half-width at each signed offset from the middle entry, and `NONE` out of range.
    profile: Vec<i32>,
}

/// Buffers that [`Outlines`] reuses.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// For each block, 1 + the position of its latest tile. All zero between calls.
    heads: Vec<u32>,
    /// For each tile, the same for the one before it in its block.
    links: Vec<u32>,
    blocks: Vec<u32>,
    /// West, east, north and south.
    edges: [Edge; 4],
}

/// One side of a block's outline. A lane is a row of the west or east side, or else a column.
#[derive(Debug, Default)]
struct Edge {
    /// Each lane's outermost cell: 0 on the side itself, -1 just inside, and so on.
    heights: Vec<Lanes>,
    /// Lanes with their heights, in up to three stretches; see [`Edge::list_peaks`].
    peaks: Vec<(i32, i32)>,
}

impl Edge {
    #[inline(always)]
    fn raise(&mut self, group: usize, depth: u32, lanes: u64, inset: impl Fn(u8) -> u32) {
        let (heights, lanes) = (&mut self.heights[group], lanes.to_le_bytes());
        for lane in 0..8 {
            let height = -((8 * depth + inset(lanes[lane])) as i32);
            heights[lane] = heights[lane].max(if lanes[lane] == 0 { NONE } else { height });
        }
    }

    /// Returns the lanes that matter before the block's first lane, beside the block, and after
    /// its last. From beyond an end, a lane is hidden by a nearer one that is as high.
    #[inline(always)]
    fn list_peaks(&mut self, with_ends: bool) -> [&[(i32, i32)]; 3] {
        let heights = self.heights.as_flattened();
        self.peaks.resize(3 * heights.len(), (0, 0));
        let (before, rest) = self.peaks.split_at_mut(heights.len());
        let (beside, after) = rest.split_at_mut(heights.len());
        let mut counts = [0; 3];
        for (lane, &height) in heights.iter().enumerate() {
            beside[counts[1]] = (lane as i32, height);
            counts[1] += usize::from(height != NONE);
        }
        let beside = &beside[..counts[1]];
        if with_ends {
            let (mut highest_before, mut highest_after) = (NONE, NONE);
            for (&forwards, &backwards) in beside.iter().zip(beside.iter().rev()) {
                (before[counts[0]], after[counts[2]]) = (forwards, backwards);
                counts[0] += usize::from(forwards.1 > highest_before);
                counts[2] += usize::from(backwards.1 > highest_after);
                highest_before = highest_before.max(forwards.1);
                highest_after = highest_after.max(backwards.1);
            }
        }
        [&before[..counts[0]], beside, &after[..counts[2]]]
    }
}

impl Outlines {
    pub fn new(shape: &Shape) -> Self {
        let fits = |tiles: &usize| shape.metric.key(8 * tiles - 1, 8 * tiles - 1) <= shape.limit;
        let radius = shape.radius().div_ceil(8);
        let block = (2..=radius).take_while(fits).last().unwrap_or(1);
        let middle = 8 * (radius + block);
        let width = |at: usize| shape.half_widths.get(at.abs_diff(middle));
        let profile = (0..=2 * middle).map(|at| width(at).map_or(NONE, |&width| width as i32));
        Self { block, radius, profile: profile.collect() }
    }

    pub fn grow(
        &self,
        cpu: Cpu,
        layout: &Layout,
        tiles: &[Tile],
        scratch: &mut Scratch,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let Scratch { heads, links, blocks, edges } = scratch;
        let across = layout.cols.div_ceil(self.block);
        if heads.len() < layout.rows.div_ceil(self.block) * across {
            *heads = memory::zeroed(layout.rows.div_ceil(self.block) * across)?;
        }
        links.clear();
        memory::reserve(links, tiles.len())?;
        for tile in tiles {
            let at = layout.rect(tile.index);
            let block = at.top / self.block as u32 * across as u32 + at.left / self.block as u32;
            let head = &mut heads[block as usize];
            if *head == 0 {
                memory::push(blocks, block)?;
            }
            links.push(*head);
            *head = links.len() as u32;
        }
        cpu.run(
            #[inline(always)]
            || {
                for block in blocks.drain(..) {
                    let head = std::mem::take(&mut heads[block as usize]);
                    let members = std::iter::successors(Some(head), |&link| {
                        Some(links[link as usize - 1]).filter(|&link| link != 0)
                    });
                    self.grow_block(
                        layout,
                        members.map(|link| tiles[link as usize - 1]),
                        edges,
                        sink,
                    );
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn grow_block(
        &self,
        layout: &Layout,
        tiles: impl Iterator<Item = Tile> + Clone,
        [west, east, north, south]: &mut [Edge; 4],
        sink: &mut impl Sink,
    ) {
        let block = tiles.clone().fold(Rect::EMPTY, |all, tile| all.union(layout.rect(tile.index)));
        let (rows, cols) = (block.bottom - block.top + 1, block.right - block.left + 1);
        for (edge, groups) in [(&mut *west, rows), (east, rows), (north, cols), (south, cols)] {
            edge.heights.clear();
            edge.heights.resize(groups as usize, [NONE; 8]);
        }
        for Tile { index, bits } in tiles {
            let at = layout.rect(index);
            let (y, x, columns) = (at.top - block.top, at.left - block.left, transpose(bits));
            west.raise(y as usize, x, bits, u8::trailing_zeros);
            east.raise(y as usize, cols - 1 - x, bits, u8::leading_zeros);
            north.raise(x as usize, y, columns, u8::trailing_zeros);
            south.raise(x as usize, rows - 1 - y, columns, u8::leading_zeros);
        }

        sink.source(|| block);
        for row in block.top..=block.bottom {
            for col in block.left..=block.right {
                sink.offer(layout.index(row as usize, col as usize), u64::MAX);
            }
        }
        self.cover::<true, false>(layout, block, west, sink);
        self.cover::<true, true>(layout, block, east, sink);
        self.cover::<false, false>(layout, block, north, sink);
        self.cover::<false, true>(layout, block, south, sink);
    }

    /// Offers what one edge reaches. The west and east edges also cover the corners.
    #[inline(always)]
    fn cover<const SIDEWAYS: bool, const FORWARDS: bool>(
        &self,
        layout: &Layout,
        block: Rect,
        edge: &mut Edge,
        sink: &mut impl Sink,
    ) {
        let [top, left, bottom, right] =
            [block.top, block.left, block.bottom, block.right].map(|tiles| tiles as usize);
        let (first, last) = if SIDEWAYS { (top, bottom) } else { (left, right) };
        let (side, room) = match (SIDEWAYS, FORWARDS) {
            (true, false) => (left, left),
            (true, true) => (right, layout.cols - 1 - right),
            (false, false) => (top, top),
            (false, true) => (bottom, layout.rows - 1 - bottom),
        };
        if room == 0 {
            return;
        }
        let groups = if SIDEWAYS {
            first.saturating_sub(self.radius)..layout.rows.min(last + self.radius + 1)
        } else {
            first..last + 1
        };
        let middle = self.profile.len() / 2;
        let peaks = edge.list_peaks(SIDEWAYS);

        for group in groups {
            let index = |out: usize| {
                let at = if FORWARDS { side + 1 + out } else { side - 1 - out };
                if SIDEWAYS { layout.index(group, at) } else { layout.index(at, group) }
            };
            let away = first.saturating_sub(group) + group.saturating_sub(last);
            let furthest = self.profile[middle + (8 * away).saturating_sub(7)];
            let room = room.min((furthest.max(0) as usize).div_ceil(8));
            let Some(nearest) = (0..room).find(|&out| sink.wanted(index(out)) != 0) else {
                continue;
            };

            let mut reach = [NONE; 8];
            let start = middle + 8 * group - 8 * first;
            for &(lane, height) in peaks[usize::from(group >= first) + usize::from(group > last)] {
                let widths = &self.profile[start - lane as usize..][..8];
                for lane in 0..8 {
                    reach[lane] = reach[lane].max(height + widths[lane]);
                }
            }
            let (least, most) = reach
                .iter()
                .fold((i32::MAX, 0), |(least, most), &cells| (least.min(cells), most.max(cells)));
            let whole = room.min(least.max(0) as usize / 8);
            for out in nearest..whole {
                sink.offer(index(out), u64::MAX);
            }
            for out in nearest.max(whole)..room.min((most as usize).div_ceil(8)) {
                let mut lanes = [0; 8];
                for lane in 0..8 {
                    let cells = (reach[lane] - 8 * out as i32).clamp(0, 8) as u32;
                    lanes[lane] =
                        if FORWARDS { !(u32::MAX << cells) } else { 0xff00 >> cells } as u8;
                }
                let bits = u64::from_le_bytes(lanes);
                sink.offer(index(out), if SIDEWAYS { bits } else { transpose(bits) });
            }
        }
    }
}
