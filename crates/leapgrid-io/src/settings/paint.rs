//! Parses the notation for paint: a place, and the value that its cells are given.

use std::fmt;
use std::str::FromStr;

use leapgrid::Place;

use super::place::PlaceSpec;
use crate::files::{Disk, Files};
use crate::wording::Setting;
use crate::{Error, Result};

/// A change to a map's cells, for [`ReadOptions::paint`](crate::ReadOptions::paint). It is written
/// `PLACE=VALUE`, and the last `=` splits.
///
/// The value is one number, colour or symbol, or `nodata`. The cells of a level have no one value,
/// so there it is `ground`, `gap` or `wall`.
///
/// ```
/// use leapgrid_io::{Map, ReadOptions};
///
/// let options = ReadOptions::new().ground("41").paint("value:52=41".parse()?);
/// assert_eq!(Map::from_bytes(b"41,52,11\n", &options)?.terrain().ground().count(), 2);
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PaintSpec {
    pub(crate) target: PaintTarget,
    pub(crate) value: String,
    /// The option that gave it, which errors name.
    pub(crate) setting: Setting,
}

#[derive(Clone, Debug)]
pub(crate) enum PaintTarget {
    Named(PlaceSpec),
    Cells(Place),
}

impl PaintSpec {
    /// Gives `value` to cells that a program has found.
    pub fn new(cells: impl Into<Place>, value: impl Into<String>) -> Self {
        Self {
            target: PaintTarget::Cells(cells.into()),
            value: value.into(),
            setting: Setting::PAINT,
        }
    }

    /// As `from_str`. Where the text is ambiguous, the names in `files` decide.
    pub(crate) fn parse(text: &str, files: &dyn Files) -> Result<Self> {
        // `=` is also a symbol of text grids.
        let symbol = text.strip_suffix("==").map(|place| (place, "="));
        match symbol.or_else(|| text.rsplit_once('=')) {
            Some((place, value)) if !value.is_empty() => Ok(Self {
                target: PaintTarget::Named(PlaceSpec::parse(place, files)?),
                // A space is a symbol only where it stands alone.
                value: if value.trim().is_empty() { value } else { value.trim() }.to_owned(),
                setting: Setting::PAINT,
            }),
            _ => Err(Error::invalid(format!(
                "'{text}' is not paint: give a place and its new value, as in file:road.gpkg=4"
            ))),
        }
    }

    /// The place as it was written, unless plain cells were given.
    pub(crate) fn place(&self) -> Option<&PlaceSpec> {
        if let PaintTarget::Named(place) = &self.target { Some(place) } else { None }
    }

    /// The values that it paints over, if its place is a `value:` one.
    pub(crate) fn replaced_values(&self) -> Option<&str> {
        if let Some(PlaceSpec::Values(values)) = self.place() { Some(values) } else { None }
    }

    /// The error for a value that the map cannot hold.
    pub(crate) fn refusal(&self, why: &str) -> Error {
        Error::invalid(format!("no cell can be painted '{}': {why}", self.value))
            .about(self.setting)
    }
}

impl FromStr for PaintSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Disk::new())
    }
}

impl fmt::Display for PaintSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Some(place) => write!(f, "{place}={}", self.value),
            None => write!(f, "cells={}", self.value),
        }
    }
}
