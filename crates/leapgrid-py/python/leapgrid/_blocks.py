"""Connected-component labelling in blocks: the tasks that `leapgrid.dask` schedules.

1. Each block is labelled alone. Its regions are *parts* of the map's.
2. A move from one block to another has both ends within a move's span of the seam between them,
   and its line stays in the box around its ends. So labelling the strip along each seam finds
   every pair of parts that such a move links, among walls too.
3. The components of the graph of parts and links are the regions.

A table needs only the parts and rims of each block. For labels, its runs of ground are kept too,
each with its part, and are filled in once the regions are numbered.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _native
from ._arrays import Packed, as_native, as_planes, pack, unpack

Integers = NDArray[np.int64]

_BOUNDS = {
    "min_row": np.minimum,
    "min_col": np.minimum,
    "max_row": np.maximum,
    "max_col": np.maximum,
}
"""The first columns of a table of parts, and how to merge each. The last column is the cells."""
_LABEL_BITS = 32
"""A part's id is its block's ordinal above this many bits, and its label below them."""


class Moves(NamedTuple):
    range: float
    metric: str
    span: int
    """The most rows or columns between the ends of a move."""


class Rims(NamedTuple):
    """A block's edges, a move deep. A cell is a part's label, 0 for gap or -1 for wall."""

    ordinal: int
    """The block's, from 0 in reading order."""
    top: NDArray[Any]
    bottom: NDArray[Any]
    left: NDArray[Any]
    right: NDArray[Any]


class Runs(NamedTuple):
    """A block's labels, compressed. If any move is possible, a run along a row lies in one part."""

    ground: Packed
    labels: NDArray[Any]
    """One for each run, in reading order."""


class Block(NamedTuple):
    parts: Integers
    rims: Rims
    runs: Runs | None


class Summary(NamedTuple):
    """What is kept of a block once its seams are labelled."""

    parts: Integers
    links: Integers
    """Pairs of parts' ids."""


class Numbering(NamedTuple):
    regions: NDArray[np.int32]
    """The region of each part, block by block."""
    starts: Integers
    """Block `b` has the parts from `starts[b]` to `starts[b + 1]`."""


def label_block(
    moves: Moves,
    ordinal: int,
    corner: tuple[int, int],
    for_table: bool,
    ground: Any,
    walls: Any = None,
) -> Block:
    """Step 1. For labels, it gives the runs too, and only the first row of each part."""
    try:
        planes, _ = as_planes(ground, walls)
    except ValueError as error:
        raise ValueError(f"in the chunk that starts at {corner}, {error}") from None
    rows, cols = ground.shape
    found = _native.Parts(planes, moves.range, moves.metric)
    parts = found.table()
    parts += (*corner, *corner, 0)
    narrowest = np.min_scalar_type(-1 - len(parts))
    depth = min(moves.span, rows)
    width = min(moves.span, cols)

    def rim(top: int, left: int, shape: tuple[int, int]) -> NDArray[Any]:
        return _window(found, top, left, shape).astype(narrowest)

    rims = Rims(
        ordinal,
        top=rim(0, 0, (depth, cols)),
        bottom=rim(rows - depth, 0, (depth, cols)),
        left=rim(0, 0, (rows, width)),
        right=rim(0, cols - width, (rows, width)),
    )
    if for_table:
        return Block(parts, rims, None)
    (_, _, words), packed_walls = planes
    # A cell that is given as both is wall.
    words = words if packed_walls is None else words & ~packed_walls[2]
    runs = Runs((rows, cols, words), found.run_labels().astype(narrowest))
    return Block(parts[:, :1].copy(), rims, runs)


def link_block(moves: Moves, block: Block, square: Sequence[Sequence[Rims]]) -> Summary:
    """Step 2, for the seams to the right of a block and below it.

    `square` has its rims and those to its right, below it and below right, as far as they exist.
    """
    own, *beside = square[0]
    seams = []
    if beside:
        seams.append([[(own, own.right), (beside[0], beside[0].left)]])
    if len(square) > 1:
        # This strip runs on into the next blocks, for the moves that pass the corner.
        widths = [None, moves.span]
        above = [(one, one.bottom[:, :end]) for one, end in zip(square[0], widths, strict=False)]
        below = [(one, one.top[:, :end]) for one, end in zip(square[1], widths, strict=False)]
        seams.append([above, below])
    links = [_links(moves, seam) for seam in seams if moves.span > 0]
    return Summary(block.parts, np.concatenate([np.empty((0, 2), np.int64), *links]))


def _links(moves: Moves, seam: list[list[tuple[Rims, NDArray[Any]]]]) -> Integers:
    """Links that join all the parts in each region of a strip, which is a grid of rims."""
    cells = np.block([[rim for _, rim in row] for row in seam])
    is_wall = cells < 0
    planes = pack(cells > 0), pack(is_wall) if is_wall.any() else None
    strip = _window(_native.Parts(planes, moves.range, moves.metric), 0, 0, cells.shape)
    found = []
    top = 0
    for row in seam:
        left = 0
        for owner, rim in row:
            # A run of ground lies in one part and one region, so its first cell stands for it.
            starts_run = rim > 0
            starts_run[:, 1:] &= rim[:, :-1] <= 0
            regions = strip[top : top + rim.shape[0], left : left + rim.shape[1]][starts_run]
            ids = rim[starts_run].astype(np.int64) | owner.ordinal << _LABEL_BITS
            found.append(np.stack([ids, regions]))
            left += rim.shape[1]
        top += len(row[0][1])
    pairs = np.hstack(found)
    ids, regions = pairs[:, np.lexsort(pairs)]
    is_link = (regions[1:] == regions[:-1]) & (ids[1:] != ids[:-1])
    return np.column_stack([ids[:-1][is_link], ids[1:][is_link]])


def _window(parts: _native.Parts, top: int, left: int, shape: tuple[int, ...]) -> NDArray[np.int32]:
    out = np.empty(shape, np.int32)
    if out.size:
        parts.fill_window(top, left, out)
    return out


def number_parts(summaries: Sequence[Summary]) -> Numbering:
    """Step 3. Regions are numbered from 1, in reading order of their first cell."""
    starts = np.cumsum([0, *(len(summary.parts) for summary in summaries)], dtype=np.int64)
    total = int(starts[-1])
    if total >= 2**31:
        raise ValueError(f"the chunks hold {total:,} regions in all, and the limit is 2**31 - 1")
    blocks, labels = np.divmod(np.vstack([each.links for each in summaries]), 1 << _LABEL_BITS)
    ends = starts[blocks] + labels - 1
    graph = sparse.coo_matrix((np.ones(len(ends), np.bool_), ends.T), shape=(total, total))
    count, components = sparse.csgraph.connected_components(graph, directed=False)

    # Blocks are in reading order, and so are the parts of each. So a stable sort by first row puts
    # all the parts in reading order.
    first_rows = np.concatenate([summary.parts[:, 0] for summary in summaries])
    in_order = components[np.argsort(first_rows, kind="stable")]
    first_parts = np.full(count, total, np.int32)
    np.minimum.at(first_parts, in_order, np.arange(total, dtype=np.int32))
    numbers = np.empty(count, np.int32)
    numbers[in_order[np.sort(first_parts)]] = np.arange(1, count + 1, dtype=np.int32)
    return Numbering(numbers[components], starts)


def count_regions(numbering: Numbering) -> NDArray[np.int64]:
    return np.array(numbering.regions.max(initial=0), np.int64)


def fill_block(moves: Moves, ordinal: int, runs: Runs, numbering: Numbering) -> NDArray[np.int32]:
    """The region of each of a block's cells."""
    start, end = numbering.starts[ordinal : ordinal + 2]
    numbers = numbering.regions[start:end]
    rows, cols, words = runs.ground
    out = np.zeros((rows, cols), np.int32)
    if moves.span == 0:
        # With no moves, each cell is a part.
        out[unpack(words, (rows, cols))] = numbers
    else:
        ground = rows, cols, as_native(words)
        _native.fill_runs(ground, numbers[runs.labels - 1], out.reshape(-1))
    return out


def merge_tables(summaries: Sequence[Summary]) -> dict[str, NDArray[Any]]:
    """The table of regions, from those of their parts."""
    numbering = number_parts(summaries)
    count = int(count_regions(numbering))
    rows = numbering.regions - 1

    def column(index: int) -> Integers:
        return np.concatenate([summary.parts[:, index] for summary in summaries])

    table = {"region": np.arange(1, count + 1, dtype=np.int64), "cells": np.zeros(count, np.int64)}
    np.add.at(table["cells"], rows, column(-1))
    for index, (name, merge) in enumerate(_BOUNDS.items()):
        bounds = column(index)
        table[name] = np.empty(count, np.int64)
        table[name][rows] = bounds
        merge.at(table[name], rows, bounds)
    return table
