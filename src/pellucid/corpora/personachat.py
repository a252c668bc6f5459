"""PersonaChat's dialogues, and turns with the highlights that people gave them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pellucid.corpora.archives import read_members
from pellucid.errors import InputError
from pellucid.files import read_json

SILENCE = "__SILENCE__"
PERSONA = "your persona: "


@dataclass(frozen=True)
class Dialogue:
    persona: list[str]
    """The second speaker's."""
    dialogue: list[tuple[str, str]]


@dataclass(frozen=True)
class Turn:
    """A response and its context. Highlights index the persona and the history, from 0."""

    persona: list[str]
    history: list[str]
    response: str
    persona_highlights: list[int] = field(default_factory=list)
    history_highlights: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        for indices, lines in [
            (self.persona_highlights, self.persona),
            (self.history_highlights, self.history),
        ]:
            if any(not 0 <= index < len(lines) for index in indices):
                raise ValueError(f"the highlights {indices} do not all index its {len(lines)} sentences")


@dataclass(frozen=True)
class _HighlightRow:
    persona_splits: list[str]
    utterance_history: list[str]
    response: str
    persona_highlight_index: list[int]
    utterance_highlight_index: list[int]
    split: str


def normalise(utterance: str) -> str:
    """Lower case with ordinary spacing, since the dialogues and the highlights differ in both."""
    return re.sub(r" (?=[.,!?;:])", "", " ".join(utterance.lower().replace("’", "'").split()))


def turns_of(dialogues: Iterable[Dialogue]) -> list[Turn]:
    """Every response of the second speaker, with all that was said before it."""
    turns = []
    for dialogue in dialogues:
        history: list[str] = []
        for utterance, response in dialogue.dialogue:
            if utterance != SILENCE:
                history.append(utterance)
            turns.append(Turn(dialogue.persona, list(history), response))
            history.append(response)
    return turns


def read_dialogues(path: Path) -> list[Dialogue]:
    return read_json(path, list[Dialogue])


def read_official_dialogues(archive: Path) -> list[Dialogue]:
    """The training dialogues of ParlAI's archive, with the second speaker's persona as it was first written."""
    for match, text in read_members(archive, r"train_self_original\.txt"):
        return parse_dialogues(text.split("\n"), f"{archive}: {match.string}")
    raise InputError(f"{archive} has no train_self_original.txt.")


def parse_dialogues(lines: Iterable[str], source: str) -> list[Dialogue]:
    """Each dialogue's lines count from 1: the persona, and then `utterance<TAB>response`, with any candidates."""
    dialogues: list[Dialogue] = []
    for number, line in enumerate(lines, start=1):
        position, _, rest = line.strip().partition(" ")
        if position == "1":
            dialogues.append(Dialogue([], []))
        if dialogues and rest.startswith(PERSONA):
            dialogues[-1].persona.append(rest.removeprefix(PERSONA))
        elif dialogues and "\t" in rest:
            utterance, response, *_ = rest.split("\t")
            dialogues[-1].dialogue.append((utterance, response))
        elif position:
            raise InputError(f"{source}, line {number}: expected a line of a persona, or an utterance and a response.")
    return dialogues


def read_highlights(path: Path, split: str) -> list[Turn]:
    """The rows of `dev` or `test`. Each context comes twice, in adjacent rows."""
    return [
        Turn(
            row.persona_splits,
            row.utterance_history,
            row.response,
            row.persona_highlight_index,
            row.utterance_highlight_index,
        )
        for row in read_json(path, list[_HighlightRow])
        if row.split == split
    ]


def shares_dialogue(turns: Sequence[Turn], others: Iterable[Turn]) -> list[bool]:
    """Whether each turn has the persona of one of `others` and an utterance in common with it."""
    said = {(tuple(turn.persona), utterance) for turn in others for utterance in turn.history}
    return [any((tuple(turn.persona), utterance) in said for utterance in turn.history) for turn in turns]
