use std::io::Write;

use leapgrid::Kind;
use leapgrid_io::{ReadOptions, WarningKind};
use png::{BitDepth, ColorType};

use crate::{assert_says, counts, drawn, ground, read, refusal, warnings};

/// An image of one row of three pixels.
pub fn png(colour: ColorType, depth: BitDepth, data: &[u8], transparency: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 0, 0, 255, 250, 250, 0][..]);
    }
    if !transparency.is_empty() {
        encoder.set_trns(transparency);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

/// A grey image. The `png` crate does not write interlaced ones.
pub fn interlaced_png(rows: usize, cols: usize, level: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    const PASSES: [&[u8; 8]; 4] = [b"16462646", b"77777777", b"56565656", b"36463646"];
    let pass_of = |row: usize, col: usize| PASSES[[0, 1, 2, 1, 3, 1, 2, 1][row % 8]][col % 8];
    let mut data = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    for (pass, row) in (b'1'..=b'7').flat_map(|pass| (0..rows).map(move |row| (pass, row))) {
        let line = (0..cols).filter(|&col| pass_of(row, col) == pass).map(|col| level(row, col));
        let line: Vec<u8> = std::iter::once(0).chain(line).collect();
        data.write_all(if line.len() > 1 { &line } else { &[] }).unwrap();
    }
    let header = [&(cols as u32).to_be_bytes()[..], &(rows as u32).to_be_bytes(), &[8, 0, 0, 0, 1]];
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, body) in
        [(b"IHDR", header.concat()), (b"IDAT", data.finish().unwrap()), (b"IEND", vec![])]
    {
        let mut checksum = flate2::Crc::new();
        checksum.update(&[name, &body[..]].concat());
        file.extend(
            [&(body.len() as u32).to_be_bytes(), name, &body[..], &checksum.sum().to_be_bytes()]
                .concat(),
        );
    }
    file
}

#[test]
fn light_is_ground_dark_is_wall_and_transparent_is_gap() {
    use {BitDepth::*, ColorType::*};
    for (file, cells) in [
        (png(Grayscale, One, &[0b1010_0000], &[]), ".#."),
        (png(Grayscale, Two, &[0b1001_1100], &[0, 3]), ".#~"),
        (png(Grayscale, Eight, &[128, 127, 200], &[0, 200]), ".#~"),
        (png(Grayscale, Sixteen, &[128, 0, 127, 255, 1, 2], &[1, 2]), ".#~"),
        (png(GrayscaleAlpha, Eight, &[255, 255, 0, 128, 255, 127], &[]), ".#~"),
        (png(Indexed, Four, &[0x21, 0x00], &[0]), ".#~"),
        (png(Rgb, Eight, &[0, 255, 0, 255, 0, 0, 1, 2, 3], &[0, 1, 0, 2, 0, 3]), ".#~"),
        (png(Rgba, Sixteen, &[[255; 8], [0, 0, 0, 0, 0, 0, 255, 0], [0; 8]].concat(), &[]), ".#~"),
        (b"P1\n# ink is 1\n3 2\n010\n1 0 0\n".to_vec(), ".#./#.."),
        (b"P4 3 2 \x40\x80".to_vec(), ".#./#.."),
        (b"P2 3 1 100 50 49 100".to_vec(), ".#."),
        (b"P5\n3 1\n255\n\n\xff ".to_vec(), "#.#"),
        (b"P5\n2 1\n65535\n\x80\x00\x7f\xff".to_vec(), ".#"),
        (b"P6\n2 1\n255\n\x00\xff\x00\xff\x00\x00".to_vec(), ".#"),
    ] {
        assert_eq!(drawn(&read(&file, &ReadOptions::new())), cells, "{file:?}");
    }
}

#[test]
fn interlacing_changes_nothing() {
    let level = |row, col| if (row * 7 + col * col) % 5 < 2 { 0 } else { 255 };
    for (rows, cols) in [(1, 1), (2, 3), (5, 1), (9, 70), (17, 131)] {
        let line =
            |row| (0..cols).map(|col| if level(row, col) == 0 { '#' } else { '.' }).collect();
        let expected = (0..rows).map(line).collect::<Vec<String>>().join("/");
        assert_eq!(drawn(&read(interlaced_png(rows, cols, level), &ReadOptions::new())), expected);
    }
}

#[test]
fn a_legend_names_levels_indices_or_colours() {
    let palette = png(ColorType::Indexed, BitDepth::Eight, &[0, 1, 2], &[]);
    assert_eq!(drawn(&read(&palette, &ground("0").wall("2"))), ".~#");
    assert_eq!(drawn(&read(&palette, &ground("#0000FF"))), "~.~");
    let colours = png(ColorType::Rgb, BitDepth::Eight, &[0, 0, 255, 7, 7, 7, 0, 0, 255], &[]);
    assert_eq!(drawn(&read(&colours, &ground("#0000ff").wall("0-9"))), ".#.");
    let map = read(&colours, &ReadOptions::new().gap("#0000ff").count_values(9));
    assert_eq!(counts(&map), [("#0000ff", 2, Kind::Gap), ("#070707", 1, Kind::Wall)]);
}

#[test]
fn mid_greys_warn_until_they_are_named() {
    let robot_map = "P2 4 1 255 254 205 205 0";
    let map = read(robot_map, &ReadOptions::new());
    assert_eq!((drawn(&map).as_str(), warnings(&map)), ("...#", vec![WarningKind::MidGreys]));
    assert_says(map.warnings()[0].to_string(), "205 (2), 0 (1), 254 (1)");
    let map = read(robot_map, &ReadOptions::new().wall("205"));
    assert_eq!((drawn(&map).as_str(), warnings(&map)), (".###", vec![]));
}

#[test]
fn pixels_must_agree_with_the_header() {
    let fault = |file: &[u8]| refusal(file, &ReadOptions::new());
    assert_says(fault(b"P5 180000 180000 255 abc"), "cannot hold 180000 rows");
    assert_says(fault(b"P5 2 2 255 abc"), "cut short");
    assert_says(fault(b"P5 2 1 255 abc"), "more follows");
    assert_says(fault(b"P2 2 1 9 3 10"), "values end at 9");
    let file = interlaced_png(50, 50, |row, col| (row * col) as u8);
    assert_says(fault(&file[..file.len() / 2]), "cut short");
}
