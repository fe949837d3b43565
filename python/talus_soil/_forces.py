"""What the soil does to a body."""

from dataclasses import dataclass

from ._arrays import Floats
from ._structs import Record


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
