//! Builds a map's costs by applying each source of costs in order, so that a later one wins.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use leapgrid::{Costs, Kind, Place, memory};

use super::cell_source::CellSource;
use super::cost_table;
use super::loaded::Map;
use super::other_raster::off_the_map;
use crate::formats::{self, Decoded};
use crate::geo::Frame;
use crate::layers::{CostGrid, CostNotes, CostSink, GAP, Rule, SizeSink, Warp, listed};
use crate::settings::{CostSource, CostSpec, NamedCost, PlaceSpec, ReadOptions};
use crate::wording::{Setting, Wording, count, listing};
use crate::{Error, Result, Warning, WarningKind};

/// The greatest values of the 16-bit and 32-bit integer types, which tools use for nodata. 255 is
/// as often a real cost.
const INTEGER_NODATA: [f64; 4] =
    [i16::MAX as f64, u16::MAX as f64, i32::MAX as f64, u32::MAX as f64];
/// The fill values of float rasters run from this, that of climate models, up to the type's greatest.
const LEAST_FLOAT_NODATA: f64 = 1e20;

/// Sampling misses most cells of a raster that has this many to each cell of the map.
pub(super) const MUCH_FINER: f64 = 2.0;

/// The costs that the options give, with their tables read.
pub(super) struct CostPlan {
    sources: Vec<CostSource>,
}

impl CostPlan {
    /// `None` if the options give no costs.
    pub fn new(options: &ReadOptions) -> Result<Option<Self>> {
        let read = |spec: &CostSpec| match &spec.0 {
            CostSource::Table(path) => {
                cost_table::read(&*options.storage, path).map(CostSource::Named)
            }
            other => Ok(other.clone()),
        };
        let sources = options.costs.iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok((!sources.is_empty()).then_some(Self { sources }))
    }

    /// The last cost that is given for every cell, and the sources after it.
    fn base_and_steps(&self) -> (Option<f64>, &[CostSource]) {
        let last = self.sources.iter().enumerate().rev().find_map(|(at, source)| match source {
            CostSource::Everywhere(cost) => Some((Some(*cost), &self.sources[at + 1..])),
            _ => None,
        });
        last.unwrap_or((None, &self.sources))
    }

    fn named(&self) -> impl Iterator<Item = &NamedCost> {
        self.sources.iter().flat_map(|step| match step {
            CostSource::Named(named) => &named[..],
            _ => &[],
        })
    }

    /// Adds a place to `options` for each symbol that has a cost, so that reading a text map
    /// collects its cells.
    pub fn announce(&self, mut options: ReadOptions) -> ReadOptions {
        for NamedCost { values, .. } in self.named() {
            options.costed_symbols.extend(listed(values));
            options = options.place(&PlaceSpec::Values(values.clone()));
        }
        options
    }

    /// Gives `map` its costs, and makes gap of its ground that has none.
    pub fn apply(
        &self,
        map: &mut Map,
        source: &CellSource<'_>,
        options: &ReadOptions,
        overlaid_ground: &Place,
    ) -> Result<()> {
        let (base, steps) = self.base_and_steps();
        if let (Some(cost), []) = (base, steps) {
            map.costs = Some(Costs::uniform(cost)?);
            return Ok(());
        }
        let terrain = map.terrain.clone();
        let mut notes = CostNotes::default();
        let mut cost_grid = CostGrid::new(terrain.rows(), terrain.cols())?;
        let is_raster = |step: &CostSource| matches!(step, CostSource::Raster(_));
        let is_by_value =
            |step: &CostSource| matches!(step, CostSource::Named(_) | CostSource::OwnValues);
        for steps in steps.chunk_by(|a, b| is_by_value(a) && is_by_value(b)) {
            if let [CostSource::Raster(path)] = steps {
                let notes = assign_raster(&mut cost_grid, path, map)?;
                map.warnings.extend(notes.warnings);
                map.warnings.extend(
                    (notes.cells_per_cell >= MUCH_FINER)
                        .then(|| finer_costs().in_file(path.display())),
                );
                map.files.extend(notes.files);
            } else if let [CostSource::Place(place, cost)] = steps {
                let cells = map.place_with_notes(place)?;
                cost_grid.assign(&cells, *cost, false)?;
                map.note_barrier(Setting::COST, place, cells);
            } else {
                let painted = assign_by_value(&mut cost_grid, steps, map, source, options)?;
                notes = CostNotes {
                    not_ground: [notes.not_ground, painted.not_ground].concat(),
                    ..painted
                };
            }
        }

        let names_ground = !map.format.is_numeric() || options.names_ground();
        // Where a raster of costs has nodata, a cost of 1 would open a cheap way through the unknown.
        let has_raster = steps.iter().any(is_raster);
        let rest = base.unwrap_or(if names_ground && !has_raster { 1.0 } else { GAP });
        if rest == GAP {
            cost_grid.assign(overlaid_ground, 1.0, true)?;
        }
        if rest == GAP && has_raster {
            map.warnings.extend(uncovered(cost_grid.count_unassigned(terrain.ground())));
        } else if rest == GAP && !steps.iter().any(is_by_value) {
            map.warnings.push(only_places());
        } else if rest == GAP {
            map.warnings.extend(no_cost(&notes.unnamed));
            notes.gaps.append(&mut notes.unnamed);
        }
        map.warnings.extend(not_ground(&notes.not_ground));
        for value in map.values.iter_mut().filter(|v| !has_raster && notes.gaps.contains(&v.value))
        {
            value.kind = Kind::Gap;
        }
        cost_grid.set_unassigned(rest)?;
        let costs = cost_grid.finish(terrain.ground()).map_err(|error| self.blame(error))?;
        map.warnings.extend(costs.span().and_then(|(_, most)| self.undeclared_nodata(most)));
        map.terrain = terrain.without_costless(&costs)?;
        map.costs = Some(costs);
        Ok(())
    }

    /// A warning for a map whose values have been changed, if its costs end in a raster that does not
    /// follow them.
    pub fn fixed_costs(&self) -> Option<Warning> {
        let mut sources = self.sources.iter().rev();
        let last = sources.find(|source| !matches!(source, CostSource::Place(..)))?;
        let CostSource::Raster(path) = last else { return None };
        let message = Wording::of(|say| {
            format!(
                "these costs stay as they are where the map's values change; to give a new value its \
                 cost, add {} after them",
                say.given(Setting::COST, "VALUE=COST")
            )
        });
        Some(Warning::new(WarningKind::Misleading, message).in_file(path.display()))
    }

    /// The last source that takes each cell's cost from a raster's value.
    fn last_raster(&self) -> Option<&CostSource> {
        self.sources.iter().rfind(|s| matches!(s, CostSource::Raster(_) | CostSource::OwnValues))
    }

    /// A warning if the greatest cost came from a raster, and is a number that often marks nodata.
    fn undeclared_nodata(&self, cost: f64) -> Option<Warning> {
        let is_typed = |source: &CostSource| match source {
            CostSource::Everywhere(typed) | CostSource::Place(_, typed) => *typed == cost,
            _ => self.named().any(|named| named.cost == cost),
        };
        let is_marker = cost >= LEAST_FLOAT_NODATA || INTEGER_NODATA.contains(&cost);
        let raster =
            self.last_raster().filter(|_| is_marker && !self.sources.iter().any(is_typed))?;
        let shown = match cost as f32 {
            _ if cost < LEAST_FLOAT_NODATA => cost.to_string(),
            single if f64::from(single) == cost => format!("{single:e}"),
            _ => format!("{cost:e}"),
        };
        let message = format!(
            "the cost {shown} looks like nodata, but the file does not say that it is, so routes \
             may cross it; declare it with gdal_edit -a_nodata {shown}"
        );
        let warning = Warning::new(WarningKind::Nodata, message);
        Some(if let CostSource::Raster(path) = raster {
            warning.in_file(path.display())
        } else {
            warning
        })
    }

    /// Names the table or the raster that a negative cost most likely came from.
    fn blame(&self, error: Error) -> Error {
        let Some(&leapgrid::Error::NegativeCost { cost, .. }) = error.engine() else {
            return error;
        };
        let named = self.named().filter(|named| named.cost == cost).last();
        match (named.map(|named| &named.origin), self.last_raster()) {
            (Some(Some((table, line))), _) => error.on_line(*line).in_file(table.display()),
            (None, Some(CostSource::Raster(path))) => error.in_file(path.display()),
            _ => error,
        }
    }
}

/// Applies the `steps` that go by the map's own values or symbols.
pub(super) fn assign_by_value(
    cost_grid: &mut CostGrid,
    steps: &[CostSource],
    map: &Map,
    source: &CellSource<'_>,
    options: &ReadOptions,
) -> Result<CostNotes> {
    let mut rules = Vec::new();
    for step in steps {
        match step {
            CostSource::Named(named) => rules.extend(named.iter().map(Rule::Named)),
            _ => rules.push(Rule::OwnValues),
        }
    }
    if map.format.has_symbols() && !steps.contains(&CostSource::OwnValues) {
        return assign_symbols(cost_grid, &rules, map);
    }
    let stored = map.stored.as_ref().map(|stored| &stored.frame);
    let assign = |cost_grid: &mut CostGrid| {
        let sink = CostSink { cost_grid: RefCell::new(cost_grid), rules: &rules, legend: options };
        Ok(source.decode(&map.watch, &sink)?.cells)
    };
    // A painted cell must not take the cost of the value that it has in the file.
    let painted_cells = || map.painted.iter().flat_map(Place::iter);
    let before =
        memory::collect(painted_cells().filter_map(|cell| Some((cell, cost_grid.at(cell)?))))?;
    let notes = assign_from(stored, cost_grid, map, assign)?.0;
    for (cells, &cost) in map.painted.iter().zip(&notes.of_paints) {
        cells.iter().try_for_each(|cell| cost_grid.set_at(cell, cost))?;
    }
    for (cell, cost) in before {
        cost_grid.set_at(cell, cost_grid.at(cell).or(Some(cost)))?;
    }
    Ok(notes)
}

/// Runs `assign` on the grid, or on a temporary one in another `frame` that is then resampled onto
/// it. Also returns whether that frame missed the map entirely.
fn assign_from<T>(
    frame: Option<&Frame>,
    cost_grid: &mut CostGrid,
    map: &Map,
    assign: impl FnOnce(&mut CostGrid) -> Result<T>,
) -> Result<(T, bool)> {
    let Some(frame) = frame else { return Ok((assign(cost_grid)?, false)) };
    let own = map.frame_or_cells()?;
    let mut other = CostGrid::new(frame.rows, frame.cols)?;
    let warp = Warp::new(frame, &own, &map.watch)?;
    Ok((assign(&mut other)?, !cost_grid.assign_resampled(&other, &warp)?))
}

fn assign_symbols(cost_grid: &mut CostGrid, rules: &[Rule<'_>], map: &Map) -> Result<CostNotes> {
    let mut painted = CostNotes::default();
    for rule in rules {
        let Rule::Named(NamedCost { values, cost, .. }) = rule else { continue };
        let mut is_ground = true;
        for cell in map.place(&PlaceSpec::Values(values.clone()))?.iter() {
            cost_grid.set_at(cell, Some(*cost))?;
            is_ground &= map.terrain.kind(cell) == Some(Kind::Ground);
        }
        let symbols: Vec<_> = listed(values).iter().map(char::to_string).collect();
        painted.gaps.retain(|gap| !symbols.contains(gap));
        if *cost == GAP && is_ground {
            painted.gaps.extend(symbols);
        } else if *cost < GAP && !is_ground {
            painted.not_ground.push(values.clone());
        }
    }
    Ok(painted)
}

/// What came of laying another raster's values on a map's grid.
pub(super) struct RasterNotes {
    pub warnings: Vec<Warning>,
    pub files: Vec<PathBuf>,
    /// How many of its cells have the area of one of the map's.
    pub cells_per_cell: f64,
}

/// Gives each cell the value of the raster at `path`, unless that is nodata.
pub(super) fn assign_raster(
    cost_grid: &mut CostGrid,
    path: &Path,
    map: &Map,
) -> Result<RasterNotes> {
    let Decoded { cells: (rows, cols), georef, files, mut warnings, .. } =
        formats::decode_file(&*map.storage, path, &map.watch, &SizeSink)?;
    let assign = |cost_grid: &mut CostGrid| {
        let legend = &ReadOptions::new();
        let sink =
            CostSink { cost_grid: RefCell::new(cost_grid), rules: &[Rule::OwnValues], legend };
        formats::decode_file(&*map.storage, path, &map.watch, &sink)
    };
    let mut lay = || {
        let Some(frame) = map.frame_of_other(rows, cols, &georef)? else {
            return assign(cost_grid).map(|_| 1.0);
        };
        let own = map.frame_or_cells()?;
        let shift = own.shift_warning(frame.crs.as_deref())?;
        warnings.extend(shift.map(|warning| warning.in_file(path.display())));
        match assign_from(Some(&frame), cost_grid, map, assign)?.1 {
            true => Err(off_the_map(&frame, &own)),
            false => cells_per_cell(&frame, &own),
        }
    };
    let cells_per_cell = lay().map_err(|error| error.in_file(path.display()))?;
    Ok(RasterNotes { warnings, files, cells_per_cell })
}

/// The area of the middle cell of `map`, in cells of `raster`.
fn cells_per_cell(raster: &Frame, map: &Frame) -> Result<f64> {
    let locator = raster.locator_for(map)?;
    let [col, row] = map.middle();
    let corners = [[col, row], [col + 1.0, row], [col, row + 1.0]];
    let [Some(a), Some(b), Some(c)] = corners.map(|at| locator.locate(map.point(at))) else {
        return Ok(1.0);
    };
    Ok(((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs())
}

fn finer_costs() -> Warning {
    let message = Wording::of(|say| {
        format!(
            "these costs are finer than the map, and each cell takes the one at its centre, so a thin \
             barrier may be missed; to use them all, make this file the map, with {}",
            say.given(Setting::COST, "values")
        )
    });
    Warning::new(WarningKind::Resampled, message)
}

fn no_cost(values: &[String]) -> Option<Warning> {
    let message = Wording::of(|say| {
        let gap = say.name(Setting::GAP);
        let wall = say.name(Setting::WALL);
        format!(
            "these values have no cost, so they are gap: {}. If that is meant, name them with \
             {gap} or {wall}",
            listing(values)
        )
    });
    (!values.is_empty()).then(|| Warning::new(WarningKind::NoCost, message))
}

fn uncovered(cells: usize) -> Option<Warning> {
    let message = format!(
        "the raster of costs has nodata on {} of ground, or does not reach there, so that is gap",
        count(cells, "cell")
    );
    (cells > 0).then(|| Warning::new(WarningKind::NoCost, message))
}

fn only_places() -> Warning {
    let message = Wording::of(|say| {
        let everywhere = say.given(Setting::COST, 1);
        format!(
            "only places have a cost, so the rest is gap; to stand there, start with {everywhere}"
        )
    });
    Warning::new(WarningKind::NoCost, message)
}

fn not_ground(values: &[String]) -> Option<Warning> {
    let message = Wording::of(|say| {
        let ground = say.name(Setting::GROUND);
        format!(
            "these values are not ground, so their costs are not used: {}. To stand on them, name \
             them with {ground}",
            listing(values)
        )
    });
    (!values.is_empty()).then(|| Warning::new(WarningKind::NoEffect, message))
}
