import numpy as np
import pytest

from pellucid.corpora.personachat import Turn
from pellucid.errors import InputError
from pellucid.focus.baselines import Keywords, unigram_surprisals
from pellucid.focus.examples import dialogue_example, read_marks, write_marks
from pellucid.focus.measures import perplexity
from pellucid.focus.settings import HighlightSettings


def test_a_source_is_the_persona_and_the_recent_history():
    turn = Turn([" I row .", "I bake."], ["Hi!", "Hello.", "Hobbies ?"], "I bake!", [1], [0, 2])
    example = dialogue_example(turn, utterances=2)
    assert write_marks(example.source, example.highlights) == "persona: i row. [[i bake.]] me: hello. you: [[hobbies?]]"
    assert [span.text for span in example.sentences] == ["i row.", "i bake.", "hello.", "hobbies?"]
    assert example.target == "i bake!"


def test_marks_round_trip():
    text, highlights = read_marks("[[a 🙂]] b [[c\nd]]")
    assert (text, [(span.start, span.end) for span in highlights]) == ("a 🙂 b c\nd", [(0, 3), (6, 9)])
    assert write_marks(text, highlights) == "[[a 🙂]] b [[c\nd]]"


@pytest.mark.parametrize("text", ["a [[b", "a]] b", "[[a [[b]] c]]", "a [[ ]]"])
def test_broken_marks_are_refused(text):
    with pytest.raises(InputError, match=r"\[\["):
        read_marks(text)


def test_a_quarter_of_the_sentences_are_highlighted_between_one_and_four():
    assert [len(HighlightSettings().choose([9] * sentences)) for sentences in (1, 5, 7, 12, 40)] == [1, 1, 2, 3, 4]


def test_only_the_best_sentence_is_highlighted_however_weak():
    assert HighlightSettings(share=0.9, min_nats=1).choose([0.9, 3, 1, -2]) == [1, 2]
    assert HighlightSettings(share=0.9, min_nats=1).choose([-1, 0.2, 0.1]) == [1]
    assert HighlightSettings(share=0.9, min_nats=None).choose([-1, 0.2, 0.1]) == [1, 2, 0]


def test_perplexity_is_weighted_by_tokens():
    assert perplexity(np.array([[np.log(16), 1], [0, 3]])) == pytest.approx(2)


def test_the_unigram_baseline_is_a_distribution_that_favours_seen_tokens():
    probabilities = np.exp(-unigram_surprisals([[0, 0, 1]], [[0], [1], [2], [3]], 4)[:, 0])
    assert probabilities == pytest.approx([0.5, 0.3, 0.1, 0.1])


def test_keywords_are_each_highlights_rarest_words_in_their_own_order():
    train = [dialogue_example(Turn(["I like dogs.", "I like red cars.", "I like red wine."], ["Hi."], ""), 1)]
    example = dialogue_example(Turn(["I like red kites.", "I row."], ["Any kites or boats?"], "", [0], [0]), 1)
    assert Keywords(train, 2).prompted(example, "reply:").prompt == "keywords: red, kites, boats. reply:"


def test_brackets_that_are_text_survive_marking():
    text, highlights = read_marks(r"x[i[0\]] is [[a \[[link\]] here]]")
    assert (text, [span.text for span in highlights]) == ("x[i[0]] is a [[link]] here", ["a [[link]] here"])
    assert read_marks(write_marks(text, highlights)) == (text, highlights)
