"""Timing and tables."""

import math
import os
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).parents[3]
RESULTS = ROOT / "target/bench"

MOST_ROUNDS = 9
PATIENCE = 2.0
"""A contender stops taking turns once it has run for this many seconds."""

Rows = Iterable[list[str]]
"""A table: its header, then its rows."""


def landcover() -> Path:
    return Path(os.environ["LEAPGRID_MAPS"]) / "landcover/landcover2015.tif"


def race(
    *contenders: Callable[[], Any],
    answer: Callable[[Any], Any] = np.asarray,
    agree: Callable[[Any, Any], bool] = np.array_equal,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """Each contender's best time in seconds. They take turns, and their answers must agree."""
    times: list[list[float]] = [[] for _ in contenders]
    agreed = None
    for _ in range(MOST_ROUNDS):
        for contender, taken in zip(contenders, times, strict=True):
            if sum(taken) < PATIENCE:
                start = clock()
                result = contender()
                taken.append(clock() - start)
                agreed = answer(result) if agreed is None else agreed
                assert agree(answer(result), agreed), f"{contender} disagrees"
    return [min(taken) for taken in times]


@dataclass
class Process:
    output: str
    seconds: float
    peak_mb: float


def process(*args: object, rounds: int = 1) -> Process:
    """The fastest of some runs. GNU time measures the memory, since a child's own figure would
    start from this process's."""
    runs = []
    for _ in range(rounds):
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", *map(str, args)], capture_output=True, text=True, check=False
        )
        seconds = time.perf_counter() - start
        assert done.returncode == 0, done.stderr
        runs.append(Process(done.stdout, seconds, int(done.stderr.split()[-1]) * 1024 / 1e6))
    return min(runs, key=lambda run: run.seconds)


def command(name: str, path: Path, flags: str, *more: object, rounds: int = 1) -> Process:
    """A whole `leapgrid` process on one thread."""
    program = ROOT / "target/release/leapgrid"
    return process(program, name, path, *flags.split(), *more, "--threads", 1, rounds=rounds)


def figure(value: float) -> str:
    """Three significant digits, or more before the point."""
    return f"{value:.{min(3, max(0, 2 - math.floor(math.log10(value))))}f}"


def ms(seconds: float) -> str:
    return figure(seconds * 1e3)


def times(ratio: float) -> str:
    return f"{figure(ratio)}×"
