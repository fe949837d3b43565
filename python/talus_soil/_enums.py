"""The words that stand for C's constants. Generated from include/talus.h by bindings/generate.py."""

from typing import Literal

Order = Literal["sweep", "shuffled", "multigrid"]
Instructions = Literal["widest", "baseline", "avx2", "avx512"]
Up = Literal["z", "y"]
Model = Literal["static", "dynamic"]
SleepPolicy = Literal["radius", "quiet", "wake_once"]
SleepUp = Literal["x", "y", "z"]
JointKind = Literal["fixed", "hinge", "slider", "ball"]
Preset = Literal["dry_sand", "gravel", "loam", "stiff_clay", "lunar_regolith", "fine_sand", "road"]
Removal = Literal["swap_with_last", "keep_order"]
TermKind = Literal["freedom", "link", "joint"]
Window = Literal["hole", "floor", "filled"]

# For each class of keywords, the prefix of the constants of each keyword that takes a word.
PREFIXES = {
    "FieldOptions": {
        "order": "TALUS_ORDER_",
        "instructions": "TALUS_INSTRUCTIONS_",
        "up": "TALUS_UP_",
        "model": "TALUS_MODEL_",
    },
    "SleepOptions": {
        "policy": "TALUS_SLEEP_POLICY_",
        "up_axis": "TALUS_SLEEP_UP_",
    },
}
