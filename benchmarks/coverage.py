"""How often the scorer's 95% interval holds the true difference of two simulated classifiers."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy.stats import norm

from benchmarks.timing import OURS, Figure
from pellucid.pipeline.declarations import Entry, Item, Metric, System, Task, minus, per_seed
from pellucid.pipeline.estimates import Estimate
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.pipeline.scoring import Scorer

GROUPS, GROUP_SIZE = 150, 2
SKILLS = {"ours": 1.0, "theirs": 0.8}
NOISE = 0.5
LUCK = {"none": 0, "some": 0.1, "much": 0.3}
"""The spread of a system's skill between seeds. These give its accuracy a spread of about 0, 2 and 7 points."""
ACCURACY = Metric("accuracy", "Accuracy", "The percentage of items that are right.")


def simulate(seeds: int, luck: float, resamples: int, generator: np.random.Generator) -> Estimate:
    """An item is right if the system's skill, its seed's luck and some noise outweigh the difficulty of its group."""
    difficulty = generator.normal(size=GROUPS).repeat(GROUP_SIZE)
    items, files = [Item(n // GROUP_SIZE, "", "") for n in range(len(difficulty))], {}
    for name, skill in SKILLS.items():
        for seed in range(seeds):
            right = skill + generator.normal(0, luck) + generator.normal(0, NOISE, len(items)) > difficulty
            rows = [Prediction(n, measures={"accuracy": value}) for n, value in enumerate(right.tolist())]
            files[f"{name}/{seed}"] = {name: Predictions(name, rows)}
    ours = System("ours", "", "", "paper", parts=per_seed(range(seeds)), rivals=minus(ACCURACY, "theirs"))
    theirs = System("theirs", "", "", "baseline", parts=per_seed(range(seeds)))
    entries = [Entry(system, f"{system.name}/{{seed}}") for system in (ours, theirs)]
    task, scorer = Task("", "", "", [ACCURACY], entries, read=lambda _: items), Scorer(resamples, data_seed=0)
    scorer.predictions.read = files.__getitem__
    return scorer.estimate(next(cell for cell in task.cells() if cell.rival))


def coverage(seeds: int, luck: float, trials: int, resamples: int = 1000) -> dict[str, float]:
    """In percent, for the scorer and for two simpler intervals. Also gives the scorer's mean half-width, in points."""
    ours, theirs = (100 * norm.cdf(skill / np.sqrt(1 + NOISE**2 + luck**2)) for skill in SKILLS.values())
    generator, totals = np.random.default_rng(0), Counter()
    for _ in range(trials):
        estimate = simulate(seeds, luck, resamples, generator)
        resampled = estimate.figures[:, 1:]
        drawn_seeds = np.take_along_axis(resampled, generator.integers(seeds, size=resampled.shape), axis=0)
        intervals = {
            OURS: estimate.interval()[1:],
            "resampling_items": np.percentile(resampled.mean(0), [2.5, 97.5]),
            "resampling_items_and_seeds": np.percentile(drawn_seeds.mean(0), [2.5, 97.5]),
        }
        totals.update({name: 100 * (low <= ours - theirs <= high) for name, (low, high) in intervals.items()})
        totals["half_width"] += (intervals[OURS][1] - intervals[OURS][0]) / 2
    return {name: float(total / trials) for name, total in totals.items()}


def run() -> Iterator[Figure]:
    for seeds in (1, 2, 3, 5):
        for amount, luck in LUCK.items():
            work, found = f"{seeds} seeds, {amount} luck", coverage(seeds, luck, trials=1000)
            yield Figure(work, OURS, "half_width", found.pop("half_width"))
            yield from (Figure(work, name, "percent_covered", value) for name, value in found.items())
