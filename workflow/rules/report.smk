"""The report."""


rule report_page:
    """Render one self-contained page."""
    input:
        tables=expand(rules.tables.output.table, paper=PAPERS),
        costs=expand(rules.tables.output.costs, paper=PAPERS),
        examples=expand(f"{plan.reports}/{{paper}}.examples.jsonl", paper=PAPERS),
        figures=FIGURES,
    output:
        page=f"{plan.reports}/index.html",
        record=f"{plan.results}/report/jobs/report.json",
    log:
        f"{plan.logs}/report.log",
    params:
        **plan.step("report", "preset", papers=PAPERS),
    localrule: True
    shell:
        STEP
