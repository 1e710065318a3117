//! Guards, the mover's size and least patch size, as the user gives them.

use std::sync::Arc;

use leapgrid::{Cone, Guards, Metric, Place, memory};

use crate::geo::Length;
use crate::map::{GuardRecord, Map, TableFile};
use crate::settings::PlaceSpec;
use crate::wording::{Setting, Wording, count};
use crate::{Error, Result, Warning, WarningKind};

/// The memory that one group of guards may take, if the allocator maps a page for each allocation.
const BYTES_PER_GROUP: usize = 16 << 10;

/// A facing and a field of view, in degrees.
type Angles = (Option<f64>, Option<f64>);

/// What to lay over a map, in this order: guards, the mover's size, the least patch size.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RuleSet {
    pub(super) guard_places: Vec<(Place, Option<Length>, Angles)>,
    /// The positions in `guard_places` of those that go by the map's values, with their names.
    by_value: Vec<(usize, PlaceSpec)>,
    files: Vec<Arc<TableFile<GuardRecord>>>,
    metric: Option<Metric>,
    /// For the guards that have none of their own.
    angles: Angles,
    pub(super) by_sight: bool,
    jumped_over: bool,
    pub(super) body_radius: Option<Length>,
    pub(super) body: (usize, usize),
    pub(super) min_patch: u64,
}

impl RuleSet {
    /// Rules that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a guard on every cell of `place`. The default radius is 1.5.
    pub fn guard(self, place: impl Into<Place>, radius: Option<Length>) -> Self {
        self.guard_with_cone(place, radius, None, None)
    }

    /// As [`guard`](Self::guard), with a facing and a field of view that take the place of
    /// [`guard_facing`](Self::guard_facing) and [`guard_fov`](Self::guard_fov). A guard that is
    /// left with only one of the two looks all round, and gives a warning.
    pub fn guard_with_cone(
        mut self,
        place: impl Into<Place>,
        radius: Option<Length>,
        facing: Option<f64>,
        fov: Option<f64>,
    ) -> Self {
        self.guard_places.push((place.into(), radius, (facing, fov)));
        self
    }

    /// As [`guard`](Self::guard), for a place whose cells are found again if the map's values change.
    pub(super) fn guard_named(
        mut self,
        map: &Map,
        place: &PlaceSpec,
        radius: Option<Length>,
    ) -> Result<Self> {
        if matches!(place, PlaceSpec::Values(_) | PlaceSpec::Marker(_)) {
            self.by_value.push((self.guard_places.len(), place.clone()));
        }
        Ok(self.guard(map.place(place)?, radius))
    }

    /// The same rules for another map of the same grid.
    pub(super) fn on(&self, map: &Map) -> Result<Self> {
        let mut rules = self.clone();
        for (position, place) in &self.by_value {
            rules.guard_places[*position].0 =
                map.place(place).map_err(|error| error.about(Setting::GUARD))?;
        }
        Ok(rules)
    }

    /// Whether what these rules make of a cell depends on no other, and `other` has the same guards.
    pub(super) fn is_cellwise_with(&self, other: &Self) -> bool {
        let stays = |&(at, _): &(usize, _)| {
            self.guard_places[at].0.iter().eq(other.guard_places[at].0.iter())
        };
        !self.has_body() && self.min_patch <= 1 && !self.by_sight && self.by_value.iter().all(stays)
    }

    /// Adds the guards of a file, from [`Map::read_guards`].
    pub fn guard_file(mut self, file: TableFile<GuardRecord>) -> Self {
        self.files.push(Arc::new(file));
        self
    }

    /// Sets the zones' shape.
    pub fn guard_metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// Sets the way that guards face, in degrees clockwise from up, unless they have their own.
    pub fn guard_facing(self, degrees: f64) -> Self {
        Self { angles: (Some(degrees), self.angles.1), ..self }
    }

    /// Sets the guards' field of view, from 0 to 360 degrees, unless they have their own.
    pub fn guard_fov(self, degrees: f64) -> Self {
        Self { angles: (self.angles.0, Some(degrees)), ..self }
    }

    /// Limits each zone to what its guard sees.
    pub fn guard_sight(self, by_sight: bool) -> Self {
        Self { by_sight, ..self }
    }

    /// Turns the zones' ground into gap instead of wall.
    pub fn jump_over_guards(self, jumped_over: bool) -> Self {
        Self { jumped_over, ..self }
    }

    /// Makes wall of every cell this close to a wall.
    pub fn body_radius(self, radius: impl Into<Length>) -> Self {
        Self { body_radius: Some(radius.into()), ..self }
    }

    /// Makes the mover a square of this many cells a side, named by its top left one.
    pub fn body_size(self, body_size: usize) -> Self {
        self.body_shape(body_size, body_size)
    }

    /// Makes the mover an oblong of so many rows and columns, named by its top left cell.
    pub fn body_shape(self, rows: usize, cols: usize) -> Self {
        Self { body: (rows, cols), ..self }
    }

    /// Makes gap of every patch of fewer cells.
    pub fn min_patch(self, min_patch: u64) -> Self {
        Self { min_patch, ..self }
    }

    /// Whether nothing was set, so that laying the rules over a map can be skipped.
    pub(crate) fn is_empty(&self) -> bool {
        !(self.names_guards() || self.shapes_zones() || self.has_body() || self.min_patch > 0)
    }

    fn has_body(&self) -> bool {
        self.body_radius.is_some() || self.body.0.max(self.body.1) > 1
    }

    fn shapes_zones(&self) -> bool {
        self.by_sight || self.jumped_over || self.metric.is_some() || self.angles != (None, None)
    }

    pub(super) fn names_guards(&self) -> bool {
        !(self.guard_places.is_empty() && self.files.is_empty())
    }

    pub(super) fn has_radii(&self) -> bool {
        self.guard_places.iter().any(|guard| guard.1.is_some())
            || self.records().any(|r| r.radius.is_some())
    }

    fn records(&self) -> impl Iterator<Item = &GuardRecord> {
        self.files.iter().flat_map(|file| file.records())
    }

    /// Every cell that a guard stands on.
    pub(super) fn place(&self) -> Result<Place> {
        let listed = Place::from(memory::collect(self.records().map(|record| record.cell))?);
        Ok(self.guard_places.iter().fold(listed, |all, guard| all.union(&guard.0)))
    }

    /// The guards, all with the `common` radius if there is one.
    pub(super) fn guards(&self, map: &Map, common: Option<f64>) -> Result<Guards> {
        let mut guards = Guards::new().metric(self.metric.unwrap_or_default());
        guards = guards.by_sight(self.by_sight).jumped_over(self.jumped_over);
        let radius = |own: Option<f64>| common.or(own).unwrap_or(Guards::DEFAULT_RADIUS);
        // The common angles must be sound even if every guard has its own.
        cone(self.angles)?;
        for (place, own, angles) in &self.guard_places {
            let own = own.map(|own| map.length(own)).transpose();
            let own = own.map_err(|error| error.about(Setting::GUARD))?;
            guards = guards.with_cone(place, radius(own), cone(self.completed(*angles))?);
        }
        let mut listed = Vec::new();
        for guard in self.records() {
            let cone = cone(self.completed((guard.facing, guard.fov)))?;
            memory::push(&mut listed, (radius(guard.radius), cone, guard.cell))?;
        }
        listed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for group in listed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let cells = memory::collect(group.iter().map(|guard| guard.2))?;
            memory::room_for(BYTES_PER_GROUP)?;
            guards = guards.reserving(1)?.with_cone(cells, group[0].0, group[0].1);
        }
        Ok(guards)
    }

    /// A guard's own angles, or else the common ones.
    fn completed(&self, (facing, fov): Angles) -> Angles {
        (facing.or(self.angles.0), fov.or(self.angles.1))
    }

    /// Warns of the guards that have only one of a cone's two angles.
    pub(super) fn incomplete_cones(&self) -> impl Iterator<Item = Warning> {
        let mut without_fov = 0;
        let mut without_facing = 0;
        let mut tally = |own: Angles, guards: &dyn Fn() -> usize| match self.completed(own) {
            (Some(_), None) => without_fov += guards(),
            (None, Some(..360.0)) => without_facing += guards(),
            _ => {}
        };
        self.guard_places.iter().for_each(|guard| tally(guard.2, &|| guard.0.iter().count()));
        self.records().for_each(|guard| tally((guard.facing, guard.fov), &|| 1));
        let lacks = [
            (without_fov, "a facing but no field of view", Setting::GUARD_FOV),
            (without_facing, "a field of view but no facing", Setting::GUARD_FACING),
        ];
        lacks.into_iter().filter(|lack| lack.0 > 0).map(|(guards, lack, remedy)| {
            let message = Wording::of(|say| {
                let guards = count(guards, "guard");
                let remedy = say.name(remedy);
                format!("{guards} with {lack} will look all round; for a cone, add {remedy}")
            });
            Warning::new(WarningKind::NoEffect, message)
        })
    }

    pub(super) fn idle_guard_options(&self) -> Option<Warning> {
        let message = || {
            Wording::of(|say| {
                format!(
                    "there are no guards for the guard options to act on; add {}",
                    say.name(Setting::GUARD)
                )
            })
        };
        (self.shapes_zones() && !self.names_guards())
            .then(|| Warning::new(WarningKind::NoEffect, message()))
    }
}

/// The cone of two angles, which is all round unless there are both.
pub(super) fn cone((facing, fov): Angles) -> Result<Cone> {
    let cone = Cone::new(facing.unwrap_or(0.0), fov.unwrap_or(360.0));
    let cone = cone.map_err(|error| Error::invalid(error.to_string()))?;
    Ok(if facing.is_some() { cone } else { Cone::default() })
}
