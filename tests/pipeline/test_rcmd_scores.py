import pytest

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair, ChunkLink, split_chunks
from pellucid.files import write_json, write_jsonl
from pellucid.pipeline.steps.rcmd import alignment_f1, spearman
from pellucid.pipeline.steps.rcmd.systems import OWN_METHODS, Encoder, rivals_of

BOOTSTRAP = {"resamples": 100, "data_seed": 0}


@pytest.fixture
def written(tmp_path):
    def write(value, writer=write_json):
        writer(path := tmp_path / str(len(list(tmp_path.iterdir()))), value)
        return path

    return write


def test_every_row_has_a_name_of_its_own():
    encoders = [Encoder(backbone, training) for backbone in ("", "my_bert") for training in OWN_METHODS]
    assert [Encoder.named(encoder.name) for encoder in encoders] == encoders
    rows = [own.system(way) for own in encoders for way in (*own.methods(every_plan=True), "aligner")]
    assert len(set(rows)) == len(rows)
    assert {"rcmd", "simcse_avg", "clrcmd", "clrcmd_exact", "my_bert_aligner", "my_bert_clrcmd_aligner"} < set(rows)


def test_spearman_is_paired_within_a_backbone_and_averaged_over_sets_equally(written):
    up, long = list(range(10)), list(range(30))
    pairs = [written([ScoredPair(f"{len(own)} {n}", "", n) for n in own], write_jsonl) for own in (up, long)]
    scores = spearman.run(
        encoder="bert_clrcmd",
        datasets=["a", "b"],
        pairs=pairs,
        similarities=written([{"bert_clrcmd": up, "bert_clrcmd_exact": up[::-1]}, {"bert_clrcmd": long[::-1]}]),
        rivals=[
            written([{"bert_mean_pooling": up[::-1]}, {"bert_mean_pooling": long[::-1]}]),
            written([{"bert_simcse_avg": up}, {"bert_simcse_avg": long}]),
        ],
        **BOOTSTRAP,
    ).scores
    rows = {(s.dataset, s.system, s.metric.removeprefix("spearman")): s.value for s in scores}
    means = {metric: value for (dataset, _, metric), value in rows.items() if dataset == "mean"}
    assert means == pytest.approx({"": 0, "_minus_mean_pooling": 100, "_minus_simcse_avg": -100})
    assert {dataset for dataset, system, _ in rows if system == "bert_clrcmd_exact"} == {"a"}
    assert (rows["a", "bert_clrcmd", ""], rows["a", "bert_clrcmd_exact", ""]) == pytest.approx((100, -100))


def test_alignment_is_scored_under_both_golds(written):
    side = split_chunks("[ a ] [ b ]")
    gold = [AlignedPair(side, side, [ChunkLink([0], [0], 3), ChunkLink([1], [1], 2)])]
    found = [{"rcmd": [[(0, 0)]], "aligner": [[(0, 0), (1, 1)]]}]
    named = {"encoder": "pretrained", "alignment_datasets": ["a"], "chunks": [written(gold, write_jsonl)]}
    scores = alignment_f1.run(links=written(found), rivals=[], **named, **BOOTSTRAP).scores
    assert {(score.system, score.metric): round(score.value) for score in scores} == {
        ("rcmd", "alignment_f1"): 67,
        ("rcmd", "filtered_alignment_f1"): 100,
        ("aligner", "alignment_f1"): 100,
        ("aligner", "filtered_alignment_f1"): 67,
        ("aligner", "alignment_f1_minus_rcmd"): 33,
    }


def test_a_trained_aligner_is_paired_with_the_untrained_one_to_show_what_training_costs():
    assert rivals_of("bert_clrcmd", "bert_clrcmd_aligner", "rcmd") == {"rcmd": "bert_rcmd", "aligner": "bert_aligner"}
    assert rivals_of("pretrained", "aligner", "rcmd") == {"rcmd": "rcmd"}
