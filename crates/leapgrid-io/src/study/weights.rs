//! What each core weighs: its area, an attribute, or a raster's sum, within the study area.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use leapgrid::{Cell, Cores, Mask, memory};

use super::answer::CheckedQuery;
use super::naming::Naming;
use crate::layers::CostGrid;
use crate::settings::{PlaceSpec, Weight};
use crate::wording::{Setting, Wording, count, excerpt};
use crate::{Error, Result, Warning, WarningKind};

/// A query's weight and study area, once their files are read.
pub(super) struct Weighting {
    weight: Option<Weight>,
    /// The values of a [`Weight::Raster`].
    raster: Option<CostGrid>,
    pub within: Option<Arc<Mask>>,
}

/// The weights of some cores, and the positions of those that the raster has no value for.
pub(super) struct CoreWeights {
    pub weights: Vec<f64>,
    unknown_cores: Vec<usize>,
    unknown_cells: u64,
}

impl CheckedQuery {
    pub fn weighting(&mut self) -> Result<Weighting> {
        let map = &self.study.map().watched(&self.study.watch);
        let mut weighting =
            Weighting { weight: self.query.weight.clone(), raster: None, within: None };
        if let Some(Weight::Raster(path)) = &weighting.weight {
            let (values, warnings) =
                map.numbers_in(path).map_err(|error| error.due_to(Setting::WEIGHT))?;
            self.warnings.extend(warnings);
            weighting.raster = Some(values);
        }
        let Some(site) = &self.query.within else { return Ok(weighting) };
        let cells = site.cells(map).and_then(|cells| map.mask_of(&cells));
        let cells = cells.map_err(|error| error.about(Setting::WITHIN))?;
        if cells.is_empty() {
            return Err(Error::invalid("the study area holds no cell").about(Setting::WITHIN));
        }
        if let Some(place) = site.spec()
            && map.is_overhung_by(place)?
        {
            self.warnings.push(cut_short(place));
        }
        Ok(Weighting { within: Some(Arc::new(cells)), ..weighting })
    }
}

fn cut_short(place: &PlaceSpec) -> Warning {
    let message = Wording::of(|say| {
        format!(
            "{}: {place} reaches past the map's edge, and only its part on the map is the study area",
            say.label(Setting::WITHIN)
        )
    });
    Warning::new(WarningKind::Misleading, message)
}

impl Weighting {
    /// Whether every core weighs as much as it has cells.
    pub fn is_plain(&self) -> bool {
        self.weight.is_none() && self.within.is_none()
    }

    /// Whether weights are a number of cells, perhaps scaled by a quality, and so an area.
    pub fn gives_areas(&self) -> bool {
        !matches!(self.weight, Some(Weight::Field(_)))
    }

    fn counts(&self, cell: Cell) -> bool {
        self.within.as_ref().is_none_or(|within| within.contains(cell))
    }

    /// The weight of one cell that belongs to no feature, or `None` if the raster has no value for it.
    fn of_cell(&self, cell: Cell) -> Option<f64> {
        if self.counts(cell) {
            self.raster.as_ref().map_or(Some(1.0), |values| values.at(cell))
        } else {
            Some(0.0)
        }
    }

    /// The weight of cells that belong to no feature. It is NaN if one has an improper value.
    pub fn of_cells(&self, cells: &[Cell]) -> f64 {
        let weights = cells.iter().filter_map(|&cell| self.of_cell(cell));
        weights.fold(0.0, |sum, weight| if weight < 0.0 { f64::NAN } else { sum + weight })
    }

    /// Warns if the raster has no value for some of `cells`, which belong to `what`.
    pub fn gaps_among(&self, cells: impl Iterator<Item = Cell>, what: &str) -> Option<Warning> {
        self.raster.as_ref()?;
        self.unknown(cells.filter(|&cell| self.of_cell(cell).is_none()).count() as u64, what)
    }

    fn unknown(&self, cells: u64, what: &str) -> Option<Warning> {
        let Some(Weight::Raster(path)) = self.weight.as_ref().filter(|_| cells > 0) else {
            return None;
        };
        let message =
            format!("it has no value for {} of {what}, which weigh 0", count(cells, "cell"));
        Some(Warning::new(WarningKind::Nodata, message).in_file(path.display()))
    }

    pub fn of_cores(&self, cores: &Cores, naming: &Naming) -> Result<CoreWeights> {
        let weights = match &self.weight {
            Some(Weight::Field(field)) => self.by_field(field, false, cores, naming)?,
            Some(Weight::AreaTimes(field)) => self.by_field(field, true, cores, naming)?,
            _ if self.is_plain() => {
                memory::collect(cores.regions().iter().map(|core| core.cells() as f64))?
            }
            _ => return self.by_cell(cores),
        };
        Ok(CoreWeights { weights, unknown_cores: Vec::new(), unknown_cells: 0 })
    }

    /// The warning for cells of core that have no weight.
    pub fn warning(&self, core_weights: &CoreWeights) -> Option<Warning> {
        self.unknown(core_weights.unknown_cells, "the cores")
    }

    /// Fails if the raster has no value for any cell of some core.
    pub fn check_known(
        &self,
        core_weights: &CoreWeights,
        cores: &Cores,
        naming: &Naming,
    ) -> Result<()> {
        let (Some(&core), Some(Weight::Raster(path))) =
            (core_weights.unknown_cores.first(), &self.weight)
        else {
            return Ok(());
        };
        let name = excerpt(&naming.name(cores.numbers()[core]));
        let message = format!(
            "it has no value in core {name}, so that has no weight; fill its nodata, with 0 if that is meant"
        );
        Err(Error::invalid(message).in_file(path.display()).due_to(Setting::WEIGHT))
    }

    fn by_cell(&self, cores: &Cores) -> Result<CoreWeights> {
        let mut core_weights =
            CoreWeights { weights: Vec::new(), unknown_cores: Vec::new(), unknown_cells: 0 };
        for (core, cells) in cores.places()?.iter().enumerate() {
            let mut sum = None;
            let mut unknown = 0;
            for cell in cells.iter().filter(|&cell| self.counts(cell)) {
                match self.of_cell(cell) {
                    Some(weight @ 0.0..f64::INFINITY) => *sum.get_or_insert(0.0) += weight,
                    Some(weight) => return Err(self.improper(cell, weight)),
                    None => unknown += 1,
                }
            }
            if sum.is_none() && unknown > 0 {
                memory::push(&mut core_weights.unknown_cores, core)?;
            }
            core_weights.unknown_cells += unknown;
            memory::push(&mut core_weights.weights, sum.unwrap_or(0.0))?;
        }
        Ok(core_weights)
    }

    fn improper(&self, cell: Cell, weight: f64) -> Error {
        let error = Error::invalid(format!(
            "cell {cell} holds {weight}, but a weight is a number of 0 or more"
        ));
        match &self.weight {
            Some(Weight::Raster(path)) => error.in_file(path.display()).due_to(Setting::WEIGHT),
            _ => error,
        }
    }

    /// With `is_per_cell` the attribute is the weight of each cell, and otherwise of them all.
    fn by_field(
        &self,
        field: &str,
        is_per_cell: bool,
        cores: &Cores,
        naming: &Naming,
    ) -> Result<Vec<f64>> {
        let parcels = &naming.parcels;
        if parcels.features.is_empty() {
            return Err(Error::invalid(Wording::of(|say| {
                format!(
                    "'{field}' would be a field of a vector file, so cores and candidates must be its \
                     features, as in {}; for a raster of weights, write file:{field}",
                    say.given(Setting::CORES, "file:reserves.gpkg")
                )
            }))
            .about(Setting::WEIGHT));
        }
        let amounts =
            parcels.amounts(field, "weight").map_err(|error| error.due_to(Setting::WEIGHT))?;
        let mut weights = memory::zeroed::<f64>(cores.count())?;
        // Where features with one id overlap, a cell has the quality of the first.
        let mut taken = HashSet::new();
        for ((number, feature), amount) in parcels.features.iter().zip(amounts) {
            let may_overlap = is_per_cell && parcels.features_of(*number).len() > 1;
            let mut counted = BTreeMap::<usize, f64>::new();
            let mut all = 0.0;
            for cell in feature.place().iter() {
                let core = cores.regions().label(cell).map(|label| label - 1);
                let Some(core) =
                    core.filter(|&core| naming.parcel_of(cores.numbers()[core]) == *number)
                else {
                    continue;
                };
                all += 1.0;
                if self.counts(cell) && (!may_overlap || taken.insert(cell)) {
                    *counted.entry(core).or_default() += 1.0;
                }
            }
            for (core, cells) in counted {
                weights[core] += amount * if is_per_cell { cells } else { cells / all };
            }
        }
        Ok(weights)
    }
}
