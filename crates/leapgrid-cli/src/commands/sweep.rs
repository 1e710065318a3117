use anyhow::{Result, ensure};
use leapgrid::Metric;
use leapgrid_io::picture::SweepPlot;
use leapgrid_io::report::Table;

use crate::flags::MapFlags;
use crate::job::{Job, Needs};
use crate::{Console, Exit};

const EXAMPLES: &str = "\
Examples:
  leapgrid sweep examples/habitat.tif --ground 1 --range 600m --picture sweep.svg";

/// Show how regions merge as the range grows
///
/// The table has a row at range 1.5, and one at each range at which the regions change, as far as
/// --range or --gap-width. Distances are euclidean.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("metric", |flag| flag.hide(true)))]
#[command(mut_arg("range", |flag| flag.help("The range to stop at, centre to centre")))]
pub struct Args {
    #[command(flatten)]
    pub flags: MapFlags,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    let moves = &args.flags.moves;
    ensure!(moves.metric == Metric::Euclidean, "sweep measures only euclidean distances");
    ensure!(moves.has_range(), "sweep needs --range or --gap-width, to know where to stop");
    let (job, files) = Job::start(&args.flags, &Needs::default(), console)?;
    if job.reach.range() < 1.5 {
        console.warn("a sweep starts at range 1.5, which is past the range given");
    }
    let scene = job.scene(console)?;
    let patches = console.during("labelling", || scene.terrain().patches())?;
    let steps = console.during("merging", || patches.sweep(job.reach.range()))?;

    files.finish(console, || {
        let plot = SweepPlot::new(&steps, job.reach.range()).cell_size(job.cell_size);
        Ok(plot.title(job.title("how regions merge")).caption(job.caption()).draw())
    })?;
    Table::sweep(&steps, job.cell_size).write(job.table_format(), console)?;
    Ok(Exit::Answered)
}
