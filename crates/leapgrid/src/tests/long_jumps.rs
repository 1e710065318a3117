//! Whole answers at long range, on dense maps of many tiles and clusters.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::cases::check;
use super::landscapes::{levels, seen};
use crate::{Error, Guards, Kind, Reach, Terrain, Watch};

#[test]
fn fields_match() {
    check(40, |case| {
        let density = case.pick(&[0.05, 0.5, 3.0]);
        let model = case.landscape(200, density);
        let reach = case.long_reach();
        let walled = case.0.u8(..5) > 0;
        let start = case.end(&model);
        let walls = model.mask(|cell| walled && model.is(cell, Kind::Wall));
        let mut open = model.mask(|cell| model.is(cell, Kind::Ground));
        let terrain = Terrain::new(open.clone(), Some(walls.clone())).unwrap();
        let field = terrain.search(reach).field(start, None).unwrap();
        let levels = levels(&walls, &mut open, start, reach);
        assert!(
            field.cells_per_move().iter().copied().eq(levels.iter().map(|level| level.count()))
        );
        for (moves, level) in levels.iter().enumerate() {
            assert!(level.iter().all(|cell| field.moves(cell) == Some(moves)), "{reach:?}");
        }
    });
}

#[test]
fn regions_match() {
    check(60, |case| {
        let density = case.pick(&[0.003, 0.05, 0.5]);
        let model = case.landscape(200, density);
        let reach = case.long_reach();
        let walls = model.mask(|cell| model.is(cell, Kind::Wall));
        let mut open = model.mask(|cell| model.is(cell, Kind::Ground));
        let regions = model.terrain().search(reach).regions().unwrap();
        for region in regions.iter() {
            let first = open.iter().next().unwrap();
            let levels = levels(&walls, &mut open, first, reach);
            let cells = || levels.iter().flat_map(|level| level.iter());
            assert_eq!(cells().count() as u64, region.cells());
            assert!(cells().all(|cell| regions.label(cell) == Some(region.label())));
        }
        assert!(open.is_empty());
    });
}

#[test]
fn the_least_range_for_so_many_moves_has_a_route_and_the_next_smaller_has_none() {
    check(60, |case| {
        let density = case.pick(&[0.01, 0.1, 0.5]);
        let model = case.landscape(130, density);
        let metric = case.metric();
        let max_moves = case.pick(&[1, 2, 3, 4, 6, 12]);
        let [from, to] = [(); 2].map(|()| case.end(&model));
        let walls = model.mask(|cell| model.is(cell, Kind::Wall));
        let moves = |range: f64| {
            let mut open = model.mask(|cell| model.is(cell, Kind::Ground));
            let levels = levels(&walls, &mut open, from, Reach::new(range, metric).unwrap());
            levels.iter().take(max_moves + 1).position(|level| level.contains(to))
        };
        let answer = model.terrain().min_range(from, to, metric, Some(max_moves)).unwrap();
        let Some(least) = &answer else {
            assert_eq!(moves(400.0), None);
            return answer;
        };
        assert_eq!(moves(least.range()), Some(least.route().moves()));
        assert!(least.range() == 0.0 || moves(least.range().next_down()).is_none());
        let reach = Reach::new(least.range(), metric).unwrap();
        model.assert_legal(least.route(), &[from], &[to], reach);
        answer
    });
}

#[test]
fn zones_of_crowds_by_sight_match() {
    check(100, |case| {
        let model = case.landscape(260, 0.1);
        let reach = if case.0.u8(..4) == 0 { case.reach() } else { case.long_reach() };
        let mut posts = case.clouds(&model);
        let walls = model.mask(|cell| model.is(cell, Kind::Wall));
        posts.insert(walls.iter().next().unwrap()).unwrap();
        let expected = seen(&walls, posts.iter(), reach);
        let guards = Guards::new().with(posts, reach.range()).metric(reach.metric()).by_sight(true);
        assert!(model.terrain().zones(&guards).unwrap() == expected, "{reach:?}");
    });
}

#[test]
fn work_that_is_cancelled_at_any_point_says_so_and_spoils_nothing() {
    check(15, |case| {
        let model = case.landscape(120, 0.1);
        let reach = case.long_reach();
        let answers = |terrain: &Terrain| {
            let patches = terrain.patches()?;
            let range = reach.range();
            let largest = terrain.search(reach).regions()?.largest();
            Ok((
                largest,
                patches.sweep(range)?,
                patches.nearest(Some(range))?,
                patches.gaps(range)?,
            ))
        };
        let terrain = model.terrain();
        let polls = std::sync::Arc::new(AtomicU32::new(0));
        let stopping_at = |last: u32| {
            let polls = polls.clone();
            polls.store(0, Relaxed);
            terrain.watched(&Watch::polling(move || polls.fetch_add(1, Relaxed) == last))
        };
        let expected = answers(&stopping_at(u32::MAX)).unwrap();
        let all = polls.load(Relaxed);
        for tenth in 0..9 {
            assert_eq!(answers(&stopping_at(all * tenth / 10)), Err(Error::Cancelled));
        }
        assert_eq!(answers(&terrain), Ok(expected));
    });
}
