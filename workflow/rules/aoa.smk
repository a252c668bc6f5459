"""Attention-over-Attention: readers → each model's scores of the candidates → MIRA on the N best → accuracy."""

from pellucid.aoa.nbest import PRETRAINED
from pellucid.pipeline.datasets import ANONYMISED
from pellucid.pipeline.steps.aoa.systems import AVERAGED, NGRAM_SCORES, members

READER_SEEDS = list(dict.fromkeys([plan.params.seed, *AO.extra_seeds]))
MEMBERS = dict(zip(members(len(READER_SEEDS)), READER_SEEDS))
READERS = [*MEMBERS, AVERAGED]
TRAINED_READER = f"{CLOZE}/readers/{{taught}}/{{reader}}/pellucid.json"
ALL_TYPES = "all_types"
SCORES = f"{TYPED}/scores/{{source}}/{{split}}.{{shard}}.jsonl"
SCORES_RECORD = f"{AOA}/jobs/{{dataset}}/{{word_type}}/{{source}}/{{shard}}/{{split}}_scores.json"
SCORES_LOG = f"{plan.logs}/aoa/{{dataset}}/{{word_type}}/{{source}}/{{shard}}/{{split}}_scores.log"
CLOZE_TASKS = [{"dataset": dataset, "word_type": own} for dataset in AO.datasets for own in AO.types_of(dataset)]
CLOZE_SPLITS = list(dict.fromkeys([AO.split, "dev"]))


def taught_for(word_type):
    return ALL_TYPES if AO.joint_training else word_type


def taught_questions(wildcards, split):
    types = AO.types_of(wildcards.dataset) if wildcards.taught == ALL_TYPES else wildcards.taught
    return expand(QUESTIONS, dataset=wildcards.dataset, word_type=types, split=split)


def of_reader(wildcards):
    if wildcards.reader == AVERAGED:
        return {"aoa.model": AO.model.model_dump(mode="json") | {"query_weights": "average"}}
    return {"seed": MEMBERS[wildcards.reader]}


def trained_readers(wildcards, readers):
    return expand(TRAINED_READER, dataset=wildcards.dataset, taught=taught_for(wildcards.word_type), reader=readers)


def sources_for(dataset):
    return [*READERS, NGRAM_SCORES, *([] if dataset in ANONYMISED else [PRETRAINED])]


def all_scores(w, split):
    sources = sources_for(w.dataset)
    return expand(SCORES, dataset=w.dataset, word_type=w.word_type, source=sources, split=split, shard=SHARDS)


rule aoa_train:
    """Train one of the ensemble's readers, or the one without β."""
    input:
        train=lambda wildcards: taught_questions(wildcards, "train"),
        dev=lambda wildcards: taught_questions(wildcards, "dev"),
    output:
        trained=TRAINED_READER,
        record=f"{AOA}/jobs/{{dataset}}/{{taught}}/{{reader}}/train.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/{{taught}}/{{reader}}/train.log",
    wildcard_constraints:
        taught=r"\w+",
        reader="|".join(READERS),
    params:
        **plan.step("aoa.train", "aoa.model", "aoa.training", "seed", "devices", varied=of_reader),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    priority: 1
    shell:
        STEP


rule aoa_read:
    """Score one shard's candidates with one reader."""
    input:
        trained=lambda wildcards: trained_readers(wildcards, wildcards.source)[0],
        questions=QUESTIONS,
    output:
        scores=SCORES,
        record=SCORES_RECORD,
    log:
        SCORES_LOG,
    wildcard_constraints:
        source="|".join(READERS),
    params:
        **plan.step("aoa.read", "shards"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule aoa_ngram_scores:
    """Score one shard's candidates with the global, local and word-class models."""
    input:
        ngrams=NGRAMS,
        questions=QUESTIONS,
    output:
        scores=SCORES,
        record=SCORES_RECORD,
    log:
        SCORES_LOG,
    wildcard_constraints:
        source=NGRAM_SCORES,
    params:
        **plan.step("aoa.ngram_scores", "shards"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule aoa_pretrained_scores:
    """Score one shard's candidates with a masked language model."""
    input:
        questions=QUESTIONS,
    output:
        scores=SCORES,
        record=SCORES_RECORD,
    log:
        SCORES_LOG,
    wildcard_constraints:
        source=PRETRAINED,
    params:
        **plan.step("aoa.pretrained_scores", "aoa.pretrained", "shards"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule aoa_tune:
    """Tune the features' weights on dev."""
    input:
        dev=f"{TYPED}/questions/dev.txt",
        scores=lambda wildcards: all_scores(wildcards, "dev"),
    output:
        tuned=f"{TYPED}/weights.json",
        record=f"{AOA}/jobs/{{dataset}}/{{word_type}}/tune.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/{{word_type}}/tune.log",
    params:
        **plan.step("aoa.tune", "aoa.n_best", "aoa.mira", "seed"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule aoa_evaluate:
    """Mark every system's answers."""
    input:
        questions=QUESTIONS,
        scores=lambda wildcards: all_scores(wildcards, wildcards.split),
        tuned=rules.aoa_tune.output.tuned,
    output:
        marks=f"{TYPED}/marks/{{split}}.json",
        record=f"{AOA}/jobs/{{dataset}}/{{word_type}}/evaluate_{{split}}.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/{{word_type}}/evaluate_{{split}}.log",
    params:
        **plan.step("aoa.evaluate", "aoa.n_best", "resamples", "data_seed"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule aoa_assemble:
    """Save the ensemble and its re-ranker as one model."""
    input:
        readers=lambda wildcards: trained_readers(wildcards, list(MEMBERS)),
        ngrams=NGRAMS,
        tuned=rules.aoa_tune.output.tuned,
    output:
        system=f"{TYPED}/model/pellucid.json",
        record=f"{AOA}/jobs/{{dataset}}/{{word_type}}/assemble.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/{{word_type}}/assemble.log",
    params:
        **plan.step("aoa.assemble", "aoa.n_best", "aoa.pretrained"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule aoa_examples:
    """Answer a few questions on the sample's test story, for the report."""
    input:
        system=rules.aoa_assemble.output.system.format(**CLOZE_TASKS[0]),
        files=raw("sample_stories"),
    output:
        examples=f"{plan.reports}/aoa.examples.jsonl",
        record=f"{AOA}/jobs/examples.json",
    log:
        f"{plan.logs}/aoa/examples.log",
    params:
        **plan.step(
            "aoa.examples",
            "aoa.questions",
            "parser",
            "data_seed",
            reads=["sample_stories"],
            word_type=CLOZE_TASKS[0]["word_type"],
        ),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


def cloze_jobs(dataset, word_type):
    scored = expand("{source}/{shard}/{split}_scores", source=sources_for(dataset), split=CLOZE_SPLITS, shard=SHARDS)
    steps = [*scored, *(f"evaluate_{split}" for split in CLOZE_SPLITS), "tune", "assemble"]
    return [
        *(f"{AOA}/jobs/{dataset}/{taught_for(word_type)}/{reader}/train.json" for reader in READERS),
        *(f"{AOA}/jobs/{dataset}/{word_type}/{step}.json" for step in steps),
    ]


JOBS["aoa"] += dict.fromkeys(job for task in CLOZE_TASKS for job in cloze_jobs(**task))


rule aoa:
    """Reproduce the Attention-over-Attention reader."""
    input:
        rules.corpora.input,
        finished("aoa"),
        [rules.aoa_assemble.output.system.format(**task) for task in CLOZE_TASKS],
        rules.aoa_examples.output,
