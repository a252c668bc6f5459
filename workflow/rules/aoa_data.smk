"""Cloze questions, built from books or taken from a published archive, and the n-gram models of their text."""

from pellucid.pipeline.datasets import OFFICIAL

AO = plan.params.aoa
AOA = f"{plan.results}/aoa"
CLOZE = f"{AOA}/{{dataset}}"
TYPED = f"{CLOZE}/{{word_type}}"
QUESTIONS = f"{TYPED}/questions/{{split}}.txt"
NGRAMS = f"{CLOZE}/language_models/pellucid.json"
SIZES = ["aoa.train_size", "aoa.dev_size", "aoa.test_size", "data_seed"]


def training_text(wildcards):
    text = rules.aoa_official_text.output.text if wildcards.dataset in OFFICIAL else f"{CLOZE}/books/train.jsonl"
    return text.format(dataset=wildcards.dataset)


rule aoa_books:
    """Read and tokenise the books."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        tokenised=splits(f"{CLOZE}/books"),
        record=f"{AOA}/jobs/{{dataset}}/books.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/books.log",
    params:
        **plan.step("aoa.books", "data_seed", reads=["{dataset}"]),
    resources:
        **plan.needs("light"),
    priority: 1
    shell:
        STEP


rule aoa_tag:
    """Tag one shard of the books. A long chain starts early."""
    input:
        tokenised=splits(f"{CLOZE}/books"),
    output:
        tagged=splits(f"{CLOZE}/tagged_shards/{{shard}}"),
        record=f"{AOA}/jobs/{{dataset}}/{{shard}}/tag.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/{{shard}}/tag.log",
    params:
        **plan.step("aoa.tag", "parser", "shards"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    priority: 1
    shell:
        STEP


rule aoa_tagged:
    """Join the shards."""
    input:
        parts=expand(rules.aoa_tag.output.tagged, shard=SHARDS, allow_missing=True),
    output:
        whole=splits(f"{CLOZE}/tagged"),
        record=f"{AOA}/jobs/{{dataset}}/tagged.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/tagged.log",
    params:
        **plan.step("join"),
    resources:
        **plan.needs("light"),
    priority: 1
    shell:
        STEP


rule aoa_questions:
    """Build the questions of one word type."""
    input:
        tagged=splits(f"{CLOZE}/tagged"),
    output:
        built=splits(f"{TYPED}/questions", "txt"),
        record=f"{AOA}/jobs/{{dataset}}/{{word_type}}/questions.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/{{word_type}}/questions.log",
    wildcard_constraints:
        dataset=rf"(?!(?:{'|'.join(OFFICIAL)})/)\w+",
    params:
        **plan.step("aoa.questions", "aoa.questions", "aoa.shared_context", *SIZES),
    resources:
        **plan.needs("light"),
    priority: 1
    shell:
        STEP


rule aoa_official_questions:
    """Or take them from a published archive."""
    input:
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        built=splits(f"{TYPED}/questions", "txt"),
        record=f"{AOA}/jobs/{{dataset}}/{{word_type}}/questions.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/{{word_type}}/questions.log",
    wildcard_constraints:
        dataset="|".join(OFFICIAL),
    params:
        **plan.step("aoa.official_questions", *SIZES, reads=["{dataset}"]),
    resources:
        **plan.needs("light"),
    priority: 1
    shell:
        STEP


rule aoa_official_text:
    """Gather the sentences of an archive's training documents."""
    input:
        train=lambda w: expand(QUESTIONS, dataset=w.dataset, word_type=AO.types_of(w.dataset), split="train"),
    output:
        text=f"{CLOZE}/training_text.jsonl",
        record=f"{AOA}/jobs/{{dataset}}/text.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/text.log",
    params:
        **plan.step("aoa.official_text"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule aoa_language_models:
    """Cluster words into classes, and estimate the global and word-class models."""
    input:
        train=training_text,
    output:
        ngrams=NGRAMS,
        record=f"{AOA}/jobs/{{dataset}}/language_models.json",
    log:
        f"{plan.logs}/aoa/{{dataset}}/language_models.log",
    params:
        **plan.step("aoa.language_models", "aoa.language_models", "aoa.word_classes"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule aoa_local_costs:
    """Time the local models against lmplz's."""
    input:
        dev=QUESTIONS.format(dataset=AO.datasets[0], word_type=AO.types_of(AO.datasets[0])[0], split="dev"),
    output:
        record=f"{AOA}/jobs/local_costs.json",
    log:
        f"{plan.logs}/aoa/local_costs.log",
    params:
        **plan.step("aoa.local_costs", "aoa.language_models", "aoa.timed_documents", "data_seed"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


JOBS["aoa"] = [
    *(
        f"{AOA}/jobs/{dataset}/{step}.json"
        for dataset in AO.datasets
        for step in [
            *(["text"] if dataset in OFFICIAL else ["books", *expand("{shard}/tag", shard=SHARDS), "tagged"]),
            *(f"{word_type}/questions" for word_type in AO.types_of(dataset)),
            "language_models",
        ]
    ),
    rules.aoa_local_costs.output.record,
]
