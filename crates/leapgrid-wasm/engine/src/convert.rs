//! Between JavaScript's flat arrays and the engine's types.

use js_sys::{Float64Array, Int32Array, Uint8Array};
use leapgrid::{Cell, Distances, Kind, Mask, Metric, Place, Reach, Result, Route, memory};
use wasm_bindgen::prelude::*;

/// By their numbers in JavaScript.
pub const KINDS: [Kind; 3] = [Kind::Gap, Kind::Ground, Kind::Wall];

pub fn cells(numbers: &[u32]) -> impl Iterator<Item = Cell> {
    numbers.as_chunks().0.iter().map(|&[row, col]| Cell::new(row as usize, col as usize))
}

pub fn place(numbers: &[u32]) -> Place {
    match *numbers {
        [row, col] => Cell::new(row as usize, col as usize).into(),
        _ => cells(numbers).collect(),
    }
}

pub fn reach(range: f64, metric: Option<String>) -> Result<Reach> {
    Reach::new(range, self::metric(metric)?)
}

pub fn metric(name: Option<String>) -> Result<Metric> {
    name.map_or(Ok(Metric::default()), |name| name.parse())
}

/// One figure, such as the cost, then the length, and then the row and column of each cell.
pub fn packed(figure: f64, route: &Route) -> Result<Vec<f64>> {
    let mut numbers = memory::zeroed(2 + 2 * route.path().len())?;
    let (head, cells) = numbers.split_at_mut(2);
    head.copy_from_slice(&[figure, route.length()]);
    for (pair, cell) in cells.as_chunks_mut().0.iter_mut().zip(route.path()) {
        *pair = [cell.row as f64, cell.col as f64];
    }
    Ok(numbers)
}

/// For each route, how many numbers it takes, and then those as [`packed`]. No route takes none.
pub fn packed_all<'a>(routes: impl Iterator<Item = Option<(f64, &'a Route)>>) -> Result<Vec<f64>> {
    let mut all = Vec::new();
    for route in routes {
        let numbers = route.map_or(Ok(Vec::new()), |(figure, route)| packed(figure, route))?;
        memory::reserve(&mut all, 1 + numbers.len())?;
        all.push(numbers.len() as f64);
        all.extend(numbers);
    }
    Ok(all)
}

/// A byte for each cell: the sum of the numbers of the masks that hold it.
pub fn bytes(size: usize, masks: &[(Option<&Mask>, u8)]) -> Result<Vec<u8>> {
    let mut bytes = memory::zeroed::<u8>(size)?;
    for (mask, number) in masks.iter().filter_map(|&(mask, number)| Some((mask?, number))) {
        mask.iter().for_each(|cell| bytes[cell.row * mask.cols() + cell.col] += number);
    }
    Ok(bytes)
}

/// A copy that fails with the engine's error if there is no room for it.
pub fn copy_of_bytes(array: &Uint8Array) -> Result<Vec<u8>> {
    let mut copy = memory::zeroed(array.length() as usize)?;
    array.copy_to(&mut copy);
    Ok(copy)
}

/// As [`copy_of_bytes`].
pub fn copy_of_reals(array: &Float64Array) -> Result<Vec<f64>> {
    let mut copy = memory::zeroed(array.length() as usize)?;
    array.copy_to(&mut copy);
    Ok(copy)
}

/// A field that stays in JavaScript: moves with -1 where it does not reach, or costs with infinity.
pub struct FieldArray<'a> {
    pub values: &'a JsValue,
    pub cols: usize,
    pub has_costs: bool,
}

impl Distances for FieldArray<'_> {
    fn distance(&self, cell: Cell) -> Option<f64> {
        let index = (cell.row * self.cols + cell.col) as u32;
        let value = match self.has_costs {
            true => self.values.unchecked_ref::<Float64Array>().get_index(index),
            false => self.values.unchecked_ref::<Int32Array>().get_index(index).into(),
        };
        (value.is_finite() && value >= 0.0).then_some(value)
    }
}
