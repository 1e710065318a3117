//! A folder of rasters as one map: a mosaic of tiles on a common grid. Here a tile is a file.
//!
//! `listing` picks the files, `survey` places each on the grid, and `read` hands their rows to a
//! sink, as the decoder of one large raster would.

mod blocks;
mod common_type;
mod listing;
mod overlap;
mod read;
mod strips;
mod survey;
mod tile;

pub(super) use listing::tile_format;
pub(super) use read::read;
