"""From words to the reader's ids."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

from pellucid.corpora.cloze import BLANK, Question


class Vocabulary:
    """Known words first, then the slots for unknown ones.

    Within a question each unknown word has a slot of its own, so that the reader can still match a new name in
    the query with the same name in the document.
    """

    def __init__(self, words: list[str], unknown_slots: int) -> None:
        self.words, self.unknown_slots = words, unknown_slots
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def build(cls, questions: Iterable[Question], min_count: int, unknown_slots: int) -> Self:
        # A sentence is in the context of twenty questions, and counts once.
        sentences = {tuple(sentence) for question in questions for sentence in question.context}
        counts = Counter(word.lower() for sentence in sentences for word in sentence)
        frequent = {word for word, count in counts.items() if count >= min_count}
        return cls(sorted(frequent | {BLANK.lower()}), unknown_slots)

    def __len__(self) -> int:
        return len(self.words) + self.unknown_slots

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def encode(self, words: Sequence[str]) -> list[int]:
        slots: dict[str, int] = {}
        return [
            self._ids[word]
            if word in self._ids
            else len(self.words) + slots.setdefault(word, len(slots)) % self.unknown_slots
            for word in words
        ]
