//! Unpacks a decompressed row into one band's samples, and reverses its predictor.
//!
//! Horizontal differencing (TIFF 6.0, section 14) is reversed by a wrapping prefix sum of the
//! samples. The floating-point predictor (Adobe's TIFF Technical Note 3) is reversed by a prefix
//! sum of the bytes, which are then regrouped into samples. The row must be a whole row of its
//! chunk. Both take time linear in its length.

use super::layout::{Layout, Predictor};
use crate::formats::image::packed_sample;
use crate::formats::sample::Sample;
use crate::formats::sample_type::NumberKind;

/// Fills `values` from the start of `row`, which is used as scratch.
pub(super) fn unpack<T: Sample>(layout: &Layout, row: &mut [u8], values: &mut [T]) {
    let &Layout { stride, lane, bits, .. } = layout;
    let indices = (lane..).step_by(stride);
    if layout.predictor == Predictor::FloatBytes {
        unpack_float_bytes(layout, row, values);
    } else if bits == 8 * size_of::<T>() {
        unpack_whole(layout, row, values);
    } else if (bits, stride) == (1, 1) {
        for (eight, byte) in values.chunks_mut(8).zip(row) {
            (0..8)
                .rev()
                .zip(eight)
                .for_each(|(bit, v)| *v = T::from_raw((*byte >> bit & 1).into()));
        }
    } else {
        // Half floats follow the byte order; odd widths are always packed from the high bit.
        if bits == 16 && !layout.is_big_endian {
            row.chunks_exact_mut(2).for_each(<[u8]>::reverse);
        }
        indices.zip(&mut *values).for_each(|(i, v)| *v = T::from_raw(packed_sample(row, i, bits)));
    }
    if layout.predictor == Predictor::Samples {
        let mut sum = 0_u64;
        for value in &mut *values {
            sum = sum.wrapping_add(value.to_raw());
            *value = T::from_raw(sum);
        }
    }
    if (layout.kind, bits) == (NumberKind::Float, 16) {
        for value in values {
            *value = T::from_raw(widen_half(value.to_raw() as u16).to_bits().into());
        }
    }
}

fn unpack_whole<T: Sample>(layout: &Layout, row: &[u8], values: &mut [T]) {
    let size = size_of::<T>();
    if layout.stride == 1 {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(values);
        bytes.copy_from_slice(&row[..bytes.len()]);
    } else {
        for (value, pixel) in values.iter_mut().zip(row.chunks_exact(layout.stride * size)) {
            *value = bytemuck::pod_read_unaligned(&pixel[layout.lane * size..][..size]);
        }
    }
    if size > 1 && layout.is_big_endian != cfg!(target_endian = "big") {
        values.iter_mut().for_each(|value| bytemuck::bytes_of_mut(value).reverse());
    }
}

fn unpack_float_bytes<T: Sample>(layout: &Layout, row: &mut [u8], values: &mut [T]) {
    for index in layout.stride..row.len() {
        row[index] = row[index].wrapping_add(row[index - layout.stride]);
    }
    values.fill(T::zeroed());
    // The most significant bytes come first, whatever the file's byte order.
    for bytes in row.chunks_exact(layout.chunk_cols * layout.stride) {
        for (value, &byte) in
            values.iter_mut().zip(bytes[layout.lane..].iter().step_by(layout.stride))
        {
            *value = T::from_raw(value.to_raw() << 8 | u64::from(byte));
        }
    }
}

/// Converts an IEEE 754 half-precision float.
fn widen_half(half: u16) -> f32 {
    let exponent = half >> 10 & 31;
    let fraction = half & 1023;
    let power = |exponent: u16| f32::from_bits(u32::from(exponent + 127 - 25) << 23);
    let magnitude = match (exponent, fraction) {
        (0, _) => f32::from(fraction) * power(1),
        (31, 0) => f32::INFINITY,
        (31, _) => f32::NAN,
        _ => f32::from(fraction + 1024) * power(exponent),
    };
    if half >> 15 == 1 { -magnitude } else { magnitude }
}
