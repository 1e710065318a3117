//! An answer with the query that led to it, and its warnings.

use std::ops::Deref;
use std::sync::Arc;

use leapgrid::{Costs, Play, Reach, Search};

use super::naming::Naming;
use super::playfield::Playfield;
use super::prepared_map::Study;
use super::query::Query;
use super::searcher::Searcher;
use crate::wording::{Setting, Wording};
use crate::{Error, Result, Warning, WarningKind};

/// With no cell's cost above this, no route's total overflows an `f64`, on any map.
const GREATEST_COST: f64 = 1e280;

/// What a question found, with its warnings. It dereferences to the finding.
#[derive(Clone, Debug)]
pub struct Answer<T> {
    pub(super) checked: CheckedQuery,
    pub(super) found: T,
}

/// A question whose terms have been checked against its study.
#[derive(Clone, Debug)]
pub(super) struct CheckedQuery {
    pub study: Study,
    pub query: Query,
    pub reach: Reach,
    /// The query's gameplay on the study's map, and the search that follows it.
    pub playfield: Option<Arc<Playfield>>,
    pub play: Option<Play>,
    pub warnings: Vec<Warning>,
    /// What the numbers of its cores stand for, once those are found.
    pub naming: Naming,
    /// The part of the map that its picture shows, if that is for a screen.
    #[cfg(feature = "pictures")]
    pub window: Option<crate::picture::Window>,
}

impl CheckedQuery {
    /// A search by moves, whatever the costs.
    pub fn search(&self) -> Search {
        self.study.terrain().search(self.reach)
    }

    /// Prepares the search that follows the query's gameplay, if it has any.
    pub fn in_play(mut self) -> Result<Self> {
        let Some(gameplay) = &self.query.gameplay else { return Ok(self) };
        let playfield = Playfield::new(&self.study, gameplay, &mut self.warnings)?;
        if gameplay.touch.is_some() && playfield.doors.is_empty() && playfield.locks.is_empty() {
            let message = Wording::of(|say| {
                let touch = say.name(Setting::TOUCH);
                format!(
                    "{touch} has no effect: here it is for keys and switches, and there are none"
                )
            });
            self.warnings.push(Warning::new(WarningKind::NoEffect, message));
        }
        let play = self.study.scene().play(&playfield.mechanics, self.reach)?;
        Ok(Self { playfield: Some(playfield), play: Some(play), ..self })
    }

    /// The study's costs, if it has any.
    pub fn costs(&self) -> Result<Option<&Costs>> {
        let costs = self.study.map().costs();
        if costs.and_then(Costs::span).is_some_and(|span| span.1 > GREATEST_COST) {
            return Err(Error::invalid(format!(
                "a cost past {GREATEST_COST:e} cannot be added up"
            )));
        }
        Ok(costs)
    }

    /// A search by moves or by cost, in which every move can be undone.
    pub fn searcher(&self) -> Result<Searcher> {
        Ok(match self.costs()? {
            Some(costs) => Searcher::Costs(self.study.terrain().cost_search(costs, self.reach)?),
            None => Searcher::Moves(self.search()),
        })
    }

    /// The range in cells, if the query gives one.
    pub fn given_range(&self) -> Option<f64> {
        self.query.move_range.map(|_| self.reach.range())
    }

    pub fn warn(&mut self, kind: WarningKind, message: &str) {
        self.warnings.push(Warning::new(kind, message));
    }

    /// Those of the `warnings` about a changed map that the first did not give too, after `prefix`.
    pub fn unheard(&self, warnings: &[Warning], prefix: &str) -> Vec<Warning> {
        let is_heard = |warning: &Warning| {
            self.warnings.iter().chain(self.study.map().warnings()).any(|own| own.is_like(warning))
        };
        warnings
            .iter()
            .filter(|warning| !is_heard(warning))
            .map(|warning| warning.in_file(prefix))
            .collect()
    }

    pub fn answer<T>(self, found: T) -> Answer<T> {
        Answer { checked: self, found }
    }
}

impl<T> Answer<T> {
    /// What in the question may have been meant otherwise.
    pub fn warnings(&self) -> &[Warning] {
        &self.checked.warnings
    }

    /// The study that was asked.
    pub fn study(&self) -> &Study {
        &self.checked.study
    }
}

impl<T> Deref for Answer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.found
    }
}
