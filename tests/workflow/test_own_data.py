def test_a_users_file_reaches_the_table_and_mlflow_and_counts_by_its_content(project):
    from mlflow import MlflowClient

    rows = [line.split("\t") for line in project.read("data/sample/similarity/test.tsv").splitlines()[1:41]]
    lines = ["Our pairs", "Question;b;Score", *(f'"{a}";"{b}";{score.replace(".", ",")}' for a, b, score in rows)]
    (project.folder / "our pairs.csv").write_text("\r\n".join(lines), encoding="utf-16")
    project.set("rcmd.own_data", {"ours": {"path": "our pairs.csv", "columns": {"a": "question"}}})
    project.set("rcmd.datasets", ["stsb", "ours"])
    project.snakemake()
    assert any(row.startswith("ours,clrcmd,spearman,") for row in project.read("reports/cpu/rcmd.csv").splitlines())
    client = MlflowClient(f"sqlite:///{project.folder}/mlflow/mlflow.db")
    new, _ = client.search_runs(
        [client.get_experiment_by_name("rcmd").experiment_id], "params.seeds = '13' and params.system = 'clrcmd'"
    )
    assert "ours/spearman" in new.data.metrics
    assert new.data.params["rcmd.own_data.ours.path"] == "our pairs.csv"

    (project.folder / "our pairs.csv").write_text("\r\n".join(lines[:-1]), encoding="utf-16")
    assert "rcmd_pairs" in project.pending()
    (project.folder / "our pairs.csv").unlink()
    assert "Error: params.yaml names our pairs.csv" in project.run("snakemake", "--cores", "8", fails=True)
