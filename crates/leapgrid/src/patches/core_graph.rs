//! The habitat graph: weighted cores and the links between them, apart from any map.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::adjacency::{Adjacency, Edge};
use super::closeness::{Decay, Exponential, Harmonic};
use super::cores::Cores;
use super::dispersal::Dispersal;
use super::gaps::Link;
use super::lane_search::Step;
use super::network::Network;
use super::ranks::{Detail, Importance, Ranks, share};
use crate::geometry::check_length;
use crate::{Error, Result, Watch, memory};

/// Longer links count as this long, so that the length of no path overflows.
const LONGEST: f64 = 1e290;

/// The hierarchy of a graph with fewer cores is built before another thread would wake.
const CORES_FOR_TWO_THREADS: usize = 256;

/// Cores as the weighted nodes of a graph, with their links and a dispersal. Made by
/// [`Cores::graph`], or from any table of nodes and links.
///
/// A core is known by its position among the weights, counted from 0. One of weight 0 is only a
/// stepping stone. Large graphs are spread over the threads of rayon's current pool, and no digit
/// of an answer depends on their number or on the CPU.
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
    networks: Arc<Networks>,
    watch: Watch,
}

/// The graph as each index sees it, made on first use.
#[derive(Default)]
struct Networks {
    probable: OnceLock<Network<Exponential>>,
    integral: OnceLock<Network<Harmonic>>,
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
        Ok(Self {
            weights: Arc::new(weights),
            links,
            dispersal,
            networks: Arc::default(),
            watch: Watch::new(),
        })
    }

    /// The same graph with other weights, one for each core. The two share all that they work out
    /// about the links.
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
        Ok(self.numerator(&self.scaled(&self.weights)?)?.sqrt() * self.unit())
    }

    /// The indices, and as much about each core as `detail` asks for.
    ///
    /// # Complexity
    ///
    /// The totals take a few vector instructions for each pair of cores, and the flux half as many
    /// again. Removals take that much for each pair and each core on the best path between the two.
    /// No table of all pairs is kept.
    pub fn rank(&self, detail: Detail) -> Result<Ranks> {
        let weights = self.scaled(&self.weights)?;
        let watch = &self.watch;
        if weights.len() >= CORES_FOR_TWO_THREADS {
            // Each index's hierarchy is built by one thread, so the two are built side by side.
            let (pc, iic) =
                rayon::join(|| self.probable()?.sweep(watch), || self.integral()?.sweep(watch));
            pc.and(iic)?;
        }
        let pc = self.probable()?.totals(&weights, detail >= Detail::Flux, watch)?;
        let iic = self.integral()?.totals(&weights, detail >= Detail::Removals, watch)?;
        let mut ranks = Ranks {
            probable: pc.whole,
            integral: iic.whole,
            unit: self.unit(),
            intra: Vec::new(),
            flux: Vec::new(),
            cores: Vec::new(),
        };
        if detail >= Detail::Flux {
            ranks.intra = memory::collect(weights.iter().map(|own| percent(own * own, pc.whole)))?;
            ranks.flux =
                memory::collect(pc.outward.iter().map(|out| percent(2.0 * out, pc.whole)))?;
        }
        if detail >= Detail::Removals {
            let connecting = self.probable()?.batches(&weights, watch)?.node_losses()?;
            let bridging = self.integral()?.batches(&weights, watch)?.node_losses()?;
            ranks.cores =
                memory::collect(weights.iter().enumerate().map(|(core, own)| Importance {
                    intra: ranks.intra[core],
                    flux: ranks.flux[core],
                    connector: percent(connecting[core], pc.whole),
                    integral: percent(
                        own * own + 2.0 * iic.outward[core] + bridging[core],
                        iic.whole,
                    ),
                }))?;
        }
        Ok(ranks)
    }

    /// For each link as it was given, the percentage of the probability of connectivity that is
    /// lost if it alone is removed. It costs about as much as [`Detail::Removals`].
    pub fn link_importance(&self) -> Result<Vec<f64>> {
        let weights = self.scaled(&self.weights)?;
        let whole = self.numerator(&weights)?;
        let losses =
            self.probable()?.batches(&weights, &self.watch)?.link_losses(self.links.len())?;
        memory::collect(losses.iter().map(|&lost| percent(lost, whole)))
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
        let mut steps = Vec::new();
        for (candidate, to, distance) in checked_links(links, [weights.len(), self.weights.len()])?
        {
            if distance <= self.dispersal.range() {
                let step = Step { step: self.dispersal.decay().step(distance), to, link: 0 };
                memory::push(&mut steps, (candidate as usize, step))?;
            }
        }
        let steps = Adjacency::new(weights.len(), steps.iter().copied())?;
        let own = self.scaled(&self.weights)?;
        let whole = self.numerator(&own)?;
        let batches = self.probable()?.batches(&own, &self.watch)?;
        let gains = batches.gains(&self.scaled(weights)?, &steps)?;
        memory::collect(gains.iter().map(|&gain| percent(gain, whole)))
    }

    /// Roughly how many seconds [`Detail::Removals`] takes on one thread of a desktop computer.
    /// Finding that out takes a few searches of the graph.
    pub fn removal_seconds(&self) -> Result<f64> {
        Ok(self.probable()?.removal_seconds(&self.weights, &self.watch)?
            + self.integral()?.removal_seconds(&self.weights, &self.watch)?)
    }

    /// The numerator of the probability of connectivity, for these scaled weights.
    fn numerator(&self, weights: &[f64]) -> Result<f64> {
        Ok(self.probable()?.totals(weights, false, &self.watch)?.whole)
    }

    /// The power of two in multiples of which weights are counted, so that their squares neither
    /// overflow nor vanish.
    fn unit(&self) -> f64 {
        let heaviest = self.weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        f64::from_bits(heaviest.to_bits() & f64::INFINITY.to_bits())
    }

    fn scaled(&self, weights: &[f64]) -> Result<Vec<f64>> {
        let unit = self.unit();
        memory::collect(weights.iter().map(|weight| weight / unit))
    }

    /// The graph for the probability of connectivity, in which the shortest path is the likeliest.
    fn probable(&self) -> Result<&Network<Exponential>> {
        memory::cached(&self.networks.probable, || {
            let edges = self.edges(self.dispersal.range());
            Network::new(self.weights.len(), edges, self.dispersal.decay(), &self.watch)
        })
    }

    /// The graph for the integral index, in which a path's length is its number of links.
    fn integral(&self) -> Result<&Network<Harmonic>> {
        memory::cached(&self.networks.integral, || {
            let edges = self.edges(self.dispersal.distance().min(self.dispersal.range()));
            let edges = edges.map(|edge| Edge { length: 1.0, ..edge });
            Network::new(self.weights.len(), edges, Harmonic, &self.watch)
        })
    }

    /// The links of at most this `range`.
    fn edges(&self, range: f64) -> impl Iterator<Item = Edge> + Clone {
        self.links.iter().zip(0..).filter_map(move |(&(a, b, distance), link)| {
            (distance <= range).then_some(Edge {
                ends: [a, b],
                length: distance.min(LONGEST),
                link,
            })
        })
    }
}

fn percent(part: f64, whole: f64) -> f64 {
    100.0 * share(part, whole)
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
    /// [`gaps_from`](Self::gaps_from), and the [`Ranks`] are not read.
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
