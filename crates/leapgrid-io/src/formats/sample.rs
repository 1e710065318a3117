//! The ten numeric types that a raster's cells may have, and the conversion of a user's numbers to
//! each.

use std::cmp::Ordering;

use bytemuck::Pod;

use super::bits::Span;
use crate::text::number::non_finite;

/// A parsed number. An integer is also kept exactly, since a 64-bit one would lose digits as a
/// float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    pub float: f64,
    integer: Option<i128>,
}

impl Number {
    pub const fn float(float: f64) -> Self {
        Self { float, integer: None }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let float = text.parse().ok().filter(|float: &f64| !float.is_nan())?;
        Some(Self { float, integer: text.parse().ok() })
    }

    /// A file's nodata value, which may be NaN, or have a decimal comma.
    pub fn parse_nodata(text: &str) -> Option<Self> {
        Self::parse(&text.replace(',', ".")).or_else(|| non_finite(text.trim()).map(Self::float))
    }

    pub fn ceil(self) -> i128 {
        self.integer.unwrap_or(self.float.ceil() as i128)
    }

    pub fn floor(self) -> i128 {
        self.integer.unwrap_or(self.float.floor() as i128)
    }
}

/// A number type that a raster's cells may have. Legends compare in this type, so that `0.1`
/// matches the 32-bit float that prints as `0.1`.
pub(crate) trait Sample: Pod + PartialOrd + Send + Sync {
    /// The values that are numbers, for a type that also has NaN.
    const NUMBERS: Option<Span<Self>>;

    /// The values of this type from `low` to `high`, if there are any.
    fn span(low: Number, high: Number) -> Option<Span<Self>>;

    /// The values that a file's nodata number stands for.
    fn nodata(number: Number) -> Option<Span<Self>>;

    /// The stored bits, with zeros above them.
    fn to_raw(self) -> u64;

    fn to_f64(self) -> f64;

    /// The nearest value of a float type. An integer type truncates and saturates.
    fn from_f64(number: f64) -> Self;

    /// From the low bits of `raw`.
    fn from_raw(raw: u64) -> Self;

    /// Orders two raw values. As a function pointer, it lets one sort serve all sample types.
    fn compare_raw(first: u64, second: u64) -> Ordering {
        Self::from_raw(first).partial_cmp(&Self::from_raw(second)).unwrap_or(Ordering::Equal)
    }

    /// The shortest text that a legend reads as this value.
    fn label(self) -> String;
}

macro_rules! integer_samples {
    ($($integer:ty as $unsigned:ty),*) => {$(
        impl Sample for $integer {
            const NUMBERS: Option<Span<Self>> = None;

            fn span(low: Number, high: Number) -> Option<Span<Self>> {
                let low = low.ceil().max(Self::MIN.into());
                let high = high.floor().min(Self::MAX.into());
                (low <= high).then_some((low as Self, high as Self))
            }

            fn nodata(number: Number) -> Option<Span<Self>> {
                Self::span(number, number).filter(|_| !number.float.is_nan())
            }

            fn to_raw(self) -> u64 {
                (self as $unsigned).into()
            }

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(number: f64) -> Self {
                number as Self
            }

            fn from_raw(raw: u64) -> Self {
                raw as Self
            }

            fn label(self) -> String {
                self.to_string()
            }
        }
    )*};
}

integer_samples!(u8 as u8, u16 as u16, u32 as u32, u64 as u64);
integer_samples!(i8 as u8, i16 as u16, i32 as u32, i64 as u64);

macro_rules! float_samples {
    ($($float:ty as $unsigned:ty),*) => {$(
        impl Sample for $float {
            const NUMBERS: Option<Span<Self>> = Some((Self::NEG_INFINITY, Self::INFINITY));

            fn span(low: Number, high: Number) -> Option<Span<Self>> {
                Some((low.float as Self, high.float as Self))
            }

            fn nodata(number: Number) -> Option<Span<Self>> {
                let (low, high) = nodata_span(number.float);
                (!low.is_nan()).then_some((low as Self, high as Self))
            }

            fn to_raw(self) -> u64 {
                self.to_bits().into()
            }

            fn to_f64(self) -> f64 {
                self.into()
            }

            fn from_f64(number: f64) -> Self {
                number as Self
            }

            fn from_raw(raw: u64) -> Self {
                Self::from_bits(raw as $unsigned)
            }

            fn label(self) -> String {
                let is_plain = self == 0.0 || (1e-6..1e16).contains(&self.abs());
                if is_plain { self.to_string() } else { format!("{self:e}") }
            }
        }
    )*};
}

float_samples!(f32 as u32, f64 as u64);

/// The values that count as `nodata`. GIS tools often use the lowest or highest float, and print it
/// to different digits in a header and in the cells, so a huge value gets a tolerance. No real
/// measurement is that large.
fn nodata_span(nodata: f64) -> Span<f64> {
    if (1e30..=f64::MAX).contains(&nodata.abs()) {
        let slack = nodata.abs() * 1e-5;
        (nodata - slack, nodata + slack)
    } else {
        (nodata, nodata)
    }
}
