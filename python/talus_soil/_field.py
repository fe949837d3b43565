"""A field: how it is made, stepped, reset and saved."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self, Unpack

from ._abi import ffi, lib
from ._arrays import ArrayLike, fetch, grid, numbers, shaped, unsigned
from ._body import Body
from ._callbacks import callback, long_call
from ._enums import Instructions
from ._episodes import Materials, episode_struct
from ._errors import check, invalid, raise_caught
from ._keywords import BodyOptions, FieldOptions
from ._layers import Layers
from ._materials import Material
from ._options import options_of, options_struct
from ._prepared import PreparedShape, prepared_once
from ._queries import Queries
from ._shapes import Mesh, Shape, shape_list, shape_structs
from ._structs import UNTURNED, Record, Rect, asked, choose, described, fill, initialised, known, pose

_REPORT, _REPORT_SIZE = ffi.typeof("talus_report *"), (ffi.sizeof("talus_report"),)


class Report(Record, c_type="talus_report"):
    """What a step did."""

    equilibrium: bool
    """Whether all soil is known to be at rest, with none in flight. If not, the next step carries on."""
    iterations: int
    substeps: int
    """The parts into which the bodies' moves were split."""
    body_area: Rect
    relax_area: Rect
    """The box round the cells that soil avalanched from or to."""
    impact_area: Rect
    """The box round both."""
    held: float
    """The soil that has nowhere to go, in m³."""
    exported: float
    """The soil dropped off the grid or on no-data so far, in m³."""


class PhaseTimes(Record, c_type="talus_phase_times"):
    """The seconds that a field has spent in each phase of its steps and settles, by the wall clock."""

    flight: float
    """Flying parcels."""
    forces: float
    """Finding the forces, which includes solving the machines of a coupling."""
    contacts: float
    """Finding which bodies touch soil or each other."""
    displacement: float
    """Moving the bodies, and the soil that they push aside."""
    landing: float
    """Landing the soil that has fallen."""
    walls: float
    """Failing the walls of bank."""
    avalanches: float
    """Relaxing the terrain, and the soil on bodies that touch it."""
    loads: float
    """Shaking, conveying and relaxing the loads that bodies carry."""


class Progress(NamedTuple):
    """How far a settle has come."""

    iterations: int
    """The iterations so far."""
    active_cells: int
    """The cells that are still being checked, and the parcels in flight. It ends at 0, but may rise first."""
    share: float
    """An estimate of the share of this call's work that is done. It never falls, and is 1 at the end alone."""


@callback("talus_settle_watcher")
def _tell_progress(context: Any, now: Any) -> int:
    progress, on_progress = ffi.from_handle(context)
    answers = (
        progress(now.iterations, now.active_cells) if progress is not None else None,
        on_progress(Progress(now.iterations, now.active_cells, now.share)) if on_progress is not None else None,
    )
    return any(answer is not None and not answer for answer in answers)


class Field(Queries, Layers):
    """A site: terrain, the bodies on it, and their loads.

    Any thread may use it. Calls release the GIL, and those from two threads take turns. It can be pickled and copied.
    """

    def __init__(self, heights: ArrayLike, cell_size: float, **options: Unpack[FieldOptions]) -> None:
        """Makes a field from heights[y, x] in metres, `cell_size` metres apart. NaN or a mask means no data.

        An array that is broadcast from one number costs no more than `Field.flat`.
        """
        array = shaped("heights", numbers("heights", heights), (None, None))
        self._create(array.shape, cell_size, options, grid("talus_array", array))

    @classmethod
    def flat(cls, shape: tuple[int, int], cell_size: float, **options: Unpack[FieldOptions]) -> Self:
        """Makes level ground of (rows, columns) at `base_height`. It takes memory only where it is later changed."""
        if not isinstance(shape, Iterable) or len(shape) != 2:
            raise invalid("shape", shape, "be the number of rows and of columns")
        field = cls.__new__(cls)
        field._create(shape, cell_size, options, ffi.NULL)
        return field

    def _create(self, shape: tuple[int, ...], cell_size: float, options: FieldOptions, heights: Any) -> None:
        keep: list[Any] = []
        struct = options_struct(shape, cell_size, options, keep)
        self._open("talus_field", lib.talus_field_destroy, lib.talus_field_create, struct, heights)

    def __repr__(self) -> str:
        return f"<Field of shape {self.shape} with {self.cell_size} m cells>"

    @property
    def options(self) -> FieldOptions:
        """A copy of its options, with the last reset's changes and the instructions that it really uses."""
        return options_of(self._options(), self.materials)

    @property
    def materials(self) -> list[Material]:
        """Its materials. A field that was given none has one, made from its repose angle."""
        indices = range(max(1, self._options().material_count))
        structs = (asked("talus_material", lib.talus_field_get_material, self._handle, index) for index in indices)
        return [Material(**described(struct, Material)) for struct in structs]

    def prepare_shape(self, shapes: Shape | Iterable[Shape]) -> PreparedShape:
        """Checks and thins a body's shapes once, for any field with this one's `cell_size`, `height_step` and `up`."""
        return PreparedShape._of(self._handle, [shape._description() for shape in shape_list(shapes)])

    def add_body(
        self,
        shapes: Shape | Iterable[Shape] | PreparedShape,
        position: ArrayLike,
        wxyz: ArrayLike = UNTURNED,
        **options: Unpack[BodyOptions],
    ) -> Body:
        """Adds a body of one shape or several, with one load.

        Until the next step it is at the last pose that it was given, and catches soil but moves none. A `Mesh` that is
        added again, to this field or a like one, is only compared with what it was. `prepare_shape` saves that too.
        """
        place, made = pose(position, wxyz), ffi.new("talus_body *")
        settings = fill(initialised("talus_body_options", lib.talus_body_options_init), known(options, BodyOptions))
        if not isinstance(shapes, PreparedShape):
            listed = shape_list(shapes)
            parts = [shape._description() for shape in listed]
            mesh = next((shape for shape in listed if isinstance(shape, Mesh)), None)
            if mesh is None:
                check(lib.talus_field_add_body(self._handle, shape_structs(parts), len(parts), place, settings, made))
                return Body(self, made[0])
            shapes = prepared_once(mesh, self._handle, parts)
        check(lib.talus_field_add_prepared_body(self._handle, shapes._handle, place, settings, made))
        return Body(self, made[0])

    @property
    def bodies(self) -> list[Body]:
        """Its bodies. They keep their ids in a copy or a snapshot."""
        return [Body(self, id) for id in fetch("talus_body", lib.talus_field_list_bodies, self._handle).tolist()]

    def step(self, dt: float = 0.0) -> Report:
        """Moves the bodies to their poses and relaxes the soil.

        The dynamic model needs `dt`, and so do `iterations_per_second` and a force that is solved one step ahead. With
        0, a body that has moved gets the force of a slow move.
        """
        report = ffi.new(_REPORT, _REPORT_SIZE)
        check(lib.talus_field_step(self._handle, dt, report))
        return Report(report)

    def time_phases(self, on: bool = True) -> None:
        """Starts the clocks of `phase_times` from 0, or stops them. They change no result, and a copy has none."""
        check(lib.talus_field_time_phases(self._handle, bool(on)))

    def phase_times(self) -> PhaseTimes:
        """Where the time of the steps and settles has gone since `time_phases`. Without that it is all 0."""
        return PhaseTimes._ask(lib.talus_field_get_phase_times, self._handle)

    def settle(
        self,
        progress: Callable[[int, int], object] | None = None,
        *,
        on_progress: Callable[[Progress], object] | None = None,
    ) -> Report:
        """Moves the bodies to their poses and relaxes the soil until it is at rest. Soil in flight lands first.

        `on_progress` gets a `Progress`, with the share done. `progress` gets its first two values. Either may return
        False, which raises `CancelledError`. After that, or after Ctrl-C, the next call carries on to the same bits as
        an unbroken one.
        """
        # Ctrl-C is only noticed while the main thread runs Python code.
        is_main = threading.current_thread() is threading.main_thread()
        is_told = progress is not None or on_progress is not None or is_main
        tell, listeners = _tell_progress if is_told else ffi.NULL, ffi.new_handle((progress, on_progress))
        report = Report._ask(long_call, self, is_told, lib.talus_field_settle_watched, tell, listeners)
        # The last call of `progress` comes when the work is done, and cannot fail it.
        raise_caught()
        return report

    def set_threads(self, threads: int) -> None:
        """Changes the option `threads`. Snapshots leave it out, so a restored, copied or unpickled field has 1."""
        check(lib.talus_field_set_threads(self._handle, unsigned("threads", threads)))

    def mark_start(self) -> None:
        """Makes the terrain and the bodies' loads, as they are now, what `reset` returns to."""
        check(lib.talus_field_mark_start(self._handle))

    def close_windows(self) -> None:
        """Turns every window of grains back into terrain, with no soil lost.

        It is for a copy or a snapshot that was taken while windows were open, and goes on without their exchange.
        """
        check(lib.talus_field_close_windows(self._handle))

    def reset(
        self,
        seed: int | None = None,
        repose_angle: float | None = None,
        *,
        heights: ArrayLike | None = None,
        materials: Materials | None = None,
        material_map: ArrayLike | None = None,
    ) -> None:
        """Starts a new episode: the terrain and the loads return to their start, and parcels are gone.

        Bodies stay, as if each had just been added at the last pose that it was given: they keep their options, and
        lose their dynamics. `seed` replaces the field's, and `repose_angle` replaces that of the first material. What
        is left out stays as it is.

        `heights`, a grid or one number, makes the ground as in a new field, with no bedrock, and `material_map` gives
        its samples their materials by index. `materials` replace the field's, and without `heights` must be as many.
        Later resets return to all three.
        """
        if seed is None:
            seed = self._options().seed
        if heights is None and materials is None and material_map is None:
            angle = ffi.NULL if repose_angle is None else [repose_angle]
            return check(lib.talus_field_reset(self._handle, unsigned("seed", seed, 64), angle))
        if repose_angle is not None:
            raise invalid("repose_angle", repose_angle, "be left out with new ground: give it in the materials")
        keep: list[Any] = []
        episode = episode_struct(self.shape, seed, heights, materials, material_map, keep)
        check(lib.talus_field_reset_to(self._handle, episode))

    def clone(self) -> Self:
        """An independent field that continues bit for bit as this one would, with the same body ids.

        It is faster than `copy.copy`, which goes through a snapshot. Its `take_changes` gives what this field's would,
        whereas a copy's gives all the ground that is not flat. Attributes of your own are shared, as in `copy.copy`.
        """
        field = type(self).__new__(type(self))
        vars(field).update(vars(self))
        field._open("talus_field", lib.talus_field_destroy, lib.talus_field_clone, self._handle)
        return field

    def save(self) -> bytes:
        """The whole field as bytes, which every language and every later release can restore."""
        return fetch("uint8_t", lib.talus_field_save, self._handle).tobytes()

    @classmethod
    def restore(cls, snapshot: bytes, *, instructions: Instructions = "widest") -> Self:
        """A field that continues bit for bit as the saved one would."""
        field = cls.__new__(cls)
        field._load(snapshot, instructions)
        return field

    def _load(self, snapshot: bytes, instructions: Instructions = "widest") -> None:
        data, widest = (
            ffi.from_buffer("uint8_t[]", snapshot),
            choose("instructions", instructions, "TALUS_INSTRUCTIONS_"),
        )
        self._open("talus_field", lib.talus_field_destroy, lib.talus_field_restore, data, len(data), widest)
