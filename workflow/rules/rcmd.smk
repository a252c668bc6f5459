"""CLRCMD: NLI triplets → contrastive training → Spearman, with the exact distance beside RCMD."""

RCMD = f"{plan.results}/rcmd"


rule rcmd_pairs:
    """Read a benchmark's dev and test pairs."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        dev=f"{RCMD}/{{dataset}}/dev.jsonl",
        test=f"{RCMD}/{{dataset}}/test.jsonl",
        record=f"{RCMD}/jobs/{{dataset}}/pairs.json",
    log:
        f"{plan.logs}/rcmd/{{dataset}}/pairs.log",
    params:
        **plan.step("rcmd.pairs", reads=["{dataset}"]),
    shell:
        STEP


rule rcmd_triplets:
    """Make the training triplets, without any sentence of the benchmarks."""
    input:
        files=raw(plan.params.rcmd.triplets),
        held_out=expand(rules.rcmd_pairs.output[:2], dataset=plan.params.rcmd.datasets),
    output:
        train=f"{RCMD}/triplets.jsonl",
        record=f"{RCMD}/jobs/triplets.json",
    log:
        f"{plan.logs}/rcmd/triplets.log",
    params:
        **plan.step(
            "rcmd.triplets",
            "rcmd.triplets",
            "rcmd.train_size",
            "data_seed",
            reads=[plan.params.rcmd.triplets],
        ),
    shell:
        STEP


rule rcmd_baselines:
    """Score word overlap."""
    input:
        test=f"{RCMD}/{{dataset}}/test.jsonl",
    output:
        record=f"{RCMD}/jobs/{{dataset}}/baselines.json",
    log:
        f"{plan.logs}/rcmd/{{dataset}}/baselines.log",
    params:
        **plan.step("rcmd.baselines", "resamples", "data_seed"),
    shell:
        STEP


rule rcmd_untrained:
    """Score the pretrained encoder by mean pooling, RCMD and the exact distance."""
    input:
        test=f"{RCMD}/{{dataset}}/test.jsonl",
    output:
        predictions=f"{RCMD}/{{dataset}}/untrained.json",
        record=f"{RCMD}/jobs/{{dataset}}/untrained.json",
    log:
        f"{plan.logs}/rcmd/{{dataset}}/untrained.log",
    params:
        **plan.step("rcmd.untrained", "rcmd.backbone", "rcmd.model.max_tokens", "resamples", "data_seed"),
    threads: plan.threads
    shell:
        STEP


rule rcmd_train:
    """Train contrastively, choosing the checkpoint on the first benchmark's dev pairs."""
    input:
        train=f"{RCMD}/triplets.jsonl",
        dev=f"{RCMD}/{plan.params.rcmd.datasets[0]}/dev.jsonl",
    output:
        scorer=f"{RCMD}/model/pellucid.json",
        record=f"{RCMD}/jobs/train.json",
    log:
        f"{plan.logs}/rcmd/train.log",
    params:
        **plan.step(
            "rcmd.train",
            "rcmd.backbone",
            "rcmd.model",
            "rcmd.temperature",
            "rcmd.train_tokens",
            "rcmd.training",
            "seed",
        ),
    threads: plan.threads
    shell:
        STEP


rule rcmd_evaluate:
    """Score the trained encoder by RCMD and the exact distance."""
    input:
        scorer=f"{RCMD}/model/pellucid.json",
        test=f"{RCMD}/{{dataset}}/test.jsonl",
        untrained=f"{RCMD}/{{dataset}}/untrained.json",
    output:
        predictions=f"{RCMD}/{{dataset}}/trained.json",
        record=f"{RCMD}/jobs/{{dataset}}/evaluate.json",
    log:
        f"{plan.logs}/rcmd/{{dataset}}/evaluate.log",
    params:
        **plan.step("rcmd.evaluate", "resamples", "data_seed"),
    threads: plan.threads
    shell:
        STEP


rule rcmd_examples:
    """Compare a few of the sample's pairs, for the report."""
    input:
        scorer=f"{RCMD}/model/pellucid.json",
        files=raw("sample_similarity"),
    output:
        examples=f"{plan.reports}/rcmd.examples.jsonl",
        record=f"{RCMD}/jobs/examples.json",
    log:
        f"{plan.logs}/rcmd/examples.log",
    params:
        **plan.step("rcmd.examples", "data_seed", reads=["sample_similarity"]),
    threads: plan.threads
    shell:
        STEP


JOBS["rcmd"] = [
    rules.rcmd_triplets.output.record,
    rules.rcmd_train.output.record,
    *expand(
        f"{RCMD}/jobs/{{dataset}}/{{step}}.json",
        dataset=plan.params.rcmd.datasets,
        step=["pairs", "baselines", "untrained", "evaluate"],
    ),
]


rule rcmd:
    """Reproduce RCMD and CLRCMD."""
    input:
        rules.corpora.input,
        finished("rcmd"),
        rules.rcmd_train.output.scorer,
        rules.rcmd_examples.output,
