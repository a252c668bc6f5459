"""Focus vectors against people's highlights: attribution, steering, and the strength dial."""

from pellucid.pipeline.steps.focus.systems import SIBLING
from pellucid.pipeline.steps.focus.systems import SYSTEMS as STEERED

HELD_OUT = f"{TASK}/examples/{FO.split}.jsonl"
PREDICTIONS = f"{TASK}/predictions/{{system}}.jsonl"

AIDS = {
    "keywords": [f"{TASK}/examples/train.jsonl"],
    "attention_offset": [rules.focus_offset.output.offset],
    SIBLING: [f"{TASK}/{VECTORS}.safetensors"],
    **{system: [f"{TASK}/{system}.safetensors"] for system in (VECTORS, NO_HIGHLIGHT)},
}


def steered_model(wildcards):
    model = rules.focus_keywords.output.generator if wildcards.system == "keywords" else FINE_TUNED
    return model.format(dataset=wildcards.dataset)


def rivals_of_vectors(wildcards):
    rivals = [system for system in STEERED if system != VECTORS] if wildcards.system == VECTORS else []
    return expand(PREDICTIONS, dataset=wildcards.dataset, system=rivals)


rule focus_precision:
    """Score each attribution method's best sentence."""
    input:
        base=FINE_TUNED,
        held_out=HELD_OUT,
    output:
        record=f"{FOCUS}/jobs/{{dataset}}/precision.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/precision.log",
    params:
        **plan.step(
            "focus.precision",
            "focus.attribution_contexts",
            "focus.memory_mb",
            "focus.split",
            "resamples",
            "data_seed",
            varied=of_task,
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule focus_baselines:
    """Score a unigram model."""
    input:
        train=f"{TASK}/examples/train.jsonl",
        held_out=HELD_OUT,
    output:
        record=f"{FOCUS}/jobs/{{dataset}}/baselines.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/baselines.log",
    params:
        **plan.step(
            "focus.baselines",
            "focus.backbone",
            "focus.model",
            "focus.split",
            "resamples",
            "data_seed",
            varied=of_task,
        ),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule focus_predict:
    """Score the targets and generate outputs with one system."""
    input:
        generator=steered_model,
        aid=lambda w: expand(AIDS.get(w.system, []), dataset=w.dataset),
        held_out=HELD_OUT,
    output:
        predictions=PREDICTIONS,
        record=f"{FOCUS}/jobs/{{dataset}}/{{system}}/predict.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/{{system}}/predict.log",
    wildcard_constraints:
        system="|".join(STEERED),
    params:
        **plan.step(
            "focus.predict",
            "focus.keywords",
            "focus.generation_contexts",
            "focus.bertscore",
            "focus.memory_mb",
            "data_seed",
            varied=of_task,
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule focus_score:
    """Put one system in the table. The focus vectors are also paired with every rival."""
    input:
        held_out=HELD_OUT,
        predictions=PREDICTIONS,
        rivals=rivals_of_vectors,
    output:
        record=f"{FOCUS}/jobs/{{dataset}}/{{system}}/score.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/{{system}}/score.log",
    wildcard_constraints:
        system="|".join(STEERED),
    params:
        **plan.step("focus.score", "focus.split", "resamples", "data_seed", varied=of_task),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule focus_dial:
    """Measure adherence and fluency at each strength."""
    input:
        base=FINE_TUNED,
        vectors=f"{TASK}/{VECTORS}.safetensors",
        offset=rules.focus_offset.output.offset,
        held_out=HELD_OUT,
    output:
        record=f"{FOCUS}/jobs/{{dataset}}/dial.json",
    log:
        f"{plan.logs}/focus/{{dataset}}/dial.log",
    params:
        **plan.step(
            "focus.dial",
            "focus.dial",
            "focus.memory_mb",
            "focus.split",
            "resamples",
            "data_seed",
            varied=of_task,
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule focus_dial_figure:
    """Draw adherence against fluency."""
    input:
        dials=expand(rules.focus_dial.output.record, dataset=FO.datasets),
    output:
        figure=f"{plan.reports}/focus.dial.svg",
        record=f"{FOCUS}/jobs/dial_figure.json",
    log:
        f"{plan.logs}/focus/dial_figure.log",
    params:
        **plan.step("focus.dial_figure", "preset"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule focus_examples:
    """Attribute and steer a made-up source with each generator, for the report."""
    input:
        generators=expand(rules.focus_assemble.output.generator, dataset=FO.datasets),
        files=raw("sample_dialogues"),
    output:
        examples=f"{plan.reports}/focus.examples.jsonl",
        record=f"{FOCUS}/jobs/examples.json",
    log:
        f"{plan.logs}/focus/examples.log",
    params:
        **plan.step(
            "focus.examples",
            "focus.utterances",
            "data_seed",
            reads=["sample_dialogues"],
            news=[FO.is_news(dataset) for dataset in FO.datasets],
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


JOBS["focus"] += [
    *expand(f"{FOCUS}/jobs/{{dataset}}/{{step}}.json", dataset=FO.datasets, step=["precision", "baselines"]),
    *expand(rules.focus_predict.output.record, dataset=FO.datasets, system=STEERED),
    *expand(rules.focus_score.output.record, dataset=FO.datasets, system=STEERED),
    *expand(rules.focus_dial.output.record, dataset=FO.datasets),
]
FIGURES += [rules.focus_dial_figure.output.figure]


rule focus:
    """Reproduce focus vectors."""
    input:
        rules.corpora.input,
        finished("focus"),
        expand(rules.focus_assemble.output.generator, dataset=FO.datasets),
        rules.focus_dial_figure.output,
        rules.focus_examples.output,
