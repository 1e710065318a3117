//! Warnings, and the counting of those that repeat.

use std::collections::HashMap;
use std::fmt;

use crate::wording::{Dialect, Wording, count, printable};

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The legend makes no cell ground.
    NoGround,
    /// A text grid has a marker that no option names.
    UnusedMarker,
    /// A `value:` place, a core or a candidate holds no cell.
    EmptyPlace,
    /// An image has many pixels that are neither light nor dark.
    MidGreys,
    /// Part of a file was taken for a title, labels or margin, or may be one.
    Layout,
    /// A raster has too many different values to count exactly.
    InexactCounts,
    /// A range is too short to cross any gap, or falls just short of a move that was likely meant.
    ShortRange,
    /// An output cannot hold the map's georeferencing as it is.
    Georeferencing,
    /// A length has no unit, but looks like metres.
    MissingUnit,
    /// A setting has no effect here.
    NoEffect,
    /// No cell of a start or goal is ground.
    BlockedEnd,
    /// An output leaves out what its reader will expect.
    Incomplete,
    /// Values of a map have no cost, and so are gap.
    NoCost,
    /// A file holds, or has beside it, something that bears on its cells but is not used.
    Unused,
    /// A value looks like nodata, but the file does not say that it is.
    Nodata,
    /// Lengths on the map are not those on the ground, or its edges meet there.
    Distortion,
    /// Links between patches or cores cross nodata.
    CrossesNodata,
    /// Two cores hold the same cells.
    Overlap,
    /// A number in a CSV grid looks like a tile editor's flipped tile.
    FlippedTile,
    /// An object was given a role that no option names it for.
    Assumed,
    /// Points are converted between datums by a shift that is approximate or not known.
    DatumShift,
    /// The tiles of a mosaic are read in a type in which some of their values print otherwise.
    MixedTypes,
    /// A raster loses detail or cells when it is brought onto the map's grid.
    Resampled,
    /// An option gives a simpler answer than the one that was likely meant.
    Misleading,
    /// The work will take long.
    Slow,
}

/// Something that the user should hear of, but that does not stop the work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: Wording,
    /// How many bytes at the start of the message only say which file it is about.
    prefix_len: usize,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, message: impl Into<Wording>) -> Self {
        Self { kind, message: message.into(), prefix_len: 0 }
    }

    /// The warning with the name of the file that it is about before it.
    #[must_use]
    pub fn in_file(&self, name: impl fmt::Display) -> Self {
        let prefix = printable(&format!("{name}: ")).into_owned();
        Self {
            kind: self.kind,
            message: Wording::of(|say| prefix.clone() + self.spelled(say)),
            prefix_len: self.prefix_len + prefix.len(),
        }
    }

    /// What the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// Its words, without its numbers and the name of its file.
    fn words(&self) -> String {
        let message = &self.spelled(Dialect::Command)[self.prefix_len..];
        message.chars().filter(|c| c.is_alphabetic()).collect()
    }

    /// Whether the two differ only in what they count. Lists of values are no counts.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let counts = matches!(
            self.kind,
            WarningKind::CrossesNodata | WarningKind::Misleading | WarningKind::Overlap
        );
        self == other || counts && self.words() == other.words()
    }

    /// The warning as it prints, but with a front end's own names for the settings.
    pub fn spelled(&self, dialect: Dialect) -> &str {
        self.message.get(dialect)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.spelled(Dialect::Command))
    }
}

/// Lets through the first few of like warnings, and counts the rest. Warnings are alike if they
/// differ only in their numbers and in the file that they are about.
#[derive(Debug, Default)]
pub struct WarningLimit {
    /// By their words without the numbers.
    counts: HashMap<String, usize>,
    /// The words and the whole of the first warning of each sort that was held back.
    held: Vec<(String, Warning)>,
}

impl WarningLimit {
    const SHOWN: usize = 5;

    /// Counts `warning`, and says whether to show it.
    pub fn admits(&mut self, warning: &Warning) -> bool {
        let words = warning.words();
        let seen = self.counts.entry(words.clone()).or_default();
        *seen += 1;
        if *seen == Self::SHOWN + 1 {
            self.held.push((words, warning.clone()));
        }
        *seen <= Self::SHOWN
    }

    /// One warning for each sort that was held back, which says how many there were.
    pub fn summary(&self) -> Vec<Warning> {
        let summarise = |(words, first): &(String, Warning)| match self.counts[words] - Self::SHOWN
        {
            1 => first.clone(),
            held => {
                let more = count(held - 1, "more warning");
                let message =
                    Wording::of(|say| format!("{} (and {more} like it)", first.spelled(say)));
                Warning::new(first.kind, message)
            }
        };
        self.held.iter().map(summarise).collect()
    }
}
