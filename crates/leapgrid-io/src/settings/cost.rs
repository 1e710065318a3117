//! Parses the notation for costs.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::place::PlaceSpec;
use crate::files::{Disk, Files};
use crate::formats::vector::is_vector;
use crate::{Error, Result};

/// Costs as the user gives them, for [`ReadOptions::cost`](crate::ReadOptions::cost).
///
/// | Text | Costs |
/// |---|---|
/// | `1` | the same everywhere |
/// | `41-43=1,81=20` or `M=3` | by value or symbol; an empty cost is gap |
/// | `table.csv` | from the columns `value,cost` or `from,to,cost` |
/// | `values` | the map's own values |
/// | `file:resistance.tif` | the values of another raster |
/// | `file:roads.gpkg=50` | in the cells of a `file:`, `layer:`, `tile:` or `object:` place |
#[derive(Clone, Debug, PartialEq)]
pub struct CostSpec(pub(crate) CostSource);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CostSource {
    Everywhere(f64),
    Named(Vec<NamedCost>),
    Table(PathBuf),
    OwnValues,
    Raster(PathBuf),
    Place(PlaceSpec, f64),
}

/// The cost of some values or symbols, written as in a legend. Infinity is gap.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedCost {
    pub values: String,
    pub cost: f64,
    /// The table that it is from, and its line there.
    pub origin: Option<(PathBuf, usize)>,
}

impl CostSpec {
    /// The file that it reads, if any.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            CostSource::Table(path) | CostSource::Raster(path) => Some(path),
            _ => None,
        }
    }

    pub(crate) fn place(&self) -> Option<&PlaceSpec> {
        if let CostSource::Place(place, _) = &self.0 { Some(place) } else { None }
    }
}

impl FromStr for CostSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &Disk::new())
    }
}

impl CostSpec {
    /// As `from_str`. Where the text is ambiguous, the names in `files` decide.
    pub(crate) fn parse(text: &str, files: &dyn Files) -> Result<Self> {
        let fault = |advice: &str| Error::invalid(format!("'{text}' is not a cost: {advice}"));
        let extension = Path::new(text).extension().map(|end| end.to_ascii_lowercase());
        let ends_in = |ends: &[&str]| ends.iter().any(|&end| extension == Some(end.into()));
        Ok(Self(if let Ok(cost) = text.trim().parse::<f64>() {
            if !(cost.is_finite() && cost >= 0.0) {
                return Err(fault("give a number of 0 or more"));
            }
            CostSource::Everywhere(cost)
        } else if text.trim().eq_ignore_ascii_case("values") {
            CostSource::OwnValues
        } else if PlaceSpec::is_overlay(text) {
            match text.rsplit_once('=').and_then(|(place, cost)| Some((place, number(cost)?))) {
                Some((_, ..0.0)) => return Err(fault("give a cost of 0 or more")),
                Some((place, cost)) => CostSource::Place(PlaceSpec::parse(place, files)?, cost),
                None => match PlaceSpec::parse(text, files)? {
                    PlaceSpec::File { path, part: None } if !is_vector(files, &path) => {
                        CostSource::Raster(path)
                    }
                    _ => return Err(fault(&format!("add the cost of its cells, as in {text}=5"))),
                },
            }
        } else if ends_in(&["tif", "tiff", "asc", "png", "pgm"]) {
            return Err(fault(&format!("for a raster of costs, write file:{text}")));
        } else if text.contains('=') && !ends_in(&["csv", "tsv", "txt"]) {
            let advice = "give values and costs, split by commas, as in 41-43=1,81=20 or M=3";
            CostSource::Named(named(text).ok_or_else(|| fault(advice))?)
        } else if text.contains(['.', '/', '\\']) || text == "-" || files.exists(Path::new(text)) {
            CostSource::Table(text.into())
        } else {
            return Err(fault(
                "give a number, VALUES=COST, a CSV table, values, file:RASTER or PLACE=COST",
            ));
        }))
    }
}

/// Parses a cost. An empty one and NaN mean gap, which is infinity.
fn number(cost: &str) -> Option<f64> {
    let cost = if cost.trim().is_empty() { f64::NAN } else { cost.trim().parse().ok()? };
    Some(if cost.is_nan() { f64::INFINITY } else { cost })
}

/// Parses `41-43,90=1,81=20`. Commas separate both the entries and the values within one, so an
/// entry ends at its `=COST`.
fn named(text: &str) -> Option<Vec<NamedCost>> {
    let mut entries = Vec::new();
    let mut values = String::new();
    for item in text.strip_prefix("value:").unwrap_or(text).split(',') {
        let Some((last, cost)) = item.rsplit_once('=') else {
            values = values + item + ",";
            continue;
        };
        let cost = number(cost)?;
        if last.len() > 1 && last.contains('=') {
            return None;
        }
        // A space is a symbol only where it stands alone.
        values += if last.trim().is_empty() { last } else { last.trim() };
        if values.is_empty() {
            return None;
        }
        entries.push(NamedCost { values: std::mem::take(&mut values), cost, origin: None });
    }
    values.is_empty().then_some(entries)
}
