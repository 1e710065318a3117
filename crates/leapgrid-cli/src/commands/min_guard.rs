use std::io::Write;

use anyhow::{Result, ensure};
use leapgrid::Reason;
use serde::Serialize;

use crate::answer::{self, RouteKeys};
use crate::flags::{Ends, MapFlags};
use crate::job::{Job, Needs};
use crate::{Console, Exit, words};

const EXAMPLES: &str = "\
Examples:
  leapgrid min-guard examples/level.txt --from V --to H --guard D --range 3
  leapgrid min-guard examples/level.txt --from V --to H --guard D --range 3 --guard-sight --json";

/// Find the least guard radius that cuts every route
///
/// The radius is the same for all guards. The route that comes with it keeps furthest away from
/// them: it is open at every smaller radius.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    ends: Ends,

    #[command(flatten)]
    pub flags: MapFlags,
}

#[derive(Serialize)]
struct Answer {
    radius: Option<f64>,
    /// Left out where the cell size is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    radius_m: Option<Option<f64>>,
    #[serde(flatten)]
    route: RouteKeys,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    ensure!(args.flags.guards.are_given(), "min-guard needs guards; give --guard or --guards");
    let needs = Needs { from: &args.ends.from, to: &args.ends.to, ..Needs::default() };
    let (job, files) = Job::start(&args.flags, &needs, console)?;
    if job.posts.have_own_radii() {
        console.warn("min-guard finds one radius for all guards, so their own radii are not used");
    }
    let mut scene = job.scene_with_radius(Some(0.0), console)?;
    let least = console.during("searching", || scene.min_guard(&job.from, &job.to, job.reach))?;
    let radius = least.radius();

    if args.flags.picture.is_some() || !args.flags.json && answer::fits_screen(scene.terrain()) {
        scene = job.scene_with_radius(Some(radius.unwrap_or(f64::INFINITY)), console)?;
    }
    let title = match radius {
        _ if least.reason().is_some() => "no route, even without guards".into(),
        Some(radius) => {
            format!("least guard radius {}", words::rough_length(radius, job.cell_size))
        }
        None => "no guard radius cuts every route".into(),
    };
    let view = job.view(&scene, &title);
    let view = least.route().into_iter().fold(view, |view, route| view.route(route.path()));
    files.finish(console, || Ok(view.draw()?))?;

    if args.flags.json {
        console.json(&Answer {
            radius,
            radius_m: job.cell_size.map(|size| radius.map(|radius| radius * size)),
            route: least.route().into(),
            reason: least.reason().map(Reason::as_str),
        })?;
        return Ok(Exit::Answered);
    }
    match radius {
        Some(radius) => {
            writeln!(console, "least radius: {}", words::exact_length(radius, job.cell_size))?
        }
        None => writeln!(console, "no radius cuts every route")?,
    }
    if let Some(reason) = least.reason() {
        writeln!(console, "no route even without guards: {}", words::reason(reason))?;
    }
    if let Some(route) = least.route() {
        writeln!(
            console,
            "the route that keeps furthest away takes {}",
            words::count(route.moves(), "move")
        )?;
        answer::write_path(route, console)?;
    }
    answer::draw_if_small(scene.terrain(), &view, console)?;
    Ok(Exit::Answered)
}
