//! Runs the `console` blocks of the README and the docs, and compares what they print.
//!
//! The blocks of one page share a folder. A line of `...` stands for any lines. Set
//! `LEAPGRID_UPDATE_DOCS=1` to write the real output into the pages.

use std::fs;

use crate::support::{Folder, files_in, repository};

/// Any other command, such as an installer, is shown but not run.
const PROGRAMS: [&str; 6] = ["leapgrid ", "echo ", "printf ", "cat ", "head ", "tail "];

#[test]
fn commands_print_what_the_docs_show() {
    let mut pages = files_in(&repository().join("docs"), "md");
    pages.push(repository().join("README.md"));
    let mut commands = 0;
    for page in pages {
        let (shown, folder) = (fs::read_to_string(&page).unwrap(), Folder::new());
        let mut pieces = shown.split("```console\n");
        let mut real = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (block, rest) = piece.split_once("```").unwrap();
            real += &format!("```console\n{}```{rest}", replay(block, &folder, &mut commands));
        }
        if real != shown && std::env::var_os("LEAPGRID_UPDATE_DOCS").is_some() {
            fs::write(&page, real).unwrap();
        } else if let Some(line) = real.lines().zip(shown.lines()).position(|(a, b)| a != b) {
            let printed = real.lines().skip(line).take(8).collect::<Vec<_>>().join("\n");
            panic!("{}, line {}, should read:\n{printed}", page.display(), line + 1);
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}

/// The block with each command's real output, where the output shown does not match it.
fn replay(block: &str, folder: &Folder, commands: &mut usize) -> String {
    let (mut lines, mut real, mut last_code) = (block.lines().peekable(), String::new(), 0);
    while let Some(first) = lines.next() {
        let mut command = first.to_owned();
        while command.ends_with('\\') {
            command = format!("{command}\n{}", lines.next().unwrap());
        }
        let shown: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|l| !l.starts_with("$ "))).collect();
        let script =
            command.strip_prefix("$ ").filter(|c| PROGRAMS.iter().any(|p| c.starts_with(p)));
        let run =
            script.map(|script| folder.shell(&format!("exec 2>&1; (exit {last_code}); {script}")));
        let mut printed = shown.clone();
        if let Some(run) = &run {
            (*commands, last_code) = (*commands + 1, run.code.unwrap());
            let lines: Vec<_> = run.stdout.lines().collect();
            if !matches(&shown, &lines) {
                printed = lines;
            }
        }
        real.extend([command.as_str()].iter().chain(&printed).map(|line| format!("{line}\n")));
    }
    real
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] | [""] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}
