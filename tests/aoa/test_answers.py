import math
from dataclasses import replace

import pytest

import pellucid
from pellucid.aoa.api import AoAConfig, PretrainedConfig
from pellucid.aoa.features import LanguageModels
from pellucid.aoa.reader import Reader
from pellucid.aoa.settings import LanguageModelSettings, PretrainedSettings, WordClassSettings
from pellucid.corpora.cloze import Question
from pellucid.errors import InputError

DOCUMENT = "The red cup. The blue hat. The green box. The blue Hat. The zebra."
WEIGHTS = {"reader": 0.4, "global": 0.1, "local": 0.3, "word_class": 0.2}


@pytest.fixture(scope="module")
def system(reader, colour_questions, tiny_filler, tmp_path_factory):
    text = [sentence for question in colour_questions(50, 0) for sentence in question.context]
    folder = tmp_path_factory.mktemp("ngrams") / "models"
    models, _ = LanguageModels.estimate(text, folder, LanguageModelSettings(order=3), WordClassSettings(classes=4))
    pretrained = PretrainedConfig(
        settings=PretrainedSettings(backbone=tiny_filler), weights=WEIGHTS | {"pretrained": 1}
    )
    config = AoAConfig(trained_on="colours", n_best=3, weights=WEIGHTS, pretrained=pretrained)
    return pellucid.AoAReader([reader, Reader(reader.vocabulary, reader.settings)], models, config)


def test_an_answer_shows_its_mentions_and_the_query_words_behind_them(system):
    query = "The blue XXXXX."
    result = system.answer(DOCUMENT, query)
    probability = pytest.approx(math.exp(result.candidates[0].features["reader"]), abs=1e-5)
    assert (result.answer, len(result.candidates)) == ("hat", 3)
    assert sorted(DOCUMENT[span.start : span.end] for span in result.mentions) == ["Hat", "hat"]
    assert sorted(query[span.start : span.end] for span in result.query_words) == [".", "The", "XXXXX", "blue"]
    assert [sum(span.score for span in spans) for spans in (result.mentions, result.query_words)] == [probability] * 2
    assert [span.text for span in result.unknown] == ["zebra"]
    assert ["<mark" in part for part in result._repr_html_().split("Candidate")] == [True, True]


@pytest.mark.parametrize("others", [[], ["absent"]])
def test_the_shares_divide_the_lead_over_the_runner_up_whatever_else_is_listed(system, others):
    best, second, *_ = system.answer(DOCUMENT, "The blue XXXXX.", ["cup", "hat", *others]).candidates
    leads = {name: weight * (best.features[name] - second.features[name]) for name, weight in WEIGHTS.items()}
    assert best.shares == pytest.approx(leads)
    assert best.score == pytest.approx(sum(leads.values())) == pytest.approx(-second.score)
    assert leads["local"] > 0


def test_any_word_of_the_document_can_be_a_candidate_and_no_bracket(system):
    result = system.answer("(I sha'n't)", "The XXXXX.")
    assert sorted(candidate.text for candidate in result.candidates) == ["I", "n't", "sha'"]


def test_an_ensemble_averages_its_readers_probabilities(system):
    def probability(readers):
        ensemble = pellucid.AoAReader(readers, system.language_models, system.config)
        return math.exp(ensemble.answer(DOCUMENT, "The blue XXXXX.", ["hat"]).candidates[0].features["reader"])

    trained, untrained = (probability([reader]) for reader in system.readers)
    assert trained > untrained + 0.1
    assert probability(system.readers) == pytest.approx((trained + untrained) / 2)


def test_the_pretrained_feature_is_off_until_asked_for_and_then_sees_every_candidate(system):
    arguments = (DOCUMENT, "The red XXXXX.", ["box", "cup", "hat", "zebra", "absent"])
    assert [list(candidate.shares) for candidate in system.answer(*arguments).candidates] == [list(WEIGHTS)] * 3
    assert [list(candidate.shares)[-1] for candidate in system.answer(*arguments, pretrained=True).candidates] == [
        "pretrained"
    ] * 5
    without = pellucid.AoAReader(
        system.readers, system.language_models, system.config.model_copy(update={"pretrained": None})
    )
    with pytest.raises(InputError, match="no weights for the pretrained feature"):
        without.answer(*arguments, pretrained=True)


@pytest.mark.parametrize("context", [[], [[]], [["<s>", "</s>", "<unk>"]]])
def test_kenlms_own_symbols_and_empty_documents_do_no_harm(system, context):
    question = Question(context, ["<s>", "XXXXX"], "", ["<unk>", "</s>", "owl"])
    features = system.language_models.features(question)
    assert all(math.isfinite(value) for values in features.values() for value in values)
    assert len(set(features["global"])) == 1  # All three are only words that it has not seen


@pytest.mark.parametrize("pretrained", [False, True])
def test_a_saved_system_gives_the_same_answer_from_another_folder(system, tmp_path, pretrained):
    system.save(tmp_path / "a")
    loaded = pellucid.AoAReader.load((tmp_path / "a").rename(tmp_path / "b"))
    arguments = (DOCUMENT, "The red XXXXX.", ["box", "cup"])
    expected = replace(system.answer(*arguments, pretrained=pretrained), model=str(tmp_path / "b"))
    assert loaded.answer(*arguments, pretrained=pretrained) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("", "A XXXXX."), "document is empty"),
        (("A cup.", "No blank."), "XXXXX once, not 0"),
        (("...", "A XXXXX."), "at least one candidate"),
        (("A cup.", "A XXXXX.", ["hat", "box"]), "has none of: hat, box"),
        (("A cup.", "A XXXXX.", ["cup", None]), "must be a string"),
        (("A cup.", "A XXXXX.", "cup"), "not one string"),
        (("A cup.", "A XXXXX.", ["red cup"]), "'red cup' has 2"),
    ],
)
def test_bad_input_is_named(system, arguments, message):
    with pytest.raises(InputError, match=message):
        system.answer(*arguments)


def test_many_answers_are_the_single_ones_and_a_bad_input_is_named(system):
    queries, candidates = ["The red XXXXX.", "The blue XXXXX."], [None, ["hat", "box"]]
    singly = [system.answer(DOCUMENT, query, words) for query, words in zip(queries, candidates, strict=True)]
    assert system.answer_many([DOCUMENT] * 2, queries, candidates) == singly
    with pytest.raises(InputError, match="Input 2: The query must have"):
        system.answer_many([DOCUMENT] * 2, [queries[0], "No blank."])
