"""A terrain, and the questions that count moves."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answers import MinGuard, MinRange, as_path
from ._arrays import as_costs, as_length, as_planes, as_reals, as_starts
from ._check import Check, as_switches, check_of
from ._grid import Grid, Length, Metric, Place
from ._labels import (
    axes_of,
    crs_of,
    flattened,
    is_labelled,
    transform_of,
)
from ._native import METRIC, RANGE, TOUCH
from ._options import Checked
from ._placement import as_cell_size, as_crs, to_gdal_order
from ._ranking import Table
from ._surface import CostSurface


class Terrain(Grid):
    """A grid of ground, gaps and walls. It never changes, and threads may share it.

    `ground` and `walls` are 2-D boolean arrays of one shape and any strides. A cell in both is
    wall. A cell in neither, or masked in either, is gap.

    `cell_size` is a cell's width in metres, or a string such as `"100ft"`. Without it, the width
    follows from `transform` and `crs`, which are as rasterio gives them. `transform` may also be
    its six numbers, and `crs` an EPSG code, well-known text or a PROJ string.

    A move goes from ground to ground within `range`, centre to centre, along a straight line that
    touches no wall. Range 1 walks, 1.5 adds diagonals, and 2 crosses one empty cell.

    A *place* is a cell `(row, col)`, a list or `(n, 2)` array of cells, or a boolean mask. Its
    cells that are not ground are left out of a start or goal. A *length* is a number of cells.
    Both may also be strings, as the command takes them: `"xy:512000,4100000"`, `"300m"`.

    A *table* is a dict of equally long arrays, which `pandas.DataFrame` takes as it is. Its
    columns are the command's, with those in metres where the cell size is known. A missing
    integer is -1 and a missing distance is NaN.

    Beside the keywords that it lists, a method takes any other long option of the same command,
    with underscores: `gap_width="150m"`, `guard="D@5"`, `picture="route.png"`. So
    `route`, `field`, `check` and `min_range` take the rules of a game: `jump_height=4`,
    `ladder=mask`, `one_way={"down": mask}`, `portal=[(entrance, exit)]`, `lock=[(doors, keys)]`.
    """

    __slots__ = ()
    _QUESTIONS = (*Grid._QUESTIONS, "check", "moves", "regions", "sweep", "min_range", "min_guard")
    _SAVED = (*Grid._SAVED, "moves", "regions")

    def __init__(
        self,
        ground: ArrayLike,
        walls: ArrayLike | None = None,
        *,
        cell_size: float | str | None = None,
        transform: Iterable[float] | None = None,
        crs: object = None,
    ) -> None:
        placement = as_cell_size(cell_size), to_gdal_order(transform), as_crs(crs)
        planes, nodata = as_planes(ground, walls)
        self._hold(_native.Terrain(planes, None, placement, nodata))
        if crs is not None:
            self._inner.warn()

    @classmethod
    def from_xarray(
        cls,
        ground: Any,
        walls: ArrayLike | None = None,
        *,
        cell_size: float | str | None = None,
        crs: object = None,
    ) -> Terrain:
        """A terrain that lies where the DataArray `ground` does, and answers in DataArrays.

        The transform follows from the coordinates, which must be evenly spaced. The system is
        `crs`, or else that of the array's grid mapping, as rioxarray leaves it. NaN is gap.
        """
        if not is_labelled(ground):
            raise TypeError(f"ground must be a DataArray, not {type(ground).__name__}")
        ground = flattened(ground)
        (planes, nodata), axes = as_planes(ground, walls), axes_of(ground)
        system = as_crs(crs_of(ground) if crs is None else crs)
        placement = as_cell_size(cell_size), transform_of(axes), system
        return cls._of(_native.Terrain(planes, None, placement, nodata), axes)

    def with_costs(self, costs: ArrayLike) -> CostSurface:
        """The terrain with a cost for each cell, or one for all, to search by least cost.

        A cost is 0 or more. Ground whose cost is NaN, inf or masked becomes gap.
        """
        array = as_reals(costs, "costs", self._shape)
        if array.shape == self._shape and array.dtype.kind != "u" and (array < 0).any():
            # Such as a raster's -9999, which is no error where it cannot be stood on.
            array = np.where((array < 0) & ~np.asarray(self.ground), np.inf, array)
        native = self._inner.with_costs(as_costs(array, self._shape))
        return CostSurface._of(native, self._shape.axes)

    def route(
        self,
        start: Place,
        goal: Place,
        range: Length = RANGE,
        *,
        metric: Metric = METRIC,
        avoid: Place | None = None,
        **options: Any,
    ) -> NDArray[np.int64] | None:
        """A route with the fewest moves, as a `(moves + 1, 2)` array of cells, or None.

        The cells of `avoid` count as gap, apart from those of the start and the goal.
        """
        places = None if options else self._plain_places(start, goal, avoid)
        if places is None:
            reply = self._ask(
                "route",
                options,
                start=start,
                goal=goal,
                range=as_length(range),
                metric=metric,
                avoid=avoid,
            )
            return as_path(self._keys(reply)["path"])
        ends, avoided = places
        return self._inner.route(ends, as_length(range), metric, avoided)

    def routes(
        self,
        starts: ArrayLike | str,
        goals: ArrayLike | str,
        range: Length = RANGE,
        *,
        metric: Metric = METRIC,
        avoid: Place | None = None,
        **options: Any,
    ) -> list[NDArray[np.int64] | None]:
        """The `route` from each cell of `starts` to its cell of `goals`, found on all cores.

        One goal may serve all the starts, and one start all the goals. Each route keeps off `avoid`
        but for its own ends, so `avoid=starts` makes movers block one another. Pairs with a
        common end share one search, which may break ties otherwise than `route`.
        """
        reply = self._ask(
            "route",
            options,
            ends=self._paired(starts, goals),
            range=as_length(range),
            metric=metric,
            avoid=avoid,
        )
        cells, stops, _ = reply.routes()
        return [cells[a:b] if a < b else None for a, b in pairwise([0, *stops.tolist()])]

    def check(
        self,
        start: Place,
        items: Place | Iterable[Place] | None = None,
        range: Length = RANGE,
        *,
        goal: Place | None = None,
        metric: Metric = METRIC,
        doors: Iterable[tuple[Place, Place]] | Mapping[Any, Place] = (),
        switches: str | Iterable[str] = (),
        touch: Length = TOUCH,
        **options: Any,
    ) -> Check:
        """Which items can be reached from `start`, as keys open doors.

        An item is an object or a feature, or a cell of any other place. `doors` holds pairs of
        places: the first is wall until some cell of the second is reached, and then ground. Each
        object of `switches` opens the objects that its fields refer to. An item, key or switch
        counts as reached from any cell within `touch` of it.

        With a `goal`, it also finds where a player can get stuck, and `items` may be left out.
        """
        reply = self._ask(
            "check",
            options,
            start=start,
            items=items,
            goal=goal,
            range=as_length(range),
            metric=metric,
            doors=doors,
            switches=as_switches(switches) or None,
            touch=touch,
        )
        return check_of(self._keys(reply))

    def moves(
        self, pairs: ArrayLike, range: Length = RANGE, *, metric: Metric = METRIC, **options: Any
    ) -> NDArray[np.int64]:
        """The fewest moves for each row `from_row, from_col, to_row, to_col`, or -1 if none.

        A DataFrame or dict with those names may have them in any order.
        """
        return self._ask(
            "route", options, pairs=pairs, range=as_length(range), metric=metric
        ).moves()

    def field(
        self,
        starts: Place,
        range: Length = RANGE,
        *,
        metric: Metric = METRIC,
        max_moves: int | None = None,
        **options: Any,
    ) -> NDArray[np.int32]:
        """The fewest moves from the nearest start to every cell, or -1 where it is not reached."""
        return self._counts(
            self._ask(
                "field",
                options,
                starts=starts,
                range=as_length(range),
                metric=metric,
                max_moves=max_moves,
            )
        )

    def allocation(
        self,
        starts: Iterable[Place],
        range: Length = RANGE,
        *,
        metric: Metric = METRIC,
        max_moves: int | None = None,
        **options: Any,
    ) -> NDArray[np.int32]:
        """Which of the places in `starts` is nearest to each cell, from 1, or 0 if none reaches it.

        A tie goes to the lower number.
        """
        places = Checked(as_starts(starts, self._shape))
        return self._counts(
            self._ask(
                "allocation",
                options,
                starts=places,
                range=as_length(range),
                metric=metric,
                max_moves=max_moves,
            )
        )

    def regions(
        self, range: Length = RANGE, *, metric: Metric = METRIC, **options: Any
    ) -> tuple[NDArray[np.int32], int]:
        """Labels and their count, as from `scipy.ndimage.label`.

        Regions are numbered from 1 in reading order, and cells that are not ground are 0.
        """
        reply = self._ask("regions", options, range=as_length(range), metric=metric)
        return self._counts(reply), self._keys(reply)["regions"]

    def region_table(
        self,
        range: Length = RANGE,
        *,
        metric: Metric = METRIC,
        cores: Place | None = None,
        core_id: str | None = None,
        core_edge: Length | None = None,
        min_core: int | str | None = None,
        **options: Any,
    ) -> Table:
        """A table of `region, cells, min_row, min_col, max_row, max_col`.

        With `cores`, a column of that name counts those that have a cell in each region.
        """
        return self._ask(
            "regions",
            options,
            range=as_length(range),
            metric=metric,
            cores=cores,
            core_id=core_id,
            core_edge=core_edge,
            min_core=min_core,
        ).table()

    def sweep(self, range: Length, *, metric: Metric = METRIC, **options: Any) -> Table:
        """A table of `range, regions, largest`: a row at 1.5, and at each change up to `range`.

        With the metric `"edge"`, the first row is at 0.
        """
        return self._ask("sweep", options, range=as_length(range), metric=metric).table()

    def min_range(
        self,
        start: Place,
        goal: Place,
        *,
        metric: Metric = METRIC,
        max_moves: int | None = None,
        **options: Any,
    ) -> MinRange:
        """The least range that connects two places, in at most `max_moves` if that is given."""
        keys = self._keys(
            self._ask(
                "min-range", options, start=start, goal=goal, metric=metric, max_moves=max_moves
            )
        )
        jump = keys["critical_jump"]
        return MinRange(
            range=keys["range"],
            range_m=keys.get("range_m"),
            path=as_path(keys["path"]),
            critical_jump=jump and tuple(map(tuple, jump)),
            reason=keys.get("reason"),
        )

    def min_guard(
        self,
        start: Place,
        goal: Place,
        guards: Place,
        range: Length = RANGE,
        *,
        metric: Metric = METRIC,
        guard_metric: Metric = METRIC,
        sight: bool = False,
        jump_over: bool = False,
        facing: float | None = None,
        fov: float | None = None,
        body_radius: Length | None = None,
        body_size: int | tuple[int, int] | None = None,
        min_patch: int | str | None = None,
        **options: Any,
    ) -> MinGuard:
        """The least radius, the same for all `guards`, that cuts every route.

        The body and `min_patch` are applied after the guards, at each radius that is tried.
        """
        reply = self._ask(
            "min-guard",
            options,
            start=start,
            goal=goal,
            guards=guards,
            range=as_length(range),
            metric=metric,
            guard_metric=guard_metric,
            sight=sight,
            jump_over=jump_over,
            facing=facing,
            fov=fov,
            body_radius=body_radius,
            body_size=body_size,
            min_patch=min_patch,
        )
        keys = self._keys(reply)
        return MinGuard(
            radius=keys["radius"],
            radius_m=keys.get("radius_m"),
            path=as_path(keys["path"]),
            reason=keys.get("reason"),
        )
