//! The greedy choice of candidates: the best gain, or gain for its price, again and again.
//!
//! Two sites may bridge the same gap, or only together bridge one, so every gain is found again
//! after each pick. The set that this gives is not always the best of its size.

use leapgrid::memory;

use crate::Result;

/// Scores that differ by less than this share are a tie, and a price this far over the budget fits,
/// since both may be rounding.
const TOLERANCE: f64 = 1e-9;

/// A gain of no more percent than this may be rounding, and counts as none.
pub(super) const NO_GAIN: f64 = 1e-11;

/// The gains of some candidates, on top of those that were taken.
pub(super) trait Planner {
    /// Each gain, in percent of the first probability of connectivity. Only those that are `open`
    /// need be right, and one that is closed stays so.
    fn gains(&mut self, open: &[bool]) -> Result<Vec<f64>>;

    /// Takes an open candidate, straight after [`gains`](Self::gains).
    fn take(&mut self, candidate: usize) -> Result<()>;
}

/// When picking stops.
pub(super) struct Limits {
    pub most: usize,
    pub budget: f64,
    pub prices: Option<Vec<f64>>,
}

/// The positions of the candidates that are picked, each with the percent gained so far. `gains` are
/// the planner's first.
pub(super) fn pick(
    planner: &mut dyn Planner,
    gains: &[f64],
    limits: &Limits,
) -> Result<Vec<(usize, f64)>> {
    let price = |candidate: usize| limits.prices.as_ref().map_or(0.0, |prices| prices[candidate]);
    let mut gains = memory::copy(gains)?;
    let mut open = memory::collect(gains.iter().map(|_| true))?;
    let mut picked = Vec::<(usize, f64)>::new();
    let mut spent = 0.0;
    while picked.len() < limits.most {
        for (candidate, is_open) in open.iter_mut().enumerate() {
            *is_open &= spent + price(candidate) <= limits.budget * (1.0 + TOLERANCE);
        }
        if let Some(&(latest, _)) = picked.last().filter(|_| open.contains(&true)) {
            planner.take(latest)?;
            gains = planner.gains(&open)?;
        }
        // What is free comes before all that has a price, and is compared by its gain.
        let score = |candidate: usize, margin: f64| match price(candidate) {
            0.0 => (true, gains[candidate] * margin),
            price => (false, gains[candidate] / price * margin),
        };
        let gaining =
            (0..gains.len()).filter(|&candidate| open[candidate] && gains[candidate] > NO_GAIN);
        let best = gaining.reduce(|best, next| {
            if score(next, 1.0) > score(best, 1.0 + TOLERANCE) { next } else { best }
        });
        let Some(best) = best else { break };
        open[best] = false;
        spent += price(best);
        let so_far = picked.last().map_or(0.0, |pick| pick.1) + gains[best];
        memory::push(&mut picked, (best, so_far))?;
    }
    Ok(picked)
}
