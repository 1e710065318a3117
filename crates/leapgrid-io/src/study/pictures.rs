//! The picture of each answer.

use leapgrid::{Cell, Cores, Mask, Metric, Play, Reason, Route, memory};

use super::answer::{Answer, CheckedQuery};
use super::batch::Batch;
use super::check_result::Audit;
use super::corridor::Detours;
use super::field::{Spread, Zones};
use super::gaps::{Gaps, Sweep};
use super::info::Info;
use super::prepared_map::Study;
use super::query::MoveRange;
use super::regions::Connectivity;
use super::route::Trip;
use super::tags;
use super::thresholds::{LeastRadius, LeastRange};
use crate::geo::{Distance, Length};
use crate::map::middle;
use crate::picture::{Fixtures, MapView, Picture, SweepPlot, Window, units};
use crate::wording::{Setting, Wording, count, rounded};
use crate::{Error, Result};

/// An answer that can be drawn.
pub trait Illustrated {
    /// The picture, with a title, a caption and a legend.
    fn picture(&self) -> Result<Picture>;
}

/// An answer that can also be drawn as text.
pub trait Sketched: Illustrated {
    /// One character a cell and a key, as from [`MapView::to_text`]. It is for small maps.
    fn sketch(&self, colour: bool) -> Result<String>;
}

impl<T> Answer<T>
where
    Self: Illustrated,
{
    /// The picture of one part of the map, for a screen.
    pub(crate) fn picture_of(&mut self, window: Window) -> Result<Picture> {
        self.checked.window = Some(window);
        let picture = self.picture();
        self.checked.window = None;
        picture
    }
}

impl CheckedQuery {
    /// The map under `study`'s rules and the question, for an answer to be drawn on.
    fn view_of<'a>(&'a self, study: &'a Study, headline: &str) -> MapView<'a> {
        let map = study.map();
        let state = &study.state;
        let scene = self.play.as_ref().map_or(&state.scene, Play::scene);
        let view = MapView::new(map.terrain()).scene(scene).nodata(map.nodata()).costs(map.costs());
        let view = view.placed_as(map).title(self.title(headline)).caption(self.caption());
        let view =
            view.window(self.window.clone()).tags(tags::of_map(map)).fixtures(self.fixtures());
        view.guards(&state.guards).start(self.query.start()).goal(&self.query.goal)
    }

    pub fn view(&self, headline: &str) -> MapView<'_> {
        self.view_of(&self.study, headline)
    }

    fn fixtures(&self) -> Option<Fixtures<'_>> {
        let (playfield, play) = self.playfield.as_ref().zip(self.play.as_ref())?;
        let portals = playfield.portals.iter();
        Some(Fixtures {
            ladders: playfield.ladders.clone(),
            platforms: playfield.platforms.clone(),
            one_way: &playfield.one_way,
            fences: &playfield.fences,
            portals: portals.filter_map(|(from, to)| middle(from).zip(middle(to))).collect(),
            side_view: playfield.is_side_view.then_some(play),
        })
    }

    /// The view of an answer other than a check's, with the doors and keys of its game.
    fn view_with_doors(&self, headline: &str) -> Result<MapView<'_>> {
        let view = self.view(headline);
        let Some(playfield) = &self.playfield else { return Ok(view) };
        Ok(view.tags(tags::of_playfield(playfield, self.study.map())?))
    }

    fn title(&self, headline: &str) -> String {
        match &self.study.map().name {
            Some(name) => format!("{name}: {headline}"),
            None => headline.to_owned(),
        }
    }

    fn caption(&self) -> String {
        let terrain = self.study.map().terrain();
        let scale = self.study.scale();
        let mut caption = format!("{} × {} cells", terrain.rows(), terrain.cols());
        if scale.0.is_some() {
            caption += &format!(" of {}", short_length(scale.distance(1.0)));
        }
        if let Some(code) = self.study.map().epsg() {
            caption += &format!(", EPSG:{code}");
        }
        if let Some(height) = self.query.jump_height() {
            caption += &format!(", jump height {height}");
        }
        match self.query.move_range {
            Some(MoveRange::Range(range)) => caption += &format!(", range {}", self.typed(range)),
            Some(MoveRange::GapWidth(width)) => {
                caption += &format!(", gap width {}", self.typed(width.length));
            }
            None => {}
        }
        match self.reach.metric() {
            Metric::Euclidean => {}
            Metric::Edge => caption += ", edge to edge",
            metric => caption += &format!(", {metric}"),
        }
        if let Some(slack) = self.query.slack.filter(|slack| matches!(slack, Length::Metres(_))) {
            caption += &format!(", slack {}", self.typed(slack));
        }
        caption
    }

    /// A length as the user gave it.
    pub fn typed(&self, length: Length) -> String {
        match length {
            Length::Metres(metres) => units::typed_length(metres),
            Length::Cells(cells) if self.study.cell_size().is_some() => {
                count(rounded(cells), "cell")
            }
            Length::Cells(cells) => rounded(cells),
        }
    }

    /// On the ground, if the cell size is known.
    pub fn area(&self, cells: f64) -> String {
        let area = self.study.scale().area(cells);
        area.square_metres().map_or_else(|| count(rounded(cells), "cell"), units::area)
    }
}

fn short_length(distance: Distance) -> String {
    distance.metres().map_or_else(|| rounded(distance.cells()), units::length)
}

fn no_route(reason: Option<Reason>) -> String {
    reason.map_or("no route".into(), |why| format!("no route ({})", why.as_str()))
}

fn with_route<'a>(view: MapView<'a>, route: Option<&'a Route>) -> MapView<'a> {
    route.into_iter().fold(view, |view, route| view.play(route))
}

impl Answer<Trip> {
    fn with_view<T>(&self, render: impl FnOnce(MapView<'_>) -> T) -> Result<T> {
        if let Some(route) = self.route() {
            let mut headline = count(route.moves(), "move");
            if let Some((cost, length)) = self.cost().zip(self.length()) {
                headline =
                    format!("cost {}, length {}", rounded(cost.cells()), short_length(length));
            }
            return Ok(render(self.checked.view_with_doors(&headline)?.play(route)));
        }
        let start = self.checked.query.start();
        let view = self.checked.view_with_doors(&no_route(self.reason()))?.nearest(self.nearest());
        if let Some(play) = &self.checked.play {
            let verdict = play.check(start, None)?;
            let view = view.reached(verdict.exploration().reached());
            return Ok(render(with_route(view, self.nearest_route())));
        }
        let reached = self.checked.search().reachable(start)?;
        let approach = self.nearest_route().map_or(&[][..], Route::path);
        Ok(render(view.reached(&reached).approach(approach)))
    }
}

impl Answer<LeastRange> {
    fn with_view<T>(&self, render: impl FnOnce(MapView<'_>) -> T) -> Result<T> {
        let headline = match self.range() {
            Some(range) => format!("least range {}", short_length(range)),
            None => "no range connects them".into(),
        };
        let view = with_route(self.checked.view_with_doors(&headline)?, self.route());
        Ok(render(self.critical_jump().into_iter().fold(view, |v, (a, b)| v.critical_jump(a, b))))
    }
}

impl Answer<LeastRadius> {
    fn with_view<T>(&self, render: impl FnOnce(MapView<'_>) -> T) -> Result<T> {
        let headline = match self.radius() {
            _ if self.reason().is_some() => "no route, even without guards".into(),
            Some(radius) => format!("least guard radius {}", short_length(radius)),
            None => "no guard radius cuts every route".into(),
        };
        let radius = self.radius().map_or(f64::INFINITY, |radius| radius.cells());
        let cut = self.study().with_common_radius(&self.rules, Some(radius))?;
        Ok(render(with_route(self.checked.view_of(&cut, &headline), self.route())))
    }
}

macro_rules! drawn_and_sketched {
    ($($found:ty),*) => {$(
        impl Illustrated for Answer<$found> {
            fn picture(&self) -> Result<Picture> {
                Ok(self.with_view(|view| view.draw())??)
            }
        }

        impl Sketched for Answer<$found> {
            fn sketch(&self, colour: bool) -> Result<String> {
                self.with_view(|view| view.to_text(colour))
            }
        }
    )*};
}

drawn_and_sketched!(Trip, LeastRange, LeastRadius);

impl Illustrated for Answer<Info> {
    fn picture(&self) -> Result<Picture> {
        if !self.study().map().has_legend && self.study().map().level.is_none() {
            return Err(Error::invalid(Wording::of(|say| {
                let [ground, picture] =
                    [Setting::GROUND, Setting("picture")].map(|key| say.name(key));
                format!(
                    "a picture of a numeric raster needs {ground}; without {picture}, info lists the values"
                )
            })));
        }
        Ok(self.checked.view("as it is read").draw()?)
    }
}

impl Illustrated for Answer<Batch<'_>> {
    fn picture(&self) -> Result<Picture> {
        let end = |pick: fn(&(Cell, Cell)) -> Cell| memory::collect(self.pairs.iter().map(pick));
        let pairs = count(self.pairs.len(), "pair");
        let view = self.checked.view(&pairs).start(end(|pair| pair.0)?).goal(end(|pair| pair.1)?);
        let mut canvas = view.canvas()?;
        let mut joined = 0;
        for trips in self.trips_of(true)? {
            for route in trips?.iter().filter_map(|(_, trip)| trip.route()) {
                canvas.add_play(route)?;
                joined += 1;
            }
        }
        let headline = format!("{joined} of {pairs} joined");
        Ok(canvas.finish(&self.checked.title(&headline))?)
    }
}

impl Illustrated for Answer<Spread> {
    fn picture(&self) -> Result<Picture> {
        let headline = format!("{} reached", self.checked.area(self.reached() as f64));
        let mut view = self.checked.view_with_doors(&headline)?;
        if let Some(starts) = &self.checked.query.initial {
            view = view.start(memory::collect(starts.iter().map(|start| start.0))?);
        }
        Ok(match self.costs() {
            Some(costs) => view.cost_field(costs).draw()?,
            None => view.field(self.moves()?).draw()?,
        })
    }
}

impl Illustrated for Answer<Mask> {
    fn picture(&self) -> Result<Picture> {
        let headline = format!("{} in sight", count(self.count(), "cell"));
        Ok(self.checked.view(&headline).reached(self).draw()?)
    }
}

impl Illustrated for Answer<Zones> {
    fn picture(&self) -> Result<Picture> {
        let headline = format!("the nearest of {}", count(self.allocation().starts(), "start"));
        Ok(self.checked.view(&headline).allocation(self.allocation()).draw()?)
    }
}

impl Illustrated for Answer<Detours> {
    fn picture(&self) -> Result<Picture> {
        let view = match self.corridor() {
            Some(corridor) => {
                let area = self.checked.area(corridor.cells() as f64);
                let headline = match self.cores().zip(self.links()) {
                    Some((cores, links)) => {
                        format!(
                            "{} among {}",
                            count(links, "corridor"),
                            count(cores.count(), "core")
                        )
                    }
                    None => format!("a corridor of {area}"),
                };
                self.checked.view(&headline).corridor(corridor)
            }
            None => self.checked.view(&no_route(self.reason())),
        };
        Ok(view.cores(self.cores().map(Cores::regions)).draw()?)
    }
}

impl Illustrated for Answer<Audit> {
    fn picture(&self) -> Result<Picture> {
        let reached = self.items().iter().filter(|item| item.is_reachable()).count();
        let items = format!("{reached} of {} can be reached", count(self.items().len(), "item"));
        let goal = self.goal().map(|goal| match self.stuck_cells() {
            _ if !goal.is_reachable() => "the goal cannot be reached".to_owned(),
            0 => "it can always be finished".to_owned(),
            cells => format!("stuck in {}", count(cells, "cell")),
        });
        let parts = (!self.items().is_empty()).then_some(items).into_iter().chain(goal);
        let mut view = self.checked.view(&Vec::from_iter(parts).join("; "));
        view = view.scene(self.exploration.scene());
        if let Some(((_, goal), verdict)) = self.goal.as_ref().zip(self.verdict.as_ref()) {
            view = view.goal(goal).stuck(verdict.stuck_cells(), verdict.stuck());
        }
        Ok(view.reached(self.reached()).tags(tags::of_audit(self, self.study().map())?).draw()?)
    }
}

impl Illustrated for Answer<Connectivity> {
    fn picture(&self) -> Result<Picture> {
        let mut headline = count(self.regions().count(), "region");
        if self.study().cell_size().is_some() && self.regions().count() > 1 {
            headline +=
                &format!(", the largest of {}", self.checked.area(self.regions().largest() as f64));
        }
        Ok(self.checked.view(&headline).regions(self.regions()).draw()?)
    }
}

impl Illustrated for Answer<Gaps> {
    fn picture(&self) -> Result<Picture> {
        let patches = self.patches();
        let links = self.links();
        let noun = if self.cores().is_some() { "core" } else { "patch" };
        let headline = format!("{}, {}", count(patches.count(), noun), count(links.len(), "link"));
        let view = self.checked.view(&headline);
        let view =
            if self.cores().is_some() { view.cores(Some(patches)) } else { view.patches(patches) };
        Ok(view.links(self.links.segments()?).draw()?)
    }
}

impl Illustrated for Answer<Cores> {
    fn picture(&self) -> Result<Picture> {
        Ok(self.checked.view(&count(self.count(), "core")).patches(self.regions()).draw()?)
    }
}

impl Illustrated for Answer<Sweep> {
    fn picture(&self) -> Result<Picture> {
        let checked = &self.checked;
        let plot =
            SweepPlot::new(self.steps(), checked.reach.range()).cell_size(checked.study.scale().0);
        Ok(plot.title(checked.title("how regions merge")).caption(checked.caption()).draw())
    }
}
