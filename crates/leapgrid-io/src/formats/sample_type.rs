//! A sample type that is known only at run time, and the dispatch from it to generic code.

use std::fmt;

use super::sample::Sample;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NumberKind {
    Unsigned,
    Signed,
    Float,
}

/// One of the ten types that are a [`Sample`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SampleType {
    pub kind: NumberKind,
    pub bits: usize,
}

impl SampleType {
    pub fn of<T: Sample>() -> Self {
        let kind = match T::NUMBERS {
            Some(_) => NumberKind::Float,
            None if T::from_raw(u64::MAX) < T::zeroed() => NumberKind::Signed,
            None => NumberKind::Unsigned,
        };
        Self { kind, bits: 8 * size_of::<T>() }
    }
}

impl fmt::Display for SampleType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            NumberKind::Unsigned => "unsigned integers",
            NumberKind::Signed => "signed integers",
            NumberKind::Float => "floats",
        };
        write!(f, "{}-bit {kind}", self.bits)
    }
}

/// Evaluates `$work` with `$T` as the type that holds samples of `$stored.kind` and `$stored.bits`.
macro_rules! with_sample_type {
    ($stored:expr, $T:ident => $work:expr) => {
        with_sample_type!($stored, $T => $work,
            (Unsigned, 0..=8, u8), (Unsigned, 9..=16, u16), (Unsigned, 17..=32, u32),
            (Unsigned, _, u64),
            (Signed, 8, i8), (Signed, 16, i16), (Signed, 32, i32), (Signed, _, i64),
            (Float, 0..=32, f32), (Float, _, f64))
    };
    ($stored:expr, $T:ident => $work:expr, $(($kind:ident, $bits:pat, $sample:ty)),*) => {
        match ($stored.kind, $stored.bits) {
            $((NumberKind::$kind, $bits) => {
                type $T = $sample;
                $work
            })*
        }
    };
}

pub(super) use with_sample_type;
