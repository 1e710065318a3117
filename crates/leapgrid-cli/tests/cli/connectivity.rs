//! `info`, `regions`, `gaps` and `sweep`.

use serde_json::{Value, json};

use crate::support::Folder;

/// Patches of 2, 1 and 3 cells, with moves of 2 and 3 between them.
const WOODS: &str = "..~.~~...";
const GAPS: &str = "patch_a,patch_b,distance,row_a,col_a,row_b,col_b";
/// Two patches of one 10 m cell each, and two cells of nodata.
const GRID: &str = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -9\n1 0 1\n-9 -9 0\n";

#[test]
fn info_lists_the_values_and_how_they_are_read() {
    let folder = Folder::with_map("..# ~..").with("map.asc", GRID);
    let info = folder.run("info map.txt --json").json(0);
    assert_eq!((&info["rows"], &info["cols"]), (&json!(2), &json!(3)));
    assert_eq!(info["values"], json!({".": 4, "#": 1, "~": 1}));
    assert_eq!(info["kinds"], json!({".": "ground", "#": "wall", "~": "gap"}));

    let info = folder.run("info map.asc --json").json(0);
    assert_eq!(info["values"], json!({"0": 2, "1": 2, "nodata": 2}));
    let info = folder.run("info map.asc --ground 1 --wall nodata --json").json(0);
    assert_eq!(info["kinds"], json!({"0": "gap", "1": "ground", "nodata": "wall"}));
    let info = folder.run("info examples/habitat.tif --gap-width 60m --json").json(0);
    assert_eq!([&info["cell_size_m"], &info["range"]], [30.0, 3.0]);
    let info = folder.run("info map.txt --guard 0,0@1 --json").json(0);
    assert_eq!(info["cells"], json!({"ground": 2, "gap": 0, "wall": 4}));
}

#[test]
fn regions_are_counted_labelled_and_listed() {
    let folder = Folder::with_map(WOODS);
    let run = folder.run("regions map.txt --range 2 -o labels.asc --table t.csv --json");
    assert_eq!(run.json(0), json!({"regions": 2, "largest": 3, "effective_mesh_size": 2.0}));
    assert_eq!(
        folder.read("t.csv"),
        "region,cells,min_row,min_col,max_row,max_col\n1,3,0,0,0,3\n2,3,0,6,0,8\n"
    );
    let labels = folder.run("info labels.asc --json").json(0);
    assert_eq!(labels["values"], json!({"1": 3, "2": 3, "nodata": 3}));
    assert_eq!(folder.run("regions map.txt --min-patch 2 --json").json(0)["regions"], 2);
}

#[test]
fn mesh_size_leaves_out_nodata_and_areas_follow_in_metres() {
    let folder = Folder::new().with("map.asc", GRID);
    assert_eq!(
        folder.run("regions map.asc --ground 1 --cell-size 10m --table t.csv --json").json(0),
        json!({"regions": 2, "largest": 1, "effective_mesh_size": 0.5,
               "largest_m2": 100.0, "effective_mesh_size_m2": 50.0})
    );
    assert!(folder.read("t.csv").ends_with("max_col,area_m2\n1,1,0,0,0,0,100\n2,1,0,2,0,2,100\n"));
}

#[test]
fn gaps_lists_the_shortest_move_between_each_two_patches() {
    let folder = Folder::with_map(WOODS);
    let gaps = |options: &str| folder.run(&format!("gaps map.txt {options}"));
    assert_eq!(gaps("--range 3").quiet(), format!("{GAPS}\n1,2,2,0,1,0,3\n2,3,3,0,3,0,6\n"));
    assert_eq!(gaps("--range 3 --guard 0,5@0").quiet(), format!("{GAPS}\n1,2,2,0,1,0,3\n"));
    assert_eq!(
        gaps("--gap-width 5m --cell-size 5m").quiet(),
        format!("{GAPS},distance_m\n1,2,2,0,1,0,3,10\n")
    );
    assert_eq!(
        gaps("--range 2 --json").json_lines(),
        [
            json!({"patch_a": 1, "patch_b": 2, "distance": 2.0, "row_a": 0, "col_a": 1, "row_b": 0, "col_b": 3})
        ]
    );
}

#[test]
fn nearest_has_a_row_for_every_patch() {
    let folder = Folder::with_map(WOODS).with("walled.txt", ".#.\n");
    let pair = format!("{GAPS}\n1,2,2,0,1,0,3\n2,1,2,0,3,0,1\n");
    assert_eq!(folder.run("gaps map.txt --nearest").quiet(), format!("{pair}3,2,3,0,6,0,3\n"));
    assert_eq!(folder.run("gaps map.txt --nearest --range 2").quiet(), format!("{pair}3,,,,,,\n"));
    let lines = folder.run("gaps walled.txt --nearest --range 5 --json").json_lines();
    assert_eq!((&lines[1]["patch_a"], &lines[1]["patch_b"]), (&json!(2), &Value::Null));
    folder.run("gaps walled.txt --nearest").fails("--range");
}

#[test]
fn conefor_files_hold_each_patch_and_each_pair_once() {
    let folder = Folder::with_map(WOODS);
    folder.run("gaps map.txt --nearest --cell-size 10m --conefor woods").quiet();
    assert_eq!(folder.read("woods_nodes.txt"), "1\t200\n2\t100\n3\t300\n");
    assert_eq!(folder.read("woods_distances.txt"), "1\t2\t20\n2\t3\t30\n");
}

#[test]
fn geojson_is_in_the_rasters_own_coordinates() {
    let folder = Folder::new().with("map.asc", GRID);
    let read = || serde_json::from_str::<Value>(&folder.read("links.geojson")).unwrap();
    folder.run("gaps map.asc --ground 1 --range 2 --geojson links.geojson").warns("EPSG").exits(0);
    let link = &read()["features"][0];
    assert_eq!(
        link["geometry"],
        json!({"type": "LineString", "coordinates": [[105.0, 215.0], [125.0, 215.0]]})
    );
    assert_eq!(link["properties"]["distance"], 2.0);

    let run = folder.run("gaps examples/habitat.tif --ground 1 --range 9 --geojson links.geojson");
    assert_eq!(read()["features"].as_array().unwrap().len(), run.quiet().lines().count() - 1);
    assert_eq!(read()["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32633");
}

#[test]
fn a_sweep_has_a_row_at_each_change() {
    let folder = Folder::with_map(WOODS);
    let table = "range,regions,largest\n1.5,3,3\n2,2,3\n3,1,6\n";
    assert_eq!(folder.run("sweep map.txt --range 50").quiet(), table);
    assert_eq!(
        folder.run("sweep map.txt --range 25m --cell-size 10m --json").json_lines()[1..],
        [json!({"range": 2.0, "regions": 2, "largest": 3, "range_m": 20.0, "largest_m2": 300.0})]
    );
}

#[test]
fn each_range_of_a_sweep_gives_its_regions_when_given_back() {
    let (folder, map) = (Folder::new(), "examples/habitat.tif --ground 1 --wall 4");
    let run = folder.run(&format!("sweep {map} --range 12"));
    let rows: Vec<Vec<_>> =
        run.quiet().lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert!(rows.len() > 5);
    for row in rows {
        for range in [row[0].to_owned(), format!("{}m", row[3])] {
            let regions = folder.run(&format!("regions {map} --range {range} --json")).json(0);
            assert_eq!([regions["regions"].to_string(), regions["largest"].to_string()], row[1..3]);
        }
    }
}
