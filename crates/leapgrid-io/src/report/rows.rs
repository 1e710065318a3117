//! Rows of numbers, as CSV or as JSON objects. No name or value needs quoting or escaping.

use std::io::{self, Write};

use super::tables::{Row, TableFormat};

#[derive(Clone, Copy)]
pub(super) enum Value {
    Count(u64),
    Measure(f64),
    Empty,
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<u64> for Value {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<f64> for Value {
    fn from(measure: f64) -> Self {
        if measure.is_finite() { Self::Measure(measure) } else { Self::Empty }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// Writes the columns that `names` has names for. A row may hold more.
pub(super) fn write_table(
    mut out: impl Write,
    format: TableFormat,
    names: &[&str],
    rows: impl Iterator<Item = Row>,
) -> io::Result<()> {
    if format == TableFormat::Csv {
        writeln!(out, "{}", names.join(","))?;
    }
    for row in rows {
        match format {
            TableFormat::Csv => write_csv(&mut out, &row[..names.len()])?,
            TableFormat::JsonLines => write_object(&mut out, names, &row)?,
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn write_csv(out: &mut impl Write, row: &[Value]) -> io::Result<()> {
    for (index, value) in row.iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        match value {
            Value::Count(count) => write!(out, "{count}")?,
            Value::Measure(measure) => write!(out, "{measure}")?,
            Value::Empty => {}
        }
    }
    Ok(())
}

pub(super) fn write_object(out: &mut impl Write, names: &[&str], row: &[Value]) -> io::Result<()> {
    for (index, (name, value)) in names.iter().zip(row).enumerate() {
        write!(out, "{}\"{name}\":", if index == 0 { '{' } else { ',' })?;
        match value {
            Value::Count(count) => write!(out, "{count}")?,
            // With its ".0", a whole measure has the same type as the others in its column.
            Value::Measure(measure) => write!(out, "{measure:?}")?,
            Value::Empty => out.write_all(b"null")?,
        }
    }
    out.write_all(b"}")
}
