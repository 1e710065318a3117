//! Reads a [`Map`]: detects the format, decodes and classifies the cells, and reprojects them. It
//! then applies paint, lays places over the legend, and adds costs.

use std::path::Path;
use std::sync::Arc;

use leapgrid::{Kind, Mask, Place, Terrain};

use super::cell_source::CellSource;
use super::costs::CostPlan;
use super::loaded::{Map, Origin};
use super::reproject::Layers;
use super::{level, vector_map};
use crate::files::is_stdin;
use crate::formats::vector::is_vector;
use crate::formats::{self, Decoded, Format, Source};
use crate::geo::Length;
use crate::layers::{self, BitSink, Classified, FIRST_PLACE, GROUND, NODATA, WALLS};
use crate::settings::{self, PaintSpec, PlaceSpec, ReadOptions, Values};
use crate::wording::{MENTIONED_VALUES, Setting, Wording};
use crate::{Error, ErrorKind, Result, Warning, WarningKind};

impl Map {
    /// Reads the file at `path`, the Tiled maps in a folder, or a folder's rasters as one mosaic.
    /// GeoTIFFs and mosaics are decoded on rayon's current thread pool.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        open(path.as_ref(), options, None)
    }

    /// Reads standard input to its end, holding it in memory meanwhile.
    pub fn from_stdin(options: &ReadOptions) -> Result<Self> {
        let bytes = options.storage.read_stdin().map_err(Error::from);
        bytes
            .and_then(|bytes| Self::from_bytes(&bytes, options))
            .map_err(|error| error.in_file("standard input"))
    }

    /// As [`open`](Self::open), where the path `-` is standard input.
    pub(crate) fn open_or_stdin(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        if is_stdin(path.as_ref()) { Self::from_stdin(options) } else { Self::open(path, options) }
    }

    /// Reads a file's content.
    pub fn from_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        read(&Source::from_bytes(bytes), options, None)
    }

    /// The map that the same options make of the file at `path`, on this one's grid.
    pub(crate) fn read_other(&self, path: &Path) -> Result<Self> {
        let Some(origin) = &self.origin else {
            return Err(Error::invalid(
                "another map is read as the first was, so the first must come straight from a file",
            ));
        };
        if self.format != Format::Vector && self.level.is_none() && is_vector(&*self.storage, path)
        {
            let message = format!(
                "this holds features; to paint them on the map, write file:{}=VALUE",
                path.display()
            );
            return Err(Error::invalid(message).in_file(path.display()));
        }
        open(path, &origin.options.clone().watch(&self.watch), Some(self))
    }

    /// The same map with more paint.
    pub(crate) fn repainted(&self, paint: PaintSpec) -> Result<Self> {
        const NO_FILE: &str = "this map did not come straight from a file";
        if let Some(origin) = &self.origin {
            return open(
                &origin.path,
                &origin.options.clone().paint(paint).watch(&self.watch),
                Some(self),
            );
        } else if self.costs.is_some() {
            return Err(paint.refusal(&format!("{NO_FILE}, so no value has a cost")));
        }
        let mut map = Self { warnings: Vec::new(), ..self.clone() };
        map.paint_kinds(&[paint], NO_FILE).map(|()| map)
    }
}

/// With `onto`, the result has the grid of that map.
fn open(path: &Path, options: &ReadOptions, onto: Option<&Map>) -> Result<Map> {
    let map =
        Source::open_map(&*options.storage, path).and_then(|source| read(&source, options, onto));
    let map = map.map_err(|error| error.in_file(path.display()))?;
    Ok(Map {
        origin: Some(Arc::new(Origin { path: path.to_owned(), options: options.clone() })),
        ..map
    })
}

fn read(file: &Source<'_>, options: &ReadOptions, onto: Option<&Map>) -> Result<Map> {
    options.cell_size.map(Length::as_cell_size).transpose()?;
    let format = format_of(file, options)?;
    let mut source = CellSource { file, format, band: options.band, drawing: None };
    if format.is_level() {
        return read_level(&source, options, onto);
    } else if let (Format::Vector, Some(path)) = (format, file.path()) {
        source.drawing = Some(Arc::new(vector_map::draw(path, options, onto)?));
    } else if options.level.is_some() {
        let message = format!(
            "only a world of LDtk or Tiled has levels to pick from, and this is a {format}"
        );
        return Err(Error::invalid(message).about(Setting::LEVEL));
    }
    let mut map = read_raster(&source, options, onto)?;
    if !options.paints.is_empty() && !map.values.is_empty() && map.stored.is_none() {
        map.recount_values(options, &|options| read_raster(&source, options, onto))?;
    }
    Ok(map)
}

fn read_level(source: &CellSource<'_>, options: &ReadOptions, onto: Option<&Map>) -> Result<Map> {
    let map = level::read(source.file, source.format, options)?;
    if let Some(first) = onto {
        first.frame_of_other(map.terrain.rows(), map.terrain.cols(), &map.georef)?;
    }
    finish(map, source, CostPlan::new(options)?, options)
}

fn read_raster(source: &CellSource<'_>, asked: &ReadOptions, onto: Option<&Map>) -> Result<Map> {
    let format = source.format;
    let plan = CostPlan::new(asked)?;
    let options = &for_decoding(asked, format, plan.as_ref(), onto.is_some());
    let has_legend = !format.is_numeric()
        || options.names_ground()
        || plan.is_some()
        || options.overlays.iter().any(|overlay| overlay.0 == Kind::Ground);
    if !has_legend && options.listed_values.is_none() {
        return Err(no_legend(&values_present(source, options)?));
    }
    let Decoded { cells: mut grid, georef, bands, files, warnings, flipped, mosaic, .. } =
        read_grid(source, options)?;
    grid.warnings.extend(warnings);
    let note = flipped.note(|value| options.names(value));
    grid.warnings.extend(note.map(|note| Warning::new(WarningKind::FlippedTile, note)));
    let (rows, cols) = (grid.planes.rows, grid.planes.cols);
    if grid.mid_greys * 100 >= rows as u64 * cols as u64 {
        grid.warnings.push(mid_grey_warning(&values_present(source, options)?));
    }

    let planes = (0..grid.planes.words.len()).map(|plane| grid.planes.take(plane));
    let planes = planes.collect::<Result<Vec<_>>>()?;
    let mut layers = Layers { planes, rows, cols, georef, stored: None, warnings: grid.warnings };
    if let Some(first) = onto {
        layers.move_onto(first, options)?;
    } else if let Some(to) = options.reprojection.as_ref().filter(|_| source.drawing.is_none()) {
        layers.reproject(to, options).map_err(|error| error.about(Setting::REPROJECT))?;
    }
    let Layers { mut planes, rows, cols, georef, stored, warnings } = layers;

    let path = source.file.path();
    let mut map = Map {
        name: path.and_then(Path::file_name).map(|name| name.display().to_string()),
        format,
        has_legend,
        warnings,
        markers: grid.markers,
        values: grid.values,
        drawing: source.drawing.clone(),
        band: options.band.unwrap_or(1),
        bands,
        mosaic,
        scale: georef.scale(options.cell_size.map(Length::as_cell_size).transpose()?),
        georef,
        stored,
        files: path.map(Path::to_owned).into_iter().chain(files).collect(),
        storage: options.storage.clone(),
        watch: options.watch.clone(),
        // Paint needs the grid to find its places on. The terrain follows from the painted planes.
        ..Map::from_terrain(Terrain::new(Mask::new(rows, cols)?, None)?)
    };
    map.paint_planes(&mut planes, &grid.brushes, options)?;
    let ground = planes[GROUND].take().map_or_else(|| Mask::new(rows, cols), Ok)?;
    map.terrain = Terrain::new(ground, planes[WALLS].take())?.watched(&options.watch);
    let nodata = planes[NODATA].take();
    map.nodata_cells = match options.keep_nodata {
        true => nodata.as_ref().map_or(0, Mask::count),
        false => grid.nodata_cells,
    };
    map.nodata = nodata.filter(|_| asked.keep_nodata).map(Arc::new);
    map.keep_value_places(planes.split_off(FIRST_PLACE), options, asked);
    let is_changed = onto.is_some() || !options.paints.is_empty();
    map.warnings.extend(plan.as_ref().filter(|_| is_changed).and_then(CostPlan::fixed_costs));
    let mut map = finish(map, source, plan, options)?;
    map.value_places.truncate(asked.value_places.len());
    Ok(map)
}

/// The options, with all that the decoder must collect for costs, paint and resampling.
fn for_decoding(
    asked: &ReadOptions,
    format: Format,
    plan: Option<&CostPlan>,
    is_moved: bool,
) -> ReadOptions {
    let is_by_value =
        |place: &&PlaceSpec| matches!(place, PlaceSpec::Marker(_) | PlaceSpec::Values(_));
    let painted = asked.paints.iter().filter_map(PaintSpec::place).filter(is_by_value);
    let mut options = painted.fold(asked.clone(), ReadOptions::place);
    // Paint and resampling change how many cells are nodata, so they have to be counted anew.
    options.keep_nodata |= is_moved || asked.reprojection.is_some() || !asked.paints.is_empty();
    match plan {
        Some(plan) if format.has_symbols() => plan.announce(options),
        None if format == Format::Vector && !asked.names_ground() && !asked.names(1.0) => {
            options.ground("1")
        }
        _ => options,
    }
}

/// The map with the options' places and costs laid over it.
fn finish(
    mut map: Map,
    source: &CellSource<'_>,
    plan: Option<CostPlan>,
    options: &ReadOptions,
) -> Result<Map> {
    map.files.extend(options.files());
    map.read_noted_places(&options.noted_places)?;
    let overlaid_ground = map.lay_overlays(options)?;
    if map.level.is_some() {
        map.paint_kinds(&options.paints, "a cell of a level has no one value")?;
    }
    if let Some(plan) = plan {
        plan.apply(&mut map, source, options, &overlaid_ground)?;
    }
    map.warnings
        .extend(map.distortion_warnings(options.cell_size.is_some() && map.stored.is_none()));
    if map.has_legend && map.terrain.ground().is_empty() {
        let message = "no cell of the map is ground; `leapgrid info` shows how each value is read";
        map.warnings.insert(0, Warning::new(WarningKind::NoGround, message));
    }
    Ok(map)
}

fn no_legend(values_present: &str) -> Error {
    Error::invalid(Wording::of(|say| {
        let [one, several] = ["1", "41-43,90"].map(|values| say.given(Setting::GROUND, values));
        format!(
            "say which values are ground with {}, as in {one} or {several}. The values present, \
             with their cells, are {values_present}",
            say.name(Setting::GROUND)
        )
    }))
}

fn mid_grey_warning(values_present: &str) -> Warning {
    let message = Wording::of(|say| {
        let [ground, gap, wall] =
            [Setting::GROUND, Setting::GAP, Setting::WALL].map(|setting| say.name(setting));
        format!(
            "many pixels are neither light nor dark, as a robot map's unknown space is, and those \
             of half brightness or more are read as ground. Choose with {ground}, {gap} and \
             {wall} among these values (with their cells): {values_present}"
        )
    });
    Warning::new(WarningKind::MidGreys, message)
}

fn format_of(source: &Source<'_>, options: &ReadOptions) -> Result<Format> {
    if let Some(folder) = source.path().filter(|_| source.is_folder()) {
        return match options.format {
            Some(Format::Ldtk) => {
                Err(Error::unsupported("an LDtk project is not read from a folder; name its file"))
            }
            Some(format) => Ok(format),
            None => formats::format_of_folder(source.files(), folder),
        };
    } else if source.len() == 0 {
        return Err(Error::malformed("the file is empty"));
    }
    let symbols = options.legend.iter().map(|(_, text)| text);
    // In `1, 2` the comma and the space are a list's punctuation.
    let symbols = symbols.filter(|text| Values::parse(text).is_err());
    let symbols: Vec<char> = symbols.flat_map(|text| layers::listed(text)).collect();
    match options.format {
        Some(format) => Ok(format),
        None => Format::of(source, &symbols).or_else(|error| as_features(source, options, error)),
    }
}

/// For a file that is no raster: it is a map if it holds features, and a cell size is given.
fn as_features(source: &Source<'_>, options: &ReadOptions, error: Error) -> Result<Format> {
    let has_features = source.path().is_some_and(|path| is_vector(source.files(), path));
    if error.kind() != ErrorKind::Unsupported || !has_features {
        return Err(error);
    }
    options.cell_size.map(|_| Format::Vector).ok_or_else(|| {
        Error::unsupported(Wording::of(|say| {
            let size = say.given(Setting::CELL_SIZE, "30m");
            format!(
                "{}. To make a map of its features, give a cell size, such as {size}",
                error.message()
            )
        }))
    })
}

fn read_grid(source: &CellSource<'_>, options: &ReadOptions) -> Result<Decoded<Classified>> {
    let decoded = source.decode(&options.watch, &BitSink(options))?;
    match decoded.cells.planes.rows {
        0 => Err(Error::malformed("the file holds no cells")),
        _ => Ok(decoded),
    }
}

/// Lists a file's commonest values for a message. Counting is slower than classifying, so it is a
/// separate pass that runs only when a message needs it.
fn values_present(source: &CellSource<'_>, options: &ReadOptions) -> Result<String> {
    let counting = ReadOptions::new().watch(&options.watch).count_values(MENTIONED_VALUES + 1);
    let (nodata, mut values): (Vec<_>, Vec<_>) = read_grid(source, &counting)?
        .cells
        .values
        .into_iter()
        .partition(|entry| entry.value == settings::NODATA);
    let more = if values.len() > MENTIONED_VALUES { " and rarer ones" } else { "" };
    values.truncate(MENTIONED_VALUES);
    let entries = values.iter().chain(&nodata);
    let entries: Vec<_> =
        entries.map(|entry| format!("{} ({})", entry.value, entry.count)).collect();
    Ok(entries.join(", ") + more)
}

impl Map {
    /// Keeps a plane for each `value:` place of `options`. One that only paint names is meant to end
    /// up empty, and any other gives a warning.
    fn keep_value_places(
        &mut self,
        planes: Vec<Option<Mask>>,
        options: &ReadOptions,
        asked: &ReadOptions,
    ) {
        for (cells, values) in planes.into_iter().zip(&options.value_places) {
            let is_replaced =
                asked.paints.iter().any(|paint| paint.replaced_values() == Some(values));
            if cells.is_none() && (!is_replaced || asked.value_places.contains(values)) {
                let message = format!("no cell of the map holds value:{values}");
                self.warnings.push(Warning::new(WarningKind::EmptyPlace, message));
            }
            self.value_places.push((values.clone(), cells.map(Place::from).unwrap_or_default()));
        }
    }
}
