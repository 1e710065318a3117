//! Writes layers of lines and polygons as a GeoPackage, with SQLite.

use std::borrow::Cow;
use std::io::{self, Write};

use leapgrid::Watch;
use rusqlite::types::Value;
use rusqlite::{Connection, MAIN_DB, params};

use super::layer::Layer;
use super::table::Values;
use crate::Result;
use crate::formats::vector::wkb;
use crate::geo::{Extent, Locator, WGS84, well_known_text};

/// The tables that the standard requires, and its two undefined CRSs.
const SCHEMA: &str = "
PRAGMA application_id = 0x47504B47;
PRAGMA user_version = 10200;
BEGIN;
CREATE TABLE gpkg_spatial_ref_sys (
  srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
  organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
CREATE TABLE gpkg_contents (
  table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
  description TEXT DEFAULT '',
  last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
  min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,
  srs_id INTEGER REFERENCES gpkg_spatial_ref_sys(srs_id));
CREATE TABLE gpkg_geometry_columns (
  table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents(table_name), column_name TEXT NOT NULL,
  geometry_type_name TEXT NOT NULL,
  srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys(srs_id),
  z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));
INSERT INTO gpkg_spatial_ref_sys VALUES
  ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
  ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL);
";

const NO_SYSTEM: i32 = -1;
/// The id of a CRS that has no EPSG code. It is above all of those.
const OWN_SYSTEM: i32 = 100_000;

/// A coordinate system's EPSG code if it has one, and its well-known text.
pub(crate) type Crs = (Option<u32>, String);

pub(crate) fn write(
    layers: &[Layer<'_>],
    locator: &Locator<'_>,
    system: Option<&Crs>,
    is_in_memory: bool,
    watch: &Watch,
    out: &mut impl Write,
) -> Result<()> {
    let fill = |database: &Connection| -> Result<()> {
        database.execute_batch(SCHEMA)?;
        add_system(database, &(Some(4326), well_known_text(WGS84)?))?;
        let system = system.map_or(Ok(NO_SYSTEM), |system| add_system(database, system))?;
        layers.iter().try_for_each(|layer| add_layer(database, layer, locator, system, watch))?;
        Ok(database.execute_batch("COMMIT")?)
    };
    if is_in_memory {
        let mut database = Connection::open_in_memory()?;
        fill(&database)?;
        return Ok(out.write_all(&database.serialize(MAIN_DB)?)?);
    }
    // On disk the database may be larger than memory. SQLite needs a file with a name, which Unix
    // lets go as soon as it is open, so that none is left behind.
    let (mut file, name) = tempfile::NamedTempFile::new()?.into_parts();
    let database = Connection::open(&name)?;
    database.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")?;
    let _name = cfg!(not(unix)).then_some(name);
    fill(&database)?;
    database.close().map_err(|(_, error)| error)?;
    io::copy(&mut file, out)?;
    Ok(())
}

fn add_system(database: &Connection, (code, text): &Crs) -> Result<i32> {
    let code = code.and_then(|code| i32::try_from(code).ok());
    let (id, organization) = code.map_or((OWN_SYSTEM, "NONE"), |code| (code, "EPSG"));
    let name = text.split('"').nth(1).unwrap_or("unknown");
    database.execute(
        "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, ?3, ?2, ?4, NULL)",
        params![name, id, organization, text],
    )?;
    Ok(id)
}

/// Adds a feature table. The names of layers are leapgrid's own, so they need no escaping.
fn add_layer(
    database: &Connection,
    layer: &Layer<'_>,
    locator: &Locator<'_>,
    system: i32,
    watch: &Watch,
) -> Result<()> {
    let name = layer.name;
    let columns = Vec::from_iter(layer.table.named_columns());
    let kind = if layer.has_polygons { "MULTIPOLYGON" } else { "LINESTRING" };
    let typed = String::from_iter(columns.iter().map(|(name, values)| {
        let kind = match values {
            Values::Counts(_) => "INTEGER",
            Values::Measures(_) => "REAL",
            Values::Texts(_) => "TEXT",
        };
        format!(", \"{}\" {kind}", name.replace('"', "\"\""))
    }));
    let key = "fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL";
    database.execute_batch(&format!("CREATE TABLE \"{name}\" ({key}, geom {kind}{typed})"))?;

    let blanks = ", ?".repeat(columns.len());
    let mut insert =
        database.prepare(&format!("INSERT INTO \"{name}\" VALUES (NULL, ?{blanks})"))?;
    let mut blob = Vec::new();
    let mut extent = Extent::EMPTY;
    layer.for_each_shape(locator, watch, |row, shape| {
        extent = shape.points.iter().copied().fold(extent, Extent::with);
        wkb::write(shape, system, &mut blob)?;
        insert.raw_bind_parameter(1, Some(&blob).filter(|_| !shape.points.is_empty()))?;
        for ((_, values), index) in columns.iter().zip(2_usize..) {
            let value = match values {
                Values::Counts(count) => Value::from(count(row).map(|count| count as i64)),
                Values::Measures(measure) => measure(row).into(),
                Values::Texts(text) => text(row).map(Cow::into_owned).into(),
            };
            insert.raw_bind_parameter(index, value)?;
        }
        Ok(insert.raw_execute().map(drop)?)
    })?;

    let [[left, bottom], [right, top]] =
        [extent.least, extent.most].map(|point| point.map(|n| n.is_finite().then_some(n)));
    database.execute(
        "INSERT INTO gpkg_contents (table_name, data_type, identifier, min_x, min_y, max_x, max_y, \
         srs_id) VALUES (?1, 'features', ?1, ?2, ?3, ?4, ?5, ?6)",
        params![name, left, bottom, right, top, system],
    )?;
    let registry = "INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)";
    database.execute(registry, params![name, kind, system])?;
    Ok(())
}
