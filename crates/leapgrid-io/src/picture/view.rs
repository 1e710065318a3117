//! [`MapView`], the builder of what a picture of a map shows.

use leapgrid::{
    Allocation, Cell, Corridor, CostField, Costs, Field, Kind, Mask, Place, Regions, Route, Scene,
    Stuck, Terrain,
};

use super::drawing::Heading;
use super::fixtures::Fixtures;
use super::highlights::Highlight;
use super::tag::{Role, Tag};
use super::window::Window;
use crate::WarningKind;
use crate::formats::Format;
use crate::geo::Transform;
use crate::map::Map;

/// A map, and the parts of a question and its answer to show on it.
///
/// Whatever lies off the map is left out.
#[derive(Clone)]
#[must_use]
pub struct MapView<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) scene: Option<&'a Scene>,
    pub(super) nodata: Option<&'a Mask>,
    pub(super) costs: Option<&'a Costs>,
    pub(super) heading: Heading,
    pub(super) window: Option<Window>,
    pub(super) coordinates: Option<Coordinates>,
    /// In metres, if a scale bar would be true.
    pub(super) cell_size: Option<f64>,
    /// Whether the map lies on the earth, and is drawn as a map in a report.
    pub(super) is_landscape: bool,
    pub(super) overlay: Option<Overlay<'a>>,
    pub(super) cores: Option<&'a Regions>,
    pub(super) guards: Place,
    pub(super) start: Place,
    pub(super) goal: Place,
    pub(super) routes: Vec<&'a [Cell]>,
    pub(super) approach: &'a [Cell],
    pub(super) critical_jump: Option<(Cell, Cell)>,
    pub(super) nearest: Option<Cell>,
    pub(super) tags: Vec<Tag>,
    /// Set if the map is played by the rules of a game.
    pub(super) fixtures: Option<Fixtures<'a>>,
    pub(super) plays: Vec<&'a Route>,
    pub(super) stuck: Option<(&'a Mask, &'a [Stuck])>,
    pub(super) links: Vec<(Cell, Cell)>,
    pub(super) study_area: Option<&'a Mask>,
    pub(super) highlights: Vec<(Highlight, Place)>,
    /// Where the picked candidates lie, in turn.
    pub(super) picks: Vec<Cell>,
    /// The text id of each ranked core's number from 1, if ids are text.
    pub(super) core_names: &'a [String],
    /// Whether the percents of ranked cores lack the connector part.
    pub(super) lacks_connector: bool,
}

/// The coordinates of a map that is not rotated.
#[derive(Clone, Copy)]
pub(super) struct Coordinates {
    pub transform: Transform,
    pub in_degrees: bool,
}

/// Cores, and for each in the order of its label, its number and its importance.
#[derive(Clone, Copy)]
pub(super) struct Ranking<'a> {
    pub cores: &'a Regions,
    pub numbers: &'a [u32],
    pub percents: &'a [f64],
}

/// An answer that is painted over the ground.
#[derive(Clone, Copy)]
pub(super) enum Overlay<'a> {
    Reached(&'a Mask),
    Field(&'a Field),
    Costs(&'a CostField),
    Corridor(&'a Corridor),
    Allocation(&'a Allocation),
    Regions(&'a Regions),
    Patches(&'a Regions),
    Ranks(Ranking<'a>),
}

/// What a cell is, and which rule made it so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Surface {
    Ground,
    Gap,
    Wall,
    Zone,
    ZoneOverGap,
    /// Where the mover's body would meet a wall.
    TooNarrow,
    /// Part of a patch below the least size, or where the mover's body would overhang a gap.
    TooSmall,
    /// Gap that the file has no value for.
    NoData,
}

impl Surface {
    pub(super) fn of(as_read: Kind, after_rules: Kind, in_zone: bool, is_nodata: bool) -> Self {
        match (as_read, after_rules) {
            (Kind::Wall, _) => Self::Wall,
            (Kind::Ground, _) if in_zone => Self::Zone,
            (Kind::Gap, _) if in_zone => Self::ZoneOverGap,
            (_, Kind::Wall) => Self::TooNarrow,
            (Kind::Ground, Kind::Gap) => Self::TooSmall,
            (Kind::Ground, _) => Self::Ground,
            (Kind::Gap, _) if is_nodata => Self::NoData,
            (Kind::Gap, _) => Self::Gap,
        }
    }

    /// As [`of`](Self::of), for a landscape. Nodata, which is usually sea, is drawn as nodata even
    /// if it is wall. A guard zone that can be crossed is not drawn over gaps.
    pub(super) fn on_land(
        as_read: Kind,
        after_rules: Kind,
        in_zone: bool,
        is_nodata: bool,
    ) -> Self {
        match as_read {
            Kind::Gap | Kind::Wall if is_nodata => Self::NoData,
            Kind::Gap if after_rules == Kind::Gap => Self::Gap,
            _ => Self::of(as_read, after_rules, in_zone, is_nodata),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Gap => "gap",
            Self::Wall => "wall",
            Self::Zone | Self::ZoneOverGap => "guard zone",
            Self::TooNarrow => "too near a wall",
            Self::TooSmall => "patch too small",
            Self::NoData => "nodata",
        }
    }
}

impl<'a> MapView<'a> {
    /// A view of `terrain` alone.
    pub fn new(terrain: &'a Terrain) -> Self {
        Self {
            terrain,
            scene: None,
            nodata: None,
            costs: None,
            approach: &[],
            heading: Heading::default(),
            window: None,
            coordinates: None,
            cell_size: None,
            is_landscape: false,
            overlay: None,
            cores: None,
            guards: Place::default(),
            start: Place::default(),
            goal: Place::default(),
            routes: Vec::new(),
            critical_jump: None,
            nearest: None,
            tags: Vec::new(),
            fixtures: None,
            plays: Vec::new(),
            stuck: None,
            links: Vec::new(),
            study_area: None,
            highlights: Vec::new(),
            picks: Vec::new(),
            core_names: &[],
            lacks_connector: false,
        }
    }

    /// Sets the line above the picture.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.heading.title = title.into();
        self
    }

    /// Sets the smaller line under the title.
    pub fn caption(mut self, caption: impl Into<String>) -> Self {
        self.heading.caption = caption.into();
        self
    }

    /// Takes the coordinates and the scale of the map that the terrain came from. One that lies on
    /// the earth is drawn in green, and keeps each class's share of the pixels when it is reduced.
    pub fn placed_as(self, map: &Map) -> Self {
        let is_distorted = map.warnings().iter().any(|w| w.kind() == WarningKind::Distortion);
        let transform = map.transform().filter(|_| map.crs().is_some() || map.scale.0.is_some());
        let in_degrees = map.georef.is_in_degrees();
        let is_raster = matches!(map.format(), Format::Png | Format::Pnm | Format::Memory);
        Self {
            coordinates: transform
                .filter(|transform| !transform.is_rotated())
                .map(|transform| Coordinates { transform, in_degrees }),
            cell_size: map.scale.0.filter(|_| !is_distorted),
            is_landscape: transform.is_some() && (is_raster || map.format().is_numeric()),
            ..self
        }
    }

    /// Shows the guard zones of a scene made from this terrain, and what its other rules close.
    pub fn scene(self, scene: &'a Scene) -> Self {
        Self { scene: Some(scene), ..self }
    }

    /// Tells these cells, if there are any, from the other gaps.
    pub fn nodata(self, nodata: Option<&'a Mask>) -> Self {
        Self { nodata, ..self }
    }

    /// Shades the ground by these costs, if there are any and they differ.
    pub fn costs(self, costs: Option<&'a Costs>) -> Self {
        Self { costs, ..self }
    }

    /// Marks where guards stand.
    pub fn guards(self, guards: impl Into<Place>) -> Self {
        Self { guards: guards.into(), ..self }
    }

    /// Draws only this part for a screen, if one is given.
    pub(crate) fn window(self, window: Option<Window>) -> Self {
        Self { window, ..self }
    }

    /// Shows these named things.
    pub(crate) fn tags(self, tags: Vec<Tag>) -> Self {
        Self { tags, ..self }
    }

    /// Shows the places that the rules of a game name, if there are such rules.
    pub(crate) fn fixtures(self, fixtures: Option<Fixtures<'a>>) -> Self {
        Self { fixtures, ..self }
    }

    /// Adds a route. In a game, its jumps are arcs and its portals arrows.
    pub(crate) fn play(mut self, route: &'a Route) -> Self {
        if self.fixtures.is_none() {
            return self.route(route.path());
        }
        self.plays.push(route);
        self
    }

    /// Paints the cells in which a player can get stuck, with the play that leads to each group.
    pub(crate) fn stuck(self, cells: &'a Mask, groups: &'a [Stuck]) -> Self {
        Self { stuck: Some((cells, groups)), ..self }
    }

    /// Marks the start.
    pub fn start(self, start: impl Into<Place>) -> Self {
        Self { start: start.into(), ..self }
    }

    /// Marks the goal.
    pub fn goal(self, goal: impl Into<Place>) -> Self {
        Self { goal: goal.into(), ..self }
    }

    /// Adds a route: dashed where it crosses a cell that is not ground, and else solid.
    pub fn route(mut self, path: &'a [Cell]) -> Self {
        if path.iter().all(|&cell| self.is_on_map(cell)) {
            self.routes.push(path);
        }
        self
    }

    /// Picks out one move.
    pub fn critical_jump(self, from: Cell, to: Cell) -> Self {
        Self { critical_jump: Some((from, to)), ..self }
    }

    /// Marks the reachable cell that is closest to the goal, if there is one.
    pub fn nearest(self, cell: Option<Cell>) -> Self {
        Self { nearest: cell, ..self }
    }

    /// Adds the route to the [`nearest`](Self::nearest) cell.
    pub fn approach(self, path: &'a [Cell]) -> Self {
        let approach = if path.iter().all(|&cell| self.is_on_map(cell)) { path } else { &[] };
        Self { approach, ..self }
    }

    /// Draws a line between each two cells.
    pub fn links(self, links: impl IntoIterator<Item = (Cell, Cell)>) -> Self {
        Self { links: links.into_iter().collect(), ..self }
    }

    /// Paints the cells that were reached, in place of any other answer.
    pub fn reached(self, cells: &'a Mask) -> Self {
        Self { overlay: Some(Overlay::Reached(cells)), ..self }
    }

    /// Paints a field as a colour ramp, in place of any other answer.
    pub fn field(self, field: &'a Field) -> Self {
        Self { overlay: Some(Overlay::Field(field)), ..self }
    }

    /// As [`field`](Self::field), for costs.
    pub fn cost_field(self, field: &'a CostField) -> Self {
        Self { overlay: Some(Overlay::Costs(field)), ..self }
    }

    /// As [`field`](Self::field), for the detours of a corridor.
    pub fn corridor(self, corridor: &'a Corridor) -> Self {
        Self { overlay: Some(Overlay::Corridor(corridor)), ..self }
    }

    /// Paints each start's zone, in place of any other answer. Colours repeat.
    pub fn allocation(self, allocation: &'a Allocation) -> Self {
        Self { overlay: Some(Overlay::Allocation(allocation)), ..self }
    }

    /// Paints regions, in place of any other answer. Colours repeat, but the largest region has its own.
    pub fn regions(self, regions: &'a Regions) -> Self {
        Self { overlay: Some(Overlay::Regions(regions)), ..self }
    }

    /// As [`regions`](Self::regions), but the legend calls them patches.
    pub fn patches(self, patches: &'a Regions) -> Self {
        Self { overlay: Some(Overlay::Patches(patches)), ..self }
    }

    /// Paints these cores, if there are any, over the ground and any answer.
    pub fn cores(self, cores: Option<&'a Regions>) -> Self {
        Self { cores, ..self }
    }

    /// Paints cores by their dPC, and numbers the ten that matter most. Both lists go by label.
    pub fn ranks(self, cores: &'a Regions, numbers: &'a [u32], percents: &'a [f64]) -> Self {
        Self { overlay: Some(Overlay::Ranks(Ranking { cores, numbers, percents })), ..self }
    }

    /// Calls ranked cores by these ids, which start with that of number 1.
    pub(crate) fn core_names(self, core_names: &'a [String]) -> Self {
        Self { core_names, ..self }
    }

    /// Says whether the percents of ranked cores are only their intra and flux parts.
    pub(crate) fn without_connector(self, lacks_connector: bool) -> Self {
        Self { lacks_connector, ..self }
    }

    /// Zooms to these cells, if there are any, and fades the others.
    pub(crate) fn study_area(self, study_area: Option<&'a Mask>) -> Self {
        Self { study_area, ..self }
    }

    /// Paints `cells` over the map and over earlier highlights.
    pub(crate) fn highlight(mut self, look: Highlight, cells: Place) -> Self {
        if cells.iter().next().is_some() {
            self.highlights.push((look, cells));
        }
        self
    }

    /// Numbers the next pick, which lies at `cell`.
    pub(crate) fn pick(mut self, cell: Cell) -> Self {
        self.picks.push(cell);
        self
    }

    pub(super) fn is_on_map(&self, cell: Cell) -> bool {
        cell.row < self.terrain.rows() && cell.col < self.terrain.cols()
    }

    /// The tags, less the letters of a text grid where a ladder or its like is drawn instead.
    pub(super) fn tags_to_draw(&self) -> leapgrid::Result<Vec<&Tag>> {
        let places = || self.fixtures.iter().flat_map(Fixtures::symbols);
        let has_symbol = |cell| places().any(|(_, place)| place.iter().any(|own| own == cell));
        let is_replaced = |tag: &Tag| tag.role == Role::Marker && has_symbol(tag.cell);
        leapgrid::memory::collect(self.tags.iter().filter(|tag| !is_replaced(tag)))
    }

    pub(super) fn is_side_view(&self) -> bool {
        self.fixtures.as_ref().is_some_and(|fixtures| fixtures.side_view.is_some())
    }

    pub(super) fn after_rules(&self) -> &Terrain {
        self.scene.map_or(self.terrain, Scene::terrain)
    }

    pub(super) fn zones(&self) -> Option<&Mask> {
        self.scene.and_then(Scene::zones)
    }

    /// Whether a move passes through a cell that is not ground. Touching a corner does not count.
    pub(super) fn is_jump(&self, from: Cell, to: Cell) -> bool {
        let (dy, dx) = (to.row as i64 - from.row as i64, to.col as i64 - from.col as i64);
        let steps = dy.abs().max(dx.abs());
        let ground = self.after_rules().ground();
        let mut near_line = (1..steps).flat_map(|step| {
            let (y, x) = (dy * step / steps, dx * step / steps);
            [(y, x), if dy.abs() < dx.abs() { (y + dy.signum(), x) } else { (y, x + dx.signum()) }]
        });
        near_line.any(|(y, x)| {
            let cell = Cell::new((from.row as i64 + y) as usize, (from.col as i64 + x) as usize);
            2 * (y * dx - x * dy).abs() < dy.abs() + dx.abs() && !ground.contains(cell)
        })
    }

    pub(super) fn surface(&self, cell: Cell) -> Surface {
        let kind = |terrain: &Terrain| terrain.kind(cell).unwrap_or(Kind::Gap);
        let in_zone = self.zones().is_some_and(|zones| zones.contains(cell));
        let is_nodata = self.nodata.is_some_and(|nodata| nodata.contains(cell));
        Surface::of(kind(self.terrain), kind(self.after_rules()), in_zone, is_nodata)
    }
}
