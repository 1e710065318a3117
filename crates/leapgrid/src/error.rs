//! The crate's error type.

use crate::grid::Cell;

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call gave no answer. "No route" is an answer, not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// A side is zero, or the map is past the limits of [`Mask`](crate::Mask).
    #[error(
        "a map of {rows} rows and {cols} columns is not possible: \
         a side is 1 to 2^24 cells, and a map is at most 2^{} cells",
        crate::grid::Mask::MAX_CELLS.ilog2()
    )]
    #[non_exhaustive]
    BadSize { rows: usize, cols: usize },

    /// A mask is not the size of the map it is used with. Sizes are rows, then columns.
    #[error("a mask is {}×{} cells, but the map is {}×{}", found.0, found.1, expected.0, expected.1)]
    #[non_exhaustive]
    SizeMismatch { expected: (usize, usize), found: (usize, usize) },

    /// A buffer does not hold the rows it is meant to.
    #[error("a buffer of {len} items does not hold whole rows of this map, at {per_row} a row")]
    #[non_exhaustive]
    BadBuffer { len: usize, per_row: usize },

    /// A cell lies outside the map.
    #[error("cell {cell} is off the map, which has {rows} rows and {cols} columns, counted from 0")]
    #[non_exhaustive]
    OffMap { cell: Cell, rows: usize, cols: usize },

    /// A range or radius is negative or not a number.
    #[error("{what} must be a number of 0 or more, not {value}")]
    #[non_exhaustive]
    BadLength { what: &'static str, value: f64 },

    /// A cone's direction is infinite or not a number.
    #[error("a facing must be a number of degrees, clockwise from up, not {degrees}")]
    #[non_exhaustive]
    BadFacing { degrees: f64 },

    /// A cone's field of view is not between 0 and 360 degrees.
    #[error("a field of view must be from 0 to 360 degrees, not {degrees}")]
    #[non_exhaustive]
    BadFov { degrees: f64 },

    /// A cell's cost is less than 0.
    #[error("cell {cell} has the cost {cost}, but a cost must be 0 or more")]
    #[non_exhaustive]
    NegativeCost { cell: Cell, cost: f64 },

    /// Costs are not the size of the map they are used with. Sizes are rows, then columns.
    #[error("the costs are {}×{} cells, but the map is {}×{}", found.0, found.1, expected.0, expected.1)]
    #[non_exhaustive]
    CostsMismatch { expected: (usize, usize), found: (usize, usize) },

    /// A start's value is not a number, or is minus infinity.
    #[error("the start at {cell} has the value {value}, from which no cost can be counted")]
    #[non_exhaustive]
    BadStartValue { cell: Cell, value: f64 },

    /// A name is not that of a [`Metric`](crate::Metric).
    #[error("unknown metric '{name}': use euclidean, manhattan, chebyshev or edge")]
    #[non_exhaustive]
    UnknownMetric { name: String },

    /// Nearest patches were asked for among walls, with no range to bound the search.
    #[error("on a map with walls, finding each patch's nearest other patch needs a range")]
    RangeNeeded,

    /// A dispersal distance or its probability is out of bounds.
    #[error("{what} must be {bounds}, not {value:?}")]
    #[non_exhaustive]
    BadDispersal { what: &'static str, bounds: &'static str, value: f64 },

    /// A link refers to a core that does not exist.
    #[error("a link names core {number}, which is not among these cores")]
    #[non_exhaustive]
    UnknownCore { number: usize },

    /// A candidate holds a cell that cannot become part of a new core.
    #[error("cell {cell} of a candidate is a wall, or in a core already")]
    #[non_exhaustive]
    BadCandidate { cell: Cell },

    /// A jump's range is not a whole number, or it or its height is absurdly large.
    #[error("a jump's height and range are whole cells, up to 2^29, not {height} and {range}")]
    #[non_exhaustive]
    BadJump { height: usize, range: f64 },

    /// Costs were given for a side view.
    #[error("a side view counts moves, and takes no costs")]
    CostsInSideView,

    /// A level's keys and doors can occur in more combinations than a search may have.
    #[error(
        "there are too many keys and doors to try every order of play: the limit is {limit} \
         combinations of a place, the keys taken and the doors opened"
    )]
    #[non_exhaustive]
    TooManyCombinations { limit: usize },

    /// An answer has more regions or moves than a 32-bit raster can number.
    #[error("the answer has more than 2^31 - 1 {what}")]
    #[non_exhaustive]
    TooMany { what: &'static str },

    /// The system refused an allocation.
    #[error("out of memory: could not get {} MB more", bytes.div_ceil(1_000_000))]
    #[non_exhaustive]
    OutOfMemory { bytes: usize },

    /// [`Watch::cancel`](crate::Watch::cancel) was called.
    #[error("cancelled")]
    Cancelled,

    /// A core's weight is negative, infinite or not a number. Its position is counted from 0.
    #[error("the weight at position {position} must be a finite number of 0 or more, not {value}")]
    #[non_exhaustive]
    BadWeight { position: usize, value: f64 },

    /// The weights are not one for each core.
    #[error("there are {found} weights for {expected} cores")]
    #[non_exhaustive]
    WeightsMismatch { expected: usize, found: usize },
}
