//! Candidates for restoration: their cells and prices, what each gains, and which are picked.

use leapgrid::{Cores, Habitat, Mask, Place, Terrain, memory};

use super::added_cores::AddedCores;
use super::answer::CheckedQuery;
use super::naming::Naming;
use super::network::Network;
use super::painted_sites::{PaintedSites, Terms};
use super::parcels::Parcels;
use super::picks::{self, Limits, Planner};
use super::rank_result::{Candidates, Gain, Indices, Pick};
use super::weights::Weighting;
use crate::wording::{Setting, Wording, count};
use crate::{Error, Result, Warning, WarningKind};

impl CheckedQuery {
    /// Adds to each of `indices` what each candidate would gain, and which are picked.
    pub fn add_gains(
        &mut self,
        indices: &mut [Indices],
        network: &Network,
        weighting: &Weighting,
    ) -> Result<Candidates> {
        let Some(parcels) = self.query.restore.clone() else { return Ok(Candidates::default()) };
        if network.cores.count() == 0 {
            return Err(Error::invalid(
                "there are no cores, so a gain has nothing to be a percent of",
            ));
        } else if network.core_weights.weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::invalid(
                "no core has weight, so a gain has nothing to be a percent of",
            ));
        }
        let habitat = parcels.habitat.clone().unknown(self.study.map().nodata.clone());
        let groups = match self.query.restore_as {
            Some(_) => self.whole_sites(&parcels.habitat)?,
            None => network.cores.candidates(&habitat, network.search.is_some())?,
        };
        let (blanks, sites) = in_order(&groups)?;
        self.warn_of_missing_candidates(&parcels, blanks.len());
        self.warnings
            .extend(weighting.gaps_among(sites.iter().flat_map(Place::iter), "the candidates"));
        if parcels.habitat.numbers_given().is_some() {
            self.warnings.extend_from_slice(&parcels.warnings);
        }
        let numbers = memory::collect(blanks.iter().map(|gain| gain.candidate))?;
        let limits = self.limits(&parcels, &numbers)?;
        let naming = Naming { parcels, wholes: None };

        if let Some(value) = self.query.restore_as.clone() {
            let all = sites.iter().fold(Place::default(), Place::union);
            let restored = &self.restoring(all, &value)?;
            let terms = Terms {
                sites: &sites,
                value: &value,
                weighting,
                weigh: &|cells| weighting.of_cells(cells),
                restored,
            };
            for at in indices.iter_mut() {
                let mut planner = PaintedSites::new(self, &network.cores, &at.graph, &terms)?;
                at.plan(&mut planner, &blanks, &limits)?;
            }
            // Paint is meant to leave no cell of a value such as the candidates' own.
            let warnings = restored.study.map().warnings().iter().cloned();
            let warnings =
                Vec::from_iter(warnings.filter(|each| each.kind() != WarningKind::EmptyPlace));
            let unheard = self.unheard(&warnings, "with the candidates painted");
            self.warnings.extend(unheard);
            self.warn_of_no_gain(indices, &value);
        } else {
            for at in indices.iter_mut() {
                let mut planner = AddedCores {
                    habitat: &habitat,
                    naming: &naming,
                    numbers: &numbers,
                    weighting,
                    search: network.search.as_ref(),
                    metric: self.reach.metric(),
                    watch: &self.study.watch,
                    terrain: self.study.terrain(),
                    cores: network.cores.clone(),
                    graph: at.graph.clone(),
                    growth: 1.0,
                    groups: Vec::new(),
                };
                at.plan(&mut planner, &blanks, &limits)?;
            }
            self.warn_of_whole_candidates()?;
        }
        Ok(Candidates { groups, naming, prices: limits.prices, are_picked: self.query.picks() })
    }

    /// Every cell of each candidate, in groups within which none overlap.
    fn whole_sites(&self, habitat: &Habitat) -> Result<Vec<Cores>> {
        let terrain = self.study.terrain();
        let open = Terrain::new(Mask::new(terrain.rows(), terrain.cols())?, None)?
            .watched(&self.study.watch);
        Ok(open.cores(&Habitat::all_ground())?.candidates(habitat, false)?)
    }

    fn limits(&self, parcels: &Parcels, numbers: &[u32]) -> Result<Limits> {
        let query = &self.query;
        let most = query.pick.unwrap_or(if query.picks() { usize::MAX } else { 0 });
        let budget = query.budget.unwrap_or(f64::INFINITY);
        if budget.is_nan() || budget < 0.0 {
            return Err(Error::invalid("give a number of 0 or more").about(Setting("budget")));
        }
        let Some(field) = &query.price else {
            return match query.budget {
                Some(_) => {
                    Err(Error::invalid("a budget needs the candidates' prices")
                        .about(Setting::PRICE))
                }
                None => Ok(Limits { most, budget, prices: None }),
            };
        };
        if parcels.features.is_empty() {
            let message = format!(
                "'{field}' would be a field of a vector file, and the candidates are not its features"
            );
            return Err(Error::invalid(message).about(Setting::PRICE));
        }
        let mut prices = memory::zeroed::<f64>(numbers.len())?;
        let amounts =
            parcels.amounts(field, "price").map_err(|error| error.due_to(Setting::PRICE))?;
        for ((number, _), amount) in parcels.features.iter().zip(amounts) {
            if let Ok(candidate) = numbers.binary_search(number) {
                prices[candidate] += amount;
            }
        }
        Ok(Limits { most, budget, prices: Some(prices) })
    }

    fn warn_of_missing_candidates(&mut self, parcels: &Parcels, found: usize) {
        let why = match self.study.map().costs() {
            _ if self.query.restore_as.is_some() => "they hold no cell of the map",
            Some(_) => "all their cells are without a cost or in a core already",
            None => "all their cells are wall, nodata or in a core already",
        };
        let what = match parcels.habitat.numbers_given() {
            _ if found == 0 => "there is nothing to restore".to_owned(),
            Some(given) if given > found => {
                format!("{} of {} are left out", given - found, count(given, "candidate"))
            }
            _ => return,
        };
        self.warn(WarningKind::EmptyPlace, &format!("{what}: {why}"));
    }

    /// Whether the cores are the land's own, so that paint can add to them.
    fn cores_follow_paint(&self) -> bool {
        self.query.cores.as_ref().is_none_or(Parcels::follow_values)
    }

    fn warn_of_whole_candidates(&mut self) -> Result<()> {
        let (edge, least) = self.trimming()?;
        let skipped = match self.study.map().costs() {
            _ if edge >= 1.0 || least > 1 => {
                "with no edge trimmed and whatever its size, so planting it may gain nothing"
            }
            Some(_) => "and keeps the cost that it has now",
            None => return Ok(()),
        };
        let message = Wording::of(|say| {
            format!(
                "each candidate counts as a whole core, {skipped}. For the gain under the study's own \
                 rules, give the value that it would be planted with, in {}",
                say.name(Setting::RESTORE_AS)
            )
        });
        if self.cores_follow_paint() {
            self.warnings.push(Warning::new(WarningKind::Misleading, message));
        }
        Ok(())
    }

    fn warn_of_no_gain(&mut self, indices: &[Indices], value: &str) {
        let mut gains = indices.iter().flat_map(|at| &at.gains).peekable();
        let is_idle = gains.peek().is_some() && gains.all(|gain| gain.dpc <= picks::NO_GAIN);
        let message = Wording::of(|say| {
            let given = say.given(Setting::RESTORE_AS, value);
            match self.cores_follow_paint() {
                true => format!(
                    "no candidate gains with {given}: that value is not habitat, or each is too small to add to a core"
                ),
                false => format!(
                    "the cores do not go by the map's values, so {given} makes no candidate a core; \
                     leave it out to count each as one"
                ),
            }
        });
        if is_idle || !self.cores_follow_paint() {
            self.warnings.push(Warning::new(WarningKind::Misleading, message));
        }
    }
}

/// The candidates in order of their numbers: each with a gain of 0, and its cells.
fn in_order(groups: &[Cores]) -> Result<(Vec<Gain>, Vec<Place>)> {
    let mut all = Vec::new();
    for (nth, group) in groups.iter().enumerate() {
        for ((&candidate, part), cells) in
            group.numbers().iter().zip(group.regions().iter()).zip(group.places()?)
        {
            let gain = Gain {
                candidate,
                cells: part.cells(),
                dpc: 0.0,
                group_and_label: (nth, part.label()),
            };
            memory::push(&mut all, (gain, cells))?;
        }
    }
    all.sort_unstable_by_key(|(gain, _)| gain.candidate);
    Ok((
        memory::collect(all.iter().map(|one| one.0))?,
        memory::collect(all.into_iter().map(|one| one.1))?,
    ))
}

impl Indices {
    fn plan(&mut self, planner: &mut dyn Planner, blanks: &[Gain], limits: &Limits) -> Result<()> {
        let gains = planner.gains(&memory::collect(blanks.iter().map(|_| true))?)?;
        self.gains =
            memory::collect(blanks.iter().zip(&gains).map(|(blank, &dpc)| Gain { dpc, ..*blank }))?;
        let mut spent = 0.0;
        let picked = picks::pick(planner, &gains, limits)?.into_iter().map(|(position, dpc)| {
            spent += limits.prices.as_ref().map_or(0.0, |prices| prices[position]);
            let spent = limits.prices.as_ref().map(|_| spent);
            Pick { position, candidate: blanks[position].candidate, dpc, spent }
        });
        self.picked = memory::collect(picked)?;
        Ok(())
    }
}
