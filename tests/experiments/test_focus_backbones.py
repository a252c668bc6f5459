"""Another generator's rows, beside the main one's."""

import pytest

from pellucid.errors import InputError


def test_a_backbone_runs_on_its_kind_of_set_and_starts_from_that_kinds_values(declared):
    other = {"backbone": "mine", "like": "dialogue", "training": {"epochs": 7}}
    systems = declared("focus", {"other_backbones": {"cpu": {"talker": other}}}, extra_seeds=[14]).systems
    assert {dataset for name, dataset in systems if name.startswith("talker_")} == {"personachat"}
    assert {dataset for name, dataset in systems if name.startswith("bart_")} == {"cnn_dailymail"}
    talker, bart = systems["talker_focus_vectors", "personachat"], systems["bart_focus_vectors", "cnn_dailymail"]
    assert (talker.seeds, bart.seeds) == ([13, 14], [13])
    assert talker.settings["focus.backbone"] == "mine"
    assert [
        (one.settings["focus.training"]["epochs"], one.settings["focus.highlight_size"]) for one in (talker, bart)
    ] == [
        (7, 1400),
        (1, 120),
    ]


def test_a_backbone_has_its_own_files_rivals_and_verdicts(declared):
    study = declared("focus")
    task = study.task("steering", "cnn_dailymail")
    assert task.entry("bart_padding").file != task.entry("padding").file
    rivals = {rival.system for rival in task.entry("bart_focus_vectors").system.rivals}
    assert rivals == {"bart_unsteered", "bart_padding", "bart_keywords", "bart_attention_offset"}
    assert {rival.system for rival in study.systems["bart_attention", "cnn_dailymail"].rivals} == {"bart_loo"}
    claims = [claim for claim in study.experiment.claims if claim.backbone == "BART-base"]
    assert [claim.system for claim in claims] == ["bart_loo", "bart_focus_vectors", "bart_focus_vectors"]
    assert all(rival.startswith("bart_") for claim in claims for rival in claim.rivals)


def test_a_backbone_cannot_change_the_rows_that_it_is_scored_on(declared):
    with pytest.raises(InputError, match=r"other_backbones\.bart\.test_contexts is not a setting"):
        declared("focus", {"other_backbones": {"cpu": {"bart": {"test_contexts": 5}}}})
