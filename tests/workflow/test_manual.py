"""The README's and the manual's examples run as they are written, and their links lead somewhere."""

import re
import shlex
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest

from pellucid.pipeline.tables import write_csv

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.fixture
def reviews():
    return [line.split("\t") for line in (ROOT / "data/sample/reviews/train.tsv").read_text().splitlines()[1:31]]


def test_the_readmes_commands_run_on_a_users_files(environment, reviews, tmp_path):
    write_csv(tmp_path / "tickets.csv", ["text", "label"], reviews)
    write_csv(tmp_path / "labelled.csv", ["text", "label"], reviews[:5])
    write_csv(tmp_path / "new.csv", ["text"], [[text] for text, _ in reviews[:3]])
    lines = next(block for block in blocks(PAGES[0], "sh") if block.startswith("pellucid ")).splitlines()
    *commands, serve = (shlex.split(line, comments=True) for line in lines)
    for command in commands:
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "why.html").read_text().count("<mark") >= 3

    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*serve, "--port", "0"], cwd=tmp_path, env=environment, **output) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://127.0.0.1:\d+", line)))
            with urlopen(address, timeout=60) as reply:
                assert b"Pellucid" in reply.read()
        finally:
            server.terminate()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page, reviews, tmp_path, monkeypatch, capsys):
    if "results/sample" in page.read_text() and not (ROOT / "reports/sample/index.html").exists():
        pytest.skip("needs the sample's results: run `make run`")
    (tmp_path / "results").symlink_to(ROOT / "results")
    monkeypatch.chdir(tmp_path)
    texts, labels = map(list, zip(*reviews, strict=True))
    for block in blocks(page, "python"):
        exec(block, {"texts": texts, "labels": labels})
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], link


def test_the_picture_of_the_rules_has_todays(checkout):
    planned = checkout.jobs("snakemake", "--cores", "8", "--dry-run", "--forceall", "--config", "preset=sample")
    assert set(re.findall(r">(\w+)</text>", checkout.read("docs/rules.svg"))) == planned | {"report"}
