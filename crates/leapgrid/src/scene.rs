//! A terrain together with the rules laid over it, which can say why there is no route.

use std::sync::OnceLock;

use crate::{Guards, Mask, NoRoute, Place, Reach, Result, Terrain, memory};

/// What is laid over a map, in this order: guards, the mover's size, the least patch size.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(crate) guards: Guards,
    body_radius: f64,
    min_patch: u64,
}

impl Rules {
    /// Rules that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the guards; see [`Terrain::guarded`].
    #[must_use]
    pub fn guards(self, guards: Guards) -> Self {
        Self { guards, ..self }
    }

    /// Sets the mover's size; see [`Terrain::with_body_radius`].
    #[must_use]
    pub fn body_radius(self, body_radius: f64) -> Self {
        Self { body_radius, ..self }
    }

    /// Sets the least patch size in cells; see [`Terrain::with_min_patch`].
    #[must_use]
    pub fn min_patch(self, min_patch: u64) -> Self {
        Self { min_patch, ..self }
    }

    /// Applies the rules that come after the guards.
    pub(crate) fn finish(&self, terrain: &Terrain) -> Result<Terrain> {
        terrain.with_body_radius(self.body_radius)?.with_min_patch(self.min_patch)
    }
}

/// A terrain with [`Rules`] applied that remembers what it was without them.
///
/// ```
/// use leapgrid::{Cell, Guards, Kind, Reach, Reason, Rules, Scene, Terrain};
///
/// let corridor = Terrain::from_fn(3, 9, |_| Kind::Ground)?;
/// let guards = Guards::new().with(Cell::new(1, 4), 1.5);
/// let scene = Scene::new(corridor, Rules::new().guards(guards))?;
/// let why = scene.no_route(Cell::new(1, 0), Cell::new(1, 8), Reach::default())?.unwrap();
/// assert_eq!((why.reason(), why.nearest()), (Reason::Guarded, Some(Cell::new(1, 2))));
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) bare: Terrain,
    pub(crate) rules: Rules,
    terrain: Terrain,
    zones: Option<Mask>,
    unguarded: OnceLock<Terrain>,
}

impl Scene {
    /// Applies `rules` to `terrain`.
    pub fn new(terrain: Terrain, rules: Rules) -> Result<Self> {
        let guards = &rules.guards;
        let zones = (!guards.is_empty()).then(|| terrain.zones(guards)).transpose()?;
        let ruled = match &zones {
            Some(zones) => rules.finish(&guards.close(&terrain, zones)?)?,
            None => rules.finish(&terrain)?,
        };
        Ok(Self { bare: terrain, rules, terrain: ruled, zones, unguarded: OnceLock::new() })
    }

    /// The terrain with the rules applied: the one to search.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The cells in a guard's zone, or `None` if there are no guards.
    pub fn zones(&self) -> Option<&Mask> {
        self.zones.as_ref()
    }

    /// The terrain with every rule but the guards.
    pub(crate) fn unguarded(&self) -> Result<&Terrain> {
        if self.zones.is_none() {
            return Ok(&self.terrain);
        }
        memory::cached(&self.unguarded, || self.rules.finish(&self.bare))
    }

    /// Why there is no route, or `None` if there is one. It searches all that `from` can reach.
    pub fn no_route(
        &self,
        from: impl Into<Place>,
        to: impl Into<Place>,
        reach: Reach,
    ) -> Result<Option<NoRoute>> {
        let unguarded = self.zones.is_some().then(|| self.unguarded()).transpose()?;
        self.terrain.no_route(from, to, reach, unguarded)
    }
}
