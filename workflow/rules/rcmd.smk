"""CLRCMD and SimCSE-avg: NLI triplets → contrastive training → Spearman, beside the pretrained encoder."""

from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.steps.rcmd.systems import BASELINE, OWN_METHODS, Encoder

RC = plan.params.rcmd
RCMD = f"{plan.results}/rcmd"

ENCODERS = [Encoder(backbone, training) for backbone in ["", *RC.other_backbones] for training in OWN_METHODS]
TRAINED = [encoder.name for encoder in ENCODERS if encoder.trained]
SCORED = [BASELINE, *(encoder.name for encoder in ENCODERS)]

SCORER = f"{RCMD}/{{encoder}}/model/pellucid.json"
SCORER_KEYS = ["rcmd.backbone", "rcmd.model.max_tokens", "rcmd.transport"]


def of_encoder(wildcards):
    changes = RC.changes(Encoder.named(wildcards.encoder).backbone)
    return changes | flatten(changes)


def if_trained(wildcards):
    return [SCORER.format(**wildcards)] if Encoder.named(wildcards.encoder).trained else []


def of_rivals(path):
    return lambda w: [] if w.encoder == BASELINE else expand(path, encoder=Encoder.named(w.encoder).rivals())


def pairs(split):
    return [f"{RCMD}/pairs/{dataset}/{split}.jsonl" for dataset in RC.datasets]


def chunks(split):
    return [f"{RCMD}/chunks/{dataset}/{split}.jsonl" for dataset in RC.alignment_datasets]


wildcard_constraints:
    encoder="|".join(SCORED[1:]),


rule rcmd_pairs:
    """Read a similarity benchmark's dev and test pairs."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        dev=f"{RCMD}/pairs/{{dataset}}/dev.jsonl",
        test=f"{RCMD}/pairs/{{dataset}}/test.jsonl",
        record=f"{RCMD}/jobs/{{dataset}}/pairs.json",
    log:
        f"{plan.logs}/rcmd/{{dataset}}/pairs.log",
    params:
        **plan.step("rcmd.pairs", "data_seed", reads=["{dataset}"]),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule rcmd_triplets:
    """Make the training triplets, without any sentence of the benchmarks."""
    input:
        files=raw(RC.triplets),
        pairs=pairs("dev") + pairs("test"),
        chunks=chunks("dev") + chunks("test"),
    output:
        train=f"{RCMD}/triplets.jsonl",
        record=f"{RCMD}/jobs/triplets.json",
    log:
        f"{plan.logs}/rcmd/triplets.log",
    params:
        **plan.step("rcmd.triplets", "rcmd.triplets", reads=[RC.triplets]),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule rcmd_baselines:
    """Score and align by word overlap."""
    input:
        pairs=pairs("test"),
        chunks=chunks("test"),
    output:
        similarities=f"{RCMD}/{BASELINE}/similarities.json",
        links=f"{RCMD}/{BASELINE}/links.json",
        for_semeval=[f"{RCMD}/{BASELINE}/{dataset}.wa" for dataset in RC.alignment_datasets],
        record=f"{RCMD}/jobs/baselines.json",
    log:
        f"{plan.logs}/rcmd/baselines.log",
    params:
        **plan.step("rcmd.baselines"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule rcmd_train:
    """Train contrastively, choosing the checkpoint on the first benchmark's dev pairs."""
    input:
        train=rules.rcmd_triplets.output.train,
        dev=pairs("dev")[0],
    output:
        scorer=SCORER,
        record=f"{RCMD}/jobs/{{encoder}}/train.json",
    log:
        f"{plan.logs}/rcmd/{{encoder}}/train.log",
    wildcard_constraints:
        encoder="|".join(TRAINED),
    params:
        **plan.step(
            "rcmd.train",
            "rcmd.train_size",
            "rcmd.backbone",
            "rcmd.model",
            "rcmd.temperature",
            "rcmd.train_tokens",
            "rcmd.training",
            "seed",
            "devices",
            "data_seed",
            varied=of_encoder,
        ),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    priority: 1
    shell:
        STEP


rule rcmd_predict:
    """Score every benchmark's test pairs with one encoder."""
    input:
        trained=if_trained,
        pairs=pairs("test"),
    output:
        similarities=f"{RCMD}/{{encoder}}/similarities.json",
        record=f"{RCMD}/jobs/{{encoder}}/predict.json",
    log:
        f"{plan.logs}/rcmd/{{encoder}}/predict.log",
    params:
        **plan.step("rcmd.predict", *SCORER_KEYS, varied=of_encoder),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule rcmd_spearman:
    """Correlate an encoder's scores with people's, paired with its rivals'."""
    input:
        pairs=pairs("test"),
        similarities=f"{RCMD}/{{encoder}}/similarities.json",
        rivals=of_rivals(rules.rcmd_predict.output.similarities),
    output:
        record=f"{RCMD}/jobs/{{encoder}}/spearman.json",
    log:
        f"{plan.logs}/rcmd/{{encoder}}/spearman.log",
    wildcard_constraints:
        encoder="|".join(SCORED),
    params:
        **plan.step("rcmd.spearman", "rcmd.datasets", "resamples", "data_seed"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


JOBS["rcmd"] = [
    *expand(rules.rcmd_pairs.output.record, dataset=RC.datasets),
    rules.rcmd_triplets.output.record,
    rules.rcmd_baselines.output.record,
    *expand(rules.rcmd_train.output.record, encoder=TRAINED),
    *expand(rules.rcmd_predict.output.record, encoder=SCORED[1:]),
    *expand(rules.rcmd_spearman.output.record, encoder=SCORED),
]
