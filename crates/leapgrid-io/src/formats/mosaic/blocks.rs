//! Cuts a strip of a mosaic, along the tiles' edges, into rectangles that the same tiles cover.

use std::ops::Range;

use leapgrid::memory;

use crate::Result;

/// A rectangle of cells.
#[derive(Clone)]
pub(super) struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

/// A rectangle that no tile's edge crosses.
pub(super) struct Block {
    pub window: Window,
    /// The tiles that cover it, in ascending order.
    pub tiles: Vec<usize>,
}

/// The part that two ranges share, which may be empty.
pub(super) fn intersection(first: &Range<usize>, second: &Range<usize>) -> Range<usize> {
    first.start.max(second.start)..first.end.min(second.end)
}

/// The blocks of `strip`, in reading order. `tiles` are those that cross it.
pub(super) fn partition(strip: &Window, tiles: &[&Window]) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for rows in cut(&strip.rows, tiles.iter().map(|tile| &tile.rows))? {
        let crossing = tiles.iter().enumerate().filter(|(_, tile)| tile.rows.contains(&rows.start));
        let first = blocks.len();
        for cols in cut(&strip.cols, crossing.clone().map(|(_, tile)| &tile.cols))? {
            let window = Window { rows: rows.clone(), cols };
            memory::push(&mut blocks, Block { window, tiles: Vec::new() })?;
        }
        let band = &mut blocks[first..];
        for (number, tile) in crossing {
            let [start, end] = [tile.cols.start, tile.cols.end]
                .map(|col| band.partition_point(|block| block.window.cols.start < col));
            for block in &mut band[start..end] {
                memory::push(&mut block.tiles, number)?;
            }
        }
    }
    Ok(blocks)
}

/// `whole`, cut at both ends of each of `parts`.
fn cut<'a>(
    whole: &Range<usize>,
    parts: impl Iterator<Item = &'a Range<usize>>,
) -> Result<Vec<Range<usize>>> {
    let ends = parts.flat_map(|part| [part.start, part.end]).filter(|end| whole.contains(end));
    let mut ends = memory::collect(ends.chain([whole.start, whole.end]))?;
    ends.sort_unstable();
    ends.dedup();
    Ok(memory::collect(ends.windows(2).map(|pair| pair[0]..pair[1]))?)
}
