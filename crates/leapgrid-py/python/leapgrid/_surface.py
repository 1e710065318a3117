"""A terrain with costs, and the questions that add them up."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._answers import CostRoute, as_path
from ._arrays import as_length, as_native, as_place, as_reals, as_starts
from ._grid import Grid, Length, Metric, Place
from ._labels import labelled
from ._native import METRIC, RANGE_WITH_COSTS
from ._options import Checked


class CostSurface(Grid):
    """A terrain whose ground has costs, from `Terrain.with_costs` or `read(cost=...)`.

    A move costs its length in cells times the mean of its two end cells' costs. Moves, places and
    lengths are otherwise those of `Terrain`, but the default range is 1.5. A cost given as a
    length, such as `"5km"`, is the cost of going that far where each cell costs 1.
    """

    __slots__ = ()
    _QUESTIONS = (*Grid._QUESTIONS, "least_costs")

    def __init__(self) -> None:
        raise TypeError("a CostSurface comes from Terrain.with_costs, or from read with cost=")

    def __getstate__(self) -> dict[str, Any]:
        only = self._inner.only_cost()
        return super().__getstate__() | {"costs": np.asarray(self.costs) if only is None else only}

    @property
    def costs(self) -> NDArray[np.float64]:
        """Each cell's cost, or inf if it has none, as a new array. Only those of ground count."""
        out, only = np.empty(self._shape, np.float64), self._inner.only_cost()
        if only is None:
            self._inner.fill_costs(out.reshape(-1))
        else:
            out.fill(only)
        return labelled(out, self._shape)

    def route(
        self,
        start: Place,
        goal: Place,
        range: Length = RANGE_WITH_COSTS,
        *,
        metric: Metric = METRIC,
        avoid: Place | None = None,
        **options: Any,
    ) -> CostRoute | None:
        """A route of least cost, or None.

        The cells of `avoid` count as gap, apart from those of the start and the goal.
        """
        places = None if options else self._plain_places(start, goal, avoid)
        if places is None:
            keys = self._keys(
                self._ask(
                    "route",
                    options,
                    start=start,
                    goal=goal,
                    range=as_length(range),
                    metric=metric,
                    avoid=avoid,
                )
            )
            path = as_path(keys["path"])
            cost = keys["cost"], keys.get("cost_m")
            length = keys["length"], keys.get("length_m")
        else:
            path, cost, length = self._inner.cost_route(
                places[0], as_length(range), metric, places[1]
            )
        return None if path is None else _route(path, *cost, *length)

    def routes(
        self,
        starts: ArrayLike | str,
        goals: ArrayLike | str,
        range: Length = RANGE_WITH_COSTS,
        *,
        metric: Metric = METRIC,
        avoid: Place | None = None,
        **options: Any,
    ) -> list[CostRoute | None]:
        """The `route` from each cell of `starts` to its cell of `goals`, found on all cores.

        One goal may serve all the starts, and one start all the goals. Each route keeps off `avoid`
        but for its own ends, so `avoid=starts` makes movers block one another. Many pairs with a
        common goal share one search, which may break ties otherwise than `route`.
        """
        reply = self._ask(
            "route",
            options,
            ends=self._paired(starts, goals),
            range=as_length(range),
            metric=metric,
            avoid=avoid,
        )
        cells, stops, measures = reply.routes()
        rows = np.where(np.isnan(measures), np.array(None), measures).reshape(-1, 4).tolist()
        spans = zip(pairwise([0, *stops.tolist()]), rows, strict=True)
        return [_route(cells[a:b], *row) if a < b else None for (a, b), row in spans]

    def least_costs(
        self,
        pairs: ArrayLike,
        range: Length = RANGE_WITH_COSTS,
        *,
        metric: Metric = METRIC,
        **options: Any,
    ) -> NDArray[np.float64]:
        """The least cost for each row `from_row, from_col, to_row, to_col`, or inf if none."""
        return self._ask(
            "route", options, pairs=pairs, range=as_length(range), metric=metric
        ).least_costs()

    def field(
        self,
        starts: Place,
        initial: ArrayLike | None = None,
        max_cost: Length | None = None,
        *,
        range: Length = RANGE_WITH_COSTS,
        metric: Metric = METRIC,
        **options: Any,
    ) -> NDArray[np.float64]:
        """The least cost from any start to every cell, or inf where it is not reached.

        `initial` is the value that each start counts from, and may be negative. It is one number,
        one for each start in order, or an array of the map's shape. A mask is in reading order. A
        start whose value is infinite is left out.
        """
        place = as_place(starts, "starts", self._shape)
        values = None
        if initial is not None:
            values = as_reals(initial, "initial", self._shape)
            cells = self._inner.cells(place, "starts")
            if values.shape == self._shape:
                values = values[cells[:, 0], cells[:, 1]]
            elif isinstance(starts, set | frozenset) and values.ndim:
                raise TypeError("a set has no order, so initial cannot follow it; pass a list")
            elif values.shape not in [(), (len(cells),)]:
                raise ValueError(f"initial has shape {values.shape}, for {len(cells)} starts")
            values = as_native(np.broadcast_to(values, len(cells)), np.float64)
        return self._measures(
            self._ask(
                "field",
                options,
                starts=Checked(place),
                initial=values,
                max_cost=max_cost,
                range=as_length(range),
                metric=metric,
            )
        )

    def allocation(
        self,
        starts: Iterable[Place],
        range: Length = RANGE_WITH_COSTS,
        *,
        metric: Metric = METRIC,
        max_cost: Length | None = None,
        **options: Any,
    ) -> NDArray[np.int32]:
        """Which of the places in `starts` is cheapest from each cell, from 1, or 0 if none is.

        A tie, to within rounding, goes to the lower number.
        """
        places = Checked(as_starts(starts, self._shape))
        return self._counts(
            self._ask(
                "allocation",
                options,
                starts=places,
                range=as_length(range),
                metric=metric,
                max_cost=max_cost,
            )
        )


def _route(
    path: NDArray[np.int64],
    cost: float,
    cost_m: float | None,
    length: float,
    length_m: float | None,
) -> CostRoute:
    return CostRoute(path=path, cost=cost, cost_m=cost_m, length=length, length_m=length_m)
