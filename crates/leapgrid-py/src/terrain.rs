//! The classes behind `leapgrid.Terrain`.

use std::path::PathBuf;
use std::sync::Arc;

use leapgrid::{Metric, Reach, Rules, Scene};
use leapgrid_io::report::Table;
use leapgrid_io::{Length, Map, PlaceSpec, ReadOptions, Result};
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{self, Packed, Path, exception, pair};
use crate::worker;

type Pair = (usize, usize);

/// A range in cells, and the name of its metric.
type RawReach = (f64, String);

fn metric(name: &str) -> PyResult<Metric> {
    name.parse().map_err(exception)
}

fn reach((range, name): RawReach) -> PyResult<Reach> {
    Reach::new(range, metric(&name)?).map_err(exception)
}

#[pyclass(frozen)]
pub struct Place(leapgrid::Place);

#[pymethods]
impl Place {
    #[staticmethod]
    fn from_cells(numbers: PyReadonlyArray1<usize>) -> PyResult<Self> {
        Ok(Self(convert::cells(numbers)?.into()))
    }

    #[staticmethod]
    fn from_mask(mask: Packed) -> PyResult<Self> {
        Ok(Self(convert::mask(mask)?.into()))
    }
}

#[pyclass(frozen)]
pub struct Guards(leapgrid::Guards);

#[pymethods]
impl Guards {
    #[new]
    fn new(
        place: &Place,
        radius: f64,
        shape: &str,
        by_sight: bool,
        jumped_over: bool,
    ) -> PyResult<Self> {
        let guards = leapgrid::Guards::new().with(&place.0, radius).metric(metric(shape)?);
        Ok(Self(guards.by_sight(by_sight).jumped_over(jumped_over)))
    }
}

#[pyclass(frozen)]
pub struct Terrain {
    terrain: leapgrid::Terrain,
    /// The file that it came from, which makes sense of metres and named places.
    map: Option<Arc<Map>>,
}

impl Terrain {
    fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(leapgrid::Terrain) -> leapgrid::Result<T> + Send,
    ) -> PyResult<T> {
        worker::run(py, |watch| Ok(work(self.terrain.watched(watch))?))
    }

    fn derive(
        &self,
        py: Python,
        work: impl FnOnce(leapgrid::Terrain) -> leapgrid::Result<leapgrid::Terrain> + Send,
    ) -> PyResult<Self> {
        Ok(Self { terrain: self.run(py, work)?, map: self.map.clone() })
    }

    fn on_map<T>(&self, text: &str, look_up: impl FnOnce(&Map) -> Result<T>) -> PyResult<T> {
        let message = || format!("'{text}' has a meaning only on a terrain from leapgrid.read");
        look_up(self.map.as_ref().ok_or_else(|| PyValueError::new_err(message()))?)
            .map_err(exception)
    }
}

#[pymethods]
impl Terrain {
    #[new]
    fn new(ground: Packed, walls: Option<Packed>) -> PyResult<Self> {
        let terrain =
            leapgrid::Terrain::new(convert::mask(ground)?, walls.map(convert::mask).transpose()?);
        Ok(Self { terrain: terrain.map_err(exception)?, map: None })
    }

    /// The terrain and the reader's warnings. `legend` is the ground, gap and wall values.
    #[staticmethod]
    fn read(
        py: Python,
        path: PathBuf,
        legend: [Option<String>; 3],
        band: Option<usize>,
        format: Option<String>,
        cell_size: Option<String>,
        places: Vec<String>,
    ) -> PyResult<(Self, Vec<String>)> {
        let map = worker::run(py, |watch| {
            let [ground, gap, wall] = legend;
            let mut options = ReadOptions::new().watch(watch);
            options = ground.into_iter().fold(options, ReadOptions::ground);
            options = gap.into_iter().fold(options, ReadOptions::gap);
            options = wall.into_iter().fold(options, ReadOptions::wall);
            options = band.into_iter().fold(options, ReadOptions::band);
            if let Some(name) = format {
                options = options.format(name.parse()?);
            }
            if let Some(size) = cell_size {
                options = options.cell_size(size.parse()?);
            }
            for place in places {
                options = options.place(&place.parse()?);
            }
            Map::open(path, &options)
        })?;
        let warnings = map.warnings().iter().map(ToString::to_string).collect();
        Ok((Self { terrain: map.terrain().clone(), map: Some(Arc::new(map)) }, warnings))
    }

    fn shape(&self) -> Pair {
        (self.terrain.rows(), self.terrain.cols())
    }

    fn words<'py>(&self, py: Python<'py>, of_walls: bool) -> Option<Bound<'py, PyArray1<u64>>> {
        let mask = if of_walls { self.terrain.walls()? } else { self.terrain.ground() };
        Some(PyArray1::from_slice(py, mask.words()))
    }

    fn cell_size(&self) -> Option<f64> {
        self.map.as_ref()?.cell_size().ok()
    }

    fn length(&self, text: &str) -> PyResult<f64> {
        match text.parse().map_err(exception)? {
            Length::Cells(cells) => Ok(cells),
            length => self.on_map(text, |map| map.length(length)),
        }
    }

    fn range_warnings(&self, text: &str) -> Vec<String> {
        let Some((map, range)) = self.map.as_ref().zip(text.parse().ok()) else {
            return Vec::new();
        };
        let near_miss = map.length(range).ok().and_then(|cells| map.near_miss_warning(cells));
        map.short_range_warning(range).iter().chain(&near_miss).map(ToString::to_string).collect()
    }

    fn range_for_gap_width(&self, text: &str) -> PyResult<f64> {
        match text.parse().map_err(exception)? {
            Length::Cells(cells) => Ok(Reach::across_gap(cells).map_err(exception)?.range()),
            width => self.on_map(text, |map| map.range_for_gap_width(width)),
        }
    }

    fn place(&self, text: &str) -> PyResult<Place> {
        self.on_map(text, |map| map.place(&text.parse::<PlaceSpec>()?)).map(Place)
    }

    fn guarded(&self, py: Python, guards: &Guards) -> PyResult<Self> {
        self.derive(py, |terrain| terrain.guarded(&guards.0))
    }

    fn with_body_radius(&self, py: Python, radius: f64) -> PyResult<Self> {
        self.derive(py, |terrain| terrain.with_body_radius(radius))
    }

    fn with_min_patch(&self, py: Python, cells: u64) -> PyResult<Self> {
        self.derive(py, |terrain| terrain.with_min_patch(cells))
    }

    fn route<'py>(
        &self,
        py: Python<'py>,
        from: &Place,
        to: &Place,
        raw: RawReach,
    ) -> PyResult<Option<Path<'py>>> {
        let reach = reach(raw)?;
        let route = self.run(py, |terrain| terrain.search(reach).route(&from.0, &to.0))?;
        Ok(route.map(|route| convert::path(py, &route)))
    }

    fn no_route(
        &self,
        py: Python,
        from: &Place,
        to: &Place,
        raw: RawReach,
        unguarded: Option<&Self>,
    ) -> PyResult<Option<(&'static str, Option<Pair>)>> {
        let (reach, unguarded) = (reach(raw)?, unguarded.map(|twin| &twin.terrain));
        let why = self.run(py, |terrain| terrain.no_route(&from.0, &to.0, reach, unguarded))?;
        Ok(why.map(|why| (why.reason().as_str(), why.nearest().map(pair))))
    }

    fn moves<'py>(
        &self,
        py: Python<'py>,
        ends: PyReadonlyArray1<usize>,
        raw: RawReach,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let pairs: Vec<_> =
            convert::cells(ends)?.chunks_exact(2).map(|ends| (ends[0], ends[1])).collect();
        let reach = reach(raw)?;
        let moves = self.run(py, |terrain| terrain.search(reach).batch_moves(&pairs))?;
        Ok(PyArray1::from_iter(
            py,
            moves.into_iter().map(|moves| moves.map_or(-1, |moves| moves as i64)),
        ))
    }

    fn field(
        &self,
        py: Python,
        from: &Place,
        raw: RawReach,
        max_moves: Option<usize>,
        mut out: PyReadwriteArray1<i32>,
    ) -> PyResult<()> {
        let (reach, out) = (reach(raw)?, out.as_slice_mut()?);
        self.run(py, |terrain| terrain.search(reach).field(&from.0, max_moves)?.fill_rows(0, out))
    }

    fn regions(
        &self,
        py: Python,
        raw: RawReach,
        mut out: PyReadwriteArray1<i32>,
    ) -> PyResult<usize> {
        let (reach, out) = (reach(raw)?, out.as_slice_mut()?);
        self.run(py, |terrain| {
            let regions = terrain.search(reach).regions()?;
            regions.fill_rows(0, out).map(|()| regions.count())
        })
    }

    fn region_table<'py>(&self, py: Python<'py>, raw: RawReach) -> PyResult<Bound<'py, PyDict>> {
        let (reach, size) = (reach(raw)?, self.cell_size());
        let table = |terrain: leapgrid::Terrain| {
            Ok(Table::regions(&terrain.search(reach).regions()?, size).into_columns())
        };
        convert::table(py, self.run(py, table)?)
    }

    fn gaps<'py>(&self, py: Python<'py>, range: f64) -> PyResult<Bound<'py, PyDict>> {
        let links = self.run(py, |terrain| terrain.patches()?.gaps(range))?;
        convert::table(py, Table::gaps(&links, self.cell_size()).into_columns())
    }

    fn nearest<'py>(&self, py: Python<'py>, range: Option<f64>) -> PyResult<Bound<'py, PyDict>> {
        let links = self.run(py, |terrain| terrain.patches()?.nearest(range))?;
        convert::table(py, Table::nearest(&links, self.cell_size()).into_columns())
    }

    fn sweep<'py>(&self, py: Python<'py>, range: f64) -> PyResult<Bound<'py, PyDict>> {
        let steps = self.run(py, |terrain| terrain.patches()?.sweep(range))?;
        convert::table(py, Table::sweep(&steps, self.cell_size()).into_columns())
    }

    #[expect(clippy::type_complexity, reason = "the Python half names the parts")]
    fn min_range<'py>(
        &self,
        py: Python<'py>,
        from: &Place,
        to: &Place,
        measure: &str,
        max_moves: Option<usize>,
    ) -> PyResult<Option<(f64, Path<'py>, Option<(Pair, Pair)>)>> {
        let metric = metric(measure)?;
        let least = self.run(py, |terrain| terrain.min_range(&from.0, &to.0, metric, max_moves))?;
        Ok(least.map(|least| {
            let jump = least.critical_jump().map(|(from, to)| (pair(from), pair(to)));
            (least.range(), convert::path(py, least.route()), jump)
        }))
    }

    fn min_guard<'py>(
        &self,
        py: Python<'py>,
        from: &Place,
        to: &Place,
        raw: RawReach,
        guards: &Guards,
        after_guards: (f64, u64),
    ) -> PyResult<(Option<f64>, Option<Path<'py>>, Option<&'static str>)> {
        let (body_radius, min_patch) = after_guards;
        let rules =
            Rules::new().guards(guards.0.clone()).body_radius(body_radius).min_patch(min_patch);
        let reach = reach(raw)?;
        let least =
            self.run(py, |terrain| Scene::new(terrain, rules)?.min_guard(&from.0, &to.0, reach))?;
        let path = least.route().map(|route| convert::path(py, route));
        Ok((least.radius(), path, least.reason().map(|reason| reason.as_str())))
    }
}
