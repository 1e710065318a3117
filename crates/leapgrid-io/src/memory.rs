//! Allocations whose size a file decides. They fail with an error instead of aborting.

use bytemuck::Zeroable;

use crate::{Error, Result};

/// `len` zeros, in pages that the system commits only when they are written.
pub(crate) fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| exhausted::<T>(len))
}

/// Makes room for `more` items.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    // Near the limit, doubling fails where a smaller step still fits.
    let step = more.max(items.len() / 16);
    items
        .try_reserve(more)
        .or_else(|_| items.try_reserve_exact(step))
        .map_err(|_| exhausted::<T>(step))
}

/// Sets the length of `items`, filling with zeros.
pub(crate) fn resize<T: Zeroable + Clone>(items: &mut Vec<T>, len: usize) -> Result<()> {
    reserve(items, len.saturating_sub(items.len()))?;
    items.resize(len, T::zeroed());
    Ok(())
}

#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    if items.len() == items.capacity() {
        reserve(items, 1)?;
    }
    items.push(item);
    Ok(())
}

fn exhausted<T>(len: usize) -> Error {
    let megabytes = len.saturating_mul(size_of::<T>()).div_ceil(1_000_000);
    let message = format!("out of memory: could not get {megabytes} MB more");
    std::io::Error::new(std::io::ErrorKind::OutOfMemory, message).into()
}
