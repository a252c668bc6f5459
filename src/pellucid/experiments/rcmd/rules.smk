"""CLRCMD and SimCSE-avg: NLI triplets → contrastive training → similarities and links."""

from pellucid.experiments.rcmd import systems as rcmd_systems

RC = plan.setups["rcmd"]
ENCODERS = {encoder.name: encoder for encoder in rcmd_systems.encoders(RC)}
WAYS = [*rcmd_systems.PLANS, "aligner"]
SCORER_KEYS = ["backbone", "model.max_tokens", "transport"]
ALIGNER_KEYS = {"test": ["alignment"], "dev": ["alignment", "alignment_trials"]}


wildcard_constraints:
    encoder="|".join(ENCODERS),


def if_trained(encoder, wildcards):
    return [f"{RC.folder}/{encoder}{wildcards.repeat}/model/pellucid.json"] if wildcards.repeat else []


def similarity_sets(split):
    """Only the first benchmark's dev pairs are used."""
    return RC.params.datasets if split == "test" else RC.params.datasets[:1]


def pairs(split, datasets=RC.params.datasets):
    return [f"{RC.folder}/pairs/{dataset}/{split}.jsonl" for dataset in datasets]


def chunks(split):
    return [f"{RC.folder}/chunks/{dataset}/{split}.jsonl" for dataset in RC.params.alignment_datasets]


rule rcmd_pairs:
    """Read a similarity benchmark's dev and test pairs."""
    input:
        files=lambda w: raw(w.dataset),
    output:
        dev=f"{RC.folder}/pairs/{{dataset}}/dev.jsonl",
        test=f"{RC.folder}/pairs/{{dataset}}/test.jsonl",
    params:
        step=plan.step(
            lambda w: RC.reader(w.dataset, "rcmd.data.own_pairs"),
            lambda w: RC.settings("data_seed") if w.dataset in RC.params.own_data else {},
            reads="{dataset}",
        ),
    priority: 1
    shell:
        STEP


rule rcmd_chunks:
    """Read an alignment benchmark's dev and test pairs."""
    input:
        files=lambda w: raw(w.dataset),
    output:
        dev=f"{RC.folder}/chunks/{{dataset}}/dev.jsonl",
        test=f"{RC.folder}/chunks/{{dataset}}/test.jsonl",
    params:
        step=plan.step(lambda w: RC.params.DATASETS[w.dataset].step, reads="{dataset}"),
    priority: 1
    shell:
        STEP


rule rcmd_triplets:
    """Make the training triplets, without any sentence of the benchmarks."""
    input:
        files=raw(RC.params.triplets),
        pairs=pairs("dev") + pairs("test"),
        chunks=chunks("dev") + chunks("test"),
    output:
        train=f"{RC.folder}/triplets.jsonl",
    params:
        step=plan.step(
            RC.reader(RC.params.triplets, "rcmd.data.own_triplets"), RC.settings("triplets"), reads=RC.params.triplets
        ),
    priority: 1
    shell:
        STEP


rule rcmd_baselines:
    """Score and align by word overlap."""
    input:
        pairs=pairs("test"),
        chunks=chunks("test"),
    output:
        similarities=f"{RC.folder}/word_overlap/similarities.jsonl",
        links=f"{RC.folder}/word_overlap/links.jsonl",
        for_semeval=[f"{RC.folder}/word_overlap/{dataset}.wa" for dataset in RC.params.alignment_datasets],
    params:
        step=plan.step("rcmd.baselines", RC.settings("datasets", "alignment_datasets")),
    shell:
        STEP


rule rcmd_train:
    """Train contrastively, choosing the checkpoint on the first benchmark's dev pairs."""
    input:
        train=rules.rcmd_triplets.output.train,
        dev=pairs("dev")[0],
    output:
        scorer=f"{RC.folder}/{{encoder}}/seed_{{seed}}/model/pellucid.json",
    params:
        step=plan.step("rcmd.train", lambda w: ENCODERS[w.encoder].training_settings(), kind="training"),
    priority: 1
    shell:
        STEP


rule rcmd_model:
    """Put the first seed's scorer where people load it."""
    input:
        trained=f"{RC.folder}/{{encoder}}/seed_{RC.shared.seed}/model/pellucid.json",
    output:
        scorer=f"{RC.folder}/{{encoder}}/model/pellucid.json",
    params:
        step=plan.step("rcmd.model"),
    shell:
        STEP


rule rcmd_predict:
    """Score the benchmarks' pairs with one encoder. The first is also scored under POT's plans."""
    input:
        trained=lambda w: if_trained(w.encoder, w),
        pairs=lambda w: pairs(w.split, similarity_sets(w.split)),
    output:
        predictions=f"{RC.folder}/{{encoder}}{{repeat}}/similarities.{{split}}.jsonl",
    params:
        step=plan.step(
            "rcmd.predict",
            lambda w: ENCODERS[w.encoder].settings(*SCORER_KEYS),
            kind="model",
            plans=lambda w: [
                (dataset, ENCODERS[w.encoder].plans(every_plan=dataset == RC.params.datasets[0]))
                for dataset in similarity_sets(w.split)
            ],
        ),
    shell:
        STEP


rule rcmd_align:
    """Link the benchmarks' chunks with one encoder. On dev, the aligner's trials are run too."""
    input:
        trained=lambda w: if_trained(w.encoder, w),
        chunks=lambda w: chunks(w.split),
    output:
        predictions=f"{RC.folder}/{{encoder}}{{repeat}}/links.{{split}}.jsonl",
        links=f"{RC.folder}/{{encoder}}{{repeat}}/chunk_pairs.{{split}}.json",
    params:
        step=plan.step(
            "rcmd.align",
            lambda w: ENCODERS[w.encoder].settings(*SCORER_KEYS, "alignment_datasets", *ALIGNER_KEYS[w.split]),
            kind="model",
        ),
    shell:
        STEP


rule rcmd_semeval:
    """Write the first seed's links in SemEval's format."""
    input:
        chunks=chunks("test"),
        links=[f"{encoder.folder.format(seed=RC.shared.seed)}/chunk_pairs.test.json" for encoder in ENCODERS.values()],
    output:
        files=expand(
            f"{RC.folder}/{{encoder}}/{{dataset}}.{{way}}.wa",
            encoder=list(ENCODERS),
            dataset=RC.params.alignment_datasets,
            way=WAYS,
        ),
    params:
        step=plan.step("rcmd.semeval", RC.settings("alignment_datasets"), ways=WAYS),
    shell:
        STEP


def is_scorer(wildcards):
    return RC.params.own_systems[wildcards.system].kind == "scorer"


rule rcmd_own_system:
    """Score or align with one of the user's functions."""
    input:
        trained=lambda w: if_trained("clrcmd", w),
        sources=lambda w: pairs(w.split, similarity_sets(w.split)) if is_scorer(w) else chunks(w.split),
    output:
        predictions=f"{RC.folder}/own_systems/{{system}}{{repeat}}/predictions.{{split}}.jsonl",
    params:
        step=plan.step(
            "rcmd.own_system",
            lambda w: RC.params.own_systems[w.system].as_setting(RC.paper) | RC.settings("data_seed"),
            kind="model",
            datasets=lambda w: similarity_sets(w.split) if is_scorer(w) else RC.params.alignment_datasets,
        ),
    shell:
        STEP


rule rcmd_costs:
    """Measure memory and time."""
    output:
        figure=f"{plan.reports}/rcmd.costs.svg",
        predictions=f"{RC.folder}/costs.jsonl",
    params:
        step=plan.step("rcmd.costs", RC.settings(*SCORER_KEYS, "costs", "preset"), kind="model"),
    shell:
        STEP


rule rcmd_examples:
    """Compare a few of the sample's pairs and draw their heat maps, for the report."""
    input:
        scorer=f"{RC.folder}/clrcmd/model/pellucid.json",
        files=raw("sample_similarity"),
    output:
        examples=f"{plan.reports}/rcmd.examples.jsonl",
        figure=f"{plan.reports}/rcmd.heat_maps.svg",
    params:
        step=plan.step("rcmd.examples", RC.settings("alignment", "data_seed"), kind="model", reads="sample_similarity"),
    shell:
        STEP


rule rcmd:
    """Reproduce RCMD and CLRCMD."""
    input:
        corpora_of("rcmd"),
        finished("rcmd"),
        rules.rcmd_semeval.output,
        rules.rcmd_examples.output,
        rules.rcmd_costs.output,
