"""Attention-over-Attention: questions → reader → N-best → three n-gram models → MIRA → accuracy."""

AOA = f"{plan.results}/aoa"


rule aoa_books:
    """Read and tokenise the books."""
    input:
        files=raw(plan.params.aoa.books),
    output:
        tokenised=splits(f"{AOA}/books"),
        record=f"{AOA}/jobs/books.json",
    log:
        f"{plan.logs}/aoa/books.log",
    params:
        **plan.step("aoa.books", "aoa.books", reads=[plan.params.aoa.books]),
    priority: 1
    shell:
        STEP


rule aoa_tag:
    """Tag the books' words. The second-longest chain starts early."""
    input:
        tokenised=splits(f"{AOA}/books"),
    output:
        tagged=splits(f"{AOA}/tagged"),
        record=f"{AOA}/jobs/tag.json",
    log:
        f"{plan.logs}/aoa/tag.log",
    params:
        **plan.step("aoa.tag", "parser"),
    threads: plan.threads
    priority: 1
    shell:
        STEP


rule aoa_questions:
    """Build the questions of one word type."""
    input:
        tagged=splits(f"{AOA}/tagged"),
    output:
        built=splits(f"{AOA}/{{word_type}}/questions", "txt"),
        record=f"{AOA}/jobs/{{word_type}}/questions.json",
    log:
        f"{plan.logs}/aoa/{{word_type}}/questions.log",
    params:
        **plan.step(
            "aoa.questions",
            "aoa.questions",
            "aoa.train_size",
            "aoa.dev_size",
            "aoa.test_size",
            "data_seed",
        ),
    priority: 1
    shell:
        STEP


rule aoa_language_models:
    """Cluster words into classes, and estimate the global and word-class models."""
    input:
        train=f"{AOA}/books/train.jsonl",
    output:
        ngrams=f"{AOA}/language_models/pellucid.json",
        record=f"{AOA}/jobs/language_models.json",
    log:
        f"{plan.logs}/aoa/language_models.log",
    params:
        **plan.step("aoa.language_models", "aoa.language_models", "aoa.word_classes"),
    shell:
        STEP


rule aoa_baselines:
    """Score the most frequent candidate, and the global model alone."""
    input:
        test=f"{AOA}/{{word_type}}/questions/test.txt",
        ngrams=f"{AOA}/language_models/pellucid.json",
    output:
        record=f"{AOA}/jobs/{{word_type}}/baselines.json",
    log:
        f"{plan.logs}/aoa/{{word_type}}/baselines.log",
    params:
        **plan.step("aoa.baselines", "aoa.books", "resamples", "data_seed"),
    shell:
        STEP


rule aoa_train:
    """Train the reader."""
    input:
        train=f"{AOA}/{{word_type}}/questions/train.txt",
        dev=f"{AOA}/{{word_type}}/questions/dev.txt",
    output:
        reader=f"{AOA}/{{word_type}}/reader/pellucid.json",
        record=f"{AOA}/jobs/{{word_type}}/train.json",
    log:
        f"{plan.logs}/aoa/{{word_type}}/train.log",
    params:
        **plan.step("aoa.train", "aoa.model", "aoa.training", "seed"),
    threads: plan.threads
    priority: 1
    shell:
        STEP


rule aoa_n_best:
    """List the reader's best candidates, each scored by the global, local and word-class models."""
    input:
        reader=f"{AOA}/{{word_type}}/reader/pellucid.json",
        ngrams=f"{AOA}/language_models/pellucid.json",
        dev=f"{AOA}/{{word_type}}/questions/dev.txt",
        test=f"{AOA}/{{word_type}}/questions/test.txt",
    output:
        dev_lists=f"{AOA}/{{word_type}}/n_best/dev.jsonl",
        test_lists=f"{AOA}/{{word_type}}/n_best/test.jsonl",
        record=f"{AOA}/jobs/{{word_type}}/n_best.json",
    log:
        f"{plan.logs}/aoa/{{word_type}}/n_best.log",
    params:
        **plan.step("aoa.n_best", "aoa.n_best"),
    threads: plan.threads
    shell:
        STEP


rule aoa_tune:
    """Tune the features' weights on dev, by MIRA."""
    input:
        dev_lists=f"{AOA}/{{word_type}}/n_best/dev.jsonl",
    output:
        weights=f"{AOA}/{{word_type}}/weights.json",
        record=f"{AOA}/jobs/{{word_type}}/tune.json",
    log:
        f"{plan.logs}/aoa/{{word_type}}/tune.log",
    params:
        **plan.step("aoa.tune", "aoa.mira", "seed"),
    shell:
        STEP


rule aoa_evaluate:
    """Re-rank the test lists."""
    input:
        test_lists=f"{AOA}/{{word_type}}/n_best/test.jsonl",
        weights=f"{AOA}/{{word_type}}/weights.json",
    output:
        predictions=f"{AOA}/{{word_type}}/answers.json",
        record=f"{AOA}/jobs/{{word_type}}/evaluate.json",
    log:
        f"{plan.logs}/aoa/{{word_type}}/evaluate.log",
    params:
        **plan.step("aoa.evaluate", "aoa.books", "resamples", "data_seed"),
    shell:
        STEP


rule aoa_assemble:
    """Save the whole system as one model."""
    input:
        reader=f"{AOA}/{{word_type}}/reader/pellucid.json",
        ngrams=f"{AOA}/language_models/pellucid.json",
        weights=f"{AOA}/{{word_type}}/weights.json",
    output:
        system=f"{AOA}/{{word_type}}/model/pellucid.json",
        record=f"{AOA}/jobs/{{word_type}}/assemble.json",
    log:
        f"{plan.logs}/aoa/{{word_type}}/assemble.log",
    params:
        **plan.step("aoa.assemble", "aoa.books", "aoa.n_best"),
    shell:
        STEP


rule aoa_examples:
    """Answer a few questions on the sample's test story, for the report."""
    input:
        system=f"{AOA}/{plan.params.aoa.word_types[0]}/model/pellucid.json",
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
            word_type=plan.params.aoa.word_types[0],
        ),
    threads: plan.threads
    shell:
        STEP


JOBS["aoa"] = [
    *expand(f"{AOA}/jobs/{{step}}.json", step=["books", "tag", "language_models"]),
    *expand(
        f"{AOA}/jobs/{{word_type}}/{{step}}.json",
        word_type=plan.params.aoa.word_types,
        step=["questions", "baselines", "train", "n_best", "tune", "evaluate", "assemble"],
    ),
]


rule aoa:
    """Reproduce the Attention-over-Attention reader."""
    input:
        rules.corpora.input,
        finished("aoa"),
        expand(rules.aoa_assemble.output.system, word_type=plan.params.aoa.word_types),
        rules.aoa_examples.output,
