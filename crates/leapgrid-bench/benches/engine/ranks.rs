//! Each core's importance, against removing each and solving again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use leapgrid::Link;
use leapgrid_io::study::{Query, Study};
use leapgrid_io::{Length, Map, ReadOptions};

use crate::measure::{Table, figure, pool, race, target_dir, times};

const REMOVALS: usize = 10;

pub fn land_cover(name: &str) -> PathBuf {
    let maps =
        std::env::var_os("LEAPGRID_MAPS").expect("LEAPGRID_MAPS should name the public maps");
    PathBuf::from(maps).join("landcover").join(name)
}

/// The numerator of PC without one core: Dijkstra's algorithm from each of the others.
fn solve(areas: &[f64], links: &[Link], dispersal: f64, removed: Option<usize>) -> f64 {
    let mut arms = vec![Vec::new(); areas.len()];
    for link in links {
        let (a, b) = (link.patch_a() - 1, link.patch_b() - 1);
        if removed != Some(a) && removed != Some(b) {
            arms[a].push((b, link.distance()));
            arms[b].push((a, link.distance()));
        }
    }
    let (mut distances, mut heap, mut sum) = (vec![0.0; areas.len()], BinaryHeap::new(), 0.0);
    for source in (0..areas.len()).filter(|&source| removed != Some(source)) {
        distances.fill(f64::INFINITY);
        distances[source] = 0.0;
        heap.push(Reverse((0, source)));
        while let Some(Reverse((bits, node))) = heap.pop() {
            let distance = f64::from_bits(bits);
            if distance > distances[node] {
                continue;
            }
            sum += areas[source] * areas[node] * (-distance / dispersal).exp2();
            for &(to, length) in &arms[node] {
                if distance + length < distances[to] {
                    distances[to] = distance + length;
                    heap.push(Reverse((distances[to].to_bits(), to)));
                }
            }
        }
    }
    sum
}

pub fn importance() -> String {
    let options = ReadOptions::new().ground("41-43");
    let study = Study::new(Map::open(land_cover("nlcd_2016_frederick_md.tif"), &options).unwrap());
    let query = Query::new().dispersal(Length::Metres(500.0)).range(Length::Metres(2000.0));
    let (one, ranking) = (pool(1), study.rank(&query).unwrap());
    let (at, links) = (ranking.indices().next().unwrap(), ranking.links());
    let [ours] = race([&mut || {
        let again = one.install(|| study.rank(&query)).unwrap();
        assert_eq!(again.indices().next().unwrap().importance(), at.importance());
    }]);

    let areas: Vec<_> = ranking.cores().regions().iter().map(|core| core.cells() as f64).collect();
    let solve = |removed| solve(&areas, links, at.dispersal().cells(), removed);
    let (whole, mut order) = (solve(None), Vec::from_iter(0..areas.len()));
    // The best connectors are the hardest to get right.
    order.sort_by(|&a, &b| {
        at.importance()[b].dpc_connector().total_cmp(&at.importance()[a].dpc_connector())
    });
    let removal = |&core: &usize| {
        let start = Instant::now();
        let lost = 100.0 * (1.0 - solve(Some(core)) / whole);
        assert!((lost - at.importance()[core].dpc()).abs() < 1e-8, "core {core}");
        start.elapsed().as_secs_f64()
    };
    let theirs =
        order[..REMOVALS].iter().map(removal).fold(f64::MAX, f64::min) * areas.len() as f64;

    let mut table = Table::new(&["cores", "links", "removing each, s", "leapgrid s", "faster by"]);
    let (counts, ours) = ([areas.len(), links.len()].map(|count| count.to_string()), ours / 1e3);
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
