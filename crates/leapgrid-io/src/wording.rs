//! Messages that name settings, which each front end spells in its own way.

use std::borrow::Cow;
use std::fmt::Display;

use leapgrid::Kind;

/// Whose names for the settings a message uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The command's, such as `--cell-size 30m`.
    #[default]
    Command,
    /// The Python module's, such as `cell_size="30m"`.
    Python,
    /// A job's, such as `cell-size = "30m"`.
    Job,
    /// The npm package's, such as `cellSize: "30m"`.
    JavaScript,
}

/// An option, by the key that it is declared with, such as `cell_size`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Setting(pub &'static str);

impl Setting {
    pub const GROUND: Self = Self("ground");
    pub const GAP: Self = Self("gap");
    pub const WALL: Self = Self("wall");
    pub const PAINT: Self = Self("paint");
    pub const BAND: Self = Self("band");
    pub const CELL_SIZE: Self = Self("cell_size");
    pub const REPROJECT: Self = Self("reproject");
    pub const RANGE: Self = Self("range");
    pub const GAP_WIDTH: Self = Self("gap_width");
    pub const METRIC: Self = Self("metric");
    pub const COST: Self = Self("cost");
    pub const MAX_COST: Self = Self("max_cost");
    pub const MAX_MOVES: Self = Self("max_moves");
    pub const SLACK: Self = Self("slack");
    pub const NEAREST: Self = Self("nearest");
    pub const CORES: Self = Self("cores");
    pub const CORE_ID: Self = Self("core_id");
    pub const CORE_EDGE: Self = Self("core_edge");
    pub const MIN_CORE: Self = Self("min_core");
    pub const SPLIT_CORES: Self = Self("split_cores");
    pub const WEIGHT: Self = Self("weight");
    pub const WITHIN: Self = Self("within");
    pub const RESTORE_AS: Self = Self("restore_as");
    pub const PRICE: Self = Self("price");
    pub const DISPERSAL: Self = Self("dispersal");
    pub const GUARD: Self = Self("guard");
    pub const GUARD_SIGHT: Self = Self("guard_sight");
    pub const GUARD_FACING: Self = Self("guard_facing");
    pub const GUARD_FOV: Self = Self("guard_fov");
    pub const LEVEL: Self = Self("level");
    pub const ALL: Self = Self("all");
    pub const DOOR: Self = Self("door");
    pub const SWITCH: Self = Self("switch");
    pub const TOUCH: Self = Self("touch");
    pub const BODY_RADIUS: Self = Self("body_radius");

    /// The setting that names cells of this kind.
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Ground => Self::GROUND,
            Kind::Gap => Self::GAP,
            Kind::Wall => Self::WALL,
        }
    }

    /// The key as a flag and a job write it, such as `cell-size`.
    pub fn hyphenated(self) -> String {
        self.0.replace('_', "-")
    }

    /// The key as JavaScript writes it, such as `cellSize`.
    fn camel_case(self) -> String {
        let mut words = self.0.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
    }
}

/// The settings that Python's methods do not call by their keys.
const PYTHON_NAMES: [(Setting, &str); 10] = [
    (Setting::GAP_WIDTH, "range_for_gap()"),
    (Setting::NEAREST, "nearest=True"),
    (Setting::GUARD, "guarded()"),
    (Setting::GUARD_SIGHT, "sight=True"),
    (Setting::GUARD_FACING, "facing="),
    (Setting::GUARD_FOV, "fov="),
    (Setting::ALL, "items="),
    (Setting::DOOR, "doors="),
    (Setting::SWITCH, "switches="),
    (Setting::BODY_RADIUS, "the body radius"),
];

impl Dialect {
    /// In the order of their numbers.
    const ALL: [Self; 4] = [Self::Command, Self::Python, Self::Job, Self::JavaScript];

    /// Picks the advice for Python's methods, or else that for flags and a job's keys.
    pub(crate) fn either<T>(self, options: T, python: T) -> T {
        if self == Self::Python { python } else { options }
    }

    /// A setting's name within a sentence.
    pub(crate) fn name(self, setting: Setting) -> String {
        match PYTHON_NAMES.iter().find(|(known, _)| *known == setting && self == Self::Python) {
            Some((_, name)) => (*name).to_owned(),
            None => self.keyword(setting),
        }
    }

    /// As [`name`](Self::name), but by its key even where a Python method has another word for it.
    pub(crate) fn keyword(self, setting: Setting) -> String {
        match self {
            Self::Command => format!("--{}", setting.hyphenated()),
            Self::Job => format!("`{}`", setting.hyphenated()),
            Self::Python => format!("{}=", setting.0),
            Self::JavaScript => format!("`{}`", setting.camel_case()),
        }
    }

    /// A setting's name before the colon of a message about it.
    pub(crate) fn label(self, setting: Setting) -> String {
        self.name(setting).trim_matches(['=', '`']).to_owned()
    }

    /// A setting with a value, as it would be typed.
    pub(crate) fn given(self, setting: Setting, value: impl Display) -> String {
        let name = self.name(setting);
        let value = value.to_string();
        let literal =
            if value.parse::<f64>().is_ok() { value.clone() } else { format!("\"{value}\"") };
        match (self, name.strip_suffix("()")) {
            (Self::Command, _) => format!("{name} {value}"),
            (Self::Job, _) => format!("`{} = {literal}`", setting.hyphenated()),
            (Self::JavaScript, _) => format!("`{}: {literal}`", setting.camel_case()),
            (Self::Python, Some(method)) => format!("{method}({literal})"),
            (Self::Python, None) if name.ends_with('=') => format!("{name}{literal}"),
            (Self::Python, None) => format!("{name} {literal}"),
        }
    }

    pub(crate) fn cell(self, row: impl Display, col: impl Display) -> String {
        self.either(format!("{row},{col}"), format!("({row}, {col})"))
    }
}

/// A message in each dialect, safe to show at a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Wording([String; Dialect::ALL.len()]);

impl Wording {
    pub fn of(message: impl Fn(Dialect) -> String) -> Self {
        Self::spell(&message)
    }

    /// The body of [`of`](Self::of), which is compiled once and not for each message.
    fn spell(message: &dyn Fn(Dialect) -> String) -> Self {
        Self(Dialect::ALL.map(|dialect| printable(&message(dialect)).into_owned()))
    }

    pub fn get(&self, dialect: Dialect) -> &str {
        &self.0[dialect as usize]
    }
}

impl<T: AsRef<str>> From<T> for Wording {
    fn from(message: T) -> Self {
        Self::of(|_| message.as_ref().to_owned())
    }
}

/// `text` with an escape for each character that a terminal would obey instead of show.
pub fn printable(text: &str) -> Cow<'_, str> {
    let reverses_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_obeyed = |c: char| c.is_control() || reverses_text(c);
    if !text.contains(is_obeyed) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_obeyed(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// As much of a file's text as a message quotes.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// How many values a message lists.
pub(crate) const MENTIONED_VALUES: usize = 20;

/// The first few of some names, for a message.
pub(crate) fn listing(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MENTIONED_VALUES).map(|name| name.as_ref().to_owned());
    Vec::from_iter(shown).join(", ") + if names.next().is_some() { " and more" } else { "" }
}

/// Such as `1 move` and `2 patches`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = match noun {
        _ if number == "1" => "",
        "patch" => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// A number to three decimals at most.
pub fn rounded(number: f64) -> String {
    format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
