use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use leapgrid_io::report::{Table, TableFormat};
use serde_json::json;

use crate::flags::MapFlags;
use crate::job::{Job, Needs};
use crate::{Console, Exit, words};

const EXAMPLES: &str = "\
Examples:
  leapgrid regions examples/habitat.tif --ground 1 --gap-width 150m --picture regions.png
  leapgrid regions examples/habitat.tif --ground 1 --range 1.5 -o patches.tif --table patches.csv";

/// Find what is connected to what
///
/// A region is a set of ground cells that moves connect. Regions are numbered from 1, in reading
/// order of their first cell.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Write the labels as a GeoTIFF (.tif) or an ESRI ASCII grid (.asc)
    #[arg(short, long, value_name = "RASTER", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Write each region's cells, bounding box and area
    #[arg(long, value_name = "CSV", help_heading = "Output")]
    table: Option<PathBuf>,

    #[command(flatten)]
    pub flags: MapFlags,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    let (raster, table) = (args.output.as_deref(), args.table.as_deref());
    let needs = Needs { raster, other_outputs: table.into_iter().collect(), ..Needs::default() };
    let (job, mut files) = Job::start(&args.flags, &needs, console)?;
    let scene = job.scene(console)?;
    let regions = console.during("labelling", || scene.terrain().search(job.reach).regions())?;

    let headline = words::count(regions.count(), "region");
    files.write_raster(console, 0, regions.count(), |row, cells| regions.fill_rows(row, cells))?;
    files.write(table, |file| {
        Table::regions(&regions, job.cell_size).write(TableFormat::Csv, file)
    })?;
    files.finish(console, || Ok(job.view(&scene, &headline).regions(&regions).draw()?))?;

    let (largest, mesh) = (regions.largest(), regions.effective_mesh_size(job.map.data_cells()));
    if args.flags.json {
        let mut answer =
            json!({"regions": regions.count(), "largest": largest, "effective_mesh_size": mesh});
        job.add_square_metres(&mut answer, "largest");
        job.add_square_metres(&mut answer, "effective_mesh_size");
        console.json(&answer)?;
    } else {
        writeln!(console, "{headline}")?;
        writeln!(console, "largest: {}", words::area(largest as f64, job.cell_size))?;
        writeln!(console, "effective mesh size: {}", words::area(mesh, job.cell_size))?;
    }
    Ok(Exit::Answered)
}
