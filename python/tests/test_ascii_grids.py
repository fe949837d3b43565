"""The table of ASCII grids that examples/scene/grid_tests.rs gives to the scene runner."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from talus_soil.tools._arguments import parse
from talus_soil.tools._raster import open_raster
from talus_soil.tools._settling import field_for

TABLE = json.loads((Path(__file__).resolve().parents[2] / "tests/cases/ascii_grids.json").read_text())


def read(case, folder):
    """The size of a cell, the south-western corner in cells, and the field's heights in metres from the north."""
    text = TABLE["grid"]
    for old, new in case.get("edits", []):
        assert old in text
        text = text.replace(old, new)
    (folder / "in.asc").write_bytes(text.encode("utf-16-le" if case.get("utf16") else "utf-8"))
    if "prj" in case:
        (folder / "in.prj").write_text(TABLE["systems"][case["prj"]])
    if "band" in case:
        band = f'<PAMRasterBand band="1">{case["band"]}</PAMRasterBand>'
        (folder / "in.asc.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    arguments = parse(["settle", "in.asc", "out.tif", "--height-step", "1e-5", *case.get("flags", "").split()])
    with open_raster(str(folder / "in.asc"), no_data=arguments.nodata) as raster:
        site = field_for(raster, arguments)
        corner = np.divide(raster.extent[::2], raster.file.res)
    return site.survey.cell, corner, site.field.heights.ravel() + site.levels.datum_steps * site.levels.step


@pytest.mark.parametrize("name", TABLE["cases"])
def test_every_grid_is_judged_as_the_scene_runner_judges_it(name, tmp_path):
    case = TABLE["cases"][name]
    if "refused" in case:
        with pytest.raises(ValueError, match=re.escape(case["refused"])):
            read(case, tmp_path)
        return
    cell, corner, heights = read(case, tmp_path)
    stored = np.array([case.get("cells", {}).get(str(at), it) for at, it in enumerate(TABLE["heights"])], float)
    assert cell == pytest.approx(case.get("cell", 2), rel=0.01 if "runner_refuses" in case else 1e-5)
    assert corner == pytest.approx(case.get("corner", [250_000, 2_000_000]), abs=0.01)
    np.testing.assert_allclose(heights, stored * case.get("scale", 1) + case.get("offset", 0), rtol=1e-5, atol=1e-5)
