import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.text.sentences import split_sentences
from pellucid.text.words import plain_form, plain_text, split_words, treebank_form


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, and she won’t.", "I ca n't , and she wo n’t ."),
        ("Dr. Lee's dogs' well-kept U.S. home", "Dr. Lee 's dogs ' well-kept U.S. home"),
        ("$1,000.50 at 10:30... o'clock--no", "$ 1,000.50 at 10:30 ... o'clock -- no"),
        ("It 's fine , is n't it ?", "It 's fine , is n't it ?"),
        ("cafe\u0301🙂ok", "cafe\u0301 🙂 ok"),
        ("स्कूल खुला है। مُدَرِّس می\u200cخواهم", "स्कूल खुला है । مُدَرِّس می\u200cخواهم"),
        ("学校已经关闭𠀀iPhone。สะพานปิดแล้ว", "学校 已经 关闭 𠀀 iPhone 。 สะพาน ปิด แล้ว"),
        ("👩\u200d👩\u200d👧❤\ufe0f", "👩\u200d👩\u200d👧 ❤\ufe0f"),
    ],
)
def test_words_split_as_in_the_penn_treebank(text, expected):
    assert [word.text for word in split_words(text)] == expected.split()


@pytest.mark.parametrize("split", [split_words, split_sentences])
@settings(derandomize=True, deadline=None, database=None)
@given(text=st.text() | st.text("aB n't.!\"’-\n🙂[1]*>:#大。ก\r)"))
def test_spans_slice_the_text_and_lose_only_white_space(split, text):
    spans = split(text)
    assert all(text[span.start : span.end] == span.text != "" for span in spans)
    assert "".join("".join(span.text for span in spans).split()) == "".join(text.split())


def test_treebank_forms_tell_opening_quotes_from_closing_ones():
    text = "\"Say 'yes' (twice)--\" she said, “now”."
    forms = [treebank_form(word, text) for word in split_words(text)]
    assert " ".join(forms) == "`` Say ` yes ' -LRB- twice -RRB- -- '' she said , `` now '' ."


def test_plain_form_undoes_treebank_escapes():
    assert list(map(plain_form, ["-LRB-", "``", r"and\/or", "’s"])) == ["(", '"', "and/or", "'s"]


def test_treebank_tokens_go_back_to_running_text():
    text = "She said, \"It isn't Bo's (yet)!\" Then--"
    assert plain_text(treebank_form(word, text) for word in split_words(text)) == text.replace("--", " --")
