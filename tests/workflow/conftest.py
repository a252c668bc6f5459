"""A copy of the real project, to run the real tools on its cheapest branch: `rcmd`, with a tiny encoder.

The copy's `cpu` preset downloads a stand-in for STS-B from a mirror, so that corpora take part too.
"""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from ruamel.yaml import YAML

PROJECT = ["Snakefile", "dvc.yaml", "params.yaml", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"]
PROJECT += ["workflow", "profiles", "src", "examples", "data/sample"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.workflow)


@dataclass
class Project:
    folder: Path
    environment: dict

    def run(self, *command, fails=False):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def kill_at(self, pattern, *command):
        """Run a command until a file appears, and then send SIGKILL to it and all that it started."""
        environment = self.environment | {"PELLUCID_CHECKPOINT_SECONDS": "0"}
        with subprocess.Popen(command, cwd=self.folder, env=environment, start_new_session=True) as process:
            while not any(self.folder.glob(pattern)):
                assert process.poll() is None
                time.sleep(0.01)
            os.killpg(process.pid, signal.SIGKILL)

    def jobs(self, *command):
        """The rules with work to do under a command, less the targets, which do none."""
        return set(re.findall(r"^(?:local)?rule (\w+):$", self.run(*command), re.M)) - {"corpora", "rcmd", "report"}

    def snakemake(self, *options):
        return self.jobs("snakemake", "rcmd", "--cores", "8", *options)

    def pending(self, *options):
        return self.snakemake("--dry-run", *options)

    def planned(self, *options):
        """Each job that a dry run plans, by its log, such as `rcmd/clrcmd/seed_13/train`."""
        return set(
            re.findall(r"^    log: logs/\w+/(.*).log$", self.run("snakemake", "--cores", "8", "-n", *options), re.M)
        )

    def pellucid(self, *arguments, fails=False):
        return self.run(sys.executable, "-m", "pellucid", *arguments, fails=fails)

    def set(self, key, value):
        yaml = YAML()
        group = params = yaml.load(self.folder / "params.yaml")
        *parents, name = key.split(".")
        for parent in parents:
            group = group[parent]
        group[name] = value
        yaml.dump(params, self.folder / "params.yaml")

    def read(self, path):
        return (self.folder / path).read_text()

    def append(self, path, text):
        (self.folder / path).write_text(self.read(path) + text)

    def replace(self, path, old, new):
        assert old in self.read(path)
        (self.folder / path).write_text(self.read(path).replace(old, new))

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--message", "Results")

    def clone(self):
        self.run("git", "clone", ".", "../clone")
        return Project(self.folder.with_name("clone"), self.environment)


def write_mirror(project, mirror):
    catalogue = ["path\tbytes\tsha256\turl\tlicence\tmade_by"]
    files = {"masc/unused.mrg": "", "gum/unused.ptb": ""}
    for split in ("dev", "test"):
        rows = [line.split("\t") for line in project.read(f"data/sample/similarity/{split}.tsv").splitlines()[1:41]]
        files[f"stsb/sts-{split}.csv"] = "".join(f"g\tf\ty\t0\t{score}\t{a}\t{b}\n" for a, b, score in rows)
    # Past the size that Snakemake checksums by default, as real results are.
    files["stsb/sts-test.csv"] += f"g\tf\ty\t0\t1\tShort.\t{'x' * 1_100_000}\n"
    for path, text in files.items():
        (mirror / path).parent.mkdir(parents=True, exist_ok=True)
        (mirror / path).write_text(text)
        digest = hashlib.sha256(text.encode()).hexdigest()
        catalogue.append(f"{path}\t{len(text.encode())}\t{digest}\thttp://127.0.0.1/{path}\tnone\tthese tests")
    (project.folder / "data/catalogue.tsv").write_text("\n".join(catalogue) + "\n")


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MLFLOW_", "GIT_", "DVC_"))}
    identity = {"NAME": "Pellucid tests", "EMAIL": "tests@pellucid.invalid"}
    return inherited | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PELLUCID_MIRROR": str(tmp_path_factory.mktemp("mirror")),
        "DVC_SITE_CACHE_DIR": str(tmp_path_factory.mktemp("dvc")),
        **{f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER") for field, value in identity.items()},
    }


def copy_project(root, folder, environment):
    for path in PROJECT:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (root / path).is_dir() else shutil.copy)(root / path, folder / path)
    return Project(folder, dict(environment))


@pytest.fixture
def blank_project(root, environment, tmp_path):
    """With no results and no catalogue."""
    project = copy_project(root, tmp_path / "project", environment)
    project.run("git", "init")
    return project


@pytest.fixture(scope="session")
def first_run(root, environment, tiny_encoder, tmp_path_factory):
    project = copy_project(root, tmp_path_factory.mktemp("project"), environment)
    write_mirror(project, Path(environment["PELLUCID_MIRROR"]))
    for key, value in {
        "preset": "cpu",
        "extra_seeds": [],
        "selfexplain.datasets": ["sample_reviews"],
        "selfexplain.ablated": [],
        "selfexplain.audited": ["sample_reviews"],
        "focus.datasets": ["sample_dialogues"],
        "focus.chat.datasets": ["sample_questions"],
        "aoa.datasets": ["sample_stories"],
        "rcmd.triplets": "sample_triplets",
        "rcmd.datasets": ["stsb"],
        "rcmd.alignment_datasets": ["sample_alignments"],
        "rcmd.other_backbones": {},
        "rcmd.alignment_trials": {"high_threshold": {"threshold": 0.5}},
        "rcmd.costs": {"batch_sizes": [2], "tokens": 4, "hidden_size": 4, "lengths": [4], "repeats": 1},
        "rcmd.backbone": str(tiny_encoder),
        "rcmd.temperature": 0.05,
        "rcmd.training.batch_size": 32,
        "rcmd.training.learning_rate": 0.01,
        "resamples": 100,
    }.items():
        project.set(key, value)
    project.run("git", "init")
    project.commit()
    assert {"download_stsb", "rcmd_train", "rcmd_track"} <= project.snakemake()
    project.commit()
    return project


@pytest.fixture
def project(first_run, tmp_path):
    """In a new place, with the results of one `snakemake rcmd`, committed."""
    return Project(shutil.copytree(first_run.folder, tmp_path / "project"), dict(first_run.environment))


@pytest.fixture
def retraining():
    """The rules that run when `rcmd` has to train again."""
    steps = ["train", "model", "predict", "align", "semeval", "examples", "tables", "track"]
    return {f"rcmd_{step}" for step in steps}


@pytest.fixture(scope="session")
def checkout(root, environment):
    """This checkout itself, for commands that change nothing."""
    return Project(root, environment)
