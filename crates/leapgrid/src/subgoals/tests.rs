//! The index on the Moving AI maps, in the folder that `LEAPGRID_MAPS` names.

use std::fs;
use std::path::Path;

use super::{Allowance, Objective, RouteIndex};
use crate::{Cell, Kind, Metric, Terrain};

fn read_map(path: &Path) -> Terrain {
    let text = fs::read_to_string(path).unwrap();
    let lines: Vec<_> = text.lines().skip(4).map(str::as_bytes).collect();
    let kind =
        |cell: Cell| if lines[cell.row][cell.col] == b'.' { Kind::Ground } else { Kind::Wall };
    Terrain::from_fn(lines.len(), lines[0].len(), kind).unwrap()
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn every_scenario_has_its_published_length_even_where_prepare_gives_up() {
    let maps = std::env::var_os("LEAPGRID_MAPS").expect("LEAPGRID_MAPS names the folder of maps");
    let files = fs::read_dir(Path::new(&maps).join("movingai")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let mut checked = 0;
    for scenarios in paths.filter(|path| path.extension().is_some_and(|end| end == "scen")) {
        let terrain = read_map(&scenarios.with_extension(""));
        let is_noise = scenarios.ends_with("random512-10-0.map.scen");
        for objective in [Objective::Steps, Objective::Moves, Objective::Length] {
            assert_eq!(terrain.prepare(objective), Ok(!is_noise), "{scenarios:?}");
        }
        let unlimited = Allowance { work: u64::MAX, bytes: u64::MAX };
        let index = RouteIndex::build(&terrain, Objective::Length, unlimited).unwrap().unwrap();
        let text = fs::read_to_string(&scenarios).unwrap();
        for line in text.lines().skip(1).filter(|line| !line.is_empty()) {
            let fields: Vec<_> = line.split_whitespace().collect();
            let [.., x, y, to_x, to_y, published] = fields[..] else { panic!("{line}") };
            let cell = |y: &str, x: &str| Cell::new(y.parse().unwrap(), x.parse().unwrap());
            let (path, length) =
                index.path(&terrain, cell(y, x), cell(to_y, to_x)).unwrap().unwrap();
            assert!(path.iter().all(|&cell| terrain.ground().contains(cell)), "{line}");
            let drawn = path.windows(2).map(|step| Metric::Euclidean.distance(step[0], step[1]));
            let published: f64 = published.parse().unwrap();
            for found in [length, drawn.sum()] {
                // Some files give only six digits.
                assert!((found - published).abs() <= 1e-5 * published, "{found} for {line}");
            }
            checked += 1;
        }
    }
    assert_eq!(checked, 28_189);
}
