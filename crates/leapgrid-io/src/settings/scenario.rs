//! Parses the notation for a scenario: another map, or paint.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::paint::PaintSpec;
use crate::files::{Disk, Files};
use crate::{Error, Result};

/// What the land might be instead. It is written as a map's path, or as `PLACE=VALUE`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Scenario {
    /// Another map, such as that of a later year. It is read with the first one's options, and
    /// resampled onto its grid.
    Map(PathBuf),
    /// The first map with more paint.
    Paint(PaintSpec),
}

impl Scenario {
    /// As `from_str`. Where the text is ambiguous, the names in `files` decide.
    pub(crate) fn parse(text: &str, files: &dyn Files) -> Result<Self> {
        if text.contains('=') && !files.exists(Path::new(text)) {
            return PaintSpec::parse(text, files).map(Self::Paint);
        }
        match text.strip_prefix("file:") {
            Some(path) if !files.exists(Path::new(text)) => Err(Error::invalid(format!(
                "for paint, add the value that it is painted, as in {text}=4; for another map, write {path}"
            ))),
            _ if text.is_empty() => Err(Error::invalid("give a map, or PLACE=VALUE")),
            _ => Ok(Self::Map(text.into())),
        }
    }
}

impl FromStr for Scenario {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Disk::new())
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Map(path) => path.display().fmt(f),
            Self::Paint(paint) => paint.fmt(f),
        }
    }
}
