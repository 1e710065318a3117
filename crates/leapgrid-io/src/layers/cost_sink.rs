//! The sink that turns rows of numbers into costs. It looks up each run of equal values once,
//! through a cache.

use std::cell::RefCell;
use std::cmp::Ordering;

use fearless_simd::Level;
use leapgrid::Kind;
use rustc_hash::FxHashMap;

use super::cost_grid::{CostGrid, GAP};
use super::legend::{Legend, Selection};
use super::size_sink::symbols_are_no_costs;
use crate::formats::{
    DecodeSymbols, Meaning, Piece, Raster, Rows, Sample, Sink, Symbols, bits, find_nodata,
};
use crate::settings::{NamedCost, ReadOptions};
use crate::wording::{Dialect, Setting};
use crate::{Error, Result};

/// A continuous raster may have as many values as cells. Only this many are remembered.
const MOST_REMEMBERED: usize = 1 << 12;

/// Costs that follow from a raster's values.
#[derive(Clone, Copy)]
pub(crate) enum Rule<'a> {
    OwnValues,
    Named(&'a NamedCost),
}

/// Writes the costs that `rules` give into a grid. A later rule wins.
pub(crate) struct CostSink<'a> {
    pub cost_grid: RefCell<&'a mut CostGrid>,
    pub rules: &'a [Rule<'a>],
    pub legend: &'a ReadOptions,
}

/// The values of a raster that may need a warning. Each list is sorted, and in a legend's notation.
#[derive(Default)]
pub(crate) struct CostNotes {
    /// Values that are ground so far, and that no rule names.
    pub unnamed: Vec<String>,
    /// Values that were given a cost by name, but that the legend leaves as gap.
    pub not_ground: Vec<String>,
    /// Values that a rule makes gap.
    pub gaps: Vec<String>,
    /// The cost of each paint's value, if a rule gives it one.
    pub of_paints: Vec<Option<f64>>,
}

impl Sink for CostSink<'_> {
    type Output = CostNotes;

    fn take_numbers<T: Sample>(&self, raster: Raster<'_, T>) -> Result<CostNotes> {
        let legend = Legend::new(self.legend, raster.meaning, raster.nodata)?;
        let mut cost_grid = self.cost_grid.borrow_mut();
        if raster.cols != cost_grid.cols {
            return Err(changed());
        }
        let rules = self.rules.iter().map(|&rule| compile(rule, raster.meaning));
        let mut painter = Painter {
            rules: rules.collect::<Result<_>>()?,
            legend: &legend,
            cost_grid: &mut cost_grid,
            seen: FxHashMap::default(),
            nodata: Default::default(),
            has_nodata: false,
            level: Level::new(),
            rows: 0,
        };
        match raster.rows {
            Rows::Streamed(decode) => decode(&mut |piece| painter.paint(&piece))?,
            Rows::Strips { rows, decode, .. } => {
                decode(0..rows, &mut |piece| painter.paint(&piece))?
            }
        }
        painter.finish()
    }

    fn take_symbols(&self, _: Symbols, _: DecodeSymbols<'_>) -> Result<CostNotes> {
        Err(symbols_are_no_costs())
    }
}

/// The error for a raster whose size differs from the grid's, which came from an earlier pass over
/// the same file.
fn changed() -> Error {
    Error::malformed("the file changed while it was read")
}

/// The cells that a rule names and their cost, or `None` for each cell's own value.
type Compiled<T> = Option<(Selection<T>, f64)>;

fn compile<T: Sample>(rule: Rule<'_>, meaning: Meaning<'_>) -> Result<Compiled<T>> {
    let NamedCost { values, cost, origin } = match (rule, meaning) {
        (Rule::Named(named), _) => named,
        (Rule::OwnValues, Meaning::Colours) => {
            let message = "colours are not costs; name the cost of each, as in #00ff00=3";
            return Err(Error::invalid(message));
        }
        (Rule::OwnValues, _) => return Ok(None),
    };
    let typed = |say: Dialect, text: &str| match origin {
        Some(_) => "the value".to_owned(),
        None => say.given(Setting::COST, format!("{text}={cost}")),
    };
    let selection = Selection::new(&typed, &[values], meaning).map_err(|error| match origin {
        Some((table, line)) => error.on_line(*line).in_file(table.display()),
        None => error,
    })?;
    Ok(Some((selection, *cost)))
}

struct Painter<'a, T> {
    rules: Vec<Compiled<T>>,
    legend: &'a Legend<'a, T>,
    cost_grid: &'a mut CostGrid,
    /// The cost of each raw value so far, if a rule gives it one.
    seen: FxHashMap<u64, Option<f64>>,
    nodata: [Vec<u64>; 2],
    has_nodata: bool,
    level: Level,
    rows: usize,
}

impl<T: Sample> Painter<'_, T> {
    /// What the last rule that applies says of `value`, where `None` is nodata.
    fn cost_of(&self, value: Option<T>) -> Option<f64> {
        self.rules.iter().rev().find_map(|rule| match rule {
            Some((selection, cost)) => selection.holds(value).then_some(*cost),
            None => value.map(T::to_f64),
        })
    }

    fn remembered_cost(&mut self, value: T) -> Option<f64> {
        if let Some(&cost) = self.seen.get(&value.to_raw()) {
            return cost;
        }
        let cost = self.cost_of(Some(value));
        // A value with no cost gets twice the limit, since the warning lists those.
        let has_no_cost = cost.is_none() && self.legend.kind(Some(value)) == Kind::Ground;
        if self.seen.len() < MOST_REMEMBERED << u32::from(has_no_cost) {
            self.seen.insert(value.to_raw(), cost);
        }
        cost
    }

    fn paint(&mut self, piece: &Piece<'_, T>) -> Result<()> {
        self.rows = self.rows.max(piece.rows.end);
        if self.rows > self.cost_grid.rows {
            return Err(changed());
        }
        let [nodata, scratch] = &mut self.nodata;
        find_nodata(self.level, piece, self.legend.nodata, nodata, scratch);
        // Cells come in runs that are alike, unless a mask or interlacing cuts across them.
        let has_runs = piece.step == 1 && bits::is_empty(piece.masked);
        let of_nodata = self.cost_of(None);
        let mut at = 0;
        for run in piece.values.chunk_by(|a, b| has_runs && a.to_raw() == b.to_raw()) {
            let is_nodata = bits::get(&self.nodata[0], at);
            self.has_nodata |= is_nodata;
            if let Some(cost) = if is_nodata { of_nodata } else { self.remembered_cost(run[0]) } {
                for row in piece.rows.clone() {
                    let start = row * self.cost_grid.cols + piece.first_col + at * piece.step;
                    self.cost_grid.set(start..start + run.len(), cost)?;
                }
            }
            at += run.len();
        }
        Ok(())
    }

    fn finish(mut self) -> Result<CostNotes> {
        let Self { legend, rows, .. } = self;
        if rows != self.cost_grid.rows {
            return Err(changed());
        }
        let mut painted = CostNotes::default();
        for &(value, _) in &legend.paints {
            let cost = self.cost_of(value);
            painted.of_paints.push(cost);
            self.has_nodata |= value.is_none();
            self.seen.extend(value.map(|value| (value.to_raw(), cost)));
        }
        let seen = sorted(&self.seen, T::compare_raw).into_iter();
        let nodata = self.has_nodata.then(|| (None, self.cost_of(None)));
        let values = seen.map(|(raw, cost)| (Some(T::from_raw(raw)), cost)).chain(nodata);
        for (value, cost) in values.filter(|&(value, _)| !legend.is_painted_over(value)) {
            let is_named = self.rules.iter().flatten().any(|rule| rule.0.holds(value));
            match (legend.kind(value), cost) {
                (Kind::Ground, None) => painted.unnamed.push(legend.label(value)),
                (Kind::Ground, Some(GAP)) => painted.gaps.push(legend.label(value)),
                (Kind::Gap, Some(..GAP)) if is_named && !legend.gap.holds(value) => {
                    painted.not_ground.push(legend.label(value));
                }
                _ => {}
            }
        }
        Ok(painted)
    }
}

fn sorted(
    costs: &FxHashMap<u64, Option<f64>>,
    compare: fn(u64, u64) -> Ordering,
) -> Vec<(u64, Option<f64>)> {
    let mut costs = Vec::from_iter(costs.iter().map(|(&raw, &cost)| (raw, cost)));
    // The two zeros of a float compare equal, and the negative one has the greater bits.
    costs.sort_unstable_by(|a, b| compare(a.0, b.0).then(b.0.cmp(&a.0)));
    costs
}
