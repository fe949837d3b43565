import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import rasterio
import trimesh
from rasterio import Affine

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/python"
GRID = {"crs": "EPSG:32633", "transform": Affine(2, 0, 500_000, 0, -2, 5_000_000)}


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def raster(path, values, scale=1.0, mask=None, **profile):
    rows, columns = values.shape
    with rasterio.open(
        path, "w", "GTiff", columns, rows, dtype=values.dtype, **{"count": 1, **GRID, **profile}
    ) as file:
        file.write(values, 1)
        file.scales = [scale] * file.count
        if mask is not None:
            file.write_mask(mask)
    return path


@pytest.mark.parametrize(
    ("dtype", "unit", "profile", "options"),
    [
        ("float32", 1, {"nodata": -9999}, []),
        ("float64", 1, {"nodata": np.nan}, []),
        ("int16", 0.1, {"nodata": -32768, "scale": 0.1, "compress": "lzw", "predictor": 2}, []),
        ("float32", 1, {"mask": np.arange(21 * 31).reshape(21, 31) > 0}, []),
        ("float32", 0.3048, {"crs": "EPSG:2222", "transform": Affine.scale(2 / 0.3048)}, ["--z-unit", 0.3048]),
    ],
)
def test_a_geotiff_settles_and_keeps_its_place_and_holes(run, tmp_path, spike, dtype, unit, profile, options):
    values = (spike / unit).astype(dtype)
    values[0, 0] = profile.get("nodata", 0)
    source, target = raster(tmp_path / "in.tif", values, **profile), tmp_path / "new/out.tif"
    assert "drift 0 " in run("settle_geotiff.py", source, target, "--repose-degrees", 20, *options)
    with rasterio.open(source) as before, rasterio.open(target) as after:
        assert (after.crs, after.transform, after.scales) == (before.crs, before.transform, before.scales)
        np.testing.assert_array_equal(after.read_masks(), before.read_masks())
        metres = after.read(1, masked=True) * unit
    assert metres.sum() == pytest.approx(20, abs=1e-3)
    assert np.abs(np.diff(metres)).max() == pytest.approx(2 * np.tan(np.radians(20)), abs=0.02)
    assert target.with_suffix(".png").exists()


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        ({"crs": "EPSG:4326"}, "geographic"),
        ({"transform": Affine.scale(2, -3)}, "2 by 3, not square"),
        ({"transform": Affine.rotation(30)}, "rotated"),
        ({"crs": "EPSG:2222"}, "foot: give --z-unit"),
        ({"count": 3}, "3 bands"),
    ],
)
def test_a_geotiff_that_would_be_misread_is_refused(run, tmp_path, spike, profile, words):
    with pytest.raises(SystemExit, match=words):
        run("settle_geotiff.py", raster(tmp_path / "in.tif", spike, **profile), tmp_path / "out.tif")
    assert not (tmp_path / "out.tif").exists()


@pytest.mark.parametrize(("nodata", "words"), [(None, "does not call no-data"), (-9999, "every cell is no-data")])
def test_no_data_is_never_taken_for_ground(run, tmp_path, nodata, words):
    source = raster(tmp_path / "in.tif", np.full((2, 2), -9999, np.int16), nodata=nodata)
    with pytest.raises(SystemExit, match=words):
        run("settle_geotiff.py", source, tmp_path / "out.tif")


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
