from random import Random

import pytest

from pellucid.experiments.focus.chat.cases import TESTS, Case, make_case, says
from pellucid.experiments.focus.steps.chat import hotpotqa, xquad
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Splits
from pellucid.text.spans import Span

CASE = make_case("a", ["It rained.", "The line is new. It has 14 stops."], "How many?", "14", [(1, Span("14", 24, 26))])


def test_the_sentence_that_holds_the_answer_supports_it():
    assert CASE.highlights == [Span.of(CASE.source, 29, 45)] == CASE.sentences[2:]


def test_a_conflict_highlights_either_number_in_either_place():
    seen = set()
    for seed in range(20):
        case = TESTS["chat_conflicts"](CASE, Random(seed))
        (highlight,) = case.highlights
        assert highlight in case.sentences
        assert highlight.text == f"It has {case.target} stops."
        assert f"It has {case.wrong} stops." in case.source != highlight.text
        seen.add((case.target == "14", case.sentences.index(highlight)))
    assert len(seen) == 4


def test_an_answer_is_said_only_as_whole_words():
    assert says("It is the CHIEF of protocol.", "Chief of Protocol")
    assert not says("It has 140 stops.", "14")


@pytest.mark.parametrize(
    ("step", "corpus", "groups"), [(xquad, "xquad", [16, 8, 24]), (hotpotqa, "hotpotqa", [166, 84, 250])]
)
def test_the_real_questions_are_split_by_group_and_have_their_support(mirror, tmp_path, step, corpus, groups):
    files = Splits(*(tmp_path / name for name in Splits._fields))
    step.run(files=list((mirror / corpus).iterdir()), questions=files)
    splits = [read_jsonl(path, Case) for path in files]
    assert [len({case.group for case in cases}) for cases in splits] == groups
    assert len({case.group for cases in splits for case in cases}) == sum(groups)
    supported = [any(case.target in span.text for span in case.highlights) for case in splits[1]]
    assert sum(supported) > 0.9 * sum(case.target not in ("yes", "no") for case in splits[1])
