//! The dispersal kernel: how the probability of crossing a link falls with its distance.

use super::closeness::Exponential;
use crate::geometry::check_length;
use crate::{Error, Result};

/// How far an animal goes. A link of distance `d` is crossed with the probability
/// `probability ^ (d / distance)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dispersal {
    distance: f64,
    probability: f64,
    range: f64,
}

impl Dispersal {
    /// By default, links count up to the distance at which the probability of crossing falls to this.
    pub const LEAST_PROBABILITY: f64 = 0.001;

    /// A `distance`, in cells or in cost, that is crossed with this `probability`.
    pub fn new(distance: f64, probability: f64) -> Result<Self> {
        if !(probability > 0.0 && probability < 1.0) {
            let (what, bounds) = ("the probability", "between 0 and 1");
            return Err(Error::BadDispersal { what, bounds, value: probability });
        }
        if !(distance > 0.0 && (probability.ln() / distance).is_normal()) {
            let what = "the dispersal distance";
            // The rate of decay, which is the logarithm over the distance, must be a normal float.
            let bounds = match distance {
                1.0..f64::INFINITY => "small enough to compute with",
                ..1.0 if distance > 0.0 => "large enough to compute with",
                _ => "finite and above 0",
            };
            return Err(Error::BadDispersal { what, bounds, value: distance });
        }
        let range = distance * (Self::LEAST_PROBABILITY.ln() / probability.ln()).max(1.0);
        Ok(Self { distance, probability, range })
    }

    /// Sets the longest link that counts.
    pub fn within(self, range: f64) -> Result<Self> {
        Ok(Self { range: check_length("the range", range)?, ..self })
    }

    /// The distance that is crossed with the probability.
    pub fn distance(self) -> f64 {
        self.distance
    }

    /// The longest link that counts. By default it is crossed with a probability of 0.001.
    pub fn range(self) -> f64 {
        self.range
    }

    /// The probability of crossing a link of this distance, were it in range.
    pub fn probability_at(self, distance: f64) -> f64 {
        libm::exp(-self.decay().rate * distance)
    }

    pub(super) fn decay(self) -> Exponential {
        Exponential { rate: -libm::log(self.probability) / self.distance }
    }
}
