"""The report."""


rule report_page:
    """Render one self-contained page."""
    input:
        tables=expand(f"{plan.reports}/{{paper}}.csv", paper=PAPERS),
        costs=expand(f"{plan.reports}/{{paper}}.run.json", paper=PAPERS),
        examples=expand(f"{plan.reports}/{{paper}}.examples.jsonl", paper=PAPERS),
        figures=[
            rules.selfexplain_audit_figure.output.figure,
            rules.rcmd_examples.output.figure,
            rules.rcmd_costs.output.figure,
            rules.focus_dial_figure.output.figure,
        ],
    output:
        page=f"{plan.reports}/index.html",
    params:
        step=plan.step(
            "pellucid.report.page",
            imports=[declaring_module(paper) for paper in PAPERS],
            setups=[plan.setups[paper].as_json() for paper in PAPERS],
        ),
    localrule: True
    shell:
        STEP
