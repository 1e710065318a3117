//! Links between patches or cores, by distance or by cost.

use std::borrow::Cow;

use leapgrid::{Cell, Cores, CostSearch, Link, Metric, Patches, memory};

use super::answer::CheckedQuery;
use super::searcher::Searcher;
use crate::wording::{Setting, Wording, count};
use crate::{Error, Result, Warning, WarningKind};

#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    pub all: Vec<Link>,
    /// By cost, and unless the query is brief: the cells that each runs through.
    pub lines: Vec<Vec<Cell>>,
}

impl Links {
    pub fn straight(all: Vec<Link>) -> Self {
        Self { all, lines: Vec::new() }
    }

    /// These links, each with its line.
    pub fn with_lines(found: impl Iterator<Item = (Link, Vec<Cell>)>) -> Result<Self> {
        let mut links = Self::default();
        for (link, line) in found {
            memory::push(&mut links.all, link)?;
            memory::push(&mut links.lines, line)?;
        }
        Ok(links)
    }

    /// The straight stretches of all the links.
    #[cfg(feature = "pictures")]
    pub fn segments(&self) -> Result<Vec<(Cell, Cell)>> {
        let mut segments = Vec::new();
        for line in (0..self.all.len()).map(|link| self.line(link)) {
            line.windows(2).try_for_each(|ends| memory::push(&mut segments, (ends[0], ends[1])))?;
        }
        Ok(segments)
    }

    pub fn line(&self, index: usize) -> Cow<'_, [Cell]> {
        let ends = || vec![self.all[index].cell_a(), self.all[index].cell_b()].into();
        self.lines.get(index).map_or_else(ends, |line| line.into())
    }
}

impl CheckedQuery {
    /// `patches` in the query's metric, which must be one that gaps are measured in.
    pub fn measured(
        &self,
        question: &str,
        patches: impl FnOnce() -> leapgrid::Result<Patches>,
    ) -> Result<Patches> {
        match self.reach.metric() {
            Metric::Euclidean => Ok(patches()?),
            Metric::Edge => Ok(patches()?.edge_to_edge()),
            _ => Err(Error::invalid(format!(
                "{question} measures only euclidean distances, between centres or by the edge metric"
            ))),
        }
    }

    /// The search for links and the query's greatest cost, if they go by cost.
    pub fn by_cost(&self) -> Result<Option<(CostSearch, Option<f64>)>> {
        let map = self.study.map();
        let limit = self.query.max_cost;
        if map.costs().is_none() && limit.is_some() {
            return Err(Error::invalid(Wording::of(|say| {
                let [limit, costs, range] =
                    [Setting::MAX_COST, Setting::COST, Setting::RANGE].map(|s| say.name(s));
                format!("{limit} is for links with {costs}; use {range}")
            })));
        }
        let limit = limit
            .map(|cost| map.length(cost))
            .transpose()
            .map_err(|e| e.about(Setting::MAX_COST))?;
        Ok(match map.costs().map(|_| self.searcher()).transpose()? {
            Some(Searcher::Costs(search)) => Some((search, limit)),
            _ => None,
        })
    }

    pub fn cost_links(
        &mut self,
        cores: &Cores,
        (search, limit): (&CostSearch, Option<f64>),
        has_lines: bool,
    ) -> Result<Links> {
        self.check_cores_are_named();
        if !has_lines {
            return Ok(Links::straight(cores.cost_links(search, limit)?));
        }
        Links::with_lines(cores.cost_lines(search, limit)?.into_iter())
    }

    /// Each core's cheapest link, and those of them that exist.
    pub fn nearest_by_cost(
        &mut self,
        cores: &Cores,
        (search, limit): (&CostSearch, Option<f64>),
    ) -> Result<(Vec<Option<Link>>, Links)> {
        self.check_cores_are_named();
        let found = cores.cost_nearest(search, limit)?;
        let nearest = memory::collect(found.iter().map(|own| own.as_ref().map(|(link, _)| *link)))?;
        let links = Links::with_lines(found.into_iter().flatten())?;
        Ok((nearest, if self.query.brief { Links::straight(links.all) } else { links }))
    }

    /// The links between adjacent cores.
    pub fn adjacent_by_cost(
        &mut self,
        cores: &Cores,
        (search, limit): (&CostSearch, Option<f64>),
    ) -> Result<Links> {
        self.check_cores_are_named();
        let pairs = cores.adjacent_pairs(self.costs()?.map(|costs| (costs, self.reach)))?;
        let links = Links::with_lines(cores.cost_lines_of(&pairs, search, limit)?.into_iter())?;
        Ok(if self.query.brief { Links::straight(links.all) } else { links })
    }

    fn check_cores_are_named(&mut self) {
        if self.query.cores.is_none() && self.query.move_range.is_none() {
            let message = Wording::of(|say| {
                format!(
                    "all ground that has a cost counts as habitat; name the habitat with {}",
                    say.name(Setting::CORES)
                )
            });
            self.warnings.push(Warning::new(WarningKind::NoEffect, message));
        }
    }

    /// Warns of the straight links that leap over nodata, which is often the sea.
    pub fn check_nodata(&mut self, links: &[Link]) -> Result<()> {
        let Some(nodata) = self.study.map().nodata() else { return Ok(()) };
        let mut crossing = 0;
        for links in links.chunks(1 << 12) {
            self.study.watch.count(0)?;
            let crosses = |link: &&Link| {
                link.touches(nodata)
                    && !nodata.contains(link.cell_a())
                    && !nodata.contains(link.cell_b())
            };
            crossing += links.iter().filter(crosses).count();
        }
        let message = Wording::of(|say| {
            format!(
                "{crossing} of {} {} nodata; if that cannot be crossed, as with the sea, add {}",
                count(links.len(), "link"),
                if crossing == 1 { "crosses" } else { "cross" },
                say.either(
                    say.given(Setting::WALL, "nodata"),
                    "wall=\"nodata\" to leapgrid.read, or give those cells as walls".into()
                ),
            )
        });
        self.warnings
            .extend((crossing > 0).then(|| Warning::new(WarningKind::CrossesNodata, message)));
        Ok(())
    }
}
