"""The C++ gate finds each kind of break in a copy of today's headers, and passes what breaks no program."""

import shutil
import tempfile
import unittest
from pathlib import Path

from cpp_api import broken_promises

INCLUDE = Path(__file__).resolve().parents[2] / "include"

# The header, its text, what replaces that, and a promise that is then broken.
BREAKS = [
    ("field.hpp", "void markStart()", "void mark()", "talus::Field: void markStart()"),
    ("field.hpp", "void markStart()", "private: void markStart()", "talus::Field: void markStart()"),
    ("field.hpp", "void markStart()", "void markStart(int)", "talus::Field: void markStart()"),
    ("field.hpp", "talus_rect grid() const", "talus_rect grid()", "talus::Field: talus_rect grid() const"),
    ("field.hpp", "talus_rect grid() const", "Vector grid() const", "talus::Field: talus_rect grid() const"),
    ("field.hpp", "kilograms = 0", "kilograms", "talus::ForceOptions: explicit ForceOptions()"),
    ("field.hpp", "kilograms = 0", "kilograms = 1", "talus::ForceOptions: explicit ForceOptions(double = 0)"),
    ("field.hpp", "Format : talus_format", "Format : private talus_format", "talus::Format: derives from talus_format"),
    ("shapes.hpp", "talus_pose pose(", "talus_pose place(", "talus: talus_pose pose()"),
    ("adapter/options.hpp", "double friction", "float friction", "talus::CouplingOptions: double friction"),
    (
        "adapter/options.hpp",
        "bool height",
        "int a; bool height",
        "talus::CouplingOptions: member 0 is bool heightfield",
    ),
    ("adapter/soil_adapter.hpp", "void markStart()", "void mark()", "talus::JoltSoil: void markStart()"),
    (
        "exchange.hpp",
        "RIM = TALUS_STATE_RIM",
        "RIM",
        "talus::Exchange: enum class GrainState:uint8_t: RIM = TALUS_STATE_RIM",
    ),
]
HARMLESS = [
    ("field.hpp", "void markStart()", "void markStart(int added = 0)"),
    ("field.hpp", "void markStart()", "void added() {}\n    /* Moved. */ void\n    markStart ( )"),
    ("field.hpp", "kilograms", "weight"),
    ("field.hpp", "explicit PreparedShape(talus_prepared_shape*", "PreparedShape(void*"),
    ("bullet_soil.hpp", "checkCanRestore", "checkRestore"),
    ("adapter/options.hpp", "collideBitmask = 0x80;", "collideBitmask = 0x80; int added = 0;"),
]


def found_after(header: str, old: str, new: str | None) -> list[str]:
    """What the gate finds once `old` is replaced, or with None once the header is deleted."""
    with tempfile.TemporaryDirectory() as folder:
        edited = Path(shutil.copytree(INCLUDE, Path(folder, "include")))
        path = edited / "talus" / header
        text = path.read_text("utf-8")
        assert old in text, f"{header} no longer has {old}, so this test needs another edit"
        if new is None:
            path.unlink()
        else:
            path.write_text(text.replace(old, new), "utf-8")
        return broken_promises(INCLUDE, edited)


class Gate(unittest.TestCase):
    def test_it_finds_a_member_that_is_removed_or_changed(self) -> None:
        for header, old, new, promise in BREAKS:
            with self.subTest(new):
                self.assertIn(promise, found_after(header, old, new))

    def test_it_finds_a_header_that_is_gone(self) -> None:
        self.assertIn("#include <talus/up_axis.hpp>", found_after("up_axis.hpp", "", None))

    def test_it_passes_additions_and_private_changes(self) -> None:
        for header, old, new in HARMLESS:
            with self.subTest(new):
                self.assertEqual(found_after(header, old, new), [])

    def test_it_refuses_a_header_that_it_cannot_read(self) -> None:
        with self.assertRaisesRegex(ValueError, "cannot read line .* of .*field.hpp"):
            found_after("field.hpp", "void markStart()", "))) void markStart()")


if __name__ == "__main__":
    unittest.main()
