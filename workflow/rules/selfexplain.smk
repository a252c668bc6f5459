"""SelfExplain: parse → concept store → train → accuracy and explanations."""

SELFEXPLAIN = f"{plan.results}/selfexplain"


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
    shell:
        STEP


rule selfexplain_baselines:
    """Score the majority label and a bag of words."""
    input:
        train=f"{SELFEXPLAIN}/{{dataset}}/texts/train.jsonl",
        test=f"{SELFEXPLAIN}/{{dataset}}/texts/test.jsonl",
    output:
        predictions=f"{SELFEXPLAIN}/{{dataset}}/baselines.json",
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/baselines.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/baselines.log",
    params:
        **plan.step("selfexplain.baselines", "resamples", "data_seed"),
    shell:
        STEP


rule selfexplain_parse:
    """Find every text's constituents."""
    input:
        texts=splits(f"{SELFEXPLAIN}/{{dataset}}/texts"),
    output:
        parsed=splits(f"{SELFEXPLAIN}/{{dataset}}/parsed"),
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/parse.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/parse.log",
    params:
        **plan.step("selfexplain.parse", "parser"),
    threads: plan.threads
    shell:
        STEP


rule selfexplain_concepts:
    """Index the training set's phrases with the pretrained encoder."""
    input:
        train=f"{SELFEXPLAIN}/{{dataset}}/parsed/train.jsonl",
    output:
        store=f"{SELFEXPLAIN}/{{dataset}}/concepts/pellucid.json",
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/concepts.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/concepts.log",
    params:
        **plan.step("selfexplain.concepts", "selfexplain.backbone", "selfexplain.concepts"),
    threads: plan.threads
    shell:
        STEP


rule selfexplain_train:
    """Train with the local and global layers, refreshing the store."""
    input:
        train=f"{SELFEXPLAIN}/{{dataset}}/parsed/train.jsonl",
        dev=f"{SELFEXPLAIN}/{{dataset}}/parsed/dev.jsonl",
        store=f"{SELFEXPLAIN}/{{dataset}}/concepts/pellucid.json",
    output:
        classifier=f"{SELFEXPLAIN}/{{dataset}}/model/pellucid.json",
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/train.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/train.log",
    params:
        **plan.step(
            "selfexplain.train",
            "selfexplain.backbone",
            "selfexplain.model",
            "selfexplain.training",
            "parser",
            "seed",
        ),
    threads: plan.threads
    shell:
        STEP


rule selfexplain_evaluate:
    """Classify and explain the test set."""
    input:
        classifier=f"{SELFEXPLAIN}/{{dataset}}/model/pellucid.json",
        test=f"{SELFEXPLAIN}/{{dataset}}/parsed/test.jsonl",
        baselines=f"{SELFEXPLAIN}/{{dataset}}/baselines.json",
    output:
        explanations=f"{SELFEXPLAIN}/{{dataset}}/explanations.jsonl",
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/evaluate.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/evaluate.log",
    params:
        **plan.step("selfexplain.evaluate", "resamples", "data_seed"),
    threads: plan.threads
    shell:
        STEP


rule selfexplain_examples:
    """Explain a few of the sample's reviews, for the report."""
    input:
        classifier=f"{SELFEXPLAIN}/{plan.params.selfexplain.datasets[0]}/model/pellucid.json",
        files=raw("sample_reviews"),
    output:
        examples=f"{SELFEXPLAIN}/examples.jsonl",
        record=f"{SELFEXPLAIN}/jobs/examples.json",
    log:
        f"{plan.logs}/selfexplain/examples.log",
    params:
        **plan.step("selfexplain.examples", "data_seed", reads=["sample_reviews"]),
    threads: plan.threads
    shell:
        STEP


JOBS["selfexplain"] = expand(
    f"{SELFEXPLAIN}/jobs/{{dataset}}/{{step}}.json",
    dataset=plan.params.selfexplain.datasets,
    step=["data", "baselines", "parse", "concepts", "train", "evaluate"],
)


rule selfexplain:
    """Reproduce SelfExplain."""
    input:
        rules.corpora.input,
        finished("selfexplain"),
        expand(rules.selfexplain_train.output.classifier, dataset=plan.params.selfexplain.datasets),
        rules.selfexplain_examples.output,
