//! Paint, scenarios, picks, weights and study areas through the command, with their errors and
//! warnings.

use serde_json::{Value, json};

use crate::rank::{assert_near, column, numbers};
use crate::support::Folder;

/// Two woods, the first of which has room for a road down its middle.
const WOODS: &str = "1,1,1,1,1,1,1,2,2,1,1,1\n";

/// Boxes along the first row of a map without coordinates: each one's columns, and its attributes.
fn boxes(boxes: &[(usize, usize, Value)]) -> String {
    let feature = |(first, last, properties): &(usize, usize, Value)| {
        let ring = json!([[first, 0], [last + 1, 0], [last + 1, 1], [first, 1], [first, 0]]);
        json!({"type": "Feature", "properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    };
    json!({"type": "FeatureCollection", "features": Vec::from_iter(boxes.iter().map(feature))})
        .to_string()
}

/// Squares of so many metres a side in UTM zone 33, by their lower left corners.
fn squares(squares: &[(u32, u32, u32)]) -> String {
    let feature = |&(x, y, side): &(u32, u32, u32)| {
        let [x, y] = [500_000 + x, 5_000_000 + y];
        let ring = json!([[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]);
        json!({"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    };
    let crs = json!({"type": "name", "properties": {"name": "EPSG:32633"}});
    json!({"type": "FeatureCollection", "crs": crs, "features": Vec::from_iter(squares.iter().map(feature))}).to_string()
}

fn grid(left: u32, size: u32, rows: &str) -> String {
    let cols = rows.lines().next().unwrap().split(' ').count();
    format!(
        "ncols {cols}\nnrows {}\nxllcorner {left}\nyllcorner 0\ncellsize {size}\nNODATA_value -9\n{rows}\n",
        rows.lines().count()
    )
}

#[test]
fn paint_changes_symbols_markers_and_levels_in_order() {
    let folder = Folder::with_map("V.#.H");
    let route = |paint: &str| folder.run(&format!("route map.txt --from V --to H --json {paint}"));
    route("").exits(1);
    assert_eq!(route("--paint 0,2=.").json(0)["moves"], 4);
    assert_eq!(
        route("--paint 'value:#=~' --paint 'value:~=.' --paint H=. --paint 0,3=H").json(0)["moves"],
        3
    );
    assert_eq!(route("--paint 0,2== --ground =").json(0)["moves"], 4);
    route("--paint 'value:~=.' --paint 'value:#=~'").warns("none is painted").exits(1);
    route("--paint 0,2=%").fails("unknown symbol '%'");
    route("--paint 0,2=nodata").fails("one symbol");
    route("--paint 0,2").fails("its new value");
    route("--paint 0,9=.").fails("off the map");

    let info = |paint: &str| folder.run(&format!("info examples/crypt.tmx --json {paint}"));
    assert_eq!(info("--paint 0,0=wall --paint 0,1=gap").json(0)["cells"]["wall"], 1);
    info("--paint 0,0=4").fails("give ground, gap or wall");
}

#[test]
fn a_value_that_the_raster_cannot_hold_names_the_file() {
    let rank = "rank examples/habitat.tif --ground 1 --dispersal 300m";
    for (option, why) in [
        ("--paint 0,0=300", "whole numbers from 0 to 255"),
        ("--paint 0,0=1.5", "whole numbers from 0 to 255"),
        ("--paint 0,0=1-3", "one number"),
        ("--paint 0,0=forest", "one number"),
        ("--scenario 0,0=-1", "--scenario: no cell can be painted '-1'"),
        ("--restore 0,0 --restore-as 256", "--restore-as: no cell can be painted '256'"),
    ] {
        let run = Folder::new().run(&format!("{rank} {option}"));
        assert_eq!((run.fails("habitat.tif"), run.fails(why)), ("", ""));
    }
}

#[test]
fn a_road_splits_a_core_only_as_paint() {
    let folder =
        Folder::new().with("map.csv", WOODS).with("road.geojson", boxes(&[(3, 3, json!({}))]));
    let rank = |more: &str| {
        folder.run(&format!("rank map.csv --cost 1=1,2=2,4=900 --cores value:1 --core-edge 1 --dispersal 9 --json {more}"))
    };
    let before = rank("").json(0);
    let painted = rank("--paint file:road.geojson=4");
    assert!(painted.quiet().contains(r#""cores":3"#));
    for laid_over in
        ["--cost file:road.geojson=900", "--wall file:road.geojson", "--gap file:road.geojson"]
    {
        rank(laid_over).warns("--paint file:road.geojson=VALUE").exits(0);
    }

    let compared =
        rank("--scenario file:road.geojson=4 --changes c.csv -o fates.asc --picture p.svg").json(0);
    let scenario = &compared["scenarios"][0];
    assert_eq!((&compared["eca"], &scenario["eca"]), (&before["eca"], &painted.json(0)["eca"]));
    assert_eq!(scenario["name"], "file:road.geojson=4");
    assert_near(&numbers(scenario, ["cores", "area_change"]), &[3.0, -37.5], 1e-12);
    let changes = folder.read("c.csv");
    assert!(changes.starts_with(
        "scenario,core,fate,cells,cells_after,dpc,dpc_after\nfile:road.geojson=4,1,split,6,3,"
    ));
    assert!(changes.contains("\nfile:road.geojson=4,2,kept,2,2,"));
    assert!(folder.read("fates.asc").ends_with("2 2 4 4 4 2 0 0 0 0 1 1\n"));
    assert!(folder.read("p.svg").contains("core that is split"));
}

#[test]
fn another_map_is_laid_on_the_first_or_refused_by_name() {
    let folder = Folder::new()
        .with("2011.asc", grid(0, 2, "1 1 2 1 2 2"))
        .with("2016.asc", grid(0, 1, "1 1 1 1 1 1 1 1 2 2 1 1\n1 1 1 1 1 1 1 1 2 2 1 1"))
        .with("part.asc", grid(0, 2, "1 1 2"))
        .with("far.asc", grid(900, 2, "1 1 2"));
    let rank = |more: &str| folder.run(&format!("rank 2011.asc --ground 1 --dispersal 2 {more}"));
    assert!(
        rank("--scenario 2016.asc --changes c.csv").quiet().contains("2 cores (2 merged, 1 new)")
    );
    assert!(folder.read("c.csv").contains("\n2016.asc,,new,0,1,,"));
    rank("--scenario part.asc").warns("part.asc: it does not cover 3 cells").exits(0);
    rank("--scenario far.asc --changes d.csv").fails("far.asc: its cells are all off the map");
    rank("--scenario 2016.asc --table 2016.asc").fails("input");
    rank("--scenario 2016.asc --scenario part.asc --picture p.png")
        .warns("only the first scenario");
    assert!(!folder.files().contains(&"d.csv".to_owned()));
    folder.feed("rank - --dispersal 2 --scenario 2016.asc", ".~.").fails("straight from a file");
}

#[test]
fn picks_go_by_the_gain_for_the_price_and_stop_at_the_budget() {
    let site = |at, name: &str, price: Value| (at, at, json!({"site": name, "price": price}));
    let sites = |last| {
        boxes(&[
            site(1, "dear", json!(9)),
            site(3, "=cheap, \"A\"", json!(1)),
            site(5, "last", last),
        ])
    };
    let folder =
        Folder::new().with("map.csv", "1,0,1,0,1,0,0\n").with("sites.geojson", sites(json!("1")));
    let rank = |folder: &Folder, more: &str| {
        let restore = "--restore file:sites.geojson --restore-id site --restore-as 1";
        folder.run(&format!("rank map.csv --ground 1 --dispersal 1 {restore} --json {more}"))
    };
    let picked = |more: &str| {
        let picks = rank(&folder, more).json(0)["picked"].as_array().unwrap().clone();
        Vec::from_iter(picks.iter().map(|pick| pick["candidate"].as_str().unwrap().to_owned()))
            .join(" ")
    };
    assert_eq!(picked("--pick 1"), "dear");
    assert_eq!(picked("--pick 0"), "");
    assert_eq!(
        picked("--budget 10 --price price --gains g.csv --picture p.svg"),
        "=cheap, \"A\" last"
    );
    assert!(folder.read("g.csv").contains("\n\"'=cheap, \"\"A\"\"\",1,"));
    assert!(folder.read("p.svg").contains("order of a pick"));
    rank(&folder, "--budget 5").fails("needs --price");
    rank(&folder, "--price price").fails("needs --budget or --pick");
    rank(&folder, "--budget=-1 --price price").fails("0 or more");
    for (price, fault) in [
        (json!(-2), "has '-2' for 'price'"),
        (json!("high"), "has 'high'"),
        (json!(null), "has no value"),
    ] {
        let folder =
            Folder::new().with("map.csv", "1,0,1,0,1,0,0\n").with("sites.geojson", sites(price));
        rank(&folder, "--budget 5 --price price")
            .fails(&format!("sites.geojson: feature 3 {fault}"));
    }
}

#[test]
fn a_site_that_is_all_edge_gains_nothing_when_planted() {
    let folder = Folder::new().with("map.csv", "1,1,1,0,0,0,0,0,1,1,1\n");
    let rank = |more: &str| {
        folder.run(&format!(
            "rank map.csv --ground 1 --core-edge 1 --dispersal 4 --restore 0,5 --gains g.csv {more}"
        ))
    };
    rank("").warns("--restore-as").exits(0);
    assert!(column(&folder.read("g.csv"), "dpc")[0] > 10.0);
    rank("--restore-as 1").warns("no candidate gains").exits(0);
    assert_eq!(column(&folder.read("g.csv"), "dpc"), [0.0]);
}

#[test]
fn cores_have_text_ids_weights_and_parts() {
    let reserves = |q| {
        boxes(&[
            (0, 1, json!({"id": "DE1", "q": 2})),
            (5, 6, json!({"id": "DE2", "q": q})),
            (9, 9, json!({"id": "DE1", "q": 1})),
        ])
    };
    let folder = Folder::with_map("..........").with("r.geojson", reserves(json!(0)));
    let cores = "map.txt --cores file:r.geojson --core-id id";
    let rank = |folder: &Folder, more: &str| {
        folder.run(&format!("rank {cores} --dispersal 2 --table t.csv {more}"))
    };
    rank(&folder, "--weight 'area*q'").warns("core DE1 is in 2 parts").warns("--split-cores");
    let table = folder.read("t.csv");
    assert!(table.contains("\nDE2,2,"));
    assert_eq!(
        (column(&table, "weight"), column(&table, "number")),
        (vec![5.0, 0.0], vec![1.0, 2.0])
    );
    rank(&folder, "--weight q --split-cores").quiet();
    assert_eq!(column(&folder.read("t.csv"), "weight"), [2.0, 1.0, 0.0]);
    assert!(folder.read("t.csv").ends_with(",DE2\n"));
    assert!(folder.run(&format!("gaps {cores} --range 9")).exits(0).contains("\nDE1,DE2,3,"));

    for (q, fault) in [
        (json!(-1), "has '-1' for 'q'"),
        (json!("good"), "has 'good'"),
        (json!(null), "has no value for 'q'"),
    ] {
        let folder = Folder::with_map("..........").with("r.geojson", reserves(q));
        rank(&folder, "--weight q").fails(&format!("r.geojson: feature 2 {fault}"));
    }
    folder.run("rank map.txt --dispersal 2 --weight q").fails("field of a vector file");
}

#[test]
fn a_raster_gives_ids_and_weights() {
    let folder = Folder::new()
        .with("map.asc", grid(0, 1, "1 1 1 1 1 1"))
        .with("ids.asc", grid(0, 1, "10 10 20 0 30 -9"))
        .with("holed.asc", grid(0, 1, "2 -9 1 1 -9 1"))
        .with("negative.asc", grid(0, 1, "1 1 -2 1 1 1"));
    let rank = |more: &str| {
        folder.run(&format!("rank map.asc --ground 1 --dispersal 2 --table t.csv {more}"))
    };
    rank("--cores file:ids.asc").warns("--core-id value").exits(0);
    rank("--cores file:ids.asc --core-id value --weight file:ids.asc").exits(0);
    let table = folder.read("t.csv");
    assert_eq!(
        [column(&table, "core"), column(&table, "weight")],
        [[10.0, 20.0, 30.0], [20.0, 20.0, 30.0]]
    );
    folder.run("rank ids.asc --ground 1.. --cores value:1.. --core-id value --paint 0,2=7 --dispersal 2 --table t.csv").quiet();
    assert_eq!(column(&folder.read("t.csv"), "core"), [7.0, 10.0, 30.0]);
    rank("--weight file:holed.asc").warns("holed.asc: it has no value for 2 cells").exits(0);
    rank("--cores 0,4 --weight file:holed.asc").fails("holed.asc: it has no value in core 1");
    rank("--weight file:negative.asc").fails("negative.asc: cell 0,2 holds -2");
    rank("--cores file:negative.asc --core-id value").fails("negative.asc: cell 0,2 holds -2");
}

#[cfg(feature = "geopackage")]
#[test]
fn attributes_reach_vector_files_as_text() {
    let awkward = json!({"x\"); DROP TABLE cores; --": "=1+1", "Cells": "007", "fid": "a'b"});
    let folder = Folder::with_map("....").with("r.geojson", boxes(&[(0, 1, awkward)]));
    folder.run("rank map.txt --cores file:r.geojson --dispersal 2 -o a.gpkg").exits(0);
    folder.run("rank map.txt --cores 'file:a.gpkg#cores' --dispersal 2 -o b.geojson").exits(0);
    let written: Value = serde_json::from_str(&folder.read("b.geojson")).unwrap();
    let found = &written["features"][0]["properties"];
    assert_eq!(found["x\"); DROP TABLE cores; --"], "=1+1");
    let values = Vec::from_iter(found.as_object().unwrap().values());
    assert!(
        found["cells"] == 2 && values.contains(&&json!("007")) && values.contains(&&json!("a'b"))
    );
}

#[test]
fn the_protconn_of_a_reserve_network_is_one_command() {
    let folder = Folder::new()
        .with(
            "reserves.geojson",
            squares(&[(1000, 1000, 1000), (3000, 1000, 1000), (5000, 1000, 1000)]),
        )
        .with("country.geojson", squares(&[(0, 0, 4000)]));
    let rank = "rank reserves.geojson --dispersal 1km --json";
    let run = folder
        .run(&format!("{rank} --cell-size 100m --within file:country.geojson --picture p.svg"));
    run.quiet();
    // Two reserves of 1 km² in 16 km², one dispersal distance apart. The third is abroad.
    assert_near(
        &numbers(&run.json(0), ["cores", "eca_percent"]),
        &[3.0, 100.0 * 3_f64.sqrt() / 16.0],
        1e-9,
    );
    assert!(folder.read("p.svg").contains("outside the study area"));
    folder.run(rank).fails("--cell-size");
    let info = folder.run("info reserves.geojson --cell-size 500m --json").json(0);
    assert_eq!((&info["values"], &info["epsg"]), (&json!({"0": 36, "1": 12}), &json!(32633)));

    let folder = Folder::with_map("....").with("wide.geojson", boxes(&[(2, 9, json!({}))]));
    folder
        .run("rank map.txt --dispersal 2 --within file:wide.geojson")
        .warns("past the map's edge");
}

#[test]
fn links_are_kept_between_adjacent_cores_and_within_a_cost() {
    let folder = Folder::new().with("map.csv", "1,2,1,2,2,2,1\n");
    for terms in ["--ground 1 --range 9", "--cost values --cores value:1"] {
        let gaps =
            |more: &str| folder.run(&format!("gaps map.csv {terms} {more}")).quiet().to_owned();
        let all = gaps("");
        let rows = Vec::from_iter(all.lines().filter(|row| !row.starts_with("1,3,")));
        assert_eq!((Vec::from_iter(gaps("--adjacent").lines()), rows.len()), (rows.clone(), 3));
    }
    let corridor = |limit| {
        folder.run(&format!(
            "corridor map.csv --cost values --cores value:1 --max-cost {limit} --json"
        ))
    };
    assert_eq!([7, 6].map(|limit| corridor(limit).json(0)["links"].clone()), [2, 1]);
    corridor(2).exits(1);
}

#[test]
fn removals_are_left_out_on_request() {
    let folder = Folder::with_map("...~~.~~...");
    let rank = |more: &str| {
        folder.run(&format!("rank map.txt --dispersal 2 --table t.csv --links l.csv {more}"))
    };
    let whole = rank("--json").json(0);
    let flux = column(&folder.read("t.csv"), "dpc_flux");
    assert_eq!(rank("--json --no-removals").json(0), whole);
    assert!(rank("--no-removals --picture p.svg").quiet().contains("flux %"));
    let table = folder.read("t.csv");
    assert_near(&column(&table, "dpc_flux"), &flux, 1e-9);
    assert!(
        table.lines().skip(1).all(|row| row.ends_with(",,") && row.split(',').nth(2) == Some(""))
    );
    assert!(
        !folder.read("l.csv").contains("dpc") && folder.read("p.svg").contains("intra and flux")
    );
}

#[test]
fn doubtful_cores_costs_and_dispersals_warn() {
    let folder = Folder::new()
        .with("map.asc", grid(0, 2, "1 1 1"))
        .with("fine.asc", grid(0, 1, "1 1 9 1 1 1\n1 1 9 1 1 1"))
        .with("plain.txt", "......\n")
        .with("nested.geojson", boxes(&[(0, 4, json!({})), (1, 2, json!({}))]));
    folder
        .run("route map.asc --cost file:fine.asc --from 0,0 --to 0,2")
        .warns("fine.asc: these costs are finer");
    folder
        .run("rank plain.txt --cores file:nested.geojson --dispersal 2")
        .warns("core 2 lies inside core 1");
    folder
        .run("rank plain.txt --cost 1 --cores 0,0 --cell-size 100m --dispersal 5000")
        .warns("500 km");
}

#[test]
fn a_scenario_warns_of_what_does_not_follow_the_land() {
    let folder = Folder::new()
        .with("map.asc", grid(0, 1, "1 1 1 2 2 1"))
        .with("cloud.asc", grid(0, 1, "1 -9 1 2 2 1"))
        .with("coarse.asc", grid(0, 2, "1 1 1"))
        .with("r.geojson", boxes(&[(0, 2, json!({"q": 50}))]));
    for (terms, warning) in [
        ("--cost values --cores file:r.geojson --scenario 0,1=4", "paint crosses a core"),
        ("--ground 1 --cores file:r.geojson --scenario 0,4=1", "no new one appears"),
        ("--cost file:map.asc --cores value:1 --scenario 0,1=4", "map.asc: these costs stay"),
        ("--ground 1 --scenario cloud.asc", "nodata in 1 cell of the first map's cores"),
        ("--ground 1 --scenario cloud.asc", "shares of different areas"),
        ("--ground 1 --cores file:r.geojson --weight q --scenario 0,0=2", "keeps all its weight"),
        ("--ground 1 --cores file:r.geojson --weight 'area*q'", "more than the whole landscape"),
        ("--ground 1 --weight file:coarse.asc", "a cell of the map is 0.25 of its cells"),
    ] {
        folder.run(&format!("rank map.asc --dispersal 2 {terms}")).warns(warning).exits(0);
    }
    let rank = |terms: &str| folder.run(&format!("rank map.asc --dispersal 2 {terms}"));
    rank("--cost file:map.asc --cost 4=9 --cores value:1 --scenario 0,1=4").quiet();
    rank("--ground 1 --restore value:2 --restore-as 1").quiet();
    rank("--ground 1 --scenario r.geojson").fails("write file:r.geojson=VALUE");
}

#[test]
fn cores_from_the_maps_own_file_come_from_the_scenarios() {
    let folder = Folder::new()
        .with("now.geojson", squares(&[(0, 0, 200)]))
        .with("plan.geojson", squares(&[(0, 0, 200), (900, 0, 200)]));
    let run = folder.run("rank now.geojson --cell-size 100m --cores file:now.geojson --dispersal 1km --scenario plan.geojson");
    assert!(run.quiet().contains("2 cores (1 kept, 1 new)"));
}

#[test]
fn free_candidates_go_by_gain_and_padded_ids_stay_apart() {
    let site = |at, id: &str, price| (at, at, json!({"id": id, "price": price}));
    let sites = boxes(&[site(5, "007", 0), site(1, "7", 0), site(3, "8", 1)]);
    let folder = Folder::new().with("map.csv", "1,0,1,0,1,0,0\n").with("sites.geojson", sites);
    let rank = "rank map.csv --ground 1 --dispersal 1 --restore file:sites.geojson --restore-id id";
    let run = folder.run(&format!("{rank} --restore-as 1 --pick 2 --price price --json")).json(0);
    assert_eq!([0, 1].map(|nth| run["picked"][nth]["candidate"].clone()), ["7", "007"]);
    folder.with("sites.geojson", boxes(&[site(1, "007", 0)])).run(rank).warns("leading zeros");
}

#[test]
fn a_grid_of_features_goes_the_short_way_round_the_globe() {
    let island = |lon: f64| {
        let ring = json!([[lon, -17.0], [lon + 0.02, -17.0], [lon + 0.02, -16.98], [lon, -17.0]]);
        json!({"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    };
    let islands =
        json!({"type": "FeatureCollection", "features": [island(179.95), island(-179.97)]});
    let folder = Folder::new().with("fiji.geojson", islands.to_string());
    let gaps = folder.run("gaps fiji.geojson --cell-size 100m --nearest");
    assert_near(&column(gaps.quiet(), "distance_m"), &[6400.0; 2], 300.0);
    assert!(
        folder.run("info fiji.geojson --cell-size 100m --json").json(0)["cols"].as_u64()
            < Some(120)
    );
}
