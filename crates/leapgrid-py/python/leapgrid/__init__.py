"""Exact, fast reachability on grids with jumps, walls and guards.

>>> import leapgrid
>>> river = leapgrid.Terrain([[1, 0, 0, 1, 0, 1]])
>>> river.route((0, 0), (0, 5), range=3).tolist()
[[0, 0], [0, 3], [0, 5]]
"""

import importlib
from typing import TYPE_CHECKING

from ._answers import Corridor, CostRoute, MinGuard, MinRange, NoRoute
from ._check import Check, Door, Item, Stuck
from ._job import Results, run
from ._native import VERSION
from ._picture import Picture
from ._ranking import Ranking
from ._read import read
from ._surface import CostSurface
from ._terrain import Terrain

__all__ = [
    "Check",
    "Corridor",
    "CostRoute",
    "CostSurface",
    "Door",
    "Item",
    "MinGuard",
    "MinRange",
    "NoRoute",
    "Picture",
    "Ranking",
    "Results",
    "Stuck",
    "Terrain",
    "read",
    "run",
]
__version__: str = VERSION

if TYPE_CHECKING:
    from . import dask as dask
else:

    def __getattr__(name: str) -> object:
        """Imports `leapgrid.dask` on first use, since Dask is optional and slow to import."""
        if name == "dask":
            return importlib.import_module(".dask", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
