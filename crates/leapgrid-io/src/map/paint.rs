//! Paint: gives places a new value, as if the file had held it.
//!
//! A map keeps no values. So the decoder's sink says which bit planes each painted value belongs
//! to, and the painted cells are then set or cleared in every plane.

use leapgrid::{Kind, Mask, Place, memory};

use super::loaded::Map;
use crate::layers::{Brush, FIRST_PLACE, ValueCount};
use crate::settings::{NODATA, PaintSpec, PaintTarget, PlaceSpec, ReadOptions};
use crate::{Result, Warning, WarningKind};

impl Map {
    /// Applies the options' paint in order to `planes` and to the markers. `brushes` says what each
    /// of its values means.
    pub(super) fn paint_planes(
        &mut self,
        planes: &mut [Option<Mask>],
        brushes: &[Brush],
        options: &ReadOptions,
    ) -> Result<()> {
        for (paint, brush) in options.paints.iter().zip(brushes) {
            let cells = match paint.replaced_values() {
                Some(values) => self.cells_holding(values, planes, options)?,
                None => self.painted_cells(paint)?,
            };
            for (index, plane) in planes.iter_mut().enumerate() {
                let is_member = brush.planes.contains(&index);
                if plane.is_none() && is_member {
                    *plane = Some(Mask::new(self.terrain.rows(), self.terrain.cols())?);
                }
                if let Some(plane) = plane {
                    cells.iter().try_for_each(|cell| plane.set(cell, is_member))?;
                }
            }
            self.paint_markers(&cells, brush.marker)?;
            self.painted.push(cells);
            if !self.values.is_empty() && self.stored.is_none() {
                self.list_value(brush);
            }
        }
        if !brushes.is_empty() {
            planes.iter_mut().for_each(|plane| drop(plane.take_if(|cells| cells.is_empty())));
        }
        Ok(())
    }

    /// Applies paint to a map whose cells have no values, but only kinds.
    pub(super) fn paint_kinds(&mut self, paints: &[PaintSpec], why: &str) -> Result<()> {
        for paint in paints {
            let kind = match paint.value.as_str() {
                "ground" => Kind::Ground,
                "gap" => Kind::Gap,
                "wall" => Kind::Wall,
                _ => return Err(paint.refusal(&format!("{why}, so give ground, gap or wall"))),
            };
            self.painted_cells(paint)?.iter().try_for_each(|cell| self.terrain.set(cell, kind))?;
        }
        Ok(())
    }

    fn painted_cells(&mut self, paint: &PaintSpec) -> Result<Place> {
        match &paint.target {
            PaintTarget::Named(place) => self.place_with_notes(place),
            PaintTarget::Cells(cells) => cells
                .iter()
                .try_for_each(|cell| self.checked(cell).map(drop))
                .map(|()| cells.clone()),
        }
        .map_err(|error| error.about(paint.setting))
    }

    /// The cells that hold `values` after the paint so far.
    fn cells_holding(
        &mut self,
        values: &str,
        planes: &[Option<Mask>],
        options: &ReadOptions,
    ) -> Result<Place> {
        let mut places = options.value_places.iter().zip(&planes[FIRST_PLACE..]);
        let found = places.find(|(own, _)| *own == values).and_then(|(_, cells)| cells.as_ref());
        let Some(cells) = found.filter(|cells| !cells.is_empty()) else {
            let message = format!("no cell of the map holds value:{values}, so none is painted");
            self.warnings.push(Warning::new(WarningKind::EmptyPlace, message));
            return Ok(Place::default());
        };
        Ok(Mask::from_words(cells.rows(), cells.cols(), memory::copy(cells.words())?)?.into())
    }

    fn paint_markers(&mut self, cells: &Place, marker: Option<char>) -> Result<()> {
        if self.markers.is_empty() && marker.is_none() {
            return Ok(());
        }
        let painted = self.mask_of(cells)?;
        self.markers.values_mut().for_each(|own| own.retain(|&cell| !painted.contains(cell)));
        if let Some(own) = marker.map(|letter| self.markers.entry(letter).or_default()) {
            painted.iter().try_for_each(|cell| memory::push(own, cell))?;
            own.sort_unstable();
        }
        self.markers.retain(|_, own| !own.is_empty());
        Ok(())
    }

    /// Lists a painted value, whose cells are yet to be counted.
    fn list_value(&mut self, brush: &Brush) {
        if self.values.iter().all(|known| known.value != brush.label) {
            let is_marker = brush.marker.is_some();
            self.values.push(ValueCount {
                value: brush.label.clone(),
                count: 0,
                kind: brush.kind,
                is_marker,
            });
        }
    }

    /// Counts the [`values`](Self::values) again with the paint on. `read` reads the map once more,
    /// so that each value can be collected as a place.
    pub(super) fn recount_values(
        &mut self,
        options: &ReadOptions,
        read: &dyn Fn(&ReadOptions) -> Result<Self>,
    ) -> Result<()> {
        let place = |entry: &ValueCount| PlaceSpec::Values(entry.value.clone());
        let places = Vec::from_iter(self.values.iter().map(place));
        let map = read(&places.iter().fold(options.clone().count_values(0), ReadOptions::place))?;
        for (entry, place) in self.values.iter_mut().zip(&places) {
            entry.count = map.place(place)?.iter().count() as u64;
        }
        self.values.retain(|entry| entry.count > 0);
        self.values.sort_by_key(|entry| (entry.value == NODATA, std::cmp::Reverse(entry.count)));
        Ok(())
    }
}
