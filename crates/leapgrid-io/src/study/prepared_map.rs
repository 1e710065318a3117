//! A map with its rules laid over it, which every question is asked of.

use std::sync::Arc;

use leapgrid::{Cell, Costs, Kind, Metric, Place, Scene, Terrain, Watch};

use super::rules::RuleSet;
use crate::geo::{Distance, Scale};
use crate::map::Map;
use crate::{Error, Result, Warning};

/// A map with its rules and its scale, ready for questions. It never changes, and clones are cheap.
#[derive(Clone, Debug)]
pub struct Study {
    pub(super) state: Arc<State>,
    pub(super) watch: Watch,
}

#[derive(Debug)]
pub(super) struct State {
    pub map: Arc<Map>,
    pub scene: Scene,
    /// Where the guards stand.
    pub guards: Place,
    /// The rules that were laid over the map, in order, so that they can be laid over a scenario.
    pub laid: Vec<RuleSet>,
    pub warnings: Vec<Warning>,
}

impl Study {
    /// A study of a map with no rules yet.
    pub fn new(map: Map) -> Self {
        let scene = Scene::from(map.terrain().clone());
        Self::of_scene(map, scene, Place::default())
    }

    /// A study of a map that holds another study's [`terrain`](Self::terrain), whose
    /// [`unguarded`](Self::unguarded) twin this is.
    pub fn restored(map: Map, unguarded: Option<Terrain>) -> Result<Self> {
        let scene = Scene::from_terrains(map.terrain().clone(), unguarded)?;
        Ok(Self::of_scene(map, scene, Place::default()))
    }

    pub(crate) fn of_scene(map: Map, scene: Scene, guards: Place) -> Self {
        let watch = map.watch.clone();
        let warnings = map.warnings.clone();
        Self {
            state: Arc::new(State {
                map: Arc::new(map),
                scene,
                guards,
                laid: Vec::new(),
                warnings,
            }),
            watch,
        }
    }

    /// The study with these costs in place of any that it had. Ground that has none becomes gap.
    ///
    /// Routes, fields, allocations and corridors then go by cost, and the default range is 1.5.
    pub fn with_costs(&self, costs: Costs) -> Result<Self> {
        let map = self.map();
        let scene = self.scene().without_costless(&costs)?;
        let terrain = map.terrain().watched(&self.watch).without_costless(&costs)?;
        let map =
            Map { terrain, costs: Some(costs), warnings: Vec::new(), origin: None, ..map.clone() };
        Ok(Self::of_scene(map, scene, self.state.guards.clone()).watched(&self.watch))
    }

    /// The study with these cells changed, in the time that it takes to copy the map's bits. It is
    /// an error once rules have been laid over the map, since those would be out of date.
    pub fn with_cells(&self, cells: &Place, kind: Kind) -> Result<Self> {
        let map = self.map();
        let mut terrain = self.terrain();
        let is_bare =
            (terrain.ground(), terrain.walls()) == (map.terrain().ground(), map.terrain().walls());
        if !is_bare || self.body() != (1, 1) || self.unguarded()?.is_some() {
            return Err(Error::invalid("change the cells first, and then add guards or a body"));
        }
        let lacks_cost = |cell: &Cell| map.costs().is_some_and(|costs| costs.get(*cell).is_none());
        if let Some(cell) = cells.iter().filter(|_| kind == Kind::Ground).find(lacks_cost) {
            let cell = map.checked(cell)?;
            return Err(Error::invalid(format!("cell {cell} has no cost, so it cannot be ground")));
        }
        cells.iter().try_for_each(|cell| terrain.set(cell, kind))?;
        let map = Map { terrain, warnings: Vec::new(), origin: None, ..map.clone() };
        Ok(Self::new(map).watched(&self.watch))
    }

    /// The rows and columns of the mover.
    pub fn body(&self) -> (usize, usize) {
        self.state.scene.body()
    }

    /// For a [restored](Self::restored) study: says what [`body`](Self::body) its terrain was made
    /// for, since a mover touches things with any of its cells.
    #[must_use]
    pub fn made_for_body(&self, rows: usize, cols: usize) -> Self {
        let scene = self.state.scene.clone().made_for_body(rows, cols);
        Self::of_scene(self.map().clone(), scene, self.state.guards.clone())
    }

    /// The same study, with all work on it reporting to `watch`.
    #[must_use]
    pub fn watched(&self, watch: &Watch) -> Self {
        Self { state: Arc::clone(&self.state), watch: watch.clone() }
    }

    /// The map as it was read, which makes sense of places.
    pub fn map(&self) -> &Map {
        &self.state.map
    }

    /// The width of a cell in metres, if it is known.
    pub fn cell_size(&self) -> Option<f64> {
        self.scale().0
    }

    /// The length of a path of cells, from centre to centre.
    pub fn length(&self, path: &[Cell]) -> Distance {
        let steps = path.windows(2).map(|pair| Metric::Euclidean.distance(pair[0], pair[1]));
        self.scale().distance(steps.fold(0.0, |sum, step| sum + step))
    }

    /// The terrain with every rule applied.
    pub fn terrain(&self) -> Terrain {
        self.state.scene.terrain().watched(&self.watch)
    }

    /// The terrain with every rule but the guards, or `None` if there are no guards.
    pub fn unguarded(&self) -> Result<Option<Terrain>> {
        Ok(self.scene().unguarded()?)
    }

    /// What the user should hear of the step that made this study: the reading, or the last rules.
    pub fn warnings(&self) -> &[Warning] {
        &self.state.warnings
    }

    pub(super) fn scene(&self) -> Scene {
        self.state.scene.watched(&self.watch)
    }

    pub(super) fn scale(&self) -> Scale {
        self.map().scale
    }
}
