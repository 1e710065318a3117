//! How the commands that answer with a route put it, in JSON and in text.

use std::io::{self, Write};

use leapgrid::{Cell, Route, Terrain};
use leapgrid_io::picture::MapView;
use serde::Serialize;

use crate::Console;

/// The largest map that is drawn in the terminal, and the width that text is wrapped to.
const SCREEN_ROWS: usize = 50;
const SCREEN_COLS: usize = 80;
/// Of a longer path, text shows only the two ends.
const MOST_LISTED_CELLS: usize = 200;

/// A cell as JSON has it.
pub fn pair(cell: Cell) -> [usize; 2] {
    [cell.row, cell.col]
}

/// The keys `moves` and `path`, which are null if there is no route.
#[derive(Serialize)]
pub struct RouteKeys {
    moves: Option<usize>,
    path: Option<Vec<[usize; 2]>>,
}

impl From<Option<&Route>> for RouteKeys {
    fn from(route: Option<&Route>) -> Self {
        let path = route.map(|route| route.path().iter().copied().map(pair).collect());
        Self { moves: route.map(Route::moves), path }
    }
}

pub fn write_path(route: &Route, out: &mut impl Write) -> io::Result<()> {
    const LABEL: &str = "path:";
    let names = |cells: &[Cell]| cells.iter().map(Cell::to_string).collect::<Vec<_>>();
    let (path, end) = (route.path(), MOST_LISTED_CELLS / 10);
    let items = if path.len() <= MOST_LISTED_CELLS {
        names(path)
    } else {
        let gap = vec!["... (--json has them all) ...".to_owned()];
        [names(&path[..end]), gap, names(&path[path.len() - end..])].concat()
    };
    let mut line = LABEL.to_owned();
    for item in items {
        if line.len() + 1 + item.len() > SCREEN_COLS {
            writeln!(out, "{line}")?;
            line = " ".repeat(LABEL.len());
        }
        line = format!("{line} {item}");
    }
    writeln!(out, "{line}")
}

pub fn fits_screen(terrain: &Terrain) -> bool {
    terrain.rows() <= SCREEN_ROWS && terrain.cols() <= SCREEN_COLS
}

/// Draws a view of `terrain` under the answer, if it fits.
pub fn draw_if_small(terrain: &Terrain, view: &MapView, console: &mut Console) -> io::Result<()> {
    if fits_screen(terrain) { console.styled(&format!("\n{}", view.to_text(true))) } else { Ok(()) }
}
