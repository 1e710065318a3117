//! The questions about the gaps between patches.

use std::borrow::Cow;
use std::path::Path;

use leapgrid::{Cell, Cores, Habitat, Link, Patches, Regions, SweepStep, memory};

use super::answer::Answer;
use super::links::Links;
use super::naming::Naming;
use super::prepared_map::Study;
use super::query::{Query, Term};
use crate::geo::Scale;
use crate::output::Outputs;
use crate::report::{self, Conefor, Layer, Table};
use crate::wording::{Dialect, Setting, Wording};
use crate::{Error, Result, Warning, WarningKind};

#[derive(Clone, Debug)]
enum Nodes {
    Patches(Box<Patches>),
    Cores(Cores),
}

/// The links between patches, or between cores.
#[derive(Clone, Debug)]
pub struct Gaps {
    nodes: Nodes,
    naming: Naming,
    pub(super) links: Links,
    /// For each patch, if only the nearest were asked for.
    nearest: Option<Vec<Option<Link>>>,
    scale: Scale,
}

impl Gaps {
    /// The patches or cores, with their labels, sizes and extents.
    pub fn patches(&self) -> &Regions {
        match &self.nodes {
            Nodes::Patches(patches) => patches.regions(),
            Nodes::Cores(cores) => cores.regions(),
        }
    }

    /// The cores, if the links are between those.
    pub fn cores(&self) -> Option<&Cores> {
        if let Nodes::Cores(cores) = &self.nodes { Some(cores) } else { None }
    }

    /// The links between them.
    pub fn links(&self) -> &[Link] {
        &self.links.all
    }

    /// The cells that the line of one of the [`links`](Self::links) is drawn through. After a
    /// [brief](Query::brief) query there are only the ends.
    ///
    /// # Panics
    ///
    /// If there is no such link.
    pub fn line(&self, link: usize) -> Cow<'_, [Cell]> {
        self.links.line(link)
    }

    pub(super) fn layer(&self) -> Layer<'_> {
        Layer::lines("links", self.named(Table::gaps(self.links(), self.scale.0)), |row| {
            Some(self.line(row))
        })
    }

    fn named<'a>(&'a self, table: Table<'a>) -> Table<'a> {
        self.naming.spelling(table, &["patch_a", "patch_b"])
    }

    /// What links call the patch or core with this label.
    fn number(&self, label: usize) -> usize {
        self.cores().map_or(label, |cores| cores.numbers()[label - 1] as usize)
    }

    /// A row for each link, or for each patch if only the nearest were asked for.
    pub fn table(&self) -> Table<'_> {
        self.named(match &self.nearest {
            Some(nearest) => Table::new(nearest.len())
                .counts("patch_a", |row| Some(self.number(row + 1)))
                .links(self.scale, |row| nearest[row]),
            None => Table::gaps(self.links(), self.scale.0),
        })
    }
}

impl Answer<Gaps> {
    /// Writes the two [`Conefor::paths`] of `prefix`, and says what they lack.
    pub fn write_conefor(&self, prefix: &Path, outputs: &mut Outputs) -> Result<Vec<Warning>> {
        let conefor = Conefor::new(self.scale.0);
        let [nodes, distances] = Conefor::paths(prefix);
        outputs.write_with(&nodes, &mut |file| {
            Ok(conefor.numbered_nodes(self.patches(), |label| self.number(label), file)?)
        })?;
        outputs.write_with(&distances, &mut |file| Ok(conefor.distances(self.links(), file)?))?;
        let message = Wording::of(|say| {
            format!(
                "with {0}, Conefor's files hold only each patch's nearest link, so its indices \
                 may be too low; leave {0} out for all the links in range",
                say.name(Setting::NEAREST)
            )
        });
        let warning = Warning::new(WarningKind::Incomplete, message);
        // Up to three patches, the nearest links join them all and are most of the pairs.
        let is_partial = self.checked.given_range().is_some() || self.patches().count() > 3;
        Ok(Vec::from_iter((self.nearest.is_some() && is_partial).then_some(warning)))
    }

    /// Writes the links as lines in the map's own coordinates, and says what the file lacks.
    pub fn write_geojson(&self, path: &Path, outputs: &mut Outputs) -> Result<Vec<Warning>> {
        let map = self.study().map();
        outputs
            .write_with(path, &mut |file| report::geojson::write_as_is(self.layer(), map, file))?;
        let message = "the map has no EPSG code or other system for the GeoJSON to name; a GIS will \
                       take it for longitude and latitude until you assign the map's own";
        let warning = Warning::new(WarningKind::Georeferencing, message);
        Ok(Vec::from_iter(report::geojson::crs_name(map).is_none().then_some(warning)))
    }
}

/// How regions merge as the range grows.
#[derive(Clone, Debug)]
pub struct Sweep {
    steps: Vec<SweepStep>,
    scale: Scale,
}

impl Sweep {
    /// A step at range 1.5, or edge to edge at 0, and one at each range at which the regions change.
    pub fn steps(&self) -> &[SweepStep] {
        &self.steps
    }

    /// A row for each step.
    pub fn table(&self) -> Table<'_> {
        Table::sweep(&self.steps, self.scale.0)
    }
}

impl Study {
    /// The shortest move between each two patches within the query's range, or with
    /// [`Query::nearest`] from each patch to any other.
    ///
    /// If the query names [cores](Query::cores), they take the patches' place. With costs, a link
    /// is the least-cost route between two cores, as far as the query's `max_cost`.
    pub fn gaps(&self, query: &Query) -> Result<Answer<Gaps>> {
        let mut checked = self.ask("gaps", &[Term::Nearest, Term::MaxCost, Term::Cores], query)?;
        if query.nearest && query.adjacent {
            return Err(Error::invalid("ask for the nearest links or the adjacent ones, not both"));
        }
        let scale = self.scale();
        if let Some((search, limit)) = checked.by_cost()? {
            let cores = checked.linked_cores()?;
            let (nearest, links) = if query.nearest {
                let (nearest, links) = checked.nearest_by_cost(&cores, (&search, limit))?;
                (Some(nearest), links)
            } else if query.adjacent {
                (None, checked.adjacent_by_cost(&cores, (&search, limit))?)
            } else {
                (None, checked.cost_links(&cores, (&search, limit), !query.brief)?)
            };
            let naming = checked.naming.clone();
            return Ok(checked.answer(Gaps {
                nodes: Nodes::Cores(cores),
                naming,
                links,
                nearest,
                scale,
            }));
        }
        let terrain = self.terrain();
        let range = checked.given_range();
        if range.is_none() && !query.nearest {
            return Err(Error::invalid(Wording::of(|say| {
                format!("gaps needs {}, or {}", a_range(say), say.name(Setting::NEAREST))
            })));
        }
        if range.is_none() && terrain.walls().is_some() {
            return Err(Error::invalid(Wording::of(|say| {
                format!(
                    "among walls or guard zones, {} needs {} to bound its search",
                    say.name(Setting::NEAREST),
                    a_range(say),
                )
            })));
        }
        let cores = query.has_cores().then(|| checked.linked_cores()).transpose()?;
        let patches = checked.measured("gaps", || {
            cores.as_ref().map_or_else(|| terrain.patches(), Cores::patches)
        })?;
        let nearest = query.nearest.then(|| patches.nearest(range)).transpose()?;
        let mut links = match &nearest {
            Some(nearest) => memory::collect(nearest.iter().flatten().copied())?,
            None => patches.gaps(checked.reach.range())?,
        };
        if query.adjacent {
            let all = cores.clone().map_or_else(|| terrain.cores(&Habitat::all_ground()), Ok)?;
            let pairs = all.adjacent_pairs(None)?;
            links.retain(|link| pairs.binary_search(&[link.patch_a(), link.patch_b()]).is_ok());
        }
        checked.check_nodata(&links)?;
        let nodes = cores.map_or(Nodes::Patches(Box::new(patches)), Nodes::Cores);
        let naming = checked.naming.clone();
        Ok(checked.answer(Gaps { nodes, naming, links: Links::straight(links), nearest, scale }))
    }

    /// How the regions merge as the range grows from 1.5, or edge to edge from 0, to the query's.
    pub fn sweep(&self, query: &Query) -> Result<Answer<Sweep>> {
        let mut checked = self.ask("sweep", &[], query)?;
        let range = checked.given_range().ok_or_else(|| {
            Error::invalid(Wording::of(|say| {
                format!("sweep needs {}, to know where to stop", a_range(say))
            }))
        })?;
        let steps = checked.measured("sweep", || self.terrain().patches())?.sweep(range)?;
        if range < steps[0].range() {
            let message = "a sweep starts at range 1.5, which is past the range given";
            checked.warn(WarningKind::ShortRange, message);
        }
        Ok(checked.answer(Sweep { steps, scale: self.scale() }))
    }
}

/// The ways to give a range, for a message.
fn a_range(say: Dialect) -> String {
    let [range, width] = [Setting::RANGE, Setting::GAP_WIDTH].map(|setting| say.name(setting));
    say.either(format!("{range} or {width}"), "a range".into())
}
