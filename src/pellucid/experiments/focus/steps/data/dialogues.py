"""PersonaChat, or the bundled dialogues."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

from pellucid.corpora.catalogue import check_rows
from pellucid.corpora.personachat import (
    Dialogue,
    Turn,
    read_dialogues,
    read_highlights,
    read_official_dialogues,
    shares_dialogue,
    turns_of,
)
from pellucid.errors import InputError
from pellucid.experiments.focus.steps.data.splits import Contexts, SplitExamples, write_splits
from pellucid.files import read_jsonl
from pellucid.focus.examples import HeldOutExample, dialogue_example
from pellucid.pipeline.outcome import Outcome, Splits, matching, only


def run(
    *,
    dataset: str,
    files: list[Path],
    utterances: int,
    train_size: int | None,
    dev_contexts: int | None,
    test_contexts: int | None,
    data_seed: int,
    examples: Splits,
    published_rows: Mapping[str, int] = {},
) -> Outcome:
    found = dialogues(dataset, files, utterances)
    check_rows({"train": len(found[0])}, published_rows, files[0])
    return write_splits(found, (train_size, dev_contexts, test_contexts), data_seed, examples)


def dialogues(dataset: str, files: list[Path], utterances: int) -> SplitExamples:
    if dataset == "sample_dialogues":
        train = read_jsonl(only(files, "train.jsonl"), Dialogue)
        dev, test = (read_jsonl(only(files, f"{split}.jsonl"), Turn) for split in ("dev", "test"))
    else:
        if dataset == "personachat_full":
            train = read_official_dialogues(only(files, "personachat.tgz"))
        else:
            train = [dialogue for path in matching(files, "personachat/*.json") for dialogue in read_dialogues(path)]
        dev, test = (read_highlights(only(files, "persona_highlight.json"), split) for split in ("dev", "test"))

    def example(turn: Turn, shared: bool) -> HeldOutExample:
        return HeldOutExample(
            **vars(dialogue_example(turn, utterances)),
            shares_dev_dialogue=shared,
            persona=len(turn.persona),
            lost_highlights=sum(n < len(turn.history) - utterances for n in set(turn.history_highlights)),
        )

    def contexts(turns: list[Turn]) -> Contexts:
        for _, same in groupby(turns, lambda turn: (turn.persona, turn.history)):
            if len(rows := list(same)) % 2:
                raise InputError(
                    f"Each context must come twice, in adjacent rows. This one does not: {rows[0].history}."
                )
        made = list(map(example, turns, shares_dialogue(turns, dev)))
        return [made[n : n + 2] for n in range(0, len(made), 2)]

    return [[dialogue_example(turn, utterances)] for turn in turns_of(train)], contexts(dev), contexts(test)
