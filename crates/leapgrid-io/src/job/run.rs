//! Runs a job: checks all of it, then asks each question of each map, and last commits its files.

use std::collections::HashMap;
use std::io::ErrorKind::{IsADirectory, NotFound};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use leapgrid::Watch;
use serde_json::json;

use super::ask::{Ask, Checks, Plan, Reply, inputs_of, unless_closed};
use super::document::Entry;
use super::patterns::maps_named;
use super::resolve::{Job, Step, in_ask};
use crate::files::{Files, is_stdin};
use crate::formats::NOT_A_FOLDER;
use crate::options::{Given, OptionSpec, Value};
use crate::output::Outputs;
use crate::questions::Frontend;
use crate::study::ONLY_IN_PLAY;
use crate::wording::{count, printable};
use crate::{Error, Result, Warning, WarningKind};

/// One question of one map.
struct Task<'a> {
    step: &'a Step,
    map: PathBuf,
    plan: Plan,
}

impl Job {
    /// Asks every question of every map, prints the answers as text, and returns whether each
    /// ended as expected. Paths are those of `files`.
    ///
    /// All keys, inputs and outputs are checked before any work. The files that it writes appear
    /// together at the end, and after an error none does.
    pub fn run(&self, files: Arc<dyn Files>, front: &mut dyn Frontend) -> Result<bool> {
        self.run_printing(false, &files, front).map_err(|error| self.named_in(error))
    }

    /// As [`run`](Self::run), but prints a line of JSON for each question of each map.
    pub fn run_as_json(&self, files: Arc<dyn Files>, front: &mut dyn Frontend) -> Result<bool> {
        self.run_printing(true, &files, front).map_err(|error| self.named_in(error))
    }

    /// Each question of each map, and whether it should pass. Their values are not yet checked.
    #[doc(hidden)]
    pub fn asks(&self, files: &dyn Files) -> Result<Vec<(Ask, bool)>> {
        let mut asks = Vec::new();
        for step in &self.steps {
            let maps = step.maps(files).map_err(|error| self.named_in(error))?;
            asks.extend(maps.iter().map(|map| (step.ask_of(map), step.should_pass)));
        }
        Ok(asks)
    }

    fn named_in(&self, error: Error) -> Error {
        self.name.iter().fold(error, |error, name| error.in_file(name.display()))
    }

    fn run_printing(
        &self,
        as_json: bool,
        files: &Arc<dyn Files>,
        front: &mut dyn Frontend,
    ) -> Result<bool> {
        let tasks = self.tasks(files)?;
        let mut inputs = check_inputs(&tasks, &**files)?;
        inputs.extend(self.name.as_deref().and_then(Path::file_name).map(PathBuf::from));
        let new_outputs = || Outputs::in_files(Arc::clone(files), inputs.clone()).making_folders();
        check_outputs(&tasks, new_outputs())?;
        let paths = tasks.iter().flat_map(|task| task.plan.needs.written());
        paths.filter_map(|(_, path)| odd_name(path)).for_each(|warning| front.warn(&warning));
        self.steps.iter().filter_map(Step::unfollowed_rules).for_each(|note| front.warn(&note));

        let mut outputs = new_outputs();
        let mut unexpected = Vec::new();
        let is_alone = tasks.len() == 1;
        for task in &tasks {
            let prefix = (!is_alone).then(|| task.map.display().to_string());
            let mut front = Relay { front, prefix, joins_lines: false, has_line_ended: false };
            let reply =
                task.plan.answer(None, task.plan.printing(as_json), &mut outputs, &mut front);
            let reply = reply.map_err(|error| task.locate_while_working(error))?;
            outputs.prepare()?;
            unless_closed(match as_json {
                true => task.print_json(&reply, &mut front),
                false => task.print_text(&reply, is_alone, &mut front),
            })?;
            if reply.report.passed() != task.step.should_pass {
                unexpected.push(task);
            }
        }
        if !as_json {
            unless_closed(print_summary(&unexpected, tasks.len(), front))?;
        }
        outputs.commit().map(|()| unexpected.is_empty())
    }

    /// Each question of each map, with those of one map together.
    fn tasks(&self, files: &Arc<dyn Files>) -> Result<Vec<Task<'_>>> {
        let mut tasks = Vec::new();
        let mut first_seen = HashMap::new();
        for step in &self.steps {
            for map in step.maps(&**files)? {
                let next = first_seen.len();
                first_seen.entry(map.clone()).or_insert(next);
                let plan = step.plan(&map, files)?;
                tasks.push(Task { step, map, plan });
            }
        }
        tasks.sort_by_key(|task| first_seen[&task.map]);
        Ok(tasks)
    }
}

impl Step {
    /// Where it stands in the job.
    fn place(&self) -> String {
        self.line.map_or_else(|| format!("ask {}", self.number), |line| format!("line {line}"))
    }

    fn unfollowed_rules(&self) -> Option<Warning> {
        let keys =
            Vec::from_iter(self.unfollowed.iter().map(|entry| format!("`{}`", entry.name())));
        let (place, question) = (self.place(), self.question.name());
        let message =
            format!("{place}: {question} answers without {}: {ONLY_IN_PLAY}", keys.join(", "));
        (!keys.is_empty()).then(|| Warning::new(WarningKind::NoEffect, message.as_str()))
    }

    fn maps(&self, files: &dyn Files) -> Result<Vec<PathBuf>> {
        let names = match &self.map.value {
            Value::List(names) if !names.is_empty() => names.as_slice(),
            name => std::slice::from_ref(name),
        };
        let mut maps = Vec::new();
        for name in names {
            let Value::Text(name) = name else {
                let cause =
                    format!("give a path, a pattern or a list of those, not {}", name.described());
                return Err(in_ask(self.map.fault(&cause), self.number));
            };
            let named = maps_named(name, files);
            maps.extend(named.map_err(|error| self.at_line(self.map.line, "map: ", error))?);
        }
        let mut seen = std::collections::HashSet::new();
        maps.retain(|map| seen.insert(map.clone()));
        Ok(maps)
    }

    fn plan(&self, map: &Path, files: &Arc<dyn Files>) -> Result<Plan> {
        for replaced in &self.replaced {
            let ask = self.filled_in(std::slice::from_ref(replaced), map);
            ask.check_values(&**files).map_err(|error| self.at_line(replaced.1.line, "", error))?;
        }
        // Keys that take a top key back are still checked for their type.
        let ask = self.filled_in(&self.options, map);
        ask.check_values(&**files).map_err(|error| self.locate(error))?;
        self.ask_of(map).plan(files, Checks::All).map_err(|error| self.locate(error))
    }

    /// Its question of `map`. False and an empty list take a top key back, and so are left out.
    fn ask_of(&self, map: &Path) -> Ask {
        let mut ask = self.filled_in(&self.options, map);
        ask.given.retain(|one| !one.value.is_nothing());
        ask.given.push(Given {
            key: "map",
            value: Value::Word(map.into()),
            alias: Some("map".into()),
        });
        ask
    }

    /// Its question with `entries`, in which the name of `map` stands for [`MAP_NAME`].
    fn filled_in(&self, entries: &[(&OptionSpec, Entry)], map: &Path) -> Ask {
        let stem = map.file_stem().unwrap_or_default().to_string_lossy();
        let given = |(option, entry): &(&OptionSpec, Entry)| Given {
            key: option.key,
            value: with_map_name(&entry.value, &stem),
            alias: None,
        };
        Ask { question: self.question, given: entries.iter().map(given).collect() }
    }

    /// Puts before an error the line of the key at fault, or else that of the ask.
    fn locate(&self, error: Error) -> Error {
        self.at_line(self.line_of(&error), "", error)
    }

    fn line_of(&self, error: &Error) -> Option<usize> {
        let mut entries = self.options.iter().map(|(_, entry)| entry).chain([&self.map]);
        let entry =
            error.setting().and_then(|setting| entries.find(|entry| entry.key == setting.0));
        entry.map_or(self.line, |entry| entry.line)
    }

    fn at_line(&self, line: Option<usize>, prefix: &str, error: Error) -> Error {
        let error = error.prefixed(&|_| prefix.to_owned());
        in_ask(line.into_iter().fold(error, Error::on_line), self.number)
    }
}

/// What stands for the map's name in any string of a job, and how to write those very characters.
pub(super) const MAP_NAME: &str = "{map}";
pub(super) const MAP_NAME_ESCAPED: &str = "{{map}}";

fn with_map_name(value: &Value, stem: &str) -> Value {
    match value {
        Value::Text(text) => {
            let parts = text.split(MAP_NAME_ESCAPED).map(|part| part.replace(MAP_NAME, stem));
            Value::Text(Vec::from_iter(parts).join(MAP_NAME))
        }
        Value::List(items) => {
            Value::List(items.iter().map(|item| with_map_name(item, stem)).collect())
        }
        other => other.clone(),
    }
}

/// Checks that every input is there, and returns them.
fn check_inputs(tasks: &[Task<'_>], files: &dyn Files) -> Result<Vec<PathBuf>> {
    let mut stdin_readers = Vec::new();
    for task in tasks {
        for (setting, path) in &task.plan.needs.inputs {
            if is_stdin(path) {
                stdin_readers.push(&task.plan);
                inputs_of(stdin_readers.iter().copied())
                    .map_err(|error| task.step.locate(error))?;
                continue;
            }
            let (kind, cause) = match files.exists(path) {
                false if has_backslash(path) => (NotFound, "there is no such file; write / for \\"),
                false => (NotFound, "there is no such file"),
                true if !["map", "scenario"].contains(&setting.0) && files.list(path).is_ok() => {
                    (IsADirectory, NOT_A_FOLDER)
                }
                true => continue,
            };
            let error = Error::from(io::Error::new(kind, cause)).in_file(path.display());
            return Err(task.step.locate(error.due_to(*setting)));
        }
    }
    inputs_of(tasks.iter().map(|task| &task.plan))
}

/// Whether a name holds a `\`, which on this system does not end a folder's name.
fn has_backslash(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().contains('\\'))
}

/// Warns of an output whose name is legal, but was likely meant otherwise.
fn odd_name(path: &Path) -> Option<Warning> {
    let message = match path.to_string_lossy().replace(MAP_NAME, "") {
        _ if has_backslash(path) => {
            "the \\ is part of this file's name; for a folder, write /".into()
        }
        name if name.contains('{') => {
            format!("the braces stay in this name; only {MAP_NAME} is replaced")
        }
        _ => return None,
    };
    Some(Warning::new(WarningKind::NoEffect, message.as_str()).in_file(path.display()))
}

/// Claims every output in `trial`, which shows those that clash or cannot be written.
fn check_outputs(tasks: &[Task<'_>], mut trial: Outputs) -> Result<()> {
    let mut writers = HashMap::<&Path, &Task<'_>>::new();
    for task in tasks {
        for (setting, path) in task.plan.needs.written() {
            let earlier = writers.insert(path, task);
            trial.claim(path).map_err(|error| {
                let error = match earlier {
                    Some(earlier) if earlier.map != task.map => Error::invalid(format!(
                        "two outputs would be written to this one file, for {} and for {}; {MAP_NAME} \
                         in its name stands for each map's",
                        earlier.map.display(),
                        task.map.display()
                    ))
                    .in_file(path.display()),
                    _ => error,
                };
                task.step.locate(error.due_to(*setting))
            })?;
        }
    }
    Ok(())
}

impl Task<'_> {
    /// As [`Step::locate`], and names the map unless the error does.
    fn locate_while_working(&self, error: Error) -> Error {
        let map = self.map.display().to_string();
        let prefix = if error.file() == Some(&map) { String::new() } else { map + ": " };
        self.step.at_line(self.step.line_of(&error), &prefix, error)
    }

    fn title(&self) -> String {
        let place = self.step.place();
        let map = self.map.display().to_string();
        format!("{}: {} ({place})", printable(&map), self.step.question.name())
    }

    fn print_text(&self, reply: &Reply, is_alone: bool, front: &mut dyn Frontend) -> Result<()> {
        if is_alone {
            return reply.print(self.plan.wants_json(), front);
        }
        let note = if self.step.should_pass { "" } else { ", which should fail" };
        writeln!(front, "== {}{note}", self.title())?;
        reply.print(self.plan.wants_json(), front)?;
        Ok(writeln!(front)?)
    }

    fn print_json(&self, reply: &Reply, front: &mut Relay<'_>) -> Result<()> {
        let passed = reply.report.passed();
        let head = json!({
            "map": self.map.to_string_lossy(),
            "question": self.step.question.name(),
            "exit": u8::from(!passed),
            "as_expected": passed == self.step.should_pass,
        });
        let head = head.to_string();
        let [open, close] = if reply.report.is_table() { ["[", "]"] } else { ["", ""] };
        write!(front.front, "{},\"answer\":{open}", head.trim_end_matches('}'))?;
        front.joins_lines = true;
        reply.print(true, front)?;
        writeln!(front.front, "{close}}}")?;
        Ok(front.flush()?)
    }
}

/// A job of one question that ends as expected prints only its answer, as the command does.
fn print_summary(unexpected: &[&Task<'_>], all: usize, front: &mut dyn Frontend) -> Result<()> {
    if all > 1 {
        writeln!(
            front,
            "{} of {} ended as expected",
            all - unexpected.len(),
            count(all, "question")
        )?;
    }
    for task in unexpected {
        let outcome = if task.step.should_pass { "failed" } else { "passed, but should fail" };
        writeln!(front, "not as expected: {} {outcome}", task.title())?;
    }
    Ok(front.flush()?)
}

/// Stands between one task and the front end.
struct Relay<'a> {
    front: &'a mut dyn Frontend,
    /// The name of the map, to go before each warning.
    prefix: Option<String>,
    /// Whether lines of JSON become the items of an array, with commas between and no line ends.
    joins_lines: bool,
    has_line_ended: bool,
}

impl Write for Relay<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.joins_lines {
            return self.front.write(bytes);
        }
        // JSON escapes any line end within a string, so each one here ends a value.
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.has_line_ended {
                self.front.write_all(b",")?;
            }
            let unended = piece.strip_suffix(b"\n");
            self.has_line_ended = unended.is_some();
            self.front.write_all(unended.unwrap_or(piece))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.front.flush()
    }
}

impl Frontend for Relay<'_> {
    fn warn(&mut self, warning: &Warning) {
        match &self.prefix {
            Some(map) => self.front.warn(&warning.in_file(map)),
            None => self.front.warn(warning),
        }
    }

    fn watch(&self) -> Watch {
        self.front.watch()
    }

    fn during(&self, activity: &'static str, work: &mut dyn FnMut()) {
        self.front.during(activity, work);
    }

    fn shows_colour(&self) -> bool {
        self.front.shows_colour()
    }

    fn shows_sketches(&self) -> bool {
        self.front.shows_sketches()
    }
}
