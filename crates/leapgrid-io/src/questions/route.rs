//! `route`: the best route between two places, or between each pair of a table.

use std::io;
use std::sync::Arc;

use leapgrid::Watch;

use super::context::{Context, Purpose};
use super::ends::{Pairs, snaps_of_pair, write_ends};
use super::frontend::{Frontend, during};
use super::json::{Cells, Object, pair};
use super::question::{Help, Question, Report, Request};
use super::text::{draw_if_small, headline, write_path};
use crate::options::{
    Costs, Ends, Export, OUTPUT, OptionTable, Play, Queries, flag, options, takes,
};
use crate::report::TableFormat;
use crate::settings::ReadOptions;
use crate::study::{Answer, Batch, Exported, Query, Site, Study, Trip};
use crate::wording::Setting;
use crate::{Result, Warning, WarningKind};

pub(super) static QUESTION: Question = Question::new::<RouteOptions>(
    Help {
        name: "route",
        task: "Get somewhere",
        summary: "Find a route between two places, with the fewest moves or the least cost",
        details: "If there is no route, it says why and how near one gets, and exits with 1. With \
            --queries it writes a table, and exits with 0 whatever the answers.",
        examples: &[
            "leapgrid route examples/level.txt --from V --to H --guard D@5 --guard-sight --range 3",
            "leapgrid route examples/level.txt --queries examples/queries.csv --ground VH --guard D --range 3",
            "leapgrid route examples/habitat.tif --cost examples/costs.csv --from 130,50 --to 20,200",
        ],
    },
    ends_or_queries,
);

fn ends_or_queries(options: &mut OptionTable) {
    for end in ["from", "to"] {
        options.adjust(end, |end| end.or_else(&["queries"]));
    }
}

options! {
    struct RouteOptions {
        /// Answer each pair in a CSV file of from_row,from_col,to_row,to_col, or a Moving AI .scen
        queries: Option<Queries> = takes("FILE"),

        /// Index the map first, for many routes at range 1 or 1.5 where all costs are equal
        prepare: bool = flag().needs("queries", "one route takes less time than the index"),

        /// Keep off these cells as if they were gap, except at a route's own ends. Repeats
        avoid: Vec<Site> = takes("P"),

        /// Write the routes as lines, in a .gpkg or, in longitude and latitude, a .geojson. Repeats
        output: Vec<Export<Answer<Trip>>> = takes("FILE").short('o').under(OUTPUT),
    } with { ends: Ends, costs: Costs, play: Play }
}

impl Request for RouteOptions {
    fn reading(&self, options: ReadOptions) -> ReadOptions {
        self.costs.reading(self.play.reading(options))
    }

    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let query = context.query_between(&self.ends)?;
        let mut query = context.with_play(query, &self.play)?;
        for site in &self.avoid {
            query = query.avoid(context.cells("avoid", site)?);
        }
        let Some(queries) = &self.queries else {
            let files = context.claim(&self.output)?;
            let is_brief = context.purpose == Purpose::Arrays && !context.wants_picture();
            let trip = context.ask("searching", &query.brief(is_brief), Study::route)?;
            context.export(files, &trip)?;
            return Ok(context.finish(trip)?);
        };
        let given = match queries {
            Queries::Pairs(pairs) => Arc::clone(pairs),
            Queries::File(file) => {
                let table = context.study.map().read_queries(&file.0);
                let table = table.map_err(|error| error.due_to(Setting("queries")))?;
                context.warn(&file.named_in(table.warnings()));
                Arc::new(leapgrid::memory::copy(table.records())?)
            }
        };
        let pairs = context.snap_pairs(&given)?;
        let files = context.claim(&self.output)?;
        let query = query.brief(matches!(context.purpose, Purpose::Arrays | Purpose::Picture));
        if self.prepare && !*context.ask("preparing", &query, Study::prepare)? {
            let message = "no route index was built: there is none for jumps, unequal costs or the \
                           rules of a game, nor on a map that is mostly noise";
            context.warn(&[Warning::new(WarningKind::NoEffect, message)]);
        }
        let batch = context.ask("searching", &query, |study, query| study.batch(&pairs, query))?;
        context.export_with(files, |file, outputs| batch.export(file, outputs))?;
        context.draw(&batch)?;
        #[cfg(feature = "pictures")]
        {
            context.redraw = Some(|routes, window| {
                let routes = routes.downcast_ref::<Routes>().expect("it is this answer");
                routes.batch(&Watch::new())?.picture_of(window)
            });
        }
        Ok(Box::new(Routes { study: batch.study().clone(), query, given, pairs }))
    }
}

impl Report for Answer<Trip> {
    fn json(&self, out: &mut dyn Frontend) -> Result<()> {
        Object::line(out, |object| {
            write_trip(self, self.study(), object)?;
            object.snaps(self.snaps(), self.study())
        })
    }

    fn text(&self, out: &mut dyn Frontend) -> Result<()> {
        write_ends(self, out)?;
        if let Some((cost, length)) = self.cost().zip(self.length()) {
            writeln!(out, "cost: {cost}\nlength: {length}")?;
        }
        writeln!(out, "{}", headline(self))?;
        if let Some(route) = self.route() {
            write_path(route, out)?;
        }
        if let Some(cell) = self.nearest() {
            writeln!(out, "nearest: {cell}")?;
        }
        draw_if_small(self, out)
    }

    fn passed(&self) -> bool {
        self.route().is_some()
    }
}

fn write_trip(trip: &Trip, study: &Study, object: &mut Object<'_>) -> io::Result<()> {
    object.key("reachable", trip.route().is_some())?;
    object.route(trip.route(), trip.length(), study)?;
    if study.map().costs().is_some() {
        object.distance("cost", trip.cost(), study)?;
    }
    if trip.reason().is_none() {
        return Ok(());
    }
    object.reason(trip.reason())?;
    object.key("nearest", trip.nearest().map(pair))?;
    object.key("nearest_path", trip.nearest_route().map(|route| Cells(route.path())))
}

/// The answer for many pairs. They are searched as it is printed or taken apart, since counting
/// moves is far less work than tracing routes.
#[derive(Debug)]
pub struct Routes {
    study: Study,
    query: Query,
    given: Pairs,
    /// The same, with their ends snapped.
    pairs: Pairs,
}

impl Routes {
    /// The pairs, ready for a search that reports to `watch`.
    pub fn batch(&self, watch: &Watch) -> Result<Answer<Batch<'_>>> {
        self.study.watched(watch).batch(&self.pairs, &self.query)
    }
}

impl Report for Routes {
    fn json(&self, out: &mut dyn Frontend) -> Result<()> {
        let batch = self.batch(&out.watch())?;
        let mut chunks = batch.trips()?;
        let mut given = self.given.iter();
        while let Some(trips) = during(out, "searching", || chunks.next()) {
            for (((from, to), trip), &given) in trips?.into_iter().zip(&mut given) {
                Object::line(out, |object| {
                    object.key("from_row", from.row)?;
                    object.key("from_col", from.col)?;
                    object.key("to_row", to.row)?;
                    object.key("to_col", to.col)?;
                    write_trip(&trip, &self.study, object)?;
                    object.snaps(&snaps_of_pair(given, (from, to)), &self.study)
                })?;
            }
            out.flush()?;
        }
        Ok(())
    }

    fn text(&self, out: &mut dyn Frontend) -> Result<()> {
        let table = during(out, "searching", || self.batch(&out.watch())?.table())?;
        Ok(table.write(TableFormat::Csv, out)?)
    }

    fn is_table(&self) -> bool {
        true
    }
}
