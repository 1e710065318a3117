//! The types that an option can have, and how each is parsed from a [`Value`].

use std::borrow::Cow;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use leapgrid::{Cell, Cone, Dispersal, Habitat, Kind, Metric};

use super::declare::{Field, Reader};
use super::spec::{Repeats, ValueKind};
use super::value::Value;
use crate::files::is_stdin;
use crate::formats::Format;
use crate::geo::{AreaSpec, Length, Reprojection};
use crate::report::Conefor;
use crate::settings::{CostSpec, GuardSpec, PaintSpec, PlaceSpec, Scenario, Weight};
use crate::study::{self, Exported, GapWidth, PortalFields, Site};
use crate::wording::Setting;
use crate::{Error, Result, Warning};

/// The metrics, as options name them.
pub const METRIC_NAMES: &[&str] = &["euclidean", "manhattan", "chebyshev", "edge"];

/// One value of an option.
pub(crate) trait Parse: Sized {
    const KIND: ValueKind;

    /// Parses a value that [`ValueKind::takes`], and notes in `reader` what it refers to.
    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self>;
}

fn values<T: Parse>(
    key: &'static str,
    repeats: Repeats,
    reader: &mut Reader<'_>,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    reader.each(key, (T::KIND, repeats), &mut |value, reader| {
        T::parse(value, reader).map(|parsed| all.push(parsed))
    })?;
    Ok(all)
}

impl<T: Parse> Field for Option<T> {
    const KIND: ValueKind = T::KIND;
    const REPEATS: Repeats = Repeats::No;

    fn read(key: &'static str, reader: &mut Reader<'_>) -> Result<Self> {
        Ok(values(key, Self::REPEATS, reader)?.pop())
    }
}

impl<T: Parse> Field for Vec<T> {
    const KIND: ValueKind = T::KIND;
    const REPEATS: Repeats = Repeats::Singly;

    fn read(key: &'static str, reader: &mut Reader<'_>) -> Result<Self> {
        values(key, Self::REPEATS, reader)
    }
}

impl<T: Parse> Field for Vec<(T, T)> {
    const KIND: ValueKind = T::KIND;
    const REPEATS: Repeats = Repeats::InPairs;

    fn read(key: &'static str, reader: &mut Reader<'_>) -> Result<Self> {
        let mut halves = values(key, Self::REPEATS, reader)?.into_iter();
        Ok(std::iter::from_fn(|| halves.next().zip(halves.next())).collect())
    }
}

impl Field for bool {
    const KIND: ValueKind = ValueKind::Flag;
    const REPEATS: Repeats = Repeats::No;

    fn read(key: &'static str, reader: &mut Reader<'_>) -> Result<Self> {
        let mut is_on = false;
        reader.each(key, (Self::KIND, Self::REPEATS), &mut |value, _| {
            is_on = !value.is_nothing();
            Ok(())
        })?;
        Ok(is_on)
    }
}

pub(super) fn text(value: &Value) -> Result<Cow<'_, str>> {
    match value {
        Value::Word(word) if word.to_str().is_none() => Err(Error::invalid("this is not UTF-8")),
        _ => {
            value.text().ok_or_else(|| Error::invalid(format!("{} is no text", value.described())))
        }
    }
}

fn path(value: &Value) -> Result<PathBuf> {
    let path = match value {
        Value::Word(word) => PathBuf::from(word),
        _ => PathBuf::from(&*text(value)?),
    };
    if path.as_os_str().is_empty() { Err(Error::invalid("the name is empty")) } else { Ok(path) }
}

/// Implements [`Parse`] for types that are parsed from text alone.
macro_rules! from_text {
    ($($type:ty: $kind:expr => $parse:expr;)*) => {$(
        impl Parse for $type {
            const KIND: ValueKind = $kind;

            fn parse(value: &Value, _: &mut Reader<'_>) -> Result<Self> {
                let parse: fn(&str) -> Result<Self> = $parse;
                parse(&text(value)?)
            }
        }
    )*};
}

from_text! {
    String: ValueKind::Text => |text| Ok(text.to_owned());
    CellValue: ValueKind::Notation => |text| Ok(CellValue(text.to_owned()));
    usize: ValueKind::Count => |text| number(text, "a whole number, 0 or more");
    NonZeroUsize: ValueKind::Count => |text| number(text, "a whole number, 1 or more");
    f64: ValueKind::Number => |text| number(text, "a number");
    FieldOfView: ValueKind::Number => |text| {
        let degrees = number(text, "a number")?;
        Ok(Cone::new(0.0, degrees).map(|_| FieldOfView(degrees))?)
    };
    Probability: ValueKind::Number => |text| {
        let probability = number(text, "a number")?;
        Ok(Dispersal::new(1.0, probability).map(|_| Probability(probability))?)
    };
    AreaSpec: ValueKind::Area => str::parse;
    BodySize: ValueKind::Size => BodySize::parse;
    PortalFields: ValueKind::Text => str::parse;
    Format: ValueKind::Text => str::parse;
    Reprojection: ValueKind::Notation => str::parse;
    Metric: ValueKind::Choice(METRIC_NAMES) => |text| Ok(text.parse()?);
}

/// The width of a cone, in degrees.
pub(crate) struct FieldOfView(pub f64);

/// That of crossing a dispersal distance.
pub(crate) struct Probability(pub f64);

/// The rows and columns of a mover.
pub(crate) struct BodySize(pub usize, pub usize);

impl BodySize {
    fn parse(text: &str) -> Result<Self> {
        let (rows, cols) = text.split_once(',').unwrap_or((text, text));
        let side =
            |text: &str| number(text.trim(), "a whole number, 1 or more, or two as ROWS,COLS");
        Ok(Self(side(rows).map(NonZeroUsize::get)?, side(cols).map(NonZeroUsize::get)?))
    }
}

fn number<T: FromStr>(text: &str, wanted: &str) -> Result<T> {
    text.parse().map_err(|_| Error::invalid(format!("give {wanted}")))
}

fn length<T: From<f64> + FromStr<Err = Error>>(value: &Value) -> Result<T> {
    match value {
        Value::Cells(cells) => Ok(T::from(*cells)),
        _ => text(value)?.parse(),
    }
}

impl Parse for Length {
    const KIND: ValueKind = ValueKind::Length;

    fn parse(value: &Value, _: &mut Reader<'_>) -> Result<Self> {
        length(value)
    }
}

impl Parse for GapWidth {
    const KIND: ValueKind = ValueKind::Length;

    fn parse(value: &Value, _: &mut Reader<'_>) -> Result<Self> {
        length(value)
    }
}

/// Values with commas between them.
pub(crate) struct List<T>(pub Vec<T>);

impl<T: Parse> Parse for List<T> {
    const KIND: ValueKind = T::KIND;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let Some(text) = value.text() else { return Ok(Self(vec![T::parse(value, reader)?])) };
        let items = text.split(',').map(|item| T::parse(&Value::Text(item.into()), reader));
        items.collect::<Result<_>>().map(Self)
    }
}

impl Reader<'_> {
    fn note_input(&mut self, path: &Path) {
        self.needs.inputs.push((self.setting, path.to_owned()));
    }

    fn note_file_of(&mut self, place: &PlaceSpec) {
        if let PlaceSpec::File { path, .. } = place {
            self.note_input(path);
        }
    }

    fn note_place(&mut self, place: &PlaceSpec) {
        self.note_file_of(place);
        self.needs.places.push(place.clone());
    }

    fn note_output(&mut self, path: &Path) -> Result<()> {
        if path.as_os_str() == "-" {
            return Err(Error::invalid(
                "an output file needs a name, not -; standard output holds the answer",
            ));
        }
        self.needs.outputs.push((self.setting, path.to_owned()));
        Ok(())
    }
}

impl Parse for PlaceSpec {
    const KIND: ValueKind = ValueKind::Place;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let place = PlaceSpec::parse(&text(value)?, reader.files)?;
        reader.note_place(&place);
        Ok(place)
    }
}

impl Parse for Site {
    const KIND: ValueKind = ValueKind::Place;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        match value {
            Value::Place(cells) => Ok(cells.clone().into()),
            _ => <PlaceSpec as Parse>::parse(value, reader).map(Site::from),
        }
    }
}

/// Where guards stand, and their radius if one is given.
pub(crate) struct Guard(pub Site, pub Option<Length>);

impl Parse for Guard {
    const KIND: ValueKind = ValueKind::Guard;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        Ok(match value {
            Value::Place(cells) => Self(cells.clone().into(), None),
            Value::List(pair) => Self(Site::parse(&pair[0], reader)?, Some(length(&pair[1])?)),
            _ => {
                let GuardSpec { place, radius } = GuardSpec::parse(&text(value)?, reader.files)?;
                reader.note_place(&place);
                Self(place.into(), radius)
            }
        })
    }
}

/// Habitat, which is yet to be split into cores unless a program has numbered them.
pub(crate) enum CoreSource {
    At(Site),
    Numbered(Habitat),
}

impl Parse for CoreSource {
    const KIND: ValueKind = ValueKind::Habitat;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        match value {
            Value::Habitat(habitat) => Ok(Self::Numbered(habitat.clone())),
            _ => Site::parse(value, reader).map(Self::At),
        }
    }
}

/// Values of the map or a place, to be made ground, gap or wall.
pub(crate) struct LegendEntry {
    pub text: String,
    /// Where it stands among the options, since a place is laid over those before it.
    pub position: usize,
}

impl LegendEntry {
    /// The kind that this names, as the first half of a pair of the option `legend`.
    pub fn kind(&self) -> Result<Kind> {
        match self.text.as_str() {
            "ground" => Ok(Kind::Ground),
            "gap" => Ok(Kind::Gap),
            "wall" => Ok(Kind::Wall),
            other => Err(Error::invalid(format!(
                "a pair starts with ground, gap or wall, not '{other}'"
            ))),
        }
    }
}

impl Parse for LegendEntry {
    const KIND: ValueKind = ValueKind::Notation;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let text = text(value)?.into_owned();
        // Values may start with a hyphen, so a flag that lacks them would swallow the next flag.
        let is_flag = |name: &str| name.len() > 1 && name.starts_with(char::is_alphabetic);
        if matches!(value, Value::Word(_)) && text.strip_prefix("--").is_some_and(is_flag) {
            return Err(Error::invalid("that is an option, and the values are missing"));
        }
        if PlaceSpec::is_overlay(&text) {
            let place = PlaceSpec::parse(&text, reader.files)?;
            reader.note_file_of(&place);
        }
        Ok(Self { text, position: reader.position })
    }
}

impl Parse for CostSpec {
    const KIND: ValueKind = ValueKind::Notation;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let cost = CostSpec::parse(&text(value)?, reader.files)?;
        if let Some(path) = cost.path() {
            reader.note_input(path);
        }
        if let Some(place) = cost.place() {
            reader.note_file_of(place);
        }
        Ok(cost)
    }
}

impl Parse for PaintSpec {
    const KIND: ValueKind = ValueKind::Text;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let paint = PaintSpec::parse(&text(value)?, reader.files)?;
        paint.place().inspect(|place| reader.note_file_of(place));
        Ok(Self { setting: reader.setting, ..paint })
    }
}

impl Parse for Scenario {
    const KIND: ValueKind = ValueKind::Notation;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let scenario = Scenario::parse(&text(value)?, reader.files)?;
        let Self::Map(path) = &scenario else {
            return Parse::parse(value, reader).map(Self::Paint);
        };
        reader.note_input(path);
        Ok(scenario)
    }
}

impl Parse for Weight {
    const KIND: ValueKind = ValueKind::Text;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let weight = text(value)?.parse()?;
        if let Self::Raster(path) = &weight {
            reader.note_input(path);
        }
        Ok(weight)
    }
}

/// One value of a map: a number, a colour, a symbol or a kind.
pub(crate) struct CellValue(pub String);

/// A file to read, or `-` for standard input.
pub(crate) struct Input(pub PathBuf);

impl Input {
    /// Warnings about this file, with its name before each.
    pub fn named_in(&self, warnings: &[Warning]) -> Vec<Warning> {
        let name = if is_stdin(&self.0) { Path::new("standard input") } else { &self.0 };
        warnings.iter().map(|warning| warning.in_file(name.display())).collect()
    }
}

impl Parse for Input {
    const KIND: ValueKind = ValueKind::Input;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let path = path(value)?;
        reader.note_input(&path);
        Ok(Self(path))
    }
}

/// Pairs of start and goal.
pub(crate) enum Queries {
    File(Input),
    Pairs(Arc<Vec<(Cell, Cell)>>),
}

impl Parse for Queries {
    const KIND: ValueKind = ValueKind::Queries;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        match value {
            Value::Pairs(pairs) => Ok(Self::Pairs(Arc::clone(pairs))),
            _ => Input::parse(value, reader).map(Self::File),
        }
    }
}

/// An array of numbers from a program.
pub(crate) struct Reals(pub Arc<Vec<f64>>);

impl Parse for Reals {
    const KIND: ValueKind = ValueKind::Reals;

    fn parse(value: &Value, _: &mut Reader<'_>) -> Result<Self> {
        match value {
            Value::Reals(reals) => Ok(Self(Arc::clone(reals))),
            _ => Err(Error::invalid("give an array of numbers")),
        }
    }
}

/// A file to write, whose format does not depend on its name.
pub(crate) struct Output(pub PathBuf);

impl Parse for Output {
    const KIND: ValueKind = ValueKind::Output;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let path = path(value)?;
        reader.note_output(&path).map(|()| Self(path))
    }
}

/// A `.png` or `.svg` file to write.
#[cfg_attr(not(feature = "pictures"), expect(dead_code, reason = "it is never made"))]
pub(crate) struct PictureFile(pub PathBuf);

impl Parse for PictureFile {
    const KIND: ValueKind = ValueKind::Output;

    #[cfg(feature = "pictures")]
    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let Output(path) = Output::parse(value, reader)?;
        crate::picture::PictureFormat::of(&path).map(|_| Self(path))
    }

    #[cfg(not(feature = "pictures"))]
    fn parse(_: &Value, _: &mut Reader<'_>) -> Result<Self> {
        Err(Error::unsupported("this build lacks the pictures feature"))
    }
}

/// The start of the names of Conefor's two files.
pub(crate) struct Prefix(pub PathBuf);

impl Parse for Prefix {
    const KIND: ValueKind = ValueKind::Output;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let prefix = path(value)?;
        Conefor::paths(&prefix).iter().try_for_each(|path| reader.note_output(path))?;
        Ok(Self(prefix))
    }
}

/// A raster or vector file to write, whose name suits an answer `A`.
pub(crate) struct Export<A> {
    pub path: PathBuf,
    /// The option that names it.
    pub setting: Setting,
    answer: PhantomData<fn(A)>,
}

impl<A: Exported> Parse for Export<A> {
    const KIND: ValueKind = ValueKind::Output;

    fn parse(value: &Value, reader: &mut Reader<'_>) -> Result<Self> {
        let path = path(value)?;
        study::Export::check_name(&path, A::AS_RASTER, A::AS_VECTORS)?;
        reader.needs.exports.push((reader.setting, path.clone()));
        Ok(Self { path, setting: reader.setting, answer: PhantomData })
    }
}
