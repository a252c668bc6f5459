"""Optional: retrain the chart parser, whose weights ship in the package."""

CHART_PARSER = f"{plan.results}/chart_parser"


rule chart_parser_train:
    """Train on MASC and GUM, and score on GUM's test documents."""
    input:
        files=raw("treebanks"),
    output:
        parser=f"{CHART_PARSER}/model/pellucid.json",
        record=f"{CHART_PARSER}/jobs/train.json",
    log:
        f"{plan.logs}/chart_parser/train.log",
    params:
        **plan.step(
            "chart_parser",
            "chart_parser.backbone",
            "chart_parser.model",
            "chart_parser.training",
            "seed",
            "devices",
            "data_seed",
            "resamples",
            reads=["treebanks"],
        ),
    threads: plan.threads
    resources:
        **plan.needs("training"),
    shell:
        STEP


JOBS["chart_parser"] = [rules.chart_parser_train.output.record]


rule chart_parser:
    """Retrain the chart parser."""
    input:
        finished("chart_parser"),
        rules.chart_parser_train.output.parser,
