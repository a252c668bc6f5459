"""Make the training triplets, without any sentence of the benchmarks."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair, Triplet, seeded_subset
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


def run(
    *,
    triplets: str,
    files: list[Path],
    held_out: list[Path],
    train_size: int | None,
    data_seed: int,
    train: Path,
) -> Outcome:
    if triplets == "sample_triplets":
        rows = read_table(only(files, "train.tsv"), Triplet)
    else:
        rows = build_triplets(read_inferences(files))
    sentences = [text for path in held_out for pair in read_jsonl(path, ScoredPair) for text in (pair.a, pair.b)]
    clean = without_sentences(rows, sentences)
    chosen = seeded_subset(clean, train_size, data_seed)
    write_jsonl(train, chosen)
    return Outcome(notes={"train_size": len(chosen), "dropped_for_overlap": len(rows) - len(clean)})


def read_inferences(files: list[Path]) -> list[Inference]:
    """Every split is training material here: the benchmark is similarity, not inference."""
    return [
        *(row for path in matching(files, "snli/labels.*") for row in read_snli(path.parent, path.suffix[1:])),
        *(row for path in matching(files, "cad_snli/*.tsv") for row in read_counterfactual_snli(path)),
        *(row for path in matching(files, "nli_wiki/*.jsonl") for row in read_wiki_nli(path)),
        *read_xnli(only(files, "xnli/dev-en.tsv")),
    ]
