//! Draws the rules of a game: ladders, platforms, one-way cells, fences and portals, and plays with
//! their jumps as arcs.

use leapgrid::{Cell, Play, Result, Route};

use super::display_list::DisplayList;
use super::drawing::{Pen, Point, Shape};
use super::fixtures::Fixtures;
use super::legend::{Legend, Swatch};
use super::marks::{self, RouteLines, distance};
use super::palette::{self, Rgb};
use super::viewport::Viewport;

/// Past this many portals, their arrows would hide the map, so only their ends are marked.
const MOST_ARROWS: usize = 200;

/// Adds marks to a picture, each with its entry in the legend.
pub(super) struct PlayMarks<'a> {
    pub viewport: &'a Viewport,
    pub shapes: &'a mut DisplayList,
    pub legend: &'a mut Legend,
    /// The width of a route.
    pub width: f32,
}

impl PlayMarks<'_> {
    pub fn add_fixtures(&mut self, fixtures: &Fixtures<'_>) -> Result<()> {
        let viewport = self.viewport;
        let radius = (viewport.cell_size() / 2.0).max(1.5);
        for (symbol, cells) in fixtures.symbols() {
            let mut last_pixel = None;
            for cell in cells.iter().filter(|&cell| viewport.shows(cell)) {
                if last_pixel.replace(viewport.pixel(cell)) != last_pixel {
                    self.shapes.extend(symbol.shapes(viewport.centre(cell), radius))?;
                    self.legend.add(Swatch::Symbol(symbol), symbol.name());
                }
            }
        }
        let fence = Pen::solid(palette::FENCE, (self.width * 0.7).max(2.0));
        for line in fixtures.fences {
            let mut points = Vec::from_iter(line.iter().map(|&point| viewport.point(point)));
            // A lone point is drawn as a dot.
            points.extend(points.last().map(|&(x, y)| (x + 0.01, y)));
            self.shapes.extend([Shape::Lines { lines: vec![points], pen: fence }])?;
            self.legend.add(Swatch::Line(Pen { width: 3.0, ..fence }), "fence");
        }
        let pen = Pen::solid(palette::PORTAL, (self.width * 0.45).max(1.5));
        for &(from, to) in &fixtures.portals {
            if fixtures.portals.len() <= MOST_ARROWS {
                self.add_arrow(from, to, pen, "portal")?;
            } else if viewport.shows(from) {
                self.shapes.extend([dot(viewport.centre(from), 2.5, pen.colour)])?;
                self.legend.add(Swatch::Colours(vec![pen.colour]), "portal");
            }
        }
        Ok(())
    }

    /// Draws a play. `name` is what the legend calls it, and `is_jump` picks the moves that are
    /// dashed in a view from above.
    pub fn add_play(
        &mut self,
        route: &Route,
        side_view: Option<&Play>,
        is_jump: &dyn Fn(Cell, Cell) -> bool,
        (colour, name): (Rgb, &str),
    ) -> Result<()> {
        let path = route.path();
        let pen = Pen::solid(colour, self.width);
        let key = Pen { width: 3.0, ..pen };
        let mut first = 0;
        for last in route.portals().iter().copied().chain([route.moves()]) {
            let lines = match side_view {
                Some(play) => self.walks_and_arcs(&path[first..=last], play),
                None => RouteLines::new(&path[first..=last], self.viewport, is_jump),
            };
            if !lines.steps.is_empty() {
                self.legend.add(Swatch::Line(key), name);
            }
            if !lines.jumps.is_empty() {
                let jump = if side_view.is_some() { "jump or fall" } else { "jump" };
                let name = if colour == palette::ROUTE { jump } else { name };
                self.legend.add(Swatch::Line(Pen { dashed: true, ..key }), name);
            }
            self.shapes.extend(lines.shapes(pen))?;
            first = last + 1;
        }
        let taken = Pen { width: self.width * 0.7, ..pen };
        let name = if colour == palette::ROUTE { "portal taken" } else { name };
        let mut portals = route.portals().iter();
        portals.try_for_each(|&nth| self.add_arrow(path[nth], path[nth + 1], taken, name))
    }

    /// Splits a path of a side view where it leaves its support, and where it lands.
    fn walks_and_arcs(&self, path: &[Cell], play: &Play) -> RouteLines {
        let mut lines = RouteLines::default();
        let mut stretch = Vec::new();
        let mut is_in_air = false;
        let mut end = |stretch: &mut Vec<Point>, is_in_air: bool| {
            let last = Vec::from_iter(stretch.last().copied());
            match std::mem::replace(stretch, last) {
                points if points.len() < 2 => {}
                points if is_in_air => lines.jumps.push(smoothed(points)),
                points => lines.steps.push(points),
            }
        };
        for &cell in path {
            let is_supported = play.can_rest(cell);
            if !is_supported && !is_in_air {
                end(&mut stretch, false);
            }
            stretch.push(self.viewport.centre(cell));
            if is_supported && is_in_air {
                end(&mut stretch, true);
            }
            is_in_air = !is_supported;
        }
        end(&mut stretch, is_in_air);
        lines
    }

    /// An arrow that bows to its left, so that two portals which lead to each other stay apart.
    fn add_arrow(&mut self, from: Cell, to: Cell, pen: Pen, name: &str) -> Result<()> {
        const SEGMENTS: usize = 24;
        if !self.viewport.shows_line(from, to) {
            return Ok(());
        }
        let (start, end) = (self.viewport.centre(from), self.viewport.centre(to));
        let length = distance(start, end).max(1.0);
        let bow = (length * 0.15).min(28.0) / length;
        // It stops short of its target, whose sign would hide its head.
        let shown =
            1.0 - (self.viewport.cell_size() * 0.3).clamp(7.0, 16.0).min(length / 3.0) / length;
        let along = |nth: usize| {
            let share = shown * nth as f32 / SEGMENTS as f32;
            let aside = 4.0 * share * (1.0 - share) * bow;
            let (x, y) = between(start, end, share);
            (x + (end.1 - start.1) * aside, y - (end.0 - start.0) * aside)
        };
        self.shapes.extend(marks::cased(vec![(0..SEGMENTS).map(along).collect()], pen))?;
        self.shapes.extend([Shape::line(along(SEGMENTS - 1), along(SEGMENTS), pen)])?;
        let head = marks::arrowhead(along(SEGMENTS - 1), along(SEGMENTS), pen);
        self.shapes.extend([dot(start, pen.width * 1.5, pen.colour), head])?;
        self.legend.add(Swatch::Arrow(Pen { width: 2.0, ..pen }), name);
        Ok(())
    }
}

fn dot(centre: Point, radius: f32, colour: Rgb) -> Shape {
    Shape::Circle { centre, radius, fill: Some(colour), edge: None }
}

fn between(from: Point, to: Point, share: f32) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

/// Rounds a staircase of cell centres into a curve with the same ends: a moving average, and then
/// two rounds of corner cutting (Chaikin, 1974). It strays about half a cell.
fn smoothed(points: Vec<Point>) -> Vec<Point> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let with_ends = |inner: &mut dyn Iterator<Item = Point>| {
        Vec::from_iter([first].into_iter().chain(inner).chain([last]))
    };
    let average = |three: &[Point]| between(three[1], between(three[0], three[2], 0.5), 0.5);
    let mut points = with_ends(&mut points.windows(3).map(average));
    for _ in 0..2 {
        let cut = |two: &[Point]| [0.25, 0.75].map(|share| between(two[0], two[1], share));
        points = with_ends(&mut points.windows(2).flat_map(cut));
    }
    points
}
