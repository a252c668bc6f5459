"""The report, as one self-contained page. It is made from the files in `reports/<preset>` alone."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from pellucid.display.evidence import templates
from pellucid.pipeline.examples import read_examples
from pellucid.pipeline.figures import embedded
from pellucid.report import effect_plot, exports, provenance, verdicts
from pellucid.report import examples as cards
from pellucid.report.results import Results
from pellucid.report.sections import Section, section

TEMPLATES = Path(__file__).with_name("templates")
WIDEST_CARD = 2
"""As a multiple of the other cards' width."""
NARROWEST_CARD = "17em"
"""Any less, and a card's plot has no room beside its labels."""


def run(
    *,
    setups: list[dict[str, Any]],
    tables: list[Path],
    costs: list[Path],
    examples: list[Path],
    figures: list[Path],
    page: Path,
) -> None:
    sections = [section(Results.read(*files)) for files in zip(setups, tables, costs, strict=True)]
    shown = [read_examples(path, part.paper.result_type) for part, path in zip(sections, examples, strict=True)]
    html = (
        templates(TEMPLATES)
        .get_template("report.html")
        .render(
            preset=sections[0].results.setup.shared.preset,
            sections=sections,
            card_widths=_card_widths(sections),
            examples=shown,
            pictures={path.stem: embedded(path) for path in figures},
            download=_download,
            cards=cards,
            effect_plot=effect_plot,
            exports=exports,
            provenance=provenance,
            verdicts=verdicts,
        )
    )
    page.write_text(html, encoding="utf-8")


def _card_widths(sections: list[Section]) -> str:
    """The card that says most sets the first screen's height, so it is widened by as much as it outruns the next."""
    lengths = [
        sum(len(rest) for _, _, rest in verdicts.sentences(part.findings, part.results.experiment.claims))
        for part in sections
    ]
    next_longest = min(sorted(lengths)[-2:])
    shares = (min(max(length / next_longest, 1), WIDEST_CARD) for length in lengths)
    return " ".join(f"minmax({NARROWEST_CARD}, {share:.2g}fr)" for share in shares)


def _download(text: str) -> str:
    """An address that holds the file itself."""
    return f"data:application/octet-stream;base64,{b64encode(text.encode()).decode()}"
