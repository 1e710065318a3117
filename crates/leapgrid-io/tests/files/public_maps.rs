//! Files that other people made. They are not in the repository: `LEAPGRID_MAPS` names their folder.

use std::path::PathBuf;

use leapgrid_io::{Map, ReadOptions, WarningKind};

use crate::{assert_says, ground, message, warnings};

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LEAPGRID_MAPS").expect("set LEAPGRID_MAPS")).join(name)
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn rasters_hold_what_gdal_reads() {
    let table = std::fs::read_to_string(path("values.csv")).unwrap();
    assert!(table.lines().count() > 1);
    for line in table.lines().skip(1) {
        let (name, expected) = line.split_once(',').unwrap();
        let map = Map::open(path(name), &ReadOptions::new().count_values(usize::MAX)).unwrap();
        let (rows, cols) = (map.terrain().rows() as f64, map.terrain().cols() as f64);
        let values = map.values().iter().filter(|entry| entry.value != "nodata");
        let values = values.map(|entry| (entry.value.parse::<f64>().unwrap(), entry.count as f64));
        let found = [
            rows,
            cols,
            rows * cols - map.data_cells() as f64,
            values.clone().map(|(value, _)| value).fold(f64::MAX, f64::min),
            values.clone().map(|(value, _)| value).fold(f64::MIN, f64::max),
            values.map(|(value, count)| value * count).sum(),
        ];
        for (found, text) in found.into_iter().zip(expected.split(',')) {
            let expected: f64 = text.parse().unwrap();
            // GDAL reads decimals as 32-bit floats.
            let tolerance = if text.contains('.') { 1e-7 * expected.abs() } else { 0.0 };
            assert!((found - expected).abs() <= tolerance, "{name}: {found} is not {expected}");
        }
    }
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn cell_sizes() {
    let size = |name| Map::open(path(name), &ground("2")).unwrap().cell_size();
    assert_eq!(size("landcover/landcover2015.tif").unwrap(), 300.0);
    assert_eq!(size("landcover/nlcd2011.tif").unwrap(), 31.530298224786595);
    assert_eq!(size("landcover/nlcd_2016_frederick_md.tif").unwrap(), 30.0);
    assert_says(message(size("formats/world.byte.tif")), "degrees");
    assert_says(message(size("formats/rgb-byte-tenth.tif")), "not square");
    assert_says(message(size("landcover/resistance_TestArea1.asc")), "unit");
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn images_load() {
    for (name, ground, walls, has_unknown_space) in [
        ("images/berlin.png", 107_954, 252_046, false),
        ("images/depot.pgm", 179_481, 5947, true),
        ("images/tb3_sandbox.pgm", 146_586, 870, true),
    ] {
        let map = Map::open(path(name), &ReadOptions::new()).unwrap();
        let terrain = map.terrain();
        assert_eq!((terrain.ground().count(), terrain.walls().unwrap().count()), (ground, walls));
        assert_eq!(warnings(&map).contains(&WarningKind::MidGreys), has_unknown_space);
    }
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn scenarios_start_and_end_on_ground() {
    let files = std::fs::read_dir(path("movingai")).unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> = files.filter(|file| file.extension().unwrap() == "scen").collect();
    assert!(!scenarios.is_empty());
    for scenario in scenarios {
        let map = Map::open(scenario.with_extension(""), &ReadOptions::new()).unwrap();
        let (queries, ground) =
            (map.read_queries(&scenario).unwrap().records().to_vec(), map.terrain().ground());
        assert!(queries.len() > 100);
        assert!(queries.iter().all(|&(from, to)| ground.contains(from) && ground.contains(to)));
    }
}
