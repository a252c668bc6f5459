"""Interpretable STS (SemEval-2016 Task 2): sentence pairs, cut into chunks that people aligned."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from pellucid.corpora.tables import read_table
from pellucid.errors import InputError
from pellucid.files import read_lines, read_text


@dataclass(frozen=True)
class Chunked:
    words: list[str]
    chunks: list[list[int]]
    """Each chunk's words, by their places from 0."""

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True)
class ChunkLink:
    a: list[int]
    b: list[int]
    score: float
    """From 0, unrelated, to 5, equivalent."""


@dataclass(frozen=True)
class AlignedPair:
    a: Chunked
    b: Chunked
    links: list[ChunkLink]


def split_chunks(line: str) -> Chunked:
    """Parse a line such as `[ A cat ] [ sleeps ]`."""
    chunks = [words for chunk in re.findall(r"\[(.*?)\]", line) if (words := chunk.split())]
    if not chunks:
        raise InputError(f"{line!r} has no chunk. Write each in square brackets.")
    ends = accumulate(map(len, chunks), initial=0)
    return Chunked([word for chunk in chunks for word in chunk], [list(range(*span)) for span in pairwise(ends)])


def read_ists(path: Path) -> list[AlignedPair]:
    """A `.wa` file, with the words of the two chunk files beside it: the `.wa` has lost all that is not ASCII."""
    a, b = ([split_chunks(line) for line in read_lines(path.with_suffix(f".sent{n}.chunk.txt"))] for n in (1, 2))
    links = read_links(path)
    if not len(a) == len(b) == len(links):
        raise InputError(f"{path} aligns {len(links)} pairs, but its chunk files have {len(a)} and {len(b)} lines.")
    return list(map(AlignedPair, a, b, links))


def read_links(path: Path) -> list[list[ChunkLink]]:
    """Each pair's links in a `.wa` file, which only looks like XML. Words count from 1, and 0 is no partner."""
    pairs: list[list[ChunkLink]] = []
    for block in re.findall(r"^<alignment>$(.*?)^</alignment>", read_text(path), re.S | re.M):
        links = []
        for line in filter(str.strip, block.split("\n")):
            if not (found := re.match(r" *(\d[\d ]*)<==> *(\d[\d ]*)//[^/]*// *(NIL|[\d.]+) *//", line)):
                raise InputError(f"{path}, pair {len(pairs) + 1}: {line!r} is no alignment.")
            a, b = ([int(place) - 1 for place in side.split()] for side in found.group(1, 2))
            if -1 not in a + b:
                links.append(ChunkLink(a, b, 0 if found[3] == "NIL" else float(found[3])))
        pairs.append(links)
    return pairs


def write_wa(path: Path, pairs: Sequence[AlignedPair]) -> None:
    """For SemEval's scorer. It wants a type for every link and a line for every chunk; all links are called EQUI."""
    lines = []
    for number, pair in enumerate(pairs, start=1):
        lines += [f'<sentence id="{number}" status="">', f"// {pair.a.text}", f"// {pair.b.text}"]
        for tag, side in [("source", pair.a), ("translation", pair.b)]:
            lines += [f"<{tag}>", *(f"{n} {word} : " for n, word in enumerate(side.words, start=1)), f"</{tag}>"]
        linked_a, linked_b = ({n for link in pair.links for n in getattr(link, side)} for side in "ab")
        rows = [(link.a, link.b, f"EQUI // {link.score:g}") for link in pair.links]
        rows += [(chunk, [], "NOALI // NIL") for chunk in pair.a.chunks if linked_a.isdisjoint(chunk)]
        rows += [([], chunk, "NOALI // NIL") for chunk in pair.b.chunks if linked_b.isdisjoint(chunk)]
        lines.append("<alignment>")
        for a, b, verdict in rows:
            places = " <==> ".join(" ".join(str(n + 1) for n in positions) or "0" for positions in (a, b))
            sides = [(pair.a, a), (pair.b, b)]
            words = " <==> ".join(
                " ".join(side.words[n] for n in positions) or "-not aligned-" for side, positions in sides
            )
            lines.append(f"{places} // {verdict} // {words} ")
        lines += ["</alignment>", "</sentence>", "", ""]
    path.write_text("\n".join(lines), encoding="utf-8")


@dataclass(frozen=True)
class _Row:
    a: str
    b: str
    links: str


def read_alignment_table(path: Path) -> list[AlignedPair]:
    """The sample's shorter form: two chunked sentences, and links such as `2-3:4`, by chunks from 1 and a score."""
    pairs = []
    for number, row in enumerate(read_table(path, _Row), start=1):
        a, b, links = split_chunks(row.a), split_chunks(row.b), []
        for link in row.links.split():
            found = re.fullmatch(r"([1-9]\d*)-([1-9]\d*):([0-5])", link)
            if not found or int(found[1]) > len(a.chunks) or int(found[2]) > len(b.chunks):
                raise InputError(f"{path}, pair {number}: {link!r} should name a chunk of each side and a score.")
            links.append(ChunkLink(a.chunks[int(found[1]) - 1], b.chunks[int(found[2]) - 1], float(found[3])))
        pairs.append(AlignedPair(a, b, links))
    return pairs
