//! Georeferencing: coordinate reference systems (CRS), geotransforms, and lengths and areas in
//! metres.

mod area;
mod crs;
mod datum;
mod datum_shift;
mod definition;
mod ellipsoid;
mod epsg;
mod frame;
mod from_proj;
mod from_wkt;
mod geo_keys;
mod geo_tags;
mod geodetic;
mod georef;
mod helmert;
mod length;
mod methods;
mod notation;
mod scale;
mod terms;
mod to_wkt;
mod transform;
mod wkt;
mod wkt_node;

pub use area::AreaSpec;
pub(crate) use area::cells_covering;
pub(crate) use crs::WGS84;
pub(crate) use ellipsoid::{Point, near_longitude};
pub(crate) use frame::{Extent, Frame, GRID_TOLERANCE, Locator, is_geographic};
pub(crate) use geo_tags::{GEO_ASCII, GEO_DOUBLES, GeoTags};
pub(crate) use geodetic::GeodeticFrame;
pub use geodetic::Reprojection;
pub(crate) use georef::{Georef, LONGEST_SIDECAR};
pub use length::Length;
pub(crate) use length::cells_within;
pub(crate) use scale::Scale;
pub use scale::{Area, Distance};
pub(crate) use to_wkt::well_known_text;
pub use transform::Transform;
pub(crate) use wkt::is_local;
