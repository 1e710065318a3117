//! Runs the decoder for a raster's format, and applies the raster's sidecar files.

use std::cell::Cell;
use std::io;
use std::path::Path;

use leapgrid::Watch;

use super::format::Format;
use super::sidecars::Sidecars;
use super::sink::{Decoded, DynSink, Erased, Scaling, Sink};
use super::source::Source;
use super::{csv_grid, esri_ascii, level, mosaic, moving_ai, png, pnm, ros, text_grid, tiff};
use crate::files::Files;
use crate::{Error, Result, Warning, WarningKind};

/// Why a folder is refused where a file is needed.
pub(crate) const NOT_A_FOLDER: &str = "this is a folder, and only a map or a scenario can be one; \
    if it holds tiles, join them first with gdalwarp";

/// Gives `sink` the cells of the raster at `path`, of whatever format, as its sidecars amend them.
/// Errors and warnings name their files.
pub(crate) fn decode_file<S: Sink>(
    files: &dyn Files,
    path: &Path,
    watch: &Watch,
    sink: &S,
) -> Result<Decoded<S::Output>> {
    let mut decoded = Source::open_map(files, path)
        .and_then(|source| match source.is_folder() {
            true => Err(io::Error::new(io::ErrorKind::IsADirectory, NOT_A_FOLDER).into()),
            false => decode(&source, Format::of(&source, &[])?, None, watch, sink),
        })
        .map_err(|error| error.in_file(path.display()))?;
    decoded.warnings.iter_mut().for_each(|warning| *warning = warning.in_file(path.display()));
    Ok(decoded)
}

/// The format of the maps in a folder. Tiled maps come first, since rasters may be their tilesets.
pub(crate) fn format_of_folder(files: &dyn Files, folder: &Path) -> Result<Format> {
    let rasters = mosaic::tile_format(files, folder)?;
    Ok(rasters.filter(|_| !level::holds_tiled_map(files, folder)).unwrap_or(Format::Tiled))
}

/// Gives `sink` the cells of one `band`, counted from 1, or else of the first. If `source` is a
/// file, its sidecars are applied. If it is a folder, its rasters of this `format` are one mosaic.
pub(crate) fn decode<S: Sink>(
    source: &Source<'_>,
    format: Format,
    band: Option<usize>,
    watch: &Watch,
    sink: &S,
) -> Result<Decoded<S::Output>> {
    let erased = Erased { sink, output: Cell::new(None) };
    let decoded = decode_erased(source, format, band, watch, &erased)?;
    Ok(decoded.with_cells(erased.into_output()))
}

fn decode_erased(
    source: &Source<'_>,
    format: Format,
    band: Option<usize>,
    watch: &Watch,
    sink: &dyn DynSink,
) -> Result<Decoded> {
    if let Some(folder) = source.path().filter(|_| source.is_folder()) {
        let decode_tile = |tile: &Source<'_>, watch: &Watch, sink: &dyn DynSink| {
            decode_erased(tile, format, band, watch, sink)
        };
        return mosaic::read((source.files(), folder), format, watch, &decode_tile, sink);
    }
    let number = band.unwrap_or(1);
    let sidecars = Sidecars::of(source, format, number, watch)?;
    let filtered = &sidecars.filter(sink);
    let nodata = sidecars.nodata();
    let mut decoded = match format {
        Format::GeoTiff => tiff::read(source, band, nodata, watch, filtered),
        _ if number != 1 => {
            Err(Error::invalid(format!("there is no band {number}: this {format} has only band 1")))
        }
        Format::Csv => csv_grid::read(source, watch, filtered),
        Format::EsriAscii => esri_ascii::read(source, nodata, watch, filtered),
        Format::Text => text_grid::read(source, watch, sink).map(|()| Decoded::default()),
        Format::MovingAi => moving_ai::read(source, watch, sink).map(|()| Decoded::default()),
        Format::Png => png::read(source, watch, filtered).map(|()| Decoded::default()),
        Format::Pnm => pnm::read(source, watch, filtered).map(|()| Decoded::default()),
        Format::Ros => ros::read(source, watch, filtered),
        Format::Tiled | Format::Ldtk => {
            Err(Error::invalid(format!("this {format} has layers, and no one value for a cell")))
        }
        Format::Vector => Err(Error::invalid("features are read only from a named file")),
        Format::Memory => Err(Error::invalid("no file has the format of a terrain in memory")),
    }?;
    sidecars.complete(&mut decoded)?;
    decoded.warnings.extend(decoded.scaling.and_then(unused_scaling));
    Ok(decoded)
}

fn unused_scaling(Scaling { scale, offset }: Scaling) -> Option<Warning> {
    let message = format!(
        "the band's scale of {scale} and offset of {offset} are not applied, so values are the \
         stored numbers; apply them with gdal_translate -unscale -ot Float32"
    );
    ((scale, offset) != (1.0, 0.0)).then(|| Warning::new(WarningKind::Unused, message))
}
