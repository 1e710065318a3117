//! A folder of rasters gives what the joined raster does.

use std::ops::Range;
use std::sync::Arc;

use leapgrid::{Kind, Watch};
use leapgrid_io::files::Memory;
use leapgrid_io::{Format, Map, PlaceSpec, ReadOptions, Result, WarningKind};

use crate::images::interlaced_png;
use crate::tiff_builder::{Tag, Tiff};
use crate::{assert_says, counts, drawn, ground, message, warnings};

const UTM: u64 = 32617;

fn open(files: &[(impl AsRef<str>, Vec<u8>)], options: &ReadOptions) -> Result<Map> {
    let memory = Arc::new(Memory::new());
    for (name, bytes) in files {
        memory.insert(format!("tiles/{}", name.as_ref()), bytes.clone());
    }
    Map::open("tiles", &options.clone().in_files(memory))
}

/// Puts the top left corner at a row and column of a grid of 30 m.
fn at(tiff: Tiff, row: f64, col: f64, system: u64) -> Tiff {
    let corner = [500_000.0 + 30.0 * col, 4_000_000.0 - 30.0 * row];
    tiff.with(33550, Tag::Doubles(vec![30.0, 30.0, 0.0]))
        .with(33922, Tag::Doubles(vec![0.0, 0.0, 0.0, corner[0], corner[1], 0.0]))
        .with(34735, Tag::Longs(vec![1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, system]))
}

/// Two rows of two cells that all hold `value`, with 9 as nodata.
fn square(row: f64, col: f64, value: u64) -> Vec<u8> {
    at(Tiff::new(2, 2), row, col, UTM).with(42113, Tag::Text("9")).build(|_, _, _| value)
}

/// One row of cells from column `col` on.
fn ascii(col: usize, cells: &str) -> Vec<u8> {
    let cols = cells.split(' ').count();
    format!("ncols {cols}\nnrows 1\nxllcorner {col}\nyllcorner 0\ncellsize 1\n{cells}\n").into()
}

/// A TIFF's sample format and bits, and its nodata value.
type Encoding = (u64, usize, &'static str);

const ENCODINGS: [Encoding; 7] = [
    (1, 8, "255"),
    (1, 8, "0"),
    (2, 8, "-1"),
    (1, 16, "65535"),
    (2, 32, "-9999"),
    (3, 32, "nan"),
    (3, 64, "-1e300"),
];

/// The cells of a window of the map, in strips or tiles of a random size.
fn window_tiff(
    random: &mut fastrand::Rng,
    [rows, cols]: &[Range<usize>; 2],
    (format, bits, nodata): Encoding,
    value: impl Fn(usize, usize) -> Option<u8>,
) -> Vec<u8> {
    let mut tiff = Tiff { format, bits, ..Tiff::new(rows.len(), cols.len()) };
    tiff.chunk_rows = random.usize(1..=rows.len().min(40));
    tiff.tile_cols = random.bool().then(|| 16 * random.usize(1..6));
    let tiff = at(tiff, rows.start as f64, cols.start as f64, UTM).with(42113, Tag::Text(nodata));
    let nodata: f64 = nodata.parse().unwrap();
    tiff.build(|row, col, _| {
        let number = value(rows.start + row, cols.start + col).map_or(nodata, f64::from);
        match (format, bits) {
            (3, 32) => (number as f32).to_bits().into(),
            (3, _) => number.to_bits(),
            _ => number as i64 as u64,
        }
    })
}

/// All that can be told of a map that was read with the place `value:2,nodata`.
fn contents(map: &Map) -> impl PartialEq + std::fmt::Debug {
    let mut costs = vec![0.0; map.terrain().rows() * map.terrain().cols()];
    map.costs().map(|all| all.fill_rows(0, &mut costs)).transpose().unwrap();
    let place = map.place(&"value:2,nodata".parse().unwrap()).unwrap();
    let nodata = map.nodata().map(|cells| cells.words().to_vec());
    let placement = (map.transform(), map.crs(), map.cell_size().ok());
    let values = map.values().to_vec();
    (drawn(map), costs, Vec::from_iter(place.iter()), nodata, values, placement, warnings(map))
}

#[test]
fn random_tiles_give_the_joined_raster() {
    let place: PlaceSpec = "value:2,nodata".parse().unwrap();
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let windows: Vec<[Range<usize>; 2]> = (0..random.usize(1..7))
            .map(|_| {
                [30, 90].map(|most| {
                    let start = random.usize(..most);
                    start..start + random.usize(1..most)
                })
            })
            .collect();
        // Each tile lacks some cells, which another may have.
        let in_tile = |tile: usize, row: usize, col: usize| {
            let [rows, cols] = &windows[tile];
            let is_there = rows.contains(&row) && cols.contains(&col);
            let value = 1 + (row * row + col / 3 + row * col / 5) % 4;
            (is_there && !(row + col / 2 + tile).is_multiple_of(5)).then_some(value as u8)
        };
        let common = random.bool().then(|| random.choice(ENCODINGS).unwrap());
        let tiles = Vec::from_iter(windows.iter().enumerate().map(|(tile, window)| {
            let encoding = common.unwrap_or_else(|| random.choice(ENCODINGS).unwrap());
            let cells = |row, col| in_tile(tile, row, col);
            (format!("{tile}.tif"), window_tiff(&mut random, window, encoding, cells))
        }));
        let extent = [0, 1].map(|axis| {
            let sides = || windows.iter().map(|window| &window[axis]);
            sides().map(|side| side.start).min().unwrap()
                ..sides().map(|side| side.end).max().unwrap()
        });
        let joined = window_tiff(&mut random, &extent, ENCODINGS[0], |row, col| {
            (0..windows.len()).find_map(|tile| in_tile(tile, row, col))
        });

        let mut options = match seed % 3 {
            0 => ground("1-2").wall("4"),
            1 => ground("3,nodata"),
            _ => ReadOptions::new().cost("1=2,2-3=5,nodata=7".parse().unwrap()),
        };
        options = options.place(&place).keep_nodata(true).count_values(9);
        if seed % 10 == 0 {
            options = options.reproject("EPSG:32618".parse().unwrap());
        }
        let expected = Map::from_bytes(&joined, &options).unwrap();
        assert_eq!(contents(&open(&tiles, &options).unwrap()), contents(&expected), "seed {seed}");
    }
}

#[test]
fn tall_tiles_are_read_in_several_strips_that_do_not_line_up() {
    // Each is decoded 64 rows at a time, and only some of its chunks are stored.
    let [rows, cols] = [600, 1 << 14];
    let value = |row: usize, col: usize| u64::from((row + col).is_multiple_of(7));
    let is_stored = |_, col| col < 32;
    let tile = |top: usize, left: usize| {
        let tiff = Tiff { chunk_rows: 16, tile_cols: Some(32), ..Tiff::new(rows, cols) };
        let tiff = at(tiff, top as f64, left as f64, UTM).with(42113, Tag::Text("9"));
        tiff.build_sparse(is_stored, |row, col, _| value(top + row, left + col))
    };
    let corners = [(0, 0), (101, 20)];
    let tiles = corners.map(|(top, left)| (format!("{top}.tif"), tile(top, left)));
    let map = open(&tiles, &ground("1")).unwrap();
    let cells = (0..rows + 101).flat_map(|row| (0..52).map(move |col| (row, col)));
    let covered = Vec::from_iter(cells.filter(|(row, col)| {
        let covers =
            |&(top, left)| (top..top + rows).contains(row) && (left..left + 32).contains(col);
        corners.iter().any(covers)
    }));
    assert_eq!(map.data_cells(), covered.len() as u64);
    let expected = covered.into_iter().filter(|&(row, col)| value(row, col) == 1);
    assert!(map.terrain().ground().iter().map(|cell| (cell.row, cell.col)).eq(expected));
}

#[test]
fn what_lies_beside_the_tiles_is_applied_or_left_out() {
    let aux = r#"<PAMDataset><PAMRasterBand band="1"><NoDataValue>1</NoDataValue></PAMRasterBand>
        </PAMDataset>"#;
    let unplaced = Tiff::new(2, 2).build(|row, _, _| 1 + row as u64);
    let mut files = vec![
        ("A.TIF", square(0.0, 0.0, 1)),
        ("A.TIF.msk", Tiff::new(2, 2).build(|row, col, _| (row + col) as u64)),
        ("A.TIF.ovr", square(0.0, 0.0, 5)),
        ("A.zip", b"PK\x03\x04".to_vec()),
        ("A.png", interlaced_png(1, 1, |_, _| 0)),
        ("b.tiff", unplaced),
        ("b.tfw", b"30\n0\n0\n-30\n500105\n3999985".to_vec()),
        ("b.prj", b"+proj=utm +zone=17 +datum=WGS84".to_vec()),
        ("b.tiff.aux.xml", aux.into()),
        ("._A.TIF", vec![0, 5, 22, 7]),
        (".old/c.tif", square(0.0, 0.0, 5)),
        ("__MACOSX/._A.TIF", vec![0, 5, 22, 7]),
        ("README.txt", b"1 forest\n2 water\n".to_vec()),
        ("index.csv", b"1,2\n3,4\n".to_vec()),
        ("item.json", br#"{"type": "Feature", "layers": []}"#.to_vec()),
        ("faulty.json", b"{".to_vec()),
        ("mosaic.vrt", b"<VRTDataset/>".to_vec()),
        ("Thumbs.db", vec![0; 9]),
    ];
    let options = ground("1").wall("2");
    let map = open(&files, &options).unwrap();
    assert_eq!((drawn(&map).as_str(), map.data_cells()), ("~.~~~/..~##", 5));
    assert_eq!((map.format(), map.epsg(), warnings(&map)), (Format::GeoTiff, Some(32617), vec![]));
    for read in ["tiles/A.TIF", "tiles/A.TIF.msk", "tiles/b.tiff", "tiles/b.prj"] {
        assert!(map.files().contains(&read.into()), "{read}");
    }

    files.extend([
        ("c.asc", ascii(0, "2 1")),
        ("d.tif.part", vec![]),
        ("e.zip", vec![]),
        ("south/f.tif", square(2.0, 0.0, 1)),
    ]);
    let map = open(&files, &options).unwrap();
    assert_says(map.warnings()[0].to_string(), "not read: c.asc, d.tif.part, e.zip, south");
    assert_eq!(drawn(&open(&files, &options.format(Format::EsriAscii)).unwrap()), "#.");
}

#[test]
fn whatever_may_hold_a_tile_is_named_at_any_depth() {
    let warning = |other: &str| {
        let files = [("a.tif", square(0.0, 0.0, 1)), (other, square(0.0, 2.0, 1))];
        open(&files, &ground("1")).unwrap().warnings().first().map(ToString::to_string)
    };
    for ending in "bz2 xz zst tgz rar partial tmp hdf h5".split(' ') {
        let name = format!("b.{ending}");
        assert_says(warning(&name).unwrap(), &format!("not read: {name}"));
    }
    for path in ["x/y/b.tif", "x/y/b.zip", "x/1/2/3/4/5/6/7/b.tif"] {
        assert_says(warning(path).unwrap(), "not read: x");
    }
    for path in ["b.gpkg", "x/y/notes.txt", "x/a.zip"] {
        assert_eq!(warning(path), None);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_is_followed_and_a_loop_of_them_ends() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.tif"), square(0.0, 0.0, 1)).unwrap();
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("inner/loop")).unwrap();
    let map = Map::open(folder.path(), &ground("1")).unwrap();
    assert_says(map.warnings()[0].to_string(), "not read: inner");
}

#[test]
fn an_output_among_the_tiles_is_named() {
    let output = ("regions.tif", square(0.0, 0.0, 2));
    let files = [("a.tif", square(0.0, 0.0, 1)), output.clone()];
    assert_says(message(open(&files, &ground("1"))), "regions.tif holds 2");
    let map = open(&[("a.asc", ascii(0, "1 2")), output], &ground("2")).unwrap();
    assert_says(map.warnings()[0].to_string(), "is a tile, such as regions.tif, and these");
}

#[test]
fn tiles_on_both_sides_of_180_degrees_are_joined_there() {
    let open_at = |size: f64, wests: &[f64]| {
        let tiles = wests.iter().enumerate().map(|(number, &west)| {
            let tiff = Tiff::new(1, 2)
                .with(33550, Tag::Doubles(vec![size, size, 0.0]))
                .with(33922, Tag::Doubles(vec![0.0, 0.0, 0.0, west, -16.0, 0.0]))
                .with(34735, Tag::Longs(vec![1, 1, 0, 2, 1024, 0, 1, 2, 2048, 0, 1, 4326]));
            (format!("{number}.tif"), tiff.build(|_, col, _| u64::from(west > 0.0 || col == 0)))
        });
        open(&Vec::from_iter(tiles), &ground("1").wall("0"))
    };
    let west = |map: &Map| map.transform().unwrap().coefficients()[0];
    for wests in [[179.0, -180.0, -178.5], [-178.5, -180.0, 179.0]] {
        let map = open_at(0.5, &wests).unwrap();
        assert_eq!((drawn(&map).as_str(), west(&map)), ("...#~.#", 179.0));
    }
    // Neither is much narrower the other way round.
    for wests in [&[-100.0, 100.0][..], &[-180.0, -90.0, 0.0, 90.0, 179.0]] {
        assert_eq!(west(&open_at(0.5, wests).unwrap()), wests[0]);
    }
    assert_says(message(open_at(0.7, &[-179.2, 178.5])), "0.tif and 1.tif lie on either side");
}

#[test]
fn ascii_grids_are_tiles_under_either_ending_and_warn_once() {
    let files = [
        ("a.asc", ascii(0, "1 -9999")),
        ("b.txt", ascii(3, "-9999 1")),
        ("notes.txt", b"Two tiles".to_vec()),
    ];
    let map = open(&files, &ground("1").wall("nodata")).unwrap();
    assert_eq!((drawn(&map).as_str(), warnings(&map)), (".~#~.", vec![WarningKind::Nodata]));
    assert_says(map.warnings()[0].to_string(), "a.asc: -9999");
}

#[test]
fn images_with_world_files_are_tiles() {
    let level = |row: usize, col: usize| if (row * 7 + col * col) % 5 < 2 { 0 } else { 255 };
    let mut files = vec![
        ("a.png", interlaced_png(9, 11, level)),
        ("b.png", interlaced_png(9, 12, |row, col| level(row, col + 8))),
    ];
    assert_says(message(open(&files, &ReadOptions::new())), "tiles: this ");
    files.extend([("a.pgw", b"1 0 0 -1 0 0".to_vec()), ("b.pgw", b"1 0 0 -1 8 0".to_vec())]);
    let joined = crate::read(interlaced_png(9, 20, level), &ReadOptions::new());
    assert_eq!(drawn(&open(&files, &ReadOptions::new()).unwrap()), drawn(&joined));

    let depths = [("a.pgm", "P2 1 1 255 9"), ("b.pgm", "P2 1 1 9 9")]
        .into_iter()
        .chain([("a.wld", "1 0 0 -1 0 0"), ("b.wld", "1 0 0 -1 1 0")]);
    let depths = Vec::from_iter(depths.map(|(name, text)| (name, text.into())));
    assert_says(message(open(&depths, &ground("9"))), "a.pgm and b.pgm differ in their palettes");
}

#[test]
fn tiles_of_differing_types_keep_their_values() {
    let cell = |col, (format, bits), raw| {
        at(Tiff { format, bits, ..Tiff::new(1, 1) }, 0.0, col, UTM).build(|_, _, _| raw)
    };
    let pair = |first, second| [("a.tif", first), ("b.tif", second)];
    let options = ground("0.1,4294967295").count_values(9);
    let integers = pair(cell(0.0, (1, 32), u32::MAX.into()), cell(1.0, (2, 8), 255));
    let map = open(&integers, &options).unwrap();
    assert_eq!(counts(&map), [("-1", 1, Kind::Gap), ("4294967295", 1, Kind::Ground)]);

    let single = cell(0.0, (3, 32), 0.1_f32.to_bits().into());
    let map = open(&pair(single.clone(), cell(1.0, (3, 64), 0.1_f64.to_bits())), &options).unwrap();
    assert_eq!((drawn(&map).as_str(), warnings(&map)), ("..", vec![]));
    let map = open(&pair(single.clone(), cell(1.0, (1, 32), u32::MAX.into())), &options).unwrap();
    assert_eq!((drawn(&map).as_str(), warnings(&map)), ("~.", vec![WarningKind::MixedTypes]));
    assert_says(
        message(open(&pair(single, cell(1.0, (2, 64), 1)), &options)),
        "a.tif holds 32-bit floats and b.tif holds 64-bit signed integers",
    );
}

#[test]
fn tiles_that_do_not_fit_together_are_an_error_that_names_both() {
    let plain = || Tiff::new(2, 2);
    let scaled = |x, y| at(plain(), 0.0, 2.0, UTM).with(33550, Tag::Doubles(vec![x, y, 0.0]));
    let no_keys = at(plain(), 0.0, 2.0, UTM).with(34735, Tag::Longs(vec![1, 1, 0, 0]));
    for (tiff, cause) in [
        (at(plain(), 0.0, 2.0, 32618), "differ in coordinate system: EPSG:32617 and EPSG:32618"),
        (no_keys, "differ in coordinate system: EPSG:32617 and none; assign b.tif its system"),
        (scaled(10.0, 10.0), "differ in cell size or direction: 30 by -30 and 10 by -10"),
        (scaled(30.0, 30.5), "differ in cell size or direction: 30 by -30 and 30 by -30.5"),
        (at(plain(), 0.25, 2.5, UTM), "differ in alignment: their cells are offset by 0.25 of a"),
    ] {
        let files = [("a.tif", square(0.0, 0.0, 1)), ("b.tif", tiff.build(|_, _, _| 1))];
        assert_says(
            message(open(&files, &ground("1"))),
            &format!("tiles: a.tif and b.tif {cause}"),
        );
    }
    let rounded = [("a.tif", square(0.0, 0.0, 1)), ("b.tif", square(0.001, 1.999, 1))];
    assert_eq!(drawn(&open(&rounded, &ground("1")).unwrap()), "..../....");

    // The first tile has nodata there, so the fault is between the other two.
    let overlapping = [("a.tif", 0.0, 9), ("b.tif", 0.0, 1), ("c.tif", 1.0, 2)]
        .map(|(name, shift, value)| (name, square(shift, shift, value)));
    assert_eq!(
        message(open(&overlapping, &ground("1"))),
        "tiles: two tiles overlap with different values: b.tif holds 1 at its cell 1,1, and c.tif \
         holds 2 at its cell 0,0; if one is an output, move it out of the folder"
    );
    let apart = [("a.tif", square(0.0, 0.0, 1)), ("b.tif", square(3e5, 1e6, 1))];
    assert_says(message(open(&apart, &ground("1"))), "the tiles reach from a.tif to b.tif");
}

#[test]
fn a_faulty_tile_is_an_error_that_names_it() {
    let good = square(0.0, 2.0, 1);
    for (bytes, cause) in [
        (vec![], "the file is empty"),
        (good[..30].to_vec(), ""),
        (b"<html>Not found</html>".to_vec(), ""),
        (Tiff::new(2, 2).build(|_, _, _| 1), "this has no coordinates"),
    ] {
        let files = [("a.tif", square(0.0, 0.0, 1)), ("b.tif", bytes)];
        assert_says(message(open(&files, &ground("1"))), &format!("tiles/b.tif: {cause}"));
    }
    let files = [("a.tif", good)];
    assert_says(message(open(&files, &ground("1").band(2))), "tiles/a.tif: there is no band 2");
    assert_says(message(open(&files, &ReadOptions::new())), "with their cells, are 1 (4)");
    assert_says(message(open(&files, &ground("1").format(Format::Png))), "holds no PNG image");
    assert_says(message(open(&files, &ground("1").format(Format::Csv))), "name the file");
}

#[test]
fn progress_counts_the_whole_mosaic_and_can_be_cancelled() {
    let files = [("a.tif", square(0.0, 0.0, 1)), ("b.tif", square(1.0, 3.0, 1))];
    let watch = Watch::new();
    open(&files, &ground("1").watch(&watch)).unwrap();
    assert_eq!(watch.progress(), (15, 15));
    watch.cancel();
    let error = open(&files, &ground("1").watch(&watch)).unwrap_err();
    assert_eq!(error.engine(), Some(&leapgrid::Error::Cancelled));
}
