"""Compare a few of the sample's pairs, and draw their contributions, for the report."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair, seeded_subset
from pellucid.corpora.tables import read_table
from pellucid.pipeline.examples import write_examples
from pellucid.pipeline.figures import drawn
from pellucid.pipeline.outcome import only
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.heat_map import NO_PARTNER, draw_heat_map
from pellucid.rcmd.model import contributions
from pellucid.rcmd.settings import AlignmentSettings, Method

SHOWN = 4
DRAWN = 2
TITLES: dict[Method, str] = {"rcmd": "RCMD", "mean_pooling": "Mean pooling's rank-1 plan"}


def run(
    *, scorer: Path, files: list[Path], alignment: AlignmentSettings, data_seed: int, examples: Path, figure: Path
) -> None:
    model = RCMDScorer.load(scorer)
    model.alignment = alignment
    pairs = seeded_subset(read_table(only(files, "test.tsv"), ScoredPair), SHOWN, data_seed)
    compared = dict(zip(pairs, model.compare_many((pair.a, pair.b) for pair in pairs), strict=True))
    write_examples(examples, ((result, pair.score) for pair, result in compared.items()))

    closest = [compared[pair] for pair in sorted(pairs, key=lambda pair: -pair.score)[:DRAWN]]
    with drawn(figure, height=0.5 + 3.4 * len(closest)) as drawing:
        for row, result in zip(drawing.subplots(len(closest), len(TITLES), squeeze=False), closest, strict=True):
            ((a, b),) = model.encoder.read_pairs([(result.a, result.b)])
            tokens = [model.backbone.tokenizer.convert_ids_to_tokens(side.subwords.ids) for side in (a, b)]
            unmatched = [
                {token for word in words for token in side.subwords.positions(word)}
                for side, words in [(a, result.unmatched.a), (b, result.unmatched.b)]
            ]
            for axes, (method, title) in zip(row, TITLES.items(), strict=True):
                cells = contributions(a.vectors, b.vectors, method, model.transport)
                drawing.colorbar(draw_heat_map(axes, cells, *tokens, *unmatched), ax=axes, shrink=0.8)
                axes.set_title(f"{title}: the cells sum to {float(cells.sum()):.3f}")
        drawing.supxlabel(
            "Contributions of token pairs, from the CLRCMD encoder. Each map has its own scale.\n"
            f"A word marked{NO_PARTNER} gets no partner from Pellucid's aligner. "
            "Its hatched cells still count in the score.",
            fontsize=9,
        )
