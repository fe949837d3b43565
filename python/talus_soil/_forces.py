"""What the soil does to a body."""

from dataclasses import dataclass
from typing import TypedDict

from ._arrays import ArrayLike, Floats
from ._structs import Record


class ForceOptions(TypedDict, total=False):
    """The keywords of `Body.enable_forces`. Each of the four parts is on unless it is set to False."""

    load: bool
    """The weight of the soil that the body carries, and in the dynamic model the impacts of parcels."""
    cutting: bool
    """The resistance of the soil ahead of a face that advances."""
    bearing: bool
    """The pressure of the soil under it."""
    traction: bool
    """The shear under it."""
    mass: float
    """The kilograms that the host accelerates with the wrench, from which the force is solved one step ahead.

    It may be from a tenth to 1.25 times the true mass. 0, the default, is for a body on a set path.
    """
    inertia: ArrayLike
    """The three moments about the body's axes. Each 0 stands for 0.6 of a solid box's round the body."""
    tool_friction: float
    """The angle of friction between the tool and the soil. The default is a coefficient of 0.5."""


@dataclass(frozen=True, eq=False)
class Wrench:
    """A force, and a torque about the body's origin, in world axes."""

    force: Floats
    torque: Floats


class Forces(Record, c_type="talus_forces"):
    """What the soil does to a body. A part that is off is 0, and so is the contact when there is none."""

    total: Wrench
    """The sum of the next four."""
    load: Wrench
    """The weight of its load, plus the mean wrench of the parcels that hit it in the last step."""
    cutting: Wrench
    """The resistance of the soil ahead."""
    bearing: Wrench
    """The pressure underneath."""
    traction: Wrench
    """The shear underneath."""
    cutting_limit: Wrench
    """What `cutting` comes to if the body keeps going the way that it has been pushed."""
    bearing_limit: float
    """The force along `contact_normal` beyond which the body sinks further."""
    traction_limit: float
    """The shear at full slip under the present pressure."""
    contact_area: float
    """The area that bears on the soil."""
    contact_offset: Floats
    """From the body's origin to the centre of the pressure."""
    contact_normal: Floats
    """The direction in which the soil pushes there."""
    sinkage: float
    """The contact's greatest depth under the ground as it was before anything pressed it."""
