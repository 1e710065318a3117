//! The maps and queries that the benchmark runs on.

use std::path::PathBuf;

use leapgrid::{Cell, Kind, Terrain};

pub type Pair = (Cell, Cell);

/// Scenarios taken from each Moving AI map, evenly from short to long.
const SCENARIOS: usize = 250;

pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub kinds: Vec<Kind>,
}

impl Grid {
    pub fn from_fn(rows: usize, cols: usize, mut kind: impl FnMut(Cell) -> Kind) -> Self {
        Self {
            rows,
            cols,
            kinds: (0..rows * cols).map(|at| kind(Cell::new(at / cols, at % cols))).collect(),
        }
    }

    /// Random ground among gaps. The centre is always ground.
    pub fn random(rows: usize, cols: usize, density: f64) -> Self {
        let (mut rng, centre) = (fastrand::Rng::with_seed(1), Cell::new(rows / 2, cols / 2));
        Self::from_fn(rows, cols, |cell| ground_if(rng.f64() < density || cell == centre))
    }

    /// One corridor, a cell wide, that runs along every other row.
    pub fn snake(rows: usize, cols: usize) -> Self {
        let turn = |row: usize| if row % 4 == 1 { cols - 1 } else { 0 };
        Self::from_fn(rows, cols, |cell| {
            ground_if(cell.row.is_multiple_of(2) || cell.col == turn(cell.row))
        })
    }

    pub fn centre(&self) -> Cell {
        Cell::new(self.rows / 2, self.cols / 2)
    }

    pub fn kind(&self, cell: Cell) -> Kind {
        self.kinds[cell.row * self.cols + cell.col]
    }

    pub fn terrain(&self) -> Terrain {
        Terrain::from_fn(self.rows, self.cols, |cell| self.kind(cell)).unwrap()
    }

    pub fn text(&self) -> String {
        let symbol = |kind: &Kind| match kind {
            Kind::Ground => '*',
            Kind::Gap => 'o',
            Kind::Wall => '#',
        };
        self.kinds.chunks(self.cols).flat_map(|row| row.iter().map(symbol).chain(['\n'])).collect()
    }

    /// Random pairs of ground cells.
    pub fn pairs(&self, count: usize) -> Vec<Pair> {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut ground = || loop {
            let cell = Cell::new(rng.usize(..self.rows), rng.usize(..self.cols));
            if self.kind(cell) == Kind::Ground {
                return cell;
            }
        };
        (0..count).map(|_| (ground(), ground())).collect()
    }
}

fn ground_if(ground: bool) -> Kind {
    if ground { Kind::Ground } else { Kind::Gap }
}

/// Each Moving AI map's name, cells and scenarios.
pub fn moving_ai() -> Vec<(String, Grid, Vec<Pair>)> {
    let maps =
        std::env::var_os("LEAPGRID_MAPS").expect("LEAPGRID_MAPS should name the public maps");
    let files = std::fs::read_dir(PathBuf::from(maps).join("movingai")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "map"));
    paths.sort();
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let rows: Vec<_> = text.lines().skip(4).map(str::as_bytes).collect();
        let grid =
            Grid::from_fn(rows.len(), rows[0].len(), |cell| match rows[cell.row][cell.col] {
                b'.' | b'G' | b'S' => Kind::Ground,
                b'W' => Kind::Gap,
                _ => Kind::Wall,
            });
        let scenarios = std::fs::read_to_string(path.with_extension("map.scen")).unwrap();
        let pair = |line: &str| {
            let at: Vec<usize> =
                line.split('\t').skip(4).take(4).map(|n| n.parse().unwrap()).collect();
            (Cell::new(at[1], at[0]), Cell::new(at[3], at[2]))
        };
        let all: Vec<_> =
            scenarios.lines().skip(1).filter(|line| !line.is_empty()).map(pair).collect();
        let count = SCENARIOS.min(all.len());
        let pairs = (0..count).map(|nth| all[nth * all.len() / count]).collect();
        (path.file_stem().unwrap().to_string_lossy().into_owned(), grid, pairs)
    };
    paths.into_iter().map(read).collect()
}
