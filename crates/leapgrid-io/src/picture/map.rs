//! Lays out a picture of a map: heading, cells, marks, axes, and legend.

use std::collections::BTreeSet;

use leapgrid::{Cell, Place, Result, Route, memory};
use rustc_hash::FxHashMap;

use super::axes::{self, Axes};
use super::display_list::DisplayList;
use super::drawing::{Bitmap, Drawing, Heading, MARGIN, Pen, Shape};
use super::file::{Picture, WORKING_BYTES};
use super::highlights;
use super::landscape;
use super::legend::{Legend, Swatch};
use super::marks::{self, Marker, RouteLines};
use super::palette::Rgb;
use super::play_marks::PlayMarks;
use super::ranks::{self, Classes};
use super::shading::{self, Ramp};
use super::tag_layout::TagLayout;
use super::view::{MapView, Overlay, Surface};
use super::viewport::Viewport;
use super::window::{Cells, Parts, Window};
use super::{cells, palette, units};

const LEAST_WIDTH: usize = 560;
/// A place with more cells than this is painted, and gets no markers.
const MOST_MARKERS: usize = 64;
/// Links and moves are turned into shapes this many at a time.
const MARKS_AT_A_TIME: usize = 1 << 14;
const MOST_REMEMBERED_MOVES: usize = 1 << 21;
/// More plays that get stuck than this would hide one another.
const MOST_STUCK_PLAYS: usize = 20;
/// Cells of at least this many pixels get lines between them.
const LEAST_RULED_CELL: f32 = 14.0;

impl MapView<'_> {
    /// Draws the view, in time linear in the map's cells and in memory for a few rows a thread.
    ///
    /// A small map is enlarged. On a large one, each pixel stands for a block of cells, and a route
    /// that would be lost on it is shown with its surroundings only.
    pub fn draw(&self) -> Result<Picture> {
        self.canvas()?.finish(&self.heading.title)
    }

    /// The view drawn up to its routes, so that more of those can be added.
    pub(crate) fn canvas(&self) -> Result<Canvas<'_>> {
        memory::room_for(WORKING_BYTES)?;
        let size = (self.terrain.rows(), self.terrain.cols());
        let viewport = match &self.window {
            Some(window) => Viewport::of_window(size, window),
            None => self.viewport_on_page(),
        };
        let (mut bitmap, surfaces) = cells::paint(self, &viewport)?;
        for (place, marker) in self.places().iter().filter(|(place, _)| is_crowd(place, &viewport))
        {
            self.paint_crowd(place, *marker, &viewport, &mut bitmap);
        }
        self.highlights.iter().for_each(|(look, cells)| look.paint(cells, &viewport, &mut bitmap));
        if let Some(area) = self.study_area {
            highlights::show_study_area(area, &viewport, &mut bitmap);
        }
        let stuck = self.stuck.iter().flat_map(|(cells, _)| cells.iter());
        for cell in stuck.filter(|&cell| viewport.shows(cell)) {
            let (y, x) = (viewport.rows.dot(cell.row), viewport.cols.dot(cell.col));
            bitmap.pixels[y * bitmap.width + x] = palette::STUCK;
        }
        if viewport.rows.is_reversed {
            bitmap.pixels.reverse();
            bitmap.pixels.chunks_mut(bitmap.width).for_each(<[Rgb]>::reverse);
        }
        let (shapes, cells) = match &self.window {
            Some(window) => {
                let (rows, cols) = (viewport.rows.cells.clone(), viewport.cols.cells.clone());
                let shown = Window { rows, cols, zoom: window.zoom };
                let shapes =
                    DisplayList::of_vectors(viewport.cols.pixels(), viewport.rows.pixels());
                (shapes, Some(Cells::new(shown, viewport.rows.block, bitmap)))
            }
            None => {
                let height = viewport.at.1 + viewport.rows.pixels() + 12;
                let mut shapes = DisplayList::new(page_width(&viewport), height);
                shapes.extend(cell_shapes(&viewport, bitmap))?;
                (shapes, None)
            }
        };
        let mut canvas = Canvas {
            view: self,
            viewport,
            shapes,
            cells,
            drawn: FxHashMap::default(),
            legend: Legend::default(),
        };
        if let Some((pixels, length)) =
            self.cell_size.and_then(|size| axes::scale_bar(&canvas.viewport, size))
        {
            canvas.legend.add(Swatch::Bar(pixels), length);
        }
        canvas.name_colours(&surfaces);
        canvas.add_links()?;
        self.routes.iter().try_for_each(|route| canvas.add_route(route))?;
        canvas.add_route(self.approach)?;
        canvas.add_game()?;
        Ok(canvas)
    }

    /// The viewport of a file, with room for the heading and the axes.
    fn viewport_on_page(&self) -> Viewport {
        let subject = if let [route] = self.routes[..] { route } else { &[] };
        let size = (self.terrain.rows(), self.terrain.cols());
        let mut viewport = match self.study_area.and_then(highlights::corners) {
            Some(corners) => Viewport::around(size, corners),
            None => Viewport::new(size, subject, self.is_side_view()),
        };
        viewport.rows.is_reversed = self.is_landscape
            && self.coordinates.is_some_and(|placed| placed.transform.coefficients()[5] > 0.0);
        let left = (MARGIN + Axes::new(&viewport, self.coordinates).width + 8.0) as usize;
        viewport.at.0 = left;
        viewport.at.1 = self.heading.lay_out(page_width(&viewport) as f32).1 as usize + 24;
        viewport
    }

    /// Paints a place that has too many cells for markers. On a landscape it is sampled like the
    /// cells under it, unless too few dots would show.
    fn paint_crowd(&self, place: &Place, marker: Marker, viewport: &Viewport, bitmap: &mut Bitmap) {
        let is_sea = |cell| self.is_landscape && self.nodata.is_some_and(|sea| sea.contains(cell));
        let mut paint = |is_sampled: bool| {
            let mut painted = 0;
            for cell in place.iter().filter(|&cell| viewport.shows(cell) && !is_sea(cell)) {
                let (y, x) = (viewport.rows.dot(cell.row), viewport.cols.dot(cell.col));
                if !is_sampled || viewport.sample(y, x) == cell {
                    bitmap.pixels[y * bitmap.width + x] = self.crowd_colour(marker);
                    painted += 1;
                }
            }
            painted
        };
        if paint(self.is_landscape) < MOST_MARKERS {
            paint(false);
        }
    }

    fn crowd_colour(&self, marker: Marker) -> Rgb {
        match marker {
            Marker::Guard if self.is_landscape => landscape::GUARDS,
            _ => marker.colour(),
        }
    }

    fn places(&self) -> [(Place, Marker); 4] {
        [
            (self.guards.clone(), Marker::Guard),
            (self.start.clone(), Marker::Start),
            (self.goal.clone(), Marker::Goal),
            (self.nearest.into_iter().collect(), Marker::Nearest),
        ]
    }
}

fn page_width(viewport: &Viewport) -> usize {
    (viewport.at.0 + viewport.cols.pixels() + MARGIN as usize).max(LEAST_WIDTH)
}

/// Whether a place is painted on the cells, and gets no markers.
fn is_crowd(place: &Place, viewport: &Viewport) -> bool {
    place.iter().filter(|&cell| viewport.shows(cell)).nth(MOST_MARKERS).is_some()
}

/// A picture under construction. Each mark that is added also adds its entry to the legend.
pub(crate) struct Canvas<'a> {
    view: &'a MapView<'a>,
    viewport: Viewport,
    shapes: DisplayList,
    /// A window's cells, which are not among the shapes.
    cells: Option<Cells>,
    /// The moves so far, by the pixels of their ends.
    drawn: FxHashMap<([i16; 2], [i16; 2]), ()>,
    legend: Legend,
}

impl Canvas<'_> {
    pub fn finish(mut self, title: &str) -> Result<Picture> {
        self.add_critical_jump()?;
        self.shapes.extend(ranks::labels(self.view, &self.viewport)?)?;
        let viewport = self.viewport.clone();
        let tags = TagLayout::new(self.view.tags_to_draw()?, &viewport);
        tags.draw_signs(&mut self.shapes, &mut self.legend)?;
        self.view.places().iter().try_for_each(|(place, marker)| self.add_place(place, *marker))?;
        tags.draw_names(&mut self.shapes)?;
        let Self { view, viewport, shapes, cells, legend, .. } = self;
        let heading = Heading { title: title.to_owned(), ..view.heading.clone() };
        if let Some(cells) = cells {
            let parts = Some(Box::new(Parts { cells, legend: legend.into_samples() }));
            return Ok(Picture { body: shapes.finish()?, heading, parts });
        }
        let Drawing { width, mut shapes, .. } = shapes.finish()?;
        shapes.extend(Axes::new(&viewport, view.coordinates).shapes(&viewport));
        let bottom = viewport.at.1 + viewport.rows.pixels();
        let end = legend.lay_out(bottom as f32 + 14.0, width as f32, &mut shapes);
        Ok(Picture {
            body: Drawing { width, height: (end + MARGIN) as usize - 6, shapes },
            heading,
            parts: None,
        })
    }

    fn name_colours(&mut self, surfaces: &[Surface]) {
        let one = |colour| Swatch::Colours(vec![colour]);
        let colours = cells::region_colours(self.view);
        let mut name_regions = |count, largest, others| {
            if count > 0 {
                self.legend.add(one(colours[0]), largest);
            }
            if count > 1 {
                self.legend.add(Swatch::Colours(colours[1..].to_vec()), others);
            }
        };
        match self.view.overlay {
            Some(Overlay::Regions(all)) => {
                name_regions(all.count(), "largest region", "other regions")
            }
            Some(Overlay::Ranks(ranking)) => {
                let index = if self.view.lacks_connector { "intra and flux" } else { "dPC" };
                for (colour, name) in Classes::new(ranking.percents).names(index) {
                    self.legend.add(one(colour), name);
                }
            }
            Some(Overlay::Patches(_)) if self.view.is_landscape => {
                self.legend.add(one(landscape::PATCH), "patch")
            }
            Some(Overlay::Patches(all)) => {
                name_regions(all.count(), "largest patch", "other patches")
            }
            Some(Overlay::Field(field)) if field.reached() > 0 => match cells::farthest(field) {
                0 => self.legend.add(one(palette::ramp(0.0)), "0 moves"),
                1 => self.legend.add(Swatch::Ramp("0".into(), palette::ramp), "1 move"),
                moves => self
                    .legend
                    .add(Swatch::Ramp("0".into(), palette::ramp), format!("{moves} moves")),
            },
            Some(Overlay::Reached(cells)) if !cells.is_empty() => {
                self.legend.add(one(cells::reached_colour(self.view)), "reached");
            }
            Some(Overlay::Allocation(zones)) => {
                let colours = palette::ZONES.iter().take(zones.starts()).copied();
                self.legend.add(Swatch::Colours(colours.collect()), "nearest start, in order");
            }
            _ => {}
        }
        if self.view.cores.is_some() {
            self.legend.add(one(palette::CORE), "core");
        }
        self.view
            .highlights
            .iter()
            .for_each(|(look, _)| self.legend.add(one(look.colour()), look.name()));
        if !self.view.picks.is_empty() {
            self.legend.add(Swatch::Tag, "order of a pick");
        } else if matches!(self.view.overlay, Some(Overlay::Ranks(_))) {
            self.legend.add(Swatch::Tag, "number of a leading core");
        }
        if self.view.study_area.is_some() {
            let faded = [landscape::PALE_HABITAT, palette::IMPORTANCE[2]].map(highlights::faded);
            self.legend.add(Swatch::Colours(faded.into()), "outside the study area");
        }
        if let Some(ramp) = Ramp::of_overlay(self.view) {
            let is_corridor = matches!(self.view.overlay, Some(Overlay::Corridor(_)));
            self.name_ramp(
                if is_corridor { "detour" } else { "least cost" },
                ramp,
                self.view.cell_size.filter(|_| is_corridor && self.view.costs.is_some()),
                cells::ramp_colours(self.view),
            );
        }
        if let Some((_, ramp)) = Ramp::of_ground(self.view) {
            self.name_ramp("cost of ground", ramp, None, cells::cost_colours(self.view));
        }
        for &surface in surfaces {
            let name = match (surface, self.view.overlay) {
                (Surface::Ground, _) if self.view.cores.is_some() => "other ground",
                (Surface::Ground, Some(Overlay::Ranks(_) | Overlay::Patches(_))) => "other ground",
                (Surface::Ground, None) if self.view.is_side_view() => "air",
                (Surface::Ground, _) if self.view.is_side_view() => "air not reached",
                (Surface::Ground, None | Some(Overlay::Corridor(_))) => surface.name(),
                (Surface::Ground, _) => "ground not reached",
                (Surface::TooSmall, _) if self.view.scene.is_some_and(|s| s.has_body_size()) => {
                    "too little ground for the mover"
                }
                (Surface::TooNarrow, _) if self.view.is_side_view() => {
                    "no room for the mover's top left cell"
                }
                _ => surface.name(),
            };
            self.legend.add(one(cells::surface_colour(self.view, surface)), name);
        }
    }

    /// With a `cell_size`, the ramp's ends are named as lengths.
    fn name_ramp(
        &mut self,
        what: &str,
        ramp: Ramp,
        cell_size: Option<f64>,
        colour: fn(f64) -> Rgb,
    ) {
        let label = |cells| match cell_size {
            Some(size) if cells > 0.0 => units::length(cells * size),
            _ => shading::label(cells),
        };
        let least = format!("{what} {}", label(ramp.least));
        if ramp.least == ramp.most {
            self.legend.add(Swatch::Colours(vec![colour(0.0)]), least);
        } else {
            self.legend.add(Swatch::Ramp(least, colour), label(ramp.most));
        }
    }

    fn line_width(&self) -> f32 {
        (self.viewport.cell_size() / 6.0).clamp(2.5, 6.0)
    }

    fn add_links(&mut self) -> Result<()> {
        let viewport = &self.viewport;
        let pen = Pen::solid(palette::INK, (viewport.cell_size() / 6.0).clamp(1.2, 4.0));
        let casing = (viewport.cell_size() >= 4.0).then(|| marks::casing(pen));
        for stroke in casing.into_iter().chain([pen]) {
            for links in self.view.links.chunks(MARKS_AT_A_TIME) {
                let shown = links.iter().filter(|&&(a, b)| viewport.shows_line(a, b));
                let lines: Vec<_> =
                    shown.map(|&(a, b)| vec![viewport.centre(a), viewport.centre(b)]).collect();
                if !lines.is_empty() {
                    self.shapes.extend([Shape::Lines { lines, pen: stroke }])?;
                    self.legend.add(Swatch::Line(Pen { width: 2.0, ..pen }), "link");
                }
            }
        }
        Ok(())
    }

    fn play_marks(&mut self) -> PlayMarks<'_> {
        let width = self.line_width();
        PlayMarks {
            viewport: &self.viewport,
            shapes: &mut self.shapes,
            legend: &mut self.legend,
            width,
        }
    }

    fn add_game(&mut self) -> Result<()> {
        let view = self.view;
        let Some(fixtures) = &view.fixtures else { return Ok(()) };
        self.play_marks().add_fixtures(fixtures)?;
        view.plays.iter().try_for_each(|route| self.add_play(route))?;
        let groups = view.stuck.map_or(&[][..], |(_, groups)| groups);
        for group in groups.iter().take(MOST_STUCK_PLAYS) {
            self.legend.add(Swatch::Colours(vec![palette::STUCK]), "stuck");
            self.add_play_as(group.route(), (palette::STUCK_PLAY, "play that gets stuck"))?;
        }
        Ok(())
    }

    /// Draws a route, by the rules of the view's game if it has one.
    pub fn add_play(&mut self, route: &Route) -> Result<()> {
        match self.view.fixtures {
            Some(_) => self.add_play_as(route, (palette::ROUTE, "route")),
            None => self.add_route(route.path()),
        }
    }

    fn add_play_as(&mut self, route: &Route, look: (Rgb, &str)) -> Result<()> {
        let view = self.view;
        let side_view = view.fixtures.as_ref().and_then(|fixtures| fixtures.side_view);
        self.play_marks().add_play(route, side_view, &|from, to| view.is_jump(from, to), look)
    }

    /// Draws the moves of a route that no earlier route has drawn, since routes often overlap.
    fn add_route(&mut self, route: &[Cell]) -> Result<()> {
        if self.drawn.len() > MOST_REMEMBERED_MOVES {
            self.drawn.clear();
        }
        let mut start = 0;
        let mut is_new = true;
        for (at, pair) in route.windows(2).enumerate() {
            let [from, to] = [pair[0], pair[1]].map(|cell| self.viewport.pixel(cell));
            if from != to {
                memory::reserve_entry(&mut self.drawn)?;
                is_new = self.drawn.insert((from.min(to), from.max(to)), ()).is_none();
            }
            if !is_new {
                self.add_moves(&route[start..=at])?;
                start = at + 1;
            }
        }
        self.add_moves(&route[start..])
    }

    fn add_moves(&mut self, route: &[Cell]) -> Result<()> {
        let pen = Pen::solid(palette::ROUTE, 3.0);
        for first in (0..route.len().saturating_sub(1)).step_by(MARKS_AT_A_TIME) {
            let part = &route[first..route.len().min(first + MARKS_AT_A_TIME + 1)];
            let lines =
                RouteLines::new(part, &self.viewport, |from, to| self.view.is_jump(from, to));
            if !lines.steps.is_empty() {
                let name = if lines.jumps.is_empty() { "route" } else { "step" };
                self.legend.add(Swatch::Line(pen), name);
            }
            if !lines.jumps.is_empty() {
                self.legend.add(Swatch::Line(Pen { dashed: true, ..pen }), "jump");
            }
            self.shapes.extend(lines.shapes(Pen { width: self.line_width(), ..pen }))?;
        }
        Ok(())
    }

    fn add_critical_jump(&mut self) -> Result<()> {
        let shown = |&(a, b): &(Cell, Cell)| self.viewport.shows_line(a, b);
        if let Some((from, to)) = self.view.critical_jump.filter(shown) {
            let (from, to) = (self.viewport.centre(from), self.viewport.centre(to));
            let pen = Pen::solid(palette::CRITICAL, self.line_width() * 1.5);
            self.shapes.extend(marks::cased(vec![vec![from, to]], pen))?;
            if marks::distance(from, to) < 24.0 {
                let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
                self.shapes.extend(marks::ring(middle, 20.0, pen.colour))?;
            }
            self.legend.add(Swatch::Line(Pen { width: 5.0, ..pen }), "critical jump");
        }
        Ok(())
    }

    fn add_place(&mut self, place: &Place, marker: Marker) -> Result<()> {
        let viewport = &self.viewport;
        if is_crowd(place, viewport) {
            self.legend.add(Swatch::Colours(vec![self.view.crowd_colour(marker)]), marker.name());
            return Ok(());
        }
        let radius = (viewport.cell_size() * 0.36).clamp(8.0, 20.0);
        for cell in place.iter().filter(|&cell| viewport.shows(cell)).collect::<BTreeSet<_>>() {
            self.shapes.extend(marker.shapes(viewport.centre(cell), radius))?;
            self.legend.add(Swatch::Marker(marker), marker.name());
        }
        Ok(())
    }
}

/// The cells in a thin border, with lines between them if they are large.
fn cell_shapes(viewport: &Viewport, bitmap: Bitmap) -> Vec<Shape> {
    let (x, y) = (viewport.at.0 as f32, viewport.at.1 as f32);
    let (width, height) = (viewport.cols.pixels() as f32, viewport.rows.pixels() as f32);
    let mut shapes = vec![
        Shape::rectangle((x - 1.0, y - 1.0), (width + 2.0, height + 2.0), palette::FAINT, None),
        Shape::Bitmap {
            bitmap,
            at: viewport.at,
            scale: (viewport.cols.scale, viewport.rows.scale),
        },
    ];
    if viewport.cell_size() >= LEAST_RULED_CELL {
        let upright =
            (1..viewport.cols.dots()).map(|col| x + (col * viewport.cols.scale) as f32 + 0.5);
        let level =
            (1..viewport.rows.dots()).map(|row| y + (row * viewport.rows.scale) as f32 + 0.5);
        let lines = upright
            .map(|x| vec![(x, y), (x, y + height)])
            .chain(level.map(|y| vec![(x, y), (x + width, y)]));
        shapes.push(Shape::Lines { lines: lines.collect(), pen: Pen::solid(palette::FAINT, 0.2) });
    }
    shapes
}
