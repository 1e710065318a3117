"""Regions of maps that are too large for memory, from Dask arrays or DataArrays over them.

The answers are those of `Terrain`, numbers included, whatever the chunks and the scheduler.

>>> import dask.array as da, leapgrid
>>> ground = da.from_array([[1, 0, 1, 0, 0, 1]], chunks=2)
>>> labels, count = leapgrid.dask.regions(ground, range=2)
>>> labels.compute().tolist(), int(count)
([[1, 0, 1, 0, 0, 2]], 2)
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, product
from operator import attrgetter
from typing import Any

import numpy as np

try:
    import dask.array as da
    from dask.base import tokenize
    from dask.highlevelgraph import HighLevelGraph

    from . import _blocks
except ModuleNotFoundError as error:
    message = f"leapgrid.dask needs {error.name}; install leapgrid with its extra, leapgrid[dask]"
    raise ModuleNotFoundError(message, name=error.name) from error

from . import _native
from ._arrays import as_length, pack
from ._grid import Length, Metric
from ._labels import (
    Frame,
    as_data_array,
    axes_of,
    crs_of,
    flattened,
    in_terrain_order,
    is_labelled,
    transform_of,
)
from ._native import METRIC, RANGE
from ._options import warn
from ._placement import as_cell_size, as_crs
from ._ranking import Table

__all__ = ["region_table", "regions"]

_Key = tuple[str | int, ...]

_REWORDINGS = {
    r"^range_for_gap\(\):": "gap_width:",
    r"range_for_gap\((.*?)\)": r"gap_width=\1",
    r'with reproject="auto"': "first, as with rasterio's WarpedVRT",
    r" in leapgrid\.read or Terrain": "",
}
"""The library's advice about lengths is for a `Terrain`. These patterns fit it to this module."""


def regions(
    ground: Any,
    range: Length = RANGE,
    walls: Any = None,
    *,
    metric: Metric = METRIC,
    gap_width: Length | None = None,
    cell_size: float | str | None = None,
    crs: object = None,
) -> tuple[Any, Any]:
    """Labels and their count, as from `Terrain.regions`, but both lazy.

    `ground` and `walls` are as `Terrain` takes them, in any chunks. If `ground` is a DataArray,
    so are the labels, and its coordinates and `crs` give the cell size as in `Terrain.from_xarray`.

    The labels have the chunks of `ground`. Any one of them depends on the whole map, so compute
    all that you need at once, as in `dask.compute(labels, count)`. The map is then read once, and
    kept as a bit for each cell and a label for each run of ground.
    """
    grid = _Map(ground, walls, cell_size, crs)
    graph = _Graph(grid, grid.moves(range, gap_width, metric), for_table=False)
    summaries = [graph.key("link", *place) for _, place, _ in graph.blocks()]
    numbering = graph.add("number", (), _blocks.number_parts, summaries)
    graph.add("count", (), _blocks.count_regions, numbering)
    for ordinal, place, _ in graph.blocks():
        runs = graph.add("runs", place, attrgetter("runs"), graph.key("label", *place))
        fill = partial(_blocks.fill_block, graph.moves, ordinal)
        graph.add("regions", place, fill, runs, numbering)
    labels = graph.array("regions", graph.chunks, np.int32).rechunk(grid.ground.chunks)
    return grid.with_coordinates(labels), graph.array("count", (), np.int64)


def region_table(
    ground: Any,
    range: Length = RANGE,
    walls: Any = None,
    *,
    metric: Metric = METRIC,
    gap_width: Length | None = None,
    cell_size: float | str | None = None,
    crs: object = None,
) -> Table:
    """The table of `Terrain.region_table`, with the arguments of `regions`.

    It is computed at once, on Dask's current scheduler, and without making the labels. Each chunk
    is read once and dropped, and the chunks' own tables are merged in the calling process.
    """
    grid = _Map(ground, walls, cell_size, crs)
    graph = _Graph(grid, grid.moves(range, gap_width, metric), for_table=True)
    for _, place, _ in graph.blocks():
        graph.add("summary", place, _as_element, graph.key("link", *place))
    one_for_each_block = tuple((1,) * len(sides) for sides in graph.chunks)
    summaries = graph.array("summary", one_for_each_block, object).compute()
    table = _blocks.merge_tables(summaries.ravel().tolist())
    if (size := grid.cell_size()) is not None:
        table["area_m2"] = table["cells"] * (size * size)
    return table


class _Map:
    """The arrays of a map, and where it lies."""

    def __init__(self, ground: Any, walls: Any, cell_size: float | str | None, crs: object) -> None:
        self.ground = _as_lazy(ground, "ground", None)
        self._frame = Frame(self.ground.shape)
        self._labelled = flattened(ground) if is_labelled(ground) else None
        transform = None
        if self._labelled is not None:
            # A coordinate for each cell, such as its longitude, is too large to load.
            large = [name for name, one in self._labelled.coords.items() if one.ndim > 1]
            slim = self._labelled.drop_vars(large)
            self._frame.axes = axes_of(slim)
            transform = transform_of(self._frame.axes)
            crs = crs_of(slim) if crs is None else crs
        self.walls = None if walls is None else _as_lazy(walls, "walls", self._frame)
        # One cell is enough for the library to convert lengths.
        planes = pack(np.ones((1, 1), np.bool_)), None
        placement = as_cell_size(cell_size), transform, as_crs(crs)
        self._corner = _native.Terrain(planes, None, placement, None)

    def cell_size(self) -> float | None:
        return self._corner.cell_size()

    def moves(self, range: Length, gap_width: Length | None, metric: str) -> _blocks.Moves:
        if gap_width is not None and range is not RANGE:
            raise ValueError("give either range or gap_width, not both")
        length = as_length(range) if gap_width is None else as_length(gap_width, "gap_width")
        try:
            cells, span, warnings = self._corner.reach(length, gap_width is not None, metric)
        except ValueError as error:
            raise ValueError(_reworded(str(error))) from None
        warn(map(_reworded, warnings))
        return _blocks.Moves(cells, metric, min(span, max(self.ground.shape)))

    def with_coordinates(self, labels: Any) -> Any:
        if self._labelled is None:
            return labels
        array = as_data_array(labels, self._frame, None)
        return array.assign_coords(self._labelled.coords).rename("region")


class _Graph:
    """Tasks by step and block. It starts with those that label and link each block."""

    def __init__(self, grid: _Map, moves: _blocks.Moves, for_table: bool) -> None:
        self.moves = moves
        # A move must not pass over a whole block, and a rim should be only some of it.
        least_side = max(2 * moves.span, 1)
        self.chunks = tuple(_merged(sides, least_side) for sides in grid.ground.chunks)
        arrays = (array for array in (grid.ground, grid.walls) if array is not None)
        self._inputs = [array.rechunk(self.chunks) for array in arrays]
        self._token = tokenize([array.name for array in self._inputs], tuple(moves), for_table)
        self._tasks: dict[_Key, tuple[Any, ...]] = {}
        down, across = map(len, self.chunks)
        for ordinal, place, corner in self.blocks():
            cells = [(array.name, *place) for array in self._inputs]
            label = partial(_blocks.label_block, moves, ordinal, corner, for_table)
            block = self.add("label", place, label, *cells)
            self.add("rims", place, attrgetter("rims"), block)
            rows = range(place[0], min(place[0] + 2, down))
            cols = range(place[1], min(place[1] + 2, across))
            square = [[self.key("rims", row, col) for col in cols] for row in rows]
            self.add("link", place, partial(_blocks.link_block, moves), block, square)

    def blocks(self) -> Iterator[tuple[int, tuple[int, int], tuple[int, int]]]:
        """Each block's ordinal, its row and column among the blocks, and its first cell."""
        axes = (enumerate(accumulate(sides[:-1], initial=0)) for sides in self.chunks)
        for ordinal, ((row, top), (col, left)) in enumerate(product(*axes)):
            yield ordinal, (row, col), (top, left)

    def key(self, step: str, *place: int) -> _Key:
        return f"leapgrid-{step}-{self._token}", *place

    def add(self, step: str, place: tuple[int, ...], *task: Any) -> _Key:
        """Adds a task: a function, and the keys of its arguments."""
        key = self.key(step, *place)
        self._tasks[key] = task
        return key

    def array(self, step: str, chunks: tuple[tuple[int, ...], ...], dtype: type) -> Any:
        """The results of a step, as a Dask array."""
        name = self.key(step)[0]
        graph = HighLevelGraph.from_collections(name, self._tasks, dependencies=self._inputs)
        return da.Array(graph, name, chunks, meta=np.empty((0,) * len(chunks), dtype))


def _reworded(message: str) -> str:
    for pattern, replacement in _REWORDINGS.items():
        message = re.sub(pattern, replacement, message)
    return message


def _as_lazy(values: Any, name: str, frame: Frame | None) -> Any:
    """A 2-D Dask array. A DataArray's NaN is masked."""
    masks_nan = is_labelled(values)
    if masks_nan:
        array = in_terrain_order(values, name, frame)
        values = array.data if array.chunks else array.chunk("auto").data
    elif not isinstance(values, da.Array):
        values = np.asanyarray(values)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be an array of booleans, not of {values.dtype}")
    if np.isnan(values.shape).any():
        raise ValueError(f"the chunks of {name} have unknown sizes; call its compute_chunk_sizes()")
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"{name} must have rows and columns, but its shape is {values.shape}")
    if frame is not None and values.shape != frame:
        raise ValueError(f"{name} has shape {values.shape}, but the map's is {frame}")
    cells = da.asanyarray(values)
    if masks_nan and cells.dtype.kind == "f":
        return da.ma.masked_where(da.isnan(cells), cells)
    return cells


def _merged(sides: Iterable[int], least: int) -> tuple[int, ...]:
    """Joins neighbouring chunks until all but the last are at least so long."""
    merged = [0]
    for side in sides:
        if side > 0 and merged[-1] >= least:
            merged.append(0)
        merged[-1] += side
    return tuple(merged)


def _as_element(value: object) -> Any:
    """An array of one row and column that holds `value`."""
    array = np.empty((1, 1), object)
    array[0, 0] = value
    return array
