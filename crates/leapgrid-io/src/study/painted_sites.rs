//! The gains of candidates that are each painted with a value, so that the study's own rules say
//! what becomes core.
//!
//! The map is read once more with every candidate painted, and the engine's [`Restoration`] finds
//! each gain from the cells near it. Where that cannot be done, the study is run again with that
//! candidate's paint.

use leapgrid::{Cell, CoreGraph, Cores, Dispersal, Land, Place, Restoration, memory};

use super::answer::CheckedQuery;
use super::picks::Planner;
use super::weights::Weighting;
use crate::Result;
use crate::settings::{PaintSpec, Scenario};
use crate::wording::Setting;

/// A change of less than this share of the total is rounding.
const NOISE: f64 = 1e-13;

pub(super) struct PaintedSites<'a> {
    /// The study with none of the sites painted.
    first: &'a CheckedQuery,
    terms: &'a Terms<'a>,
    dispersal: Dispersal,
    /// `None` if the rules, such as a least patch size, make no gain local.
    restoration: Option<Restoration<'a>>,
    taken: Place,
    first_total: f64,
    total: f64,
}

/// What is the same at every dispersal distance.
pub(super) struct Terms<'a> {
    pub sites: &'a [Place],
    pub value: &'a str,
    pub weighting: &'a Weighting,
    pub weigh: &'a (dyn Fn(&[Cell]) -> f64 + Sync),
    /// The study with every site painted.
    pub restored: &'a CheckedQuery,
}

impl CheckedQuery {
    /// The same question with `cells` painted as candidates are.
    pub fn restoring(&self, cells: Place, value: &str) -> Result<Self> {
        self.under(&Scenario::Paint(PaintSpec {
            setting: Setting::RESTORE_AS,
            ..PaintSpec::new(cells, value)
        }))
    }

    fn land(&self) -> Result<Land> {
        Ok(Land::new(&self.study.terrain(), self.costs()?, &self.habitat()?)?)
    }
}

impl<'a> PaintedSites<'a> {
    /// `cores` and `graph` are those of `first`.
    pub fn new(
        first: &'a CheckedQuery,
        cores: &Cores,
        graph: &CoreGraph,
        terms: &'a Terms<'a>,
    ) -> Result<Self> {
        let total = graph.equivalent_area()?.powi(2);
        let mut sites = Self {
            first,
            terms,
            dispersal: graph.dispersal(),
            restoration: None,
            taken: Place::default(),
            first_total: total,
            total,
        };
        sites.start_from(first, cores, graph).map(|()| sites)
    }

    fn start_from(&mut self, now: &CheckedQuery, cores: &Cores, graph: &CoreGraph) -> Result<()> {
        let Terms { sites, weigh, restored, .. } = *self.terms;
        // Cores that are numbered by their values may change with no cell joining or leaving.
        let ids_change = now.query.cores.as_ref().is_some_and(|parcels| {
            parcels.follow_values() && parcels.habitat.numbers_given().is_some()
        });
        if now.study.has_rules_of(&restored.study) && !ids_change {
            let lands = [now.land()?, restored.land()?];
            self.restoration =
                Some(Restoration::new(lands, (cores, graph), now.reach, sites, weigh)?);
        }
        Ok(())
    }

    /// The whole study again, with `site` painted beside those that were taken.
    fn rerun(&self, site: usize) -> Result<(CheckedQuery, Cores, CoreGraph)> {
        let cells = self.taken.clone().union(&self.terms.sites[site]);
        let mut checked = self.first.restoring(cells, self.terms.value)?;
        let cores = checked.cores()?;
        let network = checked.network(cores, self.terms.weighting, self.dispersal.range())?;
        let graph = network.graph(self.dispersal)?;
        Ok((checked, network.cores, graph))
    }
}

impl Planner for PaintedSites<'_> {
    fn gains(&mut self, open: &[bool]) -> Result<Vec<f64>> {
        let mut local = Vec::new();
        if let Some(restoration) = &mut self.restoration {
            (0..open.len()).filter(|&site| !open[site]).for_each(|site| restoration.withdraw(site));
            local = restoration.gains()?;
        }
        let mut gains = memory::zeroed(open.len())?;
        for (site, percent) in gains.iter_mut().enumerate().filter(|&(site, _)| open[site]) {
            let gain = match local.get(site) {
                Some(&Some(gain)) => gain,
                _ => self.rerun(site)?.2.equivalent_area()?.powi(2) - self.total,
            };
            if gain.abs() > NOISE * self.total {
                *percent = 100.0 * gain / self.first_total;
            }
        }
        Ok(gains)
    }

    fn take(&mut self, site: usize) -> Result<()> {
        let is_local =
            self.restoration.as_mut().map_or(Ok(false), |restoration| restoration.take(site))?;
        match &self.restoration {
            Some(restoration) if is_local => self.total = restoration.total(),
            _ => {
                let (now, cores, graph) = self.rerun(site)?;
                self.total = graph.equivalent_area()?.powi(2);
                self.start_from(&now, &cores, &graph)?;
            }
        }
        self.taken = std::mem::take(&mut self.taken).union(&self.terms.sites[site]);
        Ok(())
    }
}
