//! The indices, and importance as "remove it and solve again".

use std::thread;

use super::cases::{Case, check};
use super::naive::Model;
use crate::patches::CONTRACTION_BUDGET;
use crate::{
    CoreGraph, Cores, Costs, Detail, Dispersal, Error, Habitat, Kind, Link, Metric, Ranks, Reach,
    Watch,
};

#[derive(Clone)]
struct ModelGraph {
    areas: Vec<f64>,
    links: Vec<(usize, usize, f64)>,
    dispersal: f64,
    probability: f64,
    range: f64,
}

impl ModelGraph {
    /// The best of `join` over all paths between each two nodes, by Floyd and Warshall.
    fn all_pairs(
        &self,
        [own, none]: [f64; 2],
        link: impl Fn(f64) -> f64,
        join: fn(f64, f64, f64) -> f64,
    ) -> Vec<Vec<f64>> {
        let nodes = self.areas.len();
        let mut best = vec![vec![none; nodes]; nodes];
        (0..nodes).for_each(|node| best[node][node] = own);
        for &(a, b, distance) in self.links.iter().filter(|link| link.2 <= self.range) {
            best[a][b] = join(best[a][b], link(distance), own);
            best[b][a] = best[a][b];
        }
        for via in 0..nodes {
            for (a, b) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
                best[a][b] = join(best[a][b], best[a][via], best[via][b]);
            }
        }
        best
    }

    fn chances(&self) -> Vec<Vec<f64>> {
        let chance = |distance: f64| self.probability.powf(distance / self.dispersal);
        self.all_pairs([1.0, 0.0], chance, |known, a, b| known.max(a * b))
    }

    fn weighted(&self, pairs: &[Vec<f64>], weight: fn(f64) -> f64) -> f64 {
        let from = |(a, row): (&f64, &Vec<f64>)| {
            self.areas.iter().zip(row).map(|(b, &pair)| a * b * weight(pair)).sum::<f64>()
        };
        self.areas.iter().zip(pairs).map(from).sum()
    }

    fn pc(&self) -> f64 {
        self.weighted(&self.chances(), |chance| chance)
    }

    fn iic(&self) -> f64 {
        let step = |distance| if distance <= self.dispersal { 1.0 } else { f64::INFINITY };
        let steps = self.all_pairs([0.0, f64::INFINITY], step, |known, a, b| known.min(a + b));
        self.weighted(&steps, |steps| 1.0 / (1.0 + steps))
    }

    fn without(&self, node: usize) -> Self {
        let mut graph = self.clone();
        graph.areas[node] = 0.0;
        graph.links.retain(|link| link.0 != node && link.1 != node);
        graph
    }
}

fn index(cores: &Cores, number: usize) -> usize {
    cores.numbers().iter().position(|&own| own as usize == number).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{found}, not {expected}");
}

impl Case {
    /// Up to about `most` cores, whose links may tie, be 0 long, or be those of least cost.
    fn linked_cores(&mut self, most: usize) -> (Model, Cores, Vec<Link>, Reach) {
        let way = self.0.u8(..4);
        let range = self.pick(&[2.0, 4.0, 9.0, 20.0, 100.0]);
        let side = self.pick(&[2, 4, 8]) * most.isqrt();
        let mut model = self.landscape(side, 1.0);
        let mut habitat = self.habitat(&model, most, 4);
        if way == 0 {
            let kind = |row: usize, col: usize| {
                if row % 3 + col % 3 == 0 { Kind::Ground } else { Kind::Gap }
            };
            let side = 3 * most.isqrt();
            model.kinds =
                (0..side).map(|row| (0..side).map(|col| kind(row, col)).collect()).collect();
            habitat = Habitat::all_ground();
        }
        let terrain = model.terrain();
        let reach = Reach::new(range, Metric::Edge).unwrap();
        let cores = terrain.cores(&habitat).unwrap();
        let links = if way == 1 {
            let classes = model.cells().map(|_| self.0.u8(..3)).collect();
            let costs =
                Costs::from_classes(terrain.rows(), terrain.cols(), classes, &[0.0, 1.0, 5.0]);
            let search = terrain.cost_search(&costs.unwrap(), Reach::euclidean(2.0).unwrap());
            cores.cost_links(&search.unwrap(), Some(range))
        } else {
            cores.patches().unwrap().edge_to_edge().gaps(range)
        };
        (model, cores, links.unwrap(), reach)
    }

    fn graph(&mut self, cores: &Cores, links: &[Link]) -> (ModelGraph, Dispersal) {
        let distance = self.pick(&[0.5, 2.0, 3.0, 10.0]);
        let probability = self.pick(&[0.5, 0.5, 0.05, 0.9]);
        let mut dispersal = Dispersal::new(distance, probability).unwrap();
        assert_near(probability.powf(dispersal.range() / distance), 0.001);
        if self.0.u8(..3) == 0 {
            dispersal = dispersal.within(self.pick(&[2.0, 6.0, f64::INFINITY])).unwrap();
        }
        let ends = |link: &Link| {
            (index(cores, link.patch_a()), index(cores, link.patch_b()), link.distance())
        };
        let areas = cores.regions().iter().map(|core| core.cells() as f64).collect();
        let links = links.iter().map(ends).collect();
        let range = dispersal.range();
        (ModelGraph { areas, links, dispersal: distance, probability, range }, dispersal)
    }
}

impl Case {
    /// A graph that no map need give. It has loops, parallel links, ties, links of length 0 and
    /// weights of 0, and may be in pieces. Most links join nodes of nearby numbers, so that paths
    /// are long.
    fn any_graph(&mut self, nodes: usize) -> (ModelGraph, CoreGraph) {
        let weights: &[f64] =
            self.pick(&[&[1.0, 2.0, 7.5][..], &[0.0, 0.0, 3.0], &[0.0, 1e-6, 1e6]]);
        let areas: Vec<_> = (0..nodes).map(|_| self.pick(weights)).collect();
        let spread = self.pick(&[2, 5, 12, nodes]);
        let links = self.any_links(nodes, |case, from| (from + case.0.usize(..=spread)) % nodes);
        let range = self.pick(&[2.0, 5.0, f64::INFINITY]);
        let model = ModelGraph { areas, links, dispersal: 2.0, probability: 0.5, range };
        let dispersal = Dispersal::new(2.0, 0.5).unwrap().within(range).unwrap();
        let graph = CoreGraph::new(model.areas.clone(), model.links.clone(), dispersal).unwrap();
        (model, graph)
    }

    /// Links from positions below `count`, each to where `other_end` says.
    fn any_links(
        &mut self,
        count: usize,
        other_end: impl Fn(&mut Self, usize) -> usize,
    ) -> Vec<(usize, usize, f64)> {
        let lengths: &[f64] = self.pick(&[
            &[0.0][..],
            &[0.0, 0.0, 1.0, 2.0],
            &[0.1, 0.2, 0.3, 0.7],
            &[0.0, 1e-18, 0.5, 3.0, 900.0, f64::MAX, f64::INFINITY],
        ]);
        let jitter = self.pick(&[0.0, 0.0, 1.0]);
        (0..count * self.pick(&[1, 2, 3, 8]))
            .map(|_| {
                let from = self.0.usize(..count);
                (from, other_end(self, from), self.pick(lengths) + jitter * self.0.f64())
            })
            .collect()
    }
}

/// Holds the totals and every flux to the model, and the importance of the cores in `removed`.
fn assert_ranks(ranks: &Ranks, graph: &ModelGraph, removed: impl Iterator<Item = usize>) {
    let pc = graph.pc();
    let iic = graph.iic();
    assert_near(ranks.pc(10) * 100.0, pc);
    assert_near(ranks.iic(10) * 100.0, iic);
    assert_near(ranks.equivalent_area(), pc.sqrt());
    assert_eq!(ranks.cores().len(), graph.areas.len());
    for ((node, core), chances) in ranks.cores().iter().enumerate().zip(graph.chances()) {
        let area = graph.areas[node];
        let others = graph.areas.iter().zip(chances).enumerate().filter(|&(to, _)| to != node);
        let reached: f64 = others.map(|(_, (area, chance))| area * chance).sum();
        assert_near(core.dpc_intra(), percent(area * area, pc));
        assert_near(core.dpc_flux(), percent(2.0 * area * reached, pc));
    }
    for node in removed {
        let rest = graph.without(node);
        assert_near(ranks.cores()[node].dpc(), percent(pc - rest.pc(), pc));
        assert_near(ranks.cores()[node].diic(), percent(iic - rest.iic(), iic));
    }
}

fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { 100.0 * part / whole } else { 0.0 }
}

#[test]
fn indices_and_each_cores_importance_match() {
    let runs = std::cell::Cell::new(0);
    let connectors = std::cell::Cell::new(0);
    check(150, |case| {
        runs.set(runs.get() + 1);
        let most = case.pick(&[1, 4, 12, 25]);
        let (_, cores, links, _) = case.linked_cores(most);
        let (graph, dispersal) = case.graph(&cores, &links);
        let ranks = cores.rank(&links, dispersal).unwrap();
        assert_ranks(&ranks, &graph, 0..cores.count());
        let found = ranks.cores().iter().filter(|core| core.dpc_connector() > 0.1);
        connectors.set(connectors.get() + found.count());
        ranks
    });
    assert!(4 * connectors.get() > runs.get(), "too few cases have a connector");
}

#[test]
fn any_graph_ranks_as_the_model_at_each_detail_with_a_hierarchy_or_without() {
    check(120, |case| {
        let nodes = case.pick(&[1, 2, 5, 9, 20, 31, 32, 33, 70, 140]);
        CONTRACTION_BUDGET.set(Some(case.pick(&[0, u64::MAX, u64::MAX])));
        let (model, graph) = case.any_graph(nodes);
        let ranks = graph.rank(Detail::Removals).unwrap();
        // The model is slow, so it removes only the best connectors of a large graph, and a few more.
        let mut removed = Vec::from_iter(0..nodes);
        let connector = |&node: &usize| ranks.cores()[node].dpc_connector();
        removed.sort_by(|a, b| connector(b).total_cmp(&connector(a)));
        case.0.shuffle(&mut removed[nodes.min(2)..]);
        removed.truncate(if nodes > 33 { 4 } else { nodes });
        assert_ranks(&ranks, &model, removed.into_iter());

        let [totals, flux] = [Detail::Totals, Detail::Flux].map(|less| graph.rank(less).unwrap());
        for less in [&totals, &flux] {
            assert_eq!((less.pc(1), less.iic(1)), (ranks.pc(1), ranks.iic(1)));
            assert!(less.cores().is_empty());
        }
        assert!(totals.dpc_intra().is_empty() && totals.dpc_flux().is_empty());
        assert!(ranks.cores().iter().map(|core| core.dpc_intra()).eq(flux.dpc_intra().to_vec()));
        assert!(ranks.cores().iter().map(|core| core.dpc_flux()).eq(flux.dpc_flux().to_vec()));
        assert_eq!(graph.equivalent_area(), Ok(ranks.equivalent_area()));

        let areas = Vec::from_iter(model.areas.iter().rev().copied());
        let reweighted = graph.weighted(areas.clone()).unwrap().equivalent_area().unwrap();
        assert_near(reweighted, ModelGraph { areas, ..model }.pc().sqrt());
        CONTRACTION_BUDGET.set(None);
        ranks
    });
}

#[test]
fn links_and_candidates_of_any_graph_matter_as_in_the_model() {
    check(150, |case| {
        let nodes = case.pick(&[1, 2, 5, 9, 14, 40, 70]);
        let (model, graph) = case.any_graph(nodes);
        let pc = model.pc();
        let importance = graph.link_importance().unwrap();
        assert_eq!(importance.len(), model.links.len());
        let every = if nodes > 14 { importance.len() / 10 } else { 1 };
        for (link, &lost) in importance.iter().enumerate().step_by(every) {
            let mut rest = model.clone();
            rest.links.remove(link);
            assert_near(lost, percent(pc - rest.pc(), pc));
        }

        let weights = [0.0, 1.0, 1e3];
        let theirs = case.any_links(weights.len(), |case, _| case.0.usize(..nodes));
        let gains = graph.gains(&weights, theirs.clone()).unwrap();
        assert_eq!(gains.len(), weights.len());
        for (candidate, &gain) in gains.iter().enumerate() {
            let mut more = model.clone();
            more.areas.push(weights[candidate]);
            let own = theirs.iter().filter(|link| link.0 == candidate);
            more.links.extend(own.map(|&(_, to, distance)| (nodes, to, distance)));
            assert_near(gain, percent(more.pc() - pc, pc));
        }
        (importance, gains)
    });
}

#[test]
fn the_unit_of_the_weights_changes_no_percentage() {
    check(20, |case| {
        let (model, graph) = case.any_graph(40);
        let ranks = graph.rank(Detail::Removals).unwrap();
        for unit in [1e-200, 1e-9, 1e12, 1e200] {
            let weights = model.areas.iter().map(|area| area * unit).collect();
            let scaled = graph.weighted(weights).unwrap().rank(Detail::Removals).unwrap();
            assert_near(scaled.equivalent_area() / unit, ranks.equivalent_area());
            for (core, expected) in scaled.cores().iter().zip(ranks.cores()) {
                assert_near(core.dpc(), expected.dpc());
                assert_near(core.diic(), expected.diic());
            }
        }
    });
}

fn graph_of(nodes: usize, links: impl Iterator<Item = (usize, usize, f64)>) -> CoreGraph {
    CoreGraph::new(vec![1.0; nodes], links, Dispersal::new(1.0, 0.5).unwrap()).unwrap()
}

fn chain(nodes: usize, distance: f64) -> CoreGraph {
    graph_of(nodes, (1..nodes).map(|node| (node - 1, node, distance)))
}

#[test]
fn a_chain_whose_ends_are_too_far_apart_for_a_float_is_a_geometric_series() {
    let ranks = chain(200, 9.0).rank(Detail::Removals).unwrap();
    let one_side = 1.0 / 511.0;
    let pc = ranks.pc(1);
    assert_near(pc, 200.0 + 2.0 * one_side * (200.0 - 512.0 / 511.0));
    assert_near(ranks.cores()[100].dpc_flux(), percent(4.0 * one_side, pc));
    assert_near(ranks.cores()[100].dpc_connector(), percent(2.0 * one_side * one_side, pc));
}

#[test]
fn a_core_without_links_has_no_flux_at_all() {
    for budget in [0, u64::MAX] {
        CONTRACTION_BUDGET.set(Some(budget));
        let graph = graph_of(5, [(0, 1, 1.0), (1, 3, 1.0), (3, 4, 1.0)].into_iter());
        assert_eq!(graph.rank(Detail::Flux).unwrap().dpc_flux()[2], 0.0);
    }
    CONTRACTION_BUDGET.set(None);
}

#[test]
fn a_way_round_of_equal_length_loses_and_gains_nothing_at_all() {
    // The middle three touch, so each link among them has a way round of two links of length 0.
    let links = [(0, 1, 0.7), (1, 2, 0.0), (2, 3, 0.0), (1, 3, 0.0), (3, 4, 0.3)];
    let graph = graph_of(5, links.into_iter());
    assert_eq!(graph.link_importance().unwrap()[1..4], [0.0; 3]);
    let square = [(0, 1, 0.0), (1, 2, 0.0), (0, 3, 0.0), (3, 4, 0.0), (4, 2, 0.0)];
    let graph = graph_of(5, square.into_iter());
    let ranks = graph.rank(Detail::Removals).unwrap();
    assert!(ranks.cores().iter().all(|core| core.dpc_connector() == 0.0));
    let row = chain(5, 0.0);
    assert_eq!(row.gains(&[0.0], [(0, 0, 0.0), (0, 4, 0.0)]), Ok(vec![0.0]));
}

#[test]
fn removals_are_expected_to_take_longer_where_paths_pass_more_cores() {
    let seconds = |graph: CoreGraph| graph.removal_seconds().unwrap();
    let star = graph_of(1000, (1..1000).map(|node| (0, node, 1.0)));
    assert!(seconds(chain(1000, 1.0)) > 20.0 * seconds(star));
    assert!(seconds(chain(2000, 1.0)) > 7.0 * seconds(chain(1000, 1.0)));
    assert_eq!(seconds(chain(0, 1.0)), 0.0);
}

#[test]
fn a_small_graph_stays_on_the_calling_thread_and_any_can_be_cancelled() {
    let caller = thread::current().id();
    let elsewhere = Watch::polling(move || thread::current().id() != caller);
    assert!(chain(100, 1.0).watched(&elsewhere).rank(Detail::Removals).is_ok());
    let large = chain(300, 1.0);
    assert_eq!(large.watched(&elsewhere).rank(Detail::Totals), Err(Error::Cancelled));
    assert_eq!(large.rank(Detail::Totals), chain(300, 1.0).rank(Detail::Totals));
}

#[test]
fn bad_weights_and_links_are_refused() {
    let dispersal = Dispersal::new(1.0, 0.5).unwrap();
    let graph = chain(2, 1.0);
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let errors = [
            CoreGraph::new(vec![1.0, bad], [], dispersal).unwrap_err(),
            graph.weighted(vec![1.0, bad]).unwrap_err(),
            graph.gains(&[1.0, bad], []).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| matches!(error, Error::BadWeight { position: 1, .. })));
    }
    let mismatch = Error::WeightsMismatch { expected: 2, found: 1 };
    assert_eq!(graph.weighted(vec![1.0]).unwrap_err(), mismatch);
    let with = |link| CoreGraph::new(vec![1.0; 2], [link], dispersal).unwrap_err();
    assert_eq!(with((0, 2, 1.0)), Error::UnknownCore { number: 2 });
    assert!(matches!(with((0, 1, -1.0)), Error::BadLength { .. }));
    assert!(matches!(with((0, 1, f64::NAN)), Error::BadLength { .. }));
    assert_eq!(graph.gains(&[1.0], [(1, 0, 1.0)]), Err(Error::UnknownCore { number: 1 }));
}

#[test]
fn each_links_importance_matches() {
    check(100, |case| {
        let most = case.pick(&[4, 9, 16]);
        let (_, cores, links, _) = case.linked_cores(most);
        let (graph, dispersal) = case.graph(&cores, &links);
        let found = cores.link_importance(&links, dispersal).unwrap();
        let pc = graph.pc();
        assert_eq!(found.len(), links.len());
        for (link, &lost) in found.iter().enumerate() {
            let mut rest = graph.clone();
            rest.links.remove(link);
            assert_near(lost, 100.0 * (1.0 - rest.pc() / pc));
        }
        found
    });
}

#[test]
fn each_candidates_gain_matches() {
    check(100, |case| {
        let (model, cores, links, reach) = case.linked_cores(16);
        let (graph, dispersal) = case.graph(&cores, &links);
        let ranks = cores.rank(&links, dispersal).unwrap();
        let groups = cores.candidates(&case.habitat(&model, 6, 3), false).unwrap();
        for group in groups.iter().filter(|_| cores.count() > 0) {
            let theirs = cores.gaps_from(group, reach).unwrap();
            let gains = cores.gains((&links, &ranks), (group, &theirs), dispersal).unwrap();
            assert_eq!(gains.len(), group.count());
            for ((&number, candidate), gain) in
                group.numbers().iter().zip(group.regions().iter()).zip(gains)
            {
                let mut more = graph.clone();
                more.areas.push(candidate.cells() as f64);
                let own = theirs.iter().filter(|link| link.patch_a() == number as usize);
                more.links.extend(
                    own.map(|link| (cores.count(), index(&cores, link.patch_b()), link.distance())),
                );
                assert_near(gain, 100.0 * (more.pc() / graph.pc() - 1.0));
            }
        }
    });
}

#[test]
fn no_digit_depends_on_the_threads() {
    let pools = [1, 2, 5]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    check(6, |case| {
        let (model, cores, links, reach) = case.linked_cores(200);
        let (_, dispersal) = case.graph(&cores, &links);
        let candidates = cores.candidates(&case.habitat(&model, 9, 3), false).unwrap().remove(0);
        let everything = || {
            let ranks = cores.rank(&links, dispersal)?;
            let theirs = cores.gaps_from(&candidates, reach)?;
            let gains = cores.gains((&links, &ranks), (&candidates, &theirs), dispersal)?;
            Ok::<_, Error>((ranks, gains, cores.link_importance(&links, dispersal)?))
        };
        let [one, two, five] = pools.each_ref().map(|pool| pool.install(everything).unwrap());
        assert!(one == two && one == five);

        let (_, graph) = case.any_graph(260);
        let afresh = || CoreGraph::new(graph.weights().to_vec(), graph.links(), graph.dispersal());
        let everything =
            || Ok::<_, Error>((afresh()?.rank(Detail::Removals)?, afresh()?.link_importance()?));
        let [one, two, five] = pools.each_ref().map(|pool| pool.install(everything).unwrap());
        assert!(one == two && one == five);
    });
}

#[test]
fn a_dispersal_out_of_bounds_and_a_strangers_link_are_refused() {
    for (distance, probability) in [
        (0.0, 0.5),
        (-1.0, 0.5),
        (f64::INFINITY, 0.5),
        (f64::NAN, 0.5),
        (1.0, 0.0),
        (1.0, 1.0),
        (1.0, f64::NAN),
    ] {
        assert!(matches!(Dispersal::new(distance, probability), Err(Error::BadDispersal { .. })));
    }
    let too_far = Dispersal::new(1e308, 0.5).unwrap_err().to_string();
    assert!(too_far.ends_with("must be small enough to compute with, not 1e308"), "{too_far}");
    let terrain = Model { kinds: vec![vec![Kind::Ground, Kind::Gap, Kind::Ground]] }.terrain();
    let links = terrain.patches().unwrap().gaps(2.0).unwrap();
    let none = terrain.cores(&Habitat::all_ground().min_core(2)).unwrap();
    let dispersal = Dispersal::new(1.0, 0.5).unwrap();
    assert!(matches!(none.rank(&links, dispersal), Err(Error::UnknownCore { number: 1, .. })));
    assert_eq!(none.rank(&[], dispersal).unwrap().pc(3), 0.0);
}
