//! Which habitat matters most.

use std::sync::Arc;

use leapgrid::{Detail, Dispersal, memory};

use super::answer::{Answer, CheckedQuery};
use super::defaults;
use super::fates::Comparison;
use super::network::Network;
use super::prepared_map::Study;
use super::query::{Query, Term};
use super::rank_result::{Indices, Outcome, Ranking};
use super::reach::missing_unit;
use super::weights::Weighting;
use crate::geo::Length;
use crate::settings::Scenario;
use crate::wording::{Setting, Wording, count};
use crate::{Error, Result, Warning, WarningKind};

/// Removals that are likely to take this many seconds are warned of.
const LONG_SECONDS: f64 = 60.0;

/// A bare dispersal distance of so many cells or more is likely meant in metres.
const LIKELY_METRES: f64 = 100.0;

impl Study {
    /// The connectivity of the query's cores at each of its dispersal distances, what each core is
    /// worth, how they fare in each [scenario](Query::scenario), and what each candidate to
    /// [restore](Query::restore) would add.
    ///
    /// Links are those of [`gaps`](Self::gaps): by cost if there are costs, and otherwise edge to
    /// edge, unless the query names a metric. They reach to its `max_cost` or its range, or else to
    /// where the probability of crossing them is 0.001.
    ///
    /// ```
    /// use leapgrid_io::study::{Query, Study};
    /// use leapgrid_io::{Map, ReadOptions};
    ///
    /// let study = Study::new(Map::from_bytes(b"...~~.~~...", &ReadOptions::new())?);
    /// let ranking = study.rank(&Query::new().dispersal(2.0))?;
    /// let indices = ranking.indices().next().unwrap();
    /// assert_eq!((ranking.cores().count(), indices.links().len()), (3, 3));
    /// assert!((indices.pc() - 29.5 / 121.0).abs() < 1e-12);
    /// # Ok::<(), leapgrid_io::Error>(())
    /// ```
    pub fn rank(&self, query: &Query) -> Result<Answer<Ranking>> {
        let query = self.with_link_metric(query.clone());
        let mut checked = self.ask("rank", &[Term::MaxCost, Term::Cores, Term::Ranking], &query)?;
        let max_cost = checked.by_cost()?.map(|(_, max_cost)| max_cost);
        let dispersals = checked.dispersals(max_cost.unwrap_or(checked.given_range()))?;
        let weighting = checked.weighting()?;
        let network = checked.network_for(&dispersals, &weighting)?;
        weighting.check_known(&network.core_weights, &network.cores, &checked.naming)?;
        let detail = query.detail.unwrap_or(Detail::Removals);
        let mut indices = checked.indices(&network, &weighting, &dispersals, detail)?;
        checked.warnings.extend(impossible_area(&indices[0]));
        for scenario in &query.scenarios {
            let added =
                checked.add_outcomes(scenario, &mut indices, &network, &weighting, &dispersals);
            added.map_err(|error| error.due_to(Setting("scenario")))?;
        }
        let candidates = Arc::new(checked.add_gains(&mut indices, &network, &weighting)?);
        let ranking = Ranking {
            cores: network.cores,
            naming: checked.naming.clone(),
            links: Arc::new(network.links),
            indices: indices.into_iter().map(Arc::new).collect(),
            candidates,
            is_weighted: !weighting.is_plain(),
            within: weighting.within,
            scale: self.scale(),
        };
        Ok(checked.answer(ranking))
    }

    /// The query with the metric that a ranking measures links by, unless it names one.
    pub(crate) fn with_link_metric(&self, mut query: Query) -> Query {
        if self.map().costs().is_none() {
            query.metric.get_or_insert(defaults::LINK_METRIC);
        }
        query
    }

    /// The ranking with each link's importance too, which takes about as long again.
    pub fn weigh_links(&self, ranking: &Ranking) -> Result<Ranking> {
        self.amended(ranking, &|at| {
            if at.link_importance.is_none() {
                at.link_importance = Some(at.graph.watched(&self.watch).link_importance()?);
            }
            Ok(())
        })
    }

    /// The ranking with each core's importance in every scenario too, if it has that on the first
    /// map. Each scenario takes about as long as that did.
    pub fn weigh_changes(&self, ranking: &Ranking) -> Result<Ranking> {
        self.amended(ranking, &|at| match at.has_removals() {
            true => at
                .outcomes
                .iter_mut()
                .try_for_each(|outcome| self.add_removals(&mut outcome.indices)),
            false => Ok(()),
        })
    }

    fn add_removals(&self, at: &mut Indices) -> Result<()> {
        if !at.has_removals() {
            at.ranks = at.graph.watched(&self.watch).rank(Detail::Removals)?;
            at.detail = Detail::Removals;
        }
        Ok(())
    }

    fn amended(
        &self,
        ranking: &Ranking,
        amend: &dyn Fn(&mut Indices) -> Result<()>,
    ) -> Result<Ranking> {
        let mut ranking = ranking.clone();
        for at in &mut ranking.indices {
            let copies = 1 + at.outcomes.len();
            memory::room_for(
                64 * copies * (ranking.cores.count() + at.links.len() + at.gains.len()),
            )?;
            amend(Arc::make_mut(at))?;
        }
        Ok(ranking)
    }
}

impl Answer<Ranking> {
    /// The answer with its links [weighed](Study::weigh_links).
    pub fn weighed(self) -> Result<Self> {
        Ok(Self { found: self.study().weigh_links(&self)?, ..self })
    }

    /// The answer with its changes [weighed](Study::weigh_changes).
    pub(crate) fn with_changes_weighed(self) -> Result<Self> {
        Ok(Self { found: self.study().weigh_changes(&self)?, ..self })
    }

    /// The answer as it is with [`Detail::Removals`].
    pub(crate) fn with_removals(self) -> Result<Self> {
        let study = self.study();
        Ok(Self { found: study.amended(&self, &|at| study.add_removals(at))?, ..self })
    }

    /// A warning if removing each core or link, so many `times` over, is likely to take long.
    pub(crate) fn slow_removals(&self, times: usize) -> Result<Option<Warning>> {
        let seconds =
            self.indices().map(|at| at.graph.removal_seconds()).sum::<leapgrid::Result<f64>>()?;
        let seconds = seconds * times as f64 / rayon::current_num_threads() as f64;
        let time = match seconds / 3600.0 {
            ..2.0 => count((seconds / 60.0).round(), "minute"),
            hours => count(hours.round(), "hour"),
        };
        let message = Wording::of(|say| {
            format!(
                "removing each of {} in turn may take about {time}; for the totals, intra and flux \
                 alone, add {}",
                count(self.cores().count(), "core"),
                say.either(say.name(Setting("no_removals")), "no_removals=True".into())
            )
        });
        Ok((seconds >= LONG_SECONDS).then(|| Warning::new(WarningKind::Slow, message)))
    }
}

/// Warns of weights so large that the connected area is more than the landscape.
fn impossible_area(at: &Indices) -> Option<Warning> {
    let message = "the ECA is more than the whole landscape, since cells weigh more than 1; for PC, IIC and \
                   areas to keep their meaning, scale the weights to run from 0 to 1";
    (at.weighs_areas && at.pc() > 1.0 + 1e-9)
        .then(|| Warning::new(WarningKind::Misleading, message))
}

impl CheckedQuery {
    /// The query's dispersal distances as they were given, and each with `range` if that is.
    fn dispersals(&mut self, range: Option<f64>) -> Result<Vec<(Length, Dispersal)>> {
        let map = self.study.map();
        let query = &self.query;
        if query.dispersals.is_empty() {
            return Err(Error::invalid(Wording::of(|say| {
                format!("rank needs {}", say.name(Setting::DISPERSAL))
            })));
        }
        let mut dispersals = Vec::new();
        for &given in &query.dispersals {
            let distance = map.length(given.length).map_err(|e| e.about(Setting::DISPERSAL))?;
            let dispersal =
                Dispersal::new(distance, query.probability.unwrap_or(defaults::PROBABILITY))?;
            dispersals.push((
                given.length,
                range.map_or(Ok(dispersal), |range| dispersal.within(range))?,
            ));
            self.warnings.extend(missing_unit(given, Setting::DISPERSAL, LIKELY_METRES, map));
            if range.is_some_and(|range| range < distance) {
                let message = Wording::of(|say| {
                    let limit = say.name(if map.costs().is_some() {
                        Setting::MAX_COST
                    } else {
                        Setting::RANGE
                    });
                    format!(
                        "{limit} is under the dispersal distance {}, so likely links are left out",
                        given.length
                    )
                });
                self.warnings.push(Warning::new(WarningKind::ShortRange, message));
            }
        }
        Ok(dispersals)
    }

    /// The network with the links that any of `dispersals` needs, and all its warnings.
    fn network_for(
        &mut self,
        dispersals: &[(Length, Dispersal)],
        weighting: &Weighting,
    ) -> Result<Network> {
        let longest = dispersals.iter().map(|(_, one)| one.range()).fold(0.0, f64::max);
        let cores = self.linked_cores()?;
        let network = self.network(cores, weighting, longest)?;
        if network.search.is_none() {
            self.check_nodata(&network.links.all)?;
        }
        Ok(network)
    }

    fn indices(
        &self,
        network: &Network,
        weighting: &Weighting,
        dispersals: &[(Length, Dispersal)],
        detail: Detail,
    ) -> Result<Vec<Indices>> {
        let links = &network.links.all;
        let landscape =
            weighting.within.as_ref().map_or(self.study.map().data_cells(), |cells| cells.count());
        let at = |&(given, dispersal): &(Length, Dispersal)| {
            let graph = network.graph(dispersal)?;
            let is_in_range = |&link: &usize| links[link].distance() <= dispersal.range();
            Ok(Indices {
                given,
                ranks: graph.rank(detail)?,
                graph,
                detail,
                links: memory::collect((0..links.len()).filter(is_in_range))?,
                link_importance: None,
                gains: Vec::new(),
                picked: Vec::new(),
                outcomes: Vec::new(),
                landscape,
                weighs_areas: weighting.gives_areas(),
                scale: self.study.scale(),
            })
        };
        dispersals.iter().map(at).collect()
    }

    /// Adds the outcome of a scenario to each of the `first` network's `indices`.
    fn add_outcomes(
        &mut self,
        scenario: &Scenario,
        indices: &mut [Indices],
        first: &Network,
        weighting: &Weighting,
        dispersals: &[(Length, Dispersal)],
    ) -> Result<()> {
        let mut later = self.under(scenario)?;
        later.warnings.extend_from_slice(later.study.map().warnings());
        let network = later.network_for(dispersals, weighting)?;
        later.warn_of_omissions(self, &first.cores, &network.cores)?;
        self.warnings.extend(self.unheard(&later.warnings, &format!("scenario {scenario}")));
        let painted =
            later.study.map().painted.last().filter(|_| matches!(scenario, Scenario::Paint(_)));
        let comparison = Comparison::new(
            scenario.to_string(),
            painted.cloned().unwrap_or_default(),
            &first.cores,
            &network.cores,
            &self.study.watch,
        )?;
        let comparison = Arc::new(comparison);
        let change =
            |before: f64, after: f64| (before > 0.0).then(|| 100.0 * (after - before) / before);
        for (at, after) in indices.iter_mut().zip(later.indices(
            &network,
            weighting,
            dispersals,
            Detail::Totals,
        )?) {
            at.outcomes.push(Outcome {
                comparison: Arc::clone(&comparison),
                eca_change: change(at.eca().cells(), after.eca().cells()),
                area_change: change(at.weights().iter().sum(), after.weights().iter().sum()),
                indices: after,
            });
        }
        Ok(())
    }
}
