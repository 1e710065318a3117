//! [`Parcels`]: habitat or candidates as the user names them, with their ids and attributes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use leapgrid::{Habitat, Place, memory};

use super::prepared_map::Study;
use crate::layers::CostGrid;
use crate::map::{Feature, Map};
use crate::settings::PlaceSpec;
use crate::wording::{Setting, Wording, excerpt, listing};
use crate::{Error, Result, Warning, WarningKind};

/// The id that numbers a raster's cells by their values.
const BY_VALUE: &str = "value";

/// Cells to be made into cores or candidates, with what their features say of them. Made by
/// [`Study::parcels`], or from a plain [`Habitat`]. Clones share their cells.
#[derive(Clone, Debug, Default)]
pub struct Parcels {
    pub(super) habitat: Habitat,
    /// The place that they were named by.
    pub(super) place: Option<PlaceSpec>,
    id: Option<String>,
    /// Each feature with its number, in order of those.
    pub(super) features: Arc<Vec<(u32, Feature)>>,
    /// If the ids are text: that of each number, from 1.
    pub(super) names: Arc<Vec<String>>,
    pub(super) warnings: Vec<Warning>,
}

impl From<Habitat> for Parcels {
    fn from(habitat: Habitat) -> Self {
        Self { habitat, ..Self::default() }
    }
}

impl Study {
    /// The cells at a place, for [`Query::core_parcels`](super::Query::core_parcels) or
    /// [`candidates`](super::Query::candidates).
    ///
    /// Each feature of a vector file is one parcel, numbered as in the file or by the field `id`.
    /// Ids that are not all whole numbers are text, and are numbered in the order of the file. Any
    /// other place is split into its parts, or with the id `value` by its raster's values.
    pub fn parcels(&self, place: &PlaceSpec, id: Option<&str>) -> Result<Parcels> {
        let map = &self.map().watched(&self.watch);
        let parcels = match (map.features(place)?, id) {
            (Some(features), _) => Parcels::of_features(features, place, id)?,
            (None, None) => Parcels {
                warnings: Vec::from_iter(unused_values(map, place)?),
                ..Habitat::parts_of(map.place(place)?).into()
            },
            (None, Some(BY_VALUE)) => by_value(map, place)?.into(),
            (None, Some(id)) => {
                return Err(Error::invalid(format!(
                    "'{id}' would be a field of a vector file, which {place} is not; a raster's \
                     cells are numbered by '{BY_VALUE}'"
                )));
            }
        };
        Ok(Parcels { place: Some(place.clone()), id: id.map(str::to_owned), ..parcels })
    }

    /// The habitat of [`parcels`](Self::parcels), without its names and attributes.
    pub fn habitat(&self, place: &PlaceSpec, id: Option<&str>) -> Result<Habitat> {
        self.parcels(place, id).map(|parcels| parcels.habitat)
    }
}

impl Parcels {
    fn of_features(features: Vec<Feature>, place: &PlaceSpec, id: Option<&str>) -> Result<Self> {
        let layers = || features.chunk_by(|a, b| a.layer == b.layer);
        if layers().count() > 1 {
            let names = listing(layers().filter_map(|all| all[0].layer.as_deref().map(excerpt)));
            return Err(Error::invalid(format!(
                "{place} has several layers, so name one after a #; they are {names}"
            )));
        }
        let (numbers, names) = match id {
            Some(field) => {
                ids_in(&features, field).map_err(|error| in_file_of(error, Some(place)))?
            }
            None => {
                (memory::collect(features.iter().map(|each| each.number() as u32))?, Vec::new())
            }
        };
        let warnings =
            Vec::from_iter(id.filter(|_| names.is_empty()).and_then(|id| padded_id(&features, id)));
        let mut features = memory::collect(numbers.into_iter().zip(features))?;
        features.sort_unstable_by_key(|(number, feature)| (*number, feature.number()));
        memory::room_for(features.len() * size_of::<[Place; 4]>())?;
        let places = features.iter().map(|(number, feature)| (*number, feature.place().clone()));
        let habitat = Habitat::numbered(memory::collect(places)?);
        Ok(Self {
            features: Arc::new(features),
            names: Arc::new(names),
            warnings,
            ..habitat.into()
        })
    }

    /// Whether their cells depend on the map's values, and so change with paint.
    pub(super) fn follow_values(&self) -> bool {
        matches!(self.place, Some(PlaceSpec::Values(_) | PlaceSpec::Marker(_)))
    }

    /// The parcels of the same name on a scenario of the map `first`. Those from that map's own file
    /// come from the scenario's.
    pub(super) fn on(&self, study: &Study, first: &Map) -> Result<Self> {
        let [before, after] =
            [first, study.map()].map(|map| map.origin.as_ref().map(|origin| &origin.path));
        let place = match (&self.place, after) {
            (Some(place), _) if self.follow_values() => place.clone(),
            (Some(PlaceSpec::File { path, part }), Some(other))
                if Some(path) == before && other != path =>
            {
                PlaceSpec::File { path: other.clone(), part: part.clone() }
            }
            _ => return Ok(self.clone()),
        };
        study.parcels(&place, self.id.as_deref())
    }

    /// The features that have a number.
    pub(super) fn features_of(&self, number: u32) -> &[(u32, Feature)] {
        let from = &self.features[self.features.partition_point(|own| own.0 < number)..];
        &from[..from.partition_point(|own| own.0 == number)]
    }

    /// The id of a number, as the user knows it.
    pub(super) fn name(&self, number: u32) -> String {
        let name = self.names.get((number as usize).wrapping_sub(1));
        name.map_or_else(|| number.to_string(), String::clone)
    }

    /// The attribute `field` of each of the [`features`](Self::features), as a number of 0 or more.
    /// `what` it is goes into errors.
    pub(super) fn amounts(&self, field: &str, what: &str) -> Result<Vec<f64>> {
        let amount = |feature: &Feature| {
            let text = attribute(feature, field)?;
            let amount = text.parse().ok().filter(|amount| (0.0..f64::INFINITY).contains(amount));
            amount.ok_or_else(|| {
                Error::invalid(format!(
                    "{} has '{}' for '{field}', but a {what} is a number of 0 or more",
                    described(feature),
                    excerpt(text)
                ))
            })
        };
        let mut amounts = Vec::new();
        for (_, feature) in self.features.iter() {
            let amount = amount(feature).map_err(|error| in_file_of(error, self.place.as_ref()))?;
            memory::push(&mut amounts, amount)?;
        }
        Ok(amounts)
    }
}

fn in_file_of(error: Error, place: Option<&PlaceSpec>) -> Error {
    match place {
        Some(PlaceSpec::File { path, .. }) => error.in_file(path.display()),
        _ => error,
    }
}

fn described(feature: &Feature) -> String {
    match feature.field("name") {
        Some(name) => format!("feature {} ({})", feature.number(), excerpt(name)),
        None => format!("feature {}", feature.number()),
    }
}

fn attribute<'a>(feature: &'a Feature, field: &str) -> Result<&'a str> {
    feature.field(field).map(str::trim).filter(|text| !text.is_empty()).ok_or_else(|| {
        let others = feature.fields().filter(|own| !own.0.eq_ignore_ascii_case(field));
        let others = match listing(others.map(|own| excerpt(own.0))) {
            none if none.is_empty() => none,
            others => format!("; it has {others}"),
        };
        Error::invalid(format!("{} has no value for '{field}'{others}", described(feature)))
    })
}

fn whole_number(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}

/// Each feature's number by its id, and each number's id if those are text.
fn ids_in<'a>(features: &'a [Feature], field: &str) -> Result<(Vec<u32>, Vec<String>)> {
    let mut ids = Vec::new();
    for feature in features {
        memory::push(&mut ids, attribute(feature, field)?)?;
    }
    let numbers = memory::collect(ids.iter().map_while(|id| whole_number(id.parse().ok()?)))?;
    // Ids such as 007 and 7 are one number, but not one id.
    let mut spellings = HashMap::new();
    let mut is_spelled_once = |(number, id): (&u32, &'a str)| {
        let digits = id.split_once('.').map_or(id, |split| split.0);
        *spellings.entry(*number).or_insert(digits) == digits
    };
    memory::room_for(ids.iter().map(|id| 128 + id.len()).sum())?;
    if numbers.len() == ids.len()
        && numbers.iter().zip(ids.iter().copied()).all(&mut is_spelled_once)
    {
        return Ok((numbers, Vec::new()));
    }
    let mut names = Vec::new();
    let mut known = HashMap::new();
    let numbers = ids.iter().map(|&id| {
        *known.entry(id).or_insert_with(|| {
            names.push(id.to_owned());
            names.len() as u32
        })
    });
    Ok((memory::collect(numbers)?, names))
}

/// Warns of a numeric id that loses its leading zeros, and so will not join to its source as text.
fn padded_id(features: &[Feature], field: &str) -> Option<Warning> {
    let mut ids = features.iter().filter_map(|feature| feature.field(field));
    let padded = ids.find(|id| matches!(id.as_bytes(), [b'0', b'0'..=b'9', ..]))?;
    let message = format!(
        "ids such as '{}' are read as numbers, so tables lack their leading zeros",
        excerpt(padded)
    );
    Some(Warning::new(WarningKind::Assumed, message))
}

/// A parcel for each value that the cells of `place` hold.
fn by_value(map: &Map, place: &PlaceSpec) -> Result<Habitat> {
    let values: CostGrid = match place {
        PlaceSpec::File { path, .. } => map.numbers_in(path)?.0,
        _ => map.own_numbers()?,
    };
    let mut parcels = BTreeMap::new();
    for cell in map.place(place)?.iter() {
        let Some(value) = values.at(cell) else { continue };
        let number = whole_number(value).ok_or_else(|| {
            let message = format!(
                "cell {cell} holds {value}, but an id in a raster is a whole number from 0 to {}",
                u32::MAX
            );
            in_file_of(Error::invalid(message), Some(place))
        })?;
        parcels
            .entry(number)
            .or_insert_with(|| map.rasteriser())
            .fill(cell.row, cell.col..cell.col + 1)?;
    }
    let mut places = Vec::new();
    for (number, cells) in parcels {
        memory::push(&mut places, (number, cells.finish()?.unwrap_or_default()))?;
    }
    Ok(Habitat::numbered(places))
}

/// Warns of a whole raster that holds several values, which are likely ids.
fn unused_values(map: &Map, place: &PlaceSpec) -> Result<Option<Warning>> {
    let PlaceSpec::File { path, part: None } = place else { return Ok(None) };
    let values = map.some_values_in(path)?;
    let warning = |path: &Path| {
        let message = Wording::of(|say| {
            format!(
                "it holds several values, such as {}, but its cores go by which cells touch; if the \
                 values are ids, add {}",
                values[..2].join(" and "),
                say.given(Setting::CORE_ID, BY_VALUE)
            )
        });
        Warning::new(WarningKind::Misleading, message).in_file(path.display())
    };
    Ok((values.len() > 1).then(|| warning(path)))
}
