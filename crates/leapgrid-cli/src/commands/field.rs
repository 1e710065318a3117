use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use leapgrid_io::PlaceSpec;
use serde::Serialize;

use crate::flags::MapFlags;
use crate::job::{Job, Needs};
use crate::{Console, Exit, words};

const EXAMPLES: &str = "\
Examples:
  leapgrid field examples/level.txt --from V --ground H --guard D --range 3 --max-moves 5 --json
  leapgrid field examples/habitat.tif --ground 1 --from 130,50 --gap-width 150m -o moves.tif";

/// Count the moves from the nearest start to every cell
///
/// If no cell of the start can be stood on, it reaches nothing and exits with 1.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The start. Repeat it to start from several places
    #[arg(long, value_name = "P", allow_hyphen_values = true, required = true)]
    from: Vec<PlaceSpec>,

    /// Stop after this many moves
    #[arg(long, value_name = "K")]
    max_moves: Option<usize>,

    /// Write the moves as a GeoTIFF (.tif) or an ESRI ASCII grid (.asc)
    #[arg(short, long, value_name = "RASTER", help_heading = "Output")]
    output: Option<PathBuf>,

    #[command(flatten)]
    pub flags: MapFlags,
}

#[derive(Serialize)]
struct Answer {
    reached: u64,
    cells_per_move: Vec<u64>,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    let needs = Needs { from: &args.from, raster: args.output.as_deref(), ..Needs::default() };
    let (job, mut files) = Job::start(&args.flags, &needs, console)?;
    let scene = job.scene(console)?;
    let search = scene.terrain().search(job.reach);

    let cells_per_move = if args.output.is_some() || args.flags.picture.is_some() {
        let field = console.during("searching", || search.field(&job.from, args.max_moves))?;
        let farthest = field.cells_per_move().len().saturating_sub(1);
        files.write_raster(console, -1, farthest, |row, cells| field.fill_rows(row, cells))?;
        let headline = format!("{} reached", words::count(field.reached(), "cell"));
        files.finish(console, || Ok(job.view(&scene, &headline).field(&field).draw()?))?;
        field.cells_per_move().to_vec()
    } else {
        console.during("searching", || search.cells_per_move(&job.from, args.max_moves))?
    };

    let (reached, farthest) = (cells_per_move.iter().sum(), cells_per_move.len().checked_sub(1));
    if reached == 0 {
        console.warn("no cell of the start can be stood on, so nothing is reached");
    }
    match farthest {
        _ if args.flags.json => console.json(&Answer { reached, cells_per_move })?,
        Some(moves) => {
            let (cells, moves) = (words::count(reached, "cell"), words::count(moves, "move"));
            writeln!(console, "reached {cells}; the farthest takes {moves}")?;
        }
        None => writeln!(console, "reached 0 cells")?,
    }
    Ok(if reached > 0 { Exit::Answered } else { Exit::NoRoute })
}
