"""From a paper's predictions to its table, its items, DVC's metrics and MLflow's runs."""

from pellucid.pipeline import estimate_files
from pellucid.pipeline.items import name_items_files
from pellucid.pipeline.schema import declaring_module


def finished(paper):
    """What a paper's target asks for. A clone has the table, and the rest makes it compute the results too."""
    made = [getattr(rules, f"{paper}_{name}").output for name in ("tables", "track")]
    return [*plan.experiments[paper].files(), *made]


for paper, experiment in plan.experiments.items():

    rule:
        """Score every declared system."""
        name:
            f"{paper}_tables"
        input:
            needed=experiment.files(),
        output:
            table=f"{plan.reports}/{paper}.csv",
            metrics=f"{plan.reports}/{paper}.metrics.json",
            curves=f"{plan.reports}/{paper}.curves.csv",
            costs=f"{plan.reports}/{paper}.run.json",
            runs=f"{plan.results}/{paper}/runs.jsonl",
            estimates=f"{plan.results}/{paper}/{estimate_files.NAME}",
            items_files=list(name_items_files(experiment.tasks, f"{plan.results}/{paper}").values()),
        params:
            step=plan.step("tables", imports=[declaring_module(paper)], setup=plan.setups[paper].as_json()),
        shell:
            STEP

    rule:
        """Log the runs to MLflow."""
        name:
            f"{paper}_track"
        input:
            runs=f"{plan.results}/{paper}/runs.jsonl",
        output:
            tracked=f"{plan.results}/{paper}/tracked.json",
        params:
            step=plan.step("track"),
        localrule: True
        shell:
            STEP
