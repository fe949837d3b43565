"""Each set of measurements, with what Talus gives for it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from soil_bin import UPRIGHT_TO_AXLE, Bin, Floats, footpad, lugged_wheel

import talus_soil as talus

SAND = talus.Material.from_plate(
    density=1330, friction_angle=math.radians(29), cohesion=0, diameter=0.06, force=52.6, depth=0.02
)
SCORIA = talus.Material.from_plate(
    density=660, friction_angle=math.radians(40), cohesion=0, diameter=0.1016, force=369.9, depth=0.0514
)
FOOTPAD_HEIGHT = 0.036


@dataclass(frozen=True)
class Figure:
    name: str
    bound: float
    """On the RMS error."""
    measured: Floats
    found: Floats
    scale: Floats
    """What each row's error is a share of."""
    is_aside: NDArray[np.bool_]
    """Whether nothing was fitted to the row."""

    def error(self, rows: NDArray[np.bool_]) -> float:
        return rms(((self.found - self.measured) / self.scale)[rows])


def rms(values: Floats) -> float:
    return math.sqrt(np.mean(np.square(values)))


def read(path: Path) -> tuple[Any, NDArray[np.bool_]]:
    """The rows of a file, and which are set aside: every third."""
    rows = np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")
    return rows, np.arange(len(rows)) % 3 == 2


def blade(data: Path, rig: Bin) -> list[Figure]:
    rows, aside = read(data / "measured/blade.csv")
    sand, drafts = talus.Material(density=1440, friction_angle=math.radians(35), cohesion=0), []
    for row in rows:
        shape = talus.Box([0.01, row["width_m"] / 2, 0.35], position=[0, 0, 0.35])
        path = [(0, 0), (0, -row["depth_m"]), (1.5, -row["depth_m"])]
        run = rig.drag(sand, shape, 0.025, path, 0.2, friction=math.atan(0.29))
        drafts.append(run[run[:, 0] > 0.5, 2].mean())
    return [Figure("Blade: draft, N", 0.2, rows["draft_n"], np.array(drafts), rows["draft_n"], aside)]


def plates(data: Path, rig: Bin) -> list[Figure]:
    def press(soil: talus.Material, diameter: float, depth: float) -> float:
        disc = talus.Cylinder(diameter / 2, 0.1, position=[0, 0, 0.1])
        return float(rig.drag(soil, disc, diameter / 14, [(0, 1e-3), (0, -depth)], 0.005)[-1, 3])

    figures = []
    for name, file, soil in [("sand", "fine_sand", SAND), ("scoria", "scoria", SCORIA)]:
        rows, aside = read(data / f"measured/plates_{file}.csv")
        if soil is SCORIA:
            is_loose = rows["density_kg_m3"] < 700
            rows, aside = rows[is_loose], aside[is_loose]
        forces = np.array([press(soil, row["diameter_m"], row["depth_m"]) for row in rows])
        figures.append(Figure(f"Plates in {name}, N", 0.25, rows["force_n"], forces, rows["force_n"], aside))
    return figures


def dragged_footpad(data: Path, rig: Bin) -> list[Figure]:
    rows, aside = read(data / "measured/footpad_drag.csv")
    pad, forces = footpad(0.1524, FOOTPAD_HEIGHT), []
    for row in rows:
        level = FOOTPAD_HEIGHT - row["depth_m"]
        path = [(0, FOOTPAD_HEIGHT + 0.03), (0.25, level), (1, level)]
        run = rig.drag(SCORIA, pad, 0.0127, path, row["speed_m_s"], pitch=-row["pitch_rad"])
        forces.append(run[run[:, 0] > 0.6, 2:].mean(axis=0))
    return [
        Figure(f"Dragged footpad: {name}, N", bound, measured, found, np.full(len(rows), rms(measured)), aside)
        for name, bound, measured, found in zip(
            ["drag", "lift"], [0.25, 0.3], [rows["drag_n"], rows["lift_n"]], np.transpose(forces), strict=True
        )
    ]


def landing(data: Path, rig: Bin) -> list[Figure]:
    run = rig.land(SCORIA, footpad(0.1567, FOOTPAD_HEIGHT), FOOTPAD_HEIGHT, mass=14.06, push=204, speed=2.03)
    depth, peak = np.array([105.0]), read(data / "measured/footpad_landing.csv")[0]["force_n"].max(keepdims=True)
    return [
        Figure("Landing: depth, mm", 0.3, depth, 1e3 * run[-1:, 1], depth, np.array([False])),
        Figure("Landing: peak force, N", 0.5, peak, run[:, 2].max(keepdims=True), peak, np.array([False])),
    ]


def lugged(data: Path, rig: Bin) -> list[Figure]:
    rows, aside = read(data / "measured/lugged_wheel.csv")
    wheel, load, sinkage = lugged_wheel(0.0575, 0.0625, 0.06, 24), rows["load_n"], 1e3 * rows["sinkage_m"]
    found = np.array([rig.tow(SAND, wheel, 0.0625, 0.00625, it["load_n"], it["rim_speed_m_s"], 0) for it in rows])
    return [
        Figure("Lugged wheel: pull, N", 0.12, rows["pull_n"], found[:, 0], load, aside),
        Figure("Lugged wheel: sinkage, mm", 0.2, sinkage, 1e3 * found[:, 2], sinkage, aside),
    ]


def smooth(data: Path, rig: Bin) -> list[Figure]:
    rows, aside = read(data / "single_wheel.csv")
    sand, wheel = talus.Material.preset("fine_sand"), talus.Cylinder(0.058, 0.025, wxyz=UPRIGHT_TO_AXLE)
    drives = zip(rows["load_n"], rows["rim_speed_mm_s"] / 1e3, np.radians(rows["slip_angle_deg"]), strict=True)
    found = np.array([rig.tow(sand, wheel, 0.058, 0.005, *drive) for drive in drives])
    return [
        Figure("Smooth wheel: pull, N", 0.15, rows["pull_n"], found[:, 0], rows["load_n"], aside),
        Figure("Smooth wheel: side force, N", 0.15, rows["side_n"], found[:, 1], rows["load_n"], aside),
        Figure("Smooth wheel: sinkage, mm", 0.15, rows["sinkage_mm"], 1e3 * found[:, 2], rows["sinkage_mm"], aside),
    ]


SETS: dict[str, Callable[[Path, Bin], list[Figure]]] = {
    it.__name__: it for it in (blade, plates, dragged_footpad, landing, lugged, smooth)
}
