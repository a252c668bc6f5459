"""Stores what the first release makes, for the tests of its promises. It runs on that release's code:

    git worktree add ../release 829d1fb
    PYTHONPATH=../release/src:../release python tests/release/store.py

The archive has a project from `pellucid init` that has run `rcmd`, a tiny model of each kind with its
results, and the published tables.
"""

import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import torch
from pydantic_core import to_jsonable_python
from tests.conftest import save_tokenizer
from tests.workflow.conftest import Project
from transformers import BertConfig, BertModel, T5Config, T5ForConditionalGeneration

import pellucid
from pellucid.aoa import recipe

ARCHIVE = Path(__file__).with_name("first_release.tar.xz")
PARAMS = {
    **{f"selfexplain.{key}": ["sample_reviews"] for key in ("datasets", "ablated", "audited")},
    "focus.datasets": ["sample_dialogues"],
    "aoa.datasets": ["sample_stories"],
    "rcmd.triplets": "sample_triplets",
    "rcmd.datasets": ["stsb"],
    "rcmd.alignment_datasets": ["sample_alignments"],
    "rcmd.other_backbones": {},
    "rcmd.alignment_trials": {},
    "rcmd.costs": {"batch_sizes": [2], "tokens": 4, "hidden_size": 4, "lengths": [4], "repeats": 1},
    "rcmd.backbone": "encoder",
    "rcmd.training.learning_rate": 0.01,
    "resamples": 100,
}


def table(name):
    return [line.split("\t") for line in Path("data/sample", name).read_text().splitlines()[1:41]]


def save_backbones():
    torch.manual_seed(0)
    shape = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    size = save_tokenizer("encoder", "[CLS] $A [SEP]")
    BertModel(BertConfig(vocab_size=size, max_position_embeddings=128, **shape)).save_pretrained("encoder")
    special = {"pad_token_id": 0, "eos_token_id": 3, "decoder_start_token_id": 0}
    config = T5Config(
        vocab_size=save_tokenizer("../t5", "$A [SEP]"), d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2, **special
    )
    T5ForConditionalGeneration(config).save_pretrained("../t5")


def run_project():
    """A stand-in for STS-B is downloaded from a mirror, so that the project has downloads to keep."""
    catalogue = ["path\tbytes\tsha256\turl\tlicence\tmade_by"]
    files = {"masc/unused.mrg": "", "gum/unused.ptb": ""}
    for split in ("dev", "test"):
        rows = table(f"similarity/{split}.tsv")
        files[f"stsb/sts-{split}.csv"] = "".join(f"g\tf\ty\t0\t{score}\t{a}\t{b}\n" for a, b, score in rows)
    for name, text in files.items():
        (path := Path("../mirror", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        digest = hashlib.sha256(text.encode()).hexdigest()
        catalogue.append(f"{name}\t{len(text.encode())}\t{digest}\thttp://127.0.0.1/{name}\tnone\tthese tests")
    Path("data/catalogue.tsv").write_text("\n".join(catalogue) + "\n")
    project = Project(Path.cwd(), os.environ | {"PELLUCID_MIRROR": str(Path("../mirror").resolve())})
    for key, value in PARAMS.items():
        project.set(key, value)
    project.snakemake()


def save_models():
    texts, labels = zip(*table("reviews/train.tsv"), strict=True)
    a, b, negatives = zip(*table("triplets/train.tsv"), strict=True)
    recipe.READER = recipe.READER.model_copy(update={"embedding_size": 8, "hidden_size": 8})
    book = pellucid.read_book(min(Path("data/sample/stories/dev").glob("*.txt")))
    models = {
        "classify": pellucid.fit_classifier(texts, labels, backbone="encoder", epochs=1).model,
        "compare": pellucid.fit_scorer(a, b, negatives, backbone="encoder", epochs=1).model,
        "attribute": pellucid.fit_generator(a[:12], b[:12], backbone="../t5", epochs=1).model,
        "answer": pellucid.fit_reader([book], order=3, epochs=1).model,
    }
    arguments = {
        "classify": [texts[0]],
        "compare": [a[0], b[0]],
        "attribute": [f"{a[0]} {a[1]}", b[0]],
        "answer": ["The fox saw the hen. The hen ran to the barn.", "The XXXXX ran."],
    }
    said = {}
    for verb, model in models.items():
        model.save(f"../models/{verb}")
        result = getattr(type(model).load(f"../models/{verb}"), verb)(*arguments[verb])
        said[verb] = {"class": type(model).__name__, "arguments": arguments[verb], "result": to_jsonable_python(result)}
    models["attribute"].save_vectors("../models/vectors.safetensors")
    Path("../models/results.json").write_text(json.dumps(said))


def forget_this_machine(top):
    for note in Path().rglob("*.meta"):
        note.write_text(note.read_text().replace(sys.executable, "python"))
    with closing(sqlite3.connect("mlflow/mlflow.db", isolation_level=None)) as store:
        store.execute("UPDATE experiments SET artifact_location = replace(artifact_location, ?, '')", [top])
        store.execute("UPDATE runs SET artifact_uri = replace(artifact_uri, ?, '')", [top])
        store.execute("VACUUM")
    for folder in (".git", ".snakemake", ".dvc/tmp", ".dvc/cache", "logs", "data/sample", "scripts"):
        shutil.rmtree(folder)


if __name__ == "__main__":
    os.environ["PYTHONPATH"] = str(Path(pellucid.__file__).parents[1])
    with tempfile.TemporaryDirectory() as top:
        subprocess.run([sys.executable, "-m", "pellucid", "init", f"{top}/project"], check=True)
        with chdir(f"{top}/project"):
            shutil.copy("params.yaml", "../params.yaml")
            save_backbones()
            run_project()
            save_models()
            forget_this_machine(top)
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            for path in Path(pellucid.__file__).parents[2].glob("reports/cpu/*.csv"):
                if "curves" not in path.name:
                    archive.add(path, f"tables/{path.name}")
            for name in ("project", "models", "params.yaml"):
                archive.add(f"{top}/{name}", name)
