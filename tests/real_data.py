"""Plays every scene through the runner and checks what it does. Some need the meshes and rasters of ../shared/data."""

import json
import os
import subprocess
import tempfile
import unittest
from array import array
from math import isnan
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNNER = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/examples/scene"
# In m³. Lugs that turn in the ground shut in a little soil, which is held for a few steps.
TRAPPED_BY_LUGS = 2e-5


class Scenes(unittest.TestCase):
    def play(self, scene, *flags):
        """The runner's figures and final heights, after the checks that every scene passes."""
        with tempfile.NamedTemporaryFile() as out:
            command = [RUNNER, ROOT / f"scenes/{scene}.json", "--heights", out.name, *flags]
            figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            heights = array("f", out.read())
        self.assertEqual((figures["volume_drift"], figures["mass_drift"]), (0, 0))
        self.assertTrue(figures.get("equilibrium", True))
        for name, mark in figures.get("marks", {}).items():
            self.assertLessEqual(mark["held"], TRAPPED_BY_LUGS if (scene, name) == ("wheel", "rolled") else 0, name)
            self.assertEqual(mark["exported"], 0, name)
        return figures, heights

    def test_column(self):
        for order in ["sweep", "shuffled"]:
            figures, heights = self.play("column", "--order", order)
            self.assertAlmostEqual(figures["peak"], 3.56, delta=0.05 * 3.56)
            for place in [lambda index: index % 513, lambda index: index // 513]:
                centre = sum(place(index) * height for index, height in enumerate(heights)) / sum(heights)
                self.assertAlmostEqual(centre, 256, delta=1)

    def test_gully(self):
        figures, heights = self.play("gully")
        rows = (ROOT / "../shared/data/west_bijou_gully.asc").read_text().splitlines()[6:]
        voids = [float(word) == 0 for row in reversed(rows) for word in row.split()]
        self.assertEqual([isnan(height) for height in heights], voids)
        self.assertGreater(figures["cut"], 0)

    def test_lidar(self):
        self.assertAlmostEqual(self.play("lidar")[0]["cut"], 9997, delta=0.03 * 9997)
        multigrid = self.play("lidar", "--order", "multigrid", "--threads", "2")[0]
        self.assertAlmostEqual(multigrid["cut"], 9997, delta=0.03 * 9997)
        self.assertEqual(self.play("lidar", "--bank", "sand")[0]["cut"], 0)

    def test_buckets(self):
        for scene, least, most in [("scoop", 0.07, 0.14), ("scoop_fine", 0.7, 1.2), ("scoop_mesh", 0.15, 0.45)]:
            loads = {name: mark["payload"] for name, mark in self.play(scene)[0]["marks"].items()}
            self.assertTrue(least <= loads["lifted"] <= most, (scene, loads))
            self.assertGreaterEqual(loads["swung"], 0.99 * loads["lifted"])
            self.assertLess(loads["dumped"], 0.02 * loads["lifted"])

    def test_dynamic_scoop(self):
        marks = self.play("scoop", "--model", "dynamic")[0]["marks"]
        self.assertGreater(marks["lifted"]["payload"], 0.05)
        self.assertTrue(any(mark["flying"] > 0 for mark in marks.values()), marks)

    def test_doze(self):
        figures, heights = self.play("doze")
        self.assertAlmostEqual(figures["marks"]["pushed"]["cut"], 4.27, delta=0.427)
        floor = [heights[y * 321 + x] for y in range(130, 191) for x in range(100, 181)]
        self.assertLess(max(floor) - min(floor), 0.011)

    def test_truck(self):
        marks = self.play("truck")[0]["marks"]
        poured, received = marks["swung"]["loads"][0], marks["loaded"]["loads"][1]
        self.assertGreaterEqual(received, max(0.5, 0.95 * poured))
        self.assertGreaterEqual(marks["arrived"]["loads"][1] - marks["tipped"]["loads"][1], 0.98 * received)

    def test_real_blade_and_wheel(self):
        for scene, depth in [("real_blade", 0.1), ("wheel", 0.03)]:
            figures, heights = self.play(scene)
            self.assertTrue(min(heights) <= -depth and figures["peak"] > depth / 2, (scene, figures))


if __name__ == "__main__":
    unittest.main()
