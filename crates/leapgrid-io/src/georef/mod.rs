//! Where a map lies, and how large its cells are on the ground.

mod epsg;
mod geo_tags;
mod transform;
mod wkt;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use self::geo_tags::GeoTags;
pub use self::transform::Transform;
use crate::{Error, Format, Result, encoding};

/// What a map's coordinates measure.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    /// A length of this many metres.
    Linear(f64),
    Degrees,
    WebMercator,
}

/// How far from square a cell may be.
const SQUARE_TOLERANCE: f64 = 0.001;

#[derive(Clone, Debug, Default)]
pub(crate) struct Georef {
    pub transform: Option<Transform>,
    /// A GeoTIFF's tags, kept to be written back as they are.
    tags: GeoTags,
    /// The `.prj` beside the map.
    pub prj: Option<Prj>,
}

#[derive(Clone, Debug)]
pub(crate) struct Prj {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    text: String,
}

impl Georef {
    pub fn from_tags(tags: GeoTags) -> Self {
        Self { transform: tags.transform(), tags, prj: None }
    }

    /// Takes what the map itself does not give from a `.prj` or a TIFF's world file, and lists
    /// those that are there.
    pub fn complete_from_files_beside(
        &mut self,
        map: &Path,
        format: Format,
    ) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        if let Some((path, bytes)) = read_beside(map, &["prj", "PRJ"])? {
            let text = encoding::decode_table(&bytes).map_err(|e| e.in_file(path.display()))?;
            self.prj = Some(Prj { path: path.clone(), text: text.trim().to_owned(), bytes });
            files.push(path);
        }
        if self.transform.is_none()
            && format == Format::GeoTiff
            && let Some((path, bytes)) = read_beside(map, &["tfw", "TFW", "tifw"])?
        {
            self.transform = Some(world_file(&bytes).map_err(|e| e.in_file(path.display()))?);
            files.push(path);
        }
        Ok(files)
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

    fn unit(&self) -> Option<Unit> {
        let beside = self.prj.as_ref().map(|prj| prj.text.clone());
        let of_text = |text: Option<String>| wkt::describe(&text?).unit;
        let units = [self.tags.unit(), of_text(self.tags.wkt()), of_text(beside)];
        // Web Mercator claims to be in metres, so any sign of it outweighs a unit.
        let is_web_mercator = units[..2].contains(&Some(Unit::WebMercator));
        if is_web_mercator { Some(Unit::WebMercator) } else { units.into_iter().flatten().next() }
    }

    /// The width of a cell in metres.
    pub fn cell_size(&self) -> Result<f64> {
        let fault = |why: &str, remedy: &str| {
            Err(Error::invalid(format!(
                "a length on the ground needs a cell size, but {why}. {remedy} with --cell-size \
                 (as in --cell-size 30m), or give lengths in cells"
            )))
        };
        let reproject = "Reproject the map to a local system (gdalwarp -t_srs), or accept one size";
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
                "Resample the map (gdalwarp -tr), or accept one size",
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

fn read_beside(map: &Path, extensions: &[&str]) -> Result<Option<(PathBuf, Vec<u8>)>> {
    let mut paths = extensions.iter().map(|extension| map.with_extension(extension));
    let Some(path) = paths.find(|path| path.is_file() && path != map) else { return Ok(None) };
    let bytes = fs::read(&path).map_err(|error| Error::from(error).in_file(path.display()))?;
    Ok(Some((path, bytes)))
}

/// Six numbers, of which the last two are the centre of the first cell.
fn world_file(bytes: &[u8]) -> Result<Transform> {
    let text = encoding::decode(bytes)?.replace(',', ".");
    let numbers: Option<Vec<f64>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    let transform = match numbers.as_deref() {
        Some(&[x_by_col, y_by_col, x_by_row, y_by_row, x, y]) => {
            let (left, top) = (x - (x_by_col + x_by_row) / 2.0, y - (y_by_col + y_by_row) / 2.0);
            Transform::new([left, x_by_col, x_by_row, top, y_by_col, y_by_row])
        }
        _ => None,
    };
    transform.ok_or_else(|| Error::malformed("a world file holds six numbers that place the cells"))
}
