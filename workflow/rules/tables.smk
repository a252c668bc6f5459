"""From a paper's job records to its table, DVC's metrics and MLflow's runs."""


def finished(paper):
    """What a paper's target asks for. Naming the records makes a clone with tables but no results run them."""
    return [*JOBS[paper], *expand([*rules.tables.output, *rules.track.output], paper=paper)]


rule tables:
    """Write a paper's table, and beside it the curves, metrics and costs."""
    input:
        jobs=lambda wildcards: JOBS[wildcards.paper],
    output:
        table=f"{plan.reports}/{{paper}}.csv",
        metrics=f"{plan.reports}/{{paper}}.metrics.json",
        curves=f"{plan.reports}/{{paper}}.curves.csv",
        costs=f"{plan.reports}/{{paper}}.run.json",
        runs=f"{plan.results}/{{paper}}/runs.jsonl",
        record=f"{plan.results}/{{paper}}/jobs/tables.json",
    log:
        f"{plan.logs}/{{paper}}/tables.log",
    params:
        **plan.step("tables", "preset"),
    localrule: True
    shell:
        STEP


rule track:
    """Log a paper's runs to MLflow."""
    input:
        runs=rules.tables.output.runs,
    output:
        tracked=f"{plan.results}/{{paper}}/tracked.json",
    log:
        f"{plan.logs}/{{paper}}/track.log",
    params:
        **plan.step("track"),
    localrule: True
    shell:
        STEP
