//! The picture of a ranking: the cores by importance, or their fates in a scenario, with any
//! candidates and picks.

use leapgrid::{Cell, Cores, Mask, Place, memory};

use super::answer::Answer;
use super::fates::{Comparison, Fate};
use super::pictures::Illustrated;
use super::rank_result::{Indices, Outcome, Ranking};
use crate::Result;
use crate::map::middle;
use crate::picture::{Highlight, MapView, Picture};
use crate::wording::{count, excerpt, rounded};

impl Illustrated for Answer<Ranking> {
    fn picture(&self) -> Result<Picture> {
        let cores = self.cores();
        let at = &self.indices[0];
        let percents = memory::collect(at.percents())?;
        let view = self.checked.view(&self.headline(at)).study_area(self.within());
        let view = match at.outcomes.first() {
            Some(outcome) => with_fates(view.cores(Some(cores.regions())), &outcome.comparison)?,
            None if percents.is_empty() => view.cores(Some(cores.regions())),
            None => {
                let view = view.ranks(cores.regions(), cores.numbers(), &percents);
                view.core_names(self.naming.names()).without_connector(!at.has_removals())
            }
        };
        Ok(self.with_candidates(view, at)?.draw()?)
    }
}

impl Answer<Ranking> {
    fn headline(&self, at: &Indices) -> String {
        let eca = |at: &Indices| match at.weighs_areas {
            true => self.checked.area(at.eca().cells()),
            false => rounded(at.eca().cells()),
        };
        let dispersal = format!(
            "at dispersal {}{}",
            self.checked.typed(at.dispersal_given()),
            if self.study().map().costs().is_some() { " by cost" } else { "" }
        );
        let mut headline = match at.outcomes.first() {
            Some(Outcome { comparison, indices, eca_change, .. }) => {
                let change = eca_change.map_or(String::new(), |change| format!(" ({change:+.1}%)"));
                let name = excerpt(&comparison.name);
                format!("ECA {}{change} {dispersal}, with {name}", eca(indices))
            }
            None => format!("{}, ECA {} {dispersal}", count(self.cores().count(), "core"), eca(at)),
        };
        if let Some(percent) =
            at.eca_percent().filter(|_| self.within.is_some() && at.outcomes.is_empty())
        {
            headline += &format!(", {percent:.1}% of the study area");
        }
        if let Some(last) = at.picked.last().filter(|_| at.outcomes.is_empty()) {
            headline +=
                &format!("; PC gains {:.1}% from {}", last.dpc, count(at.picked.len(), "pick"));
        }
        headline
    }

    fn with_candidates<'a>(&self, mut view: MapView<'a>, at: &Indices) -> Result<MapView<'a>> {
        let groups = self.candidates.groups.iter().map(Cores::places);
        let groups = groups.collect::<leapgrid::Result<Vec<_>>>()?;
        let all = groups.iter().flatten().fold(Place::default(), Place::union);
        view = view.highlight(Highlight::Candidate, all);
        for pick in &at.picked {
            let (group, label) = at.gains[pick.position].group_and_label;
            let cells = &groups[group][label - 1];
            view = view.highlight(Highlight::Picked, cells.clone());
            view = middle(cells).into_iter().fold(view, MapView::pick);
        }
        Ok(view)
    }
}

fn with_fates<'a>(view: MapView<'a>, comparison: &Comparison) -> Result<MapView<'a>> {
    let map = comparison.before.regions();
    let mut shown = Vec::new();
    for (fate, look) in [
        (Fate::Split, Highlight::Split),
        (Fate::Merged, Highlight::Merged),
        (Fate::Lost, Highlight::Lost),
        (Fate::New, Highlight::Gained),
    ] {
        shown.push((fate as i32, look, Mask::new(map.rows(), map.cols())?));
    }
    let mut fates = memory::zeroed(map.cols())?;
    for row in 0..map.rows() {
        comparison.fill_rows(row, &mut fates)?;
        for (col, &fate) in fates.iter().enumerate().filter(|&(_, &fate)| fate > Fate::Kept as i32)
        {
            let mut own = shown.iter_mut().filter(|kind| kind.0 == fate);
            own.try_for_each(|kind| kind.2.insert(Cell::new(row, col)))?;
        }
    }
    let view = view.highlight(Highlight::Painted, comparison.painted.clone());
    Ok(shown.into_iter().fold(view, |view, (_, look, cells)| view.highlight(look, cells.into())))
}
