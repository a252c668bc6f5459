"""Focus vectors: fine-tune → leave-one-out highlights → vectors on the frozen model, beside their rivals."""

from pellucid.experiments.focus import systems as focus_systems
from pellucid.experiments.focus.systems import NO_HIGHLIGHT, SIBLING, VECTORS

FO = plan.setups["focus"]
TASK = f"{FO.folder}/{{dataset}}"
TUNED = f"{TASK}{{other}}/seed_{{seed}}"
FIRST_TUNED = f"{TASK}/seed_{FO.shared.seed}"
FINE_TUNED = f"{TUNED}/fine_tuned/pellucid.json"
KEYWORD_MODEL = f"{TUNED}/keyword_model/pellucid.json"
HELD_OUT = f"{TASK}/examples/{FO.params.split}.jsonl"

# What each system steers with, besides the generator.
AIDS = {
    "keywords": [f"{TASK}/examples/train.jsonl"],
    "attention_offset": [f"{TUNED}/attention_offset.json"],
    VECTORS: [f"{TUNED}/{VECTORS}.safetensors"],
    SIBLING: [f"{TUNED}/{VECTORS}.safetensors"],
    NO_HIGHLIGHT: [f"{TUNED}/{NO_HIGHLIGHT}.safetensors"],
}


wildcard_constraints:
    # The folder of one of `other_backbones`. The main one has none.
    other=r"(/backbones/\w+)?",


def of_task(*keys):
    """These settings for a job's data set and backbone, since each can have values of its own."""
    return lambda w: focus_systems.Systems(FO, w.dataset, w.get("other", "").rpartition("/")[2]).settings(*keys)


def steering_settings(w):
    settings = of_task("generation_contexts", "bertscore", "memory_mb", "data_seed")(w)
    return settings | FO.settings("keywords") if w.system == "keywords" else settings


ATTRIBUTED = of_task("attribution_contexts", "data_seed")


rule focus_data:
    """Turn dialogues or articles into sources and targets."""
    input:
        files=lambda w: raw(w.dataset),
    output:
        examples=splits(f"{TASK}/examples"),
    params:
        step=plan.step(
            lambda w: FO.reader(w.dataset, "focus.data.own"),
            lambda w: of_task(*focus_systems.Systems(FO, w.dataset).data_keys())(w),
            reads="{dataset}",
        ),
    priority: 2
    shell:
        STEP


rule focus_fine_tune:
    """Fine-tune the generator. The longest chain starts first."""
    input:
        train=f"{TASK}/examples/train.jsonl",
        dev=f"{TASK}/examples/dev.jsonl",
    output:
        base=FINE_TUNED,
    params:
        step=plan.step("focus.fine_tune", of_task("backbone", "model", "fine_tuning", "devices"), kind="training"),
    priority: 2
    shell:
        STEP


rule focus_attribute:
    """Score one shard of the training sources by leave-one-out."""
    input:
        base=FINE_TUNED,
        train=f"{TASK}/examples/train.jsonl",
    output:
        attributed=f"{TUNED}/attributions/{{shard}}.jsonl",
    params:
        step=plan.step(
            "focus.attribute",
            of_task("highlight_size", "highlight_mixed_precision", "memory_mb", "shards", "data_seed"),
            kind="model",
        ),
    priority: 2
    shell:
        STEP


rule focus_highlights:
    """Mark each training source's top sentences."""
    input:
        attributed=expand(rules.focus_attribute.output.attributed, shard=SHARDS, allow_missing=True),
    output:
        highlighted=f"{TUNED}/highlights.jsonl",
    params:
        step=plan.step("focus.highlights", of_task("highlights")),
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
        vectors=f"{TUNED}/{{system}}.safetensors",
    params:
        step=plan.step(
            "focus.train",
            of_task("training", "devices"),
            kind="training",
            with_highlights=lambda w: w.system == VECTORS,
        ),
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
        generator=KEYWORD_MODEL,
    params:
        step=plan.step("focus.keywords", of_task("keywords", "keyword_training", "devices"), kind="training"),
    shell:
        STEP


rule focus_offset:
    """Choose the attention offset on the dev set."""
    input:
        base=FINE_TUNED,
        dev=f"{TASK}/examples/dev.jsonl",
    output:
        offset=f"{TUNED}/attention_offset.json",
    params:
        step=plan.step("focus.offset", of_task("attention_offsets", "memory_mb"), kind="model"),
    shell:
        STEP


FIRST_GENERATOR = {
    "base": f"{FIRST_TUNED}/fine_tuned/pellucid.json",
    "vectors": f"{FIRST_TUNED}/{VECTORS}.safetensors",
    "offset": f"{FIRST_TUNED}/attention_offset.json",
}


rule focus_assemble:
    """Save the first seed's generator where people load it."""
    input:
        **FIRST_GENERATOR,
        highlighted=f"{FIRST_TUNED}/highlights.jsonl",
    output:
        generator=f"{TASK}/model/pellucid.json",
        highlights=f"{TASK}/highlights.jsonl",
    params:
        step=plan.step("focus.assemble"),
    shell:
        STEP


rule focus_model_free:
    """Attribute each target by the baselines that use no model."""
    input:
        held_out=HELD_OUT,
    output:
        predictions=f"{TASK}/model_free.jsonl",
    params:
        step=plan.step("focus.model_free", ATTRIBUTED),
    shell:
        STEP


rule focus_precision:
    """Attribute each target by every method that uses the generator."""
    input:
        base=FINE_TUNED,
        held_out=HELD_OUT,
    output:
        predictions=f"{TUNED}/attribution.jsonl",
    params:
        step=plan.step(
            "focus.precision",
            of_task("attribution_contexts", "memory_mb", "data_seed"),
            kind="model",
            methods=list(focus_systems.ATTRIBUTIONS),
        ),
    shell:
        STEP


rule focus_own_attribution:
    """Attribute each target by one of the user's functions."""
    input:
        base=lambda w: [f"{FO.folder}/{w.dataset}{w.repeat}/fine_tuned/pellucid.json"] if w.repeat else [],
        held_out=HELD_OUT,
    output:
        predictions=f"{TASK}/own_systems/{{system}}{{repeat}}/attribution.jsonl",
    params:
        step=plan.step(
            "focus.own_attribution",
            lambda w: ATTRIBUTED(w) | FO.params.own_systems[w.system].as_setting(FO.paper),
            kind="model",
        ),
    shell:
        STEP


rule focus_baselines:
    """Score the targets with a unigram model."""
    input:
        train=f"{TASK}/examples/train.jsonl",
        held_out=HELD_OUT,
    output:
        predictions=f"{TASK}/unigram.jsonl",
    params:
        step=plan.step("focus.baselines", of_task("backbone", "model")),
    shell:
        STEP


rule focus_predict:
    """Score the targets and generate outputs with one steered system."""
    input:
        generator=lambda w: (KEYWORD_MODEL if w.system == "keywords" else FINE_TUNED).format(**w),
        aid=lambda w: [path.format(**w) for path in AIDS.get(w.system, [])],
        held_out=HELD_OUT,
    output:
        predictions=f"{TUNED}/predictions/{{system}}.jsonl",
    params:
        step=plan.step("focus.predict", steering_settings, kind="model"),
    shell:
        STEP


rule focus_dial:
    """Generate at each strength, and measure adherence and fluency."""
    input:
        **FIRST_GENERATOR,
        held_out=HELD_OUT,
    output:
        predictions=f"{TASK}/dial.jsonl",
    params:
        step=plan.step("focus.dial", of_task("dial", "memory_mb", "data_seed"), kind="model"),
    shell:
        STEP


rule focus_dial_figure:
    """Draw adherence against fluency."""
    input:
        table=rules.focus_tables.output.table,
    output:
        figure=f"{plan.reports}/focus.dial.svg",
    params:
        step=plan.step("focus.dial_figure", setup=FO.as_json()),
    shell:
        STEP


rule focus_examples:
    """Attribute and steer a made-up source with each generator, for the report."""
    input:
        generators=expand(rules.focus_assemble.output.generator, dataset=FO.params.datasets),
        files=raw("sample_dialogues"),
    output:
        examples=f"{plan.reports}/focus.examples.jsonl",
    params:
        step=plan.step(
            "focus.examples",
            FO.settings("utterances", "data_seed"),
            kind="model",
            reads="sample_dialogues",
            news=[FO.params.is_news(dataset) for dataset in FO.params.datasets],
        ),
    shell:
        STEP


rule focus:
    """Reproduce focus vectors."""
    input:
        corpora_of("focus"),
        finished("focus"),
        rules.focus_dial_figure.output,
        rules.focus_examples.output,
