//! The regions of one block of a larger map, for `leapgrid.dask`. All work is on the calling
//! thread, since Dask runs one task on each core.

use std::ops::Range;

use leapgrid::{Cell, Kind, Mask, Reach, Regions, Terrain, memory};
use numpy::ndarray::Array2;
use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2,
};
use pyo3::prelude::*;

use crate::arguments::{self, Packed, Planes};
use crate::results::exception;
use crate::worker::{self, Threads};

#[pyclass(frozen)]
pub struct Parts {
    terrain: Terrain,
    regions: Regions,
}

#[pymethods]
impl Parts {
    #[new]
    fn new(py: Python, planes: Planes, range: f64, metric: &str) -> PyResult<Self> {
        let terrain = arguments::terrain(planes)?;
        let reach = metric.parse().and_then(|metric| Reach::new(range, metric));
        let reach = reach.map_err(exception)?;
        let regions = worker::run(py, Threads::Caller, |watch| {
            Ok(terrain.watched(watch).search(reach).regions()?)
        })?;
        Ok(Self { terrain, regions })
    }

    /// A row of `min_row, min_col, max_row, max_col, cells` for each part.
    fn table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let rows = self.regions.iter().map(|part| {
            let [first, last] = [part.top_left(), part.bottom_right()];
            let cells = part.cells() as i64;
            [first.row as i64, first.col as i64, last.row as i64, last.col as i64, cells]
        });
        Ok(Array2::from(memory::collect(rows).map_err(exception)?).into_pyarray(py))
    }

    /// Fills `out` with the cells from `top` and `left` on: a part's label, 0 for gap, or -1 for
    /// wall.
    fn fill_window(&self, py: Python, top: usize, left: usize, mut out: PyReadwriteArray2<i32>) {
        let mut out = out.as_array_mut();
        py.detach(|| {
            for ((row, col), slot) in out.indexed_iter_mut() {
                let cell = Cell::new(top + row, left + col);
                *slot = match self.terrain.kind(cell) {
                    Some(Kind::Ground) => self.label(cell),
                    Some(Kind::Gap) | None => 0,
                    Some(Kind::Wall) => -1,
                };
            }
        });
    }

    /// The label of the first cell of each run of ground, in reading order.
    fn run_labels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let labels = py.detach(|| {
            let firsts = runs(self.terrain.ground()).map(|(row, cols)| Cell::new(row, cols.start));
            memory::collect(firsts.map(|cell| self.label(cell)))
        });
        Ok(labels.map_err(exception)?.into_pyarray(py))
    }
}

impl Parts {
    fn label(&self, cell: Cell) -> i32 {
        self.regions.label(cell).map_or(0, |label| label as i32)
    }
}

/// Fills each run of `ground` with its number. `out` has all the cells, row by row.
#[pyfunction]
pub fn fill_runs(
    py: Python,
    ground: Packed,
    numbers: PyReadonlyArray1<i32>,
    mut out: PyReadwriteArray1<i32>,
) -> PyResult<()> {
    let ground = arguments::mask(ground)?;
    let numbers = numbers.as_slice()?;
    let out = out.as_slice_mut()?;
    py.detach(|| {
        for ((row, cols), &number) in runs(&ground).zip(numbers) {
            out[row * ground.cols()..][cols].fill(number);
        }
    });
    Ok(())
}

/// The row and columns of each unbroken run of cells along a row, in reading order.
fn runs(mask: &Mask) -> impl Iterator<Item = (usize, Range<usize>)> {
    let cols = mask.cols();
    mask.words().chunks(cols.div_ceil(64)).enumerate().flat_map(move |(row, words)| {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = next_bit(words, end, true)?;
            end = next_bit(words, start, false).unwrap_or(cols);
            Some((row, start..end))
        })
    })
}

/// The first position from `from` on whose bit is `wanted`.
fn next_bit(words: &[u64], from: usize, wanted: bool) -> Option<usize> {
    let flip = if wanted { 0 } else { u64::MAX };
    let mut index = from / 64;
    let mut word = (words.get(index)? ^ flip) & (u64::MAX << (from % 64));
    while word == 0 {
        index += 1;
        word = words.get(index)? ^ flip;
    }
    Some(64 * index + word.trailing_zeros() as usize)
}
