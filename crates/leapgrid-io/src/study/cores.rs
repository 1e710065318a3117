//! From habitat as the user names it to cores.

use std::sync::Arc;

use leapgrid::{Cores, Habitat};

use super::answer::{Answer, CheckedQuery};
use super::naming::Naming;
use super::prepared_map::Study;
use super::query::{Query, Term};
use crate::wording::Setting;
use crate::{Error, Result};

impl Study {
    /// The query's cores, which by default are the patches of ground.
    pub fn cores(&self, query: &Query) -> Result<Answer<Cores>> {
        let mut checked = self.ask("cores", &[Term::Cores], query)?;
        checked.cores().map(|cores| checked.answer(cores))
    }
}

impl CheckedQuery {
    /// The core edge in cells, and the fewest cells of a core.
    pub fn trimming(&self) -> Result<(f64, u64)> {
        let map = self.study.map();
        let edge = self.query.core_edge.map_or(Ok(0.0), |edge| map.length(edge));
        let edge = edge.map_err(|error| error.about(Setting::CORE_EDGE))?;
        let least = self.query.min_core.map_or(Ok(0), |area| map.area(area));
        Ok((edge, least.map_err(|error| error.about(Setting::MIN_CORE))?))
    }

    /// The query's habitat, with its rules for cores.
    pub fn habitat(&self) -> Result<Habitat> {
        let map = self.study.map();
        let (edge, least) = self.trimming()?;
        if edge > 0.0 && map.nodata_cells > 0 && map.nodata.is_none() {
            return Err(Error::invalid("nodata is no edge, so read this map with keep_nodata"));
        }
        let habitat = self.query.cores.as_ref().map(|parcels| parcels.habitat.clone());
        Ok(habitat.unwrap_or_default().unknown(map.nodata.clone()).edge(edge).min_core(least))
    }

    /// The query's cores, which by default are the patches of ground. It also sets their
    /// [`naming`](Self::naming).
    pub fn cores(&mut self) -> Result<Cores> {
        let habitat = self.habitat()?;
        let mut cores = self.study.terrain().cores(&habitat)?;
        self.naming =
            Naming { parcels: self.query.cores.clone().unwrap_or_default(), wholes: None };
        self.warn_of_missing_cores(&cores)?;
        if self.query.split_cores && habitat.numbers_given().is_some() {
            let (parts, wholes) = cores.parts(self.trimming()?.1)?;
            self.naming.wholes = Some(Arc::new(wholes));
            cores = parts;
        }
        Ok(cores)
    }

    /// As [`cores`](Self::cores), for a question in which movement within a core is free.
    pub fn linked_cores(&mut self) -> Result<Cores> {
        let cores = self.cores()?;
        self.warn_of_cores_in_parts(&cores)?;
        self.warn_of_barriers(&cores)?;
        Ok(cores)
    }
}
