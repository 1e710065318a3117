//! The [`Format`] enum, and the detection of a file's format from its first bytes and its
//! extension.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::level::{Editor, editor_of};
use super::source::Source;
use super::unsupported;
use crate::text::encoding;
use crate::{Error, Result};

/// A format of map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One symbol a cell, one line a row.
    Text,
    /// The `.map` files of the Moving AI benchmarks.
    MovingAi,
    /// Numbers split by commas, semicolons, tabs or spaces.
    Csv,
    /// ESRI ASCII grid.
    EsriAscii,
    /// TIFF, with or without georeferencing.
    GeoTiff,
    /// PNG.
    Png,
    /// PBM, PGM and PPM.
    Pnm,
    /// The YAML file of a ROS map, which names its image.
    Ros,
    /// A map of the Tiled editor, as XML or JSON, or a world or a folder of such maps.
    Tiled,
    /// A project of the LDtk editor.
    Ldtk,
    /// No file: the map was made from a terrain.
    Memory,
    /// The features of a GeoPackage, a shapefile, GeoJSON or a table of points, drawn on a grid: 1
    /// inside them, and 0 outside.
    Vector,
}

impl Format {
    /// Every format of file.
    pub const ALL: &[Self] = &[
        Self::Text,
        Self::MovingAi,
        Self::Csv,
        Self::EsriAscii,
        Self::GeoTiff,
        Self::Png,
        Self::Pnm,
        Self::Ros,
        Self::Tiled,
        Self::Ldtk,
        Self::Vector,
    ];

    /// The short name, as `--format` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::MovingAi => "movingai",
            Self::Csv => "csv",
            Self::EsriAscii => "asc",
            Self::GeoTiff => "geotiff",
            Self::Png => "png",
            Self::Pnm => "pnm",
            Self::Ros => "ros",
            Self::Tiled => "tiled",
            Self::Ldtk => "ldtk",
            Self::Memory => "memory",
            Self::Vector => "vector",
        }
    }

    /// Whether cells hold plain numbers, which have no default legend.
    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Csv | Self::EsriAscii | Self::GeoTiff | Self::Vector)
    }

    pub(crate) fn is_level(self) -> bool {
        matches!(self, Self::Tiled | Self::Ldtk)
    }

    pub(crate) fn has_symbols(self) -> bool {
        matches!(self, Self::Text | Self::MovingAi)
    }

    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Tells the format from the start of a file, then from its extension. `symbols` is what the
    /// legend names: a space or a comma among them is a cell, not a separator.
    pub(crate) fn of(source: &Source<'_>, symbols: &[char]) -> Result<Self> {
        let head = source.head()?;
        let path = source.path();
        match Self::detect(&head, path.and_then(Self::of_extension), symbols) {
            // Almost any text parses as one of these two, so first rule out the unsupported
            // formats.
            guess @ (Ok(Self::Text | Self::Csv) | Err(_)) => {
                unsupported::of_file(&head, source.files(), path).map_or(guess, Err)
            }
            // The `.hdr` of a BIL raster has the same keys as an ESRI ASCII header.
            guess @ Ok(Self::EsriAscii) if unsupported::extension(path) == "hdr" => {
                unsupported::of_file(&head, source.files(), path).map_or(guess, Err)
            }
            known => known,
        }
    }

    fn detect(head: &[u8], extension: Option<Self>, symbols: &[char]) -> Result<Self> {
        match head {
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Self::GeoTiff),
            [0x89, b'P', b'N', b'G', ..] => Ok(Self::Png),
            _ if is_pnm(head) => Ok(Self::Pnm),
            _ => Self::detect_text(head, extension, symbols),
        }
    }

    fn detect_text(head: &[u8], extension: Option<Self>, symbols: &[char]) -> Result<Self> {
        let text = encoding::decode_head(head);
        if text.contains('\0') {
            return match extension {
                Some(format @ (Self::GeoTiff | Self::Png | Self::Pnm))
                    if !unsupported::is_recognised(head) =>
                {
                    Ok(format)
                }
                _ => Err(Error::unsupported(
                    "this is not a text grid, Moving AI map, CSV grid, ESRI ASCII grid, \
                     GeoTIFF, PNG, PGM or PBM; if it is a raster, convert it with gdal_translate",
                )),
            };
        }
        let is_markup = text.trim_start().starts_with(['<', '{']);
        match (editor_of(&text), extension) {
            (Some(Editor::Tiled), _) => return Ok(Self::Tiled),
            (Some(Editor::Ldtk), _) => return Ok(Self::Ldtk),
            (None, Some(named)) if named.is_level() && is_markup => return Ok(named),
            _ => {}
        }
        let lines = encoding::lines(&text).map(str::trim).filter(|line| !line.is_empty()).take(30);
        for (key, _) in lines.clone().filter_map(|line| line.split_once([' ', '\t'])) {
            match key.to_ascii_lowercase().as_str() {
                "ncols" | "nrows" => return Ok(Self::EsriAscii),
                "height" | "width" if lines.clone().any(|l| l.eq_ignore_ascii_case("map")) => {
                    return Ok(Self::MovingAi);
                }
                _ => {}
            }
        }
        let has_key = |key| lines.clone().any(|line| line.starts_with(key));
        let is_named_yaml = extension == Some(Self::Ros) && text.contains([':', '[', '{']);
        if is_named_yaml || has_key("image:") && has_key("resolution:") {
            return Ok(Self::Ros);
        }
        let is_separator =
            |c: char| matches!(c, ',' | ';' | '\t' | '|' | ' ') && !symbols.contains(&c);
        let is_named_csv = extension == Some(Self::Csv);
        let is_table = lines.clone().any(|line| {
            let fields = line.split(is_separator).map(|field| field.trim_matches('"'));
            let (numbers, others): (Vec<_>, Vec<_>) =
                fields.filter(|field| !field.is_empty()).partition(|field| is_number(field));
            let separated = line.contains(is_separator);
            // A line of one number could also be a row of 0s and 1s, or a title.
            let lone = is_named_csv && lines.clone().all(is_number);
            (separated || lone) && numbers.len() > others.len()
        });
        let has_fields = is_named_csv && text.contains([',', ';', '\t']);
        Ok(if is_table || has_fields { Self::Csv } else { Self::Text })
    }
}

/// `P1` alone could be a row of a text grid, so a width and a height must follow it.
fn is_pnm(head: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] = head else { return false };
    let text = String::from_utf8_lossy(&head[2..]);
    let uncommented = encoding::lines(&text).filter_map(|line| line.split('#').next());
    let size = uncommented.flat_map(str::split_ascii_whitespace).take(2);
    size.filter(|side| !side.starts_with('0') && side.parse::<u64>().is_ok()).count() == 2
}

/// Digits that start with 0, such as `0010`, are a row of symbols.
fn is_number(field: &str) -> bool {
    !matches!(field.as_bytes(), [b'0', b'0'..=b'9', ..]) && field.parse::<f64>().is_ok()
}

impl FromStr for Format {
    type Err = Error;

    /// Takes a short name or a usual extension, in either case.
    fn from_str(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "text" | "txt" => Self::Text,
            "movingai" | "moving-ai" | "map" => Self::MovingAi,
            "csv" | "tsv" => Self::Csv,
            "asc" | "ascii" | "esri-ascii" => Self::EsriAscii,
            "geotiff" | "tiff" | "tif" => Self::GeoTiff,
            "png" => Self::Png,
            "pnm" | "pbm" | "pgm" | "ppm" => Self::Pnm,
            "ros" | "yaml" | "yml" => Self::Ros,
            "tiled" | "tmx" | "tmj" | "world" => Self::Tiled,
            "ldtk" | "ldtkl" => Self::Ldtk,
            "vector" => Self::Vector,
            _ => {
                let known: Vec<_> = Self::ALL.iter().map(|format| format.name()).collect();
                let known = known.join(", ");
                return Err(Error::invalid(format!("'{name}' is not a format: use {known}")));
            }
        })
    }
}

impl fmt::Display for Format {
    /// The name for people.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "text grid",
            Self::MovingAi => "Moving AI map",
            Self::Csv => "CSV grid",
            Self::EsriAscii => "ESRI ASCII grid",
            Self::GeoTiff => "GeoTIFF",
            Self::Png => "PNG image",
            Self::Pnm => "Netpbm image",
            Self::Ros => "ROS map",
            Self::Tiled => "Tiled map",
            Self::Ldtk => "LDtk project",
            Self::Memory => "terrain in memory",
            Self::Vector => "vector file",
        })
    }
}
