"""Turn dialogues or articles into sources and targets. Dev and test keep the highlights that came with them."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.news import SourcedSentence, read_articles, read_paired_articles, read_sourcesum
from pellucid.corpora.personachat import Dialogue, Turn, read_dialogues, read_highlights, shares_dialogue, turns_of
from pellucid.errors import InputError
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.baselines import content_words
from pellucid.focus.examples import FocusExample, HeldOutExample, dialogue_example, read_marks, summary_examples
from pellucid.pipeline.datasets import NEWS
from pellucid.pipeline.outcome import Outcome, Splits, matching, only
from pellucid.pipeline.own_data import OwnPairs
from pellucid.text.sentences import split_sentences

Contexts = list[list[HeldOutExample]]
"""Held-out examples, by their source."""

Task = tuple[list[list[FocusExample]], Contexts, Contexts]
"""Training examples in the groups that a subset keeps whole, and the dev and test examples."""

OPENING = 200
"""Articles that agree in this many first characters are copies."""


def run(
    *,
    dataset: str,
    files: list[Path],
    utterances: int,
    article_words: int,
    train_size: int | None,
    dev_contexts: int | None,
    test_contexts: int | None,
    data_seed: int,
    examples: Splits,
    own_data: OwnPairs | None = None,
) -> Outcome:
    if own_data is not None:
        groups, dev, test = own_pairs(own_data, data_seed)
    else:
        groups, dev, test = news(files, article_words) if dataset in NEWS else dialogues(dataset, files, utterances)
    train = [example for group in seeded_subset(groups, train_size, data_seed) for example in group]
    held_out = [_numbered(seeded_subset(*own, data_seed)) for own in [(dev, dev_contexts), (test, test_contexts)]]
    write_jsonl(examples.train, train)
    for path, rows in zip([examples.dev, examples.test], held_out, strict=True):
        write_jsonl(path, rows)
    return Outcome(notes={"train_size": len(train), "dev_size": len(held_out[0]), "test_size": len(held_out[1])})


def dialogues(dataset: str, files: list[Path], utterances: int) -> Task:
    if dataset == "sample_dialogues":
        train = read_jsonl(only(files, "train.jsonl"), Dialogue)
        dev, test = (read_jsonl(only(files, f"{split}.jsonl"), Turn) for split in ("dev", "test"))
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


def news(files: list[Path], article_words: int) -> Task:
    """Every split of CNN/DailyMail is training material, less SourceSum's articles. Its first two splits are dev."""
    labelled = read_sourcesum(only(files, "cnn_reference.json"))
    articles = read_paired_articles(
        only(files, "cnn_train_articles.json"), only(files, "cnn_train_human_responses.json")
    )
    articles += [article for path in matching(files, "cnndm_*.json") for article in read_articles(path)]
    seen = {key for row in labelled for key in (row.article_id, row.text[:OPENING])}
    train = []
    for article in articles:
        keys = [article.id, article.text[:OPENING]]
        if seen.isdisjoint(keys) and (kept := list(filter(_supported, summary_examples(article, article_words)))):
            train.append(kept)
        seen.update(keys)

    def contexts(rows: list[SourcedSentence]) -> Contexts:
        by_article = defaultdict(list)
        for row in rows:
            by_article[row.article_id].append(HeldOutExample(row.text, row.summary, row.sentences, row.sources))
        return list(by_article.values())

    dev, test = ([row for row in labelled if (row.split == "test") == held] for held in (False, True))
    return train, contexts(dev), contexts(test)


def own_pairs(own: OwnPairs, seed: int) -> Task:
    """The [[marks]] of held-out sources are what is scored. Training highlights always come from leave-one-out."""

    def read(path: Path) -> Contexts:
        by_source = defaultdict(list)
        for row in own.rows(path, "source", "target"):
            with row.named_in_errors():
                source, marks = read_marks(row["source"])
            sentences = split_sentences(source)
            marked = [sentence for sentence in sentences if any(map(sentence.overlaps, marks))]
            by_source[source].append(HeldOutExample(source, row["target"], sentences, marked))
        return list(by_source.values())

    if not (own.dev and own.test) and not any(map(_marked, read(Path(own.path)))):
        raise InputError(
            f"The sources of {own.path} have no [[marks]] on the sentences behind their targets, so there is nothing "
            "to score. Mark some, or use `pellucid train steer`, which needs none."
        )
    train, *held_out = own.splits(read, seed, text=lambda rows: rows[0].source, scorable=_marked)
    dev, test = ([[row for row in rows if row.highlights] for rows in split] for split in held_out)
    return [[FocusExample(row.source, row.target, row.sentences) for row in rows] for rows in train], dev, test


def _marked(rows: list[HeldOutExample]) -> bool:
    return any(row.highlights for row in rows)


def _supported(example: FocusExample) -> bool:
    """Whether half of the target's words are in the source. Cutting an article takes some targets' facts away."""
    wanted = set(content_words(example.target))
    return 2 * len(wanted.intersection(content_words(example.source))) >= len(wanted)


def _numbered(contexts: Contexts) -> list[HeldOutExample]:
    return [
        replace(own, context=number, sibling_highlights=None if other is own else other.highlights)
        for number, rows in enumerate(contexts)
        for own, other in zip(rows, rows[1:] + rows[:1], strict=True)
    ]
