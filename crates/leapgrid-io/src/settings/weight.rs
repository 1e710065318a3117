//! Parses the notation for the weight of a core.

use std::path::PathBuf;
use std::str::FromStr;

use crate::{Error, Result};

/// A core's weight in place of its area. It is written `FIELD`, `area*FIELD` or `file:RASTER`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weight {
    /// An attribute of its feature, which is shared out evenly among the feature's cells of core.
    Field(String),
    /// Its cells, times an attribute of its feature.
    AreaTimes(String),
    /// The sum of a raster's values over its cells.
    Raster(PathBuf),
}

impl FromStr for Weight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_area = |word: &str| word.trim().eq_ignore_ascii_case("area");
        let field = |name: &str| match name.trim() {
            "" => Err(Error::invalid(format!(
                "'{text}' is not a weight: give FIELD, area*FIELD or file:RASTER"
            ))),
            name => Ok(name.to_owned()),
        };
        match (text.split_once(':'), text.split_once('*')) {
            (Some((kind, path)), _) if kind.trim().eq_ignore_ascii_case("file") => {
                field(path).map(|path| Self::Raster(path.into()))
            }
            (_, Some((area, name) | (name, area))) if is_area(area) => {
                field(name).map(Self::AreaTimes)
            }
            _ => field(text).map(Self::Field),
        }
    }
}
