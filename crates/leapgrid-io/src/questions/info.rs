//! `info`: a map's size and values, and how each is read.

use std::io::{self, Write};

use leapgrid::Kind;

use super::context::Context;
use super::frontend::Frontend;
use super::json::{Cells, Object, entries};
use super::level_info;
use super::question::{Help, Question, Report, Request};
use crate::Result;
use crate::map::{LevelContents, Map};
use crate::options::{Costs, options};
use crate::settings::ReadOptions;
use crate::study::{Answer, Info, Study};
use crate::wording::{count, printable};

const LISTED_VALUES: usize = 256;

pub(super) static QUESTION: Question = Question::new::<InfoOptions>(
    Help {
        name: "info",
        task: "See how a map is read",
        summary: "Describe a map: its size, its values, and how each is read",
        details: "It lists the 256 commonest values. The cell counts and the picture come after \
            guards, --body-radius and --min-patch.",
        examples: &[
            "leapgrid info examples/habitat.tif",
            "leapgrid info examples/habitat.tif --ground 1 --wall 4 --guard value:5@300m --picture map.png",
        ],
    },
    |_| {},
);

options! {
    struct InfoOptions {} with { costs: Costs }
}

impl Request for InfoOptions {
    fn reading(&self, options: ReadOptions) -> ReadOptions {
        self.costs.reading(options).count_values(LISTED_VALUES)
    }

    fn answer(&self, context: &mut Context<'_>) -> Result<Box<dyn Report>> {
        let info = context.ask("counting", &context.shared.query(), Study::info)?;
        Ok(context.finish(info)?)
    }
}

impl Report for Answer<Info> {
    fn json(&self, out: &mut dyn Frontend) -> Result<()> {
        let study = self.study();
        let map = self.study().map();
        let contents = map.level_contents()?;
        Object::line(out, |object| {
            object.key("rows", map.terrain().rows())?;
            object.key("cols", map.terrain().cols())?;
            object.key("format", map.format().name())?;
            object.key("bands", map.bands())?;
            object.key_if_any("mosaic_tiles", map.mosaic.map(|mosaic| mosaic.tiles))?;
            object.key_if_any("mosaic_share", map.mosaic.map(|mosaic| mosaic.share))?;
            object.key("epsg", map.epsg())?;
            object.key_if_any("cell_size_m", study.cell_size())?;
            if self.range().is_some() {
                object.distance("range", self.range(), study)?;
            }
            let values = || map.values().iter();
            object.key("values", entries(values().map(|value| (&value.value, value.count))))?;
            if self.cells(Kind::Ground).is_some() {
                object.key("kinds", entries(values().map(|v| (&v.value, kind_name(v.kind)))))?;
                let counts = KINDS.into_iter().map(|kind| (kind_name(kind), self.cells(kind)));
                object.key("cells", entries(counts))?;
            }
            for (name, value) in contents.iter().flat_map(level_info::keys) {
                object.key(name, value)?;
            }
            object.key("markers", entries(map.markers().map(|(name, cells)| (name, Cells(cells)))))
        })
    }

    fn text(&self, out: &mut dyn Frontend) -> Result<()> {
        Ok(describe(self, self.study().map().level_contents()?, out)?)
    }
}

const KINDS: [Kind; 3] = [Kind::Ground, Kind::Gap, Kind::Wall];

pub(crate) fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Ground => "ground",
        Kind::Gap => "gap",
        Kind::Wall => "wall",
    }
}

fn describe(
    info: &Answer<Info>,
    level: Option<LevelContents>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let map = info.study().map();
    writeln!(out, "format: {}", map.format().name())?;
    let (rows, cols) = (count(map.terrain().rows(), "row"), count(map.terrain().cols(), "column"));
    writeln!(out, "size: {rows}, {cols}")?;
    if let Some(mosaic) = map.mosaic {
        // Rounded down, so that 100% means no hole.
        let percent = (mosaic.share * 1000.0).floor() / 10.0;
        writeln!(out, "mosaic: {}, covering {percent}% of the map", count(mosaic.tiles, "tile"))?;
    }
    if map.bands() > 1 {
        writeln!(out, "band: {} of {}", map.band(), map.bands())?;
    }
    if let Some(code) = map.epsg() {
        writeln!(out, "coordinates: EPSG:{code}")?;
    }
    match map.cell_size() {
        Ok(size) => writeln!(out, "cell size: {size}m")?,
        Err(why) if map.transform().is_some() => writeln!(out, "cell size: unknown; {why}")?,
        Err(_) => {}
    }
    if let Some(LevelContents { corner: [x, y], cell: [width, height], .. }) = level {
        writeln!(out, "pixels: {width} by {height} a cell, from xy:{x},{y}")?;
    }
    if let Some(range) = info.range() {
        writeln!(out, "range: {range}")?;
    }
    match KINDS.map(|kind| info.cells(kind)) {
        [Some(ground), Some(gap), Some(wall)] => {
            writeln!(out, "cells: {ground} ground, {gap} gap, {wall} wall")?;
        }
        _ if level.is_some() => {
            writeln!(out, "cells: all ground, until --wall or --gap names some")?
        }
        _ => writeln!(out, "cells: name the values that can be stood on with --ground")?,
    }
    if let Some(level) = &level {
        return level_info::write(level, out);
    }
    writeln!(out)?;
    write_values(map, info.cells(Kind::Ground).is_some(), out)?;
    match info.unlisted_cells() {
        0 => Ok(()),
        others => writeln!(out, "and {} of rarer values", count(others, "cell")),
    }
}

fn write_values(map: &Map, has_legend: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut table = vec![["value".to_owned(), "cells".to_owned(), "read as".to_owned()]];
    for value in map.values() {
        let kind = kind_name(value.kind);
        let read_as = match map.markers().find(|(letter, _)| value.value == letter.to_string()) {
            Some((_, [cell])) => format!("{kind}, a marker at {cell}"),
            Some(_) => format!("{kind}, a marker"),
            None => kind.to_owned(),
        };
        table.push([printable(&value.value).into_owned(), value.count.to_string(), read_as]);
    }
    let [left, middle] =
        [0, 1].map(|col| table.iter().map(|row| row[col].len()).fold(0, usize::max));
    table.iter().try_for_each(|[value, count, read_as]| {
        let read_as = if has_legend { read_as } else { "" };
        writeln!(out, "{}", format!("{value:left$}  {count:>middle$}  {read_as}").trim_end())
    })
}
