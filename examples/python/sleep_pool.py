"""Rolls a ball through a layer of grains held in NumPy arrays, and simulates only the grains that are awake."""

import time

import numpy as np
from numpy.typing import NDArray

import talus_soil

DT = 1 / 240
GRAIN, BALL = 0.02, 0.1
STIFFNESS, DRAG = 4000.0, 15.0


def make_pool() -> talus_soil.ArrayPool:
    x, y = np.meshgrid(np.arange(-250, 250), np.arange(-100, 100) + 0.3)
    positions = 2 * GRAIN * np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    return talus_soil.ArrayPool(positions, np.zeros_like(positions))


def step(pool: talus_soil.ArrayPool, ball: NDArray[np.float64]) -> None:
    """A stand-in for an engine: the ball pushes the grains aside, and the floor slows them."""
    awake = np.flatnonzero(~pool.fixed)
    away = pool.positions[awake] - ball
    distance = np.linalg.norm(away, axis=1, keepdims=True)
    push = STIFFNESS * np.maximum(GRAIN + BALL - distance, 0) * away / distance
    pool.velocities[awake] += DT * (push - DRAG * pool.velocities[awake])
    pool.positions[awake] += DT * pool.velocities[awake]


def roll(sleeps: bool) -> tuple[NDArray[np.float64], float]:
    pool, controller, velocity = make_pool(), talus_soil.SleepController(halo=0.15), np.array([1.0, 0.0, 0.0])
    start = time.perf_counter()
    if sleeps:
        controller.arm(pool)
    for index in range(240):
        ball = velocity * index * DT
        if sleeps:
            controller.update(pool, [talus_soil.WakeSphere(ball, BALL, velocity=velocity)], DT)
        step(pool, ball)
    if sleeps:
        print(f"{controller.stats.awake_count} of {len(pool)} grains are awake at the end")
        controller.release(pool)
    return pool.positions, time.perf_counter() - start


def main() -> None:
    (exact, slow), (slept, fast) = roll(sleeps=False), roll(sleeps=True)
    error = np.linalg.norm(slept - exact, axis=1).max()
    print(f"sleeping is {slow / fast:.0f} times faster, and no grain is further off than {1000 * error:.2f} mm")


if __name__ == "__main__":
    main()
