"""Maps that come as tiles, and maps in Dask arrays."""

import os
import re
import tempfile
import time
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import numpy as np
import rasterio
from dask_image import ndmeasure
from distributed import Client, LocalCluster
from landscapes import FOREST, write_mosaic
from measure import Rows, command, figure, landcover, race, times
from numpy.typing import NDArray
from rasterio.windows import Window

import leapgrid


def write_tiles(joined: Path, folder: Path, side: int, overlap: int) -> int:
    """Cuts a raster into tiles, and returns how many there are."""
    folder.mkdir()
    with rasterio.open(joined) as raster:
        corners = list(product(range(0, raster.height, side), range(0, raster.width, side)))
        for top, left in corners:
            window = Window(left, top, side + overlap, side + overlap)
            cells = raster.read(1, window=window)
            height, width = cells.shape
            own = {"height": height, "width": width, "transform": raster.window_transform(window)}
            with rasterio.open(folder / f"{top}-{left}.tif", "w", **raster.profile | own) as tile:
                tile.write(cells, 1)
    return len(corners)


def mosaic() -> Rows:
    yield ["tiles", "`regions` with", "joined MB", "tiles MB", "memory"]
    with tempfile.TemporaryDirectory() as scratch:
        joined = Path(scratch, "joined.tif")
        write_mosaic(joined, 2, 2)
        for side, overlap, flags in [
            (3000, 0, "--range 10"),
            (3000, 0, "--range 10 --reproject EPSG:6933"),
            (3000, 100, "--range 10"),
            (300, 0, "--range 10"),
        ]:
            folder = Path(scratch, f"{side}-{overlap}")
            if not folder.exists():
                count = write_tiles(joined, folder, side, overlap)
            runs, tables = [], []
            for path in [joined, folder]:
                table = Path(scratch, "table.csv")
                runs.append(command("regions", path, f"--ground {FOREST} {flags} --table", table))
                tables.append(table.read_bytes())
            assert runs[0].output == runs[1].output and tables[0] == tables[1]
            yield [
                f"{count:,}" + (f", overlapping by {overlap}" if overlap else ""),
                f"`{flags}`",
                *(figure(run.peak_mb) for run in runs),
                times(runs[1].peak_mb / runs[0].peak_mb),
            ]


@cache
def forest() -> NDArray[np.bool_]:
    return leapgrid.read(landcover(), FOREST).ground


def same_regions(first: tuple[Any, Any], second: tuple[Any, Any]) -> bool:
    """Whether two sets of labels, with their counts, differ at most in their numbering."""
    count = int(first[1])
    renumbered = np.zeros(count + 1, np.int32)
    pairs = [
        (own.compute(), other.compute())
        for own, other in zip(first[0].blocks.ravel(), second[0].blocks.ravel(), strict=True)
    ]
    for own, other in pairs:
        renumbered[own] = other
    is_one_to_one = renumbered[0] == 0 and np.array_equal(np.sort(renumbered), range(count + 1))
    return (
        count == int(second[1])
        and is_one_to_one
        and all(np.array_equal(renumbered[own], other) for own, other in pairs)
    )


def dask_labels() -> Rows:
    """From chunks of booleans in memory to chunks of labels in memory."""

    def by_dask_image(ground: Any) -> Any:
        return dask.persist(*ndmeasure.label(ground, np.ones((3, 3), np.bool_)))

    def by_leapgrid(ground: Any) -> Any:
        return dask.persist(*leapgrid.dask.regions(ground, range=1.5))

    yield ["chunks", "dask-image CPU s", "leapgrid CPU s", "faster by"]
    cells = np.tile(forest(), (2, 2))
    with dask.config.set(scheduler="synchronous"):
        for side in [2048, 4096, 8192]:
            ground = da.from_array(cells, side).map_blocks(np.ascontiguousarray).persist()
            contenders = (partial(each, ground) for each in [by_dask_image, by_leapgrid])
            theirs, ours = race(
                *contenders, answer=tuple, agree=same_regions, clock=time.process_time
            )
            yield [f"{side}×{side}", figure(theirs), figure(ours), times(theirs / ours)]


@cache
def forest_wrapped(side: int) -> NDArray[np.bool_]:
    """The forest and so much of its next copies that any chunk of this side is a slice of it."""
    return np.pad(forest(), (0, side), "wrap")


def repeated_forest(side: int, block_info: Any) -> NDArray[np.bool_]:
    (top, bottom), (left, right) = block_info[None]["array-location"]
    row, col = np.remainder((top, left), forest().shape)
    return forest_wrapped(side)[row : row + bottom - top, col : col + right - left].copy()


def peak_mb() -> float:
    """This process's own peak on Linux. That of `getrusage` would start from its parent's."""
    kibibytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(kibibytes) * 1024 / 1e6


def assert_is_repeated(table: dict[str, Any], one: dict[str, Any], down: int, across: int) -> None:
    """Holds every row of a table to that of one copy, moved to its place and in reading order."""
    rows, cols = forest().shape
    copy_row, copy_col, region = np.indices((down, across, len(one["region"]))).reshape(3, -1)
    top, left = copy_row * rows, copy_col * cols
    order = np.argsort(top + one["min_row"][region], kind="stable")
    assert np.array_equal(table["region"], np.arange(1, len(order) + 1))
    shifts = {"cells": 0, "min_row": top, "max_row": top, "min_col": left, "max_col": left}
    for name, shift in shifts.items():
        assert np.array_equal(table[name], (one[name][region] + shift)[order]), name


def dask_table(down: int = 60, across: int = 30) -> Rows:
    side, reach = 4096, 10
    rows, cols = forest().shape
    chunks = da.core.normalize_chunks(side, (down * rows, across * cols))
    cells = partial(repeated_forest, side)
    ground = da.map_blocks(cells, chunks=chunks, meta=np.empty((0, 0), np.bool_))
    # With no limit on memory, nothing is spilled to disk, and the peak is all that was needed.
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, memory_limit=0, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        workers = client.run(os.getpid)
        table = leapgrid.dask.region_table(ground, range=reach)
        assert client.run(os.getpid) == workers
        busy = sum(client.run(time.process_time).values())
        peaks = client.run(peak_mb).values()
    assert_is_repeated(table, leapgrid.Terrain(forest()).region_table(reach), down, across)
    yield ["cells", "chunks", "regions", "workers' CPU s", "peak MB of each worker"]
    counts = (f"{count:,}" for count in (ground.size, ground.npartitions, len(table["region"])))
    yield [*counts, figure(busy), ", ".join(map(figure, peaks))]
