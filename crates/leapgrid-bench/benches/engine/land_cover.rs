//! The public land covers, with a cost for each class.

use std::path::PathBuf;

use leapgrid::{Cell, Costs, Mask, Terrain};
use leapgrid_io::{Map, ReadOptions};

/// NLCD classes for an animal of the forest: woods, scrub and fields, then water and towns.
const FREDERICK: [(&str, f64); 12] = [
    ("41-43", 1.0),
    ("90", 2.0),
    ("52", 3.0),
    ("71,95", 5.0),
    ("81", 10.0),
    ("82", 20.0),
    ("31", 30.0),
    ("21", 50.0),
    ("22", 100.0),
    ("11", 200.0),
    ("23", 500.0),
    ("24", 1000.0),
];

/// Forest, shrubs, grass, sparse plants, farms, inland water and settlements. The sea has no cost.
const NEW_GUINEA: [(&str, f64); 7] =
    [("2", 1.0), ("6", 3.0), ("3", 5.0), ("7", 10.0), ("1", 20.0), ("9", 50.0), ("5", 100.0)];

pub const FREDERICK_FILE: &str = "nlcd_2016_frederick_md.tif";
pub const NEW_GUINEA_FILE: &str = "landcover2015.tif";
pub const ZION_FILE: &str = "nlcd2011.tif";

/// Frederick, mirrored again and again to fill a square.
pub fn frederick(side: usize) -> Costs {
    let costs = read(FREDERICK_FILE, &FREDERICK);
    let size = costs.size().unwrap();
    let cost = |at: usize| costs.get(mirrored(Cell::new(at / side, at % side), size)).unwrap();
    Costs::from_f64(side, side, (0..side * side).map(cost).collect::<Vec<_>>()).unwrap()
}

/// Frederick as it is, with this cost for its forest.
pub fn frederick_with_forest(cost: f64) -> Costs {
    let mut legend = FREDERICK;
    legend[0].1 = cost;
    read(FREDERICK_FILE, &legend)
}

pub fn new_guinea() -> Costs {
    read(NEW_GUINEA_FILE, &NEW_GUINEA)
}

pub fn new_guinea_with_forest(cost: f64) -> Costs {
    let mut legend = NEW_GUINEA;
    legend[0].1 = cost;
    read(NEW_GUINEA_FILE, &legend)
}

/// The cell of a map of this size that lies at `cell` when the map is mirrored again and again.
pub fn mirrored(cell: Cell, (rows, cols): (usize, usize)) -> Cell {
    let mirror = |at: usize, len: usize| (at % (2 * len)).min(2 * len - 1 - at % (2 * len));
    Cell::new(mirror(cell.row, rows), mirror(cell.col, cols))
}

/// A terrain whose ground is all that has a cost.
pub fn terrain_of(costs: &Costs) -> Terrain {
    let (rows, cols) = costs.size().unwrap();
    Terrain::new(Mask::from_fn(rows, cols, |cell| costs.get(cell).is_some()).unwrap(), None)
        .unwrap()
}

/// The cells of a land cover that have one of these `values`.
pub fn cells_of(name: &str, values: &str) -> Mask {
    let maps =
        std::env::var_os("LEAPGRID_MAPS").expect("LEAPGRID_MAPS should name the public maps");
    let path = PathBuf::from(maps).join("landcover").join(name);
    Map::open(&path, &ReadOptions::new().ground(values)).unwrap().terrain().ground().clone()
}

fn read(name: &str, legend: &[(&str, f64)]) -> Costs {
    let masks: Vec<Mask> = legend.iter().map(|class| cells_of(name, class.0)).collect();
    let (rows, cols) = (masks[0].rows(), masks[0].cols());
    let mut classes = vec![u8::MAX; rows * cols];
    for (mask, class) in masks.iter().zip(0..) {
        mask.iter().for_each(|cell| classes[cell.row * cols + cell.col] = class);
    }
    let table: Vec<f64> = legend.iter().map(|class| class.1).collect();
    Costs::from_classes(rows, cols, classes, &table).unwrap()
}
