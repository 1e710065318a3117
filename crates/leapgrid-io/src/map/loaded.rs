//! The [`Map`] struct and its accessors.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use leapgrid::{Cell, Costs, Mask, Place, Terrain, Watch};

use super::cell_source::Drawing;
use super::file_warnings::FileWarnings;
use crate::files::Storage;
use crate::formats::level::Level;
use crate::formats::{Coverage, Format};
use crate::geo::{Frame, Georef, Scale, Transform};
use crate::layers::ValueCount;
use crate::settings::{PlaceSpec, ReadOptions};
use crate::wording::Setting;
use crate::{Error, Result, Warning};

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
    pub(crate) costs: Option<Costs>,
    /// The name of its file.
    pub(crate) name: Option<String>,
    pub(crate) format: Format,
    /// False for a numeric raster that was read only to count its values.
    pub(crate) has_legend: bool,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) nodata_cells: u64,
    pub(crate) nodata: Option<Arc<Mask>>,
    pub(crate) markers: BTreeMap<char, Vec<Cell>>,
    pub(crate) value_places: Vec<(String, Place)>,
    /// The rasters that were named as places when it was read.
    pub(crate) raster_places: Vec<(PlaceSpec, Place)>,
    /// The cells of each paint that it was read with.
    pub(crate) painted: Vec<Place>,
    pub(crate) barriers: Vec<Barrier>,
    /// `None` if it came from no file, or has been changed since.
    pub(crate) origin: Option<Arc<Origin>>,
    pub(crate) drawing: Option<Arc<Drawing>>,
    pub(crate) file_warnings: FileWarnings,
    pub(crate) values: Vec<ValueCount>,
    pub(crate) level: Option<Arc<Level>>,
    pub(crate) band: usize,
    pub(crate) bands: usize,
    /// Its tiles, if it was read from a folder of rasters.
    pub(crate) mosaic: Option<Coverage>,
    pub(crate) georef: Georef,
    /// The grid of its file, if the map was reprojected from that.
    pub(crate) stored: Option<SourceGrid>,
    pub(crate) scale: Scale,
    pub(crate) files: Vec<PathBuf>,
    /// Where the files of its places and tables are found.
    pub(crate) storage: Storage,
    pub(crate) watch: Watch,
}

/// How a map was read, so that it can be read again with other paint.
#[derive(Debug)]
pub(crate) struct Origin {
    pub path: PathBuf,
    pub options: ReadOptions,
}

/// A place that an option made wall or gap, or gave a cost, without changing its cells' values.
#[derive(Clone, Debug)]
pub(crate) struct Barrier {
    pub setting: Setting,
    pub place: PlaceSpec,
    pub cells: Place,
}

/// The grid of a map's file.
#[derive(Clone, Debug)]
pub(crate) struct SourceGrid {
    pub frame: Frame,
    pub epsg: Option<u32>,
}

impl Map {
    /// A map of a terrain that is already in memory. It has no coordinates and no cell size.
    pub fn from_terrain(terrain: Terrain) -> Self {
        Self {
            terrain,
            costs: None,
            name: None,
            format: Format::Memory,
            has_legend: true,
            warnings: Vec::new(),
            nodata_cells: 0,
            nodata: None,
            markers: BTreeMap::new(),
            value_places: Vec::new(),
            raster_places: Vec::new(),
            painted: Vec::new(),
            barriers: Vec::new(),
            origin: None,
            drawing: None,
            file_warnings: FileWarnings::default(),
            stored: None,
            values: Vec::new(),
            level: None,
            band: 1,
            bands: 1,
            mosaic: None,
            georef: Georef::default(),
            scale: Scale(None),
            files: Vec::new(),
            storage: Storage::default(),
            watch: Watch::new(),
        }
    }

    /// The same map, with the reading of its places reporting to `watch`.
    #[must_use]
    pub fn watched(&self, watch: &Watch) -> Self {
        Self { terrain: self.terrain.watched(watch), watch: watch.clone(), ..self.clone() }
    }

    /// The map with these cells as its nodata. Their kinds stay as they are.
    pub fn with_nodata(self, nodata: Mask) -> Result<Self> {
        if (nodata.rows(), nodata.cols()) != (self.terrain.rows(), self.terrain.cols()) {
            return Err(Error::invalid("the mask of nodata is not the size of the map"));
        }
        let nodata_cells = nodata.count();
        Ok(Self { nodata_cells, nodata: (nodata_cells > 0).then(|| Arc::new(nodata)), ..self })
    }

    /// The ground, gaps and walls.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The cells' costs, if [`cost`](crate::ReadOptions::cost) gave any.
    pub fn costs(&self) -> Option<&Costs> {
        self.costs.as_ref()
    }

    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the user should hear of about this reading.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The files that were read: the map, its sidecars or its image, and those of places and costs.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The band that was read, from 1.
    pub fn band(&self) -> usize {
        self.band
    }

    /// How many bands the file has. Only a GeoTIFF has more than one.
    pub fn bands(&self) -> usize {
        self.bands
    }

    /// How many cells are not nodata.
    pub fn data_cells(&self) -> u64 {
        self.terrain.rows() as u64 * self.terrain.cols() as u64 - self.nodata_cells
    }

    /// The nodata cells, if there are any and [`keep_nodata`](crate::ReadOptions::keep_nodata)
    /// asked for them.
    pub fn nodata(&self) -> Option<&Mask> {
        self.nodata.as_deref()
    }

    /// The values that [`count_values`](crate::ReadOptions::count_values) asked for, commonest
    /// first, and then `nodata` if any cell is. They count the file's cells, even if it is
    /// reprojected.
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

    /// The map's coordinate system as `EPSG:32617`, well-known text or a PROJ string. It is `None`
    /// if the file gives none, or spells out a rare projection in GeoTIFF keys.
    pub fn crs(&self) -> Option<String> {
        self.georef.crs()
    }

    /// The x and y of a cell's centre. Without coordinates, x runs along columns and y down rows.
    pub fn centre(&self, cell: Cell) -> (f64, f64) {
        self.xy().apply(cell.col as f64 + 0.5, cell.row as f64 + 0.5)
    }

    /// What x and y mean: the map's coordinates, a level's pixels, or else columns and rows.
    pub(crate) fn xy(&self) -> Transform {
        let pixels = self.level.as_deref().and_then(|&Level { corner, cell, .. }| {
            Transform::new([corner[0], cell[0], 0.0, corner[1], 0.0, cell[1]])
        });
        self.transform().or(pixels).unwrap_or(Transform::IDENTITY)
    }

    /// The cells of a place on it, as a mask.
    pub(crate) fn mask_of(&self, place: &Place) -> Result<Mask> {
        let mut mask = Mask::new(self.terrain.rows(), self.terrain.cols())?;
        place.iter().try_for_each(|cell| mask.insert(cell))?;
        Ok(mask)
    }

    /// The width of a cell in metres, or an error that says why there is none and what to do.
    pub fn cell_size(&self) -> Result<f64> {
        self.scale.0.map_or_else(|| self.georef.cell_size(), Ok)
    }
}
