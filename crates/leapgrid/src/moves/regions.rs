//! The connected components of a terrain, called regions: each cell's label, and each region's size
//! and bounding box.

use super::cell_values::CellValues;

use crate::grid::{Cell, Layout, Mask, Rect, Tile, count_cells};
use crate::{Result, Watch, memory};

/// The sets of ground cells that moves connect. Made by
/// [`Search::regions`](crate::Search::regions).
///
/// Regions are numbered from 1 in reading order of their first cell.
#[derive(Clone, Debug)]
#[doc(alias = "connected components")]
pub struct Regions {
    pub(super) labels: CellValues,
    pub(super) regions: Vec<Region>,
}

/// The size and extent of one of the [`Regions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub(super) label: u32,
    pub(super) cells: u64,
    pub(super) bounds: Rect,
}

impl Region {
    /// Its number, from 1.
    pub fn label(&self) -> usize {
        self.label as usize
    }

    /// How many cells it holds.
    pub fn cells(&self) -> u64 {
        self.cells
    }

    /// Its least row and least column.
    pub fn top_left(&self) -> Cell {
        Cell::new(self.bounds.top as usize, self.bounds.left as usize)
    }

    /// Its greatest row and greatest column.
    pub fn bottom_right(&self) -> Cell {
        Cell::new(self.bounds.bottom as usize, self.bounds.right as usize)
    }
}

impl Regions {
    /// The map's height.
    pub fn rows(&self) -> usize {
        self.labels.rows
    }

    /// The map's width.
    pub fn cols(&self) -> usize {
        self.labels.cols
    }

    /// How many regions there are.
    pub fn count(&self) -> usize {
        self.regions.len()
    }

    /// The cells in the largest region, or 0 if there is no ground.
    pub fn largest(&self) -> u64 {
        self.iter().map(Region::cells).max().unwrap_or(0)
    }

    /// The regions in order of their labels.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Region> {
        self.regions.iter()
    }

    /// The label of the region that holds `cell`, or `None` if it is not ground.
    pub fn label(&self, cell: Cell) -> Option<usize> {
        self.labels.get(cell)
    }

    /// The sum of the regions' squared areas over the landscape's `area`, all in cells: the
    /// area that a random point is connected to, on average. It is 0 if `area` is.
    pub fn effective_mesh_size(&self, area: u64) -> f64 {
        let squares: u128 = self.iter().map(|region| u128::from(region.cells).pow(2)).sum();
        if area == 0 { 0.0 } else { squares as f64 / area as f64 }
    }

    /// Fills `out` with whole rows of labels from `first_row` on. Cells in no region get 0.
    pub fn fill_rows(&self, first_row: usize, out: &mut [i32]) -> Result<()> {
        self.labels.fill_rows(first_row, out, 0)
    }

    /// One region for each list of tiles, labelled from 1 in order. No cell may occur twice.
    pub(crate) fn of_tiles<'a>(map: &Mask, all: impl Iterator<Item = &'a [Tile]>) -> Result<Self> {
        let layout = Layout::of(map);
        let mut labels = CellValues::new(map)?;
        let mut regions = Vec::new();
        for (tiles, label) in all.zip(1..) {
            labels.set(tiles, label, "regions")?;
            let bounds =
                tiles.iter().map(|&tile| layout.bounds(tile)).fold(Rect::EMPTY, Rect::union);
            let region = Region { label: label as u32, cells: count_cells(tiles), bounds };
            memory::push(&mut regions, region)?;
        }
        Ok(Self { labels, regions })
    }

    /// All cells, sorted by label, and offsets into them: label `l` has `offsets[l]..offsets[l +
    /// 1]`.
    pub(crate) fn tiles(&self, watch: &Watch) -> Result<(Vec<Tile>, Vec<usize>)> {
        self.labels.tiles_by_value(self.count(), watch)
    }

    pub(crate) fn bounds(&self, label: usize) -> Rect {
        self.regions[label - 1].bounds
    }

    /// The labels that occur in tile `index`, each as its cells there and the label.
    #[inline(always)]
    pub(crate) fn within(&self, index: usize) -> impl Iterator<Item = (u64, usize)> {
        self.labels.parts(index)
    }

    /// Merges the regions of each group into one, and renumbers them in reading order. `groups`
    /// maps each label to the label that represents its group.
    pub(super) fn merged(mut self, groups: &[u32]) -> Result<Self> {
        let mut labels = memory::zeroed::<u32>(groups.len())?;
        let mut regions = Vec::new();
        for part in &self.regions {
            let label = &mut labels[groups[part.label()] as usize];
            if *label == 0 {
                *label = regions.len() as u32 + 1;
                memory::push(&mut regions, Region { label: *label, cells: 0, ..*part })?;
            }
            let region = &mut regions[*label as usize - 1];
            region.cells += part.cells;
            region.bounds = region.bounds.union(part.bounds);
        }
        self.labels.replace(|label| labels[groups[label] as usize]);
        Ok(Self { regions, ..self })
    }

    /// The cells of all regions that have at least `cells` cells. `map` gives the size of the
    /// result.
    pub(crate) fn at_least(&self, cells: u64, map: &Mask) -> Result<Mask> {
        self.select(map, |label| self.regions[label - 1].cells >= cells)
    }

    /// The cells of the regions whose labels are `chosen`.
    pub(crate) fn select(&self, map: &Mask, chosen: impl Fn(usize) -> bool) -> Result<Mask> {
        self.labels.select(map, chosen)
    }
}
