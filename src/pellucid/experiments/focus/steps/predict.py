"""One system under people's highlights: every target's probability, and outputs for a subset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pellucid.errors import InputError
from pellucid.experiments.focus.settings import BERTScoreSettings
from pellucid.experiments.focus.steps.held_out import read_contexts
from pellucid.experiments.focus.steps.loading import load_generator
from pellucid.files import read_json, read_jsonl, write_jsonl
from pellucid.focus.baselines import Keywords
from pellucid.focus.evaluate import outputs, surprisals
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.focus.generator import Generator
from pellucid.focus.judges import bert_scores, rouge_scores
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Padding, Steerer, Vectors
from pellucid.focus.vector_files import read_vectors
from pellucid.models.backbones import load_encoder
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Prediction, Predictions


def run(
    *,
    system: str,
    generator: Path,
    aid: list[Path],
    held_out: Path,
    keywords: int = 0,
    generation_contexts: int | None,
    bertscore: BERTScoreSettings,
    memory_mb: float,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    """`aid` holds the system's vectors, its offset, or the training texts that say which words are rare."""
    model, examples = load_generator(generator, memory_mb), read_jsonl(held_out, HeldOutExample)
    steerer, given = steering(system, model, aid, examples, keywords)
    terms = surprisals(model, given, steerer).tolist()
    rows = [Prediction(item, measures={"perplexity": surprisal}) for item, surprisal in enumerate(terms)]

    chosen = list(read_contexts(held_out, generation_contexts, data_seed))
    written, targets = outputs(model, [given[n] for n in chosen], steerer), [examples[n].target for n in chosen]
    judge = load_encoder(bertscore.backbone)
    likeness = zip(rouge_scores(written, targets), bert_scores(judge, bertscore.layer, written, targets), strict=True)
    for item, output, (rouge, bert) in zip(chosen, written, likeness, strict=True):
        rows[item] = Prediction(item, output, {**rows[item].measures, **rouge, "bertscore": bert})
    if system == "focus_vectors_sibling_highlight":
        rows = [row for row in rows if examples[row.item].sibling_highlights is not None]
    write_jsonl(predictions, [Predictions(system, rows)])
    return Outcome(models={"bertscore": judge.origin})


def steering(
    system: str, model: Generator, aid: list[Path], examples: list[HeldOutExample], keywords: int
) -> tuple[Steerer, Sequence[FocusExample]]:
    """How a system steers, and what it is shown."""
    match system:
        case "unsteered":
            return UNSTEERED, examples
        case "padding":
            return Padding(), examples
        case "attention_offset":
            return AttentionOffset(read_json(aid[0], float)), examples
        case "keywords":
            control = Keywords(read_jsonl(aid[0], FocusExample), keywords)
            return UNSTEERED, [control.prompted(example, model.settings.prompt) for example in examples]
        case "focus_vectors":
            return Vectors(read_vectors(aid[0], model.backbone)), examples
        case "vectors_without_highlights":
            unmarked = [replace(example, highlights=[]) for example in examples]
            return Vectors(read_vectors(aid[0], model.backbone), always=True), unmarked
        case "focus_vectors_sibling_highlight":
            swapped = [replace(example, highlights=example.sibling_highlights or []) for example in examples]
            return Vectors(read_vectors(aid[0], model.backbone)), swapped
    raise InputError(f"The system {system} is declared, but `steering` has no case for it.")
