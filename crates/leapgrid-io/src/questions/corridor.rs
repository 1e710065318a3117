//! `corridor`: the cells on routes that are nearly as good as the best.

use super::context::Context;
use super::ends::write_ends;
use super::frontend::Frontend;
use super::json::Object;
use super::question::{Help, Question, Report, Request};
use super::text::reason;
use crate::geo::Length;
use crate::options::{
    COSTS, Cores, Costs, Ends, Export, LIMITS_COST, OUTPUT, OptionTable, options, takes,
};
use crate::settings::ReadOptions;
use crate::study::{Answer, Detours, Study, defaults};
use crate::wording::count;
use crate::wording::{Setting, Wording};
use crate::{Result, Warning, WarningKind};

pub(super) static QUESTION: Question = Question::new::<CorridorOptions>(
    Help {
        name: "corridor",
        task: "Get somewhere",
        summary: "Find the cells on routes that are nearly as good as the best",
        details: "A cell's detour is the best route through it less the best route of all, in moves or \
            in cost. With cores in place of the two ends, it is the least detour between any two \
            adjacent cores. If there is no route, it says why and exits with 1.",
        examples: &[
            "leapgrid corridor examples/level.txt --from V --to H --guard D --range 3 --slack 2 --json",
            "leapgrid corridor examples/habitat.tif --cost examples/costs.csv --from 130,50 --to 20,200",
            "leapgrid corridor examples/habitat.tif --cost examples/costs.csv --cores value:1 --slack 150m",
        ],
    },
    ends_or_cores,
);

fn ends_or_cores(options: &mut OptionTable) {
    for end in ["from", "to"] {
        options.adjust(end, |end| end.or_else(Cores::KEYS));
    }
}

options! {
    struct CorridorOptions {
        /// The greatest detour to keep. With costs it may be a length, such as 500m
        slack: Option<Length> = takes("S").default(|| defaults::SLACK.to_string()),

        /// With cores and costs, the dearest link to keep. It may be a length, such as 5km
        max_cost: Option<Length> = takes("C").under(COSTS).needs("cost", LIMITS_COST),

        /// Write the detours as a GeoTIFF (.tif) or an ESRI ASCII grid (.asc). Repeats
        output: Vec<Export<Answer<Detours>>> = takes("RASTER").short('o').under(OUTPUT),
    } with { ends: Ends, cores: Cores, costs: Costs }
}

impl Request for CorridorOptions {
    fn reading(&self, options: ReadOptions) -> ReadOptions {
        self.costs.reading(self.cores.reading(options))
    }

    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let query = context.query_between(&self.ends)?;
        let query = context.with_cores(query, &self.cores)?;
        if context.shared.snap.is_some() && self.ends.from.is_empty() {
            let message = Wording::of(|say| {
                format!("{} moves a start or a goal, and no core", say.name(Setting("snap")))
            });
            context.warn(&[Warning::new(WarningKind::NoEffect, message)]);
        }
        let files = context.claim(&self.output)?;
        let corridor = context.ask(
            "searching",
            &query.slack(self.slack).max_cost(self.max_cost),
            Study::corridor,
        )?;
        context.export(files, &corridor)?;
        Ok(context.finish(corridor)?)
    }
}

impl Report for Answer<Detours> {
    fn json(&self, out: &mut dyn Frontend) -> Result<()> {
        Object::line(out, |object| {
            match self.study().map().costs() {
                Some(_) => object.distance("best", self.cost(), self.study())?,
                None => object.key("best", self.moves())?,
            }
            object.key("cells", self.cells())?;
            object.key_if_any("cores", self.cores().map(leapgrid::Cores::count))?;
            object.key_if_any("links", self.links())?;
            object.reason(self.reason())?;
            object.snaps(self.snaps(), self.study())
        })
    }

    fn text(&self, out: &mut dyn Frontend) -> Result<()> {
        write_ends(self, out)?;
        if let Some(cores) = self.cores().filter(|_| self.reason().is_some()) {
            let cores = count(cores.count(), "core");
            let limit = if self.is_limited() { " within the greatest cost" } else { "" };
            return Ok(writeln!(
                out,
                "no route: no moves join any two of {cores}{limit} (disconnected)"
            )?);
        }
        if let Some(why) = self.reason() {
            return Ok(writeln!(out, "no route: {}", reason(why))?);
        }
        writeln!(out, "a corridor of {}", count(self.cells(), "cell"))?;
        if let Some((cores, links)) = self.cores().zip(self.links()) {
            writeln!(out, "{} among {}", count(links, "link"), count(cores.count(), "core"))?;
        }
        if let Some(moves) = self.moves() {
            writeln!(out, "the best route takes {}", count(moves, "move"))?;
        }
        if let Some(cost) = self.cost() {
            writeln!(out, "the best route costs {cost}")?;
        }
        Ok(())
    }

    fn passed(&self) -> bool {
        self.corridor().is_some()
    }
}
