//! From a range as the user gave it to a [`Reach`], with warnings of the likely mistakes.

use leapgrid::{Metric, Reach, memory};

use super::answer::{Answer, CheckedQuery};
use super::defaults;
use super::naming::Naming;
use super::prepared_map::Study;
use super::query::{GapWidth, MoveRange, Query, Term};
use crate::geo::Length;
use crate::map::Map;
use crate::wording::{Setting, Wording, rounded};
use crate::{Error, Result, Warning, WarningKind};

/// The memory that the engine's tables take for each cell of the range. They are allocated in a way
/// that cannot report failure, so there must be room for them beforehand.
const BYTES_PER_OFFSET: usize = 64;

/// A gap width with no unit is likely meant in metres if it is at least this, or at least the width
/// of a cell in metres.
const LIKELY_METRES: f64 = 10.0;

/// Why the other questions refuse the rules of a game.
pub(crate) const ONLY_IN_PLAY: &str =
    "only route, field, check and min-range follow the rules of a game";

impl Study {
    /// What the query's range or gap width comes to in cells.
    pub fn reach(&self, query: &Query) -> Result<Answer<Reach>> {
        let checked = self.with_reach(query)?;
        let reach = checked.reach;
        Ok(checked.answer(reach))
    }

    /// Starts on a question that uses the query's moves and the terms `used`, and warns of any other.
    pub(super) fn ask(&self, question: &str, used: &[Term], query: &Query) -> Result<CheckedQuery> {
        let game_option = query.gameplay.as_ref().and_then(|gameplay| gameplay.first_option());
        if let Some(key) = game_option.filter(|_| !used.contains(&Term::Gameplay)) {
            return Err(Error::invalid(Wording::of(|say| {
                format!("{} cannot be used: {ONLY_IN_PLAY}", say.name(Setting(key)))
            })));
        }
        let mut checked = self.with_reach(query)?;
        checked.warnings.extend(query.unused_terms(question, used));
        Ok(checked)
    }

    pub(super) fn with_reach(&self, query: &Query) -> Result<CheckedQuery> {
        let map = self.map();
        let metric = query.metric.unwrap_or_default();
        let mut warnings = Vec::new();
        if let Some(height) = query.jump_height() {
            let reach = Reach::euclidean(level_jump(map, height, query.move_range)?)?;
            return Ok(self.checked(query, reach, Vec::from_iter(metric_in_side_view(metric))));
        }
        let (given, range) = match query.move_range {
            None if map.costs().is_some() && metric == Metric::Edge => (None, 0.0),
            None if map.costs().is_some() => (None, defaults::RANGE_WITH_COSTS),
            None => (None, defaults::range()),
            Some(MoveRange::Range(given)) => {
                let range = map.length(given).map_err(|error| error.about(Setting::RANGE))?;
                warnings.extend(
                    map.short_range_warning(given)
                        .filter(|_| range >= 0.0 && metric != Metric::Edge),
                );
                if map.costs().is_some() && query.cores.is_some() {
                    warnings.extend(jumping_links(range, metric));
                }
                warnings.extend(truncated_root(range).filter(|_| metric == Metric::Euclidean));
                (Some(given), range)
            }
            Some(MoveRange::GapWidth(width)) => {
                let range = match metric {
                    Metric::Edge => map.length(width.length),
                    _ => map.range_for_gap_width(width.length),
                };
                let range = range.map_err(|error| error.about(Setting::GAP_WIDTH))?;
                warnings.extend(missing_unit(
                    width,
                    Setting::GAP_WIDTH,
                    map.scale.0.unwrap_or(0.0).min(LIKELY_METRES),
                    map,
                ));
                warnings.extend(split_corners(range, metric));
                (Some(width.length), range)
            }
        };
        if let Some(Length::Metres(_)) = given {
            warnings.extend(map.near_miss_warning(range));
        }
        let longest_side = map.terrain().rows().max(map.terrain().cols());
        memory::room_for(BYTES_PER_OFFSET * longest_side.min(range as usize))?;
        Ok(self.checked(query, Reach::new(range, metric)?, warnings))
    }

    pub(super) fn checked(
        &self,
        query: &Query,
        reach: Reach,
        warnings: Vec<Warning>,
    ) -> CheckedQuery {
        let study = self.clone();
        CheckedQuery {
            study,
            query: query.clone(),
            reach,
            playfield: None,
            play: None,
            warnings,
            naming: Naming::default(),
            #[cfg(feature = "pictures")]
            window: None,
        }
    }
}

/// The range of a side view: the longest level jump, centre to centre.
fn level_jump(map: &Map, height: usize, given: Option<MoveRange>) -> Result<f64> {
    match given {
        None => Ok(defaults::JUMP_PER_HEIGHT * height as f64),
        Some(MoveRange::Range(range)) => map.length(range).map_err(|e| e.about(Setting::RANGE)),
        Some(MoveRange::GapWidth(width)) => {
            let width = map.length(width.length).map_err(|e| e.about(Setting::GAP_WIDTH))?;
            Ok(width + 1.0)
        }
    }
}

fn metric_in_side_view(metric: Metric) -> Option<Warning> {
    let message = Wording::of(|say| {
        let metric = say.name(Setting::METRIC);
        format!("{metric} has no effect in a side view, where a move is one step")
    });
    (metric != Metric::default()).then(|| Warning::new(WarningKind::NoEffect, message))
}

/// Warns of a range such as 1.41, which is a square root cut short.
fn truncated_root(range: f64) -> Option<Warning> {
    // Further out, distances lie so close that any range is near one.
    const LONGEST: u32 = 4;
    const NEAR: f64 = 0.015;
    if range.fract() == 0.0 {
        return None;
    }
    let offsets = (1..=LONGEST).flat_map(|long| (1..=long).map(move |short| (short, long)));
    let mut roots = offsets.map(|(dy, dx)| (dy, dx, f64::from(dy * dy + dx * dx).sqrt()));
    let (dy, dx, root) = roots.find(|&(.., root)| range < root && root - range < NEAR)?;
    let (lost, enough) = match (dy, dx) {
        (1, 1) => ("there are no diagonal moves".to_owned(), 1.5),
        _ => (format!("a move of {dy} by {dx} cells is left out"), (root * 100.0).ceil() / 100.0),
    };
    let message = Wording::of(|say| {
        let remedy = say.given(Setting::RANGE, enough);
        format!("range {range} is just under {root}, so {lost}; if that is not meant, use {remedy}")
    });
    Some(Warning::new(WarningKind::ShortRange, message))
}

/// Warns of a bare number of at least `suspect` cells, on a map in metres.
pub(super) fn missing_unit(
    width: GapWidth,
    setting: Setting,
    suspect: f64,
    map: &Map,
) -> Option<Warning> {
    let (Length::Cells(cells), true) = (width.length, width.is_bare) else { return None };
    let metres = map.scale.distance(cells).metres()?;
    (cells >= suspect && metres != cells).then(|| {
        let message = Wording::of(|say| {
            let [bare, in_metres, in_cells] =
                ["", "m", "cells"].map(|unit| say.given(setting, format!("{cells}{unit}")));
            let far = if metres >= 1e5 {
                format!(" ({} km)", rounded(metres / 1e3))
            } else {
                String::new()
            };
            format!(
                "{bare} has no unit, so it is {cells} cells, or {}m{far}; write {in_metres} for \
                 metres, or {in_cells}",
                rounded(metres)
            )
        });
        Warning::new(WarningKind::MissingUnit, message)
    })
}

/// Without costs the range is the longest link, and it is easily left in when costs are added.
fn jumping_links(range: f64, metric: Metric) -> Option<Warning> {
    let message = Wording::of(|say| {
        let [range, limit] = [Setting::RANGE, Setting::MAX_COST].map(|setting| say.name(setting));
        format!(
            "with costs, {range} is the longest jump of a route between cores, which pays only for \
             its two ends and is slow to search; it is {limit} that limits a link"
        )
    });
    let least_jump = if metric == Metric::Edge { 1.0 } else { 2.0 };
    (range >= least_jump).then(|| Warning::new(WarningKind::NoEffect, message))
}

fn split_corners(range: f64, metric: Metric) -> Option<Warning> {
    (metric == Metric::Manhattan && range < 2.0).then(|| {
        let message = Wording::of(|say| {
            format!(
                "with {}, cells that touch at a corner are 2 apart, so a gap width under one \
                 cell splits them; use the euclidean metric to join them",
                say.given(Setting::METRIC, metric)
            )
        });
        Warning::new(WarningKind::ShortRange, message)
    })
}
