//! The class behind `leapgrid.Ranking`.

use leapgrid_io::study::{self, Answer, Study};
use pyo3::prelude::*;

use crate::results::{Columns, Lengths, exception, lengths};
use crate::worker::{self, Threads};

/// A ranking at one dispersal distance, whose links and changes are yet to be weighed.
#[pyclass(frozen)]
pub struct Ranking {
    study: Study,
    ranking: study::Ranking,
}

impl Ranking {
    pub fn each_of(answer: &Answer<study::Ranking>) -> Vec<Self> {
        answer.split().map(|ranking| Self { study: answer.study().clone(), ranking }).collect()
    }
}

#[pymethods]
impl Ranking {
    /// The dispersal distance, PC, IIC, and ECA in cells and in square metres.
    fn indices(&self) -> Option<(Lengths, f64, f64, f64, Option<f64>)> {
        let at = self.ranking.indices().next()?;
        Some((
            lengths(Some(at.dispersal())),
            at.pc(),
            at.iic(),
            at.eca().cells(),
            at.eca().square_metres(),
        ))
    }

    fn cores(&self) -> PyResult<Columns> {
        self.ranking
            .core_table()
            .and_then(|table| table.to_columns())
            .map(Columns)
            .map_err(exception)
    }

    fn gains(&self) -> PyResult<Columns> {
        self.ranking
            .gain_table()
            .and_then(|table| table.to_columns())
            .map(Columns)
            .map_err(exception)
    }

    fn links(&self, py: Python) -> PyResult<Columns> {
        worker::run(py, Threads::Pool, |watch| {
            let has_removals = self.ranking.indices().all(study::Indices::has_removals);
            let weighed =
                has_removals.then(|| self.study.watched(watch).weigh_links(&self.ranking));
            weighed
                .transpose()?
                .as_ref()
                .unwrap_or(&self.ranking)
                .link_table()?
                .to_columns()
                .map(Columns)
        })
    }

    fn changes(&self, py: Python) -> PyResult<Columns> {
        worker::run(py, Threads::Pool, |watch| {
            let weighed = self.study.watched(watch).weigh_changes(&self.ranking)?;
            weighed.change_table()?.to_columns().map(Columns)
        })
    }
}
