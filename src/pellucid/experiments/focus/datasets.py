"""The dialogues and articles that params.yaml can name."""

from pellucid.pipeline.datasets import DataSet

DATASETS = {
    "sample_dialogues": DataSet(
        "focus.data.dialogues",
        bundled="dialogues",
        title="Sample dialogues",
        about="Model-written chats, with model-labelled highlights.",
    ),
    "personachat": DataSet(
        "focus.data.dialogues",
        ("personachat", "personachat_highlight"),
        title="PersonaChat",
        about="Replies in a chat, from a persona and the last turns.",
    ),
    "cnn_dailymail": DataSet(
        "focus.data.news",
        ("cnn_dailymail", "sourcesum"),
        title="CNN/DailyMail",
        about="Summary sentences of news, with SourceSum's highlights.",
    ),
}

NEWS = ("cnn_dailymail",)
"""The sets that are summaries, and not dialogues."""
