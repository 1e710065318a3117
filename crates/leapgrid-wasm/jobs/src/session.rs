//! The native half of `Session`: questions one after another, and the parts of their pictures.

use std::path::Path;

use js_sys::{Array, Function, Uint8Array};
use leapgrid::{Cell, memory};
use leapgrid_io::internal::Session;
use leapgrid_io::job::Job;
use leapgrid_io::picture::{Cells, Layers, Window};
use leapgrid_io::{Dialect, Error};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::convert::{content, named_files, thrown};
use crate::front::Front;
use crate::{asks, contest};

type Result<T> = std::result::Result<T, JsValue>;

/// A session's settings go by the names of a job's keys.
const DIALECT: Dialect = Dialect::Job;

fn fault(error: impl Into<Error>) -> JsValue {
    thrown(error.into(), DIALECT)
}

#[wasm_bindgen]
#[derive(Default)]
pub struct NativeSession(Session);

impl NativeSession {
    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.0.files().read(Path::new(name)).map_err(|e| fault(Error::from(e).in_file(name)))
    }
}

#[wasm_bindgen]
impl NativeSession {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Fails if a file of this size could not be held.
    pub fn check_room(&self, name: &str, bytes: f64) -> Result<()> {
        memory::room_for(bytes as usize).map_err(|error| fault(Error::from(error).in_file(name)))
    }

    pub fn insert(&mut self, name: &str, bytes: &Uint8Array) -> Result<()> {
        self.0.insert(name, content(name, bytes).map_err(fault)?);
        Ok(())
    }

    /// `{passed, warnings}`.
    pub fn ask(&mut self, ask: &str, listener: Option<Function>) -> Result<String> {
        let mut front = Front::new(listener);
        let passed = self.0.ask(&asks::parse(ask)?, &mut front).map_err(fault)?.passed();
        Ok(json!({"passed": passed, "warnings": front.warnings(DIALECT)}).to_string())
    }

    pub fn print(&self, as_json: bool, listener: Option<Function>) -> Result<String> {
        let mut front = Front::new(listener);
        self.0.reply().and_then(|reply| reply.print(as_json, &mut front)).map_err(fault)?;
        Ok(front.output())
    }

    /// The files that the ask writes, and its warnings.
    pub fn export(&mut self, ask: &str, listener: Option<Function>) -> Result<Array> {
        let mut front = Front::new(listener);
        let files = self.0.export(&asks::parse(ask)?, &mut front).map_err(fault)?;
        Ok(Array::of2(&named_files(files), &front.warnings(DIALECT).into()))
    }

    /// The layers as JSON, and the red, green and blue of each dot.
    pub fn draw(
        &mut self,
        top: usize,
        left: usize,
        bottom: usize,
        right: usize,
        zoom: f64,
    ) -> Result<Array> {
        let window = Window { rows: top..bottom, cols: left..right, zoom };
        let Layers { title, caption, cells, marks, legend } = self.0.draw(window).map_err(fault)?;
        let extent = cells.as_ref().map(|Cells { window, block, width, .. }| {
            let Window { rows, cols, zoom } = window;
            json!({
                "top": rows.start, "left": cols.start, "bottom": rows.end, "right": cols.end,
                "zoom": zoom, "block": block, "width": width,
            })
        });
        let legend = legend.iter().map(|(sample, name)| json!({"sample": sample, "name": name}));
        let layers = json!({
            "title": title, "caption": caption, "marks": marks, "cells": extent,
            "legend": Value::from_iter(legend),
        });
        let colours = cells.as_ref().map_or(&[][..], |cells| cells.colours.as_flattened());
        Ok(Array::of2(&layers.to_string().into(), &Uint8Array::from(colours)))
    }

    pub fn describe(&self, row: usize, col: usize) -> Result<String> {
        Ok(json!(self.0.describe(Cell::new(row, col)).map_err(fault)?).to_string())
    }

    pub fn to_job(&self, ask: &str) -> Result<String> {
        asks::parse(ask)?.to_job(None, self.0.files()).map_err(fault)
    }

    /// Each question of each map of the job file `name`.
    pub fn open_job(&self, name: &str) -> Result<String> {
        let job = Job::from_bytes(&self.read(name)?, name).map_err(fault)?;
        let all = job.asks(&*self.0.files()).map_err(fault)?;
        let all =
            all.iter().map(|(ask, pass)| json!({"ask": asks::to_json(ask), "shouldPass": pass}));
        Ok(Value::from_iter(all).to_string())
    }

    pub fn open_contest(&self, name: &str, is_maze: bool) -> Result<String> {
        let cases = if is_maze { contest::mazes } else { contest::swamp }(&self.read(name)?);
        Ok(cases.map_err(|error| fault(error.in_file(name)))?.to_string())
    }
}
