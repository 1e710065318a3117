//! Least-cost search with jumps of up to 16 cells, by fast sweeping within tiles of 8×8 cells.
//!
//! It is the scheme of `fast_sweeping` for any stencil. Sweeps down and up a tile's rows relax the
//! moves that are steeper than a diagonal, eight cells at a time, and sweeps along its columns the
//! others. Once no total (cost from the start) falls, the moves into the tiles around are relaxed.
//! Jumps are tried only from lines in which a total has fallen. A tile costs O(r²) for a range r.

use fearless_simd::Simd;

use super::graph::Graph;
use super::heuristic::Heuristic;
use super::jump_table::{BlockedMoves, HALVES, JumpTable, LineMove, PaddedLine};
use super::lane_order::{cells_of_lanes, column_lanes, row_lanes};
use super::lanes::{CostLine, transpose};
use super::search_state::SearchState;
use super::target_line::TargetLine;
use super::tile_sweep::TileView;
use super::values::INF;
use crate::Result;
use crate::cpu::on_cpu;
use crate::grid::{Cell, set_bits};

/// Takes up to `budget` tiles from the open list, and returns whether work may be left.
pub(super) fn advance(
    graph: &Graph,
    state: &mut SearchState,
    heuristic: &mut Heuristic,
    budget: usize,
) -> Result<bool> {
    let ground = heuristic.passable.unwrap_or(graph.terrain.ground_tiles()?);
    let (walls, corners) = match graph.terrain.indexed_walls() {
        Some(walls) => (Some(&walls.tiles()?[..]), Some(&walls.blocked_corners()?[..])),
        None => (None, None),
    };
    let jumps = graph.jump_table();
    // The tests of sight are kept with the state, since they take a while to set up.
    let mut blocked = state.blocked.take().filter(|known| known.are_for(&graph.stencil));
    let outcome = on_cpu!(graph.cpu, simd => {
        Sweeper { simd, graph, jumps, ground, corners, state, heuristic }.run(walls, &mut blocked, budget)
    });
    state.blocked = blocked;
    outcome
}

/// A tile as its rows, or as its columns.
struct View<S: Simd> {
    lines: TileView<S>,
    /// Copies of the totals and costs for moves to read from. Their padding is infinite.
    sources: [[PaddedLine; 2]; 8],
    /// The lines with a total that has fallen since their moves were last swept, and those with
    /// one that has fallen since the tile was last expanded.
    unswept: u8,
    lowered: u8,
}

impl<S: Simd> View<S> {
    fn new(simd: S) -> Self {
        Self { lines: TileView::new(simd), sources: [[[INF; 20]; 2]; 8], unswept: 0, lowered: 0 }
    }

    #[inline(always)]
    fn publish_totals(&mut self) {
        for (totals, source) in self.lines.totals.iter().zip(&mut self.sources) {
            totals.store_apart(&mut source[0], HALVES);
        }
    }

    #[inline(always)]
    fn publish_costs(&mut self) {
        for (costs, source) in self.lines.costs.iter().zip(&mut self.sources) {
            costs.store_apart(&mut source[1], HALVES);
        }
    }

    /// Lowers `best` to the totals with which `moves` from `line` reach cells of these `costs`.
    /// `blocked` comes from [`BlockedMoves::across`].
    #[inline(always)]
    fn offer(
        &self,
        simd: S,
        line: usize,
        moves: &[LineMove],
        blocked: Option<&[[u8; 8]]>,
        costs: CostLine<S>,
        mut best: CostLine<S>,
    ) -> CostLine<S> {
        let [own_totals, own_costs] = &self.sources[line % 8];
        for one in moves {
            let positions = one.sources.map(|position| usize::from(position) % 16);
            let mean = CostLine::load_apart(simd, own_costs, positions).plus(costs).times(0.5);
            let before = CostLine::load_apart(simd, own_totals, positions);
            let mut offer = before.plus(mean.times(one.length));
            if let Some(blocked) = blocked {
                // Lay the lanes out as a padded line is, so that the same positions move them. What
                // lands on the padding does no harm.
                let lanes = u32::from(blocked[usize::from(one.along)][line % 8]);
                let [even, odd] = positions.map(|position| (lanes << 4 | lanes << 8) >> position);
                offer = offer.with_infinity((even & 15 | odd << 4) as u8);
            }
            best = best.min(offer);
        }
        best
    }

    /// Lowers the totals of `line` to the `steps` that its neighbour offers, and to the steep jumps
    /// from the lines that are `sources`. Returns the lanes that fell.
    #[inline(always)]
    fn relax<'a>(
        &mut self,
        simd: S,
        jumps: &JumpTable,
        blocked: &impl Fn(isize) -> Option<&'a [[u8; 8]]>,
        line: usize,
        steps: CostLine<S>,
        sources: u64,
    ) -> u8 {
        let mut best = self.lines.totals[line];
        for source in set_bits(sources) {
            let across = line as isize - source as isize;
            let moves = jumps.steep(across.unsigned_abs());
            best = self.offer(simd, source, moves, blocked(across), self.lines.costs[line], best);
        }
        // The steps come last, since only they must wait for the line before.
        best = best.min(steps);
        let fell = best.below(self.lines.totals[line]);
        self.lines.totals[line] = best;
        best.store_apart(&mut self.sources[line][0], HALVES);
        fell
    }

    /// Sweeps from the first line to the last and back. Returns the lines of the other view in
    /// which a total fell.
    #[inline(always)]
    fn sweep<'a>(
        &mut self,
        simd: S,
        jumps: &JumpTable,
        blocked: impl Fn(isize) -> Option<&'a [[u8; 8]]>,
    ) -> u8 {
        let in_range = (1u64 << (jumps.radius - 1)) - 1;
        let mut sources = u64::from(std::mem::take(&mut self.unswept));
        let mut lanes = 0;
        for line in 1..8 {
            let before = (in_range << line) >> jumps.radius;
            let steps = self.lines.steps[line - 1].forwards(self.lines.totals[line - 1]);
            let fell = self.relax(simd, jumps, &blocked, line, steps, sources & before);
            sources |= u64::from(fell != 0) << line;
            lanes |= fell;
        }
        for line in (0..7).rev() {
            let steps = self.lines.steps[line].backwards(self.lines.totals[line + 1]);
            let after = in_range << (line + 2);
            let fell = self.relax(simd, jumps, &blocked, line, steps, sources & after);
            sources |= u64::from(fell != 0) << line;
            self.unswept |= u8::from(fell != 0) << line;
            lanes |= fell;
        }
        self.lowered |= sources as u8;
        cells_of_lanes(lanes.into()) as u8
    }
}

struct Sweeper<'a, 'goal, S: Simd> {
    simd: S,
    graph: &'a Graph,
    jumps: &'a JumpTable,
    ground: &'a [u64],
    /// The cells whose bottom right corner no diagonal step may cross, if there are walls.
    corners: Option<&'a [u64]>,
    state: &'a mut SearchState,
    heuristic: &'a mut Heuristic<'goal>,
}

impl<S: Simd> Sweeper<'_, '_, S> {
    #[inline(always)]
    fn run(
        &mut self,
        walls: Option<&[u64]>,
        blocked: &mut Option<Box<BlockedMoves>>,
        budget: usize,
    ) -> Result<bool> {
        let graph = self.graph;
        let mut views = [View::new(self.simd), View::new(self.simd)];
        let stay = self.heuristic.tiles_at_a_time();
        for _ in 0..budget {
            let Some((corner, lowered)) = self.state.open_list.pop(self.heuristic.limit, stay)?
            else {
                return Ok(false);
            };
            let tile = graph.layout.tile(corner).index;
            let near_walls = walls.filter(|walls| self.around(tile).any(|at| walls[at.0] != 0));
            let blocked = near_walls.map(|walls| {
                let new = || Box::new(BlockedMoves::new(&graph.stencil, &graph.layout));
                let blocked = blocked.get_or_insert_with(new);
                blocked.test(walls, tile);
                &**blocked
            });
            let slot = self.state.table.slot_of(tile)?;
            self.load(tile, corner, slot, lowered, &mut views);
            self.settle(&mut views, blocked);

            let block = &mut self.state.table.blocks[slot];
            for (y, totals) in views[0].lines.totals.iter().enumerate() {
                totals.store(block, y);
            }
            self.heuristic.record_goals(tile, block);
            for (other, [down, right]) in self.around(tile) {
                if self.ground[other] == 0 || other == tile {
                    continue;
                }
                let [rows, cols] = &views;
                if right.abs() > down.abs() {
                    self.cross::<true>(corner, [right, down], cols, rows.lowered, blocked)?;
                } else {
                    self.cross::<false>(corner, [down, right], rows, cols.lowered, blocked)?;
                }
            }
        }
        Ok(true)
    }

    /// The tiles in range of `tile`, each with how many tiles down and right it lies.
    #[inline(always)]
    fn around(&self, tile: usize) -> impl Iterator<Item = (usize, [isize; 2])> + use<S> {
        let extent = self.jumps.radius.div_ceil(8);
        let stride = self.graph.layout.stride as isize;
        TILES_AROUND[..(2 * extent + 1).pow(2)].iter().map(move |&[down, right]| {
            (tile.wrapping_add_signed(down * stride + right), [down, right])
        })
    }

    #[inline(always)]
    fn load(&self, tile: usize, corner: Cell, slot: usize, lowered: u64, views: &mut [View<S>; 2]) {
        let [rows, cols] = views;
        let values = self.graph.costs.values();
        CostLine::read_costs(&mut rows.lines.costs, values, corner, |y, at| y * 8 + at);
        for (y, off_ground) in row_lanes(!self.ground[tile]).into_iter().enumerate() {
            rows.lines.costs[y] = rows.lines.costs[y].with_infinity(off_ground);
            rows.lines.totals[y] = CostLine::load(self.simd, &self.state.table.blocks[slot], y);
        }
        transpose(&rows.lines.costs, &mut cols.lines.costs);
        transpose(&rows.lines.totals, &mut cols.lines.totals);
        let corners = self.corners.map_or(0, |plane| plane[tile]);
        rows.lines.prepare(row_lanes(corners));
        cols.lines.prepare(column_lanes(corners));
        for (view, lanes) in [(rows, row_lanes(lowered)), (cols, column_lanes(lowered))] {
            view.publish_costs();
            view.publish_totals();
            view.lowered = (0..8).fold(0, |lines, at| lines | u8::from(lanes[at] != 0) << at);
            view.unswept = view.lowered;
        }
    }

    /// Sweeps rows and columns in turn until no move within the tile lowers a total. Both views
    /// then hold the result.
    #[inline(always)]
    fn settle(&self, views: &mut [View<S>; 2], blocked: Option<&BlockedMoves>) {
        // Sweep first in the direction in which the new totals came in.
        let [rows, cols] = views;
        let mut is_sideways = cols.unswept.count_ones() < rows.unswept.count_ones();
        let (mut view, mut other) = if is_sideways { (cols, rows) } else { (rows, cols) };
        while view.unswept | other.unswept != 0 {
            let fell = match blocked {
                Some(blocked) => view.sweep(self.simd, self.jumps, |across| {
                    Some(blocked.across(is_sideways, across))
                }),
                None => view.sweep(self.simd, self.jumps, |_| None),
            };
            if fell != 0 {
                transpose(&view.lines.totals, &mut other.lines.totals);
                other.publish_totals();
                other.unswept |= fell;
                other.lowered |= fell;
            }
            std::mem::swap(&mut view, &mut other);
            is_sideways = !is_sideways;
        }
    }

    /// Relaxes the moves into the tile that lies so many tiles `across` the lines of `view`, and
    /// `along` them. `lowered_along` has the lines of the other view in which a total fell.
    #[inline(always)]
    fn cross<const SIDEWAYS: bool>(
        &mut self,
        from: Cell,
        [across, along]: [isize; 2],
        view: &View<S>,
        lowered_along: u8,
        blocked: Option<&BlockedMoves>,
    ) -> Result<()> {
        let simd = self.simd;
        let gaps = [gap(view.lowered, across), gap(lowered_along, along)];
        let half_widths = &self.graph.stencil.half_widths;
        let furthest = half_widths.get(gaps[1]).map_or(0, |&lines| lines as usize);
        if gaps[0] > furthest {
            return Ok(());
        }
        let [down, right] = if SIDEWAYS { [along, across] } else { [across, along] };
        let corner = Cell::new(
            from.row.wrapping_add_signed(8 * down),
            from.col.wrapping_add_signed(8 * right),
        );
        let tile = self.graph.layout.tile(corner).index;
        let grounds = if SIDEWAYS { column_lanes } else { row_lanes }(self.ground[tile]);
        for depth in 0..8.min(furthest - gaps[0] + 1) {
            let line = if across > 0 { depth } else { 7 - depth };
            let position = 8 * across + line as isize;
            let in_range = (2u64 << (2 * furthest)) - 1;
            let in_range = (u128::from(in_range) << (position + 16) >> (furthest + 16)) as u8;
            let sources = u64::from(view.lowered & in_range);

            let target = TargetLine::<SIDEWAYS> { tile, corner, line };
            let totals = target.totals(simd, self.state);
            let none = CostLine::splat(simd, INF);
            let least =
                set_bits(sources).fold(none, |least, at| least.min(view.lines.totals[at % 8]));
            if CostLine::splat(simd, least.least()).below(totals) & grounds[line] == 0 {
                continue;
            }
            let costs = target.costs(simd, self.graph.costs.values(), grounds[line]);
            let mut offers = none;
            for source in set_bits(sources) {
                let across = position - source as isize;
                let moves = self.jumps.crossing(across.unsigned_abs(), along);
                let blocked = blocked.map(|blocked| blocked.across(SIDEWAYS, across));
                offers = view.offer(simd, source, moves, blocked, costs, offers);
            }
            target.relax(self.state, self.heuristic, from, totals, offers)?;
        }
        Ok(())
    }
}

/// How many lines lie from the nearest of a tile's `lines` to the nearest line of the tile that is
/// so many `tiles` away.
#[inline(always)]
fn gap(lines: u8, tiles: isize) -> usize {
    let inside = if tiles > 0 { lines.leading_zeros() } else { lines.trailing_zeros() };
    if tiles == 0 { 0 } else { 8 * tiles.unsigned_abs() - 7 + inside as usize }
}

/// The offsets of a tile and those around it, ring by ring.
static TILES_AROUND: [[isize; 2]; 25] = {
    let mut offsets = [[0; 2]; 25];
    // The next free index in each ring.
    let mut next = [0, 1, 9];
    let mut at = 0;
    while at < 25 {
        let offset: [isize; 2] = [at / 5 - 2, at % 5 - 2];
        let [down, right] = [offset[0].unsigned_abs(), offset[1].unsigned_abs()];
        let ring = if down > right { down } else { right };
        offsets[next[ring]] = offset;
        next[ring] += 1;
        at += 1;
    }
    offsets
};
