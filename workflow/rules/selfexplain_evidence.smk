"""SelfExplain's explanations: the deletion head → the faithfulness audit, sufficiency and examples."""

from pellucid.pipeline.schema.selfexplain import FRESH_SYSTEMS, random_control

CLASSIFIER = f"{SELFEXPLAIN}/{{dataset}}/model/pellucid.json"


rule selfexplain_deletion_head:
    """Teach the first seed's classifier to predict the effect of deleting a phrase."""
    input:
        trained=f"{SELFEXPLAIN}/{{dataset}}/systems/selfexplain/0/model/pellucid.json",
        train=f"{SELFEXPLAIN}/{{dataset}}/parsed/train.jsonl",
        dev=f"{SELFEXPLAIN}/{{dataset}}/parsed/dev.jsonl",
    output:
        classifier=CLASSIFIER,
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/deletion_head.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/deletion_head.log",
    params:
        **plan.step(
            "selfexplain.deletion_head",
            *(f"selfexplain.deletion_head.{key}" for key, _ in SE.deletion_head),
            "seed",
            "devices",
            "data_seed",
        ),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    priority: 1
    shell:
        STEP


rule selfexplain_explain:
    """Explain the test set as users would see it."""
    input:
        classifier=CLASSIFIER,
        test=f"{SELFEXPLAIN}/{{dataset}}/parsed/test.jsonl",
    output:
        explanations=f"{SELFEXPLAIN}/{{dataset}}/explanations.jsonl",
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/explain.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/explain.log",
    params:
        **plan.step("selfexplain.explain"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule selfexplain_audit:
    """Test every ranking of phrases by real deletion."""
    input:
        classifier=CLASSIFIER,
        parsed=f"{SELFEXPLAIN}/{{dataset}}/parsed/{SE.audit.split}.jsonl",
        files=lambda wildcards: raw(wildcards.dataset),
    output:
        rankings=f"{SELFEXPLAIN}/{{dataset}}/rankings.jsonl",
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/audit.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/audit.log",
    params:
        **plan.step("selfexplain.audit", "selfexplain.audit", "resamples", "data_seed", reads=["{dataset}"]),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


rule selfexplain_audit_figure:
    """Draw the audit."""
    input:
        audits=expand(rules.selfexplain_audit.output.record, dataset=SE.audited),
    output:
        figure=f"{plan.reports}/selfexplain.audit.svg",
        record=f"{SELFEXPLAIN}/jobs/audit_figure.json",
    log:
        f"{plan.logs}/selfexplain/audit_figure.log",
    params:
        **plan.step("selfexplain.audit_figure", "preset"),
    resources:
        **plan.needs("light"),
    shell:
        STEP


rule selfexplain_evidence:
    """Cut every text down to each kind of evidence."""
    input:
        classifier=CLASSIFIER,
        parsed=splits(f"{SELFEXPLAIN}/{{dataset}}/parsed"),
    output:
        texts=[path for name in FRESH_SYSTEMS for path in splits(f"{SELFEXPLAIN}/{{dataset}}/systems/{name}/texts")],
        record=f"{SELFEXPLAIN}/jobs/{{dataset}}/evidence.json",
    log:
        f"{plan.logs}/selfexplain/{{dataset}}/evidence.log",
    params:
        **plan.step("selfexplain.evidence", "selfexplain.sufficiency.budget", "data_seed"),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    priority: 1
    shell:
        STEP


use rule selfexplain_plain as selfexplain_fresh with:
    input:
        texts=splits(f"{SELFEXPLAIN}/{SYSTEM}/texts"),
    wildcard_constraints:
        system="|".join(FRESH_SYSTEMS),
    params:
        **plan.step("selfexplain.plain", *PLAIN_KEYS, "selfexplain.sufficiency.training", varied=of_repeat),


use rule selfexplain_accuracy as selfexplain_fresh_accuracy with:
    input:
        test=f"{SELFEXPLAIN}/{{dataset}}/texts/test.jsonl",
        predictions=predictions("{system}"),
        rival_predictions=lambda wildcards: predictions(random_control(wildcards.system)),
    wildcard_constraints:
        system="|".join(FRESH_SYSTEMS),
    params:
        **plan.step("selfexplain.accuracy", "resamples", "data_seed", metric="accuracy_on_evidence", rival="random"),


rule selfexplain_examples:
    """Explain a few of the sample's reviews, for the report."""
    input:
        classifier=CLASSIFIER.format(dataset=SE.datasets[0]),
        files=raw("sample_reviews"),
        own=[f"{SELFEXPLAIN}/{dataset}/texts/test.jsonl" for dataset in SE.datasets[:1] if dataset in SE.own_data],
    output:
        examples=f"{plan.reports}/selfexplain.examples.jsonl",
        record=f"{SELFEXPLAIN}/jobs/examples.json",
    log:
        f"{plan.logs}/selfexplain/examples.log",
    params:
        **plan.step("selfexplain.examples", "selfexplain.audit.verify", "data_seed", reads=["sample_reviews"]),
    threads: plan.threads
    resources:
        **plan.needs("model"),
    shell:
        STEP


JOBS["selfexplain"] += [
    *expand(rules.selfexplain_deletion_head.output.record, dataset=SE.datasets),
    *expand(rules.selfexplain_explain.output.record, dataset=SE.datasets),
    rules.selfexplain_evidence.output.record.format(dataset=SE.datasets[0]),
    *(record for system in FRESH_SYSTEMS for record in system_jobs(SE.datasets[0], system)),
    *rules.selfexplain_audit_figure.input,
]
FIGURES.append(rules.selfexplain_audit_figure.output.figure)


rule selfexplain:
    """Reproduce SelfExplain."""
    input:
        rules.corpora.input,
        finished("selfexplain"),
        expand(CLASSIFIER, dataset=SE.datasets),
        rules.selfexplain_audit_figure.output,
        rules.selfexplain_examples.output,
