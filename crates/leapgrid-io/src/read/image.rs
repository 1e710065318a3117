//! What PNG and Netpbm images share: pixels into rows for the classifier.

use super::classify::{Classifier, Row};
use super::legend::{self, Legend, Meaning};
use super::planes::Planes;
use super::{Grid, bits};
use crate::{Error, Result, Warning, WarningKind, memory};

/// The colour of each grey level from 0 to `white`.
pub(super) fn greys(white: u32) -> Vec<u32> {
    (0..=white).map(|level| (level * 256 / white).min(255) * 0x01_01_01).collect()
}

pub(super) fn mid_grey_warning(values_present: &str) -> Warning {
    let message = format!(
        "many pixels are neither light nor dark, as a robot map's unknown space is, and those of \
         half brightness or more are read as ground. Choose with --ground, --gap and --wall \
         among these values (with their cells): {values_present}"
    );
    Warning::new(WarningKind::MidGreys, message)
}

/// Collects an image's rows.
pub(super) struct Image<'a> {
    legend: &'a Legend<'a, u32>,
    classifier: Classifier<'a, u32>,
    planes: Planes,
    /// By grey level or palette index.
    brightness_table: Vec<u8>,
    brightness: Vec<u8>,
    /// The next row's grey levels, palette indices or colours.
    pub pixels: Vec<u32>,
    /// Those of its pixels that are transparent. May be empty.
    pub transparent: Vec<u64>,
}

impl<'a> Image<'a> {
    pub fn new(legend: &'a Legend<'a, u32>, cols: usize) -> Self {
        let brightness_table = match legend.meaning {
            Meaning::Indexed(colours) => colours.iter().map(|&c| legend::brightness(c)).collect(),
            _ => Vec::new(),
        };
        Self {
            legend,
            classifier: Classifier::new(legend),
            planes: Planes::new(cols, legend.places.len()),
            brightness_table,
            brightness: Vec::new(),
            pixels: Vec::new(),
            transparent: Vec::new(),
        }
    }

    /// Takes `self.pixels` as the cells of `row` in every `step`th column from `first_col`.
    pub fn put(&mut self, row: usize, first_col: usize, step: usize) -> Result<()> {
        let table = &self.brightness_table;
        let highest = self.pixels.iter().fold(0, |highest, &pixel| pixel.max(highest)) as usize;
        if !table.is_empty() && highest >= table.len() {
            let last = table.len() - 1;
            let message =
                format!("row {row} holds {highest}, but the image's values end at {last}");
            return Err(Error::malformed(message));
        }
        if self.legend.by_brightness {
            memory::resize(&mut self.brightness, self.pixels.len())?;
            let pairs = self.brightness.iter_mut().zip(&self.pixels);
            match table[..] {
                [] => pairs.for_each(|(shade, &pixel)| *shade = legend::brightness(pixel)),
                _ => pairs.for_each(|(shade, &pixel)| *shade = table[pixel as usize]),
            }
        }
        let (values, hidden, brightness) = (&self.pixels, &self.transparent, &self.brightness);
        self.classifier.classify(Row { values, hidden, brightness }, 1);
        self.planes.rows = self.planes.rows.max(row + 1);
        for (plane, cells) in self.classifier.bits().filter(|(_, cells)| !bits::is_empty(cells)) {
            let words = self.planes.row_mut(plane, row)?;
            if step == 1 {
                bits::add(words, cells);
            } else {
                let cols = bits::positions(cells).map(|index| first_col + index * step);
                cols.for_each(|col| words[col / 64] |= 1 << (col % 64));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Grid {
        self.classifier.counts.into_grid(self.legend, self.planes)
    }
}

/// Sample `index` of a row whose samples are `width` bits each, packed from the high bit down.
#[inline]
pub(super) fn packed_sample(row: &[u8], index: usize, width: usize) -> u64 {
    let (start, end) = (index * width, (index + 1) * width);
    let bytes = &row[start / 8..end.div_ceil(8)];
    let window = bytes.iter().fold(0, |window, &byte| window << 8 | u64::from(byte));
    window >> (end.wrapping_neg() % 8) & ((1 << width) - 1)
}
