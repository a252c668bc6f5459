"""HotpotQA: questions that need two of ten passages, with the sentences that people marked as their support."""

from dataclasses import dataclass
from pathlib import Path

from pellucid.files import read_jsonl


@dataclass(frozen=True)
class Passages:
    title: list[str]
    sentences: list[list[str]]
    """Each passage's. Any but a first sentence begins with its space."""

    def texts(self) -> list[str]:
        return ["".join(sentences).strip() for sentences in self.sentences]


@dataclass(frozen=True)
class SupportingFacts:
    title: list[str]
    sent_id: list[int]
    """Counted from 0, within the passage of that title."""


@dataclass(frozen=True)
class HotpotQuestion:
    id: str
    question: str
    answer: str
    supporting_facts: SupportingFacts
    context: Passages


def read_hotpotqa(path: Path) -> list[HotpotQuestion]:
    return read_jsonl(path, HotpotQuestion)
