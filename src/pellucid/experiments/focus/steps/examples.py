"""For the report, attribute a target and steer its source to each sentence in turn. No corpus is quoted."""

from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.personachat import Turn
from pellucid.files import read_jsonl
from pellucid.focus.api import FocusGenerator
from pellucid.focus.examples import FocusExample, dialogue_example
from pellucid.focus.results import Attribution, Steering
from pellucid.pipeline.examples import Gold, write_examples
from pellucid.pipeline.outcome import only
from pellucid.text.sentences import split_sentences

ARTICLE = (
    "A storm closed the island's harbour on Friday and left 300 passengers on the mainland. "
    "The ferry company said that it would add two sailings on Sunday to bring them home. "
    "Winds of 80 miles an hour also tore part of the roof from the primary school. "
    "Its pupils will be taught in the village hall until the end of the month. "
    "The council expects the repairs to cost about 200,000 pounds."
)
SUMMARY = "A storm stranded 300 ferry passengers. Pupils will move to the village hall."
"""Both are made up, and model-written."""
SUMMARISED = (0, 3)
"""The article's sentences that the summary comes from."""


def run(
    *, generators: list[Path], news: list[bool], files: list[Path], utterances: int, data_seed: int, examples: Path
) -> None:
    (turn,) = seeded_subset(read_jsonl(only(files, "test.jsonl"), Turn)[::2], 1, data_seed)
    dialogue, sentences = dialogue_example(turn, utterances), split_sentences(ARTICLE)
    article = FocusExample(ARTICLE, SUMMARY, sentences, [sentences[place] for place in SUMMARISED])
    shown: list[tuple[Attribution | Steering, Gold]] = []
    for is_news, folder in zip(news, generators, strict=True):
        model, row = FocusGenerator.load(folder), article if is_news else dialogue
        shown.append((model.attribute(row.source, row.target, row.sentences), [span.text for span in row.highlights]))
        shown += [(model.steer(row.source, spans), None) for spans in [[], *([sentence] for sentence in row.sentences)]]
    write_examples(examples, shown)
