//! The parts of an answer's text that several questions share: reasons, paths and small maps.

use std::io::{self, Write};

use leapgrid::{Cell, Reason, Route};

use super::frontend::Frontend;
use crate::Result;
use crate::study::{Answer, Trip};
use crate::wording::count;

/// The width that text is wrapped to, and of the widest map that is drawn in it.
const SCREEN_COLS: usize = 80;
/// Of a longer path, text shows only the two ends.
const MOST_LISTED_CELLS: usize = 200;

/// The first line about a route, or the lack of one.
pub fn headline(trip: &Trip) -> String {
    match (trip.route(), trip.reason()) {
        (Some(route), _) => count(route.moves(), "move"),
        (None, Some(why)) => format!("no route: {}", reason(why)),
        (None, None) => "no route".into(),
    }
}

pub(super) fn reason(reason: Reason) -> String {
    let meaning = match reason {
        Reason::StartBlocked => "no cell of the start can be stood on",
        Reason::GoalBlocked => "no cell of the goal can be stood on",
        Reason::Locked => "there is one with every door open",
        Reason::Guarded => "there is one without the guards",
        _ => "no moves join the start to the goal",
    };
    format!("{meaning} ({})", reason.as_str())
}

pub(super) fn write_path(route: &Route, out: &mut dyn Write) -> io::Result<()> {
    const LABEL: &str = "path:";
    let names = |cells: &[Cell]| cells.iter().map(Cell::to_string).collect::<Vec<_>>();
    let path = route.path();
    let end = MOST_LISTED_CELLS / 10;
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
    writeln!(out, "{line}")?;
    let mut portals = route.portals().iter();
    portals.try_for_each(|&nth| writeln!(out, "portal: {} to {}", path[nth], path[nth + 1]))
}

/// Draws the map and the answer in characters, if they fit a screen.
#[cfg(feature = "pictures")]
pub(super) fn draw_if_small<T>(answer: &Answer<T>, out: &mut dyn Frontend) -> Result<()>
where
    Answer<T>: crate::study::Sketched,
{
    const SCREEN_ROWS: usize = 50;
    let terrain = answer.study().map().terrain();
    if out.shows_sketches() && terrain.rows() <= SCREEN_ROWS && terrain.cols() <= SCREEN_COLS {
        let sketch = crate::study::Sketched::sketch(answer, out.shows_colour())?;
        write!(out, "\n{sketch}")?;
    }
    Ok(())
}

#[cfg(not(feature = "pictures"))]
pub(super) fn draw_if_small<T>(_: &Answer<T>, _: &mut dyn Frontend) -> Result<()> {
    Ok(())
}
