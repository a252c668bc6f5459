"""The Attention-over-Attention reader in the report."""

from collections.abc import Sequence

from pellucid.aoa.results import Answer
from pellucid.pipeline.captions import Caption, counted
from pellucid.report.layout import Published, plain_figures, tabulate
from pellucid.report.papers.paper import Citation, Paper
from pellucid.report.results import Results
from pellucid.report.tables import Table

SYSTEMS = [
    *(
        "most_frequent_candidate",
        "global_ngram",
        "reader_without_beta",
        "reader",
        "reader_global",
        "reader_global_local",
    ),
    *("reranked", "ensemble", "ensemble_reranked", "pretrained_alone", "reranked_with_pretrained"),
]

PAPERS_OWN = Caption("{}, in the paper", "From its submission to ACL 2017.")
HILLS = Caption("{}, in Hill et al. 2016", "From the paper that made CBT. Their n-gram model is of order 5.")
COLUMNS = ("named_entities_dev", "named_entities", "common_nouns_dev", "common_nouns")
ON_CBT = {
    "most_frequent_candidate": (HILLS, (29.9, None, 27.3, None)),
    "global_ngram": (HILLS, (48.1, None, 57.7, None)),
    "reader": (PAPERS_OWN, (77.8, 72.0, 72.2, 69.4)),
    "reader_global": (PAPERS_OWN, (78.3, 72.6, 73.9, 71.2)),
    "reader_global_local": (PAPERS_OWN, (79.4, 73.8, 74.7, 71.7)),
    "reranked": (PAPERS_OWN, (79.6, 74.0, 75.7, 73.1)),
    "ensemble": (PAPERS_OWN, (78.9, 74.5, 74.7, 70.8)),
    "ensemble_reranked": (PAPERS_OWN, (80.3, 75.6, 77.0, 74.1)),
}
READER_ON_CNN = {("cnn/named_entities_dev", "accuracy"): 73.1, ("cnn/named_entities", "accuracy"): 74.4}
WEIGHTS = ("reader_weight", "global_weight", "word_class_weight", "local_weight", "eta")
WEIGHTS_ON_CBT = {"named_entities": (0.64, 0.16, 0.04, 0.16, 1.25), "common_nouns": (0.20, 0.10, 0.39, 0.31, 1.58)}
CBT = ("cbt", "cbt_rebuilt")


def _published(results: Results) -> list[Published]:
    if results.setup.params.model.query_weights == "average":  # That is not the paper's reader
        return []
    rows = []
    for system, (source, figures) in ON_CBT.items():
        values = {
            (f"{dataset}/{column}", "accuracy"): value
            for dataset in CBT
            for column, value in zip(COLUMNS, figures, strict=True)
            if value is not None
        }
        rows.append(Published(system, source, values | READER_ON_CNN if system == "reader" else values))
    weights = {
        (f"{dataset}/{word_type}_weights_dev", metric): value
        for dataset in CBT
        for word_type, figures in WEIGHTS_ON_CBT.items()
        for metric, value in zip(WEIGHTS, figures, strict=True)
    }
    return [*rows, Published("reranked", PAPERS_OWN, weights, digits=2)]


def _accuracies(results: Results, published: Sequence[Published]) -> Table:
    """As in the paper, named entities come first, and each dev column comes before its test column."""
    tasks = sorted(results.tasks("cloze"), key=lambda task: (task.dataset.removesuffix("_dev"), task.dev), reverse=True)
    return tabulate("aoa.main", "Filling the blank", plain_figures(results, tasks, SYSTEMS), tasks, published)


def _compared(results: Results, quoted: bool) -> str:
    tuned = "The re-rankers are tuned on dev, which flatters their dev columns."
    params = results.setup.params
    if not quoted:
        return f"The published figures are for other questions or another reader, so none is quoted here. {tuned}"
    if "cbt_rebuilt" in params.datasets:
        return (
            "The published rows are on the official CBT. Rebuilt questions follow its recipe but are not the same "
            f"ones, so compare the gaps between rows, and not their levels. {tuned}"
        )
    ours = "ours on a subset of them" if params.dev_size or params.test_size else "so are ours"
    levels = "Levels compare only at the paper's size."
    return f"The published rows are on the official questions, and {ours}. {levels} {tuned}"


def _setup(results: Results) -> str:
    model, epochs = results.setup.params.model, counted(results.setup.params.training.epochs, "epoch")
    return (
        f"The paper's reader has embeddings of 384 and states of 256. This run's has {model.embedding_size} and "
        f"{model.hidden_size}, and trains for {epochs}."
    )


PAPER = Paper(
    title="Attention-over-Attention reader",
    citation=Citation(
        "Attention-over-Attention Neural Networks for Reading Comprehension",
        ["Cui, Yiming", "Chen, Zhipeng", "Wei, Si", "Wang, Shijin", "Liu, Ting", "Hu, Guoping"],
        "Proceedings of the 55th Annual Meeting of the Association for Computational Linguistics",
        2017,
        "1607.04423",
    ),
    about=(
        "A reader fills a blank with a word of its story. Each word of the query attends to the story, and a second "
        "attention, β, weighs those words. Three n-gram models then re-rank the best candidates: a global one of the "
        "training books, a local one of this story, and one of word classes."
    ),
    setup=_setup,
    main_table=_accuracies,
    published=_published,
    compared=_compared,
    experiments={
        "cloze": "The other baselines and controls, and the paired differences.",
        "weights": "How much each feature counts, once the weights are tuned on dev.",
    },
    result_type=Answer,
    on_examples=(
        "A seeded draw from the sample's stories. "
        "The reader's probability of its answer is divided among that word's mentions, and again among the query's "
        "words. A score is a candidate's lead over the best of the others, and the next columns divide it among the "
        "features."
    ),
)
