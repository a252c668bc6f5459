"""Each method trains and explains on the GPU, and its results there are those of the CPU."""

import math
from typing import get_args

import pytest
from tests.conftest import save_chat_model

import pellucid
from pellucid.corpora.examples import LabelledText
from pellucid.corpora.tables import read_table
from pellucid.focus.attribution import AttributionMethod
from pellucid.focus.chat.baselines import context_cite
from pellucid.focus.examples import FocusExample
from pellucid.focus.judges import bert_scores, fluency_surprisals
from pellucid.focus.settings import SteeringMethod
from pellucid.models.backbones import load_encoder, load_language_model
from pellucid.models.devices import DEVICE, device_of
from pellucid.rcmd.settings import Method
from pellucid.selfexplain.audit.integrated_gradients import integrated_gradients
from pellucid.selfexplain.sufficiency import extract_evidence
from pellucid.text.sentences import split_sentences

THINGS = ["film", "book", "game", "play", "plot", "music", "story", "cast", "show", "song", "end", "start"]
SOURCES = [f"The {thing} is long. The book is funny and warm. A good {thing}." for thing in THINGS]
MARKED = "The film is long. [[The book is funny and warm.]] A game."


def test_the_parser_learns_its_trees(gpu, tiny_parser):
    (parse,) = tiny_parser.parse(["The film is good"])
    assert device_of(tiny_parser.model).type == gpu.type
    assert [phrase.text for phrase in parse.phrases] == ["The film is good", "The film", "is good"]


@pytest.mark.parametrize("frozen", [False, True])
def test_selfexplain(gpu, tiny_parser, tiny_encoder, root, tmp_path, as_on_the_cpu, frozen):
    rows = read_table(root / "data/sample/reviews/train.tsv", LabelledText)[:20]
    texts, options = [row.text for row in rows], {"frozen": True} if frozen else {"epochs": 1}
    model = pellucid.fit_classifier(texts, [row.label for row in rows], backbone=str(tiny_encoder), **options).model
    assert device_of(model.backbone.model).type == gpu.type
    asked = [texts[0], " ".join(texts[:9])]
    as_on_the_cpu(model, tmp_path / "model", lambda loaded: loaded.classify_many(asked, verify_shown=True))
    if not frozen:
        parses = model.parser.parse(texts[:2])
        assert all(extract_evidence(model, parses, budget=0.2, seen=True, seed=0)["lil_and_gil"])
        assert any(span.score for span in integrated_gradients(model.plain, model.prepare(parses)[0], 4, "pad"))


def test_post_hoc_and_fast(tiny_parser, tiny_classifier, monkeypatch):
    def explain(precision):
        classifier = pellucid.PostHocClassifier.load(tiny_classifier, precision=precision)
        return [result.output for result in classifier.classify_many(SOURCES[:2], [None, "It is good."])]

    exact, fast = explain("exact"), explain("fast")
    monkeypatch.setenv(DEVICE, "cpu")
    assert exact == pytest.approx(explain("exact"), abs=1e-3)
    assert fast == pytest.approx(exact, abs=0.2)


def test_rcmd(gpu, tiny_encoder, tmp_path, as_on_the_cpu):
    model = pellucid.fit_scorer(SOURCES, THINGS, THINGS[::-1], backbone=str(tiny_encoder), epochs=1).model
    assert device_of(model.backbone.model).type == gpu.type
    pair = "The film is long.", "A long and funny book"
    as_on_the_cpu(
        model, tmp_path, lambda loaded: [loaded.align(*pair), *(loaded.compare(*pair, way) for way in get_args(Method))]
    )


def every_way(generator, methods):
    generator.settings = generator.settings.model_copy(update={"max_target_tokens": 8})
    return [
        *(generator.attribute(SOURCES[0], "funny book. long film.", method=method, verify=1) for method in methods),
        *(generator.steer(MARKED, method=method) for method in get_args(SteeringMethod)),
    ]


def test_focus_vectors(gpu, tiny_generator, tmp_path, as_on_the_cpu):
    model = pellucid.fit_generator(SOURCES, THINGS, backbone=str(tiny_generator), fine_tune=True, epochs=1).model
    assert device_of(model.vectors).type == gpu.type
    methods = [method for method in get_args(AttributionMethod) if method != "cached_loo"]
    as_on_the_cpu(model, tmp_path, lambda loaded: every_way(loaded, methods))


def test_a_chat_model(gpu, tmp_path, as_on_the_cpu):
    model = pellucid.fit_generator(SOURCES[:10], backbone=str(save_chat_model(tmp_path / "chat")), epochs=1).model
    assert device_of(model.vectors).type == gpu.type
    as_on_the_cpu(model, tmp_path / "model", lambda loaded: every_way(loaded, ["cached_loo", "loo", "attention"]))
    example = FocusExample(SOURCES[0], "funny book", split_sentences(SOURCES[0]), [], "")
    assert len(context_cite(model, example, seed=0)) == 3


def test_the_judges(tiny_encoder, tmp_path):
    judge = load_encoder(tiny_encoder)
    assert bert_scores(judge, 1, SOURCES[:1], SOURCES[:1]) == pytest.approx([1], abs=1e-3)
    judge = load_language_model(save_chat_model(tmp_path))
    judge.tokenizer.eos_token = "[SEP]"
    assert math.isfinite(fluency_surprisals(judge, SOURCES[:2]).sum())


def test_the_reader(gpu, tiny_filler, tmp_path, as_on_the_cpu):
    pytest.importorskip("kenlm")
    asked = [
        (source, "A good XXXXX.", thing, ["long", "warm", thing]) for source, thing in zip(SOURCES, THINGS, strict=True)
    ]
    questions = [pellucid.make_question(*question) for question in asked * 3]
    model = pellucid.fit_reader(questions, order=3, pretrained_model=tiny_filler, epochs=1).model
    assert device_of(model.readers[0].model).type == gpu.type
    as_on_the_cpu(model, tmp_path, lambda loaded: [loaded.answer(*asked[0][:2], pretrained=on) for on in (False, True)])
