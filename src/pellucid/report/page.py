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
    """The tallest card sets the first screen's height, so a card that says more is made wider."""
    return " ".join(f"minmax({NARROWEST_CARD}, {_characters(part)}fr)" for part in sections)


def _characters(part: Section) -> int:
    """Those of a card's sentences, and of the labels in its plot."""
    sentences = verdicts.sentences(part.findings, part.results.experiment.claims)
    labels = [bar.label for group in verdicts.by_claim(part.findings) for bar in effect_plot.bars(group)]
    return sum(len(opening + rest) for _, opening, rest in sentences) + sum(map(len, labels))


def _download(text: str) -> str:
    """An address that holds the file itself."""
    return f"data:application/octet-stream;base64,{b64encode(text.encode()).decode()}"
