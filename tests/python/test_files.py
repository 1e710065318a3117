"""Reading files, the installed command, and the examples in the docs."""

import doctest
import io
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import leapgrid

ROOT = Path(__file__).parents[2]
HABITAT = ROOT / "examples/habitat.tif"


def command(*args):
    program = Path(sys.executable).with_name("leapgrid")
    return subprocess.run([program, *args], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("question", ["gaps", "sweep"])
def test_tables_equal_the_command(question):
    printed = command(question, HABITAT, "--ground", "1", "--range", "300m").stdout
    expected = pd.read_csv(io.StringIO(printed))
    table = pd.DataFrame(getattr(leapgrid.read(HABITAT, ground=1), question)("300m"))
    assert len(table) > 5
    pd.testing.assert_frame_equal(table, expected, check_dtype=False, rtol=1e-14)


def test_the_command_keeps_its_exit_codes(tmp_path):
    (tmp_path / "map.txt").write_text(".~.\n")
    route = ["route", tmp_path / "map.txt", "--from", "0,0", "--to", "0,2"]
    codes = [command(*route, "--range", reach).returncode for reach in ["2", "1", "far"]]
    assert codes == [0, 1, 2]


def test_read_takes_legends_places_and_cell_sizes(tmp_path):
    (tmp_path / "map.csv").write_text("41,11,42,21,43\n43,11,41,21,41\n")
    woods = leapgrid.read(
        tmp_path / "map.csv", [41, 42], wall=21, cell_size=30, places=["value:42"]
    )
    assert woods.ground[0].tolist() == [True, False, True, False, False]
    assert woods.walls.sum() == 2
    assert woods.route("xy:0.5,0.5", "value:42", "60m").tolist() == [[0, 0], [0, 2]]
    with pytest.warns(UserWarning, match="under two cells"):
        woods.regions("30m")
    assert (woods.cell_size, woods.range_for_gap("60m")) == (30, pytest.approx(3))


def test_read_reports_faults_and_warnings(tmp_path):
    path = tmp_path / "map.txt"
    with pytest.raises(FileNotFoundError, match="map.txt"):
        leapgrid.read(path)
    path.write_text("...\n..\n...\n")
    with pytest.raises(ValueError, match="line 2"):
        leapgrid.read(path)
    path.write_text("V.D\n")
    with pytest.warns(UserWarning, match="D"):
        level = leapgrid.read(path, places=["V"])
    with pytest.raises(IndexError, match="off the map"):
        level.route("V", "xy:9,9")


@pytest.mark.parametrize(
    "page", ["docs/python.md", "docs/costs.md", "docs/large-studies.md", "README.md"]
)
def test_docs_examples(page, monkeypatch, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text(encoding="utf-8").replace("\n```\n", "\n\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert outcome.attempted > 0 and outcome.failed == 0


@pytest.mark.parametrize("module", [leapgrid, leapgrid.dask])
def test_docstring_example(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted > 0 and outcome.failed == 0
