"""Whether the size of the model is why word overlap and padding do so well on news. No test article is scored.

It takes the cpu preset's first generators, and the dev articles that chose none of their checkpoints.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.timing import Figure
from pellucid.experiments.focus.steps.data.news import news
from pellucid.experiments.focus.steps.loading import load_generator
from pellucid.experiments.focus.systems import VECTORS, Systems
from pellucid.experiments.params import Params
from pellucid.files import read_jsonl
from pellucid.focus.attribution import attributions
from pellucid.focus.baselines import overlap_scores
from pellucid.focus.evaluate import outputs
from pellucid.focus.examples import HeldOutExample
from pellucid.focus.judges import rouge_scores
from pellucid.focus.measures import top_1_hit
from pellucid.focus.steering import Padding, Vectors
from pellucid.focus.vector_files import read_vectors
from pellucid.pipeline.plan import Plan

DATASET, STRENGTHS = "cnn_dailymail", (1, 1.5, 2)


def beside(
    work: str, metric: str, scores: Mapping[str, Sequence[float]], rows: list[HeldOutExample]
) -> Iterator[Figure]:
    """Each system's mean, and its lead over the first, with a standard error that is clustered by article."""
    articles = np.unique([row.source for row in rows], return_inverse=True)[1]
    rival, *others = scores
    for system, values in scores.items():
        yield Figure(work, system, metric, 100 * np.mean(values))
        if system in others:
            leads = 100 * np.subtract(values, scores[rival])
            yield Figure(work, system, f"minus_{rival}", leads.mean())
            yield Figure(
                work, system, "standard_error", np.linalg.norm(np.bincount(articles, leads - leads.mean())) / len(rows)
            )


def run() -> Iterator[Figure]:
    plan = Plan(Params, {"preset": "cpu"})
    main = Systems(setup := plan.setups["focus"], DATASET)
    used = {row.source for row in read_jsonl(Path(main.folder, "examples/dev.jsonl"), HeldOutExample)}
    _, dev, _ = news(list(map(Path, plan.files(DATASET))), setup.params.article_words)
    rows = [row for article in dev for row in article if row.source not in used]
    yield Figure("dev", "data", "rows", len(rows))

    def hits(scored: Sequence[Sequence[float]]) -> list[float]:
        return [top_1_hit(np.asarray(scores), row) for scores, row in zip(scored, rows, strict=True)]

    def rouge(texts: Sequence[str]) -> list[float]:
        return [scores["rouge1"] for scores in rouge_scores(texts, [row.target for row in rows])]

    for systems in main.on_every_backbone():
        folder = Path(systems.seed_folder.format(seed=setup.shared.seed))
        generator = load_generator(folder / "fine_tuned", setup.params.memory_mb)
        vectors = read_vectors(folder / f"{VECTORS}.safetensors", generator.backbone)
        steered = {"padding": rouge(outputs(generator, rows, Padding()))}
        for strength in STRENGTHS:
            steered[f"{VECTORS}_at_{strength:g}"] = rouge(outputs(generator, rows, Vectors(vectors, strength)))
        steered["highlight_copied"] = rouge([" ".join(span.text for span in row.highlights) for row in rows])
        yield from beside(systems.backbone_title, "rouge1", steered, rows)
        attributed = {
            "word_overlap": hits([overlap_scores(row, row.target) for row in rows]),
            "loo": hits(attributions(generator, rows, "loo")),
        }
        yield from beside(systems.backbone_title, "precision", attributed, rows)
