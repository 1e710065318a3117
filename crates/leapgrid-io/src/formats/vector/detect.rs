//! Detects a vector file's format, and runs its reader.

use std::path::Path;

use super::geometry::FeatureSink;
use super::{csv_points, geojson, shapefile, shx};
use crate::files::Files;
use crate::formats::source::Source;
use crate::{Error, Result};

#[derive(Clone, Copy)]
enum Kind {
    CsvPoints,
    GeoJson,
    GeoPackage,
    Shapefile,
}

/// By content first, and then by extension.
fn kind(files: &dyn Files, path: &Path) -> Option<Kind> {
    // A pipe can be read only once, so only its extension is used.
    let head = Some(path)
        .filter(|path| files.is_file(path))
        .and_then(|path| Source::open(files, path).ok());
    let head = head.and_then(|source| source.head().ok()).unwrap_or_default();
    let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head).trim_ascii_start();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        _ if head.starts_with(b"SQLite format 3\0") => Some(Kind::GeoPackage),
        _ if head.starts_with(&shx::MAGIC) && extension != "shx" => Some(Kind::Shapefile),
        _ if text.starts_with(b"{") => Some(Kind::GeoJson),
        Some("gpkg") => Some(Kind::GeoPackage),
        Some("shp") => Some(Kind::Shapefile),
        Some("geojson" | "json") => Some(Kind::GeoJson),
        Some("csv" | "tsv" | "txt") if csv_points::has_header(&head) => Some(Kind::CsvPoints),
        _ => None,
    }
}

pub(crate) fn is_vector(files: &dyn Files, path: &Path) -> bool {
    kind(files, path).is_some()
}

/// Hands `sink` each layer of a file for which [`is_vector`] holds, and its features.
pub(crate) fn read(files: &dyn Files, path: &Path, sink: &mut dyn FeatureSink) -> Result<()> {
    let source = Source::open(files, path)?;
    match kind(files, path) {
        _ if source.len() == 0 => Err(Error::malformed("the file is empty")),
        #[cfg(feature = "geopackage")]
        Some(Kind::GeoPackage) => super::geopackage::read(&source, path, sink),
        #[cfg(not(feature = "geopackage"))]
        Some(Kind::GeoPackage) => Err(Error::unsupported(
            "this build reads no GeoPackage; convert the file with \
                 `ogr2ogr OUT.geojson IN.gpkg`, or save it from QGIS as GeoJSON or a shapefile",
        )),
        Some(Kind::Shapefile) => shapefile::read(&source, path, sink),
        Some(Kind::CsvPoints) => csv_points::read(&source, path, sink),
        Some(Kind::GeoJson) | None => geojson::read(&source, path, sink),
    }
}
