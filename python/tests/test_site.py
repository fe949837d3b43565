"""A live field from rasters."""

import math
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import rasterio
from rasterio import Affine
from test_command import UTM, read, write
from test_exchange import SIZES

import talus_soil as ts
from talus_soil.tools import _raster
from talus_soil.tools.site import Site

FOOT = 0.3048
CORNERS = {
    "north-west": (np.s_[:, :], UTM),
    "south-west": (np.s_[::-1, :], Affine(2, 0, 500_000, 0, 2, 6_650_000 - 60)),
    "south-east": (np.s_[::-1, ::-1], Affine(-2, 0, 500_080, 0, 2, 6_650_000 - 60)),
}


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_raster, "_STRIP_CELLS", 300)


@pytest.fixture
def ground():
    """It rises to the north and the east, and its heights are not whole steps."""
    south, east = np.indices((30, 40))
    return (100 - 0.2 * south + 0.05 * east + np.random.default_rng(1).uniform(0, 0.01, south.shape)).astype(np.float32)


@pytest.mark.parametrize("rows_run", ["north", "south"])
@pytest.mark.parametrize("corner", CORNERS)
def test_a_point_of_the_map_is_one_point_of_the_field_and_of_the_output(ground, corner, rows_run):
    order, transform = CORNERS[corner]
    write(ground[order], transform=transform)
    point = [500_000 + 2 * 7.5, 6_650_000 - 2 * 4.5]
    with Site("in.tif", datum=95, origin=(-3, 8), rows_run=rows_run) as site:
        x, y = site.to_field(point)
        assert (x, y) == pytest.approx((-3 + 2 * 7, 8 + 2 * (25 if rows_run == "north" else 4)))
        np.testing.assert_allclose(site.to_map([[x, y]] * 2), [point] * 2, rtol=0, atol=1e-6)
        assert site.field.sample([x, y, 50])[0] == pytest.approx(ground[4, 7] - 95, abs=6e-4)
        site.field.pour([x, y, 50], 1.0)
        site.field.settle()
        site.write("out.tif")
        done = site.cut_and_fill()
        assert (done.cut, done.fill) == pytest.approx((0, 1))
        np.testing.assert_allclose(
            site.field.heights - done.rise + 95, ground[:: 1 if rows_run == "south" else -1], atol=6e-4
        )
    with rasterio.open("out.tif") as file:
        assert (file.transform, file.crs.to_epsg()) == (transform, 32633)
    assert np.argwhere(read()[order] != ground).tolist() == [[4, 7]]
    assert read()[order][4, 7] == pytest.approx(ground[4, 7] + 0.25, abs=1e-5)


@pytest.mark.parametrize("name", ["out.tif", "out.asc"])
def test_ground_that_gains_or_loses_its_data_is_written_so_in_the_files_own_unit(ground, name):
    ground[0, 0] = -9999
    write(ground, unit="ft", nodata=-9999)
    with Site("in.tif", datum=30) as site:
        site.field.write_heights([[1.5, math.nan]], (0, 29, 2, 1))
        site.write(name)
    assert read(name)[0, :3] == pytest.approx([31.5 / FOOT, math.nan, ground[0, 2]], nan_ok=True)


def test_a_hole_is_written_where_the_survey_names_no_value_for_one(ground):
    write(ground.astype(np.int16))
    with Site("in.tif") as site:
        site.field.write_heights(math.nan, (3, 0, 1, 1))
        site.write("out.tif")
    assert np.argwhere(np.isnan(read())).tolist() == [[29, 3]]


def test_a_window_of_grains_is_not_written_as_a_hole():
    write(np.zeros((60, 60), np.float32), transform=UTM @ Affine.scale(0.01))
    with Site("in.tif") as site:
        exchange = ts.Exchange(site.field, **SIZES)
        exchange.update(ts.ArrayExchangePool(), [ts.WakeSphere([0.6, 0.6, 0], 0.05)], 0.01)
        assert np.isnan(site.field.heights).any()
        site.write("out.tif")
    assert not read().any()


def test_cut_and_fill_count_only_where_the_design_has_data(ground):
    write(ground)
    design = np.full(ground.shape, np.nan)
    design[2:7, 3:13], design[20:25, 30:34] = ground[2:7, 3:13] - 1.5, ground[20:25, 30:34] + 0.5
    write(design / FOOT, "design.tif", unit="ft")
    with Site("in.tif", datum=90) as site:
        for given in (Path("design.tif"), design[::-1] - 90):
            left = site.cut_and_fill(given, picture="map.png")
            assert (left.cut, left.fill) == pytest.approx((50 * 4 * 1.5, 20 * 4 * 0.5), rel=1e-3)
            np.testing.assert_allclose(left.rise[::-1], design - ground, atol=1.1e-3)
        level = site.cut_and_fill(8)
        assert level.cut - level.fill == pytest.approx(4 * (ground - 98).sum(dtype=float), abs=0.2)
    red, _, blue = np.moveaxis(matplotlib.image.imread("map.png")[:, :1200, :3], 2, 0)
    (cut_row, cut_column), (fill_row, fill_column) = (np.argwhere(it > 0.1).mean(0) for it in (red - blue, blue - red))
    assert cut_row < fill_row and cut_column < fill_column


def test_rock_and_materials_lie_where_their_rasters_have_them_also_after_a_reset(ground):
    codes, rock = np.full(ground.shape, 10, np.uint8), np.full(ground.shape, np.nan)
    codes[:5, :8], rock[:5, :8] = 20, 95
    write(ground), write(codes, "soils.tif"), write(rock, "rock.tif")
    maps = {"material_map": "soils.tif", "material_codes": {10: 0, 20: 1}, "bedrock": "rock.tif"}
    with Site("in.tif", datum=90, materials=["loam", "stiff_clay"], bank=True, **maps) as site:
        field = site.field
    field.write_heights(0)
    field.reset()
    north_west, south_west = field.strata(0, 29), field.strata(0, 0)
    assert (north_west.bank_material, north_west.bedrock) == (1, pytest.approx(5))
    assert (south_west.bank_material, south_west.bedrock) == (0, -math.inf)
    assert north_west.floor == pytest.approx(ground[0, 0] - 90, abs=6e-4)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"material_map": "soils.tif"}, r"code 7 has no soil: .*material_codes=\{7: 0\}"),
        ({"material_map": "soils.tif", "material_codes": {7: 1}}, r"material_codes\[7\] is 1"),
        ({"material_codes": {7: 0}}, "come with a material_map"),
        ({"bedrock": "small.tif"}, "in bedrock small.tif: it is not on the grid"),
        ({"heights": "marked.tif"}, "give nodata=-9999, or nodata=math.nan"),
        ({"heights": "bare.tif"}, "as xy_unit"),
        ({"datum": math.nan}, "datum is nan"),
        ({"z_unit": 0}, "z_unit is 0"),
        ({"rows_run": "up"}, "rows_run"),
        ({"base_height": 3}, "datum"),
    ],
)
@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_bad_input_is_refused_in_the_terms_of_the_call(ground, keywords, words):
    write(ground), write(np.full(ground.shape, 7, np.uint8), "soils.tif"), write(ground[1:], "small.tif")
    write(np.where(ground > 101, -9999, ground), "marked.tif"), write(ground, "bare.tif", crs=None, transform=None)
    with pytest.raises(ts.InvalidArgumentError, match=words):
        Site(**{"heights": "in.tif", **keywords})


@pytest.mark.parametrize(("theirs", "unit"), [("5703", 1), ("6360", 1200 / 3937), ("5773", None)])
def test_a_design_must_have_the_surveys_vertical_datum_in_any_unit(ground, theirs, unit):
    write(ground, crs="EPSG:32633+5703"), write(ground / (unit or 1), "design.tif", crs=f"EPSG:32633+{theirs}")
    with Site("in.tif") as site:
        if unit:
            assert np.abs(site.cut_and_fill("design.tif").rise).max() < 1.1e-3
        else:
            with pytest.raises(ts.InvalidArgumentError, match="vertical datum is EGM96"):
                site.cut_and_fill("design.tif")


def test_a_format_hides_the_cells_from_other_programs_too_or_is_refused(ground):
    write(ground)
    with rasterio.open("in.tif", "r+") as file:
        file.write_mask(ground < 101)
    with Site("in.tif") as site:
        site.write("out.bil")
    assert np.array_equal(np.isnan(read("out.bil")), ground >= 101)
    write(np.where(ground < 101, ground, lowest := np.finfo(np.float32).min), "lowest.tif", nodata=lowest)
    with Site("lowest.tif") as site, pytest.raises(ts.InvalidArgumentError, match="would not keep the no-data"):
        site.write("out.bil")


def test_an_ascii_grid_that_would_start_in_the_east_is_refused_for_that(ground):
    write(ground, transform=CORNERS["south-east"][1])
    with Site("in.tif") as site, pytest.raises(ts.InvalidArgumentError, match="would not keep the georeferencing"):
        site.write("out.asc")


def test_no_input_is_replaced_and_a_closed_site_writes_nothing(ground, tmp_path):
    write(ground), write(ground, "design.tif")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with Site("in.tif") as site:
        site.cut_and_fill("design.tif")
        for name in ("in.tif", "design.tif"):
            with pytest.raises(ts.InvalidArgumentError, match="is an input"):
                site.write(name)
            with pytest.raises(ts.InvalidArgumentError, match="is an input"):
                site.cut_and_fill(picture=name)
        with pytest.raises(OSError, match=r"missing\.tif"):
            site.cut_and_fill("missing.tif")
    with pytest.raises(ts.InvalidArgumentError, match="closed"):
        site.write("out.tif")
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
