"""The reader alone: questions in, a probability for each candidate out."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor

from pellucid.aoa.model import AoAModel
from pellucid.aoa.nbest import MIN_PROBABILITY
from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.vocabulary import Vocabulary
from pellucid.corpora.cloze import Question
from pellucid.files import read_json, write_json
from pellucid.models.batching import map_by_length
from pellucid.models.devices import default_device
from pellucid.models.saving import open_saved, saving

KIND = "aoa-reader"
BATCH_WORDS = 16384

Passage = Sequence[Question]
"""Questions on one document."""


@dataclass(frozen=True)
class ReaderOutput:
    """Where the reader attended for one question, and the probability that this gives each candidate."""

    attention: NDArray[np.float64]
    """The attention on each word of the document."""
    votes: NDArray[np.float64]
    """What each word of the query gives to each candidate's probability [candidate, query word]."""

    @classmethod
    def mean(cls, outputs: Sequence[Self]) -> Self:
        """Average the outputs that the readers of an ensemble gave for one question."""
        return cls(
            np.mean([output.attention for output in outputs], 0), np.mean([output.votes for output in outputs], 0)
        )

    def log_probabilities(self) -> list[float]:
        values: list[float] = np.log(self.votes.sum(1).clip(min=MIN_PROBABILITY)).tolist()
        return values


def document_length(passage: Passage) -> int:
    return sum(map(len, passage[0].context))


def passages(questions: Sequence[Question]) -> list[Passage]:
    by_document = defaultdict(list)
    for question in questions:
        by_document[tuple(map(tuple, question.context))].append(question)
    return list(by_document.values())


def mentions(document: Sequence[str], words: Sequence[str]) -> NDArray[np.bool_]:
    """[word, document word]. Attention is summed by spelling and not by id, which two unknown words may share."""
    found: NDArray[np.bool_] = np.equal.outer(*_spellings(document, words))
    return found


def sum_by_word(votes: NDArray[np.float64], document: Sequence[str], words: Sequence[str]) -> NDArray[np.float64]:
    """The product of `mentions` and `votes` [document word, query word], without a row of mentions for each word."""
    asked, spellings = _spellings(document, words)
    sums = np.zeros((max(spellings, default=0) + 2, votes.shape[1]))  # The last row is for words that are not there
    np.add.at(sums, spellings, votes)
    return sums[asked]


def _spellings(document: Sequence[str], words: Sequence[str]) -> tuple[list[int], list[int]]:
    """A number for each of `words`, or -1, and for each word of the document."""
    numbers: dict[str, int] = {}
    spellings = [numbers.setdefault(word, len(numbers)) for word in document]
    return [numbers.get(word.lower(), -1) for word in words], spellings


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

    def attend(self, batch: Sequence[Passage], hidden: Container[str] = ()) -> list[Tensor]:
        """Return each passage's votes [question, query word, document word]. `hidden` words are read as unknown."""
        encoded = [
            self.vocabulary.encode([passage[0].words(), *(question.query for question in passage)], hidden)
            for passage in batch
        ]
        votes: list[Tensor] = self.model([ids[0] for ids in encoded], [ids[1:] for ids in encoded])
        return votes

    def read(self, questions: Sequence[Question]) -> list[ReaderOutput]:
        # Each question is read alone. Questions read together would share the slots for unknown words.
        alone: list[Passage] = [[question] for question in questions]
        return map_by_length(self._read, alone, document_length, "reading", BATCH_WORDS, most_padding=np.inf)

    def _read(self, batch: list[Passage]) -> list[ReaderOutput]:
        outputs = []
        for (question,), attended in zip(batch, self.attend(batch), strict=True):
            votes = attended[0].cpu().double().numpy()
            outputs.append(ReaderOutput(votes.sum(0), sum_by_word(votes.T, question.document(), question.candidates)))
        return outputs
