//! Reads a [`Map`]: detects the format, decodes and classifies the cells, reprojects them, and then
//! paints places and costs.

use std::path::Path;
use std::sync::Arc;

use leapgrid::{Kind, Mask, Place, Terrain};

use super::costs::CostPlan;
use super::file_warnings::FileWarnings;
use super::level;
use super::loaded::Map;
use super::reproject::reproject;
use crate::files::is_stdin;
use crate::formats::{self, Decoded, Format, Source};
use crate::geo::Length;
use crate::layers::{self, BitSink, Classified, FIRST_PLACE, GROUND, NODATA, WALLS};
use crate::settings::{self, ReadOptions, Values};
use crate::wording::{MENTIONED_VALUES, Setting, Wording};
use crate::{Error, Result, Warning, WarningKind};

impl Map {
    /// Reads the file at `path`, the Tiled maps in a folder, or a folder's rasters as one mosaic.
    /// GeoTIFFs and mosaics are decoded on rayon's current thread pool.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        Source::open_map(&*options.storage, path)
            .and_then(|source| read(&source, options))
            .map_err(|error| error.in_file(path.display()))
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
        read(&Source::from_bytes(bytes), options)
    }
}

fn read(source: &Source<'_>, options: &ReadOptions) -> Result<Map> {
    let given_cell_size = options.cell_size.map(Length::as_cell_size).transpose()?;
    let format = format_of(source, options)?;
    if options.level.is_some() && !format.is_level() {
        let message = format!(
            "only a world of LDtk or Tiled has levels to pick from, and this is a {format}"
        );
        return Err(Error::invalid(message).about(Setting::LEVEL));
    } else if format.is_level() {
        return painted(
            level::read(source, format, options)?,
            source,
            CostPlan::new(options)?,
            options,
        );
    }
    let plan = CostPlan::new(options)?;
    let asked_places = options.value_places.len();
    let announced =
        plan.as_ref().filter(|_| format.has_symbols()).map(|plan| plan.announce(options.clone()));
    let options = announced.as_ref().unwrap_or(options);
    let has_legend = !format.is_numeric()
        || options.names_ground()
        || plan.is_some()
        || options.paints.iter().any(|paint| paint.0 == Kind::Ground);
    if !has_legend && options.listed_values.is_none() {
        return Err(no_legend(&values_present(source, format, options)?));
    }
    let Decoded { cells: mut grid, mut georef, bands, files, warnings, flipped, .. } =
        read_grid(source, format, options)?;
    grid.warnings.extend(warnings);
    let note = flipped.note(|value| options.names(value));
    grid.warnings.extend(note.map(|note| Warning::new(WarningKind::FlippedTile, note)));
    let (rows, cols) = (grid.planes.rows, grid.planes.cols);

    if grid.mid_greys * 100 >= rows as u64 * cols as u64 {
        grid.warnings.push(mid_grey_warning(&values_present(source, format, options)?));
    }
    let planes = (0..grid.planes.words.len()).map(|plane| grid.planes.take(plane));
    let mut planes = planes.collect::<Result<Vec<_>>>()?;
    let mut stored = None;
    if let Some(to) = &options.reprojection {
        let done =
            reproject(&mut planes, (rows, cols), &mut georef, to, options, &mut grid.warnings);
        stored = Some(done.map_err(|error| error.about(Setting::REPROJECT))?);
        grid.nodata_cells = planes[NODATA].as_ref().map_or(0, Mask::count);
    }
    let ground = planes[GROUND].take().map_or_else(|| Mask::new(rows, cols), Ok)?;
    let terrain = Terrain::new(ground, planes[WALLS].take())?.watched(&options.watch);

    let path = source.path();
    let files = path.map(Path::to_owned).into_iter().chain(files).collect();
    let map = Map {
        costs: None,
        terrain,
        name: path.and_then(Path::file_name).map(|name| name.display().to_string()),
        format,
        has_legend,
        value_places: value_places(&mut planes[FIRST_PLACE..], options, &mut grid.warnings),
        raster_places: Vec::new(),
        file_warnings: FileWarnings::default(),
        nodata: planes[NODATA].take().filter(|_| options.keep_nodata).map(Arc::new),
        nodata_cells: grid.nodata_cells,
        warnings: grid.warnings,
        markers: grid.markers,
        values: grid.values,
        level: None,
        band: options.band.unwrap_or(1),
        bands,
        scale: georef.scale(given_cell_size),
        georef,
        stored,
        files,
        storage: options.storage.clone(),
        watch: options.watch.clone(),
    };
    drop(planes);
    let mut map = painted(map, source, plan, options)?;
    map.value_places.truncate(asked_places);
    Ok(map)
}

/// The map with the options' places and costs laid over it.
fn painted(
    mut map: Map,
    source: &Source<'_>,
    plan: Option<CostPlan>,
    options: &ReadOptions,
) -> Result<Map> {
    map.files.extend(options.files());
    map.read_noted_places(&options.noted_places)?;
    let painted_ground = map.paint(options)?;
    if let Some(plan) = plan {
        plan.apply(&mut map, source, options, &painted_ground)?;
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
        None => Format::of(source, &symbols),
    }
}

fn read_grid(
    source: &Source<'_>,
    format: Format,
    options: &ReadOptions,
) -> Result<Decoded<Classified>> {
    // Resampling changes how many cells are nodata, so they have to be counted anew.
    let options =
        &options.clone().keep_nodata(options.keep_nodata || options.reprojection.is_some());
    let decoded = formats::decode(source, format, options.band, &options.watch, &BitSink(options))?;
    match decoded.cells.planes.rows {
        0 => Err(Error::malformed("the file holds no cells")),
        _ => Ok(decoded),
    }
}

/// Lists a file's commonest values for a message. Counting is slower than classifying, so it is a
/// separate pass that runs only when a message needs it.
fn values_present(source: &Source<'_>, format: Format, options: &ReadOptions) -> Result<String> {
    let counting = ReadOptions { band: options.band, ..ReadOptions::new() };
    let counting = counting.watch(&options.watch).count_values(MENTIONED_VALUES + 1);
    let (nodata, mut values): (Vec<_>, Vec<_>) = read_grid(source, format, &counting)?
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

fn value_places(
    planes: &mut [Option<Mask>],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Vec<(String, Place)> {
    let mut places = Vec::new();
    for (cells, values) in planes.iter_mut().map(Option::take).zip(&options.value_places) {
        if cells.is_none() {
            let message = format!("no cell of the map holds value:{values}");
            warnings.push(Warning::new(WarningKind::EmptyPlace, message));
        }
        places.push((values.clone(), cells.map(Place::from).unwrap_or_default()));
    }
    places
}
