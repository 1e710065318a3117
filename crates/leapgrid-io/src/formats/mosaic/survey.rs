//! Reads the tiles' headers, checks that the tiles share one grid, and finds its extent.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use leapgrid::{Mask, memory};
use rayon::prelude::*;

use super::blocks::Window;
use super::tile::{DecodeFile, Tile, name_of, not_numbers};
use crate::formats::sample::{Number, Sample};
use crate::formats::sample_type::SampleType;
use crate::formats::sink::{DecodeSymbols, Decoded, Erased, Meaning, Raster, Sink, Symbols};
use crate::geo::{Frame, GRID_TOLERANCE, Georef, Transform};
use crate::wording::{Dialect, excerpt, rounded};
use crate::{Error, Result};

/// Tiles are joined across 180° if the map then has at most this share of its width.
const MUCH_NARROWER: f64 = 2.0 / 3.0;

/// The tiles of a folder, placed on their common grid.
pub(super) struct Survey {
    pub rows: usize,
    pub cols: usize,
    /// From left to right.
    pub tiles: Vec<Tile>,
    pub colours: Colours,
    pub metadata: Decoded,
}

/// A [`Meaning`] that owns its palette.
#[derive(PartialEq)]
pub(super) enum Colours {
    None,
    Palette(Vec<u32>),
    Direct,
}

impl Colours {
    pub fn meaning(&self) -> Meaning<'_> {
        match self {
            Self::None => Meaning::Numbers,
            Self::Palette(palette) => Meaning::Indexed(palette),
            Self::Direct => Meaning::Colours,
        }
    }
}

/// What a file says of its cells.
struct Header {
    rows: usize,
    cols: usize,
    strip_rows: usize,
    sample_type: SampleType,
    nodata: Option<Number>,
    colours: Colours,
}

struct HeaderSink;

impl Sink for HeaderSink {
    type Output = Header;

    fn take_numbers<T: Sample>(&self, raster: Raster<'_, T>) -> Result<Header> {
        let colours = match raster.meaning {
            Meaning::Numbers | Meaning::Occupancy => Colours::None,
            Meaning::Indexed(palette) => Colours::Palette(memory::copy(palette)?),
            Meaning::Colours => Colours::Direct,
        };
        let Raster { cols, nodata, .. } = raster;
        let (rows, strip_rows) = raster.rows.count()?;
        Ok(Header { rows, cols, strip_rows, sample_type: SampleType::of::<T>(), nodata, colours })
    }

    fn take_symbols(&self, _: Symbols, _: DecodeSymbols<'_>) -> Result<Header> {
        Err(not_numbers())
    }
}

/// A tile that has been opened.
struct Opened<'a> {
    path: &'a Path,
    header: Header,
    /// Without its coordinate system.
    frame: Frame,
    metadata: Decoded,
}

/// A tile on the grid of the first one.
struct Placed {
    /// Its window is yet to be moved from the origin.
    tile: Tile,
    /// Its first row and column, counted from those of the first tile.
    corner: [f64; 2],
    transform: Transform,
    /// Without its georeferencing.
    metadata: Decoded,
}

/// Surveys one or more tiles.
pub(super) fn survey(paths: &[PathBuf], decode: &DecodeFile<'_>) -> Result<Survey> {
    let first = Opened::new(&paths[0], decode)?;
    memory::room_for(paths.len() * 2 * size_of::<Placed>())?;
    let outcomes: Vec<_> =
        paths.par_iter().map(|path| Opened::new(path, decode)?.place(&first)).collect();
    // The fault that is reported is that of the first tile by name, whatever the threads did.
    let mut placed = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
    if first.metadata.georef.is_in_degrees() && !first.frame.transform.is_rotated() {
        join_across_antimeridian(&mut placed)?;
    }
    let (rows, cols) = move_to_origin(&mut placed)?;

    let mut georef = first.metadata.georef;
    georef.transform = transform_of(&placed);
    let mut metadata = Decoded { georef, bands: first.metadata.bands, ..Decoded::default() };
    let mut tiles = Vec::new();
    let mut messages = HashSet::new();
    for Placed { tile, metadata: own, .. } in placed {
        metadata.bands = metadata.bands.min(own.bands);
        for file in [tile.path.clone()].into_iter().chain(own.files) {
            memory::push(&mut metadata.files, file)?;
        }
        // Tiles are made alike, so a warning is given only for the first that has it.
        for warning in own.warnings {
            if messages.insert(warning.spelled(Dialect::Command).to_owned()) {
                memory::push(&mut metadata.warnings, warning.in_file(tile.name()))?;
            }
        }
        memory::push(&mut tiles, tile)?;
    }
    tiles.sort_by_key(|tile| tile.window.cols.start);
    Ok(Survey { rows, cols, tiles, colours: first.header.colours, metadata })
}

impl<'a> Opened<'a> {
    fn new(path: &'a Path, decode: &DecodeFile<'_>) -> Result<Self> {
        let sink = Erased { sink: &HeaderSink, output: Cell::new(None) };
        let metadata = decode(path, &sink)?;
        let header = sink.into_output();
        let Some(transform) = metadata.georef.transform else {
            let message = "this has no coordinates, so it has no place among the folder's \
                rasters; give it a world file, or move it out of the folder";
            return Err(Error::invalid(message).in_file(path.display()));
        };
        let frame = Frame { rows: header.rows, cols: header.cols, transform, crs: None };
        Ok(Self { path, header, frame, metadata })
    }

    fn place(self, first: &Opened<'_>) -> Result<Placed> {
        let differ = |how: String| {
            let [first, second] = [first.path, self.path].map(name_of);
            Error::invalid(format!("{first} and {second} differ in {how}"))
        };
        let differ_in_grid = |how| differ(how).noted("put them on one grid with gdalwarp");
        let systems = [first, &self].map(|tile| &tile.metadata.georef);
        if !systems[0].has_system_of(systems[1]) {
            let [first_name, second_name] = systems.map(system_name);
            let how = format!("coordinate system: {first_name} and {second_name}");
            let has_none =
                |tile: &&Opened<'_>| matches!(tile.metadata.georef.known_crs(), Ok(None));
            return Err(match [first, &self].into_iter().find(has_none) {
                Some(tile) => differ(how).noted(&format!(
                    "assign {} its system with gdal_edit -a_srs, or add its .prj",
                    name_of(tile.path)
                )),
                None => differ_in_grid(how),
            });
        }
        if self.header.colours != first.header.colours {
            return Err(differ("their palettes or depths, so that values are not alike".into()));
        }

        // How far each corner of this tile lies from the same row and column of the first one.
        let shifts = self.frame.corners().map(|[col, row]| {
            let [x, y] = self.frame.point([col, row]);
            let (first_col, first_row) = first.frame.transform.invert(x, y);
            [first_row - row, first_col - col]
        });
        let is_near = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]) <= GRID_TOLERANCE;
        if !shifts.iter().all(|&shift| is_near(shift, shifts[0])) {
            let [first, second] = [first, &self].map(|tile| cell_shape(tile.frame.transform));
            return Err(differ_in_grid(format!("cell size or direction: {first} and {second}")));
        }
        let corner = shifts[0].map(f64::round);
        if !is_near(shifts[0], corner) {
            let [rows, cols] = [0, 1].map(|axis| rounded((shifts[0][axis] - corner[axis]).abs()));
            return Err(differ_in_grid(format!(
                "alignment: their cells are offset by {rows} of a row and {cols} of a column"
            )));
        }

        let Header { rows, cols, strip_rows, sample_type, nodata, .. } = self.header;
        // A mask is decoded whole each time that its file is opened.
        let strip_rows = if self.metadata.has_mask { rows } else { strip_rows.min(rows) };
        let window = Window { rows: 0..rows, cols: 0..cols };
        Ok(Placed {
            tile: Tile { path: self.path.to_owned(), window, sample_type, nodata, strip_rows },
            corner,
            transform: self.frame.transform,
            metadata: Decoded { georef: Georef::default(), ..self.metadata },
        })
    }
}

fn system_name(georef: &Georef) -> String {
    match georef.known_crs() {
        Ok(Some(crs)) => excerpt(&crs),
        Ok(None) => "none".into(),
        Err(_) => "one that is not known".into(),
    }
}

/// A cell's steps in x and y, with their signs.
fn cell_shape(transform: Transform) -> String {
    let [_, x_by_col, x_by_row, _, y_by_col, y_by_row] = transform.coefficients();
    let rotation = format!(" rotated by {x_by_row} and {y_by_col}");
    format!("{x_by_col} by {y_by_row}{}", if transform.is_rotated() { &rotation } else { "" })
}

/// The tile for which `key` is least.
fn least(placed: &[Placed], key: impl Fn(&Placed) -> f64) -> &Placed {
    placed.iter().min_by(|a, b| key(a).total_cmp(&key(b))).expect("a mosaic has a tile")
}

/// Moves the tiles west of the widest gap in longitude a whole turn east, if the map is then much
/// narrower. So 179° to 180° and -180° to -179° become 179° to 181°.
fn join_across_antimeridian(placed: &mut [Placed]) -> Result<()> {
    let longitudes = |each: &Placed| {
        let cols = each.tile.window.cols.len() as f64;
        let [start, end] = [0.0, cols].map(|col| each.transform.apply(col, 0.0).0);
        start.min(end)..start.max(end)
    };
    let mut spans = memory::collect(placed.iter().map(longitudes))?;
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut east = spans[0].end;
    let mut gap = east..east;
    for span in &spans {
        if span.start - east > gap.end - gap.start {
            gap = east..span.start;
        }
        east = east.max(span.end);
    }
    let west = spans[0].start;
    let joined_width = east.max(gap.start + 360.0) - gap.end.min(west + 360.0);
    if gap.is_empty() || joined_width > MUCH_NARROWER * (east - west) {
        return Ok(());
    }

    let turn_cols = 360.0 / placed[0].transform.coefficients()[1];
    if (turn_cols - turn_cols.round()).abs() > GRID_TOLERANCE {
        let [first, last] =
            [1.0, -1.0].map(|sign| least(placed, |each| sign * longitudes(each).start).tile.name());
        return Err(Error::invalid(format!(
            "{first} and {last} lie on either side of 180°, and cannot be joined there, since \
             360° is not a whole number of their cells; put them on one grid with gdalwarp, in a \
             projected system"
        )));
    }
    for each in placed.iter_mut().filter(|each| longitudes(each).start < gap.end) {
        let mut coefficients = each.transform.coefficients();
        coefficients[0] += 360.0;
        each.transform = Transform::new(coefficients).expect("the cells keep their area");
        each.corner[1] += turn_cols.round();
    }
    Ok(())
}

/// Gives each tile its window in the least rectangle that holds them all, and returns that size.
fn move_to_origin(placed: &mut [Placed]) -> Result<(usize, usize)> {
    let end = |each: &Placed, axis: usize| {
        let Window { rows, cols } = &each.tile.window;
        each.corner[axis] + [rows.len(), cols.len()][axis] as f64
    };
    let firsts = [0, 1].map(|axis| least(placed, |each| each.corner[axis]));
    let lasts = [0, 1].map(|axis| least(placed, |each| -end(each, axis)));
    let origin = [0, 1].map(|axis| firsts[axis].corner[axis]);
    let [rows, cols] = [0, 1].map(|axis| (end(lasts[axis], axis) - origin[axis]) as usize);
    Mask::check_size(rows, cols).map_err(|error| {
        let [first, last] = [firsts, lasts].map(|ends| ends[usize::from(cols > rows)].tile.name());
        Error::from(error).noted(&format!(
            "the tiles reach from {first} to {last}. For the regions of a larger map, use \
             leapgrid.dask in Python"
        ))
    })?;
    for Placed { tile: Tile { window, .. }, corner, .. } in placed {
        let [top, left] = [0, 1].map(|axis| (corner[axis] - origin[axis]) as usize);
        window.rows = top..top + window.rows.len();
        window.cols = left..left + window.cols.len();
    }
    Ok((rows, cols))
}

/// The mosaic's geotransform. Its x is that of a tile at the left edge and its y that of one at the
/// top, so that neither is rounded.
fn transform_of(placed: &[Placed]) -> Option<Transform> {
    let [top, left] = [0, 1].map(|axis| least(placed, |each| each.corner[axis]));
    let mut coefficients = top.transform.coefficients();
    coefficients[0] = left.transform.apply(0.0, -(left.tile.window.rows.start as f64)).0;
    coefficients[3] = top.transform.apply(-(top.tile.window.cols.start as f64), 0.0).1;
    Transform::new(coefficients)
}
