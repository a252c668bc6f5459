import json

import pytest

from pellucid.errors import InputError, SetupError
from pellucid.models.backbones import load_encoder, load_encoder_decoder
from pellucid.models.saving import open_saved, saving
from pellucid.rcmd.settings import RCMDSettings


def save(folder, max_tokens=9):
    with saving(folder, "toy", RCMDSettings(max_tokens=max_tokens)) as staged:
        (staged / "weights").write_text("1 2 3")


@pytest.fixture
def model(tmp_path):
    save(tmp_path / "model")
    return tmp_path / "model"


def test_a_model_can_be_saved_over_and_moved(model):
    save(model, 11)
    assert open_saved(model.rename(model.with_name("moved")), "toy", RCMDSettings).max_tokens == 11


def test_saving_never_deletes_other_files(model):
    (model / "notes.txt").write_text("mine")
    for folder in (model, model.parent):
        with pytest.raises(InputError, match="would delete"):
            save(folder)
    assert (model / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda model: (model / "weights").write_text("1 2"), "damaged: weights"),
        (lambda model: (model / "weights").unlink(), "weights is missing"),
        (lambda model: (model / "pellucid.json").unlink(), "not a saved Pellucid model"),
        (lambda model: (model / "pellucid.json").write_text("{"), "pellucid.json: Invalid JSON"),
        (lambda model: (model / "pellucid.json").write_text(json.dumps({"format_version": 2})), "Upgrade Pellucid"),
    ],
)
def test_a_model_that_cannot_be_trusted_is_refused(model, harm, message):
    harm(model)
    with pytest.raises(InputError, match=message):
        open_saved(model, "toy", RCMDSettings)


def test_another_kind_of_model_is_refused(model):
    with pytest.raises(InputError, match="'toy', not 'rcmd'"):
        open_saved(model, "rcmd", RCMDSettings)


def test_an_unsuitable_backbone_is_named(tiny_encoder, tmp_path):
    for load, folder in [(load_encoder, tmp_path), (load_encoder_decoder, tiny_encoder)]:
        with pytest.raises(InputError, match=f"{folder.name} (holds no model|is a bert model)"):
            load(folder)
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(SetupError, match=f"Cannot load the model.*{tmp_path.name}"):
        load_encoder(tmp_path)
    with pytest.raises(InputError, match="512 tokens at most"):
        load_encoder(tiny_encoder).check_window(513)
