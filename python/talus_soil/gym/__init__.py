"""`TalusDig-v0`, a digging task, and `OnSoil`, for Gymnasium's own robots.

They need the extra: `pip install "talus-soil[gym]"`.

envs = gymnasium.make_vec("talus_soil.gym:TalusDig-v0", num_envs=256, threads=2)
env = gymnasium.make("talus_soil.gym:TalusDig-v0", render_mode="rgb_array")
"""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('talus_soil.gym needs Gymnasium: pip install "talus-soil[gym]"') from error

from ._envs import EPISODE_STEPS, DigEnv, DigVectorEnv
from ._on_soil import OnSoil

__all__ = ["DigEnv", "DigVectorEnv", "OnSoil"]

gymnasium.register(
    "TalusDig-v0",
    entry_point="talus_soil.gym:DigEnv",
    vector_entry_point="talus_soil.gym:DigVectorEnv",
    max_episode_steps=EPISODE_STEPS,
)
