//! Jumps among walls.

use leapgrid::{Cell, Kind};

use crate::baseline::{Stencil, Style};
use crate::batches::{cold_batch, stencil_batch};
use crate::grid::{Grid, moving_ai};
use crate::measure::{Table, figure, pool, race, times};
use crate::ranges::cold_search;

/// The stencil takes up to seconds for one scenario, so only every tenth is run.
const SCENARIO_STEP: usize = 10;

pub fn jumps() -> String {
    let mut table = Table::new(&[
        "map",
        "range",
        "field: stencil ms",
        "leapgrid ms",
        "faster by",
        "queries: stencil ms",
        "leapgrid ms",
        "faster by",
    ]);
    let (maps, pool) = (moving_ai(), pool(1));
    for range in [3, 8, 24] {
        for (name, grid, pairs) in
            maps.iter().filter(|map| range < 24 || map.0.starts_with("Berlin"))
        {
            let (terrain, start) = (grid.terrain(), pairs[pairs.len() - 1].0);
            let pairs: Vec<_> = pairs.iter().copied().step_by(SCENARIO_STEP).collect();
            let mut stencil = Stencil::new(grid, range, Style::Branching);
            let field = race([
                &mut || stencil.cells_per_move(start),
                &mut cold_search(&terrain, range, start),
            ]);
            let queries = pool.install(|| {
                race([
                    &mut || stencil_batch(&mut stencil, &pairs),
                    &mut cold_batch(&terrain, range, &pairs),
                ])
            });
            let results = [field, queries]
                .map(|[theirs, ours]| [figure(theirs), figure(ours), times(theirs / ours)]);
            table.row(&[&[name.clone(), range.to_string()], results.as_flattened()].concat());
        }
    }
    table.0
}

pub fn distant() -> String {
    let mut grid = Grid::random(4096, 4096, 0.3);
    // The wall stands where it hides nothing, so that both maps have the same answer.
    let corner = Cell::new(0, 0);
    let [open, walled] = [Kind::Gap, Kind::Wall].map(|kind| {
        for cell in [corner, Cell::new(0, 1), Cell::new(1, 0)] {
            grid.kinds[cell.row * grid.cols + cell.col] =
                if cell == corner { kind } else { Kind::Gap };
        }
        grid.terrain()
    });
    let mut table = Table::new(&["range", "no wall ms", "one wall ms", "slower by"]);
    for range in [3, 8, 16, 32, 256, 1024] {
        let search = |terrain| cold_search(terrain, range, grid.centre());
        let [without, with] = race([&mut search(&open), &mut search(&walled)]);
        let slower = format!("{:.0}%", 100.0 * (with / without - 1.0));
        table.row(&[range.to_string(), figure(without), figure(with), slower]);
    }
    table.0
}
