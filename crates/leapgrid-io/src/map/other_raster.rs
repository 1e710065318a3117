//! Reads a second raster as a place on a map, and resamples it if its grid differs.

use std::path::{Path, PathBuf};

use leapgrid::{Mask, Place, memory};

use super::features::no_system;
use super::loaded::Map;
use crate::formats::{self, Decoded};
use crate::geo::{Frame, GRID_TOLERANCE, Georef, Transform};
use crate::layers::{BitSink, Classified, FIRST_PLACE, GROUND, NODATA, Warp};
use crate::settings::{PlaceSpec, ReadOptions};
use crate::wording::listing;
use crate::{Error, ErrorKind, Result};

/// A place, with the files that were read for it.
pub(super) struct RasterPlace {
    pub place: Place,
    pub files: Vec<PathBuf>,
}

impl Map {
    /// The cells that hold `values`, or else those that are neither 0 nor nodata.
    pub(super) fn raster_place(&self, path: &Path, values: Option<&str>) -> Result<RasterPlace> {
        let is_table = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
        self.read_raster_place(path, values).map_err(|error| match error.io_kind() {
            None if is_table => error.noted("for points, name the columns x,y or lon,lat"),
            _ => error,
        })
    }

    fn read_raster_place(&self, path: &Path, values: Option<&str>) -> Result<RasterPlace> {
        let options = ReadOptions::new().keep_nodata(values.is_none());
        let options = options.place(&PlaceSpec::Values(values.unwrap_or("0").to_owned()));
        let Decoded { cells: mut grid, georef, files, mut warnings, .. } =
            formats::decode_file(&*self.storage, path, &self.watch, &BitSink(&options))?;
        let (rows, cols) = (grid.planes.rows, grid.planes.cols);
        let mut place = || {
            let named = grid.planes.take(FIRST_PLACE)?;
            let cells = match values {
                Some(_) => named,
                None if grid.has_symbols => grid.planes.take(GROUND)?,
                None => all_but(&mut grid, named)?,
            };
            let Some(cells) = cells else { return Err(self.no_such_cell(path, values)?) };
            let Some(frame) = self.frame_of_other(rows, cols, &georef)? else { return Ok(cells) };
            let own = self.frame_or_cells()?;
            let shift = own.shift_warning(frame.crs.as_deref())?;
            warnings.extend(shift.map(|warning| warning.in_file(path.display())));
            let cells =
                Warp::new(&frame, &own, &self.watch)?.planes(&[(Some(&cells), false)])?.pop();
            cells.filter(|cells| !cells.is_empty()).ok_or_else(|| off_the_map(&frame, &own))
        };
        let place = place().map_err(|error| error.in_file(path.display()))?.into();
        self.file_warnings.keep(path, values, warnings);
        Ok(RasterPlace { place, files })
    }

    fn no_such_cell(&self, path: &Path, values: Option<&str>) -> Result<Error> {
        let counting = ReadOptions::new().count_values(usize::from(u8::MAX));
        let present = formats::decode_file(&*self.storage, path, &self.watch, &BitSink(&counting))?
            .cells
            .values;
        Ok(Error::invalid(format!(
            "no cell holds {}; the values are {}",
            values.unwrap_or("anything but 0 or nodata"),
            listing(present.iter().map(|entry| &entry.value))
        )))
    }

    /// The frame to resample a raster from, or `None` if its cells are the map's.
    pub(super) fn frame_of_other(
        &self,
        rows: usize,
        cols: usize,
        other: &Georef,
    ) -> Result<Option<Frame>> {
        // A raster on the map's own grid needs no conversion, so an unsupported CRS is no error
        // here.
        let own = self.frame_or_cells().unwrap_or_else(|_| self.own_frame());
        let is_on = |frame: &Frame, epsg: Option<u32>| {
            let differ = match other.epsg().zip(epsg) {
                Some((theirs, ours)) => theirs != ours,
                None => other.crs().is_some_and(|theirs| lies_elsewhere(&theirs, frame)),
            };
            let theirs = other.transform.filter(|_| self.transform().is_some());
            (rows, cols) == (frame.rows, frame.cols)
                && theirs.is_none_or(|theirs| !differ && is_aligned(theirs, frame))
        };
        match &self.stored {
            Some(stored) if is_on(&stored.frame, stored.epsg) => {
                return Ok(Some(stored.frame.clone()));
            }
            _ if is_on(&own, self.epsg()) => return Ok(None),
            _ => {}
        }
        let (Some(theirs), Some(ours)) = (other.frame(rows, cols)?, self.frame()?) else {
            let file = self.stored.as_ref().map_or(&own, |stored| &stored.frame);
            return Err(Error::invalid(format!(
                "it has {rows} rows and {cols} columns, and the map {} and {}; to be laid over each \
                 other, both need coordinates",
                file.rows, file.cols
            )));
        };
        match (&theirs.crs, &ours.crs) {
            (Some(_), None) => Err(no_system()),
            (None, Some(_)) => Err(Error::invalid(
                "it lies on another grid than the map, and names no coordinate system; give it a .prj",
            )),
            _ => Ok(Some(theirs)),
        }
    }
}

pub(super) fn off_the_map(raster: &Frame, map: &Frame) -> Error {
    let seen = map.locator(raster.crs.as_deref()).map(|locator| locator.sample_extent().0);
    let seen = seen.ok().filter(|extent| !extent.is_empty());
    let map = seen.map_or(String::new(), |extent| format!(", and on the map {extent}"));
    let message = format!("its cells are all off the map: in the file {}{map}", raster.extent());
    Error::new(ErrorKind::OffMap, message)
}

/// Whether the frame's coordinates name other places in `crs`, as far as that can be computed.
fn lies_elsewhere(crs: &str, frame: &Frame) -> bool {
    frame.locator(Some(crs)).is_ok_and(|locator| {
        frame.corners().into_iter().chain([frame.middle()]).any(|[col, row]| {
            let found = locator.locate(frame.point([col, row]));
            found.is_some_and(|found| (found[0] - col).hypot(found[1] - row) > 0.5)
        })
    })
}

fn is_aligned(theirs: Transform, frame: &Frame) -> bool {
    frame.corners().into_iter().all(|[col, row]| {
        let (x, y) = theirs.apply(col, row);
        let found = frame.transform.invert(x, y);
        (found.0 - col).hypot(found.1 - row) <= GRID_TOLERANCE
    })
}

/// The cells that are neither nodata nor `zeros`, if there are any.
fn all_but(grid: &mut Classified, zeros: Option<Mask>) -> Result<Option<Mask>> {
    let (rows, cols) = (grid.planes.rows, grid.planes.cols);
    let mut words = memory::collect((0..rows * cols.div_ceil(64)).map(|_| u64::MAX))?;
    for unwanted in [zeros, grid.planes.take(NODATA)?].iter().flatten() {
        formats::bits::remove(&mut words, unwanted.words());
    }
    Ok(Some(Mask::from_words(rows, cols, words)?).filter(|cells| !cells.is_empty()))
}
