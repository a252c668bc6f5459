import itertools
import shutil

import pytest

from pellucid.pipeline.fingerprint import code_digest

MODULES = {
    "step.py": "def run():\n    from pellucid import model\n    import pellucid.display.bar\n",
    "model.py": '"""Doc."""\nfrom .size import SIZE\nWEIGHTS = Path(__file__).with_name("weights")\n',
    "size.py": "SIZE = 3\n",
    "other.py": "UNUSED = 1\n",
    "display/bar.py": "WIDTH = 20\n",
    "weights/a.bin": "123",
}


@pytest.fixture
def digest(tmp_path):
    copies = itertools.count()

    def digest(edits, **options):
        source = tmp_path / str(next(copies))
        for name, text in (MODULES | edits).items():
            (source / "pellucid" / name).parent.mkdir(parents=True, exist_ok=True)
            (source / "pellucid" / name).write_text(text)
        return code_digest("pellucid.step", source=source, **options)

    return digest


@pytest.mark.parametrize("edits", [{"size.py": "SIZE = 4\n"}, {"weights/a.bin": "124"}])
def test_imported_code_and_bundled_files_count(digest, edits):
    assert digest(edits) != digest({})


@pytest.mark.parametrize(
    "edits", [{"size.py": '"""New."""\n\n# Why\nSIZE = (3)\n"""Rows."""\n'}, {"other.py": "UNUSED = 2\n"}]
)
def test_comments_layout_and_code_that_is_not_imported_do_not(digest, edits):
    assert digest(edits) == digest({})


def test_display_code_counts_only_on_request(digest):
    edits = {"display/bar.py": "WIDTH = 30\n"}
    assert digest(edits) == digest({})
    assert digest(edits, display=True) != digest({}, display=True)


def test_a_users_module_counts_with_what_it_imports_from_the_project(tmp_path):
    def digest(name, **files):
        (project := tmp_path / name).mkdir()
        for module, text in ({"mine": "import json, near\n", "near": "A = 1\n", "far": ""} | files).items():
            (project / f"{module}.py").write_text(text)
        return code_digest("mine", project=project)

    assert digest("first") == digest("second", far="B = 2\n") != digest("third", near="A = 2\n")


@pytest.mark.parametrize("paper", ["selfexplain", "rcmd", "focus", "aoa"])
def test_editing_a_papers_code_touches_its_steps_and_no_others(root, tmp_path, paper):
    shutil.copytree(root / "src", tmp_path / "src")
    for folder in (paper, f"experiments/{paper}"):
        for path in (tmp_path / "src/pellucid" / folder).rglob("*.py"):
            path.write_text(f"{path.read_text()}EDITED = True\n")
    steps = [
        ".".join(path.relative_to(root / "src").with_suffix("").parts)
        for path in root.glob("src/pellucid/**/steps/**/[a-z]*.py")
    ]
    changed = [step for step in steps if code_digest(step) != code_digest(step, source=tmp_path / "src")]
    assert f"pellucid.experiments.{paper}.steps.train" in changed
    assert {step.split(".")[2] for step in changed} == {paper}
