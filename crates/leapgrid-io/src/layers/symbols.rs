//! Classifies rows of symbols into bit planes, for text grids and Moving AI maps.
//!
//! A row is compared by SIMD with each symbol seen so far, until every cell is matched. That takes
//! O(cells × symbols), and most maps have two or three symbols.

use std::collections::BTreeMap;

use fearless_simd::{Level, dispatch};
use leapgrid::{Cell, Kind, memory};

use super::legend::named_twice;
use super::planes::{Brush, Classified, FIRST_PLACE, Planes, ValueCount, plane_of};
use crate::formats::{Line, SymbolRows, Symbols, bits};
use crate::settings::{PaintSpec, ReadOptions};
use crate::wording::{Dialect, Setting, Wording};
use crate::{Error, Result, Warning, WarningKind};

/// The symbols of a legend entry, which may be split by commas: `.X` or `.,X`.
pub(crate) fn listed(text: &str) -> Vec<char> {
    let symbols: Vec<char> = text.chars().collect();
    let is_list = symbols.len() % 2 == 1 && symbols.iter().skip(1).step_by(2).all(|&c| c == ',');
    symbols.into_iter().step_by(if is_list { 2 } else { 1 }).collect()
}

/// Whether three symbols look like `a-c` or `1-4`.
fn is_span(three: &[u8]) -> bool {
    let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    three[1] == b'-'
        && three[0] < three[2]
        && classes.iter().any(|is| is(&three[0]) && is(&three[2]))
}

/// A symbol that the grid has been seen to hold.
struct Symbol {
    symbol: char,
    kind: Kind,
    planes: Vec<usize>,
    marker: Option<Marker>,
    count: u64,
}

struct Marker {
    is_named: bool,
    cells: Vec<Cell>,
}

pub(super) struct SymbolGrid<'a> {
    options: &'a ReadOptions,
    lone_markers: bool,
    legend: BTreeMap<char, Kind>,
    level: Level,
    /// The distinct symbols so far, in order of first appearance.
    seen: Vec<Symbol>,
    planes: Planes,
    matches: Vec<u64>,
    unmatched: Vec<u64>,
}

impl<'a> SymbolGrid<'a> {
    pub fn new(defaults: Symbols, options: &'a ReadOptions) -> Result<Self> {
        let mut legend = BTreeMap::new();
        for (kind, text) in &options.legend {
            let fault = |cause: &str| {
                Error::invalid(Wording::of(|say| {
                    format!("{} '{text}'{cause}", say.name(Setting::of(*kind)))
                }))
            };
            if text.is_empty() || text.eq_ignore_ascii_case("nodata") {
                return Err(fault(" names no symbol of a text map"));
            }
            if let Some(&[first, _, last]) = text.as_bytes().windows(3).find(|three| is_span(three))
            {
                let (first, last) = (char::from(first), char::from(last));
                return Err(fault(&format!(
                    ": a text map takes no span such as {first}-{last}. List each symbol, and put \
                     a - last if it is one"
                )));
            }
            for symbol in listed(text) {
                if let Some(other) = legend.insert(symbol, *kind).filter(|other| other != kind) {
                    return Err(named_twice([other, *kind], &format!("{symbol:?}")));
                }
            }
        }
        for symbol in options.played_symbols.iter().flat_map(|text| listed(text)) {
            legend.entry(symbol).or_insert(Kind::Ground);
        }
        let Symbols { ground, gap, wall, lone_markers, cols } = defaults;
        for (symbols, kind) in [(ground, Kind::Ground), (gap, Kind::Gap), (wall, Kind::Wall)] {
            for symbol in symbols.chars() {
                legend.entry(symbol).or_insert(kind);
            }
        }
        let replaced =
            options.paints.iter().filter_map(PaintSpec::replaced_values).flat_map(listed);
        for symbol in options.costed_symbols.iter().copied().chain(replaced) {
            legend.entry(symbol).or_insert(Kind::Ground);
        }
        Ok(Self {
            options,
            lone_markers,
            legend,
            level: Level::new(),
            seen: Vec::new(),
            planes: Planes::new(cols.unwrap_or(0), options.value_places.len()),
            matches: Vec::new(),
            unmatched: Vec::new(),
        })
    }

    /// A line's cells, without the white space around them, and the column of the first.
    fn trim<'l>(&self, line: &'l [u8]) -> (&'l [u8], usize) {
        let is_cell =
            |byte: &u8| !byte.is_ascii_whitespace() || self.legend.contains_key(&char::from(*byte));
        let end = line.iter().rposition(is_cell).map_or(0, |last| last + 1);
        let start = line[..end].iter().position(is_cell).unwrap_or(0);
        (&line[start..end], start + 1)
    }

    /// Takes a row of bytes or of `char`s. An error comes with the index of the cell at fault.
    fn push_cells<T: Copy + PartialOrd + Into<char>>(
        &mut self,
        cells: &[T],
        stored: impl Fn(char) -> Option<T>,
    ) -> Result<(), (usize, Error)> {
        if self.planes.cols == 0 {
            self.planes.cols = cells.len();
        }
        self.check_width(cells)?;
        let row = self.planes.rows;
        self.planes.grow_to(row + 1).map_err(|error| (0, error))?;
        self.unmatched.clear();
        self.unmatched.resize(cells.len().div_ceil(64), 0);
        bits::invert(&mut self.unmatched, cells.len());
        for index in 0.. {
            if bits::is_empty(&self.unmatched) {
                break;
            }
            if index == self.seen.len() {
                let col = bits::positions(&self.unmatched).next().unwrap_or_default();
                let symbol = self.meaning(cells[col].into()).map_err(|error| (col, error))?;
                self.seen.push(symbol);
            }
            if let Some(symbol) = stored(self.seen[index].symbol) {
                bits::select(self.level, cells, &[(symbol, symbol)], &mut self.matches);
                bits::remove(&mut self.unmatched, &self.matches);
                self.record(index, row)?;
            }
        }
        Ok(())
    }

    fn check_width<T: Copy + Into<char>>(&self, cells: &[T]) -> Result<(), (usize, Error)> {
        let found = cells.len();
        let cols = self.planes.cols;
        if found == cols {
            return Ok(());
        }
        // An unknown symbol is the likelier cause of the wrong width, so report that first.
        for (col, &symbol) in cells.iter().enumerate() {
            self.meaning(symbol.into()).map_err(|error| (col, error))?;
        }
        let origin = if self.lone_markers { "the first row has" } else { "the header says" };
        let message = format!("this row has {found} cells, but {origin} {cols}");
        Err((found.min(cols), Error::malformed(message)))
    }

    /// Records the cells in `self.matches` as holding the symbol `self.seen[index]`.
    fn record(&mut self, index: usize, row: usize) -> Result<(), (usize, Error)> {
        let seen = &mut self.seen[index];
        for &plane in &seen.planes {
            self.planes.add(plane, row, &self.matches).map_err(|error| (0, error))?;
        }
        if self.options.listed_values.is_some() {
            seen.count += bits::count(self.level, &self.matches);
        }
        let Some(marker) = &mut seen.marker else { return Ok(()) };
        for col in bits::positions(&self.matches) {
            if !marker.is_named && !marker.cells.is_empty() {
                let message = Wording::of(|say| {
                    format!(
                        "unknown symbol {:?}: it stands more than once, so it is no marker. Name it \
                     with {}, or as a place, as in {}",
                        seen.symbol,
                        any_legend(say),
                        as_place(say, seen.symbol)
                    )
                });
                return Err((col, Error::malformed(message)));
            }
            memory::push(&mut marker.cells, Cell::new(row, col)).map_err(|e| (col, e.into()))?;
        }
        Ok(())
    }

    fn meaning(&self, symbol: char) -> Result<Symbol> {
        let otherwise = self.options.takes_any_symbol.then_some(Kind::Ground);
        let known = self.legend.get(&symbol).copied().or(otherwise);
        let places = self.options.value_places.iter().enumerate();
        let places = places.filter(|(_, text)| listed(text).contains(&symbol));
        let mut planes: Vec<_> = places.map(|(index, _)| FIRST_PLACE + index).collect();
        let is_named = self.options.markers.contains(&symbol);
        let is_place = is_named || (symbol.is_alphabetic() && !planes.is_empty());
        let is_lone = known.is_none() && !is_place && self.lone_markers && symbol.is_alphabetic();
        if known.is_none() && !is_place && !is_lone {
            return Err(Error::malformed(Wording::of(|say| {
                format!("unknown symbol {symbol:?}: say what it is with {}", any_legend(say))
            })));
        }
        let kind = known.unwrap_or(Kind::Ground);
        planes.extend(plane_of(kind));
        let marker = (is_named || is_lone).then_some(Marker { is_named, cells: Vec::new() });
        Ok(Symbol { symbol, kind, planes, marker, count: 0 })
    }

    /// How a paint's symbol is read.
    pub fn brush(&self, paint: &PaintSpec) -> Result<Brush> {
        let Ok(symbol) = paint.value.parse() else {
            return Err(paint.refusal("a cell of a text map holds one symbol"));
        };
        let Symbol { kind, planes, marker, .. } =
            self.meaning(symbol).map_err(|error| error.about(paint.setting))?;
        Ok(Brush { label: paint.value.clone(), kind, planes, marker: marker.map(|_| symbol) })
    }

    pub fn finish(mut self) -> Classified {
        let mut grid = Classified { planes: self.planes, ..Classified::default() };
        self.seen.sort_by_key(|seen| (std::cmp::Reverse(seen.count), seen.symbol));
        for Symbol { symbol, kind, marker, count, .. } in self.seen {
            if grid.values.len() < self.options.listed_values.unwrap_or(0) {
                let is_marker = marker.is_some();
                grid.values.push(ValueCount { value: symbol.to_string(), count, kind, is_marker });
            }
            let Some(Marker { is_named, cells }) = marker else { continue };
            if let (false, None, [cell]) = (is_named, self.options.listed_values, &cells[..]) {
                let message = Wording::of(|say| {
                    format!(
                        "no option names the marker '{symbol}' at {}, so it is plain ground; \
                     if it is more, add {} or {}, or else {}",
                        say.cell(cell.row, cell.col),
                        as_place(say, symbol),
                        say.given(Setting::WALL, symbol),
                        say.given(Setting::GROUND, symbol),
                    )
                });
                grid.warnings.push(Warning::new(WarningKind::UnusedMarker, message));
            }
            grid.markers.insert(symbol, cells);
        }
        grid
    }
}

impl SymbolRows for SymbolGrid<'_> {
    fn rows(&self) -> usize {
        self.planes.rows
    }

    fn is_blank(&self, line: Line<'_>) -> bool {
        self.trim(line.bytes).0.is_empty()
    }

    fn push(&mut self, line: Line<'_>) -> Result<()> {
        let (cells, column) = self.trim(line.bytes);
        let outcome = if is_ascii(self.level, cells) {
            self.push_cells(cells, |symbol| u8::try_from(symbol).ok())
        } else {
            decode(cells).and_then(|symbols| self.push_cells(&symbols, Some))
        };
        outcome.map_err(|(col, error)| error.at(line.number, column + col))
    }
}

/// With no early exit this vectorises to one OR for each register, which beats the standard test.
fn is_ascii(level: Level, bytes: &[u8]) -> bool {
    dispatch!(level, _ => bytes.iter().fold(0, |all, byte| all | byte)).is_ascii()
}

fn any_legend(say: Dialect) -> String {
    let [ground, gap, wall] = [Setting::GROUND, Setting::GAP, Setting::WALL].map(|s| say.name(s));
    format!("{ground}, {gap} or {wall}")
}

/// An example of a setting that names a letter as a place.
fn as_place(say: Dialect, letter: char) -> String {
    say.either(say.given(Setting::GUARD, letter), format!("places=[\"{letter}\"]"))
}

fn decode(cells: &[u8]) -> Result<Vec<char>, (usize, Error)> {
    let mut symbols = Vec::new();
    memory::reserve(&mut symbols, cells.len()).map_err(|error| (0, error.into()))?;
    for chunk in cells.utf8_chunks() {
        symbols.extend(chunk.valid().chars());
        if !chunk.invalid().is_empty() {
            return Err((symbols.len(), Error::malformed("this is not UTF-8 text")));
        }
    }
    Ok(symbols)
}
