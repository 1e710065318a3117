//! A table's rows, as CSV or as JSON objects.

use std::io::{self, Write};

use super::table::{Table, Values};

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A header, then a line for each row. A missing value is empty.
    Csv,
    /// An object on a line for each row. A missing value is `null`.
    JsonLines,
}

impl Table<'_> {
    /// Writes the table row by row.
    pub fn write(self, format: TableFormat, mut out: impl Write) -> io::Result<()> {
        if format == TableFormat::Csv {
            let names: Vec<_> = self.columns.iter().map(|column| column.0).collect();
            writeln!(out, "{}", names.join(","))?;
        }
        for row in 0..self.len {
            match format {
                TableFormat::Csv => self.write_csv(row, &mut out)?,
                TableFormat::JsonLines => self.write_object(row, &mut out)?,
            }
            out.write_all(b"\n")?;
        }
        Ok(())
    }

    fn write_csv(&self, row: usize, out: &mut impl Write) -> io::Result<()> {
        for (index, (_, values)) in self.columns.iter().enumerate() {
            if index > 0 {
                out.write_all(b",")?;
            }
            match values {
                Values::Counts(count) => count(row).map(|count| write_count(count, out)),
                Values::Measures(measure) => measure(row).map(|measure| write!(out, "{measure}")),
                Values::Texts(text) => text(row).map(|text| write_field(&text, out)),
            }
            .unwrap_or(Ok(()))?;
        }
        Ok(())
    }

    pub(super) fn write_object(&self, row: usize, out: &mut impl Write) -> io::Result<()> {
        for (index, (name, values)) in self.named_columns().enumerate() {
            out.write_all(if index == 0 { b"{" } else { b"," })?;
            serde_json::to_writer(&mut *out, name)?;
            out.write_all(b":")?;
            match values {
                Values::Counts(count) => count(row).map(|count| write_count(count, out)),
                // With its ".0", a whole measure has the same type as the others in its column.
                Values::Measures(measure) => measure(row).map(|measure| write!(out, "{measure:?}")),
                Values::Texts(text) => {
                    text(row).map(|text| Ok(serde_json::to_writer(&mut *out, &text)?))
                }
            }
            .unwrap_or_else(|| out.write_all(b"null"))?;
        }
        out.write_all(b"}")
    }
}

fn write_count(count: u64, out: &mut impl Write) -> io::Result<()> {
    out.write_all(itoa::Buffer::new().format(count).as_bytes())
}

/// Writes text as a field of CSV. Text that a spreadsheet would run as a formula gets a `'` before it.
fn write_field(text: &str, out: &mut impl Write) -> io::Result<()> {
    let is_formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    let guard = if is_formula { "'" } else { "" };
    match text.contains([',', ';', '"', '\t', '\n', '\r']) {
        true => write!(out, "\"{guard}{}\"", text.replace('"', "\"\"")),
        false => write!(out, "{guard}{text}"),
    }
}
