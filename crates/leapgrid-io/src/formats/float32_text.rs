//! Detects text grids whose numbers are 32-bit floats printed to 64-bit precision.
//!
//! GDAL and NumPy write the float 0.7 as `0.699999988079071`, which as an `f64` is less than the
//! 0.7 of a legend. Such a grid is handed on as `f32`, as its GeoTIFF would be. A sample of the
//! long numbers suggests the type, and one more pass checks that no cell would change.

use leapgrid::{Watch, memory};

use super::lines::Lines;
use super::sink::{DynSink, Emit, Raster, Rows};
use super::source::Source;
use crate::Result;

/// Only numbers with at least this many decimals are evidence. An `f32` needs fewer, apart from
/// leading zeros.
const LONG_FRACTION: usize = 9;
/// Sampling stops after this many matches. An arbitrary number matches by chance about once in
/// millions.
const ENOUGH: usize = 64;
const MOST_EXAMINED: usize = 1 << 16;

/// Gives `sink` the `raster`, as `f32` if it holds those and else as `f64`. Its cells start on line
/// `first_line` of `source`.
pub(super) fn take(
    raster: Raster<'_, f64>,
    (source, first_line): (&Source<'_>, usize),
    watch: &Watch,
    sink: &dyn DynSink,
) -> Result<()> {
    match raster.rows {
        Rows::Streamed(doubles) => {
            if !(holds_f32(source, first_line, watch)? && all_fit(doubles)?) {
                return sink
                    .take_numbers(Raster { rows: Rows::Streamed(doubles), ..raster }.into());
            }
            let mut floats = Vec::new();
            let mut decode = |emit: &mut Emit<'_, f32>| {
                doubles(&mut |piece| {
                    memory::resize(&mut floats, piece.values.len())?;
                    floats.iter_mut().zip(piece.values).for_each(|(s, &value)| *s = value as f32);
                    emit(piece.holding(&floats))
                })
            };
            let Raster { cols, meaning, nodata, .. } = raster;
            sink.take_numbers(
                Raster { cols, meaning, nodata, rows: Rows::Streamed(&mut decode) }.into(),
            )
        }
        rows => sink.take_numbers(Raster { rows, ..raster }.into()),
    }
}

fn holds_f32(source: &Source<'_>, first_line: usize, watch: &Watch) -> Result<bool> {
    let mut lines = Lines::new(source, watch)?;
    let mut floats = 0;
    let mut examined = 0;
    while let Some(line) = lines.next()?.filter(|_| floats < ENOUGH && examined < MOST_EXAMINED) {
        if line.number < first_line {
            continue;
        }
        for number in long_numbers(line.bytes) {
            if !is_f32_in_full(number) {
                return Ok(false);
            }
            // A number such as 0.500000000000 is the same in either type.
            floats += usize::from(!is_shortest_f32(number));
            examined += 1;
        }
    }
    Ok(floats > 0)
}

/// Whether no cell would change, as 20000001 and 1e100 would.
fn all_fit(rows: &mut dyn FnMut(&mut Emit<'_, f64>) -> Result<()>) -> Result<bool> {
    let mut do_fit = true;
    rows(&mut |piece| {
        do_fit = do_fit && piece.values.iter().copied().all(fits_f32);
        Ok(())
    })?;
    Ok(do_fit)
}

/// Whether `number` stands for an `f32`, in full or in its shortest form.
pub(super) fn fits_f32(number: f64) -> bool {
    !number.is_finite() || is_f32_in_full(number) || is_shortest_f32(number)
}

/// Whether `number` is an `f32` printed in full. R and spreadsheets print only 15 digits, hence the
/// tolerance.
fn is_f32_in_full(number: f64) -> bool {
    (number - f64::from(number as f32)).abs() <= number.abs() * 1e-14
}

/// Whether `number` is the shortest decimal form of an `f32`.
fn is_shortest_f32(number: f64) -> bool {
    (number as f32).to_string().parse() == Ok(number)
}

/// The numbers of a line that have many digits after their point.
fn long_numbers(line: &[u8]) -> impl Iterator<Item = f64> {
    memchr::memchr_iter(b'.', line).filter_map(|point| {
        line.get(point + 1..point + 1 + LONG_FRACTION)?
            .iter()
            .all(u8::is_ascii_digit)
            .then_some(())?;
        let whole = line[..point].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        Some(fast_float2::parse_partial(&line[point - whole..]).ok()?.0)
    })
}
