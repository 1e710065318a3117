//! From what the Python half passes to leapgrid's own types.

use std::collections::HashMap;

use leapgrid::{Cell, Costs, Habitat, Mask, Place, Terrain, memory};
use leapgrid_io::{Map, PlaceSpec, Result};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::results::{exception, exception_in};
use crate::worker::{self, Threads};

pub type Any<'py> = Bound<'py, PyAny>;

/// Rows, columns, and the words of a [`Mask`].
pub type Packed<'py> = (usize, usize, PyReadonlyArray1<'py, u64>);
/// Ground, and perhaps walls.
pub type Planes<'py> = (Packed<'py>, Option<Packed<'py>>);

pub fn mask((rows, cols, words): Packed) -> PyResult<Mask> {
    let words = memory::copy(words.as_slice()?);
    words.and_then(|words| Mask::from_words(rows, cols, words)).map_err(exception)
}

pub fn terrain((ground, walls): Planes) -> PyResult<Terrain> {
    let ground = mask(ground)?;
    let walls = walls.map(mask).transpose()?;
    Terrain::new(ground, walls).map_err(exception)
}

/// Cells from their rows and columns in turn.
pub fn cells(map: &Map, numbers: &[i64]) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    memory::reserve(&mut cells, numbers.len() / 2)?;
    for &[row, col] in numbers.as_chunks().0 {
        cells.push(map.cell(row.into(), col.into())?);
    }
    Ok(cells)
}

pub fn pairs(
    map: &Map,
    numbers: PyReadonlyArray1<i64>,
    names: [&str; 2],
) -> PyResult<Vec<(Cell, Cell)>> {
    let rows = numbers.as_slice()?.as_chunks::<4>().0;
    let mut pairs = Vec::new();
    memory::reserve(&mut pairs, rows.len()).map_err(exception)?;
    for row in rows {
        let end = |nth: usize| {
            let cell = map.cell(row[2 * nth].into(), row[2 * nth + 1].into());
            cell.map_err(|error| exception_in(names[nth], error))
        };
        pairs.push((end(0)?, end(1)?));
    }
    Ok(pairs)
}

/// A cell, a packed mask, a string, or the rows and columns of some cells.
pub fn place(map: &Map, place: &Any, name: &str) -> PyResult<Place> {
    let found = if let Ok(tuple) = place.cast::<PyTuple>() {
        if tuple.len() != 2 {
            return Ok(mask(place.extract()?)?.into());
        }
        let (row, col): (i64, i64) = place.extract()?;
        map.cell(row.into(), col.into()).map(Place::from)
    } else if let Ok(text) = place.cast::<PyString>() {
        return spelled(map, text, name);
    } else {
        cells(map, place.extract::<PyReadonlyArray1<i64>>()?.as_slice()?).map(Place::from)
    };
    found.map_err(|error| exception_in(name, error))
}

/// The cells of a place that is written as the command takes it.
fn spelled(map: &Map, text: &Bound<PyString>, name: &str) -> PyResult<Place> {
    let found = match text.to_str()?.parse() {
        Ok(file @ PlaceSpec::File { .. }) => {
            worker::run(text.py(), Threads::Pool, |watch| Ok(map.watched(watch).place(&file)))?
        }
        spec => spec.and_then(|spec| map.place(&spec)),
    };
    found.map_err(|error| exception_in(name, error))
}

/// Cores from a map of their numbers, in which 0 is no core.
pub fn numbered(numbers: &[u32], cols: usize) -> leapgrid::Result<Habitat> {
    let mut cells = HashMap::<u32, Vec<Cell>>::new();
    for (at, &number) in numbers.iter().enumerate().filter(|&(_, &number)| number != 0) {
        memory::reserve_entry(&mut cells)?;
        memory::push(cells.entry(number).or_default(), Cell::new(at / cols, at % cols))?;
    }
    memory::room_for(256 * cells.len())?;
    memory::collect(cells.into_iter().map(|(number, cells)| (number, cells.into())))
        .map(Habitat::numbered)
}

/// One number, or a flat array of bytes, singles or doubles for a map of this size.
pub fn costs(costs: &Any, (rows, cols): (usize, usize)) -> PyResult<Costs> {
    let made = if let Ok(bytes) = costs.extract::<PyReadonlyArray1<u8>>() {
        let table = Vec::from_iter((0..=u8::MAX).map(f64::from));
        memory::copy(bytes.as_slice()?).and_then(|all| Costs::from_classes(rows, cols, all, &table))
    } else if let Ok(singles) = costs.extract::<PyReadonlyArray1<f32>>() {
        Costs::from_f32(rows, cols, singles.as_slice()?)
    } else if let Ok(doubles) = costs.extract::<PyReadonlyArray1<f64>>() {
        Costs::from_f64(rows, cols, doubles.as_slice()?)
    } else {
        Costs::uniform(costs.extract()?)
    };
    made.map_err(exception)
}

/// A number of cells, or a string with its unit.
pub fn length<T>(length: &Any) -> PyResult<T>
where
    T: From<f64> + std::str::FromStr<Err = leapgrid_io::Error>,
{
    match length.cast::<PyString>() {
        Ok(text) => text.to_str()?.parse().map_err(exception),
        Err(_) => Ok(length.extract::<f64>()?.into()),
    }
}
