"""The dialogues and articles that params.yaml can name."""

from pellucid.pipeline.datasets import DataSet

DATASETS = {
    "sample_dialogues": DataSet("focus.data.dialogues", bundled="dialogues"),
    "personachat": DataSet("focus.data.dialogues", ("personachat", "personachat_highlight")),
    "cnn_dailymail": DataSet("focus.data.news", ("cnn_dailymail", "sourcesum")),
}

NEWS = ("cnn_dailymail",)
"""The sets that are summaries, and not dialogues."""
