import json
import re
import runpy
import sys
from pathlib import Path

import pytest
import trimesh

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/python"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_a_mesh_file_digs(run, tmp_path):
    trimesh.creation.box([800, 600, 20]).export(tmp_path / "spade.stl")
    arguments = "dig_mesh.py", tmp_path / "spade.stl", "--picture", tmp_path / "dug.png"
    with pytest.raises(SystemExit, match="millimetres"):
        run(*arguments)
    assert float(re.match(r"lifted (\S+) m3, drift 0 ", run(*arguments, "--scale", 0.001, "--turn", 0, 15, 0))[1]) > 0


def test_a_sleeping_pool_stays_close_to_a_dynamic_one(run):
    awake, error = re.search(r"(\d+) of 100000 .* (\S+) mm", run("sleep_pool.py"), re.DOTALL).groups()
    assert 0 < int(awake) < 1000 and float(error) < 2


def test_a_batch_gives_the_one_thread_bits(run):
    assert "the bits are the same" in run("batch.py", "--fields", 6)


def test_a_scoop_that_is_planned_by_sampling_plays_as_planned(run):
    loads = json.loads(run("plan_scoop.py", "--rounds", 3, "--samples", 8))
    assert loads["played_kg"] == loads["planned_kg"] > 20
