//! Guards that are a level's objects, with what their fields say.

use leapgrid::{Cone, memory};

use super::rules::RuleSet;
use crate::geo::Length;
use crate::map::{Feature, Map, middle};
use crate::settings::PlaceSpec;
use crate::wording::{Wording, excerpt};
use crate::{Error, Result};

/// What one more guard may take in allocations that cannot fail.
const BYTES_PER_GUARD: usize = 512;

impl RuleSet {
    /// Adds a guard on every cell of a place on `map`. A level's object brings its own `radius`,
    /// `facing` and `fov`, if it has such fields.
    pub fn guard_at(self, map: &Map, place: &PlaceSpec, radius: Option<Length>) -> Result<Self> {
        let Some(objects) = map.object_features(place)? else {
            return self.guard_named(map, place, radius);
        };
        memory::room_for(objects.len() * BYTES_PER_GUARD)?;
        objects.iter().try_fold(self, |rules, object| {
            let own = field(object, "radius", "a length of 0 or more", |text| {
                text.parse().ok().filter(|&length| map.length(length).map_or(true, |r| r >= 0.0))
            })?;
            let facing = field(object, "facing", "degrees, clockwise from up", |text| {
                text.parse().ok().filter(|&degrees| Cone::new(degrees, 0.0).is_ok())
            })?;
            let fov = field(object, "fov", "0 to 360 degrees", |text| {
                text.parse().ok().filter(|&degrees| Cone::new(0.0, degrees).is_ok())
            })?;
            Ok(rules.guard_with_cone(object.place(), own.or(radius), facing, fov))
        })
    }
}

fn field<T>(
    object: &Feature,
    name: &str,
    wanted: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(text) = object.field(name) else { return Ok(None) };
    parse(text.trim()).map(Some).ok_or_else(|| {
        Error::invalid(Wording::of(|say| {
            let at =
                middle(object.place()).map(|cell| format!(" at {}", say.cell(cell.row, cell.col)));
            let object = excerpt(object.name());
            let text = excerpt(text);
            format!("{object}{} has the {name} '{text}': give {wanted}", at.unwrap_or_default())
        }))
    })
}
