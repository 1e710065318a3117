use std::io::{self, Write};

use anyhow::{Result, ensure};
use leapgrid::{Kind, Mask, Terrain};
use leapgrid_io::{Format, ValueCount};
use serde_json::{Value, json};

use crate::answer::pair;
use crate::flags::MapFlags;
use crate::job::{Job, Needs};
use crate::{Console, Exit, words};

const LISTED_VALUES: usize = 256;

const EXAMPLES: &str = "\
Examples:
  leapgrid info examples/habitat.tif
  leapgrid info examples/habitat.tif --ground 1 --wall 4 --guard value:5@300m --picture map.png";

/// Describe a map: its size, its values, and how each is read
///
/// It lists the 256 commonest values. The cell counts and the picture come after guards,
/// --body-radius and --min-patch.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    pub flags: MapFlags,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    let needs = Needs { values: Some(LISTED_VALUES), ..Needs::default() };
    let (job, files) = Job::start(&args.flags, &needs, console)?;
    let is_numeric = matches!(job.map.format(), Format::Csv | Format::EsriAscii | Format::GeoTiff);
    let has_legend = !is_numeric || !args.flags.reading.ground.is_empty();
    ensure!(
        has_legend || args.flags.picture.is_none(),
        "a picture of a numeric raster needs --ground; without --picture, info lists the values"
    );
    let scene = job.scene(console)?;
    files.finish(console, || Ok(job.view(&scene, "as it is read").draw()?))?;

    let cells = has_legend.then(|| cells_by_kind(scene.terrain()));
    if args.flags.json {
        console.json(&as_json(&job, cells))?;
    } else {
        write_text(&job, cells, console)?;
    }
    Ok(Exit::Answered)
}

/// Ground, gap and wall.
fn cells_by_kind(terrain: &Terrain) -> [u64; 3] {
    let (ground, walls) = (terrain.ground().count(), terrain.walls().map_or(0, Mask::count));
    [ground, terrain.rows() as u64 * terrain.cols() as u64 - ground - walls, walls]
}

fn kind_name(value: &ValueCount) -> &'static str {
    match value.kind {
        Kind::Ground => "ground",
        Kind::Gap => "gap",
        Kind::Wall => "wall",
    }
}

fn as_json(job: &Job, cells: Option<[u64; 3]>) -> Value {
    let (map, values) = (&job.map, job.map.values());
    let mut answer = json!({
        "rows": map.terrain().rows(),
        "cols": map.terrain().cols(),
        "format": map.format().name(),
        "bands": map.bands(),
        "epsg": map.epsg(),
    });
    if let Some(size) = job.cell_size {
        answer["cell_size_m"] = size.into();
    }
    if job.flags.moves.has_range() {
        answer["range"] = job.reach.range().into();
        job.add_metres(&mut answer, "range");
    }
    answer["values"] = values.iter().map(|value| (&value.value, value.count)).collect();
    if let Some([ground, gap, wall]) = cells {
        answer["kinds"] = values.iter().map(|value| (&value.value, kind_name(value))).collect();
        answer["cells"] = json!({"ground": ground, "gap": gap, "wall": wall});
    }
    let markers = map.markers().map(|(letter, cells)| {
        (letter, cells.iter().map(|&cell| Value::from(pair(cell))).collect::<Value>())
    });
    answer["markers"] = markers.collect();
    answer
}

fn write_text(job: &Job, cells: Option<[u64; 3]>, out: &mut impl Write) -> io::Result<()> {
    let (map, terrain) = (&job.map, job.map.terrain());
    writeln!(out, "format: {}", map.format().name())?;
    let (rows, cols) =
        (words::count(terrain.rows(), "row"), words::count(terrain.cols(), "column"));
    writeln!(out, "size: {rows}, {cols}")?;
    if map.bands() > 1 {
        writeln!(out, "band: {} of {}", job.flags.reading.band.unwrap_or(1), map.bands())?;
    }
    if let Some(code) = map.epsg() {
        writeln!(out, "coordinates: EPSG:{code}")?;
    }
    match map.cell_size() {
        Ok(size) => writeln!(out, "cell size: {size}m")?,
        Err(why) if map.transform().is_some() => writeln!(out, "cell size: unknown; {why}")?,
        Err(_) => {}
    }
    if job.flags.moves.has_range() {
        writeln!(out, "range: {}", words::exact_length(job.reach.range(), job.cell_size))?;
    }
    match cells {
        Some([ground, gap, wall]) => {
            writeln!(out, "cells: {ground} ground, {gap} gap, {wall} wall")?
        }
        None => writeln!(out, "cells: name the values that can be stood on with --ground")?,
    }

    let mut table = vec![["value".to_owned(), "cells".to_owned(), "read as".to_owned()]];
    for value in map.values() {
        let read_as = match map.markers().find(|(letter, _)| value.value == letter.to_string()) {
            Some((_, [cell])) => format!("{}, a marker at {cell}", kind_name(value)),
            Some(_) => format!("{}, a marker", kind_name(value)),
            None => kind_name(value).to_owned(),
        };
        table.push([value.value.clone(), value.count.to_string(), read_as]);
    }
    let [left, middle] =
        [0, 1].map(|col| table.iter().map(|row| row[col].len()).fold(0, usize::max));
    writeln!(out)?;
    for [value, count, read_as] in &table {
        let read_as = if cells.is_some() { read_as } else { "" };
        writeln!(out, "{}", format!("{value:left$}  {count:>middle$}  {read_as}").trim_end())?;
    }
    let listed: u64 = map.values().iter().map(|value| value.count).sum();
    match (terrain.rows() as u64 * terrain.cols() as u64).saturating_sub(listed) {
        0 => Ok(()),
        others => writeln!(out, "and {} of rarer values", words::count(others, "cell")),
    }
}
