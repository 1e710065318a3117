use std::io::{self, Write};

use leapgrid::{Cell, Link, Regions, SweepStep};

use super::rows::{Value, write_table};

pub(super) const LINK_COLUMNS: [&str; 8] =
    ["patch_a", "patch_b", "distance", "row_a", "col_a", "row_b", "col_b", "distance_m"];

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A header, then a line for each row. A missing value is empty.
    Csv,
    /// An object on a line for each row. A missing value is `null`.
    JsonLines,
}

/// Writes answers as tables.
///
/// Lengths and areas are in cells. Where the cell size is known, columns that end in `_m` and
/// `_m2` follow the others.
///
/// ```
/// use leapgrid::{Mask, Terrain};
/// use leapgrid_io::report::{TableFormat, Tables};
///
/// let woods = Terrain::new(Mask::from_fn(1, 4, |cell| cell.col % 3 == 0)?, None)?;
/// let mut csv = Vec::new();
/// Tables::new(TableFormat::Csv, Some(30.0)).sweep(&woods.patches()?.sweep(5.0)?, &mut csv)?;
/// assert_eq!(csv, b"range,regions,largest,range_m,largest_m2\n1.5,2,1,45,900\n3,1,2,90,1800\n");
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Tables {
    format: TableFormat,
    cell_size: Option<f64>,
}

impl Tables {
    /// Tables for a map whose cells are `cell_size` metres a side, if that is known.
    pub fn new(format: TableFormat, cell_size: Option<f64>) -> Self {
        Self { format, cell_size }
    }

    /// Writes `from_row,from_col,to_row,to_col,moves` for each pair and its moves.
    pub fn moves(
        &self,
        pairs: &[(Cell, Cell)],
        moves: &[Option<usize>],
        out: impl Write,
    ) -> io::Result<()> {
        let rows = pairs.iter().zip(moves).map(|(&(from, to), &moves)| {
            [from.row.into(), from.col.into(), to.row.into(), to.col.into(), moves.into()]
        });
        write_table(out, self.format, &["from_row", "from_col", "to_row", "to_col", "moves"], rows)
    }

    /// Writes `region,cells,min_row,min_col,max_row,max_col` for each region.
    pub fn regions(&self, regions: &Regions, out: impl Write) -> io::Result<()> {
        let names = ["region", "cells", "min_row", "min_col", "max_row", "max_col", "area_m2"];
        let rows = regions.iter().map(|region| {
            let (least, most) = (region.top_left(), region.bottom_right());
            let [a, b, c, d] = [least.row, least.col, most.row, most.col].map(Value::from);
            [region.label().into(), region.cells().into(), a, b, c, d, self.area(region.cells())]
        });
        write_table(out, self.format, known(&names, self.cell_size), rows)
    }

    /// Writes `patch_a,patch_b,distance,row_a,col_a,row_b,col_b` for each link.
    pub fn gaps(&self, links: &[Link], out: impl Write) -> io::Result<()> {
        let rows = links.iter().map(|link| link_row(link, self.cell_size));
        write_table(out, self.format, known(&LINK_COLUMNS, self.cell_size), rows)
    }

    /// Writes the columns of [`gaps`](Self::gaps) for each patch in order. A patch with no link
    /// has only `patch_a`.
    pub fn nearest(&self, links: &[Option<Link>], out: impl Write) -> io::Result<()> {
        let rows = (1_usize..).zip(links).map(|(patch, link)| {
            let mut row = link.map_or([Value::Empty; 8], |link| link_row(&link, self.cell_size));
            row[0] = patch.into();
            row
        });
        write_table(out, self.format, known(&LINK_COLUMNS, self.cell_size), rows)
    }

    /// Writes `range,regions,largest` for each step.
    pub fn sweep(&self, steps: &[SweepStep], out: impl Write) -> io::Result<()> {
        let names = ["range", "regions", "largest", "range_m", "largest_m2"];
        let rows = steps.iter().map(|step| {
            let (range, largest) = (step.range(), step.largest());
            let metres = self.cell_size.map(|size| range * size);
            [range.into(), step.regions().into(), largest.into(), metres.into(), self.area(largest)]
        });
        write_table(out, self.format, known(&names, self.cell_size), rows)
    }

    fn area(&self, cells: u64) -> Value {
        self.cell_size.map(|size| cells as f64 * (size * size)).into()
    }
}

/// The columns, without the last ones in metres if the cell size is not known.
pub(super) fn known<'a>(names: &'a [&'a str], cell_size: Option<f64>) -> &'a [&'a str] {
    let has_value =
        |name: &str| cell_size.is_some() || !(name.ends_with("_m") || name.ends_with("_m2"));
    &names[..names.iter().take_while(|name| has_value(name)).count()]
}

pub(super) fn link_row(link: &Link, cell_size: Option<f64>) -> [Value; 8] {
    let (a, b) = (link.cell_a(), link.cell_b());
    [
        link.patch_a().into(),
        link.patch_b().into(),
        link.distance().into(),
        a.row.into(),
        a.col.into(),
        b.row.into(),
        b.col.into(),
        cell_size.map(|size| link.distance() * size).into(),
    ]
}
