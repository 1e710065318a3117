//! The guards that the flags put on a map.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use leapgrid::{Cell, Guards, Kind, Place};
use leapgrid_io::Map;

use crate::Console;
use crate::flags::GuardFlags;

pub struct Posts {
    /// Where guards stand, and their radius in cells if one was given.
    posts: Vec<(Place, Option<f64>)>,
    /// How their zones work.
    manner: Guards,
}

impl Posts {
    pub fn read(flags: &GuardFlags, map: &Map, console: &mut Console) -> Result<Self> {
        let mut posts = Vec::new();
        for guard in &flags.guard {
            let radius = guard.radius.map(|radius| map.length(radius)).transpose();
            posts.push((map.place(&guard.place).context("--guard")?, radius.context("--guard")?));
        }
        let mut by_radius = BTreeMap::<_, Vec<Cell>>::new();
        for file in &flags.files {
            let guards = map.read_guards(file)?;
            console.warn_about(file, guards.warnings());
            if guards.records().is_empty() {
                console.warn_about(file, &["this holds no guard"]);
            }
            for guard in guards.records() {
                by_radius.entry(guard.radius.map(f64::to_bits)).or_default().push(guard.cell);
            }
        }
        posts.extend(
            by_radius.into_iter().map(|(bits, cells)| (cells.into(), bits.map(f64::from_bits))),
        );
        let manner = Guards::new()
            .metric(flags.guard_metric.unwrap_or_default())
            .by_sight(flags.guard_sight)
            .jumped_over(flags.jump_over_guards);
        let posts = Self { posts, manner };
        posts.warn_of_idle(flags, map, console);
        Ok(posts)
    }

    fn warn_of_idle(&self, flags: &GuardFlags, map: &Map, console: &mut Console) {
        let shaped = flags.guard_sight || flags.jump_over_guards || flags.guard_metric.is_some();
        if shaped && !flags.are_given() {
            console.warn("there are no guards for the guard options to act on; add --guard");
        }
        if flags.guard_sight {
            let place = self.place();
            let mut blind =
                place.iter().filter(|&cell| map.terrain().kind(cell) == Some(Kind::Wall));
            if let Some(first) = blind.next() {
                let others = match blind.count() {
                    0 => String::new(),
                    more => format!("; so do {more} more"),
                };
                console.warn(format_args!(
                    "the guard at {first} stands on a wall, where --guard-sight lets it see \
                     nothing{others}"
                ));
            }
        }
    }

    /// Every cell that a guard stands on.
    pub fn place(&self) -> Place {
        self.posts.iter().fold(Place::default(), |all, (place, _)| all.union(place))
    }

    pub fn have_own_radii(&self) -> bool {
        self.posts.iter().any(|(_, radius)| radius.is_some())
    }

    /// The guards, all with `radius` if that is given.
    pub fn guards(&self, radius: Option<f64>) -> Guards {
        self.posts.iter().fold(self.manner.clone(), |guards, (place, own)| {
            guards.with(place, radius.or(*own).unwrap_or(Guards::DEFAULT_RADIUS))
        })
    }
}
