//! Readers for two contest problems: "Magical Protection" ([`Mazes`]) and "Do or Do Not, There is
//! no Try" ([`Swamp`]).
//!
//! Both yield what they have read before they report a fault, so that earlier answers still count.

mod lines;
mod maze;
mod swamp;
mod tokens;

pub use maze::{Maze, Mazes};
pub use swamp::{Swamp, SwampQueries, SwampQuery};

/// How to read a contest input. The default takes it however it was pasted or saved.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ContestOptions {
    strict: bool,
    interactive: bool,
}

impl ContestOptions {
    /// Makes a fault of anything outside the contest's exact format and limits.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// For a person at a terminal: reads no further than is needed, and stops at the input's
    /// terminator instead of waiting for the end of the stream.
    pub fn interactive(self, interactive: bool) -> Self {
        Self { interactive, ..self }
    }
}

/// A symbol as a message shows it.
fn quoted(symbol: char) -> String {
    match symbol {
        char::REPLACEMENT_CHARACTER => "(bytes that are not text)".into(),
        ' '..='~' => format!("'{symbol}'"),
        _ => format!("'{}' (U+{:04X})", symbol.escape_debug(), u32::from(symbol)),
    }
}
