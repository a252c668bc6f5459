"""Evidence as HTML, for notebooks and the report."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from pellucid.text.spans import Scored, ScoredSpan, Span

TEMPLATES = Path(__file__).with_name("templates")


class Displayable:
    """A result that renders itself, with the template that is named after its class."""

    def __html__(self) -> str:
        return Markup(templates().get_template(f"{type(self).__name__.lower()}.html").render(result=self))

    def _repr_html_(self) -> str:
        return f"<style>{templates().get_template('evidence.css').render()}</style>{self.__html__()}"


@cache
def templates(*folders: Path) -> Environment:
    """The evidence templates, and those of `folders`."""
    environment = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"pieces": pieces, "percent": percent}
    environment.filters |= {"signed": signed}
    return environment


def signed(score: float, digits: int = 2) -> str:
    """A score too small for its digits has no sign worth showing."""
    return f"{score:+.{digits}f}" if round(score, digits) else "≈0" if score else "0"


def percent(share: float) -> str:
    """A small share is never written as none, nor a large one as all."""
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def notable(ranked: Sequence[Scored]) -> list[Scored]:
    """Up to three spans in favour and two against, less those under a tenth of the strongest."""
    floor = max((abs(span.score) for span in ranked), default=0) / 10
    return [span for span in ranked if span.score > floor][:3] + [span for span in ranked if span.score < -floor][-2:]


def pieces(text: str, spans: Sequence[Span], within: Span | None = None) -> Iterator[tuple[str, Span | None, float]]:
    """Cut `text`, or a part of it, at the spans. Each piece has any span, and its score's size beside the largest."""
    largest = max((abs(span.score) for span in spans if isinstance(span, ScoredSpan)), default=0)
    position, end = (within.start, within.end) if within else (0, len(text))
    for span in sorted(spans, key=lambda span: span.start):
        if span.start >= position and span.end <= end:
            yield text[position : span.start], None, 0
            yield span.text, span, abs(span.score) / (largest or 1) if isinstance(span, ScoredSpan) else 1
            position = span.end
    yield text[position:end], None, 0
