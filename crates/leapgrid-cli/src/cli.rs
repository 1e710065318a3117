//! The commands, as clap sees them.

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::commands::{completions, judge, man};
use crate::{Console, Exit};

const AFTER_HELP: &str = "\
Examples:
  leapgrid route level.txt --from V --to H --guard D --range 3 --picture route.png
  leapgrid regions landcover.tif --ground 41-43 --gap-width 250m -o regions.tif
  leapgrid judge maze mazes.txt

Exit codes: 0 answered, 1 no route, 2 error.";

/// Exact reachability on grids with jumps, walls and guards
///
/// A map is a grid of ground, gaps and walls. A move goes from ground to ground within a range,
/// along a straight line that touches no wall, and every move counts 1. A cell is ROW,COL, counted
/// from 0 at the top left.
#[derive(Parser)]
#[command(name = "leapgrid", bin_name = "leapgrid", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Judge(judge::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn run(self, console: &mut Console) -> Result<Exit> {
        match self {
            Self::Judge(args) => judge::run(&args, console),
            Self::Completions(args) => completions::run(&args, console),
            Self::Man(args) => man::run(&args, console),
        }
    }
}
