"""The books and the published questions that params.yaml can name."""

from pellucid.pipeline.datasets import DataSet

BOOKS = {
    "sample_stories": DataSet(
        "aoa.books", bundled="stories", title="Sample stories", about="Questions built from model-written stories."
    ),
    "cbt_rebuilt": DataSet(
        "aoa.books",
        ("gutenberg", "cbt"),
        title="Rebuilt CBT",
        about="Questions built anew by the recipe of the Children's Book Test.",
    ),
}
"""Questions are built from these."""
OFFICIAL = {
    "cbt": DataSet(
        "aoa.official_questions", ("cbt_official",), title="CBT", about="The official Children's Book Test."
    ),
    "cnn": DataSet(
        "aoa.official_questions", ("cnn_cloze",), title="CNN", about="The official questions on news articles."
    ),
}

ANONYMISED = ("cnn",)
"""Their answers are numbered entities, which mean nothing to a pretrained model."""
