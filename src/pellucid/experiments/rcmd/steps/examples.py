"""Compare a few of the sample's pairs, and draw their contributions, for the report."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair, seeded_subset
from pellucid.corpora.tables import read_table
from pellucid.files import write_jsonl
from pellucid.pipeline.figures import drawn
from pellucid.pipeline.outcome import only
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.heat_map import draw_heat_map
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
    write_jsonl(examples, model.compare_many((pair.a, pair.b) for pair in pairs))

    closest = sorted(pairs, key=lambda pair: -pair.score)[:DRAWN]
    with drawn(figure, height=0.4 + 3.4 * len(closest)) as drawing:
        grid = drawing.subplots(len(closest), len(TITLES), squeeze=False)
        for row, (a, b) in zip(grid, model.encoder.read_pairs([(pair.a, pair.b) for pair in closest]), strict=True):
            parts = [contributions(a.vectors, b.vectors, method, model.transport) for method in TITLES]
            tokens = [model.backbone.tokenizer.convert_ids_to_tokens(side.subwords.ids) for side in (a, b)]
            for axes, title, cells in zip(row, TITLES.values(), parts, strict=True):
                drawing.colorbar(draw_heat_map(axes, cells, *tokens), ax=axes, shrink=0.8)
                axes.set_title(f"{title}: the cells sum to {float(cells.sum()):.3f}")
        drawing.supxlabel(
            "Contributions of token pairs, from the CLRCMD encoder. Each map has its own scale.", fontsize=9
        )
