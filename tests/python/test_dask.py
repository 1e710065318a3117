"""`leapgrid.dask` gives what `Terrain` does, in any chunks and on any scheduler."""

import logging
import os
import pickle
import signal
import subprocess
import sys
from functools import partial

import dask
import dask.array as da
import numpy as np
import pytest
import rasterio
import rioxarray
import xarray as xr
from dask.callbacks import Callback
from distributed import Client, LocalCluster
from rasterio.vrt import WarpedVRT

import leapgrid

RANGES = [0, 0.9, 1, 1.5, 2, 2.3, 3, 5, 8.5, 12, 26, 40, np.inf]
METRICS = ["euclidean", "manhattan", "chebyshev", "edge"]


@pytest.fixture(autouse=True)
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def assert_tables_equal(table, expected):
    assert list(table) == list(expected)
    for name, column in expected.items():
        np.testing.assert_array_equal(table[name], column, name, strict=True)


def assert_as_terrain(terrain, ground, **terms):
    labels, count = dask.compute(*leapgrid.dask.regions(ground, **terms))
    table = leapgrid.dask.region_table(ground, **terms)
    for_terrain = {key: terms[key] for key in terms.keys() & {"range", "metric", "gap_width"}}
    expected, expected_count = terrain.regions(**for_terrain)
    np.testing.assert_array_equal(np.asarray(labels), np.asarray(expected), strict=True)
    assert count == expected_count
    assert_tables_equal(table, terrain.region_table(**for_terrain))
    return labels, expected


def random_chunks(rng, shape):
    """Uneven, and with some of no length."""
    cuts = (np.sort(rng.integers(0, side + 1, rng.integers(0, 7))) for side in shape)
    return tuple(
        tuple(np.diff([0, *ends, side]).tolist()) for ends, side in zip(cuts, shape, strict=True)
    )


@pytest.mark.filterwarnings("ignore:range .* is under one cell")
@pytest.mark.parametrize("seed", range(130))
def test_random_maps_in_random_chunks(seed):
    rng = np.random.default_rng(seed)
    reach = RANGES[seed % len(RANGES)]
    span = min(max(reach, 1), 40)
    shape = rng.integers(1, 20 + 9 * span, 2)
    # So sparse that many regions hang on a single move.
    ground = rng.random(shape) < rng.uniform(0.3, 1.5) / (1 + span**2)
    walls = rng.random(shape) < rng.uniform(0, 0.4) / span if rng.random() < 0.6 else None
    assert_as_terrain(
        leapgrid.Terrain(ground, walls),
        da.from_array(ground, random_chunks(rng, shape)),
        range=reach,
        walls=None if walls is None else da.from_array(walls, random_chunks(rng, shape)),
        metric=rng.choice(METRICS).item(),
    )


@pytest.mark.parametrize("chunks", [(1, 1), (1, 60), (50, 2), (3, 5)])
def test_chunks_narrower_than_the_range(chunks):
    rng = np.random.default_rng(1)
    ground, walls = rng.random((2, 30, 40)) < [[[0.04]], [[0.05]]]
    terrain = leapgrid.Terrain(ground, walls)
    lazy = da.from_array(ground, chunks)
    assert_as_terrain(terrain, lazy, range=6, walls=walls)
    assert leapgrid.dask.regions(lazy, range=6)[0].chunks == lazy.chunks


@pytest.mark.parametrize("ends", [[(3, 3), (5, 5)], [(2, 5), (4, 3)]])
def test_a_wall_in_a_third_chunk_stops_a_move_past_the_corner(ends):
    ground, walls = np.zeros((2, 8, 8), bool)
    ground[tuple(np.transpose(ends))] = True
    count = partial(leapgrid.dask.regions, da.from_array(ground, 4), 2, metric="chebyshev")
    assert int(count(walls)[1]) == 1
    for third in [(3, 4), (4, 3)] if ends[0] == (3, 3) else [(3, 3), (4, 4)]:
        walls = np.zeros_like(ground)
        walls[third] = True
        assert int(count(walls)[1]) == 2


@pytest.mark.parametrize("parts", [0, 127, 128, 32767, 32768])
def test_a_chunk_of_as_many_regions_as_a_narrow_integer_holds(parts):
    ground = np.zeros((4, 2 * parts + 1), bool)
    ground[1:3, 1::2] = True
    assert_as_terrain(leapgrid.Terrain(ground), da.from_array(ground, (2, -1)))


@pytest.mark.parametrize("width", [63, 64, 65, 128, 200])
def test_long_runs_that_end_at_the_edges_of_words(width):
    ground, walls = np.random.default_rng(width).random((2, 40, 400)) < [[[0.99]], [[0.01]]]
    ground[1::2] = False
    lazy = da.from_array(ground, (15, width))
    assert_as_terrain(leapgrid.Terrain(ground, walls), lazy, walls=walls)


def test_masked_cells_are_gap():
    rng = np.random.default_rng(2)
    ground, walls = (
        np.ma.masked_array(rng.random((30, 30)) < share, rng.random((30, 30)) < 0.2)
        for share in (0.4, 0.2)
    )
    assert_as_terrain(
        leapgrid.Terrain(ground, walls), da.from_array(ground, 7), range=2, walls=walls
    )


def test_nothing_is_read_until_it_is_asked_for_and_then_once():
    read = []

    def cells(block_id):
        read.append(block_id)
        return np.ones((4, 4), bool)

    ground = da.map_blocks(cells, chunks=((4, 4), (4, 4)), meta=np.empty((0, 0), bool))
    labels, count = leapgrid.dask.regions(ground, range=2)
    assert (read, labels.dtype, labels.shape, count.shape) == ([], np.int32, (8, 8), ())
    assert dask.compute(labels.sum(), count) == (64, 1)
    assert sorted(read) == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_two_questions_of_one_map_do_not_share_answers():
    ground = da.from_array(np.array([[1, 0, 1, 0, 0, 1]], bool), 3)
    walls = np.arange(6)[None] == 1
    terms = [{}, {"metric": "edge"}, {"range": 3}, {"range": 3, "walls": walls}]
    counts = (leapgrid.dask.regions(ground, **each)[1] for each in terms)
    assert dask.compute(*counts) == (3, 2, 1, 2)


@pytest.mark.parametrize("terms", [{"range": "70m"}, {"gap_width": "60m"}])
def test_a_data_array_comes_back_with_its_coordinates(terms):
    rng = np.random.default_rng(3)
    coords = {
        "band": [1],
        "y": 3999985.0 - 30 * np.arange(40),
        "x": 500015.0 + 30 * np.arange(50),
        "spatial_ref": ((), 0, {"spatial_ref": "EPSG:32617"}),
        "height": (("y", "x"), rng.random((40, 50))),
    }
    cells = rng.choice([1, 0, np.nan], (1, 40, 50), p=[0.15, 0.75, 0.1])
    ground = xr.DataArray(cells, coords, ("band", "y", "x"))
    walls = ground.copy(data=rng.random(cells.shape) < 0.1)
    terrain = leapgrid.Terrain.from_xarray(ground, walls)
    turned = walls.isel(y=slice(None, None, -1)).transpose("x", "y", "band").chunk(9)

    assert leapgrid.dask.regions(ground.chunk(13), **terms)[0].chunks == (
        (13, 13, 13, 1),
        (13, 13, 13, 11),
    )
    labels, expected = assert_as_terrain(terrain, ground.chunk(13), walls=turned, **terms)
    xr.testing.assert_identical(labels, expected.rename("region"))
    assert labels.encoding["grid_mapping"] == "spatial_ref"


def test_a_cell_size_gives_lengths_and_areas():
    ground = np.random.default_rng(4).random((20, 20)) < 0.2
    terrain = leapgrid.Terrain(ground, cell_size="100ft")
    assert_as_terrain(terrain, da.from_array(ground, 6), range="65m", cell_size="100ft")


ONES = da.ones((4, 4), dtype=bool, chunks=2)


@pytest.mark.parametrize(
    ("terms", "kind", "message"),
    [
        ({"ground": ONES[0]}, ValueError, r"ground must have rows and columns.*\(4,\)"),
        ({"ground": ONES[:0]}, ValueError, "ground must have rows and columns"),
        ({"ground": ONES[ONES[:, 0]]}, ValueError, "compute_chunk_sizes"),
        ({"ground": "cover.tif"}, TypeError, "ground must be an array of booleans"),
        ({"ground": xr.Dataset({"cover": ("x", [1])})}, TypeError, r"variables \(cover\)"),
        ({"walls": ONES[1:]}, ValueError, r"walls has shape \(3, 4\), but the map's is \(4, 4\)"),
        ({"range": -1}, ValueError, "range"),
        ({"range": "30m"}, ValueError, "cell_size"),
        ({"range": 2, "gap_width": 1}, ValueError, "not both"),
        ({"metric": "taxi"}, ValueError, "taxi"),
    ],
)
def test_faulty_arguments_are_refused_before_any_work(terms, kind, message):
    with pytest.raises(kind, match=message):
        leapgrid.dask.regions(**{"ground": ONES} | terms)


@pytest.mark.filterwarnings("ignore:range .* is under one cell")
def test_a_range_of_zero_leaves_rims_of_no_cells():
    table = leapgrid.dask.region_table(da.ones((3, 3), dtype=bool), 0)
    assert table["cells"].tolist() == [1] * 9


@pytest.mark.parametrize("argument", ["range", "gap_width"])
@pytest.mark.parametrize(("crs", "height"), [(4326, 1), (3857, 1), (32617, 2)])
def test_advice_for_a_map_with_no_cell_size_can_be_followed(argument, crs, height):
    ground = xr.DataArray(ONES, {"y": height * np.arange(4.0), "x": np.arange(4.0)})
    advice = r'WarpedVRT, or accept one size with cell_size= \(as in cell_size="30m"\), or give'
    with pytest.raises(ValueError, match=f"^{argument}: a length .*{advice}"):
        leapgrid.dask.regions(ground, crs=f"EPSG:{crs}", **{argument: "300m"})


def test_warnings_name_the_argument_gap_width():
    with pytest.warns(UserWarning, match="can be crossed, use gap_width=$"):
        leapgrid.dask.regions(ONES, "40m", cell_size=30)
    with pytest.warns(UserWarning, match='^gap_width=300 has no unit.* gap_width="300m" for'):
        leapgrid.dask.regions(ONES, gap_width=300, cell_size=30)


def test_a_map_in_degrees_takes_metres_through_a_warped_vrt(tmp_path):
    # Strips of ground, with about 220 m and 670 m between them.
    cells = np.tile(np.repeat(np.uint8([1, 2, 1, 2, 1]), [5, 2, 5, 6, 5]), (1, 20, 1))
    coords = {"band": [1], "y": 1 - np.arange(20) / 1000, "x": 3 + np.arange(23) / 1000}
    path = tmp_path / "cover.tif"
    xr.DataArray(cells, coords).rio.write_crs(4326).rio.to_raster(path)
    with rasterio.open(path) as file, WarpedVRT(file, crs="EPSG:32631") as warped:
        cover = rioxarray.open_rasterio(warped, chunks=8)
    assert int(leapgrid.dask.regions(cover == 1, gap_width="400m")[1]) == 2


def test_a_faulty_value_is_named_with_its_chunk():
    cover = np.ones((4, 4), int)
    cover[3, 2] = 41
    with pytest.raises(ValueError, match=r"starts at \(2, 2\), ground .* holds 41 at \(1, 0\)"):
        leapgrid.dask.region_table(da.from_array(cover, 2))


def test_a_warning_comes_once_and_points_at_the_caller():
    with pytest.warns(UserWarning, match="no diagonal moves") as caught:
        leapgrid.dask.region_table(ONES, range=1.41)
    assert [warning.filename for warning in caught] == [__file__]


def misaligned(value):
    """A copy whose arrays lie at odd addresses, as they may after a trip between workers."""
    buffers = []
    data = pickle.dumps(value, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[memoryview(b"." + each.raw())[1:] for each in buffers])


def test_results_of_tasks_may_be_misaligned(landscape):
    terrain, ground, terms = landscape

    def misalign(key, result, graph, state, worker):
        state["cache"][key] = misaligned(result)

    with Callback(posttask=misalign):
        assert_as_terrain(terrain, ground, **terms)


def test_a_terrain_and_its_arguments_may_be_misaligned():
    ground = np.ma.masked_array([[1, 1, 1, 0, 1]], [[0, 0, 0, 0, 1]])
    surface = leapgrid.Terrain(ground, ground == 0).with_costs(np.arange(5.0)[None])
    copy, goals = misaligned((surface, np.array([[0, 2]])))
    assert not goals.flags.aligned
    assert copy.route((0, 0), goals).cost == 2


def test_dask_is_optional():
    script = """
import sys
sys.modules["dask"] = None
import leapgrid
assert leapgrid.Terrain([[1]]).regions()[1] == 1
leapgrid.dask
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.endswith("install leapgrid with its extra, leapgrid[dask]\n")


@pytest.fixture(scope="module")
def landscape():
    ground, walls = np.random.default_rng(5).random((2, 300, 400)) < [[[0.06]], [[0.03]]]
    terms = {"range": 5, "walls": da.from_array(walls, 100)}
    return leapgrid.Terrain(ground, walls), da.from_array(ground, 100), terms


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address=None,
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.mark.parametrize("scheduler", ["threads", "processes"])
def test_local_schedulers(landscape, scheduler):
    terrain, ground, terms = landscape
    with dask.config.set(scheduler=scheduler, num_workers=2):
        assert_tables_equal(leapgrid.dask.region_table(ground, **terms), terrain.region_table(5))


def test_a_cluster_of_two_processes(landscape, client):
    terrain, ground, terms = landscape
    with dask.config.set(scheduler=client):
        assert_as_terrain(terrain, ground, **terms)


def test_the_count_after_the_labels_does_not_redefine_their_tasks(landscape, client, caplog):
    terrain, ground, terms = landscape
    labels, count = leapgrid.dask.regions(ground, **terms)
    logger = logging.getLogger("distributed.scheduler")
    logger.addHandler(caplog.handler)
    with dask.config.set(scheduler=client):
        kept = client.persist(labels)
        client.gather(client.futures_of(kept))
        assert int(count) == terrain.regions(5)[1]
    logger.removeHandler(caplog.handler)
    assert "run_spec" not in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_worker_that_is_killed_part_way_changes_nothing(landscape, client, tmp_path):
    terrain, ground, terms = landscape

    def read(cells, block_id):
        """The first worker to read its fourth chunk dies, with all that it holds."""
        with open(tmp_path / str(os.getpid()), "a") as log:
            log.write(".")
            is_fourth = log.tell() == 4
        if is_fourth and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return cells

    workers = set(client.run(os.getpid).values())
    with dask.config.set(scheduler=client):
        assert_as_terrain(terrain, ground.map_blocks(read, meta=ground), **terms)
    killed = int((tmp_path / "killed").read_text())
    assert killed in workers - set(client.run(os.getpid).values())
