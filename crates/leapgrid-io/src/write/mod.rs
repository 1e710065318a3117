//! Output files: made whole or not at all, and rasters in them.

mod esri_ascii;
mod geotiff;
mod outputs;
mod raster;
mod staged;

pub use self::outputs::Outputs;
pub use self::raster::RasterOutput;
pub use self::staged::remove_pending_files;
