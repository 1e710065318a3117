//! The steps that answering any question is made of: find places, search, write files and draw.

use std::path::Path;

use leapgrid::Place;

use super::frontend::{Frontend, during};
use crate::options::{Cores, Export, Given, Output, Play, Shared, blame};
use crate::output::Outputs;
use crate::report::{Table, TableFormat};
use crate::settings::PlaceSpec;
use crate::study::{self, Answer, Exported, Query, RuleSet, Site, Study};
use crate::wording::Setting;
use crate::{Error, Result, Warning};

/// What the caller will do with an answer. Work for any other use is skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Print it, which takes the reason if there is no route.
    Print,
    /// As [`Print`](Self::Print), but as JSON, which says less of a ranking than its text does.
    Json,
    /// Take its arrays, such as the moves to each cell.
    Arrays,
    /// Take its arrays and its picture.
    Picture,
    /// Print it, and later draw any part of it.
    Screen,
}

#[cfg(feature = "pictures")]
pub(crate) use crate::{picture::Picture as Drawn, study::Illustrated as Drawable};

/// Draws part of an answer of one type, whichever that is.
#[cfg(feature = "pictures")]
pub(crate) type Redraw = fn(&mut dyn std::any::Any, crate::picture::Window) -> Result<Drawn>;

/// Without the feature `pictures`, no picture is ever made.
#[cfg(not(feature = "pictures"))]
pub(crate) type Drawn = std::convert::Infallible;

/// Without the feature `pictures`, an answer need not be able to draw itself.
#[cfg(not(feature = "pictures"))]
pub(crate) trait Drawable {}

#[cfg(not(feature = "pictures"))]
impl<T> Drawable for T {}

/// A map that has been read, and all else that a question is answered with.
pub(crate) struct Context<'a> {
    pub given: &'a [Given],
    pub shared: &'a Shared,
    pub purpose: Purpose,
    pub front: &'a mut dyn Frontend,
    pub outputs: &'a mut Outputs,
    /// The map without the rules.
    pub study: Study,
    /// The map with them, once that has been needed.
    pub ruled: Option<Study>,
    /// The warnings so far, so that none is given twice.
    pub warned: Vec<Warning>,
    /// The places that the options name, whose warnings have yet to be given.
    pub unwarned_places: Vec<&'a PlaceSpec>,
    /// The picture, once it is drawn.
    pub picture: Option<Drawn>,
    /// How to draw the answer later.
    #[cfg(feature = "pictures")]
    pub redraw: Option<Redraw>,
}

/// Files that are claimed for an answer `A`, and wait for it.
pub(super) struct Claimed<'a, A>(Vec<(study::Export, &'a Export<A>)>);

impl<A> Claimed<'_, A> {
    pub fn has_vectors(&self) -> bool {
        self.0.iter().any(|(file, _)| !file.is_raster())
    }

    pub fn has_rasters(&self) -> bool {
        self.0.iter().any(|(file, _)| file.is_raster())
    }
}

impl Context<'_> {
    pub fn warn(&mut self, warnings: &[Warning]) {
        for warning in warnings {
            if !self.warned.contains(warning) {
                self.front.warn(warning);
                self.warned.push(warning.clone());
            }
        }
    }

    /// Gives the warnings of the named places, but for those whose files have yet to be read.
    pub fn warn_of_places(&mut self) {
        for place in std::mem::take(&mut self.unwarned_places) {
            if self.study.map().is_unread(place) {
                self.unwarned_places.push(place);
            } else {
                // A faulty place is reported where it is used, with the name of its option.
                self.warn(&self.study.map().place_warnings(place).unwrap_or_default());
            }
        }
    }

    pub(super) fn blame(&self, key: &'static str, error: Error) -> Error {
        blame(self.given, key, error)
    }

    /// The cells of one value of the option `key`.
    pub(super) fn cells(&self, key: &'static str, site: &Site) -> Result<Place> {
        site.cells(self.study.map()).map_err(|error| self.blame(key, error))
    }

    pub(super) fn with_play(&mut self, query: Query, play: &Play) -> Result<Query> {
        let (gameplay, warnings) = play.gameplay(self.study.map())?;
        self.warn(&warnings);
        Ok(query.gameplay(gameplay))
    }

    pub(super) fn with_cores(&self, query: Query, cores: &Cores) -> Result<Query> {
        cores.added_to(query, &self.study, self.given)
    }

    pub(super) fn rules(&mut self) -> Result<RuleSet> {
        let (rules, warnings) = self.shared.rules(self.study.map(), self.given)?;
        self.warn(&warnings);
        Ok(rules)
    }

    /// The map under its rules, which are laid over it only once.
    pub(super) fn ruled(&mut self) -> Result<Study> {
        if let Some(study) = &self.ruled {
            return Ok(study.clone());
        }
        let rules = self.rules()?;
        if rules.is_empty() {
            return Ok(self.study.clone());
        }
        let study = during(self.front, "applying rules", || self.study.with_rules(&rules))?;
        self.warn(study.warnings());
        Ok(self.ruled.insert(study).clone())
    }

    /// Gives the warnings about a query's range, which should not have to wait for a long search.
    pub(super) fn check_range(&mut self, query: &Query) -> Result<()> {
        self.study.reach(query).map(|reach| self.warn(reach.warnings()))
    }

    /// Asks a question of the map under its rules.
    pub(super) fn ask<T>(
        &mut self,
        activity: &'static str,
        query: &Query,
        question: impl FnOnce(&Study, &Query) -> Result<Answer<T>>,
    ) -> Result<Answer<T>> {
        self.check_range(query)?;
        let study = self.ruled()?;
        self.warn_of_places();
        let answer = during(self.front, activity, || question(&study, query))?;
        self.warn(answer.warnings());
        Ok(answer)
    }

    /// Checks that each file's format suits the map, before the search.
    pub(super) fn claim<'f, A: Exported>(
        &mut self,
        files: &'f [Export<A>],
    ) -> Result<Claimed<'f, A>> {
        let mut claimed = Vec::new();
        for file in files {
            let export = study::Export::new::<A>(&file.path, &self.study, self.outputs);
            let export = export.map_err(|error| error.due_to(file.setting))?;
            self.warn(export.warnings());
            claimed.push((export, file));
        }
        Ok(Claimed(claimed))
    }

    pub(super) fn export<A: Exported>(&mut self, files: Claimed<'_, A>, answer: &A) -> Result<()> {
        self.export_with(files, |file, outputs| answer.export(file, outputs))
    }

    /// As [`export`](Self::export), for files that were claimed for an answer of a like form.
    pub(super) fn export_with<A>(
        &mut self,
        files: Claimed<'_, A>,
        write: impl Fn(study::Export, &mut Outputs) -> Result<()>,
    ) -> Result<()> {
        files.0.into_iter().try_for_each(|(export, file)| {
            during(self.front, "writing", || write(export, self.outputs))
                .map_err(|e| e.due_to(file.setting))
        })
    }

    /// Writes a table as CSV, if a file for it was asked for.
    pub(super) fn write_csv<'t>(
        &mut self,
        file: Option<&Output>,
        table: &dyn Fn() -> Result<Table<'t>>,
    ) -> Result<()> {
        let Some(Output(path)) = file else { return Ok(()) };
        self.write(path, &mut |out| Ok(table()?.write(TableFormat::Csv, out)?))
    }

    fn write(
        &mut self,
        path: &Path,
        content: &mut dyn FnMut(&mut dyn std::io::Write) -> Result<()>,
    ) -> Result<()> {
        during(self.front, "writing", || self.outputs.write_with(path, content))
    }

    /// Whether a picture is wanted, and has yet to be drawn.
    pub(super) fn wants_picture(&self) -> bool {
        let is_for_a_program = matches!(self.purpose, Purpose::Picture | Purpose::Screen);
        self.picture.is_none() && (self.shared.picture.is_some() || is_for_a_program)
    }

    /// Draws the answer if a picture is still wanted.
    #[cfg(feature = "pictures")]
    pub(super) fn draw(&mut self, answer: &dyn Drawable) -> Result<()> {
        if !self.wants_picture() || self.purpose == Purpose::Screen {
            return Ok(());
        }
        let picture = during(self.front, "drawing", || answer.picture());
        let picture = picture.map_err(|error| error.due_to(Setting("picture")))?;
        let picture = self.shared.title.iter().fold(picture, Drawn::titled);
        if let Some(file) = &self.shared.picture {
            let format = crate::picture::PictureFormat::of(&file.0)?;
            self.write(&file.0, &mut |out| Ok(picture.write(format, out)?))?;
        }
        self.picture = Some(picture);
        Ok(())
    }

    #[cfg(not(feature = "pictures"))]
    pub(super) fn draw(&mut self, _: &dyn Drawable) -> Result<()> {
        let error = || Error::unsupported("this build lacks the pictures feature");
        if self.wants_picture() || self.shared.title.is_some() {
            Err(error().due_to(Setting("picture")))
        } else {
            Ok(())
        }
    }

    /// Draws the answer if a picture is still wanted, and boxes it to be returned.
    pub(super) fn finish<T: 'static>(&mut self, answer: Answer<T>) -> Result<Box<Answer<T>>>
    where
        Answer<T>: Drawable,
    {
        #[cfg(feature = "pictures")]
        {
            self.redraw = Some(|answer, window| {
                answer.downcast_mut::<Answer<T>>().expect("it is this answer").picture_of(window)
            });
        }
        self.draw(&answer).map(|()| Box::new(answer))
    }
}
