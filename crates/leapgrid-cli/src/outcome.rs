//! A route, or the lack of one, ready to be shown.

use leapgrid::{Mask, NoRoute, Place, Reach, Result, Route, Scene};
use leapgrid_io::picture::MapView;

use crate::words;

pub enum Outcome {
    Route(Route),
    /// With the cells that were reached, if they are to be drawn.
    NoRoute(NoRoute, Option<Mask>),
}

impl Outcome {
    /// Takes what a search of `scene` found, and if that is nothing, finds out why.
    pub fn new(
        found: Option<Route>,
        scene: &Scene,
        (from, to): (&Place, &Place),
        reach: Reach,
        drawn: bool,
    ) -> Result<Self> {
        if let Some(route) = found {
            return Ok(Self::Route(route));
        }
        let why = scene.no_route(from, to, reach)?.expect("the same search found no route");
        let reached = drawn.then(|| scene.terrain().search(reach).reachable(from)).transpose()?;
        Ok(Self::NoRoute(why, reached))
    }

    /// The headline, cut down for a picture.
    pub fn title(&self) -> String {
        match self {
            Self::Route(_) => self.headline(),
            Self::NoRoute(why, _) => format!("no route ({})", why.reason().as_str()),
        }
    }

    pub fn headline(&self) -> String {
        match self {
            Self::Route(route) => words::count(route.moves(), "move"),
            Self::NoRoute(why, _) => format!("no route: {}", words::reason(why.reason())),
        }
    }

    pub fn show<'a>(&'a self, view: MapView<'a>) -> MapView<'a> {
        match self {
            Self::Route(route) => view.route(route.path()),
            Self::NoRoute(why, Some(reached)) => view.reached(reached).nearest(why.nearest()),
            Self::NoRoute(why, None) => view.nearest(why.nearest()),
        }
    }
}
