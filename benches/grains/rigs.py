"""The scenes of examples/engines/lammps in Talus: the same beds, tools and paths, with the surface at z = 0."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

import talus_soil

# The tools have the grains' own coefficient of friction.
TOOL_FRICTION = math.atan(0.5)
# Length, width and depth, in metres.
WIDE_DEEP_BED, PLATE_BED, DIG_BED = (3.0, 2.0, 0.64), (1.6, 1.6, 0.64), (2.6, 1.4, 0.45)
# In metres: how far over the surface the blade, the wheel and the plate start.
CLEARANCE = 0.066

Figures = dict[str, float]


@dataclass(frozen=True)
class Setup:
    material: talus_soil.Material
    model: Literal["static", "dynamic"]
    cell_size: float
    rate: float
    """Steps a second."""

    def field(self, length: float, width: float) -> talus_soil.Field:
        """Level ground from the origin to (length, width). The grid's edges are walls."""
        return talus_soil.Field.flat(
            (round(width / self.cell_size), round(length / self.cell_size)),
            self.cell_size,
            origin=(self.cell_size / 2, self.cell_size / 2),
            materials=[self.material],
            model=self.model,
        )


class Key(NamedTuple):
    """Where a tool's origin is after `seconds` more, and its turn about y. It moves and turns evenly on the way."""

    seconds: float
    x: float
    z: float
    degrees: float = 0


class Played(NamedTuple):
    forces: NDArray[np.float64]
    """The mean force on the tool in each leg."""
    payload: float
    seconds: float
    """Of processor time, with Python's calls."""


def pitched(angle: float) -> tuple[float, float, float, float]:
    return math.cos(angle / 2), 0, math.sin(angle / 2), 0


def play(setup: Setup, bed: tuple[float, float, float], shape: talus_soil.Shape, path: Sequence[Key]) -> Played:
    length, width, depth = bed
    field = setup.field(length, width)
    field.write_bedrock(-depth)
    tool = field.add_body(shape, (path[0].x, width / 2, path[0].z), pitched(math.radians(path[0].degrees)))
    tool.enable_forces(tool_friction=TOOL_FRICTION)
    forces = np.zeros((len(path) - 1, 3))
    start = time.process_time()
    for force, last, key in zip(forces, path, path[1:], strict=False):
        steps = max(1, round(key.seconds * setup.rate))
        for x, z, degrees in np.linspace(last[1:], key[1:], steps + 1)[1:].tolist():
            tool.set_pose((x, width / 2, z), pitched(math.radians(degrees)))
            field.step(key.seconds / steps)
            force += tool.forces.total.force / steps
    return Played(forces, tool.load.mass, time.process_time() - start)


def level_pass(setup: Setup, shape: talus_soil.Shape, half_height: float, depth: float, spin: float) -> Figures:
    """As in pass.hpp: the tool sinks as it travels, and then runs level while the force is measured."""
    speed, sinking_speed, level_seconds = 0.5, 0.6, 0.5
    path = [Key(0, 1.1, CLEARANCE + half_height)]
    for seconds in (CLEARANCE + depth) / sinking_speed, level_seconds:
        x, degrees = path[-1].x + speed * seconds, path[-1].degrees + math.degrees(spin * seconds)
        path.append(Key(seconds, x, half_height - depth, degrees))
    played = play(setup, WIDE_DEEP_BED, shape, path)
    return {"drag": -played.forces[-1, 0], "lift": played.forces[-1, 2], "seconds": played.seconds}


def blade(setup: Setup) -> Figures:
    return level_pass(setup, talus_soil.Box((0.015, 0.25, 0.2)), half_height=0.2, depth=0.15, spin=0)


def wheel(setup: Setup) -> Figures:
    shape = talus_soil.Cylinder(0.25, 0.125, wxyz=(math.sqrt(0.5), math.sqrt(0.5), 0, 0))
    return level_pass(setup, shape, half_height=0.25, depth=0.1, spin=2.0)


def plate(setup: Setup) -> Figures:
    half_side, half_height, speed, stretch = 0.15, 0.2, 0.15, 0.01
    middle, stretches = PLATE_BED[0] / 2, range(15)
    path = [Key(0, middle, half_height + CLEARANCE), Key(CLEARANCE / speed, middle, half_height)]
    path += [Key(stretch / speed, middle, half_height - stretch * (index + 1)) for index in stretches]
    played = play(setup, PLATE_BED, talus_soil.Box((half_side, half_side, half_height)), path)
    pressures = played.forces[1:, 2] / (2 * half_side) ** 2
    return {f"pressure_at_{1000 * stretch * (index + 0.5):.0f}_mm": pressures[index] for index in stretches}


def dig(setup: Setup) -> Figures:
    digging = {"enter": Key(1.0, 0.9, -0.2, 30), "drag": Key(1.5, 1.65, -0.2, 10), "curl": Key(1.0, 1.9, 0.25, -35)}
    legs = digging | {"raise": Key(0.8, 1.9, 0.65, -35), "hold": Key(0.4, 1.9, 0.65, -35)}
    shape = talus_soil.Bucket(joint=(-0.7, 0, 0.5), base=(-0.7, 0, 0), teeth=(0, 0, 0), width=0.6)
    played = play(setup, DIG_BED, shape, [Key(0, 0.45, 0.06, 40), *legs.values()])
    mean = np.average(played.forces[: len(digging)], axis=0, weights=[key.seconds for key in digging.values()])
    figures = {"payload": played.payload, "force": math.hypot(*mean), "drag": -mean[0], "lift": mean[2]}
    for name, force in zip(legs, played.forces, strict=True):
        figures |= {f"drag_in_{name}": -force[0], f"lift_in_{name}": force[2]}
    return figures | {"seconds": played.seconds}
