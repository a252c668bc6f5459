"""Write one task's outputs: with trained vectors if they are given, and otherwise by every other way of steering."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pellucid.experiments.focus.chat.cases import Case, says
from pellucid.experiments.focus.steps.chat.loading import load_chat_model
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.examples import write_marks
from pellucid.focus.judges import adherence, fluency_surprisals, repetition
from pellucid.focus.settings import SteeringMethod
from pellucid.models.backbones import load_language_model
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.resuming import map_in_blocks

INSTRUCTION = "Use the part in [[double brackets]]."


def run(
    *,
    task: str,
    cases: Path,
    vectors: list[Path],
    backbone: str,
    answer_tokens: int,
    attention_offset: float,
    strengths: list[float],
    judge: str,
    predictions: Path,
) -> Outcome:
    model, rows = load_chat_model(backbone, answer_tokens), read_jsonl(cases, Case)
    model.generator.attention_offset = attention_offset
    for path in vectors:
        model.generator.load_vectors(path)
    method: SteeringMethod = "focus_vectors" if vectors else "adaptive_offset"
    dial = {method: 1.0} | {f"{method}_at_{strength:g}": strength for strength in strengths if strength != 1}

    def write(case: Case) -> dict[str, str]:
        steered = model.write_each(case, method, [(case.highlights, strength) for strength in dial.values()])
        outputs = dict(zip(dial, steered, strict=True))
        if not vectors:
            plain = model.write_each(case, "attention_offset", [(case.highlights, 0), (case.highlights, 1)])
            outputs["unsteered"], outputs["attention_offset"] = plain
            marked, asked = write_marks(case.source, case.highlights), f"{INSTRUCTION} {case.question}"
            outputs["marks_in_prompt"] = model.write(replace(case, source=marked, question=asked, highlights=[]))
            outputs["highlight_alone"] = model.write(replace(case, source=case.highlights[0].text, highlights=[]))
        return outputs

    written = list(
        map_in_blocks(lambda block: list(map(write, block)), rows, dict[str, str], block=4, description=task)
    )
    by_system = {system: [outputs[system] for outputs in written] for system in (written[0] if written else ())}
    models = {"backbone": model.generator.backbone.origin}
    fluency_judge = load_language_model(judge) if task == "chat_following" else None

    def measures(outputs: Sequence[str]) -> list[dict[str, float | Sequence[float]]]:
        if fluency_judge is not None:
            fluencies = fluency_surprisals(fluency_judge, outputs).tolist()
            return [
                {"adherence": adherence(case, text), "repetition": repetition(text), "fluency_perplexity": fluency}
                for case, text, fluency in zip(rows, outputs, fluencies, strict=True)
            ]
        name = "says_highlighted" if task == "chat_conflicts" else "has_answer"
        return [
            {name: float(says(text, case.target) and not (case.wrong and says(text, case.wrong)))}
            for case, text in zip(rows, outputs, strict=True)
        ]

    scored = [
        Predictions(system, list(map(Prediction, range(len(rows)), outputs, measures(outputs))))
        for system, outputs in by_system.items()
    ]
    write_jsonl(predictions, scored)
    return Outcome(models=models | ({} if fluency_judge is None else {"fluency_judge": fluency_judge.origin}))
