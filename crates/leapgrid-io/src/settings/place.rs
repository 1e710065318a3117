//! Parses and prints the notation for places and guards.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use leapgrid::Cell;

use crate::files::{Disk, Files};
use crate::geo::Length;
use crate::{Error, Result};

/// A place as the user gives it. [`Map::place`](crate::Map::place) finds its cells.
///
/// ```
/// use leapgrid::Cell;
/// use leapgrid_io::PlaceSpec;
///
/// assert_eq!("2,5".parse::<PlaceSpec>()?, PlaceSpec::Cell(Cell::new(2, 5)));
/// assert_eq!("V".parse::<PlaceSpec>()?, PlaceSpec::Marker('V'));
/// assert_eq!("xy:4.5,-2".parse::<PlaceSpec>()?, PlaceSpec::Point { x: 4.5, y: -2.0 });
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PlaceSpec {
    /// `ROW,COL`, from 0.
    Cell(Cell),
    /// Every cell of a text grid that holds this letter.
    Marker(char),
    /// `xy:X,Y`: the cell that holds a point in the map's own coordinates.
    Point {
        /// The easting or longitude; the column on a map without coordinates.
        x: f64,
        /// The northing or latitude; the row on a map without coordinates.
        y: f64,
    },
    /// `value:VALUES`: every cell that holds one of these values or symbols, written as for
    /// [`ReadOptions::ground`](crate::ReadOptions::ground).
    Values(String),
    /// `lonlat:LON,LAT`: the cell that holds a point of WGS 84.
    #[non_exhaustive]
    LonLat {
        /// Degrees east.
        lon: f64,
        /// Degrees north.
        lat: f64,
    },
    /// `file:PATH` or `file:PATH#PART`: cells of another raster, or features of a vector file.
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// A raster's values; or a layer, `FIELD=VALUE`, or `LAYER#FIELD=VALUE`.
        part: Option<String>,
    },
    /// `layer:NAME` or `layer:NAME#VALUES`: cells of a level's layer. `layer:NAME#shapes` is the
    /// collision shapes of its tiles, and `*` stands for every layer.
    #[non_exhaustive]
    Layer {
        /// The layer.
        name: String,
        /// What its cells hold, if not anything.
        values: Option<String>,
    },
    /// `tile:PROPERTY` or `tile:PROPERTY=VALUE`: the cells of a level whose tiles have a property.
    #[non_exhaustive]
    Tile {
        /// The property.
        property: String,
        /// Its value, if not true.
        value: Option<String>,
    },
    /// `object:NAME` or `object:NAME#FIELD=VALUE`: objects of a level.
    #[non_exhaustive]
    Object {
        /// Their name or class.
        name: String,
        /// A field, and the value that it must have.
        field: Option<(String, String)>,
    },
    /// `level:NAME` or `level:NAME#ROW,COL`: the cells of one level of a world, or one of them.
    #[non_exhaustive]
    Level {
        /// An LDtk level's name, or the stem of a Tiled map's file.
        name: String,
        /// One cell, counted from the level's own corner.
        cell: Option<Cell>,
    },
}

impl PlaceSpec {
    /// The files that it may read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files_in(&Disk::new())
    }

    /// As [`files`](Self::files), with its companions sought in `files`.
    pub(crate) fn files_in(&self, files: &dyn Files) -> Vec<PathBuf> {
        let Self::File { path, .. } = self else { return Vec::new() };
        let beside = ["prj", "dbf", "shx", "cpg"].map(|extension| path.with_extension(extension));
        [path.clone()]
            .into_iter()
            .chain(beside.into_iter().filter(|path| files.is_file(path)))
            .collect()
    }

    /// Whether `text` is meant as a place that can be laid over a legend or over costs.
    pub(crate) fn is_overlay(text: &str) -> bool {
        ["file:", "layer:", "level:", "tile:", "object:"]
            .iter()
            .any(|start| after_prefix(text, start).is_some())
    }

    fn overlay(text: &str, files: &dyn Files) -> Option<Result<Self, &'static str>> {
        let (kind, rest) = text.trim_start().split_once(':').filter(|_| Self::is_overlay(text))?;
        let split = |text: &str, at| match text.split_once(at) {
            Some((first, second)) => (first.to_owned(), Some(second.to_owned())),
            None => (text.to_owned(), None),
        };
        if rest.is_empty() || rest.starts_with(['#', '=']) {
            return Some(Err("a name must follow the colon"));
        }
        Some(Ok(match (kind.to_ascii_lowercase().as_str(), split(rest, '#')) {
            ("file", _) => file(rest, files),
            ("layer", (name, values)) => Self::Layer { name, values },
            ("level", (name, cell)) => match cell.as_deref().map(pair) {
                Some(None) => return Some(Err("after # give ROW,COL, whole numbers from 0")),
                cell => Self::Level { name, cell: cell.flatten().map(|(r, c)| Cell::new(r, c)) },
            },
            ("tile", _) => {
                let (property, value) = split(rest, '=');
                Self::Tile { property, value }
            }
            (_, (name, filter)) => match filter.map(|filter| split(&filter, '=')) {
                Some((_, None)) => return Some(Err("after # give FIELD=VALUE")),
                filter => Self::Object { name, field: filter.and_then(|(f, v)| Some((f, v?))) },
            },
        }))
    }
}

/// Splits `PATH#PART`. Either may contain a `#`, so the first split that names an existing file
/// wins.
fn file(text: &str, files: &dyn Files) -> PlaceSpec {
    let splits = text.match_indices('#').map(|(at, _)| (&text[..at], Some(&text[at + 1..])));
    let splits = Vec::from_iter(splits.chain([(text, None)]));
    let (path, part) =
        splits.iter().find(|split| files.is_file(Path::new(split.0))).unwrap_or(&splits[0]);
    PlaceSpec::File { path: path.into(), part: part.filter(|p| !p.is_empty()).map(str::to_owned) }
}

impl FromStr for PlaceSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Disk::new())
    }
}

impl PlaceSpec {
    /// As `from_str`. Where the text is ambiguous, the names in `files` decide.
    pub(crate) fn parse(text: &str, files: &dyn Files) -> Result<Self> {
        let fault = |advice| Error::invalid(format!("'{text}' is not a place: {advice}"));
        if let Some(values) = after_prefix(text, "value:") {
            return match values {
                "" => Err(fault("name the values, as in value:5 or value:21-24")),
                _ => Ok(Self::Values(values.to_owned())),
            };
        }
        if let Some(point) = after_prefix(text, "xy:") {
            return pair::<f64>(point)
                .filter(|(x, y)| x.is_finite() && y.is_finite())
                .map(|(x, y)| Self::Point { x, y })
                .ok_or_else(|| fault("give two numbers, as in xy:440750.5,3751290"));
        }
        if let Some(point) = after_prefix(text, "lonlat:") {
            return match pair::<f64>(point) {
                Some((lon, lat)) if lon.abs() <= 360.0 && lat.abs() <= 90.0 => {
                    Ok(Self::LonLat { lon, lat })
                }
                _ => Err(fault("give degrees east and then north, as in lonlat:-113.03,37.3")),
            };
        }
        if let Some(place) = Self::overlay(text, files) {
            return place.map_err(fault);
        }
        let mut letters = text.trim().chars();
        if let (Some(letter), None) = (letters.next(), letters.next())
            && letter.is_alphabetic()
        {
            return Ok(Self::Marker(letter));
        }
        match (pair(text), pair::<f64>(text)) {
            (Some((row, col)), _) => Ok(Self::Cell(Cell::new(row, col))),
            (None, Some(_)) => Err(fault(
                "a row and a column are whole numbers from 0; for map coordinates write xy:X,Y",
            )),
            _ => Err(fault(
                "give ROW,COL, a marker letter, xy:X,Y, lonlat:LON,LAT, value:VALUES, file:PATH, \
                 level:NAME, layer:NAME, tile:PROPERTY or object:NAME",
            )),
        }
    }
}

fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.trim_start().split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn pair<T: FromStr>(text: &str) -> Option<(T, T)> {
    let (first, second) = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',')?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

impl From<Cell> for PlaceSpec {
    fn from(cell: Cell) -> Self {
        Self::Cell(cell)
    }
}

impl fmt::Display for PlaceSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let after = |mark, part: &Option<String>| {
            part.as_ref().map_or(String::new(), |part| format!("{mark}{part}"))
        };
        match self {
            Self::Cell(cell) => write!(f, "{cell}"),
            Self::Marker(letter) => write!(f, "{letter}"),
            Self::Point { x, y } => write!(f, "xy:{x},{y}"),
            Self::Values(values) => write!(f, "value:{values}"),
            Self::LonLat { lon, lat } => write!(f, "lonlat:{lon},{lat}"),
            Self::File { path, part } => write!(f, "file:{}{}", path.display(), after('#', part)),
            Self::Level { name, cell: None } => write!(f, "level:{name}"),
            Self::Level { name, cell: Some(cell) } => write!(f, "level:{name}#{cell}"),
            Self::Layer { name, values } => write!(f, "layer:{name}{}", after('#', values)),
            Self::Tile { property, value } => write!(f, "tile:{property}{}", after('=', value)),
            Self::Object { name, field: None } => write!(f, "object:{name}"),
            Self::Object { name, field: Some((field, value)) } => {
                write!(f, "object:{name}#{field}={value}")
            }
        }
    }
}

/// Guards as the user gives them: `PLACE` or `PLACE@RADIUS`.
///
/// ```
/// use leapgrid_io::{GuardSpec, Length, PlaceSpec};
///
/// let towns: GuardSpec = "value:5@3km".parse()?;
/// assert_eq!(towns.place, PlaceSpec::Values("5".into()));
/// assert_eq!(towns.radius, Some(Length::Metres(3000.0)));
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GuardSpec {
    /// Where the guards stand.
    pub place: PlaceSpec,
    /// Their radius, if one is given.
    pub radius: Option<Length>,
}

impl FromStr for GuardSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Disk::new())
    }
}

impl GuardSpec {
    /// As `from_str`. Where the text is ambiguous, the names in `files` decide.
    pub(crate) fn parse(text: &str, files: &dyn Files) -> Result<Self> {
        // `@` is also a symbol of text grids, as in `value:@`.
        let ends_in_symbol = text.ends_with('@') && after_prefix(text, "value:").is_some();
        // It may also be part of the name of a file, a layer or an object.
        let is_in_name =
            |after: &str| PlaceSpec::is_overlay(text) && after.starts_with(char::is_alphabetic);
        Ok(match text.rsplit_once('@').filter(|split| !ends_in_symbol && !is_in_name(split.1)) {
            Some((place, radius)) => {
                Self { place: PlaceSpec::parse(place, files)?, radius: Some(radius.parse()?) }
            }
            None => Self { place: PlaceSpec::parse(text, files)?, radius: None },
        })
    }
}
