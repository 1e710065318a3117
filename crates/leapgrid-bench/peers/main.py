"""Times leapgrid against its Python peers on one thread. Every timed answer is checked.

Usage: main.py [SECTION...]. It prints the tables, and saves them in target/bench.
"""

import os
import sys

import arrays
import costs
import earth
import landscapes
import large_maps
import links
import platformers
import turns
import walls
from measure import RESULTS

SECTIONS = {
    "python-field": arrays.field,
    "python-route": arrays.short_route,
    "python-turn": turns.turn,
    "python-turn-parts": turns.parts,
    "platformers": platformers.bulk,
    "python-costs": costs.fields,
    "cost-process": costs.whole_process,
    "cost-links": links.cost_links,
    "sparse-scipy": arrays.sparse_field,
    "zones": arrays.zones,
    "load": landscapes.load,
    "regions": landscapes.regions,
    "patches": landscapes.patches,
    "scale": landscapes.scale,
    "mosaic": large_maps.mosaic,
    "dask-labels": large_maps.dask_labels,
    "dask-table": large_maps.dask_table,
    "worldcover": earth.worldcover,
    "walled-land": walls.land_cover,
    "walled-cases": walls.other_cases,
}


def main(names: list[str]) -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    RESULTS.mkdir(parents=True, exist_ok=True)
    for name in names or SECTIONS:
        print(f"\n## {name}\n")
        lines: list[str] = []
        for cells in SECTIONS[name]():
            for row in [cells] if lines else [cells, ["--:"] * len(cells)]:
                lines.append(f"| {' | '.join(row)} |\n")
                print(lines[-1], end="", flush=True)
        (RESULTS / f"{name}.md").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
