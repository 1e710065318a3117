//! [`Table`]: named, typed columns whose values are computed on demand.

use std::borrow::Cow;
use std::fmt;

use leapgrid::memory;

use crate::Result;
use crate::geo::Scale;

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column {
    /// Whole numbers. A missing one is -1.
    Counts(Vec<i64>),
    /// Lengths or areas. A missing one is NaN.
    Measures(Vec<f64>),
    /// Ids or words. A missing one is empty.
    Texts(Vec<String>),
}

/// An answer as rows under named columns.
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
    pub(super) len: usize,
    pub(super) columns: Vec<(&'static str, Values<'a>)>,
    /// Columns that are copied from the user's features, and follow the others.
    attributes: Vec<(String, Values<'a>)>,
}

/// A column, as a function from a row's index to its value.
pub(super) enum Values<'a> {
    Counts(Box<dyn Fn(usize) -> Option<u64> + Send + 'a>),
    Measures(Box<dyn Fn(usize) -> Option<f64> + Send + 'a>),
    Texts(Box<dyn Fn(usize) -> Option<Cow<'a, str>> + Send + 'a>),
}

impl<'a> Table<'a> {
    /// A table of `len` rows, and no column yet.
    pub(crate) fn new(len: usize) -> Self {
        Self { len, columns: Vec::new(), attributes: Vec::new() }
    }

    pub(crate) fn counts<N: TryInto<u64>>(
        mut self,
        name: &'static str,
        value: impl Fn(usize) -> Option<N> + Send + 'a,
    ) -> Self {
        let count = move |row| value(row)?.try_into().ok();
        self.columns.push((name, Values::Counts(Box::new(count))));
        self
    }

    pub(crate) fn measures(
        mut self,
        name: &'static str,
        value: impl Fn(usize) -> Option<f64> + Send + 'a,
    ) -> Self {
        let finite = move |row| value(row).filter(|measure| measure.is_finite());
        self.columns.push((name, Values::Measures(Box::new(finite))));
        self
    }

    pub(crate) fn texts(
        mut self,
        name: &'static str,
        value: impl Fn(usize) -> Option<Cow<'a, str>> + Send + 'a,
    ) -> Self {
        self.columns.push((name, Values::Texts(Box::new(value))));
        self
    }

    /// Turns the numbers in these `columns` into their `names`, which start with that of 1. If there
    /// are no names, it changes nothing.
    pub(crate) fn spelling(self, columns: &[&str], names: &'a [String]) -> Self {
        let spell = |(column, values)| match values {
            Values::Counts(count) if columns.contains(&column) && !names.is_empty() => {
                let name =
                    move |row| Some(names.get((count(row)? as usize).checked_sub(1)?)?.into());
                (column, Values::Texts(Box::new(name)))
            }
            values => (column, values),
        };
        Self { columns: self.columns.into_iter().map(spell).collect(), ..self }
    }

    /// Adds a column of text that is the user's own. Vector formats take names regardless of case,
    /// so one that is in use gets `source_` before it.
    pub(crate) fn attribute(
        mut self,
        name: &str,
        value: impl Fn(usize) -> Option<Cow<'a, str>> + Send + 'a,
    ) -> Self {
        let mut name = name.replace(char::is_control, " ");
        let taken = || self.named_columns().map(|column| column.0).chain(["fid", "geom", ""]);
        while taken().any(|own| own.eq_ignore_ascii_case(&name)) {
            name.insert_str(0, "source_");
        }
        self.attributes.push((name, Values::Texts(Box::new(value))));
        self
    }

    /// Its own columns, and then the attributes.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = (&str, &Values<'a>)> {
        let own = self.columns.iter().map(|(name, values)| (*name, values));
        own.chain(self.attributes.iter().map(|(name, values)| (name.as_str(), values)))
    }

    /// Adds lengths in `cells` as metres, if the scale is known.
    pub(crate) fn metres(
        self,
        name: &'static str,
        scale: Scale,
        cells: impl Fn(usize) -> Option<f64> + Send + 'a,
    ) -> Self {
        match scale.0 {
            Some(_) => self.measures(name, move |row| scale.distance(cells(row)?).metres()),
            None => self,
        }
    }

    /// Adds areas in `cells` as square metres, if the scale is known.
    pub(crate) fn square_metres(
        self,
        name: &'static str,
        scale: Scale,
        cells: impl Fn(usize) -> u64 + Send + 'a,
    ) -> Self {
        match scale.0 {
            Some(_) => {
                self.measures(name, move |row| scale.area(cells(row) as f64).square_metres())
            }
            None => self,
        }
    }

    /// Each column's name and values, or an error if they do not fit in memory.
    pub fn to_columns(&self) -> Result<Vec<(&'static str, Column)>> {
        let column = |values: &Values<'_>| match values {
            Values::Counts(count) => {
                let counts = (0..self.len).map(|row| count(row).map_or(-1, |count| count as i64));
                memory::collect(counts).map(Column::Counts)
            }
            Values::Measures(measure) => {
                let measures = (0..self.len).map(|row| measure(row).unwrap_or(f64::NAN));
                memory::collect(measures).map(Column::Measures)
            }
            Values::Texts(text) => {
                memory::room_for(
                    (0..self.len).map(|row| 32 + text(row).map_or(0, |text| text.len())).sum(),
                )?;
                let texts = (0..self.len).map(|row| text(row).unwrap_or_default().into_owned());
                memory::collect(texts).map(Column::Texts)
            }
        };
        self.columns.iter().map(|(name, values)| Ok((*name, column(values)?))).collect()
    }

    /// As [`to_columns`](Self::to_columns), but panics if they do not fit.
    pub fn into_columns(self) -> Vec<(&'static str, Column)> {
        self.to_columns().expect("the columns fit in memory")
    }
}

impl fmt::Debug for Table<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.columns.iter().map(|column| column.0).collect();
        f.debug_struct("Table").field("names", &names).finish_non_exhaustive()
    }
}
