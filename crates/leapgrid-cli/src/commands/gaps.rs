use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use leapgrid::Metric;
use leapgrid_io::report::{Conefor, Table, write_geojson};

use crate::flags::MapFlags;
use crate::job::{Job, Needs};
use crate::{Console, Exit, words};

const EXAMPLES: &str = "\
Examples:
  leapgrid gaps examples/habitat.tif --ground 1 --wall 4 --gap-width 300m --geojson links.geojson
  leapgrid gaps examples/habitat.tif --ground 1 --range 1km --conefor forest
  leapgrid gaps examples/habitat.tif --ground 1 --nearest";

/// List the shortest move between each two patches that one move joins
///
/// A patch is a set of ground cells joined by 8-neighbour walking. Distances are euclidean, from
/// centre to centre. It needs --range or --gap-width, except for --nearest on a map with no walls.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("metric", |flag| flag.hide(true)))]
#[command(mut_arg("range", |flag| flag.help("The longest move to list, centre to centre")))]
pub struct Args {
    /// List each patch's nearest other patch instead
    #[arg(long)]
    nearest: bool,

    /// Also write PREFIX_nodes.txt and PREFIX_distances.txt for Conefor
    #[arg(long, value_name = "PREFIX", help_heading = "Output")]
    conefor: Option<PathBuf>,

    /// Also write the links as lines, in the map's own coordinates
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    geojson: Option<PathBuf>,

    #[command(flatten)]
    pub flags: MapFlags,
}

pub fn run(args: &Args, console: &mut Console) -> Result<Exit> {
    let moves = &args.flags.moves;
    ensure!(moves.metric == Metric::Euclidean, "gaps measures only euclidean distances");
    ensure!(args.nearest || moves.has_range(), "gaps needs --range, --gap-width or --nearest");
    let conefor = |ending| args.conefor.as_deref().map(|prefix| with_ending(prefix, ending));
    let (nodes, distances) = (conefor("_nodes.txt"), conefor("_distances.txt"));
    let (nodes, distances, geojson) =
        (nodes.as_deref(), distances.as_deref(), args.geojson.as_deref());
    let other_outputs = [nodes, distances, geojson].into_iter().flatten().collect();
    let (job, mut files) =
        Job::start(&args.flags, &Needs { other_outputs, ..Needs::default() }, console)?;
    if geojson.is_some() && job.map.epsg().is_none() {
        console.warn(
            "the map has no EPSG code, so the GeoJSON names no coordinate system; \
             a GIS will take it for longitude and latitude until you assign the map's own",
        );
    }

    let scene = job.scene(console)?;
    ensure!(
        moves.has_range() || scene.terrain().walls().is_none(),
        "among walls or guard zones, --nearest needs --range or --gap-width to bound its search"
    );
    let patches = console.during("labelling", || scene.terrain().patches())?;
    let (links, nearest) = console.during("measuring", || {
        if args.nearest {
            let nearest = patches.nearest(moves.has_range().then_some(job.reach.range()))?;
            Ok((nearest.iter().flatten().copied().collect(), Some(nearest)))
        } else {
            patches.gaps(job.reach.range()).map(|links| (links, None))
        }
    })?;

    let conefor = Conefor::new(job.cell_size);
    files.write(nodes, |file| conefor.nodes(patches.regions(), file))?;
    files.write(distances, |file| conefor.distances(&links, file))?;
    files.write(geojson, |file| write_geojson(&links, &job.map, file))?;
    files.finish(console, || {
        let counts = [(patches.regions().count(), "patch"), (links.len(), "link")];
        let headline = counts.map(|(number, noun)| words::count(number, noun)).join(", ");
        let view = job.view(&scene, &headline).patches(patches.regions());
        Ok(view.links(links.iter().map(|link| (link.cell_a(), link.cell_b()))).draw()?)
    })?;
    let table = match &nearest {
        Some(nearest) => Table::nearest(nearest, job.cell_size),
        None => Table::gaps(&links, job.cell_size),
    };
    table.write(job.table_format(), console)?;
    Ok(Exit::Answered)
}

fn with_ending(prefix: &Path, ending: &str) -> PathBuf {
    let mut path = prefix.as_os_str().to_owned();
    path.push(ending);
    path.into()
}
