//! Places from other files, painted over a legend or over costs. `tests/gdal` holds them to GDAL.

use serde_json::json;

use crate::support::Folder;

const RIVER: &str = r#"{"type":"LineString","coordinates":[[2.5,0.5],[2.5,2.5]]}"#;

fn folder() -> Folder {
    let bridge = "0,0,0,0,0\n0,0,7,0,0\n0,0,NA,0,0\n";
    Folder::with_map("..... ..... .....").with("river.json", RIVER).with("bridge.csv", bridge)
}

#[test]
fn places_are_painted_in_the_order_typed() {
    let moves = |options: &str, code| {
        let run = folder().run(&format!("route map.txt --from 0,0 --to 0,4 --json {options}"));
        run.json(code)["moves"].as_u64()
    };
    assert_eq!(moves("--wall file:river.json --ground file:bridge.csv", 0), Some(6));
    assert_eq!(moves("--ground file:bridge.csv --wall file:river.json", 1), None);
    assert_eq!(moves("--wall file:river.json --gap file:river.json --range 2", 0), Some(3));
}

#[test]
fn a_place_has_a_cost_and_the_later_one_wins() {
    let cost = |options: &str| {
        let run = folder().run(&format!("route map.txt --from 1,0 --to 1,4 --json {options}"));
        run.json(0)["cost"].as_f64()
    };
    assert_eq!(cost("--cost file:river.json=9"), Some(12.0));
    assert_eq!(cost("--cost file:river.json= --cost file:bridge.csv#7=2"), Some(5.0));
    assert_eq!(cost("--cost file:bridge.csv#7=2 --cost file:river.json=9"), Some(12.0));
    folder().run("info map.txt --cost file:river.json").fails("as in file:river.json=5");
    folder().run("info bridge.csv --cost file:river.json=2").warns("only places have a cost");
}

#[test]
fn ground_that_is_painted_and_given_no_cost_costs_one() {
    let folder = folder().with("land.csv", "3,3,5,3,3\n".repeat(3));
    let run =
        folder.run("route land.csv --cost 3=3 --ground file:bridge.csv --from 1,1 --to 1,3 --json");
    assert_eq!(run.json(0)["cost"], 4.0);
}

#[test]
fn a_place_with_no_cell_says_what_is_there() {
    let folder =
        folder().with("far.json", RIVER.replace("2.5,", "9.5,")).with("small.csv", "1,0\n");
    let fails = |place: &str, words| {
        folder.run(&format!("field map.txt --from {place}")).fails(words);
    };
    fails(
        "file:far.json",
        "for them x runs 9.5 to 9.5 and y 0.5 to 2.5, and on the map x runs 0 to 5",
    );
    fails("file:bridge.csv#8", "no cell holds 8; the values are 0, 7, nodata");
    fails("file:small.csv", "both need coordinates");
    fails("file:missing.gpkg", "missing.gpkg: No such file");
    fails("lonlat:10,50", "needs a map with a coordinate system");
    fails("layer:walls", "level");
    folder.run("info map.txt --reproject auto").fails("where on the earth");
}

#[test]
fn no_output_replaces_a_place() {
    let folder = folder().with("river.geojson", RIVER);
    folder.run("regions map.txt --wall file:river.geojson -o river.geojson").fails("an input");
    folder
        .run("route map.txt --from 0,0 --to file:river.geojson -o river.geojson")
        .fails("an input");
    assert_eq!(folder.read("river.geojson"), RIVER);
}

#[test]
fn an_output_must_suit_its_answer() {
    let folder = folder();
    folder.run("route map.txt --from 0,0 --to 0,4 -o r.tif").fails(".gpkg or .geojson");
    folder.run("field map.txt --from 0,0 -o f.gpkg").fails(".tif, .tiff or .asc");
    folder.run("regions map.txt -o a.tif -o b.shp").fails("name a .gpkg");
    assert_eq!(folder.files(), ["bridge.csv", "map.txt", "river.json"]);
}

#[test]
fn what_leapgrid_writes_is_a_place() {
    let folder = Folder::new();
    let habitat = "examples/habitat.tif --json";
    let run = folder.run(&format!("regions {habitat} --ground 1 -o r.gpkg -o r.geojson -o r.tif"));
    let forest = folder.run(&format!("info {habitat} --ground 1")).json(0)["ground"].clone();
    for file in ["r.gpkg", "r.geojson", "r.tif"] {
        let again = folder.run(&format!("regions {habitat} --ground file:{file}"));
        assert_eq!(again.quiet(), run.quiet());
        let info = folder.run(&format!("info {habitat} --ground file:{file}"));
        assert_eq!(info.json(0)["ground"], forest);
    }
}

#[test]
fn a_least_patch_may_be_an_area() {
    let regions = |area| {
        let command = format!("regions examples/habitat.tif --ground 1 --json --min-patch {area}");
        Folder::new().run(&command).json(0)["regions"].clone()
    };
    assert_eq!(regions("9ha"), regions("100"));
    assert_ne!(regions("0.09km2"), regions("9"));
    folder().run("regions map.txt --min-patch 5ha").fails("needs a cell size");
}

#[test]
fn slips_in_a_table_of_points_are_named() {
    let folder = Folder::with_map("... ...")
        .with("sites.csv", "site,x,y\nA,0.5,0.5\nB,1.5,2.5\n")
        .with("utm.csv", "site,utm_x,utm_y\nA,0.5,0.5\n");
    folder.run("field map.txt --from file:sites.csv").warns("off the map: 2").exits(0);
    folder.run("field map.txt --from file:utm.csv").fails("name the columns x,y or lon,lat");
    folder.run("corridor map.txt --cores 0,0 --snap 1").warns("and no core");
}

#[test]
fn a_folder_of_tiles_is_a_map_or_a_scenario_and_nothing_else() {
    let folder = Folder::new();
    let tiles = "examples/tiles";
    let rank = "rank examples/habitat.tif --ground 1 --gap-width 150m --dispersal 1km";
    folder.run(&format!("{rank} --scenario {tiles}")).exits(0);
    for option in ["--wall", "--cost", "--weight"] {
        folder.run(&format!("{rank} {option} file:{tiles}")).fails(
            "this is a folder, and only a map or a scenario can be one; if it holds tiles, join",
        );
    }
}

#[test]
fn info_tells_how_much_of_a_mosaic_its_tiles_cover() {
    let tile = |col| format!("ncols 1\nnrows 1\nxllcorner {col}\nyllcorner 0\ncellsize 1\n1\n");
    let folder = Folder::new().with("a.asc", tile(0)).with("b.asc", tile(0)).with("c.asc", tile(2));
    assert!(folder.run("info .").exits(0).contains("mosaic: 3 tiles, covering 66.6% of the map\n"));
    let info = folder.run("info . --json").json(0);
    assert_eq!([&info["mosaic_tiles"], &info["mosaic_share"]], [&json!(3), &json!(2.0 / 3.0)]);
}
