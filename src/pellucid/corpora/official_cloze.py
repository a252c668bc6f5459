"""The published archives of cloze questions: the Children's Book Test's, and CNN's (Hermann et al. 2015)."""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pellucid.corpora.archives import read_members
from pellucid.corpora.cloze import BLANK, Question, parse_questions
from pellucid.errors import InputError

_CBT_SPLITS = {"train": "train", "valid_2000ex": "dev", "test_2500ex": "test"}
_CBT_TYPES = {"named_entities": "NE", "common_nouns": "CN"}
_CNN_SPLITS = {"training": "train", "validation": "dev", "test": "test"}
ENTITY = re.compile(r"@entity\d+")


def read_cbt(archive: Path, word_type: str) -> Iterator[tuple[str, Question]]:
    """Each question with its split, in the archive's order."""
    pattern = rf"cbtest_{_CBT_TYPES[word_type]}_({'|'.join(_CBT_SPLITS)})\.txt"
    for match, text in read_members(archive, pattern):
        for question in parse_questions(text.split("\n"), f"{archive}: {match.string}"):
            yield _CBT_SPLITS[match[1]], question


def read_cnn(archive: Path, seed: int) -> Iterator[tuple[str, Question]]:
    """Likewise. Each question's entities are numbered anew, so that a number says nothing about the answer."""
    for match, text in read_members(archive, rf"questions/({'|'.join(_CNN_SPLITS)})/[^/]+\.question"):
        blocks = re.split(r"\n\s*\n", text.strip())
        if len(blocks) != 5 or "@placeholder" not in blocks[2].split() or not ENTITY.search(blocks[1]):
            raise InputError(
                f"{archive}: {match.string} should have an address, a document with entities, a query with "
                "@placeholder, an answer and a list of entities, with blank lines between them."
            )
        _, document, query, answer, _ = blocks
        yield _CNN_SPLITS[match[1]], _cnn_question(document, query, answer, random.Random(f"{seed} {match[0]}"))


def _cnn_question(document: str, query: str, answer: str, generator: random.Random) -> Question:
    entities = list(dict.fromkeys(ENTITY.findall(" ".join([document, query, answer]))))
    numbers = generator.sample(range(len(entities)), len(entities))
    names = {old: f"@entity{new}" for old, new in zip(entities, numbers, strict=True)}
    document, query, answer = (ENTITY.sub(lambda old: names[old[0]], text) for text in (document, query, answer))
    context = [list(map(sys.intern, sentence.split())) for sentence in re.split(r"(?<= [.?!]) ", document)]
    candidates = sorted(set(ENTITY.findall(document)))
    return Question(context, query.replace("@placeholder", BLANK).split(), answer.strip(), candidates)
