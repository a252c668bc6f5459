"""The paper preset's own data sets, parser and model families, at a size that two cores can run."""

import pytest
from tests.conftest import save_chat_model, save_generator
from tests.selfexplain.test_backbones import save_xlnet
from tests.workflow.stand_ins import write_stand_ins

from pellucid.files import sha256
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
    project.environment |= {"PELLUCID_MIRROR": str(mirror), "PELLUCID_DEVICE": "cpu"}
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
        "focus.bertscore": {"backbone": "sentence-transformers/all-MiniLM-L6-v2", "layer": 1},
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
    project.run("snakemake", "--cores", "8")

    for paper, datasets in DATASETS.items():
        scores = read_scores(project.folder / f"reports/paper/{paper}.csv")
        assert datasets <= {score.dataset for score in scores}
    assert "sst2_glue,xlnet_selfexplain,accuracy_minus_plain" in project.read("reports/paper/selfexplain.csv")
    assert project.read("data/hashes/simcse/nli_for_simcse.csv.sha256").strip() == sha256(
        mirror / "simcse/nli_for_simcse.csv"
    )
    report = project.read("reports/paper/index.html")
    assert "the paper preset" in report
    assert "no test scores" not in report  # Every claim is judged
