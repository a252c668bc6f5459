"""Results as text for a person. Evidence is styled on a terminal and in [brackets] elsewhere, and always listed."""

from collections.abc import Iterator, Sequence

from rich import get_console
from rich.text import Text

from pellucid.aoa.results import Answer
from pellucid.display.evidence import pieces
from pellucid.focus.results import Attribution, Steering
from pellucid.parsing.results import Parsing
from pellucid.rcmd.results import Comparison
from pellucid.selfexplain.overview import Overview
from pellucid.selfexplain.results import Classification, Phrase
from pellucid.text.escaping import printable
from pellucid.text.spans import ScoredSpan, Span

FOR, AGAINST = "bold underline blue", "italic underline dark_orange3"

Shown = Parsing | Classification | Comparison | Attribution | Steering | Answer
Lines = Iterator[Text | str]


def show(result: Shown) -> None:
    lines = (line if isinstance(line, Text) else Text(printable(line)) for line in _lines(result))
    get_console().print(Text("\n").join([*lines, Text()]), soft_wrap=True)


def show_overview(overview: Overview) -> None:
    print("What matters most for each label")
    for label, count in overview.labels.most_common():
        phrases = ", ".join(phrase.text for phrase in overview.phrases(label, 6))
        print(printable(f"  {label} ({count}): {phrases}"))


def _lines(result: Shown) -> Lines:
    match result:
        case Parsing():
            yield result.text
            for phrase, depth in zip(result.phrases, result.depths(), strict=True):
                yield f"{'  ' * (depth + 1)}{phrase.label}  {phrase.text}"
        case Classification():
            yield from _classification(result)
        case Comparison():
            yield from _comparison(result)
            yield from _unseen([*result.unknown.a, *result.unknown.b], [])
            return
        case Attribution():
            yield from _attribution(result)
        case Steering():
            yield _marked(result.source, result.highlights)
            how = "unsteered" if result.method == "unsteered" else f"steered by {result.method.replace('_', ' ')}"
            yield _heading(result.output, f"({how})")
        case Answer():
            yield from _answer(result)
            yield from _unseen([*result.unknown, *result.query_unknown], [])
            return
    yield from _unseen(result.unknown, result.unread)


def _classification(result: Classification) -> Lines:
    notes = [f"probability {result.probability:.3f}"]
    notes += [f"over {result.windows} windows"] * (result.windows > 1)
    notes += ["explained post hoc, by deleting each phrase"] * (result.method == "post_hoc_deletion")
    yield _heading(result.label, f"({', '.join(notes)})")
    yield _marked(result.text, result.shown(), signed=result.signed)
    for rank, phrase in enumerate(result.shown(), start=1):
        after = phrase.probability_without if isinstance(phrase, Phrase) else None
        change = "" if after is None else f"  ({result.probability:.3f} → {after:.3f} without it)"
        yield f"  {f'{phrase.score:+6.2f}' if result.signed else f'{rank}.'}  {phrase.text}{change}"
    if result.concepts:
        yield "  Similar in training: " + ", ".join(
            f'"{concept.text}" ({concept.label})' for concept in result.concepts[:3]
        )


def _comparison(result: Comparison) -> Lines:
    yield _heading(f"{result.score:.3f}", f"(similarity, by {result.method})")
    for text, unmatched in [(result.a, result.unmatched.a), (result.b, result.unmatched.b)]:
        yield _marked(text, [word.scored(-1) for word in unmatched])
    for link in result.links[:8]:
        yield f"  {link.score:6.3f}  {link.a.text} ↔ {link.b.text}"
    if smaller := result.links[8:]:
        yield f"  {sum(link.score for link in smaller):6.3f}  {len(smaller)} smaller"
    if lonely := [*result.unmatched.a, *result.unmatched.b]:
        yield f"  {result.rest_parts.unmatched:6.3f}  no partner: {_brief(', '.join(word.text for word in lonely))}"
    if result.unknown.a or result.unknown.b:
        yield f"  {result.rest_parts.unknown:6.3f}  unknown words"
    yield f"  {result.rest_parts.special_tokens:6.3f}  special tokens"


def _attribution(result: Attribution) -> Lines:
    yield _heading(result.target, f"(by {result.method})")
    best = [sentence for sentence in result.sentences[:3] if sentence.score > 0]
    for sentence in sorted(result.sentences, key=lambda sentence: sentence.start):
        if not any(span.start <= sentence.start for span in result.unread):
            text = _marked(sentence.text, [Span.of(sentence.text, 0, len(sentence.text))] * (sentence in best))
            yield Text(f"  {sentence.score:+7.2f}  ") + text
    for claim in result.claims if result.claims[1:] else []:
        yield Text(printable(claim.text), "bold")
        yield f"  {claim.sentences[0].score:+7.2f}  {claim.sentences[0].text}"
    yield from _unseen([], result.target_unread)


def _answer(result: Answer) -> Lines:
    yield _heading(result.answer, f"({result.query})")
    for mention in result.mentions[:5]:
        start, end = max(mention.start - 40, 0), mention.end + 40
        excerpt = _marked(result.document[start:end], [mention.moved(-start)])
        yield Text(f"  {mention.score:5.2f}  {'…' * (start > 0)}") + excerpt + "…" * (end < len(result.document))
    yield "  Query words: " + ", ".join(f"{word.text} {word.score:.2f}" for word in result.query_words[:4])
    for candidate in result.candidates:
        parts = ", ".join(f"{name.replace('_', ' ')} {share:+.2f}" for name, share in candidate.shares.items())
        yield f"  {candidate.score:+6.2f}  {candidate.text}  ({parts})"


def _heading(text: str, note: str) -> Text:
    return Text.assemble((printable(text), "bold"), " ", (printable(note), "dim"))


def _marked(text: str, spans: Sequence[Span], *, signed: bool = True) -> Text:
    line = Text()
    for piece, span, _ in pieces(text, spans):
        if span is None:
            line.append(printable(piece))
        else:
            style = AGAINST if signed and isinstance(span, ScoredSpan) and span.score < 0 else FOR
            line.append(printable(piece) if get_console().color_system else f"[{printable(piece)}]", style)
    return line


def _unseen(unknown: Sequence[Span], unread: Sequence[Span]) -> Lines:
    if unknown:
        yield f"  Unknown to the model: {_brief(', '.join(dict.fromkeys(span.text for span in unknown)))}"
    for span in unread:
        yield f"  Past the model's window: {_brief(span.text)}"


def _brief(text: str) -> str:
    return text if len(text) <= 160 else f"{text[:159]}…"
