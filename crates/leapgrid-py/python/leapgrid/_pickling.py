"""A terrain's pickled state. Every version that was released must keep loading.

Version 1 is a list of planes: the terrain's, then those without its guards if it has any. Each is
the shape, the ground's words and the walls' or None. Version 2 is a dict that holds that list and
the placement, with the transform in GDAL's order. That of a `CostSurface` also has `costs`: one
number, or an array. `axes` has the coordinates of a terrain that was made from a DataArray, and
`nodata` the words of the cells that are nodata. `body` has the mover's rows and columns, and is
one cell if it is missing.
"""

from typing import Any

from . import _native
from ._arrays import Packed, Shape, as_costs, as_native
from ._placement import as_cell_size

VERSION = 2


def state_of(terrain: _native.Terrain) -> dict[str, Any]:
    both = [one for one in (terrain, terrain.unguarded()) if one is not None]
    return {
        "version": VERSION,
        "planes": [(one.shape(), one.words(False), one.words(True)) for one in both],
        "cell_size": terrain.cell_size(),
        "transform": terrain.transform(),
        "crs": terrain.crs(),
        "nodata": terrain.nodata(),
        "body": terrain.body(),
    }


def _packed(shape: Shape, words: Any) -> Packed:
    return *shape, as_native(words)


def restore(state: list[Any] | dict[str, Any]) -> _native.Terrain:
    if isinstance(state, list):
        state = {"version": 1, "planes": state}
    if state["version"] > VERSION:
        raise ValueError("this terrain was pickled by a later leapgrid; upgrade to load it")
    planes, *twin = (
        (_packed(shape, ground), None if walls is None else _packed(shape, walls))
        for shape, ground, walls in state["planes"]
    )
    placement = as_cell_size(state.get("cell_size")), state.get("transform"), state.get("crs")
    nodata = None if state.get("nodata") is None else _packed(planes[0][:2], state["nodata"])
    body = state.get("body", (1, 1))
    terrain = _native.Terrain(planes, twin[0] if twin else None, placement, nodata, body)
    if "costs" in state:
        return terrain.with_costs(as_costs(state["costs"], terrain.shape()))
    return terrain
