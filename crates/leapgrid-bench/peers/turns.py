"""One turn of a game, from arrays to paths: a new terrain, then routes for 50 monsters."""

from collections.abc import Callable
from functools import partial
from itertools import compress

import numpy as np
import tcod.path
from measure import Rows, figure, ms, race, times
from numpy.typing import NDArray

import leapgrid

Mask = NDArray[np.bool_]
Cells = NDArray[np.int64]
MONSTERS = 50
TURNS = 20
SIZES = [(50, 80), (512, 512)]


def dungeon(shape: tuple[int, int]) -> Mask:
    """Rooms with doors two cells wide, and rubble on a tenth of their floor."""
    rng = np.random.default_rng(1)
    floor = rng.random(shape) >= 0.1
    floor[::12] = floor[:, ::16] = False
    for row in range(0, shape[0], 12):
        for col in range(0, shape[1], 16):
            across, down = col + rng.integers(1, 14), row + rng.integers(1, 10)
            floor[row, across : across + 2] = row > 0
            floor[down : down + 2, col] = col > 0
    labels, _ = leapgrid.Terrain(floor).regions()
    largest: Mask = labels == np.bincount(labels[floor]).argmax()
    return largest


def by_leapgrid(floor: Mask, monsters: Cells, goals: Cells, reach: float) -> list[int]:
    paths = leapgrid.Terrain(floor).routes(monsters, goals, reach, avoid=monsters)
    return [-1 if path is None else len(path) - 1 for path in paths]


def check_paths(floor: Mask, monsters: Cells, goals: Cells, reach: float) -> None:
    """The race compares only counts of moves."""
    free = free_cells(floor, monsters)
    paths = leapgrid.Terrain(floor).routes(monsters, goals, reach, avoid=monsters)
    for path, start, goal in zip(paths, *np.broadcast_arrays(monsters, goals), strict=True):
        if path is not None:
            assert (path[[0, -1]] == [start, goal]).all() and free[tuple(path[1:].T)].all()
            assert (np.hypot(*np.diff(path, axis=0).T) <= reach).all()


def free_cells(floor: Mask, monsters: Cells) -> NDArray[np.int8]:
    free = floor.astype(np.int8)
    free[monsters[:, 0], monsters[:, 1]] = 0
    return free


def by_a_star(floor: Mask, monsters: Cells, goals: Cells, reach: float) -> list[int]:
    """It never looks at the cost of its start, so one array serves all monsters."""
    search = tcod.path.AStar(free_cells(floor, monsters), diagonal=float(reach > 1))
    ends = np.hstack(np.broadcast_arrays(monsters, goals)).tolist()
    return [len(search.get_path(*pair)) or -1 for pair in ends]


def by_pathfinder(floor: Mask, monsters: Cells, goals: Cells, reach: float) -> list[int]:
    free = free_cells(floor, monsters)
    graph = tcod.path.SimpleGraph(cost=free, cardinal=1, diagonal=int(reach > 1))
    search, moves = tcod.path.Pathfinder(graph), []
    for row, col, *goal in np.hstack(np.broadcast_arrays(monsters, goals)).tolist():
        search.clear()
        search.add_root((row, col))
        moves.append(len(search.path_to(tuple(goal))) - 1 or -1)
    return moves


def by_one_field(floor: Mask, monsters: Cells, goals: Cells, reach: float) -> list[int]:
    """One search from the player, down which each monster walks."""
    field = tcod.path.maxarray(floor.shape, np.int32)
    field[tuple(goals[0])] = 0
    tcod.path.dijkstra2d(field, free_cells(floor, monsters), 1, int(reach > 1), out=field)
    paths = (tcod.path.hillclimb2d(field, tuple(at), True, reach > 1) for at in monsters.tolist())
    return [len(path) - 1 or -1 for path in paths]


def is_no_shorter(theirs: list[int], ours: list[int]) -> bool:
    """In some versions of python-tcod, AStar takes more moves than it must with diagonals."""
    return all(a >= b and (a < 0) == (b < 0) for a, b in zip(theirs, ours, strict=True))


def last_of(play: Callable[[], list[int]], count: int) -> list[int]:
    """One turn on the small map is too short to time."""
    for _ in range(count - 1):
        play()
    return play()


def turn() -> Rows:
    yield [
        "map",
        "goals",
        "neighbours",
        "AStar ms",
        "Pathfinder ms",
        "one field ms",
        "leapgrid ms",
        "faster by",
    ]
    for shape in SIZES:
        floor = dungeon(shape)
        cells = np.random.default_rng(2).choice(np.argwhere(floor), 2 * MONSTERS, replace=False)
        monsters = cells[:MONSTERS]
        for name, goals in [("the player", cells[-1:]), ("one each", cells[MONSTERS:])]:
            for neighbours, reach in [(4, 1.0), (8, 1.5)]:
                check_paths(floor, monsters, goals, reach)
                forms: list[Callable[..., list[int]]] = [by_leapgrid, by_a_star, by_pathfinder]
                forms += [by_one_field] * (len(goals) == 1)
                turns = [partial(form, floor, monsters, goals, reach) for form in forms]
                moves = [each() for each in turns]
                assert moves[0] == moves[2]
                count = TURNS if floor.size < 10_000 else 1
                seconds = race(
                    *[partial(last_of, each, count) for each in turns], agree=is_no_shorter
                )
                ours, *peers = (each / count for each in seconds)
                is_exact = [theirs == moves[0] for theirs in moves[1:]]
                shown = [
                    ms(peer) + "*" * (not exact)
                    for peer, exact in zip(peers, is_exact, strict=True)
                ]
                yield [
                    f"{shape[1]}×{shape[0]}",
                    name,
                    str(neighbours),
                    *[*shown, ""][:3],
                    ms(ours),
                    times(min(compress(peers, is_exact)) / ours),
                ]


def parts() -> Rows:
    calls = 200

    def repeated(call: Callable[[], object]) -> float:
        return race(lambda: sum(call() is not None for _ in range(calls)))[0] / calls

    yield ["map", "a new terrain µs", "visible, radius 8 µs"]
    for shape in SIZES:
        floor = dungeon(shape)
        walls, eye = ~floor, tuple(np.argwhere(floor)[floor.sum() // 2].tolist())
        level = leapgrid.Terrain(floor, walls)
        built = repeated(partial(leapgrid.Terrain, floor, walls))
        seen = repeated(partial(level.visible, eye, 8))
        yield [f"{shape[1]}×{shape[0]}", figure(built * 1e6), figure(seen * 1e6)]
