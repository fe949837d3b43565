"""`talus settle`."""

import functools
import math
import re
import resource
import signal
import subprocess
import sys

import matplotlib.image
import numpy as np
import pytest
import rasterio
from rasterio import Affine
from rasterio.crs import CRS

import talus_soil as ts
from talus_soil.tools import _raster, _settling, main

UTM = Affine(2, 0, 500_000, 0, -2, 6_650_000)
SCRIPT = [sys.executable, "-c", "from talus_soil.tools import _script; _script()", "settle"]
GRID = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -9999\n1 7.5 1\n-9999 4 1\n"


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Every raster is then read and written in several strips.
    monkeypatch.setattr(_raster, "_STRIP_CELLS", 400)


@pytest.fixture
def settle(capsys):
    """Runs the command at 20°, and gives the cut and the fill."""

    def settle(*flags, source="in.tif", target="out.tif", degrees=("--repose-degrees", 20)):
        picture = [] if "--picture" in flags else ["--no-picture"]
        main(["settle", *map(str, [source, target, *degrees, *picture, *flags])])
        printed = re.fullmatch(r"cut (\S+) m3, fill (\S+) m3, drift 0 .*\n", capsys.readouterr().out)
        return float(printed[1]), float(printed[2])

    return settle


@pytest.fixture
def hill():
    """Gently rough ground at 100 m, with a block in the north-west that stands 8 m over it."""
    heights = 100 + np.random.default_rng(1).uniform(0, 0.2, (41, 51))
    heights[12:18, 13:19] += 8
    return heights.astype(np.float32)


def write(values, name="in.tif", unit=None, **profile):
    profile = {"crs": "EPSG:32633", "transform": UTM, "count": 1, **profile}
    with rasterio.open(name, "w", "GTiff", *values.shape[::-1], dtype=values.dtype, **profile) as file:
        file.write(values, file.count)
        if unit:
            file.units = [unit]


def read(name="out.tif"):
    with rasterio.open(name) as file:
        return file.read(1, masked=True).astype(float).filled(np.nan)


def steepest(heights, cell=2):
    """In degrees, between any two cells up to 6 apart."""
    padded, (rows, columns) = np.pad(heights, 6, constant_values=np.nan), heights.shape
    slopes = [
        np.nanmax(padded[y : y + rows, x : x + columns] - heights) / math.hypot(x - 6, y - 6)
        for y, x in np.ndindex(13, 13)
        if (y, x) != (6, 6)
    ]
    return math.degrees(math.atan(max(slopes) / cell))


@pytest.mark.parametrize(("cell", "base"), [(2, 0), (0.002, 3000), (30, -400)])
def test_no_slope_is_left_steeper_in_any_direction(settle, hill, cell, base):
    before = ((hill - 100) * cell / 2 + base).astype(np.float32)
    write(before, transform=Affine(cell, 0, 500_000, 0, -cell, 6_650_000))
    cut, fill = settle()
    change = read() - before
    assert 19.8 < steepest(read(), cell) < 20.8
    assert cut == fill == pytest.approx(change[change > 0].sum() * cell**2, abs=0.01, rel=1e-4)
    assert not change[30:].any() and abs(change.sum()) < 1e-4 * np.abs(change).sum()


@pytest.mark.parametrize("target", ["o.tif", "o.ASC", "o.img", "o.bil", "o.sdat", "o.gpkg", "o.grd"])
def test_a_format_keeps_the_place_the_holes_and_the_heights_and_is_read_again(settle, hill, target):
    hill[:3, :4] = -9999
    write(hill, nodata=-9999)
    settle()
    settle(target=f"new/{target}")
    with rasterio.open(f"new/{target}") as file:
        assert (file.transform, file.crs.to_epsg()) == (UTM, 32633)
    np.testing.assert_allclose(read(f"new/{target}"), read(), atol=1e-4)
    assert np.isnan(read()).sum() == 12
    assert settle(source=f"new/{target}", target="again.tif")[0] < 0.1


@pytest.mark.parametrize(
    ("flags", "target", "words"),
    [
        ([], "out.png", "PNG"),
        ([], "out.vrt", "no heights"),
        ([], "out.what", "--driver"),
        ([], "in.tif", "is an input"),
        ([], "in.tif/out.tif", "cannot write"),
        (["--picture", "out.what"], "out.tif", "picture cannot be"),
        (["--band", 2], "out.tif", "bands are 1 to 1"),
    ],
)
def test_what_cannot_be_written_is_refused_and_leaves_nothing(settle, hill, tmp_path, flags, target, words):
    write(hill)
    with pytest.raises(SystemExit, match=words):
        settle(*flags, target=target)
    assert [path.name for path in tmp_path.iterdir()] == ["in.tif"]


@pytest.mark.parametrize("target", ["o.asc", "o.gpkg"])
def test_a_mask_becomes_no_data_in_a_format_that_has_none(settle, hill, target):
    write(hill)
    with rasterio.open("in.tif", "r+") as file:
        file.write_mask(hill > 100.01)
    settle(target=target)
    np.testing.assert_array_equal(np.isnan(read(target)), hill <= 100.01)


def test_web_mercator_cuts_what_utm_does(settle, hill):
    write(hill)
    expected = settle()
    write(hill, crs="EPSG:3857", transform=Affine(4, 0, 1_670_000, 0, -4, 8_399_738))
    assert settle() == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("crs", "transform", "words"),
    [
        ("EPSG:4326", Affine(3e-4, 0, -0.45, 0, -3e-4, 51), "degrees.*EPSG:32630"),
        ("EPSG:4087", Affine(2, 0, 1e6, 0, -2, 6.6e6), "stretches.*EPSG:32632"),
        ("EPSG:3857", Affine(2e4, 0, 1e6, 0, -2e4, 8.4e6), "stretches"),
        ("EPSG:32633", Affine(2, 0, 1e9, 0, -2, 1e9), "outside its CRS"),
        (None, Affine(3e-4, 0, 32, 0, -3e-4, 0.5), "could be degrees"),
    ],
)
def test_cells_of_no_known_size_are_refused_unless_a_flag_gives_it(settle, hill, crs, transform, words):
    write(hill)
    expected = settle()
    write(hill, crs=crs, transform=transform)
    with pytest.raises(SystemExit, match=words):
        settle()
    assert settle("--xy-unit", 2 / transform.a) == expected


@pytest.mark.parametrize(
    ("metres", "profile"),
    [
        (0.3048, {"unit": "ft"}),
        (1200 / 3937, {"crs": "EPSG:32633+6360"}),
        (1, {"crs": CRS.from_wkt('LOCAL_CS["Site",UNIT["metre",1]]')}),
        (1, {"crs": "IAU_2015:30110", "transform": Affine(2, 0, 0, 0, -2, 0)}),
        (1, {"count": 2}),
    ],
)
def test_units_come_from_the_file(settle, hill, metres, profile):
    write(hill)
    expected = settle()
    write(hill / metres, **profile)
    assert settle("--band", profile.get("count", 1)) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("dtype", "marker"),
    [("uint16", 65535), ("int16", 32767), ("float32", -9999), ("float32", -3.4e38), ("float32", 0), ("float64", -555)],
)
def test_undeclared_no_data_gets_a_message_whose_remedy_works(settle, hill, dtype, marker):
    values = (hill - 50).astype(dtype)
    values[-2:, -2:] = marker
    if "float" in dtype:
        values[0, 0] = np.nan
    write(values)
    with pytest.raises(SystemExit, match="does not call no-data") as refusal:
        settle()
    assert 300 < settle(re.search(r"--nodata=[^,]+", str(refusal.value))[0])[0] < 900
    assert np.isnan(read()[-2:, -2:]).all()


def test_a_real_height_that_looks_like_no_data_can_be_kept(settle, hill):
    write(np.arange(32700, 32768, dtype=np.int16).reshape(4, 17))
    assert settle("--z-unit", 0.01) == (0, 0)
    hill[0, 0] = -50
    write(hill)
    settle("--nodata", "none")
    assert read()[0, 0] > 50


def test_ground_that_comes_to_rest_at_the_no_data_value_stays_ground(settle):
    write(np.array([[1, -1]], np.float32), nodata=0)
    settle("--height-step", 1, degrees=("--repose-degrees", 0))
    assert read() == pytest.approx(np.zeros((1, 2)), abs=1e-5)


@pytest.mark.parametrize(("across", "along"), [(1, -1), (-1, 1)])
def test_the_result_and_the_picture_have_north_up_however_the_file_is_stored(settle, hill, across, along):
    write(hill)
    settle("--picture", "plain.png")
    expected, picture = read(), matplotlib.image.imread("plain.png")
    stored = Affine(2 * across, 0, UTM.c + 102 * (across < 0), 0, -2 * along, UTM.f - 82 * (along < 0))
    write(hill[::along, ::across], transform=stored)
    settle("--picture", "turned.png")
    np.testing.assert_array_equal(read()[::along, ::across], expected)
    np.testing.assert_array_equal(matplotlib.image.imread("turned.png"), picture)
    beside_the_key = picture[:, : picture.shape[1] * 3 // 4]
    rows, columns = np.nonzero(beside_the_key[..., 0] > beside_the_key[..., 2] + 0.2)
    assert rows.mean() < 0.45 * picture.shape[0] and columns.mean() < 0.45 * picture.shape[1]


def test_a_preset_has_its_own_angle_unless_one_is_given(settle, hill):
    write(hill)
    settle("--preset", "Gravel", degrees=())
    assert 38 < steepest(read()) < 39
    settle("--preset", "gravel")
    assert 20 < steepest(read()) < 21


def test_bank_stands_up_to_its_height_and_swells_when_it_fails(settle):
    for wall, stands in (3, True), (8, False):
        write(np.tile(np.repeat([wall, 0], 60), (12, 1)).astype(np.float32), transform=Affine(0.2, 0, 5e5, 0, -0.2, 0))
        cut, fill = settle("--bank", "--preset", "stiff_clay", degrees=())
        assert cut == fill == 0 if stands else fill > 1.2 * cut > 0


def test_the_size_of_a_site_does_not_change_how_its_walls_fail(settle, hill, monkeypatch):
    write(hill)
    whole = settle("--bank", "--preset", "loam", target="whole.tif")
    monkeypatch.setattr(_settling, "_WALL_CELLS", 14 * hill.shape[1])
    settle("--bank", "--preset", "loam")
    np.testing.assert_array_equal(read(), read("whole.tif"))
    # Only more steep cells than memory should list make some of them wait.
    monkeypatch.setattr(_settling, "_STEEP_PAIRS", 0)
    assert settle("--bank", "--preset", "loam") == pytest.approx(whole, rel=0.05) and whole[0] > 100


def test_bedrock_is_in_the_unit_that_it_states_or_else_in_that_of_the_heights(settle, hill):
    rock = np.where(hill > 105, 106, np.nan)
    for ours, theirs, metres in [(None, None, 0.5), (None, "m", 1), ("m", "m", 0.5), ("m", "ft", 0.3048)]:
        write(hill * 2, unit=ours)
        write(rock / metres, "rock.tif", unit=theirs)
        settle("--bedrock", "rock.tif", "--z-unit", 0.5)
        assert read()[hill > 105].min() == pytest.approx(212, abs=0.02)


def test_bedrock_does_not_move(settle, hill):
    write(hill)
    loose = settle()[0]
    rock = np.where(hill > 105, 106, np.nan)
    write(rock[::-1], "rock.tif", transform=Affine(2, 0, UTM.c, 0, 2, UTM.f - 82))
    assert 0 < settle("--bedrock", "rock.tif")[0] < loose
    assert read()[hill > 105].min() == pytest.approx(106, abs=1e-3)
    for profile in {"transform": Affine(2, 0, UTM.c + 2, 0, -2, UTM.f)}, {"crs": "EPSG:32634"}:
        write(rock, "rock.tif", **profile)
        with pytest.raises(SystemExit, match="rock.tif: it is not on the grid"):
            settle("--bedrock", "rock.tif")


def test_each_code_has_its_own_slope(settle, hill):
    write(np.hstack([hill, hill, hill]))
    write(np.tile(np.repeat(np.uint8([10, 200, 0]), 51), (41, 1)), "soils.tif", nodata=0)
    with pytest.raises(SystemExit, match="code 200 has no soil"):
        settle("--materials", "soils.tif", "--material", "10=gravel")
    settle("--materials", "soils.tif", "--material", "10=gravel", "--material", "200=28")
    assert [steepest(part) for part in np.hsplit(read(), 3)] == pytest.approx([38.4, 28.4, 20.4], abs=0.5)


def test_rasters_of_the_wrong_thing_are_named(settle, hill, capsys):
    write(hill + 0.25)
    with pytest.raises(SystemExit, match="codes must be whole numbers"):
        settle("--materials", "in.tif")
    for lift, is_noted in [(50, True), (-1, False)]:
        write(hill + lift, "rock.tif")
        main(["settle", "in.tif", "out.tif", "--no-picture", "--bedrock", "rock.tif"])
        assert ("nowhere under the ground" in capsys.readouterr().err) == is_noted


def test_threads_change_nothing(settle, hill, capsys):
    with pytest.raises(SystemExit):
        settle("--threads", -1)
    assert "--threads must be" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        settle("--threads", 2, "--order", "sweep")
    assert "runs on one thread" in capsys.readouterr().err
    write(np.tile(hill, (3, 3)))
    settle("--threads", 1, target="one.tif")
    settle("--threads", 3)
    np.testing.assert_array_equal(read(), read("one.tif"))


def test_it_moves_what_the_library_does(settle, hill):
    write(hill)
    field = ts.Field(hill, 2, repose_angle=math.radians(20), neighbours=16)
    field.settle()
    assert settle("--order", "sweep")[0] == pytest.approx(4 * np.maximum(hill - field.heights, 0).sum(), rel=0.01)


@pytest.mark.parametrize(
    "text",
    [
        GRID.replace("-9999", "null"),
        GRID.replace("-9999", "-1.#QNAN"),
        GRID.replace("NODATA_value -9999\n", ""),
        GRID.replace("value -9999", "value -3.40282e+38").replace("-9999", "-3.4028234663852886e+38"),
        "\ufeff\n" + GRID.upper().replace("\n", "\r\n\r\n  ").replace(".", ","),
        "north: 24\nsouth: 20\neast: 16\nwest:10\nrows: 2\ncols: 3\n1 7.5 1\n* 4 1\n",
        GRID.replace("corner 10", "center 11").replace("corner 20", "center 21"),
    ],
)
def test_every_dialect_of_ascii_grid_reads_as_the_clean_file(settle, tmp_path, text):
    results = []
    for content in GRID, text:
        (tmp_path / "in.txt").write_bytes(content.encode())
        cut = settle(source="in.txt", target="out.asc")[0]
        with rasterio.open("out.asc") as file:
            results.append((cut, file.transform, file.read(1, masked=True).tolist()))
    assert results[0] == results[1] and results[0][0] > 0 and results[0][2][1][0] is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GRID.replace(" 4", " four"), "row 2, column 2"),
        (GRID + "1 2 3\n", "9 values"),
        (GRID[:-3], "5 values"),
        (GRID.replace("xllcorner 10\n", ""), "no xllcorner"),
        (GRID.replace("nrows 2", "nrows 2000000000"), "too short"),
        (GRID.replace("cellsize 2", "cellsize 0.000277778").replace("corner 10", "corner -0.45"), "degrees"),
    ],
)
def test_a_bad_ascii_grid_gets_its_cause(settle, tmp_path, text, words):
    (tmp_path / "in.asc").write_text(text)
    with pytest.raises(SystemExit, match=words):
        settle(source="in.asc")


def test_a_prj_or_a_flag_says_that_small_cells_are_metres(settle, tmp_path):
    (tmp_path / "in.asc").write_text("ncols 2\nnrows 1\nxllcorner 2\nyllcorner 3\ncellsize 0.005\n0 1\n")
    with pytest.raises(SystemExit, match="--xy-unit 1 or a .prj"):
        settle(source="in.asc")
    settle("--xy-unit", 1, source="in.asc", target="flag.tif")
    (tmp_path / "in.prj").write_text(CRS.from_epsg(32633).to_wkt(version="WKT1_ESRI"))
    settle(source="in.asc")
    for name in "flag.tif", "out.tif":
        assert np.diff(read(name)).item() == pytest.approx(0.005 * math.tan(math.radians(20)), rel=0.01)


def test_an_old_result_takes_its_sidecars_with_it(settle, hill):
    for crs in "EPSG:32633", None:
        write(hill, crs=crs)
        settle(target="out.asc")
        with rasterio.open("out.asc") as file:
            assert bool(file.crs) == bool(crs)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("stage", [b"settling", b"writing"])
def test_an_interrupted_run_leaves_the_old_result(tmp_path, stop, stage):
    write(np.random.default_rng(1).uniform(0, 3, (1000, 1000)).astype(np.float32))
    (tmp_path / "out.tif").write_text("old")
    # A shell's background job passes on SIGINT as ignored.
    heed = functools.partial(signal.signal, stop, signal.SIG_DFL)
    with subprocess.Popen([*SCRIPT, "in.tif", "out.tif"], stderr=subprocess.PIPE, preexec_fn=heed) as process:
        shown = b""
        while stage not in shown and (more := process.stderr.read1()):
            shown += more
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + stop
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.tif", "out.tif"]
    assert (tmp_path / "out.tif").read_text() == "old"


def test_a_full_disk_leaves_nothing(hill, tmp_path):
    write(hill)
    done = subprocess.run(
        [*SCRIPT, "in.tif", "new/out.tif", "--no-picture"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.returncode == 1 and b"cannot write out.tif" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.tif"]


def test_without_the_extra_it_says_what_to_install():
    script = "import sys; sys.modules['rasterio'] = None; " + SCRIPT[2]
    done = subprocess.run([sys.executable, "-c", script, "settle", "a", "b"], capture_output=True, text=True)
    assert done.returncode == 1 and "talus-soil[tools]" in done.stderr
