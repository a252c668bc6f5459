"""Tiny random models with real tokenizers, and the real corpora where there is a mirror."""

import os
import re
import shutil
import string
import tarfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

pytest_plugins = ["tests.tiny_stanza"]

# The models are tiny, and more threads only wait for one another.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def mirror():
    if not (folder := os.environ.get("PELLUCID_MIRROR")):
        pytest.skip("needs the real corpora: set PELLUCID_MIRROR")
    return Path(folder).resolve()


def save_tokenizer(folder, template):
    """WordPiece over the sample's review words and single letters, so that most other words split."""
    from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    words = sorted(set(re.findall("[a-z]{2,}", (ROOT / "data/sample/reviews/train.tsv").read_text().lower())))
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *string.punctuation, *letters, *(f"##{c}" for c in letters), *words]
    tokenizer = Tokenizer(models.WordPiece({token: n for n, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.post_processor = processors.TemplateProcessing(template, special_tokens=[("[CLS]", 2), ("[SEP]", 3)])
    special = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    return len(tokens)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("encoder")
    size = save_tokenizer(folder, "[CLS] $A [SEP]")
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=size, **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_classifier(tiny_encoder, tmp_path_factory):
    import torch
    from transformers import AutoConfig, BertForSequenceClassification

    folder, labels = tmp_path_factory.mktemp("classifier"), {"bad": 0, "fair": 1, "good": 2}
    save_tokenizer(folder, "[CLS] $A [SEP]")
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(tiny_encoder, initializer_range=0.3)
    config.update({"label2id": labels, "id2label": dict(enumerate(labels))})
    BertForSequenceClassification(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_filler(tiny_encoder, tmp_path_factory):
    import torch
    from transformers import AutoConfig, AutoTokenizer, BertForMaskedLM

    folder, tokenizer = tmp_path_factory.mktemp("filler"), AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.add_special_tokens({"mask_token": "[MASK]"})
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(tiny_encoder, vocab_size=len(tokenizer), initializer_range=0.3)
    BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    return save_generator(tmp_path_factory.mktemp("t5"), "t5")


@pytest.fixture(scope="session", params=["t5", "bart", "blenderbot"])
def tiny_generator(request, tmp_path_factory):
    return save_generator(tmp_path_factory.mktemp(request.param), request.param)


def save_generator(folder, family):
    import torch
    from transformers import AutoConfig, AutoModelForSeq2SeqLM, T5Config

    shared = {"d_model": 32, "pad_token_id": 0, "eos_token_id": 3, "decoder_start_token_id": 0}
    shared["vocab_size"] = save_tokenizer(folder, "$A [SEP]")
    if family == "t5":
        config = T5Config(d_kv=8, d_ff=64, num_layers=2, num_heads=2, **shared)
    else:
        sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
        sides = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sizes.items()}
        config = AutoConfig.for_model(
            family, init_std=0.2, forced_eos_token_id=None, max_position_embeddings=512, **sides, **shared
        )
    torch.manual_seed(0)
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return folder


def save_chat_model(folder):
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    config = LlamaConfig(vocab_size=save_tokenizer(folder, "[CLS] $A"), initializer_range=0.3, eos_token_id=3, **shape)
    LlamaForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture
def stop_after(monkeypatch):
    """A block whose training is interrupted after so many steps, each of which leaves a checkpoint."""
    from pellucid.training.checkpoints import INTERVAL, Checkpoints

    @contextmanager
    def stop_after(steps):
        save, done = Checkpoints.save_if_due, count(1)

        def save_and_stop(checkpoints):
            save(checkpoints)
            if next(done) == steps:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setenv(INTERVAL, "0")
            patch.setattr(Checkpoints, "save_if_due", save_and_stop)
            yield

    return stop_after


@pytest.fixture(scope="session")
def chart_parser():
    from pellucid.parsing.backends import load_parser

    return load_parser()


@pytest.fixture
def page():
    """A page of real Chromium."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield browser.new_page(viewport={"width": 1400, "height": 1000})
        browser.close()


@pytest.fixture
def release(tmp_path):
    """What the first release stored: see release/store.py."""
    with tarfile.open(ROOT / "tests/release/first_release.tar.xz") as archive:
        archive.extractall(tmp_path / "release", filter="data")
    shutil.copytree(ROOT / "data/sample", tmp_path / "release/project/data/sample")
    return tmp_path / "release"
