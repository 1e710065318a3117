//! What is declared of an option: its key, help and default, and how it goes with others.

use super::value::Value;
use crate::wording::Setting;

/// What one value of an option is, as far as a front end needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// On or off.
    Flag,
    /// A whole number.
    Count,
    /// Any number.
    Number,
    /// Cells as a number, or a string with a unit.
    Length,
    /// Cells as a whole number, or a string with a unit.
    Area,
    /// A whole number, or two in a string with a comma between them.
    Size,
    /// A string or a number in a notation of its own, such as the values of a raster.
    Notation,
    /// Any string.
    Text,
    /// One of these strings.
    Choice(&'static [&'static str]),
    /// A place.
    Place,
    /// A place, perhaps with a radius.
    Guard,
    /// A place to be split into cores, or from a program numbered cores.
    Habitat,
    /// A file to read.
    Input,
    /// A file of pairs of cells, or from a program the pairs.
    Queries,
    /// A file to write.
    Output,
    /// From a program, an array of numbers.
    Reals,
}

impl ValueKind {
    /// Whether a job may write it as a string.
    pub(crate) fn takes_text(self) -> bool {
        !matches!(self, Self::Flag | Self::Count | Self::Number | Self::Reals)
    }

    /// Whether a job may write it as a number.
    pub(crate) fn takes_number(self) -> bool {
        use ValueKind::{Area, Count, Length, Notation, Number, Size};
        matches!(self, Count | Number | Length | Area | Size | Notation)
    }

    /// Whether `value` has a type that it can be read from.
    pub(crate) fn takes(self, value: &Value) -> bool {
        match value {
            Value::Word(_) => true,
            Value::Text(_) => self.takes_text(),
            Value::Number(_) => self.takes_number(),
            Value::Bool(_) => self == Self::Flag,
            Value::List(items) => self == Self::Guard && items.len() == 2,
            Value::Cells(_) => self == Self::Length,
            Value::Place(_) => matches!(self, Self::Place | Self::Guard | Self::Habitat),
            Value::Habitat(_) => self == Self::Habitat,
            Value::Pairs(_) => self == Self::Queries,
            Value::Reals(_) => self == Self::Reals,
        }
    }

    /// What a message about a wrong type asks for.
    pub(crate) fn wanted(self) -> &'static str {
        match self {
            Self::Flag => "true or false",
            Self::Count => "a whole number",
            Self::Number => "a number",
            Self::Length => "a number of cells, or a string such as \"250m\"",
            Self::Area => "a number of cells, or a string such as \"5ha\"",
            Self::Size => "a whole number, or a string such as \"2,1\"",
            Self::Notation => "a string or a number",
            Self::Text | Self::Choice(_) => "a string",
            Self::Place | Self::Guard | Self::Habitat => "a place as a string, such as \"3,4\"",
            Self::Input | Self::Queries | Self::Output => "a file's name as a string",
            Self::Reals => "an array of numbers",
        }
    }
}

/// How many values an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    /// At most one.
    No,
    /// Any number.
    Singly,
    /// Any number of pairs.
    InPairs,
}

/// Who can give an option. Each member includes those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// The command, as a flag.
    Command,
    /// A job, as a key.
    Job,
    /// A program, which can pass arrays.
    Program,
}

/// One option of a question.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// The name of its field, such as `gap_width`.
    pub key: &'static str,
    /// What each value is.
    pub kind: ValueKind,
    /// How many values it takes.
    pub repeats: Repeats,
    /// What the help calls its value, such as `LENGTH`. A pair has two words.
    pub value_name: &'static str,
    /// The part of the help that it is listed in.
    pub heading: Option<&'static str>,
    /// Its one-letter flag.
    pub short: Option<char>,
    /// Who can give it.
    pub audience: Audience,
    /// Whether it says how a file is read, and so cannot apply to a map that is in memory.
    pub is_for_reading: bool,
    /// Why this question refuses it, though most take it.
    pub refusal: Option<&'static str>,
    /// Whether it must be given, unless one of its substitutes is.
    pub is_required: bool,
    /// The options that make it optional, and may be given with it.
    pub optional_with: &'static [&'static str],
    /// The options that take its place. It may not be given with them.
    pub alternatives: &'static [&'static str],
    /// An option that it has no meaning without, and why.
    pub prerequisite: Option<(&'static str, &'static str)>,
    help: &'static str,
    default: Option<fn() -> String>,
}

/// Starts the declaration of an option, whose value the help calls `value_name`.
pub(crate) fn takes(value_name: &'static str) -> OptionSpec {
    OptionSpec {
        key: "",
        kind: ValueKind::Flag,
        repeats: Repeats::No,
        value_name,
        heading: None,
        short: None,
        audience: Audience::Command,
        is_for_reading: false,
        refusal: None,
        is_required: false,
        optional_with: &[],
        alternatives: &[],
        prerequisite: None,
        help: "",
        default: None,
    }
}

/// Starts the declaration of an option that is on or off.
pub(crate) fn flag() -> OptionSpec {
    takes("")
}

impl OptionSpec {
    /// The key as a flag and a job write it, such as `gap-width`.
    pub fn name(&self) -> String {
        self.setting().hyphenated()
    }

    /// What it does, and then its default.
    pub fn help(&self) -> String {
        match self.default {
            Some(default) => format!("{} [default: {}]", self.help.trim(), default()),
            None => self.help.trim().to_owned(),
        }
    }

    /// Whether it must be given, whatever else is.
    pub fn is_always_required(&self) -> bool {
        self.is_required && self.substitutes().next().is_none()
    }

    /// The options with any of which it need not be given.
    pub(crate) fn substitutes(&self) -> impl Iterator<Item = &'static str> {
        self.alternatives.iter().chain(self.optional_with).copied()
    }

    pub(crate) fn setting(&self) -> Setting {
        Setting(self.key)
    }

    /// Whether the two may not be given together.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.alternatives.contains(&other.key) || other.alternatives.contains(&self.key)
    }

    /// Sets how the help words the default. It is a function so that it can quote the constant
    /// that the question uses.
    pub(crate) fn default(self, default: fn() -> String) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(crate) fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(crate) fn without_default(self) -> Self {
        Self { default: None, ..self }
    }

    pub(crate) fn under(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    pub(crate) fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    pub(crate) fn only_for(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    pub(crate) fn for_reading(self) -> Self {
        Self { is_for_reading: true, ..self }
    }

    pub(crate) fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub(crate) fn required_without(self, others: &'static [&'static str]) -> Self {
        Self { is_required: true, optional_with: others, ..self }
    }

    pub(crate) fn or_else(self, alternatives: &'static [&'static str]) -> Self {
        Self { alternatives, ..self }
    }

    pub(crate) fn needs(self, other: &'static str, why: &'static str) -> Self {
        Self { prerequisite: Some((other, why)), ..self }
    }

    pub(crate) fn refused(self, why: &'static str) -> Self {
        Self { refusal: Some(why), ..self }
    }
}

/// The options of one question, in the order of its help.
#[derive(Debug, Default)]
pub(crate) struct OptionTable(pub Vec<OptionSpec>);

impl OptionTable {
    /// Lets a question change a shared option.
    pub fn adjust(&mut self, key: &str, change: fn(OptionSpec) -> OptionSpec) {
        let option = self.0.iter_mut().find(|option| option.key == key);
        let option = option.expect("a question adjusts only the options that it has");
        *option = change(*option);
    }
}
