//! The indices that have been built for a terrain's cells as they are now.

use std::any::Any;
use std::sync::{PoisonError, RwLock};

/// A map whose keys and values may be of any type, so that the terrain need not depend on the
/// searches that use them.
#[derive(Default)]
pub(crate) struct Indices(RwLock<Vec<Box<dyn Any + Send + Sync>>>);

impl Indices {
    /// A clone of the value of this type that is stored under `key`, if there is one.
    pub fn get<K: Any + PartialEq, T: Any + Clone>(&self, key: &K) -> Option<T> {
        let entries = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let mut entries = entries.iter().filter_map(|entry| entry.downcast_ref::<(K, T)>());
        entries.find(|entry| entry.0 == *key).map(|entry| entry.1.clone())
    }

    /// Stores `value`, in place of any of its type under the same key.
    pub fn insert<K: Any + PartialEq + Send + Sync, T: Any + Send + Sync>(&self, key: K, value: T) {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.downcast_ref::<(K, T)>().is_none_or(|entry| entry.0 != key));
        entries.push(Box::new((key, value)));
    }

    pub fn clear(&mut self) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }
}
