"""Checks what users pass, and packs it for the native half."""

import operator
import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Shape = tuple[int, int]


def as_mask(values: ArrayLike, name: str, shape: Shape | None = None) -> NDArray[np.bool_]:
    """A 2-D array as booleans. Masked cells are false."""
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


def pack(mask: NDArray[np.bool_]) -> tuple[int, int, NDArray[np.uint64]]:
    rows, cols = mask.shape
    packed = np.zeros((rows, -(-cols // 64) * 8), np.uint8)
    packed[:, : -(-cols // 8)] = np.packbits(mask, axis=1, bitorder="little")
    return rows, cols, packed.reshape(-1).view("<u8").astype(np.uint64, copy=False)


def unpack(words: NDArray[np.uint64] | None, shape: Shape) -> NDArray[np.bool_]:
    if words is None:
        return np.zeros(shape, np.bool_)
    packed = words.astype("<u8", copy=False).view(np.uint8).reshape(shape[0], -1)
    return np.unpackbits(packed, axis=1, count=shape[1], bitorder="little").view(np.bool_)


def as_cells(values: ArrayLike, name: str, width: int, shape: Shape) -> NDArray[np.uintp]:
    """The numbers, in order, of rows that are each `width // 2` cells."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries")
    array = np.asarray(values)
    if array.shape in [(0,), (0, width)]:
        return np.empty(0, np.uintp)
    if array.ndim not in (1, 2) or array.shape[-1] != width:
        raise ValueError(f"{name} must have shape (n, {width}), not {array.shape}")
    # Integers past 64 bits arrive as objects, and are merely off the map.
    huge = array.dtype == object and all(isinstance(number, int) for number in array.flat)
    if array.dtype.kind not in "iu" and not huge:
        raise TypeError(f"{name} must be rows and columns as integers, not {array.dtype}")
    cells = array.reshape(-1, 2)
    outside = (cells < 0) | (cells >= shape)
    if outside.any():
        row, col = cells[np.argmax(outside.any(axis=1))]
        raise IndexError(
            f"{name}: cell ({row}, {col}) is off the map, which has {shape[0]} rows and "
            f"{shape[1]} columns, counted from 0"
        )
    return np.ascontiguousarray(cells, np.uintp).reshape(-1)


def as_pairs(pairs: Any, shape: Shape) -> NDArray[np.uintp]:
    """Queries in the order of their columns, or by name from a table that has the names."""
    names = ["from_row", "from_col", "to_row", "to_col"]
    if hasattr(pairs, "keys") and any(name in pairs for name in names):
        if missing := [name for name in names if name not in pairs]:
            raise ValueError(f"pairs has no column {missing[0]}")
        pairs = np.column_stack([pairs[name] for name in names])
    return as_cells(pairs, "pairs", 4, shape)


def as_place(place: Any, name: str, shape: Shape) -> _native.Place:
    """A cell, some cells or a mask."""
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
    array = np.asanyarray(place)
    is_mask = array.dtype == np.bool_ or (array.ndim == 2 and array.shape[1] != 2)
    if is_mask:
        return _native.Place.from_mask(pack(as_mask(array, f"the mask of {name}", shape)))
    if isinstance(place, np.ndarray) and array.shape == shape and np.isin(array, (0, 1)).all():
        raise ValueError(
            f"{name} could be a mask or a list of cells on a map of 2 columns; pass booleans "
            "for a mask, or a list for cells"
        )
    return _native.Place.from_cells(as_cells(array, name, 2, shape))


def as_count(count: int, name: str) -> int:
    try:
        count = operator.index(count)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {count!r}") from None
    if count < 0:
        raise ValueError(f"{name} must be 0 or more, not {count}")
    return min(count, sys.maxsize)
