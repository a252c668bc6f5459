import itertools

from pellucid.aoa.ngrams.escaping import escape, escape_sentence


def test_ordinary_words_are_left_alone():
    assert escape_sentence(["Zoë", "n't", "--", "狼", "."]) == "Zoë n't -- 狼 ."


def test_every_token_becomes_one_distinct_encodable_word():
    pieces = ["", "%", "0020", " ", "\t", "\n", "\r", "\0", "\x0b", "\ud800", "<s>", "</s>", "<unk>", "<UNK>"]
    tokens = {"".join(parts) for parts in itertools.product(pieces, repeat=3)}
    words = {escape(token).encode() for token in tokens}
    assert len(words) == len(tokens)
    assert all(word.split() == [word] and b"\0" not in word and b"<" not in word for word in words)
