"""Fills a group's velocities and dynamics from a reduced-coordinate engine's own arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import lib
from ._arrays import Floats, pointer
from ._errors import check
from ._group import BodyGroup
from ._structs import initialised


class Mechanism:
    """A `talus_mechanism` over arrays that are read in place, and the links of it that are a group's bodies."""

    def __init__(
        self,
        group: BodyGroup,
        freedoms: NDArray[Any],
        *,
        parents: NDArray[np.int32],
        row_lengths: NDArray[np.int32],
        mass_matrix: Floats,
        axes: Floats,
        speeds: Floats,
    ) -> None:
        count = len(parents)
        self.damping, self.shares, self.forces = np.zeros(count), np.ones(count), np.zeros(count)
        self.offsets = np.zeros((len(group.bodies), 3))
        own = {"damping": self.damping, "shares": self.shares, "forces": self.forces}
        doubles = {"mass_matrix": mass_matrix, "axes": axes, "speeds": speeds, **own}
        self._arrays = {name: pointer("double", array) for name, array in doubles.items()}
        self._arrays.update(parents=pointer("int32_t", parents), row_lengths=pointer("int32_t", row_lengths))
        struct = initialised("talus_mechanism", lib.talus_mechanism_init)
        struct.freedom_count, struct.entry_count = count, len(mass_matrix)
        for name, array in self._arrays.items():
            setattr(struct, name, array)
        links = pointer("uint32_t", freedoms.astype(np.uint32)), pointer("double", self.offsets), len(self.offsets)
        *_, velocities, dynamics = group._inputs
        self._arguments = struct, *links, velocities, dynamics

    def solve(self) -> None:
        """Overwrites the group's velocities, belts, mobilities, other forces and free accelerations."""
        check(lib.talus_mechanism_solve(*self._arguments))
