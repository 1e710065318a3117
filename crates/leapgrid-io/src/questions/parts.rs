//! The steps of other questions that a program can ask for alone, to take them as objects.

use super::context::Context;
use super::field::Extent;
use super::question::{Help, Question, Report, Request};
use crate::Result;
use crate::options::{Audience, Cores, Costs, Export, OptionTable, options, takes};
use crate::settings::{PlaceSpec, ReadOptions};
use crate::study::{Answer, Study, Zones};

const fn named(name: &'static str) -> Help {
    Help { name, task: "", summary: "", details: "", examples: &[] }
}

fn without_moves(options: &mut OptionTable) {
    for key in ["range", "gap_width", "metric"] {
        options.adjust(key, |option| option.refused("no move is made here"));
    }
}

fn only_rules(options: &mut OptionTable) {
    without_moves(options);
    options.adjust("picture", |option| option.refused("no answer is drawn here"));
}

/// The map under its rules, as a [`Study`] to ask more questions of.
pub(super) static TERRAIN: Question = Question::new::<TerrainOptions>(named("terrain"), only_rules);

options! {
    struct TerrainOptions {
        /// The markers and values that later questions will name as places
        places: Vec<PlaceSpec> = takes("P").only_for(Audience::Program).for_reading(),
    } with { costs: Costs }
}

impl Request for TerrainOptions {
    fn reading(&self, options: ReadOptions) -> ReadOptions {
        let options = self.places.iter().fold(options, ReadOptions::place).covering(&self.places);
        self.costs.reading(options).keep_nodata(true)
    }

    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        Ok(Box::new(context.ruled()?))
    }
}

impl Report for Study {}

/// Which start is nearest to each cell, without the field.
pub(super) static ALLOCATION: Question =
    Question::new::<AllocationOptions>(named("allocation"), |_| {});

options! {
    struct AllocationOptions {
        /// Write each cell's start as a raster
        output: Vec<Export<Answer<Zones>>> = takes("RASTER"),
    } with { extent: Extent }
}

impl Request for AllocationOptions {
    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let query = self.extent.limiting(context.query_from(&self.extent.from)?);
        let files = context.claim(&self.output)?;
        let zones = context.ask("allocating", &query, Study::allocation)?;
        context.export(files, &zones)?;
        Ok(context.finish(zones)?)
    }
}

impl Report for Answer<Zones> {}

/// The cores, without their links.
pub(super) static CORES: Question = Question::new::<CoresOptions>(named("cores"), without_moves);

options! {
    struct CoresOptions {
        /// Write the cores as a raster or as polygons
        output: Vec<Export<Answer<leapgrid::Cores>>> = takes("FILE"),
    } with { cores: Cores }
}

impl Request for CoresOptions {
    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let query = context.with_cores(context.shared.query(), &self.cores)?;
        let files = context.claim(&self.output)?;
        let cores = context.ask("labelling", &query, Study::cores)?;
        context.export(files, &cores)?;
        Ok(context.finish(cores)?)
    }
}

impl Report for Answer<leapgrid::Cores> {}
