//! Picks a folder's tiles out from among its sidecars, overviews, previews and notes.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use leapgrid::memory;

use super::tile::name_of;
use crate::files::Files;
use crate::formats::format::Format;
use crate::formats::sidecars::{with_suffix, world_file};
use crate::formats::source::Source;
use crate::formats::unsupported::extension;
use crate::wording::listing;
use crate::{Error, Result, Warning, WarningKind};

/// The formats of tiles. The first that a folder holds is read, since the later ones are then
/// mostly exports or previews.
const FORMATS: [Format; 4] = [Format::GeoTiff, Format::EsriAscii, Format::Png, Format::Pnm];

/// The endings of files that may hold a tile: rasters, archives and unfinished downloads.
const MAY_HOLD_TILE: &str = "tif tiff asc bil flt grd h5 hdf hgt img jp2 nc \
    7z bz2 gz rar tar tgz xz zip zst crdownload download part partial tmp";

/// How many levels of inner folders are searched. Any below those are taken to hold tiles, which
/// also ends a loop of links.
const DEEPEST: usize = 5;

/// A name in a folder.
struct Entry {
    path: PathBuf,
    is_folder: bool,
}

/// The format of the tiles in `folder`, if it holds any.
pub(crate) fn tile_format(files: &dyn Files, folder: &Path) -> Result<Option<Format>> {
    let entries = visible_entries(files, folder)?;
    let holds = |&format: &Format| {
        let mut tiles = entries.iter().filter(|entry| is_tile(files, entry, format));
        // Images that nothing places are pictures, such as a game's tilesets.
        tiles.any(|tile| format.is_numeric() || is_placed(files, &tile.path, format))
    };
    Ok(FORMATS.into_iter().find(holds))
}

/// The tiles of this format in order of name, and a warning if others seem to be left out.
pub(super) fn tiles(
    files: &dyn Files,
    folder: &Path,
    format: Format,
) -> Result<(Vec<PathBuf>, Option<Warning>)> {
    if !FORMATS.contains(&format) {
        return Err(Error::unsupported(format!(
            "only Tiled maps and rasters with coordinates are read from a folder; name the file \
             of the {format}"
        )));
    }
    let mut tiles = Vec::new();
    let mut others = Vec::new();
    for entry in visible_entries(files, folder)? {
        match is_tile(files, &entry, format) {
            true => memory::push(&mut tiles, entry.path)?,
            false => memory::push(&mut others, entry)?,
        }
    }
    if tiles.is_empty() {
        return Err(Error::unsupported(format!("this folder holds no {format}")));
    }
    let warning = left_out(files, &others, &tiles, format);
    Ok((tiles, warning))
}

fn visible_entries(files: &dyn Files, folder: &Path) -> Result<Vec<Entry>> {
    let names = files.list(folder)?.into_iter();
    let visible = names.filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
    Ok(memory::collect(visible.map(|(name, _)| {
        let path = folder.join(name);
        // Unlike the listing, this follows links.
        Entry { is_folder: files.locate(&path).is_folder(), path }
    }))?)
}

fn is_tile(files: &dyn Files, Entry { path, is_folder }: &Entry, format: Format) -> bool {
    match Format::of_extension(path) {
        _ if *is_folder => false,
        // ArcGIS saves its ASCII grids as `.txt`, as people do their notes.
        Some(Format::Text) if format == Format::EsriAscii && files.is_file(path) => {
            let found = Source::open(files, path).and_then(|source| Format::of(&source, &[]));
            found.is_ok_and(|found| found == format)
        }
        // A broken link counts, so that it is an error and not a hole in the map.
        named => named == Some(format) && (files.is_file(path) || !files.exists(path)),
    }
}

fn is_placed(files: &dyn Files, image: &Path, format: Format) -> bool {
    world_file(files, image, format).is_some() || with_suffix(files, image, "aux.xml").is_some()
}

/// Warns of the `others` that may hold tiles, unless they are named after one that is read.
fn left_out(
    files: &dyn Files,
    others: &[Entry],
    tiles: &[PathBuf],
    format: Format,
) -> Option<Warning> {
    let stems: HashSet<&OsStr> = tiles.iter().filter_map(|tile| tile.file_stem()).collect();
    let is_named_after_tile = |path: &Path| {
        // The second stem is that of a name such as `north.tif.gz`.
        let both = std::iter::successors(path.file_stem(), |&stem| Path::new(stem).file_stem());
        both.take(2).any(|stem| stems.contains(stem))
    };
    let may_hold_tile = |entry: &Entry| {
        let ending = extension(Some(&entry.path));
        is_tile(files, entry, format)
            || MAY_HOLD_TILE.split(' ').any(|each| each == ending)
                && !is_named_after_tile(&entry.path)
    };
    let suspects = others.iter().filter(|entry| holds(files, entry, DEEPEST, &may_hold_tile));
    let names = suspects.filter_map(|entry| entry.path.file_name());
    let names = listing(names.map(OsStr::to_string_lossy));
    // The tile is named since it may be a stray output, which then hides those of a later format.
    let message = format!(
        "only each {format} in the folder itself is a tile, such as {}, and these may hold others \
         that are not read: {names}",
        name_of(&tiles[0])
    );
    (!names.is_empty()).then(|| Warning::new(WarningKind::Unused, message))
}

/// Whether `entry` is a wanted file, or a folder that holds one or has more than `levels` levels.
fn holds(
    files: &dyn Files,
    entry: &Entry,
    levels: usize,
    is_wanted: &dyn Fn(&Entry) -> bool,
) -> bool {
    if !entry.is_folder {
        return is_wanted(entry);
    }
    levels == 0
        || visible_entries(files, &entry.path)
            .is_ok_and(|inner| inner.iter().any(|each| holds(files, each, levels - 1, is_wanted)))
}
