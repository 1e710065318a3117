//! A bounding volume hierarchy for each patch (a connected piece of ground), over the horizontal
//! runs of its cells.
//!
//! The closest-pair search descends two of these trees at once. They are built by median splits in
//! O(n log n) time, and all share two flat arrays.

use crate::geometry::{Bounded, Run, split_in_half};
use crate::grid::{Cell, Mask, Rect, Span};
use crate::moves::Regions;
use crate::{Result, Watch, memory, parallel};

/// Runs handled between two cancellation checks.
const RUNS_AT_A_TIME: usize = 1 << 12;
/// The cells in a band of rows, whose runs one thread finds. The tests have far smaller bands.
const BAND_CELLS: usize = if cfg!(test) { 1 << 9 } else { 1 << 20 };
/// Trees of this many runs in all are shared among threads. The tests share far fewer.
const RUNS_TO_SHARE: usize = if cfg!(test) { 1 << 6 } else { 1 << 17 };

/// Which patch each cell of ground belongs to.
#[derive(Clone, Copy)]
pub(super) struct Labels<'a> {
    pub regions: &'a Regions,
    /// Whether each label is a whole 8-connected component of the ground, so that a run never has
    /// two labels. That need not hold for cores, which may touch or lie in pieces.
    pub are_whole: bool,
}

impl Labels<'_> {
    /// Splits a run of ground into runs of one label each.
    #[inline(always)]
    pub fn split(self, mut rest: Span) -> impl Iterator<Item = (Span, usize)> {
        std::iter::from_fn(move || {
            let at = |col| self.regions.label(Cell::new(rest.row, col)).unwrap_or_default();
            let label = (rest.first <= rest.last).then(|| at(rest.first))?;
            let last = match self.are_whole {
                true => rest.last,
                false => {
                    (rest.first..rest.last).find(|&col| at(col + 1) != label).unwrap_or(rest.last)
                }
            };
            let run = Span { last, ..rest };
            rest.first = last + 1;
            Some((run, label))
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct PatchTrees {
    /// Sorted by patch. Within a patch, every subtree's runs are contiguous.
    runs: Vec<Run>,
    /// The bounding box of each subtree of two or more runs, at the index where its second half
    /// begins.
    boxes: Vec<Rect>,
    /// Where the runs of each label end.
    ends: Vec<usize>,
}

/// A node of a patch's tree: a range of runs or, below the leaves, a piece of one run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subtree {
    pub bounds: Rect,
    start: usize,
    len: usize,
}

impl Subtree {
    /// Whether it fills its bounding box, which is so for one run or a piece of one.
    #[inline(always)]
    pub fn is_solid(&self) -> bool {
        self.len == 1
    }

    /// Its height plus its width, counted so that one cell has size 0.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.bounds.bottom - self.bounds.top + self.bounds.right - self.bounds.left
    }
}

impl PatchTrees {
    /// Builds the trees over `cells`, which must be ground and include a cell of every patch.
    pub fn new(cells: &Mask, labels: Labels, watch: &Watch) -> Result<Self> {
        let bands = runs_by_band(cells, labels, watch)?;
        let mut ends = memory::zeroed::<usize>(labels.regions.count() + 1)?;
        bands.iter().flatten().for_each(|run| ends[run.label as usize] += 1);
        // Counting sort. Turn the counts into start offsets, which placing the runs advances to end
        // offsets.
        let count = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut runs = memory::zeroed::<Run>(count)?;
        for band in bands {
            watch.check()?;
            for run in band {
                let end = &mut ends[run.label as usize];
                runs[*end] = run;
                *end += 1;
            }
        }

        let mut boxes = memory::zeroed(runs.len())?;
        build_all(&mut runs, &mut boxes, &ends, watch)?;
        Ok(Self { runs, boxes, ends })
    }

    /// The root of a patch's tree.
    #[inline(always)]
    pub fn of(&self, label: u32) -> Subtree {
        let (start, end) = (self.ends[label as usize - 1], self.ends[label as usize]);
        self.part(start, end - start)
    }

    /// The two children of a subtree, which must have at least two cells.
    #[inline(always)]
    pub fn halves(&self, part: Subtree) -> [Subtree; 2] {
        let Subtree { bounds, start, len } = part;
        if part.is_solid() {
            let middle = bounds.left.midpoint(bounds.right);
            return [Rect { right: middle, ..bounds }, Rect { left: middle + 1, ..bounds }]
                .map(|bounds| Subtree { bounds, ..part });
        }
        [self.part(start, len / 2), self.part(start + len / 2, len - len / 2)]
    }

    #[inline(always)]
    fn part(&self, start: usize, len: usize) -> Subtree {
        let bounds = if len == 1 { self.runs[start].bounds() } else { self.boxes[start + len / 2] };
        Subtree { bounds, start, len }
    }
}

/// The labelled runs of `cells` in reading order, as one list for each band of rows.
fn runs_by_band(cells: &Mask, labels: Labels, watch: &Watch) -> Result<Vec<Vec<Run>>> {
    let height = BAND_CELLS.div_ceil(cells.cols());
    let mut bands = memory::collect((0..cells.rows().div_ceil(height)).map(|_| Vec::new()))?;
    let fill = |band: usize, runs: &mut Vec<Run>| {
        let rows = band * height..cells.rows().min((band + 1) * height);
        for (span, label) in cells.short_runs_in(rows).flat_map(|run| labels.split(run)) {
            memory::push(runs, Run::new(span, label))?;
        }
        watch.check()
    };
    match &mut bands[..] {
        [only] => fill(0, only)?,
        all => parallel::for_each(all, fill)?,
    }
    Ok(bands)
}

/// Builds the trees of consecutive patches. `ends` has where the first begins, and where each ends.
fn build_all(runs: &mut [Run], boxes: &mut [Rect], ends: &[usize], watch: &Watch) -> Result<()> {
    if runs.len() >= RUNS_TO_SHARE && ends.len() > 2 {
        let middle = ends.len() / 2;
        let runs = runs.split_at_mut(ends[middle] - ends[0]);
        let boxes = boxes.split_at_mut(runs.0.len());
        let (first, second) = rayon::join(
            || build_all(runs.0, boxes.0, &ends[..=middle], watch),
            || build_all(runs.1, boxes.1, &ends[middle..], watch),
        );
        return first.and(second);
    }
    for (nth, patch) in ends.windows(2).enumerate() {
        if nth.is_multiple_of(RUNS_AT_A_TIME / 16) {
            watch.check()?;
        }
        let own = patch[0] - ends[0]..patch[1] - ends[0];
        build(&mut runs[own.clone()], &mut boxes[own], watch)?;
    }
    Ok(())
}

fn build(runs: &mut [Run], boxes: &mut [Rect], watch: &Watch) -> Result<()> {
    if runs.len() < 2 {
        return Ok(());
    }
    if runs.len() >= RUNS_AT_A_TIME / 16 {
        watch.check()?;
    }
    let middle = runs.len() / 2;
    boxes[middle] = split_in_half(runs);
    build(&mut runs[..middle], &mut boxes[..middle], watch)?;
    build(&mut runs[middle..], &mut boxes[middle..], watch)
}
