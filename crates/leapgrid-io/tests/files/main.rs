//! Maps, tables and rasters, through the public API, on files that the tests make.

mod foreign;
mod geotiff;
mod images;
#[cfg(feature = "levels")]
mod ldtk;
mod memory;
mod mosaic;
mod mutation;
mod numeric;
mod output;
mod places;
mod public_maps;
mod ros;
#[cfg(all(feature = "levels", feature = "pictures"))]
mod session;
mod tables;
mod text;
mod tiff_builder;
#[cfg(feature = "levels")]
mod tiled;
#[cfg(feature = "levels")]
mod tiled_drawing;
#[cfg(feature = "levels")]
mod tiled_properties;
#[cfg(feature = "levels")]
mod tiled_worlds;
mod turns;
mod vectors;
mod what_if;

use leapgrid::{Cell, Kind};
use leapgrid_io::{Map, ReadOptions, Result, WarningKind};

fn ground(values: &str) -> ReadOptions {
    ReadOptions::new().ground(values)
}

#[track_caller]
fn read(file: impl AsRef<[u8]>, options: &ReadOptions) -> Map {
    Map::from_bytes(file.as_ref(), options).unwrap()
}

/// The message for a file that must be refused.
#[track_caller]
fn refusal(file: impl AsRef<[u8]>, options: &ReadOptions) -> String {
    message(Map::from_bytes(file.as_ref(), options))
}

#[track_caller]
fn message<T: std::fmt::Debug>(outcome: Result<T>) -> String {
    outcome.unwrap_err().to_string()
}

/// Ground as `.`, gap as `~` and wall as `#`, with `/` between rows.
fn drawn(map: &Map) -> String {
    let terrain = map.terrain();
    let symbol = |row, col| match terrain.kind(Cell::new(row, col)).unwrap() {
        Kind::Ground => '.',
        Kind::Gap => '~',
        Kind::Wall => '#',
    };
    let row = |row| (0..terrain.cols()).map(|col| symbol(row, col)).collect::<String>();
    (0..terrain.rows()).map(row).collect::<Vec<_>>().join("/")
}

fn warnings(map: &Map) -> Vec<WarningKind> {
    map.warnings().iter().map(|warning| warning.kind()).collect()
}

fn counts(map: &Map) -> Vec<(&str, u64, Kind)> {
    map.values().iter().map(|entry| (entry.value.as_str(), entry.count, entry.kind)).collect()
}

/// The ways in which editors save one text.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        text.replace('\n', "  \n").into(),
        format!("\n{text}\n\n").into(),
        format!("{text}\x1a").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

#[track_caller]
fn assert_says(message: String, part: &str) {
    assert!(message.contains(part), "{message:?} does not say {part:?}");
}
