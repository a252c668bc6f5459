"""Results as a page and as a spreadsheet. Each file appears only once it is whole."""

import csv
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pellucid.aoa.results import Answer
from pellucid.corpora.user_files.grid import Row
from pellucid.display.evidence import templates
from pellucid.files import atomic
from pellucid.focus.results import Attribution, Steering
from pellucid.parsing.results import Parsing
from pellucid.rcmd.results import Comparison, Sides
from pellucid.selfexplain.overview import Overview
from pellucid.selfexplain.results import Classification
from pellucid.text.escaping import spreadsheet_cell
from pellucid.text.spans import Span

TEMPLATES = Path(__file__).with_name("templates")

Sink = Callable[[Any], None]


@contextmanager
def page(path: Path, verb: str, overview: Overview | None) -> Iterator[Sink]:
    """The overview comes first and is known last, so the results wait in a temporary file."""
    models: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as results:

        def write(result: Any) -> None:
            models[result.model] = None
            results.write(f"<li>{result.__html__()}</li>\n")

        yield write
        head = templates(TEMPLATES).get_template("results.html").render(verb=verb, models=models, overview=overview)
        results.seek(0)
        with atomic(path) as staged, staged.open("w", encoding="utf-8") as file:
            file.write(head)
            shutil.copyfileobj(results, file)
            file.write("</ol>\n</main>\n</html>\n")


@contextmanager
def spreadsheet(path: Path, rows: Sequence[Row]) -> Iterator[Sink]:
    """The input's other columns come first, to join the results back by. Excel needs the byte order mark."""
    others, remaining = list(dict.fromkeys(name for row in rows for name in row.others)), iter(rows)
    with atomic(path) as staged, staged.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)

        def write(result: Any) -> None:
            row = next(remaining)
            cells = _cells(result) | {name: _joined(getattr(result, name)) for name in ("unknown", "unread")}
            if row is rows[0]:
                names = (f"input_{name}" if name.lower() in cells else name for name in others)
                writer.writerow(map(spreadsheet_cell, [*names, *cells]))
            writer.writerow(map(spreadsheet_cell, [*(row.others.get(name, "") for name in others), *cells.values()]))

        yield write


def _cells(result: object) -> dict[str, str | float]:
    match result:
        case Parsing():
            return {
                "text": result.text,
                "phrases": " | ".join(f"{constituent.label}: {constituent.text}" for constituent in result.phrases),
            }
        case Classification():
            against = [phrase for phrase in result.shown() if result.signed and phrase.score < 0]
            return {
                "text": result.text,
                "label": result.label,
                "probability": result.probability,
                "phrases_for": _joined(phrase for phrase in result.shown() if phrase not in against),
                "phrases_against": _joined(against[::-1]),
            }
        case Comparison():
            return {
                "a": result.a,
                "b": result.b,
                "score": result.score,
                "links": " | ".join(f"{link.a.text} ↔ {link.b.text}" for link in result.links[:5]),
                "unmatched_a": _joined(result.unmatched.a),
                "unmatched_b": _joined(result.unmatched.b),
            }
        case Attribution():
            best = result.sentences[0]
            return {"source": result.source, "target": result.target, "best_sentence": best.text, "score": best.score}
        case Steering():
            return {
                "source": result.source,
                "highlights": _joined(result.highlights),
                "output": result.output,
                "method": result.method,
            }
        case Answer():
            lead = result.candidates[0].score
            return {"document": result.document, "query": result.query, "answer": result.answer, "score": lead}
    raise TypeError(type(result))


def _joined(spans: Iterable[Span] | Sides[Span]) -> str:
    return " | ".join(span.text for span in ([*spans.a, *spans.b] if isinstance(spans, Sides) else spans))
