//! Bad files, tight memory, closed pipes and Ctrl-C: a plain message, and no stray file.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, Run, repository};

const OUTPUTS: &str = "-o out.tif --picture out.png";

/// Runs with 1 GB of address space, and is killed after a few seconds of processor time.
fn capped(folder: &Folder, args: &str) -> Run {
    folder.shell(&format!("ulimit -v 1000000; ulimit -t 5; exec leapgrid {args}"))
}

/// A one-strip, 8-bit TIFF with four cells of data, whatever it claims. `geo_keys` are pairs of
/// key and value.
fn tiff(side: u32, compression: u32, geo_keys: &[[u16; 2]]) -> Vec<u8> {
    const SHORT: u16 = 3;
    const LONG: u16 = 4;
    const DOUBLE: u16 = 12;
    let mut file = b"II*\0\0\0\0\0\x01\x01\x01\x01".to_vec();
    let mut tags = vec![
        (256, LONG, 1, side),
        (257, LONG, 1, side),
        (258, SHORT, 1, 8),
        (259, SHORT, 1, compression),
        (262, SHORT, 1, 1),
        (273, LONG, 1, 8),
        (278, LONG, 1, side),
        (279, LONG, 1, 4),
    ];
    for (tag, numbers) in [(33550, &[0.5, 0.5, 0.0][..]), (33922, &[0.0; 6])] {
        tags.push((tag, DOUBLE, numbers.len() as u32, file.len() as u32));
        file.extend(numbers.iter().copied().flat_map(f64::to_le_bytes));
    }
    let mut keys = vec![1, 1, 0, geo_keys.len() as u16];
    keys.extend(geo_keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]));
    tags.push((34735, SHORT, keys.len() as u32, file.len() as u32));
    file.extend(keys.into_iter().flat_map(u16::to_le_bytes));

    let directory = file.len() as u32;
    file[4..8].copy_from_slice(&directory.to_le_bytes());
    file.extend((tags.len() as u16).to_le_bytes());
    for (tag, kind, count, value) in tags {
        file.extend([tag, kind].into_iter().flat_map(u16::to_le_bytes));
        file.extend([count, value].into_iter().flat_map(u32::to_le_bytes));
    }
    file.extend([0; 4]);
    file
}

#[test]
fn a_sound_map_is_answered_under_the_memory_cap() {
    let folder = Folder::new().with("map", tiff(2, 1, &[[1024, 1], [3072, 32633]]));
    let run =
        capped(&folder, &format!("field map --ground 1 --from 0,0 --range 1m --json {OUTPUTS}"));
    assert_eq!(run.json(0)["reached"], 4);
    assert_eq!(folder.files(), ["map", "out.png", "out.tif"]);
}

#[test]
fn a_bad_map_gives_a_plain_message_and_no_file_under_the_memory_cap() {
    let habitat = fs::read(repository().join("examples/habitat.tif")).unwrap();
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, 150_000, 150_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, b"\x78\x01\x01\x00\x00\xff\xff\0\0\0\x01").unwrap();
    drop(writer);
    let grid =
        |side| format!("ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1\n");
    let raster = "--ground 1 --from 0,0";
    let in_metres = "--ground 1 --from 0,0 --range 100m";
    for (content, options, message) in [
        (habitat[..habitat.len() / 2].to_vec(), raster, "cut short"),
        (grid(2).into(), raster, "cut short"),
        (b"P5 4 4 255 abc".into(), "--from 0,0", "cut short"),
        (grid(150_000).into(), raster, "150000"),
        (grid(99_999_999).into(), raster, "99999999"),
        (b"type octile\nheight 150000\nwidth 150000\nmap\n..\n".into(), "--from 0,0", "150000"),
        (b"P5 150000 150000 255 abc".into(), "--from 0,0", "150000"),
        (png, "--from 0,0", "150000"),
        (tiff(150_000, 1, &[]), raster, "header is wrong"),
        (tiff(150_000, 8, &[]), raster, "header is wrong"),
        (tiff(2, 34712, &[]), raster, "compress"),
        (tiff(2, 1, &[[1024, 2], [2048, 4326]]), in_metres, "degrees"),
        (tiff(2, 1, &[[1024, 1], [3072, 3857]]), in_metres, "Web Mercator"),
        (habitat.clone(), "--ground 1 --from 150,0", "off the map"),
        (habitat.clone(), "--ground 1 --from xy:0,0", "off the map"),
        (habitat.clone(), "--ground 1 --from 0,0 --guard 0,240", "off the map"),
    ] {
        let folder = Folder::new().with("map", content);
        let run = capped(&folder, &format!("field map {options} {OUTPUTS}"));
        assert_eq!((run.fails(message), run.stderr.lines().count()), ("", 1), "{run:#?}");
        assert_eq!(folder.files(), ["map"]);
    }
}

#[test]
fn outputs_are_checked_before_the_search() {
    let folder = Folder::new().with("map.asc", "..").with("guards.csv", "0,0\n");
    for (options, message) in [
        ("-o map.asc", "never replaces"),
        ("--table ./map.asc", "never replaces"),
        ("--guards guards.csv --table guards.csv", "never replaces"),
        ("-o out.bmp", "out.bmp"),
        ("--picture out.jpg", ".png or .svg"),
        ("--picture missing/out.png", "missing/out.png"),
        ("--table -", "needs a name"),
        ("--table examples", "folder"),
        ("--table same.svg --picture same.svg", "two outputs"),
    ] {
        folder.run(&format!("regions map.asc --format text {options}")).fails(message);
        assert_eq!(folder.files(), ["guards.csv", "map.asc"]);
        assert_eq!(folder.read("map.asc"), "..");
    }
}

#[test]
fn a_failure_leaves_an_earlier_output_as_it_was() {
    let folder = Folder::with_map("...").with("out.tif", "earlier");
    folder.run(&format!("field map.txt --from 9,9 {OUTPUTS}")).fails("off the map");
    assert_eq!(folder.read("out.tif"), "earlier");
}

#[test]
fn ctrl_c_leaves_no_file() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("regions - --table out.csv {OUTPUTS}"));
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the command is reading, and has opened its outputs, by the end.
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all("....\n".repeat(500_000).as_bytes()).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn a_closed_pipe_ends_quietly_and_the_files_are_still_written() {
    let folder = Folder::with_map(&".~".repeat(30_000)).with("mazes", "VH0D\n\n".repeat(9000));
    for args in ["gaps map.txt --range 2 --conefor woods", "judge maze mazes"] {
        let mut command = folder.command(args);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
    assert_eq!(folder.read("woods_nodes.txt").lines().count(), 30_000);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    Folder::with_map("..").shell("leapgrid regions map.txt > /dev/full").fails("standard output");
}

#[cfg(unix)]
#[test]
fn a_table_sent_to_a_redirected_standard_output_is_kept() {
    let folder = Folder::with_map("..");
    folder.shell("leapgrid regions map.txt --table /dev/stdout > both").exits(0);
    let table = "region,cells,min_row,min_col,max_row,max_col\n1,2,0,0,0,1\n";
    assert!(folder.read("both").starts_with(&format!("{table}1 region\n")));
}

#[test]
fn options_that_would_be_misread_are_refused_or_warned_of() {
    let folder = Folder::with_map(".~~.");
    folder.run("info map.txt --wall a-c").fails("no span such as a-c");
    folder.run("info map.txt --wall ac-").exits(0);
    folder.run("regions map.txt --cell-size 0.1m --range 0.3m").warns("just under 3 cells");
    folder.run("regions map.txt --cell-size 30m --range 90m").quiet();
    folder.run("sweep map.txt --range 1").warns("starts at range 1.5");
}
