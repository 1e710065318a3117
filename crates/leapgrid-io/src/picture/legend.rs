//! Lays out the legend under a picture.

use super::drawing::{Anchor, Bitmap, Drawing, LABEL_SIZE, MARGIN, Pen, Shape};
use super::fixtures::CellSymbol;
use super::font;
use super::marks::{self, Marker};
use super::palette::{self, Rgb};
use super::ranks;
use super::tag::Role;

const LINE_HEIGHT: f32 = 26.0;
const SWATCH: usize = 16;
const RAMP_WIDTH: usize = 128;
const STROKE_WIDTH: f32 = 26.0;

pub(super) enum Swatch {
    Colours(Vec<Rgb>),
    Marker(Marker),
    Sign(Role),
    Symbol(CellSymbol),
    Line(Pen),
    Arrow(Pen),
    /// A scale bar of so many pixels.
    Bar(f32),
    /// A core's number.
    Tag,
    /// A ramp of colours from 0 to 1, with a label on its left as well.
    Ramp(String, fn(f64) -> Rgb),
}

#[derive(Default)]
pub(super) struct Legend(Vec<(Swatch, String)>);

impl Legend {
    /// Adds an entry, unless there is one of that name.
    pub fn add(&mut self, swatch: Swatch, name: impl Into<String>) {
        let name = name.into();
        if matches!(swatch, Swatch::Ramp(..)) || self.0.iter().all(|(_, other)| *other != name) {
            self.0.push((swatch, name));
        }
    }

    /// Each entry's sample as a drawing of its own, and its name.
    pub fn into_samples(self) -> Vec<(Drawing, String)> {
        const BORDER: f32 = 4.0;
        let sample = |swatch: Swatch| Drawing {
            width: (swatch.width() + 2.0 * BORDER) as usize,
            height: LINE_HEIGHT as usize,
            shapes: swatch.shapes(BORDER, LINE_HEIGHT / 2.0),
        };
        self.0.into_iter().map(|(swatch, name)| (sample(swatch), name)).collect()
    }

    /// Lays the entries out from `top` down, in lines that fit `width`, and gives their bottom.
    pub fn lay_out(self, top: f32, width: f32, shapes: &mut Vec<Shape>) -> f32 {
        let (mut x, mut y) = (MARGIN, top + LINE_HEIGHT / 2.0);
        for (swatch, name) in self.0 {
            let text_at = swatch.width() + 7.0;
            let length = text_at + font::width(&name, LABEL_SIZE);
            if x > MARGIN && x + length > width - MARGIN {
                (x, y) = (MARGIN, y + LINE_HEIGHT);
            }
            shapes.extend(swatch.shapes(x, y));
            shapes.push(Shape::label(name, (x + text_at, y), Anchor::Start, palette::INK));
            x = (x + length + 20.0).round();
        }
        y + LINE_HEIGHT / 2.0
    }
}

impl Swatch {
    fn width(&self) -> f32 {
        match self {
            Self::Colours(colours) => (colours.len() * SWATCH) as f32,
            Self::Marker(_) | Self::Sign(_) | Self::Symbol(_) | Self::Tag => SWATCH as f32 + 2.0,
            Self::Line(_) | Self::Arrow(_) => STROKE_WIDTH,
            Self::Bar(pixels) => *pixels,
            Self::Ramp(label, _) => font::width(label, LABEL_SIZE).ceil() + 7.0 + RAMP_WIDTH as f32,
        }
    }

    /// The sample, starting at `x` and centred on `y`.
    fn shapes(&self, x: f32, y: f32) -> Vec<Shape> {
        let right = x + self.width();
        let top = y as usize - SWATCH / 2;
        let strip = |pixels: Vec<Rgb>, step: usize| {
            let width = pixels.len() * step;
            let left = right as usize - width;
            let size = (width as f32 + 2.0, SWATCH as f32 + 2.0);
            let bitmap = Bitmap { width: pixels.len(), height: 1, pixels };
            vec![
                Shape::rectangle((left as f32 - 1.0, top as f32 - 1.0), size, palette::RULE, None),
                Shape::Bitmap { bitmap, at: (left, top), scale: (step, SWATCH) },
            ]
        };
        match *self {
            Self::Colours(ref colours) => strip(colours.clone(), SWATCH),
            Self::Sign(role) => role.shapes(((x + right) / 2.0, y), 7.5),
            Self::Marker(marker) => marker.shapes(((x + right) / 2.0, y), 7.5),
            Self::Line(pen) => vec![Shape::line((x + 1.0, y), (right - 1.0, y), pen)],
            Self::Symbol(symbol) => symbol.shapes(((x + right) / 2.0, y), 8.0).into(),
            Self::Arrow(pen) => {
                let (tail, tip) = ((x + 1.0, y), (right - 1.0, y));
                vec![Shape::line(tail, tip, pen), marks::arrowhead(tail, tip, pen)]
            }
            Self::Bar(pixels) => {
                let edge = Some(Pen::solid(palette::INK, 1.0));
                let part = |width, fill| Shape::rectangle((x, y - 3.5), (width, 7.0), fill, edge);
                vec![part(pixels, palette::PAGE), part(pixels / 2.0, palette::INK)]
            }
            Self::Tag => ranks::tag("n", (x.midpoint(right), y)).into(),
            Self::Ramp(ref label, colour) => {
                let steps = RAMP_WIDTH / 4;
                let colours = (0..steps).map(|step| colour(step as f64 / (steps - 1) as f64));
                let mut shapes = strip(colours.collect(), 4);
                shapes.push(Shape::label(label, (x, y), Anchor::Start, palette::INK));
                shapes
            }
        }
    }
}
