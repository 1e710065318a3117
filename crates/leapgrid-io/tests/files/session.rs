//! A session's windows, cell values and missing files.

use leapgrid::Cell;
use leapgrid_io::Result;
use leapgrid_io::internal::{Ask, Session, Value};
use leapgrid_io::job::Transcript;
use leapgrid_io::picture::Window;

fn ask(session: &mut Session, line: &str) -> Result<bool> {
    let words = Vec::from_iter(line.split(' '));
    let mut ask = Ask::new(words[0]).unwrap();
    for [key, value] in words[1..].as_chunks().0 {
        ask.give(ask.question().option(key).unwrap(), Value::Word(value.into()), None);
    }
    session.ask(&ask, &mut Transcript::default()).map(|reply| reply.passed())
}

fn session(name: &str, content: &str) -> Session {
    let mut session = Session::default();
    session.insert(name, content.into());
    session
}

fn facts(session: &Session, row: usize, col: usize) -> String {
    let facts = session.describe(Cell::new(row, col)).unwrap();
    Vec::from_iter(facts.iter().map(|(name, value)| format!("{name} {value}"))).join("; ")
}

#[test]
fn a_window_has_the_colours_of_its_part_of_the_whole() {
    let mut session = session("a.txt", "S..#....\n.~.#.~..\n.......G\n##..~~..\n");
    assert!(ask(&mut session, "field map a.txt from S").unwrap());
    let mut draw = |rows, cols| session.draw(Window { rows, cols, zoom: 12.5 }).unwrap();
    let whole = draw(0..99, 0..99);
    let part = draw(1..3, 2..7);
    assert!(whole.marks.contains("<circle cx=\"6.2\" cy=\"6.2\""), "{}", whole.marks);
    assert!(whole.legend.iter().any(|(_, name)| name == "start"));
    let (whole, part) = (whole.cells.unwrap(), part.cells.unwrap());
    assert_eq!((whole.window.rows, whole.window.cols), (0..4, 0..8));
    assert_eq!(part.colours, [&whole.colours[10..15], &whole.colours[18..23]].concat());
}

#[test]
fn a_cell_tells_its_value_and_its_part_in_the_answer() {
    let grid = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 900\ncellsize 10\nNODATA_value -1\n\
        7 7 -1\n2.5 7 7\n";
    let mut session = session("a.asc", grid);
    ask(&mut session, "field map a.asc ground 7 from 0,0").unwrap();
    assert_eq!(facts(&session, 1, 2), "value 7; read as ground; moves 3; xy 525,905");
    assert_eq!(facts(&session, 1, 0), "value 2.5; read as gap; xy 505,905");
    assert_eq!(facts(&session, 0, 2), "value nodata; read as gap; xy 525,915");
}

#[test]
fn only_info_reads_a_symbol_that_has_no_meaning() {
    let mut session = session("a.txt", "  .?\n  ?#\n");
    assert!(ask(&mut session, "regions map a.txt").is_err());
    ask(&mut session, "info map a.txt").unwrap();
    assert_eq!(facts(&session, 1, 0), "value ?; read as ground");
}

#[test]
fn a_map_is_read_again_when_its_file_or_its_legend_changes() {
    let mut session = session("a.txt", "S.G\n");
    assert!(ask(&mut session, "route map a.txt from S to G").unwrap());
    assert!(!ask(&mut session, "route map a.txt from S to G wall .").unwrap());
    session.insert("a.txt", "S#G\n".into());
    assert!(!ask(&mut session, "route map a.txt from S to G").unwrap());
}

#[test]
fn a_missing_file_is_named_by_its_path() {
    let level = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="../sets/cave.tsx"/>
        <layer name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let mut session = session("maps/a.tmx", level);
    session.insert("a.txt", "..\n".into());
    let robot = "image: robot.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n\
        free_thresh: 0.2\noccupied_thresh: 0.6\n";
    session.insert("robot.yaml", robot.into());
    for (line, missing) in [
        ("regions map maps/a.tmx wall tile:solid", "maps/../sets/cave.tsx"),
        ("regions map a.txt wall file:roads.geojson", "roads.geojson"),
        ("regions map a.txt guards guards.csv", "guards.csv"),
        ("regions map robot.yaml", "robot.pgm"),
    ] {
        let error = ask(&mut session, line).unwrap_err();
        assert_eq!(error.missing_file(), Some(missing), "{error}");
    }
}
