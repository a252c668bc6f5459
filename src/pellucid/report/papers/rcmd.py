"""RCMD and CLRCMD in the report."""

from collections.abc import Sequence

from pellucid.experiments.rcmd.systems import WORD_OVERLAP, encoders
from pellucid.pipeline.captions import Caption, backbone_title, counted, listed
from pellucid.rcmd.results import Comparison
from pellucid.report.layout import Published, plain_figures, tabulate
from pellucid.report.papers.paper import Citation, Paper
from pellucid.report.results import Results
from pellucid.report.tables import Table

SETS = ("sts12", "sts13", "sts14", "sts15", "sts16", "stsb", "sick_r")
SIMCSE = (75.30, 84.67, 80.19, 85.40, 80.82, 84.26, 80.39, 81.57)
CLRCMD = (75.23, 85.06, 80.99, 86.26, 81.50, 85.21, 80.49, 82.11)
MINILM = (72.37, 80.60, 75.59, 85.39, 78.99, 82.03)
"""The published figures on those sets in turn, and then their mean."""


def _published(results: Results) -> list[Published]:
    """A mean is quoted only beside the mean of the same seven sets."""
    columns = [*SETS, "mean"] if set(results.setup.params.datasets) == set(SETS) else SETS

    def row(system: str, title: str, about: str, values: Sequence[float]) -> Published:
        by_column = {(column, "spearman"): value for column, value in zip(columns, values, strict=False)}
        return Published(system, Caption(title, about), by_column, digits=2)

    # They stand under our own rows of the same backbone, if there are any.
    ours = next(
        (each for each in encoders(results.setup) if each.backbone_title == "BERT-base"), encoders(results.setup)[0]
    )
    source = "From its authors' README."
    rows = [
        row(ours.row("simcse_avg"), "SimCSE (BERT-base)", f"{source} It pools [CLS], and ours the mean.", SIMCSE),
        row(ours.row("clrcmd"), "CLRCMD (BERT-base)", source, CLRCMD),
    ]
    if results.setup.params.backbone.partition("@")[0] == "sentence-transformers/all-MiniLM-L6-v2":
        rows.append(row("mean_pooling", "MiniLM, in MTEB", "The same model, from that benchmark's results.", MINILM))
    return rows


def _similarities(results: Results, published: Sequence[Published]) -> Table:
    def place(dataset: str) -> int:
        return SETS.index(dataset) if dataset in SETS else len(SETS)

    whole = (task for task in results.tasks("similarity") if not (task.dev or task.subset))
    tasks = sorted(whole, key=lambda task: place(task.dataset))
    systems = [
        encoder.under(plan).name for encoder in encoders(results.setup) for plan in encoder.plans(every_plan=False)
    ]
    return tabulate(
        "rcmd.main", "Similarity", plain_figures(results, tasks, [WORD_OVERLAP.name, *systems]), tasks, published
    )


def _is_bert(backbone: str) -> bool:
    return backbone_title(backbone) == "BERT-base"


def _compared(results: Results, quoted: bool) -> str:
    unchecked = "The paper's figures for alignment could not be checked against a source."
    if not quoted:
        return f"The published figures for similarity are on other data, so none is quoted here. {unchecked}"
    params, text = results.setup.params, "The published rows are on the same test pairs."
    as_published = [group for group in [params, *params.other_backbones.values()] if _is_bert(group.backbone)]
    differences = [] if as_published else ["with another backbone"]
    if params.triplets != "nli_full" or all(group.train_size for group in as_published or [params]):
        differences.insert(0, "on other triplets" if params.triplets in params.own_data else "on more triplets")
    if differences:
        text += f" The authors trained {listed(differences)}, so compare the gap between CLRCMD and SimCSE, and not "
        text += "their levels."
    if any(row.system == "mean_pooling" for row in _published(results)):
        text += " MTEB's row should equal ours, and checks the data and the scoring."
    return f"{text} {unchecked}"


def _setup(results: Results) -> str:
    params = results.setup.params
    backbones = listed([encoder.backbone_title for encoder in encoders(results.setup) if encoder.kind == "clrcmd"])
    epochs = {group.training.epochs for group in [params, *params.other_backbones.values()]}
    length = listed([counted(count, "epoch") for count in sorted(epochs)])
    return f"The paper trains BERT-base for 3 epochs. This run trains {backbones} for {length}."


PAPER = Paper(
    title="RCMD and CLRCMD",
    citation=Citation(
        "Toward Interpretable Semantic Textual Similarity via Optimal Transport-based Contrastive Sentence Learning",
        ["Lee, Seonghyeon", "Lee, Dongha", "Jang, Seongbo", "Yu, Hwanjo"],
        "Proceedings of the 60th Annual Meeting of the Association for Computational Linguistics",
        2022,
        "2202.13196",
    ),
    about=(
        "RCMD scores two sentences by moving each token to its nearest token of the other, so the score is a sum of "
        "word links. CLRCMD is an encoder that is trained for that score. Its rival, SimCSE-avg, is trained alike for "
        "the cosine of the mean vectors. “Untrained” means the backbone as it was downloaded."
    ),
    setup=_setup,
    main_table=_similarities,
    published=_published,
    compared=_compared,
    experiments={
        "similarity": "Other transport plans, paired differences and the dev pairs. A rival has its row's backbone.",
        "alignment": (
            "Each system links the chunks of two sentences. The paper's rule links those that are each other's best. "
            "The aligner's settings were chosen on dev. A rival has its row's backbone."
        ),
        "memory": "Only each token's nearest partner carries a gradient, so training need not keep the other pairs.",
    },
    pictures={
        "memory": ("costs", "Memory and time by batch size, and inference time by sentence length."),
        "examples": ("heat_maps", "Each token pair's part of the score, for two of the pairs above."),
    },
    result_type=Comparison,
    on_examples=(
        "A seeded draw from the sample's pairs. Each card's rows add up to its similarity. RCMD moves every token "
        "somewhere. It is Pellucid's aligner that finds some words no partner, and those are orange and underlined."
    ),
)
