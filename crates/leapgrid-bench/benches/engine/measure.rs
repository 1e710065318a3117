//! Timing and tables.

use std::fmt::Debug;
use std::path::PathBuf;
use std::time::Instant;

pub const MOST_ROUNDS: usize = 15;

/// A contender stops taking turns once it has run for this many seconds.
const PATIENCE: f64 = 1.5;

/// Each contender's best time in milliseconds. They take turns, so that a noisy machine treats
/// them alike, and all must give the same answer.
pub fn race<T: PartialEq + Debug, const N: usize>(
    contenders: [&mut dyn FnMut() -> T; N],
) -> [f64; N] {
    let (mut best, mut spent, mut agreed) = ([f64::INFINITY; N], [0.0; N], None);
    for _ in 0..MOST_ROUNDS {
        for turn in 0..N {
            if spent[turn] < PATIENCE {
                let start = Instant::now();
                let answer = contenders[turn]();
                let seconds = start.elapsed().as_secs_f64();
                (best[turn], spent[turn]) = (best[turn].min(seconds * 1e3), spent[turn] + seconds);
                assert!(
                    agreed.as_ref().is_none_or(|agreed| *agreed == answer),
                    "contender {turn} disagrees"
                );
                agreed = Some(answer);
            }
        }
    }
    best
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

pub fn target_dir() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).parent().unwrap().into()
}

/// Three significant digits, or more before the point.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}

pub fn times(ratio: f64) -> String {
    format!("{}×", figure(ratio))
}

/// A Markdown table, printed as it grows.
pub struct Table(pub String);

impl Table {
    pub fn new(columns: &[&str]) -> Self {
        let mut table = Self(String::new());
        table.row(&columns.iter().map(|column| column.to_string()).collect::<Vec<_>>());
        table.row(&vec!["--:".to_owned(); columns.len()]);
        table
    }

    pub fn row(&mut self, cells: &[String]) {
        let line = format!("| {} |\n", cells.join(" | "));
        print!("{line}");
        self.0 += &line;
    }
}
