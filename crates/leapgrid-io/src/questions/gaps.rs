//! `gaps`: the links between patches or cores.

use super::context::Context;
use super::frontend::Frontend;
use super::question::{Help, Question, Report, Request};
use crate::Result;
use crate::geo::Length;
use crate::options::{
    COSTS, Cores, Costs, Export, LIMITS_COST, OUTPUT, OptionTable, Output, Prefix,
};
use crate::options::{flag, measuring_gaps, options, takes};
use crate::report::TableFormat;
use crate::settings::ReadOptions;
use crate::study::{Answer, Gaps, Study};

pub(super) static QUESTION: Question = Question::new::<GapsOptions>(
    Help {
        name: "gaps",
        task: "Study connectivity",
        summary: "List the shortest move between each two patches that one move joins",
        details: "A patch is a set of ground cells joined by 8-neighbour walking. It needs --range or \
            --gap-width, except for --nearest on a map with no walls. With cores, it links those \
            in place of patches. With --cost too, a link is the least-cost route between two \
            cores, and its distance is its cost.",
        examples: &[
            "leapgrid gaps examples/habitat.tif --ground 1 --wall 4 --gap-width 300m -o links.gpkg",
            "leapgrid gaps examples/habitat.tif --ground 1 --range 1km --conefor forest",
            "leapgrid gaps examples/habitat.tif --ground 1 --nearest",
            "leapgrid gaps examples/habitat.tif --cost examples/costs.csv --cores value:1 --min-core 20ha",
        ],
    },
    reword,
);

fn reword(options: &mut OptionTable) {
    options.adjust("metric", measuring_gaps);
    options.adjust("range", |range| {
        range
            .without_default()
            .required_without(&["nearest", "cost"])
            .with_help("The longest move to list; with costs, the longest move of a route")
    });
}

options! {
    struct GapsOptions {
        /// List each patch's nearest other patch instead
        nearest: bool = flag(),

        /// Keep only the links between adjacent cores, whose nearest land meets. Without costs it needs a range
        adjacent: bool = flag().or_else(&["nearest"]),

        /// With costs, the dearest link to list. It may be a length, such as 5km
        max_cost: Option<Length> = takes("C").under(COSTS).needs("cost", LIMITS_COST),

        /// Write the links as lines, in a .gpkg or, in longitude and latitude, a .geojson. Repeats
        output: Vec<Export<Answer<Gaps>>> = takes("FILE").short('o').under(OUTPUT),

        /// Also write PREFIX_nodes.txt and PREFIX_distances.txt for Conefor
        conefor: Option<Prefix> = takes("PREFIX").under(OUTPUT),

        /// Also write the links as GeoJSON in the map's own coordinates
        geojson: Option<Output> = takes("FILE").under(OUTPUT),
    } with { cores: Cores, costs: Costs }
}

impl Request for GapsOptions {
    fn reading(&self, options: ReadOptions) -> ReadOptions {
        self.costs.reading(options).keep_nodata(true)
    }

    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let needs_lines =
            context.wants_picture() || self.geojson.is_some() || !self.output.is_empty();
        let query = context.with_cores(context.shared.query(), &self.cores)?;
        let query = query
            .nearest(self.nearest)
            .adjacent(self.adjacent)
            .max_cost(self.max_cost)
            .brief(!needs_lines);
        let files = context.claim(&self.output)?;
        let gaps = context.ask("measuring", &query, Study::gaps)?;
        context.export(files, &gaps)?;
        if let Some(Prefix(prefix)) = &self.conefor {
            let warnings = gaps.write_conefor(prefix, context.outputs)?;
            context.warn(&warnings);
        }
        if let Some(Output(path)) = &self.geojson {
            let warnings = gaps.write_geojson(path, context.outputs)?;
            context.warn(&warnings);
        }
        Ok(context.finish(gaps)?)
    }
}

impl Report for Answer<Gaps> {
    fn json(&self, out: &mut dyn Frontend) -> Result<()> {
        Ok(self.table().write(TableFormat::JsonLines, out)?)
    }

    fn text(&self, out: &mut dyn Frontend) -> Result<()> {
        Ok(self.table().write(TableFormat::Csv, out)?)
    }

    fn is_table(&self) -> bool {
        true
    }
}
