"""RCMD's explanations: chunk alignment, the trials on dev data, heat maps, and what the similarities cost."""

from pellucid.pipeline.steps.rcmd.systems import WAYS


rule rcmd_chunks:
    """Read an alignment benchmark's dev and test pairs."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        dev=f"{RCMD}/chunks/{{dataset}}/dev.jsonl",
        test=f"{RCMD}/chunks/{{dataset}}/test.jsonl",
        record=f"{RCMD}/jobs/{{dataset}}/chunks.json",
    log:
        f"{plan.logs}/rcmd/{{dataset}}/chunks.log",
    params:
        **plan.step("rcmd.chunks", reads=["{dataset}"]),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule rcmd_align:
    """Link the test pairs' chunks with one encoder, and write SemEval's files."""
    input:
        trained=if_trained,
        chunks=chunks("test"),
    output:
        links=f"{RCMD}/{{encoder}}/links.json",
        for_semeval=[f"{RCMD}/{{encoder}}/{dataset}.{way}.wa" for dataset in RC.alignment_datasets for way in WAYS],
        record=f"{RCMD}/jobs/{{encoder}}/align.json",
    log:
        f"{plan.logs}/rcmd/{{encoder}}/align.log",
    params:
        **plan.step("rcmd.align", *SCORER_KEYS, "rcmd.alignment", varied=of_encoder),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule rcmd_alignment_f1:
    """Score an encoder's links against people's, paired with its rivals'."""
    input:
        chunks=chunks("test"),
        links=f"{RCMD}/{{encoder}}/links.json",
        rivals=of_rivals(rules.rcmd_align.output.links),
    output:
        record=f"{RCMD}/jobs/{{encoder}}/alignment_f1.json",
    log:
        f"{plan.logs}/rcmd/{{encoder}}/alignment_f1.log",
    wildcard_constraints:
        encoder="|".join(SCORED),
    params:
        **plan.step("rcmd.alignment_f1", "rcmd.alignment_datasets", "resamples", "data_seed"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule rcmd_trials:
    """Score the plans and the aligner's settings on dev data."""
    input:
        trained=if_trained,
        pairs=pairs("dev")[0],
        chunks=chunks("dev"),
    output:
        record=f"{RCMD}/jobs/{{encoder}}/trials.json",
    log:
        f"{plan.logs}/rcmd/{{encoder}}/trials.log",
    params:
        **plan.step(
            "rcmd.trials",
            *SCORER_KEYS,
            "rcmd.datasets",
            "rcmd.alignment_datasets",
            "rcmd.alignment",
            "rcmd.alignment_trials",
            "resamples",
            "data_seed",
            varied=of_encoder,
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule rcmd_costs:
    """Measure memory and time."""
    output:
        figure=f"{plan.reports}/rcmd.costs.svg",
        record=f"{RCMD}/jobs/costs.json",
    log:
        f"{plan.logs}/rcmd/costs.log",
    params:
        **plan.step("rcmd.costs", *SCORER_KEYS, "rcmd.costs", "preset"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule rcmd_examples:
    """Compare a few of the sample's pairs and draw their heat maps, for the report."""
    input:
        scorer=SCORER.format(encoder="clrcmd"),
        files=raw("sample_similarity"),
    output:
        examples=f"{plan.reports}/rcmd.examples.jsonl",
        figure=f"{plan.reports}/rcmd.heat_maps.svg",
        record=f"{RCMD}/jobs/examples.json",
    log:
        f"{plan.logs}/rcmd/examples.log",
    params:
        **plan.step("rcmd.examples", "rcmd.alignment", "data_seed", reads=["sample_similarity"]),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


JOBS["rcmd"] += [
    *expand(rules.rcmd_chunks.output.record, dataset=RC.alignment_datasets),
    *expand(rules.rcmd_align.output.record, encoder=SCORED[1:]),
    *expand(rules.rcmd_alignment_f1.output.record, encoder=SCORED),
    *expand(rules.rcmd_trials.output.record, encoder=["pretrained", "clrcmd"]),
    rules.rcmd_costs.output.record,
]
FIGURES += [rules.rcmd_examples.output.figure, rules.rcmd_costs.output.figure]


rule rcmd:
    """Reproduce RCMD and CLRCMD."""
    input:
        rules.corpora.input,
        finished("rcmd"),
        expand(SCORER, encoder=TRAINED),
        rules.rcmd_examples.output,
        rules.rcmd_costs.output,
