"""The keywords that stand for C's options. Generated from include/talus.h by bindings/generate.py."""

from collections.abc import Sequence
from typing import TypedDict

from ._arrays import ArrayLike
from ._enums import (
    Instructions,
    Model,
    Order,
    Preset,
    SleepPolicy,
    SleepUp,
    Up,
)
from ._materials import Material


class FieldOptions(TypedDict, total=False):
    """The keywords of `Field` and `Field.flat`. Units are SI, and angles are radians."""

    neighbours: int | None
    """4 makes diamond-shaped piles. 8 and 16 make rounder ones at more cost. The default stands for 8 in a field
    with materials or forces, and for 4 in any other. That default is None.
    """
    height_step: float
    """Every height is a whole number of these, in metres, up to 2^28 either side of 0. The default is 1 mm."""
    origin: ArrayLike
    """Where sample (0, 0) is, along the columns' axis and the rows'."""
    base_height: float
    """The height of ground that nobody has written. The default is 0."""
    repose_angle: float
    """The slope of the soil in radians, from 0 to pi/2. The default is 34 degrees, and leaves `materials` their own.
    Any other value replaces that of the first material.
    """
    iterations_per_second: float
    """If above 0, a step runs this many iterations for each second of its time step, in place of `max_iterations`."""
    gravity: float
    """In m/s^2, for forces and for the height of walls. The default is 9.81."""
    seed: int
    """The same seed gives the same bits. The default is 0."""
    max_iterations: int | None
    """The most iterations in a step, or in each of its sub-steps, where 0 relaxes nothing. By default the soil of a
    field with materials or forces flows in real time, and any other makes 3. That default is None.
    """
    cell_buffer: int
    """The cells by which reported areas are padded: at least 2, and 4 by default."""
    order: Order
    """The order in which cells are relaxed. The default is "sweep".

    - "sweep": Classes of pairs that share no cell, in a seeded random order, with vector instructions.
    - "shuffled": Cells that may be unstable, and then their neighbours, in a seeded shuffle. Far slower.
    - "multigrid": Like "sweep", but wide avalanches share `threads`, and a settle moves them on coarser grids
      first. It settles wide piles and sites far faster.
    """
    instructions: Instructions
    """The widest vector instructions to use. It changes speed alone.

    - "widest": The widest instructions that the CPU has.
    - "baseline": What every CPU of the target has.
    - "avx2": 256-bit vectors on x86-64.
    - "avx512": 512-bit vectors on x86-64.
    """
    up: Up
    """The vertical axis. The default is "z".

    - "z": Z is up, columns run along x and rows along y. Left- and right-handed hosts alike.
    - "y": Y is up, columns run along x and rows along z. Left- and right-handed hosts alike.
    """
    bank: bool
    """True if the ground starts as undisturbed bank, which holds walls and swells when dug. False, the default, is
    loose.
    """
    materials: Sequence[Material | Preset]
    """Up to 32 materials, which are copied. Every column starts as the first. With none, the soil is cohesionless
    and does not swell.
    """
    model: Model
    """Whether the soil has momentum. The default is "static".

    - "static": Soil lands in the step in which it falls, and nothing depends on speed.
    - "dynamic": Soil flies, loads feel acceleration, and wheels that slip dig in.
    """
    max_parcels: int
    """The most parcels in flight, from 1 to 2^22. Beyond it neighbours merge. The default is 8,192, which in the
    static model 0 also stands for.
    """
    threads: int
    """The most threads that "multigrid" uses, the caller's among them: 1 by default, or 0 for one on each core. It
    changes speed alone. The other orders use the caller's thread.
    """


class BodyOptions(TypedDict, total=False):
    """The keywords of `Field.add_body` and `Body.set_options`."""

    displaces: bool
    """True, the default, if it pushes soil aside. With False it passes through the terrain, but still catches
    falling soil.
    """
    carries: bool
    """True, the default, if soil can rest on it."""


class ForceOptions(TypedDict, total=False):
    """The keywords of `Body.enable_forces`. Each of the four parts is on by default."""

    load: bool
    """True for the weight and the inertia of the soil that it carries, and in the dynamic model the impacts of
    parcels.
    """
    cutting: bool
    """True for the resistance of the soil ahead of a face that advances."""
    bearing: bool
    """True for the pressure of the soil under it."""
    traction: bool
    """True for the shear under it. That follows the bearing pressure, whether or not `bearing` is on."""
    mass: float
    """The kilograms that the host's solver accelerates with the wrench, from which the force is solved one step
    ahead. It may be from a tenth to 1.25 times the true mass: too much makes the body jitter, and too little lets
    it overshoot. The default of 0 is for a body that follows a set path, whatever the force.
    """
    inertia: ArrayLike
    """The moments of inertia about the body's axes, in kg m^2. Each 0 stands for 0.6 of a solid box's round the
    body. Any other needs a `mass`.
    """
    tool_friction: float
    """The angle of friction between the tool and the soil in radians, from 0 to 1.2, and no more than the soil's own
    in effect. The default is a coefficient of 0.5.
    """


class SleepOptions(TypedDict, total=False):
    """The keywords of `SleepController`."""

    policy: SleepPolicy
    """When a grain sleeps. Default "quiet".

    - "radius": A grain sleeps as soon as it is out of every reach, even if it moves.
    - "quiet": A grain sleeps after `quiet_steps` quiet updates in a row, out of every reach.
    - "wake_once": An update puts no grain to sleep, and the reach grows by `extra_wake_distance`.
    """
    halo: float
    """Metres added round each wake volume. Less is faster and less accurate. Default 0.35."""
    speed_threshold: float
    """A quiet grain moves slower than this, in m/s. Default 0.02."""
    angular_speed_threshold: float
    """A quiet grain spins slower than this, in rad/s. Default 2."""
    extra_wake_distance: float
    """Metres added to the halo under "wake_once". Default 0.08."""
    keep_above_z: float | None
    """Grains whose centre is at or above this height, along `up_axis`, stay awake. The default is None."""
    quiet_steps: int
    """Quiet updates in a row before a grain sleeps under "quiet". 0 acts as 1. Default 20."""
    up_axis: SleepUp
    """The vertical axis. Default "z".

    - "x": Gravity pulls along -x.
    - "y": Gravity pulls along -y.
    - "z": Gravity pulls along -z.
    """
    wake_upward: bool
    """True to extend each reach up to the surface, so that frozen grains form no lid over a buried object. Default
    True.
    """
    wedge_angle: float
    """With `wake_upward`, how far the extension opens on every side, in radians from the vertical, up to 1.4.
    Default 0.6.
    """
    wedge_lean: float
    """With `wake_upward`, how far the extension also stretches along the volume's velocity, in radians, up to 1.4."""
    impact_speed: float
    """An awake grain that closes on a sleeper faster than this, in m/s, wakes it. Needs radii. Default 0, off."""
    support_shift: float
    """An awake grain that has moved this many radii wakes the sleepers that leant on it. Needs radii. Default 0,
    off.
    """
    contact_margin: float
    """Two grains touch when their gap is at most this share of their summed radii, up to 1. Default 0.1."""
    guard_mid_air: bool
    """True to freeze only grains that are quiet and held up, under every policy. Needs radii. Default False."""
    period: tuple[float, float, float]
    """The length of a periodic box along each axis, in metres, or 0 where it does not repeat. Reaches and guards
    wrap round it, wherever it starts. Default 0.
    """
    guard_apex: bool
    """True to keep a grain awake under "quiet" if it is slow only because it is at the top of its flight. Default
    True.
    """
    batch_updates: int
    """Once the sleepers have changed, they next change this many updates later at the soonest, unless a volume or a
    removal cannot wait. Each change wakes ahead for that long. From 0, which acts as 1, to 1,000. Default 1.
    """


class ExchangeOptions(TypedDict, total=False):
    """The keywords of `Exchange`. Both radii are required."""

    max_grains: int
    """The most grains that the pool may have, up to 100,000,000. The default is 200,000."""
    smallest_radius: float
    """Radii are spread evenly from this to `largest_radius`, in metres."""
    largest_radius: float
    """At most 3 times `smallest_radius`. The field's `cell_size` must be from an eighth of it to 64 times it."""
    density: float
    """Of a solid grain, in kg/m^3. With 0, the default, the bed is as dense as the field's first material when
    loose.
    """
    margin: float
    """How far to the side of a wake volume grains may wake, in metres. Less takes fewer grains, and stiffens the
    bed. The default, 0, is the halo and two grains more.
    """
    depth: float
    """How far under a wake volume, or under the surface if that is lower, grains may wake, in metres. The default,
    0, is the halo, and at least two grains.
    """
    seed: int
    """The same seed gives the same packing."""
