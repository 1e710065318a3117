"""Checks what users pass, and packs it for the native half."""

import numbers
import operator
import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._labels import Frame, axes_of, flattened, is_labelled, unlabelled

Shape = tuple[int, int]
Packed = tuple[int, int, NDArray[np.uint64]]
Planes = tuple[Packed, Packed | None]

_LEAST, _MOST = -(2**63), 2**63 - 1


def as_native(values: ArrayLike, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """An array that Rust can borrow. One that came from another process may be misaligned."""
    array = np.ascontiguousarray(values, dtype)
    return array if array.flags.aligned else array.copy()


def as_mask(values: ArrayLike, name: str, shape: Shape | None = None) -> NDArray[np.bool_]:
    """A 2-D array as booleans. Masked cells are false."""
    values = unlabelled(values, name, shape)
    array = np.asarray(np.ma.filled(values, 0) if np.ma.isMaskedArray(values) else values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be an array of booleans, not of {array.dtype}")
    if array.ndim != 2:
        raise ValueError(f"{name} must have 2 dimensions, but its shape is {array.shape}")
    if shape is not None and array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, but the map's is {shape}")
    if array.dtype == np.bool_:
        return array
    mask: NDArray[np.bool_] = array == 1
    if np.count_nonzero(mask) != np.count_nonzero(array):
        row, col = np.unravel_index(np.argmax(~mask & (array != 0)), array.shape)
        raise ValueError(
            f"{name} must be boolean or hold only 0 and 1, but holds {array[row, col]} at "
            f"({row}, {col}); pass a comparison, such as `array == 1`"
        )
    return mask


def pack(mask: NDArray[np.bool_]) -> Packed:
    rows, cols = mask.shape
    packed = np.zeros((rows, -(-cols // 64) * 8), np.uint8)
    packed[:, : -(-cols // 8)] = np.packbits(mask, axis=1, bitorder="little")
    return rows, cols, packed.reshape(-1).view("<u8").astype(np.uint64, copy=False)


def as_planes(ground: ArrayLike, walls: ArrayLike | None) -> tuple[Planes, Packed | None]:
    """The ground and the walls, and the cells that are masked in either."""
    axes = axes_of(flattened(ground)) if is_labelled(ground) else None
    ground = unlabelled(ground, "ground", None)
    ground_mask = as_mask(ground, "ground")
    if walls is None:
        masked = pack(np.ma.getmaskarray(ground)) if np.ma.is_masked(ground) else None
        return (pack(ground_mask), None), masked
    shape = Frame(ground_mask.shape)
    shape.axes = axes
    walls = unlabelled(walls, "walls", shape)
    wall_mask = as_mask(walls, "walls", shape)
    if not (np.ma.is_masked(ground) or np.ma.is_masked(walls)):
        return (pack(ground_mask), pack(wall_mask)), None
    nodata = np.ma.getmaskarray(ground) | np.ma.getmaskarray(walls)
    return (pack(ground_mask & ~nodata), pack(wall_mask & ~nodata)), pack(nodata)


def unpack(words: NDArray[np.uint64] | None, shape: Shape) -> NDArray[np.bool_]:
    if words is None:
        return np.zeros(shape, np.bool_)
    packed = words.astype("<u8", copy=False).view(np.uint8).reshape(shape[0], -1)
    return np.unpackbits(packed, axis=1, count=shape[1], bitorder="little").view(np.bool_)


def as_cells(values: ArrayLike, name: str, width: int) -> NDArray[np.int64]:
    """The numbers, in order, of rows that are each `width // 2` cells."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries")
    array = np.asarray(values)
    if array.shape in [(0,), (0, width)]:
        return np.empty(0, np.int64)
    if array.ndim not in (1, 2) or array.shape[-1] != width:
        raise ValueError(f"{name} must have shape (n, {width}), not {array.shape}")
    # Integers past 64 bits arrive as objects, and are merely off the map.
    huge = array.dtype == object and all(isinstance(number, int) for number in array.flat)
    if array.dtype.kind not in "iu" and not huge:
        raise TypeError(f"{name} must be rows and columns as integers, not {array.dtype}")
    if not np.can_cast(array.dtype, np.int64):
        for number in (int(array.min()), int(array.max())):
            if not _LEAST <= number <= _MOST:
                raise IndexError(f"{name}: row or column {number} is off the map")
    return as_native(array, np.int64).reshape(-1)


def as_pairs(pairs: Any) -> NDArray[np.int64]:
    """Queries in the order of their columns, or by name from a table that has the names."""
    names = ["from_row", "from_col", "to_row", "to_col"]
    if hasattr(pairs, "keys") and any(name in pairs for name in names):
        if missing := [name for name in names if name not in pairs]:
            raise ValueError(f"pairs has no column {missing[0]}")
        pairs = np.column_stack([pairs[name] for name in names])
    return as_cells(pairs, "pairs", 4)


def paired(starts: NDArray[np.int64], goals: NDArray[np.int64]) -> NDArray[np.int64]:
    """Queries from starts and goals, of which either may be one cell for all."""
    counts = len(starts), len(goals)
    if counts[0] != counts[1] and 1 not in counts:
        raise ValueError(
            f"there are {counts[0]} starts and {counts[1]} goals; give one goal for each start, "
            "or one for all"
        )
    return np.hstack(np.broadcast_arrays(starts, goals)).reshape(-1)


def as_place(place: Any, name: str, shape: Shape) -> Shape | str | Packed | NDArray[np.int64]:
    """A cell, a string, a mask or some cells."""
    # A game loop passes this, and NumPy would take longer over it than the search does.
    if type(place) is tuple and len(place) == 2:
        row, col = place
        if type(row) is type(col) is int and 0 <= row < shape[0] and 0 <= col < shape[1]:
            return place
    if isinstance(place, str):
        return place
    if isinstance(place, set | frozenset):
        place = list(place)
    if (
        isinstance(place, tuple)
        and len(place) == 2
        and all(isinstance(part, np.ndarray) and part.ndim == 1 for part in place)
    ):
        raise TypeError(
            f"{name} is a tuple of two arrays, which could be rows and columns or two cells; "
            "pass the mask itself, np.argwhere(mask), or a list of cells"
        )
    is_list = is_labelled(place) and place.shape[1:] == (2,) and place.dtype.kind in "iu"
    array = np.asanyarray(place if is_list else unlabelled(place, name, shape))
    is_mask = array.dtype == np.bool_ or (array.ndim == 2 and array.shape[1] != 2)
    if is_mask:
        return pack(as_mask(array, f"the mask of {name}", shape))
    if isinstance(place, np.ndarray) and array.shape == shape and np.isin(array, (0, 1)).all():
        raise ValueError(
            f"{name} could be a mask or a list of cells on a map of 2 columns; pass booleans "
            "for a mask, or a list for cells"
        )
    return as_cells(array, name, 2)


def as_starts(starts: Any, shape: Shape) -> list[Shape | str | Packed | NDArray[np.int64]]:
    """Places in order, each of which is one start."""
    if isinstance(starts, str) and starts.startswith(("file:", "object:")):
        return [starts]
    if (
        isinstance(starts, str | set | frozenset)
        or getattr(starts, "dtype", None) == np.bool_
        and np.ndim(starts) < 3
    ):
        raise TypeError("starts must be a list of places, so that each has its number")
    return [as_place(start, "starts", shape) for start in starts]


def as_habitat(habitat: Any, name: str, shape: Shape) -> Any:
    """A place, or a map of integers that numbers the cores."""
    habitat = unlabelled(habitat, name, shape)
    if getattr(habitat, "shape", None) == shape and shape[1] != 2:
        labels = np.ma.filled(np.asanyarray(habitat), 0)
        if labels.dtype.kind in "iu" and labels.max() > 1:
            if labels.min() < 0 or labels.max() >= 2**32:
                raise ValueError(f"the numbers in {name} must be from 0, for no core, to 2**32 - 1")
            return as_native(labels, np.uint32)
    return as_place(habitat, name, shape)


def as_reals(values: ArrayLike, name: str, shape: Shape) -> NDArray[Any]:
    """An array of numbers. Masked ones are inf."""
    array = np.asanyarray(unlabelled(values, name, shape))
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be numbers, not {array.dtype}")
    if np.ma.is_masked(array):
        return np.ma.filled(array.astype(np.float64), np.inf)
    return np.asarray(array)


def as_costs(costs: ArrayLike, shape: Shape) -> float | NDArray[Any]:
    """One number, or one for each cell in a type that the native half takes."""
    array = as_reals(costs, "costs", shape)
    if array.ndim == 0:
        return float(array)
    if array.shape != shape:
        raise ValueError(f"costs has shape {array.shape}, but the map's is {shape}")
    exact = (kind for kind in (np.uint8, np.float32) if np.can_cast(array.dtype, kind))
    return as_native(array, next(exact, np.float64)).reshape(-1)


def as_length_if_any(length: float | str | None, name: str = "range") -> float | str | None:
    return None if length is None else as_length(length, name)


def as_length(length: float | str, name: str = "range") -> float | str:
    """A number of cells, or a string with its unit."""
    if type(length) in (int, float) or isinstance(length, str):
        return length
    if isinstance(length, bool) or not isinstance(length, numbers.Real):
        raise TypeError(f"{name} must be a number of cells, not {length!r}")
    return float(length)


def as_area(area: int | str, name: str) -> int | str:
    """A count of cells, or a string with its unit."""
    return area if isinstance(area, str) else as_count(area, name)


def as_count(count: int, name: str) -> int:
    try:
        count = operator.index(count)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {count!r}") from None
    if count < 0:
        raise ValueError(f"{name} must be 0 or more, not {count}")
    return min(count, sys.maxsize)


def as_body_size(size: int | tuple[int, int], name: str) -> int | str:
    """The side of a square, or rows and columns as the command takes them."""
    if isinstance(size, tuple | list) and len(size) == 2:
        return ",".join(str(as_body_size(side, name)) for side in size)
    if isinstance(size, numbers.Integral) and size < 1:
        raise ValueError(f"{name} must be 1 or more, not {size}")
    return as_count(size, name)


def as_number(number: float, name: str) -> float:
    if isinstance(number, bool) or not isinstance(number, numbers.Real):
        raise TypeError(f"{name} must be a number, not {number!r}")
    return float(number)
