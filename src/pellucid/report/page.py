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
    """The card that says most sets the height of the first screen, so it is given more of the width."""
    lengths = [
        sum(len(rest) for _, _, rest in verdicts.sentences(part.findings, part.results.experiment.claims))
        for part in sections
    ]
    return " ".join("1.2fr" if length == max(lengths) else "1fr" for length in lengths)


def _download(text: str) -> str:
    """An address that holds the file itself."""
    return f"data:application/octet-stream;base64,{b64encode(text.encode()).decode()}"
