import pytest
from tests.conftest import save_generator, save_tokenizer

from pellucid import FocusSettings
from pellucid.focus.examples import FocusExample
from pellucid.focus.tokens import read_source, read_target
from pellucid.models.backbones import load_encoder_decoder


@pytest.mark.parametrize("template", ["$A", "$A [SEP]"])
@pytest.mark.parametrize("words", [2, 20])
def test_blenderbots_texts_end_once_within_the_window_whatever_its_tokenizer_adds(tmp_path, template, words):
    save_tokenizer(save_generator(tmp_path, "blenderbot"), template)
    backbone, text = load_encoder_decoder(tmp_path), "good " * words
    settings = FocusSettings(max_source_tokens=8, max_target_tokens=8)
    for read in (read_source, read_target):
        ids = read(backbone, FocusExample(text, text, []), settings).ids
        assert backbone.tokenizer.convert_ids_to_tokens(ids) == ["good"] * min(words, 7) + ["[SEP]"]
