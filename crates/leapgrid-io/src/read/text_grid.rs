//! Text grids: one symbol a cell, one line a row.

use super::lines::Lines;
use super::symbols::{Defaults, SymbolGrid};
use super::{Grid, Source};
use crate::{Error, ReadOptions, Result};

const DEFAULTS: Defaults = Defaults { ground: ".*0", gap: "oO~", wall: "#1@", lone_markers: true };

pub(super) fn read(source: &Source<'_>, options: &ReadOptions) -> Result<Grid> {
    let mut lines = Lines::new(source, &options.watch)?;
    let mut grid = SymbolGrid::new(&DEFAULTS, None, options)?;
    let mut ended_on = None;
    while let Some(line) = lines.next()? {
        if grid.is_blank(line) {
            ended_on = ended_on.or((grid.rows() > 0).then_some(line.number));
        } else if let Some(blank) = ended_on {
            let message = format!(
                "more text follows the empty line {blank}: a file holds one grid, \
                 with no title and no empty line inside it"
            );
            return Err(Error::syntax(line.number, 1, message));
        } else {
            grid.push(line)?;
        }
    }
    Ok(grid.finish())
}
