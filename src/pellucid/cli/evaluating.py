"""`pellucid evaluate`: a classifier's scores and mistakes on a labelled file."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from pellucid.cli.options import Column, Encoding, Precision, Prompt, Sheet, SkipBadRows, model_option, named
from pellucid.cli.running import prepare
from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.corpora.user_files.rows import good_rows, read_rows
from pellucid.errors import InputError
from pellucid.files import atomic
from pellucid.text.escaping import json_line

if TYPE_CHECKING:
    from pellucid.selfexplain.evaluation import Evaluation

logger = logging.getLogger(__name__)

MOST_PRINTED = 10


def evaluate(
    model: Annotated[str, model_option("A saved classifier, or any Hugging Face one that chooses one label.")],
    input: Annotated[
        Path, Option("--input", metavar="FILE", help="A table with the columns text and label. - is standard input.")
    ],
    accuracy: Annotated[
        float, Option(min=1, max=100, metavar="PERCENT", help="The accuracy to reach by abstaining.")
    ] = 95,
    explain: Annotated[
        int, Option(min=0, metavar="N", help="How many of the page's mistakes get their evidence, surest first.")
    ] = 200,
    prompt: Prompt = None,
    precision: Precision = "exact",
    text_column: Column = None,
    text_pair_column: Column = None,
    label_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    json: Annotated[bool, Option("--json", help="Print one JSON object, with every prediction.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write the scores and mistakes as one page.")] = None,
) -> None:
    """Score a classifier on labelled texts, and show its mistakes.

    \b
    Examples:
      pellucid evaluate --model model --input labelled.csv --html mistakes.html
      pellucid evaluate --model model --input labelled.csv --accuracy 99
    """
    names = named(text=text_column, text_pair=text_pair_column, label=label_column)
    columns = Columns(["text", "label"], ["text_pair"], names)
    rows = read_rows(input, columns, sheet, encoding, skip_bad_rows)
    if any("text_pair" in row.cells for row in rows):
        rows = good_rows(
            rows, replace(columns, required=["text", "text_pair"], optional=["label"]).check, skip_bad_rows
        )
    prepare("evaluate", json, html, None, input)
    from pellucid import PostHocClassifier, SelfExplainClassifier, evaluate_classifier
    from pellucid.models.saving import is_saved

    if is_saved(Path(model)) and prompt:
        raise InputError("--prompt is for Hugging Face classifiers.")
    saved = is_saved(Path(model))
    classifier = (
        SelfExplainClassifier.load(model, precision=precision)
        if saved
        else PostHocClassifier.load(model, prompt=prompt, precision=precision)
    )
    texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]
    evaluation = evaluate_classifier(classifier, texts, labels, [row.cells.get("text_pair") for row in rows])
    for warning in evaluation.warnings:
        logger.warning("%s", warning)
    if json:
        print(json_line(vars(evaluation) | {"abstention": evaluation.abstention(accuracy)}), flush=True)
    else:
        _print(evaluation, accuracy)
    if html is not None:
        _write_page(html, evaluation, classifier, rows, accuracy, explain)
        logger.info("Wrote the scores and mistakes to %s.", html)


def advice(evaluation: "Evaluation", accuracy: float) -> str:
    found, texts = evaluation.abstention(accuracy), len(evaluation.predictions)
    if found is None:
        return f"No threshold reaches an accuracy of {accuracy:g}%: even its surest answers are wrong too often."
    if found.answered == texts:
        return f"It reaches an accuracy of {accuracy:g}% without abstaining."
    return (
        f"For an accuracy of {accuracy:g}%, abstain below a probability of {found.threshold:.4f}. It then answers "
        f"{found.answered:,} of the {texts:,} texts ({found.answered / texts:.0%}), and {found.accuracy:.1f}% of those "
        "rightly. The threshold was chosen on these texts, so new ones may fall short."
    )


def _print(evaluation: "Evaluation", accuracy: float) -> None:
    from pellucid.cli.tables import print_table

    (low, high), rows = evaluation.accuracy_interval, evaluation.predictions
    sureness = 100 * sum(row.probability for row in rows) / len(rows)
    print(
        f"Accuracy           {evaluation.accuracy:5.1f}  on {len(rows):,} texts (95% interval {low:.1f} to {high:.1f})"
    )
    print(f"Majority label     {evaluation.majority_accuracy:5.1f}  by always giving the commonest")
    print(f"Macro-F1           {evaluation.macro_f1:5.1f}  in which every label counts the same")
    print(f"Calibration error  {evaluation.calibration_error:5.1f}  points; on average it is {sureness:.1f}% sure\n")
    print(advice(evaluation, accuracy), end="\n\n")
    print_table(
        ["Labels, worst first", "texts", "precision", "recall", "F1"],
        (
            [
                score.label,
                score.texts,
                *("–" if n is None else f"{n:.1f}" for n in (score.precision, score.recall, score.f1)),
            ]
            for score in evaluation.labels[:MOST_PRINTED]
        ),
    )
    if confusions := evaluation.confusions[:MOST_PRINTED]:
        print_table(
            ["True label", "taken for", "texts"], ([c.label, c.predicted, c.texts] for c in confusions), names=2
        )


def _write_page(
    path: Path, evaluation: "Evaluation", classifier: Any, rows: Sequence[Row], accuracy: float, explained: int
) -> None:
    from pellucid.calls import call_many
    from pellucid.cli.writers import TEMPLATES
    from pellucid.display.evidence import templates

    wrong = [(row, found) for row, found in zip(rows, evaluation.predictions, strict=True) if not found.right]
    wrong.sort(key=lambda pair: -pair[1].probability)
    inputs = [{"text": found.text, "text_pair": found.text_pair or ""} for _, found in wrong[:explained]]
    page = (
        templates(TEMPLATES)
        .get_template("evaluation.html")
        .render(
            verb="evaluate",
            models=[evaluation.model + ", at fast precision" * (evaluation.precision == "fast")],
            evaluation=evaluation,
            wanted=accuracy,
            advice={wanted: advice(evaluation, wanted) for wanted in sorted({*range(50, 100), 99.5, 99.9, accuracy})},
            mistakes=wrong,
            evidence=call_many("classify", classifier, inputs),
        )
    )
    with atomic(path) as staged:
        staged.write_text(page, encoding="utf-8")
