"""What each rival of the focus vectors is trained on, and shown."""

from dataclasses import replace

import pytest
from safetensors.torch import load_file

from pellucid import FocusGenerator
from pellucid.experiments.focus.steps import offset, predict, train
from pellucid.experiments.focus.steps.highlights import Highlighted
from pellucid.experiments.focus.systems import NO_HIGHLIGHT, SIBLING, VECTORS
from pellucid.files import read_json, write_jsonl
from pellucid.focus.examples import HeldOutExample
from pellucid.focus.model import FocusVectors
from pellucid.text.sentences import split_sentences
from pellucid.training.settings import TrainingSettings

pytestmark = pytest.mark.parametrize("tiny_generator", ["bart"], indirect=True)

TEXT = "The film is long. The book is funny."
FIRST, SECOND = split_sentences(TEXT)
ROW = HeldOutExample(TEXT, "long film", [FIRST, SECOND], [FIRST], sibling_highlights=[SECOND])


@pytest.fixture
def dev(tmp_path):
    write_jsonl(tmp_path / "dev", [ROW])
    return tmp_path / "dev"


@pytest.mark.parametrize(("system", "learned"), [(VECTORS, [True, True]), (NO_HIGHLIGHT, [True, False])])
def test_the_control_trains_only_the_vectors_of_what_is_not_highlighted(tiny_generator, dev, tmp_path, system, learned):
    write_jsonl(marked := tmp_path / "marked", [Highlighted("long film", "[[The film is long.]] A game.", [1])])
    training, path = TrainingSettings(epochs=1, batch_size=1, learning_rate=0.1, evaluations=1), tmp_path / "vectors"
    train.run(
        with_highlights=system == VECTORS,
        base=tiny_generator,
        highlighted=marked,
        dev=dev,
        training=training,
        seed=0,
        vectors=path,
    )
    assert (load_file(path)["bias"].abs().sum((0, 2)) > 0).tolist() == learned


def test_each_control_is_shown_its_own_highlights(tiny_generator, tmp_path):
    generator = FocusGenerator.load(tiny_generator)
    generator.vectors = FocusVectors.for_model(generator.backbone.model)
    generator.save_vectors(path := tmp_path / "vectors")
    for system, highlights in [(VECTORS, [FIRST]), (SIBLING, [SECOND]), (NO_HIGHLIGHT, [])]:
        steerer, shown = predict.steering(system, generator, [path], [ROW], keywords=1)
        assert (shown, steerer.always) == ([replace(ROW, highlights=highlights)], system == NO_HIGHLIGHT)


def test_the_offset_with_the_lowest_dev_perplexity_is_kept(tiny_generator, dev, tmp_path):
    path = tmp_path / "offset"
    notes = offset.run(base=tiny_generator, dev=dev, attention_offsets=[0.5, 4], memory_mb=9, offset=path).notes
    kept, other = (0.5, 4) if read_json(path, float) == 0.5 else (4, 0.5)
    assert notes[f"dev_perplexity_at_{kept}"] < notes[f"dev_perplexity_at_{other}"]
