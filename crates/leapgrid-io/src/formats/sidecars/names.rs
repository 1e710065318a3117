//! Finds a raster's sidecar files by name, in lower or upper case.

use std::path::{Path, PathBuf};

use crate::files::Files;
use crate::formats::format::Format;

/// What GIS tools add to a raster's whole name for its pyramids, statistics, mask and value table.
const SUFFIXES: [&str; 9] =
    ["ovr", "ovr.aux.xml", "aux", "aux.xml", "msk", "msk.ovr", "msk.aux.xml", "vat.dbf", "vat.cpg"];

/// The files that describe the cells of the raster at `path`, and would be wrong for another.
pub(crate) fn describing(files: &dyn Files, path: &Path) -> impl Iterator<Item = PathBuf> {
    let suffixes = SUFFIXES.into_iter().flat_map(both_cases);
    suffixes.map(|suffix| suffixed(path, &suffix)).filter(|path| files.is_file(path))
}

/// The sidecar that adds `suffix` to the whole name, such as `map.tif.msk`, if it exists.
pub(crate) fn with_suffix(files: &dyn Files, raster: &Path, suffix: &str) -> Option<PathBuf> {
    both_cases(suffix)
        .map(|suffix| suffixed(raster, &suffix))
        .into_iter()
        .find(|p| files.is_file(p))
}

/// The sidecar that replaces the extension, such as `map.prj`, if it exists.
pub(crate) fn with_extension(files: &dyn Files, raster: &Path, extension: &str) -> Option<PathBuf> {
    let paths = both_cases(extension).map(|extension| raster.with_extension(extension));
    paths.into_iter().find(|path| files.is_file(path) && path != raster)
}

/// For `map.tif`, the first of `map.tfw`, `map.tifw` and `map.wld`.
pub(crate) fn world_file(files: &dyn Files, raster: &Path, format: Format) -> Option<PathBuf> {
    let usual = match format {
        Format::GeoTiff => Some("tif"),
        Format::Png => Some("png"),
        _ => None,
    };
    let own = raster.extension().and_then(|extension| extension.to_str());
    let spellings = own.into_iter().chain(usual).filter_map(|extension| {
        let (first, last) = extension.chars().next().zip(extension.chars().last())?;
        Some([format!("{first}{last}w"), format!("{extension}w")])
    });
    spellings.flatten().chain(["wld".into()]).find_map(|name| with_extension(files, raster, &name))
}

fn both_cases(text: &str) -> [String; 2] {
    [text.to_ascii_lowercase(), text.to_ascii_uppercase()]
}

fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{suffix}"));
    name.into()
}
