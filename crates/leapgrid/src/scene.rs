//! A terrain together with the rules laid over it, which can say why there is no route.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use crate::tiles::{Layout, Rect};
use crate::tree::{Run, Tree, Visitor};
use crate::{Cell, Guards, Mask, Place, Reach, Result, Terrain, memory, span::Span};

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

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// No cell of the start is ground once the rules are applied.
    StartBlocked,
    /// No cell of the goal is.
    GoalBlocked,
    /// There is a route without the guards.
    Guarded,
    /// There is none even without them.
    Disconnected,
}

impl Reason {
    /// The name in snake case, such as `start_blocked`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::StartBlocked => "start_blocked",
            Self::GoalBlocked => "goal_blocked",
            Self::Guarded => "guarded",
            Self::Disconnected => "disconnected",
        }
    }
}

/// Why there is no route, and how close one gets. Made by [`Scene::no_route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoRoute {
    reason: Reason,
    nearest: Option<Cell>,
}

impl NoRoute {
    /// The first of the reasons that holds.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The reachable cell closest to the goal in the reach's metric. Ties go to fewer moves, then
    /// to reading order. `None` if the start is blocked or the goal has no cell.
    pub fn nearest(&self) -> Option<Cell> {
        self.nearest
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
        let (from, to) = (from.into(), to.into());
        let nearest = match nearest_reachable(&self.terrain, &from, &to, reach)? {
            Some((0, _)) => return Ok(None),
            nearest => nearest.map(|(_, cell)| cell),
        };
        let reason = match blocked_end(&self.terrain, &from, &to) {
            Some(reason) => reason,
            None if self.zones.is_some()
                && self.unguarded()?.search(reach).moves(from, to)?.is_some() =>
            {
                Reason::Guarded
            }
            None => Reason::Disconnected,
        };
        Ok(Some(NoRoute { reason, nearest }))
    }
}

pub(crate) fn blocked_end(terrain: &Terrain, from: &Place, to: &Place) -> Option<Reason> {
    let blocked = |place: &Place| !place.iter().any(|cell| terrain.ground().contains(cell));
    [(from, Reason::StartBlocked), (to, Reason::GoalBlocked)]
        .into_iter()
        .find_map(|(place, reason)| blocked(place).then_some(reason))
}

/// Finds the least distance key below a bound.
struct Closest(u64);

impl Visitor for Closest {
    fn wants(&self, _group: u32, key: u64) -> bool {
        key < self.0
    }

    fn visit(&mut self, _run: Run, key: u64) -> ControlFlow<()> {
        self.0 = key;
        ControlFlow::Continue(())
    }
}

/// The reachable cell closest to the goal, and its distance key. The goal is its ground, or all
/// its cells if it has none.
fn nearest_reachable(
    terrain: &Terrain,
    from: &Place,
    to: &Place,
    reach: Reach,
) -> Result<Option<(u64, Cell)>> {
    let ground = terrain.ground();
    to.check(ground)?;
    let on_ground = to.iter().any(|cell| ground.contains(cell));
    let mut spans = Vec::<Span>::new();
    for Cell { row, col } in to.iter().filter(|&cell| !on_ground || ground.contains(cell)) {
        match spans.last_mut() {
            Some(span) if span.row == row && span.last + 1 == col && col % 64 != 0 => {
                span.last = col
            }
            _ => memory::push(&mut spans, Span { row, first: col, last: col })?,
        }
    }
    let goal = Tree::new(memory::collect(spans.into_iter().map(|span| Run::new(span, 0)))?)?;
    let key_within = |rect: Rect, limit: u64| {
        let mut closest = Closest(limit + 1);
        let _ = goal.walk(rect, reach.metric(), &mut closest);
        (closest.0 <= limit).then_some(closest.0)
    };

    let layout = Layout::of(ground);
    let mut best = None::<(u64, usize, Cell)>;
    terrain.search(reach).flood_from(from, |tiles, depth, _| {
        for &tile in tiles {
            let limit = best.map_or(reach.metric().key_across(ground), |best| best.0);
            if key_within(layout.bounds(tile), limit).is_some() {
                let rate = |cell: Cell| {
                    Some((key_within(Rect::at(cell.row, cell.col), limit)?, depth, cell))
                };
                best = layout.cells(tile).filter_map(rate).chain(best).min();
            }
        }
        Ok(best.is_none_or(|best| best.0 > 0))
    })?;
    Ok(best.map(|(key, _, cell)| (key, cell)))
}
