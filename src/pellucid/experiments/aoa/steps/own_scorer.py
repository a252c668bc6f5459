"""Run a user's cloze scorer: `function(document, query, candidates)` gives a score for each candidate."""

from pathlib import Path

import numpy as np

from pellucid.corpora.cloze import read_questions
from pellucid.display.progress import track
from pellucid.files import write_jsonl
from pellucid.pipeline.own_functions import OwnFunction
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.predictions import Predictions


def run(
    *, system: str, own_system: OwnSystem, saved: list[Path], questions: Path, data_seed: int, predictions: Path
) -> None:
    model = None
    if saved:
        from pellucid.aoa.api import AoAReader  # Torch is slow to import, and a function may not need it

        model = AoAReader.load(saved[0])
    function, answers = OwnFunction(system, own_system, "document, query, candidates", data_seed, model), []
    for item, question in enumerate(track(read_questions(questions), "answering")):
        arguments = " ".join(question.words()), " ".join(question.query), list(question.candidates)
        scores = function.numbers(item, len(question.candidates), "candidate", *arguments)
        answers.append(question.candidates[int(np.argmax(scores))])
    write_jsonl(predictions, [Predictions.of(system, answers)])
