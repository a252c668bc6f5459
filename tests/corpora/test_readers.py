"""The readers on small files written here. test_real_corpora.py has the real ones."""

import pytest

from pellucid.corpora.cloze import Question, read_questions, write_questions
from pellucid.corpora.examples import ScoredPair, Triplet, seeded_subset
from pellucid.corpora.nli import Inference, build_triplets, without_sentences
from pellucid.corpora.personachat import Dialogue, Turn, normalise, turns_of
from pellucid.corpora.sst import read_sst2, read_sst5, read_sst_phrases
from pellucid.corpora.sts import read_stsb
from pellucid.corpora.subj import read_subj
from pellucid.corpora.tables import read_table
from pellucid.corpora.trec import read_trec
from pellucid.corpora.user_files.books import read_book
from pellucid.errors import InputError


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "file.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "file.txt"

    return write


def test_a_table_is_read_by_column_name_as_a_spreadsheet_saves_it(written):
    path = written('\ufeffscore\tid\tb\ta\r\n4.5\t1\t"two\tone \r\n\r\n')
    assert read_table(path, ScoredPair) == [ScoredPair("one", '"two', 4.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column 'a'"),
        ("a,b,score\n", "no column 'a'. Its columns: a,b,score"),
        ("a\tb\tscore\nx\ty\n", "line 2: expected 3 columns, found 2"),
        ("a\tb\tscore\nx\t \t1\n", "line 2: b is empty"),
        ("a\tb\tscore\nx\ty\t1\nx\ty\thigh\n", "line 3: score"),
        (b"a\tb\tscore\ncaf\xe9\ty\t1\n", "not UTF-8"),
    ],
)
def test_a_bad_table_names_the_file_the_line_and_the_cause(written, text, message):
    with pytest.raises(InputError, match=f"file.txt.*{message}"):
        read_table(written(text), ScoredPair)


def test_sst2_drops_neutral_roots_and_unescapes(written):
    path = written("(4 (2 -LRB-) (2 (3 warm\\/wise) (2 -RRB-)))\n(2 (2 so) (2 so))\n(1 (2 too) (1 damp))\n")
    assert [(row.text, row.label) for row in read_sst2(path)] == [
        ("( warm/wise )", "positive"),
        ("too damp", "negative"),
    ]


def test_sst5_keeps_every_root_and_refuses_other_trees(written):
    assert [row.label for row in read_sst5(written("(0 (0 grim))\n(2 (2 so))"))] == ["very negative", "neutral"]
    with pytest.raises(InputError, match="'a cat' has the label 'NP'"):
        read_sst5(written("(NP (DT a) (NN cat))"))


def test_sst_phrases_are_spans_of_the_sentence_with_their_sentiment(written):
    ((text, spans),) = read_sst_phrases(written("(3 (1 (2 -LRB-) (0 so\xa0wet)) (4 (2 yet) (4 fun)))")).items()
    assert [(text[span.start : span.end], span.score) for span in spans] == [
        *[("( so wet yet fun", 1), ("( so wet", -1), ("(", 0), ("so wet", -2)],
        *[("yet fun", 2), ("yet", 0), ("fun", 2)],
    ]


def test_trec_is_latin_1_and_a_fine_label_keeps_its_group(written):
    path = written(b"LOC:other Where is the `` caf\xe9 '' ?\n")
    assert [(row.text, row.label) for row in read_trec(path, fine=True)] == [('Where is the " café " ?', "LOC:other")]
    assert read_trec(path, fine=False)[0].label == "LOC"
    with pytest.raises(InputError, match="line 2: expected a label"):
        read_trec(written("NUM:date When ?\nWho ?\n"), fine=False)


def test_subj_is_not_cut_at_an_ellipsis(written):
    path = written(b"well\x85 fine \n")
    assert [(row.text, row.label) for row in read_subj(path, path)] == [
        ("well… fine", "subjective"),
        ("well… fine", "objective"),
    ]


def test_stsb_does_not_join_rows_at_a_quote(written):
    path = written('g\tf\t2012\t1\t3.2\t"Open quote\tb\ng\tf\t2012\t2\t1.0\tc\td\tsource\tsource\n')
    assert read_stsb(path) == [ScoredPair('"Open quote', "b", 3.2), ScoredPair("c", "d", 1.0)]


def test_triplets_group_by_premise_across_spellings_and_avoid_held_out_sentences():
    rows = [
        Inference("A kite rises.", "It is up.", "entailment"),
        Inference("a kite rises .", "It falls.", "c"),
        Inference("A kite rises.", "It sinks.", "contradiction"),
        Inference("A kite rises.", "It is red.", "neutral"),
        Inference("Alone.", "No contradiction here.", "e"),
    ]
    falls, sinks = (Triplet("A kite rises.", "It is up.", negative) for negative in ("It falls.", "It sinks."))
    assert build_triplets(rows) == [falls, sinks]
    assert without_sentences([falls, sinks], ["it falls"]) == [sinks]


def test_turns_drop_the_silence_and_keep_earlier_responses():
    first, second = turns_of([Dialogue(["i knit."], [("__SILENCE__", "hello"), ("hi", "i knit")])])
    assert (first.history, second.history, second.response) == ([], ["hello", "hi"], "i knit")


def test_dialogue_text_is_normalised_to_one_style():
    assert normalise(" Well , I’m  off !") == normalise("well, i'm off!") == "well, i'm off!"


def test_a_highlight_must_index_a_sentence():
    with pytest.raises(ValueError, match="do not all index"):
        Turn(["i knit."], [], "yes", persona_highlights=[1])


@pytest.mark.parametrize("start", ["*** START OF THIS PROJECT GUTENBERG EBOOK X ***", "*END THE SMALL PRINT! X*END*"])
def test_a_book_loses_its_boilerplate(written, start):
    lines = ["Terms.", start, "", "Produced by nobody", "", '"It _is_', "late,\" said Mo. Mo didn't go.", ""]
    book = read_book(written("\r\n".join([*lines, "End of Project Gutenberg's X", "More terms."])))
    assert [" ".join(words) for words in book.sentences] == ["`` It is late , '' said Mo .", "Mo did n't go ."]


def test_questions_round_trip_in_the_official_format(tmp_path):
    question = Question(
        [("A", "fox", "ran", "."), ("A", "hen", "hid", ".")], ("The", "XXXXX", "."), "fox", ["hen", "fox"]
    )
    write_questions(tmp_path / "q.txt", [question, question])
    assert (tmp_path / "q.txt").read_text() == "1 A fox ran .\n2 A hen hid .\n3 The XXXXX .\tfox\t\then|fox\n\n" * 2
    assert read_questions(tmp_path / "q.txt") == [question, question]


@pytest.mark.parametrize(
    ("text", "message"),
    [("1 a\n3 b\n", "line 2"), ("1 a\n2 no blank\ta\t\ta|b\n", "line 2.*XXXXX"), ("1 a\n", "middle of a question")],
)
def test_bad_questions_are_refused(written, text, message):
    with pytest.raises(InputError, match=message):
        read_questions(written(text))


def test_a_seeded_subset_keeps_the_order_and_grows_by_adding():
    items = list(range(100))
    small, large = seeded_subset(items, 10, 1), seeded_subset(items, 20, 1)
    assert small == sorted(small) != seeded_subset(items, 10, 2)
    assert set(small) < set(large)
    assert seeded_subset(items, None, 1) == seeded_subset(items, 500, 1) == items
