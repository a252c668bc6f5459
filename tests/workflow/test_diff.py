import re
import shutil

import pytest

from pellucid.pipeline.tables import read_scores


def rows(output):
    """By system and metric, of the first data set that has them."""
    return {tuple(line.split()[:2]): line for line in output.splitlines()[::-1] if line.startswith("  ")}


@pytest.mark.slow
def test_an_edit_and_a_sweep_of_experiments(project, page, tmp_path):
    assert "No param and no figure of the cpu preset differs" in project.pellucid("diff")
    project.run("dvc", "exp", "run", "rcmd", "--temp", "--name", "strict", "-S", "rcmd.alignment.threshold=0.5")
    project.set("rcmd.alignment.threshold", 0.9)
    assert "was not made with params.yaml's rcmd.alignment.threshold" in project.pellucid("diff")

    project.run("dvc", "repro", "rcmd")
    output = project.pellucid("diff")
    assert re.search(r"^rcmd.alignment.threshold +0.4 +0.9$", output, re.M)
    assert {system.rpartition("_")[2] for system, _ in rows(output) if system != "HEAD"} <= {"aligner", "threshold"}
    assert rows(output)["aligner", "alignment_f1"].endswith("] worse")

    # On dev, the table already pairs the aligner with its trial at 0.5. That run must give the same.
    table = {score.key: score for score in read_scores(project.folder / "reports/cpu/rcmd.csv")}
    lead = table["sample_alignments_dev", "aligner_high_threshold", "alignment_f1_minus_default"]
    options = ["--system", "aligner", "--metric", "alignment_f1", "--html", str(tmp_path / "sweep.html")]
    sweep = project.pellucid("diff", "workspace", "strict", "HEAD", *options)
    assert re.search(r"^rcmd.alignment.threshold +0.9 +0.5 +0.4$", sweep, re.M)
    assert f"{lead.value:+z.2f} [{lead.low:+z.2f}, {lead.high:+z.2f}]" in sweep.partition("sample_alignments_dev")[2]
    page.goto((tmp_path / "sweep.html").as_uri())
    assert page.locator("img").evaluate_all("plots => plots.map(plot => plot.naturalWidth > 0)") == [True, True]

    assert "Cannot open 'nowhere'" in project.pellucid("diff", "nowhere", fails=True)


def test_the_first_releases_table_is_compared_unpaired(project, release):
    for name in ("params.yaml", "reports/cpu/rcmd.csv", "reports/cpu/rcmd.run.json"):
        shutil.copy(release / "project" / name, project.folder / name)
    project.commit()
    output = project.pellucid("diff", "HEAD", "HEAD~1")
    assert re.search(r"^rcmd.backbone +encoder +/", output, re.M)
    assert "(none)  []" not in output
    assert "]†" in rows(output)["clrcmd", "spearman"]
    assert "same resamples" not in output

    project.set("rcmd.temperature", 0.5)  # That release's table does not say which params made it
    assert "may be from before that edit" in project.pellucid("diff")
