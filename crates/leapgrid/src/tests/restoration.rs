//! Gains and picks of restored sites, held to the whole study run again on the changed map.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cases::{Case, check};
use super::cores::{parts, sets_of};
use crate::restoration::{Closure, Insertion, Node};
use crate::{Cell, CoreGraph, Cores, Costs, Dispersal, Habitat, Kind, Land, Mask, Metric, Place};
use crate::{Reach, Restoration, Terrain, Watch};

/// What one class of land cover is: its kind, its cost, and whether it is habitat.
type Class = (Kind, f64, bool);

struct Study {
    cols: usize,
    classes: [Class; 5],
    has_costs: bool,
    edge: f64,
    min_core: u64,
    reach: Reach,
    dispersal: Dispersal,
}

fn weigh(cells: &[Cell]) -> f64 {
    cells.iter().map(|cell| (cell.col % 3) as f64).sum()
}

impl Study {
    /// The last class is unknown land.
    fn on(&self, cover: &[usize]) -> (Land, Cores, CoreGraph) {
        let rows = cover.len() / self.cols;
        let class = |cell: Cell| cover[cell.row * self.cols + cell.col];
        let mask = |holds: &dyn Fn(usize) -> bool| {
            Mask::from_fn(rows, self.cols, |cell| holds(class(cell))).unwrap()
        };
        let terrain =
            Terrain::from_fn(rows, self.cols, |cell| self.classes[class(cell)].0).unwrap();
        let costs = Vec::from_iter(cover.iter().map(|&class| self.classes[class].1));
        let costs = self.has_costs.then(|| Costs::from_f64(rows, self.cols, costs).unwrap());
        let habitat = Habitat::parts_of(mask(&|class| self.classes[class].2))
            .edge(self.edge)
            .min_core(self.min_core);
        let habitat = habitat.unknown(Some(mask(&|class| class == 4).into()));
        let cores = terrain.cores(&habitat).unwrap();
        let range = self.dispersal.range();
        let links = match &costs {
            Some(costs) => {
                cores.cost_links(&terrain.cost_search(costs, self.reach).unwrap(), Some(range))
            }
            None if self.reach.metric() == Metric::Edge => {
                cores.patches().unwrap().edge_to_edge().gaps(range)
            }
            None => cores.patches().unwrap().gaps(range),
        };
        let weights = cores
            .places()
            .unwrap()
            .iter()
            .map(|core| weigh(&Vec::from_iter(core.iter())))
            .collect();
        let graph =
            cores.graph(&links.unwrap(), self.dispersal).unwrap().weighted(weights).unwrap();
        (Land::new(&terrain, costs.as_ref(), &habitat).unwrap(), cores, graph)
    }

    fn total(&self, cover: &[usize]) -> f64 {
        self.on(cover).2.equivalent_area().unwrap().powi(2)
    }

    fn painted(&self, cover: &[usize], cells: &[Cell], class: usize) -> Vec<usize> {
        let mut cover = cover.to_vec();
        cells.iter().for_each(|cell| cover[cell.row * self.cols + cell.col] = class);
        cover
    }
}

impl Case {
    fn rectangle(&mut self, rows: usize, cols: usize, side: usize) -> Vec<Cell> {
        let [top, left] = [rows, cols].map(|all| self.0.usize(..all));
        let bottom = rows.min(top + self.0.usize(1..=side));
        let right = cols.min(left + self.0.usize(1..=side));
        (top..bottom).flat_map(|row| (left..right).map(move |col| Cell::new(row, col))).collect()
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, scale: f64) {
    assert!((found - expected).abs() <= 1e-9 * scale.max(1.0), "{found}, not {expected}");
}

#[test]
fn gains_and_later_gains_are_those_of_a_rerun() {
    let local_gains = AtomicUsize::new(0);
    check(150, |case| {
        let (rows, cols) = case.pick(&[(9, 12), (20, 20), (7, 70), (17, 30)]);
        let has_costs = case.0.bool();
        let open = if has_costs || case.0.bool() { Kind::Ground } else { Kind::Gap };
        let barrier = case.pick(&[Kind::Wall, Kind::Gap, open]);
        let study = Study {
            cols,
            classes: [
                (Kind::Ground, case.pick(&[1.0, 1.0, 0.0]), true),
                (open, 3.0, false),
                (open, case.pick(&[1.5, 40.0]), false),
                (barrier, 9.0, false),
                (Kind::Gap, 1.0, false),
            ],
            has_costs,
            edge: case.pick(&[0.0, 0.0, 1.0, 1.5, 2.0]),
            min_core: case.pick(&[0, 3, 9]),
            reach: match has_costs {
                true => Reach::euclidean(case.pick(&[1.0, 1.5, 1.5, 2.3])).unwrap(),
                false => Reach::new(1.0, case.pick(&[Metric::Edge, Metric::Euclidean])).unwrap(),
            },
            dispersal: Dispersal::new(case.pick(&[2.0, 9.0]), 0.5)
                .unwrap()
                .within(case.pick(&[4.1, 12.3, 90.1]))
                .unwrap(),
        };
        let mut cover = vec![1; rows * cols];
        for _ in 0..rows * cols / 12 {
            let (class, side) =
                case.pick(&[(0, 7), (0, 5), (0, 2), (1, 3), (2, 4), (3, 2), (4, 2)]);
            cover = study.painted(&cover, &case.rectangle(rows, cols, side), class);
        }
        let class = case.pick(&[0, 0, 0, 2]);
        let sites = Vec::from_iter((0..8).map(|_| [(); 2].map(|()| case.rectangle(rows, cols, 5))));
        let sites = Vec::from_iter(
            sites
                .into_iter()
                .zip(0..)
                .map(|([one, other], nth)| if nth < 2 { [one, other].concat() } else { one }),
        );
        let places = Vec::from_iter(sites.iter().cloned().map(Place::from));

        let (now, cores, graph) = study.on(&cover);
        let restored = study.on(&study.painted(&cover, &sites.concat(), class)).0;
        let mut plan =
            Restoration::new([now, restored], (&cores, &graph), study.reach, &places, &weigh)
                .unwrap();
        for _ in 0..3 {
            let total = study.total(&cover);
            assert_near(plan.total(), total, total);
            let gains = plan.gains().unwrap();
            let local =
                Vec::from_iter((0..sites.len()).filter_map(|site| Some((site, gains[site]?))));
            for &(site, gain) in &local {
                let after = study.total(&study.painted(&cover, &sites[site], class));
                assert_near(gain, after - total, after);
                local_gains.fetch_add(usize::from(gain > 0.0), Relaxed);
            }
            let Some(&(site, _)) = case.0.choice(&local) else { break };
            assert!(plan.take(site).unwrap() && !plan.take(site).unwrap());
            cover = study.painted(&cover, &sites[site], class);
        }
    });
    assert!(local_gains.into_inner() > 1000, "few gains were found without a rerun");
}

#[test]
fn a_closure_gives_the_same_with_and_without_its_table() {
    check(200, |case| {
        let mut nodes = case.0.usize(1..12);
        let link = |case: &mut Case, nodes: usize| {
            (case.0.usize(..nodes), case.0.usize(..nodes), case.pick(&[0.0, 0.5, 1.0, 3.0, 7.5]))
        };
        let weights = |case: &mut Case, nodes| {
            Vec::from_iter((0..nodes).map(|_| case.pick(&[0.0, 1.0, 2.5, 40.0])))
        };
        let links =
            Vec::from_iter((0..nodes).map(|_| link(case, nodes)).filter(|link| link.0 != link.1));
        let graph =
            CoreGraph::new(weights(case, nodes), links, Dispersal::new(2.0, 0.5).unwrap()).unwrap();
        let [mut tabled, mut plain] =
            [true, false].map(|has| Closure::tabulating(&graph, has, &Watch::new()).unwrap());
        for _ in 0..4 {
            let added = case.0.usize(..3);
            let node = |at: usize| at.checked_sub(nodes).map_or(Node::Old(at), Node::New);
            let links = (0..5).map(|_| link(case, nodes + added)).filter(|link| link.0 != link.1);
            let links = links.map(|(a, b, distance)| (node(a), node(b), distance)).collect();
            let whole = Insertion { links, weights: weights(case, added) };
            let mut pruned = whole.clone();
            tabled.prune(&mut pruned);
            assert_near(tabled.gain(&pruned).unwrap(), plain.gain(&whole).unwrap(), 1e3);
            tabled.insert(&pruned).unwrap();
            plain.insert(&whole).unwrap();
            nodes += added;
        }
    });
}

#[test]
fn the_parts_of_cores_are_those_that_walking_joins() {
    check(150, |case| {
        let model = case.model(2100, 600);
        let cores = model.terrain().cores(&case.habitat(&model, 8, 12)).unwrap();
        let least = case.pick(&[0, 2, 5]);
        let mut expected = Vec::new();
        for (number, cells) in sets_of(&cores, &model) {
            let large = parts(&model, &cells.into_iter().collect())
                .into_iter()
                .filter(|part| part.len() >= least);
            expected.extend(large.map(|part| (number as u32, part)));
        }
        let (found, wholes) = cores.parts(least as u64).unwrap();
        assert!(found.numbers().iter().copied().eq(1..=expected.len() as u32));
        let found = sets_of(&found, &model).into_iter().map(|set| set.1);
        assert_eq!(Vec::from_iter(wholes.into_iter().zip(found)), expected);
    });
}
