use leapgrid::Cell;
use leapgrid_io::{ErrorKind, GuardSpec, Length, Map, PlaceSpec, ReadOptions};

use crate::tiff_builder::{Tag, Tiff, placed};
use crate::{assert_says, ground, message, read};

const UTM: &[(u64, u64)] = &[(1024, 1), (3072, 32617)];

fn map_of(tiff: Tiff) -> Map {
    read(tiff.build(|_, _, _| 1), &ground("1"))
}

fn with_matrix([a, b, x, c, d, y]: [f64; 6]) -> Map {
    let matrix = [[a, b, 0.0, x], [c, d, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].concat();
    map_of(placed(1.0, UTM).with(33550, Tag::Doubles(vec![])).with(34264, Tag::Doubles(matrix)))
}

#[test]
fn a_point_means_the_cell_that_holds_it() {
    let map = map_of(placed(30.0, UTM));
    assert_eq!(map.cell_at(1000.0, 2000.0).unwrap(), Cell::new(0, 0));
    assert_eq!(map.cell_at(1060.0, 1969.9).unwrap(), Cell::new(1, 2));
    assert_eq!(map.cell_at(999.9, 2000.0).unwrap_err().kind(), ErrorKind::OffMap);
    assert_says(message(map.cell_at(1090.0, 2000.0)), "x runs 1000 to 1090 and y 1940 to 2000");
    assert_says(message(map.place(&"1010,1990".parse().unwrap())), "write xy:1010,1990");

    let points = map_of(placed(30.0, &[(1025, 2)]));
    assert_eq!(points.centre(Cell::new(0, 0)), (1000.0, 2000.0));
    let plain = read("...\n...\n", &ReadOptions::new());
    assert_eq!(plain.cell_at(2.9, 1.0).unwrap(), Cell::new(1, 2));
}

#[test]
fn rotated_and_south_up_frames() {
    let rotated = with_matrix([3.0, 4.0, 100.0, 4.0, -3.0, 200.0]);
    let south_up = with_matrix([5.0, 0.0, 100.0, 0.0, 5.0, 200.0]);
    for (map, (x, y)) in [(rotated, (113.5, 205.5)), (south_up, (112.5, 207.5))] {
        assert_eq!(map.centre(Cell::new(1, 2)), (x, y));
        assert_eq!(map.cell_at(x, y).unwrap(), Cell::new(1, 2));
        assert_eq!(map.cell_size().unwrap(), 5.0);
    }
}

#[test]
fn cell_size_follows_the_unit_or_says_why_not() {
    let size = |keys| map_of(placed(100.0, keys)).cell_size();
    assert_eq!(size(UTM).unwrap(), 100.0);
    assert_eq!(size(&[(1024, 1), (3072, 32767), (3076, 9002)]).unwrap(), 30.48);
    assert!((size(&[(1024, 1), (3072, 2263)]).unwrap() - 30.480061).abs() < 1e-6);
    assert_says(message(size(&[(1024, 2), (2048, 4326)])), "degrees");
    assert_says(message(size(&[(1024, 1), (3072, 3857), (3076, 9001)])), "Web Mercator");
    assert_says(message(size(&[(1024, 1), (3072, 32767)])), "gives the unit");
    assert_says(message(read(".", &ReadOptions::new()).cell_size()), "--cell-size");
    assert_eq!(with_matrix([30.0, 0.0, 0.0, 0.0, -30.02, 0.0]).cell_size().unwrap(), 30.0);
    assert_says(message(with_matrix([30.0, 0.0, 0.0, 0.0, -30.04, 0.0]).cell_size()), "not square");
    assert_says(message(with_matrix([5.0, 3.0, 0.0, 0.0, -4.0, 0.0]).cell_size()), "sheared");

    let degrees = placed(0.1, &[(1024, 2)]).build(|_, _, _| 1);
    assert_eq!(
        read(&degrees, &ground("1").cell_size(Length::Metres(9.0))).cell_size().unwrap(),
        9.0
    );
    assert_says(crate::refusal(&degrees, &ground("1").cell_size(Length::Cells(9.0))), "unit");
}

#[test]
fn files_beside_a_tiff_supply_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.tif", "a.prj", "a.tfw"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], Tiff::new(2, 3).build(|_, _, _| 1)).unwrap();
    std::fs::write(&paths[1], r#"PROJCS["p",UNIT["Foot",0.3048],AUTHORITY["EPSG","2222"]]"#)
        .unwrap();
    std::fs::write(&paths[2], "10\n0\n0\n-10\n105\n195\n").unwrap();
    let map = Map::open(&paths[0], &ground("1")).unwrap();
    assert_eq!((map.cell_size().unwrap(), map.epsg()), (3.048, Some(2222)));
    assert_eq!((map.centre(Cell::new(1, 0)), map.files()), ((105.0, 185.0), &paths[..]));
}

#[test]
fn gap_width_and_short_ranges() {
    let map = map_of(placed(30.0, UTM));
    let range = |width: &str| map.range_for_gap_width(width.parse().unwrap()).unwrap();
    assert!((11.0..11.001).contains(&range("300m")) && range("299.99m") < 11.0);
    assert_eq!((range("2"), range("10m")), (3.0, 1.5));
    let warns = |range: &str| map.short_range_warning(range.parse().unwrap()).is_some();
    assert_eq!(["0.9", "1", "59m", "60m"].map(warns), [true, false, true, false]);
}

#[test]
fn notation() {
    for text in ["3,4", "V", "xy:1.5,-2", "value:1-3,nodata"] {
        assert_eq!(text.parse::<PlaceSpec>().unwrap().to_string(), text);
    }
    for bad in ["", "3", "-1,2", "1.5,2", "VH", "xy:1", "xy:nan,1", "value:", "1,2,3"] {
        assert!(bad.parse::<PlaceSpec>().is_err(), "{bad}");
    }
    let radius = |text: &str| text.parse::<GuardSpec>().map(|guard| guard.radius).ok();
    let two = Some(Some(Length::Cells(2.0)));
    assert_eq!(
        ["D", "D@2", "value:@", "value:@@2", "D@"].map(radius),
        [Some(None), two, Some(None), two, None]
    );
}
