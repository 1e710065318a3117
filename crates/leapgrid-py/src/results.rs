//! From leapgrid's answers and errors to NumPy's arrays and Python's exceptions.

use std::ffi::CString;

use leapgrid::{Cell, Route, memory};
use leapgrid_io::report::Column;
use leapgrid_io::{Dialect, Distance, Error, ErrorKind, Result, Warning};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub fn exception(error: impl Into<Error>) -> PyErr {
    exception_spelled(&error.into(), Dialect::Python)
}

pub fn exception_spelled(error: &Error, dialect: Dialect) -> PyErr {
    raise(error, error.spelled(dialect))
}

/// The exception for an error in the argument called `name`.
pub fn exception_in(name: &str, error: Error) -> PyErr {
    raise(&error, format!("{name}: {}", error.spelled(Dialect::Python)))
}

fn raise(error: &Error, message: String) -> PyErr {
    match (error.kind(), error.io_kind()) {
        (ErrorKind::OffMap, _) => PyIndexError::new_err(message),
        (ErrorKind::OutOfMemory, _) => PyMemoryError::new_err(message),
        (_, Some(kind)) => std::io::Error::new(kind, message).into(),
        _ => PyValueError::new_err(message),
    }
}

/// Issues warnings against the code that is `depth` calls above the Python half's own.
pub fn warn(py: Python, warnings: &[Warning], depth: i32) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| {
        let message = CString::new(warning.spelled(Dialect::Python))?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1 + depth)
    })
}

pub type Pair = (usize, usize);

/// In cells and in metres.
pub type Lengths = (Option<f64>, Option<f64>);

pub fn lengths(distance: Option<Distance>) -> Lengths {
    (distance.map(Distance::cells), distance.and_then(Distance::metres))
}

/// Cells on their way to being an array of shape `(n, 2)`.
#[derive(Default)]
pub struct Cells(Vec<i64>);

impl Cells {
    pub fn of(route: Option<&Route>) -> Result<Option<Self>> {
        let Some(route) = route else { return Ok(None) };
        let mut cells = Self::default();
        cells.extend(route.path().iter().copied()).map(|()| Some(cells))
    }

    pub fn extend(&mut self, cells: impl Iterator<Item = Cell>) -> Result<()> {
        memory::reserve(&mut self.0, 2 * cells.size_hint().0)?;
        let mut numbers = cells.flat_map(|cell| [cell.row, cell.col]);
        Ok(numbers.try_for_each(|number| memory::push(&mut self.0, number as i64))?)
    }

    pub fn len(&self) -> usize {
        self.0.len() / 2
    }
}

impl<'py> IntoPyObject<'py> for Cells {
    type Target = PyArray2<i64>;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let array = Array2::from_shape_vec((self.len(), 2), self.0);
        Ok(array.expect("a cell is two numbers").into_pyarray(py))
    }
}

/// A table on its way to being a dict of arrays.
pub struct Columns(pub Vec<(&'static str, Column)>);

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let table = PyDict::new(py);
        for (name, column) in self.0 {
            match column {
                Column::Counts(counts) => table.set_item(name, counts.into_pyarray(py))?,
                Column::Measures(measures) => table.set_item(name, measures.into_pyarray(py))?,
                Column::Texts(texts) => {
                    let array = py.import("numpy")?.getattr("array")?;
                    table.set_item(name, array.call1((texts, "str"))?)?
                }
                _ => return Err(PyTypeError::new_err(format!("column {name} has no NumPy type"))),
            }
        }
        Ok(table)
    }
}
