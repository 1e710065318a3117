//! The gains of many parcels that are each planted with forest, against running the study again for
//! each.

use std::time::Instant;

use leapgrid::{Cell, Detail, Habitat, Place};
use leapgrid_io::study::{Indices, Query, Study};
use leapgrid_io::{Length, Map, PaintSpec, ReadOptions};

use crate::measure::{Table, figure, pool, race, times};
use crate::ranks::land_cover;

const PARCELS: usize = 1000;
const PICKS: usize = 10;
const FOREST: &str = "41";
const COSTS: &str = "41-43,90=1,52,71,95=3,81,82,31=10,21=20,11,22=50,23,24=200";

/// One study of Frederick's forest.
struct Terms {
    options: ReadOptions,
    dispersal: Length,
    /// How many parcels are run again, to time that and to check their gains.
    reruns: usize,
}

impl Terms {
    /// Reads the map with these cells planted, and finds only the totals.
    fn run(&self, planted: &[&Place], more: impl Fn(Query) -> Query) -> Indices {
        let forest = "value:41-43".parse().unwrap();
        let paints = planted.iter().map(|&cells| PaintSpec::new(cells, FOREST));
        let options =
            paints.fold(self.options.clone().keep_nodata(true).place(&forest), ReadOptions::paint);
        let study =
            Study::new(Map::open(land_cover("nlcd_2016_frederick_md.tif"), &options).unwrap());
        let query = Query::new()
            .core_parcels(Some(study.parcels(&forest, None).unwrap()))
            .core_edge(Some(Length::Metres(60.0)))
            .min_core(Some("5ha".parse().unwrap()))
            .dispersal(self.dispersal)
            .detail(Detail::Totals)
            .brief(true);
        study.rank(&more(query)).unwrap().indices().next().unwrap().clone()
    }
}

/// Boxes of 5 to 15 cells a side, which is 2 to 20 ha, anywhere on the map.
fn parcels() -> Vec<Place> {
    let mut random = fastrand::Rng::with_seed(20);
    let parcel = |_| {
        let [rows, cols] = [694, 725].map(|all| {
            let side = random.usize(5..=15);
            let first = random.usize(..=all - side);
            first..first + side
        });
        rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col))).collect()
    };
    (0..PARCELS).map(parcel).collect()
}

pub fn gains() -> String {
    let columns = [
        "links",
        "rerunning each, s",
        "all gains, s",
        "faster by",
        "with ten picks, s",
        "over the gains",
    ];
    let mut table = Table::new(&columns);
    let parcels = parcels();
    let habitat = Habitat::numbered((1..).zip(parcels.iter().cloned()).collect());
    let straight = Terms {
        options: ReadOptions::new().ground("41-43"),
        dispersal: Length::Metres(500.0),
        reruns: PARCELS,
    };
    let by_cost = Terms {
        options: ReadOptions::new().cost(COSTS.parse().unwrap()),
        dispersal: Length::Metres(5000.0),
        reruns: 50,
    };
    for (name, terms) in [("straight", straight), ("by cost", by_cost)] {
        let row = pool(1).install(|| {
            let plan = |picks| {
                terms.run(&[], |query| {
                    query.restore(Some(habitat.clone())).restore_as(Some(FOREST.into())).pick(picks)
                })
            };
            let mut found = None;
            let mut picked = None;
            let [gains, picks] =
                race([&mut || found = Some(plan(None)), &mut || picked = Some(plan(Some(PICKS)))]);
            let (found, picked) = found.zip(picked).unwrap();
            let check = |planted: &[&Place], dpc: f64| {
                let expected = 100.0 * (terms.run(planted, |query| query).pc() / found.pc() - 1.0);
                assert!((dpc - expected).abs() < 1e-9, "{dpc}, not {expected}");
            };

            let start = Instant::now();
            for nth in (0..PARCELS).step_by(PARCELS / terms.reruns) {
                check(&[&parcels[nth]], found.gains()[nth].dpc());
            }
            let reruns = start.elapsed().as_secs_f64() * (PARCELS / terms.reruns) as f64;
            assert_eq!(picked.picked().len(), PICKS);
            let mut planted = Vec::new();
            for pick in picked.picked() {
                planted.push(&parcels[pick.candidate() as usize - 1]);
                check(&planted, pick.dpc());
            }
            [
                name.to_owned(),
                figure(reruns),
                figure(gains / 1e3),
                times(reruns / (gains / 1e3)),
                figure(picks / 1e3),
                times(picks / gains),
            ]
        });
        table.row(&row);
    }
    table.0
}
