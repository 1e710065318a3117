//! The two contest problems.

use std::fs;
use std::path::Path;

use crate::support::{Folder, Run, files_in};

const CAN: &str = "Voldemort can kill Harry.\n";
const CANNOT: &str = "Voldemort cannot kill Harry.\n";
/// A maze with a route, and the empty line after it: four lines.
const MAZE: &str = "V0H\n000\n00D\n\n";
/// A swamp and one query that takes 2 moves: six lines.
const SWAMP: &str = "1\n5\n2\n*o*o*\n1 1\n1 5\n";

/// Each case's name, input and answers.
fn cases(problem: &str) -> Vec<(String, String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(problem);
    let case = |path: &Path| {
        let read = |extension| fs::read_to_string(path.with_extension(extension)).unwrap();
        (path.file_stem().unwrap().display().to_string(), read("in"), read("out"))
    };
    files_in(&folder, "in").iter().map(|path| case(path)).collect()
}

fn ways_of_saving(problem: &str, text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{crlf}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let mut ways = vec![
        ("as it is", text.to_owned()),
        ("CRLF", crlf.clone()),
        ("CR", text.replace('\n', "\r")),
        ("BOM", format!("\u{feff}{text}")),
        ("spaces", text.lines().map(|line| format!("  {line} \t\n")).collect()),
        ("no-break spaces", text.lines().map(|line| format!("\u{a0}{line}\u{a0}\n")).collect()),
        ("no last newline", text.trim_end().to_owned()),
        ("extra empty lines", format!("\n\n{}\n\n\n", text.replace("\n\n", "\n\n\n\n"))),
        ("Ctrl-Z", format!("{crlf}\x1a")),
        ("Ctrl-Z on the last row", format!("{}\x1a", text.trim_end())),
        ("lower case", text.to_lowercase()),
        ("upper case", text.to_uppercase()),
    ];
    if problem == "swamp" {
        ways.extend([
            ("no terminator", text.replace("-1 -1", "")),
            ("0 for o", text.replace('o', "0")),
            ("one line", text.replace('\n', " ")),
            ("double spaced", text.replace('\n', "\n\n")),
            ("minus signs", text.replace('-', "\u{2212}")),
        ]);
    } else if !text.contains('.') {
        let numbered =
            || (1..).zip(text.lines()).map(|(n, line)| (line, format!("{n:3}. {line}\n")));
        ways.extend([
            ("numbered", numbered().map(|(_, line)| line).collect()),
            ("skipped numbers", numbered().filter(|l| !l.0.is_empty()).map(|l| l.1).collect()),
        ]);
    }
    let mut ways: Vec<_> = ways.into_iter().map(|(way, text)| (way, text.into_bytes())).collect();
    ways.extend([("UTF-16 LE", utf16(u16::to_le_bytes)), ("UTF-16 BE", utf16(u16::to_be_bytes))]);
    ways
}

#[test]
fn every_case_gives_its_answers_in_every_way_of_saving() {
    let folder = Folder::new();
    for problem in ["maze", "swamp"] {
        for (name, input, answers) in cases(problem) {
            for (way, bytes) in ways_of_saving(problem, &input) {
                let run = folder.feed(&format!("judge {problem}"), bytes);
                assert_eq!((run.code, &run.stdout), (Some(0), &answers), "{name}, {way}: {run:?}");
            }
        }
    }
}

#[test]
fn input_comes_from_a_file_or_standard_input() {
    let folder = Folder::new().with("in.txt", MAZE);
    assert_eq!(folder.run("judge maze in.txt").quiet(), CAN);
    assert_eq!(folder.feed("judge maze -", MAZE).quiet(), CAN);
    folder.run("judge maze missing.txt").fails("missing.txt");
    folder.run("judge swamp in.txt").fails("in.txt: line 1, column 1");
}

#[test]
fn sizes_above_the_limits_are_answered() {
    let folder = Folder::new();
    let maze = format!("V{0}H\n{1}D{0}0\n", "0".repeat(68), format!("{:070}\n", 0).repeat(30));
    assert_eq!(folder.feed("judge maze", maze).quiet(), CAN);
    let swamp = format!("1 50001 40000 *{}* 1 1 1 50001 -1 -1", "o".repeat(49_999));
    assert_eq!(folder.feed("judge swamp", &swamp).quiet(), "THERE IS NO TRY\n");
    assert_eq!(folder.feed("judge swamp", swamp.replace("40000", "50000")).quiet(), "1\n");
}

#[test]
fn a_maze_fault_names_its_place_after_the_earlier_answers() {
    let folder = Folder::new();
    folder.feed("judge maze", "\n").fails("line 2, column 1: the input ends before the first maze");
    for (rest, message) in [
        (&b"V0H\n00\n00D\n"[..], "line 6, column 3: this row has 2 cells"),
        (b"V0H\n  0000\n00D\n", "line 6, column 6: this row has 4 cells"),
        (b"V0H\n0?0\n00D\n", "line 6, column 2: unknown symbol '?'"),
        (b"V0H\n0 0\n00D\n", "line 6, column 2: unknown symbol ' '"),
        (b"V0H\n11.\n00D\n", "line 6, column 3: unknown symbol '.'"),
        (b"V0H\n0\xff0\n00D\n", "line 6, column 2: unknown symbol (bytes that are not text)"),
        (b"9. V0H\n10. 0?0\n", "line 6, column 6: unknown symbol '?'"),
        (b"00H\n00D\n", "line 5, column 1: the maze that starts here has no 'V'"),
        (b"V00\n00D\n", "line 5, column 1: the maze that starts here has no 'H'"),
        (b"V0H\n000", "line 5, column 1: the maze that starts here has no 'D'"),
        (b"V0H\n00D\n0v0\n", "line 7, column 2: a second 'V'"),
        (b"VHH\n00D\n", "line 5, column 3: a second 'H'"),
        (b"V0H\nD0D\n", "line 6, column 3: a second 'D'"),
    ] {
        assert_eq!(folder.feed("judge maze", [MAZE.as_bytes(), rest].concat()).fails(message), CAN);
    }
}

#[test]
fn a_swamp_fault_names_its_place_after_the_earlier_answers() {
    let folder = Folder::new();
    for (rest, message) in [
        ("2 1\n1 1\n", "line 7, column 1: row 2 is off the map"),
        ("1 1\n1  6\n", "line 8, column 4: column 6 is off the map"),
        ("0 1\n1 1\n", "line 7, column 1: row 0 is off the map"),
        ("-1 1\n1 1\n", "line 7, column 1: row -1 is off the map"),
        ("1 99999999999999999999999\n", "line 7, column 3: column 9999"),
        ("1 x\n", "line 7, column 3: a column must be a whole number"),
        ("1 1\n-1 -1\n", "line 8, column 1: the start on line 7 has no goal"),
        ("1 1\n1", "line 8, column 2: the input ends before the goal's column"),
        ("1 1\n", "line 8, column 1: the input ends before the goal's row"),
        ("-1", "line 7, column 3: the input ends before the second -1"),
    ] {
        assert_eq!(folder.feed("judge swamp", format!("{SWAMP}{rest}")).fails(message), "2\n");
    }
    for (input, message) in [
        ("", "line 1, column 1: the input ends before the row count"),
        ("2 3 1\n***\n**\n", "line 3, column 3: row 2 of 2 has 2 cells"),
        ("2 3 1 *** ****", "line 1, column 14: row 2 of 2 has 4 cells"),
        ("2 3 1\n***\n*#*\n", "line 3, column 2: unknown symbol '#'"),
        ("2 3 1\n***\n1 1\n", "line 3, column 1: unknown symbol '1' in row 2 of 2"),
        ("2 3 1\n***\n", "line 3, column 1: the input ends before row 2 of 2"),
        ("0 3 1\n", "line 1, column 1: the row count must be from 1"),
        ("1 1 -2 *", "line 1, column 5: the range must be a number of 0 or more"),
        ("16000000 16000000 1", "line 1, column 10: a map of 16000000 rows"),
        ("180000 180000 1 **", "line 1, column 19: row 1 of 180000 has 2 cells"),
    ] {
        assert_eq!(folder.feed("judge swamp", input).fails(message), "");
    }
}

#[test]
fn doubtful_input_is_answered_with_a_warning() {
    let folder = Folder::new();
    let run = folder.feed("judge swamp", "1 3 2 *o*\n1 2 1 3\n1 1 1 2\n-1 -1\n1 1 1 3\n");
    run.warns("line 2: the start, row 1 column 2, is on a gap").warns("line 3: the goal");
    assert_eq!(run.warns("line 5").exits(0), "THERE IS NO TRY\n".repeat(2));
}

#[test]
fn strict_takes_the_exact_format_and_no_other_way_of_saving() {
    let folder = Folder::new();
    for problem in ["maze", "swamp"] {
        let command = format!("judge {problem} --strict");
        for (name, input, answers) in cases(problem) {
            let run = folder.feed(&command, &input);
            if name == "sample-numbered" || name == "sample-on-one-line" {
                run.fails("line 1, column ");
            } else {
                assert_eq!(run.exits(0), answers);
            }
            let ways = ways_of_saving(problem, &input);
            for (way, bytes) in
                ways.iter().filter(|way| name == "sample" && way.1 != input.as_bytes())
            {
                let run = folder.feed(&command, bytes);
                assert!(run.code == Some(2) && run.stderr.contains(", column "), "{way}: {run:?}");
            }
        }
    }
}

#[test]
fn strict_holds_the_limits() {
    let folder = Folder::new();
    let maze = |rows: usize, cols: usize| {
        let row = "0".repeat(cols) + "\n";
        format!("VHD{}{}\n\n", &row[3..], row.repeat(rows - 1))
    };
    assert_eq!(folder.feed("judge maze --strict", maze(20, 20)).quiet(), CANNOT);
    for (input, message) in [
        (maze(20, 21), "line 1, column 21: a row must have 2 to 20 cells"),
        (maze(21, 20), "line 21, column 1: a maze must have at most 20 rows"),
        (maze(1, 3), "line 1, column 1: a maze must have at least 2 rows"),
        ("V\nH\nD\n\n\n".into(), "line 1, column 2: a row must have 2 to 20 cells"),
        (MAZE.into(), "line 5, column 1: the input ends before its two closing empty lines"),
        (format!("{MAZE}\n{MAZE}\n"), "line 6, column 1: more input"),
    ] {
        folder.feed("judge maze --strict", input).fails(message);
    }
    for (input, message) in [
        ("179\n179\n1\n", "line 2, column 1: a swamp must have at most 32000 cells"),
        ("1\n32001\n1\n", "line 2, column 1: the column count must be from 1 to 32000"),
        ("1\n1\n32001\n", "line 3, column 1: the range must be from 1 to 32000"),
        ("1\n1\n0\n", "line 3, column 1: the range must be from 1 to 32000"),
        ("1\n1\n1.5\n", "line 3, column 1: the range must be a whole number"),
        ("01\n", "line 1, column 1: the row count must have no leading zero"),
        ("1\n1\n1\n*\n-1 -1\n7\n", "line 6, column 1: more input after -1 -1"),
    ] {
        folder.feed("judge swamp --strict", input).fails(message);
    }
}

#[test]
fn explain_draws_on_standard_error_only() {
    let folder = Folder::new();
    let run = folder.feed("judge maze --explain", MAZE);
    assert_eq!(run.exits(0), CAN);
    assert!(run.stderr.contains("S * G\n. x x\n. x !\n"), "{}", run.stderr);
    let run = folder.feed("judge swamp --explain", SWAMP);
    assert_eq!(run.exits(0), "2\n");
    assert!(run.stderr.contains("S ~ * ~ G\n"), "{}", run.stderr);
}

#[test]
fn explain_is_in_colour_only_where_that_is_wanted() {
    let folder = Folder::new();
    let has_colour = |settings: &[&str]| {
        let mut command = folder.command("judge maze --explain");
        command.envs(settings.iter().map(|name| (name, "1")));
        Run::of(command, MAZE.as_bytes()).stderr.contains('\x1b')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}
