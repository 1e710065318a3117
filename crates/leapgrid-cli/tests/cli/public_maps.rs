//! Maps that other people made, in the folder that `LEAPGRID_MAPS` names.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, files_in};

pub fn maps() -> PathBuf {
    std::env::var_os("LEAPGRID_MAPS").expect("LEAPGRID_MAPS names the folder of maps").into()
}

pub fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into()
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn every_moving_ai_scenario_is_within_its_published_length() {
    for scenario in files_in(&maps().join("movingai"), "scen") {
        let (map, queries) = (quoted(&scenario.with_extension("")), quoted(&scenario));
        let run = Folder::new().run(&format!("route {map} --queries {queries} --range 1.5"));
        let published = fs::read_to_string(&scenario).unwrap();
        let published: Vec<_> = published.lines().skip(1).filter(|line| !line.is_empty()).collect();
        let answers: Vec<_> = run.quiet().lines().skip(1).collect();
        assert_eq!(answers.len(), published.len());
        for (answer, line) in answers.iter().zip(published) {
            let fields: Vec<_> = line.split_whitespace().collect();
            let [.., x, y, to_x, to_y, length] = fields[..] else { panic!("{line}") };
            let moves = answer.strip_prefix(&format!("{y},{x},{to_y},{to_x},")).unwrap();
            let (moves, length): (f64, f64) = (moves.parse().unwrap(), length.parse().unwrap());
            // A diagonal move costs √2 there, and 1 here.
            let fits = moves <= length + 0.01 && length <= moves * 2_f64.sqrt() + 0.01;
            assert!(fits, "{moves} moves for {line}");
        }
    }
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn patches_gaps_and_regions_agree_with_scipy() {
    let (folder, table) = (Folder::new(), fs::read_to_string(maps().join("regions.csv")).unwrap());
    assert!(table.lines().count() > 1);
    for line in table.lines().skip(1) {
        let fields: Vec<_> = line.split(',').collect();
        let [file, ground, range, ref expected @ ..] = fields[..] else { panic!("{line}") };
        let map = format!("{} --ground {ground}", quoted(&maps().join(file)));
        let patches = folder.run(&format!("regions {map} --range 1.5 --json")).json(0);
        let gaps = folder.run(&format!("gaps {map} --range {range}")).exits(0).lines().count() - 1;
        let regions = folder.run(&format!("regions {map} --range {range} --json")).json(0);
        let found = [&patches["regions"], &gaps.into(), &regions["regions"], &regions["largest"]];
        assert_eq!(found.map(ToString::to_string), expected, "{line}");

        let sweep = folder.run(&format!("sweep {map} --range {range} --json")).json_lines();
        let last = sweep.last().unwrap();
        assert_eq!([&last["regions"], &last["largest"]], found[2..], "{line}");
    }
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn a_field_over_new_guinea_gives_a_raster_and_a_picture() {
    let (folder, map) = (Folder::new(), quoted(&maps().join("landcover/landcover2015.tif")));
    let run = folder.run(&format!(
        "field {map} --ground 2 --guard value:5@3km --jump-over-guards --gap-width 1km \
         --from 1500,3500 -o out.tif --picture out.png --json"
    ));
    let field = run.json(0);
    assert!(field["reached"].as_u64().unwrap() > 7_000_000);

    let raster = folder.run("info out.tif --json").json(0);
    let cells = raster["rows"].as_u64().unwrap() * raster["cols"].as_u64().unwrap();
    assert_eq!(field["reached"], cells - raster["values"]["nodata"].as_u64().unwrap());
    assert_eq!(raster["cell_size_m"], 300.0);
    let picture = fs::read(folder.path("out.png")).unwrap();
    assert!(picture.starts_with(b"\x89PNG") && picture.len() < 2_000_000);
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn with_equal_costs_every_moving_ai_scenario_has_its_published_length() {
    let mut checked = 0;
    for scenario in files_in(&maps().join("movingai"), "scen") {
        let (map, queries) = (quoted(&scenario.with_extension("")), quoted(&scenario));
        let last = |line: &str| line.rsplit([',', '\t', ' ']).next()?.parse::<f64>().ok();
        let published = fs::read_to_string(&scenario).unwrap();
        let published: Vec<_> = published.lines().skip(1).filter_map(last).collect();
        for prepare in ["", "--prepare"] {
            let command = format!("route {map} --queries {queries} --cost 1 {prepare}");
            let run = Folder::new().run(&command);
            let is_noise = scenario.ends_with("random512-10-0.map.scen");
            let table = match is_noise && !prepare.is_empty() {
                true => run.warns("no route index").exits(0),
                false => run.quiet(),
            };
            let found: Vec<_> = table.lines().skip(1).filter_map(last).collect();
            assert_eq!(found.len(), published.len());
            for (found, published) in found.into_iter().zip(&published) {
                // Some files give only six digits.
                assert!((found - published).abs() <= 1e-5 * published, "{found}, not {published}");
            }
        }
        checked += published.len();
    }
    assert_eq!(checked, 28_189);
}

#[cfg(feature = "levels")]
#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn the_top_down_sample_of_ldtk_needs_its_buttons_touched() {
    let check = format!(
        "check {} --wall layer:Collisions --from object:Player --all object:Item \
         --door 'object:Door#lockedWith=KeyA' 'object:Item#type=KeyA' \
         --door 'object:Door#lockedWith=KeyB' 'object:Item#type=KeyB' --switch object:Button --json",
        quoted(&maps().join("levels/Typical_TopDown_example.ldtk"))
    );
    let touched = Folder::new().run(&format!("{check} --touch 1")).json(0);
    assert_eq!(crate::check::reasons(&touched), ["ok"; 8]);
    let untouched = Folder::new().run(&check).json(1);
    for item in untouched["items"].as_array().unwrap() {
        let expected = (item["name"] != "Item (Health)").then_some("locked");
        assert_eq!(item["reason"].as_str(), expected, "{item}");
    }
}

#[cfg(feature = "levels")]
#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn every_sample_level_loads() {
    let info = |name: &str| {
        let path = quoted(&maps().join("levels").join(name));
        Folder::new().run(&format!("info {path} --json")).json(0)
    };
    for (name, size, layers) in [
        ("Test_file_for_API_showing_all_features.ldtk", [150, 85], 6),
        ("Typical_TopDown_example.ldtk", [16, 64], 5),
        ("tiled_csv.tmx", [100, 100], 2),
        ("tiled_flipped.tmx", [2, 2], 1),
        ("tiled_group_layers.tmx", [8, 8], 3),
    ] {
        let info = info(name);
        assert_eq!(["rows", "cols"].map(|side| info[side].as_u64().unwrap()), size, "{name}");
        assert_eq!(info["layers"].as_array().unwrap().len(), layers, "{name}");
    }
    assert_eq!(info("tiled_base64_zlib.tmx"), info("tiled_csv.tmx"));
    assert_eq!(info("tiled_flipped.tmx")["layers"][0]["values"]["3"], 4);
}
