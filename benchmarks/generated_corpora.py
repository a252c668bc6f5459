"""Made-up files in the formats and at the sizes of the paper preset's largest corpora.

Words are drawn at random by Zipf's law. They repeat less than real text does, so n-gram models of them are larger.
"""

import csv
import io
import json
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow
from pyarrow import parquet

VOCABULARY, SENTENCE_WORDS = 120_000, 22


class Writer:
    def __init__(self, share: float) -> None:
        """Each file gets that `share` of its real rows."""
        self.share, self.generator = share, np.random.default_rng(0)
        spell = str.maketrans("0123456789", "etaoinshrd")
        self.words = np.array([f"{rank}l".translate(spell) for rank in range(VOCABULARY)], dtype=object)

    def rows(self, published: int) -> range:
        return range(max(round(self.share * published), 4))

    def sentences(self, count: int, words: int = SENTENCE_WORDS) -> list[str]:
        ranks = (VOCABULARY ** self.generator.random((count, words))).astype(int) - 1
        return list(map(" ".join, self.words[ranks].tolist()))

    def write(self, mirror: Path) -> None:
        def place(path: str) -> Path:
            (mirror / path).parent.mkdir(parents=True, exist_ok=True)
            return mirror / path

        with place("simcse/nli_for_simcse.csv").open("w", newline="") as file:
            triplets = (self.sentences(3, 13) for _ in self.rows(275_601))
            csv.writer(file).writerows([("sent0", "sent1", "hard_neg"), *triplets])
        _archive(place("personachat_official/personachat.tgz"), [("personachat/train_self_original.txt", self.chats())])
        for shard in range(3):
            articles = pyarrow.Table.from_pylist([self.article() for _ in self.rows(287_113 // 3)])
            parquet.write_table(articles, place(f"cnn_dailymail_official/train-0000{shard}-of-00003.parquet"))
        highlighted = [
            {"article_splits": self.sentences(30), "summary": "\n".join(self.sentences(3, 13))}
            | {"highlight_split_index": [0, 1, 3], "split": "test" if number % 4 else "dev"}
            for number in self.rows(4000)
        ]
        place("cnn_dailymail_highlight/dailymail_highlight.json").write_text(json.dumps(highlighted))
        _archive(place("cbt_official/cbt.tar.gz"), self.cbt())
        _archive(place("cnn_cloze/cnn.tgz"), self.cnn())

    def chats(self) -> str:
        lines = []
        for _ in self.rows(8939):
            persona = [f"your persona: {sentence}." for sentence in self.sentences(4, 7)]
            turns = ["{}\t{}\t\t{}".format(*self.sentences(2, 12), "|".join(self.sentences(20, 12))) for _ in range(8)]
            lines += [f"{number} {line}\n" for number, line in enumerate(persona + turns, start=1)]
        return "".join(lines)

    def article(self) -> dict[str, str]:
        text = " ".join(f"{sentence.capitalize()}." for sentence in self.sentences(34))
        return {"article": text, "highlights": " .\n".join(self.sentences(4, 13)), "id": text[:40]}

    def cbt(self) -> Iterator[tuple[str, str]]:
        """Its questions' contexts are windows that slide over the same books."""
        book = self.sentences(len(self.rows(240_000)) + 21)
        for kind, training in {"NE": 108_719, "CN": 120_769}.items():
            for split, count in {"train": training, "valid_2000ex": 2000, "test_2500ex": 2500}.items():
                lines = []
                for start in (number * (len(book) - 21) // len(self.rows(count)) for number in self.rows(count)):
                    candidates = book[start].split()[:10]
                    asked = f"XXXXX {book[start + 20]}\t{candidates[0]}\t\t{'|'.join(candidates)}\n"
                    lines += [f"{number} {line}\n" for number, line in enumerate([*book[start : start + 20], asked], 1)]
                yield f"CBTest/data/cbtest_{kind}_{split}.txt", "".join(lines)

    def cnn(self) -> Iterator[tuple[str, str]]:
        """Each story has four questions."""
        for split, count in {"training": 380_298, "validation": 3924, "test": 3198}.items():
            for number in self.rows(count):
                if number % 4 == 0:
                    lines = enumerate(self.sentences(32, SENTENCE_WORDS - 1))
                    story = " ".join(f"@entity{place % 26} {line} @entity{place % 7} ." for place, line in lines)
                blocks = ["address", story, f"@placeholder {self.sentences(1, 12)[0]}", "@entity1", "@entity1:Name"]
                yield f"cnn/questions/{split}/{number}.question", "\n\n".join(blocks)


def _archive(path: Path, files: Iterable[tuple[str, str]]) -> None:
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, text in files:
            member = tarfile.TarInfo(name)
            member.size = len(content := text.encode())
            archive.addfile(member, io.BytesIO(content))
