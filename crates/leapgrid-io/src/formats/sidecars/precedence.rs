//! Reads a raster's sidecars, and decides which source wins where they disagree with it or with
//! each other. The precedence is GDAL's, and differs by format.

use std::path::{Path, PathBuf};

use leapgrid::Watch;

use super::aux_xml::AuxXml;
use super::filter::NodataFilter;
use super::names;
use crate::files::Files;
use crate::formats::format::Format;
use crate::formats::ros;
use crate::formats::sample::Number;
use crate::formats::sink::{Decoded, DynSink};
use crate::formats::source::Source;
use crate::formats::tiff::{self, NodataMask};
use crate::geo::{LONGEST_SIDECAR, Transform};
use crate::text::encoding;
use crate::{Error, Result, Warning, WarningKind};

/// An `.aux.xml` may hold a table with a row for each of a raster's values.
const LONGEST_AUX_XML: usize = 128 << 20;

/// The sidecars of one band of a raster.
pub(crate) struct Sidecars<'a> {
    /// `None` if the raster is no file, or of a format that has no sidecars.
    raster: Option<&'a Path>,
    storage: &'a dyn Files,
    format: Format,
    band: usize,
    aux: AuxXml,
    aux_path: Option<PathBuf>,
    mask: Option<(PathBuf, NodataMask)>,
}

impl<'a> Sidecars<'a> {
    /// Reads the sidecars that affect the cells: the `.aux.xml` and the `.msk`.
    pub fn of(source: &'a Source<'_>, format: Format, band: usize, watch: &Watch) -> Result<Self> {
        let has_any =
            matches!(format, Format::GeoTiff | Format::EsriAscii | Format::Png | Format::Pnm);
        let raster = source.path().filter(|_| has_any);
        let storage = source.files();
        let find = |suffix| names::with_suffix(storage, raster?, suffix);
        let aux_path = find("aux.xml");
        let aux = aux_path.as_ref().map(|path| read(storage, path, LONGEST_AUX_XML, AuxXml::parse));
        let aux = aux.transpose()?.unwrap_or_default();
        let mut mask = None;
        if let Some(path) = find("msk")
            && !(format == Format::GeoTiff && tiff::has_mask(source)?)
        {
            let masked =
                Source::open(storage, &path).and_then(|file| tiff::read_mask(&file, band, watch));
            mask = Some((path.clone(), masked.map_err(|error| error.in_file(path.display()))?));
        }
        Ok(Self { raster, storage, format, band, aux, aux_path, mask })
    }

    pub fn nodata(&self) -> Option<Number> {
        self.aux.nodata.get(&self.band).copied()
    }

    /// Wraps `sink` to apply the mask and the nodata value. The decoders of numeric rasters apply
    /// the nodata value themselves.
    pub fn filter<'s>(&'s self, sink: &'s dyn DynSink) -> NodataFilter<'s> {
        let channel = |band| u8::try_from(self.aux.nodata.get(&band)?.floor()).ok();
        let colour = (1..=3).try_fold(0, |rgb, band| Some(rgb << 8 | u32::from(channel(band)?)));
        NodataFilter {
            sink,
            nodata: self.nodata().filter(|_| !self.format.is_numeric()),
            nodata_colour: colour.map(|colour| Number::float(colour.into())),
            mask: self.mask.as_ref(),
        }
    }

    /// Adds the sidecars' georeferencing, scaling and warnings to `decoded`, and lists their files.
    pub fn complete(self, decoded: &mut Decoded) -> Result<()> {
        let Some(raster) = self.raster else { return Ok(()) };
        self.place(raster, decoded)?;
        decoded.scaling = self.aux.scalings.get(&self.band).copied().or(decoded.scaling);
        if let Some(path) = self.aux_path.as_ref().filter(|_| self.aux.has_control_points) {
            let message = format!(
                "the control points in {} are not used; apply them with gdalwarp",
                path.display()
            );
            decoded.warnings.push(Warning::new(WarningKind::Georeferencing, message));
        }
        if !self.format.is_numeric() {
            decoded.warnings.extend(unused_ros_map(self.storage, raster));
        }
        decoded.has_mask |= self.mask.is_some();
        decoded.files.extend(self.aux_path.into_iter().chain(self.mask.map(|(path, _)| path)));
        Ok(())
    }

    fn place(&self, raster: &Path, decoded: &mut Decoded) -> Result<()> {
        let Decoded { georef, files, .. } = decoded;
        let is_tiff = self.format == Format::GeoTiff;
        if is_tiff {
            georef.transform = self.aux.transform.or(georef.transform);
        }
        if georef.transform.is_none()
            && let Some(path) = names::world_file(self.storage, raster, self.format)
        {
            georef.transform = Some(read(self.storage, &path, LONGEST_SIDECAR, world_file)?);
            files.push(path);
        }
        georef.transform = georef.transform.or(self.aux.transform);
        // An image with no geotransform has no use for a CRS, so a `.prj` beside it belongs to
        // another file.
        if georef.transform.is_none() && !self.format.is_numeric() {
            return Ok(());
        }

        let prj = names::with_extension(self.storage, raster, "prj");
        match (self.aux_path.as_ref().zip(self.aux.crs.as_ref()), prj) {
            (Some((path, crs)), prj) if prj.is_none() || self.format != Format::EsriAscii => {
                georef.replace_crs(path, crs).map_err(|error| error.in_file(path.display()))?;
            }
            (_, Some(path)) => {
                read(self.storage, &path, LONGEST_SIDECAR, |bytes| georef.add_prj(&path, bytes))?;
                files.insert(0, path);
            }
            (_, None) => {}
        }
        Ok(())
    }
}

fn read<T>(
    files: &dyn Files,
    path: &Path,
    longest: usize,
    parse: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    let bytes = Source::open(files, path).and_then(|source| source.read_all(longest));
    bytes.and_then(|bytes| parse(&bytes)).map_err(|error| error.in_file(path.display()))
}

/// Parses a world file: six numbers, of which the last two are the centre of the first cell.
fn world_file(bytes: &[u8]) -> Result<Transform> {
    let text = encoding::decode(bytes)?.replace(',', ".");
    let numbers: Option<Vec<f64>> =
        text.split_whitespace().take(6).map(|word| word.parse().ok()).collect();
    let transform = match numbers.as_deref() {
        Some(&[x_by_col, y_by_col, x_by_row, y_by_row, x, y]) => {
            let (left, top) = (x - (x_by_col + x_by_row) / 2.0, y - (y_by_col + y_by_row) / 2.0);
            Transform::new([left, x_by_col, x_by_row, top, y_by_col, y_by_row])
        }
        _ => None,
    };
    transform.ok_or_else(|| Error::malformed("a world file holds six numbers that place the cells"))
}

fn unused_ros_map(files: &dyn Files, image: &Path) -> Option<Warning> {
    let paths =
        ["yaml", "yml"].into_iter().filter_map(|end| names::with_extension(files, image, end));
    let path = paths.into_iter().find(|path| ros::is_map_of(files, path, image))?;
    let message = format!(
        "{} describes this image as a ROS map, and is not used; read that file instead, for its \
         thresholds, cell size and origin",
        path.display()
    );
    Some(Warning::new(WarningKind::Unused, message))
}
