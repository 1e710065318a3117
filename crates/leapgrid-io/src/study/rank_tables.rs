//! The tables of a [`Ranking`].
//!
//! With several dispersal distances, each table has rows for each in turn, and the column
//! `dispersal`. Where ids are text, the columns that name a core or a candidate hold that text.

use std::borrow::Cow;
use std::sync::Arc;

use leapgrid::{Cores, Importance, memory};

use super::rank_result::{Indices, Outcome, Ranking};
use crate::Result;
use crate::report::Table;

impl Ranking {
    /// `core,cells,dpc,dpc_intra,dpc_flux,dpc_connector,diic` for each core, and its `weight` if
    /// that is not its cells. What the query's [detail](super::Query::detail) left out is empty.
    ///
    /// With several dispersal distances, this table and the others have rows for each in turn, and
    /// the column `dispersal`.
    pub fn core_table(&self) -> Result<Table<'_>> {
        let rows = self.rows(|_| self.cores.count())?;
        let removal = |of: fn(&Importance) -> f64| {
            rows.column(move |at, core| at.importance().get(core).map(of))
        };
        let number = rows.column(|_, core| Some(self.cores.numbers()[core]));
        let mut table = Table::new(rows.0.len())
            .counts("core", number.clone())
            .counts("cells", rows.column(|_, core| Some(cells(&self.cores, core))))
            .measures("dpc", removal(Importance::dpc))
            .measures("dpc_intra", rows.column(|at, core| at.ranks.dpc_intra().get(core).copied()))
            .measures("dpc_flux", rows.column(|at, core| at.ranks.dpc_flux().get(core).copied()))
            .measures("dpc_connector", removal(Importance::dpc_connector))
            .measures("diic", removal(Importance::diic))
            .square_metres("area_m2", self.scale, rows.column(|_, core| cells(&self.cores, core)));
        if self.is_weighted {
            table = table.measures("weight", rows.column(|at, core| Some(at.weights()[core])));
        }
        let table = self.naming.with_keys(self.naming.spelling(table, &["core"]), number);
        Ok(self.with_dispersal(table, &rows))
    }

    /// The columns of [`Table::gaps`] for each link in range, and `dpc` once they are
    /// [weighed](super::Study::weigh_links).
    pub fn link_table(&self) -> Result<Table<'_>> {
        let rows = self.rows(|at| at.links.len())?;
        let links = rows.column(|at, nth| Some(self.links.all[at.links[nth]]));
        let first = links.clone();
        let table =
            Table::new(rows.0.len()).counts("patch_a", move |row| Some(first(row)?.patch_a()));
        let mut table =
            self.naming.spelling(table.links(self.scale, links), &["patch_a", "patch_b"]);
        if self.indices().all(|at| at.link_importance.is_some()) {
            let dpc = rows.column(|at, nth| Some(at.link_importance.as_ref()?[at.links[nth]]));
            table = table.measures("dpc", dpc);
        }
        Ok(self.with_dispersal(table, &rows))
    }

    /// `candidate,cells,dpc` for each candidate. With prices it also has `price`, and with picks
    /// `pick`, which counts them from 1.
    pub fn gain_table(&self) -> Result<Table<'_>> {
        let rows = self.rows(|at| at.gains.len())?;
        let mut table = Table::new(rows.0.len())
            .counts("candidate", rows.column(|at, nth| Some(at.gains[nth].candidate)))
            .counts("cells", rows.column(|at, nth| Some(at.gains[nth].cells)))
            .measures("dpc", rows.column(|at, nth| Some(at.gains[nth].dpc)))
            .square_metres("area_m2", self.scale, rows.column(|at, nth| at.gains[nth].cells));
        if let Some(prices) = &self.candidates.prices {
            table = table.measures("price", rows.column(|_, nth| Some(prices[nth])));
        }
        if self.candidates.are_picked {
            let turn = |at: &Indices, nth| at.picked.iter().position(|pick| pick.position == nth);
            table = table.counts("pick", rows.column(move |at, nth| Some(turn(at, nth)? + 1)));
        }
        Ok(self.with_dispersal(self.candidates.naming.spelling(table, &["candidate"]), &rows))
    }

    /// `scenario,core,fate,cells,cells_after,dpc,dpc_after` for each scenario and each core of the
    /// first map, and then each new one. `cells_after` and `dpc_after` are the sums over the cores
    /// that it shares cells with. `dpc_after` is empty until the changes are
    /// [weighed](super::Study::weigh_changes).
    pub fn change_table(&self) -> Result<Table<'_>> {
        let rows =
            self.rows(|at| at.outcomes.iter().map(|each| each.comparison.changes.len()).sum())?;
        let first = |at: &Indices, nth| {
            let (outcome, change) = at.change(nth);
            outcome.comparison.first_core(change)
        };
        let cells_after = |at: &Indices, nth| {
            let (Outcome { comparison, .. }, change) = at.change(nth);
            Some(
                comparison
                    .successors(change)
                    .map(|core| cells(&comparison.after, core))
                    .sum::<u64>(),
            )
        };
        let dpc_after = |at: &Indices, nth| {
            let (Outcome { comparison, indices, .. }, change) = at.change(nth);
            let dpc = |sum, core: usize| sum + indices.importance()[core].dpc();
            indices.has_removals().then(|| comparison.successors(change).fold(0.0, dpc))
        };
        let fate = |at: &Indices, nth| {
            let (outcome, change) = at.change(nth);
            Some(Cow::from(outcome.comparison.changes[change].1.as_str()))
        };
        let table = Table::new(rows.0.len())
            .texts("scenario", rows.column(|at, nth| Some(at.change(nth).0.name().into())))
            .counts("core", rows.column(move |at, nth| Some(self.cores.numbers()[first(at, nth)?])))
            .texts("fate", rows.column(fate))
            .counts(
                "cells",
                rows.column(move |at, nth| {
                    Some(first(at, nth).map_or(0, |core| cells(&self.cores, core)))
                }),
            )
            .counts("cells_after", rows.column(cells_after))
            .measures(
                "dpc",
                rows.column(move |at, nth| Some(at.importance().get(first(at, nth)?)?.dpc())),
            )
            .measures("dpc_after", rows.column(dpc_after));
        Ok(self.with_dispersal(self.naming.spelling(table, &["core"]), &rows))
    }

    pub(super) fn rows(&self, count: impl Fn(&Indices) -> usize) -> Result<Rows<'_>> {
        let rows = self.indices().flat_map(|at| (0..count(at)).map(move |nth| (at, nth)));
        Ok(Rows(Arc::new(memory::collect(rows)?)))
    }

    fn with_dispersal<'a>(&self, table: Table<'a>, rows: &Rows<'a>) -> Table<'a> {
        if self.indices.len() == 1 {
            return table;
        }
        let table = table.measures("dispersal", rows.column(|at, _| Some(at.dispersal().cells())));
        match self.scale.0 {
            Some(_) => table.measures("dispersal_m", rows.column(|at, _| at.dispersal().metres())),
            None => table,
        }
    }
}

impl Indices {
    /// The `nth` change of all its scenarios: the scenario, and the change's place in that.
    pub(super) fn change(&self, mut nth: usize) -> (&Outcome, usize) {
        for outcome in &self.outcomes {
            match nth.checked_sub(outcome.comparison.changes.len()) {
                Some(later) => nth = later,
                None => return (outcome, nth),
            }
        }
        unreachable!("a table asks only for the rows that it has")
    }
}

fn cells(cores: &Cores, position: usize) -> u64 {
    cores.regions().iter().nth(position).map_or(0, |core| core.cells())
}

/// For each row of a table, its dispersal distance and its place among the rows for that.
pub(super) struct Rows<'a>(pub Arc<Vec<(&'a Indices, usize)>>);

impl<'a> Rows<'a> {
    pub fn column<T, F>(&self, value: F) -> impl Fn(usize) -> T + Clone + Send + use<'a, T, F>
    where
        F: Fn(&'a Indices, usize) -> T + Clone + Send,
    {
        let rows = Arc::clone(&self.0);
        move |row| value(rows[row].0, rows[row].1)
    }
}
