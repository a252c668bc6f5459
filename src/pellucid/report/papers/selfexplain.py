"""SelfExplain in the report."""

from collections.abc import Sequence
from dataclasses import replace

from pellucid.experiments.selfexplain.metrics import ACCURACY
from pellucid.pipeline.captions import Caption, backbone_title, counted, listed
from pellucid.pipeline.statistics import DIFFERENCE
from pellucid.report.layout import Published, plain_figures, tabulate
from pellucid.report.papers.paper import Citation, Paper
from pellucid.report.results import Results
from pellucid.report.tables import Block, Table
from pellucid.selfexplain.results import Classification

LEAD = "accuracy_minus_plain"


def _accuracies(results: Results, published: Sequence[Published]) -> Table:
    """The last rows, one for each backbone, are those that the claim of no cost rests on."""
    tasks = [task for task in results.tasks("accuracy") if len(task.mean_of) != 1]
    table = tabulate("selfexplain.main", "Classification", plain_figures(results, tasks), tasks, published)
    backbones = {claim.system: claim.backbone for claim in results.experiment.claims if ACCURACY in claim.metrics}
    paired = [
        (cell, score)
        for task in tasks
        for cell, score in results.figures(task)
        if score.system in backbones and score.metric == LEAD
    ]
    systems = dict.fromkeys(score.system for _, score in paired)
    leads = []
    for system, row in zip(systems, tabulate("", "", paired, tasks).blocks[0].rows, strict=True):
        title = "SelfExplain minus plain encoder" + (f" ({backbones[system]})" if backbones[system] else "")
        leads.append(replace(row, caption=Caption(title, DIFFERENCE.definition)))
    return replace(table, blocks=[Block([*table.blocks[0].rows, *leads])])


def _setup(results: Results) -> str:
    params = results.setup.params
    texts = f"{params.train_size:,} texts of each set" if params.train_size else "each whole set"
    text = (
        f"The paper has RoBERTa-base and XLNet-base. This run trains {backbone_title(params.backbone)} for "
        f"{counted(params.training.epochs, 'epoch')} on {texts}."
    )
    if others := [backbone_title(other.backbone) for other in params.other_backbones.values()]:
        text += f" The classifiers' accuracies are also measured with {listed(others)}."
    if results.record.params is None:
        text += " It is older than the margin that “no cost” is judged by, and has no mean for the plain encoder."
    return text


PAPER = Paper(
    title="SelfExplain",
    citation=Citation(
        "{SELFEXPLAIN}: A Self-Explaining Architecture for Neural Text Classifiers",
        ["Rajagopal, Dheeraj", "Balachandran, Vidhisha", "Hovy, Eduard", "Tsvetkov, Yulia"],
        "Proceedings of the 2021 Conference on Empirical Methods in Natural Language Processing",
        2021,
        "2103.12279",
    ),
    about=(
        "A classifier with two layers that explain it. The local layer (LIL) scores the text's phrases, and the global "
        "layer (GIL) retrieves similar phrases from the training set, called concepts. The authors' code flips the "
        "sign of LIL's scores. The claims are judged on the paper's formula, and the tables have both."
    ),
    setup=_setup,
    main_table=_accuracies,
    compared=lambda *_: "The paper's own figures could not be checked against a source, so none is quoted here.",
    experiments={
        "accuracy": "Each classifier against the plain encoder, on the same texts.",
        "audit": "Each method ranks the same classifier's phrases. The best are then really deleted, or kept alone.",
        "sufficiency": (
            "A new classifier is trained and tested on one kind of evidence alone, beside one that sees as many random "
            "words. The evidence was chosen for the predicted label, and can pass that label on."
        ),
        "concepts": "Whether the retrieved concepts vary with the text, and agree with its label.",
    },
    pictures={
        "audit": ("audit", "Each ranking's comprehensiveness, sufficiency, correlation with deletion, and cost.")
    },
    result_type=Classification,
    on_examples=(
        "A seeded draw from the sample's reviews, or from your own texts if their data set is the first. "
        "The phrases are ranked by predicted deletion, Pellucid's addition. A score is the fall in the label's log "
        "odds without that phrase, so a negative one is evidence against it. Concepts are similar evidence and not a "
        "cause of the label. Unless the data set is your own, they come from the sample's training reviews here."
    ),
)
