//! The calls of a game loop. They take a few microseconds, so they go straight to the study, and
//! not through the job layer.

use leapgrid::{Cell, Cone, Distances, memory};
use leapgrid_io::study::{Answer, Illustrated, Query, Study, Trip};
use leapgrid_io::{Length, Result};
use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{self, Any};
use crate::picture::Picture;
use crate::results::{Pair, exception, warn};
use crate::worker::{self, Threads};

/// A query with this range, which may be `None`, and metric.
fn moves(range: &Any, metric: &str) -> PyResult<Query> {
    let query = Query::new().metric(metric.parse().map_err(exception)?);
    Ok(if range.is_none() { query } else { query.range(arguments::length::<Length>(range)?) })
}

/// What `take` makes of the route between two `ends`. `avoid` may be `None`.
pub fn route<R: Send>(
    study: &Study,
    ends: (Any, Any),
    range: &Any,
    metric: &str,
    avoid: &Any,
    take: impl FnOnce(&Answer<Trip>) -> Result<R> + Send,
) -> PyResult<R> {
    let place = |place, name| arguments::place(study.map(), place, name);
    let mut query = moves(range, metric)?.brief(true);
    if !avoid.is_none() {
        query = query.avoid(place(avoid, "avoid")?);
    }
    let query = query.from(place(&ends.0, "start")?).to(place(&ends.1, "goal")?);
    let (taken, warnings) = worker::run(range.py(), Threads::Caller, |watch| {
        let trip = study.watched(watch).route(&query)?;
        Ok((take(&trip)?, trip.warnings().to_vec()))
    })?;
    warn(range.py(), &warnings, 1).map(|()| taken)
}

/// Builds the index that later routes with these moves use, and returns whether there is one.
pub fn prepare(study: &Study, range: &Any, metric: &str) -> PyResult<bool> {
    let query = moves(range, metric)?;
    let prepare = |watch: &_| study.watched(watch).prepare(&query);
    let is_indexed = worker::run(range.py(), Threads::Caller, prepare)?;
    warn(range.py(), is_indexed.warnings(), 1).map(|()| *is_indexed)
}

/// The words of the mask of what `eyes` see within `cone`, and its picture if it `is_drawn`.
pub fn visible(
    study: &Study,
    eyes: &Any,
    radius: &Any,
    metric: &str,
    cone: Cone,
    is_drawn: bool,
) -> PyResult<(Vec<u64>, Option<Picture>)> {
    let query = moves(radius, metric)?.from(arguments::place(study.map(), eyes, "eye")?);
    let threads = if is_drawn { Threads::Pool } else { Threads::Caller };
    let (words, picture, warnings) = worker::run(eyes.py(), threads, |watch| {
        let seen = study.watched(watch).visible(&query, cone)?;
        let picture = is_drawn.then(|| seen.picture()).transpose()?;
        Ok((memory::copy(seen.words())?, picture, seen.warnings().to_vec()))
    })?;
    // `picture` calls `visible`, which puts one more frame between here and the user's code.
    warn(eyes.py(), &warnings, 1 + i32::from(is_drawn))?;
    Ok((words, picture.map(|picture| Picture { picture, inputs: study.map().files().to_vec() })))
}

/// A field as Python has it: moves with -1 where it does not reach, or costs with infinity.
#[derive(FromPyObject)]
enum FieldArray<'py> {
    Moves(PyReadonlyArray2<'py, i32>),
    Reals(PyReadonlyArray2<'py, f64>),
}

impl Distances for FieldArray<'_> {
    fn distance(&self, cell: Cell) -> Option<f64> {
        let at = [cell.row, cell.col];
        match self {
            Self::Moves(moves) => moves.get(at).filter(|&&moves| moves >= 0).map(|&n| n.into()),
            Self::Reals(reals) => reals.get(at).copied().filter(|real| real.is_finite()),
        }
    }
}

/// The next cell from `cell` towards the start of `field`.
pub fn next_step(
    study: &Study,
    field: &Any,
    cell: &Any,
    range: &Any,
    metric: &str,
) -> PyResult<Option<Pair>> {
    let place = arguments::place(study.map(), cell, "cell")?;
    let mut cells = place.iter();
    let (Some(cell), None) = (cells.next(), cells.next()) else {
        return Err(PyValueError::new_err("cell must be one cell"));
    };
    let array: FieldArray = field.extract()?;
    let next = study.next_step(&moves(range, metric)?, &array, cell).map_err(exception)?;
    warn(field.py(), next.warnings(), 1)?;
    Ok(next.map(|cell| (cell.row, cell.col)))
}
