//! The cost surface (resistance or friction raster): what it costs to cross each cell, with its
//! validation and compression.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;

use super::values::{INF, Tiled, Values};
use crate::geometry::check_length;
use crate::grid::{Cell, Mask};
use crate::terrain::Terrain;
use crate::{Error, Result, memory};

/// Land cover has long runs of one class, so cells are taken this many at a time, with a fast path
/// if all are equal.
const RUN: usize = 32;

/// A cost of 0 or more for each cell. It never changes, and clones share their cells.
///
/// NaN or infinity means that a cell has no cost, and ground with no cost counts as gap. Costs
/// take a byte a cell if there are at most 256 different ones, and nothing if all are equal.
///
/// ```
/// use leapgrid::{Cell, Costs};
///
/// let costs = Costs::from_f64(2, 2, vec![1.0, 5.0, f64::NAN, 2.5])?;
/// assert_eq!(costs.get(Cell::new(0, 1)), Some(5.0));
/// assert_eq!(costs.get(Cell::new(1, 0)), None);
/// assert_eq!(costs.span(), Some((1.0, 5.0)));
/// # Ok::<(), leapgrid::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("resistance", "friction", "weights"))]
pub struct Costs {
    size: Option<(usize, usize)>,
    span: Option<(f64, f64)>,
    values: Arc<Values>,
}

impl Costs {
    /// The same cost everywhere, on a map of any size.
    pub fn uniform(cost: f64) -> Result<Self> {
        let cost = check_length("a cost", tidy(cost))?;
        let span = (cost < INF).then_some((cost, cost));
        Ok(Self { size: None, span, values: Arc::new(Values::Uniform(cost)) })
    }

    /// Costs from each cell's class, in reading order, and each class's cost. A class past the
    /// end of `table` has none.
    pub fn from_classes(rows: usize, cols: usize, classes: Vec<u8>, table: &[f64]) -> Result<Self> {
        check_len(rows, cols, classes.len())?;
        let table = std::array::from_fn(|class| table.get(class).map_or(INF, |&cost| tidy(cost)));
        let mut is_used = [false; 256];
        for run in classes.chunks(RUN) {
            let differing = if is_alike(run) { &run[..1] } else { run };
            differing.iter().for_each(|&class| is_used[usize::from(class)] = true);
        }
        let used = (0..256).filter(|&class| is_used[class]).map(|class| table[class]);

        let first = table[usize::from(classes[0])];
        let values = if used.clone().all(|cost| cost == first) {
            Values::Uniform(first)
        } else {
            Values::Classes(Tiled::new(&classes, cols, |class| class)?, Box::new(table))
        };
        Self::new(rows, cols, span_of(used), values)
    }

    /// Costs from each cell's value, in reading order.
    pub fn from_f32(rows: usize, cols: usize, costs: impl AsRef<[f32]>) -> Result<Self> {
        Self::from_floats(rows, cols, costs, |cost| tidy(cost.into()) as f32, Values::Singles)
    }

    /// Costs from each cell's value, in reading order.
    pub fn from_f64(rows: usize, cols: usize, costs: impl AsRef<[f64]>) -> Result<Self> {
        Self::from_floats(rows, cols, costs, tidy, Values::Doubles)
    }

    fn from_floats<T: Pod + Into<f64>>(
        rows: usize,
        cols: usize,
        given: impl AsRef<[T]>,
        tidied: impl Fn(T) -> T,
        store: fn(Tiled<T>) -> Values,
    ) -> Result<Self> {
        let costs = given.as_ref();
        check_len(rows, cols, costs.len())?;
        if let Some((classes, table)) = classify(costs)? {
            drop(given);
            return Self::from_classes(rows, cols, classes, &table);
        }
        let span = span_of(costs.iter().map(|&cost| tidy(cost.into())));
        Self::new(rows, cols, span, store(Tiled::new(costs, cols, tidied)?))
    }

    fn new(rows: usize, cols: usize, span: Option<(f64, f64)>, values: Values) -> Result<Self> {
        let mut cells = (0..rows * cols).map(|at| Cell::new(at / cols, at % cols));
        if span.is_some_and(|(least, _)| least < 0.0)
            && let Some(cell) = cells.find(|&cell| values.at(cell) < 0.0)
        {
            return Err(Error::NegativeCost { cell, cost: values.at(cell) });
        }
        Ok(Self { size: Some((rows, cols)), span, values: Arc::new(values) })
    }

    /// The rows and columns, or `None` for [`uniform`](Self::uniform) costs.
    pub fn size(&self) -> Option<(usize, usize)> {
        self.size
    }

    /// The least and the greatest cost, or `None` if no cell has one.
    pub fn span(&self) -> Option<(f64, f64)> {
        self.span
    }

    /// The cost of `cell`, or `None` if it has none or is off the map.
    pub fn get(&self, cell: Cell) -> Option<f64> {
        let is_on_map = self.size.is_none_or(|(rows, cols)| cell.row < rows && cell.col < cols);
        is_on_map.then(|| self.values.at(cell)).filter(|&cost| cost < INF)
    }

    /// Fills `out` with whole rows of costs from `first_row` on. Cells with no cost get infinity.
    pub fn fill_rows(&self, first_row: usize, out: &mut [f64]) -> Result<()> {
        let Some((rows, cols)) = self.size else {
            out.fill(self.values.at(Cell::default()));
            return Ok(());
        };
        check_rows(rows, cols, first_row, out.len())?;
        for (line, row) in out.chunks_mut(cols).zip(first_row..) {
            line.iter_mut()
                .zip(0..)
                .for_each(|(cost, col)| *cost = self.values.at(Cell::new(row, col)));
        }
        Ok(())
    }

    /// A copy, for a map like `map`, in which some cells have other costs. Its span may be wider
    /// than its costs are.
    pub(crate) fn with_cells(&self, map: &Mask, changes: &[(Cell, f64)]) -> Result<Self> {
        if changes.iter().all(|&(cell, cost)| self.values.at(cell) == cost) {
            return Ok(self.clone());
        }
        let changes = changes.iter().copied();
        let values = match &*self.values {
            Values::Uniform(_) => None,
            Values::Classes(classes, table) => {
                let class = |cost| table.iter().position(|&own| own == cost).map(|at| at as u8);
                let classes =
                    classes.with(changes.clone().map(|(cell, cost)| (cell, class(cost))))?;
                classes.map(|classes| Values::Classes(classes, table.clone()))
            }
            Values::Singles(costs) => {
                let single = |cost: f64| Some(cost as f32).filter(|&own| f64::from(own) == cost);
                costs
                    .with(changes.clone().map(|(cell, cost)| (cell, single(cost))))?
                    .map(Values::Singles)
            }
            Values::Doubles(costs) => costs
                .with(changes.clone().map(|(cell, cost)| (cell, Some(cost))))?
                .map(Values::Doubles),
        };
        let (rows, cols) = (map.rows(), map.cols());
        let Some(values) = values else {
            // A new cost does not fit the form that the costs are stored in.
            let mut all = memory::zeroed(rows * cols)?;
            self.fill_rows(0, &mut all)?;
            changes.for_each(|(cell, cost)| all[cell.row * cols + cell.col] = cost);
            return Self::from_f64(rows, cols, all);
        };
        let ends = self.span.into_iter().flat_map(<[f64; 2]>::from);
        Self::new(rows, cols, span_of(ends.chain(changes.map(|change| change.1))), values)
    }

    #[inline(always)]
    pub(super) fn values(&self) -> &Values {
        &self.values
    }

    pub(super) fn check_fits(&self, map: &Mask) -> Result<()> {
        let expected = (map.rows(), map.cols());
        match self.size {
            Some(found) if found != expected => Err(Error::CostsMismatch { expected, found }),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Costs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Costs").field("size", &self.size).field("span", &self.span).finish()
    }
}

impl Terrain {
    /// The same map, with gap in place of the ground that has no cost. Searches by cost need no
    /// such step; it lets other questions see the same ground as they do.
    ///
    /// ```
    /// use leapgrid::{Cell, Costs, Kind, Terrain};
    ///
    /// let costs = Costs::from_f32(1, 3, vec![1.0, f32::NAN, 2.0])?;
    /// let terrain = Terrain::from_fn(1, 3, |_| Kind::Ground)?.without_costless(&costs)?;
    /// assert_eq!(terrain.kind(Cell::new(0, 1)), Some(Kind::Gap));
    /// # Ok::<(), leapgrid::Error>(())
    /// ```
    pub fn without_costless(&self, costs: &Costs) -> Result<Terrain> {
        costs.check_fits(self.ground())?;
        if matches!(costs.values(), Values::Uniform(cost) if *cost < INF) {
            return Ok(self.clone());
        }
        let mut ground = self.ground().try_clone()?;
        let cols = self.cols();
        for top in (0..self.rows()).step_by(8) {
            self.watch().check()?;
            for left in (0..cols).step_by(8) {
                let only = costs.values.only_cost(Cell::new(top, left));
                if only.is_some_and(|cost| cost < INF) {
                    continue;
                }
                for row in top..self.rows().min(top + 8) {
                    let lacks = |x| u64::from(costs.values.at(Cell::new(row, left + x)) == INF);
                    let costless: u64 =
                        if only.is_some() { 0xff } else { (0..8).map(|x| lacks(x) << x).sum() };
                    ground.row_mut(row)[left / 64] &= !(costless << (left % 64));
                }
            }
        }
        let walls = self.walls().map(Mask::try_clone).transpose()?;
        Ok(Terrain::new(ground, walls)?.watched(self.watch()))
    }
}

/// Normalises a cost: NaN becomes infinity, and -0 becomes 0.
fn tidy(cost: f64) -> f64 {
    if cost.is_nan() { INF } else { cost + 0.0 }
}

fn span_of(costs: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let (mut least, mut greatest) = (INF, 0.0f64);
    for cost in costs.filter(|&cost| cost < INF) {
        (least, greatest) = (least.min(cost), greatest.max(cost));
    }
    (least < INF).then_some((least, greatest))
}

fn check_len(rows: usize, cols: usize, len: usize) -> Result<()> {
    Mask::check_size(rows, cols)?;
    let fits = rows.checked_mul(cols) == Some(len);
    if fits { Ok(()) } else { Err(Error::BadBuffer { len, per_row: cols }) }
}

/// Checks that `len` items are whole rows of the map from `first_row` on.
pub(super) fn check_rows(rows: usize, cols: usize, first_row: usize, len: usize) -> Result<()> {
    let fits = len.is_multiple_of(cols) && first_row.saturating_add(len / cols) <= rows;
    if fits { Ok(()) } else { Err(Error::BadBuffer { len, per_row: cols }) }
}

/// Palette compression: each cell's class and each class's cost, or `None` if there are more than
/// 256 distinct costs.
fn classify<T: Pod + Into<f64>>(costs: &[T]) -> Result<Option<(Vec<u8>, Vec<f64>)>> {
    const BUCKETS: usize = 1 << 12;
    let mut classes = memory::zeroed::<u8>(costs.len())?;
    let mut table = Vec::new();
    let mut buckets = [None::<u8>; BUCKETS];
    let mut class_of = |cost: T| {
        let cost = tidy(cost.into());
        let hash = (cost.to_bits() ^ cost.to_bits() >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut bucket = (hash >> (64 - BUCKETS.ilog2())) as usize;
        while buckets[bucket].is_some_and(|known| table[usize::from(known)] != cost) {
            bucket = (bucket + 1) % BUCKETS;
        }
        if buckets[bucket].is_none() {
            buckets[bucket] = u8::try_from(table.len()).ok();
            table.push(cost);
        }
        buckets[bucket]
    };
    let fits = classes.chunks_mut(RUN).zip(costs.chunks(RUN)).try_for_each(|(classes, costs)| {
        if is_alike(costs) {
            return class_of(costs[0]).map(|class| classes.fill(class));
        }
        classes.iter_mut().zip(costs).try_for_each(|(own, &cost)| class_of(cost).map(|c| *own = c))
    });
    Ok(fits.map(|()| (classes, table)))
}

/// Whether all items are bitwise equal. `items` must not be empty.
fn is_alike<T: Pod>(items: &[T]) -> bool {
    let bytes: &[u8] = bytemuck::cast_slice(items);
    bytes[size_of::<T>()..] == bytes[..bytes.len() - size_of::<T>()]
}
