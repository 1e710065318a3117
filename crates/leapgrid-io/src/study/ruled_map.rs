//! Lays a [`RuleSet`] over a study.

use std::sync::Arc;

use leapgrid::{Kind, Place, Rules, Terrain};

use super::prepared_map::{State, Study};
use super::rules::RuleSet;
use crate::wording::{Setting, Wording};
use crate::{Result, Warning, WarningKind};

impl Study {
    /// The study with these rules laid over it.
    pub fn with_rules(&self, rules: &RuleSet) -> Result<Self> {
        self.with_common_radius(rules, None)
    }

    /// As [`with_rules`](Self::with_rules), with one radius for all the guards if that is given.
    pub(super) fn with_common_radius(&self, rules: &RuleSet, common: Option<f64>) -> Result<Self> {
        let map = self.map();
        let place = rules.place()?;
        let body = rules.body_radius.map_or(Ok(0.0), |radius| map.length(radius));
        let body = body.map_err(|error| error.about(Setting::BODY_RADIUS))?;
        let all = Rules::new().guards(rules.guards(map, common)?).body_radius(body);
        let all = all.body_shape(rules.body.0, rules.body.1).min_patch(rules.min_patch);
        let scene = self.scene().then(all)?;

        let mut warnings = Vec::from_iter(rules.idle_guard_options());
        warnings.extend(rules.incomplete_cones());
        let radii =
            rules.guard_places.iter().filter_map(|guard| guard.1).filter(|_| common.is_none());
        warnings.extend(radii.filter_map(|r| map.short_radius_warning("the guard radius", r)));
        if rules.by_sight {
            warnings.extend(guards_on_walls(&place, &self.terrain()));
        }
        if body > 0.0 && scene.terrain().walls().is_none() {
            warnings.push(no_walls());
        } else if let Some(radius) = rules.body_radius {
            warnings.extend(map.short_radius_warning("the body radius", radius));
        }
        let mut guards = self.state.guards.clone();
        if rules.names_guards() {
            guards = guards.union(place);
        }
        let laid = self.state.laid.iter().chain([rules]).cloned().collect();
        let state = State { map: Arc::clone(&self.state.map), scene, guards, laid, warnings };
        Ok(Self { state: Arc::new(state), watch: self.watch.clone() })
    }
}

fn guards_on_walls(guards: &Place, terrain: &Terrain) -> Option<Warning> {
    let mut blind = guards.iter().filter(|&cell| terrain.kind(cell) == Some(Kind::Wall));
    let first = blind.next()?;
    let others = match blind.count() {
        0 => String::new(),
        more => format!("; so do {more} more"),
    };
    let message = Wording::of(|say| {
        let cell = say.cell(first.row, first.col);
        let sight = say.name(Setting::GUARD_SIGHT);
        format!("the guard at {cell} stands on a wall, where {sight} lets it see nothing{others}")
    });
    Some(Warning::new(WarningKind::NoEffect, message))
}

fn no_walls() -> Warning {
    let message = Wording::of(|say| {
        format!(
            "{} has no effect: it keeps the mover away from walls, and the map has none. Gaps and \
             the map's edge are not walls; name some with {}",
            say.name(Setting::BODY_RADIUS),
            say.either(
                say.name(Setting::WALL),
                "walls= in Terrain, or wall= in leapgrid.read".into()
            ),
        )
    });
    Warning::new(WarningKind::NoEffect, message)
}
