"""SciPy's best way to find regions, as a process of its own so that its memory can be measured.

Usage: scipy_regions.py GEOTIFF GROUND_VALUE RANGE
"""

import json
import sys
import time

import numpy as np
import rasterio
from scipy import ndimage, sparse, spatial


def main(path: str, value: str, reach: str) -> None:
    with rasterio.open(path) as raster:
        ground = raster.read(1) == int(value)
    start = time.perf_counter()
    labels, count = ndimage.label(ground, np.ones((3, 3)))
    edges = ground.copy()
    edges[1:-1, 1:-1] &= ~(
        ground[:-2, 1:-1] & ground[2:, 1:-1] & ground[1:-1, :-2] & ground[1:-1, 2:]
    )
    tree = spatial.cKDTree(np.argwhere(edges), balanced_tree=False, compact_nodes=False)
    pairs = labels[edges][tree.query_pairs(float(reach), output_type="ndarray")]
    pairs = pairs[pairs[:, 0] != pairs[:, 1]] - 1
    links = sparse.coo_matrix((np.ones(len(pairs), np.bool_), pairs.T), shape=(count, count))
    regions, region_of = sparse.csgraph.connected_components(links, directed=False)
    largest = np.bincount(region_of, np.bincount(labels[ground])[1:]).max()
    seconds = time.perf_counter() - start
    print(json.dumps({"regions": regions, "largest": int(largest), "seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
