//! Warnings that a scenario's figures leave out part of what it changes.

use leapgrid::{Cell, Cores, Place};

use super::answer::CheckedQuery;
use super::parcels::Parcels;
use crate::settings::Weight;
use crate::wording::{Setting, Wording, count};
use crate::{Result, Warning, WarningKind};

impl CheckedQuery {
    /// Warns of what this scenario, whose cores are `after`, leaves out of its changes from `first`,
    /// whose cores are `before`.
    pub fn warn_of_omissions(&mut self, first: &Self, before: &Cores, after: &Cores) -> Result<()> {
        let cells = |cores: &Cores| cores.regions().iter().map(|core| core.cells()).sum::<u64>();
        let keeps_cells = cells(before) == cells(after);
        let omissions = [
            self.unseen_cores(first, before)?,
            self.other_landscape(first),
            self.fixed_cores(first, keeps_cells),
            self.fixed_weights().filter(|_| !keeps_cells),
        ];
        let warning = |message| Warning::new(WarningKind::Misleading, message);
        self.warnings.extend(omissions.into_iter().flatten().map(warning));
        Ok(())
    }

    /// Cells of core that have become nodata, as under a cloud.
    fn unseen_cores(&self, first: &Self, before: &Cores) -> Result<Option<Wording>> {
        let Some(nodata) = self.study.map().nodata() else { return Ok(None) };
        let had_data = |cell| first.study.map().nodata().is_none_or(|own| !own.contains(cell));
        let is_unseen = |&cell: &Cell| nodata.contains(cell) && had_data(cell);
        let unseen = before.places()?.iter().flat_map(Place::iter).filter(is_unseen).count();
        let message = format!(
            "it has nodata in {} of the first map's cores, and those count as lost",
            count(unseen, "cell")
        );
        Ok((unseen > 0).then(|| message.into()))
    }

    fn other_landscape(&self, first: &Self) -> Option<Wording> {
        let [own, theirs] = [self, first].map(|each| each.study.map().data_cells());
        (own != theirs && self.query.within.is_none()).then(|| {
            Wording::of(|say| {
                format!(
                    "it has {} with data and the first map {theirs}, so their PC and IIC are shares of \
                     different areas; compare the ECA, or give one area with {}",
                    count(own, "cell"),
                    say.name(Setting::WITHIN)
                )
            })
        })
    }

    /// Cores from a file, beside which the scenario adds ground, or of which it changes nothing.
    fn fixed_cores(&self, first: &Self, keeps_cells: bool) -> Option<Wording> {
        let place =
            |each: &Self| each.query.cores.as_ref().and_then(|parcels| parcels.place.clone());
        let are_fixed = !self.query.cores.as_ref().is_none_or(Parcels::follow_values)
            && place(self) == place(first);
        let [own, theirs] = [self, first].map(|each| each.study.map().terrain().ground().words());
        let adds_ground = own.iter().zip(theirs).any(|(own, theirs)| own & !theirs != 0);
        (are_fixed && (adds_ground || keeps_cells)).then(|| {
            Wording::of(|say| {
                format!(
                    "the cores do not go by the map's values, so no new one appears, and one loses only \
                     the cells that stop being ground; for cores that follow the land, use {}",
                    say.given(Setting::CORES, "value:VALUES")
                )
            })
        })
    }

    fn fixed_weights(&self) -> Option<Wording> {
        let Some(Weight::Field(field)) = &self.query.weight else { return None };
        Some(Wording::of(|say| {
            format!(
                "a feature keeps all its weight while it has any cell of core; for a weight that follows \
                 its area, use {}",
                say.given(Setting::WEIGHT, format!("area*{field}"))
            )
        }))
    }
}
