"""The answers equal those of SciPy and python-tcod."""

import numpy as np
import pytest
import tcod.path
from scipy import ndimage

import leapgrid

SHAPES = [(1, 70), (63, 65), (129, 40), (200, 257)]


def random_ground(shape, density):
    return np.random.default_rng(shape[1]).random(shape) < density


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("density", [0.1, 0.45, 0.62, 1])
@pytest.mark.parametrize(("range_", "connectivity"), [(1, 1), (1.5, 2)])
def test_regions_equal_scipy_labels(shape, density, range_, connectivity):
    ground = random_ground(shape, density)
    expected, count = ndimage.label(ground, ndimage.generate_binary_structure(2, connectivity))
    labels, found = leapgrid.Terrain(ground).regions(range=range_)
    assert found == count
    np.testing.assert_array_equal(labels, expected, strict=True)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("range_", "density"), [(1, 0.7), (1.5, 0.5), (3, 0.3), (8, 0.05), (13, 0.02), (30, 0.01)]
)
def test_field_equals_tcod_dijkstra(shape, range_, density):
    ground = random_ground(shape, density)
    starts = [(0, 0), (shape[0] // 2, shape[1] // 2)]
    distance = tcod.path.maxarray(shape, np.int32)
    for start in starts:
        ground[start], distance[start] = True, 0
    dy, dx = np.mgrid[-int(range_) : int(range_) + 1, -int(range_) : int(range_) + 1]
    edges = ((np.hypot(dy, dx) <= range_) & ((dy != 0) | (dx != 0))).astype(int)
    tcod.path.dijkstra2d(distance, ground.astype(np.int8), edge_map=edges, out=distance)
    distance[distance == np.iinfo(np.int32).max] = -1

    field = leapgrid.Terrain(ground).field(starts, range=range_)
    np.testing.assert_array_equal(field, distance, strict=True)


@pytest.mark.parametrize("radius", [0, 1.5, 7, 20, 45.5])
def test_zones_equal_a_thresholded_distance_transform(radius):
    guards = random_ground((300, 301), 0.0003)
    terrain = leapgrid.Terrain(np.ones_like(guards)).guarded(guards, radius)
    np.testing.assert_array_equal(terrain.walls, ndimage.distance_transform_edt(~guards) <= radius)
