//! A georeferenced grid ([`Frame`]), and the conversion of points in any CRS to its columns and
//! rows ([`Locator`]).

use super::crs::Conversion;
use super::ellipsoid::{Point, near_longitude};
use super::epsg::Unit;
use super::transform::Transform;
use super::wkt;
use crate::{Result, Warning};

/// A frame's extent in another CRS is sampled on a lattice with this many steps along each side.
const EXTENT_STEPS: usize = 64;

/// How far, in cells, a raster's corners may lie from those of a grid for it to be on that grid.
pub(crate) const GRID_TOLERANCE: f64 = 0.01;

/// A grid's size, geotransform and CRS.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub rows: usize,
    pub cols: usize,
    pub transform: Transform,
    pub crs: Option<String>,
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub least: Point,
    pub most: Point,
}

impl Extent {
    pub const EMPTY: Self = Self { least: [f64::INFINITY; 2], most: [f64::NEG_INFINITY; 2] };

    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::with)
    }

    pub fn with(self, [x, y]: Point) -> Self {
        let (least, most) = (self.least, self.most);
        Self { least: [least[0].min(x), least[1].min(y)], most: [most[0].max(x), most[1].max(y)] }
    }

    pub fn is_empty(self) -> bool {
        self.least[0] > self.most[0]
    }

    pub fn longer_side(self) -> f64 {
        (self.most[0] - self.least[0]).max(self.most[1] - self.least[1])
    }

    pub fn meets(self, other: Self) -> bool {
        (0..2).all(|axis| {
            self.least[axis] <= other.most[axis] && other.least[axis] <= self.most[axis]
        })
    }
}

impl std::fmt::Display for Extent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [[left, bottom], [right, top]] =
            [self.least, self.most].map(|point| point.map(|n| (n * 1e6).round() / 1e6));
        write!(f, "x runs {left} to {right} and y {bottom} to {top}")
    }
}

impl Frame {
    /// The frame's own coordinates of a column and a row.
    pub fn point(&self, [col, row]: Point) -> Point {
        self.transform.apply(col, row).into()
    }

    pub fn middle(&self) -> Point {
        [self.cols as f64 / 2.0, self.rows as f64 / 2.0]
    }

    pub fn corners(&self) -> [Point; 4] {
        let (cols, rows) = (self.cols as f64, self.rows as f64);
        [[0.0, 0.0], [cols, 0.0], [0.0, rows], [cols, rows]]
    }

    /// The extent in its own coordinates.
    pub fn extent(&self) -> Extent {
        Extent::of(self.corners().map(|corner| self.point(corner)))
    }

    /// A locator for points in `crs`. If either that or the frame's CRS is missing, the two are
    /// taken to be the same.
    pub fn locator(&self, crs: Option<&str>) -> Result<Locator<'_>> {
        Ok(self.locator_by(self.conversion_from(crs)?))
    }

    /// A locator for the points of another frame, with the datum shift that suits that frame.
    pub fn locator_for(&self, other: &Self) -> Result<Locator<'_>> {
        Ok(self.locator_by(other.conversion_from(self.crs.as_deref())?.reversed()))
    }

    fn conversion_from(&self, crs: Option<&str>) -> Result<Conversion> {
        let Some((theirs, ours)) = crs.zip(self.crs.as_deref()) else {
            return Ok(Conversion::default());
        };
        let samples = [0.5, 0.0, 1.0].map(|down| {
            let row = down * self.rows as f64;
            [0.5, 0.0, 1.0].map(|across| self.point([across * self.cols as f64, row]))
        });
        Conversion::new(theirs, ours, samples.as_flattened())
    }

    fn locator_by(&self, conversion: Conversion) -> Locator<'_> {
        let is_in_degrees = self.crs.as_deref().is_some_and(is_geographic);
        let middle = is_in_degrees.then(|| self.point(self.middle())[0]);
        Locator { frame: self, conversion, middle }
    }

    /// The warning that converting points in `crs` to this frame, or back, comes with.
    pub fn shift_warning(&self, crs: Option<&str>) -> Result<Option<Warning>> {
        Ok(self.conversion_from(crs)?.warning())
    }
}

pub(crate) fn is_geographic(crs: &str) -> bool {
    wkt::describe(crs).unit == Some(Unit::Degrees)
}

/// Converts between another system's points and a frame's columns and rows.
pub(crate) struct Locator<'a> {
    pub frame: &'a Frame,
    conversion: Conversion,
    /// The longitude of the middle of a frame in degrees, which may run from 0 to 360.
    middle: Option<f64>,
}

impl Locator<'_> {
    pub fn converts(&self) -> bool {
        !self.conversion.changes_nothing()
    }

    /// Gives the likely error, if the conversion rests on an uncertain datum shift.
    pub fn warning(&self) -> Option<Warning> {
        self.conversion.warning()
    }

    /// The column and row of a point.
    pub fn locate(&self, point: Point) -> Option<Point> {
        let [x, y] = self.conversion.forward(point)?;
        let x = self.middle.map_or(x, |middle| near_longitude(x, middle));
        Some(self.frame.transform.invert(x, y).into())
    }

    /// As [`locate`](Self::locate), but adds `turns` times 360° to the longitude and does not wrap
    /// it. That keeps a shape in one piece across the antimeridian.
    pub fn locate_turned(&self, point: Point, turns: f64) -> Option<Point> {
        let [x, y] = self.conversion.forward(point)?;
        Some(self.frame.transform.invert(x + 360.0 * turns, y).into())
    }

    /// The multiples of 360° that can bring a longitude from -180 to 180 onto the frame.
    pub fn turns(&self) -> impl Iterator<Item = f64> + use<> {
        let extent = self.frame.extent();
        let wraps = self.middle.is_some();
        let beyond = [(extent.least[0] < -180.0, -1.0), (extent.most[0] > 180.0, 1.0)];
        let beyond = beyond.into_iter().filter(move |side| wraps && side.0).map(|side| side.1);
        [0.0].into_iter().chain(beyond)
    }

    /// As [`point`](Self::point), without the round trip that detects a position off the earth.
    pub fn unchecked_point(&self, cell: Point) -> Option<Point> {
        self.conversion.backward(self.frame.point(cell))
    }

    /// The point at a column and row, or `None` where the frame or the system is off the earth.
    pub fn point(&self, cell: Point) -> Option<Point> {
        let own = self.frame.point(cell);
        let point = self.unchecked_point(cell)?;
        if !self.converts() {
            return Some(point);
        }
        // Outside its domain a projection more often gives a wrong point than an error, so check
        // that the point converts back.
        let [x, y] = self.conversion.forward(point)?;
        let x = self.middle.map_or(x, |_| near_longitude(x, own[0]));
        let (col, row) = self.frame.transform.invert(x, y);
        let is_pole = self.middle.is_some() && own[1].abs() == 90.0;
        (is_pole || (col - cell[0]).hypot(row - cell[1]) < 0.5).then_some(point)
    }

    /// The frame's extent in the other CRS, and whether every sampled point could be converted.
    pub fn sample_extent(&self) -> (Extent, bool) {
        let steps =
            |side: usize| (0..=EXTENT_STEPS).map(move |n| (n * side) as f64 / EXTENT_STEPS as f64);
        let (rows, cols) = (self.frame.rows, self.frame.cols);
        let cells = steps(rows).flat_map(|row| steps(cols).map(move |col| [col, row]));
        let mut is_whole = true;
        let points =
            cells.map(|cell| self.point(cell)).inspect(|point| is_whole &= point.is_some());
        (Extent::of(points.flatten()), is_whole)
    }
}
