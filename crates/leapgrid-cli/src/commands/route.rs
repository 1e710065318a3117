use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use leapgrid::{Cell, Place, Scene, Search};
use leapgrid_io::PlaceSpec;
use leapgrid_io::report::Table;
use rayon::prelude::*;
use serde::Serialize;

use crate::answer::{self, RouteKeys, pair};
use crate::flags::MapFlags;
use crate::job::{Job, Needs};
use crate::outcome::Outcome;
use crate::{Console, Exit, words};

/// Routes are traced and written this many at a time, which bounds the memory that they take.
const ROUTES_AT_A_TIME: usize = 4096;

const EXAMPLES: &str = "\
Examples:
  leapgrid route examples/level.txt --from V --to H --guard D@5 --guard-sight --range 3
  leapgrid route examples/level.txt --queries examples/queries.csv --ground VH --guard D --range 3";

/// Find the fewest moves between two places, and a route
///
/// If there is no route, it says why and how near one gets, and exits with 1. With --queries it
/// writes a table, and exits with 0 whatever the answers.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The start. Repeat it to start from any of several places
    #[arg(long, value_name = "P", allow_hyphen_values = true, required_unless_present = "queries")]
    from: Vec<PlaceSpec>,

    /// The goal. Repeat it to end at any of several places
    #[arg(long, value_name = "P", allow_hyphen_values = true, required_unless_present = "queries")]
    to: Vec<PlaceSpec>,

    /// Answer each pair in a CSV file of from_row,from_col,to_row,to_col, or a Moving AI .scen
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,

    #[command(flatten)]
    pub flags: MapFlags,
}

#[derive(Serialize)]
struct Answer {
    reachable: bool,
    #[serde(flatten)]
    route: RouteKeys,
    #[serde(flatten)]
    failure: Option<Failure>,
}

#[derive(Serialize)]
struct Failure {
    reason: &'static str,
    nearest: Option<[usize; 2]>,
}

#[derive(Serialize)]
struct Row {
    from_row: usize,
    from_col: usize,
    to_row: usize,
    to_col: usize,
    #[serde(flatten)]
    answer: Answer,
}

impl From<&Outcome> for Answer {
    fn from(outcome: &Outcome) -> Self {
        let (route, failure) = match outcome {
            Outcome::Route(route) => (Some(route), None),
            Outcome::NoRoute(why, _) => {
                let (reason, nearest) = (why.reason().as_str(), why.nearest().map(pair));
                (None, Some(Failure { reason, nearest }))
            }
        };
        Self { reachable: route.is_some(), route: route.into(), failure }
    }
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    match &args.queries {
        Some(file) => many(&args.flags, file, console),
        None => one(args, console),
    }
}

fn one(args: &Args, console: &mut Console) -> Result<Exit> {
    let needs = Needs { from: &args.from, to: &args.to, ..Needs::default() };
    let (job, files) = Job::start(&args.flags, &needs, console)?;
    let (scene, json) = (job.scene(console)?, args.flags.json);
    let drawn = args.flags.picture.is_some() || !json && answer::fits_screen(scene.terrain());
    let outcome = console.during("searching", || {
        let route = scene.terrain().search(job.reach).route(&job.from, &job.to)?;
        Outcome::new(route, &scene, (&job.from, &job.to), job.reach, drawn)
    })?;

    let view = outcome.show(job.view(&scene, &outcome.title()));
    files.finish(console, || Ok(view.draw()?))?;
    if json {
        console.json(&Answer::from(&outcome))?;
    } else {
        writeln!(console, "{}", outcome.headline())?;
        match &outcome {
            Outcome::Route(route) => answer::write_path(route, console)?,
            Outcome::NoRoute(why, _) => {
                why.nearest().map_or(Ok(()), |cell| writeln!(console, "nearest: {cell}"))?;
            }
        }
        answer::draw_if_small(scene.terrain(), &view, console)?;
    }
    Ok(if matches!(outcome, Outcome::Route(_)) { Exit::Answered } else { Exit::NoRoute })
}

fn many(flags: &MapFlags, file: &Path, console: &mut Console) -> Result<Exit> {
    let (job, files) =
        Job::start(flags, &Needs { queries: Some(file), ..Needs::default() }, console)?;
    let queries = job.map.read_queries(file)?;
    console.warn_about(file, queries.warnings());
    let pairs = queries.records();
    let scene = job.scene(console)?;
    let search = scene.terrain().search(job.reach);

    files.finish(console, || {
        let routes: Vec<_> = search.batch_routes(pairs)?.into_iter().flatten().collect();
        let headline = format!("{} of {} joined", routes.len(), words::count(pairs.len(), "pair"));
        let (from, to): (Vec<Cell>, Vec<Cell>) = pairs.iter().copied().unzip();
        let view = job.view(&scene, &headline).start(from).goal(to);
        Ok(routes.iter().fold(view, |view, route| view.route(route.path())).draw()?)
    })?;
    if flags.json {
        for pairs in pairs.chunks(ROUTES_AT_A_TIME) {
            let rows = console.during("searching", || rows(&job, &scene, &search, pairs))?;
            rows.iter().try_for_each(|row| console.json(row))?;
            console.flush()?;
        }
    } else {
        let moves = console.during("searching", || search.batch_moves(pairs))?;
        Table::moves(pairs, &moves).write(job.table_format(), console)?;
    }
    Ok(Exit::Answered)
}

fn rows(job: &Job, scene: &Scene, search: &Search, pairs: &[(Cell, Cell)]) -> Result<Vec<Row>> {
    let row = |(route, &(from, to)): (_, &(Cell, Cell))| {
        let ends = (&Place::from(from), &Place::from(to));
        let answer = Answer::from(&Outcome::new(route, scene, ends, job.reach, false)?);
        Ok(Row { from_row: from.row, from_col: from.col, to_row: to.row, to_col: to.col, answer })
    };
    search.batch_routes(pairs)?.into_par_iter().zip(pairs).map(row).collect()
}
