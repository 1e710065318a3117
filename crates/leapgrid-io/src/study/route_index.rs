//! Builds the route index for a query's moves.

use super::answer::Answer;
use super::prepared_map::Study;
use super::query::{Query, Term};
use super::searcher::Searcher;
use crate::Result;

impl Study {
    /// Builds the index that makes later routes with the query's moves much faster, and answers
    /// whether there is one. The study and its clones keep it.
    ///
    /// There is none for jumps, for costs that differ or in a game, and
    /// [`Search::prepare`](leapgrid::Search::prepare) says when it is given up. Routes then come as
    /// before.
    pub fn prepare(&self, query: &Query) -> Result<Answer<bool>> {
        let checked = self.ask("prepare", &[Term::Avoid, Term::Gameplay], query)?;
        let is_indexed = query.gameplay.is_none()
            && match checked.searcher()? {
                Searcher::Moves(search) => search.prepare()?,
                Searcher::Costs(search) => search.prepare()?,
            };
        Ok(checked.answer(is_indexed))
    }
}
