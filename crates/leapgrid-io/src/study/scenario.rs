//! The same study on other land.

use super::answer::CheckedQuery;
use super::prepared_map::Study;
use super::query::Query;
use crate::settings::Scenario;
use crate::{Error, Result};

impl Study {
    /// The study of a scenario, with the same rules. The map's file is read again.
    pub fn under(&self, scenario: &Scenario) -> Result<Self> {
        let first = self.map().watched(&self.watch);
        if self.state.laid.is_empty() && (self.body() != (1, 1) || self.unguarded()?.is_some()) {
            return Err(Error::invalid(
                "its guards or body cannot be laid again; read the map anew",
            ));
        }
        let map = match scenario {
            Scenario::Map(path) => first.read_other(path)?,
            Scenario::Paint(paint) => first.repainted(paint.clone())?,
        };
        self.state
            .laid
            .iter()
            .try_fold(Self::new(map), |study, rules| study.with_rules(&rules.on(study.map())?))
    }

    /// Whether the rules treat each cell of `other` as they would were it the only one changed.
    pub(super) fn has_rules_of(&self, other: &Self) -> bool {
        self.state
            .laid
            .iter()
            .zip(&other.state.laid)
            .all(|(own, other)| own.is_cellwise_with(other))
    }
}

impl CheckedQuery {
    /// The same question of a scenario, with no warnings yet and no lines.
    pub fn under(&self, scenario: &Scenario) -> Result<Self> {
        let study = self.study.under(scenario)?;
        let cores = self.query.cores.as_ref().map(|parcels| parcels.on(&study, self.study.map()));
        let cores = cores.transpose()?;
        Ok(study.checked(
            &Query { cores, brief: true, ..self.query.clone() },
            self.reach,
            Vec::new(),
        ))
    }
}
