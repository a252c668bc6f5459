"""Questions on passages, and the tests of attribution and steering that are made from them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from pellucid.focus.examples import FocusExample
from pellucid.focus.sources import join_passages
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span

OPEN_REQUEST = "State one fact from the text, in one sentence."
"""None of the requests that the vectors are trained on."""


@dataclass(frozen=True, kw_only=True)
class Case(FocusExample):
    """Its `target` is the data set's answer. Its `highlights` begin as all the sentences that support it."""

    group: str
    """Cases on one article are not independent."""
    wrong: str = ""
    """In a conflict, the number of the sentence that is not highlighted."""


def make_case(
    group: str, passages: Sequence[str], question: str, answer: str, support: Sequence[tuple[int, Span]]
) -> Case:
    """`support` has spans of the passages, each after its passage's place."""
    source, places = join_passages(None, passages)
    marked, sentences = [span.moved(places[place].start) for place, span in support], split_sentences(source)
    supporting = [sentence for sentence in sentences if any(map(sentence.overlaps, marked))]
    return Case(source, answer, sentences, supporting, question=question.strip(), group=group)


def _open_request(case: Case, generator: Random) -> Case:
    sentence = generator.choice(case.sentences)
    return replace(case, question=OPEN_REQUEST, target=sentence.text, highlights=[sentence])


def _one_support(case: Case, generator: Random) -> Case | None:
    """A yes or a no would be found in many a wrong answer, so those questions are left out."""
    usable = case.highlights and case.target.lower() not in ("yes", "no")
    return replace(case, highlights=[generator.choice(case.highlights)]) if usable else None


def _conflict(case: Case, generator: Random) -> Case | None:
    """The sentence with the answer is followed by a copy with another number. Either one is highlighted."""
    if not (re.fullmatch(r"[1-9]\d{1,3}", case.target) and case.highlights):
        return None
    sentence, other = case.highlights[0], str(int(case.target) + generator.randint(3, 9))
    changed = re.sub(rf"\b{case.target}\b", other, sentence.text)
    if changed == sentence.text or other in case.source:
        return None
    versions = generator.sample([(sentence.text, case.target), (changed, other)], 2)
    source = f"{case.source[: sentence.start]}{versions[0][0]} {versions[1][0]}{case.source[sentence.end :]}"
    chosen = generator.randrange(2)
    start = sentence.start + chosen * (len(versions[0][0]) + 1)
    (text, right), (_, wrong) = versions[chosen], versions[1 - chosen]
    highlight = Span(text, start, start + len(text))
    return replace(
        case, source=source, sentences=split_sentences(source), highlights=[highlight], target=right, wrong=wrong
    )


TESTS: dict[str, Callable[[Case, Random], Case | None]] = {
    "chat_attribution": lambda case, _: case,
    "chat_following": _open_request,
    "chat_conflicts": _conflict,
    "chat_answers": _one_support,
}
"""By task. Each makes its case from a question, or None if the question does not suit it."""


def says(output: str, answer: str) -> bool:
    """Whether the output has the answer's words in a row, whatever their case and punctuation."""
    said, wanted = (" ".join(re.findall(r"\w+", text.lower())) for text in (output, answer))
    return f" {wanted} " in f" {said} "
