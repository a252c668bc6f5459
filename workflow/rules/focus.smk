"""Focus vectors: fine-tune → leave-one-out highlights → vectors on the frozen model → perplexity."""

FOCUS = f"{plan.results}/focus"


rule focus_data:
    """Turn dialogues into sources and targets."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        examples=splits(f"{FOCUS}/{{dataset}}/examples"),
        record=f"{FOCUS}/jobs/{{dataset}}/data.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/data.log",
    params:
        **plan.step(
            "focus.data",
            "focus.utterances",
            "focus.train_size",
            "focus.dev_contexts",
            "focus.test_contexts",
            "data_seed",
            reads=["{dataset}"],
        ),
    priority: 1
    shell:
        STEP


rule focus_baselines:
    """Score a unigram model."""
    input:
        train=f"{FOCUS}/{{dataset}}/examples/train.jsonl",
        test=f"{FOCUS}/{{dataset}}/examples/test.jsonl",
    output:
        record=f"{FOCUS}/jobs/{{dataset}}/baselines.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/baselines.log",
    params:
        **plan.step("focus.baselines", "focus.backbone", "focus.model", "resamples", "data_seed"),
    shell:
        STEP


rule focus_fine_tune:
    """Fine-tune the generator. The longest chain starts first."""
    input:
        train=f"{FOCUS}/{{dataset}}/examples/train.jsonl",
        dev=f"{FOCUS}/{{dataset}}/examples/dev.jsonl",
    output:
        base=f"{FOCUS}/{{dataset}}/fine_tuned/pellucid.json",
        record=f"{FOCUS}/jobs/{{dataset}}/fine_tune.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/fine_tune.log",
    params:
        **plan.step("focus.fine_tune", "focus.backbone", "focus.model", "focus.fine_tuning", "seed"),
    threads: plan.threads
    priority: 1
    shell:
        STEP


rule focus_unsteered:
    """Measure the fine-tuned generator's perplexity."""
    input:
        base=f"{FOCUS}/{{dataset}}/fine_tuned/pellucid.json",
        test=f"{FOCUS}/{{dataset}}/examples/test.jsonl",
    output:
        predictions=f"{FOCUS}/{{dataset}}/unsteered.json",
        record=f"{FOCUS}/jobs/{{dataset}}/unsteered.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/unsteered.log",
    params:
        **plan.step("focus.unsteered", "resamples", "data_seed"),
    threads: plan.threads
    shell:
        STEP


rule focus_attribute:
    """Score the training sources' sentences by leave-one-out."""
    input:
        base=f"{FOCUS}/{{dataset}}/fine_tuned/pellucid.json",
        train=f"{FOCUS}/{{dataset}}/examples/train.jsonl",
    output:
        attributions=f"{FOCUS}/{{dataset}}/attributions.jsonl",
        record=f"{FOCUS}/jobs/{{dataset}}/attribute.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/attribute.log",
    params:
        **plan.step("focus.attribute", "focus.highlight_size", "data_seed"),
    threads: plan.threads
    priority: 1
    shell:
        STEP


rule focus_train:
    """Train focus vectors on each source's top sentences."""
    input:
        base=f"{FOCUS}/{{dataset}}/fine_tuned/pellucid.json",
        attributions=f"{FOCUS}/{{dataset}}/attributions.jsonl",
        dev=f"{FOCUS}/{{dataset}}/examples/dev.jsonl",
    output:
        generator=f"{FOCUS}/{{dataset}}/model/pellucid.json",
        record=f"{FOCUS}/jobs/{{dataset}}/train.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/train.log",
    params:
        **plan.step("focus.train", "focus.highlights", "focus.training", "seed"),
    threads: plan.threads
    priority: 1
    shell:
        STEP


rule focus_evaluate:
    """Measure perplexity under the test set's highlights."""
    input:
        generator=f"{FOCUS}/{{dataset}}/model/pellucid.json",
        test=f"{FOCUS}/{{dataset}}/examples/test.jsonl",
        unsteered=f"{FOCUS}/{{dataset}}/unsteered.json",
    output:
        predictions=f"{FOCUS}/{{dataset}}/steered.json",
        record=f"{FOCUS}/jobs/{{dataset}}/evaluate.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/evaluate.log",
    params:
        **plan.step("focus.evaluate", "resamples", "data_seed"),
    threads: plan.threads
    shell:
        STEP


rule focus_examples:
    """Attribute and steer a few of the sample's dialogues, for the report."""
    input:
        generator=f"{FOCUS}/{plan.params.focus.datasets[0]}/model/pellucid.json",
        files=raw("sample_dialogues"),
    output:
        examples=f"{plan.reports}/focus.examples.jsonl",
        record=f"{FOCUS}/jobs/examples.json",
    log:
        f"{plan.logs}/focus/examples.log",
    params:
        **plan.step("focus.examples", "focus.utterances", "data_seed", reads=["sample_dialogues"]),
    threads: plan.threads
    shell:
        STEP


JOBS["focus"] = expand(
    f"{FOCUS}/jobs/{{dataset}}/{{step}}.json",
    dataset=plan.params.focus.datasets,
    step=["data", "baselines", "fine_tune", "unsteered", "attribute", "train", "evaluate"],
)


rule focus:
    """Reproduce focus vectors."""
    input:
        rules.corpora.input,
        finished("focus"),
        expand(rules.focus_train.output.generator, dataset=plan.params.focus.datasets),
        rules.focus_examples.output,
