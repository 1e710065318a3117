//! Routes between many pairs of cells.

use leapgrid::{Cell, memory};

use super::answer::Answer;
use super::prepared_map::Study;
use super::query::{Query, Term};
use super::route::Trip;
use super::router::Router;
use super::searcher::{FoundRoute, Searcher};
use crate::report::Table;
use crate::wording::{Setting, Wording};
use crate::{Error, Result};

/// Routes are traced this many at a time, which bounds the memory that they take.
const ROUTES_AT_A_TIME: usize = 1024;

/// Pairs with a common end share a search, so a run of them is cut only after this many.
const SHARED_ROUTES_AT_A_TIME: usize = 8192;

/// Some pairs of start and goal, each with its route.
type Trips = Vec<((Cell, Cell), Trip)>;

/// Many pairs of start and goal. They are searched when their table, routes or picture is asked
/// for, since each of those takes different work.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub(super) pairs: &'a [(Cell, Cell)],
}

impl Study {
    /// Takes on many pairs at once, with the query's moves.
    pub fn batch<'a>(&self, pairs: &'a [(Cell, Cell)], query: &Query) -> Result<Answer<Batch<'a>>> {
        let checked = self.ask("a batch", &[Term::Avoid, Term::Gameplay], query)?;
        if query.avoided.is_some() && query.gameplay.is_some() {
            return Err(Error::invalid(Wording::of(|say| {
                let avoid = say.name(Setting("avoid"));
                format!("with the rules of a game, {avoid} is for one route at a time")
            })));
        }
        Ok(checked.in_play()?.answer(Batch { pairs }))
    }
}

impl<'a> Answer<Batch<'a>> {
    /// The fewest moves for each pair, in order, whatever the costs. It is far faster than
    /// tracing the routes.
    pub fn moves(&self) -> Result<Vec<Option<usize>>> {
        let router = match (&self.checked.play, &self.checked.query.avoided) {
            (None, None) => return Ok(self.checked.search().batch_moves(self.pairs)?),
            (None, Some(avoided)) => Router::Moves(self.checked.search().avoiding(avoided)?),
            (Some(play), _) => Router::Played(play.clone(), None),
        };
        self.measure(&router, |way| Some(way.route().moves()))
    }

    /// The least cost for each pair, in order. It is an error if the study has no costs.
    pub fn costs(&self) -> Result<Vec<Option<f64>>> {
        match self.checked.router()? {
            Router::Unobstructed(Searcher::Costs(search)) => Ok(search.batch_costs(self.pairs)?),
            router @ (Router::Costs(_) | Router::Played(_, Some(_))) => {
                self.measure(&router, FoundRoute::cost)
            }
            _ => Err(Error::invalid("the map has no costs")),
        }
    }

    /// What `measure` makes of each pair's route.
    fn measure<T>(
        &self,
        router: &Router,
        measure: impl Fn(&FoundRoute) -> Option<T>,
    ) -> Result<Vec<Option<T>>> {
        let mut measures = Vec::new();
        for pairs in chunks(self.pairs) {
            for way in router.routes(pairs)? {
                memory::push(&mut measures, way.as_ref().and_then(&measure))?;
            }
        }
        Ok(measures)
    }

    /// The pairs with their [`moves`](Self::moves), or with costs, with the moves and the cost of
    /// their least-cost routes.
    pub fn table(&self) -> Result<Table<'a>> {
        let table = Table::pairs(self.pairs);
        if self.study().map().costs().is_none() {
            let moves = self.moves()?;
            return Ok(table.counts("moves", move |row| moves[row]));
        }
        let both =
            self.measure(&self.checked.router()?, |way| Some((way.route().moves(), way.cost()?)))?;
        let moves = memory::collect(both.iter().map(|both| both.map(|both| both.0)))?;
        let costs = memory::collect(both.iter().map(|both| both.map(|both| both.1)))?;
        Ok(table.counts("moves", move |row| moves[row]).measures("cost", move |row| costs[row]))
    }

    /// The pairs with their routes, in order, a thousand or so at a time.
    pub fn trips(&self) -> Result<impl Iterator<Item = Result<Trips>>> {
        self.trips_of(self.checked.query.brief)
    }

    pub(super) fn trips_of(&self, brief: bool) -> Result<impl Iterator<Item = Result<Trips>>> {
        let searcher = self.checked.router()?;
        let scale = self.study().scale();
        let explainer = (!brief).then(|| self.study().scene().explainer(self.checked.reach));
        Ok(chunks(self.pairs).map(move |pairs| {
            if !brief && self.checked.query.avoided.is_some() {
                return self.explained_one_by_one(pairs);
            }
            if self.checked.play.is_some() {
                return self.played(&searcher, pairs, brief);
            }
            let whys = match &explainer {
                Some(explainer) => explainer.outcomes(pairs)?,
                None => memory::collect(pairs.iter().map(|_| None))?,
            };
            let ends = pairs.iter().zip(&whys).map(|(&(from, to), why)| match why {
                Some(why) => (from, why.nearest().unwrap_or(from)),
                None => (from, to),
            });
            let ways = searcher.routes(&memory::collect(ends)?)?;
            let trips = ways.into_iter().zip(whys).map(|(way, why)| Trip { way, why, scale });
            Ok(memory::collect(pairs.iter().copied().zip(trips))?)
        }))
    }

    /// In a game, one pair's search tells nothing of another's.
    fn played(&self, router: &Router, pairs: &[(Cell, Cell)], brief: bool) -> Result<Trips> {
        let mut trips = Vec::new();
        for &(from, to) in pairs {
            let trip = self.checked.trip(router, &from.into(), &to.into(), brief)?;
            memory::push(&mut trips, ((from, to), trip))?;
        }
        Ok(trips)
    }

    /// A pair may stand on its own avoided ends, so each has a terrain of its own to explain.
    fn explained_one_by_one(&self, pairs: &[(Cell, Cell)]) -> Result<Trips> {
        let mut trips = Vec::new();
        for &(from, to) in pairs {
            let query =
                Query { starts: vec![from.into()], goal: to.into(), ..self.checked.query.clone() };
            memory::push(&mut trips, ((from, to), self.study().route(&query)?.found))?;
        }
        Ok(trips)
    }
}

/// Cuts the pairs into the runs that are traced together.
fn chunks(mut pairs: &[(Cell, Cell)]) -> impl Iterator<Item = &[(Cell, Cell)]> {
    std::iter::from_fn(move || {
        let least = pairs.len().min(ROUTES_AT_A_TIME);
        let last = pairs[..least].last()?;
        let more = pairs[least..].iter().take(SHARED_ROUTES_AT_A_TIME - ROUTES_AT_A_TIME);
        let sharing = more.take_while(|pair| pair.0 == last.0 || pair.1 == last.1).count();
        pairs.split_off(..least + sharing)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_with_a_common_end_are_traced_together() {
        let lengths = |count: usize, goal: fn(usize) -> usize| {
            let pair = |nth| (Cell::new(0, nth), Cell::new(1, goal(nth)));
            Vec::from_iter(chunks(&Vec::from_iter((0..count).map(pair))).map(<[_]>::len))
        };
        assert_eq!(lengths(0, |_| 0), [0; 0]);
        assert_eq!(lengths(2500, |nth| nth), [1024, 1024, 452]);
        assert_eq!(lengths(3000, |nth| nth / 1500), [1500, 1500]);
        assert_eq!(lengths(9000, |_| 0), [8192, 808]);
    }
}
