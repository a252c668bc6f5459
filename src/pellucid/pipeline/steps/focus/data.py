"""Turn dialogues into sources and targets. Dev and test keep the highlights that came with them."""

from itertools import groupby
from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.personachat import (
    Dialogue,
    Turn,
    read_dialogues,
    read_highlights,
    shares_dialogue,
    turns_of,
)
from pellucid.errors import InputError
from pellucid.files import read_jsonl, write_jsonl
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
) -> Outcome:
    if dataset == "sample_dialogues":
        dialogues = read_jsonl(only(files, "train.jsonl"), Dialogue)
        dev, test = (read_jsonl(only(files, f"{split}.jsonl"), Turn) for split in ("dev", "test"))
    else:
        dialogues = [dialogue for path in matching(files, "personachat/*.json") for dialogue in read_dialogues(path)]
        dev, test = (read_highlights(only(files, "persona_highlight.json"), split) for split in ("dev", "test"))

    def held_out(turns: list[Turn], contexts: int | None) -> list[HeldOutExample]:
        grouped = [list(rows) for _, rows in groupby(turns, lambda turn: (turn.persona, turn.history))]
        if odd := next((rows for rows in grouped if len(rows) % 2), None):
            raise InputError(f"Each context must come twice, in adjacent rows. This one does not: {odd[0].history}.")
        pairs = seeded_subset(
            [rows[n : n + 2] for rows in grouped for n in range(0, len(rows), 2)], contexts, data_seed
        )
        shared = shares_dialogue([pair[0] for pair in pairs], dev)
        return [
            HeldOutExample(**vars(own), context=n, sibling_highlights=other.highlights, shares_dev_dialogue=shared[n])
            for n, pair in enumerate(pairs)
            for first, second in [[dialogue_example(turn, utterances) for turn in pair]]
            for own, other in [(first, second), (second, first)]
        ]

    train = [dialogue_example(turn, utterances) for turn in seeded_subset(turns_of(dialogues), train_size, data_seed)]
    dev_examples, test_examples = held_out(dev, dev_contexts), held_out(test, test_contexts)
    write_jsonl(examples.train, train)
    write_jsonl(examples.dev, dev_examples)
    write_jsonl(examples.test, test_examples)
    return Outcome(
        notes={
            "train_size": len(train),
            "dev_size": len(dev_examples),
            "test_size": len(test_examples),
            "test_rows_with_no_highlight_in_the_source": sum(not row.highlights for row in test_examples),
        }
    )
