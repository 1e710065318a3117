use std::fmt;
use std::io::{self, Write};

use leapgrid::{Cell, Link, Regions, SweepStep};

use super::rows::{Value, write_table};

const LINK_COLUMNS: [&str; 8] =
    ["patch_a", "patch_b", "distance", "row_a", "col_a", "row_b", "col_b", "distance_m"];

/// The columns of any table that are not whole numbers.
const MEASURES: [&str; 6] = ["distance", "distance_m", "range", "range_m", "area_m2", "largest_m2"];

/// Room for the widest table's row.
pub(super) type Row = [Value; 8];

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A header, then a line for each row. A missing value is empty.
    Csv,
    /// An object on a line for each row. A missing value is `null`.
    JsonLines,
}

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column {
    /// Whole numbers. A missing one is -1.
    Counts(Vec<i64>),
    /// Lengths or areas. A missing one is NaN.
    Measures(Vec<f64>),
}

/// An answer as rows of numbers under named columns.
///
/// Lengths and areas are in cells. Where `cell_size` gives a cell's width in metres, columns that
/// end in `_m` and `_m2` follow the others.
///
/// ```
/// use leapgrid::{Mask, Terrain};
/// use leapgrid_io::report::{Table, TableFormat};
///
/// let woods = Terrain::new(Mask::from_fn(1, 4, |cell| cell.col % 3 == 0)?, None)?;
/// let mut csv = Vec::new();
/// Table::sweep(&woods.patches()?.sweep(5.0)?, Some(30.0)).write(TableFormat::Csv, &mut csv)?;
/// assert_eq!(csv, b"range,regions,largest,range_m,largest_m2\n1.5,2,1,45,900\n3,1,2,90,1800\n");
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
pub struct Table<'a> {
    pub(super) names: &'static [&'static str],
    pub(super) rows: Box<dyn Iterator<Item = Row> + Send + 'a>,
}

impl<'a> Table<'a> {
    fn new<const N: usize>(
        names: &'static [&'static str; N],
        cell_size: Option<f64>,
        rows: impl Iterator<Item = [Value; N]> + Send + 'a,
    ) -> Self {
        let known =
            |name: &&&str| cell_size.is_some() || !(name.ends_with("_m") || name.ends_with("_m2"));
        let padded =
            |row: [Value; N]| std::array::from_fn(|at| *row.get(at).unwrap_or(&Value::Empty));
        Self {
            names: &names[..names.iter().take_while(known).count()],
            rows: Box::new(rows.map(padded)),
        }
    }

    /// `from_row,from_col,to_row,to_col,moves` for each pair and its moves.
    pub fn moves(pairs: &'a [(Cell, Cell)], moves: &'a [Option<usize>]) -> Self {
        let rows = pairs.iter().zip(moves).map(|(&(from, to), &moves)| {
            [from.row.into(), from.col.into(), to.row.into(), to.col.into(), moves.into()]
        });
        Self::new(&["from_row", "from_col", "to_row", "to_col", "moves"], None, rows)
    }

    /// `region,cells,min_row,min_col,max_row,max_col` for each region.
    pub fn regions(regions: &'a Regions, cell_size: Option<f64>) -> Self {
        let names = &["region", "cells", "min_row", "min_col", "max_row", "max_col", "area_m2"];
        let rows = regions.iter().map(move |region| {
            let (least, most) = (region.top_left(), region.bottom_right());
            let [a, b, c, d] = [least.row, least.col, most.row, most.col].map(Value::from);
            [
                region.label().into(),
                region.cells().into(),
                a,
                b,
                c,
                d,
                area(region.cells(), cell_size),
            ]
        });
        Self::new(names, cell_size, rows)
    }

    /// `patch_a,patch_b,distance,row_a,col_a,row_b,col_b` for each link.
    pub fn gaps(links: &'a [Link], cell_size: Option<f64>) -> Self {
        Self::new(&LINK_COLUMNS, cell_size, links.iter().map(move |link| link_row(link, cell_size)))
    }

    /// The columns of [`gaps`](Self::gaps) for each patch in order. A patch with no link has only
    /// `patch_a`.
    pub fn nearest(links: &'a [Option<Link>], cell_size: Option<f64>) -> Self {
        let rows = (1_usize..).zip(links).map(move |(patch, link)| {
            let mut row = link.map_or([Value::Empty; 8], |link| link_row(&link, cell_size));
            row[0] = patch.into();
            row
        });
        Self::new(&LINK_COLUMNS, cell_size, rows)
    }

    /// `range,regions,largest` for each step.
    pub fn sweep(steps: &'a [SweepStep], cell_size: Option<f64>) -> Self {
        let rows = steps.iter().map(move |step| {
            let (range, largest) = (step.range(), step.largest());
            let metres = cell_size.map(|size| range * size);
            [
                range.into(),
                step.regions().into(),
                largest.into(),
                metres.into(),
                area(largest, cell_size),
            ]
        });
        Self::new(&["range", "regions", "largest", "range_m", "largest_m2"], cell_size, rows)
    }

    /// Writes the table row by row.
    pub fn write(self, format: TableFormat, out: impl Write) -> io::Result<()> {
        write_table(out, format, self.names, self.rows)
    }

    /// Each column's name and values.
    pub fn into_columns(self) -> Vec<(&'static str, Column)> {
        let empty = |name| {
            if MEASURES.contains(&name) {
                Column::Measures(Vec::new())
            } else {
                Column::Counts(Vec::new())
            }
        };
        let mut columns: Vec<_> = self.names.iter().map(|&name| (name, empty(name))).collect();
        for row in self.rows {
            for ((_, column), value) in columns.iter_mut().zip(row) {
                match (column, value) {
                    (Column::Counts(counts), Value::Count(count)) => counts.push(count as i64),
                    (Column::Counts(counts), _) => counts.push(-1),
                    (Column::Measures(measures), Value::Measure(measure)) => measures.push(measure),
                    (Column::Measures(measures), _) => measures.push(f64::NAN),
                }
            }
        }
        columns
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("names", &self.names).finish_non_exhaustive()
    }
}

fn area(cells: u64, cell_size: Option<f64>) -> Value {
    cell_size.map(|size| cells as f64 * (size * size)).into()
}

fn link_row(link: &Link, cell_size: Option<f64>) -> Row {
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
