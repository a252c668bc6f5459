import pytest

from pellucid.corpora.examples import LabelledText
from pellucid.errors import InputError


def texts(labels, case=str.title):
    return [LabelledText(case(f"text {n}"), label) for n, label in enumerate(labels)]


def on(*datasets, **more):
    return {"datasets": list(datasets), "ablated": [], "audited": [], **more}


def test_accuracy_is_averaged_over_seeds_and_paired_with_the_plain_encoder(declared):
    study = declared("selfexplain", extra_seeds=[14])
    study.write(task := study.task("accuracy", "sst2"), texts("xxyy"), selfexplain=["xxyy", "xxyx"], plain=["xxxx"] * 2)
    table = study.table(task, "selfexplain", "plain")
    ours, lead = table["selfexplain", "accuracy"], table["selfexplain", "accuracy_minus_plain"]
    assert (ours.value, lead.value, ours.seeds, ours.sd) == (87.5, 37.5, 2, pytest.approx(25 / 2**0.5))


def test_an_ablation_is_paired_with_the_plain_encoder_under_its_own_seed_alone(declared):
    study = declared("selfexplain", extra_seeds=[14])
    study.write(task := study.task("accuracy", "sst2"), texts("xxyy"), k10=["xxyy"], plain=["xxyx", "yyxx"])
    lead = study.table(task, "k10", "plain")["k10", "accuracy_minus_plain"]
    assert (lead.value, lead.seeds, lead.sd) == (25, 1, None)


def test_the_papers_own_extra_seeds_repeat_every_classifier_and_no_explanation(declared):
    systems = declared("selfexplain", {"extra_seeds": [7]}, extra_seeds=[14]).systems
    seeds = {name: system.seeds for (name, dataset), system in systems.items() if dataset == "sst2"}
    assert [seeds[name] for name in ("plain", "selfexplain", "fresh_lil_paper")] == [[13, 14, 7]] * 3
    assert [seeds[name] for name in ("lil", "selfexplain_by_gil")] == [[13, 14]] * 2
    assert (seeds["k10"], seeds["bag_of_words"]) == ([13, 7], [])
    explainers = [parts["explainer_model"] for parts in systems["fresh_lil_paper", "sst2"].parts.values()]
    assert [path.split("/")[-3] for path in explainers] == ["seed_13", "seed_14", "seed_13"]


def test_the_mean_weighs_data_sets_equally(declared):
    study = declared("selfexplain", on("sst2", "trec6"))
    study.write(study.task("accuracy", "sst2"), texts("xy"), selfexplain=["xy"], plain=["xx"])
    study.write(study.task("accuracy", "trec6"), texts("x" * 8), selfexplain=["x" * 6 + "yy"], plain=["x" * 8])
    table = study.table(study.task("accuracy", "mean"), "selfexplain", "plain")
    values = [table["selfexplain", metric].value for metric in ("accuracy", "accuracy_minus_plain")]
    assert values == [(100 + 75) / 2, (50 - 25) / 2]


def test_a_sentence_that_glue_has_in_lower_case_is_not_counted_as_twice_the_evidence(declared):
    study = declared("selfexplain", on("sst2_glue", "sst5"))
    for dataset, case in [("sst2_glue", str.lower), ("sst5", str.title)]:
        study.write(study.task("accuracy", dataset), texts("x" * 20, case), selfexplain=["xy" * 10], plain=["x" * 20])
    once, twice = (
        study.table(study.task("accuracy", dataset), "selfexplain", "plain")["selfexplain", "accuracy_minus_plain"]
        for dataset in ("sst5", "mean")
    )
    assert (twice.low, twice.high) == (once.low, once.high)


def test_the_audit_and_the_sufficiency_test_can_be_left_out(declared):
    experiment = declared("selfexplain", on("sst2", sufficiency={"enabled": False})).experiment
    assert {task.name for task in experiment.tasks} == {"accuracy", "concepts"}
    assert {dataset for claim in experiment.claims for dataset in claim.datasets} == {"mean"}
    assert not [path for path in experiment.files() if "fresh" in path or "audit" in path]


@pytest.mark.parametrize("group", [{"ablations": {"plain": {}}}, {"own_systems": {"lil": "mine:rank"}}])
def test_a_name_that_is_taken_is_refused(declared, group):
    with pytest.raises(InputError, match=r"selfexplain has two systems named (plain|lil). Rename yours"):
        declared("selfexplain", group)
