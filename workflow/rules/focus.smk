"""Focus vectors: fine-tune → leave-one-out highlights → vectors on the frozen model, and the rival ways to steer."""

from pellucid.pipeline.steps.focus.systems import NO_HIGHLIGHT, VECTORS

FO = plan.params.focus
FOCUS = f"{plan.results}/focus"
TASK = f"{FOCUS}/{{dataset}}"
FINE_TUNED = f"{TASK}/fine_tuned/pellucid.json"


def of_task(wildcards):
    return FO.changes(wildcards.dataset)


rule focus_data:
    """Turn dialogues or articles into sources and targets."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        examples=splits(f"{TASK}/examples"),
        record=f"{FOCUS}/jobs/{{dataset}}/data.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/data.log",
    params:
        **plan.step(
            "focus.data",
            "focus.utterances",
            "focus.article_words",
            "focus.train_size",
            "focus.dev_contexts",
            "focus.test_contexts",
            "data_seed",
            reads=["{dataset}"],
            varied=of_task,
        ),
    resources:
        **plan.needs("light"),
    priority: 1
    shell:
        STEP


rule focus_fine_tune:
    """Fine-tune the generator. The longest chain starts first."""
    input:
        train=f"{TASK}/examples/train.jsonl",
        dev=f"{TASK}/examples/dev.jsonl",
    output:
        base=FINE_TUNED,
        record=f"{FOCUS}/jobs/{{dataset}}/fine_tune.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/fine_tune.log",
    params:
        **plan.step(
            "focus.fine_tune", "focus.backbone", "focus.model", "focus.fine_tuning", "seed", "devices", varied=of_task
        ),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    priority: 1
    shell:
        STEP


rule focus_attribute:
    """Score one shard of the training sources by leave-one-out."""
    input:
        base=FINE_TUNED,
        train=f"{TASK}/examples/train.jsonl",
    output:
        attributed=f"{TASK}/attributions/{{shard}}.jsonl",
        record=f"{FOCUS}/jobs/{{dataset}}/{{shard}}/attribute.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/{{shard}}/attribute.log",
    params:
        **plan.step(
            "focus.attribute",
            "focus.highlight_size",
            "shards",
            "focus.highlight_mixed_precision",
            "focus.memory_mb",
            "data_seed",
            varied=of_task,
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    priority: 1
    shell:
        STEP


rule focus_highlights:
    """Mark each training source's top sentences."""
    input:
        attributed=expand(rules.focus_attribute.output.attributed, shard=SHARDS, allow_missing=True),
    output:
        highlighted=f"{TASK}/highlights.jsonl",
        record=f"{FOCUS}/jobs/{{dataset}}/highlights.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/highlights.log",
    params:
        **plan.step("focus.highlights", "focus.highlights", varied=of_task),
    resources:
        **plan.needs("light"),
    priority: 1
    shell:
        STEP


rule focus_train:
    """Train focus vectors on those highlights, or the control's on none."""
    input:
        base=FINE_TUNED,
        highlighted=rules.focus_highlights.output.highlighted,
        dev=f"{TASK}/examples/dev.jsonl",
    output:
        vectors=f"{TASK}/{{system}}.safetensors",
        record=f"{FOCUS}/jobs/{{dataset}}/{{system}}/train.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/{{system}}/train.log",
    wildcard_constraints:
        system=f"{VECTORS}|{NO_HIGHLIGHT}",
    params:
        **plan.step("focus.train", "focus.training", "seed", "devices", varied=of_task),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    priority: 1
    shell:
        STEP


rule focus_keywords:
    """Fine-tune a copy of the generator to follow keywords."""
    input:
        base=FINE_TUNED,
        train=f"{TASK}/examples/train.jsonl",
        highlighted=rules.focus_highlights.output.highlighted,
        dev=f"{TASK}/examples/dev.jsonl",
    output:
        generator=f"{TASK}/keyword_model/pellucid.json",
        record=f"{FOCUS}/jobs/{{dataset}}/keywords.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/keywords.log",
    params:
        **plan.step("focus.keywords", "focus.keywords", "focus.keyword_training", "seed", "devices", varied=of_task),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    shell:
        STEP


rule focus_offset:
    """Choose the attention offset on the dev set."""
    input:
        base=FINE_TUNED,
        dev=f"{TASK}/examples/dev.jsonl",
    output:
        offset=f"{TASK}/attention_offset.json",
        record=f"{FOCUS}/jobs/{{dataset}}/offset.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/offset.log",
    params:
        **plan.step("focus.offset", "focus.attention_offsets", "focus.memory_mb", varied=of_task),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule focus_assemble:
    """Save the generator that users load."""
    input:
        base=FINE_TUNED,
        vectors=f"{TASK}/{VECTORS}.safetensors",
        offset=rules.focus_offset.output.offset,
    output:
        generator=f"{TASK}/model/pellucid.json",
        record=f"{FOCUS}/jobs/{{dataset}}/assemble.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/assemble.log",
    params:
        **plan.step("focus.assemble"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


JOBS["focus"] = [
    *expand(f"{FOCUS}/jobs/{{dataset}}/{{step}}.json", dataset=FO.datasets, step=["data", "fine_tune"]),
    *expand(rules.focus_attribute.output.record, dataset=FO.datasets, shard=SHARDS),
    *expand(rules.focus_train.output.record, dataset=FO.datasets, system=[VECTORS, NO_HIGHLIGHT]),
    *expand(
        f"{FOCUS}/jobs/{{dataset}}/{{step}}.json",
        dataset=FO.datasets,
        step=["highlights", "keywords", "offset", "assemble"],
    ),
]
