//! A map's georeferencing, merged from its GeoTIFF tags and sidecar files, and the cell size that
//! follows from it.

use std::path::{Path, PathBuf};

use super::crs::Conversion;
use super::epsg::Unit;
use super::frame::Frame;
use super::geo_tags::GeoTags;
use super::notation::cannot_compute;
use super::scale::Scale;
use super::transform::Transform;
use super::{geo_keys, wkt};
use crate::text::encoding;
use crate::wording::{Setting, Wording};
use crate::{Error, Result};

/// The longest `.prj` or world file, in bytes. Real ones have a few thousand at most.
pub(crate) const LONGEST_SIDECAR: usize = 1 << 16;

/// A placeholder in advice, which is replaced by each front end's name for the setting.
const REPROJECT: &str = "REPROJECT";

/// The relative difference of sides, and the shear, up to which a cell counts as square.
const SQUARE_TOLERANCE: f64 = 0.001;

#[derive(Clone, Debug, Default)]
pub(crate) struct Georef {
    pub transform: Option<Transform>,
    /// A GeoTIFF's tags, kept to be written back as they are.
    tags: GeoTags,
    /// The `.prj` beside the map.
    pub prj: Option<Prj>,
    /// Whether it came from the caller, and not from a file.
    is_given: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Prj {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    text: String,
}

impl Georef {
    pub fn from_tags(tags: GeoTags) -> Self {
        Self { transform: tags.transform(), tags, ..Self::default() }
    }

    pub fn from_transform(transform: Option<Transform>) -> Self {
        Self { transform, ..Self::default() }
    }

    /// `crs` is whatever a `.prj` may hold.
    pub fn given(transform: Option<Transform>, crs: Option<&str>) -> Result<Self> {
        let prj = crs.map(|text| {
            check_sidecar_len(text.len(), "a coordinate system")?;
            Ok::<_, Error>(Prj {
                path: PathBuf::new(),
                bytes: text.into(),
                text: text.trim().into(),
            })
        });
        Ok(Self { transform, prj: prj.transpose()?, is_given: true, ..Self::default() })
    }

    /// The coordinate system as `EPSG:32617`, well-known text or a PROJ string.
    pub fn crs(&self) -> Option<String> {
        let code = self.epsg().map(|code| format!("EPSG:{code}"));
        // ArcInfo's keyword format is not returned, since no other tool accepts it as a CRS. Text
        // from the caller is returned whatever it is.
        let is_usable =
            |text: &String| self.is_given || wkt::describe(text).is_wkt || text.contains("+proj=");
        code.or_else(|| self.wkt().filter(is_usable)).or_else(|| geo_keys::of(&self.tags))
    }

    /// As [`crs`](Self::crs), but a CRS that is present and cannot be parsed is an error, and a
    /// local one is `None`.
    pub fn known_crs(&self) -> Result<Option<String>> {
        match (self.crs(), &self.prj) {
            (None, _) if self.tags.has_crs() => {
                Err(cannot_compute(&geo_keys::name(&self.tags), "its keys are not known"))
            }
            (None, Some(prj)) => Err(cannot_compute(&prj.text, "its .prj is not well-known text")),
            (crs, _) => Ok(crs.filter(|crs| !wkt::is_local(crs))),
        }
    }

    /// Whether both have one coordinate system, in whatever notation, or neither has any.
    pub fn has_system_of(&self, other: &Self) -> bool {
        match (self.known_crs(), other.known_crs()) {
            (Ok(Some(own)), Ok(Some(other))) => {
                Conversion::new(&own, &other, &[[0.0; 2]]).is_ok_and(|both| both.changes_nothing())
            }
            (Ok(None), Ok(None)) => true,
            // Systems that cannot be parsed are the same only if they are spelled the same.
            (Err(_), Err(_)) => {
                let [own, other] =
                    [self, other].map(|each| (each.wkt(), &each.tags.keys, &each.tags.doubles));
                own == other
            }
            _ => false,
        }
    }

    /// Where a grid of this size lies, if it has coordinates.
    pub fn frame(&self, rows: usize, cols: usize) -> Result<Option<Frame>> {
        let frame = |transform| Ok(Frame { rows, cols, transform, crs: self.known_crs()? });
        self.transform.map(frame).transpose()
    }

    /// Adds a `.prj`. It is used only if the map's own tags give no CRS.
    pub fn add_prj(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        check_sidecar_len(bytes.len(), "a coordinate system")?;
        let text = encoding::decode_table(bytes)?.trim().to_owned();
        self.prj = Some(Prj { path: path.to_owned(), bytes: bytes.to_vec(), text });
        Ok(())
    }

    /// Takes the system that the file at `path` gives, in place of the map's own.
    pub fn replace_crs(&mut self, path: &Path, text: &str) -> Result<()> {
        self.add_prj(path, text.as_bytes())?;
        if self.tags.epsg().is_none_or(|own| Some(own) != wkt::describe(text).epsg) {
            self.tags = GeoTags::default();
        }
        Ok(())
    }

    /// The coordinate system as well-known text, if a file gives it so.
    pub fn wkt(&self) -> Option<String> {
        let beside = self.prj.as_ref().filter(|_| !self.tags.has_crs());
        self.tags.wkt().or_else(|| Some(beside?.text.clone()))
    }

    /// Whether the map's own tags give a coordinate system, which then comes before a `.prj`.
    pub fn has_crs_in_tags(&self) -> bool {
        self.tags.has_crs()
    }

    pub fn epsg(&self) -> Option<u32> {
        self.tags.epsg().or_else(|| wkt::describe(&self.wkt()?).epsg)
    }

    pub fn is_in_degrees(&self) -> bool {
        self.unit() == Some(Unit::Degrees)
    }

    fn unit(&self) -> Option<Unit> {
        let beside = self.prj.as_ref().map(|prj| prj.text.clone());
        let of_text = |text: Option<String>| wkt::describe(&text?).unit;
        let units = [self.tags.unit(), of_text(self.tags.wkt()), of_text(beside)];
        // Web Mercator declares metres but distorts them, so any sign of it overrides a linear
        // unit.
        let is_web_mercator = units[..2].contains(&Some(Unit::WebMercator));
        if is_web_mercator { Some(Unit::WebMercator) } else { units.into_iter().flatten().next() }
    }

    /// The map's scale. A `given` cell size overrides the file's.
    pub fn scale(&self, given: Option<f64>) -> Scale {
        Scale(given.or_else(|| self.transform.and_then(|_| self.cell_size().ok())))
    }

    /// The width of a cell in metres.
    pub fn cell_size(&self) -> Result<f64> {
        let fault = |why: &str, remedy: &str| {
            Err(Error::invalid(Wording::of(|say| {
                format!(
                    "a length on the ground needs a cell size, but {why}. {} with {} \
                     (as in {}){}, or give lengths in cells",
                    remedy.replace(REPROJECT, &say.given(Setting::REPROJECT, "auto")),
                    say.name(Setting::CELL_SIZE),
                    say.given(Setting::CELL_SIZE, "30m"),
                    say.either("", " in leapgrid.read or Terrain"),
                )
            })))
        };
        let reproject = &format!("Reproject the map with {REPROJECT}, or accept one size");
        let Some(transform) = self.transform else {
            return fault("the map has no coordinates", "Supply the size");
        };
        let (width, height) = transform.cell_sides();
        let is_square = (width - height).abs() <= SQUARE_TOLERANCE * width.max(height);
        match self.unit() {
            Some(Unit::Degrees) => {
                fault("the map is in degrees, whose length changes with latitude", reproject)
            }
            Some(Unit::WebMercator) => fault(
                "the map is in Web Mercator, which stretches lengths with latitude",
                reproject,
            ),
            None if self.is_given => fault(
                &format!(
                    "no crs is given that is known to hold the unit of its cell width {width}"
                ),
                "Give an EPSG code, well-known text or a PROJ string, or supply the size",
            ),
            None => fault(
                &format!(
                    "neither the file, a .prj beside it nor an EPSG code gives the unit of its \
                     cell width {width}"
                ),
                "Add a .prj, or supply the size",
            ),
            Some(Unit::Linear(metres))
                if is_square && transform.shear().abs() <= SQUARE_TOLERANCE =>
            {
                Ok(width * metres)
            }
            Some(Unit::Linear(_)) => fault(
                &format!(
                    "the cells are not square: they are {}",
                    if is_square { "sheared".to_owned() } else { format!("{width} by {height}") }
                ),
                reproject,
            ),
        }
    }

    /// The tags that give a GeoTIFF this georeferencing, and whether they hold all of it.
    pub fn to_tags(&self) -> (GeoTags, bool) {
        let mut tags = self.tags.clone();
        let mut is_complete = true;
        if let Some(prj) = self.prj.as_ref().filter(|_| !tags.has_crs()) {
            is_complete = tags.set_crs(&prj.text);
        }
        if let Some(transform) = self.transform.filter(|&ours| Some(ours) != tags.transform()) {
            tags.set_transform(transform);
        }
        (tags, is_complete)
    }
}

fn check_sidecar_len(len: usize, what: &str) -> Result<()> {
    if len > LONGEST_SIDECAR {
        return Err(Error::malformed(format!("{what} may have at most {LONGEST_SIDECAR} bytes")));
    }
    Ok(())
}
