//! The connected components of the ground.

use std::path::Path;

use leapgrid::{Cores, Regions};

use super::answer::Answer;
use super::prepared_map::Study;
use super::query::{Query, Term};
use crate::Result;
use crate::geo::{Area, Scale};
use crate::output::{Outputs, RasterOutput};
use crate::report::{Table, TableFormat};

/// What is connected to what.
#[derive(Clone, Debug)]
pub struct Connectivity {
    regions: Regions,
    /// If the query names cores, those and how many lie in each region.
    cores: Option<(Cores, Vec<usize>)>,
    /// The cells that are not nodata.
    landscape: u64,
    scale: Scale,
}

impl Connectivity {
    /// The regions, with their labels, sizes and extents.
    pub fn regions(&self) -> &Regions {
        &self.regions
    }

    /// The cores, if the query names or trims any.
    pub fn cores(&self) -> Option<&Cores> {
        self.cores.as_ref().map(|cores| &cores.0)
    }

    /// How many regions hold a cell of one of those.
    pub fn regions_with_cores(&self) -> Option<usize> {
        self.cores.as_ref().map(|cores| cores.1.iter().filter(|&&count| count > 0).count())
    }

    /// The area of the largest region.
    pub fn largest(&self) -> Area {
        self.scale.area(self.regions.largest() as f64)
    }

    /// The sum of the regions' squared areas, over the area that is not nodata.
    pub fn effective_mesh_size(&self) -> Area {
        self.scale.area(self.regions.effective_mesh_size(self.landscape))
    }

    /// A row for each region, which with cores ends in how many it holds.
    pub fn table(&self) -> Table<'_> {
        let table = Table::regions(&self.regions, self.scale.0);
        match &self.cores {
            Some((_, counts)) => table.counts("cores", |row| Some(counts[row])),
            None => table,
        }
    }

    /// Writes the [`table`](Self::table) as CSV.
    pub fn write_table(&self, path: &Path, outputs: &mut Outputs) -> Result<()> {
        outputs.write_with(path, &mut |file| Ok(self.table().write(TableFormat::Csv, file)?))
    }

    /// Writes the labels, with nodata in no region.
    pub fn write_raster(&self, raster: RasterOutput, outputs: &mut Outputs) -> Result<()> {
        let most = self.regions.count() as i32;
        raster.write(outputs, 0, most, |row, cells| self.regions.fill_rows(row, cells))
    }
}

impl Study {
    /// The sets of ground cells that the query's moves connect.
    pub fn regions(&self, query: &Query) -> Result<Answer<Connectivity>> {
        let mut checked = self.ask("regions", &[Term::Cores], query)?;
        let cores = query.has_cores().then(|| checked.cores()).transpose()?;
        let regions = checked.search().regions()?;
        let landscape = self.map().data_cells();
        let counts = cores.as_ref().map(|cores| cores.per_region(&regions)).transpose()?;
        Ok(checked.answer(Connectivity {
            regions,
            cores: cores.zip(counts),
            landscape,
            scale: self.scale(),
        }))
    }
}
