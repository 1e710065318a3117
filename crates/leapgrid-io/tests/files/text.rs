use leapgrid::{Cell, Kind, Watch};
use leapgrid_io::{Format, Map, PlaceSpec, ReadOptions, WarningKind};

use crate::{assert_says, counts, drawn, ground, read, refusal, saved_forms, warnings};

const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.GSW\n@OT.\n";

#[test]
fn every_symbol_is_read_as_a_plain_loop_would_at_every_word_boundary() {
    let mut random = fastrand::Rng::with_seed(1);
    let meanings = ["..", "*.", "0.", "o~", "O~", "~~", "##", "1#", "@#", "█#"];
    let options = ReadOptions::new().format(Format::Text).wall("█");
    for cols in (1..200).chain([4095, 4096, 4097, 140_000]) {
        let (mut file, mut expected) = (String::new(), Vec::new());
        for _ in 0..5 {
            let choices = random.usize(1..=meanings.len());
            let row = (0..cols).map(|_| meanings[random.usize(..choices)]);
            let (symbols, kinds): (String, String) = row
                .map(|pair| (pair.chars().next().unwrap(), pair.chars().last().unwrap()))
                .unzip();
            file += &(symbols + ["\n", "\r\n", "\r"][cols % 3]);
            expected.push(kinds);
        }
        assert!(drawn(&read(file, &options)) == expected.join("/"), "{cols} columns");
    }
}

#[test]
fn saving_changes_nothing() {
    for (text, format, cells) in
        [("01~\n0#0\n", Format::Text, ".#~/.#."), (MOVING_AI, Format::MovingAi, "...~/###.")]
    {
        for file in saved_forms(text) {
            let map = read(&file, &ReadOptions::new());
            assert_eq!((map.format(), drawn(&map).as_str()), (format, cells), "{file:?}");
        }
    }
}

#[test]
fn a_legend_moves_only_what_it_names() {
    assert_eq!(drawn(&read("X.#*", &ground("X").gap("."))), ".~#.");
    assert_eq!(drawn(&read("ab%&", &ground("a,b").wall("%,&"))), "..##");
    assert_eq!(drawn(&read("1 1\n  1\n", &ground(" "))), "#.#/..#");
    assert_says(refusal("..", &ground("X").wall("#X")), "both --ground and --wall name 'X'");
    assert_says(refusal("o.", &ReadOptions::new().wall("nodata")), "names no symbol");
    assert_eq!(warnings(&read("~#", &ReadOptions::new())), [WarningKind::NoGround]);
    assert!(read("~.", &ReadOptions::new()).terrain().walls().is_none());
}

#[test]
fn markers_stand_once_or_are_named() {
    let (guards, gaps) = (PlaceSpec::Marker('D'), PlaceSpec::Values("~".into()));
    let map = read("D.V\n~.D\n", &ReadOptions::new().place(&guards).place(&gaps));
    let cells = |place| map.place(place).unwrap().iter().collect::<Vec<_>>();
    assert_eq!(drawn(&map), ".../~..");
    assert_eq!(cells(&guards), [Cell::new(0, 0), Cell::new(1, 2)]);
    assert_eq!(cells(&PlaceSpec::Marker('V')), [Cell::new(0, 2)]);
    assert_eq!(cells(&gaps), [Cell::new(1, 0)]);
    assert_eq!(warnings(&map), [WarningKind::UnusedMarker]);
    assert_says(map.warnings()[0].to_string(), "--guard V or --wall V");
    assert_says(crate::message(map.place(&PlaceSpec::Marker('H'))), "markers are D, V");
}

#[test]
fn faults_have_a_line_and_a_column() {
    let fault = |file: &[u8]| refusal(file, &ReadOptions::new());
    assert_says(fault(b"...\n  .?.\n"), "line 2, column 4: unknown symbol '?'");
    assert_says(fault(b"D..\n..D\n"), "line 2, column 3: unknown symbol 'D'");
    assert_says(fault(b"...\r..\r"), "line 2, column 3: this row has 2 cells");
    assert_says(fault(b"...\n\n...\n"), "line 3, column 1: more text follows");
    assert_says(fault(b"..\n.\xe9\n"), "line 2, column 2: this is not UTF-8");
    assert_says(fault(b" \n"), "no cells");
    assert_says(fault(b"\xff\xd8\xff\xe0"), "JPEG");
    let moving_ai = |from, to| fault(MOVING_AI.replace(from, to).as_bytes());
    assert_says(moving_ai("height 2", "height 8000000"), "cut short: it has 2 of 8000000 rows");
    assert_says(moving_ai("height 2", "height 1"), "line 6, column 1: the header says 1 rows");
    assert_says(moving_ai("width 4", "width 99999999"), "not possible");
    assert_says(moving_ai("S", "X"), "line 5, column 3: unknown symbol 'X'");
}

#[test]
fn symbols_are_counted_on_request() {
    let map = read("..#\n.V#\n", &ReadOptions::new().count_values(256));
    assert_eq!(
        counts(&map),
        [(".", 3, Kind::Ground), ("#", 2, Kind::Wall), ("V", 1, Kind::Ground)]
    );
    assert!(map.values()[2].is_marker);
}

#[test]
fn callers_can_see_the_cause() {
    let watch = Watch::new();
    watch.cancel();
    let cancelled = Map::from_bytes(b"..", &ReadOptions::new().watch(&watch)).unwrap_err();
    assert_eq!(cancelled.engine(), Some(&leapgrid::Error::Cancelled));
    let missing = Map::open("no such map.txt", &ReadOptions::new()).unwrap_err();
    assert_eq!(missing.io_kind(), Some(std::io::ErrorKind::NotFound));
    assert_eq!(missing.file(), Some("no such map.txt"));
}
