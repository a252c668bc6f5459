"""The data sets that params.yaml can name, and the files of each."""

from typing import Literal

ClassificationDataset = Literal["sample_reviews", "sst2", "sst2_glue", "sst5", "trec6", "trec50", "subj"]
TripletDataset = Literal["sample_triplets", "nli"]
SimilarityDataset = Literal["sample_similarity", "stsb", "sts12", "sts13", "sts14", "sts15", "sts16", "sick_r"]
AlignmentDataset = Literal["sample_alignments", "ists_images", "ists_headlines"]
FocusDataset = Literal["sample_dialogues", "personachat", "cnn_dailymail"]
ClozeDataset = Literal["sample_stories", "cbt_rebuilt", "cbt", "cnn"]

NEWS = ("cnn_dailymail",)
"""The focus sets that are summaries, and not dialogues."""

OFFICIAL = ("cbt", "cnn")
"""The cloze sets that come as questions. The others are books, from which questions are built."""
ANONYMISED = ("cnn",)
"""The cloze sets whose answers are numbered entities, which mean nothing to a pretrained model."""

BUNDLED = {
    "sample_reviews": "reviews",
    "sample_triplets": "triplets",
    "sample_similarity": "similarity",
    "sample_alignments": "alignments",
    "sample_dialogues": "dialogues",
    "sample_stories": "stories",
}
"""Each one's folder in data/sample."""

DOWNLOADED = {
    "sst2": ["sst"],
    "sst2_glue": ["sst2_glue", "sst"],
    "sst5": ["sst"],
    "trec6": ["trec"],
    "trec50": ["trec"],
    "subj": ["subj"],
    "nli": ["snli", "cad_snli", "nli_wiki", "xnli"],
    **{name: [name] for name in ("stsb", "sts12", "sts13", "sts14", "sts15", "sts16")},
    "sick_r": ["sick"],
    "ists_images": ["ists"],
    "ists_headlines": ["ists"],
    "personachat": ["personachat", "personachat_highlight"],
    "cnn_dailymail": ["cnn_dailymail", "sourcesum"],
    "cbt_rebuilt": ["gutenberg", "cbt"],
    "cbt": ["cbt_official"],
    "cnn": ["cnn_cloze"],
    "treebanks": ["masc", "gum"],
}
"""Each one's corpora in the catalogue."""
