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
    "personachat_full": DataSet(
        "focus.data.dialogues",
        ("personachat_official", "personachat_highlight"),
        title="Full PersonaChat",
        about="Replies in a chat, from a persona and the last turns.",
    ),
    "cnn_dailymail_full": DataSet(
        "focus.data.full_news",
        ("cnn_dailymail_official", "cnn_dailymail_highlight"),
        title="Full CNN/DailyMail",
        about="Whole summaries of news, with the paper's highlights.",
    ),
}

CHAT_DATASETS = {
    "sample_questions": DataSet(
        "focus.chat.sample",
        bundled="questions",
        title="Sample questions",
        about="Model-written passages, with model-labelled answers.",
    ),
    "xquad": DataSet("focus.chat.xquad", ("xquad",), title="XQuAD", about="Questions on two paragraphs of Wikipedia."),
    "hotpotqa": DataSet(
        "focus.chat.hotpotqa", ("hotpotqa",), title="HotpotQA", about="Questions that need two of ten passages."
    ),
}

NEWS = ("cnn_dailymail", "cnn_dailymail_full")
"""The sets that are summaries, and not dialogues."""
