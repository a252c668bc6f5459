"""The triplets, similarity benchmarks and alignment benchmarks that params.yaml can name."""

from pellucid.pipeline.datasets import DataSet

TRIPLETS = {
    "sample_triplets": DataSet("rcmd.data.triplets", bundled="triplets"),
    "nli": DataSet("rcmd.data.triplets", ("snli", "cad_snli", "nli_wiki", "xnli")),
}
SIMILARITY = {
    "sample_similarity": DataSet("rcmd.data.pairs", bundled="similarity"),
    **{name: DataSet("rcmd.data.pairs", (name,)) for name in ("stsb", "sts12", "sts13", "sts14", "sts15", "sts16")},
    "sick_r": DataSet("rcmd.data.pairs", ("sick",)),
}
ALIGNMENT = {
    "sample_alignments": DataSet("rcmd.data.chunks", bundled="alignments"),
    "ists_images": DataSet("rcmd.data.chunks", ("ists",)),
    "ists_headlines": DataSet("rcmd.data.chunks", ("ists",)),
}

WITH_DEV = ("sample_similarity", "stsb", "sick_r")
