//! How well cores are connected, and what each core, link and candidate is worth.

use std::borrow::Cow;
use std::sync::Arc;

use leapgrid::{Cell, CoreGraph, Cores, Detail, Importance, Link, Mask, Ranks};

use super::fates::{Comparison, Fate};
use super::links::Links;
use super::naming::Naming;
use crate::geo::{Area, Distance, Length, Scale};

/// Cores and their links, with their [`Indices`] at each dispersal distance.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub(super) cores: Cores,
    pub(super) naming: Naming,
    pub(super) links: Arc<Links>,
    pub(super) indices: Vec<Arc<Indices>>,
    pub(super) candidates: Arc<Candidates>,
    /// Whether a core's weight is other than its cells.
    pub(super) is_weighted: bool,
    pub(super) within: Option<Arc<Mask>>,
    pub(super) scale: Scale,
}

#[derive(Debug, Default)]
pub(super) struct Candidates {
    /// Within a group, none overlap.
    pub groups: Vec<Cores>,
    pub naming: Naming,
    /// In the order of the gains.
    pub prices: Option<Vec<f64>>,
    pub are_picked: bool,
}

/// What holds at one dispersal distance.
#[derive(Clone, Debug)]
pub struct Indices {
    pub(super) given: Length,
    pub(super) graph: CoreGraph,
    pub(super) ranks: Ranks,
    pub(super) detail: Detail,
    /// The links in range, by their places among all.
    pub(super) links: Vec<usize>,
    /// For each of all the links, once they are weighed.
    pub(super) link_importance: Option<Vec<f64>>,
    pub(super) gains: Vec<Gain>,
    pub(super) picked: Vec<Pick>,
    pub(super) outcomes: Vec<Outcome>,
    /// The cells of the study area, or else those that are not nodata.
    pub(super) landscape: u64,
    /// Whether weights are cells, so that they can be given in square metres.
    pub(super) weighs_areas: bool,
    pub(super) scale: Scale,
}

/// How the cores fare in one [`Scenario`](crate::Scenario).
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(super) comparison: Arc<Comparison>,
    pub(super) indices: Indices,
    pub(super) eca_change: Option<f64>,
    pub(super) area_change: Option<f64>,
}

impl Outcome {
    /// The scenario as it was written.
    pub fn name(&self) -> &str {
        &self.comparison.name
    }

    /// Its own cores, on the first map's grid.
    pub fn cores(&self) -> &Cores {
        &self.comparison.after
    }

    /// Its own indices.
    pub fn indices(&self) -> &Indices {
        &self.indices
    }

    /// The percent by which the equivalent connected area changes, unless it was 0.
    pub fn eca_change(&self) -> Option<f64> {
        self.eca_change
    }

    /// The percent by which the area of the cores changes, or their weight, unless it was 0.
    pub fn area_change(&self) -> Option<f64> {
        self.area_change
    }

    /// The fate of each core of the first map, in their order, and then [`Fate::New`] for each new one.
    pub fn fates(&self) -> impl Iterator<Item = Fate> {
        self.comparison.changes.iter().map(|change| change.1)
    }
}

/// A candidate that was picked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// Its place among the gains.
    pub(super) position: usize,
    pub(super) candidate: u32,
    pub(super) dpc: f64,
    pub(super) spent: Option<f64>,
}

impl Pick {
    /// The number of its part or feature.
    pub fn candidate(&self) -> u32 {
        self.candidate
    }

    /// The percent of the probability of connectivity that it and the picks before it gain.
    pub fn dpc(&self) -> f64 {
        self.dpc
    }

    /// Its price and theirs, if there are prices.
    pub fn spent(&self) -> Option<f64> {
        self.spent
    }
}

/// What one candidate would add, if it alone were restored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gain {
    pub(super) candidate: u32,
    pub(super) cells: u64,
    pub(super) dpc: f64,
    pub(super) group_and_label: (usize, usize),
}

impl Gain {
    /// The number of its part or feature.
    pub fn candidate(&self) -> u32 {
        self.candidate
    }

    /// The cells that it would add, or that would be painted.
    pub fn cells(&self) -> u64 {
        self.cells
    }

    /// The percent by which the probability of connectivity would rise.
    pub fn dpc(&self) -> f64 {
        self.dpc
    }
}

impl Indices {
    /// The dispersal distance, or with costs the cost.
    pub fn dispersal(&self) -> Distance {
        self.scale.as_given(self.graph.dispersal().distance(), self.given)
    }

    /// The dispersal distance as the query gave it.
    pub fn dispersal_given(&self) -> Length {
        self.given
    }

    /// The links in range, as places in [`Ranking::links`].
    pub fn links(&self) -> &[usize] {
        &self.links
    }

    /// The probability of connectivity, over the study area or else all that is not nodata.
    pub fn pc(&self) -> f64 {
        self.ranks.pc(self.landscape)
    }

    /// The integral index of connectivity, over that area.
    pub fn iic(&self) -> f64 {
        self.ranks.iic(self.landscape)
    }

    /// The equivalent connected area: that of one core with the same [`pc`](Self::pc).
    ///
    /// If cores are weighed by an attribute alone, it is in that attribute's unit, and has no square
    /// metres.
    pub fn eca(&self) -> Area {
        Scale(self.scale.0.filter(|_| self.weighs_areas)).area(self.ranks.equivalent_area())
    }

    /// The equivalent connected area as a percent of the landscape, if it is an area. For reserves
    /// and a [study area](super::Query::within), this is ProtConn.
    pub fn eca_percent(&self) -> Option<f64> {
        self.weighs_areas.then(|| 100.0 * self.pc().sqrt())
    }

    /// Each core's weight, in their order.
    pub fn weights(&self) -> &[f64] {
        self.graph.weights()
    }

    /// Each core's importance, in their order. It is empty without [`Detail::Removals`].
    pub fn importance(&self) -> &[Importance] {
        self.ranks.cores()
    }

    /// The figures in cells, among them the parts of dPC that need no removals.
    pub fn ranks(&self) -> &Ranks {
        &self.ranks
    }

    /// Whether it has each core's [`importance`](Self::importance).
    pub fn has_removals(&self) -> bool {
        self.detail >= Detail::Removals
    }

    /// Each core's dPC, or without removals its intra and flux parts alone.
    pub(crate) fn percents(&self) -> impl Iterator<Item = f64> {
        let parts = self.ranks.dpc_intra().iter().zip(self.ranks.dpc_flux()).enumerate();
        parts.map(|(core, (intra, flux))| {
            self.importance().get(core).map_or(intra + flux, Importance::dpc)
        })
    }

    /// The candidates that were picked, in turn.
    pub fn picked(&self) -> &[Pick] {
        &self.picked
    }

    /// The outcome of each scenario, in the query's order.
    pub fn scenarios(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Each candidate's gain, in order of their numbers.
    pub fn gains(&self) -> &[Gain] {
        &self.gains
    }
}

impl Ranking {
    /// The cores.
    pub fn cores(&self) -> &Cores {
        &self.cores
    }

    /// The area of all the cores.
    pub fn area(&self) -> Area {
        self.scale.area(self.cores.regions().iter().map(|core| core.cells()).sum::<u64>() as f64)
    }

    /// The links that are in range at any of the dispersal distances.
    pub fn links(&self) -> &[Link] {
        &self.links.all
    }

    /// The cells at which one of the [`links`](Self::links) starts, turns and ends. After a
    /// [brief](super::Query::brief) query there are only the ends.
    ///
    /// # Panics
    ///
    /// If there is no such link.
    pub fn line(&self, link: usize) -> Cow<'_, [Cell]> {
        self.links.line(link)
    }

    /// The indices at each of the query's dispersal distances. There is at least one.
    pub fn indices(&self) -> impl ExactSizeIterator<Item = &Indices> {
        self.indices.iter().map(Arc::as_ref)
    }

    /// A ranking for each dispersal distance.
    pub fn split(&self) -> impl Iterator<Item = Self> {
        self.indices.iter().map(|one| Self { indices: vec![Arc::clone(one)], ..self.clone() })
    }

    /// The id of the core with this number, if ids are text.
    pub fn core_name(&self, number: u32) -> Option<&str> {
        self.naming.names().get((number as usize).wrapping_sub(1)).map(String::as_str)
    }

    /// The id of the candidate with this number, if ids are text.
    pub fn candidate_name(&self, number: u32) -> Option<&str> {
        self.candidates.naming.names().get((number as usize).wrapping_sub(1)).map(String::as_str)
    }

    /// The study area, if the query gave one.
    pub fn within(&self) -> Option<&Mask> {
        self.within.as_deref()
    }

    /// Whether the query asked for picks, though there may be none.
    pub(crate) fn has_picks(&self) -> bool {
        self.candidates.are_picked
    }
}
