"""Attribution for chat models, against the model's own plain passes."""

import pytest
import torch

from pellucid import FocusGenerator
from pellucid.errors import InputError
from pellucid.focus.chat import decoder
from pellucid.focus.chat.cached_loo import cached_leave_one_out
from pellucid.text.spans import Span

PASSAGES = ["The film is long. The music is good.", "The book is dull.", "The game is fun. It is short."]
SOURCE, QUESTION, ANSWER = "\n\n".join(PASSAGES), "Is it good?", "the film is good. the book is long."


@pytest.fixture
def plain(own_prompt):
    """The answer's log probability in one pass of the unchanged model. `hidden` text is unseen after the source."""

    @torch.no_grad()
    def plain(generator, source, hidden=None):
        model, tokenizer = generator.backbone.model, generator.backbone.tokenizer
        answer = tokenizer(ANSWER if tokenizer.chat_template else f" {ANSWER}")["input_ids"]
        ids = torch.tensor([own_prompt(generator, f"{source}\n\n{QUESTION}") + answer])
        mask = None
        if hidden:
            before = [tokenizer.decode(ids[0, : n + 1]) for n in range(ids.shape[1])]
            first = next(n for n, text in enumerate(before) if len(text) > before[-1].index(hidden))
            last, end = (next(n for n, text in enumerate(before) if part in text) + 1 for part in (hidden, source))
            mask = torch.ones(ids.shape[1], ids.shape[1], dtype=torch.bool).tril()[None, None]
            mask[..., end:, first:last] = False
        logits = model(input_ids=ids, attention_mask=mask).logits[0, -len(answer) - 1 : -1]
        return float(logits.log_softmax(1)[range(len(answer)), answer].sum())

    return plain


def test_exact_leave_one_out_is_the_models_own(any_family, plain, monkeypatch):
    monkeypatch.setattr(decoder, "CHUNK", 7)
    result = any_family.attribute(passages=PASSAGES, target=ANSWER, question=QUESTION, method="loo")
    whole = plain(any_family, SOURCE)
    assert sum(claim.log_probability for claim in result.claims) == pytest.approx(whole, abs=1e-3)
    for sentence in result.sentences:
        kept = filter(None, (passage.replace(sentence.text, "").strip() for passage in PASSAGES))
        assert sentence.score == pytest.approx(whole - plain(any_family, "\n\n".join(kept)), abs=1e-3)
    for passage in result.passages:
        rest = "\n\n".join(text for text in PASSAGES if text != passage.text)
        assert passage.score == pytest.approx(whole - plain(any_family, rest), abs=1e-3)
        assert PASSAGES[int(passage.id) - 1] == SOURCE[passage.start : passage.end] == passage.text


def test_capped_logits_are_the_models_own(build, plain):
    generator = build("gemma2", "eager", attn_logit_softcapping=1.0)
    claims = generator.attribute(SOURCE, ANSWER, question=QUESTION).claims
    assert sum(claim.log_probability for claim in claims) == pytest.approx(plain(generator, SOURCE), abs=1e-3)


def test_the_default_hides_a_sentence_from_the_question_and_the_answer_alone(llama, plain, monkeypatch):
    monkeypatch.setattr("pellucid.focus.chat.cached_loo.MIN_SHARE", 1e9)
    result = llama.attribute(SOURCE, ANSWER, question=QUESTION)
    assert (result.method, result.verified) == ("cached_loo", [])
    for sentence in result.sentences:
        assert sentence.score == pytest.approx(plain(llama, SOURCE) - plain(llama, SOURCE, sentence.text), abs=1e-3)
    assert result._repr_html_().count("<sub>≈") == len(result.sentences)


def test_verify_replaces_the_best_estimates_by_real_deletions(any_family, monkeypatch):
    monkeypatch.setattr("pellucid.focus.chat.cached_loo.MIN_SHARE", 1e9)
    exact = any_family.attribute(SOURCE, ANSWER, question=QUESTION, method="loo")
    result = any_family.attribute(SOURCE, ANSWER, question=QUESTION, verify=2)
    for found, true in zip([result, *result.claims], [exact, *exact.claims], strict=True):
        falls = {sentence.start: sentence.score for sentence in true.sentences}
        for sentence in found.sentences[:2]:
            assert not result.is_estimate(sentence)
            assert sentence.score == pytest.approx(falls[sentence.start], abs=1e-3)


def test_the_source_is_read_once_and_exact_deletions_reuse_its_start(llama, tokens_read):
    source = " ".join(f"The film number {n} is good." for n in range(30))
    size, counts = len(llama.backbone.tokenizer(source)["input_ids"]), tokens_read(llama)
    llama.attribute(source, "Good.")
    assert size < sum(counts) < 3 * size
    counts.clear()
    llama.attribute(source, "Good.", method="loo")
    assert sum(counts) < 0.6 * 30 * size


def test_every_copy_of_a_repeated_fact_gets_its_share():
    """A model that needs any one of two sentences for 10 nats, and a third for 2."""
    sentences = [Span(str(n), n, n + 1) for n in range(8)]

    class Known:
        def hidden(self, groups):
            falls = [10 * ({sentences[1], sentences[6]} <= group) + 2 * (sentences[3] in group) for group in groups]
            return torch.tensor([falls, falls], dtype=torch.float32)

        def slopes(self, spans, faintness=0):
            return torch.tensor([[0, faintness, 0, 1, 0, 0, faintness, 0]] * 2, dtype=torch.float32)

        def log_probabilities(self):
            return [-1.0]

    scores = cached_leave_one_out(Known(), sentences, [], 0)
    assert scores.sentences[0].tolist() == [0, 5, 0, 2, 0, 0, 5, 0]
    assert (scores.repeats, scores.falls) == ([[sentences[1], sentences[6]]], [10])


def test_attention_is_the_models_own(build, own_prompt):
    generator = build("qwen2", "eager")
    tokenizer, model = generator.backbone.tokenizer, generator.backbone.model
    (sentence,) = generator.attribute(PASSAGES[1], ANSWER, method="attention").sentences
    answer, size = tokenizer(ANSWER)["input_ids"], len(tokenizer(PASSAGES[1])["input_ids"])
    start = len(tokenizer("<|start|>user\n")["input_ids"])
    layers = model(torch.tensor([own_prompt(generator, PASSAGES[1]) + answer]), output_attentions=True).attentions
    own = torch.stack(layers)[..., -len(answer) - 1 : -1, start : start + size].sum()
    assert sentence.score == pytest.approx(own.item(), abs=1e-3)


def test_a_long_source_fills_the_window_and_keeps_its_question(llama, tokens_read):
    counts = tokens_read(llama)
    result = llama.attribute(
        passages=["The film is good. " * 30] * 4, target=ANSWER, question=QUESTION, method="attention"
    )
    assert result.unread[0].end == len(result.source.rstrip())
    assert len(result.passages) == 3
    assert 395 < sum(counts[:3]) <= 400


@pytest.mark.parametrize("generator", ["chat", "t5"])
def test_passages_have_ids_and_many_inputs_name_a_bad_one(llama, tiny_t5, generator):
    generator = llama if generator == "chat" else FocusGenerator.load(tiny_t5)
    passages = [{"id": "a", "text": PASSAGES[0]}, {"id": 7, "text": PASSAGES[1]}]
    first, second = generator.attribute_many(passages=[passages] * 2, targets=[ANSWER] * 2, question=[QUESTION, None])
    assert {passage.id for passage in first.claims[0].passages} == {"a", "7"}
    assert first.passages[0].score != second.passages[0].score
    with pytest.raises(InputError, match="Input 2: The text of passage 1 must be a string"):
        generator.attribute_many(passages=[passages, [{"body": "Good."}]], targets=[ANSWER] * 2)
    with pytest.raises(InputError, match="not both"):
        generator.attribute(SOURCE, passages=passages)


def test_a_model_whose_attention_is_of_another_kind_is_refused(build):
    with pytest.raises(InputError, match="bloom model, whose attention Pellucid cannot reproduce"):
        build("bloom", "eager", layer_types=None)


def test_a_verified_score_is_the_real_fall_unless_it_is_marked_as_shared(llama, monkeypatch):
    monkeypatch.setattr("pellucid.focus.chat.cached_loo._repeats", lambda *_: [0, 2])
    monkeypatch.setattr(
        "pellucid.focus.chat.cached_loo._credit", lambda alone, *_: 0 * alone + torch.tensor([1, 0, 1, 0, 0])
    )
    result = llama.attribute(SOURCE, ANSWER, question=QUESTION, verify=5)
    exact = {
        span.start: span.score for span in llama.attribute(SOURCE, ANSWER, question=QUESTION, method="loo").sentences
    }
    differs = [span.score != pytest.approx(exact[span.start], abs=1e-3) for span in result.sentences]
    assert [result.written(span).endswith("*") for span in result.sentences] == differs
    assert sum(differs) == 2
    assert "deleting it alone costs less" in result._repr_html_()
