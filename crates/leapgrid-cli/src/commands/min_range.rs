use std::io::Write;

use anyhow::{Result, ensure};
use leapgrid::{MinRange, Place, Reason, Scene};
use serde::Serialize;

use crate::answer::{self, RouteKeys, pair};
use crate::flags::{Ends, MapFlags};
use crate::job::{Job, Needs};
use crate::{Console, Exit, words};

const EXAMPLES: &str = "\
Examples:
  leapgrid min-range examples/level.txt --from V --to H --guard D@5 --guard-sight
  leapgrid min-range examples/habitat.tif --ground 1 --from 130,50 --to 20,200 --max-moves 20";

/// Find the least range that connects two places
///
/// The critical jump is the route's longest move. If no range connects them, it exits with 1.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("range", |flag| flag.hide(true)), mut_arg("gap_width", |flag| flag.hide(true)))]
pub struct Args {
    #[command(flatten)]
    ends: Ends,

    /// Count only routes of at most this many moves
    #[arg(long, value_name = "K")]
    max_moves: Option<usize>,

    #[command(flatten)]
    pub flags: MapFlags,
}

#[derive(Serialize)]
struct Answer {
    range: Option<f64>,
    /// Left out where the cell size is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    range_m: Option<Option<f64>>,
    #[serde(flatten)]
    route: RouteKeys,
    critical_jump: Option<[[usize; 2]; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

/// Why no range connects the places.
#[derive(Clone, Copy)]
enum Obstacle {
    NoRoute(Reason),
    TooManyMoves,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    ensure!(
        !args.flags.moves.has_range(),
        "min-range finds the range, so it takes neither --range nor --gap-width"
    );
    let needs = Needs { from: &args.ends.from, to: &args.ends.to, ..Needs::default() };
    let (job, files) = Job::start(&args.flags, &needs, console)?;
    let scene = job.scene(console)?;
    let outcome = console.during("searching", || search(&job, &scene, args.max_moves))?;

    let least = outcome.as_ref().ok();
    let (range, jump) = (least.map(MinRange::range), least.and_then(MinRange::critical_jump));
    let title = range.map_or("no range connects them".into(), |range| {
        format!("least range {}", words::rough_length(range, job.cell_size))
    });
    let mut view = job.view(&scene, &title);
    view = least.into_iter().fold(view, |view, least| view.route(least.route().path()));
    view = jump.into_iter().fold(view, |view, (from, to)| view.critical_jump(from, to));
    files.finish(console, || Ok(view.draw()?))?;

    if args.flags.json {
        console.json(&Answer {
            range,
            range_m: job.cell_size.map(|size| range.map(|range| range * size)),
            route: least.map(MinRange::route).into(),
            critical_jump: jump.map(|(from, to)| [pair(from), pair(to)]),
            reason: outcome.as_ref().err().map(|obstacle| match obstacle {
                Obstacle::NoRoute(reason) => reason.as_str(),
                Obstacle::TooManyMoves => "too_many_moves",
            }),
        })?;
    } else {
        match &outcome {
            Ok(least) => {
                writeln!(
                    console,
                    "least range: {}",
                    words::exact_length(least.range(), job.cell_size)
                )?;
                jump.map_or(Ok(()), |(from, to)| {
                    writeln!(console, "critical jump: {from} to {to}")
                })?;
                writeln!(console, "{}", words::count(least.route().moves(), "move"))?;
                answer::write_path(least.route(), console)?;
            }
            Err(Obstacle::NoRoute(reason)) => {
                writeln!(console, "no route at any range: {}", words::reason(*reason))?;
            }
            Err(Obstacle::TooManyMoves) => {
                writeln!(console, "no route at any range is within --max-moves (too_many_moves)")?;
            }
        }
        answer::draw_if_small(scene.terrain(), &view, console)?;
    }
    Ok(if least.is_some() { Exit::Answered } else { Exit::NoRoute })
}

fn search(
    job: &Job,
    scene: &Scene,
    max_moves: Option<usize>,
) -> Result<Result<MinRange, Obstacle>> {
    let least = |scene: &Scene, max_moves| {
        scene.terrain().min_range(&job.from, &job.to, job.reach.metric(), max_moves)
    };
    if let Some(found) = least(scene, max_moves)? {
        return Ok(Ok(found));
    }
    let blocked = |place: &Place| !place.iter().any(|cell| scene.terrain().ground().contains(cell));
    let unguarded = || Scene::new(job.map.terrain().clone(), job.rules.clone());
    Ok(Err(if blocked(&job.from) {
        Obstacle::NoRoute(Reason::StartBlocked)
    } else if blocked(&job.to) {
        Obstacle::NoRoute(Reason::GoalBlocked)
    } else if max_moves.is_some() && least(scene, None)?.is_some() {
        Obstacle::TooManyMoves
    } else if scene.zones().is_some() && least(&unguarded()?, None)?.is_some() {
        Obstacle::NoRoute(Reason::Guarded)
    } else {
        Obstacle::NoRoute(Reason::Disconnected)
    }))
}
