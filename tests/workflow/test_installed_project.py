import sys
import zipfile
from dataclasses import replace


def test_a_wheel_makes_a_project_that_plans_the_whole_sample(checkout, tmp_path):
    checkout.run("hatchling", "build", "--target", "wheel", "--directory", str(tmp_path))
    zipfile.ZipFile(*tmp_path.glob("*.whl")).extractall(tmp_path / "site")
    user = replace(checkout, folder=tmp_path, environment=checkout.environment | {"PYTHONPATH": str(tmp_path / "site")})
    user.run(sys.executable, "-m", "pellucid", "init", "study")
    assert "already has Snakefile" in user.run(sys.executable, "-m", "pellucid", "init", "study", fails=True)

    study, command = (
        replace(user, folder=tmp_path / "study"),
        ["snakemake", "--cores", "8", "--config", "preset=sample"],
    )
    assert study.jobs(*command, "--dry-run") == checkout.jobs(*command, "--dry-run", "--forceall")
    assert study.jobs(*command, "--until", "aoa_books") == {"aoa_books"}
    assert "rcmd@cpu" in study.run("dvc", "stage", "list")
