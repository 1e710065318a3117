//! Random maps, reaches and places.

use fastrand::Rng;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::naive::Model;
use crate::cpu::PORTABLE;
use crate::{Cell, Kind, Mask, Metric, Place, Reach, Route, Terrain};

/// Runs `test` on seeded cases, each once per CPU path, and checks that both give the same value.
pub fn check<T: PartialEq + std::fmt::Debug>(cases: u32, test: impl Fn(&mut Case) -> T) {
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&proptest::num::u64::ANY, |seed| {
        let [vector, portable] = [false, true].map(|portable| {
            PORTABLE.set(portable);
            test(&mut Case(Rng::with_seed(seed)))
        });
        assert_eq!(vector, portable);
        Ok(())
    });
    outcome.unwrap();
}

pub struct Case(pub Rng);

/// Sides at and around the edges of tiles and words.
const SIDES: [usize; 22] =
    [1, 2, 3, 7, 8, 9, 15, 16, 17, 24, 31, 33, 47, 63, 64, 65, 100, 127, 128, 129, 200, 321];

/// Ranges at and around the edges of each kernel.
const RANGES: [f64; 26] = [
    0.0,
    0.5,
    1.0,
    1.0,
    1.0,
    1.5,
    1.5,
    2.0,
    2.3,
    3.0,
    4.0,
    4.9,
    5.0,
    8.0,
    8.9,
    9.0,
    12.0,
    13.0,
    16.5,
    17.0,
    24.9,
    25.0,
    33.0,
    64.0,
    1e4,
    f64::INFINITY,
];

impl Case {
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())]
    }

    pub fn size(&mut self, most_cells: usize) -> (usize, usize) {
        loop {
            let (rows, cols) = (self.pick(&SIDES), self.pick(&SIDES));
            if rows * cols <= most_cells && (rows * cols > most_cells / 8 || self.0.u8(..4) == 0) {
                return (rows, cols);
            }
        }
    }

    /// A map of noise and rectangles with about `most_ground` cells of ground at most.
    pub fn model(&mut self, most_cells: usize, most_ground: usize) -> Model {
        let (rows, cols) = self.size(most_cells);
        let ground = self
            .pick(&[0.02, 0.1, 0.3, 0.6, 1.0f64])
            .min(most_ground as f64 / (rows * cols) as f64);
        let walls = self.pick(&[0.0, 0.0, 0.0, 0.0005, 0.005, 0.05, 0.3]);
        let mut kind = || match (self.0.f64() < walls, self.0.f64() < ground) {
            (true, _) => Kind::Wall,
            (_, true) => Kind::Ground,
            _ => Kind::Gap,
        };
        let mut model =
            Model { kinds: (0..rows).map(|_| (0..cols).map(|_| kind()).collect()).collect() };
        for _ in 0..self.0.usize(..8) {
            let kind = self.pick(&[
                Kind::Ground,
                Kind::Gap,
                if walls > 0.0 { Kind::Wall } else { Kind::Gap },
            ]);
            let longest = if kind == Kind::Ground { most_ground.isqrt() / 2 } else { 40 };
            let Cell { row, col } = self.cell(&model);
            let [height, width] =
                [(); 2].map(|()| if self.0.u8(..3) == 0 { 1 } else { self.0.usize(1..=longest) });
            for line in model.kinds.iter_mut().skip(row).take(height) {
                line[col..cols.min(col + width)].fill(kind);
            }
        }
        model
    }

    pub fn metric(&mut self) -> Metric {
        self.pick(&[Metric::Euclidean, Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev])
    }

    pub fn range(&mut self) -> f64 {
        match self.0.u8(..5) {
            0 => self.0.f64() * 90.0,
            1 => f64::from(self.0.u32(..900)).sqrt(),
            _ => self.pick(&RANGES),
        }
    }

    pub fn reach(&mut self) -> Reach {
        Reach::new(self.range(), self.metric()).unwrap()
    }

    pub fn cell(&mut self, model: &Model) -> Cell {
        Cell::new(self.0.usize(..model.kinds.len()), self.0.usize(..model.kinds[0].len()))
    }

    /// A cell that is nearly always ground.
    pub fn end(&mut self, model: &Model) -> Cell {
        let any = self.cell(model);
        if self.0.u8(..12) == 0 {
            any
        } else {
            self.0.choice(model.all(Kind::Ground)).unwrap_or(any)
        }
    }

    /// A few cells, and the place that holds them as a list or a mask.
    pub fn place(&mut self, model: &Model) -> (Vec<Cell>, Place) {
        let cells: Vec<_> = (0..self.pick(&[1, 1, 1, 2, 5])).map(|_| self.end(model)).collect();
        let place = if self.0.bool() {
            cells.clone().into()
        } else {
            model.mask(|cell| cells.contains(&cell)).into()
        };
        (cells, place)
    }
}

impl Model {
    pub fn mask(&self, holds: impl FnMut(Cell) -> bool) -> Mask {
        Mask::from_fn(self.kinds.len(), self.kinds[0].len(), holds).unwrap()
    }

    pub fn terrain(&self) -> Terrain {
        Terrain::from_fn(self.kinds.len(), self.kinds[0].len(), |cell| {
            self.kinds[cell.row][cell.col]
        })
        .unwrap()
    }

    #[track_caller]
    pub fn assert_is(&self, terrain: &Terrain) {
        for cell in self.cells() {
            assert_eq!(terrain.kind(cell), Some(self.kinds[cell.row][cell.col]), "at {cell}");
        }
    }

    /// Checks a route's ends, and then move by move.
    #[track_caller]
    pub fn assert_legal(&self, route: &Route, from: &[Cell], to: &[Cell], reach: Reach) {
        let path = route.path();
        assert!(
            from.contains(&path[0])
                && to.contains(&path[route.moves()])
                && self.is(path[0], Kind::Ground)
        );
        for pair in path.windows(2) {
            assert!(
                self.can_move(pair[0], pair[1], reach.range(), reach.metric()),
                "{pair:?} at {reach:?}"
            );
        }
    }
}
