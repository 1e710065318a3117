//! Batches of routes with their paths. Pairs with a common end share one search.

use super::count_ends;
use crate::grid::Cell;
use crate::moves::avoiding::for_each;
use crate::moves::prepared::each_pair;
use crate::moves::route::Route;
use crate::moves::search::{SHARED_SEARCH, Search};
use crate::{Result, memory, parallel};

/// A pair, turned round if that lets it share a search from its `hub`.
#[derive(Clone, Copy)]
struct RouteQuery {
    hub: Cell,
    other: Cell,
    position: usize,
}

impl Search {
    /// A route for each pair of start and goal, in order, found on the threads of rayon's current
    /// pool.
    ///
    /// Pairs with a common end share one search. Each route has as few moves as
    /// [`route`](Self::route) gives, but it may be another, of another length.
    pub fn batch_routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<Route>>> {
        self.check_pairs(pairs)?;
        if self.avoided.is_none() && self.route_index().is_some() {
            return each_pair(&self.terrain, pairs, |from, to| self.route(from, to));
        }
        let watch = self.terrain.watch();
        watch.stage(pairs.len() as u64);
        let uses = count_ends(pairs)?;
        let mut queries = memory::collect(pairs.iter().zip(0..).map(|(&(from, to), position)| {
            let is_turned = uses[&from] >= SHARED_SEARCH && uses[&from] > uses[&to];
            let (hub, other) = if is_turned { (from, to) } else { (to, from) };
            RouteQuery { hub, other, position }
        }))?;
        queries.sort_unstable_by_key(|query| (query.hub, query.other));

        let groups = queries.chunk_by(|a, b| a.hub == b.hub);
        let mut groups = memory::collect(groups.map(|group| (group, Vec::new())))?;
        let answer = |(group, routes): &mut (&[RouteQuery], _)| {
            let others = memory::collect(group.iter().map(|query| query.other))?;
            *routes = self.routes_to(group[0].hub, &others)?;
            watch.count(group.len() as u64)
        };
        match self.avoided {
            Some(_) => for_each(&self.terrain, &mut groups, answer)?,
            None => parallel::for_each(&mut groups, |_, group| answer(group))?,
        }

        let mut routes = memory::collect(pairs.iter().map(|_| None))?;
        for (query, route) in groups.into_iter().flat_map(|(group, found)| group.iter().zip(found))
        {
            let is_turned = pairs[query.position].1 != query.hub;
            routes[query.position] = if is_turned { route.map(Route::reversed) } else { route };
        }
        Ok(routes)
    }
}
