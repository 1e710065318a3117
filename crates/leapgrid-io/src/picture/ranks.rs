//! Colour classes for the importance of cores, and labels for the most important ones or for the
//! picked candidates.

use leapgrid::{Cell, Region, Result, memory};

use super::drawing::{Anchor, LABEL_SIZE, Pen, Point, Shape};
use super::palette::{self, IMPORTANCE, Rgb};
use super::view::{MapView, Overlay, Ranking};
use super::viewport::Viewport;
use super::{font, marks, units};
use crate::wording::printable;

const MOST_NUMBERED: usize = 10;
const MOST_PICKS: usize = 50;
/// In characters.
const LONGEST_NAME: usize = 20;
/// In pixels. Tags are kept apart as if their text were at least this wide.
const NARROWEST_TAG: f32 = 36.0;
const TAG_HEIGHT: f32 = 18.0;
/// A core with a run of this many pixels has room for its number.
const ROOMY: f32 = 40.0;

/// Importance spans powers of ten, so its classes start at 0.1, 0.3, 1, 3 and so on.
pub(super) struct Classes([f64; IMPORTANCE.len() - 1]);

impl Classes {
    pub fn new(percents: &[f64]) -> Self {
        let start =
            |nth: i32| [1.0, 3.0][nth.rem_euclid(2) as usize] * 10_f64.powi(nth.div_euclid(2));
        let most = percents.iter().copied().fold(0.0, f64::max);
        let top = (-8..=3).rev().find(|&nth| start(nth) <= most).unwrap_or(-8);
        Self(std::array::from_fn(|class| start(top + 2 + class as i32 - IMPORTANCE.len() as i32)))
    }

    pub fn colour(&self, percent: f64) -> Rgb {
        IMPORTANCE[self.0.partition_point(|&start| start <= percent)]
    }

    /// Each class's colour and name, from the most important. `index` is what they measure.
    pub fn names(&self, index: &'static str) -> impl Iterator<Item = (Rgb, String)> {
        let starts = self.0.map(|start| units::significant(start, 1));
        (0..IMPORTANCE.len()).rev().map(move |class| {
            let name = match (class.checked_sub(1).map(|below| &starts[below]), starts.get(class)) {
                (Some(low), Some(high)) => format!("{low} to {high}%"),
                (Some(low), None) => format!("{index} {low}% or more"),
                (None, _) => format!("under {}%", starts[0]),
            };
            (IMPORTANCE[class], name)
        })
    }
}

/// What a label says, the cell that it is about, and whether it may cover that.
type Label = (String, Cell, bool);

/// The order of each pick, or else the name of each of the most important cores.
pub(super) fn labels(view: &MapView<'_>, viewport: &Viewport) -> Result<Vec<Shape>> {
    let picks =
        view.picks.iter().zip(1..).map(|(&cell, turn): (_, usize)| (turn.to_string(), cell, false));
    let labels = match view.overlay {
        Some(Overlay::Ranks(ranking)) if view.picks.is_empty() => {
            leading_cores(view, ranking, viewport)?
        }
        _ => picks.take(MOST_PICKS).collect(),
    };
    let mut leaders = Vec::new();
    let mut tags = Vec::new();
    // No tag may hide a pick.
    let mut taken = Vec::from_iter(
        view.picks.iter().take(MOST_PICKS).map(|&cell| (viewport.centre(cell), 0.0)),
    );
    for (text, cell, may_cover) in labels.into_iter().filter(|label| viewport.shows(label.1)) {
        let inside = viewport.centre(cell);
        let width = font::width(&text, LABEL_SIZE).max(NARROWEST_TAG) + 8.0;
        let at = free_spot(inside, width, may_cover, viewport, &taken);
        if at != inside {
            leaders.extend(marks::cased(vec![vec![inside, at]], Pen::solid(palette::INK, 1.0)));
        }
        tags.extend(tag(&text, at));
        taken.push((at, width));
    }
    leaders.append(&mut tags);
    Ok(leaders)
}

fn leading_cores(
    view: &MapView<'_>,
    ranking: Ranking<'_>,
    viewport: &Viewport,
) -> Result<Vec<Label>> {
    let mut cores =
        memory::collect(ranking.cores.iter().zip(ranking.percents).zip(ranking.numbers))?;
    cores.sort_unstable_by(|a, b| b.0.1.total_cmp(a.0.1).then(a.1.cmp(b.1)));
    let label = |((core, _), &number): ((&Region, &f64), &u32)| {
        let (cell, run) = widest_run(ranking, core, view.terrain.cols())?;
        let name = view.core_names.get((number as usize).wrapping_sub(1));
        let text = name.map_or(number.to_string(), |name| {
            printable(name).chars().take(LONGEST_NAME).collect()
        });
        Ok((text, cell, run as f32 * viewport.cell_size() >= ROOMY))
    };
    cores.into_iter().take(MOST_NUMBERED).map(label).collect()
}

pub(super) fn tag(text: &str, (x, y): Point) -> [Shape; 2] {
    let size = (font::width(text, LABEL_SIZE).ceil() + 8.0, TAG_HEIGHT);
    let corner = ((x - size.0 / 2.0).floor() + 0.5, (y - size.1 / 2.0).floor() + 0.5);
    [
        Shape::rectangle(corner, size, palette::PAGE, Some(Pen::solid(palette::INK, 1.0))),
        Shape::label(text, (x, y), Anchor::Middle, palette::INK),
    ]
}

/// The middle and the length of the longest run of a core's cells, in a few of its rows.
fn widest_run(ranking: Ranking<'_>, core: &Region, map_cols: usize) -> Result<(Cell, usize)> {
    let (first, last) = (core.top_left(), core.bottom_right());
    let mut labels = memory::zeroed(map_cols)?;
    let mut best = (first, 0);
    // The top row is tried last. It always holds a cell, even if the core's parts miss the other
    // rows.
    for eighths in [4, 3, 5, 2, 6, 1, 7, 0] {
        let row = first.row + (last.row - first.row) * eighths / 8;
        ranking.cores.fill_rows(row, &mut labels)?;
        let mut col = first.col;
        for run in labels[first.col..=last.col].chunk_by(PartialEq::eq) {
            if run[0] == core.label() as i32 && run.len() > best.1 {
                best = (Cell::new(row, col + run.len() / 2), run.len());
            }
            col += run.len();
        }
    }
    Ok(best)
}

/// The nearest of some points around `inside` that is on the map and clear of the other tags, for a
/// tag of this `width`.
fn free_spot(
    inside: Point,
    width: f32,
    may_cover: bool,
    viewport: &Viewport,
    taken: &[(Point, f32)],
) -> Point {
    let (left, top) = (viewport.at.0 as f32, viewport.at.1 as f32);
    let (right, bottom) =
        (left + viewport.cols.pixels() as f32, top + viewport.rows.pixels() as f32);
    let is_free = |&(x, y): &Point| {
        (left + width / 2.0..right - width / 2.0).contains(&x)
            && (top + 12.0..bottom - 12.0).contains(&y)
            && taken.iter().all(|&(tag, own)| {
                (tag.0 - x).abs() > width.midpoint(own) || (tag.1 - y).abs() > 21.0
            })
    };
    let around = [24.0, 48.0, 72.0].into_iter().flat_map(|far: f32| {
        [(1.0, -1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| (inside.0 + x * far * 1.2, inside.1 + y * far))
    });
    may_cover.then_some(inside).into_iter().chain(around).find(is_free).unwrap_or(inside)
}
