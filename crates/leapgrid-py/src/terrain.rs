//! The map behind `leapgrid.Terrain`: making one, asking it questions, and taking it apart.

use leapgrid::{Cone, Kind, Metric, memory};
use leapgrid_io::study::{GapWidth, Query, Study};
use leapgrid_io::{Dialect, Length, Map, Transform};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{self, Any, Packed, Planes, terrain};
use crate::ask::{self, Term};
use crate::game_loop;
use crate::picture::Picture;
use crate::reply::Reply;
use crate::results::{Cells, Lengths, Pair, exception, lengths, warn};
use crate::worker::{self, Threads};

type Words<'py> = Bound<'py, PyArray1<u64>>;
/// A cell size with its unit, a transform in GDAL's order, and a coordinate system.
type Placement = (Option<String>, Option<[f64; 6]>, Option<String>);

#[pyclass(frozen)]
pub struct Terrain(pub Study);

fn cell_size(text: Option<String>) -> PyResult<Option<Length>> {
    text.map(|text| text.parse()).transpose().map_err(exception)
}

#[pymethods]
impl Terrain {
    /// The terrain that a reply to the question `terrain` holds.
    #[staticmethod]
    fn of(reply: &Reply) -> PyResult<Self> {
        reply.answer::<Study>().cloned().map(Self)
    }

    #[new]
    #[pyo3(signature = (planes, unguarded, placement, nodata, body = (1, 1)))]
    fn new(
        planes: Planes,
        unguarded: Option<Planes>,
        placement: Placement,
        nodata: Option<Packed>,
        body: Pair,
    ) -> PyResult<Self> {
        let (size, transform, crs) = placement;
        let flat = || PyValueError::new_err("transform must be finite, and give the cells an area");
        let transform = transform.map(|six| Transform::new(six).ok_or_else(flat)).transpose()?;
        let mut map = Map::from_terrain(terrain(planes)?);
        if let Some(nodata) = nodata {
            map = map.with_nodata(arguments::mask(nodata)?).map_err(exception)?;
        }
        let map = map.placed(transform, crs.as_deref(), cell_size(size)?).map_err(exception)?;
        let study = Study::restored(map, unguarded.map(terrain).transpose()?).map_err(exception)?;
        Ok(Self(if body == (1, 1) { study } else { study.made_for_body(body.0, body.1) }))
    }

    /// Asks a question of the map in a file, which the terms name.
    #[staticmethod]
    fn ask_file(py: Python, question: &str, terms: Vec<Term>) -> PyResult<Reply> {
        ask::ask(py, None, question, terms, "arrays")
    }

    fn ask(&self, py: Python, question: &str, terms: Vec<Term>, purpose: &str) -> PyResult<Reply> {
        ask::ask(py, Some(&self.0), question, terms, purpose)
    }

    fn route(
        &self,
        ends: (Any, Any),
        range: &Any,
        metric: &str,
        avoid: &Any,
    ) -> PyResult<Option<Cells>> {
        game_loop::route(&self.0, ends, range, metric, avoid, |trip| Cells::of(trip.route()))
    }

    /// The path, its cost and its length.
    fn cost_route(
        &self,
        ends: (Any, Any),
        range: &Any,
        metric: &str,
        avoid: &Any,
    ) -> PyResult<(Option<Cells>, Lengths, Lengths)> {
        game_loop::route(&self.0, ends, range, metric, avoid, |trip| {
            Ok((Cells::of(trip.route())?, lengths(trip.cost()), lengths(trip.length())))
        })
    }

    fn prepare(&self, range: &Any, metric: &str) -> PyResult<bool> {
        game_loop::prepare(&self.0, range, metric)
    }

    /// `cone` is a facing and a field of view, or `None` for all round.
    fn visible<'py>(
        &self,
        eyes: &Any<'py>,
        radius: &Any,
        metric: &str,
        cone: Option<(f64, f64)>,
        is_drawn: bool,
    ) -> PyResult<(Words<'py>, Option<Picture>)> {
        let cone = cone.map_or(Ok(Cone::default()), |(facing, fov)| Cone::new(facing, fov));
        let (words, picture) =
            game_loop::visible(&self.0, eyes, radius, metric, cone.map_err(exception)?, is_drawn)?;
        Ok((words.into_pyarray(eyes.py()), picture))
    }

    fn next_step(
        &self,
        field: &Any,
        cell: &Any,
        range: &Any,
        metric: &str,
    ) -> PyResult<Option<Pair>> {
        game_loop::next_step(&self.0, field, cell, range, metric)
    }

    fn with_cells(&self, cells: &Any, kind: &str) -> PyResult<Self> {
        let kind = match kind {
            "ground" => Kind::Ground,
            "gap" => Kind::Gap,
            "wall" => Kind::Wall,
            _ => return Err(PyValueError::new_err("kind must be 'ground', 'gap' or 'wall'")),
        };
        let cells = arguments::place(self.0.map(), cells, "cells")?;
        self.0.with_cells(&cells, kind).map(Self).map_err(exception)
    }

    fn body(&self) -> Pair {
        self.0.body()
    }

    fn range_for_gap(&self, py: Python, width: &Any) -> PyResult<f64> {
        let query = Query::new().gap_width(arguments::length::<GapWidth>(width)?);
        let reach = self.0.reach(&query).map_err(exception)?;
        warn(py, reach.warnings(), 1).map(|()| reach.range())
    }

    /// What a range, or else a gap width, comes to in cells; how many rows or columns a move can
    /// then span; and any warnings.
    fn reach(
        &self,
        length: &Any,
        is_gap_width: bool,
        metric: &str,
    ) -> PyResult<(f64, usize, Vec<String>)> {
        let query = Query::new().metric(metric.parse().map_err(exception)?);
        let query = match is_gap_width {
            true => query.gap_width(arguments::length::<GapWidth>(length)?),
            false => query.range(arguments::length::<Length>(length)?),
        };
        let reach = self.0.reach(&query).map_err(exception)?;
        let between_edges = usize::from(reach.metric() == Metric::Edge);
        let span = (reach.range() as usize).saturating_add(between_edges);
        let warnings = reach.warnings().iter().map(|each| each.spelled(Dialect::Python).to_owned());
        Ok((reach.range(), span, warnings.collect()))
    }

    fn with_costs(&self, py: Python, costs: &Any) -> PyResult<Self> {
        let costs = arguments::costs(costs, self.shape())?;
        worker::run(py, Threads::Caller, |watch| self.0.watched(watch).with_costs(costs)).map(Self)
    }

    /// The one cost of every cell, if they were given as one.
    fn only_cost(&self) -> Option<f64> {
        let costs = self.0.map().costs().filter(|costs| costs.size().is_none())?;
        Some(costs.span().map_or(f64::INFINITY, |span| span.0))
    }

    fn fill_costs(&self, mut out: PyReadwriteArray1<f64>) -> PyResult<()> {
        let costs = self.0.map().costs();
        let out = out.as_slice_mut()?;
        costs.map_or(Ok(()), |costs| costs.fill_rows(0, out)).map_err(exception)
    }

    fn length(&self, path: PyReadonlyArray1<i64>) -> PyResult<Lengths> {
        let path = arguments::cells(self.0.map(), path.as_slice()?).map_err(exception)?;
        Ok(lengths(Some(self.0.length(&path))))
    }

    /// The terrain without its guards, if it has any.
    fn unguarded(&self, py: Python) -> PyResult<Option<Self>> {
        let twin = worker::run(py, Threads::Pool, |watch| self.0.watched(watch).unguarded())?;
        Ok(twin.map(|twin| Self(Study::new(Map::from_terrain(twin)))))
    }

    /// Issues the warnings of a terrain that has just been made.
    fn warn(&self, py: Python) -> PyResult<()> {
        warn(py, self.0.warnings(), 1)
    }

    fn shape(&self) -> Pair {
        (self.0.map().terrain().rows(), self.0.map().terrain().cols())
    }

    fn words<'py>(&self, py: Python<'py>, of_walls: bool) -> PyResult<Option<Words<'py>>> {
        let terrain = self.0.terrain();
        let mask = if of_walls { terrain.walls() } else { Some(terrain.ground()) };
        let words = mask.map(|mask| memory::copy(mask.words())).transpose().map_err(exception)?;
        Ok(words.map(|words| words.into_pyarray(py)))
    }

    fn nodata<'py>(&self, py: Python<'py>) -> PyResult<Option<Words<'py>>> {
        let words = self.0.map().nodata().map(|mask| memory::copy(mask.words()));
        Ok(words.transpose().map_err(exception)?.map(|words| words.into_pyarray(py)))
    }

    fn cells(&self, place: &Any, name: &str) -> PyResult<Cells> {
        let place = arguments::place(self.0.map(), place, name)?;
        let mut cells = Cells::default();
        cells.extend(place.iter()).map(|()| cells).map_err(exception)
    }

    fn cell_size(&self) -> Option<f64> {
        self.0.cell_size()
    }

    fn transform(&self) -> Option<[f64; 6]> {
        self.0.map().transform().map(Transform::coefficients)
    }

    fn crs(&self) -> Option<String> {
        self.0.map().crs()
    }
}
