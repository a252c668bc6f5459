"""Timing rivals in turn, and refusing a comparison whose outputs differ."""

import gc
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from statistics import median
from typing import Any

OURS, FAST = "pellucid", "pellucid_fast"


@dataclass(frozen=True)
class Figure:
    work: str
    system: str
    metric: str
    value: float


@dataclass(frozen=True)
class Timed:
    seconds: float
    output: Any


def race(systems: Mapping[str, Callable[[], Any]], rounds: int = 3) -> dict[str, Timed]:
    """Measure each system's median time. They take turns, so that a slow spell of the machine affects all alike."""
    times: dict[str, list[float]] = {name: [] for name in systems}
    outputs = {}
    for _ in range(rounds):
        for name, system in systems.items():
            outputs.pop(name, None)
            gc.collect()
            started = time.perf_counter()
            outputs[name] = system()
            times[name].append(time.perf_counter() - started)
    return {name: Timed(median(times[name]), outputs[name]) for name in systems}


def beside_ours(work: str, timed: Mapping[str, Timed]) -> Iterator[Figure]:
    for name, timing in timed.items():
        yield Figure(work, name, "seconds", timing.seconds)
        if name != OURS:
            yield Figure(work, name, "times_pellucid", timing.seconds / timed[OURS].seconds)


def agreement(work: str, system: str, difference: float, tolerance: float) -> Figure:
    if not difference <= tolerance:
        raise SystemExit(f"Error: {work}: {system} differs from Pellucid by {difference:g}, past {tolerance:g}.")
    return Figure(work, system, "difference", difference)
