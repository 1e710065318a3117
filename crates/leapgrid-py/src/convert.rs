//! Between NumPy's arrays and Python's exceptions, and leapgrid's own types.

use leapgrid::{Cell, Mask, Route};
use leapgrid_io::report::Column;
use leapgrid_io::{Error, ErrorKind};
use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match (error.kind(), error.io_kind()) {
        (ErrorKind::OffMap, _) => PyIndexError::new_err(message),
        (ErrorKind::OutOfMemory, _) => PyMemoryError::new_err(message),
        (_, Some(kind)) => std::io::Error::new(kind, message).into(),
        _ => PyValueError::new_err(message),
    }
}

/// Rows, columns, and the words of a [`Mask`].
pub type Packed<'py> = (usize, usize, PyReadonlyArray1<'py, u64>);

pub fn mask((rows, cols, words): Packed) -> PyResult<Mask> {
    Mask::from_words(rows, cols, words.to_vec()?).map_err(exception)
}

/// Cells from their rows and columns in turn.
pub fn cells(numbers: PyReadonlyArray1<usize>) -> PyResult<Vec<Cell>> {
    Ok(numbers.as_slice()?.chunks_exact(2).map(|pair| Cell::new(pair[0], pair[1])).collect())
}

pub fn pair(cell: Cell) -> (usize, usize) {
    (cell.row, cell.col)
}

/// A route's rows and columns in turn.
pub type Path<'py> = Bound<'py, PyArray1<i64>>;

pub fn path<'py>(py: Python<'py>, route: &Route) -> Path<'py> {
    PyArray1::from_iter(py, route.path().iter().flat_map(|cell| [cell.row as i64, cell.col as i64]))
}

pub fn table<'py>(py: Python<'py>, columns: Vec<(&str, Column)>) -> PyResult<Bound<'py, PyDict>> {
    let table = PyDict::new(py);
    for (name, column) in columns {
        match column {
            Column::Counts(counts) => table.set_item(name, counts.into_pyarray(py))?,
            Column::Measures(measures) => table.set_item(name, measures.into_pyarray(py))?,
            _ => return Err(PyTypeError::new_err(format!("column {name} has no NumPy type"))),
        }
    }
    Ok(table)
}
