//! Bottleneck (minimax) thresholds: the least jump range that connects two places, and the least
//! guard radius that separates them.
//!
//! Both properties are monotone, so each is found by exponential search and then bisection over
//! integer distance keys, such as `dy² + dx²`. That takes a logarithmic number of route searches,
//! and the result is exact.

use super::no_route::{Reason, blocked_end};
use super::rules::Scene;
use crate::geometry::{Metric, Reach, Stencil};
use crate::grid::{Cell, Mask, Place};
use crate::moves::{BoundedRoutes, Regions, Route, Search};
use crate::terrain::Terrain;
use crate::{Result, memory};

/// The least range that connects two places. Made by [`Terrain::min_range`].
#[derive(Clone, Debug, PartialEq)]
pub struct MinRange {
    range: f64,
    route: Route,
    critical_jump: Option<(Cell, Cell)>,
}

impl MinRange {
    pub(crate) fn new(range: f64, route: Route, critical_jump: Option<(Cell, Cell)>) -> Self {
        Self { range, route, critical_jump }
    }

    /// The range in cells. It is 0 if the places share a cell of ground, or if by the edge
    /// metric one can walk between them.
    pub fn range(&self) -> f64 {
        self.range
    }

    /// A route with the fewest moves at that range.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// The route's longest move, which is as long as the range. Of several, it is the one that
    /// leaves what any smaller range can reach. `None` if the route has no move.
    pub fn critical_jump(&self) -> Option<(Cell, Cell)> {
        self.critical_jump
    }
}

/// The least guard radius that cuts every route. Made by [`Scene::min_guard`].
#[derive(Clone, Debug, PartialEq)]
pub struct MinGuard {
    radius: Option<f64>,
    route: Result<Route, Reason>,
}

impl MinGuard {
    /// The radius in cells. It is 0 if there is no route even without guards, and `None` if no
    /// radius is enough, as when the guards go by sight and cannot see the route.
    pub fn radius(&self) -> Option<f64> {
        self.radius
    }

    /// A route that keeps furthest away: it is open at every smaller radius.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref().ok()
    }

    /// Why there is no route even without guards, if that is so.
    pub fn reason(&self) -> Option<Reason> {
        self.route.as_ref().err().copied()
    }
}

/// The least key up to `most` that passes a monotone `test`. For a key that passes, `test` returns
/// the least key that it now knows to pass, and otherwise `None`. Small keys are tried first, since
/// they are the most common and the cheapest.
pub(crate) fn least_key(
    most: u64,
    test: impl FnMut(u64) -> Result<Option<u64>>,
) -> Result<Option<u64>> {
    least_key_from(0, most, test)
}

/// As [`least_key`], where no key below `least` passes, and the answer is likely to be near it.
///
/// The cost of a test rises steeply with a key's excess over `least`. So the excess starts small and
/// grows slowly at first, and the bisection aims below the middle.
fn least_key_from(
    least: u64,
    most: u64,
    mut test: impl FnMut(u64) -> Result<Option<u64>>,
) -> Result<Option<u64>> {
    let first_excess = (least / 256).max(1);
    let small_excess = least / 4;
    let parts_of_interval = if least > 0 { 5 } else { 2 };
    let mut low = least;
    let mut probe = most.min(least.max(1));
    let mut high = loop {
        match test(probe)? {
            Some(passing) => break passing,
            None if probe == most => return Ok(None),
            None => {
                low = probe + 1;
                let excess = probe - least;
                let growth = if excess < small_excess { 2 } else { 4 };
                probe = most.min(least + (growth * excess).max(first_excess));
            }
        }
    };
    while low < high {
        let probe = low + (high - low) / parts_of_interval;
        match test(probe)? {
            Some(passing) => high = passing,
            None => low = probe + 1,
        }
    }
    Ok(Some(high))
}

const FAILURES_BEFORE_LABELLING: usize = 2;

/// For each label, whether its region has a cell of `place`.
fn regions_of(regions: &Regions, place: &Place) -> Result<Vec<bool>> {
    let mut is_held = memory::zeroed::<bool>(regions.count() + 1)?;
    place.iter().filter_map(|cell| regions.label(cell)).for_each(|label| is_held[label] = true);
    Ok(is_held)
}

/// As [`Search::reachable`]. At long range among walls, labelling is quicker than a flood.
fn reachable(search: &Search, from: &Place) -> Result<Mask> {
    if search.walls_at_long_range().is_none() {
        return search.reachable(from);
    }
    let regions = search.regions()?;
    let is_start = regions_of(&regions, from)?;
    regions.select(search.terrain().ground(), |label| is_start[label])
}

fn share_a_region(regions: &Regions, from: &Place, to: &Place) -> Result<bool> {
    let is_start = regions_of(regions, from)?;
    Ok(to.iter().filter_map(|cell| regions.label(cell)).any(|label| is_start[label]))
}

impl Terrain {
    /// The least range at which a route, of at most `max_moves` if that is given, connects two
    /// places. `None` if no range does. It takes a few dozen searches at most.
    ///
    /// ```
    /// use leapgrid::{Cell, Mask, Metric, Terrain};
    ///
    /// let stones = Mask::from_fn(1, 10, |cell| [0, 2, 7, 9].contains(&cell.col))?;
    /// let river = Terrain::new(stones, None)?;
    /// let least = river.min_range(Cell::new(0, 0), Cell::new(0, 9), Metric::Euclidean, None)?.unwrap();
    /// assert_eq!(least.range(), 5.0);
    /// assert_eq!(least.critical_jump(), Some((Cell::new(0, 2), Cell::new(0, 7))));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    #[doc(alias("bottleneck", "minimax"))]
    pub fn min_range(
        &self,
        from: impl Into<Place>,
        to: impl Into<Place>,
        metric: Metric,
        max_moves: Option<usize>,
    ) -> Result<Option<MinRange>> {
        self.min_range_inner(from.into(), to.into(), metric, max_moves)
    }

    fn min_range_inner(
        &self,
        from: Place,
        to: Place,
        metric: Metric,
        max_moves: Option<usize>,
    ) -> Result<Option<MinRange>> {
        let map = self.ground();
        from.check(map)?;
        to.check(map)?;
        self.watch().stage(0);
        if blocked_end(self, &from, &to).is_some() || self.walled_apart(&from, &to)? {
            return Ok(None);
        }
        let Some((key, route)) = self.least_route(&from, &to, metric, max_moves)? else {
            return Ok(None);
        };

        let key_of = |(a, b): (Cell, Cell)| metric.key_between(a, b);
        let jumps = || route.steps().filter(|&step| key_of(step) == key);
        let mut critical_jump = jumps().next();
        if key > 0 && jumps().nth(1).is_some() {
            let before = reachable(&self.search_at(metric, key - 1)?, &from)?;
            critical_jump = jumps().min_by_key(|&(_, landing)| before.contains(landing));
        }
        Ok(Some(MinRange { range: metric.length(key), route, critical_jump }))
    }

    fn search_at(&self, metric: Metric, key: u64) -> Result<Search> {
        Ok(Search::new(self, Stencil::checked(metric, key, self.ground())?))
    }

    /// The least distance key at which there is a route, and that route.
    fn least_route(
        &self,
        from: &Place,
        to: &Place,
        metric: Metric,
        max_moves: Option<usize>,
    ) -> Result<Option<(u64, Route)>> {
        let moves = max_moves.unwrap_or(usize::MAX);
        let mut bounded = None;
        let mut least = 0;
        if max_moves.is_some_and(|moves| moves > 0) && self.walls().is_some() {
            // Walls only take moves away, so the answer without them is a lower bound.
            let unwalled = Terrain::new(self.ground().try_clone()?, None)?.watched(self.watch());
            let Some((key, _)) = unwalled.least_route(from, to, metric, max_moves)? else {
                return Ok(None);
            };
            least = key;
            bounded = Some(BoundedRoutes::new(unwalled, [from, to], moves)?);
        }

        // Failing searches cost most at long range among walls. After a few of them, it pays to
        // label the regions at unlimited range, to learn whether any range can succeed.
        let most = metric.key_across(self.ground());
        let mut connected = None;
        let mut failures = 0;
        let longest = |route: Route| route.steps().map(|(a, b)| metric.key_between(a, b)).max();
        let found = least_key_from(least, most, |key| {
            if connected.is_none() && failures == FAILURES_BEFORE_LABELLING {
                let regions = self.search_at(metric, most)?.regions()?;
                connected = Some(share_a_region(&regions, from, to)?);
                self.watch().stage(0);
            }
            if connected == Some(false) {
                return Ok(None);
            }
            let search = self.search_at(metric, key)?;
            // Near the lower bound few cells can be on a route, so a failure there is cheap.
            let is_expensive = search.walls_at_long_range().is_some() && key / 2 >= least;
            let passing = match &mut bounded {
                Some(bounded) => bounded.test(search)?,
                None => {
                    search.route_within(from, to, moves)?.map(|route| longest(route).unwrap_or(0))
                }
            };
            match passing {
                Some(_) => connected = Some(true),
                None => failures += usize::from(is_expensive),
            }
            Ok(passing)
        })?;
        let Some(key) = found else { return Ok(None) };
        let search = self.search_at(metric, key)?;
        let route = match bounded {
            Some(bounded) => bounded.route(search)?,
            None => search.route_within(from, to, moves)?,
        };
        Ok(route.map(|route| (key, route)))
    }

    /// Whether walls alone separate two places. The cells that a clear line touches include a
    /// 4-connected path without walls, so if there is no such path, no range gives a route.
    fn walled_apart(&self, from: &Place, to: &Place) -> Result<bool> {
        let Some(walls) = self.walls() else { return Ok(false) };
        let unwalled = Terrain::new(walls.map(|word| !word)?, None)?.watched(self.watch());
        Ok(unwalled.search(Reach::default()).moves(from, to)?.is_none())
    }
}

impl Scene {
    /// [`Terrain::min_range`], or why no range connects the places.
    ///
    /// ```
    /// use leapgrid::{Cell, Kind, Metric, Reason, Rules, Scene, Terrain};
    ///
    /// let scene = Scene::new(Terrain::from_fn(1, 4, |_| Kind::Ground)?, Rules::new())?;
    /// let least = scene.min_range(Cell::new(0, 0), Cell::new(0, 3), Metric::Euclidean, Some(0))?;
    /// assert_eq!(least, Err(Reason::TooManyMoves));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn min_range(
        &self,
        from: impl Into<Place>,
        to: impl Into<Place>,
        metric: Metric,
        max_moves: Option<usize>,
    ) -> Result<Result<MinRange, Reason>> {
        self.min_range_inner(from.into(), to.into(), metric, max_moves)
    }

    fn min_range_inner(
        &self,
        from: Place,
        to: Place,
        metric: Metric,
        max_moves: Option<usize>,
    ) -> Result<Result<MinRange, Reason>> {
        let terrain = self.terrain();
        if let Some(least) = terrain.min_range(&from, &to, metric, max_moves)? {
            return Ok(Ok(least));
        }
        let connects = |terrain: &Terrain| {
            terrain.min_range(&from, &to, metric, None).map(|least| least.is_some())
        };
        Ok(Err(match blocked_end(terrain, &from, &to) {
            Some(reason) => reason,
            None if max_moves.is_some() && connects(terrain)? => Reason::TooManyMoves,
            None if self.unguarded()?.as_ref().map_or(Ok(false), connects)? => Reason::Guarded,
            None => Reason::Disconnected,
        }))
    }

    /// The least radius, the same for all guards, that cuts every route between two places. The
    /// guards' own radii are not used; all other rules are.
    ///
    /// ```
    /// use leapgrid::{Cell, Guards, Kind, Reach, Rules, Scene, Terrain};
    ///
    /// let yard = Terrain::from_fn(4, 11, |_| Kind::Ground)?;
    /// let scene = Scene::new(yard, Rules::new().guards(Guards::new().with(Cell::new(0, 5), 0.0)))?;
    /// let least = scene.min_guard(Cell::new(0, 0), Cell::new(0, 10), Reach::default())?;
    /// assert_eq!(least.radius(), Some(3.0));
    /// assert!(least.route().unwrap().path().contains(&Cell::new(3, 5)));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn min_guard(
        &self,
        from: impl Into<Place>,
        to: impl Into<Place>,
        reach: Reach,
    ) -> Result<MinGuard> {
        self.min_guard_inner(from.into(), to.into(), reach)
    }

    fn min_guard_inner(&self, from: Place, to: Place, reach: Reach) -> Result<MinGuard> {
        let unguarded = &self.rules.sizes.apply(&self.bare)?;
        let Some(mut route) = unguarded.search(reach).route(&from, &to)? else {
            let reason = blocked_end(unguarded, &from, &to).unwrap_or(Reason::Disconnected);
            return Ok(MinGuard { radius: Some(0.0), route: Err(reason) });
        };
        let metric = self.rules.guards.metric;
        // Bisection only moves upwards after a key that leaves a route, so `route` ends up as the
        // route for the largest such key.
        let key = least_key(metric.key_across(self.bare.ground()), |key| {
            let guarded = self.bare.guarded(&self.rules.guards.with_radius(metric.length(key))?)?;
            let open = self.rules.sizes.apply(&guarded)?.search(reach).route(&from, &to)?;
            Ok(open.map(|open| route = open).is_none().then_some(key))
        })?;
        Ok(MinGuard { radius: key.map(|key| metric.length(key)), route: Ok(route) })
    }
}
