//! The options that several questions take, and what each group comes to in a study's terms.

use leapgrid::{Habitat, Kind, Metric};

use super::declare::{Given, blame, options};
use super::parse::{BodySize, CoreSource, FieldOfView, Guard, Input, LegendEntry, PictureFile};
use super::spec::{Audience, OptionSpec, flag, takes};
use crate::formats::Format;
use crate::geo::{AreaSpec, Length, Reprojection};
use crate::map::Map;
use crate::settings::{CostSpec, PaintSpec, PlaceSpec, ReadOptions};
use crate::study::{GapWidth, Parcels, Query, RuleSet, Site, Study, defaults};
use crate::wording::Setting;
use crate::{Error, Result, Warning};

/// The headings of the help.
const MOVES: &str = "Moves";
const GUARDS: &str = "Guards";
const CORES: &str = "Cores";
pub(crate) const COSTS: &str = "Costs";
pub(crate) const OUTPUT: &str = "Output";

fn reading(value_name: &'static str) -> OptionSpec {
    takes(value_name).under("Reading the map").for_reading()
}

/// Rewords `metric` for a question that measures gaps, which without costs takes only two of the
/// metrics.
pub(crate) fn measuring_gaps(metric: OptionSpec) -> OptionSpec {
    metric.with_help(
        "How a gap is measured: euclidean between the cells' centres, or edge between their nearest \
         edges. The others are only for the moves of a route with costs",
    )
}

/// Why `max_cost` needs `cost`.
pub(crate) const LIMITS_COST: &str = "it limits a cost";

/// Whether the option `key` paints cells, so that its order among such options matters.
pub(crate) fn paints(key: &str) -> bool {
    matches!(key, "ground" | "gap" | "wall" | "legend")
}

options! {
    /// What every question takes, but for `snap`, which needs a start.
    struct Shared {
        /// A text grid, Moving AI map, image, ROS map, CSV grid, ESRI ASCII grid, GeoTIFF, vector file, Tiled
        /// or LDtk level or world, or a folder of Tiled maps or of rasters; - is standard input
        map: Option<Input> = takes("MAP").for_reading(),

        /// Move a start or goal that has no ground to the nearest ground this close
        snap: Option<Length> = takes("LENGTH"),

        /// Answer in JSON; a table becomes JSON Lines
        json: bool = flag().under(OUTPUT),

        /// Also draw the answer, as .png or .svg
        picture: Option<PictureFile> = takes("FILE").under(OUTPUT),

        /// The picture's title
        title: Option<String> = takes("TEXT").under(OUTPUT).needs("picture", "it titles that"),
    } with { moves: Moves, guards: Guards, reading: Reading }
}

options! {
    struct Moves {
        /// The longest move, centre to centre: 1 walks, 1.5 adds diagonals, 2 crosses one empty cell
        range: Option<Length> = takes("LENGTH").under(MOVES).or_else(&["gap_width"]).default(|| {
            format!("{}, or {} where there are costs", defaults::range(), defaults::RANGE_WITH_COSTS)
        }),

        /// The open ground that a move can cross: a range of this plus one cell, and at least 1.5
        gap_width: Option<GapWidth> = takes("LENGTH").under(MOVES),

        /// How a move is measured: between the cells' centres, or with edge between their nearest
        /// edges
        metric: Option<Metric> =
            takes("METRIC").under(MOVES).default(|| Metric::default().to_string()),

        /// The mover's size: every cell this close to a wall becomes wall
        body_radius: Option<Length> = takes("LENGTH").under(MOVES),

        /// The mover is N by N cells, or ROWS,COLS, and is named by its top left one
        body_size: Option<BodySize> = takes("N").under(MOVES),

        /// Turn patches smaller than this into gap: cells, or an area such as 5ha or 1km2
        min_patch: Option<AreaSpec> = takes("AREA").under(MOVES),
    }
}

options! {
    struct Guards {
        /// Put a guard on each cell of a place; its zone becomes wall. Repeats
        guard: Vec<Guard> = takes("P[@RADIUS]")
            .under(GUARDS)
            .default(|| format!("radius {}", leapgrid::Guards::DEFAULT_RADIUS)),

        /// Read guards from a CSV file of row,col[,radius] or x,y[,radius], which may also have the
        /// columns facing and fov. Repeats
        guards: Vec<Input> = takes("FILE").under(GUARDS),

        /// The shape of a zone
        guard_metric: Option<Metric> =
            takes("METRIC").under(GUARDS).default(|| Metric::default().to_string()),

        /// The way that guards face, clockwise from up, unless they have their own
        guard_facing: Option<f64> = takes("DEGREES").under(GUARDS),

        /// The width of the guards' cones, from 0 to 360, unless they have their own
        guard_fov: Option<FieldOfView> = takes("DEGREES").under(GUARDS),

        /// Stop zones at walls: they hold only what their guards can see
        guard_sight: bool = flag().under(GUARDS),

        /// Make zones gap instead of wall, so that a move may cross one
        jump_over_guards: bool = flag().under(GUARDS),
    }
}

options! {
    struct Reading {
        /// What can be stood on; a numeric raster needs this or costs
        ground: Vec<LegendEntry> = reading("VALUES"),

        /// What can only be jumped over
        gap: Vec<LegendEntry> = reading("VALUES"),

        /// What can be neither stood on nor jumped over
        wall: Vec<LegendEntry> = reading("VALUES"),

        /// Pairs of ground, gap or wall and its values, to paint places in any order
        legend: Vec<(LegendEntry, LegendEntry)> = reading("KIND VALUES").only_for(Audience::Job),

        /// Give a place's cells this value, symbol or nodata before anything reads them, as in
        /// file:road.gpkg=4. On a level it is ground, gap or wall. Repeats, in order
        paint: Vec<PaintSpec> = reading("PLACE=VALUE"),

        /// Read the map as text, movingai, csv, asc, geotiff, png, pnm, ros, tiled, ldtk or vector
        format: Option<Format> = reading("FORMAT").default(|| "told from the file".into()),

        /// Read only this level or world of an LDtk project, this map of a Tiled world or folder, or
        /// this layer of a vector file
        level: Option<String> = reading("NAME").default(|| "all, stitched together".into()),

        /// The band of a GeoTIFF, from 1
        band: Option<usize> = reading("N").default(|| "the first".into()),

        /// Supply or override the width of a cell on the ground, such as 30m. With it, a vector file
        /// is a map that holds 1 inside its features
        cell_size: Option<Length> = reading("LENGTH"),

        /// Resample the map to square cells in another system: auto, an equal-area one, or EPSG:N
        reproject: Option<Reprojection> = reading("SYSTEM"),
    }
}

impl Shared {
    /// How to read the map, as far as these options say.
    pub fn read_options(&self, given: &[Given]) -> Result<ReadOptions> {
        let reading = &self.reading;
        let mut legend = Vec::new();
        for (kind, entries) in [
            (Kind::Ground, &reading.ground),
            (Kind::Gap, &reading.gap),
            (Kind::Wall, &reading.wall),
        ] {
            legend.extend(entries.iter().map(|entry| (kind, entry)));
        }
        for (kind, entry) in &reading.legend {
            legend.push((kind.kind().map_err(|error| blame(given, "legend", error))?, entry));
        }
        legend.sort_by_key(|(_, entry)| entry.position);

        let mut options = ReadOptions::new().keep_nodata(self.picture.is_some());
        for (kind, entry) in legend {
            options = match kind {
                Kind::Ground => options.ground(&entry.text),
                Kind::Gap => options.gap(&entry.text),
                Kind::Wall => options.wall(&entry.text),
            };
        }
        options = reading.paint.iter().cloned().fold(options, ReadOptions::paint);
        if let Some(size) = reading.cell_size {
            size.as_cell_size().map_err(|error| error.due_to(Setting::CELL_SIZE))?;
        }
        options.format = reading.format;
        options.level = reading.level.clone();
        options.band = reading.band;
        options.cell_size = reading.cell_size;
        options.reprojection = reading.reproject.clone();
        Ok(options)
    }

    /// A query with these moves, and no places yet.
    pub fn query(&self) -> Query {
        let moves = &self.moves;
        let query = moves.metric.into_iter().fold(Query::new(), Query::metric);
        let query = moves.range.into_iter().fold(query, Query::range);
        moves.gap_width.into_iter().fold(query, Query::gap_width)
    }

    /// The rules to lay over `map`, with the warnings of any files of guards.
    pub fn rules(&self, map: &Map, given: &[Given]) -> Result<(RuleSet, Vec<Warning>)> {
        let Self { guards, moves, .. } = self;
        let mut rules = RuleSet::new()
            .guard_sight(guards.guard_sight)
            .jump_over_guards(guards.jump_over_guards);
        rules = guards.guard_metric.into_iter().fold(rules, RuleSet::guard_metric);
        rules = guards.guard_facing.into_iter().fold(rules, RuleSet::guard_facing);
        rules = guards.guard_fov.iter().map(|fov| fov.0).fold(rules, RuleSet::guard_fov);
        rules = moves.body_radius.into_iter().fold(rules, RuleSet::body_radius);
        if let Some(BodySize(rows, cols)) = moves.body_size {
            rules = rules.body_shape(rows, cols);
        }
        if let Some(area) = moves.min_patch {
            rules = rules.min_patch(map.area(area).map_err(|e| blame(given, "min_patch", e))?);
        }
        for Guard(site, radius) in &guards.guard {
            rules = match site.spec() {
                Some(place) => rules.guard_at(map, place, *radius),
                None => site.cells(map).map(|cells| rules.guard(cells, *radius)),
            }
            .map_err(|error| blame(given, "guard", error))?;
        }
        let mut warnings = Vec::new();
        for file in &guards.guards {
            let table =
                map.read_guards(&file.0).map_err(|error| error.due_to(Setting("guards")))?;
            warnings.extend(file.named_in(table.warnings()));
            rules = rules.guard_file(table);
        }
        Ok((rules, warnings))
    }
}

options! {
    /// The two ends of a route.
    struct Ends {
        /// The start. Repeat it to start from any of several places
        from: Vec<Site> = takes("P").required(),

        /// The goal. Repeat it to end at any of several places
        to: Vec<Site> = takes("P").required(),
    }
}

options! {
    struct Costs {
        /// What ground costs to cross: 1, VALUES=COST,... (41-43=1,81=20 or M=3), TABLE.csv, values,
        /// file:RASTER, or PLACE=COST (file:roads.gpkg=50). Repeats, and a later one wins
        cost: Vec<CostSpec> = takes("COSTS").under(COSTS).for_reading(),
    }
}

impl Costs {
    pub fn reading(&self, options: ReadOptions) -> ReadOptions {
        self.cost.iter().cloned().fold(options, ReadOptions::cost)
    }
}

options! {
    struct Cores {
        /// The habitat to be connected: a core for each part of a place, or for each feature of a
        /// vector file. The terrain stays as it is
        cores: Option<CoreSource> = takes("P").under(CORES).default(|| "all ground".into()),

        /// Name the features by this field, which may be text. With value, number a raster's cores
        /// by its values
        core_id: Option<String> = takes("FIELD")
            .under(CORES)
            .needs("cores", NAMES_A_FIELD)
            .default(|| "as in the file".into()),

        /// Make each connected part of a feature a core of its own
        split_cores: bool = flag().under(CORES).needs("cores", "it splits their features"),

        /// Leave out the cells this close to one outside the habitat; nodata and the map's border
        /// are not edge
        core_edge: Option<Length> = takes("LENGTH").under(CORES),

        /// Then drop the cores under this area: cells, or such as 5ha or 2km2
        min_core: Option<AreaSpec> = takes("AREA").under(CORES),
    }
}

const NAMES_A_FIELD: &str = "it names a field of a vector file";

impl Cores {
    /// The keys of these options, any of which asks for cores.
    pub const KEYS: &[&str] = &["cores", "core_id", "split_cores", "core_edge", "min_core"];

    /// Nodata is no edge, so trimming needs to know where it is.
    pub fn reading(&self, options: ReadOptions) -> ReadOptions {
        if self.core_edge.is_some() { options.keep_nodata(true) } else { options }
    }

    pub fn added_to(&self, query: Query, study: &Study, given: &[Given]) -> Result<Query> {
        let parcels = self.cores.as_ref().map(|at| at.parcels(study, self.core_id.as_deref()));
        let query =
            query.core_parcels(parcels.transpose().map_err(|error| blame(given, "cores", error))?);
        Ok(query.split_cores(self.split_cores).core_edge(self.core_edge).min_core(self.min_core))
    }
}

impl CoreSource {
    /// The place as it was written, unless a program gave its cells.
    pub fn spec(&self) -> Option<&PlaceSpec> {
        if let Self::At(site) = self { site.spec() } else { None }
    }

    /// The parcels here, which are named by `id` if that is given.
    pub fn parcels(&self, study: &Study, id: Option<&str>) -> Result<Parcels> {
        if let Some(place) = self.spec() {
            return study.parcels(place, id);
        }
        match (self, id) {
            (_, Some(id)) => Err(Error::invalid(format!(
                "an array has no field '{id}'; only a vector file has fields"
            ))),
            (Self::At(site), None) => Ok(Habitat::parts_of(site.cells(study.map())?).into()),
            (Self::Numbered(habitat), None) => Ok(habitat.clone().into()),
        }
    }
}
