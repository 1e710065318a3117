//! Questions asked one after another, as a screen does while its user changes the options.
//!
//! A session keeps the last few maps that it read, so a change of range costs only the search. It
//! keeps the last answer too, so any part of that can be drawn, at any zoom, without searching.

use std::path::PathBuf;
use std::sync::Arc;

use leapgrid::{Cell, Regions};

use super::ask::{Ask, Checks, Plan, Reply, inputs_of};
use crate::files::{Files, Memory};
use crate::output::Outputs;
use crate::picture::{Layers, Window};
use crate::questions::{Frontend, Purpose, kind_name};
use crate::settings::ReadOptions;
use crate::study::{Answer, Connectivity, Detours, Gaps, Ranking, Spread, Study};
use crate::wording::rounded;
use crate::{Error, ErrorKind, Result};

const KEPT_MAPS: usize = 3;

/// Files in memory, the maps that were read from them, and the last answer.
#[derive(Default)]
pub struct Session {
    files: Arc<Memory>,
    /// The most recently used is last.
    maps: Vec<KeptMap>,
    last: Option<(KeptMap, Reply)>,
}

#[derive(Clone)]
struct KeptMap {
    /// Its path and `options`, as text that can be compared.
    key: String,
    options: ReadOptions,
    study: Study,
}

impl Session {
    /// Adds a file, or replaces the one of that name.
    pub fn insert(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.insert(name, bytes);
        self.maps.clear();
    }

    /// Its files.
    pub fn files(&self) -> Arc<dyn Files> {
        self.files.clone()
    }

    /// Answers, and keeps the answer in place of the last.
    pub fn ask(&mut self, ask: &Ask, front: &mut dyn Frontend) -> Result<&Reply> {
        self.last = None;
        let plan = ask.plan(&self.files(), Checks::All)?;
        let mut outputs = Outputs::in_files(self.files(), inputs_of([&plan])?);
        let map = match self.map(&plan, plan.reading.clone(), front) {
            // The user needs to see a text grid in order to say what its symbols are.
            Err(error) if ask.question.name() == "info" && error.kind() == ErrorKind::Syntax => {
                let options = ReadOptions { takes_any_symbol: true, ..plan.reading.clone() };
                self.map(&plan, options, front)?
            }
            map => map?,
        };
        map.study.warnings().iter().for_each(|warning| front.warn(warning));
        let reply = plan.answer(Some(&map.study), Purpose::Screen, &mut outputs, front)?;
        Ok(&self.last.insert((map, reply)).1)
    }

    /// Answers, and gives the files that the options ask for. The last answer stays.
    pub fn export(
        &mut self,
        ask: &Ask,
        front: &mut dyn Frontend,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let plan = ask.plan(&self.files(), Checks::All)?;
        let mut outputs = Outputs::in_files(self.files(), inputs_of([&plan])?).making_folders();
        let map = self.map(&plan, plan.reading.clone(), front)?;
        plan.answer(Some(&map.study), Purpose::Print, &mut outputs, front)?;
        outputs.commit()?;
        Ok(self.files.take_written())
    }

    fn map(&mut self, plan: &Plan, options: ReadOptions, front: &dyn Frontend) -> Result<KeptMap> {
        let options = options.keep_nodata(true);
        let key = format!("{:?} {options:?}", plan.shared.map.as_ref().map(|file| &file.0));
        let map = match self.maps.iter().position(|kept| kept.key == key) {
            Some(index) => self.maps.remove(index),
            None => KeptMap { key, study: plan.read_with(options.clone(), front)?, options },
        };
        if self.maps.len() == KEPT_MAPS {
            self.maps.remove(0);
        }
        self.maps.push(map.clone());
        Ok(map)
    }

    /// The last answer.
    pub fn reply(&self) -> Result<&Reply> {
        self.last.as_ref().map(|(_, reply)| reply).ok_or_else(nothing_asked)
    }

    /// Part of the last answer's picture.
    pub fn draw(&mut self, window: Window) -> Result<Layers> {
        if !(window.zoom.is_normal() && window.zoom > 0.0) {
            return Err(Error::invalid(format!("a zoom must be above 0, not {}", window.zoom)));
        }
        let (_, reply) = self.last.as_mut().ok_or_else(nothing_asked)?;
        let redraw = reply.redraw.ok_or_else(|| Error::invalid("this answer has no picture"))?;
        redraw(&mut *reply.report, window)?.into_layers()
    }

    /// What the map and the last answer have at a cell, as pairs of a name and a value.
    pub fn describe(&self, cell: Cell) -> Result<Vec<(String, String)>> {
        let (kept, reply) = self.last.as_ref().ok_or_else(nothing_asked)?;
        let map = kept.study.map();
        let cell = map.checked(cell)?;
        let (x, y) = map.centre(cell);
        let kind = map.terrain().kind(cell).filter(|_| map.has_legend);
        let facts = [
            kind.map(|kind| ("read as", kind_name(kind).to_owned())),
            map.costs().and_then(|costs| costs.get(cell)).map(|cost| ("cost", rounded(cost))),
            answer_at(reply, cell),
            map.transform().map(|_| ("xy", format!("{},{}", coordinate(x), coordinate(y)))),
        ];
        let mut all = map.values_at(cell, &kept.options);
        all.extend(facts.into_iter().flatten().map(|(name, value)| (name.to_owned(), value)));
        Ok(all)
    }
}

fn nothing_asked() -> Error {
    Error::invalid("there is no answer yet")
}

/// Degrees need more decimals than metres do.
fn coordinate(number: f64) -> String {
    if number.abs() <= 360.0 { format!("{number:.5}") } else { rounded(number) }
}

fn answer_at(reply: &Reply, cell: Cell) -> Option<(&'static str, String)> {
    let label = |regions: &Regions| regions.label(cell).filter(|&label| label > 0);
    let core = |cores: &leapgrid::Cores| cores.numbers().get(label(cores.regions())? - 1).copied();
    if let Some(field) = reply.get::<Answer<Spread>>() {
        return match field.costs() {
            Some(costs) => Some(("least cost", rounded(costs.cost(cell)?))),
            None => Some(("moves", field.moves().ok()?.moves(cell)?.to_string())),
        };
    }
    if let Some(found) = reply.get::<Answer<Connectivity>>() {
        return Some(("region", label(found.regions())?.to_string()));
    }
    if let Some(found) = reply.get::<Answer<Detours>>() {
        return Some(("detour", rounded(found.corridor()?.detour(cell)?)));
    }
    if let Some(gaps) = reply.get::<Answer<Gaps>>() {
        return match gaps.cores() {
            Some(cores) => Some(("core", core(cores)?.to_string())),
            None => Some(("patch", label(gaps.patches())?.to_string())),
        };
    }
    let ranking = reply.get::<Answer<Ranking>>()?;
    let number = core(ranking.cores())?;
    Some(("core", ranking.core_name(number).map_or(number.to_string(), str::to_owned)))
}
