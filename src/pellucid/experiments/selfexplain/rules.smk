"""SelfExplain: parse → concept store → train → deletion head → the audit and the sufficiency test."""

from pellucid.experiments.selfexplain.datasets import WITH_PHRASE_LABELS
from pellucid.experiments.selfexplain.systems import EVIDENCE, evidence_seed
from pellucid.experiments.selfexplain.systems import head_settings, plain_settings, store_settings, training_settings

SE = plan.setups["selfexplain"]
CLASSIFIED = f"{SE.folder}/{{dataset}}"
TRAINED = f"{CLASSIFIED}/systems/{{system}}/seed_{{seed}}"
EXPLAINER = f"{CLASSIFIED}/seed_{{seed}}"
FIRST_SET = SE.params.datasets[0]
WITH_LAYERS = "|".join(["selfexplain", *SE.params.ablations, *(f"{name}_selfexplain" for name in SE.params.other_backbones)])
PLAIN = "|".join(["plain", *(f"{name}_plain" for name in SE.params.other_backbones)])


rule selfexplain_data:
    """Read a data set into its three splits."""
    input:
        files=lambda w: raw(w.dataset),
    output:
        texts=splits(f"{CLASSIFIED}/texts"),
    params:
        step=plan.step(
            lambda w: SE.reader(w.dataset, "selfexplain.data.own"),
            SE.settings("train_size", "data_seed"),
            reads="{dataset}",
        ),
    priority: 1
    shell:
        STEP


rule selfexplain_baselines:
    """Label the test set by the majority label, and by a bag of words."""
    input:
        train=f"{CLASSIFIED}/texts/train.jsonl",
        test=f"{CLASSIFIED}/texts/test.jsonl",
    output:
        predictions=f"{CLASSIFIED}/baselines.jsonl",
    params:
        step=plan.step("selfexplain.baselines"),
    shell:
        STEP


rule selfexplain_plain:
    """Train the encoder alone, and label the test set."""
    input:
        texts=splits(f"{CLASSIFIED}/texts"),
    output:
        predictions=f"{CLASSIFIED}/systems/{{system}}/seed_{{seed}}/predictions.jsonl",
    wildcard_constraints:
        system=PLAIN,
    params:
        step=plan.step("selfexplain.plain", lambda w: plain_settings(SE, system=w.system), kind="training"),
    shell:
        STEP


rule selfexplain_parse:
    """Find the constituents of one shard of the texts."""
    input:
        texts=splits(f"{CLASSIFIED}/texts"),
    output:
        parsed=splits(f"{CLASSIFIED}/parsed_shards/{{shard}}"),
    params:
        step=plan.step("selfexplain.parse", SE.settings("parser", "shards"), kind="model"),
    priority: 1
    shell:
        STEP


rule selfexplain_parsed:
    """Join the shards."""
    input:
        parts=expand(rules.selfexplain_parse.output.parsed, shard=SHARDS, allow_missing=True),
    output:
        whole=splits(f"{CLASSIFIED}/parsed"),
    params:
        step=plan.step("join"),
    priority: 1
    shell:
        STEP


rule selfexplain_concepts:
    """Index the training set's phrases with the pretrained encoder."""
    input:
        train=f"{CLASSIFIED}/parsed/train.jsonl",
    output:
        store=f"{CLASSIFIED}/systems/{{system}}/concepts/pellucid.json",
    params:
        step=plan.step("selfexplain.concepts", lambda w: store_settings(SE, w.system), kind="model"),
    priority: 1
    shell:
        STEP


rule selfexplain_train:
    """Train with the local and global layers, refreshing the store."""
    input:
        train=f"{CLASSIFIED}/parsed/train.jsonl",
        dev=f"{CLASSIFIED}/parsed/dev.jsonl",
        store=lambda w: f"{SE.folder}/{w.dataset}/systems/{SE.params.store_owner(w.system)}/concepts/pellucid.json",
    output:
        classifier=f"{TRAINED}/model/pellucid.json",
    params:
        step=plan.step(
            "selfexplain.train", lambda w: training_settings(SE, w.system), kind="training"
        ),
    priority: 1
    shell:
        STEP


rule selfexplain_evaluate:
    """Label the test set, and retrieve its concepts."""
    input:
        classifier=rules.selfexplain_train.output.classifier,
        test=f"{CLASSIFIED}/parsed/test.jsonl",
    output:
        predictions=f"{TRAINED}/predictions.jsonl",
    wildcard_constraints:
        system=WITH_LAYERS,
    params:
        step=plan.step("selfexplain.evaluate", kind="model"),
    shell:
        STEP


rule selfexplain_deletion_head:
    """Teach the classifier to predict the effect of deleting a phrase."""
    input:
        trained=f"{CLASSIFIED}/systems/selfexplain/seed_{{seed}}/model/pellucid.json",
        train=f"{CLASSIFIED}/parsed/train.jsonl",
        dev=f"{CLASSIFIED}/parsed/dev.jsonl",
    output:
        classifier=f"{EXPLAINER}/model/pellucid.json",
    params:
        step=plan.step("selfexplain.deletion_head", head_settings(SE), kind="training"),
    priority: 1
    shell:
        STEP


rule selfexplain_explain:
    """Save the first seed's classifier where people load it, and explain the test set as they would see it."""
    input:
        taught=f"{CLASSIFIED}/seed_{SE.shared.seed}/model/pellucid.json",
        test=f"{CLASSIFIED}/parsed/test.jsonl",
    output:
        classifier=f"{CLASSIFIED}/model/pellucid.json",
        explanations=f"{CLASSIFIED}/explanations.jsonl",
    params:
        step=plan.step("selfexplain.explain", kind="model"),
    shell:
        STEP


AUDITED = {
    "classifier": rules.selfexplain_deletion_head.output.classifier,
    "parsed": f"{CLASSIFIED}/parsed/{SE.params.audit.split}.jsonl",
    "treebank": lambda w: raw(w.dataset) if w.dataset in WITH_PHRASE_LABELS else [],
}


rule selfexplain_audit:
    """Test every built-in ranking of phrases by real deletion."""
    input:
        **AUDITED,
    output:
        predictions=f"{EXPLAINER}/audit.jsonl",
        rankings=f"{EXPLAINER}/rankings.jsonl",
    params:
        step=plan.step("selfexplain.audit", SE.settings("audit", "data_seed"), kind="model", reads="{dataset}"),
    shell:
        STEP


rule selfexplain_own_ranking:
    """Test one of the user's rankings in the same way."""
    input:
        **AUDITED,
        rankings=rules.selfexplain_audit.output.rankings,
    output:
        predictions=f"{CLASSIFIED}/own_systems/{{system}}/seed_{{seed}}/audit.jsonl",
    params:
        step=plan.step(
            "selfexplain.own_ranking",
            lambda w: SE.settings("audit", "data_seed") | SE.params.own_systems[w.system].as_setting(SE.paper),
            kind="model",
        ),
    shell:
        STEP


rule selfexplain_evidence:
    """Cut every text down to each kind of evidence."""
    input:
        classifier=rules.selfexplain_deletion_head.output.classifier,
        parsed=splits(f"{CLASSIFIED}/parsed"),
    output:
        texts=[path for kind in EVIDENCE for path in splits(f"{EXPLAINER}/evidence/{kind}")],
    params:
        step=plan.step(
            "selfexplain.evidence", SE.settings("sufficiency.budget", "data_seed"), kind="model", kinds=list(EVIDENCE)
        ),
    priority: 1
    shell:
        STEP


rule selfexplain_fresh:
    """Train a new encoder on one kind of evidence alone, and label the test set's."""
    input:
        texts=lambda w: splits(
            f"{SE.folder}/{w.dataset}/seed_{evidence_seed(SE, int(w.seed))}/evidence/{w.evidence}"
        ),
    output:
        predictions=f"{CLASSIFIED}/systems/fresh_{{evidence}}/seed_{{seed}}/predictions.jsonl",
    wildcard_constraints:
        evidence="|".join(EVIDENCE),
    params:
        step=plan.step(
            "selfexplain.plain", plain_settings(SE, "sufficiency.training"), kind="training"
        ),
    shell:
        STEP


rule selfexplain_audit_figure:
    """Draw the audit."""
    input:
        table=rules.selfexplain_tables.output.table,
    output:
        figure=f"{plan.reports}/selfexplain.audit.svg",
    params:
        step=plan.step("selfexplain.audit_figure", setup=SE.as_json()),
    shell:
        STEP


rule selfexplain_examples:
    """Explain a few of the sample's reviews, or of the user's own texts, for the report."""
    input:
        classifier=f"{SE.folder}/{FIRST_SET}/model/pellucid.json",
        files=raw("sample_reviews"),
        quotable=[f"{SE.folder}/{FIRST_SET}/texts/test.jsonl"] if FIRST_SET in SE.params.own_data else [],
    output:
        examples=f"{plan.reports}/selfexplain.examples.jsonl",
    params:
        step=plan.step(
            "selfexplain.examples", SE.settings("audit.verify", "data_seed"), kind="model", reads="sample_reviews"
        ),
    shell:
        STEP


rule selfexplain:
    """Reproduce SelfExplain."""
    input:
        corpora_of("selfexplain"),
        finished("selfexplain"),
        rules.selfexplain_audit_figure.output,
        rules.selfexplain_examples.output,
