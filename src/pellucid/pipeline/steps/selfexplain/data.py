"""Read a classification data set into its three splits."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText, seeded_split, seeded_subset
from pellucid.corpora.glue import read_glue_sst2
from pellucid.corpora.sst import read_sst2, read_sst5
from pellucid.corpora.subj import read_subj
from pellucid.corpora.tables import read_table
from pellucid.corpora.trec import read_trec
from pellucid.corpora.user_files.grid import plain_name
from pellucid.corpora.user_files.rows import same_labels
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome, Splits, only
from pellucid.pipeline.own_data import OwnData

# Of the splits that the corpora lack.
TREC_DEV_SIZE = 500
SUBJ_HELD_OUT_SIZE = 1000


def run(
    *,
    dataset: str,
    files: list[Path],
    train_size: int | None,
    data_seed: int,
    texts: Splits,
    own_data: OwnData | None = None,
) -> Outcome:
    train, dev, test = read_splits(dataset, files, data_seed) if own_data is None else own_splits(own_data, data_seed)
    splits = [seeded_subset(train, train_size, data_seed), dev, test]
    for path, rows in zip(texts, splits, strict=True):
        write_jsonl(path, rows)
    return Outcome(notes={f"{name}_size": len(rows) for name, rows in zip(Splits._fields, splits, strict=True)})


def read_splits(dataset: str, files: list[Path], seed: int) -> list[list[LabelledText]]:
    match dataset:
        case "sst2" | "sst5":
            read = read_sst2 if dataset == "sst2" else read_sst5
            return [read(only(files, f"sst/{split}.txt")) for split in Splits._fields]
        case "sst2_glue":  # GLUE withholds its test labels, and SST has them
            known = [read_glue_sst2(only(files, f"sst2_glue/{split}.tsv")) for split in ("train", "dev")]
            test = read_sst2(only(files, "sst/test.txt"))
            return [*known, [LabelledText(row.text.lower(), row.label) for row in test]]  # As GLUE's rows are
        case "trec6" | "trec50":
            rows, test = (
                read_trec(only(files, f"trec/{name}.label"), fine=dataset == "trec50")
                for name in ("train_5500", "TREC_10")
            )
            train, dev = seeded_split(_without(rows, test), TREC_DEV_SIZE, seed)
            return [_without(train, dev), dev, test]
        case "subj":
            rows = read_subj(only(files, "subj/quote.*"), only(files, "subj/plot.*"))
            rest, test = seeded_split(rows, SUBJ_HELD_OUT_SIZE, seed)
            return [*seeded_split(rest, SUBJ_HELD_OUT_SIZE, seed), test]
    return [read_table(only(files, f"{split}.tsv"), LabelledText) for split in Splits._fields]


def own_splits(own: OwnData, seed: int) -> list[list[LabelledText]]:
    splits = own.splits(
        lambda path: own.rows(path, "text", "label"),
        seed,
        text=lambda row: row["text"],
        stratum=lambda row: plain_name(row["label"]),
    )
    labels = iter(same_labels([row["label"] for rows in splits for row in rows]))
    return [[LabelledText(row["text"], next(labels)) for row in rows] for rows in splits]


def _without(rows: list[LabelledText], held_out: list[LabelledText]) -> list[LabelledText]:
    """TREC's training file repeats some of its own questions, and some of the test set's."""
    texts = {row.text.lower() for row in held_out}
    return [row for row in rows if row.text.lower() not in texts]
