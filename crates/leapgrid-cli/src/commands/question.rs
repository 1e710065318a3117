//! A command for each of the library's questions, with a flag for each of its options.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use leapgrid_io::files::Disk;
use leapgrid_io::internal::{Ask, Audience, OptionSpec, Question, Repeats, Value, ValueKind};

use crate::console::Console;
use crate::exit::Exit;
use crate::{interrupt, threads};

/// Part of the help of every question.
const NOTATION: &str = "\
A place P is ROW,COL (from 0), a marker letter such as V, xy:X,Y in the map's own coordinates, \
lonlat:LON,LAT, value:VALUES, file:PATH for another raster or a vector file (file:mask.tif#41-43, \
file:roads.gpkg#class=motorway), or in a level layer:NAME, layer:NAME#shapes, tile:PROPERTY, \
object:NAME or level:NAME#ROW,COL. A length \
is in cells (3, 1.5) or on the ground (250m, 1.2km). VALUES are symbols for a text grid (.X), and \
for a raster numbers, spans or nodata (41-43,90 or 0.5.. or ..-1). --ground, --gap and --wall also \
take file: and a level's places, and lay those over the values in the order typed.";

const PRINT_JOB: &str = "print-job";

pub fn interface(question: &Question) -> Command {
    let print_job = Arg::new(PRINT_JOB)
        .long(PRINT_JOB)
        .action(ArgAction::SetTrue)
        .help("Print the job file that does the same, and do not run");
    Command::new(question.name())
        .about(question.summary())
        .long_about(format!("{}\n\n{}", question.summary(), question.details()))
        .after_help(format!("{NOTATION}\n\nExamples:\n  {}", question.examples().join("\n  ")))
        .args(flags_of(question).map(flag))
        .args([print_job, threads::flag()])
}

fn flags_of(question: &Question) -> impl Iterator<Item = &OptionSpec> {
    question.options().iter().filter(|option| option.audience == Audience::Command)
}

/// clap only splits the command line into words. The library parses them, as it does for a job.
fn flag(option: &OptionSpec) -> Arg {
    let arg = Arg::new(option.key).help(option.help()).hide(option.refusal.is_some());
    if option.key == "map" {
        return arg
            .value_name(option.value_name)
            .value_parser(value_parser!(PathBuf))
            .required(true);
    }
    let arg = arg.long(option.name()).short(option.short).help_heading(option.heading);
    let arg = match option.kind {
        ValueKind::Flag => return arg.action(ArgAction::SetTrue),
        ValueKind::Choice(names) => {
            arg.value_parser(PossibleValuesParser::new(names)).ignore_case(true)
        }
        ValueKind::Input | ValueKind::Queries | ValueKind::Output => {
            arg.value_parser(value_parser!(PathBuf))
        }
        ValueKind::Text | ValueKind::Count | ValueKind::Number => arg,
        _ => arg.allow_hyphen_values(option.repeats != Repeats::InPairs),
    };
    let arg = arg.value_names(option.value_name.split(' ')).required(option.is_always_required());
    arg.action(if option.repeats == Repeats::No { ArgAction::Set } else { ArgAction::Append })
}

pub fn run(mut ask: Ask, matches: &ArgMatches, console: &mut Console) -> Result<Exit> {
    let mut typed =
        Vec::from_iter(flags_of(ask.question()).flat_map(|option| occurrences(option, matches)));
    // Places are painted in the order typed.
    typed.sort_by_key(|(position, ..)| *position);
    let writes_files = typed.iter().any(|(_, option, _)| option.kind == ValueKind::Output);
    for (_, option, value) in typed {
        ask.give(option, value, None);
    }
    let wanted_threads = threads::wanted(matches);
    if matches.get_flag(PRINT_JOB) {
        console.print(&ask.to_job(wanted_threads, Arc::new(Disk::new()))?)?;
        return Ok(Exit::Answered);
    }
    if writes_files {
        interrupt::clean_up_on_interrupt();
    }
    threads::run(wanted_threads, || Ok(Exit::of(ask.run(Arc::new(Disk::new()), console)?)))
}

/// Each use of a flag: where it stands on the command line, and its value.
fn occurrences<'a>(
    option: &'a OptionSpec,
    matches: &ArgMatches,
) -> Vec<(usize, &'a OptionSpec, Value)> {
    let positions = matches.indices_of(option.key).into_iter().flatten();
    if option.kind == ValueKind::Flag {
        let positions = positions.filter(|_| matches.get_flag(option.key));
        return positions.map(|position| (position, option, Value::Bool(true))).collect();
    }
    let words = matches.get_raw(option.key).into_iter().flatten();
    let words = positions.zip(words.map(|word| Value::Word(word.to_owned())));
    if option.repeats != Repeats::InPairs {
        return words.map(|(position, word)| (position, option, word)).collect();
    }
    let words = Vec::from_iter(words);
    let pair = |[first, second]: &[(usize, Value); 2]| {
        (first.0, option, Value::List(vec![first.1.clone(), second.1.clone()]))
    };
    words.as_chunks().0.iter().map(pair).collect()
}
