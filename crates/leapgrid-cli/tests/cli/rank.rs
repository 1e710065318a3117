//! The edge metric, cores in every command that takes them, and `rank`.

use std::fs;

use serde_json::{Value, json};

use crate::public_maps::{maps, quoted};
use crate::support::Folder;

/// Two woods of 3 cells, and a stepping stone 2 cells from each.
const WOODS: &str = "...~~.~~...";
const GAPS: &str = "patch_a,patch_b,distance,row_a,col_a,row_b,col_b";
/// Forest, with a field at each end and nodata down the middle.
const COAST: &str =
    "ncols 9\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9\n2 1 1 1 -9 1 1 1 2\n";

/// A column of a CSV table.
pub fn column(table: &str, name: &str) -> Vec<f64> {
    let mut rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let at = rows.next().unwrap().iter().position(|&own| own == name).expect(name);
    rows.map(|row| row[at].parse().unwrap()).collect()
}

#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64], within: f64) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(found.len() == expected.len() && is_near, "{found:?}, not {expected:?}");
}

pub fn numbers<const N: usize>(object: &Value, keys: [&str; N]) -> [f64; N] {
    keys.map(|key| object[key].as_f64().expect(key))
}

/// Boxes along the first row of a map without coordinates: each one's columns, and its `id`.
fn features(boxes: &[(usize, usize, Value)]) -> String {
    let feature = |(first, last, id): &(usize, usize, Value)| {
        let ring = json!([[first, 0], [last + 1, 0], [last + 1, 1], [first, 1], [first, 0]]);
        json!({"type": "Feature", "properties": {"id": id}, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    };
    json!({"type": "FeatureCollection", "features": Vec::from_iter(boxes.iter().map(feature))})
        .to_string()
}

#[test]
fn the_edge_metric_measures_the_open_ground() {
    let folder = Folder::with_map(".~~~ ~~~~ ~~.~ ~~~.");
    let run = |args: &str| folder.run(&format!("{args} --metric edge"));
    let root = 2_f64.sqrt();
    for range in ["--range", "--gap-width"] {
        assert_eq!(
            run(&format!("gaps map.txt {range} 1.5")).quiet(),
            format!("{GAPS}\n1,2,{root},0,0,2,2\n")
        );
        assert_eq!(run(&format!("regions map.txt {range} 1.4 --json")).json(0)["regions"], 2);
    }
    assert!(run("regions map.txt --range 0").quiet().starts_with("2 regions"));
    assert_eq!(
        run("sweep map.txt --range 9 --picture p.svg").quiet(),
        format!("range,regions,largest\n0,2,2\n{root},1,3\n")
    );
    assert!(folder.read("p.svg").contains("edge to edge"));
    assert_eq!(run("min-range map.txt --from 0,0 --to 3,3 --json").json(0)["range"], root);
    assert_eq!(run("min-range map.txt --from 2,2 --to 3,3 --json").json(0)["range"], 0.0);
    let beside = run("route map.txt --from 0,0 --to 1,1 --range 0 --json").json(1);
    assert_eq!((&beside["reason"], &beside["nearest"]), (&json!("goal_blocked"), &json!([0, 0])));
}

#[test]
fn cores_leave_the_terrain_alone() {
    let folder = Folder::with_map(".....~.~.....~~~..");
    let run = folder
        .run("regions map.txt --range 2 --core-edge 1 --min-core 3 --table t.csv --json")
        .json(0);
    assert_eq!(numbers(&run, ["regions", "cores", "regions_with_cores"]), [2.0, 2.0, 1.0]);
    assert_eq!(column(&folder.read("t.csv"), "cores"), [2.0, 0.0]);
    let run = folder.run("gaps map.txt --range 9 --core-edge 1 --min-core 3");
    assert_eq!(run.quiet(), format!("{GAPS}\n1,2,6,0,3,0,9\n"));
    folder.run("regions map.txt --min-core 99").warns("no cores").exits(0);
}

#[test]
fn nodata_is_no_edge_and_no_landscape_and_crossing_it_warns() {
    let folder = Folder::new().with("map.asc", COAST);
    let run =
        folder.run("rank map.asc --ground 1 --core-edge 1 --dispersal 1 --table t.csv --json");
    run.warns("1 of 1 link crosses nodata").warns("--wall nodata");
    assert_eq!(column(&folder.read("t.csv"), "cells"), [2.0, 2.0]);
    assert_near(&numbers(&run.json(0), ["pc"]), &[12.0 / 64.0], 1e-12);
    folder.run("gaps map.asc --ground 1 --range 2").warns("--wall nodata").exits(0);
    let walled = folder.run("rank map.asc --ground 1 --wall nodata --dispersal 1 --json");
    assert!(walled.quiet().contains(r#""links":0"#));
}

#[test]
fn rank_gives_the_indices_and_what_each_core_and_link_is_worth() {
    let folder = Folder::with_map(WOODS);
    let run = folder.run("rank map.txt --dispersal 2 --table c.csv --links l.csv --json").json(0);
    let keys = ["dispersal", "cores", "links", "pc", "iic", "eca"];
    assert_near(
        &numbers(&run, keys),
        &[2.0, 3.0, 3.0, 29.5 / 121.0, 31.0 / 121.0, 29.5_f64.sqrt()],
        1e-12,
    );

    let (cores, links) = (folder.read("c.csv"), folder.read("l.csv"));
    assert!(cores.starts_with("core,cells,dpc,dpc_intra,dpc_flux,dpc_connector,diic\n"));
    assert!(links.starts_with(&format!("{GAPS},dpc\n")));
    // Without the stone, the woods are 5 apart.
    let (direct, percent) = (0.5_f64.powf(2.5), |part: f64| part / 0.295);
    let connector = 18.0 * (0.25 - direct);
    assert_near(&column(&cores, "dpc"), &[16.5, 7.0 + connector, 16.5].map(percent), 1e-9);
    assert_near(&column(&cores, "dpc_connector"), &[0.0, connector, 0.0].map(percent), 1e-9);
    assert_near(&column(&cores, "diic"), &[18.0, 13.0, 18.0].map(|part| part / 0.31), 1e-9);
    let half = connector + 6.0 * (0.5 - direct * 0.5);
    assert_near(&column(&links, "dpc"), &[half, 0.0, half].map(percent), 1e-9);
}

#[test]
fn a_list_of_dispersals_gives_what_each_gives_alone() {
    let folder = Folder::new();
    let rank = |dispersal: &str| {
        let map = "examples/habitat.tif --ground 1 --restore value:5";
        let run = folder.run(&format!(
            "rank {map} --dispersal {dispersal} --json --table c --links l --gains g"
        ));
        (run.json_lines(), ["c", "l", "g"].map(|table| column(&folder.read(table), "dpc")))
    };
    let (short, long, both) = (rank("60m"), rank("300m"), rank("60m,300m"));
    assert_eq!(both.0, [short.0, long.0].concat());
    for (nth, table) in both.1.iter().enumerate() {
        assert_near(table, &[&short.1[nth][..], &long.1[nth]].concat(), 1e-12);
    }
    assert_eq!(column(&folder.read("c"), "dispersal_m"), [[60.0; 48], [300.0; 48]].concat());
}

#[test]
fn a_candidate_gains_what_its_loss_would_cost() {
    let folder = Folder::new().with("map.csv", "1,1,1,0,0,2,0,0,1,1,1\n");
    let pc = |options: &str| {
        folder.run(&format!("rank map.csv --dispersal 2 --json {options}")).json(0)["pc"]
            .as_f64()
            .unwrap()
    };
    for (terms, after) in [
        ("--ground 1", "--ground 1,2"),
        ("--cost 0=3,1-2=1 --cores value:1", "--cost 0=3,1-2=1 --cores value:1,2"),
    ] {
        let before = pc(&format!("{terms} --restore value:2 --gains g.csv"));
        assert!(folder.read("g.csv").starts_with("candidate,cells,dpc\n1,1,"));
        assert_near(
            &column(&folder.read("g.csv"), "dpc"),
            &[100.0 * (pc(after) / before - 1.0)],
            1e-9,
        );
    }
    folder
        .run("rank map.csv --ground 1 --dispersal 2 --restore value:1")
        .warns("nothing to restore")
        .exits(0);
}

#[test]
fn with_costs_a_link_is_a_least_cost_route() {
    let folder = Folder::new().with("map.csv", "1,9,1,2,1\n2,2,2,9,9\n");
    let run =
        |args: &str| folder.run(&format!("{args} map.csv --cost values --cores value:1 --range 1"));
    assert_eq!(
        run("gaps").quiet(),
        format!("{GAPS}\n1,2,7,0,0,0,2\n1,3,10,0,0,0,4\n2,3,3,0,2,0,4\n")
    );
    assert_eq!(column(run("gaps --max-cost 7").quiet(), "distance"), [7.0, 3.0]);
    assert_eq!(
        run("gaps --nearest").quiet(),
        format!("{GAPS}\n1,2,7,0,0,0,2\n2,3,3,0,2,0,4\n3,2,3,0,4,0,2\n")
    );
    let ranked = run("rank --dispersal 3 --max-cost 3 --json").json(0);
    assert_near(&numbers(&ranked, ["links", "pc"]), &[1.0, 0.04], 1e-12);
    assert_eq!(
        run("corridor --json").json(0),
        json!({"best": 3.0, "cells": 7, "cores": 3, "links": 2})
    );
    folder.run("gaps map.csv --cost values").warns("--cores").exits(0);
    let apart = folder.run("corridor map.csv --ground 1 --cores value:1 --json").json(1);
    assert_eq!(apart["reason"], "disconnected");
}

#[test]
fn each_feature_is_a_core_under_its_own_number() {
    let boxes = [(8, 10, json!(70)), (3, 4, json!(5)), (0, 1, json!(30.0)), (1, 2, json!("40"))];
    let folder = Folder::with_map(WOODS).with("parks.geojson", features(&boxes));
    let run = |args: &str| folder.run(&format!("{args} map.txt --cores file:parks.geojson"));
    run("rank --dispersal 2 --table t.csv")
        .warns("1 of 4 cores are left out")
        .warns("overlap in 1 cell");
    assert_eq!(column(&folder.read("t.csv"), "core"), [1.0, 3.0, 4.0]);
    let by_id = run("gaps --core-id id --range 6 --conefor c");
    assert_eq!(by_id.exits(0), format!("{GAPS}\n30,40,1,0,1,0,2\n40,70,6,0,2,0,8\n"));
    assert_eq!(folder.read("c_nodes.txt"), "30\t2\n40\t1\n70\t3\n");
    assert_eq!(column(run("gaps --core-id id --nearest").exits(0), "patch_a"), [30.0, 40.0, 70.0]);
    run("rank --dispersal 2 --core-id name").fails("name");
    run("rank --dispersal 2 --table parks.geojson").fails("input");
}

#[test]
fn candidates_take_their_numbers_from_a_field() {
    let sites = features(&[(2, 3, json!(70)), (5, 6, json!(9))]);
    let folder = Folder::with_map(".~~~~~~.").with("sites.geojson", sites);
    let rank = "rank map.txt --dispersal 4 --restore file:sites.geojson --gains g.csv";
    folder.run(&format!("{rank} --restore-id id")).exits(0);
    assert_eq!(column(&folder.read("g.csv"), "candidate"), [9.0, 70.0]);
    folder.run("rank map.txt --dispersal 4 --restore-id id").fails("needs --restore");
}

#[test]
fn links_by_cost_take_any_metric() {
    let folder = Folder::with_map("a.b");
    let gaps = "gaps map.txt --cost 1 --cores value:ab --metric manhattan";
    assert_eq!(column(folder.run(gaps).exits(0), "distance"), [2.0]);
}

#[test]
fn terms_that_do_not_fit_are_errors_and_doubtful_ones_warn() {
    let folder = Folder::with_map(WOODS);
    for (args, message) in [
        ("rank map.txt", "--dispersal"),
        ("rank map.txt --dispersal 0", "above 0"),
        ("rank map.txt --dispersal 2,", "not a length"),
        ("rank map.txt --dispersal 2km", "--cell-size"),
        ("rank map.txt --dispersal 2 --probability 1", "between 0 and 1"),
        ("rank map.txt --dispersal 2 --max-cost 5", "--range"),
        ("rank map.txt --dispersal 2 --metric manhattan", "euclidean"),
        ("rank map.txt --dispersal 2 --gains g.csv", "--restore"),
        ("rank map.txt --dispersal 2 --min-core 5ha", "--cell-size"),
        ("rank map.txt --dispersal 2 --cores 0,0 --core-id id", "vector file"),
        ("corridor map.txt", "--from"),
        ("corridor map.txt --from 0,0 --to 0,1 --cores 0,0", "cannot be used with"),
    ] {
        assert_eq!(folder.run(args).fails(message), "");
    }
    folder.run("rank map.txt --dispersal 500 --cell-size 30m").warns("500m").exits(0);
    folder.run("rank map.txt --dispersal 5 --range 2").warns("under the dispersal").exits(0);
    folder.run("rank map.txt --dispersal 10m --range 30m --cell-size 30m").quiet();
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn fredericks_cores_are_ranked_as_conefor_ranks_them() {
    let (folder, map) =
        (Folder::new(), quoted(&maps().join("landcover/nlcd_2016_frederick_md.tif")));
    let cores = format!("{map} --ground 41-43 --core-edge 60m --min-core 5ha --json");
    let run =
        folder.run(&format!("rank {cores} --dispersal 500m --range 3km --table cores.csv")).json(0);
    assert_eq!(numbers(&run, ["cores", "links", "dispersal_m"]), [109.0, 667.0, 500.0]);
    assert_near(&numbers(&run, ["pc"]), &[0.005_630_51], 0.5e-8);
    assert_near(&numbers(&run, ["iic"]), &[0.003_637_4], 0.5e-7);
    assert_near(&numbers(&run, ["eca"]), &[37_754.7], 0.05);

    // Conefor 2.7.3's own table lies beside the maps, where that is at hand.
    let ours = folder.read("cores.csv");
    assert_near(&column(&ours, "dpc")[..3], &[5.9586, 2.3513, 35.9426], 0.5e-4);
    if let Ok(theirs) = fs::read_to_string(maps().join("../cases/rank/frederick.csv")) {
        for name in theirs.lines().next().unwrap().split(',') {
            // Four of its figures are a hair over half a unit of their last digit from ours.
            assert_near(&column(&ours, name), &column(&theirs, name), 0.6e-4);
        }
    }
}

#[test]
#[ignore = "needs LEAPGRID_MAPS"]
fn regions_by_the_edge_metric_and_with_cores_agree_with_scipy() {
    let run = |map: &str, options: &str| {
        let map = quoted(&maps().join("landcover").join(map));
        Folder::new().run(&format!("regions {map} {options} --metric edge --json")).json(0)
    };
    assert_eq!(run("landcover2015.tif", "--ground 2 --gap-width 300m")["regions"], 3929);
    let options = "--ground 41-43 --core-edge 60m --min-core 5ha --gap-width 100m";
    let frederick = run("nlcd_2016_frederick_md.tif", options);
    assert_eq!(numbers(&frederick, ["cores", "regions_with_cores"]), [109.0, 13.0]);
}

#[cfg(feature = "geopackage")]
#[test]
fn what_would_give_a_misleading_ranking_is_refused_or_warned_of() {
    let folder = Folder::with_map(WOODS);
    let rank = |args: &str| folder.run(&format!("rank map.txt --dispersal 2 {args}"));
    rank("-o study.gpkg").exits(0);
    rank("--cores file:study.gpkg")
        .fails("several layers, so name one after a #; they are cores, links");
    assert_eq!(rank("--cores 'file:study.gpkg#cores' --json").json(0)["cores"], 3);
    rank("--min-core 9 --restore 0,3").fails("there are no cores");
    rank("--cost 1 --cores value:. --range 3").warns("it is --max-cost that limits a link");
}

#[test]
fn the_nearest_links_by_cost_are_the_same_with_their_lines() {
    let folder = Folder::new();
    let gaps = "gaps examples/habitat.tif --cost examples/costs.csv --cores value:1 --nearest";
    let (plain, drawn) = (folder.run(gaps), folder.run(&format!("{gaps} -o links.geojson")));
    assert_eq!((plain.quiet().lines().count(), plain.quiet()), (49, drawn.quiet()));
}
