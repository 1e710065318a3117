//! A legend and its `value:` places, converted to ranges in a raster's own sample type.

use leapgrid::Kind;

use super::planes::{self, Brush, FIRST_PLACE, plane_of};
use crate::formats::bits::Span;
use crate::formats::{FREE, Meaning, Number, OCCUPIED, Sample};
use crate::settings::{NODATA, PaintSpec, ReadOptions, Values};
use crate::wording::{Dialect, Setting, Wording};
use crate::{Error, Result};

/// The least brightness, of 255, that is ground in an image without `--ground`.
pub(super) const HALF_BRIGHT: u8 = 128;

/// Rec. 601 luma, which leaves a grey as it is.
pub(super) fn brightness(colour: u32) -> u8 {
    let [_, red, green, blue] = colour.to_be_bytes().map(u32::from);
    ((77 * red + 150 * green + 29 * blue + 128) >> 8) as u8
}

impl Meaning<'_> {
    fn label<T: Sample>(self, value: T) -> String {
        match self {
            Self::Colours => format!("#{:06x}", value.to_raw()),
            _ => value.label(),
        }
    }

    fn colour<T: Sample>(self, value: T) -> Option<u32> {
        match self {
            Self::Numbers | Self::Occupancy => None,
            Self::Indexed(colours) => colours.get(value.to_raw() as usize).copied(),
            Self::Colours => Some(value.to_raw() as u32),
        }
    }

    /// The ranges of stored numbers that `values` names.
    fn ranges(self, values: Values) -> Result<Vec<Span<Number>>> {
        let only = |raw: u32| (Number::float(raw.into()), Number::float(raw.into()));
        let Values { mut spans, colours, .. } = values;
        match self {
            Self::Numbers | Self::Occupancy if colours.is_empty() => {}
            Self::Numbers | Self::Occupancy => {
                return Err(Error::invalid("this raster holds numbers, not colours"));
            }
            Self::Indexed(palette) => {
                let named = (0..).zip(palette).filter(|(_, colour)| colours.contains(colour));
                spans.extend(named.map(|(index, _)| only(index)));
            }
            Self::Colours => {
                let levels = spans.iter().filter_map(|&(low, high)| u8::span(low, high));
                let greys = levels.flat_map(|(low, high)| low..=high);
                let greys = greys.map(|level| u32::from(level) * 0x01_01_01);
                spans = greys.chain(colours).map(only).collect();
            }
        }
        Ok(spans)
    }
}

/// Spells an option's text as the user gave it.
type Typed<'a> = &'a dyn Fn(Dialect, &str) -> String;

/// The ranges that `texts` name, and whether they name nodata. This is kept out of the code that is
/// compiled for each sample type.
#[inline(never)]
fn parse(
    typed: Typed<'_>,
    texts: &[&str],
    meaning: Meaning<'_>,
) -> Result<(Vec<Span<Number>>, bool)> {
    let mut ranges = Vec::new();
    let mut nodata = false;
    for text in texts {
        let blame = |error: Error| {
            Error::invalid(Wording::of(|say| format!("{}: {}", typed(say, text), error.message())))
        };
        let values = Values::parse(text).map_err(blame)?;
        nodata |= values.nodata;
        ranges.extend(meaning.ranges(values).map_err(blame)?);
    }
    Ok((ranges, nodata))
}

/// The stored number that a paint's value stands for, or `None` for nodata.
#[inline(never)]
fn painted_number(paint: &PaintSpec, meaning: Meaning<'_>) -> Result<Option<Number>> {
    let is_one = |values: &Values| {
        values.spans.iter().all(|span| span.0 == span.1) && !paint.value.contains(',')
    };
    let Some(values) = Values::parse(&paint.value).ok().filter(is_one) else {
        return Err(paint.refusal("give one number or colour, or nodata"));
    };
    if values.nodata {
        return Ok(None);
    }
    let ranges = meaning.ranges(values).map_err(|error| paint.refusal(error.message()))?;
    match (ranges.first(), meaning) {
        (Some((number, _)), Meaning::Indexed(palette)) if number.float >= palette.len() as f64 => {
            Err(paint.refusal(&format!("the image holds values from 0 to {}", palette.len() - 1)))
        }
        (Some(&(number, _)), _) => Ok(Some(number)),
        (None, _) => Err(paint.refusal("the image cannot hold that colour")),
    }
}

/// The cells that one option names.
pub(super) struct Selection<T> {
    pub spans: Vec<Span<T>>,
    pub nodata: bool,
}

impl<T: Sample> Selection<T> {
    /// The union of `texts`, each in the notation of [`Values`].
    pub fn new(typed: Typed<'_>, texts: &[&str], meaning: Meaning<'_>) -> Result<Self> {
        let (ranges, nodata) = parse(typed, texts, meaning)?;
        let spans = ranges.into_iter().filter_map(|(low, high)| T::span(low, high));
        Ok(Self { spans: spans.collect(), nodata })
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty() && !self.nodata
    }

    /// Whether this names `value`, where `None` is nodata.
    pub fn holds(&self, value: Option<T>) -> bool {
        value.map_or(self.nodata, |v| self.spans.iter().any(|&(low, high)| low <= v && v <= high))
    }

    /// A value that both select, if there is one. If two ranges overlap, an end of one lies in the
    /// other, so only ends are tried.
    fn shared(&self, other: &Self) -> Option<Option<T>> {
        let ends = self.spans.iter().chain(&other.spans).flat_map(|span| [span.0, span.1]);
        ends.map(Some).chain([None]).find(|&value| self.holds(value) && other.holds(value))
    }
}

pub(super) struct Legend<'a, T> {
    pub meaning: Meaning<'a>,
    pub nodata: Option<Span<T>>,
    pub ground: Selection<T>,
    pub gap: Selection<T>,
    pub wall: Selection<T>,
    pub places: Vec<Selection<T>>,
    /// Each paint's value, where `None` is nodata, and which of the places it paints over.
    pub paints: Vec<(Option<T>, Option<usize>)>,
    /// Whether a cell that no option names is ground or wall by its brightness, instead of gap.
    pub by_brightness: bool,
    /// Whether a cell that no option names is ground, as long as it turns out to have a cost.
    pub by_cost: bool,
    pub keep_nodata: bool,
    pub listed_values: Option<usize>,
}

impl<'a, T: Sample> Legend<'a, T> {
    pub fn new(
        options: &ReadOptions,
        meaning: Meaning<'a>,
        nodata: Option<Number>,
    ) -> Result<Self> {
        let named = |kind| {
            Selection::new(
                &|say, text| say.given(Setting::of(kind), text),
                &Vec::from_iter(options.named(kind)),
                meaning,
            )
        };
        let places = options.value_places.iter();
        let mut legend = Self {
            meaning,
            nodata: nodata.and_then(T::nodata),
            ground: named(Kind::Ground)?,
            gap: named(Kind::Gap)?,
            wall: named(Kind::Wall)?,
            places: places
                .map(|text| Selection::new(&|_, text| format!("value:{text}"), &[text], meaning))
                .collect::<Result<_>>()?,
            paints: Vec::new(),
            by_brightness: matches!(meaning, Meaning::Indexed(_) | Meaning::Colours)
                && !options.names_ground(),
            by_cost: matches!(meaning, Meaning::Numbers)
                && !options.names_ground()
                && !options.costs.is_empty(),
            keep_nodata: options.keep_nodata,
            listed_values: options.listed_values,
        };
        if let Meaning::Occupancy = meaning {
            legend.add_occupancy_defaults();
        }
        let [ground, gap, wall] = legend.kinds();
        for (first, second) in [(ground, gap), (ground, wall), (gap, wall)] {
            if let Some(value) = first.1.shared(second.1) {
                return Err(named_twice([first.0, second.0], &legend.label(value)));
            }
        }
        for paint in &options.paints {
            let is_replaced = |values: &String| paint.replaced_values() == Some(values);
            legend
                .paints
                .push((legend.painted(paint)?, options.value_places.iter().position(is_replaced)));
        }
        Ok(legend)
    }

    /// A paint's value as the file would store it, or `None` if that is nodata.
    fn painted(&self, paint: &PaintSpec) -> Result<Option<T>> {
        let Some(number) = painted_number(paint, self.meaning)? else { return Ok(None) };
        match T::span(number, number).filter(|span| span.0.to_f64().is_finite()) {
            Some((value, _))
                if self.nodata.is_some_and(|(low, high)| low <= value && value <= high) =>
            {
                Ok(None)
            }
            Some((value, _)) => Ok(Some(value)),
            None => {
                let [least, most] = [f64::NEG_INFINITY, f64::INFINITY].map(Number::float);
                Err(paint.refusal(&match T::span(least, most).filter(|_| T::NUMBERS.is_none()) {
                    Some((least, most)) => {
                        format!(
                            "the raster holds whole numbers from {} to {}",
                            least.label(),
                            most.label()
                        )
                    }
                    None => "the raster holds no number that large".to_owned(),
                }))
            }
        }
    }

    /// How each paint's value is read.
    pub fn brushes(&self) -> Vec<Brush> {
        let brush = |&(value, _): &(Option<T>, _)| {
            let kind = self.kind(value);
            let places =
                self.places.iter().zip(FIRST_PLACE..).filter(|(place, _)| place.holds(value));
            let own = plane_of(kind).into_iter().chain(value.is_none().then_some(planes::NODATA));
            let planes = own.chain(places.map(|(_, plane)| plane)).collect();
            Brush { label: self.label(value), kind, planes, marker: None }
        };
        self.paints.iter().map(brush).collect()
    }

    /// Whether paint leaves no cell with `value`, where `None` is nodata.
    pub fn is_painted_over(&self, value: Option<T>) -> bool {
        self.paints.iter().fold(false, |is_gone, &(painted, replaced)| {
            painted != value
                && (is_gone || replaced.is_some_and(|place| self.places[place].holds(value)))
        })
    }

    /// Free is ground and occupied is wall, unless an option names it.
    fn add_occupancy_defaults(&mut self) {
        let [free, occupied] = [FREE, OCCUPIED].map(|raw| {
            let value = T::from_raw(raw.into());
            let is_named = self.kinds().iter().any(|(_, selection)| selection.holds(Some(value)));
            (!is_named).then_some((value, value))
        });
        self.ground.spans.extend(free);
        self.wall.spans.extend(occupied);
    }

    fn kinds(&self) -> [(Kind, &Selection<T>); 3] {
        [(Kind::Ground, &self.ground), (Kind::Gap, &self.gap), (Kind::Wall, &self.wall)]
    }

    /// How a legend would name `value`, where `None` is nodata.
    pub fn label(&self, value: Option<T>) -> String {
        value.map_or_else(|| NODATA.to_owned(), |value| self.meaning.label(value))
    }

    /// How `value` is read, where `None` is nodata.
    pub fn kind(&self, value: Option<T>) -> Kind {
        let named = self.kinds().into_iter().find(|(_, selection)| selection.holds(value));
        let colour = value.filter(|_| self.by_brightness).and_then(|v| self.meaning.colour(v));
        match (named, colour) {
            (Some((kind, _)), _) => kind,
            (None, Some(colour)) if brightness(colour) >= HALF_BRIGHT => Kind::Ground,
            (None, Some(_)) => Kind::Wall,
            (None, None) if self.by_cost && value.is_some() => Kind::Ground,
            (None, None) => Kind::Gap,
        }
    }
}

pub(super) fn named_twice(kinds: [Kind; 2], value: &str) -> Error {
    Error::invalid(Wording::of(|say| {
        let [first, second] = kinds.map(|kind| say.name(Setting::of(kind)));
        format!("both {first} and {second} name {value}")
    }))
}
