"""Cores and their ranking, against SciPy and against the command."""

import json
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import shapely
from scipy import ndimage
from scipy.sparse import csgraph

import leapgrid

EXAMPLES = Path(__file__).parents[2] / "examples"
HABITAT, COSTS = EXAMPLES / "habitat.tif", EXAMPLES / "costs.csv"
EIGHT = np.ones((3, 3), bool)


def numerator(areas, distances, dispersal):
    return areas @ 0.5 ** (csgraph.floyd_warshall(distances) / dispersal) @ areas


def test_cores_and_their_importance_agree_with_scipy():
    forest = leapgrid.read(HABITAT, ground=1)
    labels, count = ndimage.label(ndimage.distance_transform_edt(forest.ground) > 2, EIGHT)
    assert np.array_equal(forest.cores(core_edge="60m"), labels)

    cores = range(1, count + 1)
    areas = np.bincount(labels.ravel())[1:].astype(float)
    # A core grown by one cell is as far from a centre as the core is from that cell's edge.
    fields = (
        ndimage.distance_transform_edt(~ndimage.binary_dilation(labels == n, EIGHT)) for n in cores
    )
    distances = np.array([ndimage.minimum(field, labels, cores) for field in fields])
    distances[distances > 40] = 0
    whole = numerator(areas, distances, 10)
    rests = ~np.eye(count, dtype=bool)
    without = np.array(
        [numerator(areas[rest], distances[rest][:, rest].copy(), 10) for rest in rests]
    )

    ranking = forest.rank(dispersal=10, core_edge=2, range=40)
    assert ranking.pc == pytest.approx(whole / labels.size**2)
    assert (ranking.eca, ranking.eca_m2) == pytest.approx((whole**0.5, whole**0.5 * 900))
    assert ranking.cores["dpc"] == pytest.approx(100 * (1 - without / whole))
    assert len(ranking.links["dpc"]) == np.count_nonzero(distances) // 2


@pytest.mark.parametrize("by_cost", [False, True])
def test_rank_is_the_commands(tmp_path, by_cost):
    legend = {"cost": COSTS} if by_cost else {"ground": 1}
    land = leapgrid.read(HABITAT, places=["value:1"], **legend)
    ranking = land.rank("600m", "value:1", min_core="3ha", probability=0.3, restore="value:1")
    flags = [part for name, value in legend.items() for part in (f"--{name}", str(value))]
    terms = "--dispersal 600m --cores value:1 --min-core 3ha --probability 0.3 --restore value:1"
    flags += f"{terms} --table cores --links links --gains gains --json".split()
    command = [os.environ.get("LEAPGRID_BIN", "leapgrid"), "rank", HABITAT, *flags]
    printed = json.loads(subprocess.check_output(command, cwd=tmp_path))
    for key in ["dispersal", "dispersal_m", "pc", "iic", "eca", "eca_m2"]:
        assert getattr(ranking, key) == printed[key]
    for name in ["cores", "links", "gains"]:
        table = pd.read_csv(tmp_path / name)
        assert len(table) > 5
        pd.testing.assert_frame_equal(
            pd.DataFrame(getattr(ranking, name)), table, check_dtype=False
        )


def test_an_array_of_integers_numbers_the_cores():
    land, parks = leapgrid.Terrain(np.ones((1, 7), bool)), np.array([[9, 9, 4, 0, 0, 0, 9]])
    assert land.cores(parks).tolist() == parks.tolist()
    assert land.cores(parks > 0).tolist() == [[1, 1, 1, 0, 0, 0, 2]]
    assert land.rank(1, parks).cores["core"].tolist() == [4, 9]
    assert land.gaps(1, cores=parks, metric="edge")["distance"].tolist() == [0]
    assert land.region_table(cores=parks)["cores"].tolist() == [2]
    with pytest.raises(ValueError, match="from 0"):
        land.cores(parks - 1)


def test_links_and_corridors_by_cost():
    costs = np.array([[1, 9, 1, 2, 1], [2, 2, 2, 9, 9]])
    land = leapgrid.Terrain(costs > 0).with_costs(costs)
    assert land.gaps(1, cores=costs == 1, max_cost=7)["distance"].tolist() == [7, 3]
    corridor = land.corridor(cores=costs == 1, range=1)
    assert (corridor.best, corridor.links) == (3, 2)
    assert np.array_equal(corridor.detours == 0, costs < 9)
    for ends in [{}, {"start": (0, 0)}, {"start": (0, 0), "goal": (0, 1), "cores": costs == 1}]:
        with pytest.raises(TypeError, match="either"):
            land.corridor(**ends)


def test_a_list_gives_a_list_and_a_ranking_pickles():
    woods = leapgrid.Terrain([[1, 1, 1, 0, 0, 1, 0, 0, 1, 1, 1]])
    short, long = woods.rank([0.3, 2])
    assert (len(short.links["dpc"]), long.pc) == (2, pytest.approx(29.5 / 121))
    copy = pickle.loads(pickle.dumps(long))
    assert (copy.pc, copy.links["distance"].tolist()) == (long.pc, [2, 5, 2])
    assert woods.sweep(9, metric="edge")["range"].tolist() == [0, 2]
    assert woods.picture(None, "rank", 2).svg().startswith("<svg")


def test_masked_cells_are_nodata_as_in_a_file(tmp_path):
    path = tmp_path / "coast.asc"
    header = "ncols 9\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9\n"
    path.write_text(header + "2 1 1 1 -9 1 1 1 2\n")
    with rasterio.open(path) as raster:
        from_array = leapgrid.Terrain(raster.read(1, masked=True) == 1)
    from_file = leapgrid.read(path, ground=1)
    for coast in [from_file, from_array, pickle.loads(pickle.dumps(from_file))]:
        with pytest.warns(UserWarning, match='crosses nodata.*wall="nodata"'):
            assert coast.rank(1, core_edge=1).pc == pytest.approx(12 / 64)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"dispersal": []}, ValueError, "dispersal="),
        ({"dispersal": None}, TypeError, "dispersal"),
        ({"dispersal": "2km"}, ValueError, "cell_size="),
        ({"dispersal": 2, "probability": 2}, ValueError, "between 0 and 1"),
        ({"dispersal": 2, "max_cost": 2}, ValueError, "range="),
        ({"dispersal": 2, "core_id": "id"}, ValueError, "vector file"),
        ({"dispersal": 2, "min_core": "big"}, ValueError, "min_core"),
    ],
)
def test_errors_name_pythons_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        leapgrid.Terrain([[1, 0, 1]]).rank(**arguments)


def test_a_geopackage_holds_the_cores_their_links_and_the_candidates(tmp_path):
    land, path = leapgrid.read(HABITAT, cost=COSTS, places=["value:1"]), tmp_path / "study.gpkg"
    both = land.save(path, "rank", ["1km", "2km"], "value:1", min_core="20ha", restore="value:1")
    for layer, name in [("cores", "cores"), ("links", "links"), ("candidates", "gains")]:
        about, _, shapes, columns = pyogrio.raw.read(path, layer=layer)
        table, shapes = dict(zip(about["fields"], columns, strict=True)), shapely.from_wkb(shapes)
        assert about["crs"] == "EPSG:32633"
        assert table["dpc"].tolist() == [dpc for one in both for dpc in getattr(one, name)["dpc"]]
        if layer == "links":
            assert shapely.get_num_points(shapes).max() > 10
            assert shapely.get_x(shapely.get_point(shapes, 0)) == pytest.approx(
                500_015 + 30 * table["col_a"]
            )
        else:
            assert shapely.area(shapes) == pytest.approx(table["area_m2"])
    numbers = land.save(tmp_path / "cores.tif", "cores", 7 * land.cores("value:1", min_core="20ha"))
    with rasterio.open(tmp_path / "cores.tif") as raster:
        assert np.array_equal(raster.read(1), numbers)


def test_scenarios_picks_and_study_areas_are_those_of_the_command():
    sites, district = (f"file:{EXAMPLES / name}.geojson" for name in ("sites", "district"))
    road = f"file:{EXAMPLES / 'bypass.geojson'}=4"
    terms = {"core_edge": "30m", "within": district}
    ranking = leapgrid.read(HABITAT, ground=1).rank(
        "300m",
        scenario=[road, EXAMPLES / "habitat-2040.tif"],
        restore=sites,
        restore_id="name",
        restore_as=1,
        pick=1,
        **terms,
    )
    with_road = leapgrid.read(HABITAT, ground=1, paint=road).rank("300m", **terms)
    planted = leapgrid.read(HABITAT, ground=1, paint=f"{sites}#name=meadow=1").rank("300m", **terms)
    for each in (ranking, pickle.loads(pickle.dumps(ranking))):
        assert each.scenarios[0]["eca_percent"] == pytest.approx(with_road.eca_percent)
        gained = pytest.approx(100 * (planted.pc / each.pc - 1))
        assert each.picked == [{"candidate": "meadow", "dpc": gained}]
        assert list(each.gains["candidate"]) == ["quarry", "meadow", "orchard", "common"]
        changes = pd.DataFrame(each.changes)
        assert set(changes.fate) == {"kept", "split", "merged", "lost", "new"}
        assert changes.dpc_after.notna().all()
    assert (with_road.scenarios, with_road.picked, with_road.changes) == ([], [], {})


def test_an_array_is_painted_with_kinds_and_can_skip_removals():
    woods = leapgrid.Terrain(np.array([[1, 1, 0, 1, 1]], bool))
    ranking = woods.rank(1, restore=(0, 2), restore_as="ground", no_removals=True)
    assert ranking.gains["dpc"] == pytest.approx([100 * (25 / 12 - 1)])
    assert np.isnan(ranking.cores["dpc"]).all()
    assert "dpc" not in ranking.links
    with pytest.raises(ValueError, match="give ground, gap or wall"):
        woods.rank(1, scenario="0,2=1")


@pytest.mark.filterwarnings("error")
def test_long_removals_warn_before_they_start():
    # Every path along this row passes all the cores between its ends, so removals would take hours.
    row = leapgrid.Terrain(np.tile([True, False], (1, 20_000)))
    with pytest.raises(UserWarning, match="20,?000 cores in turn may take .* no_removals=True"):
        row.rank(1000, range=2)
