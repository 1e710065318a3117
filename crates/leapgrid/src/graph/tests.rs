//! The contraction hierarchy, held to the Floyd-Warshall algorithm on random graphs.

use std::fmt::Debug;

use super::weight::Weight;
use super::{Budget, Hierarchy, UpwardSearch};
use crate::tests::cases::{Case, check};
use crate::{Error, Watch};

const UNLIMITED: Budget =
    Budget { witness_expansions: usize::MAX, hub_ratio: usize::MAX, work: u64::MAX };

/// The weight of the shortest edge between each two nodes, and then of the shortest path.
fn edges_and_distances<W: Weight>(nodes: usize, edges: &[(u32, u32, W)]) -> [Vec<Vec<W>>; 2] {
    let shorten = |known: &mut W, other: W| *known = if other < *known { other } else { *known };
    let mut direct = vec![vec![W::INFINITE; nodes]; nodes];
    for &(from, to, weight) in edges {
        shorten(&mut direct[from as usize][to as usize], weight);
        shorten(&mut direct[to as usize][from as usize], weight);
    }
    let mut distances = direct.clone();
    (0..nodes).for_each(|node| distances[node][node] = W::ZERO);
    for middle in 0..nodes {
        for (from, to) in (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)) {
            let through = distances[from][middle] + distances[middle][to];
            shorten(&mut distances[from][to], through);
        }
    }
    [direct, distances]
}

/// Nodes lie on a line, whose distances are the estimate. Small weights give many ties and zeros.
fn check_random_graph<W: Weight + Debug + Default>(case: &mut Case, weight: impl Fn(u32) -> W) {
    let nodes = case.0.usize(1..40);
    let (line, excess) = (case.pick(&[0, 3, 50]), case.pick(&[0, 2, 50]));
    let places: Vec<_> = (0..nodes).map(|_| case.0.u32(..=line)).collect();
    let apart = |from: u32, to: u32| places[from as usize].abs_diff(places[to as usize]);
    let edges: Vec<_> = (0..case.0.usize(..5 * nodes))
        .map(|_| {
            let [from, to] = [(); 2].map(|()| case.0.u32(..nodes as u32));
            (from, to, weight(apart(from, to) + case.0.u32(..=excess)))
        })
        .collect();
    let estimate = |from, to| weight(apart(from, to));
    let budget = Budget {
        witness_expansions: case.pick(&[0, 2, 1000]),
        hub_ratio: case.pick(&[0, 1, 2, usize::MAX]),
        ..UNLIMITED
    };
    let hierarchy = Hierarchy::build(nodes, edges.clone(), estimate, budget, &Watch::new());
    let hierarchy = hierarchy.unwrap().unwrap();
    let ranks = hierarchy.ranks().unwrap();
    assert!((0..nodes as u32).all(|rank| hierarchy.upward(rank).all(|(head, _)| head > rank)));

    let [direct, distances] = edges_and_distances(nodes, &edges);
    let mut search = UpwardSearch::default();
    let mut legs = Vec::new();
    for (from, to) in (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)) {
        let ends = [from, to].map(|node| [(ranks[node], W::ZERO)]);
        let to_end =
            |side: usize, rank| estimate(hierarchy.order()[rank as usize], [to, from][side] as u32);
        let found = search.distance(&hierarchy, [&ends[0], &ends[1]], to_end).unwrap();
        assert_eq!(found.unwrap_or(W::INFINITE), distances[from][to], "{from} to {to}");
        if let Some(distance) = found {
            let mut path = vec![hierarchy.order()[search.legs(&mut legs).unwrap() as usize]];
            while let Some(leg) = legs.pop() {
                match hierarchy.split(leg) {
                    Some([first, second]) => legs.extend([second, first]),
                    None => path.push(hierarchy.order()[leg.end as usize]),
                }
            }
            assert_eq!([path[0], path[path.len() - 1]], [from as u32, to as u32]);
            let steps = path.windows(2).map(|step| direct[step[0] as usize][step[1] as usize]);
            assert_eq!(steps.fold(W::ZERO, |sum, step| sum + step), distance, "{path:?}");
        }
    }
}

#[test]
fn a_hierarchy_keeps_every_distance_and_unpacks_every_path() {
    check(100, |case| {
        check_random_graph(case, |weight| weight);
        check_random_graph(case, |weight| u64::from(weight) << 32);
        check_random_graph(case, |weight| f64::from(weight) / 4.0);
    });
}

#[test]
fn a_build_ends_when_it_is_over_budget_or_cancelled() {
    let build = |work, watch: &Watch| {
        let ring = (0..100).map(|node| (node, (node + 1) % 100, 1_u32));
        let built = Hierarchy::build(100, ring, |_, _| 0, Budget { work, ..UNLIMITED }, watch);
        built.map(|hierarchy| hierarchy.is_some())
    };
    assert_eq!(build(100_000, &Watch::new()), Ok(true));
    assert_eq!(build(100, &Watch::new()), Ok(false));
    assert_eq!(build(100_000, &Watch::polling(|| true)), Err(Error::Cancelled));
}

#[test]
fn the_work_round_a_hub_does_not_grow_with_the_square_of_its_edges() {
    let build = |hub_ratio| {
        let rim = (0..2000).map(|node| (node, (node + 1) % 2000, 3_u32));
        let wheel = rim.chain((0..2000).map(|node| (node, 2000, 1 + node % 7)));
        let budget = Budget { hub_ratio, work: 500 * 2000, ..UNLIMITED };
        Hierarchy::build(2001, wheel, |_, _| 0, budget, &Watch::new()).unwrap().is_some()
    };
    assert!(build(16) && !build(usize::MAX));
}
