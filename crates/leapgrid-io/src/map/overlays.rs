//! Places that are laid over a map's legend as ground, gap or wall. Unlike paint, they change no
//! cell's value.

use leapgrid::{Kind, Mask, Place, Terrain, memory};

use super::loaded::{Barrier, Map};
use crate::Result;
use crate::settings::{PlaceSpec, ReadOptions};
use crate::wording::Setting;

impl Map {
    /// Lays the options' places over it in order, and returns those that were made ground.
    pub(super) fn lay_overlays(&mut self, options: &ReadOptions) -> Result<Place> {
        let mut as_ground = Place::default();
        if options.overlays.is_empty() {
            return Ok(as_ground);
        }
        let (rows, cols) = (self.terrain.rows(), self.terrain.cols());
        let per_row = cols.div_ceil(64);
        let words = |mask: Option<&Mask>| match mask {
            Some(mask) => memory::copy(mask.words()),
            None => memory::zeroed(rows * per_row),
        };
        let mut planes = [words(Some(self.terrain.ground()))?, words(self.terrain.walls())?];
        for (kind, text) in &options.overlays {
            let spec = PlaceSpec::parse(text, &*self.storage)
                .map_err(|error| error.about(Setting::of(*kind)))?;
            let place = self.place_with_notes(&spec)?;
            for cell in place.iter() {
                let word = cell.row * per_row + cell.col / 64;
                let bit = cell.col % 64;
                for (words, own) in planes.iter_mut().zip([Kind::Ground, Kind::Wall]) {
                    words[word] = words[word] & !(1 << bit) | u64::from(own == *kind) << bit;
                }
            }
            if *kind == Kind::Ground {
                as_ground = as_ground.union(place);
            } else {
                self.note_barrier(Setting::of(*kind), &spec, place);
            }
        }
        let [ground, walls] = planes.map(|words| Mask::from_words(rows, cols, words));
        self.terrain = Terrain::new(ground?, Some(walls?))?.watched(&self.watch);
        Ok(as_ground)
    }

    pub(super) fn note_barrier(&mut self, setting: Setting, place: &PlaceSpec, cells: Place) {
        if self.level.is_none() {
            self.barriers.push(Barrier { setting, place: place.clone(), cells });
        }
    }
}
