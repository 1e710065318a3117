//! The terms of a question: its places, its moves and its limits.

use std::str::FromStr;
use std::sync::Arc;

use leapgrid::{Cell, Detail, Habitat, Metric, Place};

use super::ends::{End, Snap};
use super::gameplay::Gameplay;
use super::parcels::Parcels;
use super::site::Site;
use crate::AreaSpec;
use crate::geo::Length;
use crate::settings::{Scenario, Weight};
use crate::wording::{Setting, Wording};
use crate::{Error, Result, Warning, WarningKind};

/// The terms of a question. Each question says which of them it uses, and warns of any other
/// that is set.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Query {
    pub(super) starts: Vec<Place>,
    pub(super) initial: Option<Arc<Vec<(Cell, f64)>>>,
    pub(super) goal: Place,
    pub(super) snaps: Arc<Vec<Snap>>,
    pub(super) avoided: Option<Place>,
    pub(super) gameplay: Option<Arc<Gameplay>>,
    pub(super) move_range: Option<MoveRange>,
    pub(super) metric: Option<Metric>,
    pub(super) max_moves: Option<usize>,
    pub(super) max_cost: Option<Length>,
    pub(super) slack: Option<Length>,
    pub(super) nearest: bool,
    pub(super) adjacent: bool,
    pub(super) brief: bool,
    pub(super) cores: Option<Parcels>,
    pub(super) split_cores: bool,
    pub(super) core_edge: Option<Length>,
    pub(super) min_core: Option<AreaSpec>,
    pub(super) dispersals: Vec<GapWidth>,
    pub(super) probability: Option<f64>,
    pub(super) detail: Option<Detail>,
    pub(super) weight: Option<Weight>,
    pub(super) within: Option<Site>,
    pub(super) scenarios: Vec<Scenario>,
    pub(super) restore: Option<Parcels>,
    pub(super) restore_as: Option<String>,
    pub(super) pick: Option<usize>,
    pub(super) budget: Option<f64>,
    pub(super) price: Option<String>,
}

/// How far a move goes, as the user put it.
#[derive(Clone, Copy, Debug)]
pub(super) enum MoveRange {
    Range(Length),
    GapWidth(GapWidth),
}

/// A term of a [`Query`] that only some questions use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Term {
    From,
    Initial,
    To,
    Avoid,
    Gameplay,
    MaxMoves,
    MaxCost,
    Slack,
    /// Which links are listed: the nearest, or those between adjacent cores.
    Nearest,
    /// The habitat, its edge and its least area.
    Cores,
    /// The dispersal distances, weights, scenarios and candidates.
    Ranking,
}

impl Query {
    /// No places yet, and moves to the four neighbours, or with costs to all eight.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a start.
    pub fn from(mut self, start: impl Into<Place>) -> Self {
        self.starts.push(start.into());
        self
    }

    /// Sets the starts of a field of costs, each with the value that its costs are counted from.
    /// A start with an infinite value is left out, so one field can give the values of the next.
    pub fn initial(self, mut starts: Vec<(Cell, f64)>) -> Self {
        starts.retain(|start| !start.1.is_infinite());
        Self { initial: Some(Arc::new(starts)), ..self }
    }

    /// Adds a goal.
    pub fn to(self, goal: impl Into<Place>) -> Self {
        Self { goal: self.goal.union(goal), ..self }
    }

    /// Adds cells that a route, or each route of a batch, keeps off as if they were gap. Its own
    /// start and goal are exempt. Reasons and pictures take them for guards.
    pub fn avoid(self, cells: impl Into<Place>) -> Self {
        Self { avoided: Some(self.avoided.unwrap_or_default().union(cells)), ..self }
    }

    /// Sets the rules of a game: gravity, one-way cells, fences, portals, doors and keys.
    pub fn gameplay(self, gameplay: Gameplay) -> Self {
        Self { gameplay: gameplay.first_option().map(|_| Arc::new(gameplay)), ..self }
    }

    /// Sets the longest move, centre to centre.
    pub fn range(self, range: impl Into<Length>) -> Self {
        Self { move_range: Some(MoveRange::Range(range.into())), ..self }
    }

    /// Sets the range by the open ground that a move can cross.
    pub fn gap_width(self, width: impl Into<GapWidth>) -> Self {
        Self { move_range: Some(MoveRange::GapWidth(width.into())), ..self }
    }

    /// Sets how a move is measured.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// Limits the moves, if a number is given.
    pub fn max_moves(self, max_moves: Option<usize>) -> Self {
        Self { max_moves, ..self }
    }

    /// Limits the cost, if one is given. A length on the ground stands for the cost of going that
    /// far over cells of cost 1.
    pub fn max_cost(self, max_cost: Option<Length>) -> Self {
        Self { max_cost, ..self }
    }

    /// Sets the greatest detour of a corridor, in moves or in cost. The default is 0.
    pub fn slack(self, slack: Option<Length>) -> Self {
        Self { slack, ..self }
    }

    /// Asks for each patch's nearest other patch, in place of all its links.
    pub fn nearest(self, nearest: bool) -> Self {
        Self { nearest, ..self }
    }

    /// Keeps only the links between adjacent cores: those whose zones meet when each cell goes to
    /// its nearest core, by cost or else by distance round the walls.
    pub fn adjacent(self, adjacent: bool) -> Self {
        Self { adjacent, ..self }
    }

    /// Names the habitat to be connected, as from [`Study::habitat`](super::Study::habitat). The
    /// default is all ground. It is trimmed as the query says, and not as the habitat does.
    pub fn cores(self, cores: Option<Habitat>) -> Self {
        self.core_parcels(cores.map(Parcels::from))
    }

    /// As [`cores`](Self::cores), with their ids and attributes. Those of a `value:` place also follow
    /// the paint of a scenario.
    pub fn core_parcels(self, cores: Option<Parcels>) -> Self {
        Self { cores, ..self }
    }

    /// Makes a core of each connected part of a numbered one.
    pub fn split_cores(self, split_cores: bool) -> Self {
        Self { split_cores, ..self }
    }

    /// Leaves out of the cores the cells this close to one outside the habitat. Nodata is no edge,
    /// so a map that has any must have [kept](crate::ReadOptions::keep_nodata) it.
    pub fn core_edge(self, core_edge: Option<Length>) -> Self {
        Self { core_edge, ..self }
    }

    /// Drops the cores that are smaller than this without their edges.
    pub fn min_core(self, min_core: Option<AreaSpec>) -> Self {
        Self { min_core, ..self }
    }

    /// Adds a dispersal distance: the open ground, or the cost, that is crossed with the
    /// [`probability`](Self::probability).
    pub fn dispersal(mut self, distance: impl Into<GapWidth>) -> Self {
        self.dispersals.push(distance.into());
        self
    }

    /// Sets the probability of crossing the dispersal distance. The default is 0.5.
    pub fn probability(self, probability: Option<f64>) -> Self {
        Self { probability, ..self }
    }

    /// Names candidates, each of which might become a core.
    pub fn restore(self, restore: Option<Habitat>) -> Self {
        self.candidates(restore.map(Parcels::from))
    }

    /// As [`restore`](Self::restore), with their ids and attributes.
    pub fn candidates(self, restore: Option<Parcels>) -> Self {
        Self { restore, ..self }
    }

    /// Makes a candidate's gain that of [painting](crate::PaintSpec) it with this value, so that the
    /// rules for cores apply to it.
    pub fn restore_as(self, restore_as: Option<String>) -> Self {
        Self { restore_as, ..self }
    }

    /// Picks at most this many candidates, each with the best gain on top of those before it.
    pub fn pick(self, pick: Option<usize>) -> Self {
        Self { pick, ..self }
    }

    /// Picks candidates while their [prices](Self::price) fit within this.
    pub fn budget(self, budget: Option<f64>) -> Self {
        Self { budget, ..self }
    }

    /// Names the candidates' attribute that is their price. Picks then go by the gain for the price.
    pub fn price(self, price: Option<String>) -> Self {
        Self { price, ..self }
    }

    /// Adds a scenario to be compared with the map.
    pub fn scenario(mut self, scenario: Scenario) -> Self {
        self.scenarios.push(scenario);
        self
    }

    /// Sets what a core weighs, in place of its area.
    pub fn weight(self, weight: Option<Weight>) -> Self {
        Self { weight, ..self }
    }

    /// Sets the study area. Only cells in it have weight, and it is the landscape's area.
    pub fn within(self, within: Option<Site>) -> Self {
        Self { within, ..self }
    }

    /// Sets how much a ranking finds of each core. The default is [`Detail::Removals`].
    pub fn detail(self, detail: Detail) -> Self {
        Self { detail: Some(detail), ..self }
    }

    /// Whether it names or trims any cores.
    pub(super) fn has_cores(&self) -> bool {
        self.cores.is_some() || self.core_edge.is_some() || self.min_core.is_some()
    }

    /// Whether any candidates are to be picked.
    pub(super) fn picks(&self) -> bool {
        self.pick.is_some() || self.budget.is_some()
    }

    /// Skips the parts of an answer that take extra work: why there is no route, a field's cells,
    /// and the lines of links by cost.
    pub fn brief(self, brief: bool) -> Self {
        Self { brief, ..self }
    }

    /// A warning for each term that is set, though `question` uses only those in `used`.
    pub(super) fn unused_terms(&self, question: &str, used: &[Term]) -> Vec<Warning> {
        let has_idle_goal = !used.contains(&Term::To) && self.goal.iter().next().is_some();
        let terms = [
            (Term::From, "from", !self.starts.is_empty()),
            (Term::Initial, "initial", self.initial.is_some()),
            (Term::To, "to", has_idle_goal),
            (Term::Avoid, "avoid", self.avoided.is_some()),
            (Term::MaxMoves, "max_moves", self.max_moves.is_some()),
            (Term::MaxCost, "max_cost", self.max_cost.is_some()),
            (Term::Slack, "slack", self.slack.is_some()),
            (Term::Nearest, "nearest", self.nearest),
            (Term::Nearest, "adjacent", self.adjacent),
            (Term::Cores, "split_cores", self.split_cores),
            (Term::Cores, "cores", self.cores.is_some()),
            (Term::Cores, "core_edge", self.core_edge.is_some()),
            (Term::Cores, "min_core", self.min_core.is_some()),
            (Term::Ranking, "dispersal", !self.dispersals.is_empty()),
            (Term::Ranking, "probability", self.probability.is_some()),
            (Term::Ranking, "restore", self.restore.is_some()),
            (Term::Ranking, "restore_as", self.restore_as.is_some()),
            (Term::Ranking, "pick", self.pick.is_some()),
            (Term::Ranking, "budget", self.budget.is_some()),
            (Term::Ranking, "price", self.price.is_some()),
            (Term::Ranking, "scenario", !self.scenarios.is_empty()),
            (Term::Ranking, "weight", self.weight.is_some()),
            (Term::Ranking, "within", self.within.is_some()),
        ];
        let unused = terms.into_iter().filter(|(term, _, is_set)| *is_set && !used.contains(term));
        let warning = |(_, key, _)| {
            let message = Wording::of(|say| {
                format!("{question} does not use {}, so it has no effect", say.name(Setting(key)))
            });
            Warning::new(WarningKind::NoEffect, message)
        };
        unused.map(warning).collect()
    }

    /// Takes the goal out, and gives it too if any part of it was snapped.
    pub(crate) fn without_goal(mut self) -> (Self, Option<Place>) {
        let goal = std::mem::take(&mut self.goal);
        let was_snapped = self.snaps.iter().any(|snap| snap.end == End::Goal);
        (self, was_snapped.then_some(goal))
    }

    /// The height of a jump, if the map is a side view.
    pub(super) fn jump_height(&self) -> Option<usize> {
        self.gameplay.as_ref()?.jump_height
    }

    /// All the starts as one place.
    pub(super) fn start(&self) -> Place {
        self.starts.iter().fold(Place::default(), Place::union)
    }
}

/// The width of the open ground that a move can cross. It remembers if it was given as a bare
/// number, which is cells but is often meant as metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GapWidth {
    pub(super) length: Length,
    pub(super) is_bare: bool,
}

impl From<Length> for GapWidth {
    fn from(length: Length) -> Self {
        Self { length, is_bare: false }
    }
}

impl From<f64> for GapWidth {
    fn from(cells: f64) -> Self {
        Self { length: cells.into(), is_bare: true }
    }
}

impl FromStr for GapWidth {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self { length: text.parse()?, is_bare: Length::split_unit(text).1.is_empty() })
    }
}
