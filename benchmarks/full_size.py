"""The time, memory and disk of the paper preset's data steps, on made-up corpora of the real sizes.

It runs the real rules in a new project. `python -m benchmarks.full_size 0.02` tries that share of the rows.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from benchmarks.generated_corpora import Writer
from benchmarks.inputs import corpus_file
from benchmarks.timing import OURS, Figure
from pellucid.corpora.catalogue import UNKNOWN, read_catalogue
from pellucid.files import read_json
from pellucid.pipeline.forecast import disk_mb
from pellucid.pipeline.project import FILES, copy_project_file
from pellucid.pipeline.records import JobRecord

TARGETS = [
    "rcmd/triplets.jsonl",
    "focus/personachat_full/examples/train.jsonl",
    "focus/cnn_dailymail_full/examples/train.jsonl",
    "aoa/cbt/language_models/pellucid.json",
    "aoa/cnn/language_models/pellucid.json",
]
REAL = ("sts", "sick", "ists", "personachat_highlight")
"""The small corpora that those steps also read."""


def run(share: float = 1) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        project, mirror = Path(name, "project"), Path(name, "mirror")
        for file in FILES:
            copy_project_file(file, project)
        Writer(share).write(mirror)
        lines = ["path\tbytes\tsha256\turl\tlicence\tmade_by"]
        for entry in read_catalogue(project / "data/catalogue.tsv"):
            if entry.corpus.startswith(REAL):
                (mirror / entry.path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(corpus_file(entry.path), mirror / entry.path)
            lines.append("\t".join(map(str, [*vars(replace(entry, sha256=UNKNOWN)).values()][:6])))
        (project / "data/catalogue.tsv").write_text("\n".join(lines), encoding="utf-8")

        command = ["snakemake", *(f"results/paper/{target}" for target in TARGETS), "--cores", "1"]
        environment = os.environ | {"PELLUCID_MIRROR": str(mirror)}
        subprocess.run([*command, "--config", "preset=paper"], cwd=project, env=environment, check=True)
        for path in sorted(project.glob("results/paper/*/jobs/**/*.json")):
            record, paper = read_json(path, JobRecord), path.relative_to(project).parts[2]
            figures = {"seconds": record.cost.seconds, "peak_memory_mb": record.cost.peak_memory_mb}
            with chdir(project):
                figures["disk_mb"] = disk_mb(record)
            yield from (Figure(f"{paper}/{record.name}", OURS, *figure) for figure in figures.items())


if __name__ == "__main__":
    for figure in run(float(sys.argv[1])):
        print(f"{figure.work}: {figure.metric} {figure.value:.0f}")
