"""The classification sets that params.yaml can name. To add one, write a step that reads it, and list it here."""

from pellucid.pipeline.datasets import DataSet

DATASETS = {
    "sample_reviews": DataSet(
        "selfexplain.data.sample",
        bundled="reviews",
        title="Sample reviews",
        about="Model-written reviews, positive or negative.",
    ),
    "sst2": DataSet(
        "selfexplain.data.sst", ("sst",), title="SST-2", about="Sentences of film reviews, positive or negative."
    ),
    "sst2_glue": DataSet(
        "selfexplain.data.sst",
        ("sst2_glue", "sst"),
        title="SST-2 (GLUE)",
        about="SST-2, with GLUE's phrases to train on.",
    ),
    "sst5": DataSet(
        "selfexplain.data.sst", ("sst",), title="SST-5", about="Sentences of film reviews, in five grades."
    ),
    "trec6": DataSet("selfexplain.data.trec", ("trec",), title="TREC-6", about="Questions, by six kinds of answer."),
    "trec50": DataSet(
        "selfexplain.data.trec", ("trec",), title="TREC-50", about="Questions, by fifty kinds of answer."
    ),
    "subj": DataSet(
        "selfexplain.data.subj", ("subj",), title="SUBJ", about="Sentences about films, subjective or objective."
    ),
}

WITH_PHRASE_LABELS = ("sst2", "sst2_glue")
"""People labelled the sentiment of every phrase of these."""
