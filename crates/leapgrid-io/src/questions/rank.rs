//! `rank`: how well habitat is connected, and what each core, link and candidate is worth.

use leapgrid::Detail;

use super::context::{Context, Purpose};
use super::frontend::during;
use super::question::{Help, Question, Report, Request};
use crate::geo::Length;
use crate::options::{
    COSTS, CellValue, CoreSource, Cores, Costs, Export, List, OUTPUT, OptionTable, Output,
};
use crate::options::{LIMITS_COST, Probability, flag, measuring_gaps, options, takes};
use crate::settings::{PlaceSpec, ReadOptions, Scenario, Weight};
use crate::study::{Answer, GapWidth, Query, Ranking, Site, Study, defaults};
use crate::wording::{Setting, Wording};
use crate::{Error, Result, Warning, WarningKind};

/// The heading in the help.
const WHAT_IF: &str = "What if";
const NAMES_CANDIDATES: &str = "that names the candidates";

pub(super) static QUESTION: Question = Question::new::<RankOptions>(
    Help {
        name: "rank",
        task: "Study connectivity",
        summary: "Find which habitat matters most to connectivity",
        details: "It gives the probability of connectivity (PC), the integral index of connectivity \
            (IIC) and the equivalent connected area (ECA), and the percent that is lost if one \
            core or link goes. Links are those of gaps: from edge to edge, or with --cost the \
            least-cost routes. It also compares scenarios, and finds which sites are best to restore.",
        examples: &[
            "leapgrid rank examples/habitat.tif --ground 1 --min-core 2ha --dispersal 200m -o study.gpkg",
            "leapgrid rank examples/habitat.tif --ground 1 --dispersal 100m,200m,400m --json",
            "leapgrid rank examples/habitat.tif --cost examples/costs.csv --cores value:1 --dispersal 1km",
            "leapgrid rank examples/habitat.tif --ground 1 --dispersal 300m --scenario value:2=1",
            "leapgrid rank examples/habitat.tif --ground 1 --dispersal 300m --restore value:5 --pick 2",
        ],
    },
    reword,
);

fn reword(options: &mut OptionTable) {
    options.adjust("metric", |metric| {
        measuring_gaps(metric).default(|| {
            let [straight, by_cost] = [defaults::LINK_METRIC, leapgrid::Metric::default()];
            format!("{straight}, or {by_cost} where there are costs")
        })
    });
    options.adjust("range", |range| {
        range
            .default(where_unlikely)
            .with_help("The longest link; with costs, the longest move of a route")
    });
}

fn where_unlikely() -> String {
    format!("links end where the probability is {}", leapgrid::Dispersal::LEAST_PROBABILITY)
}

options! {
    struct RankOptions {
        /// The distance, or the cost, that is crossed with --probability. A list gives a result for
        /// each
        dispersal: Vec<List<GapWidth>> = takes("LENGTH,...").required(),

        /// The probability of crossing the dispersal distance
        probability: Option<Probability> = takes("P").default(|| defaults::PROBABILITY.to_string()),

        /// A core's weight in place of its area: FIELD, area*FIELD, or file:RASTER for a raster's sum
        weight: Option<Weight> = takes("WEIGHT"),

        /// The study area. Only cells in it have weight, and it is the landscape's area
        within: Option<Site> = takes("P"),

        /// Leave out what needs each core or link to be removed, which is most of the work
        no_removals: bool = flag(),

        /// Compare with another map, such as a later year, or with this paint. Repeats
        scenario: Vec<Scenario> = takes("MAP|PLACE=VALUE").under(WHAT_IF),

        /// Candidates, each part or feature of which might become a core
        restore: Option<CoreSource> = takes("P").under(WHAT_IF),

        /// Name the candidates by this field of their vector file, or with value by their raster's
        /// values
        restore_id: Option<String> = takes("FIELD").under(WHAT_IF).needs("restore", NAMES_CANDIDATES),

        /// Paint each candidate with this value, so that the rules for cores and costs apply to it
        restore_as: Option<CellValue> = takes("VALUE").under(WHAT_IF).needs("restore", NAMES_CANDIDATES),

        /// Take the candidate with the best gain, and repeat this many times while one gains
        pick: Option<usize> = takes("N").under(WHAT_IF).needs("restore", NAMES_CANDIDATES),

        /// Pick while the candidates' prices fit within this
        budget: Option<f64> = takes("B").under(WHAT_IF).needs("price", "that names the field to pay"),

        /// The field that holds a candidate's price. Picks then go by the gain for the price
        price: Option<String> = takes("FIELD").under(WHAT_IF).needs("restore", NAMES_CANDIDATES),

        /// With costs, the dearest link
        max_cost: Option<Length> = takes("C").under(COSTS).needs("cost", LIMITS_COST).default(where_unlikely),

        /// Write the cores, links, candidates and changes with their tables (.gpkg, .geojson), or each
        /// cell's core, or with a scenario its fate (.tif, .asc). Repeats
        output: Vec<Export<Answer<Ranking>>> = takes("FILE").short('o').under(OUTPUT),

        /// Write the percent of PC and IIC that is lost with each core
        table: Option<Output> = takes("CSV").under(OUTPUT),

        /// Write the links, and the percent of PC that is lost with each
        links: Option<Output> = takes("CSV").under(OUTPUT),

        /// Write the percent of PC that is gained with each candidate
        gains: Option<Output> = takes("CSV").under(OUTPUT).needs("restore", NAMES_CANDIDATES),

        /// Write what becomes of each core in each scenario
        changes: Option<Output> = takes("CSV").under(OUTPUT).needs("scenario", "that makes the changes"),
    } with { cores: Cores, costs: Costs }
}

impl Request for RankOptions {
    fn reading(&self, mut options: ReadOptions) -> ReadOptions {
        for scenario in &self.scenario {
            options = match scenario {
                Scenario::Paint(paint) => options.covering_paint(paint),
                Scenario::Map(path) => {
                    options.covering([&PlaceSpec::File { path: path.clone(), part: None }])
                }
            };
        }
        let options = options.covering(self.within.as_ref().and_then(Site::spec));
        let options = options.covering(self.restore.as_ref().and_then(CoreSource::spec));
        self.costs.reading(options).keep_nodata(true)
    }

    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let query = self.query(context)?;
        let files = context.claim(&self.output)?;
        self.warn_of_unshown_scenarios(context, files.has_rasters());
        let writes_cores = self.table.is_some() || self.changes.is_some() || files.has_vectors();
        let shows_cores =
            writes_cores || context.purpose != Purpose::Json || context.wants_picture();
        let removes_cores = shows_cores && !self.no_removals;
        let removes_links = (self.links.is_some() || files.has_vectors()) && !self.no_removals;
        let compares = (self.changes.is_some() || files.has_vectors()) && removes_cores;

        // The totals come first, so that a warning can say how long the removals will take.
        let detail = if shows_cores && self.no_removals { Detail::Flux } else { Detail::Totals };
        let mut ranking = context.ask("ranking", &query.detail(detail), Study::rank)?;
        let runs = usize::from(removes_cores)
            + usize::from(removes_links)
            + usize::from(compares) * self.scenario.len();
        if runs > 0 {
            context.warn(ranking.slow_removals(runs)?.as_slice());
        }
        if removes_cores {
            ranking = during(context.front, "removing cores", || ranking.with_removals())?;
        }
        if removes_links {
            ranking = during(context.front, "weighing links", || ranking.weighed())?;
        }
        if compares {
            ranking = during(context.front, "weighing changes", || ranking.with_changes_weighed())?;
        }
        context.export(files, &ranking)?;
        context.write_csv(self.table.as_ref(), &|| ranking.core_table())?;
        context.write_csv(self.links.as_ref(), &|| ranking.link_table())?;
        context.write_csv(self.gains.as_ref(), &|| ranking.gain_table())?;
        context.write_csv(self.changes.as_ref(), &|| ranking.change_table())?;
        Ok(context.finish(ranking)?)
    }
}

impl RankOptions {
    fn query(&self, context: &Context<'_>) -> Result<Query> {
        if self.price.is_some() && self.budget.is_none() && self.pick.is_none() {
            let message = Wording::of(|say| {
                let [price, budget, pick] =
                    ["price", "budget", "pick"].map(|key| say.name(Setting(key)));
                format!("{price} needs {budget} or {pick}, since only picks go by it")
            });
            return Err(Error::invalid(message).due_to(Setting("price")));
        }
        let query = context.study.with_link_metric(context.shared.query());
        let query = context.with_cores(query, &self.cores)?;
        let distances = self.dispersal.iter().flat_map(|list| list.0.iter().copied());
        let query = distances.fold(query, Query::dispersal);
        let query = self.scenario.iter().cloned().fold(query, Query::scenario);
        let restore =
            self.restore.as_ref().map(|at| at.parcels(&context.study, self.restore_id.as_deref()));
        Ok(query
            .probability(self.probability.as_ref().map(|given| given.0))
            .weight(self.weight.clone())
            .within(self.within.clone())
            .candidates(restore.transpose().map_err(|error| context.blame("restore", error))?)
            .restore_as(self.restore_as.as_ref().map(|value| value.0.clone()))
            .pick(self.pick)
            .budget(self.budget)
            .price(self.price.clone())
            .max_cost(self.max_cost)
            .brief(self.output.is_empty()))
    }

    fn warn_of_unshown_scenarios(&self, context: &mut Context<'_>, writes_raster: bool) {
        if let [first, _, ..] = &self.scenario[..]
            && (writes_raster || context.wants_picture())
        {
            let message = format!("a picture or a raster shows only the first scenario, {first}");
            context.warn(&[Warning::new(WarningKind::Incomplete, message)]);
        }
    }
}
