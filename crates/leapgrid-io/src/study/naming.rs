//! How tables name cores and candidates, and which attributes they carry over from their features.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::parcels::Parcels;
use crate::report::Table;

/// What the numbers of some cores or candidates stand for.
#[derive(Clone, Debug, Default)]
pub(super) struct Naming {
    pub parcels: Parcels,
    /// If the parcels were split into their parts: the parcel of each number, from 1.
    pub wholes: Option<Arc<Vec<u32>>>,
}

impl Naming {
    /// The number of the parcel that a core is, or is part of.
    pub fn parcel_of(&self, number: u32) -> u32 {
        self.wholes.as_ref().map_or(number, |wholes| wholes[number as usize - 1])
    }

    /// The text id of each number from 1, or none if numbers are all that there is.
    pub fn names(&self) -> &[String] {
        if self.wholes.is_some() { &[] } else { &self.parcels.names }
    }

    pub fn name(&self, number: u32) -> String {
        if self.wholes.is_some() { number.to_string() } else { self.parcels.name(number) }
    }

    /// Puts the text ids, if there are any, in place of the numbers in these columns.
    pub fn spelling<'a>(&'a self, table: Table<'a>, columns: &[&str]) -> Table<'a> {
        table.spelling(columns, self.names())
    }

    /// Adds what is needed to join a table of cores to their rasters and features: the `number` of a
    /// text id, or the `feature` of a part.
    pub fn with_keys<'a>(
        &'a self,
        table: Table<'a>,
        number: impl Fn(usize) -> Option<u32> + Send + 'a,
    ) -> Table<'a> {
        if self.wholes.is_some() {
            let table = table.counts("feature", move |row| Some(self.parcel_of(number(row)?)));
            table.spelling(&["feature"], &self.parcels.names)
        } else if self.names().is_empty() {
            table
        } else {
            table.counts("number", number)
        }
    }

    /// Adds every attribute of the features. Of several with one id, the first is taken.
    pub fn with_attributes<'a>(
        &'a self,
        table: Table<'a>,
        number: impl Fn(usize) -> Option<u32> + Clone + Send + 'a,
    ) -> Table<'a> {
        let mut seen = HashSet::new();
        let fields = self.parcels.features.iter().flat_map(|(_, feature)| feature.fields());
        fields.filter(|field| seen.insert(field.0)).fold(table, |table, (name, _)| {
            let number = number.clone();
            table.attribute(name, move |row| {
                let (_, feature) =
                    self.parcels.features_of(self.parcel_of(number(row)?)).first()?;
                feature.fields().find(|field| field.0 == name).map(|field| Cow::from(field.1))
            })
        })
    }
}
