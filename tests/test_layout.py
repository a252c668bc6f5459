import ast
import subprocess
import sys

PAPERS = {"selfexplain", "rcmd", "focus", "aoa"}
LEVELS = {
    "errors": 0,
    "files": 0,
    "text": 1,
    **dict.fromkeys(["corpora", "display", "models", "parsing", "resuming", "training"], 2),
}
LEVELS |= {**dict.fromkeys(PAPERS, 3), "calls": 4, "pipeline": 4, "experiments": 5, "report": 6, "diff": 6, "cli": 7}


def test_imports_point_one_way_and_no_paper_imports_another(root):
    source = root / "src/pellucid"
    edges = {
        (path.relative_to(source).parts[0], node.module.split(".")[1])
        for path in source.glob("*/**/*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("pellucid.")
    }
    assert ("experiments", "aoa") in edges
    assert not [paper for paper in PAPERS if ("pipeline", paper) in edges]
    assert [(a, b) for a, b in edges if LEVELS[a] < LEVELS[b] or (a != b and {a, b} <= PAPERS)] == []


def test_planning_a_run_does_not_import_torch():
    declarations = ", ".join(f"pellucid.experiments.{paper}.experiment" for paper in [*PAPERS, "chart_parser"])
    code = f"import sys, snakemake.api, pellucid.pipeline.lifecycle, {declarations}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_only_the_pipelines_lock_imports_what_windows_lacks(root):
    """Snakemake itself needs Linux or macOS."""
    unix_only = {"fcntl", "grp", "pwd", "resource", "termios"}
    importers = {
        path.name
        for path in (root / "src").rglob("*.py")
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.Import) and unix_only & {alias.name for alias in node.names}
    }
    assert importers == {"lifecycle.py"}
