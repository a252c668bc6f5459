def test_code_reruns_only_the_steps_that_import_it(project):
    project.append("src/pellucid/aoa/model.py", "EDITED = True\n")
    project.append("src/pellucid/rcmd/model.py", "# Only a comment\n")
    assert project.pending() == set()
    project.append("src/pellucid/rcmd/baselines.py", "EDITED = True\n")
    assert project.pending() == {"rcmd_baselines", "rcmd_tables", "rcmd_track"}


def test_a_run_uses_the_code_of_its_own_folder(project):
    project.append("src/pellucid/rcmd/baselines.py", "def word_overlap(a, b):\n    return len(a)\n")
    before = project.read("reports/cpu/rcmd.csv").splitlines()
    project.snakemake()
    (changed,) = set(project.read("reports/cpu/rcmd.csv").splitlines()) - set(before)
    assert changed.startswith("stsb,word_overlap,")
