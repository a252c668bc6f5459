import pytest

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair, ChunkLink, split_chunks
from pellucid.experiments.rcmd.metrics import link_predictions


def test_spearman_is_paired_within_a_backbone_and_averaged_over_sets_equally(declared):
    study, up, long = declared("rcmd", {"datasets": ["stsb", "sts12"]}), list(range(10)), list(range(30))
    rows = ["bert_clrcmd", "bert_mean_pooling", "bert_simcse_avg"]
    for dataset, gold, predicted in [("stsb", up, [up, up[::-1], up]), ("sts12", long, [long[::-1], long[::-1], long])]:
        pairs = [ScoredPair(f"{dataset} {n}", "", n) for n in gold]
        study.write(
            study.task("similarity", dataset), pairs, **{row: [x] for row, x in zip(rows, predicted, strict=True)}
        )
    means = study.table(study.task("similarity", "mean"), *rows)
    ours = {metric.removeprefix("spearman"): score.value for (row, metric), score in means.items() if row == rows[0]}
    assert ours == pytest.approx({"": 0, "_minus_mean_pooling": 100, "_minus_simcse_avg": -100})
    assert [task.dataset for task in study.experiment.tasks if task.entry("exact") and task.name == "similarity"] == [
        "stsb",
        "stsb/unseen_pairs",
        "stsb_dev",
    ]


def test_pairs_that_chose_the_checkpoints_can_be_left_out(declared):
    study, pairs = declared("rcmd"), [ScoredPair(f"A {n}.", "B.", n) for n in range(10)]
    study.write(study.task("similarity", "stsb_dev"), [ScoredPair("b", "a 9", 9)])
    study.write(study.task("similarity", "sts15"), pairs, clrcmd=[[*range(9), -1]])
    whole, unseen = (
        study.table(study.task("similarity", name), "clrcmd")["clrcmd", "spearman"]
        for name in ("sts15", "sts15/unseen_pairs")
    )
    assert (whole.n, unseen.n) == (10, 9)
    assert whole.value < unseen.value == pytest.approx(100)


def test_alignment_is_scored_under_both_golds(declared):
    study, side = declared("rcmd"), split_chunks("[ a ] [ b ]")
    gold = [AlignedPair(side, side, [ChunkLink([0], [0], 3), ChunkLink([1], [1], 2)])]
    found = {"rcmd": [(0, 0)], "aligner": [(0, 0), (1, 1)]}
    task = study.task("alignment", "ists_images")
    study.write(task, gold, **{name: [link_predictions("", gold, [links])] for name, links in found.items()})
    assert {key: round(score.value) for key, score in study.table(task, *found).items()} == {
        ("rcmd", "alignment_f1"): 67,
        ("rcmd", "filtered_alignment_f1"): 100,
        ("aligner", "alignment_f1"): 100,
        ("aligner", "filtered_alignment_f1"): 67,
        ("aligner", "alignment_f1_minus_rcmd"): 33,
    }


def test_a_trained_aligner_is_paired_with_the_untrained_one_to_show_what_training_costs(declared):
    rivals = declared("rcmd").systems["bert_clrcmd_aligner", ""].rivals
    assert [rival.system for rival in rivals] == ["bert_rcmd", "bert_aligner"]


def test_each_trial_of_the_aligner_has_its_own_settings(declared):
    systems = declared("rcmd").systems
    names = ["aligner_low_threshold", "aligner", "aligner_high_threshold"]
    assert [systems[name, ""].settings["rcmd.alignment"]["threshold"] for name in names] == [0.3, 0.4, 0.5]
