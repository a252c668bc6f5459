from pellucid.pipeline.tables import read_scores

OWN_JOBS = {"rcmd_own_system", "rcmd_tables", "rcmd_track"}


def test_a_users_function_is_a_paired_row_and_a_run_and_an_edit_to_it_trains_nothing(project):
    from mlflow import MlflowClient

    (project.folder / "mine.py").write_text("def same(a, b, model):\n    return model.compare(a, b[:1000]).score\n")
    links = {"function": "examples.own_systems:link_by_characters", "kind": "aligner", "settings": {"threshold": 0.2}}
    project.set("rcmd.own_systems", {"same": {"function": "mine:same", "with_model": True}, "links": links})
    assert project.snakemake() == OWN_JOBS
    scores = {score.key: score for score in read_scores(project.folder / "reports/cpu/rcmd.csv")}
    assert abs(scores["stsb", "same", "spearman_minus_clrcmd"].value) < 0.5
    assert scores["sample_alignments", "links", "alignment_f1_minus_word_overlap"].low is not None
    assert "same/seed_13" in project.read("results/cpu/rcmd/items/similarity.stsb.csv").splitlines()[0]
    client = MlflowClient(f"sqlite:///{project.folder}/mlflow/mlflow.db")
    (run,) = client.search_runs([client.get_experiment_by_name("rcmd").experiment_id], "params.system = 'links'")
    assert (run.data.params["rcmd.own_system.settings.threshold"], run.data.tags["role"]) == ("0.2", "user")

    project.replace("mine.py", "a, b, model", "a, model")
    planned = project.planned("rcmd")
    assert planned == {
        "rcmd/same/seed_13/dev/own_system",
        "rcmd/same/seed_13/test/own_system",
        "rcmd/tables",
        "rcmd/track",
    }
    assert "The own system same (mine:same) takes (a, model)" in project.run(
        "snakemake", "rcmd", "--cores", "8", fails=True
    )
