//! Each core's importance, against removing each and solving again, and what each part of a ranking
//! costs as the cores grow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use leapgrid::{Cell, Cores, Detail, Dispersal, Habitat, Importance, Link, Mask, Ranks, Terrain};
use leapgrid_io::study::{Query, Study};
use leapgrid_io::{Length, Map, ReadOptions};

use crate::measure::{Table, figure, pool, race, target_dir, times};

/// How many cores' importance, and how many cores' flux, are checked.
const REMOVALS: usize = 10;
const FLUXES: usize = 20;

/// 500 m and 5 ha, in Frederick's cells of 30 m.
const DISPERSAL: f64 = 500.0 / 30.0;
const MIN_CORE: u64 = 56;

pub fn land_cover(name: &str) -> PathBuf {
    let maps =
        std::env::var_os("LEAPGRID_MAPS").expect("LEAPGRID_MAPS should name the public maps");
    PathBuf::from(maps).join("landcover").join(name)
}

/// The peer, and the check of every answer: Dijkstra's algorithm over all of a graph's links.
struct Plain {
    areas: Vec<f64>,
    arms: Vec<Vec<(usize, f64)>>,
    /// How much of an area counts at the end of a path of some length.
    decay: fn(f64) -> f64,
}

impl Plain {
    fn pc(cores: &Cores, links: &[Link]) -> Self {
        Self::new(cores, links, |distance| Some(distance / DISPERSAL), |length| (-length).exp2())
    }

    fn iic(cores: &Cores, links: &[Link]) -> Self {
        let length = |distance| (distance <= DISPERSAL).then_some(1.0);
        Self::new(cores, links, length, |length| 1.0 / (1.0 + length))
    }

    /// `length` gives a link's length from its distance, if it counts.
    fn new(
        cores: &Cores,
        links: &[Link],
        length: fn(f64) -> Option<f64>,
        decay: fn(f64) -> f64,
    ) -> Self {
        let areas: Vec<_> = cores.regions().iter().map(|core| core.cells() as f64).collect();
        let mut arms = vec![Vec::new(); areas.len()];
        for link in links {
            let [a, b] = [link.patch_a(), link.patch_b()].map(|number| number - 1);
            if let Some(length) = length(link.distance()) {
                arms[a].push((b, length));
                arms[b].push((a, length));
            }
        }
        Self { areas, arms, decay }
    }

    /// The terms of the index's numerator for the pairs from `source`, its pair with itself included.
    fn terms_from(&self, source: usize, removed: Option<usize>) -> f64 {
        let mut distances = vec![f64::INFINITY; self.areas.len()];
        distances[source] = 0.0;
        // No path improves on a negative distance, so none enters the removed core.
        removed.inspect(|&core| distances[core] = -1.0);
        let mut heap = BinaryHeap::from([Reverse((0, source))]);
        let mut sum = 0.0;
        while let Some(Reverse((bits, node))) = heap.pop() {
            let distance = f64::from_bits(bits);
            if distance > distances[node] {
                continue;
            }
            sum += self.areas[node] * (self.decay)(distance);
            for &(to, length) in &self.arms[node] {
                if distance + length < distances[to] {
                    distances[to] = distance + length;
                    heap.push(Reverse((distances[to].to_bits(), to)));
                }
            }
        }
        self.areas[source] * sum
    }

    /// The index's numerator, without one core if that is given.
    fn numerator(&self, removed: Option<usize>) -> f64 {
        (0..self.areas.len()).map(|source| self.terms_from(source, removed)).sum()
    }

    /// Checks the flux of evenly spaced cores, and that all the cores' parts add up to the total.
    fn check_flux(&self, ranks: &Ranks) {
        let whole = ranks.equivalent_area().powi(2);
        let own = |core: usize| ranks.dpc_intra()[core] + ranks.dpc_flux()[core] / 2.0;
        for core in (0..self.areas.len()).step_by(self.areas.len() / FLUXES) {
            let expected = 100.0 * self.terms_from(core, None) / whole;
            assert!((own(core) / expected - 1.0).abs() < 1e-9, "core {core}");
        }
        assert!(((0..self.areas.len()).map(own).sum::<f64>() - 100.0).abs() < 1e-9);
    }

    /// Checks what is `lost` without each of the best connectors, which are the hardest to get
    /// right. Returns the seconds that the quickest of those removals took.
    fn check_removals(
        &self,
        cores: &[Importance],
        lost: fn(&Importance) -> f64,
        whole: f64,
        count: usize,
    ) -> f64 {
        let mut order = Vec::from_iter(0..cores.len());
        order.sort_by(|&a, &b| cores[b].dpc_connector().total_cmp(&cores[a].dpc_connector()));
        let removal = |&core: &usize| {
            let (rest, seconds) = timed(|| self.numerator(Some(core)));
            assert!(
                (100.0 * (1.0 - rest / whole) - lost(&cores[core])).abs() < 1e-9,
                "core {core}"
            );
            seconds
        };
        order[..count].iter().map(removal).fold(f64::MAX, f64::min)
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn frederick() -> Map {
    let options = ReadOptions::new().ground("41-43");
    Map::open(land_cover("nlcd_2016_frederick_md.tif"), &options).unwrap()
}

/// Frederick's forest, `copies` times each way.
fn tiled(copies: usize) -> Terrain {
    let map = frederick();
    let forest = map.terrain().ground();
    let (rows, cols) = (forest.rows(), forest.cols());
    let is_forest = |cell: Cell| forest.contains(Cell::new(cell.row % rows, cell.col % cols));
    Terrain::new(Mask::from_fn(copies * rows, copies * cols, is_forest).unwrap(), None).unwrap()
}

fn dispersal() -> Dispersal {
    Dispersal::new(DISPERSAL, 0.5).unwrap()
}

fn linked_cores(terrain: &Terrain) -> (Cores, Vec<Link>) {
    let cores = terrain.cores(&Habitat::all_ground().min_core(MIN_CORE)).unwrap();
    let links = cores.patches().unwrap().edge_to_edge().gaps(dispersal().range()).unwrap();
    (cores, links)
}

/// Ranks a new graph, so that no hierarchy is kept from an earlier round.
fn rank((cores, links): &(Cores, Vec<Link>), detail: Detail) -> Ranks {
    cores.graph(links, dispersal()).unwrap().rank(detail).unwrap()
}

pub fn totals() -> String {
    let mut table = Table::new(&[
        "cores",
        "links",
        "finding them, s",
        "totals, s",
        "with flux, s",
        "all ÷ finding",
        "2 threads faster by",
    ]);
    let [one, two] = [1, 2].map(pool);
    for copies in [4, 8, 16, 32] {
        let terrain = tiled(copies);
        let (found, finding) = timed(|| one.install(|| linked_cores(&terrain)));
        let (totals, totalling) = timed(|| one.install(|| rank(&found, Detail::Totals)));
        let (flux, ranking) = timed(|| one.install(|| rank(&found, Detail::Flux)));
        let (same, shared) = timed(|| two.install(|| rank(&linked_cores(&terrain), Detail::Flux)));
        assert!(flux == same, "the threads changed the answer");
        assert_eq!((totals.pc(1), totals.iic(1)), (flux.pc(1), flux.iic(1)));
        let (cores, links) = found;
        Plain::pc(&cores, &links).check_flux(&flux);
        table.row(&[
            cores.count().to_string(),
            links.len().to_string(),
            figure(finding),
            figure(totalling),
            figure(ranking),
            times((finding + ranking) / finding),
            times((finding + ranking) / shared),
        ]);
    }
    table.0
}

pub fn removals() -> String {
    let mut table = Table::new(&["cores", "estimate, s", "1 thread, s", "2 threads faster by"]);
    let [one, two] = [1, 2].map(pool);
    for copies in [2, 4, 6] {
        let found = linked_cores(&tiled(copies));
        let (ranks, alone) = timed(|| one.install(|| rank(&found, Detail::Removals)));
        let (same, shared) = timed(|| two.install(|| rank(&found, Detail::Removals)));
        assert!(ranks == same, "the threads changed the answer");
        let (cores, links) = found;
        let plain = Plain::pc(&cores, &links);
        plain.check_flux(&ranks);
        plain.check_removals(ranks.cores(), Importance::dpc, ranks.pc(1), 1);
        Plain::iic(&cores, &links).check_removals(ranks.cores(), Importance::diic, ranks.iic(1), 1);
        let estimate = cores.graph(&links, dispersal()).unwrap().removal_seconds().unwrap();
        table.row(&[
            cores.count().to_string(),
            figure(estimate),
            figure(alone),
            times(alone / shared),
        ]);
    }
    table.0
}

pub fn importance() -> String {
    let study = Study::new(frederick());
    let query = Query::new().dispersal(Length::Metres(500.0)).range(Length::Metres(2000.0));
    let (one, ranking) = (pool(1), study.rank(&query).unwrap());
    let (at, links) = (ranking.indices().next().unwrap(), ranking.links());
    let [ours] = race([&mut || {
        let again = one.install(|| study.rank(&query)).unwrap();
        assert_eq!(again.indices().next().unwrap().importance(), at.importance());
    }]);

    let cores = ranking.cores().count();
    let plain = Plain::pc(ranking.cores(), links);
    let theirs =
        plain.check_removals(at.importance(), Importance::dpc, plain.numerator(None), REMOVALS)
            * cores as f64;

    let mut table = Table::new(&["cores", "links", "removing each, s", "leapgrid s", "faster by"]);
    let (counts, ours) = ([cores, links.len()].map(|count| count.to_string()), ours / 1e3);
    table.row(&[&counts[..], &[figure(theirs), figure(ours), times(theirs / ours)]].concat());
    table.0
}

pub fn threads() -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cores.csv");
    let run = |threads: &str| {
        // GNU time, because a child's peak memory would otherwise start from this process's.
        let mut command = Command::new("time");
        command.args(["-f", "%e %M"]).arg(target_dir().join("release/leapgrid")).arg("rank");
        command
            .arg(land_cover("landcover2015.tif"))
            .args(["--threads", threads, "--table"])
            .arg(&path);
        let output = command
            .args("--ground 2 --dispersal 3km --range 10km --json".split(' '))
            .output()
            .unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{said}");
        let usage: Vec<f64> =
            said.lines().last().unwrap().split(' ').map(|n| n.parse().unwrap()).collect();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        ((answer, std::fs::read(&path).unwrap()), usage[0], usage[1] * 1024.0 / 1e6)
    };
    let ((answer, one, one_peak), (same, two, two_peak)) = (run("1"), run("2"));
    assert!(answer == same, "the threads changed the answer");
    let mut table =
        Table::new(&["cores", "links", "1 thread, s", "2 threads, s", "faster by", "peak MB"]);
    let counts = ["cores", "links"].map(|key| answer.0[key].to_string());
    table.row(
        &[
            &counts[..],
            &[figure(one), figure(two), times(one / two), figure(one_peak.max(two_peak))],
        ]
        .concat(),
    );
    table.0
}
