"""Turn the strength up, and measure how closely and how fluently the outputs follow their highlights."""

from pathlib import Path

from pellucid.experiments.focus.settings import DialSettings
from pellucid.experiments.focus.steps.held_out import read_contexts
from pellucid.experiments.focus.steps.loading import load_generator
from pellucid.files import read_json, write_jsonl
from pellucid.focus.evaluate import outputs
from pellucid.focus.judges import adherence, fluency_surprisals, repetition
from pellucid.focus.steering import AttentionOffset, Steerer, Vectors
from pellucid.focus.vector_files import read_vectors
from pellucid.models.backbones import load_language_model
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Prediction, Predictions, timed


def run(
    *,
    base: Path,
    vectors: Path,
    offset: Path,
    held_out: Path,
    dial: DialSettings,
    memory_mb: float,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    model, judge = load_generator(base, memory_mb), load_language_model(dial.backbone)
    chosen = {item: row for item, row in read_contexts(held_out, dial.contexts, data_seed).items() if row.highlights}
    examples, trained, tuned = list(chosen.values()), read_vectors(vectors, model.backbone), read_json(offset, float)
    steerers: dict[str, Steerer | None] = {"targets": None}
    steerers |= {f"focus_vectors_at_{strength:g}": Vectors(trained, strength) for strength in dial.strengths}
    steerers |= {f"attention_offset_at_{strength:g}": AttentionOffset(strength * tuned) for strength in dial.strengths}

    def predict(system: str, steerer: Steerer | None) -> Predictions:
        texts = [example.target for example in examples] if steerer is None else outputs(model, examples, steerer)
        rows = []
        for item, text, fluency in zip(chosen, texts, fluency_surprisals(judge, texts).tolist(), strict=True):
            measures = {"adherence": adherence(chosen[item], text), "repetition": repetition(text)}
            rows.append(Prediction(item, text, {**measures, "fluency_perplexity": fluency}))
        return Predictions(system, rows)

    write_jsonl(predictions, [timed(predict, *named) for named in steerers.items()])
    return Outcome(models={"fluency_judge": judge.origin})
