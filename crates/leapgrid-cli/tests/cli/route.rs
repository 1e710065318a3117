//! `route` and `field`, and through them the options that all map commands share.

use serde_json::{Value, json};

use crate::support::{Folder, Run};

/// The moves from `V` to `H` on a map whose rows are split at spaces, or the reason for none.
fn answer(map: &str, options: &str) -> Value {
    let run = Folder::with_map(map).run(&format!("route map.txt --from V --to H --json {options}"));
    let answer: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:#?}"));
    let reachable = answer["reachable"].as_bool().unwrap();
    run.exits(if reachable { 0 } else { 1 });
    answer[if reachable { "moves" } else { "reason" }].clone()
}

#[test]
fn a_route_has_its_moves_and_both_ends() {
    let folder = Folder::with_map("V~.~H");
    assert_eq!(
        folder.run("route map.txt --from V --to H --range 2 --json").json(0),
        json!({"reachable": true, "moves": 2, "path": [[0, 0], [0, 2], [0, 4]], "length": 4.0})
    );
    assert_eq!(
        folder.run("route map.txt --from V --to H --range 2").quiet(),
        "2 moves\npath: 0,0 0,2 0,4\n\nS ~ * ~ G\nS start  G goal  * route  ~ gap\n"
    );
}

#[test]
fn avoided_cells_are_gap_except_at_the_ends() {
    assert_eq!(answer("V.H ...", "--avoid 0,1 --avoid V --avoid H"), json!(4));
    assert_eq!(answer("V.H ...", "--avoid 0,1 --range 2"), json!(1));
    assert_eq!(answer("V.H ...", "--avoid 0,1 --avoid 1,1"), json!("guarded"));
}

#[test]
fn no_route_has_a_reason_and_the_nearest_cell() {
    let folder = Folder::with_map("...~. ...~.");
    for (options, reason, nearest) in [
        ("--from 0,3 --to 0,0", "start_blocked", json!(null)),
        ("--from 0,0 --to 1,3", "goal_blocked", json!([1, 2])),
        ("--from 0,0 --to 0,2 --guard 0,1@0 --guard 1,1@0", "guarded", json!([0, 0])),
        ("--from 0,0 --to 1,4", "disconnected", json!([1, 2])),
    ] {
        let mut answer = folder.run(&format!("route map.txt {options} --json")).json(1);
        let path = answer.as_object_mut().unwrap().remove("nearest_path").unwrap();
        assert_eq!(path.as_array().map_or(&Value::Null, |path| path.last().unwrap()), &nearest);
        assert_eq!(
            answer,
            json!({"reachable": false, "moves": null, "path": null, "length": null, "reason": reason, "nearest": nearest})
        );
        assert!(folder.run(&format!("route map.txt {options}")).exits(1).contains(reason));
    }
}

#[test]
fn range_metric_and_gap_width_set_the_move() {
    let knight = "V~~ ~~H";
    assert_eq!(answer(knight, "--range 2"), "disconnected");
    assert_eq!(answer(knight, "--range 2.24"), 1);
    assert_eq!(answer(knight, "--range 2.24 --metric manhattan"), "disconnected");
    assert_eq!(answer(knight, "--range 2 --metric Chebyshev"), 1);
    assert_eq!(answer("V~~H", "--gap-width 1.9"), "disconnected");
    assert_eq!(answer("V~~H", "--gap-width 2"), 1);
    assert_eq!(answer("V~ ~H", "--gap-width 0"), 1);
    assert_eq!(answer("V# ~H", "--range 1.5"), "disconnected");
    assert_eq!(answer("V~~H", "--range 90m --cell-size 30m"), 1);
    assert_eq!(answer("V~~H", "--range 0.089km --cell-size 30m"), "disconnected");
}

#[test]
fn guard_options_shape_the_zones() {
    assert_eq!(answer("V..D..H .......", "--guard D"), "guarded");
    assert_eq!(answer("V..D..H .......", "--guard D@0"), 8);
    assert_eq!(answer("V..D..H .......", "--guard D --range 4"), "guarded");
    assert_eq!(answer("V..D..H .......", "--guard D --range 4 --jump-over-guards"), 3);
    assert_eq!(answer("V...H ##### ..D..", "--guard D@2"), "guarded");
    assert_eq!(answer("V...H ##### ..D..", "--guard D@2 --guard-sight"), 4);
    assert_eq!(answer("V.H D..", "--guard D@0.9 --guard-metric chebyshev"), 2);
    assert_eq!(answer(".VH D..", "--guard D@1"), 1);
    assert_eq!(answer(".VH D..", "--guard D@1 --guard-metric chebyshev"), "start_blocked");

    let folder = Folder::with_map("..... .....").with("guards.csv", "Col;Radius;Row\n2;0,5;0\n");
    let run = folder.run("route map.txt --from 0,0 --to 0,4 --guards guards.csv --json");
    assert_eq!(run.json(0)["moves"], 6);
}

#[test]
fn body_radius_and_min_patch_close_ground() {
    let door = "...#... V.....H ...#...";
    assert_eq!(answer(door, "--body-radius 0.9"), 6);
    assert_eq!(answer(door, "--body-radius 1"), "disconnected");
    assert_eq!(answer("V.~.~.H", "--range 2 --min-patch 1"), 4);
    assert_eq!(answer("V.~.~.H", "--range 2 --min-patch 2"), "disconnected");
}

#[test]
fn the_legend_and_format_can_be_set() {
    assert_eq!(answer("VXXH", "--ground X"), 3);
    assert_eq!(answer("V..H", "--gap . --range 2"), "disconnected");
    assert_eq!(answer("V~~H", "--wall ~ --range 3"), "disconnected");
    assert_eq!(answer("V--H", "--gap - --range 3"), 1);
    let run = Folder::new().feed("route - --format csv --ground 7 --from 0,0 --to 1,0", "7\n7\n");
    assert!(run.quiet().starts_with("1 move\n"));
}

#[test]
fn places_come_in_every_form_and_repeat() {
    let grid = "ncols 5\nnrows 1\nxllcorner -50\nyllcorner -10\ncellsize 10\n-3 -2 -2 -9999 7\n";
    let folder = Folder::new().with("map.asc", grid);
    let path = |options: &str| {
        folder.run(&format!("route map.asc --range 9 --json {options}")).json(0)["path"].clone()
    };
    assert_eq!(path("--ground ..-1 --from xy:-45,-3 --to 0,2"), json!([[0, 0], [0, 2]]));
    assert_eq!(path("--ground -3,7 --from value:-3 --to value:7"), json!([[0, 0], [0, 4]]));
    assert_eq!(path("--ground -9999 --gap -2 --from 0,0 --from 0,3 --to 0,3"), json!([[0, 3]]));
    assert_eq!(
        path("--ground -2 --wall -9999 --from 0,1 --to 0,4 --to 0,2"),
        json!([[0, 1], [0, 2]])
    );
}

#[test]
fn doubtful_options_give_warnings() {
    let folder = Folder::with_map("V.D#H");
    let route = |options: &str| folder.run(&format!("route map.txt --from V --to H {options}"));
    route("").warns("--guard");
    route("--guard D --range 0.5").warns("centre to centre");
    route("--guard D --range 45m --cell-size 30m").warns("centre to centre");
    route("--guard D --guard 0,3 --guard-sight").warns("0,3 stands on a wall");
    route("--ground D --jump-over-guards").warns("no guards");
    assert_eq!(route("--guard D --guard 0,3").stderr, "");
}

#[test]
fn queries_are_answered_in_input_order() {
    let folder = Folder::with_map("...~.").with("q.csv", "0,2,0,0\n0,0,0,4\n0,1,0,1\n");
    assert_eq!(
        folder.run("route map.txt --queries q.csv").quiet(),
        "from_row,from_col,to_row,to_col,moves\n0,2,0,0,2\n0,0,0,4,\n0,1,0,1,0\n"
    );
    let lines = folder.run("route map.txt --queries q.csv --json").json_lines();
    assert_eq!(lines.len(), 3);
    assert_eq!(lines[0]["path"], json!([[0, 2], [0, 1], [0, 0]]));
    assert_eq!(
        lines[1],
        json!({"from_row": 0, "from_col": 0, "to_row": 0, "to_col": 4, "reachable": false,
               "moves": null, "path": null, "reason": "disconnected", "nearest": [0, 2],
               "length": null, "nearest_path": [[0, 0], [0, 1], [0, 2]]})
    );
    assert!(folder.feed("route map.txt --queries -", "0,0,0,1\n").quiet().ends_with("0,0,0,1,1\n"));
    folder.feed("route map.txt --queries -", "0,0,0,1\n0,0,0,9\n").fails("line 2");
}

#[test]
fn prepared_queries_have_the_same_answers() {
    let queries = "0,0,0,4\n2,4,0,1\n0,0,0,2\n0,0,0,6\n1,1,1,1\n";
    let folder = Folder::with_map("..#..#.\n..~..#.\n.....#.").with("q.csv", queries);
    for rules in ["", "--range 1.5", "--cost 2 --range 1", "--avoid 2,2 --range 1.5"] {
        let command = format!("route map.txt --queries q.csv {rules}");
        assert_eq!(
            folder.run(&format!("{command} --prepare")).quiet(),
            folder.run(&command).quiet()
        );
    }
    let lines = folder.run("route map.txt --queries q.csv --prepare --json").json_lines();
    assert_eq!((&lines[0]["moves"], &lines[3]["reason"]), (&json!(8), &json!("disconnected")));
    folder.run("route map.txt --queries q.csv --range 3 --prepare").warns("no route index");
    folder.run("route map.txt --from 0,0 --to 0,4 --prepare").fails("--queries");
}

#[test]
fn a_field_counts_the_cells_at_each_number_of_moves() {
    let folder = Folder::with_map(".....~.");
    let field = |options: &str| folder.run(&format!("field map.txt {options}"));
    let all = json!({"reached": 5, "cells_per_move": [2, 2, 1]});
    assert_eq!(field("--from 0,0 --from 0,4 --json").json(0), all);
    assert_eq!(field("--from 0,0 --from 0,4 --json -o out.asc").json(0), all);
    let cells = folder.read("out.asc");
    assert!(cells.lines().last().unwrap().starts_with("0 1 2 1 0 -"), "{cells}");
    assert_eq!(field("--from 0,0 --max-moves 1 --json").json(0)["cells_per_move"], json!([1, 1]));
    assert_eq!(field("--from 0,0").quiet(), "reached 5 cells; the farthest takes 4 moves\n");
    assert_eq!(field("--from 0,5 --json").warns("start").json(1)["reached"], 0);
}

#[test]
fn answers_are_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    for command in [
        "route examples/level.txt --queries examples/queries.csv --json",
        "gaps examples/habitat.tif --ground 1",
    ] {
        let on = |threads| folder.run(&format!("{command} --range 9 --threads {threads}"));
        assert_eq!(on(1).exits(0), on(5).exits(0));
    }
}

#[test]
fn the_drawing_is_in_colour_only_where_that_is_wanted() {
    let folder = Folder::with_map("V.H");
    let has_colour = |settings: &[&str]| {
        let mut command = folder.command("route map.txt --from V --to H");
        command.envs(settings.iter().map(|name| (name, "1")));
        Run::of(command, b"").quiet().contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}
