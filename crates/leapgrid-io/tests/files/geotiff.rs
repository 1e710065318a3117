use leapgrid::{Cell, Kind, Mask};
use leapgrid_io::{PlaceSpec, ReadOptions};

use crate::tiff_builder::{Tag, Tiff};
use crate::{assert_says, counts, drawn, ground, read, refusal};

pub fn random_kind(random: &mut fastrand::Rng, most_side: usize) -> Tiff {
    let mut tiff = Tiff::new(random.usize(1..most_side / 4), random.usize(1..most_side));
    let types = [(1, 1), (1, 2), (1, 4), (1, 8), (1, 12), (1, 16), (1, 32), (1, 64)];
    let more_types = [(2, 8), (2, 16), (2, 32), (2, 64), (3, 16), (3, 32), (3, 64)];
    (tiff.format, tiff.bits) = random.choice([&types[..], &more_types].concat()).unwrap();
    tiff.compression = random.choice([1, 5, 8, 32773, 50000]).unwrap();
    if tiff.bits.is_multiple_of(8) && !matches!(tiff.compression, 1 | 32773) {
        tiff.predictor = random.u64(1..=if tiff.format == 3 { 3 } else { 2 });
    }
    (tiff.bands, tiff.chunk_rows) = (random.usize(1..4), random.usize(1..most_side / 3));
    tiff.tile_cols = random.bool().then(|| 16 * random.usize(1..6));
    (tiff.is_planar, tiff.is_big, tiff.is_big_endian) =
        (random.bool(), random.bool(), random.bool());
    tiff
}

#[test]
fn every_kind_of_storage_gives_the_same_cells() {
    let mut random = fastrand::Rng::with_seed(3);
    for case in 0..200 {
        let tiff = random_kind(&mut random, 150);
        // Three values of the type, as bits and as a legend names them.
        let values = match (tiff.format, tiff.bits) {
            (1, bits) => [0, 1, u64::MAX >> (64 - bits)].map(|v| (v, v.to_string())),
            (2, _) => [-128, 127, -1].map(|v: i64| (v as u64, v.to_string())),
            (_, 16) => {
                [(0xc100, -2.5), (0x3400, 0.25), (0x7bff, 65504.0)].map(|(b, v)| (b, v.to_string()))
            }
            (_, 32) => [-2.5, 0.1, 3e9].map(|v: f32| (v.to_bits().into(), v.to_string())),
            _ => [-2.5, 0.1, 3e99].map(|v: f64| (v.to_bits(), v.to_string())),
        };
        let choices = if tiff.bits == 1 { 2 } else { 3 };
        let which =
            |row: usize, col: usize, band: usize| (row * 5 + col * col / 11 + band) % choices;
        let file = tiff.build(|row, col, band| values[which(row, col, band)].0);
        let band = random.usize(..tiff.bands);
        let map = read(file, &ground(&values[1].1).wall(&values[0].1).band(band + 1));
        let holding = |index| {
            Mask::from_fn(tiff.rows, tiff.cols, |c| which(c.row, c.col, band) == index).unwrap()
        };
        assert_eq!(map.terrain().ground(), &holding(1), "case {case}");
        assert_eq!(
            map.terrain().walls(),
            Some(&holding(0)).filter(|m| !m.is_empty()),
            "case {case}"
        );
    }
}

#[test]
fn threads_and_long_strips_change_nothing() {
    let (rows, cols) = (1500, 1501);
    let value = |row: usize, col: usize| ((row * row + col) % 251 % 4) as u64;
    let twos = Mask::from_fn(rows, cols, |cell| value(cell.row, cell.col) == 2).unwrap();
    let place = PlaceSpec::Values("2".into());
    for (compression, chunk_rows, tile_cols) in [(8, 100, Some(208)), (5, rows, None)] {
        let tiff = Tiff { compression, chunk_rows, tile_cols, ..Tiff::new(rows, cols) };
        let map =
            read(tiff.build(|r, c, _| value(r, c)), &ground("2").place(&place).count_values(9));
        assert_eq!(map.terrain().ground(), &twos);
        assert!(map.place(&place).unwrap().iter().eq(twos.iter()));
        assert!(counts(&map).contains(&("2", twos.count(), Kind::Ground)));
    }
}

#[test]
fn values_compare_in_the_files_own_type() {
    let floats = [0.1, f32::NAN, f32::MIN, -0.0, 0.0];
    let tiff =
        Tiff { bits: 32, format: 3, ..Tiff::new(1, 5) }.with(42113, Tag::Text("-3.40282e+38"));
    let file = tiff.build(|_, col, _| floats[col].to_bits().into());
    let map = read(&file, &ground("..0.1").count_values(9));
    assert_eq!(drawn(&map), ".~~..");
    assert_eq!(
        counts(&map),
        [("0", 2, Kind::Ground), ("0.1", 1, Kind::Ground), ("nodata", 2, Kind::Gap)]
    );

    let file = Tiff { bits: 64, ..Tiff::new(1, 2) }.build(|_, col, _| (1 << 60) + col as u64);
    assert_eq!(drawn(&read(file, &ground("1152921504606846977"))), "~.");
    let file = Tiff::new(1, 3).build(|_, col, _| [0, 1, 255][col]);
    assert_eq!(drawn(&read(file, &ground("0.5..1e9").wall("-1,0.2"))), "~..");
}

#[test]
fn sparse_tiles_hold_nodata_or_zero() {
    let tiff = Tiff { tile_cols: Some(2), ..Tiff::new(2, 4) };
    let legend = ground("7").wall("0");
    let build = |tiff: &Tiff| tiff.build_sparse(|_, col| col == 2, |_, _, _| 7);
    assert_eq!(drawn(&read(build(&tiff), &legend)), "##../##..");
    let map = read(build(&tiff.with(42113, Tag::Text("9"))), &legend);
    assert_eq!((drawn(&map).as_str(), map.data_cells()), ("~~../~~..", 4));
}

#[test]
fn an_alpha_band_hides_cells() {
    let tiff = Tiff { bands: 2, ..Tiff::new(1, 3) }.with(338, Tag::Longs(vec![2]));
    let file = tiff.build(|_, col, band| if band == 1 && col == 1 { 0 } else { 5 });
    assert_eq!(drawn(&read(file, &ground("5").wall("nodata"))), ".#.");
}

#[test]
#[cfg(target_pointer_width = "64")]
fn cells_past_two_to_the_32_land_in_place() {
    let (rows, cols) = (70_000, 70_000);
    let tiff =
        Tiff { chunk_rows: 512, tile_cols: Some(512), compression: 8, ..Tiff::new(rows, cols) };
    let marked = Cell::new(rows - 2, cols - 3);
    let file = tiff.with(42113, Tag::Text("9")).build_sparse(
        |top, left| top + 512 >= rows && left + 512 >= cols,
        |row, col, _| u64::from(Cell::new(row, col) == marked),
    );
    let map = read(file, &ground("1"));
    let ground = map.terrain().ground();
    assert_eq!((ground.count(), ground.contains(marked)), (1, true));
    assert_eq!(map.data_cells(), 368 * 368);
}

#[test]
fn a_header_that_lies_is_caught() {
    for compression in [1, 5, 8, 32773, 50000] {
        let tiff = Tiff { compression, chunk_rows: 10, ..Tiff::new(40, 40) };
        let claiming = |claims: &[(u16, u64)]| {
            let tiff =
                claims.iter().fold(tiff.clone(), |t, &(tag, n)| t.with(tag, Tag::Longs(vec![n])));
            refusal(tiff.build(|row, col, _| (row ^ col) as u64), &ground("1"))
        };
        assert_says(claiming(&[(257, 160_000), (256, 160_000), (278, 40_000)]), "header is wrong");
        assert_says(claiming(&[(257, 4000)]), "need 400 strips or tiles, but it lists 4");
        assert_says(claiming(&[(256, 41)]), "header");
        assert_says(claiming(&[(256, 30)]), "longer than the header says");
        assert_says(claiming(&[(256, 1 << 30)]), "not possible");
        assert_says(claiming(&[(278, 0)]), "not possible");
    }
}

#[test]
fn damage_and_unsupported_storage_are_named() {
    let fault = |file: &[u8]| refusal(file, &ground("1"));
    let tiff = Tiff { compression: 8, ..Tiff::new(40, 40) };
    let build = |tiff: &Tiff| tiff.build(|row, col, _| (row * col) as u64);
    let mut file = build(&tiff);
    assert_says(fault(&file[..file.len() - 9]), "cut short");
    assert_says(fault(&build(&tiff.clone().with(279, Tag::Longs(vec![1 << 20])))), "cut short");
    assert_says(fault(&build(&Tiff { compression: 7, ..tiff })), "JPEG compression");
    assert_says(refusal(&file, &ReadOptions::new().band(2)), "no band 2");
    file[300] ^= 4;
    assert_says(fault(&file), "at cell 0,0");
}
