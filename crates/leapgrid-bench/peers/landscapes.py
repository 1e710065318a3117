"""The command on real and on very large landscapes."""

import csv
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from measure import Process, Rows, command, figure, landcover, ms, process, race, times
from numpy.typing import NDArray
from rasterio.windows import Window
from scipy import ndimage

import leapgrid

FOREST = 2


def load() -> Rows:
    def by_rasterio() -> Any:
        with rasterio.open(landcover()) as raster:
            return raster.read(1)

    def ground(read: Any) -> Any:
        return read.ground if isinstance(read, leapgrid.Terrain) else read == FOREST

    theirs, ours = race(by_rasterio, lambda: leapgrid.read(landcover(), FOREST), answer=ground)
    yield ["rasterio ms", "leapgrid ms", "faster by"]
    yield [ms(theirs), ms(ours), times(theirs / ours)]


def regions() -> Rows:
    yield ["range", "SciPy ms", "leapgrid ms", "faster by", "SciPy MB", "leapgrid MB"]
    for reach in [10, 33]:
        script = Path(__file__).with_name("scipy_regions.py")
        theirs = process(sys.executable, script, landcover(), FOREST, reach, rounds=2)
        ours = command(
            "regions", landcover(), f"--ground {FOREST} --range {reach} --json", rounds=5
        )
        expected, answer = json.loads(theirs.output), json.loads(ours.output)
        assert all(answer[key] == expected[key] for key in ["regions", "largest"])
        seconds = [expected["seconds"], ours.seconds]
        memory = map(figure, [theirs.peak_mb, ours.peak_mb])
        yield [str(reach), *map(ms, seconds), times(seconds[0] / seconds[1]), *memory]


def scattered_discs(side: int, count: int) -> NDArray[np.bool_]:
    """Discs of random size, each somewhere in its own plot of an 11-cell grid."""
    rng, plots = np.random.default_rng(1), side // 11
    corners = np.stack(np.divmod(rng.choice(plots**2, count, replace=False), plots)) * 11
    radii = rng.integers(0, 5, count)
    rows, cols = corners + rng.integers(radii, 10 - radii, (2, count))
    ground = np.zeros((side, side), np.bool_)
    for dy, dx in np.ndindex(9, 9):
        inside = np.hypot(dy - 4, dx - 4) <= radii + 0.3
        ground[rows[inside] + dy - 4, cols[inside] + dx - 4] = True
    return ground


def check_nearest(ground: NDArray[np.bool_], run: Process) -> None:
    """Holds every thousandth row to a distance transform of its surroundings."""
    labels, count = ndimage.label(ground, np.ones((3, 3)))
    rows = list(csv.DictReader(run.output.splitlines()))
    assert len(rows) == count
    for row in rows[::1000]:
        y, x = int(row["row_a"]), int(row["col_a"])
        near = labels[max(y - 60, 0) : y + 60, max(x - 60, 0) : x + 60]
        own = near == int(row["patch_a"])
        assert ndimage.distance_transform_edt(~own)[(near > 0) & ~own].min() == float(
            row["distance"]
        )


def check_sweep(path: Path, run: Process) -> None:
    """Holds some rows to `regions`, which shares no search with the sweep."""
    rows = list(csv.DictReader(run.output.splitlines()))
    for row in [*rows[::8], rows[-1]]:
        answer = json.loads(command("regions", path, f"--range {row['range']} --json").output)
        assert all(answer[key] == int(row[key]) for key in ["regions", "largest"])


def patches() -> Rows:
    yield ["map", "patches", "gaps --nearest s", "MB", "sweep --range 100 s", "MB"]
    with tempfile.TemporaryDirectory() as folder:
        for side, count in [(2591, 50_000), (8192, 500_000)]:
            ground, text = scattered_discs(side, count), Path(folder, "patches.txt")
            lines = np.where(ground, np.uint8(ord("*")), np.uint8(ord("o")))
            text.write_bytes(np.pad(lines, [(0, 0), (0, 1)], constant_values=ord("\n")).tobytes())
            nearest = command("gaps", text, "--nearest", rounds=3)
            sweep = command("sweep", text, "--range 100", rounds=3)
            check_nearest(ground, nearest)
            check_sweep(text, sweep)
            costs = [
                figure(cost) for run in (nearest, sweep) for cost in (run.seconds, run.peak_mb)
            ]
            yield [f"{side}×{side}", f"{count:,}", *costs]


def write_mosaic(path: Path, down: int, across: int) -> NDArray[np.bool_]:
    """Writes copies of the land cover side by side, and returns the ground of one."""
    with rasterio.open(landcover()) as raster:
        cells, profile = raster.read(1), raster.profile
    rows, cols = cells.shape
    profile.update(height=rows * down, width=cols * across)
    with rasterio.Env(GDAL_CACHEMAX=2000), rasterio.open(path, "w", **profile) as mosaic:
        for band in range(down):
            window = Window(0, band * rows, cols * across, rows)
            mosaic.write(np.tile(cells, (1, across)), 1, window=window)
    ground: NDArray[np.bool_] = cells == FOREST
    return ground


def scale() -> Rows:
    yield ["command", "seconds", "ns a cell", "peak MB"]
    with tempfile.TemporaryDirectory() as folder:
        mosaic, out = Path(folder, "mosaic.tif"), Path(folder, "out.tif")
        ground = write_mosaic(mosaic, 9, 5)
        rows, cols = ground.shape
        start = np.argwhere(ground)[np.count_nonzero(ground) // 2]
        goal = start + np.array([8 * rows, 4 * cols])
        legend, origin = f"--ground {FOREST} --json", f"--from {start[0]},{start[1]}"
        ends = f"{legend} {origin} --to {goal[0]},{goal[1]}"

        def row(name: str, run: Process, copies: int = 45) -> list[str]:
            per_cell = run.seconds * 1e9 / (copies * ground.size)
            return [name, *map(figure, [run.seconds, per_cell, run.peak_mb])]

        def written(window: Window) -> Any:
            with rasterio.open(out) as raster:
                return raster.read(1, window=window)

        one = command("regions", landcover(), f"{legend} --range 10", rounds=5)
        whole = command("regions", mosaic, f"{legend} --range 10", rounds=3)
        single, answer = json.loads(one.output), json.loads(whole.output)
        assert (answer["regions"], answer["largest"]) == (45 * single["regions"], single["largest"])
        yield row("`regions --range 10`, one copy", one, 1)
        yield row("`regions --range 10`", whole)

        labelled = command("regions", mosaic, f"{legend} --range 10 -o", out)
        labels = written(Window(4 * cols, 8 * rows, cols, rows))
        assert (
            np.array_equal(labels > 0, ground) and len(np.unique(labels)) == single["regions"] + 1
        )
        yield row("`regions --range 10 -o`", labelled)

        least = command("min-range", mosaic, ends)
        reach = json.loads(least.output)["range"]
        yield row(f"`min-range`, corner to corner: {reach:.0f}", least)

        route = command("route", mosaic, f"{ends} --range {reach}")
        path = np.array(json.loads(route.output)["path"])
        assert ground[path[:, 0] % rows, path[:, 1] % cols].all()
        assert np.sqrt((np.diff(path, axis=0) ** 2).sum(axis=1)).max() == reach
        yield row("`route` at that range", route)

        field = command("field", mosaic, f"{legend} {origin} --range {reach} -o", out)
        assert written(Window(goal[1], goal[0], 1, 1))[0, 0] == len(path) - 1
        yield row("`field -o` at that range", field)
