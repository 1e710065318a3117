"""Cones, bodies, sight and movers that block one another."""

import numpy as np
import pytest

import leapgrid


def terrain(*rows):
    cells = np.array([list(row) for row in rows])
    return leapgrid.Terrain(cells == ".", cells == "#")


def drawn(mask):
    return ["".join(".x"[int(cell)] for cell in row) for row in mask]


def test_a_guard_may_have_a_cone():
    hall = terrain(".....", ".....", ".....")
    assert drawn(hall.guarded((1, 2), 2, facing=90, fov=90).walls) == ["...x.", "..xxx", "...x."]
    assert hall.min_guard((0, 0), (0, 4), (1, 2), facing=180, fov=90).radius is None
    assert hall.min_guard((0, 0), (0, 4), (0, 2), facing=180, fov=0).radius == 2
    with pytest.warns(UserWarning, match="add fov="):
        assert hall.guarded((1, 2), facing=np.float32(90)).walls.sum() == 9
    with pytest.raises(ValueError, match="from 0 to 360"):
        hall.guarded((1, 2), facing=0, fov=-1)
    with pytest.raises(TypeError, match="facing must be a number"):
        hall.guarded((1, 2), facing="north", fov=90)


def test_a_body_stands_where_all_its_cells_are_ground():
    large = terrain("....#", ".....", "~....").with_body_size(2)
    assert drawn(large.ground) == ["xxx..", ".xxx.", "....."]
    assert drawn(large.walls) == ["...xx", ".....", "....."]
    yard = terrain(*["." * 9] * 4)
    assert [yard.min_guard((0, 0), (0, 7), (0, 4), body_size=n).radius for n in (1, 2)] == [3, 2]
    with pytest.raises(ValueError, match="size must be 1 or more"):
        yard.with_body_size(0)


def test_visible_holds_the_walls_that_are_lit():
    rooms = terrain("#######", "#..#..#", "#..#..#", "#######")
    assert drawn(rooms.visible((1, 1))) == ["xxxx..."] * 4
    assert drawn(rooms.visible((1, 1), radius=1)) == [".x.....", "xxx....", ".x.....", "......."]
    assert drawn(rooms.visible((1, 1), facing=90, fov=0))[1] == ".xxx..."
    assert rooms.visible([(1, 1), (2, 5)]).all() and not rooms.visible((0, 0)).any()
    assert "16 cells in sight" in rooms.picture(None, "visible", (1, 1)).svg()
    assert leapgrid.Terrain(np.ones((1, 9)), cell_size=2).visible((0, 0), "6m").sum() == 4
    with pytest.raises(ValueError, match="radius must be 0 or more"):
        rooms.visible((1, 1), -1)
    with pytest.raises(ValueError, match="both facing and fov"):
        rooms.visible((1, 1), fov=90)
    with pytest.raises(IndexError, match="eye"):
        rooms.visible((4, 0))


def test_avoided_cells_are_gap_but_a_routes_own_ends_are_not():
    lane, movers = terrain("......"), [(0, 0), (0, 2), (0, 5)]
    assert lane.route((0, 0), (0, 5), avoid=movers) is None
    assert lane.route((0, 2), (0, 5), avoid=set(movers))[:, 1].tolist() == [2, 3, 4, 5]
    assert lane.route((0, 0), (0, 5), 2, avoid=movers)[:, 1].tolist() == [0, 1, 3, 5]
    assert len(lane.route((0, 0), (0, 5), avoid=[])) == 6
    assert lane.no_route((0, 0), (0, 5), avoid=movers) == leapgrid.NoRoute(
        reason="guarded", nearest=(0, 1)
    )
    assert "no route" in lane.picture(None, "route", (0, 0), (0, 5), avoid=movers).svg()
    with pytest.raises(IndexError, match="avoid"):
        lane.routes(movers, (0, 5), avoid=[(1, 0)])


@pytest.mark.parametrize("shape", [(50, 80), (300, 300)])
@pytest.mark.parametrize("reach", [1, 1.5, 2.5])
def test_monsters_get_the_routes_of_a_new_terrain_each(shape, reach):
    rng = np.random.default_rng(5)
    ground, costs = rng.random(shape) < 0.7, rng.integers(1, 5, shape)
    player, *monsters = rng.choice(np.argwhere(ground), 31, replace=False)
    crowd = np.zeros(shape, bool)
    crowd[tuple(np.transpose([player, *monsters]))] = True
    level = leapgrid.Terrain(ground, ~ground)
    paths = level.routes(monsters, player, reach, avoid=crowd)
    cheapest = level.with_costs(costs).routes(monsters, player, reach, avoid=crowd)
    assert any(path is not None for path in paths)
    for monster, path, route in zip(monsters, paths, cheapest, strict=True):
        free = ground & ~crowd
        free[tuple(monster)] = free[tuple(player)] = True
        own = leapgrid.Terrain(free, ~ground)
        expected = own.route(monster, player, reach)
        assert (path is None) == (route is None) == (expected is None)
        if path is not None:
            assert len(path) == len(expected) and free[tuple(path.T)].all()
            assert route.cost == own.with_costs(costs).route(monster, player, reach).cost


def test_a_cell_that_is_reached_late_is_not_taken_for_the_next_step():
    floor = np.ones((3, 6), bool)
    floor[1, 1] = False
    monsters = [(0, 1), (0, 0), (1, 3), (1, 2), (1, 4)]
    path = leapgrid.Terrain(floor, ~floor).routes(monsters, (2, 1), avoid=monsters)[2]
    assert path.tolist() == [[1, 3], [2, 3], [2, 2], [2, 1]]


@pytest.mark.parametrize("reach", [1, 1.5])
@pytest.mark.parametrize("cost", [None, 2.5])
def test_a_prepared_terrain_has_routes_as_short(reach, cost):
    rng = np.random.default_rng(1)
    cells = rng.choice(3, (30, 40), p=[0.8, 0.1, 0.1])
    plain, prepared = (leapgrid.Terrain(cells == 0, cells == 1) for _ in range(2))
    if cost:
        plain, prepared = (t.with_costs(np.where(cells, np.nan, cost)) for t in (plain, prepared))
    assert prepared.prepare(reach) is True

    def size(route):
        path = getattr(route, "path", route)
        return None if path is None else (len(path), round(plain.length(path), 9))

    starts, goals = rng.integers(0, 30, (2, 100, 2))
    expected = [size(route) for route in plain.routes(starts, goals, reach)]
    assert [
        size(prepared.route(a, b, reach)) for a, b in zip(starts, goals, strict=True)
    ] == expected
    assert [size(route) for route in plain.routes(starts, goals, reach, prepare=True)] == expected


def test_prepare_says_where_there_is_no_index():
    hall = terrain("...", ".#.", "...")
    assert hall.prepare() and hall.with_costs(1).prepare()
    assert not hall.prepare(2) and not hall.with_costs(np.arange(9).reshape(3, 3)).prepare()
    assert len(hall.with_cells((1, 1), "ground").route((1, 0), (1, 2))) == 3
    with pytest.raises(ValueError, match="range"):
        hall.prepare(-1)
