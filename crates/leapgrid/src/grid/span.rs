//! Horizontal runs of cells, and scans of a [`Mask`] along them, 64 cells at a time.

use std::ops::Range;

use super::mask::Mask;

/// The cells of one row from column `first` to column `last`, both included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub row: usize,
    pub first: usize,
    pub last: usize,
}

impl Span {
    /// Splits the span at multiples of `WIDTH` columns. Yields each piece's index (`column /
    /// WIDTH`) and its cells as bits.
    #[inline(always)]
    pub fn pieces<const WIDTH: usize>(self) -> impl Iterator<Item = (usize, u64)> {
        let all = u64::MAX >> (64 - WIDTH);
        let mut from_first = all << (self.first % WIDTH) & all;
        (self.first / WIDTH..self.last / WIDTH + 1).map(move |piece| {
            let beyond = (piece * WIDTH + WIDTH - 1).saturating_sub(self.last);
            (piece, std::mem::replace(&mut from_first, all) & all >> beyond)
        })
    }
}

impl Mask {
    pub(crate) fn insert_span(&mut self, span: Span) {
        let words = self.row_mut(span.row);
        span.pieces::<64>().for_each(|(word, bits)| words[word] |= bits);
    }

    /// Whether the set holds a cell of `span`, which must not be empty.
    #[inline(always)]
    pub(crate) fn any_in(&self, span: Span) -> bool {
        let words = self.row(span.row);
        let first = span.first / 64;
        let last = span.last / 64;
        let (head, tail) = (u64::MAX << (span.first % 64), u64::MAX >> (63 - span.last % 64));
        if first == last {
            return words[first] & head & tail != 0;
        }
        let ends = words[first] & head | words[last] & tail;
        ends != 0 || words[first + 1..last].iter().any(|&word| word != 0)
    }

    /// The first column of `span` that is in the set or, if `SET` is false, that is not in it.
    /// Returns `span.last + 1` if there is none.
    #[inline(always)]
    pub(crate) fn first_in<const SET: bool>(&self, span: Span) -> usize {
        let words = self.row(span.row);
        let mut col = span.first;
        while col <= span.last {
            let word = if SET { words[col / 64] } else { !words[col / 64] } >> (col % 64);
            if word != 0 {
                col += word.trailing_zeros() as usize;
                break;
            }
            col = (col | 63) + 1;
        }
        col.min(span.last + 1)
    }

    /// The last column of `span` that is in the set.
    #[inline(always)]
    pub(crate) fn last_in(&self, span: Span) -> Option<usize> {
        let words = self.row(span.row);
        let mut col = span.last;
        loop {
            let word = words[col / 64] << (63 - col % 64);
            if word != 0 {
                return Some(col - word.leading_zeros() as usize).filter(|&col| col >= span.first);
            }
            if col & !63 <= span.first {
                return None;
            }
            col = (col & !63) - 1;
        }
    }

    /// All cells of the set as runs, in reading order. Runs are split at multiples of 64 columns.
    pub(crate) fn short_runs(&self) -> impl Iterator<Item = Span> {
        self.short_runs_in(0..self.rows())
    }

    /// The [`short_runs`](Self::short_runs) in some of the rows.
    pub(crate) fn short_runs_in(&self, rows: Range<usize>) -> impl Iterator<Item = Span> {
        rows.flat_map(move |row| {
            let words = self.row(row).iter().enumerate().filter(|&(_, &word)| word != 0);
            words.flat_map(move |(x, _)| {
                self.runs_in(Span { row, first: 64 * x, last: 64 * x + 63 })
            })
        })
    }

    /// The maximal runs of the set's cells within `span`.
    #[inline(always)]
    pub(crate) fn runs_in(&self, mut span: Span) -> impl Iterator<Item = Span> {
        std::iter::from_fn(move || {
            let first = self.first_in::<true>(span);
            span.first = self.first_in::<false>(Span { first, ..span });
            (first <= span.last).then(|| Span { first, last: span.first - 1, ..span })
        })
    }
}
