//! The mosaic of corridors between adjacent habitat cores: for each cell, its least detour over all
//! pairs.
//!
//! Two cores are adjacent if their Voronoi zones are one move apart. It takes one allocation, and
//! then one corridor for each pair, in parallel.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::cores::{Cores, NumberedSets};
use super::index::{PATCH_RANGE, Patches};
use crate::costs::Costs;
use crate::geometry::{Reach, check_length};
use crate::grid::{Mask, Place};
use crate::moves::{Allocation, Corridor};
use crate::terrain::Terrain;
use crate::{Result, memory, parallel};

impl Cores {
    /// Each cell's least detour over the routes between adjacent cores, as far as `slack`, and how
    /// many pairs are adjacent. It is in moves, or in cost if there are `costs`. `None` if no route
    /// joins any two cores. The corridor's `best` is the best route of any pair.
    ///
    /// Two cores are adjacent if one move joins their allocation zones.
    ///
    /// # Complexity
    ///
    /// One allocation, and a corridor for each pair, on the threads of rayon's current pool.
    pub fn corridor(
        &self,
        reach: Reach,
        costs: Option<&Costs>,
        slack: f64,
    ) -> Result<Option<(Corridor, usize)>> {
        self.corridor_within(reach, costs, slack, None)
    }

    /// As [`corridor`](Self::corridor), without the pairs whose best route costs more than `limit`,
    /// or without costs has more moves.
    pub fn corridor_within(
        &self,
        reach: Reach,
        costs: Option<&Costs>,
        slack: f64,
        limit: Option<f64>,
    ) -> Result<Option<(Corridor, usize)>> {
        let limit = check_length("the greatest cost", limit.unwrap_or(f64::INFINITY))?;
        let slack = check_length("the slack", slack)?;
        let places = self.places()?;
        let Some(costs) = costs else {
            let search = self.terrain.search(reach);
            let pairs = self.adjacent(&search.allocation(&places, None)?, reach)?;
            return self.least_detours(&places, &pairs, limit, &|from, to| {
                search.corridor(from, to, slack)
            });
        };
        let search = self.terrain.cost_search(costs, reach)?;
        let pairs = self.adjacent(&search.allocation(&places, None)?, reach)?;
        self.least_detours(&places, &pairs, limit, &|from, to| search.corridor(from, to, slack))
    }

    /// The numbers of each two adjacent cores, the lower first, in order.
    ///
    /// With costs and the reach of their moves, they are adjacent as for a [`corridor`](Self::corridor).
    /// Without, as for straight links, a core's zone is all that is nearest to it by 8-neighbour
    /// walking over ground and gap alike.
    pub fn adjacent_pairs(&self, costs: Option<(&Costs, Reach)>) -> Result<Vec<[usize; 2]>> {
        let Some((costs, reach)) = costs else {
            let walls = self.terrain.walls().map(Mask::try_clone).transpose()?;
            let mut open = self.clone();
            open.terrain = Terrain::new(self.terrain.ground().map(|_| u64::MAX)?, walls)?
                .watched(self.terrain.watch());
            return open
                .adjacent_pairs(Some((&Costs::uniform(1.0)?, Reach::euclidean(PATCH_RANGE)?)));
        };
        let zones = self.terrain.cost_search(costs, reach)?.allocation(&self.places()?, None)?;
        let mut pairs = self.adjacent(&zones, reach)?;
        for pair in &mut pairs {
            *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])]
                .map(|core| self.numbers()[core] as usize);
        }
        Ok(pairs)
    }

    /// The positions of each pair of adjacent cores. The smaller core is first, since a search from
    /// it costs less.
    fn adjacent(&self, zones: &Allocation, reach: Reach) -> Result<Vec<[usize; 2]>> {
        let zones = zones.tiles(self.terrain.watch())?;
        let zones = NumberedSets::of_labels(zones, |label, _| Some(label as u32 - 1))?;
        let zones = Patches { metric: reach.metric(), ..zones.patches(&self.terrain, false)? };
        memory::collect(zones.gaps(reach.range())?.into_iter().map(|link| {
            let (a, b) = (link.patch_a(), link.patch_b());
            if self.sets.tiles(b).len() < self.sets.tiles(a).len() { [b, a] } else { [a, b] }
        }))
    }

    fn least_detours(
        &self,
        places: &[Place],
        pairs: &[[usize; 2]],
        limit: f64,
        between: &(dyn Fn(&Place, &Place) -> Result<Option<Corridor>> + Sync),
    ) -> Result<Option<(Corridor, usize)>> {
        let watch = self.terrain.watch();
        watch.stage(pairs.len() as u64);
        let all = Mutex::new((f64::INFINITY, 0, HashMap::<usize, [f64; 64]>::new()));
        parallel::for_each_index(pairs.len(), &|at| {
            let [from, to] = pairs[at];
            let corridor = between(&places[from], &places[to])?;
            let Some(corridor) = corridor.filter(|found| found.best() <= limit) else {
                return watch.count(1);
            };
            let kept = memory::collect(corridor.kept())?;
            let (best, links, tiles) = &mut *all.lock().unwrap_or_else(PoisonError::into_inner);
            *links += 1;
            *best = best.min(corridor.best());
            for (index, detours) in kept {
                memory::reserve_entry(tiles)?;
                let least = tiles.entry(index).or_insert(detours);
                least.iter_mut().zip(detours).for_each(|(least, own)| *least = least.min(own));
            }
            watch.count(1)
        })?;
        let (best, links, tiles) = all.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut corridor = Corridor::new(self.terrain.ground(), best)?;
        tiles.iter().try_for_each(|(&index, detours)| corridor.keep(index, detours))?;
        Ok(best.is_finite().then_some((corridor, links)))
    }
}
