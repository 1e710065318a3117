//! `field`: the moves or the cost from the nearest start to every cell, and which start that is.

use leapgrid::{Place, memory};

use super::context::{Context, Purpose};
use super::ends::write_ends;
use super::frontend::Frontend;
use super::json::Object;
use super::question::{Help, Question, Report, Request};
use crate::Result;
use crate::geo::Length;
use crate::options::{
    Audience, COSTS, Costs, Export, LIMITS_COST, OUTPUT, Play, Reals, options, takes,
};
use crate::settings::ReadOptions;
use crate::study::{Answer, Query, Site, Spread, Study, Zones};
use crate::wording::count;

pub(super) static QUESTION: Question = Question::new::<FieldOptions>(
    Help {
        name: "field",
        task: "Get somewhere",
        summary: "Find the moves or the cost from the nearest start to every cell",
        details: "If no cell of the start can be stood on, it reaches nothing and exits with 1.",
        examples: &[
            "leapgrid field examples/level.txt --from V --ground H --guard D --range 3 --max-moves 5 --json",
            "leapgrid field examples/habitat.tif --ground 1 --from 130,50 --gap-width 150m -o moves.tif",
            "leapgrid field examples/habitat.tif --cost examples/costs.csv --from 130,50 -o cost.tif",
        ],
    },
    |_| {},
);

options! {
    /// Where a field starts and stops.
    struct Extent {
        /// The start. Repeat it to start from several places
        from: Vec<Site> = takes("P").required(),

        /// Stop after this many moves
        max_moves: Option<usize> = takes("K"),

        /// Stop at this cost. A length, such as 5km, is the cost of going that far where each cell
        /// costs 1
        max_cost: Option<Length> = takes("C").under(COSTS).needs("cost", LIMITS_COST),
    }
}

impl Extent {
    pub fn limiting(&self, query: Query) -> Query {
        query.max_moves(self.max_moves).max_cost(self.max_cost)
    }
}

options! {
    struct FieldOptions {
        /// The cost that each cell of the start is counted from
        initial: Option<Reals> = takes("VALUES").only_for(Audience::Program).or_else(&["allocation", "snap"]),

        /// Write the moves or the costs as a GeoTIFF (.tif) or an ESRI ASCII grid (.asc). Repeats
        output: Vec<Export<Answer<Spread>>> = takes("RASTER").short('o').under(OUTPUT),

        /// Write which start is nearest, counting from 1 each --from, and each feature of a vector
        /// file. A picture then shows that
        allocation: Option<Export<Answer<Zones>>> = takes("RASTER").under(OUTPUT),
    } with { extent: Extent, costs: Costs, play: Play }
}

impl Request for FieldOptions {
    fn reading(&self, options: ReadOptions) -> ReadOptions {
        self.costs.reading(self.play.reading(options))
    }

    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let query = self.extent.limiting(self.starts(context)?);
        let query = context.with_play(query, &self.play)?;
        let files = context.claim(&self.output)?;
        if self.allocation.is_some() {
            let file = context.claim(self.allocation.as_slice())?;
            let zones = context.ask("allocating", &query, Study::allocation)?;
            context.export(file, &zones)?;
            context.draw(&zones)?;
        }
        let needs_cells = !matches!(context.purpose, Purpose::Print | Purpose::Json)
            || !self.output.is_empty()
            || context.wants_picture();
        let field = context.ask("searching", &query.brief(!needs_cells), Study::field)?;
        context.export(files, &field)?;
        Ok(context.finish(field)?)
    }
}

impl FieldOptions {
    fn starts(&self, context: &mut Context<'_>) -> Result<Query> {
        let Some(Reals(values)) = &self.initial else {
            return context.query_from(&self.extent.from);
        };
        let places = self.extent.from.iter().map(|site| context.cells("from", site));
        let places = places.collect::<Result<Vec<Place>>>()?;
        let starts = places.iter().flat_map(Place::iter).zip(values.iter().copied());
        Ok(context.shared.query().initial(memory::collect(starts)?))
    }
}

impl Report for Answer<Spread> {
    fn json(&self, out: &mut dyn Frontend) -> Result<()> {
        Object::line(out, |object| {
            object.key("reached", self.reached())?;
            object.snaps(self.snaps(), self.study())?;
            match self.costs() {
                Some(_) => object.distance("max_cost", self.max_cost(), self.study()),
                None => object.key("cells_per_move", self.cells_per_move()),
            }
        })
    }

    fn text(&self, out: &mut dyn Frontend) -> Result<()> {
        write_ends(self, out)?;
        write!(out, "reached {}", count(self.reached(), "cell"))?;
        if let Some(moves) = self.farthest() {
            write!(out, "; the farthest takes {}", count(moves, "move"))?;
        }
        if let Some(cost) = self.max_cost() {
            write!(out, "; the dearest costs {cost}")?;
        }
        Ok(writeln!(out)?)
    }

    fn passed(&self) -> bool {
        self.reached() > 0
    }
}
