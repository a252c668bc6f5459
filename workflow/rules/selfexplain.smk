"""SelfExplain: parse → concept store → train → accuracy, beside the plain encoder and the ablations."""

SE = plan.params.selfexplain
SEEDS = list(dict.fromkeys([plan.params.seed, *SE.extra_seeds]))

SELFEXPLAIN = f"{plan.results}/selfexplain"
SYSTEM = "{dataset}/systems/{system}"
REPEAT = f"{SYSTEM}/{{repeat}}"  # One for each seed, counted from 0
WITH_LAYERS = "|".join(["selfexplain", *SE.ablations])

PLAIN_KEYS = [
    "selfexplain.backbone",
    *(f"selfexplain.model.{key}" for key in ["max_tokens", "dropout", "layer_rate_factor"]),
    "seed",
    "devices",
]


wildcard_constraints:
    system=r"\w+",
    repeat=r"\d+",


def of_repeat(wildcards):
    return SE.changes(wildcards.system) | {"seed": SEEDS[int(wildcards.repeat)]}


def predictions(system, dataset="{dataset}"):
    return [f"{SELFEXPLAIN}/{dataset}/systems/{system}/{repeat}/predictions.json" for repeat in range(len(SEEDS))]


rule selfexplain_data:
    """Read a data set into its three splits."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        texts=splits(f"{SELFEXPLAIN}/{{dataset}}/texts"),
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/data.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/data.log",
    params:
        **plan.step("selfexplain.data", "selfexplain.train_size", "data_seed", reads=["{dataset}"]),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule selfexplain_baselines:
    """Score the majority label and a bag of words."""
    input:
        train=f"{SELFEXPLAIN}/{{dataset}}/texts/train.jsonl",
        test=f"{SELFEXPLAIN}/{{dataset}}/texts/test.jsonl",
    output:
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/baselines.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/baselines.log",
    params:
        **plan.step("selfexplain.baselines", "resamples", "data_seed"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule selfexplain_parse:
    """Find the constituents of one shard of the texts."""
    input:
        texts=splits(f"{SELFEXPLAIN}/{{dataset}}/texts"),
    output:
        parsed=splits(f"{SELFEXPLAIN}/{{dataset}}/parsed_shards/{{shard}}"),
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/{{shard}}/parse.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/{{shard}}/parse.log",
    params:
        **plan.step("selfexplain.parse", "parser", "shards"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    priority: 1
    shell:
        STEP


rule selfexplain_parsed:
    """Join the shards."""
    input:
        parts=expand(rules.selfexplain_parse.output.parsed, shard=SHARDS, allow_missing=True),
    output:
        whole=splits(f"{SELFEXPLAIN}/{{dataset}}/parsed"),
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/parsed.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/parsed.log",
    params:
        **plan.step("join"),
    resources:
        **plan.needs("light"),
    priority: 1
    shell:
        STEP


rule selfexplain_plain:
    """Train the encoder alone, and label the test set."""
    input:
        texts=splits(f"{SELFEXPLAIN}/{{dataset}}/texts"),
    output:
        predictions=f"{SELFEXPLAIN}/{REPEAT}/predictions.json",
        record=f"{SELFEXPLAIN}/jobs/{REPEAT}/train.json",
    log:
        f"{plan.logs}/selfexplain/{REPEAT}/train.log",
    wildcard_constraints:
        system="plain",
    params:
        **plan.step("selfexplain.plain", *PLAIN_KEYS, "selfexplain.training", varied=of_repeat),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    shell:
        STEP


rule selfexplain_concepts:
    """Index the training set's phrases with the pretrained encoder."""
    input:
        train=f"{SELFEXPLAIN}/{{dataset}}/parsed/train.jsonl",
    output:
        store=f"{SELFEXPLAIN}/{SYSTEM}/concepts/pellucid.json",
        record=f"{SELFEXPLAIN}/jobs/{SYSTEM}/concepts.json",
    log:
        f"{plan.logs}/selfexplain/{SYSTEM}/concepts.log",
    params:
        **plan.step(
            "selfexplain.concepts",
            "selfexplain.backbone",
            "selfexplain.concepts",
            "selfexplain.model.max_tokens",
            varied=lambda wildcards: SE.changes(wildcards.system),
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    priority: 1
    shell:
        STEP


rule selfexplain_train:
    """Train with the local and global layers, refreshing the store."""
    input:
        train=f"{SELFEXPLAIN}/{{dataset}}/parsed/train.jsonl",
        dev=f"{SELFEXPLAIN}/{{dataset}}/parsed/dev.jsonl",
        store=lambda w: rules.selfexplain_concepts.output.store.format(
            dataset=w.dataset, system=SE.store_owner(w.system)
        ),
    output:
        classifier=f"{SELFEXPLAIN}/{REPEAT}/model/pellucid.json",
        record=f"{SELFEXPLAIN}/jobs/{REPEAT}/train.json",
    log:
        f"{plan.logs}/selfexplain/{REPEAT}/train.log",
    wildcard_constraints:
        system=WITH_LAYERS,
    params:
        **plan.step(
            "selfexplain.train",
            "selfexplain.backbone",
            "selfexplain.model",
            "selfexplain.training",
            "parser",
            "seed",
            "devices",
            varied=of_repeat,
        ),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    priority: 1
    shell:
        STEP


rule selfexplain_evaluate:
    """Label the test set, and check the concepts."""
    input:
        classifier=rules.selfexplain_train.output.classifier,
        test=f"{SELFEXPLAIN}/{{dataset}}/parsed/test.jsonl",
    output:
        predictions=f"{SELFEXPLAIN}/{REPEAT}/predictions.json",
        record=f"{SELFEXPLAIN}/jobs/{REPEAT}/evaluate.json",
    log:
        f"{plan.logs}/selfexplain/{REPEAT}/evaluate.log",
    wildcard_constraints:
        system=WITH_LAYERS,
    params:
        **plan.step("selfexplain.evaluate", "resamples", "data_seed"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule selfexplain_accuracy:
    """Score a system, paired with the plain encoder."""
    input:
        test=f"{SELFEXPLAIN}/{{dataset}}/texts/test.jsonl",
        predictions=predictions("{system}"),
        rival_predictions=predictions("plain"),
    output:
        record=f"{SELFEXPLAIN}/jobs/{SYSTEM}/accuracy.json",
    log:
        f"{plan.logs}/selfexplain/{SYSTEM}/accuracy.log",
    wildcard_constraints:
        system=f"plain|{WITH_LAYERS}",
    params:
        **plan.step("selfexplain.accuracy", "resamples", "data_seed", metric="accuracy", rival="plain"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule selfexplain_mean:
    """Average the difference from the plain encoder over the data sets."""
    input:
        tests=expand(f"{SELFEXPLAIN}/{{dataset}}/texts/test.jsonl", dataset=SE.datasets),
        ours=[path for dataset in SE.datasets for path in predictions("selfexplain", dataset)],
        plain=[path for dataset in SE.datasets for path in predictions("plain", dataset)],
    output:
        record=f"{SELFEXPLAIN}/jobs/mean.json",
    log:
        f"{plan.logs}/selfexplain/mean.log",
    params:
        **plan.step("selfexplain.mean", "resamples", "data_seed"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


def system_jobs(dataset, system):
    layers = system in SE.systems(dataset)
    steps = ["concepts"] if layers and SE.store_owner(system) == system else []
    steps += [*(f"{repeat}/train" for repeat in range(len(SEEDS))), "accuracy"]
    steps += [f"{repeat}/evaluate" for repeat in range(len(SEEDS)) if layers]
    return [f"{SELFEXPLAIN}/jobs/{dataset}/systems/{system}/{step}.json" for step in steps]


JOBS["selfexplain"] = []
for dataset in SE.datasets:
    steps = ["data", "baselines", *expand("{shard}/parse", shard=SHARDS), "parsed"]
    JOBS["selfexplain"] += [f"{SELFEXPLAIN}/jobs/{dataset}/{step}.json" for step in steps]
    for system in ["plain", *SE.systems(dataset)]:
        JOBS["selfexplain"] += system_jobs(dataset, system)
JOBS["selfexplain"].append(rules.selfexplain_mean.output.record)
