//! Maps real numbers to the steps of a colour ramp, linearly or logarithmically.

use leapgrid::Costs;

use super::view::{MapView, Overlay};

pub(super) const STEPS: usize = 256;

/// The numbers at the two ends of a ramp.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    pub least: f64,
    pub most: f64,
    /// Set for a logarithmic ramp, which costs use. It is added before the logarithm, so that a
    /// cost can be 0.
    log_offset: Option<f64>,
}

impl Ramp {
    /// The ramp of the view's answer, if that has real numbers.
    pub fn of_overlay(view: &MapView) -> Option<Self> {
        let (least, most) = match view.overlay? {
            Overlay::Costs(field) => field.min_cost().zip(field.max_cost())?,
            Overlay::Corridor(corridor) => (0.0, corridor.widest()),
            _ => return None,
        };
        Some(Self { least, most, log_offset: None })
    }

    /// The costs that shade the view's ground, and their ramp.
    pub fn of_ground<'a>(view: &MapView<'a>) -> Option<(&'a Costs, Self)> {
        let size = (view.terrain.rows(), view.terrain.cols());
        let is_bare = matches!(
            view.overlay,
            None | Some(
                Overlay::Reached(_)
                    | Overlay::Corridor(_)
                    | Overlay::Patches(_)
                    | Overlay::Ranks(_)
            )
        );
        let costs = view.costs.filter(|costs| is_bare && costs.size() == Some(size))?;
        let (least, most) = costs.span().filter(|(least, most)| least < most)?;
        let log_offset = Some(if least > 0.0 { 0.0 } else { most / 100.0 });
        Some((costs, Self { least, most, log_offset }))
    }

    /// `None` for infinity.
    pub fn step(self, value: f64) -> Option<usize> {
        let along = |value: f64| self.log_offset.map_or(value, |offset| (value + offset).ln());
        let share = (along(value) - along(self.least)) / (along(self.most) - along(self.least));
        value.is_finite().then(|| ((share * STEPS as f64) as usize).min(STEPS - 1))
    }
}

/// A number for a legend: four digits or so.
pub(super) fn label(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e3..1e9 => format!("{number:.0}"),
        1e-3..1e3 => format!("{number:.3e}").parse::<f64>().unwrap_or(number).to_string(),
        _ => format!("{number:.2e}"),
    }
}
