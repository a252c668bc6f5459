import os


def test_data_counts_by_its_content_and_not_its_time(project, retraining):
    path = "data/sample/triplets/train.tsv"
    (project.folder / path).touch()
    assert project.pending() == set()
    project.append(path, "It snowed.\tSnow fell.\tIt stayed dry.\n")
    os.utime(project.folder / path, (0, 0))
    assert project.pending() == {"rcmd_triplets", *retraining}


def test_an_altered_download_is_never_read(project):
    project.append("data/downloads/cpu/stsb/sts-test.csv", "g\tf\ty\t0\t1\ta\tb\n")
    output = project.run("snakemake", "--cores", "1", "--force", "results/cpu/rcmd/pairs/stsb/test.jsonl", fails=True)
    assert "sts-test.csv has changed" in output
