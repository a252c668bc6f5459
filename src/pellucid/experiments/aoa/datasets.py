"""The books and the published questions that params.yaml can name."""

from pellucid.pipeline.datasets import DataSet

BOOKS = {
    "sample_stories": DataSet("aoa.books", bundled="stories"),
    "cbt_rebuilt": DataSet("aoa.books", ("gutenberg", "cbt")),
}
"""Questions are built from these."""
OFFICIAL = {
    "cbt": DataSet("aoa.official_questions", ("cbt_official",)),
    "cnn": DataSet("aoa.official_questions", ("cnn_cloze",)),
}

ANONYMISED = ("cnn",)
"""Their answers are numbered entities, which mean nothing to a pretrained model."""
