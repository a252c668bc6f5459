"""From words to the reader's ids."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import Self

from pellucid.corpora.cloze import BLANK, Question


def count_spellings(questions: Iterable[Question]) -> Counter[str]:
    """A sentence is in the context of many questions, and counts once."""
    sentences = {tuple(sentence) for question in questions for sentence in question.context}
    return Counter(word for sentence in sentences for word in sentence)


class Vocabulary:
    """Known words first, in lower case, then the slots for unknown ones: half for those with a capital.

    Within a document and its queries each unknown word has a slot of its own, so that the reader can still match a
    new name in the query with the same name in the document.
    """

    def __init__(self, words: list[str], unknown_slots: int) -> None:
        self.words, self.unknown_slots = words, unknown_slots
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def build(cls, spellings: Counter[str], min_count: int, unknown_slots: int) -> Self:
        counts: Counter[str] = Counter()
        for word, count in spellings.items():
            counts[word.lower()] += count
        frequent = {word for word, count in counts.items() if count >= min_count}
        return cls(sorted(frequent | {BLANK.lower()}), unknown_slots)

    def __len__(self) -> int:
        return len(self.words) + self.unknown_slots

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._ids

    def encode(self, texts: Sequence[Sequence[str]], hidden: Container[str] = ()) -> list[list[int]]:
        """`hidden` has lower-case words to treat as unknown."""
        ids: dict[str, int] = {}
        taken = [0, 0]

        def number(word: str) -> int:
            if (key := word.lower()) not in ids:
                if key in self._ids and key not in hidden:
                    ids[key] = self._ids[key]
                else:
                    capital = word[:1].isupper()
                    ids[key] = len(self.words) + (2 * taken[capital] + capital) % self.unknown_slots
                    taken[capital] += 1
            return ids[key]

        return [list(map(number, text)) for text in texts]
