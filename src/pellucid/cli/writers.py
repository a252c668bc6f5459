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
from pellucid.text.spans import ScoredSpan, Span

TEMPLATES = Path(__file__).with_name("templates")

Sink = Callable[[Any], None]


@contextmanager
def page(path: Path, verb: str, overview: Overview | None) -> Iterator[Sink]:
    """The overview comes first and is known last, so the results wait in a temporary file."""
    models: dict[str, None] = {}
    methods: set[str] = set()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as results:

        def write(result: Any) -> None:
            models[result.model + ", at fast precision" * (result.precision == "fast")] = None
            methods.add(result.method)
            results.write(f"<li>{result.__html__()}</li>\n")

        yield write
        template = templates(TEMPLATES).get_template("results.html")
        head = template.render(verb=verb, lil=bool(methods & {"lil", "lil_paper"}), models=models, overview=overview)
        results.seek(0)
        with atomic(path) as staged, staged.open("w", encoding="utf-8") as file:
            file.write(head)
            shutil.copyfileobj(results, file)
            file.write("</ol>\n</main>\n</html>\n")


@contextmanager
def spreadsheet(path: Path, rows: Sequence[Row]) -> Iterator[Sink]:
    """The input's other columns come first, to join the results back by. Excel needs the byte order mark."""
    used = {column for row in rows for column, cell in row.others.items() if column[0] or cell.strip()}
    others = [column for column in dict.fromkeys(column for row in rows for column in row.others) if column in used]
    remaining = iter(rows)
    with atomic(path) as staged, staged.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)

        def write(result: Any) -> None:
            row = next(remaining)
            cells = _cells(result) | {name: _joined(getattr(result, name)) for name in ("unknown", "unread")}
            last = {"warning": result.warning or ""} | _last_cells(result, row) | {"precision": result.precision}
            if row is rows[0]:
                names = [f"input_{name}" if name.lower() in cells else name for name, _ in others]
                taken = set(map(str.lower, names))
                ours = [f"pellucid_{name}" if name in taken else name for name in last]
                writer.writerow(map(spreadsheet_cell, [*names, *cells, *ours]))
            cells |= last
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
            return {
                "text": result.text,
                "label": result.label,
                "probability": "" if result.probability is None else result.probability,
                **_for_and_against("phrases", result.shown(), signed=result.signed),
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
            text, score = best.text if result.traced else "", best.score if result.read_sentences() else ""
            return {"source": result.source, "target": result.target, "best_sentence": text, "score": score}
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


def _last_cells(result: object, row: Row) -> dict[str, str | float]:
    """They follow `unread`, so that a program which reads the other columns by their places still finds them."""
    match result:
        case Classification():
            cells: dict[str, str | float] = {
                "predicted": " | ".join(result.predicted),
                "output": result.output or 0,
                "evidence": "estimated" if any(phrase.estimated for phrase in result.shown()) else "measured",
            }
            if result.text_pair is not None:
                cells["text_pair"] = result.text_pair
                cells |= _for_and_against("pair_phrases", result.shown(pair=True), signed=True)
                cells |= {"pair_unknown": _joined(result.pair_unknown), "pair_unread": _joined(result.pair_unread)}
            nearest = next(iter(result.concepts), None)
            return cells | {
                "runner_up": result.runner_up or "",
                "runner_up_probability": result.probabilities[result.runner_up] if result.runner_up else "",
                "nearest_example": nearest.source if nearest else "",
                "nearest_example_label": nearest.label if nearest else "",
                "exhaustive": "yes" if result.exhaustive else "no",
            }
        case Comparison():
            return {"differences": " | ".join(f"{match.a.text} → {match.b.text}" for match in result.differences)}
        case Attribution():
            statuses = " | ".join(claim.status for claim in result.claims)
            estimated = bool(result.read_sentences()) and result.is_estimate(result.sentences[0])
            return {
                "claims": statuses,
                "target_unread": _joined(result.target_unread),
                "question": result.question,
                "best_passage": result.passages[0].id if result.passages and result.traced else "",
                "evidence": "estimated"
                if estimated
                else "shared"
                if result.is_shared(result.sentences[0])
                else "measured",
            }
        case Steering():
            return {"question": result.question}
        case Answer():
            return {"candidates": row.cells.get("candidates", "")}
    return {}


def _for_and_against(name: str, shown: Sequence[ScoredSpan], *, signed: bool) -> dict[str, str]:
    against = [phrase for phrase in shown if signed and phrase.score < 0]
    favouring = (phrase for phrase in shown if phrase not in against)
    return {f"{name}_for": _joined(favouring), f"{name}_against": _joined(against[::-1])}


def _joined(spans: Iterable[Span] | Sides[Span]) -> str:
    return " | ".join(span.text for span in ([*spans.a, *spans.b] if isinstance(spans, Sides) else spans))
