"""Optional: retrain the chart parser, whose weights ship in the package."""

from pellucid.experiments.chart_parser.experiment import KEYS as CHART_KEYS

CP = plan.setups["chart_parser"]


rule chart_parser_train:
    """Train on MASC and GUM, and parse GUM's test documents."""
    input:
        files=raw("treebanks"),
    output:
        parser=f"{CP.folder}/model/pellucid.json",
        test=f"{CP.folder}/test.jsonl",
        phrases=f"{CP.folder}/phrases.jsonl",
        tags=f"{CP.folder}/tags.jsonl",
    params:
        step=plan.step("chart_parser.train", CP.settings(*CHART_KEYS, "seed"), kind="training", reads="treebanks"),
    shell:
        STEP


rule chart_parser:
    """Retrain the chart parser."""
    input:
        finished("chart_parser"),
