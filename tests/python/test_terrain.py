"""Each method's answer on a map small enough to work out by eye."""

import pickle

import numpy as np
import pandas as pd
import pytest

import leapgrid


def terrain(*rows):
    cells = np.array([list(row) for row in rows])
    return leapgrid.Terrain(cells == ".", cells == "#")


WOODS = terrain("..~~.~~~~~~.")


def test_route_and_moves():
    assert WOODS.route((0, 0), (0, 4), range=3).tolist() == [[0, 0], [0, 1], [0, 4]]
    assert WOODS.route((0, 0), (0, 0)).shape == (1, 2)
    assert WOODS.route((0, 0), (0, 4)) is None
    assert WOODS.route([(0, 0), (0, 11)], {(0, 11), (0, 4)}).tolist() == [[0, 11]]
    pairs = [[0, 0, 0, 4], [0, 0, 0, 11], [0, 2, 0, 2], [0, 1, 0, 1]]
    assert WOODS.moves(pairs, range=3).tolist() == [2, -1, -1, 0]
    assert WOODS.moves(np.empty((0, 4), int)).shape == (0,)


def test_a_table_of_pairs_is_read_by_name():
    pairs = pd.DataFrame(
        {"to_col": [4], "name": ["a"], "to_row": [0], "from_col": [1], "from_row": [0]}
    )
    assert WOODS.moves(pairs, range=3).tolist() == [1]


def test_a_pickled_terrain_keeps_its_cells_and_its_guards():
    guarded = terrain(".........#.").guarded((0, 4), 1)
    copy = pickle.loads(pickle.dumps(guarded))
    assert (copy.ground == guarded.ground).all() and (copy.walls == guarded.walls).all()
    assert copy.no_route((0, 0), (0, 8)).reason == "guarded"


def test_metrics_and_max_moves():
    square = terrain("...", "...", "...")
    corners = {
        metric: square.field((0, 0), 2, metric=metric)[2, 1:].tolist()
        for metric in ["euclidean", "manhattan", "chebyshev"]
    }
    assert corners == {"euclidean": [2, 2], "manhattan": [2, 2], "chebyshev": [1, 1]}
    assert square.field((0, 0), 1.5, metric="manhattan")[1, 1] == 2
    assert square.field((0, 0), max_moves=1)[0].tolist() == [0, 1, -1]


def test_guards_and_the_rules_after_them():
    hall = terrain(".....#...")
    assert hall.guarded([(0, 4)], 2).walls[0].nonzero()[0].tolist() == [2, 3, 4, 5, 6]
    assert hall.guarded((0, 4), 2, sight=True).walls[0].nonzero()[0].tolist() == [2, 3, 4, 5]
    leaky = hall.guarded(np.arange(9)[None] == 2, 1, jump_over=True)
    assert leaky.ground[0].nonzero()[0].tolist() == [0, 4, 6, 7, 8]
    assert leaky.route((0, 0), (0, 4), 4) is not None
    assert hall.with_body_radius(1).walls.sum() == 3
    assert hall.with_min_patch(4).ground.sum() == 5
    assert hall.ground.sum() == 8


def test_no_route_knows_what_the_guards_did():
    hall = terrain("..........#.")
    guarded = hall.guarded((0, 5), 1).with_body_radius(1)
    assert guarded.no_route((0, 0), (0, 8)) == leapgrid.NoRoute(reason="guarded", nearest=(0, 2))
    assert guarded.no_route((0, 5), (0, 0)).reason == "start_blocked"
    assert hall.guarded((0, 5)).no_route((0, 0), (0, 11)).reason == "disconnected"
    assert guarded.no_route((0, 0), (0, 2)) is None


def test_tables_go_straight_into_pandas():
    assert pd.DataFrame(WOODS.gaps(7)).to_dict("list") == {
        "patch_a": [1, 2],
        "patch_b": [2, 3],
        "distance": [3.0, 7.0],
        "row_a": [0, 0],
        "col_a": [1, 4],
        "row_b": [0, 0],
        "col_b": [4, 11],
    }
    assert WOODS.gaps(nearest=True)["patch_b"].tolist() == [2, 1, 2]
    within = pd.DataFrame(WOODS.gaps(5, nearest=True))
    assert within.patch_b.tolist() == [2, 1, -1]
    assert within.distance.isna().tolist() == [False, False, True]
    assert pd.DataFrame(WOODS.sweep(9)).values.tolist() == [[1.5, 3, 2], [3, 2, 3], [7, 1, 4]]
    assert pd.DataFrame(WOODS.region_table(3)).cells.tolist() == [3, 1]
    empty = pd.DataFrame(WOODS.gaps(1))
    assert (len(empty), empty.distance.dtype, empty.patch_a.dtype) == (0, float, np.int64)


def test_min_range_and_min_guard():
    least = WOODS.min_range((0, 0), (0, 11))
    assert (least.range, least.critical_jump) == (7, ((0, 4), (0, 11)))
    assert least.path.tolist() == [[0, 0], [0, 4], [0, 11]]
    assert WOODS.min_range((0, 0), (0, 11), max_moves=1).range == 11
    assert terrain(".#.").min_range((0, 0), (0, 2)).range is None
    assert WOODS.range_for_gap(6) == 7

    yard = terrain(*["." * 11] * 4)
    guard = yard.min_guard((0, 0), (0, 10), [(0, 5)])
    assert (guard.radius, guard.reason) == (3, None)
    assert [3, 5] in guard.path.tolist()
    assert yard.min_guard((0, 0), (0, 10), (0, 5), body_radius=1).radius == 2
    assert WOODS.min_guard((0, 0), (0, 11), (0, 4)).reason == "disconnected"


@pytest.mark.parametrize(
    "view",
    [
        np.asfortranarray,
        np.transpose,
        lambda a: a[::-1, ::-3],
        lambda a: np.broadcast_to(a[0], a.shape),
        lambda a: a.astype(">i2"),
        lambda a: a.astype(np.float32)[5:, 7:],
        lambda a: (a * np.uint8(200)).view(bool),
    ],
)
def test_arrays_of_any_layout(view):
    ground = view(np.random.default_rng(1).random((70, 131)) < 0.5)
    np.testing.assert_array_equal(leapgrid.Terrain(ground).ground, ground != 0)


def test_masked_cells_are_gap():
    ground = np.ma.array([[1, 255, 1, 1, 1]], mask=[[0, 1, 0, 0, 0]])
    walls = np.ma.array([[0, 1, 0, 1, 0]], mask=[[0, 0, 0, 1, 0]])
    masked = leapgrid.Terrain(ground, walls)
    assert masked.ground.tolist() == [[True, False, True, False, True]]
    assert not masked.walls.any()
    assert leapgrid.Terrain(ground).ground.sum() == 4


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: leapgrid.Terrain([1, 0]), ValueError, "2 dimensions"),
        (lambda: leapgrid.Terrain(np.zeros((0, 3), bool)), ValueError, "0 rows"),
        (lambda: leapgrid.Terrain(np.zeros((3, 0), bool)), ValueError, "0 columns"),
        (lambda: leapgrid.Terrain([[0, 41]]), ValueError, r"41 at \(0, 1\)"),
        (lambda: leapgrid.Terrain([[np.nan, 1]]), ValueError, "nan"),
        (lambda: leapgrid.Terrain([["a"]]), TypeError, "booleans"),
        (lambda: leapgrid.Terrain([[1]], [[0, 0]]), ValueError, "walls has shape"),
        (lambda: WOODS.route((0, 12), (0, 0)), IndexError, r"start: cell \(0, 12\)"),
        (lambda: WOODS.route((0, 0), (-1, 0)), IndexError, r"goal: cell \(-1, 0\)"),
        (lambda: WOODS.route((0, 2**70), (0, 0)), IndexError, "off the map"),
        (lambda: WOODS.route((0, 0.5), (0, 0)), TypeError, "integers"),
        (lambda: WOODS.route((0, 0, 0), (0, 0)), ValueError, "shape"),
        (lambda: WOODS.route("V", (0, 0)), ValueError, "leapgrid.read"),
        (lambda: WOODS.moves([[0, 0, 0]]), ValueError, r"\(n, 4\)"),
        (lambda: WOODS.moves([[0, 0, 1, 0]]), IndexError, "off the map"),
        (lambda: WOODS.guarded(np.ones((2, 12), bool)), ValueError, "shape"),
        (lambda: WOODS.guarded((0, 0), -1), ValueError, "radius"),
        (lambda: terrain("..", "..").guarded(np.eye(2, dtype=int)), ValueError, "mask or a list"),
        (lambda: WOODS.field(np.nonzero(WOODS.ground)), TypeError, "argwhere"),
        (lambda: WOODS.moves({"from_row": [0]}), ValueError, "no column from_col"),
        (lambda: WOODS.regions(-1), ValueError, "range"),
        (lambda: WOODS.regions(float("nan")), ValueError, "range"),
        (lambda: WOODS.regions(None), TypeError, "range"),
        (lambda: WOODS.regions("3km"), ValueError, "leapgrid.read"),
        (lambda: WOODS.regions(metric="taxi"), ValueError, "manhattan"),
        (lambda: WOODS.field((0, 0), max_moves=-1), ValueError, "max_moves"),
        (lambda: WOODS.field((0, 0), max_moves=1.5), TypeError, "max_moves"),
        (lambda: WOODS.gaps(), ValueError, "needs a range"),
        (lambda: terrain(".#.").gaps(nearest=True), ValueError, "needs a range"),
    ],
)
def test_bad_arguments_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
