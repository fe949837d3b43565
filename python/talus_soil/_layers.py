"""The calls of a field that set layers column by column, and apply the avalanche rule to one pair."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from ._abi import ffi, lib
from ._arrays import fetch, unsigned
from ._errors import check
from ._handle import Handle
from ._structs import fill


@dataclass(frozen=True)
class Layer:
    """A solid slice of one column, and the thickness and material of the soil on it."""

    bottom: float
    top: float
    soil: float = 0.0
    material: int = 0
    body: int = 0
    """The id of the body that it is part of, or 0 for one that was set."""


class Layers(Handle):
    def set_layers(self, x: int, y: int, layers: Sequence[Layer]) -> None:
        """Replaces the layers that were set in a column, lowest first. They must not overlap soil or one another."""
        structs = ffi.new("talus_layer[]", len(layers))
        for struct, layer in zip(structs, layers, strict=True):
            fill(struct, asdict(layer))
        check(lib.talus_field_set_layers(self._handle, unsigned("x", x), unsigned("y", y), structs, len(structs)))

    def layers(self, x: int, y: int) -> list[Layer]:
        """A column's layers, lowest first: those that were set, and those of the bodies that touch soil."""
        found = fetch("talus_layer", lib.talus_field_get_layers, self._handle, unsigned("x", x), unsigned("y", y))
        return [Layer(*values) for values in found[["bottom", "top", "soil", "material", "body"]].tolist()]

    def check_pair(self, source: tuple[int, int], target: tuple[int, int], layer: int | None = None) -> int:
        """0 if soil rests between two neighbours (x, y), or else the two-digit status of `talus_field_check_pair`.

        The soil is that of the source's terrain, or that on its `layer`, counted from the lowest.
        """
        return self._pair(lib.talus_field_check_pair, source, target, layer)

    def move_pair(self, source: tuple[int, int], target: tuple[int, int], layer: int | None = None) -> int:
        """Relaxes one pair once, and gives what `check_pair` found before that."""
        return self._pair(lib.talus_field_move_pair, source, target, layer)

    def _pair(
        self, call: Callable[..., int], source: tuple[int, int], target: tuple[int, int], layer: int | None
    ) -> int:
        (x, y), (to_x, to_y) = source, target
        pair, status = (
            fill(ffi.new("talus_pair *"), {"x": x, "y": y, "to_x": to_x, "to_y": to_y}),
            ffi.new("uint32_t *"),
        )
        pair.layer = lib.TALUS_TERRAIN if layer is None else unsigned("layer", layer, 31)
        check(call(self._handle, pair, status))
        return int(status[0])
