"""A whole job in MuJoCo: a pipe is laid round a boulder, on a surveyed site. The last line printed is JSON."""

import argparse
import json
import math
from pathlib import Path

import dozer
import machines
import mujoco
import numpy as np
import section
from film import Film
from tqdm import tqdm

from talus_soil import Material
from talus_soil.mujoco import add_terrain, attach
from talus_soil.tools.site import Site

CELL, SAMPLES, ELEVATION = 0.05, 321, 212.0
ORIGIN = -CELL * (SAMPLES // 2)
SOILS, TOPSOIL, CLAY = {"topsoil": "#5d4a35", "clay": "#c98a4b"}, 0, 1
TOPSOIL_DEPTH, PASSES = 0.2, (0.18, 0.34, 0.5, 0.66, 0.8)
"""In metres. The first pass stays in the topsoil."""
BEND, LEG, PIPE_RADIUS = np.array([0.0, 0.75]), 1.1, 0.12
COURSES = (math.radians(25), math.radians(155))
"""Each leg of the trench runs that way to the bend."""
FAR, NEAR, SPOIL_REACH, SPOIL_SLEW = 4.9, 2.95, 4.4, 33
"""The reaches between which the bucket digs, and where it dumps."""
DRUM_RADIUS, ROLLER_SPEED = 0.4, 1.0
YARD = {"undercarriage": (-5.5, 5.5), "hull": (3.5, -6.0), "roller": (-5.5, -6.0), "pipe": (5.0, 6.0)}


def way(course: float) -> np.ndarray:
    return np.array([math.cos(course), math.sin(course)])


def props() -> str:
    legs = (f'<geom type="cylinder" fromto="0 0 0 {-LEG * way(it)[0]} {-LEG * way(it)[1]} 0"/>' for it in COURSES)
    drums = (
        f'<body name="{name}" pos="{x} 0 {DRUM_RADIUS}"><joint name="{name}" axis="0 1 0" armature="50"/>'
        f'<geom type="cylinder" size="{DRUM_RADIUS} 0.75" zaxis="0 1 0" mass="900" rgba="{machines.DARK}"/></body>'
        for name, x in (("front", 0.85), ("rear", -0.85))
    )
    return f"""
  <default><default class="pipe"><geom size="{PIPE_RADIUS}" rgba="{machines.BLUE}"/></default></default>
  <worldbody>
    <body name="boulder" pos="0 -0.05 -0.5"><freejoint/><geom size="0.35" density="2700" rgba=".5 .5 .52 1"/></body>
    <body name="pipe" childclass="pipe"><freejoint/>{"".join(legs)}</body>
    <body name="roller">
      <freejoint/><geom type="box" size="1 0.6 0.2" pos="0 0 1.02" mass="1200" rgba="{machines.YELLOW}"/>
      {"".join(drums)}
    </body>
  </worldbody>
  <actuator><velocity name="front" joint="front" kv="1e5"/><velocity name="rear" joint="rear" kv="1e5"/></actuator>"""


class Job:
    def __init__(self, site: Site) -> None:
        self.field = site.field
        self.field.write_stratum(CLAY, self.field.heights - TOPSOIL_DEPTH)
        spec = mujoco.MjSpec.from_string(machines.model_xml(1.5, dozer.machine(blade_angle=0) + props()))
        spec.delete(spec.body("truck"))
        add_terrain(spec, self.field, supports=["undercarriage"])
        self.model = spec.compile()
        self.data, self.arm = mujoco.MjData(self.model), np.array([0, 3.5, 1.5, 100.0])
        for name, angle in zip(machines.JOINTS, self.aim(self.arm), strict=True):
            self.data.joint(name).qpos = angle
        for name in YARD:
            self.put(name)
        bodies = ["bucket", "boulder", "pipe", "front", "rear", "blade", *dozer.TRACKS]
        self.coupling = attach(self.model, self.data, self.field, bodies)

    def put(self, name: str, place: np.ndarray | None = None, course: float = 0, height: float | None = None) -> None:
        """Sets a machine or the pipe down, by default in the yard. The drives between stations are left out."""
        x, y = YARD[name] if place is None else place
        height = (PIPE_RADIUS if name == "pipe" else 0.0) if height is None else height
        joint = self.data.joint(self.model.body(name).jntadr[0])
        joint.qpos, joint.qvel = [x, y, height, math.cos(course / 2), 0, 0, math.sin(course / 2)], 0
        mujoco.mj_kinematics(self.model, self.data)

    def wait(self, seconds: float) -> None:
        self.coupling.step(round(seconds / machines.TIME_STEP))

    def aim(self, place: np.ndarray) -> tuple[float, ...]:
        slew, reach, height, tip = place.tolist()
        angles = machines.joint_angles(math.radians(slew), reach, height, math.radians(tip))
        self.data.ctrl[: len(angles)] = angles
        return angles

    def move_arm(self, seconds: float, *place: float) -> None:
        """To a slew, its teeth's reach and height, and the bucket's tip, with angles in degrees."""
        for share in (1 - np.cos(np.linspace(0, math.pi, round(seconds / machines.TIME_STEP / 2)))) / 2:
            self.aim(self.arm + share * (place - self.arm))
            self.coupling.step(2)
        self.arm = np.array(place)

    def dig(self, depth: float, north: float) -> None:
        """One bucketful. Topsoil goes to the south and clay to the north, which is a slew of that sign."""
        self.move_arm(1.5, 0, FAR, 0.2, 108)
        self.move_arm(1.5, 0, FAR - 0.15, -depth, 100)
        self.move_arm(2.5, 0, NEAR, -depth, 57)
        self.move_arm(1.5, 0, NEAR - 0.2, 0.4 - depth / 2, 0)
        self.move_arm(1.0, 0, 2.9, 1.3, -15)
        load = self.coupling.body("bucket").load.composition
        slew = SPOIL_SLEW * (north if load[CLAY] > 0.2 * load.sum() else -north)
        self.move_arm(1.5, slew, 3.5, 1.6, -15)
        self.move_arm(2.0, slew, SPOIL_REACH, 1.2, 125)
        self.wait(0.5)

    def spoil(self, course: float, side: float) -> np.ndarray:
        """Where the bucket of one leg dumps: `side` is 1 for the north."""
        slew = math.radians(SPOIL_SLEW) * side * np.sign(math.cos(course))
        return np.asarray(station(course) + (SPOIL_REACH - 0.35) * way(course + slew))

    def push(self, heap: np.ndarray, goal: np.ndarray, edge: float) -> None:
        course = math.atan2(*(goal - heap)[::-1])
        self.put("hull", heap - 3.4 * way(course), course)
        dozer.doze(self.coupling, 0.5 + (1.4 + math.dist(heap, goal)) / dozer.SPEED, course, edge)
        self.put("hull")
        self.wait(0.5)

    def roll(self, course: float, passes: int) -> None:
        self.put("roller", BEND - 4 * way(course), course)
        for number in range(passes):
            self.data.actuator("front").ctrl = self.data.actuator("rear").ctrl = (
                (-1) ** number * ROLLER_SPEED / DRUM_RADIUS
            )
            self.wait(5)
        self.data.actuator("front").ctrl = self.data.actuator("rear").ctrl = 0
        self.put("roller")

    def cover(self) -> float:
        """The least depth of the pipe's top under the ground."""
        pipe = self.data.body("pipe")
        ends = [pipe.xmat.reshape(3, 3) @ [*(-LEG * way(course)), 0] for course in COURSES]
        points = pipe.xpos + np.linspace(0, ends, 10).reshape(-1, 3)
        return float(np.min(self.field.sample(points)[0] - points[:, 2]) - PIPE_RADIUS)


def station(course: float) -> np.ndarray:
    """Where the excavator stands to dig a leg."""
    return np.asarray(BEND - (FAR - 0.45) * way(course))


def spoil_shares(job: Job, before: list[np.ndarray]) -> list[float]:
    """The share of topsoil in what has been heaped to the south, and of clay to the north."""
    gains = [job.field.composition(rect) - was for rect, was in zip(sides(), before, strict=True)]
    return [float(gain[soil] / gain.sum()) for gain, soil in zip(gains, (TOPSOIL, CLAY), strict=True)]


def sides() -> list[tuple[int, int, int, int]]:
    middle = SAMPLES // 2
    return [(middle - 70, middle - 70, 140, 52), (middle - 70, middle + 30, 140, 52)]


def work(site: Site, out: Path, pictures: bool) -> dict[str, float]:
    job, sections = Job(site), {}
    masses, before = job.field.masses(), [job.field.composition(rect) for rect in sides()]

    def record(name: str, title: str) -> None:
        if pictures:
            sections[title] = section.section(job.field, SAMPLES // 2)
            view = Film(job.coupling, lookat=(0.3, 0.4, 0.2), distance=13.5, azimuth=75, elevation=-42)
            view.shoot().save(out / f"trench-{name}.png")

    with tqdm(total=2 * len(PASSES) + 6, unit="task", disable=None) as progress:
        for course in COURSES:
            job.put("undercarriage", station(course), course)
            for depth in PASSES:
                job.dig(depth, north=np.sign(math.cos(course)))
                progress.update()
        floor = np.max(job.field.sample([[*(BEND - it * way(course)), 0] for course in COURSES for it in (0, LEG)])[0])
        job.put("pipe", BEND, height=float(floor) + PIPE_RADIUS + 0.05)
        job.wait(1)
        record("open", "The pipe lies in the open trench")
        topsoil_share, clay_share = spoil_shares(job, before)
        job.put("undercarriage")

        for course in COURSES:
            job.push(job.spoil(course, 1), BEND - 0.6 * way(course) + [0, 0.05], edge=0)
            progress.update()
        job.push(job.spoil(COURSES[0], -1) * [0, 1], BEND - [0, 0.2], edge=0)
        progress.update()
        record("filled", "It is backfilled")
        for course in COURSES:
            job.roll(course, passes=4)
            progress.update()
        pipe = job.data.body("pipe").xpos.copy()
        job.put("hull", np.array([-4.0, 0.9]))
        dozer.doze(job.coupling, 11, edge=0.4)
        progress.update()
    record("done", "It is rolled, and the dozer has driven over it")
    if pictures:
        section.save(sections, (ORIGIN, -ORIGIN), SOILS, out / "trench-section.png")
    site.write(out / "as_built.tif")
    return {
        "mass_drift": int(np.abs(job.field.masses() - masses).max()),
        "topsoil_share": topsoil_share,
        "clay_share": clay_share,
        "cover": job.cover(),
        "packed_m3": float(job.field.compaction.sum() * CELL**2),
        "crawler_x": job.data.body("hull").xpos[0],
        "pipe_shift": math.dist(pipe, job.data.body("pipe").xpos),
        "fill_m3": site.cut_and_fill().fill,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("out"), metavar="FOLDER", help="gets the rasters")
    parser.add_argument("--pictures", action="store_true", help="needs OSMesa (Debian: libosmesa6)")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    header = f"ncols {SAMPLES}\nnrows {SAMPLES}\nxllcorner 500000\nyllcorner 6650000\ncellsize {CELL}"
    survey = arguments.out / "trench-survey.asc"
    np.savetxt(survey, np.full((SAMPLES, SAMPLES), ELEVATION), "%.3f", header=header, comments="")
    soils = [Material.preset("loam"), Material.preset("stiff_clay")]
    with Site(survey, datum=ELEVATION, origin=(ORIGIN, ORIGIN), materials=soils, bank=True, model="dynamic") as site:
        print(json.dumps(work(site, arguments.out, arguments.pictures)))


if __name__ == "__main__":
    main()
