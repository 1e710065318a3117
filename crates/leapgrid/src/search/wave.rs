//! The state of one breadth-first search, kept between searches so that a short one costs only
//! what it visits.

use crate::kernel::{self, Sink, jumps};
use crate::tiles::{Layout, Tile};
use crate::{Mask, Result, memory};

/// A log of this many tiles is always kept, and stays in cache.
const SHORT_LOG: usize = 1 << 12;

#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
struct Slot {
    /// The ground that is not yet reached.
    open: u64,
    /// `open` as it was when this level began.
    was_open: u64,
}

/// Whether a search must be able to trace its way back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum History {
    Keep,
    Forget,
}

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub blind: kernel::Scratch,
    pub jumps: Option<jumps::Scratch>,
}

#[derive(Debug)]
pub(crate) struct Wave {
    layout: Layout,
    slots: Vec<Slot>,
    /// The tiles that have gained cells in this level.
    gained: Vec<u32>,
    /// The cells reached, level after level. It ends with the frontier.
    log: Vec<Tile>,
    frontier_start: usize,
    /// With [`History::Keep`], where each level before the frontier starts.
    level_starts: Vec<usize>,
    history: History,
    /// Whether the log holds every reached cell, so that it can undo the search.
    log_is_whole: bool,
    /// The moves from the start to the frontier.
    pub depth: usize,
    scratch: Scratch,
}

/// Collects the next level.
pub(crate) struct Gains<'a> {
    slots: &'a mut [Slot],
    tiles: &'a mut [u32],
    count: usize,
}

impl Sink for Gains<'_> {
    #[inline(always)]
    fn wanted(&self, index: usize) -> u64 {
        self.slots[index].open
    }

    /// Has no branch on the data, as none could be predicted.
    #[inline(always)]
    fn offer(&mut self, index: usize, bits: u64) {
        let slot = &mut self.slots[index];
        let first_gain = (slot.open == slot.was_open) & (slot.open & bits != 0);
        slot.open &= !bits;
        self.tiles[self.count] = index as u32;
        self.count += usize::from(first_gain);
    }
}

impl Wave {
    pub fn new(ground: &Mask) -> Result<Self> {
        let layout = Layout::of(ground);
        Ok(Self {
            layout,
            slots: memory::zeroed(layout.len())?,
            gained: memory::zeroed(layout.len())?,
            log: Vec::new(),
            frontier_start: 0,
            level_starts: Vec::new(),
            history: History::Forget,
            log_is_whole: false,
            depth: 0,
            scratch: Scratch::default(),
        })
    }

    /// Makes all ground unreached again.
    pub fn reset(&mut self, ground: &Mask, history: History) {
        let slots = &mut self.slots[..];
        if self.log_is_whole {
            for tile in &self.log {
                let open = slots[tile.index].open | tile.bits;
                slots[tile.index] = Slot { open, was_open: open };
            }
        } else {
            self.layout.split(ground, |Tile { index, bits }| {
                // Empty tiles stay unwritten, so that open sea takes no memory.
                if bits != 0 {
                    slots[index] = Slot { open: bits, was_open: bits };
                }
            });
        }
        self.log.clear();
        self.level_starts.clear();
        (self.frontier_start, self.history, self.log_is_whole) = (0, history, true);
    }

    /// Makes the unreached ground among `tiles` the frontier, at depth 0.
    #[inline(always)]
    pub fn seed(&mut self, tiles: &[Tile]) -> Result<()> {
        self.advance(|_, _, gains| {
            tiles.iter().for_each(|tile| gains.offer(tile.index, tile.bits));
            Ok(())
        })?;
        self.level_starts.clear();
        self.depth = 0;
        Ok(())
    }

    /// Replaces the frontier by the unreached ground that `spread` offers from it.
    #[inline(always)]
    pub fn advance(
        &mut self,
        spread: impl FnOnce(&[Tile], &mut Scratch, &mut Gains) -> Result<()>,
    ) -> Result<()> {
        let mut gains = Gains { slots: &mut self.slots, tiles: &mut self.gained, count: 0 };
        spread(&self.log[self.frontier_start..], &mut self.scratch, &mut gains)?;
        let count = gains.count;

        if self.history == History::Keep {
            memory::push(&mut self.level_starts, self.frontier_start)?;
        } else if self.log.len() > SHORT_LOG && (!self.log_is_whole || self.is_long()) {
            self.log.clear();
            self.log_is_whole = false;
        }
        self.frontier_start = self.log.len();
        self.depth += 1;
        memory::reserve(&mut self.log, count)?;
        let slots = &mut self.slots[..];
        self.log.extend(self.gained[..count].iter().map(|&index| {
            let slot = &mut slots[index as usize];
            let bits = std::mem::replace(&mut slot.was_open, slot.open) ^ slot.open;
            Tile { index: index as usize, bits }
        }));
        Ok(())
    }

    /// Whether loading the ground afresh is cheap beside the search so far.
    fn is_long(&self) -> bool {
        self.log.len() > SHORT_LOG + self.slots.len() / 4
    }

    /// Gives back the memory of a long log.
    pub fn shrink(&mut self) {
        if self.log.len() > 64 * SHORT_LOG && self.is_long() {
            (self.log, self.level_starts, self.log_is_whole) = (Vec::new(), Vec::new(), false);
        }
    }

    #[inline(always)]
    pub fn frontier(&self) -> &[Tile] {
        &self.log[self.frontier_start..]
    }

    /// The cells at a depth short of the frontier. Needs [`History::Keep`].
    pub fn level(&self, depth: usize) -> &[Tile] {
        let end = self.level_starts.get(depth + 1).unwrap_or(&self.frontier_start);
        &self.log[self.level_starts[depth]..*end]
    }

    /// A tile's unreached ground.
    #[inline(always)]
    pub fn open(&self, index: usize) -> u64 {
        self.slots[index].open
    }

    /// The cells of `tile`, which must be ground, that this wave has reached.
    #[inline(always)]
    pub fn reached(&self, tile: Tile) -> Tile {
        Tile { bits: tile.bits & !self.open(tile.index), ..tile }
    }
}
