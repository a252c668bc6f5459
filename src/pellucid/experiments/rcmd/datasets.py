"""The triplets, similarity benchmarks and alignment benchmarks that params.yaml can name."""

from pellucid.pipeline.datasets import DataSet

TRIPLETS = {
    "sample_triplets": DataSet("rcmd.data.triplets", bundled="triplets"),
    "nli": DataSet("rcmd.data.triplets", ("snli", "cad_snli", "nli_wiki", "xnli")),
    "nli_full": DataSet("rcmd.data.simcse", ("simcse",)),
}
SIMILARITY = {
    "sample_similarity": DataSet(
        "rcmd.data.pairs",
        bundled="similarity",
        title="Sample pairs",
        about="Model-written pairs, with model-labelled ratings.",
    ),
    **{
        f"sts{year}": DataSet(
            "rcmd.data.pairs",
            (f"sts{year}",),
            title=f"STS{year}",
            about="That year's rated pairs from SemEval, pooled.",
        )
        for year in range(12, 17)
    },
    "stsb": DataSet("rcmd.data.pairs", ("stsb",), title="STS-B", about="The benchmark drawn from SemEval's pairs."),
    "sick_r": DataSet(
        "rcmd.data.pairs", ("sick",), title="SICK-R", about="Pairs of picture captions, rated for relatedness."
    ),
}
ALIGNMENT = {
    "sample_alignments": DataSet(
        "rcmd.data.chunks",
        bundled="alignments",
        title="Sample chunks",
        about="Model-written pairs, with model-labelled links.",
    ),
    "ists_images": DataSet(
        "rcmd.data.chunks",
        ("ists",),
        title="iSTS images",
        about="Interpretable STS's picture captions, with people's links.",
    ),
    "ists_headlines": DataSet(
        "rcmd.data.chunks",
        ("ists",),
        title="iSTS headlines",
        about="Interpretable STS's headlines, with people's links.",
    ),
}

WITH_DEV = ("sample_similarity", "stsb", "sick_r")
