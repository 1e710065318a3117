//! A set of small integers, as the queue of a label-correcting search.
//!
//! It is drained in passes that ascend and descend in turn, as in Yen's improvement of the
//! Bellman-Ford algorithm, so a path that keeps to one direction is followed in a single pass.

use crate::{Result, memory};

pub(super) struct Worklist {
    /// One bit for each possible item.
    words: Vec<u64>,
    len: usize,
    /// No item is outside these two words.
    first: usize,
    last: usize,
    /// The word that the pass in hand has come to, and whether it ascends.
    pass: Option<(usize, bool)>,
}

impl Worklist {
    /// An empty set, for items below `bound`.
    pub fn new(bound: usize) -> Result<Self> {
        let words = memory::zeroed(bound.div_ceil(64))?;
        Ok(Self { words, len: 0, first: usize::MAX, last: 0, pass: None })
    }

    #[inline(always)]
    pub fn insert(&mut self, item: usize) {
        self.insert_if(true, item);
    }

    /// Adds `item` if `is_wanted`, without a branch.
    #[inline(always)]
    pub fn insert_if(&mut self, is_wanted: bool, item: usize) {
        let word = &mut self.words[item / 64];
        let new = u64::from(is_wanted) << (item % 64) & !*word;
        *word |= new;
        self.len += usize::from(new != 0);
        self.first = self.first.min(item / 64);
        self.last = self.last.max(item / 64);
    }

    /// Removes the next item. Once that was `None`, the next pass ascends from the least.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        if self.len == 0 {
            self.first = usize::MAX;
            self.last = 0;
            self.pass = None;
            return None;
        }
        let (mut at, mut ascends) = self.pass.unwrap_or((self.first, true));
        while self.words[at] == 0 {
            ascends ^= at == if ascends { self.last } else { self.first };
            at = if ascends { at + 1 } else { at - 1 };
        }
        self.pass = Some((at, ascends));
        let bit = if ascends { self.words[at].trailing_zeros() } else { self.words[at].ilog2() };
        self.words[at] ^= 1 << bit;
        self.len -= 1;
        Some(at * 64 + bit as usize)
    }
}
