//! Habitat connectivity indices, and the importance of each core and link as the loss when it is
//! removed.
//!
//! - The probability of connectivity (PC): Saura and Pascual-Hortal, "A new habitat availability
//!   index to integrate connectivity in landscape conservation planning", 2007.
//! - The integral index of connectivity (IIC): Pascual-Hortal and Saura, "Comparison and
//!   development of new graph-based landscape connectivity indices", 2006.
//! - The intra, flux and connector parts of dPC: Saura and Rubio, "A common currency for the
//!   different ways in which patches and links can contribute to habitat availability and
//!   connectivity in the landscape", 2010.

/// How much of a ranking to compute. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// The indices of the whole graph.
    Totals,
    /// Each core's [`dpc_intra`](Ranks::dpc_intra) and [`dpc_flux`](Ranks::dpc_flux).
    Flux,
    /// Each core's whole [`Importance`], for which it must be removed. This takes far longer.
    Removals,
}

/// The percentage of each index that is lost if one core alone is removed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Importance {
    pub(super) intra: f64,
    pub(super) flux: f64,
    pub(super) connector: f64,
    pub(super) integral: f64,
}

impl Importance {
    /// The loss in the probability of connectivity (dPC). It is the sum of the three parts below.
    pub fn dpc(&self) -> f64 {
        self.intra + self.flux + self.connector
    }

    /// The part that is the core's own area.
    pub fn dpc_intra(&self) -> f64 {
        self.intra
    }

    /// The part that is movement between it and other cores.
    pub fn dpc_flux(&self) -> f64 {
        self.flux
    }

    /// The part that is movement between other cores by way of it.
    pub fn dpc_connector(&self) -> f64 {
        self.connector
    }

    /// The loss in the integral index of connectivity (dIIC).
    pub fn diic(&self) -> f64 {
        self.integral
    }
}

/// How well some cores are connected, and what each is worth. Made by
/// [`CoreGraph::rank`](crate::CoreGraph::rank) and [`Cores::rank`](crate::Cores::rank).
///
/// A core's area here is its weight in the graph, which by default is its number of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranks {
    /// The numerators of the two indices, with weights counted in multiples of `unit`.
    pub(super) probable: f64,
    pub(super) integral: f64,
    pub(super) unit: f64,
    pub(super) intra: Vec<f64>,
    pub(super) flux: Vec<f64>,
    pub(super) cores: Vec<Importance>,
}

impl Ranks {
    /// The probability of connectivity, in a landscape of so many cells: the sum over all pairs of
    /// cores of their areas' product and the probability of their likeliest path, over the
    /// landscape's area squared.
    pub fn pc(&self, landscape: u64) -> f64 {
        self.index(self.probable, landscape)
    }

    /// The integral index of connectivity, in which a pair counts by `1 / (1 + links between)`.
    /// Its links are those no longer than the dispersal distance.
    pub fn iic(&self, landscape: u64) -> f64 {
        self.index(self.integral, landscape)
    }

    fn index(&self, numerator: f64, landscape: u64) -> f64 {
        share(numerator, (landscape as f64).powi(2)) * self.unit * self.unit
    }

    /// The equivalent connected area (ECA): the size, in cells, of a single core that would have
    /// the same [`pc`](Self::pc).
    #[doc(alias = "eca")]
    pub fn equivalent_area(&self) -> f64 {
        self.probable.sqrt() * self.unit
    }

    /// Each core's [`Importance::dpc_intra`], in their order. It is empty below [`Detail::Flux`].
    pub fn dpc_intra(&self) -> &[f64] {
        &self.intra
    }

    /// Each core's [`Importance::dpc_flux`], in their order. It is empty below [`Detail::Flux`].
    pub fn dpc_flux(&self) -> &[f64] {
        &self.flux
    }

    /// Each core's importance, in their order. It is empty below [`Detail::Removals`].
    pub fn cores(&self) -> &[Importance] {
        &self.cores
    }
}

pub(super) fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
