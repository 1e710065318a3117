"""The map, and every question about it."""

from __future__ import annotations

import functools
import numbers
import warnings
from collections.abc import Callable, Set
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answers import MinGuard, MinRange, NoRoute
from ._arrays import as_count, as_mask, as_pairs, as_place, pack, unpack

Metric = Literal["euclidean", "manhattan", "chebyshev"]
Place = ArrayLike | Set[tuple[int, int]] | str
Length = float | str
Table = dict[str, NDArray[Any]]


class Terrain:
    """A grid of ground, gaps and walls. It never changes, and threads may share it.

    `ground` and `walls` are 2-D boolean arrays of one shape and any strides. A cell in both is
    wall. A cell in neither, or masked in either, is gap.

    A move goes from ground to ground within `range`, centre to centre, along a straight line that
    touches no wall. Range 1 walks, 1.5 adds diagonals, and 2 crosses one empty cell.

    A *place* is a cell `(row, col)`, a list or `(n, 2)` array of cells, or a boolean mask. Its
    cells that are not ground are left out of a start or goal. A *length* is a number of cells.
    On a terrain from `read`, both may also be strings, as the command takes them.

    A *table* is a dict of equally long arrays, which `pandas.DataFrame` takes as it is. Its
    columns are the command's, with those in metres where the cell size is known. A missing
    integer is -1 and a missing distance is NaN.
    """

    __slots__ = ("_inner", "_unguarded")
    _inner: _native.Terrain
    _unguarded: Callable[[], _native.Terrain] | None
    """Makes the terrain as it would be without its guards, if it has any."""

    def __init__(self, ground: ArrayLike, walls: ArrayLike | None = None) -> None:
        ground_mask = as_mask(ground, "ground")
        packed_walls = None
        if walls is not None:
            wall_mask = as_mask(walls, "walls", (ground_mask.shape[0], ground_mask.shape[1]))
            if np.ma.is_masked(ground) or np.ma.is_masked(walls):
                known = ~(np.ma.getmask(ground) | np.ma.getmask(walls))
                ground_mask, wall_mask = ground_mask & known, wall_mask & known
            packed_walls = pack(wall_mask)
        self._inner = _native.Terrain(pack(ground_mask), packed_walls)
        self._unguarded = None

    @classmethod
    def _wrap(
        cls, native: _native.Terrain, unguarded: Callable[[], _native.Terrain] | None = None
    ) -> Terrain:
        terrain = cls.__new__(cls)
        terrain._inner, terrain._unguarded = native, unguarded
        return terrain

    def _changed(self, change: Callable[[_native.Terrain], _native.Terrain]) -> Terrain:
        twin = self._unguarded
        unguarded = None if twin is None else functools.cache(lambda: change(twin()))
        return self._wrap(change(self._inner), unguarded)

    def _place(self, place: Place, name: str) -> _native.Place:
        if isinstance(place, str):
            return self._inner.place(place)
        return as_place(place, name, self.shape)

    def _ends(self, start: Place, goal: Place) -> tuple[_native.Place, _native.Place]:
        return self._place(start, "start"), self._place(goal, "goal")

    def _length(self, length: Length, name: str = "range") -> float:
        if isinstance(length, str):
            for note in self._inner.range_warnings(length) if name == "range" else []:
                warnings.warn(note, stacklevel=3)
            return self._inner.length(length)
        if isinstance(length, bool) or not isinstance(length, numbers.Real):
            raise TypeError(f"{name} must be a number of cells, not {length!r}")
        return float(length)

    def __getstate__(self) -> list[Any]:
        planes = [self._inner] if self._unguarded is None else [self._inner, self._unguarded()]
        return [(self.shape, inner.words(False), inner.words(True)) for inner in planes]

    def __setstate__(self, state: list[Any]) -> None:
        self._inner, *twin = (
            _native.Terrain((*shape, ground), None if walls is None else (*shape, walls))
            for shape, ground, walls in state
        )
        self._unguarded = (lambda: twin[0]) if twin else None

    def __repr__(self) -> str:
        return f"<leapgrid.Terrain of shape {self.shape}>"

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self._inner.shape()

    @property
    def ground(self) -> NDArray[np.bool_]:
        """The cells that can be stood on, as a new array."""
        return unpack(self._inner.words(of_walls=False), self.shape)

    @property
    def walls(self) -> NDArray[np.bool_]:
        """The cells that no move may touch, as a new array."""
        return unpack(self._inner.words(of_walls=True), self.shape)

    @property
    def cell_size(self) -> float | None:
        """The width of a cell in metres, if the terrain came from a file that gives it."""
        return self._inner.cell_size()

    def range_for_gap(self, width: Length) -> float:
        """The range that crosses this much open ground: one cell more, and at least 1.5."""
        text = width if isinstance(width, str) else repr(self._length(width, "width"))
        return self._inner.range_for_gap_width(text)

    def guarded(
        self,
        guards: Place,
        radius: Length = 1.5,
        *,
        metric: Metric = "euclidean",
        sight: bool = False,
        jump_over: bool = False,
    ) -> Terrain:
        """A new terrain in which every cell within `radius` of a guard is wall.

        With `sight`, a zone holds only what its guard sees past this terrain's walls. With
        `jump_over`, the zone's ground becomes gap instead.
        """
        place, radius = self._place(guards, "guards"), self._length(radius, "radius")
        guarded = self._inner.guarded(_native.Guards(place, radius, metric, sight, jump_over))
        return self._wrap(guarded, self._unguarded or (lambda: self._inner))

    def with_body_radius(self, radius: Length) -> Terrain:
        """A new terrain for a mover of this size: every cell within `radius` of a wall is wall."""
        cells = self._length(radius, "radius")
        return self._changed(lambda native: native.with_body_radius(cells))

    def with_min_patch(self, cells: int) -> Terrain:
        """A new terrain in which every patch of fewer than `cells` cells is gap."""
        cells = as_count(cells, "cells")
        return self._changed(lambda native: native.with_min_patch(cells))

    def route(
        self, start: Place, goal: Place, range: Length = 1, *, metric: Metric = "euclidean"
    ) -> NDArray[np.int64] | None:
        """A route with the fewest moves, as a `(moves + 1, 2)` array of cells, or None."""
        return _path(self._inner.route(*self._ends(start, goal), (self._length(range), metric)))

    def no_route(
        self, start: Place, goal: Place, range: Length = 1, *, metric: Metric = "euclidean"
    ) -> NoRoute | None:
        """Why there is no route and how close one gets, or None if there is a route."""
        unguarded = None if self._unguarded is None else self._unguarded()
        why = self._inner.no_route(
            *self._ends(start, goal), (self._length(range), metric), unguarded
        )
        return None if why is None else NoRoute(reason=why[0], nearest=why[1])

    def moves(
        self, pairs: ArrayLike, range: Length = 1, *, metric: Metric = "euclidean"
    ) -> NDArray[np.int64]:
        """The fewest moves for each row `from_row, from_col, to_row, to_col`, or -1 if none.

        A DataFrame or dict with those names may have them in any order.
        """
        ends = as_pairs(pairs, self.shape)
        return self._inner.moves(ends, (self._length(range), metric))

    def field(
        self,
        starts: Place,
        range: Length = 1,
        *,
        metric: Metric = "euclidean",
        max_moves: int | None = None,
    ) -> NDArray[np.int32]:
        """The fewest moves from the nearest start to every cell, or -1 where it is not reached."""
        place, out = self._place(starts, "starts"), np.empty(self.shape, np.int32)
        self._inner.field(place, (self._length(range), metric), _limit(max_moves), out.reshape(-1))
        return out

    def regions(
        self, range: Length = 1, *, metric: Metric = "euclidean"
    ) -> tuple[NDArray[np.int32], int]:
        """Labels and their count, as from `scipy.ndimage.label`.

        Regions are numbered from 1 in reading order, and cells that are not ground are 0.
        """
        out = np.empty(self.shape, np.int32)
        return out, self._inner.regions((self._length(range), metric), out.reshape(-1))

    def region_table(self, range: Length = 1, *, metric: Metric = "euclidean") -> Table:
        """A table of `region, cells, min_row, min_col, max_row, max_col`."""
        return self._inner.region_table((self._length(range), metric))

    def gaps(self, range: Length | None = None, *, nearest: bool = False) -> Table:
        """A table of `patch_a, patch_b, distance, row_a, col_a, row_b, col_b`.

        It has the shortest move between each two patches that one move within `range` joins.
        With `nearest`, it has each patch's shortest move to any other, and needs `range` only if
        there are walls. Patches are the regions at range 1.5, and distances are Euclidean.
        """
        if nearest:
            return self._inner.nearest(None if range is None else self._length(range))
        if range is None:
            raise ValueError("gaps needs a range, or nearest=True")
        return self._inner.gaps(self._length(range))

    def sweep(self, range: Length) -> Table:
        """A table of `range, regions, largest`: a row at 1.5, and at each change up to `range`."""
        return self._inner.sweep(self._length(range))

    def min_range(
        self,
        start: Place,
        goal: Place,
        *,
        metric: Metric = "euclidean",
        max_moves: int | None = None,
    ) -> MinRange:
        """The least range that connects two places, in at most `max_moves` if that is given."""
        least = self._inner.min_range(*self._ends(start, goal), metric, _limit(max_moves))
        if least is None:
            return MinRange()
        return MinRange(range=least[0], path=_path(least[1]), critical_jump=least[2])

    def min_guard(
        self,
        start: Place,
        goal: Place,
        guards: Place,
        range: Length = 1,
        *,
        metric: Metric = "euclidean",
        guard_metric: Metric = "euclidean",
        sight: bool = False,
        jump_over: bool = False,
        body_radius: Length = 0,
        min_patch: int = 0,
    ) -> MinGuard:
        """The least radius, the same for all `guards`, that cuts every route.

        `body_radius` and `min_patch` are applied after the guards, at each radius that is tried.
        """
        radius, path, reason = self._inner.min_guard(
            *self._ends(start, goal),
            (self._length(range), metric),
            _native.Guards(self._place(guards, "guards"), 0, guard_metric, sight, jump_over),
            (self._length(body_radius, "body_radius"), as_count(min_patch, "min_patch")),
        )
        return MinGuard(radius=radius, path=_path(path), reason=reason)


def _path(numbers: NDArray[np.int64] | None) -> NDArray[np.int64] | None:
    return None if numbers is None else numbers.reshape(-1, 2)


def _limit(max_moves: int | None) -> int | None:
    return None if max_moves is None else as_count(max_moves, "max_moves")
