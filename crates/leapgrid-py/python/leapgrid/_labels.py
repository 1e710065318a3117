"""Arrays with coordinates. xarray is imported only to give one back."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ._placement import Transform

Array = TypeVar("Array", bound=NDArray[Any])
Axes = tuple[tuple[Any, Any], dict[Any, tuple[Any, ...]]]
"""The names of the two dimensions, and each coordinate's dimensions, values and attributes."""

_X_NAMES = {"x", "lon", "long", "longitude", "easting"}
_Y_NAMES = {"y", "lat", "latitude", "northing"}
_SLACK = 0.01
"""How far a coordinate may be from where it should be, in cells."""


class Frame(tuple[int, int]):
    """A terrain's shape, with what is known of where its rows and columns lie."""

    axes: Axes | None = None
    """Those of the DataArray that it was made from."""
    transform: Sequence[float] | None = None
    """In GDAL's order."""


def is_labelled(values: object) -> bool:
    xarray = sys.modules.get("xarray")
    if xarray is not None and isinstance(values, xarray.Dataset):
        names = ", ".join(map(str, values.data_vars))
        raise TypeError(f"pass one of the Dataset's variables ({names}), not all of it")
    return xarray is not None and isinstance(values, xarray.DataArray)


def flattened(array: Any) -> Any:
    """A DataArray without its spare dimensions of length 1, such as a raster's one band."""
    spare = [dim for dim in array.dims if array.sizes[dim] == 1]
    spare.sort(key=lambda dim: str(dim).lower() in _X_NAMES | _Y_NAMES)
    return array.squeeze(spare[: max(array.ndim - 2, 0)])


def axes_of(array: Any) -> Axes:
    coords = array.coords.items()
    return array.dims, {name: (one.dims, one.values, dict(one.attrs)) for name, one in coords}


def in_terrain_order(values: Any, name: str, shape: tuple[int, int] | None) -> Any:
    """A DataArray that lies as the terrain does. Its cells are not loaded."""
    array = flattened(values)
    if array.ndim == 2 and isinstance(shape, Frame) and (axes := shape.axes or _centres(shape)):
        return _aligned(array, name, axes)
    return array


def unlabelled(values: Any, name: str, shape: tuple[int, int] | None) -> Any:
    """A DataArray's cells in the terrain's order, with NaN masked. Anything else is as it was."""
    if not is_labelled(values):
        return values
    cells = in_terrain_order(values, name, shape).values
    return np.ma.masked_array(cells, np.isnan(cells)) if cells.dtype.kind == "f" else cells


def labelled(array: Array, shape: Frame) -> Array:
    """An answer for each cell, as a DataArray if the terrain was made from one."""
    return array if shape.axes is None else cast(Array, as_data_array(array, shape, None))


def as_data_array(array: Any, shape: Frame, crs: str | None) -> Any:
    import xarray

    dims, coords = shape.axes or _centres(shape) or (("y", "x"), {})
    if shape.axes is None and shape.transform is not None:
        mapping = {"GeoTransform": " ".join(map(repr, shape.transform))}
        coords["spatial_ref"] = (), 0, mapping | ({"spatial_ref": crs} if crs else {})
    result = xarray.DataArray(array, dims=dims, coords=coords)
    if (name := _grid_mapping(coords)) is not None:
        result.encoding["grid_mapping"] = name
    return result


def crs_of(array: Any) -> Any:
    """From a grid mapping, as rioxarray and the CF conventions store it, or from an attribute."""
    coords = axes_of(array)[1]
    name = _grid_mapping(coords)
    attrs = {} if name is None else coords[name][2]
    return attrs.get("crs_wkt") or attrs.get("spatial_ref") or array.attrs.get("crs")


def transform_of(axes: Axes) -> Transform | None:
    """In GDAL's order, from the coordinates of the cells' centres."""
    dims, coords = axes
    name = _grid_mapping(coords)
    stored = [] if name is None else str(coords[name][2].get("GeoTransform", "")).split()
    terms = cast(Transform, tuple(map(float, stored))) if len(stored) == 6 else None
    if not any(dim in coords for dim in dims):
        return terms
    if not all(dim in coords and coords[dim][1].dtype.kind in "iuf" for dim in dims):
        return None
    y, x = dims[::-1] if _runs_along_x(dims) else dims
    dx, dy = _step(x, coords[x][1]), _step(y, coords[y][1])
    # One row or column does not show its own width.
    dx = dx or (terms[1] if terms else abs(dy))
    dy = dy or (terms[5] if terms else -abs(dx))
    if not (dx and dy):
        return None
    left, top = float(coords[x][1][0]) - dx / 2, float(coords[y][1][0]) - dy / 2
    return (left, 0, dx, top, dy, 0) if _runs_along_x(dims) else (left, dx, 0, top, 0, dy)


def _runs_along_x(dims: tuple[Any, Any]) -> bool:
    """Whether the first dimension is x."""
    return str(dims[0]).lower() in _X_NAMES or str(dims[1]).lower() in _Y_NAMES


def _grid_mapping(coords: dict[Any, tuple[Any, ...]]) -> Any:
    keys = {"crs_wkt", "spatial_ref", "GeoTransform"}
    return next((name for name, one in coords.items() if keys & one[2].keys()), None)


def _step(dim: Any, centres: NDArray[Any]) -> float:
    """The spacing of coordinates, or 0 if there is only one."""
    if len(centres) < 2:
        return 0
    even, step = np.linspace(float(centres[0]), float(centres[-1]), len(centres), retstep=True)
    if not step or not _agree(centres, even):
        raise ValueError(f"the coordinates of {dim} are not evenly spaced; resample the array")
    # Rounding in the coordinates would make a cell of 30 m one of 30.000000000004.
    return float(f"{step:.10g}")


def _agree(first: NDArray[Any], second: NDArray[Any]) -> bool:
    if first.shape != second.shape or not {first.dtype.kind, second.dtype.kind} <= set("iuf"):
        return np.array_equal(first, second)
    step = abs(float(second[-1]) - float(second[0])) / max(len(second) - 1, 1)
    rounding = 2e-7 if np.float32 in (first.dtype, second.dtype) else 1e-12
    return np.allclose(first, second, rtol=rounding, atol=step * _SLACK)


def _centres(shape: Frame) -> Axes | None:
    """The axes that a terrain's transform gives, unless it is rotated."""
    if shape.transform is None or shape.transform[2] or shape.transform[4]:
        return None
    left, dx, _, top, _, dy = shape.transform
    y, x = top + dy * (np.arange(shape[0]) + 0.5), left + dx * (np.arange(shape[1]) + 0.5)
    return ("y", "x"), {"y": (("y",), y, {}), "x": (("x",), x, {})}


def _aligned(array: Any, name: str, axes: Axes) -> Any:
    """The array turned and flipped to lie as the terrain does."""
    dims, coords = axes
    if set(array.dims) == set(dims):
        array = array.transpose(*dims)
    elif _runs_along_x(array.dims) != _runs_along_x(dims):
        array = array.transpose()
    for own, dim in zip(array.dims, dims, strict=True):
        if own not in array.coords or dim not in coords:
            continue
        centres, expected = array[own].values, coords[dim][1]
        if _agree(centres, expected):
            continue
        if not _agree(centres[::-1], expected):
            raise ValueError(
                f"{name} has other coordinates along {own} than the terrain; resample it, or pass "
                "its .values"
            )
        array = array.isel({own: slice(None, None, -1)})
    return array
