//! The one error type of this crate.

use std::{fmt, io};

use crate::wording::{Dialect, Setting, Wording, printable};

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read or write a file. [`Error::io_kind`] says more.
    Io,
    /// A file's content is faulty.
    Syntax,
    /// A file may be sound, but uses something that leapgrid does not read or write.
    Unsupported,
    /// An option, place or length is malformed, missing, or does not suit the map.
    Invalid,
    /// A place lies outside the map.
    OffMap,
    /// The system refused an allocation, to the engine or to a reader.
    OutOfMemory,
    /// The engine refused. [`Error::engine`] says more.
    Engine,
}

/// A fault, with its file, line and column where they are known.
///
/// It prints as `maze.txt: line 3, column 7: unknown symbol '?'`. Control characters from a
/// file or its name are escaped.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: Wording,
    /// The option at fault, by which a job finds the line to name.
    setting: Option<Setting>,
    file: Option<String>,
    /// The file that was not found, which need not be the one at fault.
    missing: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    io_kind: Option<io::ErrorKind>,
    engine: Option<leapgrid::Error>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Wording>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            setting: None,
            file: None,
            missing: None,
            line: None,
            column: None,
            io_kind: None,
            engine: None,
        }))
    }

    /// A fault in a file's text, at a line and column counted from 1.
    pub(crate) fn syntax(line: usize, column: usize, message: impl Into<Wording>) -> Self {
        Self::malformed(message).at(line, column)
    }

    /// A fault in a file's content that has no place in its text.
    pub(crate) fn malformed(message: impl Into<Wording>) -> Self {
        Self::new(ErrorKind::Syntax, message)
    }

    pub(crate) fn unsupported(message: impl Into<Wording>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn invalid(message: impl Into<Wording>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Says which setting is at fault.
    pub(crate) fn about(mut self, setting: Setting) -> Self {
        let message = &self.0.message;
        self.0.message = Wording::of(|say| format!("{}: {}", say.label(setting), message.get(say)));
        self.due_to(setting)
    }

    /// Records which setting is at fault, unless one is known, and leaves the message as it is.
    pub(crate) fn due_to(mut self, setting: Setting) -> Self {
        self.0.setting.get_or_insert(setting);
        self
    }

    pub(crate) fn setting(&self) -> Option<Setting> {
        self.0.setting
    }

    /// Puts `prefix` before all that the error says. Its file and position become part of the
    /// message, which leaves room for those of a job that led to it.
    pub(crate) fn prefixed(mut self, prefix: &dyn Fn(Dialect) -> String) -> Self {
        self.0.message = Wording::of(|say| prefix(say) + &self.spelled(say));
        self.0.file = None;
        self.0.line = None;
        self.0.column = None;
        self
    }

    /// Adds a hint after the message.
    pub(crate) fn noted(mut self, hint: &str) -> Self {
        self.0.message = Wording::of(|say| format!("{}; {hint}", self.0.message.get(say)));
        self
    }

    pub(crate) fn at(mut self, line: usize, column: usize) -> Self {
        self.0.column = Some(column);
        self.on_line(line)
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the file at fault, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| name.to_string());
        self.looking_for(name)
    }

    /// Records which file was not found, if that is the fault and none is recorded.
    pub(crate) fn looking_for(mut self, name: impl fmt::Display) -> Self {
        if self.0.io_kind == Some(io::ErrorKind::NotFound) {
            self.0.missing.get_or_insert_with(|| name.to_string());
        }
        self
    }

    /// The path of the file that was not found, such as a level's tileset, if that is the fault.
    pub fn missing_file(&self) -> Option<&str> {
        self.0.missing.as_deref()
    }

    /// The key of the option at fault, such as `gap_width`, if one is known to be.
    pub fn option(&self) -> Option<&'static str> {
        self.0.setting.map(|setting| setting.0)
    }

    /// What sort of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without the file, line and column.
    pub fn message(&self) -> &str {
        self.0.message.get(Dialect::Command)
    }

    /// The error as it prints, but with a front end's own names for the settings.
    pub fn spelled(&self, dialect: Dialect) -> String {
        let file = self.file().map_or(String::new(), |file| format!("{}: ", printable(file)));
        let position = match (self.line(), self.column()) {
            (Some(line), Some(column)) => format!("line {line}, column {column}: "),
            (Some(line), None) => format!("line {line}: "),
            (None, _) => String::new(),
        };
        file + &position + self.0.message.get(dialect)
    }

    /// The name of the file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The column at fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// The system's reason, if the error came from there.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    /// The engine's reason, if the error came from there.
    pub fn engine(&self) -> Option<&leapgrid::Error> {
        self.0.engine.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(Dialect::Command))
    }
}

impl std::error::Error for Error {}

impl From<leapgrid::Error> for Error {
    fn from(cause: leapgrid::Error) -> Self {
        let kind = match cause {
            leapgrid::Error::OutOfMemory { .. } => ErrorKind::OutOfMemory,
            _ => ErrorKind::Engine,
        };
        let mut error = Self::new(kind, cause.to_string());
        error.0.io_kind = (kind == ErrorKind::OutOfMemory).then_some(io::ErrorKind::OutOfMemory);
        error.0.engine = Some(cause);
        error
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        // One of our own errors is wrapped in an `io::Error` to pass through `Read` or `Write`.
        let cause = match cause.downcast::<Error>() {
            Ok(ours) => return ours,
            Err(cause) => cause,
        };
        let text = cause.to_string();
        let plain = text.split_once(" (os error").map_or(text.as_str(), |(plain, _)| plain);
        let kind = match cause.kind() {
            io::ErrorKind::OutOfMemory => ErrorKind::OutOfMemory,
            _ => ErrorKind::Io,
        };
        let mut error = Self::new(kind, plain);
        error.0.io_kind = Some(cause.kind());
        error
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        io::Error::new(error.io_kind().unwrap_or(io::ErrorKind::Other), error)
    }
}
