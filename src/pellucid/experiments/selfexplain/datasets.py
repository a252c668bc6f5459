"""The classification sets that params.yaml can name. To add one, write a step that reads it, and list it here."""

from pellucid.pipeline.datasets import DataSet

DATASETS = {
    "sample_reviews": DataSet("selfexplain.data.sample", bundled="reviews"),
    "sst2": DataSet("selfexplain.data.sst", ("sst",)),
    "sst2_glue": DataSet("selfexplain.data.sst", ("sst2_glue", "sst")),
    "sst5": DataSet("selfexplain.data.sst", ("sst",)),
    "trec6": DataSet("selfexplain.data.trec", ("trec",)),
    "trec50": DataSet("selfexplain.data.trec", ("trec",)),
    "subj": DataSet("selfexplain.data.subj", ("subj",)),
}

WITH_PHRASE_LABELS = ("sst2", "sst2_glue")
"""People labelled the sentiment of every phrase of these."""
