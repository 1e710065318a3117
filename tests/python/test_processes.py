"""The GIL, Ctrl-C and forking."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")


def run(script):
    # The time limit only turns a hang into a failure.
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_another_thread_can_interrupt_a_search_of_hours():
    # The timer's thread can run only if the search has released the GIL.
    script = """
import os, signal, threading
import numpy as np
import leapgrid

signal.signal(signal.SIGINT, signal.default_int_handler)
terrain = leapgrid.Terrain(np.ones((6000, 6000), bool))
pairs = np.random.default_rng(1).integers(6000, size=(300_000, 4))
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    terrain.moves(pairs, range=2)
except KeyboardInterrupt:
    print("stopped", len(terrain.route((0, 0), (0, 10), range=2)))
"""
    assert run(script) == "stopped 6"


def test_a_forked_child_can_search():
    script = """
import multiprocessing
import leapgrid

def moves(col):
    return int(terrain.moves([[0, 0, 0, col]] * 2)[0])

terrain = leapgrid.Terrain([[1] * 5])
moves(1)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(moves, [2, 3, 4]))
"""
    assert run(script) == "[2, 3, 4]"
