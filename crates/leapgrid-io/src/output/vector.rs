//! Plans and writes an output of lines and polygons.

use std::path::{Path, PathBuf};

use leapgrid::Watch;

use super::outputs::Outputs;
use crate::geo::{Frame, WGS84};
use crate::map::Map;
use crate::report::{Layer, geojson};
use crate::{Error, Result, Warning, WarningKind};

/// Lines and polygons to be written as a GeoPackage in the map's own system, or as GeoJSON in
/// longitude and latitude.
#[derive(Debug)]
pub(crate) struct VectorOutput {
    path: PathBuf,
    frame: Frame,
    format: Format,
    pub warnings: Vec<Warning>,
    watch: Watch,
}

#[derive(Debug)]
enum Format {
    GeoJson,
    #[cfg(feature = "geopackage")]
    GeoPackage(Option<crate::report::geopackage::Crs>),
}

impl VectorOutput {
    /// Claims `path` in `outputs`, or gives `None` if it does not end in `.gpkg` or `.geojson`.
    pub fn new(path: &Path, map: &Map, outputs: &mut Outputs) -> Result<Option<Self>> {
        let planned = Self::plan(path, map).map_err(|error| error.in_file(path.display()))?;
        planned.map(|vector| outputs.claim(path).map(|()| vector)).transpose()
    }

    fn plan(path: &Path, map: &Map) -> Result<Option<Self>> {
        let mut warnings = Vec::new();
        let (frame, format, has_system) = match path.extension().unwrap_or_default() {
            end if end.eq_ignore_ascii_case("geojson") => {
                let frame = map.frame_or_cells()?;
                warnings.extend(frame.shift_warning(Some(WGS84))?);
                let has_system = frame.crs.is_some();
                (frame, Format::GeoJson, has_system)
            }
            #[cfg(feature = "geopackage")]
            end if end.eq_ignore_ascii_case("gpkg") => {
                let text = map.crs().map(|crs| crate::geo::well_known_text(&crs));
                // An EPSG code is enough for readers, even if leapgrid has no well-known text for
                // it.
                let text =
                    text.and_then(|text| text.ok().or(map.epsg().map(|_| "undefined".into())));
                let system =
                    text.filter(|_| map.transform().is_some()).map(|text| (map.epsg(), text));
                let has_system = system.is_some();
                (map.own_frame(), Format::GeoPackage(system), has_system)
            }
            #[cfg(not(feature = "geopackage"))]
            end if end.eq_ignore_ascii_case("gpkg") => {
                return Err(Error::unsupported("this build writes no GeoPackage; name a .geojson"));
            }
            end if end.eq_ignore_ascii_case("shp") => {
                return Err(Error::unsupported("leapgrid writes no shapefiles; name a .gpkg"));
            }
            _ => return Ok(None),
        };
        let own =
            if map.transform().is_some() { "the map's own x and y" } else { "columns and rows" };
        let message = format!(
            "{} holds {own}, since the map gives no coordinate system that it can name",
            path.display()
        );
        warnings.extend((!has_system).then(|| Warning::new(WarningKind::Georeferencing, message)));
        Ok(Some(Self { path: path.to_owned(), frame, format, warnings, watch: map.watch.clone() }))
    }

    /// Writes the file, which appears when `outputs` is committed.
    pub fn write(self, layers: &[Layer<'_>], outputs: &mut Outputs) -> Result<()> {
        #[cfg(feature = "geopackage")]
        let is_in_memory = outputs.files().is_in_memory();
        outputs.write_seekable(&self.path, &mut |file| match &self.format {
            Format::GeoJson => {
                geojson::write(layers, &self.frame.locator(Some(WGS84))?, None, &self.watch, file)
            }
            #[cfg(feature = "geopackage")]
            Format::GeoPackage(system) => {
                let locator = self.frame.locator(None)?;
                crate::report::geopackage::write(
                    layers,
                    &locator,
                    system.as_ref(),
                    is_in_memory,
                    &self.watch,
                    file,
                )
            }
        })
    }
}
