//! The strips of rows in which a mosaic is read, and how much of them the tiles cover.

use std::ops::Range;

use leapgrid::memory;

use super::blocks::{Block, Window, intersection, partition};
use super::survey::Survey;
use super::tile::Tile;
use crate::Result;
use crate::formats::sink::Coverage;

/// A strip of the mosaic is this many of a tile's own. One of those is decoded twice where the two
/// do not line up, so this bounds the waste, and yet leaves strips for many threads.
const TILE_STRIPS: usize = 4;
/// An overlap is held in memory. If one has more cells in a strip, strips are as low as a tile's.
const LARGE_OVERLAP: u64 = 1 << 20;

/// The height of the strips, and what the tiles cover.
pub(super) fn plan(survey: &Survey) -> Result<(usize, Coverage)> {
    let tall = strip_rows(&survey.tiles, TILE_STRIPS);
    let mut covered = 0;
    let mut has_large_overlap = false;
    for top in (0..survey.rows).step_by(tall) {
        for Block { window, tiles } in Strip::new(survey, top..survey.rows.min(top + tall))?.blocks
        {
            let cells = window.rows.len() as u64 * window.cols.len() as u64;
            covered += if tiles.is_empty() { 0 } else { cells };
            has_large_overlap |= tiles.len() > 1 && cells > LARGE_OVERLAP;
        }
    }
    let share = covered as f64 / (survey.rows as f64 * survey.cols as f64);
    let rows = if has_large_overlap { strip_rows(&survey.tiles, 1) } else { tall };
    Ok((rows, Coverage { tiles: survey.tiles.len(), share }))
}

/// No more than the tallest tile, so that strips line up with small tiles of one size.
fn strip_rows(tiles: &[Tile], tile_strips: usize) -> usize {
    let wanted = tiles.iter().map(|tile| tile.window.rows.len().min(tile_strips * tile.strip_rows));
    wanted.max().expect("a mosaic has a tile")
}

/// Some rows of the mosaic, cut into blocks.
pub(super) struct Strip<'a> {
    pub rows: Range<usize>,
    /// The tiles that cross it, from left to right. Blocks refer to them by index.
    pub tiles: Vec<&'a Tile>,
    pub blocks: Vec<Block>,
    /// For each tile, the indices of its blocks in reading order.
    pub blocks_of: Vec<Vec<usize>>,
}

impl<'a> Strip<'a> {
    pub fn new(survey: &'a Survey, rows: Range<usize>) -> Result<Self> {
        let crosses = |tile: &&Tile| !intersection(&tile.window.rows, &rows).is_empty();
        let tiles = memory::collect(survey.tiles.iter().filter(crosses))?;
        let windows = memory::collect(tiles.iter().map(|tile| &tile.window))?;
        let blocks = partition(&Window { rows: rows.clone(), cols: 0..survey.cols }, &windows)?;
        let mut blocks_of = memory::collect(tiles.iter().map(|_| Vec::new()))?;
        for (index, block) in blocks.iter().enumerate() {
            block.tiles.iter().try_for_each(|&tile| memory::push(&mut blocks_of[tile], index))?;
        }
        Ok(Self { rows, tiles, blocks, blocks_of })
    }

    /// The blocks of `tile` that `window` meets, each with the cells that the two share.
    pub fn parts(&self, tile: usize, window: Window) -> impl Iterator<Item = (usize, Window)> {
        let own = &self.blocks_of[tile];
        let rows_of = |index: usize| &self.blocks[index].window.rows;
        let first = own.partition_point(|&index| rows_of(index).end <= window.rows.start);
        let end = own.partition_point(|&index| rows_of(index).start < window.rows.end);
        own[first..end].iter().filter_map(move |&index| {
            let block = &self.blocks[index].window;
            let rows = intersection(&block.rows, &window.rows);
            let cols = intersection(&block.cols, &window.cols);
            (!cols.is_empty()).then_some((index, Window { rows, cols }))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::mosaic::survey::Colours;
    use crate::formats::sample_type::SampleType;

    #[test]
    fn strips_are_low_only_if_tiles_overlap_widely() {
        for (shift, expected) in [(4000, 2048), (3990, 2048), (0, 512)] {
            let tiles = Vec::from([0, shift].map(|left| Tile {
                path: Default::default(),
                window: Window { rows: 0..4000, cols: left..left + 4000 },
                sample_type: SampleType::of::<f32>(),
                nodata: None,
                strip_rows: 512,
            }));
            let metadata = Default::default();
            let survey =
                Survey { rows: 4000, cols: shift + 4000, tiles, colours: Colours::None, metadata };
            let (rows, coverage) = plan(&survey).unwrap();
            assert_eq!((rows, coverage.share), (expected, 1.0));
        }
    }
}
