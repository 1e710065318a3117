//! Writes TIFFs of many kinds, sound or not. `tests/gdal` holds the reader to GDAL's files too.

use std::collections::BTreeMap;
use std::io::Write;

#[derive(Clone)]
pub enum Tag {
    Longs(Vec<u64>),
    Doubles(Vec<f64>),
    Text(&'static str),
}

#[derive(Clone)]
pub struct Tiff {
    pub rows: usize,
    pub cols: usize,
    pub bands: usize,
    pub bits: usize,
    /// 1 unsigned, 2 signed, 3 float.
    pub format: u64,
    pub compression: u64,
    pub predictor: u64,
    pub chunk_rows: usize,
    pub tile_cols: Option<usize>,
    pub is_planar: bool,
    pub is_big: bool,
    pub is_big_endian: bool,
    /// Added to the tags that the fields give, or put in their place.
    pub tags: Vec<(u16, Tag)>,
}

impl Tiff {
    pub fn new(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            bands: 1,
            bits: 8,
            format: 1,
            compression: 1,
            predictor: 1,
            chunk_rows: rows,
            tile_cols: None,
            is_planar: false,
            is_big: false,
            is_big_endian: false,
            tags: Vec::new(),
        }
    }

    pub fn with(mut self, tag: u16, value: Tag) -> Self {
        self.tags.push((tag, value));
        self
    }

    /// `raw` gives the bits of a sample by row, column and band.
    pub fn build(&self, raw: impl Fn(usize, usize, usize) -> u64) -> Vec<u8> {
        self.build_sparse(|_, _| true, raw)
    }

    /// Writes only the chunks for whose first row and column `is_written` holds.
    pub fn build_sparse(
        &self,
        is_written: impl Fn(usize, usize) -> bool,
        raw: impl Fn(usize, usize, usize) -> u64,
    ) -> Vec<u8> {
        let (mut file, mut offsets, mut lens) = (vec![0; 16], Vec::new(), Vec::new());
        let chunk_cols = self.tile_cols.unwrap_or(self.cols);
        let stride = if self.is_planar { 1 } else { self.bands };
        for plane in 0..self.bands / stride {
            for top in (0..self.rows).step_by(self.chunk_rows) {
                for left in (0..self.cols).step_by(chunk_cols) {
                    let end = if self.tile_cols.is_some() { usize::MAX } else { self.rows };
                    let rows = (top..end.min(top + self.chunk_rows)).flat_map(|row| {
                        let samples = (0..chunk_cols * stride)
                            .map(|i| raw(row, left + i / stride, plane + i % stride));
                        self.row_bytes(samples.collect(), stride)
                    });
                    let chunk = is_written(top, left).then(|| self.compress(rows.collect()));
                    offsets.push(chunk.as_ref().map_or(0, |_| file.len() as u64));
                    lens.push(chunk.as_ref().map_or(0, |chunk| chunk.len() as u64));
                    file.extend(chunk.unwrap_or_default());
                }
            }
        }
        let mut longs = vec![
            (256, vec![self.cols as u64]),
            (257, vec![self.rows as u64]),
            (258, vec![self.bits as u64; self.bands]),
            (259, vec![self.compression]),
            (277, vec![self.bands as u64]),
            (284, vec![1 + u64::from(self.is_planar)]),
            (317, vec![self.predictor]),
            (339, vec![self.format; self.bands]),
        ];
        let height = vec![self.chunk_rows as u64];
        longs.extend(match self.tile_cols {
            Some(width) => {
                vec![(322, vec![width as u64]), (323, height), (324, offsets), (325, lens)]
            }
            None => vec![(273, offsets), (278, height), (279, lens)],
        });
        let longs = longs.into_iter().map(|(tag, values)| (tag, Tag::Longs(values)));
        self.append_directory(file, longs.chain(self.tags.clone()).collect())
    }

    fn bytes(&self, number: u64, size: usize) -> Vec<u8> {
        let mut bytes = number.to_le_bytes()[..size].to_vec();
        if self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }

    fn row_bytes(&self, mut samples: Vec<u64>, stride: usize) -> Vec<u8> {
        if self.predictor == 2 {
            (stride..samples.len())
                .rev()
                .for_each(|i| samples[i] = samples[i].wrapping_sub(samples[i - stride]));
        }
        if self.predictor == 3 {
            let planes = (0..self.bits / 8).rev();
            let mut bytes: Vec<u8> =
                planes.flat_map(|b| samples.iter().map(move |s| (s >> (8 * b)) as u8)).collect();
            (stride..bytes.len())
                .rev()
                .for_each(|i| bytes[i] = bytes[i].wrapping_sub(bytes[i - stride]));
            return bytes;
        }
        if self.bits.is_multiple_of(8) {
            return samples.iter().flat_map(|&sample| self.bytes(sample, self.bits / 8)).collect();
        }
        let bits =
            samples.iter().flat_map(|s| (0..self.bits).rev().map(move |b| (s >> b & 1) as u8));
        let pack = |bits: &[u8]| bits.iter().zip((0..8).rev()).map(|(bit, at)| bit << at).sum();
        bits.collect::<Vec<_>>().chunks(8).map(pack).collect()
    }

    fn compress(&self, bytes: Vec<u8>) -> Vec<u8> {
        match self.compression {
            5 => weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8)
                .encode(&bytes)
                .unwrap(),
            8 => {
                let mut encoder =
                    flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
                encoder.write_all(&bytes).unwrap();
                encoder.finish().unwrap()
            }
            32773 => bytes
                .chunks(3)
                .flat_map(|run| match *run {
                    [a, b, c] if a == b && b == c => vec![128, 254, a],
                    _ => [&[run.len() as u8 - 1], run].concat(),
                })
                .collect(),
            50000 => zstd::encode_all(&bytes[..], 1).unwrap(),
            _ => bytes,
        }
    }

    fn append_directory(&self, mut file: Vec<u8>, tags: BTreeMap<u16, Tag>) -> Vec<u8> {
        let word = if self.is_big { 8 } else { 4 };
        let mut table = self.bytes(tags.len() as u64, if self.is_big { 8 } else { 2 });
        for (tag, value) in tags {
            let (field_type, size, numbers) = match value {
                Tag::Longs(numbers) => (if self.is_big { 16 } else { 4 }, word, numbers),
                Tag::Doubles(numbers) => (12, 8, numbers.into_iter().map(f64::to_bits).collect()),
                Tag::Text(text) => (2, 1, text.bytes().chain([0]).map(u64::from).collect()),
            };
            let mut values: Vec<u8> = numbers.iter().flat_map(|&n| self.bytes(n, size)).collect();
            if values.len() > word {
                let offset = self.bytes(file.len() as u64, word);
                file.extend(std::mem::replace(&mut values, offset));
            }
            values.resize(word, 0);
            let count = self.bytes(numbers.len() as u64, word);
            table.extend(
                [self.bytes(tag.into(), 2), self.bytes(field_type, 2), count, values].concat(),
            );
        }
        let order = if self.is_big_endian { b"MM" } else { b"II" }.to_vec();
        let version = match self.is_big {
            true => [self.bytes(43, 2), self.bytes(8, 2), vec![0, 0]].concat(),
            false => self.bytes(42, 2),
        };
        let header = [order, version, self.bytes(file.len() as u64, word)].concat();
        file[..header.len()].copy_from_slice(&header);
        [file, table, vec![0; word]].concat()
    }
}

/// A map of 2 rows and 3 columns with square cells, and these GeoTIFF keys and their values.
pub fn placed(cell_size: f64, keys: &[(u64, u64)]) -> Tiff {
    let entries = keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
    Tiff::new(2, 3)
        .with(33550, Tag::Doubles(vec![cell_size, cell_size, 0.0]))
        .with(33922, Tag::Doubles(vec![0.0, 0.0, 0.0, 1000.0, 2000.0, 0.0]))
        .with(34735, Tag::Longs([1, 1, 0, keys.len() as u64].into_iter().chain(entries).collect()))
}
