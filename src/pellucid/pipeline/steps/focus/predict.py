"""One system under people's highlights: every target's probability, and outputs for a subset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pellucid.files import read_json, read_jsonl, write_jsonl
from pellucid.focus.api import FocusGenerator
from pellucid.focus.baselines import Keywords
from pellucid.focus.evaluate import outputs, surprisals
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.focus.judges import bert_scores, rouge_scores
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Padding, Steerer, Vectors
from pellucid.focus.vector_files import read_vectors
from pellucid.models.backbones import load_encoder
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.schema.focus import BERTScoreSettings
from pellucid.pipeline.steps.focus.loading import load_generator
from pellucid.pipeline.steps.focus.subsets import rows_of_contexts
from pellucid.pipeline.steps.focus.systems import NO_HIGHLIGHT, SIBLING, Prediction


def run(
    *,
    system: str,
    generator: Path,
    aid: list[Path],
    held_out: Path,
    keywords: int,
    generation_contexts: int | None,
    bertscore: BERTScoreSettings,
    memory_mb: float,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    """`aid` holds the system's vectors, its offset, or the training texts that say which words are rare."""
    model, examples = load_generator(generator, memory_mb), read_jsonl(held_out, HeldOutExample)
    steerer, given = steering(system, model, aid, examples, keywords)
    rows = [Prediction(surprisal, int(tokens)) for surprisal, tokens in surprisals(model, given, steerer).tolist()]

    chosen = rows_of_contexts(examples, generation_contexts, data_seed)
    written, targets = outputs(model, [given[n] for n in chosen], steerer), [examples[n].target for n in chosen]
    judge = load_encoder(bertscore.backbone)
    likeness = zip(rouge_scores(written, targets), bert_scores(judge, bertscore.layer, written, targets), strict=True)
    for n, output, (rouge, bert) in zip(chosen, written, likeness, strict=True):
        rows[n] = replace(rows[n], output=output, likeness=rouge | {"bertscore": bert})
    write_jsonl(predictions, rows)
    return Outcome(models={"bertscore": judge.origin})


def steering(
    system: str, model: FocusGenerator, aid: list[Path], examples: list[HeldOutExample], keywords: int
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
    vectors = read_vectors(aid[0], model.backbone)
    if system == NO_HIGHLIGHT:
        return Vectors(vectors, always=True), [replace(own, highlights=[]) for own in examples]
    if system == SIBLING:
        return Vectors(vectors), [replace(own, highlights=own.sibling_highlights or []) for own in examples]
    return Vectors(vectors), examples
