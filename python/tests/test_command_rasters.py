"""What `talus settle` takes for ground in a raster."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from rasterio import Affine
from rasterio.enums import ColorInterp

from talus_soil.tools import main

GRID = {"crs": "EPSG:32633", "transform": Affine(2, 0, 500_000, 0, -2, 5_000_000)}
HIDDEN = np.arange(8 * 9).reshape(8, 9) < 20
LEVEL = np.where(HIDDEN, 0, 8)
"""Level ground, with a pit where it is hidden that is too shallow to look like no-data."""


def settle(*arguments):
    main(["settle", *map(str, arguments)])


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
def test_a_geotiff_settles_and_keeps_its_place_and_holes(capsys, tmp_path, spike, dtype, unit, profile, options):
    values = (spike / unit).astype(dtype)
    values[0, 0] = profile.get("nodata", 0)
    source, target = raster(tmp_path / "in.tif", values, **profile), tmp_path / "new/out.tif"
    settle(source, target, "--repose-degrees", 20, *options)
    assert "drift 0 " in capsys.readouterr().out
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
def test_a_geotiff_that_would_be_misread_is_refused(tmp_path, spike, profile, words):
    with pytest.raises(SystemExit, match=words):
        settle(raster(tmp_path / "in.tif", spike, **profile), tmp_path / "out.tif")
    assert not (tmp_path / "out.tif").exists()


@pytest.mark.parametrize(("nodata", "words"), [(None, "does not call no-data"), (-9999, "every cell is no-data")])
def test_no_data_is_never_taken_for_ground(tmp_path, nodata, words):
    source = raster(tmp_path / "in.tif", np.full((2, 2), -9999, np.int16), nodata=nodata)
    with pytest.raises(SystemExit, match=words):
        settle(source, tmp_path / "out.tif")


def with_alpha(dtype, opaque, clear=0, alpha_band=2, count=2, mask=None, **profile):
    def write():
        with rasterio.open("in.tif", "w", "GTiff", 9, 8, count, dtype=dtype, **GRID, **profile) as file:
            kinds = [ColorInterp.alpha if band == alpha_band else ColorInterp.undefined for band in file.indexes]
            file.colorinterp = kinds
            file.write(
                np.stack([np.where(HIDDEN, clear, opaque) if it == ColorInterp.alpha else LEVEL for it in kinds])
            )
            if mask is not None:
                file.write_mask(mask)
        return ["in.tif", *(["--band", 1] if count > 2 else [])]

    return write


def with_a_mask_of_its_band():
    raster("heights.tif", LEVEL.astype("float32"))
    raster("mask.tif", np.where(HIDDEN, 0, 255).astype("uint8"))
    rasterio.shutil.copy("heights.tif", "in.vrt", "VRT")
    source = '<SimpleSource><SourceFilename relativeToVRT="1">mask.tif</SourceFilename></SimpleSource>'
    mask = f'<MaskBand><VRTRasterBand dataType="Byte">{source}</VRTRasterBand></MaskBand>'
    with open("in.vrt", "r+") as file:
        text = file.read().replace("</VRTRasterBand>", f"{mask}</VRTRasterBand>")
        file.seek(0)
        file.write(text)
    return ["in.vrt"]


def with_a_mask_file(name, driver):
    def write():
        rasterio.shutil.copy(raster("masked.tif", LEVEL.astype("float32"), mask=~HIDDEN), name, driver)
        return [name]

    return write


def with_clear_colours():
    heights = np.where(HIDDEN, np.arange(9) % 2, 8).astype("uint8")
    with rasterio.open("in.png", "w", "PNG", 9, 8, 1, dtype="uint8", **GRID) as file:
        file.write(heights, 1)
        file.write_colormap(1, {value: (value, 0, 0, 255 * (value > 1)) for value in range(9)})
    return ["in.png"]


HIDERS = {
    "float alpha": with_alpha("float32", 255),
    "alpha up to 1": with_alpha("float64", 0.5),
    "NaN alpha": with_alpha("float32", 1, clear=np.nan),
    "signed alpha": with_alpha("int16", 32767),
    "byte alpha": with_alpha("uint8", 255),
    "alpha beside no-data": with_alpha("uint8", 255, nodata=200),
    "alpha beside a mask": with_alpha("uint8", 255, mask=np.ones((8, 9), bool)),
    "alpha first": with_alpha("float32", 255, alpha_band=1),
    "alpha of three bands": with_alpha("uint16", 65535, alpha_band=3, count=3),
    "a band's own mask": with_a_mask_of_its_band,
    "an ASCII grid's mask": with_a_mask_file("in.asc", "AAIGrid"),
    "another format's mask": with_a_mask_file("in.bil", "EHdr"),
    "clear colours": with_clear_colours,
}


@pytest.mark.parametrize("target", ["out.tif", "out.asc"])
@pytest.mark.parametrize("hider", HIDERS)
def test_hidden_cells_are_not_ground_and_stay_hidden(tmp_path, monkeypatch, hider, target):
    monkeypatch.chdir(tmp_path)
    source, *flags = HIDERS[hider]()
    settle(source, target, "--no-picture", *flags)
    with rasterio.open(target) as file:
        heights = file.read(1, masked=True)
    np.testing.assert_array_equal(heights.mask, HIDDEN)
    assert (heights.compressed() == 8).all()


def test_an_alpha_band_is_not_taken_for_heights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="band 2 is an alpha band"):
        settle(*HIDERS["float alpha"](), "out.tif", "--band", 2)
