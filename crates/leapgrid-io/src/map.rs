use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use leapgrid::{Cell, Kind, Mask, Place, Reach, Terrain, Watch};

use crate::georef::Georef;
use crate::length::cells_within;
use crate::read::{self, Source};
use crate::{
    Error, ErrorKind, Format, Length, PlaceSpec, ReadOptions, Result, Transform, Warning,
    WarningKind,
};

/// A terrain read from a file, with what is needed to make sense of places and lengths on it.
///
/// ```
/// use leapgrid::Cell;
/// use leapgrid_io::{Map, ReadOptions};
///
/// let start = "V".parse()?;
/// let map = Map::from_bytes(b"..#\nV~.\n", &ReadOptions::new().place(&start))?;
/// assert_eq!(map.terrain().ground().count(), 4);
/// assert_eq!(map.place(&start)?.iter().next(), Some(Cell::new(1, 0)));
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) terrain: Terrain,
    pub(crate) format: Format,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) nodata_cells: u64,
    pub(crate) nodata: Option<Mask>,
    pub(crate) markers: BTreeMap<char, Vec<Cell>>,
    pub(crate) value_places: Vec<(String, Place)>,
    pub(crate) values: Vec<ValueCount>,
    pub(crate) bands: usize,
    pub(crate) georef: Georef,
    pub(crate) given_cell_size: Option<f64>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) watch: Watch,
}

/// One value of a map, how often it stands there, and how it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueCount {
    /// The symbol, number or colour as a legend would name it, or `nodata`.
    pub value: String,
    /// How many cells hold it.
    pub count: u64,
    /// What those cells are.
    pub kind: Kind,
    /// Whether it is a marker letter.
    pub is_marker: bool,
}

impl Map {
    /// Reads the file at `path`. GeoTIFFs are decoded on rayon's current thread pool.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        Source::open(path)
            .and_then(|source| read::map(&source, Some(path), options))
            .map_err(|error| error.in_file(path.display()))
    }

    /// Reads standard input to its end, holding it in memory meanwhile.
    pub fn from_stdin(options: &ReadOptions) -> Result<Self> {
        Source::collect(std::io::stdin().lock())
            .and_then(|source| read::map(&source, None, options))
            .map_err(|error| error.in_file("standard input"))
    }

    /// Reads a file's content.
    pub fn from_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        read::map(&Source::Bytes(bytes.into()), None, options)
    }

    /// The ground, gaps and walls.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the user should hear of about this reading.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The files that were read: the map, then any `.prj` or world file beside it.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// How many bands the file has. Only a GeoTIFF has more than one.
    pub fn bands(&self) -> usize {
        self.bands
    }

    /// How many cells are not nodata.
    pub fn data_cells(&self) -> u64 {
        self.terrain.rows() as u64 * self.terrain.cols() as u64 - self.nodata_cells
    }

    /// The nodata cells, if there are any and [`ReadOptions::keep_nodata`] asked for them.
    pub fn nodata(&self) -> Option<&Mask> {
        self.nodata.as_ref()
    }

    /// The values that [`ReadOptions::count_values`] asked for, commonest first, and then
    /// `nodata` if any cell is.
    pub fn values(&self) -> &[ValueCount] {
        &self.values
    }

    /// A text grid's marker letters in alphabetical order, each with its cells.
    pub fn markers(&self) -> impl Iterator<Item = (char, &[Cell])> {
        self.markers.iter().map(|(&letter, cells)| (letter, cells.as_slice()))
    }

    /// Where the cells lie in the map's own coordinates, if it has any.
    pub fn transform(&self) -> Option<Transform> {
        self.georef.transform
    }

    /// The EPSG code of the map's coordinate system, if its file gives one.
    pub fn epsg(&self) -> Option<u32> {
        self.georef.epsg()
    }

    /// The x and y of a cell's centre. Without coordinates, x runs along columns and y down rows.
    pub fn centre(&self, cell: Cell) -> (f64, f64) {
        let transform = self.transform().unwrap_or(Transform::IDENTITY);
        transform.apply(cell.col as f64 + 0.5, cell.row as f64 + 0.5)
    }

    /// The width of a cell in metres, or an error that says why there is none and what to do.
    pub fn cell_size(&self) -> Result<f64> {
        self.given_cell_size.map_or_else(|| self.georef.cell_size(), Ok)
    }

    /// A length in cells. For one on the ground, that is the longest distance for which
    /// `distance * cell_size <= length`.
    pub fn length(&self, length: Length) -> Result<f64> {
        match length {
            Length::Cells(cells) => Ok(cells),
            Length::Metres(metres) => Ok(cells_within(metres, self.cell_size()?)),
        }
    }

    /// The range that crosses open ground of this width: one cell more, and at least 1.5.
    ///
    /// ```
    /// use leapgrid_io::{Length, Map, ReadOptions};
    ///
    /// let map = Map::from_bytes(b"*o*", &ReadOptions::new().cell_size("30m".parse()?))?;
    /// assert_eq!(map.range_for_gap_width(Length::Metres(300.0))?.floor(), 11.0);
    /// assert_eq!(map.range_for_gap_width(Length::Cells(0.0))?, 1.5);
    /// # Ok::<(), leapgrid_io::Error>(())
    /// ```
    pub fn range_for_gap_width(&self, width: Length) -> Result<f64> {
        let mut range = Reach::across_gap(self.length(width)?)?.range();
        if let Length::Metres(metres) = width {
            // Either order of adding and dividing can round down; neither may lose a jump.
            range = range.max(self.length(Length::Metres(metres + self.cell_size()?))?);
        }
        Ok(range)
    }

    /// A warning if `range` is under one cell, or is on the ground and under two: whoever gives
    /// such a range most likely means the width of a gap.
    pub fn short_range_warning(&self, range: Length) -> Option<Warning> {
        let cells = self.length(range).ok()?;
        let effect = match range {
            _ if cells < 1.0 => "is under one cell, so no move is possible",
            Length::Metres(_) if cells < 2.0 => "is under two cells, so it crosses no empty cell",
            _ => return None,
        };
        let message = format!(
            "range {range} {effect}. Range runs from centre to centre, and crossing one empty \
             cell takes range 2; to give the open ground that can be crossed, use --gap-width"
        );
        Some(Warning::new(WarningKind::ShortRange, message))
    }

    /// A warning if `range`, in cells, is a hair under a whole number. That comes of a round length
    /// on the ground whose cell size is not quite round, and silently loses the longest jump.
    pub fn near_miss_warning(&self, range: f64) -> Option<Warning> {
        let (whole, size) = (range.ceil(), self.cell_size().ok()?);
        (range < whole && whole - range < 1e-6 * whole).then(|| {
            let message = format!(
                "the range is just under {whole} cells, which are {}m, so a move of that length \
                 is left out; to include it, use --range {whole}",
                whole * size
            );
            Warning::new(WarningKind::ShortRange, message)
        })
    }

    /// The cells of a place. A `value:` place, or a marker that stands more than once, must
    /// have been announced with [`ReadOptions::place`].
    pub fn place(&self, place: &PlaceSpec) -> Result<Place> {
        match place {
            PlaceSpec::Cell(cell) => Ok(self.checked(*cell)?.into()),
            PlaceSpec::Point { x, y } => Ok(self.cell_at(*x, *y)?.into()),
            PlaceSpec::Marker(letter) => match self.markers.get(letter) {
                Some(cells) => Ok(cells.as_slice().into()),
                None => Err(self.no_such_marker(*letter)),
            },
            PlaceSpec::Values(values) => {
                let found = self.value_places.iter().find(|(named, _)| named == values);
                found.map(|(_, cells)| cells.clone()).ok_or_else(|| {
                    Error::invalid(format!(
                        "{place} must be among the places that are named when the map is read"
                    ))
                })
            }
        }
    }

    /// The cell that holds a point. Without coordinates, x is the column and y the row.
    pub fn cell_at(&self, x: f64, y: f64) -> Result<Cell> {
        let transform = self.transform().unwrap_or(Transform::IDENTITY);
        let (rows, cols) = (self.terrain.rows() as f64, self.terrain.cols() as f64);
        let (col, row) = transform.invert(x, y);
        if (0.0..rows).contains(&row) && (0.0..cols).contains(&col) {
            return Ok(Cell::new(row as usize, col as usize));
        }
        let corners = [(0.0, 0.0), (cols, 0.0), (0.0, rows), (cols, rows)];
        let corners = corners.map(|(col, row)| transform.apply(col, row));
        let span = |ends: [f64; 4]| {
            let least = ends.into_iter().fold(f64::INFINITY, f64::min);
            let most = ends.into_iter().fold(f64::NEG_INFINITY, f64::max);
            format!("{} to {}", (least * 1e6).round() / 1e6, (most * 1e6).round() / 1e6)
        };
        let (xs, ys) = (span(corners.map(|c| c.0)), span(corners.map(|c| c.1)));
        let note = match self.transform() {
            None => " (it has no coordinates, so x is the column and y the row)",
            Some(transform) if transform.is_rotated() => " (in a rotated frame)",
            Some(_) => "",
        };
        let message = format!("xy:{x},{y} is off the map, where x runs {xs} and y {ys}{note}");
        Err(Error::new(ErrorKind::OffMap, message))
    }

    pub(crate) fn checked(&self, cell: Cell) -> Result<Cell> {
        let (rows, cols) = (self.terrain.rows(), self.terrain.cols());
        if cell.row < rows && cell.col < cols {
            return Ok(cell);
        }
        let hint = match self.transform() {
            Some(_) if self.cell_at(cell.row as f64, cell.col as f64).is_ok() => {
                format!("; for map coordinates write xy:{cell}")
            }
            _ => String::new(),
        };
        let message = format!(
            "cell {cell} is off the map, which has {rows} rows and {cols} columns, \
             counted from 0{hint}"
        );
        Err(Error::new(ErrorKind::OffMap, message))
    }

    fn no_such_marker(&self, letter: char) -> Error {
        let present: Vec<_> = self.markers.keys().map(char::to_string).collect();
        let help = match self.format {
            Format::Text | Format::MovingAi if present.is_empty() => "it has none".to_owned(),
            Format::Text | Format::MovingAi => format!("its markers are {}", present.join(", ")),
            _ => "only text grids have markers; give ROW,COL, xy:X,Y or value:VALUES".to_owned(),
        };
        Error::invalid(format!("the map has no marker '{letter}': {help}"))
    }
}
