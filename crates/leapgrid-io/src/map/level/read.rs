//! From a level's file to a [`Map`] that is all ground.

use std::path::Path;
use std::sync::Arc;

use leapgrid::{Mask, Terrain, memory};

use super::lookup::layer_names;
use crate::formats::level::{self, Editor, LayerKind, Level};
use crate::formats::{Format, Source};
use crate::geo::Scale;
use crate::map::loaded::Map;
use crate::settings::{CostSource, ReadOptions};
use crate::wording::{Setting, Wording};
use crate::{Error, Result, Warning, WarningKind};

/// The options' places and costs are yet to be laid over it.
pub(crate) fn read(source: &Source<'_>, format: Format, options: &ReadOptions) -> Result<Map> {
    let other_band = options.band.filter(|&band| band != 1).map(|_| Setting::BAND);
    if let Some(setting) = other_band.or(options.reprojection.as_ref().map(|_| Setting::REPROJECT))
    {
        return Err(
            Error::invalid(format!("this is for rasters, not for a {format}")).about(setting)
        );
    }
    let path = source.path();
    let editor = if format == Format::Tiled { Editor::Tiled } else { Editor::Ldtk };
    let mut level = level::read(source, editor, path, options.level.as_deref(), &options.watch)?;
    refuse_values(&level, options)?;
    let has_legend = !options.overlays.is_empty()
        || !options.paints.is_empty()
        || options.has_fences
        || options.costs.iter().any(|cost| !matches!(cost.0, CostSource::Everywhere(_)));
    if !has_legend && options.listed_values.is_none() {
        return Err(no_legend(&level));
    }
    let mut warnings = std::mem::take(&mut level.warnings);
    warnings.extend(only_ground(options));
    let files = path.map(Path::to_owned).into_iter().chain(level.files.drain(..)).collect();
    let bare = Map::from_terrain(terrain(&level)?.watched(&options.watch));
    Ok(Map {
        name: path.and_then(Path::file_name).map(|name| name.display().to_string()),
        format,
        has_legend,
        warnings,
        scale: Scale(options.cell_size.map(|size| size.as_cell_size()).transpose()?),
        files,
        level: Some(Arc::new(level)),
        storage: options.storage.clone(),
        watch: options.watch.clone(),
        ..bare
    })
}

/// All ground, but for what lies between the rooms of a world.
fn terrain(level: &Level) -> Result<Terrain> {
    let inside = level.inside()?;
    let between = memory::collect(inside.words().iter().map(|word| !word))?;
    Ok(Terrain::new(inside, Some(Mask::from_words(level.rows, level.cols, between)?))?)
}

/// A layer's name to show in advice.
fn example(level: &Level) -> &str {
    let of_kind = |kind| level.layers.iter().find(|layer| layer.kind == kind);
    of_kind(LayerKind::Values).or(level.layers.first()).map_or("NAME", |layer| &layer.name)
}

fn no_legend(level: &Level) -> Error {
    Error::invalid(Wording::of(|say| {
        format!(
            "every cell of a level is ground, so say what is not, as in {}, or with a tile: or \
             object: place. {}",
            say.given(Setting::WALL, "layer:NAME"),
            layer_names(level),
        )
    }))
}

/// A cell of a level has no one value.
fn refuse_values(level: &Level, options: &ReadOptions) -> Result<()> {
    let cost = options.costs.iter().find_map(|cost| match &cost.0 {
        CostSource::Named(named) => Some(format!("{}={}", named[0].values, named[0].cost)),
        CostSource::Table(_) | CostSource::OwnValues => Some("VALUES=COST".to_owned()),
        _ => None,
    });
    let legend = options.legend.first().map(|(kind, values)| (Setting::of(*kind), values.clone()));
    let Some((setting, values)) = legend.or(cost.map(|cost| (Setting::COST, cost))) else {
        return Ok(());
    };
    let place = match level.layers.iter().any(|layer| layer.name == values) {
        true => format!("layer:{values}"),
        false => format!("layer:{}#{}", example(level), values.trim_start_matches("value:")),
    };
    Err(Error::invalid(Wording::of(|say| {
        let remedy = say.given(setting, &place);
        format!("a level's values belong to its layers, as in {remedy}. {}", layer_names(level))
    })))
}

fn only_ground(options: &ReadOptions) -> Option<Warning> {
    let is_ground = |paint: &(leapgrid::Kind, String)| paint.0 == leapgrid::Kind::Ground;
    let message = Wording::of(|say| {
        format!(
            "every cell of a level is ground already, so {} alone changes nothing; for the cells \
             that a layer leaves empty, use {}",
            say.name(Setting::GROUND),
            say.given(Setting::GAP, "layer:NAME#empty"),
        )
    });
    let is_idle = options.paints.is_empty()
        && !options.overlays.is_empty()
        && options.overlays.iter().all(is_ground);
    is_idle.then(|| Warning::new(WarningKind::NoEffect, message))
}
