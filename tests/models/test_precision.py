import pickle

import pytest
import torch
from tests.conftest import save_chat_model

from pellucid import FocusGenerator, PostHocClassifier, RCMDScorer
from pellucid.errors import InputError
from pellucid.files import hash_folder
from pellucid.models import precision

PAIR = "The film is long and good.", "A good book"


@pytest.fixture
def bfloat16(monkeypatch):
    """Any processor can emulate the type."""
    monkeypatch.setattr(precision, "has_bfloat16", lambda _: True)


def test_a_fast_score_is_near_the_exact_one_and_says_how_it_was_made(bfloat16, tiny_encoder):
    exact, fast = (RCMDScorer.load(tiny_encoder, precision=asked) for asked in ("exact", "fast"))
    expected, result = exact.compare(*PAIR), pickle.loads(pickle.dumps(fast)).compare(*PAIR)
    assert (expected.precision, result.precision, fast.align(*PAIR).precision) == ("exact", "fast", "fast")
    assert 0 < abs(result.score - expected.score) < 0.01
    assert "at fast precision" in result.__html__()
    assert fast.backbone.conventions.ignores_padding


def test_a_fast_model_is_saved_with_its_exact_weights(bfloat16, tiny_encoder, tmp_path):
    for asked in ("exact", "fast"):
        RCMDScorer.load(tiny_encoder, precision=asked).save(tmp_path / asked)
    assert hash_folder(tmp_path / "fast") == hash_folder(tmp_path / "exact")


def test_logits_are_not_rounded(bfloat16, tiny_classifier):
    logits = PostHocClassifier.load(tiny_classifier, precision="fast").logits(PAIR)
    assert (logits != logits.bfloat16()).all()
    torch.testing.assert_close(logits, PostHocClassifier.load(tiny_classifier).logits(PAIR), atol=0.2, rtol=0)


@pytest.mark.parametrize("method", ["loo", "gradient_norm", "cached_loo"])
def test_attribution_and_steering_work(bfloat16, tiny_t5, tmp_path, method):
    folder = save_chat_model(tmp_path) if method == "cached_loo" else tiny_t5
    exact, fast = (FocusGenerator.load(folder, precision=asked) for asked in ("exact", "fast"))
    expected, result = (model.attribute(" ".join(PAIR), "good film", method=method) for model in (exact, fast))
    assert [span.score for span in result.sentences] == pytest.approx([s.score for s in expected.sentences], 0.1, 0.1)
    fast.settings = fast.settings.model_copy(update={"max_target_tokens": 4})
    assert (result.precision, fast.steer("A film. [[A book.]]").precision) == ("fast", "fast")


def test_without_the_instructions_it_stays_exact_and_says_so(monkeypatch, tiny_encoder, caplog):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    monkeypatch.setenv("PELLUCID_DEVICE", "cpu")
    fast = RCMDScorer.load(tiny_encoder, precision="fast")
    assert fast.compare(*PAIR) == RCMDScorer.load(tiny_encoder).compare(*PAIR)
    assert "so the precision stays exact" in caplog.text


def test_an_unknown_precision_is_refused(tiny_encoder):
    with pytest.raises(InputError, match="exact, fast"):
        RCMDScorer.load(tiny_encoder, precision="int8")
