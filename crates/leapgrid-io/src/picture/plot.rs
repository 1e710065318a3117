//! Plots a sweep: the number of regions and the size of the largest, as step functions of range.

use leapgrid::SweepStep;

use super::drawing::{Anchor, Drawing, Heading, LABEL_SIZE, MARGIN, Pen, Point, Shape, round_step};
use super::file::Picture;
use super::palette::{self, Rgb};
use super::{font, units};

const WIDTH: f32 = 820.0;
const PANEL_HEIGHT: f32 = 210.0;
/// Room above a panel for its name, and below it for the ranges.
const PANEL_PITCH: f32 = PANEL_HEIGHT + 64.0;

/// A plot of the number of regions, and of the largest one's cells, against range.
///
/// ```
/// use leapgrid::{Mask, Terrain};
/// use leapgrid_io::picture::{PictureFormat, SweepPlot};
///
/// let woods = Terrain::new(Mask::from_fn(1, 9, |cell| [0, 3, 8].contains(&cell.col))?, None)?;
/// let steps = woods.patches()?.sweep(6.0)?;
/// let mut png = Vec::new();
/// SweepPlot::new(&steps, 6.0).title("Woods").draw().write(PictureFormat::Png, &mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SweepPlot<'a> {
    steps: &'a [SweepStep],
    end: f64,
    cell_size: Option<f64>,
    heading: Heading,
}

impl<'a> SweepPlot<'a> {
    /// A plot of a sweep that went as far as the range `end`, in cells.
    pub fn new(steps: &'a [SweepStep], end: f64) -> Self {
        let last = steps.last().map_or(1.0, |step| step.range().max(1.0));
        // Far past the last change, there is nothing more to see.
        let end = if end <= last * 20.0 { end.max(last) } else { last * 1.25 };
        Self { steps, end, cell_size: None, heading: Heading::default() }
    }

    /// Gives ranges and areas on the ground, for cells of this many metres a side, if that is known.
    pub fn cell_size(self, metres: Option<f64>) -> Self {
        Self { cell_size: metres.filter(|size| size.is_normal() && *size > 0.0), ..self }
    }

    /// Sets the line above the plot.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.heading.title = title.into();
        self
    }

    /// Sets the smaller line under the title.
    pub fn caption(mut self, caption: impl Into<String>) -> Self {
        self.heading.caption = caption.into();
        self
    }

    /// Draws the plot.
    pub fn draw(&self) -> Picture {
        let mut shapes = Vec::new();
        let top = self.heading.lay_out(WIDTH).1;
        let most =
            self.steps.iter().map(|s| s.largest().max(s.regions() as u64)).max().unwrap_or(0);
        let left = (MARGIN + font::width(&format!("{most}0"), LABEL_SIZE) + 8.0).round();
        let panel = |index: f32| (left, (top + 36.0 + index * PANEL_PITCH).round());

        shapes.extend(self.panel(panel(0.0), "regions", palette::BLUE, |s| s.regions() as f64));
        let (name, per_cell) = match self.cell_size.map(|size| size * size) {
            Some(cell) => {
                let (square_metres, unit) = units::area_unit(most as f64 * cell);
                (format!("area of the largest region ({unit})"), cell / square_metres)
            }
            None => ("cells in the largest region".into(), 1.0),
        };
        let largest = |step: &SweepStep| step.largest() as f64 * per_cell;
        shapes.extend(self.panel(panel(1.0), &name, palette::GOAL, largest));

        let unit = if self.cell_size.is_some() { "m" } else { "cells" };
        let at = (left.midpoint(WIDTH - MARGIN), panel(1.0).1 + PANEL_HEIGHT + 38.0);
        let is_by_edge = self.steps.first().is_some_and(|step| step.range() == 0.0);
        let between = if is_by_edge { "edge to edge" } else { "centre to centre" };
        let name = format!("range, {between} ({unit})");
        shapes.push(Shape::label(name, at, Anchor::Middle, palette::INK));
        let body =
            Drawing { width: WIDTH as usize, height: (at.1 + MARGIN + 4.0) as usize, shapes };
        Picture { body, heading: self.heading.clone(), parts: None }
    }

    fn panel(
        &self,
        (left, top): Point,
        name: &str,
        colour: Rgb,
        count: impl Fn(&SweepStep) -> f64,
    ) -> Vec<Shape> {
        let (right, bottom) = (WIDTH - MARGIN - 16.0, top + PANEL_HEIGHT);
        let most = self.steps.iter().map(&count).fold(1.0, f64::max);
        let count_step = round_step((most / 5.0).max(1.0));
        let count_ticks = (most / count_step).ceil();
        let x = |range: f64| left + (range / self.end) as f32 * (right - left);
        let y = |count: f64| bottom - (count / count_step / count_ticks) as f32 * PANEL_HEIGHT;
        let rule = Pen::solid(palette::RULE, 1.0);

        let mut shapes = vec![Shape::label(name, (left, top - 16.0), Anchor::Start, colour)];
        for count in (0..=count_ticks as u32).map(|tick| f64::from(tick) * count_step) {
            let y = y(count).round() + 0.5;
            shapes.push(Shape::line((left, y), (right, y), rule));
            shapes.push(Shape::label(
                count.to_string(),
                (left - 8.0, y),
                Anchor::End,
                palette::FAINT,
            ));
        }
        let unit = self.cell_size.unwrap_or(1.0);
        let range_step = round_step(self.end * unit / 10.0);
        let decimals = (-range_step.log10().floor()).clamp(0.0, 9.0) as usize;
        let ranges = (0..=10).map(|tick| f64::from(tick) * range_step);
        for range in ranges.take_while(|range| range / unit <= self.end * (1.0 + 1e-9)) {
            let x = x(range / unit).round() + 0.5;
            shapes.push(Shape::line((x, top), (x, bottom + 4.0), rule));
            let text = format!("{range:.decimals$}");
            shapes.push(Shape::label(text, (x, bottom + 15.0), Anchor::Middle, palette::FAINT));
        }

        let mut stairs: Vec<Point> = Vec::new();
        for step in self.steps {
            let corner = (x(step.range()), y(count(step)));
            match stairs[..] {
                // Changes within one pixel make one stair.
                [_, _, .., ref mut last] if corner.0 - last.0 < 1.0 => last.1 = corner.1,
                [.., last] => stairs.extend([(corner.0, last.1), corner]),
                [] => stairs.push(corner),
            }
        }
        stairs.extend(stairs.last().map(|last| (right, last.1)));
        shapes.push(Shape::Lines { lines: vec![stairs], pen: Pen::solid(colour, 2.5) });
        shapes
    }
}
