//! Paint, scenarios, gains and picks, held to a plain rerun on a raster whose cells were changed;
//! and weights and study areas, held to the definition of the probability of connectivity.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use leapgrid::{Cell, Place};
use leapgrid_io::files::Memory;
use leapgrid_io::study::{Answer, Fate, Query, Ranking, RuleSet, Study};
use leapgrid_io::{AreaSpec, Length, Map, PaintSpec, PlaceSpec, ReadOptions, Scenario};
use serde_json::json;

use super::drawn;

const FOREST: i32 = 1;
const FIELD: i32 = 2;
const WATER: i32 = 3;
const ROAD: i32 = 4;
const NODATA: i32 = -9;

/// A box of cells, with a quality and a price.
#[derive(Clone, Debug)]
struct Parcel {
    rows: std::ops::Range<usize>,
    cols: std::ops::Range<usize>,
    quality: f64,
    price: f64,
}

impl Parcel {
    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.rows.clone().flat_map(|row| self.cols.clone().map(move |col| Cell::new(row, col)))
    }
}

#[derive(Clone, Debug)]
struct Raster(Vec<Vec<i32>>);

impl Raster {
    fn parcel(&self, random: &mut Rng, side: usize) -> Parcel {
        let [rows, cols] = [self.0.len(), self.0[0].len()].map(|all| {
            let first = random.usize(..all);
            first..all.min(first + random.usize(1..=side))
        });
        Parcel {
            rows,
            cols,
            quality: f64::from(random.u8(..4)) / 2.0,
            price: f64::from(random.u8(1..6)),
        }
    }

    fn random(random: &mut Rng, rows: usize, cols: usize) -> Self {
        let mut raster = Self(vec![vec![FIELD; cols]; rows]);
        let strokes =
            [(FOREST, 8), (FOREST, 6), (FOREST, 2), (FIELD, 3), (WATER, 3), (ROAD, 2), (NODATA, 2)];
        for _ in 0..rows * cols / 12 {
            let (value, side) = random.choice(strokes).unwrap();
            raster = raster.painted(raster.parcel(random, side).cells(), value);
        }
        raster
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.0.len()).flat_map(|row| (0..self.0[0].len()).map(move |col| Cell::new(row, col)))
    }

    fn at(&self, cell: Cell) -> i32 {
        self.0[cell.row][cell.col]
    }

    fn painted(&self, cells: impl Iterator<Item = Cell>, value: i32) -> Self {
        let mut painted = self.clone();
        cells.for_each(|cell| painted.0[cell.row][cell.col] = value);
        painted
    }

    fn file(&self) -> String {
        let line = |row: &Vec<i32>| Vec::from_iter(row.iter().map(i32::to_string)).join(" ") + "\n";
        let (rows, cols) = (self.0.len(), self.0[0].len());
        format!(
            "ncols {cols}\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value {NODATA}\n"
        ) + &String::from_iter(self.0.iter().map(line))
    }

    fn features(&self, parcels: &[Parcel]) -> String {
        let feature = |parcel: &Parcel| {
            let [top, bottom] = [parcel.rows.start, parcel.rows.end].map(|row| self.0.len() - row);
            let [left, right] = [parcel.cols.start, parcel.cols.end];
            let ring =
                json!([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]);
            let properties = json!({"q": parcel.quality, "price": parcel.price});
            json!({"type": "Feature", "properties": properties, "geometry": {"type": "Polygon", "coordinates": [ring]}})
        };
        json!({"type": "FeatureCollection", "features": Vec::from_iter(parcels.iter().map(feature))}).to_string()
    }
}

/// A raster with all the terms of a study of it.
struct Case {
    random: Rng,
    raster: Raster,
    files: Arc<Memory>,
    options: ReadOptions,
    cores: Option<PlaceSpec>,
    guard: Option<PlaceSpec>,
    rules: RuleSet,
    query: Query,
}

fn place(text: &str) -> PlaceSpec {
    text.parse().unwrap()
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (rows, cols) = random.choice([(10, 14), (20, 22), (8, 70)]).unwrap();
        let raster = Raster::random(&mut random, rows, cols);
        let files = Arc::new(Memory::new());
        files.insert("zone.geojson", raster.features(&[raster.parcel(&mut random, 30)]));
        files.insert(
            "quality.asc",
            raster.painted(raster.cells().filter(|&cell| raster.at(cell) < 0), 0).file(),
        );

        let mut options = ReadOptions::new().in_files(files.clone()).keep_nodata(true);
        let mut cores = Some(place("value:1"));
        let costs: &[&str] = match random.u8(..6) {
            0 | 1 => &[],
            2 => &["1=1,2=3,4=25"],
            3 => &["values"],
            4 => &["file:zone.geojson=7", "1=1,2=3", "file:zone.geojson=2", "3=9"],
            _ => &["2", "1=0.5,4=30"],
        };
        options = costs.iter().fold(options, |options, cost| options.cost(cost.parse().unwrap()));
        if costs.is_empty() {
            cores.take_if(|_| random.bool());
            options = options.ground(if cores.is_some() { "1,2" } else { "1" });
        }
        options = if random.bool() { options.wall("4") } else { options };
        let guard = (random.u8(..5) == 0).then(|| place("value:3"));
        let options = cores.iter().chain(&guard).fold(options, ReadOptions::place);
        let rules = RuleSet::new().min_patch(if random.u8(..8) == 0 { 4 } else { 0 });

        let mut query = Query::new()
            .dispersal(random.choice([1.1, 6.1]).unwrap())
            .core_edge(random.choice([None, Some(1.0), Some(1.5)]).unwrap().map(Length::Cells))
            .min_core(random.choice([None, Some(3), Some(8)]).unwrap().map(AreaSpec::Cells));
        if random.u8(..4) == 0 {
            query = query.within(Some(place("file:zone.geojson").into()));
        }
        if random.u8(..4) == 0 {
            query = query.weight(Some("file:quality.asc".parse().unwrap()));
        }
        Self { random, raster, files, options, cores, guard, rules, query }
    }

    fn study(&self, raster: &Raster, paints: &[PaintSpec]) -> Study {
        self.files.insert("map.asc", raster.file());
        let options = paints.iter().cloned().fold(self.options.clone(), ReadOptions::paint);
        let study = Study::new(Map::open("map.asc", &options).unwrap());
        let guard =
            |rules: RuleSet, at| rules.guard_at(study.map(), at, Some(Length::Cells(1.0))).unwrap();
        study.with_rules(&self.guard.iter().fold(self.rules.clone(), guard)).unwrap()
    }

    fn rank(
        &self,
        raster: &Raster,
        more: impl FnOnce(&Study, Query) -> Query,
    ) -> leapgrid_io::Result<Answer<Ranking>> {
        let study = self.study(raster, &[]);
        let cores = self.cores.as_ref().map(|at| study.parcels(at, None).unwrap());
        study.rank(&more(&study, self.query.clone().core_parcels(cores)))
    }

    fn plain(&self, raster: &Raster) -> Answer<Ranking> {
        self.rank(raster, |_, query| query).unwrap()
    }

    /// The numerator of the probability of connectivity.
    fn total(&self, raster: &Raster) -> f64 {
        self.plain(raster).indices().next().unwrap().eca().cells().powi(2)
    }

    /// Some paint, and the raster with it.
    fn paint(&mut self, raster: &Raster) -> (PaintSpec, Raster) {
        let value = self.random.choice([FOREST, FOREST, FIELD, WATER, ROAD, NODATA, 5]).unwrap();
        let text = if value == NODATA && self.random.bool() {
            "nodata".to_owned()
        } else {
            value.to_string()
        };
        if self.random.u8(..3) == 0 {
            let old = self.random.choice([FIELD, WATER, ROAD, NODATA]).unwrap();
            let name = if old == NODATA { "nodata".to_owned() } else { old.to_string() };
            let painted =
                raster.painted(raster.cells().filter(|&cell| raster.at(cell) == old), value);
            return (format!("value:{name}={text}").parse().unwrap(), painted);
        }
        let parcel = raster.parcel(&mut self.random, 12);
        (
            PaintSpec::new(Place::from_iter(parcel.cells()), text),
            raster.painted(parcel.cells(), value),
        )
    }
}

fn cases() -> impl Iterator<Item = Case> {
    let count = std::env::var("PROPTEST_CASES").map_or(100, |count| count.parse().unwrap());
    (0..count).inspect(|seed| println!("seed {seed}")).map(Case::new)
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{found}, not {expected}");
}

#[test]
fn paint_gives_the_map_of_a_file_with_the_cells_changed() {
    for mut case in cases() {
        case.options = case.options.count_values(9).place(&place("value:2,nodata"));
        let first = case.raster.clone();
        let mut changed = first.clone();
        let mut paints = Vec::new();
        for _ in 0..3 {
            let (paint, painted) = case.paint(&changed);
            paints.push(paint);
            changed = painted;
        }
        let facts = |study: Study| {
            let map = study.map();
            let costs =
                Vec::from_iter(first.cells().map(|cell| map.costs().map(|costs| costs.get(cell))));
            let named = BTreeSet::from_iter(map.place(&place("value:2,nodata")).unwrap().iter());
            let values = BTreeMap::from_iter(
                map.values().iter().map(|v| (v.value.clone(), (v.count, v.kind))),
            );
            (
                drawn(map),
                study.terrain().ground().clone(),
                map.nodata().cloned(),
                map.data_cells(),
                costs,
                named,
                values,
            )
        };
        assert_eq!(facts(case.study(&first, &paints)), facts(case.study(&changed, &[])));
    }
}

fn cells_of_cores(ranking: &Ranking) -> Vec<BTreeSet<Cell>> {
    ranking.cores().places().unwrap().iter().map(|core| core.iter().collect()).collect()
}

#[test]
fn a_scenario_is_a_rerun_and_fates_go_by_shared_cells() {
    let mut seen = std::collections::HashSet::new();
    for mut case in cases() {
        let first = case.raster.clone();
        let (paint, painted) = case.paint(&first);
        let later = case.paint(&painted).1;
        case.files.insert("later.asc", later.file());
        let scenarios = [Scenario::Paint(paint), Scenario::Map("later.asc".into())];
        let ranking = case
            .rank(&first, |_, query| scenarios.into_iter().fold(query, Query::scenario))
            .unwrap();
        let weighed = ranking.study().weigh_changes(&ranking).unwrap();
        let at = weighed.indices().next().unwrap();
        let before = cells_of_cores(&ranking);
        for (outcome, raster) in at.scenarios().iter().zip([painted, later]) {
            let rerun = case.plain(&raster);
            let expected = rerun.indices().next().unwrap();
            assert_near(outcome.indices().pc(), expected.pc());
            assert_near(outcome.indices().iic(), expected.iic());
            assert_eq!(outcome.indices().importance(), expected.importance());
            let percent = |after: f64, before: f64| {
                if before > 0.0 { 100.0 * (after / before - 1.0) } else { 0.0 }
            };
            assert_near(
                outcome.eca_change().unwrap_or(0.0),
                percent(expected.eca().cells(), at.eca().cells()),
            );
            assert_near(
                outcome.area_change().unwrap_or(0.0),
                percent(expected.weights().iter().sum(), at.weights().iter().sum()),
            );

            let after = cells_of_cores(&rerun);
            let sharing = |all: &[BTreeSet<Cell>], core: &BTreeSet<Cell>| {
                Vec::from_iter(all.iter().filter(|other| !other.is_disjoint(core)).cloned())
            };
            let fate = |core| match &sharing(&after, core)[..] {
                [] => Fate::Lost,
                [_, _, ..] => Fate::Split,
                [only] if sharing(&before, only).len() > 1 => Fate::Merged,
                [_] => Fate::Kept,
            };
            let new =
                after.iter().filter(|core| sharing(&before, core).is_empty()).map(|_| Fate::New);
            assert_eq!(
                Vec::from_iter(outcome.fates()),
                Vec::from_iter(before.iter().map(fate).chain(new))
            );
            seen.extend(outcome.fates());
        }
    }
    assert_eq!(seen.len(), 5);
}

#[test]
fn gains_and_picks_are_those_of_painting_each_candidate_in_turn() {
    let mut picks = 0;
    for mut case in cases() {
        let mut raster = case.raster.clone();
        let sites = Vec::from_iter((0..6).map(|_| raster.parcel(&mut case.random, 6)));
        case.files.insert("sites.geojson", raster.features(&sites));
        let value = case.random.choice([FOREST, FOREST, FOREST, FIELD]).unwrap();
        let budget = case.random.bool().then_some(8.0);
        let ranking = case.rank(&raster, |study, query| {
            let query =
                query.candidates(Some(study.parcels(&place("file:sites.geojson"), None).unwrap()));
            query
                .restore_as(Some(value.to_string()))
                .pick(Some(3))
                .budget(budget)
                .price(budget.map(|_| "price".into()))
        });
        let first = case.total(&raster);
        let Ok(ranking) = ranking else {
            assert_eq!(first, 0.0, "{ranking:?}");
            continue;
        };
        let at = ranking.indices().next().unwrap();
        let percent = |raster: &Raster| 100.0 * (case.total(raster) / first - 1.0);
        assert_eq!(at.gains().len(), sites.len());
        for (gain, site) in at.gains().iter().zip(&sites) {
            assert_near(gain.dpc(), percent(&raster.painted(site.cells(), value)));
        }

        let mut left = budget.unwrap_or(f64::INFINITY);
        for turn in 0..3 {
            let so_far = percent(&raster);
            let gain = |site: &Parcel| percent(&raster.painted(site.cells(), value)) - so_far;
            let score = |site: &Parcel| {
                if site.price > left {
                    0.0
                } else {
                    gain(site) / budget.map_or(1.0, |_| site.price)
                }
            };
            let scores = Vec::from_iter(sites.iter().map(score));
            let best = scores.iter().copied().fold(0.0, f64::max);
            let expected =
                scores.iter().position(|&score| score > 1e-10 && score >= best * (1.0 - 1e-9));
            assert_eq!(at.picked().get(turn).map(|pick| pick.candidate() as usize - 1), expected);
            let Some(site) = expected.map(|site| &sites[site]) else { break };
            raster = raster.painted(site.cells(), value);
            left -= site.price;
            assert_near(at.picked()[turn].dpc(), percent(&raster));
            picks += 1;
        }
    }
    assert!(picks > 100, "only {picks} picks were made");
}

/// The sum over all pairs of cores of their weights and their likeliest chain, by Floyd and Warshall.
/// With no walls, a link runs between the two closest cells.
fn naive_total(cores: &[(BTreeSet<Cell>, f64)], dispersal: f64) -> f64 {
    let open = |a: usize, b: usize| a.abs_diff(b).saturating_sub(1) as f64;
    let link = |one: &BTreeSet<Cell>, other: &BTreeSet<Cell>| {
        let gaps = one
            .iter()
            .flat_map(|a| other.iter().map(|b| open(a.row, b.row).hypot(open(a.col, b.col))));
        Some(0.5_f64.powf(gaps.fold(f64::INFINITY, f64::min) / dispersal))
            .filter(|&p| p >= 0.001)
            .unwrap_or(0.0)
    };
    let mut best = Vec::from_iter(
        cores.iter().map(|a| Vec::from_iter(cores.iter().map(|b| link(&a.0, &b.0)))),
    );
    let pairs = || (0..cores.len()).flat_map(|a| (0..cores.len()).map(move |b| (a, b)));
    for via in 0..cores.len() {
        pairs().for_each(|(a, b)| best[a][b] = best[a][b].max(best[a][via] * best[via][b]));
    }
    pairs().map(|(a, b)| cores[a].1 * cores[b].1 * best[a][b]).sum()
}

#[test]
fn weights_study_areas_and_picks_of_whole_cores_follow_their_definitions() {
    for mut case in cases() {
        let raster = case
            .raster
            .painted(case.raster.cells().filter(|&cell| case.raster.at(cell) < 0), WATER);
        let random = &mut case.random;
        let [reserves, sites] =
            [(); 2].map(|()| Vec::from_iter((0..5).map(|_| raster.parcel(random, 6))));
        let zone = random.bool().then(|| raster.parcel(random, 60));
        let weight =
            random.choice([None, Some("q"), Some("area*q"), Some("file:map.asc")]).unwrap();
        case.files.insert("map.asc", raster.file());
        case.files.insert("reserves.geojson", raster.features(&reserves));
        case.files.insert("sites.geojson", raster.features(&sites));
        let study = Study::new(
            Map::open("map.asc", &ReadOptions::new().ground("1..").in_files(case.files)).unwrap(),
        );
        let parcels = |name: &str| Some(study.parcels(&place(name), None).unwrap());
        let query = Query::new().dispersal(3.1).core_parcels(parcels("file:reserves.geojson"));
        let query = query.weight(weight.map(|text| text.parse().unwrap()));
        let query = query.within(zone.as_ref().map(|zone| Place::from_iter(zone.cells()).into()));

        // A parcel becomes a core with the cells that no core has yet.
        let with = |cores: &[(BTreeSet<Cell>, f64)], parcel: &Parcel| {
            let cells = BTreeSet::from_iter(
                parcel.cells().filter(|cell| cores.iter().all(|core| !core.0.contains(cell))),
            );
            let counts = |cell: &&Cell| {
                zone.as_ref().is_none_or(|zone| zone.cells().any(|own| own == **cell))
            };
            let of_cell = |&cell: &Cell| match weight {
                None => 1.0,
                Some("q") => parcel.quality / cells.len() as f64,
                Some("area*q") => parcel.quality,
                Some(_) => raster.at(cell).into(),
            };
            let weight = cells.iter().filter(counts).map(of_cell).sum();
            Vec::from_iter(
                cores.iter().cloned().chain((!cells.is_empty()).then_some((cells, weight))),
            )
        };
        let mut cores = reserves.iter().fold(Vec::new(), |cores, parcel| with(&cores, parcel));
        let first = naive_total(&cores, 3.1);
        let ranking = study.rank(&query).unwrap();
        let landscape =
            zone.as_ref().map_or(raster.cells().count(), |zone| zone.cells().count()) as f64;
        assert_near(ranking.indices().next().unwrap().pc() * landscape.powi(2), first);
        if first == 0.0 {
            continue;
        }
        let ranking =
            study.rank(&query.candidates(parcels("file:sites.geojson")).pick(Some(2))).unwrap();
        let picked = ranking.indices().next().unwrap().picked();
        for turn in 0..2 {
            let totals = sites.iter().map(|site| naive_total(&with(&cores, site), 3.1));
            let best = totals.fold(0.0, f64::max);
            if let Some(pick) = picked.get(turn) {
                cores = with(&cores, &sites[pick.candidate() as usize - 1]);
                assert_near(pick.dpc(), 100.0 * (best / first - 1.0));
            }
            assert_near(naive_total(&cores, 3.1), best);
        }
    }
}
