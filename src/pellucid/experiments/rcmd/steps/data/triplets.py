"""Make the training triplets, without any sentence of the benchmarks."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair, Triplet
from pellucid.corpora.ists import AlignedPair
from pellucid.corpora.nli import (
    Inference,
    build_triplets,
    read_counterfactual_snli,
    read_snli,
    read_wiki_nli,
    read_xnli,
    without_sentences,
)
from pellucid.corpora.tables import read_table
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.outcome import Outcome, matching, only


def run(*, triplets: str, files: list[Path], pairs: list[Path], chunks: list[Path], train: Path) -> Outcome:
    if triplets == "sample_triplets":
        return write_triplets(read_table(only(files, "train.tsv"), Triplet), pairs, chunks, train)
    return write_triplets(build_triplets(read_inferences(files)), pairs, chunks, train)


def write_triplets(rows: list[Triplet], pairs: list[Path], chunks: list[Path], train: Path) -> Outcome:
    sentences = [text for path in pairs for pair in read_jsonl(path, ScoredPair) for text in (pair.a, pair.b)]
    sentences += [side.text for path in chunks for pair in read_jsonl(path, AlignedPair) for side in (pair.a, pair.b)]
    clean = without_sentences(rows, sentences)
    write_jsonl(train, clean)
    return Outcome(notes={"triplets": len(clean), "dropped_for_overlap": len(rows) - len(clean)})


def read_inferences(files: list[Path]) -> list[Inference]:
    """Every split is training material here: the benchmark is similarity, not inference."""
    return [
        *(row for path in matching(files, "snli/labels.*") for row in read_snli(path.parent, path.suffix[1:])),
        *(row for path in matching(files, "cad_snli/*.tsv") for row in read_counterfactual_snli(path)),
        *(row for path in matching(files, "nli_wiki/*.jsonl") for row in read_wiki_nli(path)),
        *read_xnli(only(files, "xnli/dev-en.tsv")),
    ]
