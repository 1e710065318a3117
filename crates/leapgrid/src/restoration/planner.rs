//! [`Restoration`]: the gain of each of many sites, and the greedy choice of one after another.
//!
//! Each site's effect is kept from one choice to the next, and only those that a chosen site can
//! change are found again.

use std::fmt;

use super::closure::Closure;
use super::cost_links::CostLinks;
use super::effect::{Effect, Weigh};
use super::growth::Surroundings;
use super::land::Land;
use super::straight_links;
use crate::geometry::Reach;
use crate::grid::{Cell, Layout, Mask, Place, Rect};
use crate::patches::{CoreGraph, Cores, NumberedSets};
use crate::{Error, Result, memory, parallel};

enum Site {
    /// Its effect is yet to be found.
    Unknown,
    Adds(Box<Effect>),
    /// Only running the study again can tell its effect.
    NotLocal,
    Withdrawn,
}

/// Sites that might be restored, and what each would add to the probability of connectivity.
///
/// A site is restored by making its cells what they are on a second [`Land`], on which every site
/// is restored. The habitat's own rules then say what becomes core, so a site gains nothing if it is
/// all edge, and may gain much if it joins two fragments into a core.
///
/// ```
/// use leapgrid::{Cell, Dispersal, Habitat, Land, Mask, Metric, Reach, Restoration, Terrain};
///
/// let woods = Terrain::new(Mask::from_fn(1, 7, |cell| cell.col != 3)?, None)?;
/// let planted = Terrain::new(Mask::from_fn(1, 7, |_| true)?, None)?;
/// let [now, restored] = [&woods, &planted].map(|all| Land::new(all, None, &Habitat::all_ground()));
/// let cores = woods.cores(&Habitat::all_ground())?;
/// let graph = cores.graph(&cores.patches()?.edge_to_edge().gaps(9.0)?, Dispersal::new(1.0, 0.5)?)?;
/// let reach = Reach::new(1.0, Metric::Edge)?;
/// let area = |cells: &[Cell]| cells.len() as f64;
/// let sites = [Cell::new(0, 3).into()];
/// let mut plan = Restoration::new([now?, restored?], (&cores, &graph), reach, &sites, &area)?;
/// assert!((plan.total() - 27.0).abs() < 1e-9);
/// assert!((plan.gains()?[0].unwrap() - 22.0).abs() < 1e-9);
/// # Ok::<(), leapgrid::Error>(())
/// ```
pub struct Restoration<'a> {
    now: Land,
    restored: Land,
    /// The ground that is habitat and not edge, whether it is in a core or not.
    interior: Mask,
    /// The graph's nodes, numbered by their positions: the cores, and then the pieces of the sites
    /// that were taken.
    nodes: Cores,
    closure: Closure,
    reach: Reach,
    weigh: &'a Weigh<'a>,
    /// Each site's cells in reading order.
    cells: Vec<Vec<Cell>>,
    sites: Vec<Site>,
}

impl<'a> Restoration<'a> {
    /// Plans from the land as it is now and with every site restored, which must have the same
    /// rules for cores. `cores` are those of now, and `graph` is theirs. `weigh` gives the weight of
    /// some cells that become core.
    ///
    /// With costs, `reach` is that of a route's moves. Without, only its metric is used.
    pub fn new(
        [now, restored]: [Land; 2],
        (cores, graph): (&Cores, &CoreGraph),
        reach: Reach,
        sites: &[Place],
        weigh: &'a (dyn Fn(&[Cell]) -> f64 + Sync),
    ) -> Result<Self> {
        let map = now.terrain.ground();
        map.check_same_size(restored.terrain.ground())?;
        map.check_same_size(cores.terrain.ground())?;
        if graph.weights().len() != cores.count() {
            let found = graph.weights().len();
            return Err(Error::WeightsMismatch { expected: cores.count(), found });
        }
        let mut cells = Vec::new();
        for site in sites {
            site.check(map)?;
            let mut own = memory::collect(site.iter())?;
            own.sort_unstable();
            own.dedup();
            memory::push(&mut cells, own)?;
        }
        let mut sets = NumberedSets::default();
        cores.sets.iter().zip(0..).try_for_each(|((_, tiles), number)| sets.push(number, tiles))?;
        Ok(Self {
            interior: now.rules.interior(&now.terrain)?,
            nodes: Cores::new(&now.terrain, sets, false)?,
            closure: Closure::new(graph, now.terrain.watch())?,
            sites: memory::collect(cells.iter().map(|_| Site::Unknown))?,
            now,
            restored,
            reach,
            weigh,
            cells,
        })
    }

    /// The square of the equivalent connected area, with the sites that were taken so far.
    pub fn total(&self) -> f64 {
        self.closure.total()
    }

    /// What each site alone would add to the [`total`](Self::total).
    ///
    /// It is `None` for a site that was taken or withdrawn, and for one whose effect takes a whole
    /// new study: one that removes habitat, raises a cost, changes a numbered core, or without costs
    /// opens a wall.
    ///
    /// # Complexity
    ///
    /// For each site, time for the cells near it and for a few rows of a table of all pairs of
    /// cores. Past 8,192 cores there is no table, and each site takes one total of the graph. With
    /// costs, each call also takes a field from every core.
    pub fn gains(&mut self) -> Result<Vec<Option<f64>>> {
        self.find_growths()?;
        self.find_links()?;
        let mut gains = memory::collect(self.sites.iter().map(|_| None))?;
        let watch = self.now.terrain.watch();
        watch.stage(gains.len() as u64);
        parallel::for_each(&mut gains, |site, gain| {
            if let Site::Adds(effect) = &self.sites[site] {
                *gain = Some(self.closure.gain(&effect.insertion)?);
            }
            watch.count(1)
        })?;
        Ok(gains)
    }

    /// Spends no more work on a site.
    ///
    /// # Panics
    ///
    /// If there is no such site.
    pub fn withdraw(&mut self, site: usize) {
        self.sites[site] = Site::Withdrawn;
    }

    /// Restores a site, so that later gains are on top of it. If the latest [`gains`](Self::gains)
    /// had none for it, it returns false and changes nothing.
    pub fn take(&mut self, site: usize) -> Result<bool> {
        if !matches!(self.sites.get(site), Some(Site::Adds(effect)) if effect.is_linked) {
            return Ok(false);
        }
        let Site::Adds(taken) = std::mem::replace(&mut self.sites[site], Site::Withdrawn) else {
            return Ok(false);
        };
        let growth = &taken.growth;
        self.now.restore(&self.restored, &growth.changed)?;
        growth.interior.iter().try_for_each(|&cell| self.interior.insert(cell))?;
        let layout = Layout::of(&self.interior);
        let mut pieces = NumberedSets::default();
        for (piece, number) in growth.pieces.iter().zip(self.closure.nodes() as u32..) {
            pieces.push(number, &layout.distinct_tiles(&memory::copy(&piece.cells)?.into())?)?;
        }
        self.nodes = Cores::new(&self.now.terrain, self.nodes.sets.then(&pieces)?, false)?;
        self.closure.insert(&taken.insertion)?;
        self.catch_up(growth.footprint, pieces)?;
        Ok(true)
    }

    /// Brings the other sites up to date with one that changed the cells in `footprint`, and added
    /// `pieces`.
    fn catch_up(&mut self, footprint: Rect, pieces: NumberedSets) -> Result<()> {
        let reach = self.link_reach()?;
        let mut in_range = Vec::new();
        for (site, cells) in self.sites.iter_mut().zip(&self.cells) {
            let own = match site {
                Site::Withdrawn | Site::Unknown => continue,
                Site::Adds(effect) => effect.growth.footprint,
                Site::NotLocal => Rect::around(cells.iter().copied()),
            };
            let (down, across) = own.offset_to(footprint);
            match site {
                _ if down.max(across) == 0 => *site = Site::Unknown,
                // Any route within range may have become cheaper.
                Site::Adds(effect) if self.now.costs.is_some() => effect.is_linked = false,
                Site::Adds(effect) if down.max(across) as f64 <= reach.range() + 1.0 => {
                    memory::push(&mut in_range, &mut **effect)?;
                }
                _ => {}
            }
        }
        let pieces = Cores::new(&self.now.terrain, pieces, false)?;
        straight_links::add_to_cores(&mut in_range, &pieces, reach)?;
        in_range.iter_mut().for_each(|effect| self.closure.prune(&mut effect.insertion));
        Ok(())
    }

    fn link_reach(&self) -> Result<Reach> {
        Reach::new(self.closure.dispersal().range(), self.reach.metric())
    }

    fn find_growths(&mut self) -> Result<()> {
        let Self { now, restored, interior, nodes, cells, weigh, .. } = self;
        let surroundings = Surroundings { now, restored, interior, cores: nodes.regions() };
        let watch = now.terrain.watch();
        watch.stage(cells.len() as u64);
        parallel::for_each(&mut self.sites, |nth, site| {
            if matches!(site, Site::Unknown) {
                let effect =
                    surroundings.growth(&cells[nth])?.map(|growth| Effect::of(growth, *weigh));
                let effect = effect.transpose()?.flatten();
                *site = effect.map_or(Site::NotLocal, |effect| Site::Adds(Box::new(effect)));
            }
            watch.count(1)
        })
    }

    fn find_links(&mut self) -> Result<()> {
        let link_reach = self.link_reach()?;
        let Self { now, restored, nodes: cores, closure, reach, sites, .. } = self;
        let mut effects = memory::collect(sites.iter_mut().filter_map(|site| match site {
            Site::Adds(effect) if !effect.is_linked => Some(&mut **effect),
            _ => None,
        }))?;
        if effects.is_empty() {
            return Ok(());
        }
        effects.iter_mut().try_for_each(|effect| effect.keep_only_merges())?;
        match &now.costs {
            Some(costs) => CostLinks { now, costs, restored, cores, closure, reach: *reach }
                .add_to(&mut effects)?,
            None => straight_links::add_to_cores(&mut effects, cores, link_reach)?,
        }
        parallel::for_each(&mut effects, |_, effect| {
            if now.costs.is_none() {
                let among = straight_links::among(&effect.growth.pieces, &now.terrain, link_reach)?;
                among
                    .into_iter()
                    .try_for_each(|link| memory::push(&mut effect.insertion.links, link))?;
            }
            closure.prune(&mut effect.insertion);
            effect.is_linked = true;
            Ok(())
        })
    }
}

impl fmt::Debug for Restoration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Restoration").field("sites", &self.sites.len()).finish_non_exhaustive()
    }
}
