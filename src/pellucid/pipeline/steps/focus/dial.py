"""Turn the strength up, and measure how closely and how fluently the outputs follow their highlights."""

from pathlib import Path

from pellucid.files import read_json, read_jsonl
from pellucid.focus.evaluate import outputs
from pellucid.focus.examples import HeldOutExample
from pellucid.focus.judges import adherence, fluency_surprisals, repetition
from pellucid.focus.measures import perplexity
from pellucid.focus.steering import AttentionOffset, Steerer, Vectors
from pellucid.focus.vector_files import read_vectors
from pellucid.models.backbones import load_language_model
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.schema.focus import DialSettings
from pellucid.pipeline.steps.focus.loading import load_generator
from pellucid.pipeline.steps.focus.subsets import Subsets, rows_of_contexts


def run(
    *,
    dataset: str,
    split: str,
    base: Path,
    vectors: Path,
    offset: Path,
    held_out: Path,
    dial: DialSettings,
    memory_mb: float,
    resamples: int,
    data_seed: int,
) -> Outcome:
    model, everything = load_generator(base, memory_mb), read_jsonl(held_out, HeldOutExample)
    examples = [
        own for n in rows_of_contexts(everything, dial.contexts, data_seed) if (own := everything[n]).highlights
    ]
    trained, tuned = read_vectors(vectors, model.backbone), read_json(offset, float)
    steerers: dict[str, Steerer] = {f"focus_vectors_at_{own:g}": Vectors(trained, own) for own in dial.strengths}
    steerers |= {f"attention_offset_at_{own:g}": AttentionOffset(own * tuned) for own in dial.strengths}
    texts = {"targets": [example.target for example in examples]}
    texts |= {system: outputs(model, examples, steerer) for system, steerer in steerers.items()}

    judge, subsets = load_language_model(dial.backbone), Subsets(dataset, split, examples, resamples, data_seed)
    scorer, scores = subsets.scorer(*next(iter(subsets.rows.items()))), []
    for system, written in texts.items():
        scores.append(scorer.score(system, "adherence", list(map(adherence, examples, written))))
        scores.append(scorer.score(system, "repetition", list(map(repetition, written))))
        scores.append(scorer.score(system, "fluency_perplexity", fluency_surprisals(judge, written), perplexity))
    return Outcome(scores, models={"fluency_judge": judge.origin})
