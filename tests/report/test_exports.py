import csv
import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from pellucid.pipeline.captions import Caption
from pellucid.report.exports import latex, markdown, spreadsheet
from pellucid.report.tables import Block, Figure, Row, Table

AWKWARD = [r"\input{secret} 100% $5 #1 a_b & c", "[1] <b>x</b> | y --z", "*é* [a](b) `c`", "=1+1"]
TABLE = Table(
    "name",
    AWKWARD[0],
    [Caption(text) for text in AWKWARD[:3]],
    [
        Block(
            [
                Row(Caption(text), [Figure(-1.5, -2.0, 0.25, n, 2, 0.1, signed=True), None, "text"])
                for text, n in zip(AWKWARD, [1200, 1200, 1200, 7], strict=True)
            ],
            Caption(AWKWARD[1]),
        )
    ],
)


def test_markdown_renders_each_text_as_it_was_written():
    tokens = MarkdownIt().enable("table").parse(markdown(TABLE))
    parts = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in parts for part in cell} == {"text", "strong_open", "strong_close"}
    cells = ["".join(part.content for part in cell) for cell in parts][1:]
    assert cells[1:4] == AWKWARD[:3]
    assert cells[8::4] == [*AWKWARD, "Items (n)"]
    assert cells[9::4][2:] == ["−1.50 [−2.00, 0.25] (sd 0.10)", "−1.50 [−2.00, 0.25] (n = 7, sd 0.10)", "1,200"]


def test_the_csv_has_numbers_as_numbers_and_no_formula():
    *_, last = rows = list(csv.DictReader(io.StringIO(spreadsheet(TABLE).removeprefix("\ufeff"))))
    assert [row["System"] for row in rows] == [*AWKWARD[:3], "'=1+1"]
    details = [last[AWKWARD[0] + suffix] for suffix in ("", ": low", ": high", ": n", ": seeds", ": sd")]
    assert details == ["-1.5", "-2.0", "0.25", "7", "2", "0.1"]


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
def test_every_table_compiles_and_fits_its_page_and_text_stays_text(released, tmp_path):
    tables = [TABLE, *(table for section in released.values() for table in section.tables)]
    body = "\\clearpage\n".join(map(latex, tables))
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs, graphicx}}\begin{{document}}{body}\end{{document}}"
    )
    compiled = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "all"], cwd=tmp_path, capture_output=True, text=True
    )
    assert compiled.returncode == 0, compiled.stdout
    assert "Overfull" not in compiled.stdout
    assert "too large" not in compiled.stdout
    text = subprocess.check_output(["pdftotext", "-layout", "all.pdf", "-"], cwd=tmp_path, text=True)
    assert all(part in text for part in (r"\input{secret} 100%", "[1] <b>x</b> | y --z", "=1+1", "82.11"))
