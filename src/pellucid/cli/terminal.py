"""Results as text for a person. Evidence is styled on a terminal and in [brackets] elsewhere, and always listed."""

from collections.abc import Iterator, Sequence

from rich import get_console
from rich.text import Text

from pellucid.aoa.results import Answer
from pellucid.display.evidence import percent, pieces
from pellucid.focus.results import Attribution, Steering
from pellucid.parsing.results import Parsing
from pellucid.rcmd.results import Comparison
from pellucid.selfexplain.overview import Overview
from pellucid.selfexplain.results import Classification
from pellucid.text.escaping import printable
from pellucid.text.spans import ScoredSpan, Span

FOR, AGAINST = "bold underline blue", "italic underline dark_orange3"
WARNING = "bold red"

Shown = Parsing | Classification | Comparison | Attribution | Steering | Answer
Lines = Iterator[Text | str]


def show(result: Shown) -> None:
    lines = (line if isinstance(line, Text) else Text(printable(line)) for line in _lines(result))
    get_console().print(Text("\n").join([*lines, Text()]), soft_wrap=True)


def show_overview(overview: Overview) -> None:
    left_out = f" (without {overview.left_out} that the model can read little of)" if overview.left_out else ""
    print(f"What matters most for each label{left_out}")
    for label, count in overview.labels.most_common():
        phrases = ", ".join(phrase.text for phrase in overview.phrases(label, 6))
        print(printable(f"  {label} ({count}): {phrases}"))


def _lines(result: Shown) -> Lines:
    if result.warning:
        yield Text(result.warning, WARNING)
    if result.precision == "fast":
        yield Text("At fast precision:", "dim")
    match result:
        case Parsing():
            yield result.text
            for phrase, depth in zip(result.phrases, result.depths(), strict=True):
                yield f"{'  ' * (depth + 1)}{phrase.label}  {phrase.text}"
        case Classification():
            yield from _classification(result)
            yield from _unseen([*result.unknown, *result.pair_unknown], [*result.unread, *result.pair_unread])
            return
        case Comparison():
            yield from _comparison(result)
            yield from _unseen([*result.unknown.a, *result.unknown.b], [])
            return
        case Attribution():
            yield from _attribution(result)
        case Steering():
            yield _marked(result.source, result.highlights)
            yield from [result.question] * bool(result.question)
            how = "unsteered" if result.method == "unsteered" else f"steered by {result.method.replace('_', ' ')}"
            yield _heading(result.output, f"({how})")
        case Answer():
            yield from _answer(result)
            yield from _unseen([*result.unknown, *result.query_unknown], [])
            return
    yield from _unseen(result.unknown, result.unread)


def _classification(result: Classification) -> Lines:
    yield _heading(result.label, f"({', '.join(result.notes())})")
    for text, shown in [(result.text, result.shown()), (result.text_pair, result.shown(pair=True))]:
        if text is not None:
            yield _marked(text, shown, signed=result.signed)
        for rank, phrase in enumerate(shown, start=1):
            change = "" if phrase.estimated else f"  ({result.change(phrase)} without it)"
            yield f"  {f'{phrase.score:+6.2f}' if result.signed else f'{rank}.'}  {phrase.text}{change}"
    if result.concepts:
        yield "  Similar in training:"
    for concept in result.concepts[:3]:
        before, after = concept.around(40)
        span = Span(concept.text, len(before), len(before) + len(concept.text))
        yield Text("    ") + _marked(before + concept.text + after, [span]) + printable(f"  ({concept.label})")


def _comparison(result: Comparison) -> Lines:
    yield _heading(f"{result.score:.3f}", f"(similarity, by {result.method})")
    for text, unmatched in [(result.a, result.unmatched.a), (result.b, result.unmatched.b)]:
        yield _marked(text, [word.scored(-1) for word in unmatched])
    if result.differences:
        pairs = dict.fromkeys(f"{match.a.text} → {match.b.text}" for match in result.differences)
        yield f"  Linked, but not the same: {', '.join(pairs)}"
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
    yield from [result.question] * bool(result.question)
    yield _heading(result.target, f"(by {result.method}{'; ≈ marks an estimate' * (result.method == 'cached_loo')})")
    read = result.read_sentences()
    best = [sentence for sentence in read[:3] if sentence.score > 0 and result.traced]
    for passage in result.passages:
        yield f"  {result.written(passage, 2):>7}  Passage {passage.id}: {_brief(passage.text, 70)}"
    for sentence in sorted(best if result.passages else read, key=lambda sentence: sentence.start):
        text = _marked(sentence.text, [Span.of(sentence.text, 0, len(sentence.text))] * (sentence in best))
        yield Text(f"  {result.written(sentence, 2):>7}  ") + text
    for claim in result.claims if result.needs_claims else []:
        yield Text(printable(claim.text), "bold")
        yield f"  {result.written(claim.sentences[0], 2) if claim.status == 'traced' else '':>7}  {claim.finding}"
        yield from (f"{'':11}Stands in for it: {span.text}" for span in claim.stand_ins)
    if any(claim.repeats for claim in result.claims):
        yield "  * includes a share of what the sentence and its stand-ins matter together. Alone, it matters less."
    yield from _unseen([], result.target_unread)


def _answer(result: Answer) -> Lines:
    yield _heading(result.answer, f"({result.query})")
    for mention in result.mentions[:5]:
        start, end = max(mention.start - 40, 0), mention.end + 40
        excerpt = _marked(result.document[start:end], [mention.moved(-start)])
        yield Text(f"  {percent(mention.score):>6}  {'…' * (start > 0)}") + excerpt + "…" * (end < len(result.document))
    yield "  Query words: " + ", ".join(f"{word.text} {percent(word.score)}" for word in result.query_words[:4])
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


def _brief(text: str, length: int = 160) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
