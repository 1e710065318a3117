//! The file formats, one module each. A raster decoder streams rows to a [`Sink`], and knows
//! nothing of ground, gaps or walls.

pub(crate) mod bits;
mod csv_grid;
mod decode;
pub(crate) mod esri_ascii;
mod flipped_tiles;
mod float32_text;
mod format;
mod image;
pub(crate) mod level;
mod lines;
mod mosaic;
mod moving_ai;
mod png;
mod pnm;
mod ros;
mod sample;
mod sample_type;
pub(crate) mod sidecars;
mod sink;
mod source;
pub(crate) mod strips;
mod text_grid;
pub(crate) mod tiff;
mod unsupported;
pub(crate) mod vector;

pub(crate) use decode::{NOT_A_FOLDER, decode, decode_file, format_of_folder};
pub use format::Format;
pub(crate) use lines::Line;
pub(crate) use sample::{Number, Sample};
pub(crate) use sink::{
    Coverage, DecodeSymbols, Decoded, FREE, Meaning, OCCUPIED, Piece, Raster, Rows, Sink,
    SymbolRows, Symbols, find_nodata,
};
pub(crate) use source::Source;
