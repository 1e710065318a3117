//! Lays out a picture of a map: heading, cells, marks, row and column numbers, and legend.

use std::collections::BTreeSet;

use leapgrid::{Cell, Place, Result};

use super::drawing::{Anchor, Bitmap, Drawing, LABEL_SIZE, MARGIN, Pen, Shape};
use super::frame::Frame;
use super::legend::{Legend, Sample};
use super::marks::{self, Marker, RouteLines};
use super::view::{Layer, MapView, Surface};
use super::{cells, font, palette, png};

const LEAST_WIDTH: usize = 560;
/// A place with more cells than this is painted, and gets no markers.
const MOST_MARKERS: usize = 64;
/// Lines with more points than this are turned into pixels, which keeps an SVG small.
const MOST_VECTOR_POINTS: usize = 20_000;
/// Cells of at least this many pixels get lines between them.
const LEAST_RULED_CELL: f32 = 14.0;

pub(super) fn draw(view: &MapView) -> Result<Drawing> {
    let subject = if let [route] = view.routes[..] { route } else { &[] };
    let mut frame = Frame::new(view.terrain.rows(), view.terrain.cols(), subject);
    let numbers = font::width(&frame.rows.cells.end.to_string(), LABEL_SIZE);
    let left = (MARGIN + numbers + 8.0) as usize;
    let width = (left + frame.cols.pixels() + MARGIN as usize).max(LEAST_WIDTH);
    let (heading, below_heading) = view.heading.lay_out(width as f32);
    frame.at = (left, below_heading as usize + 24);
    let bottom = frame.at.1 + frame.rows.pixels();

    let (bitmap, surfaces) = cells::paint(view, &frame)?;
    let mut sheet = Sheet { view, frame, bitmap, marks: Vec::new(), legend: Legend::default() };
    sheet.name_colours(&surfaces);
    sheet.add_links();
    view.routes.iter().for_each(|route| sheet.add_route(route));
    sheet.add_critical_jump();
    sheet.add_place(&view.guards, Marker::Guard);
    sheet.add_place(&view.start, Marker::Start);
    sheet.add_place(&view.goal, Marker::Goal);
    sheet.add_place(&view.nearest.into_iter().collect(), Marker::Nearest);

    let Sheet { frame, bitmap, marks, legend, .. } = sheet;
    let mut shapes = cell_shapes(&frame, bitmap);
    shapes.extend(marks);
    if shapes.iter().map(Shape::points).sum::<usize>() > MOST_VECTOR_POINTS {
        let bitmap = png::render(&Drawing { width, height: bottom + 12, shapes });
        shapes = vec![Shape::Bitmap { bitmap, at: (0, 0), scale: (1, 1) }];
    }
    shapes.extend(heading);
    shapes.extend(axis_numbers(&frame));
    let end = legend.lay_out(bottom as f32 + 14.0, width as f32, &mut shapes);
    Ok(Drawing { width, height: (end + MARGIN) as usize - 6, shapes })
}

/// The map while marks are put on it. Each mark adds itself to the legend.
struct Sheet<'a> {
    view: &'a MapView<'a>,
    frame: Frame,
    bitmap: Bitmap,
    marks: Vec<Shape>,
    legend: Legend,
}

impl Sheet<'_> {
    fn name_colours(&mut self, surfaces: &[Surface]) {
        let one = |colour| Sample::Colours(vec![colour]);
        let mut name_regions = |count, largest, others| {
            if count > 0 {
                self.legend.add(one(palette::REGIONS[0]), largest);
            }
            if count > 1 {
                self.legend.add(Sample::Colours(palette::REGIONS[1..].to_vec()), others);
            }
        };
        match self.view.layer {
            Some(Layer::Regions(all)) => {
                name_regions(all.count(), "largest region", "other regions")
            }
            Some(Layer::Patches(all)) => {
                name_regions(all.count(), "largest patch", "other patches")
            }
            Some(Layer::Field(field)) if field.reached() > 0 => match cells::farthest(field) {
                0 => self.legend.add(one(palette::ramp(0.0)), "0 moves"),
                1 => self.legend.add(Sample::Ramp("0"), "1 move"),
                moves => self.legend.add(Sample::Ramp("0"), format!("{moves} moves")),
            },
            Some(Layer::Reached(cells)) if !cells.is_empty() => {
                self.legend.add(one(palette::REACHED), "reached");
            }
            _ => {}
        }
        for &surface in surfaces {
            let unreached = surface == Surface::Ground && self.view.layer.is_some();
            let name = if unreached { "ground not reached" } else { surface.name() };
            self.legend.add(one(cells::surface_colour(self.view, surface)), name);
        }
    }

    fn line_width(&self) -> f32 {
        (self.frame.cell_size() / 6.0).clamp(2.5, 6.0)
    }

    fn add_links(&mut self) {
        let frame = &self.frame;
        let shown = self.view.links.iter().filter(|&&(a, b)| frame.shows(a) && frame.shows(b));
        let lines: Vec<_> = shown.map(|&(a, b)| vec![frame.centre(a), frame.centre(b)]).collect();
        if lines.is_empty() {
            return;
        }
        let pen = Pen::solid(palette::INK, (frame.cell_size() / 6.0).clamp(1.2, 4.0));
        if frame.cell_size() >= 4.0 {
            self.marks.extend(marks::cased(lines, pen));
        } else {
            self.marks.push(Shape::Lines { lines, pen });
        }
        self.legend.add(Sample::Line(Pen { width: 2.0, ..pen }), "link");
    }

    fn add_route(&mut self, route: &[Cell]) {
        let (lines, width) = (RouteLines::new(route, &self.frame), self.line_width());
        let pen = Pen::solid(palette::ROUTE, 3.0);
        if !lines.steps.is_empty() {
            self.legend
                .add(Sample::Line(pen), if lines.jumps.is_empty() { "route" } else { "step" });
        }
        if !lines.jumps.is_empty() {
            self.legend.add(Sample::Line(Pen { dashed: true, ..pen }), "jump");
        }
        self.marks.extend(lines.shapes(width));
    }

    fn add_critical_jump(&mut self) {
        let shown = |&(a, b): &(Cell, Cell)| self.frame.shows(a) && self.frame.shows(b);
        if let Some((from, to)) = self.view.critical_jump.filter(shown) {
            let (from, to) = (self.frame.centre(from), self.frame.centre(to));
            let pen = Pen::solid(palette::CRITICAL, self.line_width() * 1.5);
            self.marks.extend(marks::cased(vec![vec![from, to]], pen));
            if marks::distance(from, to) < 24.0 {
                let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
                self.marks.extend(marks::ring(middle, 20.0, pen.colour));
            }
            self.legend.add(Sample::Line(Pen { width: 5.0, ..pen }), "critical jump");
        }
    }

    fn add_place(&mut self, place: &Place, marker: Marker) {
        let frame = &self.frame;
        let shown = || place.iter().filter(|&cell| frame.shows(cell));
        if shown().nth(MOST_MARKERS).is_some() {
            for cell in shown() {
                let dot = frame.rows.dot(cell.row) * self.bitmap.width + frame.cols.dot(cell.col);
                self.bitmap.pixels[dot] = marker.colour();
            }
            self.legend.add(Sample::Colours(vec![marker.colour()]), marker.name());
            return;
        }
        let radius = (frame.cell_size() * 0.36).clamp(8.0, 20.0);
        for cell in shown().collect::<BTreeSet<_>>() {
            self.marks.extend(marker.shapes(frame.centre(cell), radius));
            self.legend.add(Sample::Marker(marker), marker.name());
        }
    }
}

/// The cells in a thin border, with lines between them if they are large.
fn cell_shapes(frame: &Frame, bitmap: Bitmap) -> Vec<Shape> {
    let (x, y) = (frame.at.0 as f32, frame.at.1 as f32);
    let (width, height) = (frame.cols.pixels() as f32, frame.rows.pixels() as f32);
    let mut shapes = vec![
        Shape::rectangle((x - 1.0, y - 1.0), (width + 2.0, height + 2.0), palette::FAINT, None),
        Shape::Bitmap { bitmap, at: frame.at, scale: (frame.cols.scale, frame.rows.scale) },
    ];
    if frame.cell_size() >= LEAST_RULED_CELL {
        let upright = (1..frame.cols.dots()).map(|col| x + (col * frame.cols.scale) as f32 + 0.5);
        let level = (1..frame.rows.dots()).map(|row| y + (row * frame.rows.scale) as f32 + 0.5);
        let lines = upright
            .map(|x| vec![(x, y), (x, y + height)])
            .chain(level.map(|y| vec![(x, y), (x + width, y)]));
        shapes.push(Shape::Lines { lines: lines.collect(), pen: Pen::solid(palette::FAINT, 0.2) });
    }
    shapes
}

fn axis_numbers(frame: &Frame) -> impl Iterator<Item = Shape> {
    let (left, top) = (frame.at.0 as f32, frame.at.1 as f32);
    let number = |n: usize, at, anchor| Shape::label(n.to_string(), at, anchor, palette::FAINT);
    let widest = font::width(&frame.cols.cells.end.to_string(), LABEL_SIZE);
    let right = left + frame.cols.pixels() as f32 + MARGIN;
    let cols = frame.cols.ticks(widest + 40.0).map(move |col| (col, left + frame.cols.centre(col)));
    let rows = frame.rows.ticks(widest + 40.0).map(move |row| (row, top + frame.rows.centre(row)));
    cols.filter(move |&(_, x)| x + widest / 2.0 < right)
        .map(move |(col, x)| number(col, (x, top - 12.0), Anchor::Middle))
        .chain(rows.map(move |(row, y)| number(row, (left - 8.0, y), Anchor::End)))
}
