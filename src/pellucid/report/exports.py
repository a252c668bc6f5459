"""A table as LaTeX, Markdown and CSV. Whatever a title holds stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from textwrap import wrap

from pylatexenc.latexencode import unicode_to_latex

from pellucid.report.tables import Block, Figure, Table
from pellucid.text.escaping import printable, spreadsheet_cell

COUNT_ROW = "Items (n)"
_LEFT_BY_PYLATEXENC = {"|": r"\textbar{}", "--": "-{}-", "!`": "!{}`", "?`": "?{}`"}
"""LaTeX would set each of these as another character."""


def latex(table: Table) -> str:
    """A table that is too wide or too tall for the page is shrunk to fit."""
    lines = [
        r"% Needs \usepackage{booktabs, graphicx}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_latex(f'{table.title}. {_notes(table)}'.strip())}}}",
        r"\smallskip",
        r"\resizebox*{!}{\ifdim\totalheight>.85\textheight.85\textheight\else\totalheight\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}",
        r"\toprule",
    ]
    headings = [
        _stacked(list(map(_latex, wrap(column.title, 18, break_long_words=False))), "b") for column in table.columns
    ]
    lines.append(_latex_row([_latex(table.corner), *headings]))
    for block in table.blocks:
        lines.append(r"\midrule")
        if block.caption.title:
            heading = rf"\multicolumn{{{len(table.columns) + 1}}}{{l}}{{\emph{{{_latex(block.caption.title)}}}}}"
            lines.append(_latex_row([heading]))
        for cells in _lines(table, block):
            parts = [[_latex(value), *(rf"{{\scriptsize {_latex(part)}}}" for part in rest)] for value, *rest in cells]
            lines.append(_latex_row([_stacked(cell, "t") if table.columns[2:] else " ".join(cell) for cell in parts]))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}}", r"\end{table}", ""])


def _latex_row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _stacked(lines: list[str], alignment: str) -> str:
    if len(lines) == 1:
        return lines[0]
    return rf"\begin{{tabular}}[{alignment}]{{@{{}}r@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def markdown(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    lines = [f"**{_markdown(table.title)}.** {_markdown(_notes(table))}".strip(), ""]
    lines += [line([table.corner, *(_markdown(column.title) for column in table.columns)])]
    lines += ["|---" * (len(table.columns) + 1) + "|"]
    for block in table.blocks:
        if block.caption.title:
            lines.append(line([f"**{_markdown(block.caption.title)}**", *[""] * len(table.columns)]))
        lines += [line([_markdown(" ".join(cell)) for cell in cells]) for cells in _lines(table, block)]
    return "\n".join(lines) + "\n"


def spreadsheet(table: Table) -> str:
    """Each column of figures becomes one for the value, and one for each thing that is known about it."""
    details = ("low", "high", "n", "seeds", "sd")
    cells = zip(*(row.cells for block in table.blocks for row in block.rows), strict=True)
    known = [
        [name for name in details if any(getattr(cell, name, None) is not None for cell in column)] for column in cells
    ]
    grouped = any(block.caption.title for block in table.blocks)

    header = [table.corner]
    for column, names in zip(table.columns, known, strict=True):
        header += [column.title, *(f"{column.title}: {name}" for name in names)]
    lines: list[list[str | float | None]] = [["Group", *header] if grouped else [*header]]
    for block in table.blocks:
        for row in block.rows:
            lines.append([block.caption.title, row.title] if grouped else [row.title])
            for cell, names in zip(row.cells, known, strict=True):
                lines[-1] += [
                    cell.value if isinstance(cell, Figure) else cell,
                    *(getattr(cell, name, None) for name in names),
                ]
    with io.StringIO() as text:
        csv.writer(text).writerows(["" if cell is None else spreadsheet_cell(cell) for cell in line] for line in lines)
        return "\ufeff" + text.getvalue()  # Excel needs the byte order mark


FORMATS: dict[str, tuple[str, Callable[[Table], str]]] = {
    "LaTeX": ("tex", latex),
    "Markdown": ("md", markdown),
    "CSV": ("csv", spreadsheet),
}
"""Each one's file extension and writer."""


def _notes(table: Table) -> str:
    return f"{table.note()} {table.comparability}".strip()


def _lines(table: Table, block: Block) -> Iterator[list[list[str]]]:
    """Each cell is its value, followed by its interval and any remarks."""
    for row in block.rows:
        remark = table.row_remark(row)
        line = [[f"{row.title}, {remark}" if remark else row.title]]
        for cell, count in zip(row.cells, block.counts, strict=True):
            if isinstance(cell, Figure):
                remarks = ", ".join(table.remarks(row, cell, count))
                line.append([part for part in (cell.text, cell.interval, remarks and f"({remarks})") if part])
            else:
                line.append([cell or ""])
        yield line
    if any(block.counts):
        yield [[COUNT_ROW], *([f"{count:,}" if count else ""] for count in block.counts)]


def _latex(text: str) -> str:
    escaped: str = unicode_to_latex(printable(text), unknown_char_warning=False)
    for plain, safe in _LEFT_BY_PYLATEXENC.items():
        escaped = escaped.replace(plain, safe)
    # At the start of a line, these would be taken for an argument of the line break before them.
    return "{}" + escaped if escaped.lstrip().startswith(("[", "*")) else escaped


def _markdown(text: str) -> str:
    """A bracket is left alone unless it could end the text of a link."""
    return re.sub(r"[\\`*_<>|&~$]|\](?=[(\[:])", r"\\\g<0>", printable(text))
