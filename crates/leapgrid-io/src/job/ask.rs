//! One question with its options, and its course: parse, claim the outputs, read, answer, print.

use std::any::Any;
use std::io::ErrorKind::BrokenPipe;
use std::path::PathBuf;
use std::sync::Arc;

use crate::files::{Files, is_stdin};
use crate::map::Map;
use crate::options::{Given, Needs, OptionSpec, Options, Reader, Shared, Value};
use crate::output::Outputs;
use crate::questions::{Context, Drawn, Frontend, PARTS, Purpose, QUESTIONS, Question};
use crate::questions::{Report, Request, during};
use crate::settings::ReadOptions;
use crate::study::Study;
use crate::wording::{Dialect, Setting, Wording};
use crate::{Error, Result};

/// A question with its options as they were given, in order.
#[derive(Clone, Debug)]
pub struct Ask {
    pub(super) question: &'static Question,
    pub(super) given: Vec<Given>,
}

/// An ask whose options are parsed, and known to go together.
pub(super) struct Plan {
    pub given: Vec<Given>,
    pub shared: Shared,
    request: Box<dyn Request>,
    pub reading: ReadOptions,
    pub needs: Needs,
}

/// Which rules between options are checked before the map is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Checks {
    /// A job must not fail half way.
    All,
    /// A map that is already in memory may have costs that no option names.
    LeaveCostsToTheStudy,
}

/// The answer to an [`Ask`].
pub struct Reply {
    pub(super) report: Box<dyn Report>,
    #[cfg_attr(not(feature = "pictures"), expect(dead_code, reason = "nothing is ever drawn"))]
    picture: Option<Drawn>,
    #[cfg(feature = "pictures")]
    pub(super) redraw: Option<crate::questions::Redraw>,
}

impl Ask {
    /// The question of this name with no options yet, if there is one.
    pub fn new(question: &str) -> Option<Self> {
        let question = QUESTIONS.iter().chain(&PARTS).find(|known| known.name() == question)?;
        Some(Self { question, given: Vec::new() })
    }

    /// What is asked.
    pub fn question(&self) -> &'static Question {
        self.question
    }

    /// Each key and value that it was given, in order.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.given.iter().map(|one| (one.key, &one.value))
    }

    /// Gives one of the question's options a value, or one more. Errors in it use `alias` for its
    /// name, if there is one.
    pub fn give(&mut self, option: &OptionSpec, value: Value, alias: Option<String>) {
        self.given.push(Given { key: option.key, value, alias });
    }

    /// Reads the map and answers as the command does: it prints, and only then puts its files in
    /// their places. It returns whether the answer passed, which is the command's exit code 0.
    pub fn run(&self, files: Arc<dyn Files>, front: &mut dyn Frontend) -> Result<bool> {
        let plan = self.plan(&files, Checks::LeaveCostsToTheStudy)?;
        let mut outputs = Outputs::in_files(files, inputs_of([&plan])?);
        let reply = plan.answer(None, plan.printing(false), &mut outputs, front)?;
        outputs.prepare()?;
        unless_closed(reply.print(plan.wants_json(), front))?;
        outputs.commit().map(|()| reply.report.passed())
    }

    /// Answers without printing: on `study`, or if there is none on the map that the options name.
    pub fn answer(
        &self,
        study: Option<&Study>,
        purpose: Purpose,
        files: Arc<dyn Files>,
        front: &mut dyn Frontend,
    ) -> Result<Reply> {
        let plan = self.plan(&files, Checks::LeaveCostsToTheStudy)?;
        let mut outputs = Outputs::in_files(files, inputs_of([&plan])?);
        let reply = plan.answer(study, purpose, &mut outputs, front)?;
        if plan.writes_files() {
            outputs.commit()?;
        }
        Ok(reply)
    }

    /// Parses the options. It reads no file and writes none.
    pub(super) fn plan(&self, files: &Arc<dyn Files>, checks: Checks) -> Result<Plan> {
        let is_checked_now = |option: &&OptionSpec| {
            let prerequisite = option.prerequisite.map(|(key, _)| key);
            let depends_on_costs =
                option.substitutes().chain(prerequisite).any(|key| key == "cost");
            checks == Checks::All || option.refusal.is_some() || !depends_on_costs
        };
        let mut options = self.question.options().iter().filter(is_checked_now);
        options.try_for_each(|option| self.check(option))?;
        let mut reader = Reader::new(&self.given, &**files);
        let shared = Shared::read(&mut reader)?;
        let request = (self.question.read)(&mut reader)?;
        let needs = reader.needs;
        let reading = shared.read_options(&self.given)?.in_files(Arc::clone(files));
        let reading = request.reading(needs.places.iter().fold(reading, ReadOptions::place));
        Ok(Plan { given: self.given.clone(), shared, request, reading, needs })
    }

    /// Checks each value by itself, and not whether the options go together.
    pub(super) fn check_values(&self, files: &dyn Files) -> Result<()> {
        let mut reader = Reader::new(&self.given, files);
        Shared::read(&mut reader).and_then(|_| (self.question.read)(&mut reader)).map(drop)
    }

    /// Checks that `option` is given if it must be, and only with those that it goes with.
    fn check(&self, option: &OptionSpec) -> Result<()> {
        let is_given = |key: &str| self.given.iter().any(|one| one.key == key);
        let fault = |message: &dyn Fn(Dialect, String) -> String| {
            let wording = Wording::of(|say| message(say, say.keyword(option.setting())));
            Err(Error::invalid(wording).due_to(option.setting()))
        };
        let alternative = option.alternatives.iter().find(|key| is_given(key));
        if !is_given(option.key) {
            if !option.is_required || option.substitutes().any(is_given) {
                return Ok(());
            }
            return fault(&|say, name| {
                let other = option.substitutes().next().map(|key| say.keyword(Setting(key)));
                let other = other.map_or(String::new(), |other| format!(", or else {other}"));
                format!("{} needs {name}{other}", self.question.name())
            });
        }
        if let Some(why) = option.refusal {
            return fault(&|_, name| format!("{name} cannot be used: {why}"));
        }
        if let Some(other) = alternative {
            return fault(&|say, name| {
                format!("{name} cannot be used with {}", say.keyword(Setting(other)))
            });
        }
        match option.prerequisite {
            Some((other, why)) if !is_given(other) => fault(&|say, name| {
                format!("{name} needs {}, since {why}", say.keyword(Setting(other)))
            }),
            _ => Ok(()),
        }
    }
}

/// The files that `plans` read, of which only one may be standard input.
pub(super) fn inputs_of<'a>(plans: impl IntoIterator<Item = &'a Plan>) -> Result<Vec<PathBuf>> {
    let inputs = Vec::from_iter(plans.into_iter().flat_map(|plan| &plan.needs.inputs));
    if let Some((setting, _)) = inputs.iter().filter(|(_, path)| is_stdin(path)).nth(1) {
        return Err(Error::invalid("only one input can come from standard input").due_to(*setting));
    }
    Ok(inputs.into_iter().map(|(_, path)| path.clone()).collect())
}

/// A reader that has closed its pipe wants no more, which is no error and loses no file.
pub(super) fn unless_closed(printed: Result<()>) -> Result<()> {
    printed.or_else(|error| if error.io_kind() == Some(BrokenPipe) { Ok(()) } else { Err(error) })
}

impl Plan {
    pub fn wants_json(&self) -> bool {
        self.shared.json
    }

    /// The purpose of an answer that is printed, where the whole job may be `in_json`.
    pub fn printing(&self, in_json: bool) -> Purpose {
        if in_json || self.wants_json() { Purpose::Json } else { Purpose::Print }
    }

    fn writes_files(&self) -> bool {
        self.needs.written().next().is_some()
    }

    /// Finds the answer and writes its files, which appear when `outputs` is committed.
    pub fn answer(
        &self,
        study: Option<&Study>,
        purpose: Purpose,
        outputs: &mut Outputs,
        front: &mut dyn Frontend,
    ) -> Result<Reply> {
        for (setting, path) in &self.needs.outputs {
            outputs.claim(path).map_err(|error| error.due_to(*setting))?;
        }
        let is_fresh = study.is_none();
        let study = study.map_or_else(
            || self.read_with(self.reading.clone(), front),
            |study| Ok(study.clone()),
        )?;
        if is_fresh || self.writes_files() {
            outputs.protect(study.map().files())?;
        }
        let mut context = Context {
            given: &self.given,
            shared: &self.shared,
            purpose,
            study: study.watched(&front.watch()),
            front,
            outputs,
            ruled: None,
            warned: Vec::new(),
            unwarned_places: self.needs.places.iter().collect(),
            picture: None,
            #[cfg(feature = "pictures")]
            redraw: None,
        };
        if is_fresh {
            context.warn(study.warnings());
        }
        let report = self.request.answer(&mut context)?;
        context.warn_of_places();
        Ok(Reply {
            report,
            picture: context.picture,
            #[cfg(feature = "pictures")]
            redraw: context.redraw,
        })
    }

    pub fn read_with(&self, options: ReadOptions, front: &dyn Frontend) -> Result<Study> {
        let file = self.shared.map.as_ref().ok_or_else(|| Error::invalid("no map is named"))?;
        let options = options.watch(&front.watch());
        during(front, "reading", || Map::open_or_stdin(&file.0, &options)).map(Study::new)
    }
}

impl Reply {
    /// The answer, if it is a `T` such as `Answer<Trip>`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        (&*self.report as &dyn Any).downcast_ref()
    }

    /// The picture, if one was drawn.
    #[cfg(feature = "pictures")]
    pub fn picture(&self) -> Option<&crate::picture::Picture> {
        self.picture.as_ref()
    }

    /// Whether the command would exit with 0.
    pub fn passed(&self) -> bool {
        self.report.passed()
    }

    /// Prints the answer, as JSON or as text.
    pub fn print(&self, as_json: bool, front: &mut dyn Frontend) -> Result<()> {
        if as_json { self.report.json(front) } else { self.report.text(front) }?;
        Ok(front.flush()?)
    }
}
