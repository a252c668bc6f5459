"""Attention-over-Attention: questions → readers and n-gram models → each one's scores → MIRA on the N best."""

from dataclasses import asdict

from pellucid.experiments.aoa import systems as aoa_systems
from pellucid.experiments.aoa.datasets import OFFICIAL
from pellucid.experiments.aoa.systems import AVERAGED, READER, ensemble_seeds

AO = plan.setups["aoa"]
CLOZE = f"{AO.folder}/{{dataset}}"
TYPED = f"{CLOZE}/{{word_type}}"
QUESTIONS = f"{TYPED}/questions/{{split}}.txt"
NGRAMS = f"{CLOZE}/language_models/pellucid.json"
SIZES = ["train_size", "dev_size", "test_size", "data_seed"]
FIRST_CLOZE = aoa_systems.all_systems(AO)[0]


wildcard_constraints:
    word_type=r"\w+",
    reader=f"{READER}|{AVERAGED}",


def cloze(wildcards):
    return aoa_systems.Systems(AO, wildcards.dataset, wildcards.word_type)


def taught_questions(dataset, taught, split):
    types = AO.params.types_of(dataset) if taught == "all_types" else taught
    return expand(QUESTIONS, dataset=dataset, word_type=types, split=split)


def reader_scores(w, split):
    """Of each of the ensemble's readers in turn."""
    members = ensemble_seeds(AO, int(w.seed))
    return [path for member in members for path in cloze(w).score_files(f"{READER}/seed_{member}", split)]


def feature_scores(w, split):
    sources = ["ngrams", "pretrained"] if cloze(w).has_pretrained else ["ngrams"]
    return [path for source in sources for path in cloze(w).score_files(source, split)]


def model_for_own_system(w):
    return [f"{cloze(w).folder}/model/pellucid.json"] if AO.params.own_systems[w.system].with_model else []


def combinations(wildcards):
    return {name: asdict(combination) for name, combination in cloze(wildcards).combinations().items()}


def check_kenlm():
    """Before any job, since set-up may have built KenLM for too low an order."""
    if any(job.name == "aoa_language_models" for job in workflow.dag.needrun_jobs()):
        from pellucid.aoa.ngrams.kenlm_models import check_order

        check_order(AO.params.language_models.order)


rule aoa_books:
    """Read and tokenise the books."""
    input:
        files=lambda w: raw(w.dataset),
    output:
        tokenised=splits(f"{CLOZE}/books"),
    params:
        step=plan.step(
            lambda w: AO.reader(w.dataset, "aoa.own_books"),
            lambda w: AO.settings("data_seed") if w.dataset in AO.params.own_data else {},
            reads="{dataset}",
        ),
    priority: 1
    shell:
        STEP


rule aoa_tag:
    """Tag one shard of the books. A long chain starts early."""
    input:
        tokenised=splits(f"{CLOZE}/books"),
    output:
        tagged=splits(f"{CLOZE}/tagged_shards/{{shard}}"),
    params:
        step=plan.step("aoa.tag", AO.settings("parser", "shards"), kind="model"),
    priority: 1
    shell:
        STEP


rule aoa_tagged:
    """Join the shards."""
    input:
        parts=expand(rules.aoa_tag.output.tagged, shard=SHARDS, allow_missing=True),
    output:
        whole=splits(f"{CLOZE}/tagged"),
    params:
        step=plan.step("join"),
    priority: 1
    shell:
        STEP


rule aoa_questions:
    """Build the questions of one word type."""
    input:
        tagged=splits(f"{CLOZE}/tagged"),
    output:
        built=splits(f"{TYPED}/questions", "txt"),
    wildcard_constraints:
        dataset=rf"(?!(?:{'|'.join(OFFICIAL)})/)\w+",
    params:
        step=plan.step("aoa.questions", AO.settings("questions", "shared_context", *SIZES)),
    priority: 1
    shell:
        STEP


rule aoa_official_questions:
    """Or take them from a published archive."""
    input:
        files=lambda w: raw(w.dataset),
    output:
        built=splits(f"{TYPED}/questions", "txt"),
    wildcard_constraints:
        dataset="|".join(OFFICIAL),
    params:
        step=plan.step(lambda w: OFFICIAL[w.dataset].step, AO.settings(*SIZES), reads="{dataset}"),
    priority: 1
    shell:
        STEP


rule aoa_official_text:
    """Gather the sentences of an archive's training documents."""
    input:
        train=lambda w: taught_questions(w.dataset, "all_types", "train"),
    output:
        text=f"{CLOZE}/training_text.jsonl",
    params:
        step=plan.step("aoa.official_text"),
    shell:
        STEP


rule aoa_language_models:
    """Cluster words into classes, and estimate the global and word-class models."""
    input:
        train=lambda w: f"{AO.folder}/{w.dataset}/{'training_text' if w.dataset in OFFICIAL else 'books/train'}.jsonl",
    output:
        ngrams=NGRAMS,
    params:
        step=plan.step("aoa.language_models", AO.settings("language_models", "word_classes")),
    shell:
        STEP


rule aoa_train:
    """Train a reader, or the one without β, on the questions of one word type or of all."""
    input:
        train=lambda w: taught_questions(w.dataset, w.taught, "train"),
        dev=lambda w: taught_questions(w.dataset, w.taught, "dev"),
    output:
        trained=f"{CLOZE}/readers/{{taught}}/{{reader}}/seed_{{seed}}/pellucid.json",
    params:
        step=plan.step("aoa.train", lambda w: aoa_systems.reader_settings(AO, w.reader), kind="training"),
    priority: 1
    shell:
        STEP


rule aoa_read:
    """Score one shard's candidates with one reader."""
    input:
        trained=lambda w: cloze(w).reader_file(w.reader, w.seed),
        questions=QUESTIONS,
    output:
        scores=f"{TYPED}/scores/{{reader}}/seed_{{seed}}/{{split}}.{{shard}}.jsonl",
    params:
        step=plan.step("aoa.read", AO.settings("shards"), kind="model"),
    shell:
        STEP


rule aoa_ngram_scores:
    """Score one shard's candidates with the global, local and word-class models."""
    input:
        ngrams=NGRAMS,
        questions=QUESTIONS,
    output:
        scores=f"{TYPED}/scores/ngrams/{{split}}.{{shard}}.jsonl",
    params:
        step=plan.step("aoa.ngram_scores", AO.settings("shards")),
    shell:
        STEP


rule aoa_pretrained_scores:
    """Score one shard's candidates with a masked language model."""
    input:
        questions=QUESTIONS,
    output:
        scores=f"{TYPED}/scores/pretrained/{{split}}.{{shard}}.jsonl",
    params:
        step=plan.step("aoa.pretrained_scores", AO.settings("pretrained", "shards"), kind="model"),
    shell:
        STEP


rule aoa_baselines:
    """Answer with the systems that need no reader."""
    input:
        questions=QUESTIONS,
        features=lambda w: feature_scores(w, w.split),
        dev=f"{TYPED}/questions/dev.txt",
        dev_features=lambda w: feature_scores(w, "dev"),
    output:
        predictions=f"{TYPED}/baselines.{{split}}.jsonl",
    params:
        step=plan.step("aoa.baselines"),
    shell:
        STEP


rule aoa_tune:
    """Tune the features' weights on dev."""
    input:
        dev=f"{TYPED}/questions/dev.txt",
        readers=lambda w: reader_scores(w, "dev"),
        features=lambda w: feature_scores(w, "dev"),
    output:
        tuned=f"{TYPED}/seed_{{seed}}/weights.json",
        predictions=f"{TYPED}/seed_{{seed}}/weights.jsonl",
    params:
        step=plan.step("aoa.tune", AO.settings("n_best", "mira"), combinations=combinations),
    shell:
        STEP


rule aoa_evaluate:
    """Answer with every system that rests on one seed's readers."""
    input:
        questions=QUESTIONS,
        readers=lambda w: reader_scores(w, w.split),
        averaged=lambda w: cloze(w).score_files(f"{AVERAGED}/seed_{w.seed}", w.split),
        features=lambda w: feature_scores(w, w.split),
        tuned=rules.aoa_tune.output.tuned,
    output:
        predictions=f"{TYPED}/seed_{{seed}}/predictions.{{split}}.jsonl",
    params:
        step=plan.step("aoa.evaluate", AO.settings("n_best"), combinations=combinations),
    shell:
        STEP


rule aoa_assemble:
    """Save the first seed's ensemble and its re-ranker as one model, where people load it."""
    input:
        readers=lambda w: [cloze(w).reader_file(READER, member) for member in ensemble_seeds(AO, AO.shared.seed)],
        ngrams=NGRAMS,
        tuned=f"{TYPED}/seed_{AO.shared.seed}/weights.json",
    output:
        system=f"{TYPED}/model/pellucid.json",
    params:
        step=plan.step("aoa.assemble", AO.settings("n_best", "pretrained")),
    shell:
        STEP


rule aoa_own_scorer:
    """Answer with one of the user's functions."""
    input:
        saved=model_for_own_system,
        questions=QUESTIONS,
    output:
        predictions=f"{TYPED}/own_systems/{{system}}/predictions.{{split}}.jsonl",
    params:
        step=plan.step(
            "aoa.own_scorer",
            lambda w: AO.params.own_systems[w.system].as_setting(AO.paper) | AO.settings("data_seed"),
            kind="model",
        ),
    shell:
        STEP


rule aoa_local_costs:
    """Time the local models against lmplz's."""
    input:
        dev=f"{FIRST_CLOZE.folder}/questions/dev.txt",
    output:
        costs=f"{AO.folder}/local_costs.json",
    params:
        step=plan.step("aoa.local_costs", AO.settings("language_models", "timed_documents", "data_seed")),
    shell:
        STEP


rule aoa_examples:
    """Answer a few questions on the sample's test story, for the report."""
    input:
        system=f"{FIRST_CLOZE.folder}/model/pellucid.json",
        files=raw("sample_stories"),
    output:
        examples=f"{plan.reports}/aoa.examples.jsonl",
    params:
        step=plan.step(
            "aoa.examples",
            AO.settings("questions", "parser", "data_seed"),
            kind="model",
            reads="sample_stories",
            word_type=FIRST_CLOZE.word_type,
        ),
    shell:
        STEP


rule aoa:
    """Reproduce the Attention-over-Attention reader."""
    input:
        corpora_of("aoa"),
        finished("aoa"),
        rules.aoa_examples.output,
