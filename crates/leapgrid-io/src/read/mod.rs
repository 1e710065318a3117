//! From a file's bytes to a [`Map`]. Each format fills a [`Grid`], row by row.

mod bits;
mod classify;
mod csv_grid;
mod esri_ascii;
mod image;
mod legend;
mod lines;
mod moving_ai;
mod planes;
mod png;
mod pnm;
mod sample;
mod source;
mod symbols;
mod tally;
mod text_grid;
mod tiff;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

use leapgrid::{Cell, Mask, Place, Terrain};

use self::planes::{FIRST_PLACE, GROUND, NODATA, Planes, WALLS};
pub(crate) use self::source::Source;
use crate::georef::Georef;
use crate::{Error, Format, Length, Map, ReadOptions, Result, ValueCount, Warning, WarningKind};

/// What a reader finds in a file.
#[derive(Default)]
struct Grid {
    planes: Planes,
    nodata_cells: u64,
    /// Pixels that were read by their brightness, but are neither light nor dark.
    mid_greys: u64,
    markers: BTreeMap<char, Vec<Cell>>,
    values: Vec<ValueCount>,
    bands: Option<usize>,
    georef: Georef,
    warnings: Vec<Warning>,
}

/// How many values a message lists.
const MENTIONED_VALUES: usize = 20;

pub(crate) fn map(source: &Source<'_>, path: Option<&Path>, options: &ReadOptions) -> Result<Map> {
    let given_cell_size = options.cell_size.map(checked_cell_size).transpose()?;
    let format = format_of(source, path, options)?;
    let lacks_legend = format.is_numeric() && !options.names_ground();
    if lacks_legend && options.listed_values.is_none() {
        let present = values_present(source, format, options)?;
        return Err(Error::invalid(format!(
            "say which values are ground with --ground, as in --ground 1 or --ground 41-43,90. \
             The values present, with their cells, are {present}"
        )));
    }
    let mut grid = read_grid(source, format, options)?;
    let (rows, cols) = (grid.planes.rows, grid.planes.cols);

    let ground = grid.planes.take(GROUND)?;
    if ground.is_none() && !lacks_legend {
        let message = "no cell of the map is ground; `leapgrid info` shows how each value is read";
        grid.warnings.push(Warning::new(WarningKind::NoGround, message));
    }
    if grid.mid_greys * 100 >= rows as u64 * cols as u64 {
        let present = values_present(source, format, options)?;
        grid.warnings.push(image::mid_grey_warning(&present));
    }
    let ground = ground.map_or_else(|| Mask::new(rows, cols), Ok)?;
    let terrain = Terrain::new(ground, grid.planes.take(WALLS)?)?.watched(&options.watch);

    let mut files = Vec::from_iter(path.map(Path::to_owned));
    if let (Some(path), Format::EsriAscii | Format::GeoTiff) = (path, format) {
        files.extend(grid.georef.complete_from_files_beside(path, format)?);
    }
    Ok(Map {
        terrain,
        format,
        value_places: value_places(&mut grid, options)?,
        nodata: grid.planes.take(NODATA)?,
        nodata_cells: grid.nodata_cells,
        warnings: grid.warnings,
        markers: grid.markers,
        values: grid.values,
        bands: grid.bands.unwrap_or(1),
        georef: grid.georef,
        given_cell_size,
        files,
        watch: options.watch.clone(),
    })
}

fn checked_cell_size(size: Length) -> Result<f64> {
    match size {
        Length::Metres(metres) if metres.is_normal() && metres > 0.0 => Ok(metres),
        _ => Err(Error::invalid(format!(
            "--cell-size {size} must be above 0 and have a unit, as in --cell-size 30m"
        ))),
    }
}

fn format_of(source: &Source<'_>, path: Option<&Path>, options: &ReadOptions) -> Result<Format> {
    if source.len() == 0 {
        return Err(Error::malformed("the file is empty"));
    }
    let symbols = options.legend.iter().map(|(_, text)| text);
    // In `1, 2` the comma and the space are a list's punctuation.
    let symbols = symbols.filter(|text| values::Values::parse(text).is_err());
    let symbols: Vec<char> = symbols.flat_map(|text| symbols::listed(text)).collect();
    let format = match options.format {
        Some(format) => format,
        None => Format::detect(&source.head()?, path.and_then(Format::of_extension), &symbols)?,
    };
    match options.band {
        Some(band) if band != 1 && format != Format::GeoTiff => {
            Err(Error::invalid(format!("there is no band {band}: this {format} has only band 1")))
        }
        _ => Ok(format),
    }
}

fn read_grid(source: &Source<'_>, format: Format, options: &ReadOptions) -> Result<Grid> {
    let grid = match format {
        Format::Text => text_grid::read(source, options),
        Format::MovingAi => moving_ai::read(source, options),
        Format::Csv => csv_grid::read(source, options),
        Format::EsriAscii => esri_ascii::read(source, options),
        Format::GeoTiff => tiff::read(source, options),
        Format::Png => png::read(source, options),
        Format::Pnm => pnm::read(source, options),
    }?;
    if grid.planes.rows == 0 { Err(Error::malformed("the file holds no cells")) } else { Ok(grid) }
}

/// Lists a file's commonest values for a message. Counting is slower than classifying, so it
/// gets a reading of its own, only when there is something to say.
fn values_present(source: &Source<'_>, format: Format, options: &ReadOptions) -> Result<String> {
    let counting = ReadOptions { band: options.band, ..ReadOptions::new() };
    let counting = counting.watch(&options.watch).count_values(MENTIONED_VALUES + 1);
    let (nodata, mut values): (Vec<_>, Vec<_>) = read_grid(source, format, &counting)?
        .values
        .into_iter()
        .partition(|entry| entry.value == values::NODATA);
    let more = if values.len() > MENTIONED_VALUES { " and rarer ones" } else { "" };
    values.truncate(MENTIONED_VALUES);
    let entries = values.iter().chain(&nodata);
    let entries: Vec<_> =
        entries.map(|entry| format!("{} ({})", entry.value, entry.count)).collect();
    Ok(entries.join(", ") + more)
}

fn value_places(grid: &mut Grid, options: &ReadOptions) -> Result<Vec<(String, Place)>> {
    let mut places = Vec::new();
    for (index, values) in options.value_places.iter().enumerate() {
        let cells = grid.planes.take(FIRST_PLACE + index)?;
        if cells.is_none() {
            let message = format!("no cell of the map holds value:{values}");
            grid.warnings.push(Warning::new(WarningKind::EmptyPlace, message));
        }
        places.push((values.clone(), cells.map(Place::from).unwrap_or_default()));
    }
    Ok(places)
}
