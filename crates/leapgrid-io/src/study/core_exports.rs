//! Cores and their ranking as files for a GIS.

use leapgrid::{Cores, Mask, memory};

use super::answer::Answer;
use super::export::{Export, Exported};
use super::fates::{Comparison, Fate};
use super::prepared_map::Study;
use super::rank_result::Ranking;
use crate::output::Outputs;
use crate::report::{Layer, Outlines, Table};
use crate::{Error, Result};

fn outlines(cores: &Cores, study: &Study) -> Result<Outlines> {
    // Candidates may lie on any cell.
    let terrain = study.terrain();
    let fill = |row, cells: &mut [i32]| cores.regions().fill_rows(row, cells);
    let words = memory::collect(terrain.ground().words().iter().map(|_| u64::MAX))?;
    Outlines::new(&Mask::from_words(terrain.rows(), terrain.cols(), words)?, &study.watch, fill)
}

/// Writes each cell's core by its number, with nodata elsewhere.
fn write_numbers(cores: &Cores, file: Export, outputs: &mut Outputs) -> Result<()> {
    let numbers = cores.numbers();
    let most = i32::try_from(numbers.last().copied().unwrap_or(0)).map_err(|_| {
        Error::invalid(format!("a raster holds no core's number past {}", i32::MAX))
    })?;
    let nodata = if numbers.first() == Some(&0) { -1 } else { 0 };
    file.raster()?.write(outputs, nodata, most, |row, cells| {
        cores.regions().fill_rows(row, cells)?;
        for cell in cells {
            *cell = if *cell == 0 { nodata } else { numbers[*cell as usize - 1] as i32 };
        }
        Ok(())
    })
}

impl Exported for Answer<Cores> {
    const AS_RASTER: bool = true;
    const AS_VECTORS: bool = true;

    fn export(&self, file: Export, outputs: &mut Outputs) -> Result<()> {
        let cores: &Cores = self;
        if file.is_raster() {
            return write_numbers(cores, file, outputs);
        }
        let cells = |row: usize| cores.regions().iter().nth(row).map_or(0, |core| core.cells());
        let number = |row: usize| Some(cores.numbers()[row]);
        let table = Table::new(cores.count())
            .counts("core", number)
            .counts("cells", move |row| Some(cells(row)))
            .square_metres("area_m2", self.study().scale(), cells);
        let naming = &self.checked.naming;
        let table = naming
            .with_attributes(naming.with_keys(naming.spelling(table, &["core"]), number), number);
        file.write(
            &[Layer::polygons("cores", table, outlines(cores, self.study())?, |row| row + 1)],
            outputs,
        )
    }
}

/// Vector files hold the cores, the links with their importance, and any candidates and changes. A
/// raster holds each cell's core, or with scenarios its [`Fate`] in the first.
impl Exported for Answer<Ranking> {
    const AS_RASTER: bool = true;
    const AS_VECTORS: bool = true;

    fn export(&self, file: Export, outputs: &mut Outputs) -> Result<()> {
        let study = self.study();
        if file.is_raster() {
            let Some(outcome) = self.indices[0].outcomes.first() else {
                return write_numbers(self.cores(), file, outputs);
            };
            let fill = |row, cells: &mut [i32]| outcome.comparison.fill_rows(row, cells);
            return file.raster()?.write(outputs, 0, Fate::New as i32, fill);
        }
        let ranking = &match self.indices[0].has_removals() {
            true => study.weigh_changes(&study.weigh_links(self)?)?,
            false => Ranking::clone(self),
        };
        let links = ranking.rows(|at| at.links.len())?;
        let line = links.column(|at, nth| Some(ranking.line(at.links[nth])));
        let mut layers =
            vec![ranking.core_layer(study)?, Layer::lines("links", ranking.link_table()?, line)];
        if !ranking.indices[0].gains.is_empty() {
            layers.push(ranking.candidate_layer(study)?);
        }
        if !ranking.indices[0].outcomes.is_empty() {
            layers.push(ranking.change_layer(study)?);
        }
        file.write(&layers, outputs)
    }
}

impl Ranking {
    fn core_layer(&self, study: &Study) -> Result<Layer<'_>> {
        let rows = self.rows(|_| self.cores.count())?;
        let number = rows.column(|_, core| Some(self.cores.numbers()[core]));
        let table = self.naming.with_attributes(self.core_table()?, number);
        Ok(Layer::polygons(
            "cores",
            table,
            outlines(&self.cores, study)?,
            rows.column(|_, core| core + 1),
        ))
    }

    fn candidate_layer(&self, study: &Study) -> Result<Layer<'_>> {
        let rows = self.rows(|at| at.gains.len())?;
        let number = rows.column(|at, nth| Some(at.gains[nth].candidate));
        let table = self.candidates.naming.with_attributes(self.gain_table()?, number);
        let groups = self.candidates.groups.iter().map(|group| outlines(group, study));
        let shape = rows.column(|at, nth| at.gains[nth].group_and_label);
        Ok(Layer::overlapping_polygons("candidates", table, groups.collect::<Result<_>>()?, shape))
    }

    /// Each core has its shape on the first map, unless it is new.
    fn change_layer(&self, study: &Study) -> Result<Layer<'_>> {
        let comparisons =
            Vec::from_iter(self.indices[0].outcomes.iter().map(|outcome| &*outcome.comparison));
        let all = [&self.cores].into_iter().chain(comparisons.iter().map(|each| &each.after));
        let sets = all.map(|cores| outlines(cores, study)).collect::<Result<_>>()?;
        let shapes_of = |(each, set): (&Comparison, usize)| {
            let shape = move |&(core, fate): &(usize, Fate)| {
                (if fate == Fate::New { set } else { 0 }, core + 1)
            };
            Vec::from_iter(each.changes.iter().map(shape))
        };
        let shapes = memory::collect(comparisons.into_iter().zip(1..).flat_map(shapes_of))?;
        let shape = move |row: usize| shapes[row % shapes.len()];
        Ok(Layer::overlapping_polygons("changes", self.change_table()?, sets, shape))
    }
}
