//! What becomes of each core in a scenario, by the cells that it shares with the cores there.

use leapgrid::{Cores, Place, Regions, Watch, memory};

use crate::Result;

/// What becomes of a core in a scenario. Its number is its value in a raster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// It shares cells with one core, which shares cells with no other.
    Kept = 1,
    /// It shares cells with several cores.
    Split,
    /// It shares cells with one core, which holds cells of another too.
    Merged,
    /// It shares no cell with any core.
    Lost,
    /// A core of the scenario that shares no cell with any of the first map.
    New,
}

impl Fate {
    pub(crate) const ALL: [Self; 5] =
        [Self::Kept, Self::Split, Self::Merged, Self::Lost, Self::New];

    /// The word for it in a table.
    pub fn as_str(self) -> &'static str {
        ["kept", "split", "merged", "lost", "new"][self as usize - 1]
    }
}

/// The cores of a scenario beside those of the first map.
#[derive(Debug)]
pub(super) struct Comparison {
    pub name: String,
    /// The cells of its paint, if it is that.
    #[cfg_attr(not(feature = "pictures"), expect(dead_code, reason = "it is only drawn"))]
    pub painted: Place,
    pub before: Cores,
    pub after: Cores,
    /// The positions of each two cores that share cells, before and after, in order.
    overlaps: Vec<(usize, usize)>,
    /// Each core of the first map, and then each new one, by its position among its own.
    pub changes: Vec<(usize, Fate)>,
}

impl Comparison {
    pub fn new(
        name: String,
        painted: Place,
        before: &Cores,
        after: &Cores,
        watch: &Watch,
    ) -> Result<Self> {
        let overlaps = overlaps(before.regions(), after.regions(), watch)?;
        let mut predecessors = memory::zeroed::<usize>(after.count())?;
        overlaps.iter().for_each(|&(_, later)| predecessors[later] += 1);
        let mut comparison = Self {
            name,
            painted,
            before: before.clone(),
            after: after.clone(),
            overlaps,
            changes: Vec::new(),
        };
        let fate = |core| match comparison.overlaps_of(core) {
            [] => Fate::Lost,
            [(_, only)] if predecessors[*only] > 1 => Fate::Merged,
            [_] => Fate::Kept,
            _ => Fate::Split,
        };
        let old = (0..before.count()).map(|core| (core, fate(core)));
        let new = (0..after.count())
            .filter(|&core| predecessors[core] == 0)
            .map(|core| (core, Fate::New));
        comparison.changes = memory::collect(old.chain(new))?;
        Ok(comparison)
    }

    fn overlaps_of(&self, core: usize) -> &[(usize, usize)] {
        let from = &self.overlaps[self.overlaps.partition_point(|pair| pair.0 < core)..];
        &from[..from.partition_point(|pair| pair.0 == core)]
    }

    /// The position of a change's core on the first map, unless it is new.
    pub fn first_core(&self, change: usize) -> Option<usize> {
        (change < self.before.count()).then_some(change)
    }

    /// The positions of the scenario's cores that a change ends in.
    pub fn successors(&self, change: usize) -> impl Iterator<Item = usize> {
        let (core, fate) = self.changes[change];
        self.overlaps_of(change)
            .iter()
            .map(|pair| pair.1)
            .chain((fate == Fate::New).then_some(core))
    }

    /// Fills `out` with whole rows of each cell's [`Fate`], or 0. A cell that stays core has the
    /// fate of its core, and any other that was or will be core is lost or new.
    pub fn fill_rows(&self, first_row: usize, out: &mut [i32]) -> leapgrid::Result<()> {
        let mut after = memory::zeroed(out.len())?;
        self.before.regions().fill_rows(first_row, out)?;
        self.after.regions().fill_rows(first_row, &mut after)?;
        for (cell, after) in out.iter_mut().zip(after) {
            *cell = match (*cell, after) {
                (0, 0) => 0,
                (0, _) => Fate::New as i32,
                (_, 0) => Fate::Lost as i32,
                (label, _) => self.changes[label as usize - 1].1 as i32,
            };
        }
        Ok(())
    }
}

fn overlaps(before: &Regions, after: &Regions, watch: &Watch) -> Result<Vec<(usize, usize)>> {
    let mut first = memory::zeroed(before.cols())?;
    let mut second = memory::zeroed(before.cols())?;
    // Most runs of cells repeat the pair that their core last had.
    let mut latest = memory::zeroed::<i32>(before.count() + 1)?;
    let mut pairs = Vec::new();
    for row in 0..before.rows() {
        watch.count(0)?;
        before.fill_rows(row, &mut first)?;
        after.fill_rows(row, &mut second)?;
        for (&old, &new) in first.iter().zip(&second).filter(|&(&old, &new)| old > 0 && new > 0) {
            if std::mem::replace(&mut latest[old as usize], new) != new {
                memory::push(&mut pairs, (old as usize - 1, new as usize - 1))?;
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}
