import math
import random
import subprocess

import pytest

from pellucid.aoa.ngrams.escaping import escape_sentence
from pellucid.aoa.ngrams.kenlm_models import KenLM, find_lmplz
from pellucid.aoa.ngrams.kneser_ney import KneserNey
from pellucid.errors import InputError

needs_lmplz = pytest.mark.skipif(find_lmplz() is None, reason="lmplz is not built: scripts/build_kenlm.sh")


def random_text(seed, sentences, vocabulary, longest):
    generator = random.Random(seed)
    words = [f"w{rank}" for rank in range(vocabulary)]
    weights = [1 / (rank + 1) for rank in range(vocabulary)]
    return [generator.choices(words, weights, k=generator.randint(0, longest)) for _ in range(sentences)]


TEXTS = {
    "one word": [["wolf"]],
    "empty sentences": [[], [], []],
    "one word repeated": [["a"] * 12, ["a"] * 3],
    "one sentence repeated": [["the", "wolf", "ran", "into", "the", "wood"]] * 5,
    "awkward tokens": [["<s>", "a b", "", "</s>"], ["<unk>", "<UNK>", "\n", "\0", "a b", "-inf", "\\end\\"]],
    # lmplz counts the newest word's n-grams differently when it estimates the discounts.
    "newest word repeated": [*random_text(1, 20, 40, 12), *[["w0", "w1", "newest"]] * 3],
    "document": random_text(2, 20, 300, 40),
    "few classes": random_text(3, 60, 3, 20),
    "book": random_text(4, 300, 100, 15),
}


def lmplz(text, order, path):
    options = ["-o", str(order), "--discount_fallback", "-S", "10M", "--vocab_estimate", "1000"]
    lines = "".join(escape_sentence(sentence) + "\n" for sentence in text).encode()
    command = [find_lmplz(), *options, "-T", f"{path.parent}/"]
    path.write_bytes(subprocess.run(command, input=lines, capture_output=True, check=True).stdout)


def read_arpa(path):
    """Give each n-gram's log probability and backoff."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if "\t" in line]
    return {(row[1], column): float(value) for row in rows for column, value in enumerate(row[::2])}


def queries(text):
    seen = text[:5] + text[-1:]
    changed = [[*sentence[:3], "unseen", *sentence[3:]] for sentence in seen]
    return [[], *seen, *changed, *(s[::-1] for s in seen), *(s[1:] + s[:2] for s in seen)]


@needs_lmplz
@pytest.mark.parametrize("order", [2, 3, 5, 8])
@pytest.mark.parametrize("name", TEXTS)
def test_the_model_equals_that_of_lmplz(name, order, tmp_path):
    text, ours, theirs = TEXTS[name], tmp_path / "ours.arpa", tmp_path / "theirs.arpa"
    model = KneserNey(text, order)
    model.write_arpa(ours)
    lmplz(text, order, theirs)

    written, expected = read_arpa(ours), read_arpa(theirs)
    assert written.keys() == expected.keys()
    assert max(abs(written[key] - expected[key]) for key in expected) < 1e-5
    loaded, reference = KenLM(ours), KenLM(theirs)
    for sentence in queries(text):
        assert model.score(sentence) == pytest.approx(reference.score(sentence), abs=1e-4)
        assert loaded.score(sentence) == pytest.approx(reference.score(sentence), abs=1e-4)


@pytest.mark.parametrize("name", TEXTS)
def test_kenlm_scores_the_written_file_as_the_model_does(name, tmp_path):
    model = KneserNey(TEXTS[name], 8)
    model.write_arpa(tmp_path / "model.arpa")
    loaded = KenLM(tmp_path / "model.arpa")
    for sentence in queries(TEXTS[name]):
        assert model.score(sentence) == pytest.approx(loaded.score(sentence), abs=1e-4)


def test_a_one_word_text_gives_the_probabilities_worked_out_on_paper():
    # Every count is 1 and is discounted by 1/2. The words are "a", </s> and <unk>.
    unknown = 1 / 2 * 1 / 3
    unigram = 1 / 4 + unknown
    bigram = 1 / 2 + 1 / 2 * unigram
    model = KneserNey([["a"]], 2)
    assert model.score(["a"]) == pytest.approx(math.log10(bigram * bigram))
    assert model.score(["b"]) == pytest.approx(math.log10(1 / 2 * unknown * unigram))


def test_kenlms_own_symbols_are_ordinary_words():
    symbols = KneserNey([["<s>", "</s>", "<unk>"], ["<unk>", "<s>"]], 3)
    plain = KneserNey([["a", "b", "c"], ["c", "a"]], 3)
    assert symbols.score(["</s>", "<unk>", "<s>", "new"]) == plain.score(["b", "c", "a", "new"])


def test_an_empty_document_scores_every_word_alike():
    model = KneserNey(iter([]), 8)
    assert -math.inf < model.score(["wolf"]) == model.score(["fox"]) < 0


def test_a_discount_of_zero_leaves_no_sentence_impossible():
    # The bigram counts of counts are 2, 3 and 8, so D2 = 2 - 3 * (2 / 8) * 8 / 3 = 0.
    text = [["a"]] + [["b", "c"]] * 2 + [list("defghij")] * 3
    assert math.isfinite(KneserNey(text, 2).score(["b", "a"]))


def test_an_order_below_two_is_refused():
    with pytest.raises(InputError, match="at least 2"):
        KneserNey([["a"]], 1)
