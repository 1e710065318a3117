//! Whether a route of at most `m` moves exists, asked at many ranges, as a bisection for the least
//! range does. Long jumps among walls are slow, so each search keeps to the cells that can matter.
//!
//! - At first those are the cells of the routes that would exist without the walls, which are quick
//!   to find. They are few while the range is near the least that such a route needs.
//! - Once some range needs exactly `m` moves, a shorter range can only use the same routes. Their
//!   cells form `m + 1` *layers*, and each later search goes from layer to layer, and thins them.

use super::Route;
use crate::grid::{Avoided, Layout, Place, Tile};
use crate::kernel::jumps::{JumpDilator, JumpScratch};
use crate::kernel::{Dilator, Sink};
use crate::moves::bfs::Bfs;
use crate::moves::search::Search;
use crate::terrain::Terrain;
use crate::{Result, memory};

/// The routes of at most `max_moves` between two places.
pub(crate) struct BoundedRoutes<'a> {
    /// The same ground, with gap in place of the walls.
    unwalled: Terrain,
    places: [&'a Place; 2],
    max_moves: usize,
    /// Empty until some range has needed all the moves. Then, for the shortest such range, the
    /// cells on its routes after each number of moves.
    layers: Vec<Vec<Tile>>,
    /// A plane of tiles, which is empty between jumps.
    targets: Vec<u64>,
    scratch: JumpScratch,
}

impl<'a> BoundedRoutes<'a> {
    /// `max_moves` must not be 0.
    pub fn new(unwalled: Terrain, places: [&'a Place; 2], max_moves: usize) -> Result<Self> {
        let targets = memory::zeroed(Layout::of(unwalled.ground()).len())?;
        let scratch = JumpScratch::default();
        Ok(Self { unwalled, places, max_moves, layers: Vec::new(), targets, scratch })
    }

    /// If `search` has a route, a key at which there is one: its own, or a lesser. After one range
    /// has had a route, only shorter ranges may be tested.
    pub fn test(&mut self, search: Search) -> Result<Option<u64>> {
        let search = if self.layers.is_empty() { self.restricted(search)? } else { search };
        let mut layers = Vec::new();
        // The cells of the layers up to this one are known to be reached from the start.
        let mut reached = 0;
        if self.layers.is_empty() {
            let [from, to] = [search.tiles(self.places[0])?, search.tiles(self.places[1])?];
            let short_route = search.with_both_ends(&from, &to, |forwards, backwards| {
                if search.search_both_ways(forwards, backwards, self.max_moves - 1)?.0 {
                    return search.trace_between(forwards, backwards).map(Some);
                }
                layers = levels_of(forwards, backwards)?;
                reached = forwards.depth;
                Ok(None)
            })?;
            if let Some(path) = short_route {
                let keys =
                    path.windows(2).map(|ends| search.metric().key_between(ends[0], ends[1]));
                return Ok(Some(keys.max().unwrap_or(0)));
            }
        } else {
            for layer in &self.layers {
                memory::push(&mut layers, memory::copy(layer)?)?;
            }
        }
        let has_route =
            layers.len() > self.max_moves && self.thin(&search, &mut layers, reached)?;
        if has_route {
            self.layers = layers;
        }
        Ok(has_route.then_some(search.stencil.limit))
    }

    /// The route at the least range that has passed the [`test`](Self::test).
    pub fn route(&self, search: Search) -> Result<Option<Route>> {
        self.restricted(search)?.route_within(self.places[0], self.places[1], self.max_moves)
    }

    /// `search`, avoiding the cells that it might reach but that lie on no route.
    fn restricted(&self, search: Search) -> Result<Search> {
        let unwalled = Search::new(&self.unwalled, search.stencil.clone());
        let [from, to] = [search.tiles(self.places[0])?, search.tiles(self.places[1])?];
        let avoided = unwalled.with_both_ends(&from, &to, |forwards, backwards| {
            // The extra level holds what a search from the goal would stray into.
            while forwards.depth <= self.max_moves && !forwards.frontier().is_empty() {
                unwalled.advance(forwards)?;
            }
            let kept = match self.layers.is_empty() {
                true => on_routes(&unwalled, forwards, backwards, self.max_moves)?,
                false => plane_of(&search.layout, self.layers.iter().flatten())?,
            };
            let reached = (0..=forwards.depth).flat_map(|depth| forwards.level(depth));
            let others = reached.map(|&tile| Tile { bits: tile.bits & !kept[tile.index], ..tile });
            memory::collect(others.filter(|tile| tile.bits != 0))
        })?;
        Ok(Search { avoided: Some(Avoided::of_tiles(avoided, search.layout)?), ..search })
    }

    /// Reduces `layers` to the cells on routes from the first to the last, and returns whether
    /// there is such a route. Those up to `reached` need no test from the first.
    fn thin(&mut self, search: &Search, layers: &mut [Vec<Tile>], reached: usize) -> Result<bool> {
        let Search { terrain, stencil, layout, .. } = search;
        let walls = terrain.indexed_walls();
        let watch = terrain.watch();
        let jumps = JumpDilator::new(Dilator::new(stencil, *layout), stencil, walls.is_some());
        let forwards = (reached + 1..layers.len()).map(|to| [to - 1, to]);
        let backwards = (1..layers.len()).rev().map(|from| [from, from - 1]);
        for [from, to] in forwards.chain(backwards) {
            watch.check()?;
            layers[to].iter().for_each(|tile| self.targets[tile.index] = tile.bits);
            let mut unreached = Unreached(&mut self.targets);
            jumps.dilate(
                &mut layers[from],
                stencil,
                walls,
                watch,
                &mut self.scratch,
                &mut unreached,
            )?;
            layers[to].retain_mut(|tile| {
                tile.bits &= !std::mem::take(&mut self.targets[tile.index]);
                tile.bits != 0
            });
            if layers[to].is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn plane_of<'a>(layout: &Layout, tiles: impl Iterator<Item = &'a Tile>) -> Result<Vec<u64>> {
    let mut plane = memory::zeroed(layout.len())?;
    tiles.for_each(|tile| tile.set_in(&mut plane, true));
    Ok(plane)
}

/// The cells on routes of at most `max_moves`, as a plane of tiles. `forwards` must have gone that
/// far, and `backwards` must not have begun.
fn on_routes(
    search: &Search,
    forwards: &Bfs,
    backwards: &mut Bfs,
    max_moves: usize,
) -> Result<Vec<u64>> {
    // The cells that the start reaches in the moves that the backward search has left over.
    let levels = (0..=forwards.depth.min(max_moves)).flat_map(|depth| forwards.level(depth));
    let mut in_reach = plane_of(&search.layout, levels)?;
    loop {
        backwards.stop_at(|index| !in_reach[index])?;
        let moves_left = max_moves - backwards.depth;
        if moves_left == 0 || backwards.frontier().is_empty() {
            break;
        }
        if moves_left <= forwards.depth {
            forwards.level(moves_left).iter().for_each(|tile| tile.set_in(&mut in_reach, false));
        }
        search.advance(backwards)?;
    }
    plane_of(&search.layout, (0..=backwards.depth).flat_map(|depth| backwards.level(depth)))
}

/// The levels of one search, followed by those of the other in reverse.
fn levels_of(forwards: &Bfs, backwards: &Bfs) -> Result<Vec<Vec<Tile>>> {
    let out = (0..=forwards.depth).map(|depth| forwards.level(depth));
    let back = (0..=backwards.depth).rev().map(|depth| backwards.level(depth));
    let mut levels = Vec::new();
    for level in out.chain(back) {
        memory::push(&mut levels, memory::copy(level)?)?;
    }
    Ok(levels)
}

/// A sink that wants the cells of a plane of tiles, and removes those that it is offered.
struct Unreached<'a>(&'a mut [u64]);

impl Sink for Unreached<'_> {
    #[inline(always)]
    fn wanted_row<const N: usize>(&self, index: usize) -> [u64; N] {
        std::array::from_fn(|at| self.0[index + at])
    }

    #[inline(always)]
    fn offer(&mut self, index: usize, bits: u64) {
        self.0[index] &= !bits;
    }
}
