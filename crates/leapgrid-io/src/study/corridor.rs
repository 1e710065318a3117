//! The cells on routes that are nearly as good as the best.

use leapgrid::{Cores, Corridor, Reason, memory};

use super::answer::Answer;
use super::defaults;
use super::prepared_map::Study;
use super::query::{Query, Term};
use crate::geo::{Distance, Length, Scale};
use crate::output::{Outputs, RasterOutput};
use crate::wording::{Setting, Wording};
use crate::{Error, Result};

/// The cells that lie on a route nearly as good as the best, or why there is no route.
#[derive(Clone, Debug)]
#[doc(alias = "corridor")]
pub struct Detours {
    corridor: Option<Corridor>,
    reason: Option<Reason>,
    /// The scale from cells to metres, if the detours are costs and not moves.
    costs: Option<Scale>,
    /// In place of two ends: the cores, and how many pairs of them are adjacent.
    cores: Option<(Cores, usize)>,
}

impl Detours {
    /// Each cell's detour, if there is a route.
    pub fn corridor(&self) -> Option<&Corridor> {
        self.corridor.as_ref()
    }

    /// The cores, if the routes are those between them.
    pub fn cores(&self) -> Option<&Cores> {
        self.cores.as_ref().map(|cores| &cores.0)
    }

    /// How many pairs of those are adjacent.
    pub fn links(&self) -> Option<usize> {
        self.cores.as_ref().map(|cores| cores.1)
    }

    /// How many cells lie within the slack.
    pub fn cells(&self) -> u64 {
        self.corridor().map_or(0, Corridor::cells)
    }

    /// Without costs, the moves of the best route.
    pub fn moves(&self) -> Option<usize> {
        self.corridor().filter(|_| self.costs.is_none()).map(|corridor| corridor.best() as usize)
    }

    /// With costs, the cost of the best route.
    pub fn cost(&self) -> Option<Distance> {
        Some(self.costs?.distance(self.corridor()?.best()))
    }

    /// Why there is no route.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// Fills `out` with whole rows of detours from `first_row` on. Other cells get infinity.
    pub fn fill_rows(&self, first_row: usize, out: &mut [f64]) -> leapgrid::Result<()> {
        match self.corridor() {
            Some(corridor) => corridor.fill_rows(first_row, out)?,
            None => out.fill(f64::INFINITY),
        }
        Ok(())
    }

    /// Writes the detours, with nodata past the slack.
    pub fn write_raster(&self, raster: RasterOutput, outputs: &mut Outputs) -> Result<()> {
        if self.costs.is_some() {
            return raster.write_floats(outputs, -1.0, |row, cells| self.fill_rows(row, cells));
        }
        let most = self.corridor().map_or(0.0, Corridor::widest) as i32;
        raster.write(outputs, -1, most, |row, cells| {
            let mut detours = memory::zeroed(cells.len())?;
            self.fill_rows(row, &mut detours)?;
            for (cell, detour) in cells.iter_mut().zip(detours) {
                *cell = if detour.is_finite() { detour as i32 } else { -1 };
            }
            Ok(())
        })
    }
}

impl Answer<Detours> {
    /// Whether links were left out past a greatest cost.
    pub(crate) fn is_limited(&self) -> bool {
        self.checked.query.max_cost.is_some()
    }
}

impl Study {
    /// Each cell's detour between the query's start and goal, as far as its `slack`: the best
    /// route through the cell less the best of all.
    ///
    /// If the query names [cores](Query::cores) instead, it is the least detour over the routes
    /// between adjacent cores, of those that cost at most its `max_cost`.
    pub fn corridor(&self, query: &Query) -> Result<Answer<Detours>> {
        let mut terms = vec![Term::From, Term::To, Term::Slack, Term::Cores];
        terms.extend((query.has_cores() && self.map().costs().is_some()).then_some(Term::MaxCost));
        let mut checked = self.ask("corridor", &terms, query)?;
        let start = query.start();
        let map = self.map();
        let costs = map.costs().map(|_| self.scale());
        let slack = match (query.slack.unwrap_or(Length::Cells(defaults::SLACK)), costs) {
            (Length::Metres(_), None) => Err(Error::invalid(Wording::of(|say| {
                let remedy = say.either(say.given(Setting::COST, 1), "with_costs(1)".into());
                format!("without costs it is a number of moves; for a length, add {remedy}")
            }))),
            (slack, _) => map.length(slack),
        };
        let slack = slack.map_err(|error| error.about(Setting::SLACK))?;
        let searcher = checked.searcher()?;
        if query.has_cores() {
            let cores = checked.linked_cores()?;
            if start.iter().chain(query.goal.iter()).next().is_some() {
                return Err(Error::invalid(
                    "a corridor runs between two ends or between cores, not both",
                ));
            }
            let limit =
                map.costs().map(|_| checked.by_cost()).transpose()?.flatten().and_then(|by| by.1);
            let (corridor, links) =
                cores.corridor_within(checked.reach, map.costs(), slack, limit)?.unzip();
            let reason = corridor.is_none().then_some(Reason::Disconnected);
            return Ok(checked.answer(Detours {
                corridor,
                reason,
                costs,
                cores: Some((cores, links.unwrap_or(0))),
            }));
        }
        let corridor = searcher.corridor(&start, &query.goal, slack)?;
        let why = match corridor {
            Some(_) => None,
            None => self.scene().no_route(start, &query.goal, checked.reach)?,
        };
        Ok(checked.answer(Detours {
            corridor,
            reason: why.map(|why| why.reason()),
            costs,
            cores: None,
        }))
    }
}
