//! A vector file as a map: lays a grid around its features, and draws them on it.

use std::path::Path;

use leapgrid::{Mask, Terrain};

use super::cell_source::Drawing;
use super::features::{Selector, field};
use super::loaded::Map;
use crate::formats::vector::{self, FeatureSink, Geometry, LayerInfo, is_vector};
use crate::geo::{
    Extent, Frame, GeodeticFrame, Georef, Length, Transform, is_geographic, is_local,
};
use crate::settings::{PlaceSpec, ReadOptions};
use crate::wording::{Setting, Wording, listing};
use crate::{Error, Result, Warning, WarningKind};

/// Draws the features of the file at `path`: on the grid of `onto`, or else on a grid of their own.
pub(super) fn draw(path: &Path, options: &ReadOptions, onto: Option<&Map>) -> Result<Drawing> {
    let layers = survey(path, options.level.as_deref(), options)?;
    let mut warnings = Vec::from_iter(several_layers(&layers));
    let (georef, rows, cols) = match onto {
        Some(map) => (map.georef.clone(), map.terrain.rows(), map.terrain.cols()),
        None => {
            let frame = grid_around(&layers, options)?;
            let message = "it names no coordinate system, so its coordinates are taken for metres";
            warnings.extend(
                frame.crs.is_none().then(|| Warning::new(WarningKind::Georeferencing, message)),
            );
            (Georef::given(Some(frame.transform), frame.crs.as_deref())?, frame.rows, frame.cols)
        }
    };
    let empty =
        Mask::new(rows, cols).map_err(|error| Error::from(error).about(Setting::CELL_SIZE))?;
    let grid = Map {
        georef,
        storage: options.storage.clone(),
        watch: options.watch.clone(),
        ..Map::from_terrain(Terrain::new(empty, None)?)
    };
    let features = PlaceSpec::File { path: path.to_owned(), part: options.level.clone() };
    let inside = grid.mask_of(&grid.place(&features)?)?;
    warnings.extend(grid.place_warnings(&features)?);
    Ok(Drawing { inside, georef: grid.georef, warnings })
}

fn several_layers(layers: &[Layer]) -> Option<Warning> {
    let message = Wording::of(|say| {
        let names = listing(layers.iter().map(|layer| &layer.name));
        format!("all its layers are drawn: {names}. Pick one with {}", say.name(Setting::LEVEL))
    });
    (layers.len() > 1).then(|| Warning::new(WarningKind::Assumed, message))
}

/// A grid in the system of the first of `layers`, or in an equal-area one if that has no true
/// lengths. It holds them and the options' covered places, with one empty cell all round. Its lines
/// lie at multiples of the cell size, so that two such grids match.
fn grid_around(layers: &[Layer], options: &ReadOptions) -> Result<Frame> {
    let size = options.cell_size.map(Length::as_cell_size).transpose()?.ok_or_else(|| {
        Error::invalid(Wording::of(|say| {
            format!(
                "a map of features needs a cell size, such as {}",
                say.given(Setting::CELL_SIZE, "30m")
            )
        }))
    })?;
    let Some(first) = layers.first() else {
        return Err(Error::invalid(match &options.level {
            Some(part) => format!("it holds no point, line or polygon in '{part}'"),
            None => "it holds no point, line or polygon".to_owned(),
        }));
    };
    let metres_per_unit =
        |crs: &str| Georef::given(Some(Transform::IDENTITY), Some(crs))?.cell_size();
    let crs = match &first.crs {
        Some(own) if options.reprojection.is_some() || metres_per_unit(own).is_err() => {
            let to = options.reprojection.clone().map_or_else(|| "auto".parse(), Ok)?;
            GeodeticFrame::new(&first.frame()?, own)?.reprojected(&to, Some(size))?.crs
        }
        own => own.clone(),
    };
    let side = size / crs.as_deref().map_or(Ok(1.0), metres_per_unit)?;

    let mut covered = Vec::new();
    for place in &options.covered {
        if let PlaceSpec::File { path, part } = place
            && is_vector(&*options.storage, path)
        {
            covered.extend(survey(path, part.as_deref(), options)?);
        }
    }
    let mut extent = Extent::EMPTY;
    for layer in layers.iter().chain(&covered) {
        let own = layer.extent_in(crs.as_deref())?;
        if !own.is_empty() {
            extent = extent.with(own.least).with(own.most);
        }
    }
    let [left, bottom] = extent.least.map(|at| (at / side).floor() - 1.0);
    let [right, top] = extent.most.map(|at| (at / side).ceil() + 1.0);
    let transform =
        Transform::new([left * side, side, 0.0, top * side, 0.0, -side]).ok_or_else(too_far)?;
    Ok(Frame { rows: (top - bottom) as usize, cols: (right - left) as usize, transform, crs })
}

fn too_far() -> Error {
    Error::invalid("its features lie where no grid can hold them")
}

/// A layer that has features, and where they lie.
struct Layer {
    name: String,
    crs: Option<String>,
    extent: Extent,
    /// For a layer in degrees: the same, with longitudes from 0 to 360.
    turned: Option<Extent>,
}

impl Layer {
    /// One cell that holds its features.
    fn frame(&self) -> Result<Frame> {
        // A lone point or a level line has no area, which a cell must have.
        const LEAST_SIDE: f64 = 1e-6;
        let Extent { least: [left, bottom], most: [right, top] } = self.extent;
        let [width, height] = [right - left, top - bottom].map(|side| side.max(LEAST_SIDE));
        let transform =
            Transform::new([left, width, 0.0, top, 0.0, -height]).ok_or_else(too_far)?;
        Ok(Frame { rows: 1, cols: 1, transform, crs: self.crs.clone() })
    }

    fn extent_in(&self, crs: Option<&str>) -> Result<Extent> {
        let frame = self.frame()?;
        let locator = frame.locator(crs)?;
        Ok(if locator.converts() { locator.sample_extent().0 } else { self.extent })
    }
}

/// The layers that hold some of the features that `part` picks.
fn survey(path: &Path, part: Option<&str>, options: &ReadOptions) -> Result<Vec<Layer>> {
    let mut survey = Survey { selector: Selector::new(part), layers: Vec::new() };
    vector::read(&*options.storage, path, &mut survey)
        .map_err(|error| error.in_file(path.display()))?;
    survey.layers.retain(|layer| !layer.extent.is_empty());
    // Features on both sides of 180° lie closer together the other way round the globe.
    let width = |extent: Extent| extent.most[0] - extent.least[0];
    for layer in &mut survey.layers {
        let narrower = layer.turned.filter(|&turned| width(turned) < width(layer.extent) - 1.0);
        layer.extent = narrower.unwrap_or(layer.extent);
    }
    Ok(survey.layers)
}

struct Survey<'a> {
    selector: Selector<'a>,
    layers: Vec<Layer>,
}

impl FeatureSink for Survey<'_> {
    fn layer(&mut self, LayerInfo { name, crs, .. }: LayerInfo) -> Result<bool> {
        let is_wanted = self.selector.layer.is_none_or(|wanted| wanted == name);
        let crs = crs.filter(|crs| !is_local(crs));
        let turned = crs.as_deref().is_some_and(is_geographic).then_some(Extent::EMPTY);
        self.layers.push(Layer { name, crs, extent: Extent::EMPTY, turned });
        Ok(is_wanted)
    }

    fn feature(&mut self, shape: &Geometry, fields: Vec<(String, String)>) -> Result<()> {
        let is_picked = self.selector.filter.as_mut().is_none_or(|filter| {
            field(&fields, filter.field).is_some_and(|value| filter.selects(value))
        });
        if let Some(layer) = self.layers.last_mut().filter(|_| is_picked) {
            layer.extent = shape.points.iter().copied().fold(layer.extent, Extent::with);
            let turned = shape.points.iter().map(|&[lon, lat]| [lon.rem_euclid(360.0), lat]);
            layer.turned = layer.turned.map(|extent| turned.fold(extent, Extent::with));
        }
        Ok(())
    }

    /// Drawing the features gives the same warnings.
    fn warn(&mut self, _: Warning) {}
}
