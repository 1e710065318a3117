//! [`ReadOptions`], the builder of all that affects how a map is read.

use std::path::PathBuf;
use std::sync::Arc;

use leapgrid::{Kind, Watch};

use super::cost::{CostSource, CostSpec};
use super::paint::PaintSpec;
use super::place::PlaceSpec;
use super::values::Values;
use crate::files::{Files, Storage};
use crate::formats::Format;
use crate::geo::{Length, Reprojection};

/// How to read a map.
///
/// ```
/// use leapgrid_io::{Map, ReadOptions};
///
/// let options = ReadOptions::new().ground("41-43").wall("21..24");
/// let map = Map::from_bytes(b"41,11,42\n21,21,43\n", &options)?;
/// assert_eq!(map.terrain().ground().count(), 3);
/// # Ok::<(), leapgrid_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(crate) format: Option<Format>,
    pub(crate) legend: Vec<(Kind, String)>,
    /// The changes to the file's values, in order.
    pub(crate) paints: Vec<PaintSpec>,
    /// The places that are laid over the legend, in order.
    pub(crate) overlays: Vec<(Kind, String)>,
    /// The places that the grid of a vector file must hold, beside its own features.
    pub(crate) covered: Vec<PlaceSpec>,
    pub(crate) costs: Vec<CostSpec>,
    /// The symbols that are given a cost, and so are ground unless they have another meaning.
    pub(crate) costed_symbols: Vec<char>,
    /// The symbols that the rules of a game name, such as those of ladders.
    pub(crate) played_symbols: Vec<String>,
    /// Whether a symbol with no meaning is ground, and not an error.
    pub(crate) takes_any_symbol: bool,
    /// Whether fences will stop moves, so that a level may well be all ground.
    pub(crate) has_fences: bool,
    pub(crate) band: Option<usize>,
    pub(crate) level: Option<String>,
    pub(crate) markers: Vec<char>,
    pub(crate) value_places: Vec<String>,
    pub(crate) noted_places: Vec<PlaceSpec>,
    pub(crate) listed_values: Option<usize>,
    pub(crate) keep_nodata: bool,
    pub(crate) cell_size: Option<Length>,
    pub(crate) reprojection: Option<Reprojection>,
    pub(crate) storage: Storage,
    pub(crate) watch: Watch,
}

impl ReadOptions {
    /// Tells the format from the file, and uses that format's default legend.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the file as `format`, whatever it looks like.
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Makes these ground: symbols of a text grid (`.X`), or values of a raster (`41-43,90`,
    /// `0.5..`, `..-1`, `nodata`, `#00ff00`). Calls add up.
    ///
    /// A `file:`, `layer:`, `tile:` or `object:` place is laid over the values, in the order
    /// of the calls.
    pub fn ground(self, values: impl Into<String>) -> Self {
        self.naming(Kind::Ground, values.into())
    }

    /// Makes these gap. They are written as for [`ground`](Self::ground).
    pub fn gap(self, values: impl Into<String>) -> Self {
        self.naming(Kind::Gap, values.into())
    }

    /// Makes these wall. They are written as for [`ground`](Self::ground).
    pub fn wall(self, values: impl Into<String>) -> Self {
        self.naming(Kind::Wall, values.into())
    }

    fn naming(mut self, kind: Kind, values: String) -> Self {
        let list =
            if PlaceSpec::is_overlay(&values) { &mut self.overlays } else { &mut self.legend };
        list.push((kind, values));
        self
    }

    /// Changes the values of some cells before anything else reads them, so that the map is that of
    /// a file with those cells changed. Calls add up, in order.
    pub fn paint(mut self, paint: PaintSpec) -> Self {
        self = self.covering_paint(&paint);
        self.paints.push(paint);
        self
    }

    /// Makes the grid of a vector file hold `place` too.
    pub(crate) fn covering<'a>(mut self, places: impl IntoIterator<Item = &'a PlaceSpec>) -> Self {
        self.covered.extend(places.into_iter().cloned());
        self
    }

    /// As [`covering`](Self::covering). All that is off such a grid is 0 already.
    pub(crate) fn covering_paint(self, paint: &PaintSpec) -> Self {
        self.covering(paint.place().filter(|_| paint.value != "0"))
    }

    /// Gives cells a cost. Calls add up, and a later one wins.
    ///
    /// On a numeric raster with no [`ground`](Self::ground), what has a cost is ground and the
    /// rest is gap. Otherwise ground that is given no cost costs 1.
    ///
    /// ```
    /// use leapgrid::Cell;
    /// use leapgrid_io::{Map, ReadOptions};
    ///
    /// let map = Map::from_bytes(b"41,81,11\n", &ReadOptions::new().cost("41-43=1,81=20".parse()?))?;
    /// assert_eq!(map.costs().unwrap().get(Cell::new(0, 1)), Some(20.0));
    /// assert_eq!(map.terrain().ground().count(), 2);
    /// # Ok::<(), leapgrid_io::Error>(())
    /// ```
    pub fn cost(mut self, cost: CostSpec) -> Self {
        self.costs.push(cost);
        self
    }

    /// Picks a GeoTIFF's band, from 1. The default is the first.
    pub fn band(mut self, band: usize) -> Self {
        self.band = Some(band);
        self
    }

    /// Picks one level or world of an LDtk project, one map of a Tiled world or folder, or one layer
    /// of a vector file. The default is all of them.
    pub fn level(mut self, name: impl Into<String>) -> Self {
        self.level = Some(name.into());
        self
    }

    /// Announces a place that [`Map::place`](crate::Map::place) will be asked for. A map keeps
    /// no values, so markers and `value:` places are collected while it is read.
    pub fn place(mut self, place: &PlaceSpec) -> Self {
        match place {
            PlaceSpec::Marker(letter) if !self.markers.contains(letter) => {
                self.markers.push(*letter);
            }
            PlaceSpec::Values(values) if !self.value_places.contains(values) => {
                self.value_places.push(values.clone());
            }
            PlaceSpec::File { .. } | PlaceSpec::Layer { values: Some(_), .. }
                if !self.noted_places.contains(place) =>
            {
                self.noted_places.push(place.clone());
            }
            _ => {}
        }
        self
    }

    /// Makes ground of the symbols of a text grid that `place` names, unless the legend names them.
    pub(crate) fn ground_by_default(mut self, place: &PlaceSpec) -> Self {
        match place {
            PlaceSpec::Marker(letter) => self.played_symbols.push(letter.to_string()),
            PlaceSpec::Values(values) => self.played_symbols.push(values.clone()),
            _ => {}
        }
        self
    }

    /// Counts the values, and keeps the `commonest` of them for
    /// [`Map::values`](crate::Map::values). A numeric raster then loads without a legend.
    pub fn count_values(mut self, commonest: usize) -> Self {
        self.listed_values = Some(commonest);
        self
    }

    /// Keeps a mask of the nodata cells for [`Map::nodata`](crate::Map::nodata).
    pub fn keep_nodata(mut self, keep: bool) -> Self {
        self.keep_nodata = keep;
        self
    }

    /// Supplies or overrides the width of a cell. It must be a length on the ground.
    pub fn cell_size(mut self, size: Length) -> Self {
        self.cell_size = Some(size);
        self
    }

    /// Resamples the map by nearest neighbour as it is read, to square cells of the
    /// [`cell_size`](Self::cell_size), or else of the shorter side of its middle cell.
    pub fn reproject(mut self, system: Reprojection) -> Self {
        self.reprojection = Some(system);
        self
    }

    /// Finds the map, and every file that is later named on it, in `files`. The default is the disk.
    pub fn in_files(mut self, files: Arc<dyn Files>) -> Self {
        self.storage = Storage(files);
        self
    }

    /// The files of its places and costs.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let overlay = |(_, text): &(Kind, String)| PlaceSpec::parse(text, &*self.storage).ok();
        let painted = self.paints.iter().filter_map(PaintSpec::place);
        let costed = self.costs.iter().filter_map(CostSpec::place);
        let named = painted.chain(costed).chain(&self.noted_places).cloned();
        let places = self.overlays.iter().filter_map(overlay).chain(named);
        let costs = self.costs.iter().filter_map(|cost| Some(cost.path()?.to_owned()));
        places.flat_map(|place| place.files_in(&*self.storage)).chain(costs).collect()
    }

    /// Reports progress to `watch`, and stops if it is cancelled. The map's terrain keeps it.
    pub fn watch(mut self, watch: &Watch) -> Self {
        self.watch = watch.clone();
        self
    }

    /// The legend's entries for one kind of cell.
    pub(crate) fn named(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.legend.iter().filter(move |entry| entry.0 == kind).map(|entry| entry.1.as_str())
    }

    /// Whether the legend or a cost names this number.
    pub(crate) fn names(&self, number: f64) -> bool {
        let costed = self.costs.iter().flat_map(|cost| match &cost.0 {
            CostSource::Named(named) => &named[..],
            _ => &[],
        });
        let texts = self.legend.iter().map(|entry| &entry.1).chain(costed.map(|cost| &cost.values));
        let mut spans = texts.filter_map(|text| Values::parse(text).ok()).flat_map(|all| all.spans);
        spans.any(|(low, high)| (low.float..=high.float).contains(&number))
    }

    pub(crate) fn names_ground(&self) -> bool {
        self.named(Kind::Ground).next().is_some()
    }
}
