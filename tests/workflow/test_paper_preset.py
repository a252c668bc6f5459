"""The paper preset's own data sets, parser and model families, at a size that two cores can run.

It needs no network, and uses the machine's GPU if it has one.
"""

import pytest
from tests.conftest import save_chat_model, save_generator
from tests.selfexplain.test_backbones import save_xlnet
from tests.workflow.stand_ins import write_stand_ins
from transformers import AutoTokenizer

from pellucid.files import sha256
from pellucid.pipeline.gpus import visible_gpus
from pellucid.pipeline.tables import read_scores

pytestmark = pytest.mark.slow

DATASETS = {
    "selfexplain": {"sst2_glue", "sst5", "trec6", "trec50", "subj", "mean"},
    "rcmd": {"stsb", "sts12", "sts13", "sts14", "sts15", "sts16", "sick_r", "ists_images", "ists_headlines", "mean"},
    "focus": {"personachat_full", "cnn_dailymail_full", "xquad", "hotpotqa"},
    "aoa": {"cbt/common_nouns", "cbt/named_entities", "cnn/named_entities"},
}


def test_every_job_runs_on_stand_ins_in_the_official_formats(
    blank_project, root, tiny_encoder, tiny_filler, stanza_folder, tmp_path
):
    project, mirror = blank_project, tmp_path / "mirror"
    (project.folder / "data/catalogue.tsv").write_text((root / "data/catalogue.tsv").read_text())
    write_stand_ins(project.folder, mirror)
    for part in save_xlnet(None, [project.read("data/sample/reviews/train.tsv")]):
        part.save_pretrained(tmp_path / "xlnet")
    judge = AutoTokenizer.from_pretrained(save_chat_model(tmp_path / "judge"), eos_token="[SEP]")
    judge.save_pretrained(tmp_path / "judge")
    project.environment |= {"PELLUCID_MIRROR": str(mirror), "PELLUCID_DEVICE": "auto" if visible_gpus() else "cpu"}
    for key, value in {
        "preset": "paper",
        "resamples": 100,
        "shards": 2,
        "parser.folder": str(stanza_folder),
        "selfexplain.backbone": tiny_filler,
        "extra_seeds": {"rcmd": [14], "focus": [14]},
        "selfexplain.extra_seeds": [],
        "selfexplain.other_backbones": {"xlnet": {"backbone": str(tmp_path / "xlnet"), "datasets": ["sst2_glue"]}},
        "selfexplain.audit.size": 10,
        "selfexplain.deletion_head.dev_size": 10,
        "rcmd.backbone": str(tiny_encoder),
        "rcmd.other_backbones.paper.roberta.backbone": tiny_filler,
        "rcmd.costs": {"batch_sizes": [2], "tokens": 4, "hidden_size": 4, "lengths": [4], "repeats": 1},
        "focus.backbone": str(save_generator(tmp_path / "blenderbot", "blenderbot")),
        "focus.news.backbone": str(save_generator(tmp_path / "bart", "bart")),
        "focus.model.max_source_tokens": 512,
        "focus.news.model.max_source_tokens": 512,
        "focus.bertscore": {"backbone": str(tiny_encoder), "layer": 1},
        "focus.dial.backbone": str(tmp_path / "judge"),
        "focus.other_backbones": {"t5": {"backbone": str(save_generator(tmp_path / "t5", "t5")), "repeated": False}},
        "threads": 1,
        "focus.dial.contexts": 2,
        "focus.chat.backbone": str(save_chat_model(tmp_path / "chat")),
        "focus.chat.answer_tokens": 4,
        "aoa.extra_seeds": [101],
        "aoa.model.embedding_size": 16,
        "aoa.model.hidden_size": 16,
        "aoa.word_classes.classes": 5,
        "aoa.pretrained.backbone": tiny_filler,
        "aoa.timed_documents": 2,
    }.items():
        project.set(key, value)
    # The models are tiny, so their jobs can share a card, and need little of the memory that they ask for.
    project.run("snakemake", "--cores", "all", "--resources", "gpu=99", "mem_mb=9999999")

    for paper, datasets in DATASETS.items():
        scores = read_scores(project.folder / f"reports/paper/{paper}.csv")
        assert datasets <= {score.dataset for score in scores}
    assert "sst2_glue,xlnet_selfexplain,accuracy_minus_plain" in project.read("reports/paper/selfexplain.csv")
    assert "cnn_dailymail_full,t5_focus_vectors_against_padding,rouge1_minus_rival" in project.read(
        "reports/paper/focus.csv"
    )
    assert project.read("data/hashes/simcse/nli_for_simcse.csv.sha256").strip() == sha256(
        mirror / "simcse/nli_for_simcse.csv"
    )
    report = project.read("reports/paper/index.html")
    assert "the paper preset" in report
    assert "no test scores" not in report  # Every claim is judged
