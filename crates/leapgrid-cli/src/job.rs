//! What every command on a map does first: check its flags, claim its outputs and read the map.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use leapgrid::{Metric, Place, Reach, Rules, Scene};
use leapgrid_io::picture::MapView;
use leapgrid_io::report::TableFormat;
use leapgrid_io::{Length, Map, PlaceSpec, ReadOptions};
use serde_json::Value;

use crate::files::Files;
use crate::flags::MapFlags;
use crate::guards::Posts;
use crate::{Console, words};

/// What a command needs beyond the shared flags.
#[derive(Default)]
pub struct Needs<'a> {
    pub from: &'a [PlaceSpec],
    pub to: &'a [PlaceSpec],
    pub queries: Option<&'a Path>,
    pub raster: Option<&'a Path>,
    pub other_outputs: Vec<&'a Path>,
    /// How many of the map's commonest values to count.
    pub values: Option<usize>,
}

/// A map, with every flag turned into its cells.
pub struct Job<'a> {
    pub flags: &'a MapFlags,
    pub map: Map,
    /// In metres.
    pub cell_size: Option<f64>,
    pub reach: Reach,
    pub from: Place,
    pub to: Place,
    pub posts: Posts,
    /// All the rules but the guards.
    pub rules: Rules,
}

impl<'a> Job<'a> {
    pub fn start(
        flags: &'a MapFlags,
        needs: &Needs,
        console: &mut Console,
    ) -> Result<(Self, Files)> {
        let mut inputs = vec![flags.map.as_path()];
        inputs.extend(flags.guards.files.iter().map(AsRef::as_ref).chain(needs.queries));
        let piped = inputs.iter().filter(|&&path| path == Path::new("-")).count();
        ensure!(piped <= 1, "only one input can come from standard input");
        let mut files = Files::claim(&inputs, flags.picture.as_deref(), needs)?;

        let options = read_options(flags, needs).watch(console.watch());
        let map = console.during("reading", || match flags.map.to_str() {
            Some("-") => Map::from_stdin(&options),
            _ => Map::open(&flags.map, &options),
        })?;
        map.warnings().iter().for_each(|warning| console.warn(warning));
        if let Some(path) = needs.raster {
            files.claim_raster(path, &map, console)?;
        }

        let place = |specs: &[PlaceSpec], flag: &'static str| {
            let join = |all: Place, spec| map.place(spec).map(|place| all.union(place));
            specs.iter().try_fold(Place::default(), join).context(flag)
        };
        let body_radius = flags.moves.body_radius.map_or(Ok(0.0), |radius| map.length(radius));
        let rules = Rules::new()
            .body_radius(body_radius.context("--body-radius")?)
            .min_patch(flags.moves.min_patch.unwrap_or(0));
        let job = Self {
            flags,
            cell_size: map.cell_size().ok(),
            reach: reach(flags, &map, console)?,
            from: place(needs.from, "--from")?,
            to: place(needs.to, "--to")?,
            posts: Posts::read(&flags.guards, &map, console)?,
            rules,
            map,
        };
        Ok((job, files))
    }

    /// The map with every rule applied.
    pub fn scene(&self, console: &Console) -> Result<Scene> {
        self.scene_with_radius(None, console)
    }

    /// As [`scene`](Self::scene), with one radius for all the guards if that is given.
    pub fn scene_with_radius(&self, radius: Option<f64>, console: &Console) -> Result<Scene> {
        let rules = self.rules.clone().guards(self.posts.guards(radius));
        Ok(console.during("applying rules", || Scene::new(self.map.terrain().clone(), rules))?)
    }

    /// The map and the question, for an answer to be drawn on.
    pub fn view<'s>(&'s self, scene: &'s Scene, headline: &str) -> MapView<'s> {
        let view = MapView::new(self.map.terrain()).scene(scene).nodata(self.map.nodata());
        let view = view.title(self.title(headline)).caption(self.caption());
        view.guards(self.posts.place()).start(&self.from).goal(&self.to)
    }

    pub fn title(&self, headline: &str) -> String {
        match self.flags.map.file_name() {
            Some(name) if name != "-" => format!("{}: {headline}", name.display()),
            _ => headline.to_owned(),
        }
    }

    pub fn caption(&self) -> String {
        let terrain = self.map.terrain();
        let mut caption = format!("{} × {} cells", terrain.rows(), terrain.cols());
        if let Some(size) = self.cell_size {
            caption += &format!(" of {} m", words::rounded(size));
        }
        if self.flags.moves.has_range() {
            caption +=
                &format!(", range {}", words::rough_length(self.reach.range(), self.cell_size));
        }
        if self.reach.metric() != Metric::Euclidean {
            caption += &format!(", {}", self.reach.metric());
        }
        caption
    }

    /// How tables go to standard output.
    pub fn table_format(&self) -> TableFormat {
        if self.flags.json { TableFormat::JsonLines } else { TableFormat::Csv }
    }

    /// Adds `key_m` after a length in cells, if the cell size is known.
    pub fn add_metres(&self, answer: &mut Value, key: &str) {
        if let Some(size) = self.cell_size {
            answer[format!("{key}_m")] = answer[key].as_f64().map(|cells| cells * size).into();
        }
    }

    /// Adds `key_m2` after an area in cells, if the cell size is known.
    pub fn add_square_metres(&self, answer: &mut Value, key: &str) {
        if let Some(size) = self.cell_size {
            answer[format!("{key}_m2")] = answer[key].as_f64().map(|n| n * (size * size)).into();
        }
    }
}

fn read_options(flags: &MapFlags, needs: &Needs) -> ReadOptions {
    let reading = &flags.reading;
    let mut options = ReadOptions::new().keep_nodata(flags.picture.is_some());
    options = reading.ground.iter().fold(options, ReadOptions::ground);
    options = reading.gap.iter().fold(options, ReadOptions::gap);
    options = reading.wall.iter().fold(options, ReadOptions::wall);
    options = reading.format.into_iter().fold(options, ReadOptions::format);
    options = reading.band.into_iter().fold(options, ReadOptions::band);
    options = reading.cell_size.into_iter().fold(options, ReadOptions::cell_size);
    options = needs.values.into_iter().fold(options, ReadOptions::count_values);
    let guards = flags.guards.guard.iter().map(|guard| &guard.place);
    needs.from.iter().chain(needs.to).chain(guards).fold(options, ReadOptions::place)
}

fn reach(flags: &MapFlags, map: &Map, console: &mut Console) -> Result<Reach> {
    let range = match (flags.moves.range, flags.moves.gap_width) {
        (Some(range), _) => {
            map.short_range_warning(range).into_iter().for_each(|warning| console.warn(warning));
            map.length(range).context("--range")?
        }
        (None, Some(width)) => map.range_for_gap_width(width).context("--gap-width")?,
        (None, None) => Reach::default().range(),
    };
    if let Some(Length::Metres(_)) = flags.moves.range.or(flags.moves.gap_width) {
        map.near_miss_warning(range).into_iter().for_each(|warning| console.warn(warning));
    }
    Ok(Reach::new(range, flags.moves.metric)?)
}
