"""`talus settle` harms no file that it was not told to write."""

from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import rasterio
from rasterio.crs import CRS

from talus_soil.tools import main

DEGREES, ZONE_33 = (CRS.from_epsg(code).to_wkt() for code in (4326, 32633))
SCALED = '<PAMDataset><PAMRasterBand band="1"><Scale>2</Scale></PAMRasterBand></PAMDataset>'


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    survey()


def survey(crs="EPSG:32633", side=8):
    place = {"crs": crs, "transform": rasterio.Affine(1, 0, 5e5, 0, -1, 5e6)}
    with rasterio.open("dem.tif", "w", "GTiff", side, side, 1, dtype="float32", **place) as file:
        file.write(3 * np.eye(side), 1)


def settle(target, *flags):
    main(["settle", "dem.tif", target, "--quiet", *flags])


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def assert_refused(target, name, *flags):
    before = contents()
    with pytest.raises(SystemExit, match=f"{name} is not part of an older {target}"):
        settle(target, *flags)
    assert contents() == before


def test_the_map_replaces_only_a_map_that_is_as_it_was_drawn(capsys):
    Path("site.png").write_bytes(b"a photograph")
    for _ in range(2):
        settle("site.tif")
        assert "the map goes to site-2.png" in capsys.readouterr().err
    assert sorted(contents()) == ["dem.tif", "site-2.png", "site.png", "site.tif"]
    assert contents()["site.png"] == b"a photograph"
    matplotlib.image.imsave("site-2.png", 1 - matplotlib.image.imread("site-2.png")[..., :3])
    before = contents()
    settle("site.tif")
    assert before.items() < contents().items()


def test_a_map_that_is_named_replaces_what_is_there():
    Path("site.png").write_bytes(b"a photograph")
    settle("site.tif", "--picture", "site.png")
    assert matplotlib.image.imread("site.png").size


@pytest.mark.parametrize(
    ("target", "name", "text", "crs"),
    [
        ("site.asc", "site.prj", DEGREES, "EPSG:32633"),
        ("site.asc", "site.PRJ", DEGREES, "EPSG:32633"),
        ("site.asc", "site.prj", "notes", "EPSG:32633"),
        ("site.asc", "site.prj", ZONE_33, None),
        ("site.bil", "site.prj", DEGREES, "EPSG:32633"),
        ("site.bil", "site.hdr", "a photograph", None),
        ("site.sdat", "site.sgrd", "notes", None),
        ("site.asc", "site.asc.aux.xml", "<PAMDataset/>", "EPSG:32633"),
        ("site.tif", "site.tif.aux.xml", SCALED, None),
        ("site.tif", "site.tif.msk", "a mask", None),
        ("site.tif", "site.tif.ovr", "overviews", None),
    ],
)
def test_another_file_in_the_way_stops_the_command(target, name, text, crs):
    survey(crs)
    Path(name).write_text(text)
    assert_refused(target, name, "--no-picture")


@pytest.mark.parametrize(
    ("target", "name", "text"),
    [
        ("site.asc", "site.prj", ZONE_33),
        ("site.tif", "site.prj", DEGREES),
        ("site.tif", "site.tfw", "2\n0\n0\n-2\n0\n0\n"),
        ("site.tif", "site.hdr", "a photograph"),
    ],
)
def test_another_file_that_does_no_harm_stays(target, name, text):
    Path(name).write_text(text)
    for _ in range(2):
        settle(target, "--no-picture")
    with rasterio.open(target) as file:
        assert (file.crs.to_epsg(), file.res, Path(name).read_text()) == (32633, (1, 1), text)


@pytest.mark.parametrize("target", ["site.tif", "site.asc", "site.bil", "site.sdat", "site.img", "site.grd"])
def test_the_same_command_runs_again_even_after_its_result_is_deleted(target):
    settle(target, "--no-picture")
    names = contents().keys()
    settle(target, "--no-picture")
    Path(target).unlink()
    settle(target, "--no-picture")
    assert contents().keys() == names


@pytest.mark.parametrize("target", ["site.asc", "site.bil"])
def test_a_result_is_replaced_with_all_its_own_files(target):
    settle(target, "--no-picture")
    Path(f"{target}.ovr").write_text("overviews of the old heights")
    survey("EPSG:32634", side=9)
    settle(target, "--no-picture")
    with rasterio.open(target) as file:
        assert (file.crs.to_epsg(), file.shape) == (32634, (9, 9)) and f"{target}.ovr" not in contents()


@pytest.mark.parametrize("crs", ["EPSG:32634", None])
@pytest.mark.parametrize(("name", "text"), [("site.shp", "a shapefile"), ("site.prj", DEGREES)])
def test_a_prj_that_has_since_been_shared_or_rewritten_stays(crs, name, text):
    settle("site.asc", "--no-picture")
    Path(name).write_text(text)
    survey(crs)
    assert_refused("site.asc", "site.prj", "--no-picture")


def test_a_header_that_two_rasters_share_stays():
    for target in "site.flt", "site.bil":
        settle(target, "--no-picture")
    survey(side=9)
    assert_refused("site.bil", "site.hdr", "--no-picture")
