import itertools
import math
import random
from collections import Counter

import pytest

from pellucid.aoa.ngrams.word_classes import WordClasses, cluster_words
from pellucid.errors import InputError
from pellucid.files import read_json, write_json


def random_text(seed):
    generator = random.Random(seed)
    words, weights = [f"w{rank}" for rank in range(25)], [1 / (rank + 1) for rank in range(25)]
    return [generator.choices(words, weights, k=generator.randint(0, 12)) for _ in range(40)]


def plain_log_likelihood(text, class_of):
    """Sum ln p(class | previous class) p(word | class) word by word. None is the sentence boundary."""
    bigrams = [pair for sentence in text for pair in itertools.pairwise([None, *sentence, None])]
    pairs = Counter((class_of.get(v), class_of.get(w)) for v, w in bigrams)
    histories = Counter(class_of.get(v) for v, _ in bigrams)
    classes = Counter(class_of.get(w) for _, w in bigrams)
    words = Counter(w for _, w in bigrams)
    total = 0.0
    for v, w in bigrams:
        c, d = class_of.get(v), class_of.get(w)
        total += math.log(pairs[c, d] / histories[c] * words[w] / classes[d])
    return total


@pytest.mark.parametrize("passes", [0, 1, 2, 20])
@pytest.mark.parametrize("seed", range(3))
def test_the_likelihood_never_falls_and_equals_a_plain_recomputation(seed, passes):
    text = random_text(seed)
    result = cluster_words(text, 4, passes)
    assert list(result.log_likelihoods) == sorted(result.log_likelihoods)
    assert (result.log_likelihoods[-1] > result.log_likelihoods[0]) == (passes > 0)
    assert result.log_likelihoods[-1] == pytest.approx(plain_log_likelihood(text, result.class_of))


@pytest.mark.parametrize("seed", range(3))
def test_passes_stop_when_no_single_move_would_help(seed):
    text = random_text(seed)
    result = cluster_words(text, 4, 50)
    assert len(result.log_likelihoods) < 51
    for word, other in itertools.product(result.class_of, range(4)):
        moved = {**result.class_of, word: other}
        assert plain_log_likelihood(text, moved) < result.log_likelihoods[-1] + 1e-5


def test_parts_of_speech_are_found_and_unseen_words_join_the_rare_ones():
    kinds = [["the", "a"], ["wolf", "fox", "hen", "crow", "hare"], ["ran", "slept", "sang"]]
    result = cluster_words(list(itertools.product(*kinds)), 3, 10)
    found = [set(result.encode(kind)) for kind in kinds]
    assert sorted(map(sorted, found)) == [["C0"], ["C1"], ["C2"]]
    assert result.encode(["badger"]) == result.encode(["wolf"])


def test_the_order_of_the_sentences_does_not_matter():
    assert cluster_words(random_text(0), 5, 3) == cluster_words(random_text(0)[::-1], 5, 3)


def test_with_fewer_words_than_classes_each_has_its_own():
    words = ["the", "wolf", "<s>"]
    assert len(set(cluster_words([words], 1000, 2).encode(words))) == 3


@pytest.mark.parametrize(
    ("text", "classes", "passes", "message"),
    [([[]], 2, 1, "no words"), ([["a"]], 0, 1, "at least 1"), ([["a"]], 2, -1, "at least 0")],
)
def test_impossible_requests_are_refused(text, classes, passes, message):
    with pytest.raises(InputError, match=message):
        cluster_words(text, classes, passes)


def test_saved_classes_load_unchanged(tmp_path):
    result = cluster_words([*random_text(0), ["Zoë", "", "old mill"]], 4, 2)
    write_json(tmp_path / "classes.json", result)
    assert read_json(tmp_path / "classes.json", WordClasses) == result
