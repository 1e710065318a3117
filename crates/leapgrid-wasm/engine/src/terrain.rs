//! A terrain with its costs, and the calls of a game loop.

use js_sys::{Float64Array, Uint8Array};
use leapgrid::{Cell, Cone, CostSearch, Costs, Guards, Kind, Mask, Reach, Scene, Terrain, memory};
use wasm_bindgen::prelude::*;

use crate::convert::{self, FieldArray, KINDS, packed, packed_all, place, reach};

type Result<T> = std::result::Result<T, JsError>;

/// The numbers that describe one guard: row, column, radius, facing and field of view.
const GUARD_LEN: usize = 5;

#[wasm_bindgen]
pub struct NativeTerrain {
    terrain: Terrain,
    costs: Option<Costs>,
    /// What it would be without its guards, if it has any.
    unguarded: Option<Terrain>,
}

impl NativeTerrain {
    fn cost_search(&self, reach: Reach) -> Result<Option<CostSearch>> {
        let search = self.costs.as_ref().map(|costs| self.terrain.cost_search(costs, reach));
        Ok(search.transpose()?)
    }

    fn cell_count(&self) -> usize {
        self.terrain.rows() * self.terrain.cols()
    }

    /// The terrain with `change` made to it, and to its twin without guards.
    fn changed(&self, change: impl Fn(&Terrain) -> leapgrid::Result<Terrain>) -> Result<Self> {
        let unguarded = self.unguarded.as_ref().map(&change).transpose()?;
        Ok(Self { terrain: change(&self.terrain)?, costs: self.costs.clone(), unguarded })
    }
}

#[wasm_bindgen]
impl NativeTerrain {
    #[wasm_bindgen(constructor)]
    pub fn new(cells: &Uint8Array, rows: usize, cols: usize) -> Result<Self> {
        Mask::check_size(rows, cols)?;
        let cells = convert::copy_of_bytes(cells)?;
        let kind = |cell: Cell| KINDS[usize::from(cells[cell.row * cols + cell.col])];
        Ok(Self { terrain: Terrain::from_fn(rows, cols, kind)?, costs: None, unguarded: None })
    }

    pub fn cells(&self) -> Result<Vec<u8>> {
        let masks = [(Some(self.terrain.ground()), 1), (self.terrain.walls(), 2)];
        Ok(convert::bytes(self.cell_count(), &masks)?)
    }

    pub fn kind(&self, row: usize, col: usize) -> Option<usize> {
        let kind = self.terrain.kind(Cell::new(row, col))?;
        KINDS.iter().position(|known| *known == kind)
    }

    /// It changes every cell or none.
    pub fn set(&mut self, cells: &[u32], kind: usize) -> Result<()> {
        let cells = place(cells);
        let kind = KINDS[kind];
        for cell in cells.iter() {
            if self.terrain.kind(cell).is_none() {
                return Ok(self.terrain.set(cell, kind)?);
            }
            let lacks_cost = self.costs.as_ref().is_some_and(|costs| costs.get(cell).is_none());
            if lacks_cost && kind == Kind::Ground {
                let message = format!("cell {cell} has no cost, so it cannot be ground");
                return Err(JsError::new(&message));
            }
        }
        for terrain in [Some(&mut self.terrain), self.unguarded.as_mut()].into_iter().flatten() {
            cells.iter().try_for_each(|cell| terrain.set(cell, kind))?;
        }
        Ok(())
    }

    /// `costs` has one for each cell, or one for all.
    pub fn with_costs(&self, costs: &Float64Array) -> Result<Self> {
        let costs = match convert::copy_of_reals(costs)? {
            one if one.len() == 1 => Costs::uniform(one[0]),
            all => Costs::from_f64(self.terrain.rows(), self.terrain.cols(), all),
        }?;
        let changed = self.changed(|terrain| terrain.without_costless(&costs))?;
        Ok(Self { costs: Some(costs), ..changed })
    }

    pub fn with_body(&self, radius: f64, rows: usize, cols: usize) -> Result<Self> {
        self.changed(|terrain| terrain.with_body_radius(radius)?.with_body_shape(rows, cols))
    }

    /// A radius that is not a number is the default one.
    pub fn guarded(
        &self,
        guards: &[f64],
        metric: Option<String>,
        by_sight: bool,
        jumped_over: bool,
    ) -> Result<Self> {
        let all = Guards::new().metric(convert::metric(metric)?);
        let mut all = all.by_sight(by_sight).jumped_over(jumped_over);
        for &[row, col, radius, facing, fov] in guards.as_chunks::<GUARD_LEN>().0 {
            let radius = if radius.is_nan() { Guards::DEFAULT_RADIUS } else { radius };
            let cell = Cell::new(row as usize, col as usize);
            all = all.reserving(1)?.with_cone(cell, radius, Cone::new(facing, fov)?);
        }
        let unguarded = Some(self.unguarded.as_ref().unwrap_or(&self.terrain).clone());
        Ok(Self { terrain: self.terrain.guarded(&all)?, costs: self.costs.clone(), unguarded })
    }

    pub fn prepare(&self, range: f64, metric: Option<String>) -> Result<bool> {
        let reach = reach(range, metric)?;
        Ok(match self.cost_search(reach)? {
            Some(search) => search.prepare(),
            None => self.terrain.search(reach).prepare(),
        }?)
    }

    /// The route as [`packed`] with its cost.
    pub fn route(
        &self,
        from: &[u32],
        to: &[u32],
        range: f64,
        metric: Option<String>,
        avoid: Option<Vec<u32>>,
    ) -> Result<Option<Vec<f64>>> {
        let [from, to] = [from, to].map(place);
        let reach = reach(range, metric)?;
        let avoid = avoid.as_deref().map(place);
        let numbers = if let Some(search) = self.cost_search(reach)? {
            let found = match avoid {
                Some(cells) => search.avoiding(cells)?.route(from, to),
                None => search.route(from, to),
            };
            found?.map(|found| packed(found.cost(), found.route()))
        } else {
            let search = self.terrain.search(reach);
            let found = match avoid {
                Some(cells) => search.avoiding(cells)?.route(from, to),
                None => search.route(from, to),
            };
            found?.map(|route| packed(f64::NAN, &route))
        };
        Ok(numbers.transpose()?)
    }

    /// A route from each start to the one goal, as [`packed_all`].
    pub fn routes(
        &self,
        starts: &[u32],
        goal: &[u32],
        range: f64,
        metric: Option<String>,
        avoid: &[u32],
    ) -> Result<Vec<f64>> {
        let goal = Cell::new(goal[0] as usize, goal[1] as usize);
        let pairs = memory::collect(convert::cells(starts).map(|start| (start, goal)))?;
        let reach = reach(range, metric)?;
        Ok(if let Some(search) = self.cost_search(reach)? {
            let all = search.avoiding(place(avoid))?.batch_routes(&pairs)?;
            packed_all(all.iter().map(|one| one.as_ref().map(|one| (one.cost(), one.route()))))
        } else {
            let all = self.terrain.search(reach).avoiding(place(avoid))?.batch_routes(&pairs)?;
            packed_all(all.iter().map(|one| one.as_ref().map(|route| (f64::NAN, route))))
        }?)
    }

    /// The reason, and then the row and column of the nearest cell if there is one.
    pub fn why_not(
        &self,
        from: &[u32],
        to: &[u32],
        range: f64,
        metric: Option<String>,
    ) -> Result<Option<Vec<JsValue>>> {
        let scene = Scene::from_terrains(self.terrain.clone(), self.unguarded.clone())?;
        let why = scene.no_route(place(from), place(to), reach(range, metric)?)?;
        Ok(why.map(|why| {
            let nearest = why.nearest().into_iter().flat_map(|cell| [cell.row, cell.col]);
            [why.reason().as_str().into()].into_iter().chain(nearest.map(JsValue::from)).collect()
        }))
    }

    /// The route as [`packed`] with the least range.
    pub fn min_range(
        &self,
        from: &[u32],
        to: &[u32],
        metric: Option<String>,
        max_moves: Option<usize>,
    ) -> Result<Option<Vec<f64>>> {
        let metric = convert::metric(metric)?;
        let least = self.terrain.min_range(place(from), place(to), metric, max_moves)?;
        Ok(least.map(|least| packed(least.range(), least.route())).transpose()?)
    }

    pub fn moves_field(
        &self,
        from: &[u32],
        range: f64,
        metric: Option<String>,
        max_moves: Option<usize>,
    ) -> Result<Vec<i32>> {
        let field = self.terrain.search(reach(range, metric)?).field(place(from), max_moves)?;
        let mut values = memory::zeroed(self.cell_count())?;
        field.fill_rows(0, &mut values)?;
        Ok(values)
    }

    pub fn cost_field(
        &self,
        from: &[u32],
        range: f64,
        metric: Option<String>,
        max_cost: Option<f64>,
    ) -> Result<Vec<f64>> {
        let search = self.cost_search(reach(range, metric)?)?;
        let search = search.ok_or_else(|| JsError::new("this terrain has no costs"))?;
        let mut values = memory::zeroed(self.cell_count())?;
        search.field(place(from), max_cost)?.fill_rows(0, &mut values)?;
        Ok(values)
    }

    pub fn next_step(
        &self,
        values: &JsValue,
        row: usize,
        col: usize,
        range: f64,
        metric: Option<String>,
    ) -> Result<Option<Vec<usize>>> {
        let cell = Cell::new(row, col);
        let reach = reach(range, metric)?;
        let field =
            FieldArray { values, cols: self.terrain.cols(), has_costs: self.costs.is_some() };
        let next = match self.cost_search(reach)? {
            Some(search) => search.next_step(&field, cell),
            None => self.terrain.search(reach).next_step(&field, cell),
        };
        Ok(next?.map(|cell| vec![cell.row, cell.col]))
    }

    /// Each cell's label, and last their count.
    pub fn regions(&self, range: f64, metric: Option<String>) -> Result<Vec<i32>> {
        let regions = self.terrain.search(reach(range, metric)?).regions()?;
        let mut labels = memory::zeroed(self.cell_count() + 1)?;
        regions.fill_rows(0, &mut labels[..self.cell_count()])?;
        labels[self.cell_count()] = regions.count() as i32;
        Ok(labels)
    }

    pub fn visible(
        &self,
        eyes: &[u32],
        radius: f64,
        metric: Option<String>,
        facing: f64,
        fov: f64,
    ) -> Result<Vec<u8>> {
        let cone = Cone::new(facing, fov)?;
        let seen = self.terrain.visible(place(eyes), reach(radius, metric)?, cone)?;
        Ok(convert::bytes(self.cell_count(), &[(Some(&seen), 1)])?)
    }
}
