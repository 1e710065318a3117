//! Selects the features of a vector file, projects them to a map's grid, and rasterises them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use leapgrid::{Place, memory};

use super::filter::Filter;
use super::loaded::Map;
use crate::formats::vector::{self, FeatureSink, Geometry, LayerInfo};
use crate::geo::{Extent, Frame, Locator, is_local};
use crate::layers::Rasteriser;
use crate::settings::PlaceSpec;
use crate::wording::{MENTIONED_VALUES, excerpt, listing};
use crate::{Error, ErrorKind, Result, Warning, WarningKind};

/// One feature of a vector file, or one object of a level.
#[derive(Clone, Debug)]
pub struct Feature {
    pub(crate) number: usize,
    pub(crate) name: String,
    /// Of a vector file.
    pub(crate) layer: Option<Arc<str>>,
    pub(crate) place: Place,
    pub(crate) fields: Vec<(String, String)>,
}

impl Feature {
    /// Its position in its file, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// What to call it: its name, or else its layer and number.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its cells, of which there are none if it is off the map.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// An attribute as text, or `None` if it is missing or null. Case matters only to tell two apart.
    pub fn field(&self, name: &str) -> Option<&str> {
        field(&self.fields, name)
    }

    /// The attributes that are not null, by name.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.fields.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

pub(super) fn field<'a>(fields: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let alike = || fields.iter().find(|field| field.0.eq_ignore_ascii_case(name));
    fields.iter().find(|field| field.0 == name).or_else(alike).map(|field| field.1.as_str())
}

impl Map {
    /// The cells of all the features that `part` picks.
    pub(super) fn vector_place(&self, path: &Path, part: Option<&str>) -> Result<Place> {
        let mut rasteriser = self.rasteriser();
        let picked = self.pick(path, part, &mut |_, shapes| {
            shapes.iter().try_for_each(|s| rasteriser.draw(s))
        })?;
        rasteriser.finish()?.ok_or(picked)
    }

    /// Each feature that `part` picks.
    pub(super) fn vector_features(&self, path: &Path, part: Option<&str>) -> Result<Vec<Feature>> {
        let mut features = Vec::new();
        let mut is_on_map = false;
        let picked = self.pick(path, part, &mut |feature, shapes| {
            let mut rasteriser = self.rasteriser();
            shapes.iter().try_for_each(|shape| rasteriser.draw(shape))?;
            let place = rasteriser.finish()?;
            is_on_map |= place.is_some();
            memory::room_for(feature.fields.iter().map(|f| 96 + f.0.len() + f.1.len()).sum())?;
            Ok(memory::push(
                &mut features,
                Feature { place: place.unwrap_or_default(), ..feature },
            )?)
        })?;
        if is_on_map { Ok(features) } else { Err(picked) }
    }

    /// Hands `take` the geometry of each feature that `part` picks, in columns and rows.
    pub(super) fn each_geometry(
        &self,
        path: &Path,
        part: Option<&str>,
        take: &mut dyn FnMut(&Geometry) -> Result<()>,
    ) -> Result<()> {
        let mut rasteriser = self.rasteriser();
        let picked = self.pick(path, part, &mut |_, shapes| {
            shapes.iter().try_for_each(|shape| rasteriser.draw(shape).and_then(|()| take(shape)))
        })?;
        rasteriser.finish()?.map(drop).ok_or(picked)
    }

    /// Whether some feature of `place` reaches more than a cell past the map's edge.
    pub(crate) fn is_overhung_by(&self, place: &PlaceSpec) -> Result<bool> {
        let PlaceSpec::File { path, part } = place else { return Ok(false) };
        let size = [self.terrain.cols(), self.terrain.rows()].map(|side| side as f64);
        let is_near =
            |at: &[f64; 2]| (0..2).all(|axis| (-1.0..=size[axis] + 1.0).contains(&at[axis]));
        let mut overhangs = false;
        if vector::is_vector(&*self.storage, path) {
            self.pick(path, part.as_deref(), &mut |_, copies| {
                overhangs |= !copies.iter().any(|shape| shape.points.iter().all(is_near));
                Ok(())
            })?;
        }
        Ok(overhangs)
    }

    pub(crate) fn rasteriser(&self) -> Rasteriser<'_> {
        Rasteriser::new(self.terrain.rows(), self.terrain.cols(), &self.watch)
    }

    /// Gives `take` the features that `part` selects, and keeps the warnings. Returns the error to
    /// report if the features turn out to cover no cell.
    fn pick(&self, path: &Path, part: Option<&str>, take: &mut Take<'_>) -> Result<Error> {
        let frame = self.frame_or_cells()?;
        let Selector { layer, filter } = Selector::new(part);
        let mut picker =
            Picker { frame: &frame, layer, filter, take, current: None, seen: Seen::default() };
        vector::read(&*self.storage, path, &mut picker)
            .map_err(|error| error.in_file(path.display()))?;
        let unmatched = picker.unmatched_values();
        let strays = listing(picker.seen.strays.iter().map(usize::to_string));
        let strays = (!strays.is_empty()).then(|| {
            let message = format!("these points, counted from 1, are off the map: {strays}");
            Warning::new(WarningKind::EmptyPlace, message)
        });
        let warnings = picker.seen.warnings.iter().chain(&unmatched).chain(&strays);
        let warnings = warnings.map(|warning| warning.in_file(path.display()));
        self.file_warnings.keep(path, part, warnings.collect());
        Ok(picker.why_nothing().in_file(path.display()))
    }
}

/// The features of a file that the part after its `#` picks.
pub(super) struct Selector<'a> {
    pub layer: Option<&'a str>,
    pub filter: Option<Filter<'a>>,
}

impl<'a> Selector<'a> {
    pub fn new(part: Option<&'a str>) -> Self {
        let Some((name, value)) = part.and_then(|part| part.split_once('=')) else {
            return Self { layer: part, filter: None };
        };
        match name.split_once('#') {
            Some((layer, name)) => {
                Self { layer: Some(layer), filter: Some(Filter::new(name, value)) }
            }
            None => Self { layer: None, filter: Some(Filter::new(name, value)) },
        }
    }
}

/// Takes a feature with no cells yet, and its geometry in columns and rows. On a map that runs past
/// 180°, there is a copy for each shift by 360° that may land on it.
type Take<'a> = dyn FnMut(Feature, &[Geometry]) -> Result<()> + 'a;

struct Picker<'a, 't> {
    frame: &'a Frame,
    layer: Option<&'a str>,
    filter: Option<Filter<'a>>,
    take: &'a mut Take<'t>,
    current: Option<Current<'a>>,
    seen: Seen,
}

/// The layer that is being read.
struct Current<'a> {
    name: Arc<str>,
    locator: Locator<'a>,
    /// The map's extent with a margin, in the layer's CRS. Features outside it are not projected,
    /// since a projection gives wrong points far from its centre.
    vicinity: Option<Extent>,
    is_point_table: bool,
}

/// What the file holds, for messages.
#[derive(Default)]
struct Seen {
    layers: BTreeSet<String>,
    fields: BTreeSet<String>,
    values: BTreeSet<String>,
    features: usize,
    picked: usize,
    extent: Option<Extent>,
    /// The map's, in the same system.
    map_extent: Option<Extent>,
    default_crs_hint: Option<&'static str>,
    warnings: Vec<Warning>,
    /// The numbers of the points of a table that lie off the map.
    strays: Vec<usize>,
}

fn note(seen: &mut BTreeSet<String>, text: &str) {
    if seen.len() <= MENTIONED_VALUES {
        seen.insert(excerpt(text));
    }
}

impl FeatureSink for Picker<'_, '_> {
    fn layer(&mut self, mut layer: LayerInfo) -> Result<bool> {
        note(&mut self.seen.layers, &layer.name);
        if self.layer.is_some_and(|wanted| wanted != layer.name) {
            return Ok(false);
        }
        if let (Some(filter), true) = (&self.filter, layer.lacks_dbf) {
            return Err(Error::malformed(format!(
                "its .dbf is missing, which would hold the attribute '{}'",
                filter.field
            )));
        }
        layer.crs.take_if(|crs| is_local(crs));
        match (&layer.crs, &self.frame.crs) {
            _ if layer.default_crs_hint.is_some() => {}
            (None, Some(_)) => {
                return Err(Error::invalid(
                    "it names no coordinate system; a shapefile needs its .prj, and ogr2ogr -a_srs \
                     gives one to any file",
                ));
            }
            (Some(_), None) => return Err(no_system()),
            _ => {}
        }
        let locator = self.frame.locator(layer.crs.as_deref())?;
        self.seen.warnings.extend(locator.warning());
        let (extent, is_whole) = locator.sample_extent();
        let margin = extent.longer_side() / 8.0;
        let around = Extent {
            least: extent.least.map(|n| n - margin),
            most: extent.most.map(|n| n + margin),
        };
        let vicinity = (is_whole && locator.converts()).then_some(around);
        self.seen.map_extent = Some(extent).filter(|extent| !extent.is_empty());
        self.seen.default_crs_hint = layer.default_crs_hint.filter(|_| self.frame.crs.is_some());
        self.current = Some(Current {
            name: layer.name.into(),
            locator,
            vicinity,
            is_point_table: layer.is_point_table,
        });
        Ok(true)
    }

    fn feature(&mut self, shape: &Geometry, fields: Vec<(String, String)>) -> Result<()> {
        let (Some(current), seen) = (&self.current, &mut self.seen) else { return Ok(()) };
        seen.features += 1;
        if let Some(filter) = &mut self.filter {
            let Some(value) = field(&fields, filter.field) else {
                fields.iter().for_each(|field| note(&mut seen.fields, &field.0));
                return Ok(());
            };
            note(&mut seen.values, value);
            if !filter.selects(value) {
                return Ok(());
            }
        }
        seen.picked += 1;
        let number = seen.features;
        let extent = Extent::of(shape.points.iter().copied());
        let mut copies = Vec::new();
        if !extent.is_empty() {
            seen.extent = Some(seen.extent.unwrap_or(extent).with(extent.least).with(extent.most));
        }
        if !extent.is_empty() && current.vicinity.is_none_or(|around| around.meets(extent)) {
            for turns in current.locator.turns() {
                memory::room_for(2 * size_of_val(&shape.points[..]))?;
                let mut copy = shape.clone();
                for point in &mut copy.points {
                    let cell = current.locator.locate_turned(*point, turns);
                    *point = cell.filter(|at| at[0].abs().max(at[1].abs()) < 1e100).ok_or_else(|| {
                        let [x, y] = *point;
                        Error::invalid(format!(
                            "feature {number} has the point {x:?},{y:?}, which the map's coordinate \
                             system cannot show; clip the file to the map, with ogr2ogr -clipsrc"
                        ))
                    })?;
                }
                copies.push(copy);
            }
        }
        let size = [self.frame.cols, self.frame.rows];
        let is_on_map =
            |at: &[f64; 2]| (0..2).all(|axis| (0.0..size[axis] as f64).contains(&at[axis]));
        let mut points = copies.iter().flat_map(|copy| &copy.points);
        if current.is_point_table && !extent.is_empty() && !points.any(is_on_map) {
            memory::push(&mut seen.strays, number)?;
        }
        let name =
            field(&fields, "name").map_or_else(|| format!("{} {number}", current.name), Into::into);
        let layer = Some(Arc::clone(&current.name));
        (self.take)(Feature { number, name, layer, place: Place::default(), fields }, &copies)
    }

    fn warn(&mut self, warning: Warning) {
        self.seen.warnings.push(warning);
    }
}

pub(super) fn no_system() -> Error {
    Error::invalid(
        "the map has no coordinate system to put this in; give it one, with a .prj of the same \
         name beside it",
    )
}

impl Picker<'_, '_> {
    /// A warning if some of the filter's list of values matched no feature.
    fn unmatched_values(&self) -> Option<Warning> {
        let filter = self.filter.as_ref().filter(|filter| !filter.unmatched().is_empty())?;
        let message = format!(
            "no feature has {}={}; the values are {}",
            filter.field,
            filter.unmatched().join(","),
            listing(&self.seen.values)
        );
        Some(Warning::new(WarningKind::EmptyPlace, message))
    }

    fn why_nothing(&self) -> Error {
        let Seen { layers, fields, values, picked, .. } = &self.seen;
        let filter = self.filter.as_ref().map(|filter| (filter.field, filter.wanted));
        let message = match (self.layer, filter, self.seen.extent) {
            (Some(layer), ..) if self.current.is_none() => {
                format!("it has no layer '{layer}'; its layers are {}", listing(layers))
            }
            (_, Some((name, _)), _) if *picked == 0 && values.is_empty() && !fields.is_empty() => {
                format!("no feature has the attribute '{name}'; there are {}", listing(fields))
            }
            (_, Some((name, _)), _) if *picked == 0 && values.is_empty() => {
                format!("no feature has the attribute '{name}', or any other")
            }
            (_, Some((name, value)), _) if *picked == 0 => {
                format!("no feature has {name}={value}; the values are {}", listing(values))
            }
            (.., None) => "it holds no point, line or polygon".to_owned(),
            (.., Some(extent)) => {
                let map = self.seen.map_extent.map(|map| format!(", and on the map {map}"));
                let is_converted = self.current.as_ref().is_some_and(|at| at.locator.converts());
                let surrounds = self.seen.map_extent.is_some_and(|map| map.meets(extent));
                let hint = match self.seen.default_crs_hint {
                    _ if is_converted && surrounds => {
                        ". Shapes are converted point by point, so clip one that is far larger than \
                         the map, with ogr2ogr -clipsrc"
                            .to_owned()
                    }
                    Some(hint) => format!(". {hint}"),
                    None => String::new(),
                };
                let message = format!(
                    "the features are all off the map: for them {extent}{}{hint}",
                    map.unwrap_or_default()
                );
                return Error::new(ErrorKind::OffMap, message);
            }
        };
        Error::invalid(message)
    }
}
