"""The reader alone: questions in, a probability for each candidate out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from safetensors.torch import load_file, save_file
from torch import Tensor

from pellucid.aoa.model import AoAModel, sum_attention
from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.vocabulary import Vocabulary
from pellucid.corpora.cloze import BLANK, Question
from pellucid.files import read_json, write_json
from pellucid.training.batching import map_by_length, pad
from pellucid.training.devices import default_device, device_of
from pellucid.training.saving import open_saved, saving

KIND = "aoa-reader"
MIN_PROBABILITY = 1e-12
"""What a word gets if the document lacks it, so that its logarithm is finite."""
BATCH_WORDS = 32768


@dataclass(frozen=True)
class Reading:
    log_probabilities: dict[str, float]
    """Of each candidate, best first."""
    attention: list[float]
    """On each word of the document."""


def document_length(question: Question) -> int:
    return sum(map(len, question.context))


class Reader:
    def __init__(self, vocabulary: Vocabulary, settings: ReaderSettings) -> None:
        self.vocabulary, self.settings = vocabulary, settings
        self.model = AoAModel(len(vocabulary), settings).to(default_device()).eval()

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings = open_saved(folder, KIND, ReaderSettings)
        reader = cls(Vocabulary(read_json(folder / "words.json", list[str]), settings.unknown_slots), settings)
        reader.model.load_state_dict(load_file(folder / "model.safetensors"))
        return reader

    def save(self, folder: Path) -> None:
        with saving(folder, KIND, self.settings) as staged:
            write_json(staged / "words.json", self.vocabulary.words)
            # On CUDA a GRU's weights are views of one buffer, which safetensors refuses.
            weights = {name: tensor.to("cpu", copy=True) for name, tensor in self.model.state_dict().items()}
            save_file(weights, staged / "model.safetensors")

    def attend(self, batch: Sequence[Question]) -> tuple[Tensor, Tensor, list[dict[str, int]]]:
        """The attention [batch, document], P(w) [batch, type], and each document's numbering of its words."""
        documents, queries, types, numberings = [], [], [], []
        for question in batch:
            words = question.document()
            ids = self.vocabulary.encode([*words, *question.filled(BLANK)])
            documents.append(ids[: len(words)])
            queries.append(ids[len(words) :])
            # Attention is summed by spelling and not by id, which two unknown words may share.
            numbering: dict[str, int] = {}
            types.append([numbering.setdefault(word, len(numbering)) for word in words])
            numberings.append(numbering)
        device = device_of(self.model)
        attention = self.model(*pad(documents, 0, device), *pad(queries, 0, device))
        return attention, sum_attention(attention, pad(types, 0, device)[0]), numberings

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        return map_by_length(self._read, questions, document_length, "reading", BATCH_WORDS)

    def _read(self, batch: list[Question]) -> list[Reading]:
        attention, probabilities, numberings = self.attend(batch)
        readings = []
        for question, weights, by_type, numbering in zip(
            batch, attention.tolist(), probabilities.tolist(), numberings, strict=True
        ):
            by_word = dict(zip(numbering, by_type, strict=False))  # The rest of the row is padding
            scores = [
                (word, math.log(max(by_word.get(word.lower(), 0), MIN_PROBABILITY))) for word in question.candidates
            ]
            readings.append(
                Reading(dict(sorted(scores, key=lambda pair: -pair[1])), weights[: document_length(question)])
            )
        return readings
