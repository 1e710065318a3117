"""Terrains from files."""

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, overload

from . import _native
from ._options import Checked, terms_of, warn
from ._placement import as_cell_size
from ._surface import CostSurface
from ._terrain import Terrain

Values = str | float | Iterable[str | float]
Legend = Iterable[tuple[str, Values]]
Costs = str | float | PathLike[str] | Mapping[Any, float | None] | Sequence[Any]


def _is_place(value: object) -> bool:
    kinds = ("file:", "layer:", "level:", "tile:", "object:")
    return isinstance(value, str) and value.startswith(kinds)


def _legend(values: Values | None) -> list[str]:
    """All the values as one list, and then each place."""
    if values is None:
        return []
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [str(values)]
    items = list(values)
    places = [str(item) for item in items if _is_place(item)]
    others = [item for item in items if not _is_place(item)]
    return [",".join(map(str, others)), *places] if others or not places else places


def _costs(cost: object) -> list[str]:
    if hasattr(cost, "items") and getattr(cost, "ndim", 1) == 1:
        named = ((_legend(key), "" if each is None else each) for key, each in cost.items())
        return [f"{name}={each}" for names, each in named for name in names]
    if isinstance(cost, str | numbers.Real | PathLike):
        return [str(cost)]
    # A number replaces all before it, so a second one is not a list of such steps.
    if isinstance(cost, list | tuple) and not any(
        isinstance(each, list | tuple) or (nth > 0 and isinstance(each, numbers.Real))
        for nth, each in enumerate(cost)
    ):
        return [text for each in cost for text in _costs(each)]
    raise TypeError(
        "cost must be a number, a string, a path, a dict from value to cost, or a list of those "
        "with any number first; for an array of costs, use read(...).with_costs(array)"
    )


@overload
def read(
    path: str | PathLike[str],
    ground: Values | None = None,
    *,
    gap: Values | None = None,
    wall: Values | None = None,
    cost: None = None,
    band: int | None = None,
    level: str | None = None,
    format: str | None = None,
    cell_size: str | float | None = None,
    reproject: str | int | None = None,
    places: Iterable[str] = (),
    legend: Legend = (),
    **options: Any,
) -> Terrain: ...
@overload
def read(
    path: str | PathLike[str],
    ground: Values | None = None,
    *,
    gap: Values | None = None,
    wall: Values | None = None,
    cost: Costs,
    band: int | None = None,
    level: str | None = None,
    format: str | None = None,
    cell_size: str | float | None = None,
    reproject: str | int | None = None,
    places: Iterable[str] = (),
    legend: Legend = (),
    **options: Any,
) -> CostSurface: ...
def read(
    path: str | PathLike[str],
    ground: Values | None = None,
    *,
    gap: Values | None = None,
    wall: Values | None = None,
    cost: Costs | None = None,
    band: int | None = None,
    level: str | None = None,
    format: str | None = None,
    cell_size: str | float | None = None,
    reproject: str | int | None = None,
    places: Iterable[str] = (),
    legend: Legend = (),
    **options: Any,
) -> Terrain | CostSurface:
    """Read a text grid, Moving AI map, image, ROS map, CSV grid, ESRI ASCII grid or GeoTIFF.

    `ground`, `gap` and `wall` name symbols or values as the command's options do (`"41-43,90"`),
    or are a number, a place such as `"file:roads.gpkg"`, or a list of those. Places are laid
    over the values: those of `ground`, then of `gap`, then of `wall`, and last those of `legend`.
    That is a list of pairs in any order, such as `[("wall", "file:road.gpkg"), ("ground",
    "file:bridge.gpkg")]`. A numeric raster needs `ground`.

    `paint="file:road.gpkg=4"`, or a list of such, changes the values before anything reads them.

    `cell_size` is in metres, or a string such as `"30m"`, and overrides the file's. With it, a
    vector file is a map too. Its grid also holds the `file:` places in `places`.

    `reproject` is `"auto"` or an EPSG code, and resamples the map to cells of `cell_size`.

    A Tiled or LDtk level is all ground until `wall` or `gap` names a place such as
    `"layer:Collisions"`. `path` may be a Tiled world, or a folder of maps or rasters. `level` picks
    one map of those, or one level or world of an LDtk project.

    With `cost` the result is a `CostSurface`. It is anything that `--cost` takes, a dict or
    Series from value to cost, or a list of those, in which a later one wins.

    The terrain has the file's `cell_size`, `transform` and `crs`, and takes places such as `"V"`.
    List in `places` any `"value:..."` place or marker letter that you will use.

    Raises OSError if the file cannot be read, and ValueError if its content is faulty.
    """
    costs = [] if cost is None else _costs(cost)
    if cost is not None and not costs:
        raise ValueError("cost is empty")
    pairs = legend.items() if isinstance(legend, Mapping) else legend
    arguments = {
        # To the command, this name alone is standard input.
        "path": "./-" if os.fspath(path) == "-" else path,
        "ground": _legend(ground),
        "gap": _legend(gap),
        "wall": _legend(wall),
        "legend": [(kind, text) for kind, values in pairs for text in _legend(values)],
        "cost": costs,
        "band": band,
        "level": level,
        "format": format,
        "cell_size": as_cell_size(cell_size),
        "reproject": reproject,
        "places": Checked([places] if isinstance(places, str) else list(places)),
    }
    reply = _native.Terrain.ask_file("terrain", terms_of("terrain", None, arguments, options))
    warn(reply.warnings())
    native = _native.Terrain.of(reply)
    return CostSurface._of(native) if costs else Terrain._of(native)
