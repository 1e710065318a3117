//! Full searches on the maps that suit leapgrid least.

use leapgrid::Cell;

use crate::baseline::{Stencil, Style};
use crate::grid::{Grid, moving_ai};
use crate::measure::{Table, figure, race, times};
use crate::ranges::cold_search;

pub fn full_searches() -> String {
    let mut table = Table::new(&["map", "range", "stencil ms", "leapgrid ms", "faster by"]);
    let mut compare = |name: &str, grid: &Grid, start: Cell, range: usize| {
        let [mut a, mut b] =
            [Style::Branching, Style::Branchless].map(|style| Stencil::new(grid, range, style));
        let mut ours = cold_search(&grid.terrain(), range, start);
        let [a, b, ours] =
            race([&mut || a.cells_per_move(start), &mut || b.cells_per_move(start), &mut ours]);
        table.row(&[
            name.into(),
            range.to_string(),
            figure(a.min(b)),
            figure(ours),
            times(a.min(b) / ours),
        ]);
    };

    compare("snake, 1023×1024", &Grid::snake(1023, 1024), Cell::new(0, 0), 1);
    let noise = Grid::random(1024, 1024, 0.65);
    compare("65% random ground", &noise, noise.pairs(1)[0].0, 1);
    for (name, grid, pairs) in moving_ai() {
        let ranges: &[usize] = match name.as_str() {
            "maze512-1-0" | "brc202d" => &[1, 2],
            "random512-10-0" => &[24, 25],
            _ => &[],
        };
        ranges.iter().for_each(|&range| compare(&name, &grid, pairs[0].0, range));
    }
    table.0
}
