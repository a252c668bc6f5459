import pytest
from pydantic import BaseModel

from pellucid.errors import InputError
from pellucid.experiments.params import Params
from pellucid.pipeline import params as reading
from pellucid.pipeline.params import PRESETS


def load_params(path, overrides=None):
    return reading.load_params(path, Params, overrides)


@pytest.fixture
def params(root):
    return root / "params.yaml"


def unset_keys(group):
    yield from type(group).model_fields.keys() - group.model_fields_set
    for _, value in group:
        if isinstance(value, BaseModel):
            yield from unset_keys(value)


@pytest.mark.parametrize("preset", PRESETS)
def test_params_yaml_leaves_no_setting_to_a_default(params, preset):
    assert list(unset_keys(load_params(params, {"preset": preset}))) == []


def test_a_value_is_for_all_presets_or_for_one(params):
    edit = {"rcmd": {"temperature": 0.2, "train_size": {"sample": 1, "cpu": 2, "paper": None}}}
    chosen = [load_params(params, {**edit, "preset": preset}).rcmd for preset in PRESETS]
    assert [(rcmd.temperature, rcmd.train_size) for rcmd in chosen] == [(0.2, 1), (0.2, 2), (0.2, None)]


def test_an_ablation_follows_every_value_that_it_does_not_name(params):
    group = load_params(params, {"selfexplain": {"model": {"alpha": 0.5, "beta": 0.7}}}).selfexplain
    model = group.ablations["lil_only"].model
    assert (model.alpha, model.beta) == (0, 0.7)
    assert [group.store_owner(name) for name in ("k10", "input_concepts")] == ["selfexplain", "input_concepts"]


@pytest.mark.parametrize(
    ("given", "rcmd", "aoa"), [([14, 13], [13, 14], [13, 14]), ({"cpu": {"aoa": [5]}}, [13], [13, 5])]
)
def test_extra_seeds_are_for_all_papers_or_for_some(params, given, rcmd, aoa):
    setups = load_params(params, {"extra_seeds": given}).setups()
    assert (setups["rcmd"].seeds, setups["aoa"].seeds) == (rcmd, aoa)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"preset": "gpu"}, "preset is 'gpu'. Valid choices: sample, cpu, paper"),
        ({"sead": 1}, "sead is not a setting. Did you mean seed.*preset, seed"),
        ({"selfexplain": {"model": {"alhpa": 1}}}, "selfexplain.model.alhpa is not a setting. Did you mean alpha"),
        ({"parser": {"backend": "spacy"}}, "parser.backend is 'spacy', but it should be 'chart' or 'stanza'"),
        ({"rcmd": {"datasets": ["sick"]}}, "rcmd.datasets is 'sick'.*'sick_r', or a name in own_data"),
        ({"rcmd": {"datasets": ["sts12", "stsb"]}}, "begin with a set that has dev pairs"),
        ({"rcmd": {"alignment_trials": {"mine": {"treshold": 1}}}}, "mine.treshold is not .* mean threshold"),
        ({"rcmd": {"alignment_trials": {"my trial": {}}}}, "should be a word of letters"),
        ({"rcmd": {"datasets": ["stsb", "stsb"]}}, "each choice once"),
        ({"rcmd": {"temperature": 0}}, "rcmd.temperature is 0, but it should be greater than 0"),
        ({"rcmd": {"temperature": float("inf")}}, "rcmd.temperature is inf"),
        ({"aoa": {"n_best": True}}, "aoa.n_best is True, but it should be a number"),
        ({"aoa": {"training": {"epochs": {"paper": 1.5}}}}, "aoa.training.epochs.paper is 1.5"),
        ({"aoa": {"n_best": {"cpu": 3}}}, "aoa.n_best has the keys cpu.*each of: sample, cpu, paper"),
        (
            {"selfexplain": {"ablations": {"mine": {"model": {"bta": 1}}}}},
            "ablations.mine.model.bta.*Did you mean beta",
        ),
        ({"selfexplain": {"ablations": {"mine": {"alpha": 1}}}}, "ablations.mine.alpha.*concepts, model, training"),
        ({"selfexplain": {"ablations": {"k10": {"model": {"beta": -1}}}}}, "ablations.k10.model.beta is -1"),
        ({"extra_seeds": 14}, r"extra_seeds is 14, but it should be a list such as \[14, 15\]"),
        ({"extra_seeds": [-1]}, "extra_seeds is -1"),
        ({"extra_seeds": {"sample": {"aao": [1]}}}, "extra_seeds.sample is .*under some of: selfexplain, rcmd"),
        ({"rcmd": {"own_systems": {"mine": "mine.py:score"}}}, "mine.function is .* should be module:function"),
        ({"rcmd": {"own_systems": {"mine": {"function": "a:b", "kinds": 1}}}}, "mine.kinds is not .* mean kind"),
        ({"aoa": {"own_systems": {"my own": "a:b"}}}, "'my own' should be a word"),
        ({"selfexplain": {"audited": [], "own_systems": {"mine": "a:b"}}}, "selfexplain.audited, which is empty"),
        ({"selfexplain": {"ablations": {"a/b": {}}}}, "'a/b' should be a word"),
        ({"selfexplain": {"ablations": ["k10"]}}, "selfexplain.ablations is .*a group of keys"),
        ({"selfexplain": {"audited": {"cpu": ["sst2_glue"]}}}, "audited.cpu.*choose from selfexplain.datasets: sst2"),
        ({"aoa": {"mira": 3}}, "aoa.mira is 3, but it should be a group of keys"),
    ],
)
def test_a_mistake_is_refused_once_by_key_with_the_valid_choices(params, edit, message):
    with pytest.raises(InputError, match=message) as error:
        load_params(params, edit)
    assert len(str(error.value).splitlines()) == 1


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text + "seed: 5\n", 'duplicate key "seed"'),
        (lambda text: text.replace("\ndata_seed:", "\n# data_seed:"), "data_seed is missing"),
        (lambda text: text + "a: [", "not valid YAML"),
        (lambda text: text + "7: 1\n", "7 is not a setting"),
        (lambda text: "", "keys and values"),
    ],
)
def test_a_broken_file_is_refused(params, tmp_path, edit, message):
    (tmp_path / "params.yaml").write_text(edit(params.read_text()))
    with pytest.raises(InputError, match=message):
        load_params(tmp_path / "params.yaml")
