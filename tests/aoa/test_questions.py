import random

from pellucid.aoa.baselines import most_frequent_candidate
from pellucid.aoa.questions import build_questions
from pellucid.aoa.settings import QuestionSettings
from pellucid.corpora.books import TaggedBook
from pellucid.corpora.cloze import Question

LINES = [
    "Ana/NNP found/VBD a/DT key/NN ./.",
    "Doors/NNS and/CC doors/NNS faced/VBD Bo/NNP ./.",
    "Ana/NNP tried/VBD the/DT key/NN and/CC a/DT spoon/NN ./.",
    "It/PRP rained/VBD ./.",
]
BOOK = TaggedBook("test", *([[token.split("/")[part] for token in line.split()] for line in LINES] for part in (0, 1)))


def build(word_type, candidates):
    settings = QuestionSettings(context_sentences=2, candidates=candidates)
    return list(build_questions(BOOK, word_type, settings, random.Random(0)))


def test_the_blank_is_a_word_of_the_type_that_the_context_has():
    (question,) = build("common_nouns", 2)
    assert question.context == BOOK.sentences[:2]
    assert (" ".join(question.query), question.answer) == ("Ana tried the XXXXX and a spoon .", "key")
    assert sorted(question.candidates) == ["doors", "key"]


def test_common_nouns_fall_back_on_any_word_and_names_on_common_nouns():
    assert sorted(build("common_nouns", 8)[0].candidates) == ["Ana", "Bo", "a", "and", "doors", "faced", "found", "key"]
    assert sorted(build("named_entities", 2)[0].candidates) == ["Ana", "Bo"]
    assert sorted(build("named_entities", 4)[0].candidates) == ["Ana", "Bo", "doors", "key"]


def test_sentences_that_share_a_context_give_every_blank_and_are_not_in_it():
    lines = [["key", "door"], ["door", "hat", "key"], ["hat", "key"], ["hat", "door"]]
    book = TaggedBook("test", lines, [["NN"] * len(line) for line in lines])
    settings = QuestionSettings(context_sentences=1, candidates=2)
    questions = build_questions(book, "common_nouns", settings, random.Random(0), shared_context=2)
    assert [(*question.context, " ".join(question.query)) for question in questions] == [
        (lines[0], "XXXXX hat key"),
        (lines[0], "door hat XXXXX"),
        (lines[0], "hat XXXXX"),
        (lines[2], "XXXXX door"),
    ]


def test_the_answers_capitals_do_not_give_it_away():
    book = TaggedBook("test", [["key", "door"], ["KEY"]], [["NN", "NN"], ["NN"]])
    settings = QuestionSettings(context_sentences=1, candidates=2)
    (question,) = build_questions(book, "common_nouns", settings, random.Random(0))
    assert (question.answer, sorted(question.candidates)) == ("key", ["door", "key"])


def test_a_context_with_too_few_words_gives_no_question():
    assert build("named_entities", 5) == []


def test_the_most_frequent_candidate_is_counted_without_case():
    assert most_frequent_candidate(Question(BOOK.sentences[:2], ["XXXXX"], "key", ["key", "Doors"])) == "Doors"
