//! The habitat graph: weighted cores and the links between them, apart from any map.

use std::fmt;
use std::sync::Arc;

use super::cores::Cores;
use super::dispersal::Dispersal;
use super::gaps::Link;
use super::network::{Adjacency, Decay, HalfEdge, Network};
use super::ranks::{Detail, Importance, Ranks, share};
use super::replacement_paths::{Removal, ReplacementPaths};
use crate::geometry::check_length;
use crate::{Error, Result, Watch, memory};

/// Cores as the weighted nodes of a graph, with their links and a dispersal. Made by
/// [`Cores::graph`], or from any table of nodes and links.
///
/// A core is known by its position among the weights, counted from 0. One of weight 0 is only a
/// stepping stone. Large graphs are spread over the threads of rayon's current pool, and no digit
/// of an answer depends on their number.
///
/// ```
/// use leapgrid::{CoreGraph, Detail, Dispersal};
///
/// // Two woods, and a stepping stone between them.
/// let links = [(0, 1, 2.0), (1, 2, 2.0)];
/// let graph = CoreGraph::new(vec![4.0, 0.0, 4.0], links, Dispersal::new(2.0, 0.5)?)?;
/// assert!((graph.equivalent_area()?.powi(2) - 40.0).abs() < 1e-9);
/// assert!((graph.rank(Detail::Removals)?.cores()[1].dpc() - 20.0).abs() < 1e-9);
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Clone)]
pub struct CoreGraph {
    weights: Arc<Vec<f64>>,
    links: Arc<Vec<(u32, u32, f64)>>,
    dispersal: Dispersal,
    watch: Watch,
}

impl CoreGraph {
    /// A graph of cores with these `weights`, which are finite and 0 or more. A link is the
    /// positions of two cores and its distance. Those beyond the dispersal's range do not count.
    pub fn new(
        weights: Vec<f64>,
        links: impl IntoIterator<Item = (usize, usize, f64)>,
        dispersal: Dispersal,
    ) -> Result<Self> {
        check_weights(&weights)?;
        let links = Arc::new(checked_links(links, [weights.len(); 2])?);
        Ok(Self { weights: Arc::new(weights), links, dispersal, watch: Watch::new() })
    }

    /// The same graph with other weights, one for each core.
    pub fn weighted(&self, weights: Vec<f64>) -> Result<Self> {
        if weights.len() != self.weights.len() {
            let expected = self.weights.len();
            return Err(Error::WeightsMismatch { expected, found: weights.len() });
        }
        check_weights(&weights)?;
        Ok(Self { weights: Arc::new(weights), ..self.clone() })
    }

    /// The same graph, with all work on it reporting to `watch`.
    #[must_use]
    pub fn watched(&self, watch: &Watch) -> Self {
        Self { watch: watch.clone(), ..self.clone() }
    }

    /// Each core's weight.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The links as they were given, in range or not.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (usize, usize, f64)> + Clone {
        self.links.iter().map(|&(a, b, distance)| (a as usize, b as usize, distance))
    }

    /// How the probability of crossing a link falls with its distance.
    pub fn dispersal(&self) -> Dispersal {
        self.dispersal
    }

    /// The [`Ranks::equivalent_area`] alone, in the unit of the weights.
    pub fn equivalent_area(&self) -> Result<f64> {
        Ok(Losses::of(&self.probability_network()?, None)?.whole.sqrt() * self.unit())
    }

    /// The indices, and as much about each core as `detail` asks for.
    pub fn rank(&self, detail: Detail) -> Result<Ranks> {
        let removal = (detail == Detail::Removals).then_some((Removal::Node, self.weights.len()));
        let pc = Losses::of(&self.probability_network()?, removal)?;
        let longest = self.dispersal.distance().min(self.dispersal.range());
        let steps =
            self.network(Decay::Harmonic, |distance| (distance <= longest).then_some(1.0))?;
        let iic = Losses::of(&steps, removal)?;
        let areas = if detail >= Detail::Flux { &steps.areas[..] } else { &[] };
        let intra = memory::collect(areas.iter().map(|area| pc.percent(area * area)))?;
        let flux = pc.outward[..areas.len()].iter().map(|outward| pc.percent(2.0 * outward));
        let flux = memory::collect(flux)?;
        let cores =
            memory::collect((0..pc.between.len()).map(|core| Importance {
                intra: intra[core],
                flux: flux[core],
                connector: pc.percent(pc.between[core]),
                integral: iic.percent(
                    areas[core] * areas[core] + 2.0 * iic.outward[core] + iic.between[core],
                ),
            }))?;
        Ok(Ranks { probable: pc.whole, integral: iic.whole, unit: self.unit(), intra, flux, cores })
    }

    /// For each link as it was given, the percentage of the probability of connectivity that is
    /// lost if it alone is removed. It costs about as much as [`Detail::Removals`].
    pub fn link_importance(&self) -> Result<Vec<f64>> {
        let removal = Some((Removal::Link, self.links.len()));
        let losses = Losses::of(&self.probability_network()?, removal)?;
        memory::collect(losses.between.iter().map(|&lost| losses.percent(lost)))
    }

    /// For each candidate, the percentage of the probability of connectivity that is gained if it
    /// alone becomes a core. `weights` are the candidates', and a link is the position of a
    /// candidate, that of a core, and its distance. If no core has weight, every gain is 0.
    pub fn gains(
        &self,
        weights: &[f64],
        links: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Result<Vec<f64>> {
        check_weights(weights)?;
        let links = checked_links(links, [weights.len(), self.weights.len()])?;
        let edges = links.iter().filter(|link| link.2 <= self.dispersal.range());
        let edges =
            edges.map(|&(from, to, length)| (from as usize, HalfEdge { length, to, link: 0 }));
        let edges = Adjacency::new(weights.len(), edges)?;
        let network = self.probability_network()?;
        let unit = self.unit();
        let weights = memory::collect(weights.iter().map(|weight| weight / unit))?;
        let before = Losses::of(&network, None)?;
        memory::collect(network.gains(&weights, &edges)?.iter().map(|&gain| before.percent(gain)))
    }

    /// Roughly how many seconds [`Detail::Removals`] takes on one thread.
    pub fn removal_seconds(&self) -> Result<f64> {
        Ok(4e-8 * (self.weights.len() as f64).powf(2.5))
    }

    /// The power of two in multiples of which weights are counted, so that their squares neither
    /// overflow nor vanish.
    fn unit(&self) -> f64 {
        let heaviest = self.weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        f64::from_bits(heaviest.to_bits() & f64::INFINITY.to_bits())
    }

    /// The graph for the probability of connectivity, in which the shortest path is the likeliest.
    fn probability_network(&self) -> Result<Network> {
        self.network(self.dispersal.decay(), |distance| {
            (distance <= self.dispersal.range()).then_some(distance)
        })
    }

    /// `length` gives a link's length in the graph from its distance, if it counts.
    fn network(&self, decay: Decay, length: impl Fn(f64) -> Option<f64>) -> Result<Network> {
        let counted = self.links().map(|(a, b, distance)| Some(([a, b], length(distance)?)));
        let unit = self.unit();
        let areas = memory::collect(self.weights.iter().map(|weight| weight / unit))?;
        Network::new(areas, &memory::collect(counted)?, decay, &self.watch)
    }
}

impl fmt::Debug for CoreGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CoreGraph")
            .field("cores", &self.weights.len())
            .field("links", &self.links.len())
            .finish_non_exhaustive()
    }
}

fn check_weights(weights: &[f64]) -> Result<()> {
    i32::try_from(weights.len()).map_err(|_| Error::TooMany { what: "cores" })?;
    match weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        Some(position) => Err(Error::BadWeight { position, value: weights[position] }),
        None => Ok(()),
    }
}

/// `counts` are how many positions there are for a link's first end, and for its second.
fn checked_links(
    links: impl IntoIterator<Item = (usize, usize, f64)>,
    counts: [usize; 2],
) -> Result<Vec<(u32, u32, f64)>> {
    let position = |number: usize, count: usize| {
        if number < count { Ok(number as u32) } else { Err(Error::UnknownCore { number }) }
    };
    let links = links.into_iter();
    let mut checked = Vec::new();
    memory::reserve(&mut checked, links.size_hint().0)?;
    for (a, b, distance) in links {
        // The absolute value turns -0 into 0, so that distances sort by their bits.
        let distance = check_length("a link's distance", distance)?.abs();
        memory::push(&mut checked, (position(a, counts[0])?, position(b, counts[1])?, distance))?;
    }
    i32::try_from(checked.len()).map_err(|_| Error::TooMany { what: "links" })?;
    Ok(checked)
}

impl Cores {
    /// The graph of these cores and `links`, in which a core weighs as much as it has cells.
    pub fn graph(&self, links: &[Link], dispersal: Dispersal) -> Result<CoreGraph> {
        let graph = CoreGraph::new(self.areas()?, self.positions(self, links)?, dispersal)?;
        Ok(graph.watched(self.terrain.watch()))
    }

    /// The indices of these cores and `links`, and each core's importance. It is short for
    /// [`graph`](Self::graph) and [`CoreGraph::rank`] with [`Detail::Removals`].
    pub fn rank(&self, links: &[Link], dispersal: Dispersal) -> Result<Ranks> {
        self.graph(links, dispersal)?.rank(Detail::Removals)
    }

    /// For each of `links`, the percentage of the probability of connectivity that is lost if it
    /// alone is removed. It costs about as much as [`rank`](Self::rank).
    pub fn link_importance(&self, links: &[Link], dispersal: Dispersal) -> Result<Vec<f64>> {
        self.graph(links, dispersal)?.link_importance()
    }

    /// For each of `candidates`, the percent of the probability of connectivity that is gained if
    /// it alone becomes a core. `theirs` are the links from them to the cores, as from
    /// [`gaps_from`](Self::gaps_from), and `ranks` are those of `links` at this dispersal.
    pub fn gains(
        &self,
        (links, _ranks): (&[Link], &Ranks),
        (candidates, theirs): (&Cores, &[Link]),
        dispersal: Dispersal,
    ) -> Result<Vec<f64>> {
        let theirs = candidates.positions(self, theirs)?;
        self.graph(links, dispersal)?.gains(&candidates.areas()?, theirs)
    }

    fn areas(&self) -> Result<Vec<f64>> {
        memory::collect(self.regions().iter().map(|core| core.cells() as f64))
    }

    /// Links from these cores to `others`, with positions in place of numbers.
    fn positions(&self, others: &Cores, links: &[Link]) -> Result<Vec<(usize, usize, f64)>> {
        let mut found = Vec::new();
        memory::reserve(&mut found, links.len())?;
        for link in links {
            found.push((
                self.index(link.patch_a())?,
                others.index(link.patch_b())?,
                link.distance(),
            ));
        }
        Ok(found)
    }
}

/// An index's numerator, and the parts of it that depend on each node or link.
struct Losses {
    whole: f64,
    /// For each node, the sum of the terms for the pairs from it to every other node.
    outward: Vec<f64>,
    /// For each node or link, what the pairs of other nodes lose without it.
    between: Vec<f64>,
}

impl Losses {
    /// `removal` is what to remove, if anything, and how many of those there are.
    fn of(network: &Network, removal: Option<(Removal, usize)>) -> Result<Self> {
        let (removal, count) = removal.unzip();
        let count = count.unwrap_or(0);
        let areas = &network.areas;
        let size = (areas.len() + count, areas.iter().sum::<f64>().powi(2));
        let mut outward = network.sum_over_sources(
            size,
            || ReplacementPaths::new(network),
            |source, detours, sums| {
                let area = areas[source];
                let reached = detours.losses(source, removal, |what, lost| {
                    sums.add(areas.len() + what, area * lost)
                })?;
                sums.add(source, area * reached);
                Ok(())
            },
        )?;
        let between = memory::copy(&outward[areas.len()..])?;
        outward.truncate(areas.len());
        let whole =
            areas.iter().zip(&outward).fold(0.0, |sum, (area, out)| sum + area * area + out);
        Ok(Self { whole, outward, between })
    }

    fn percent(&self, part: f64) -> f64 {
        100.0 * share(part, self.whole)
    }
}
