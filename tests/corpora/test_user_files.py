import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from pellucid.corpora.examples import hold_out
from pellucid.corpora.user_files.grid import Columns
from pellucid.corpora.user_files.rows import read_rows, same_labels
from pellucid.errors import InputError

LABELLED, TEXT = Columns(["text", "label"]), Columns(["text"])
ROWS = [['Café, "€5"; it’s', "NA"], ["Two\nlines", "None"], ["Bond", "007"]]


def table(rows, delimiter=",", header=("text", "label"), ending="\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return file.getvalue().replace("\n", ending)


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", columns=LABELLED, **options):
        if isinstance(content, Workbook):
            content.save(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [list(row.cells.values()) for row in read_rows(tmp_path / name, columns, **options)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_rows(read, encoding, delimiter, ending):
    assert read(table(ROWS, delimiter, ending=ending).encode(encoding)) == ROWS


@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
@pytest.mark.parametrize(
    "content",
    [
        'Tickets, "March\n\n' + table(ROWS),
        f"```csv\n{table(ROWS)}```\n",
        table([[*row, ""] for row in ROWS], header=("text", "label", "Our\nnotes")),
        "sep=;\n" + table(ROWS, ";"),
        table([[], ROWS[0], ["", " "], *ROWS[1:], []]),
        table([[f" {text} ", f"{label}\u00a0"] for text, label in ROWS], header=(" TEXT", "Label ")),
        table([[n, label, text, ""] for n, (text, label) in enumerate(ROWS)], header=("", "label", "text", "")),
        table(ROWS[:1]) + table(ROWS[1:]),
    ],
)
def test_titles_blank_rows_stray_spaces_and_other_columns_change_nothing(read, content, name):
    assert read(content, name) == ROWS


def test_a_short_utf8_file_is_never_taken_for_windows_1252(read):
    assert read("text,label\n€5,a\n") == [["€5", "a"]]


cells = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a"), min_size=1).filter(
    lambda s: s == s.strip()
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1, max_size=4), st.sampled_from(",;"))
def test_whatever_a_csv_writer_wrote_comes_back(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "drawn.csv"
    path.write_bytes(table(rows, delimiter).encode())
    assert [[row["text"], row["label"]] for row in read_rows(path, LABELLED)] == rows


def test_json_keeps_numbers_as_they_were_written(read):
    assert read('{"Text": "a", "label": 1.10}\n\n{"label": true, "text": "b"}', "d.jsonl") == [
        ["a", "1.10"],
        ["b", "true"],
    ]
    assert read(json.dumps([{"text": text, "label": label} for text, label in ROWS], indent=2), "d") == ROWS


def test_a_workbook_is_read_as_it_is_shown_from_the_sheet_that_has_the_columns(read):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("March")
    for row in [["Tickets"], [], ["Text", "Label"], *ROWS[:2], ["Bond", 7], ["One", 1.0]]:
        sheet.append(row)
    sheet["B6"].number_format = "000"
    assert read(book, "data.xlsx") == [*ROWS, ["One", "1"]]
    book.copy_worksheet(sheet)
    with pytest.raises(InputError, match="several sheets: March, March Copy"):
        read(book, "data.xlsx")
    assert len(read(book, "data.xlsx", sheet="march")) == 4


def test_commas_are_text_in_one_column_and_quotes_in_unquoted_tabs(read):
    assert read('text\nYes, please\n"No, thanks"\n', columns=TEXT) == [["Yes, please"], ["No, thanks"]]
    assert read('text\tlabel\n"Great" film\ta\nAn "odd one\tb\n') == [['"Great" film', "a"], ['An "odd one', "b"]]


def test_no_plain_line_is_lost_to_one_that_looks_like_a_header(read, monkeypatch):
    lines = ['"Quoted, and', "text", "email, text, or call", "a\u2028b"]
    assert read("\n\n".join(lines), "data.txt", TEXT) == [[line] for line in lines]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(table(ROWS).encode("utf-16"))))
    assert [row["text"] for row in read_rows(Path("-"), TEXT)] == [text for text, _ in ROWS]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "d.csv", "d.csv is empty"),
        ("id,kind,to\n1,a,b\n2,text,label\n3,c,d\n", "d.csv", "no column 'text'.*'id', 'kind', 'to'"),
        ("text,label,note\nYes, please,a,\nNo,b,\n", "d.csv", "line 2 has 4 cells"),
        ("text,label\ncafé,née\n".encode() + b"it\x92s,a", "d.csv", "line 3 is damaged, or in another encoding"),
        ('{"text": NaN, "label": "b"}', "d.jsonl", "text is empty"),
        ("text,label\n\n", "d.csv", "has no rows"),
        ("Title\nbody;label\na;b\n", "d.csv", "no column 'text'.*'body', 'label'.*--text-column"),
        ('text,label\n"a\nb",c\nYes, please,d\n', "d.csv", "line 4 has 3 cells, and the header has 2"),
        ("id,text,label,note\na,b,c\n", "d.csv", "line 2 has 3 cells"),
        ('text,label\na,b\n"c,d\ne,f\n', "d.csv", "line 3: a quote is not closed"),
        ('text\tlabel\n"a\tb\nc"\td\n', "d.tsv", "line 2: its quote either joins"),
        ("text,label\na,b\n,c\n", "d.csv", "line 3: text is empty"),
        ("text,Text,label\na,b,c\n", "d.csv", "two columns are named"),
        (f"text,label\n{'a' * 200_000},b\n", "d.csv", "line 2: .* the limit is 100,000"),
        ('{"text": "a", "label": "b"}\n{"text": "c"}', "d.jsonl", "line 2: label is empty"),
        ('{"text": "a", "label": "b"}\n{"text": ', "d.jsonl", "line 2 is not JSON"),
        ('{"text": "\\ud83d", "label": "b"}', "d.jsonl", "line 1: .* half of a character"),
        (b"\xd0\xcf\x11\xe0\0\0", "d.xls", "Save it as CSV"),
        (b"PK\x03\x04 cut short", "d.xlsx", "not an xlsx file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_ambiguous_or_broken_is_refused_by_its_line(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_prose_and_tables_are_not_taken_for_each_other(read):
    lines = ["I love it", "Call, text, email", "Fast, cheap, good"]
    assert read("\n".join(lines), "data.txt", TEXT) == [[line] for line in lines]
    assert read("Text\nid,text\n1,a\n", columns=TEXT) == [["a"]]
    with pytest.raises(InputError, match="--text-column"):
        read("id,body\n1,Hello there\n", "data.txt", TEXT)


def test_a_formula_with_no_value_is_refused_and_not_dropped(read):
    book = Workbook()
    for cell in ["text", "a", "=A2", "b"]:
        book.active.append([cell])
    with pytest.raises(InputError, match="row 3 has a formula"):
        read(book, "data.xlsx", TEXT)


def test_a_column_that_is_named_must_exist_even_if_it_is_optional(read):
    assert read("Body,label\na,b\n", columns=Columns(["text", "label"], names={"text": "body"})) == [["a", "b"]]
    with pytest.raises(InputError, match="no column 'team'"):
        read("text,label\na,b\n", columns=Columns(["text"], ["label"], {"label": "team"}))


def test_labels_take_their_commonest_spelling():
    assert same_labels(["Bug  report", "bug report", "BUG report", "Bug report", "NA"]) == ["Bug report"] * 4 + ["NA"]


def test_repeats_are_held_out_together_and_every_label_is_still_trained_on():
    rows = [(f"Text {n}", "common") for n in range(40)] + [(f"text  {n}", "common") for n in range(40)]
    rows += [("x", "rare"), ("y", "rare"), ("z", "single")]
    kept, held = hold_out(rows, 0.1, 0, text=lambda row: row[0], stratum=lambda row: row[1])
    assert sorted(kept + held) == sorted(rows)
    assert [label for _, label in held] == ["common"] * 8 + ["rare"]
    assert {text.split()[-1] for text, _ in kept}.isdisjoint(text.split()[-1] for text, _ in held)
