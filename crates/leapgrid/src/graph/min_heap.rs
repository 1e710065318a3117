//! A binary min-heap whose growth returns an error instead of aborting.
//!
//! A key and an item are packed into one `u128`, so that a comparison is an integer comparison.
//! There is no decrease-key: callers push again, and skip stale entries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::marker::PhantomData;

use super::weight::Weight;
use crate::{Result, memory};

/// A priority queue of integer items. The least key comes first, and among equal keys the least
/// item.
pub(crate) struct MinHeap<K = f64>(BinaryHeap<Reverse<u128>>, PhantomData<K>);

impl<K> Default for MinHeap<K> {
    fn default() -> Self {
        Self(BinaryHeap::new(), PhantomData)
    }
}

impl<K: Weight> MinHeap<K> {
    #[inline(always)]
    pub fn push(&mut self, key: K, item: u64) -> Result<()> {
        if self.0.len() == self.0.capacity() {
            self.grow()?;
        }
        self.0.push(Reverse(u128::from(key.to_key()) << 64 | u128::from(item)));
        Ok(())
    }

    /// Removes the first item and returns it with its key, unless the key exceeds `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: K) -> Option<(K, u64)> {
        let Reverse(entry) = *self.0.peek()?;
        let key = K::from_key((entry >> 64) as u64);
        (key <= limit).then(|| {
            self.0.pop();
            (key, entry as u64)
        })
    }

    /// The first item's key, or infinity if there is none.
    #[inline(always)]
    pub fn least_key(&self) -> K {
        self.0.peek().map_or(K::INFINITE, |Reverse(entry)| K::from_key((entry >> 64) as u64))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let mut entries = std::mem::take(&mut self.0).into_vec();
        let grown = memory::reserve(&mut entries, 1);
        self.0 = entries.into();
        grown
    }
}
