//! Warnings that the cores are not what the user may take them for.

use leapgrid::{Cell, Cores, Place};

use super::answer::CheckedQuery;
use crate::map::Barrier;
use crate::wording::{Setting, Wording, count, excerpt, listing};
use crate::{Result, Warning, WarningKind};

impl CheckedQuery {
    /// Warns of habitat that gives no core, and of cores that overlap.
    pub fn warn_of_missing_cores(&mut self, cores: &Cores) -> Result<()> {
        let parcels = self.naming.parcels.clone();
        let map = self.study.map();
        let short_edge =
            self.query.core_edge.and_then(|edge| map.short_radius_warning("the core edge", edge));
        self.warnings.extend(short_edge);
        self.warnings.extend(parcels.warnings.iter().cloned());

        let mut nested = Vec::new();
        let mut emptied = Vec::new();
        for features in parcels.features.chunk_by(|a, b| a.0 == b.0) {
            if cores.numbers().binary_search(&features[0].0).is_err() {
                let name = excerpt(&parcels.name(features[0].0));
                let cells = features.iter().flat_map(|(_, feature)| feature.place().iter());
                match self.core_around(cells, cores) {
                    Some(outer) => nested.push(format!(
                        "core {name} lies inside core {}",
                        excerpt(&parcels.name(outer))
                    )),
                    None => emptied.push(name),
                }
            }
        }
        let (edge, least) = self.trimming()?;
        let why = if edge >= 1.0 || least > 1 {
            "no ground, or too little once trimmed"
        } else {
            "no ground"
        };
        match parcels.habitat.numbers_given() {
            _ if cores.count() == 0 => {
                self.warn(
                    WarningKind::EmptyPlace,
                    &format!("there are no cores: the habitat holds {why}"),
                );
            }
            Some(given) if given > cores.count() + nested.len() => {
                let left_out = given - cores.count() - nested.len();
                let names = if emptied.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", listing(&emptied))
                };
                let message = format!(
                    "{left_out} of {} are left out: they hold {why}{names}",
                    count(given, "core")
                );
                self.warn(WarningKind::EmptyPlace, &message);
            }
            _ => {}
        }
        if cores.contested_cells() > 0 {
            let cells = count(cores.contested_cells(), "cell");
            let mut message =
                format!("cores overlap in {cells}, and there the lower number counts");
            if !nested.is_empty() {
                message += &format!(
                    ". That leaves out {}: {}",
                    count(nested.len(), "core"),
                    listing(&nested)
                );
            }
            self.warn(WarningKind::Overlap, &message);
        }
        Ok(())
    }

    /// The number of the one core that holds all the ground among `cells`.
    fn core_around(&self, cells: impl Iterator<Item = Cell>, cores: &Cores) -> Option<u32> {
        let terrain = self.study.terrain();
        let ground = cells.filter(|&cell| terrain.ground().contains(cell));
        let mut labels = ground.map(|cell| cores.regions().label(cell));
        let first = labels.next()??;
        labels.all(|label| label == Some(first)).then(|| cores.numbers()[first - 1])
    }

    pub fn warn_of_cores_in_parts(&mut self, cores: &Cores) -> Result<()> {
        if self.query.split_cores || self.naming.parcels.habitat.numbers_given().is_none() {
            return Ok(());
        }
        let wholes = cores.parts(0)?.1;
        let mut in_parts = wholes.chunk_by(PartialEq::eq).filter(|parts| parts.len() > 1);
        let Some(first) = in_parts.next() else { return Ok(()) };
        let others = match in_parts.count() {
            0 => String::new(),
            others => format!(", and {} in parts too", count(others, "other core")),
        };
        let message = Wording::of(|say| {
            format!(
                "core {} is in {} parts{others}. Movement within a core is free, whatever lies \
                 between its parts; to make each part a core, add {}",
                excerpt(&self.naming.name(first[0])),
                first.len(),
                say.either(say.name(Setting::SPLIT_CORES), "split_cores=True".into())
            )
        });
        self.warnings.push(Warning::new(WarningKind::Misleading, message));
        Ok(())
    }

    /// Warns of each wall, gap or cost that was laid across the habitat, and so changes the routes
    /// but not the habitat itself. Paint is no better for cores that do not go by values.
    pub fn warn_of_barriers(&mut self, cores: &Cores) -> Result<()> {
        let map = self.study.map();
        let parcels = &self.naming.parcels;
        let least_cost = map.costs().and_then(|costs| Some(costs.span()?.0));
        let is_dear_core = |cell| {
            cores.regions().label(cell).is_some()
                && map.costs().and_then(|costs| costs.get(cell)) > least_cost
        };
        // Other habitat has an edge along whatever is not ground, or does not go by values at all.
        let edged =
            parcels.place.as_ref().filter(|_| parcels.follow_values() && !map.barriers.is_empty());
        let edged = edged.filter(|_| self.query.core_edge.is_some());
        let edged = edged.map(|place| map.mask_of(&map.place(place)?)).transpose()?;
        let is_cut_habitat = |cell| {
            edged.as_ref().is_some_and(|habitat| habitat.contains(cell))
                && !map.terrain().ground().contains(cell)
        };
        let holds_any = |cells: &Place, test: &dyn Fn(Cell) -> bool| cells.iter().any(test);
        for Barrier { setting, place, cells } in &map.barriers {
            let effect = if *setting == Setting::COST && holds_any(cells, &is_dear_core) {
                "crosses a core, and movement within a core is free, so there it costs nothing"
            } else if holds_any(cells, &is_cut_habitat) {
                "crosses the habitat but leaves its values, so it makes no edge"
            } else {
                continue;
            };
            let message = Wording::of(|say| {
                let paint = say.given(Setting::PAINT, format!("{place}=VALUE"));
                let remedy = match parcels.habitat.numbers_given() {
                    Some(_) if !parcels.follow_values() => {
                        let split = say.name(Setting::SPLIT_CORES);
                        format!("{paint} with a value that is not ground, and {split}")
                    }
                    _ => paint,
                };
                format!(
                    "{}: {place} {effect}. To change the land itself, use {remedy}",
                    say.label(*setting)
                )
            });
            self.warnings.push(Warning::new(WarningKind::Misleading, message));
        }
        let are_fixed = self.query.cores.is_some() && !parcels.follow_values();
        if are_fixed && map.painted.iter().any(|cells| holds_any(cells, &is_dear_core)) {
            let message = Wording::of(|say| {
                format!(
                    "paint crosses a core that does not go by the map's values, and movement within a \
                     core is free, so there it costs nothing. To cut the core, paint a value that is not \
                     ground, and add {}",
                    say.name(Setting::SPLIT_CORES)
                )
            });
            self.warnings.push(Warning::new(WarningKind::Misleading, message));
        }
        Ok(())
    }
}
