"""Focus vectors in the report."""

from collections.abc import Sequence
from dataclasses import replace

from pellucid.experiments.focus.systems import Systems
from pellucid.focus.results import Attribution, Steering
from pellucid.pipeline.captions import listed
from pellucid.report.layout import Published, plain_figures, tabulate
from pellucid.report.papers.paper import Citation, Paper
from pellucid.report.results import Results
from pellucid.report.tables import Table


def _steering(results: Results, published: Sequence[Published]) -> Table:
    """A block for each data set."""
    tasks = [task for task in results.tasks("steering") if not task.subset]
    tables = [tabulate("focus.main", "", plain_figures(results, [task]), [task], published) for task in tasks]
    blocks = [replace(table.blocks[0], caption=task.data) for table, task in zip(tables, tasks, strict=True)]
    return replace(tables[0], title=tasks[0].title, blocks=blocks, terms=[task.data for task in tasks])


def _setup(results: Results) -> str:
    params, generators = results.setup.params, []
    for dataset in params.datasets:
        group, unit = (params.news, "texts") if params.is_news(dataset) else (params, "turns")
        size = f"at most {group.train_size:,} {unit} of " if group.train_size else ""
        backbones = listed([systems.backbone_title for systems in Systems(results.setup, dataset).on_every_backbone()])
        generators.append(f"{backbones} on {size}{results.setup.caption(dataset).title}")
    text = "The paper has Blenderbot-400M for dialogue and BART-base for news. "
    text += f"This run fine-tunes {', and '.join(generators)}."
    if any(map(params.backbones_on, params.datasets)):
        text += " Perplexity is counted in a model's own tokens, so compare it only between rows of one backbone."
    return text


PAPER = Paper(
    title="Focus vectors",
    citation=Citation(
        "Controlling the Focus of Pretrained Language Generation Models",
        ["Ji, Jiabao", "Kim, Yoon", "Glass, James", "He, Tianxing"],
        "Findings of the Association for Computational Linguistics: {ACL} 2022",
        2022,
        "2203.01146",
    ),
    about=(
        "A few trained vectors make a frozen generator follow the highlighted sentences of its source. They need no "
        "labels: their training highlights are found by leaving each sentence out, and seeing how far the target's "
        "probability falls. They are tested on the highlights that come with the data."
    ),
    setup=_setup,
    main_table=_steering,
    compared=lambda *_: "The paper's own figures could not be checked against a source, so none is quoted here.",
    experiments={
        "attribution": (
            "Each method picks one sentence of the source, and is right if that one is highlighted. A method is "
            "compared with leave-one-out on its own backbone, or on the main one if it needs no model."
        ),
        "steering": (
            "The vectors against each other system, on the same rows. Against the sibling's highlight, only the rows "
            "where the two highlights differ count."
        ),
        "dial": "What a stronger push gains in following the highlight, and what it costs. No claim rests on this.",
        "chat_attribution": (
            "The paper has no chat models. Each method ranks the sentences behind the model's own answer, which may be "
            "wrong, so the sentence that it used need not be one that the data set marks."
        ),
        "chat_following": "The model is asked to state one fact, and any one sentence is highlighted.",
        "chat_conflicts": "The answer's sentence has a copy with another number, and one of the two is highlighted.",
        "chat_answers": "Deleting the rest follows a highlight best. Steering can win only if the rest is needed.",
    },
    pictures={"dial": ("dial", "Adherence, fluency and repetition at each strength.")},
    result_type=Attribution | Steering,
    on_examples=(
        "The dialogue is a seeded draw from the sample, and any news article is a fixed one that is made up. "
        "A sentence's score is the fall in the target's log probability without it. Each source is then steered to "
        "each of its sentences in turn, which has no one true answer."
    ),
)
