"""How often each attribution method's best sentence is one that people highlighted."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from pellucid.files import read_jsonl
from pellucid.focus.attribution import AttributionMethod, attributions
from pellucid.focus.baselines import model_free_scores
from pellucid.focus.evaluate import read_sentences
from pellucid.focus.examples import HeldOutExample
from pellucid.focus.measures import top_1_hit
from pellucid.pipeline.outcome import Outcome, Score
from pellucid.pipeline.scoring import Scorer
from pellucid.pipeline.steps.focus.loading import load_generator
from pellucid.pipeline.steps.focus.subsets import Subsets, rows_of_contexts


def run(
    *,
    dataset: str,
    split: str,
    base: Path,
    held_out: Path,
    attribution_contexts: int | None,
    memory_mb: float,
    resamples: int,
    data_seed: int,
) -> Outcome:
    generator, everything = load_generator(base, memory_mb), read_jsonl(held_out, HeldOutExample)
    examples = [everything[n] for n in rows_of_contexts(everything, attribution_contexts, data_seed)]
    free = list(map(model_free_scores, examples))
    ranked = {system: [own[system] for own in free] for system in free[0]}
    ranked |= {method: attributions(generator, examples, method) for method in get_args(AttributionMethod)}

    subsets = Subsets(dataset, split, examples, resamples, data_seed)
    scores: list[Score] = []
    for name, rows in subsets.rows.items():
        scorer = subsets.scorer(name, rows)
        hits = {system: [top_1_hit(own[n], examples[n]) for n in rows] for system, own in ranked.items()}
        scores += _beside_loo(scorer, "precision", hits)
        personal = [n for n in rows if set(examples[n].sentences[: examples[n].persona]) & set(examples[n].highlights)]
        if personal:
            hits = {
                system: [top_1_hit(own[n][: examples[n].persona], examples[n]) for n in personal]
                for system, own in ranked.items()
            }
            scores += _beside_loo(subsets.scorer(name, personal), "persona_precision", hits)

        read = [sum(_read_highlights(examples[n], read_sentences(generator, examples[n]))) for n in rows]
        given = [len(set(examples[n].highlights)) + examples[n].lost_highlights for n in rows]
        for metric, lost in [
            ("some", lambda kept, whole: kept < whole),
            ("all", lambda kept, whole: whole > kept == 0),
        ]:
            scores.append(scorer.score("cut_off", f"percent_of_rows_losing_{metric}", list(map(lost, read, given))))
    return Outcome(scores)


def _beside_loo(scorer: Scorer, metric: str, hits: dict[str, list[float]]) -> Iterator[Score]:
    for system, own in hits.items():
        yield scorer.score(system, metric, own)
        if system != "loo":
            yield scorer.difference(system, f"{metric}_minus_loo", own, hits["loo"])


def _read_highlights(example: HeldOutExample, read: list[bool]) -> list[bool]:
    return [own for own, sentence in zip(read, example.sentences, strict=True) if sentence in example.highlights]
