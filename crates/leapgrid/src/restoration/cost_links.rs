//! The least-cost links that sites add or make cheaper.
//!
//! A site's *probes* are its new pieces of core, and the cells within a move of one whose cost it
//! changes. A route that the site improves reaches a probe by old moves, and leaves the last one by
//! old moves. So one field from each core, on the land as it is, gives those two parts for every
//! site at once, and a short search on the restored site gives the part between them.

use std::sync::{Mutex, PoisonError};

use super::closure::{Closure, Node};
use super::effect::Effect;
use super::growth::Growth;
use super::land::Land;
use crate::costs::{CostSearch, Costs};
use crate::geometry::{Reach, Stencil};
use crate::grid::{Cell, Rect};
use crate::patches::{Cores, Dispersal};
use crate::{Result, memory, parallel};

const INF: f64 = f64::INFINITY;

/// A core or a new piece, and its least cost to each probe of a site without the site's help.
type Arrival = (Node, Vec<f64>);

pub(super) struct CostLinks<'a> {
    pub now: &'a Land,
    pub costs: &'a Costs,
    pub restored: &'a Land,
    pub cores: &'a Cores,
    pub closure: &'a Closure,
    /// That of a route's moves.
    pub reach: Reach,
}

impl CostLinks<'_> {
    pub fn add_to(&self, effects: &mut [&mut Effect]) -> Result<()> {
        let mut probes = Vec::new();
        for effect in effects.iter() {
            memory::push(&mut probes, self.probes(&effect.growth)?)?;
        }
        let arrivals = self.arrivals(&probes)?;
        let watch = self.now.terrain.watch();
        parallel::for_each(effects, |site, effect| {
            let cores =
                std::mem::take(&mut *arrivals[site].lock().unwrap_or_else(PoisonError::into_inner));
            self.add_links(effect, &probes[site], self.undominated(cores))?;
            watch.check()
        })
    }

    /// In reading order.
    fn probes(&self, growth: &Growth) -> Result<Vec<Cell>> {
        let radius = Stencil::of(self.reach, self.now.terrain.ground()).radius();
        let mut probes =
            memory::collect(growth.pieces.iter().flat_map(|piece| &piece.cells).copied())?;
        for &cell in growth.changed.iter().filter(|&&cell| !self.now.moves_as(self.restored, cell))
        {
            for near in self.now.around(Rect::at(cell.row, cell.col), radius).cells() {
                let is_ground = self.now.terrain.ground().contains(near)
                    || growth.changed.binary_search(&near).is_ok()
                        && self.restored.terrain.ground().contains(near);
                if is_ground {
                    memory::push(&mut probes, near)?;
                }
            }
        }
        probes.sort_unstable();
        probes.dedup();
        memory::copy(&probes)
    }

    /// For each site, the cores that are in range of some of its `probes`.
    fn arrivals(&self, probes: &[Vec<Cell>]) -> Result<Vec<Mutex<Vec<Arrival>>>> {
        let search = self.now.terrain.cost_search(self.costs, self.reach)?;
        let places = self.cores.places()?;
        let arrivals = memory::collect(probes.iter().map(|_| Mutex::new(Vec::new())))?;
        parallel::for_each_index(places.len(), &|core| {
            let starts = places[core].iter().map(|cell| (cell, 0.0));
            let field =
                search.field_in_partitions(starts, self.closure.dispersal().range(), Some(1))?;
            for (probes, arrivals) in probes.iter().zip(&arrivals) {
                if probes.iter().any(|&probe| field.cost(probe).is_some()) {
                    let costs = probes.iter().map(|&probe| field.cost(probe).unwrap_or(INF));
                    let arrival = (Node::Old(core), memory::collect(costs)?);
                    memory::push(
                        &mut arrivals.lock().unwrap_or_else(PoisonError::into_inner),
                        arrival,
                    )?;
                }
            }
            Ok(())
        })?;
        Ok(arrivals)
    }

    /// Drops each core that reaches every probe at least as well by way of nearer cores.
    fn undominated(&self, mut cores: Vec<Arrival>) -> Vec<Arrival> {
        let dispersal = self.closure.dispersal();
        let nearest = |arrival: &Arrival| arrival.1.iter().copied().fold(INF, f64::min).to_bits();
        cores.sort_by_cached_key(|arrival| (nearest(arrival), arrival.0));
        let mut kept = Vec::<Arrival>::new();
        for (core, costs) in cores {
            let to_kept = Vec::from_iter(kept.iter().map(|other| match (core, other.0) {
                (Node::Old(a), Node::Old(b)) => distance_at(dispersal, self.closure.at_least(a, b)),
                _ => INF,
            }));
            let by_kept = |probe: usize| {
                kept.iter()
                    .zip(&to_kept)
                    .map(|(other, first)| first + other.1[probe])
                    .fold(INF, f64::min)
            };
            if costs.iter().enumerate().any(|(probe, &cost)| cost < by_kept(probe)) {
                kept.push((core, costs));
            }
        }
        kept
    }

    fn add_links(
        &self,
        effect: &mut Effect,
        probes: &[Cell],
        mut ends: Vec<Arrival>,
    ) -> Result<()> {
        for (nth, piece) in effect.growth.pieces.iter().enumerate() {
            let mut costs = memory::collect(probes.iter().map(|_| INF))?;
            piece
                .cells
                .iter()
                .for_each(|cell| costs[probes.partition_point(|probe| probe < cell)] = 0.0);
            memory::push(&mut ends, (Node::New(nth), costs))?;
        }
        if ends.len() < 2 {
            return Ok(());
        }
        let (terrain, costs) = self.now.surface_with(self.restored, &effect.growth.changed)?;
        let search = terrain.cost_search(costs.as_ref().unwrap_or(self.costs), self.reach)?;
        for (nth, (from, before)) in ends[..ends.len() - 1].iter().enumerate() {
            let after = self.costs_to_probes(&search, probes, before)?;
            for (to, onward) in &ends[nth + 1..] {
                let cost = after.iter().zip(onward).map(|(a, b)| a + b).fold(INF, f64::min);
                if cost < INF && cost <= self.closure.dispersal().range() {
                    memory::push(&mut effect.insertion.links, (*from, *to, cost))?;
                }
            }
        }
        Ok(())
    }

    /// The least cost to each probe, from starts at the probes that already cost `before`. The
    /// search goes further in steps, until it has reached them all.
    fn costs_to_probes(
        &self,
        search: &CostSearch,
        probes: &[Cell],
        before: &[f64],
    ) -> Result<Vec<f64>> {
        let dispersal = self.closure.dispersal();
        let starts =
            probes.iter().copied().zip(before.iter().copied()).filter(|start| start.1 < INF);
        let dearest = starts.clone().map(|start| start.1).fold(0.0, f64::max);
        let mut after = Vec::new();
        for further in [0.0, 0.25, 2.0, INF] {
            let limit = dispersal.range().min(dearest + further * dispersal.distance());
            let field = search.field_in_partitions(starts.clone(), limit, Some(1))?;
            after = memory::collect(probes.iter().map(|&probe| field.cost(probe).unwrap_or(INF)))?;
            if limit == dispersal.range() || !after.contains(&INF) {
                break;
            }
        }
        Ok(after)
    }
}

/// The distance that is crossed with this probability.
fn distance_at(dispersal: Dispersal, probability: f64) -> f64 {
    dispersal.distance() * probability.ln() / dispersal.probability_at(dispersal.distance()).ln()
}
