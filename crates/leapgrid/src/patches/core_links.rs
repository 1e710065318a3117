//! Least-cost links between habitat cores, and from candidate cores to existing ones.
//!
//! Each core runs one one-to-many search, in parallel with the others. Costs are symmetric, so a
//! core searches only for the cores that come after it in a fixed order. Each core's cheapest link
//! alone takes far less: one field from all the cores guides a short search from each.

use std::sync::{Mutex, PoisonError};

use super::cores::{Cores, NumberedSets};
use super::gaps::Link;
use super::index::Patches;
use crate::costs::CostSearch;
use crate::geometry::{Metric, Reach, check_length};
use crate::grid::{Cell, Layout};
use crate::moves::{Region, Regions};
use crate::terrain::Kind;
use crate::{Error, Result, memory, parallel};

/// Which links are sought.
#[derive(Clone, Copy)]
enum Sought<'a> {
    All,
    /// Those from each core to the cores at these positions.
    Partners(&'a [Vec<usize>]),
    /// Those from these candidates to the cores.
    From(&'a Cores),
}

impl Cores {
    /// The least-cost route between each two cores, as far as `max_cost` if that is given. A route
    /// may cross other cores. The lower number is `patch_a`, and the links are sorted by both.
    ///
    /// A cost is added up from one end or the other, so its last digits may differ from those of
    /// [`CostSearch::route`].
    ///
    /// # Complexity
    ///
    /// One search from each core, which stops at `max_cost` or once it has reached the cores that
    /// are yet to search. They are spread over the threads of rayon's current pool.
    pub fn cost_links(&self, search: &CostSearch, max_cost: Option<f64>) -> Result<Vec<Link>> {
        let links = self.by_cost(search, Sought::All, max_cost, |_| Ok(()))?;
        memory::collect(links.into_iter().map(|(link, ())| link))
    }

    /// The [`cost_links`](Self::cost_links), each with its line: the cells at which its route
    /// starts, turns and ends.
    pub fn cost_lines(
        &self,
        search: &CostSearch,
        max_cost: Option<f64>,
    ) -> Result<Vec<(Link, Vec<Cell>)>> {
        self.by_cost(search, Sought::All, max_cost, turns)
    }

    /// The [`cost_lines`](Self::cost_lines) of only these pairs of numbers. A search ends at the
    /// last core that it is paired with.
    pub fn cost_lines_of(
        &self,
        pairs: &[[usize; 2]],
        search: &CostSearch,
        max_cost: Option<f64>,
    ) -> Result<Vec<(Link, Vec<Cell>)>> {
        let mut partners = memory::collect(self.numbers().iter().map(|_| Vec::new()))?;
        for &[a, b] in pairs {
            let [a, b] = [self.index(a)?, self.index(b)?];
            memory::push(&mut partners[a], b)?;
            memory::push(&mut partners[b], a)?;
        }
        self.by_cost(search, Sought::Partners(&partners), max_cost, turns)
    }

    /// For each core in order, the cheapest of its [`cost_links`](Self::cost_links) as a link from
    /// it, with every cell of its route. A tie goes to the lower number.
    ///
    /// # Complexity
    ///
    /// About two [`field`](CostSearch::field)s, however many cores there are, on the threads of
    /// rayon's current pool. Ground of cost 0 is searched by each core whose link crosses it.
    ///
    /// ```
    /// use leapgrid::{Costs, Habitat, Kind, Mask, Reach, Terrain};
    ///
    /// let land = Terrain::from_fn(1, 9, |_| Kind::Ground)?;
    /// let woods = Mask::from_fn(1, 9, |cell| [0, 5, 8].contains(&cell.col))?;
    /// let search = land.cost_search(&Costs::uniform(2.0)?, Reach::default())?;
    /// let nearest = land.cores(&Habitat::parts_of(woods))?.cost_nearest(&search, None)?;
    /// let links = nearest.iter().flatten().map(|(link, _)| (link.patch_b(), link.distance()));
    /// assert!(links.eq([(2, 10.0), (3, 6.0), (2, 6.0)]));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    #[expect(clippy::type_complexity, reason = "a link and its line are a pair everywhere")]
    pub fn cost_nearest(
        &self,
        search: &CostSearch,
        max_cost: Option<f64>,
    ) -> Result<Vec<Option<(Link, Vec<Cell>)>>> {
        let limit = self.check_search(search, max_cost)?;
        let turns = turns_of(&outermost_first(self.regions())?)?;
        let routes = search.nearest_regions(self.regions(), &turns, limit)?;
        memory::collect(routes.into_iter().zip(self.numbers()).map(|(route, &number)| {
            let (label, cost, path) = route?;
            let ends = [path[0], path[path.len() - 1]];
            Some((Link::new([number, self.numbers()[label - 1]], ends, cost), path))
        }))
    }

    /// The least-cost link from each of `candidates`, as `patch_a`, to each core.
    pub fn cost_links_from(
        &self,
        candidates: &Cores,
        search: &CostSearch,
        max_cost: Option<f64>,
    ) -> Result<Vec<Link>> {
        let links = self.by_cost(search, Sought::From(candidates), max_cost, |_| Ok(()))?;
        memory::collect(links.into_iter().map(|(link, ())| link))
    }

    /// The shortest move within `reach` from each of `candidates`, as `patch_a`, to each core.
    pub fn gaps_from(&self, candidates: &Cores, reach: Reach) -> Result<Vec<Link>> {
        let both = self.after(candidates)?.patches(&self.terrain, false)?;
        let metric = reach.metric();
        Patches { metric, ..both }.gaps_across(reach.range(), Some(candidates.count()))
    }

    /// The candidates' cells followed by the cores', after checking that no candidate lies on a
    /// wall or in a core.
    fn after(&self, candidates: &Cores) -> Result<NumberedSets> {
        self.terrain.ground().check_same_size(candidates.terrain.ground())?;
        let is_taken = |cell: &Cell| {
            self.regions().label(*cell).is_some() || self.terrain.kind(*cell) == Some(Kind::Wall)
        };
        let layout = self.layout();
        let tiles = candidates.sets.iter().flat_map(|(_, tiles)| tiles);
        if let Some(cell) = tiles.flat_map(|&tile| layout.cells(tile)).find(is_taken) {
            return Err(Error::BadCandidate { cell });
        }
        candidates.sets.then(&self.sets)
    }

    /// Checks that `search` is of the cores' map, and returns the greatest cost of a link.
    fn check_search(&self, search: &CostSearch, max_cost: Option<f64>) -> Result<f64> {
        self.terrain.ground().check_same_size(search.terrain().ground())?;
        check_length("the greatest cost", max_cost.unwrap_or(f64::INFINITY))
    }

    fn by_cost<T: Send>(
        &self,
        search: &CostSearch,
        sought: Sought<'_>,
        max_cost: Option<f64>,
        keep: fn(&[Cell]) -> Result<T>,
    ) -> Result<Vec<(Link, T)>> {
        let map = self.terrain.ground();
        let watch = self.terrain.watch();
        let layout = self.layout();
        let limit = self.check_search(search, max_cost)?;
        let candidates =
            if let Sought::From(candidates) = sought { Some(candidates) } else { None };
        let both = candidates.map(|candidates| self.after(candidates)).transpose()?;
        let labels = both.as_ref().map(|both| both.labels(map)).transpose()?;
        let sets = both.as_ref().unwrap_or(&self.sets);
        let labels = labels.as_ref().unwrap_or(self.regions());

        let order = match candidates {
            Some(_) => memory::collect(0..sets.len())?,
            None => outermost_first(labels)?,
        };
        let turns = turns_of(&order)?;
        let samples = memory::collect(order.iter().map(|&index| any_cell(&layout, sets, index)))?;
        let searchers = candidates.map_or(order.len().saturating_sub(1), Cores::count);
        watch.stage(searchers as u64);

        let all = Mutex::new(Vec::new());
        parallel::for_each_index(searchers, &|turn| {
            let from = order[turn];
            let mut links = Vec::new();
            let first_sought = candidates.map_or(turn + 1, Cores::count);
            let partners = if let Sought::Partners(all) = sought { Some(&all[from]) } else { None };
            let is_sought = |label: usize| {
                turns[label - 1] >= first_sought
                    && partners.is_none_or(|own| own.contains(&(label - 1)))
            };
            let place = layout.place(sets.tiles(from))?;
            let own = partners.into_iter().flatten().filter(|&&core| is_sought(core + 1));
            let own = memory::collect(own.map(|&core| samples[turns[core]]))?;
            let samples = if partners.is_some() { &own } else { &samples[first_sought..] };
            if samples.is_empty() {
                return watch.count(1);
            }
            search.one_to_many(
                &place,
                labels,
                &is_sought,
                samples,
                limit,
                &mut |label, cost, mut path| {
                    let ends = [from.min(label - 1), from.max(label - 1)];
                    if ends[0] == from {
                        path.reverse();
                    }
                    let numbers = ends.map(|index| sets.numbers()[index]);
                    let link = Link::new(numbers, [path[0], path[path.len() - 1]], cost);
                    memory::push(&mut links, (link, keep(&path)?))
                },
            )?;
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            memory::reserve(&mut all, links.len())?;
            all.append(&mut links);
            watch.count(1)
        })?;
        let mut links = all.into_inner().unwrap_or_else(PoisonError::into_inner);
        links.sort_unstable_by_key(|(link, _)| (link.patch_a(), link.patch_b()));
        Ok(links)
    }
}

fn any_cell(layout: &Layout, sets: &NumberedSets, index: usize) -> Cell {
    layout.cells(sets.tiles(index)[0]).next().unwrap_or_default()
}

/// Each core's position in `order`.
fn turns_of(order: &[usize]) -> Result<Vec<usize>> {
    let mut turns = memory::zeroed::<usize>(order.len())?;
    order.iter().enumerate().for_each(|(turn, &index)| turns[index] = turn);
    Ok(turns)
}

/// Orders the cores from the outside inwards. The cores that remain to be sought then lie ever
/// closer together, so that searches end sooner.
fn outermost_first(cores: &Regions) -> Result<Vec<usize>> {
    let middle = |core: &Region| {
        let (first, last) = (core.top_left(), core.bottom_right());
        Cell::new(first.row.midpoint(last.row), first.col.midpoint(last.col))
    };
    let middles = memory::collect(cores.iter().map(middle))?;
    let mean = |of: fn(&Cell) -> usize| {
        (middles.iter().map(|cell| of(cell) as u64).sum::<u64>() / middles.len().max(1) as u64)
            as usize
    };
    let centre = Cell::new(mean(|cell| cell.row), mean(|cell| cell.col));
    let mut order = memory::collect(0..middles.len())?;
    order.sort_unstable_by_key(|&index| {
        (!Metric::Euclidean.key_between(middles[index], centre), index)
    });
    Ok(order)
}

/// The first and last cell of a path, and those at which it turns.
fn turns(path: &[Cell]) -> Result<Vec<Cell>> {
    let step = |to: usize| {
        (path[to].row.wrapping_sub(path[to - 1].row), path[to].col.wrapping_sub(path[to - 1].col))
    };
    let is_kept = |&at: &usize| at == 0 || at + 1 == path.len() || step(at) != step(at + 1);
    memory::collect((0..path.len()).filter(is_kept).map(|at| path[at]))
}
